use super::{NodeRole, PatternSyntax};

pub(crate) const PATTERNS: PatternSyntax = PatternSyntax {
    contexts: &[("<a ", "></a>\n"), ("", "\n")],
    // Tag names must be ASCII, which requires the `v-` prefix.
    placeholders: &["µ", "v-"],
    optional: &["attribute"],
    ambiguous_kinds: &["text", "attribute", "attribute_name"],
    roles: &[(NodeRole::Construct, "*element"), (NodeRole::Literal, "quoted_attribute_value")],
    ..PatternSyntax::DEFAULT
};
