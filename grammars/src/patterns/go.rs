use super::{Layout, NodeRole, PatternSyntax};

pub(crate) const PATTERNS: PatternSyntax = PatternSyntax {
    contexts: &[
        ("func _() {\n", "\n}\n"),
        ("", "\n"),
        ("var _ = T{", "}\n"),
        ("func _() { switch {\n", "\n}}\n"),
        ("func _() { select {\n", "\n}}\n"),
        ("var _ ", "\n"),
        ("type _ struct {\n", "\n}\n"),
    ],
    optional: &["result:", "type_parameters:", "type_arguments:", "alternative:", "tag:"],
    alternative_parses: &[
        ("func _() { select {\n", "\n}}\n", &["communication_case"]),
        ("func _() { switch x.(type) {\n", "\n}}\n", &["type_case"]),
        ("func _() { switch {\n", "\n}}\n", &["expression_case", "default_case"]),
        ("func _(", ") {}\n", &["parameter_declaration"]),
        ("var _ ", "\n", &["qualified_type", "generic_type", "pointer_type"]),
        ("var _ = T{", "}\n", &["keyed_element"]),
    ],
    layout: Layout::Lines,
    required_tokens: &[
        ("communication_case type_case expression_case default_case keyed_element", ":"),
        ("qualified_type", "."),
        ("generic_type", "["),
        ("pointer_type", "*"),
    ],
    call_like_kinds: Some(&["parameter_declaration"]),
    roles: &[
        (NodeRole::Construct, "*_spec *_elem keyed_element literal_element type_alias"),
        (NodeRole::Signature, "method_elem"),
    ],
    ..PatternSyntax::DEFAULT
};
