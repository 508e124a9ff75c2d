use super::{Layout, NodeRole, PatternSyntax};

pub(crate) const PATTERNS: PatternSyntax = PatternSyntax {
    contexts: &[("", "\n"), ("", " {}\n"), ("a {", ";}\n"), ("a {b: ", ";}\n"), ("", ";\n")],
    optional: &["important"],
    ambiguous_kinds: &[
        "tag_name",
        "plain_value",
        "integer_value",
        "float_value",
        "string_value",
        "string_content",
        "binary_expression",
        "child_selector",
        "descendant_selector",
        "adjacent_sibling_selector",
        "namespace_selector",
        "class_selector",
        "attribute_selector",
    ],
    layout: Layout::Words,
    roles: &[(NodeRole::Construct, "rule_set at_rule keyframe_block")],
    ..PatternSyntax::DEFAULT
};
