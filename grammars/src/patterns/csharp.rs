use super::{NodeRole, PatternSyntax};

pub(crate) const PATTERNS: PatternSyntax = PatternSyntax {
    contexts: &[
        ("class C { void M() { _ = ", ";\n} }"),
        ("class C { void M() {\n", "\n} }"),
        ("class C {\n", "\n}"),
        ("class C { void M() {\n", ";\n} }"),
        ("", "\n"),
        ("", ";\n"),
        ("class C {\n", " void M() {} }"),
        ("class C { void M() { try {} ", "\n} }"),
    ],
    optional: &[
        "modifier",
        "attribute_list",
        "base_list",
        "type_parameter_list",
        "type_parameter_constraints_clause",
        "constructor_initializer",
        "initializer_expression",
        "alternative:",
        "catch_clause",
        "finally_clause",
    ],
    alternative_parses: &[
        ("class C {\n", " void M() {} }", &["attribute_list"]),
        ("class C { void M(", ") {} }", &["parameter"]),
        ("class C { void M() { try {} ", "\n} }", &["catch_clause"]),
        (
            "class C {\n",
            "\n}",
            &["field_declaration", "method_declaration", "constructor_declaration", "record_declaration"],
        ),
        ("", "\n", &["using_directive"]),
        ("", ";\n", &["using_directive"]),
        ("class C { void M() {\n", ";\n} }", &["local_declaration_statement", "throw_statement"]),
        ("class C { ", " x; }", &["qualified_name", "generic_name", "nullable_type", "array_type"]),
    ],
    roles: &[
        (NodeRole::Construct, "switch_section switch_expression_arm attribute_list constructor_initializer"),
        (NodeRole::OptionalPrefix, "constructor_initializer>':'"),
        (NodeRole::Interpolation, "interpolation"),
        (NodeRole::Modifier, "modifier attribute_list"),
        (NodeRole::NullSafeOperator, "conditional_access_expression>'?'"),
        (NodeRole::Misparsed, "constant_pattern>invocation_expression"),
        (NodeRole::GenericType, "base_list>generic_name"),
    ],
    ..PatternSyntax::DEFAULT
};
