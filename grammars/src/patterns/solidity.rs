use super::{NodeRole, PatternSyntax};

pub(crate) const PATTERNS: PatternSyntax = PatternSyntax {
    contexts: &[
        ("function f() { x = ", ";\n}"),
        ("function f() {\n", "\n}"),
        ("function f() {\n", ";\n}"),
        ("contract C {\n", "\n}"),
        ("contract C {\n", ";\n}"),
        ("", "\n"),
        ("", ";\n"),
        ("contract C {\n", " x;\n}"),
    ],
    placeholders: &["$", "\"$"],
    optional: &[
        "visibility",
        "state_mutability",
        "virtual",
        "override_specifier",
        "modifier_invocation",
        "return_type:",
        "inheritance_specifier",
        "catch_clause",
        "else ...",
    ],
    roles: &[
        (NodeRole::Construct, "*_access yul_function_call struct_member"),
        (NodeRole::Modifier, "visibility state_mutability virtual override_specifier"),
    ],
    ..PatternSyntax::DEFAULT
};
