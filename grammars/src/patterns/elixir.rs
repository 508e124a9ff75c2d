use super::{Layout, NodeRole, PatternSyntax};

pub(crate) const PATTERNS: PatternSyntax = PatternSyntax {
    contexts: &[("", "\n"), ("[", "]\n"), ("case x do\n", "\nend\n")],
    // Module names must start with an uppercase letter, which requires the `Z_` prefix.
    placeholders: &["µ", "Z_"],
    optional: &["else_block"],
    layout: Layout::Lines,
    roles: &[
        (NodeRole::Construct, "*_operator dot access_call anonymous_function map list tuple pair sigil *_block"),
        (NodeRole::Literal, "sigil charlist"),
    ],
    ..PatternSyntax::DEFAULT
};
