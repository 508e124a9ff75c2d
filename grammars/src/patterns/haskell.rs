use super::{Layout, NodeRole, PatternSyntax};

pub(crate) const PATTERNS: PatternSyntax = PatternSyntax {
    contexts: &[("", "\n"), ("x = ", "\n"), ("x = do ", "\n"), ("x = case x of ", "\n")],
    // Type and module names must start with an uppercase letter, which requires the `Zµ` prefix.
    placeholders: &["µ", "Zµ"],
    optional: &["binds:", "deriving:", "names:"],
    placeholder_suffix: " -> x",
    layout: Layout::Indentation,
    roles: &[(
        NodeRole::Construct,
        "apply infix function bind signature field alternative lambda* let* case do conditional *_section parens tuple list import data_type newtype instance class exp match record",
    )],
    ..PatternSyntax::DEFAULT
};
