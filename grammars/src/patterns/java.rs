use super::{NodeRole, PatternSyntax};

pub(crate) const PATTERNS: PatternSyntax = PatternSyntax {
    contexts: &[
        ("", "\n"),
        ("", ";\n"),
        ("class C {\n", "\n}"),
        ("class C {\n", " void m() {} }"),
        ("try {} ", "\n"),
        ("switch (x) {\n", "\n}"),
        ("", " x;"),
        ("class C { C() {\n", "\n} }"),
        ("class C { C() {\n", ";\n} }"),
    ],
    optional: &[
        "modifiers",
        "annotation",
        "marker_annotation",
        "throws",
        "type_parameters:",
        "type_arguments:",
        "superclass:",
        "interfaces:",
        "permits:",
        "name:",
        "extends_interfaces",
        "alternative:",
        "catch_clause",
        "finally_clause",
        "class_body",
    ],
    alternative_parses: &[
        ("class C { C() {\n", "\n} }", &["explicit_constructor_invocation"]),
        ("class C { C() {\n", ";\n} }", &["explicit_constructor_invocation"]),
        ("import ", ";", &["scoped_identifier"]),
        ("class C { void m(", ") {} }", &["formal_parameter"]),
        ("class C ", " {}", &["superclass", "super_interfaces"]),
        ("class C { void m() ", " {} }", &["throws"]),
        ("try {} ", "\n", &["catch_clause", "finally_clause"]),
        ("", " x;", &["scoped_type_identifier", "generic_type"]),
        ("class C {\n", "\n}", &["field_declaration", "constructor_declaration"]),
        ("class C {\n", ";\n}", &["field_declaration"]),
    ],
    roles: &[
        (
            NodeRole::Construct,
            "*_access *annotation method_reference enum_constant *_initializer element_value_pair switch_rule switch_label switch_block_statement_group",
        ),
        (NodeRole::Signature, "enum_constant"),
        (NodeRole::FlatPath, "import_declaration"),
        (
            NodeRole::GenericType,
            "superclass>generic_type type_list>generic_type object_creation_expression>generic_type",
        ),
    ],
    ..PatternSyntax::DEFAULT
};
