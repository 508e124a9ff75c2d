use crate::{Adapter, Detection, Ecosystem, Language, ModuleSystem, NameSyntax, Parsing, TestConventions};

pub static PHP: Language = Language {
    queries: &["php"],
    adapter: Adapter::Php,
    detection: Detection { extensions: &["php", "phtml"], interpreters: &["php"], ..Detection::DEFAULT },
    parsing: Parsing { rule_grammar: Some(tree_sitter_php::LANGUAGE_PHP_ONLY), ..Parsing::DEFAULT },
    modules: ModuleSystem { ecosystem: Some(Ecosystem::Php), ..ModuleSystem::DEFAULT },
    names: NameSyntax {
        separator: "\\",
        constructor_name: Some("__construct"),
        case_insensitive_kinds: &[
            "function_call_expression",
            "member_call_expression",
            "nullsafe_member_call_expression",
            "scoped_call_expression",
            "object_creation_expression",
            "function_definition",
            "method_declaration",
            "class_declaration",
            "interface_declaration",
            "trait_declaration",
            "base_clause",
            "class_interface_clause",
            "qualified_name",
            "namespace_name",
            "namespace_use_clause",
            "named_type",
            "primitive_type",
            "cast_type",
            "relative_scope",
            "boolean",
            "null",
        ],
        ..NameSyntax::DEFAULT
    },
    tests: TestConventions {
        // `import_keywords` is empty because PHP keywords are case-insensitive.
        paths: r"(^|/)[Tt]ests?/|(Test|TestCase|Cest)\.php$",
        decorators: r"^([\w\\]+\\)?Test\b",
        ..TestConventions::DEFAULT
    },
    patterns: crate::patterns::php::PATTERNS,
    ..Language::new("php", Some(tree_sitter_php::LANGUAGE_PHP))
};
