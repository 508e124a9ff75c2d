use super::{NodeRole, PatternSyntax};

pub(crate) const PATTERNS: PatternSyntax = PatternSyntax {
    contexts: &[
        ("void f() { (void)0, ", ";\n}"),
        ("", "\n"),
        ("void f() {\n", "\n}"),
        ("void f() {\n", ";\n}"),
        ("", ";\n"),
        ("void f() { switch (x) {\n", "\n} }"),
    ],
    optional: &["storage_class_specifier", "attribute_specifier", "attribute_declaration", "alternative:"],
    alternative_parses: &[
        ("struct s {\n", "\n};", &["field_declaration"]),
        ("void f(", ");", &["parameter_declaration"]),
    ],
    roles: &[
        (NodeRole::Construct, "preproc_* enumerator initializer_pair"),
        (NodeRole::Modifier, "storage_class_specifier type_qualifier"),
    ],
    ..PatternSyntax::DEFAULT
};
