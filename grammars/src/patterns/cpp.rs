use super::{NodeRole, PatternSyntax};

pub(crate) const PATTERNS: PatternSyntax = PatternSyntax {
    contexts: &[
        ("void f() { (void)0, ", ";\n}"),
        ("", "\n"),
        ("void f() {\n", "\n}"),
        ("void f() {\n", ";\n}"),
        ("", ";\n"),
        ("class C {\n", "\n};"),
        ("class C {\n", ";\n};"),
        ("void f() { try {} ", "\n}"),
    ],
    optional: &[
        "storage_class_specifier",
        "attribute_specifier",
        "attribute_declaration",
        "alternative:",
        "base_class_clause",
        "virtual_specifier",
        "explicit_function_specifier",
        "field_initializer_list",
        "noexcept",
        "type_qualifier",
        "catch_clause",
    ],
    alternative_parses: &[
        ("class C {\n", "\n};", &["field_declaration"]),
        ("void f(", ");", &["parameter_declaration"]),
        ("namespace ", " {}", &["nested_namespace_specifier"]),
    ],
    equivalent_kinds: &[
        ("template_function", "template_type"),
        ("template_type", "template_function"),
        ("template_function", "template_method"),
    ],
    roles: &[
        (NodeRole::Construct, "preproc_* enumerator initializer_pair for_range_loop field_initializer *_specifier"),
        (NodeRole::Signature, "field_initializer"),
        (NodeRole::Modifier, "storage_class_specifier type_qualifier"),
        (NodeRole::GenericType, "base_class_clause>template_type"),
    ],
    ..PatternSyntax::DEFAULT
};
