use super::{Layout, NodeRole, PatternSyntax};

pub(crate) const PATTERNS: PatternSyntax = PatternSyntax {
    contexts: &[
        ("", "\n"),
        ("", "\ndef f(): pass\n"),
        ("try: pass\n", "\n"),
        ("if x: pass\n", "\n"),
        ("{", "}\n"),
        ("f(", ")\n"),
    ],
    optional: &["return_type:", "type_parameters:", "superclasses:", "alternative:", "cause:", "type:", "decorator"],
    equivalent_kinds: &[("binary_operator", "union_type")],
    tuple_kinds: &["subscript", "tuple_pattern"],
    alternative_parses: &[
        ("import ", "\n", &["dotted_name", "aliased_import"]),
        ("try: pass\n", "\n", &["except_clause"]),
        ("x: ", "\n", &["generic_type", "union_type", "binary_operator"]),
        ("f(", ")\n", &["keyword_argument"]),
        ("def f(", "): pass\n", &["default_parameter", "typed_parameter", "typed_default_parameter"]),
        ("{", "}\n", &["pair"]),
    ],
    layout: Layout::Indentation,
    required_tokens: &[
        ("dotted_name", "."),
        ("aliased_import", "as"),
        ("except_clause", "except"),
        ("generic_type", "["),
        ("union_type", "|"),
        ("binary_operator", "+ - * / % @ & | ^ << >>"),
        ("keyword_argument default_parameter typed_default_parameter", "="),
        ("typed_parameter pair", ":"),
    ],
    call_like_kinds: Some(&[]),
    roles: &[
        (
            NodeRole::Construct,
            "attribute subscript tuple tuple_pattern expression_list pattern_list list set dictionary pair lambda await yield *_operator *_comprehension *string keyword_argument",
        ),
        (NodeRole::Interpolation, "interpolation"),
        (NodeRole::InterchangeableQuotes, "string"),
        (NodeRole::Comprehension, "*_comprehension generator_expression"),
    ],
    ..PatternSyntax::DEFAULT
};
