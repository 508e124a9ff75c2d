use super::{Layout, NodeRole, PatternSyntax};

pub(crate) const PATTERNS: PatternSyntax = PatternSyntax {
    // A mapping may have more keys than the pattern names.
    optional: &["block_mapping_pair"],
    ambiguous_kinds: &[
        "string_scalar",
        "integer_scalar",
        "float_scalar",
        "boolean_scalar",
        "null_scalar",
        "double_quote_scalar",
        "single_quote_scalar",
        "tag",
        "anchor_name",
        "alias_name",
    ],
    placeholder_suffix: ": x",
    layout: Layout::Indentation,
    roles: &[(NodeRole::Construct, "*_pair flow_mapping flow_sequence"), (NodeRole::Literal, "*_scalar")],
    ..PatternSyntax::DEFAULT
};
