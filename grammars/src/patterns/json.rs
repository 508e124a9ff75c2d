use super::{NodeRole, PatternSyntax};

pub(crate) const PATTERNS: PatternSyntax = PatternSyntax {
    contexts: &[("", "\n"), ("{", "}\n")],
    placeholders: &["\"µ"],
    ambiguous_kinds: &["string", "string_content", "number", "true", "false", "null"],
    roles: &[(NodeRole::Construct, "pair")],
    ..PatternSyntax::DEFAULT
};
