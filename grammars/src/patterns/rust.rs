use super::{NodeRole, PatternSyntax};

pub(crate) const PATTERNS: PatternSyntax = PatternSyntax {
    contexts: &[
        ("fn f() {\n", "\n}"),
        ("fn f() {\n", ";\n}"),
        ("", "\nfn f() {}"),
        ("fn f() { match x {\n", ",\n} }"),
        ("type T = ", ";"),
        ("struct S {\n", "\n}"),
    ],
    optional: &[
        "visibility_modifier",
        "function_modifiers",
        "where_clause",
        "return_type:",
        "type_parameters:",
        "bounds:",
        "alternative:",
        "type:",
        "mutable_specifier",
        "label",
    ],
    equivalent_kinds: &[("function_signature_item", "function_item")],
    tuple_kinds: &["tuple_pattern", "tuple_type"],
    alternative_parses: &[
        ("fn f(", ") {}", &["parameter", "self_parameter"]),
        ("fn f() { if ", " {} }", &["let_condition"]),
        ("fn f() { let ", " = x; }", &["tuple_struct_pattern", "struct_pattern"]),
        (
            "type T = ",
            ";",
            &["scoped_type_identifier", "generic_type", "reference_type", "abstract_type", "array_type", "tuple_type"],
        ),
    ],
    required_tokens: &[
        ("self_parameter", "self"),
        ("parameter scoped_type_identifier", ":"),
        ("let_condition", "let"),
        ("tuple_struct_pattern tuple_type", "("),
        ("struct_pattern", "{"),
        ("generic_type", "<"),
        ("reference_type", "&"),
        ("abstract_type", "impl"),
        ("array_type", "["),
    ],
    call_like_kinds: Some(&["tuple_struct_pattern"]),
    roles: &[
        (
            NodeRole::Construct,
            "match_arm tuple_pattern enum_variant associated_type *_block let_condition let_chain *field_initializer macro_rule",
        ),
        (NodeRole::Signature, "enum_variant closure_expression"),
    ],
    ..PatternSyntax::DEFAULT
};
