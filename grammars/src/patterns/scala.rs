use super::{Layout, NodeRole, PatternSyntax};

pub(crate) const PATTERNS: PatternSyntax = PatternSyntax {
    contexts: &[("", "\n"), ("x match {\n", "\n}\n"), ("", " def f = 0\n")],
    optional: &[
        "modifiers",
        "access_modifier",
        "annotation",
        "type_parameters",
        "return_type:",
        "type:",
        "class_parameters:",
        "extend:",
        "derive:",
        "alternative:",
        "catch_clause",
        "finally_clause",
        "end_marker",
    ],
    alternative_parses: &[("type T = ", "\n", &["generic_type", "stable_type_identifier"])],
    layout: Layout::Indentation,
    roles: &[
        (NodeRole::Construct, "generic_function enumerator"),
        (NodeRole::FlatPath, "import_declaration export_declaration"),
        (NodeRole::Modifier, "annotation"),
        (NodeRole::GenericType, "extends_clause>generic_type"),
    ],
    ..PatternSyntax::DEFAULT
};
