use crate::RepairAction::{Identifier, Insert};
use crate::{
    Adapter, Detection, Ecosystem, Language, LexicalRules, ModuleSystem, NameSyntax, Parsing, PrefilterTokens, Quote,
    Repair, Resolver, TestConventions,
};

pub static GO: Language = Language {
    queries: &["go"],
    adapter: Adapter::Go,
    detection: Detection { aliases: &["golang"], extensions: &["go"], ..Detection::DEFAULT },
    parsing: Parsing {
        repairs: &[
            // The grammar expects a type argument, but `new` also accepts a value, and both names can be redeclared.
            Repair::new(r"\b(new|make)\(", &[Identifier]),
            // The last declaration of a `const` or `var` group needs no semicolon before the closing parenthesis.
            Repair::new(r"\b(?:const|var)\s*\((?:[^()]|\([^()]*\))*?(?:[^\s;()]|\([^()]*\))[ \t]*()\)", &[Insert(";")]),
        ],
        lexical_rules: Some(LexicalRules {
            quotes: &[Quote::new_single_line("\""), Quote::new_single_line("'"), Quote::new_raw("", "`", "`")],
            ..LexicalRules::C_LIKE
        }),
        ..Parsing::DEFAULT
    },
    modules: ModuleSystem {
        resolver: Some(Resolver::Go),
        ecosystem: Some(Ecosystem::Go),
        module_is_directory: true,
        ..ModuleSystem::DEFAULT
    },
    names: NameSyntax { methods_need_receiver: true, ..NameSyntax::DEFAULT },
    prefilter: PrefilterTokens { call_tokens: &["("], import_keywords: &["import"], ..PrefilterTokens::DEFAULT },
    tests: TestConventions { paths: r"_test\.go$|(^|/)testdata/", ..TestConventions::DEFAULT },
    patterns: crate::patterns::go::PATTERNS,
    ..Language::new("go", Some(tree_sitter_go::LANGUAGE))
};
