use super::{Layout, NodeRole, PatternSyntax};

pub(crate) const PATTERNS: PatternSyntax = PatternSyntax {
    contexts: &[
        ("", "\n"),
        ("class C {\n", "\n}\n"),
        ("try {} ", "\n"),
        ("when (x) {\n", "\n}\n"),
        ("", " fun f() {}\n"),
    ],
    optional: &[
        "modifiers",
        "annotated_lambda",
        "type_arguments",
        "type_parameters",
        "type_constraints",
        "primary_constructor",
        "delegation_specifier",
        "class_body",
        "function_body",
        ": _",
        "import_alias",
        "alternative:",
        "catch_block",
        "finally_block",
    ],
    alternative_parses: &[
        ("import ", "\n", &["identifier"]),
        ("val x: ", "\n", &["user_type", "nullable_type", "function_type"]),
        ("f(", ")\n", &["callable_reference"]),
    ],
    equivalent_kinds: &[
        ("navigation_expression", "directly_assignable_expression"),
        ("indexing_expression", "directly_assignable_expression"),
    ],
    layout: Layout::Lines,
    roles: &[
        (
            NodeRole::Construct,
            "when_entry enum_entry *_block getter setter secondary_constructor anonymous_* companion_object callable_reference constructor_delegation_call import_header package_header type_alias",
        ),
        (NodeRole::FlatPath, "import_header"),
    ],
    ..PatternSyntax::DEFAULT
};
