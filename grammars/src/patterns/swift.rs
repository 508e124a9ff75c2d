use super::{Layout, NodeRole, PatternSyntax};

pub(crate) const PATTERNS: PatternSyntax = PatternSyntax {
    contexts: &[
        ("", "\n"),
        ("func f() {\n", "\n}\n"),
        ("class C {\n", "\n}\n"),
        ("enum E {\n", "\n}\n"),
        ("protocol P {\n", "\n}\n"),
        ("switch x {\n", "\n}\n"),
        ("do {} ", "\n"),
        ("", " func f() {}\n"),
    ],
    optional: &[
        "modifiers",
        "attribute",
        "lambda_literal",
        "type_annotation",
        "type_parameters",
        "type_constraints",
        "inheritance_specifier",
        "throws",
        "throws_clause",
        "catch_block",
        "-> _",
        "else ...",
    ],
    alternative_parses: &[(
        "let x: ",
        "\n",
        &["user_type", "array_type", "dictionary_type", "optional_type", "tuple_type"],
    )],
    layout: Layout::Lines,
    roles: &[(NodeRole::Construct, "*_entry catch_block")],
    ..PatternSyntax::DEFAULT
};
