use super::{NodeRole, PatternSyntax};

pub(crate) const PATTERNS: PatternSyntax = PatternSyntax {
    contexts: &[
        ("<?php (", "\n);"),
        ("<?php\n", "\n"),
        ("<?php\n", ";\n"),
        ("<?php class C {\n", "\n}"),
        ("<?php class C {\n", ";\n}"),
        ("<?php try {} ", "\n"),
        ("<?php switch (x) {\n", "\n}"),
        ("<?php [", "];"),
        ("<?php\n", " function f() {}"),
    ],
    placeholders: &["µ", "$µ"],
    optional: &[
        "attributes:",
        "return_type:",
        "visibility_modifier",
        "static_modifier",
        "final_modifier",
        "abstract_modifier",
        "readonly_modifier",
        "reference_modifier",
        "base_clause",
        "class_interface_clause",
        "anonymous_function_use_clause",
        "alternative:",
        "catch_clause",
        "finally_clause",
    ],
    alternative_parses: &[
        ("<?php namespace ", ";", &["namespace_name"]),
        ("<?php class C {\n", "\n}", &["use_declaration"]),
        ("<?php function f(", ") {}", &["simple_parameter"]),
    ],
    equivalent_kinds: &[
        ("function_definition", "method_declaration"),
        ("string", "encapsed_string"),
        ("encapsed_string", "string"),
        ("member_call_expression", "nullsafe_member_call_expression"),
        ("member_access_expression", "nullsafe_member_access_expression"),
    ],
    quote_sensitive_chars: &['\\', '$'],
    builtin_variables: &["_GET", "_POST", "_REQUEST", "_SERVER", "_SESSION", "_COOKIE", "_FILES", "_ENV", "GLOBALS"],
    roles: &[
        (NodeRole::Construct, "anonymous_* arrow_function enum_case const_element"),
        (NodeRole::Modifier, "*_modifier attribute_group"),
        (NodeRole::ModifierList, "attribute_list"),
    ],
    ..PatternSyntax::DEFAULT
};
