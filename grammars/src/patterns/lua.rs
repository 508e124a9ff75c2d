use super::{NodeRole, PatternSyntax};

pub(crate) const PATTERNS: PatternSyntax = PatternSyntax {
    contexts: &[("", "\n"), ("return ", "\n"), ("return {", "}\n")],
    optional: &["alternative:"],
    alternative_parses: &[("x = {", "}\n", &["field"])],
    placeholder_suffix: "()",
    roles: &[
        (NodeRole::Construct, "function_call field table_constructor"),
        (NodeRole::InterchangeableQuotes, "string"),
    ],
    ..PatternSyntax::DEFAULT
};
