use super::{Layout, NodeRole, PatternSyntax};

pub(crate) const PATTERNS: PatternSyntax = PatternSyntax {
    contexts: &[("", "\n"), ("case x in\n", "\nesac\n")],
    // Variable names must be ASCII, which requires the `_v_` prefix.
    placeholders: &["µ", "_v_"],
    optional: &["else_clause", "elif_clause"],
    placeholder_suffix: ") ;;",
    layout: Layout::Words,
    roles: &[(
        NodeRole::Construct,
        "*command pipeline list subshell array subscript *_substitution *expansion variable_assignments",
    )],
    ..PatternSyntax::DEFAULT
};
