use crate::RepairAction::{Blank, Comment, Identifier, Insert, Overwrite};
use crate::{
    Adapter, BodyStyle, Detection, Ecosystem, Language, LexicalRules, ModuleSystem, NameSyntax, Parsing,
    PrefilterTokens, Quote, Repair, Resolver, TestConventions,
};

pub static RUST: Language = Language {
    queries: &["rust"],
    adapter: Adapter::Rust,
    detection: Detection { extensions: &["rs"], interpreters: &["rust-script", "cargo"], ..Detection::DEFAULT },
    parsing: Parsing {
        repairs: &[
            Repair::new(r"\b(unsafe)\s+extern\s*(?:\x22\w+\x22\s*)?\{", &[Comment]),
            Repair::new(r"\b(safe)\s+(?:fn|static)\b", &[Blank]),
            Repair::new(r"([$~])\s*[)\],]", &[Identifier]),
            Repair::new(r"\b(str|bool|char|[iuf]\d+|[iu]size)(?:!|::<)", &[Identifier]),
            Repair::new(r"(~)", &[Overwrite("!")]),
            Repair::new(r"\bdyn\s+('\w+\s*\+)", &[Comment]),
            Repair::new(r"[<,]\s*(-)\d+\s*[,>]", &[Overwrite("0")]),
            Repair::new(r"(?:\bwhere|,)\s+\(()\):", &[Insert("_")]),
            // An attribute on a field of a pattern.
            Repair::new(r"[{,]\s*(#\[[^\]\n]*\])\s*(?:ref |mut )*\w+\s*[,:}]", &[Comment]),
            // Nightly Rust syntax, which the standard library uses.
            Repair::new(r"(~const|\[const\])\s", &[Blank]),
            Repair::new(r"\bimpl\b(?:<[^{;]*?>)?\s+(const)\s", &[Comment]),
            Repair::new(r"\b(auto|const)\s+(?:unsafe\s+)?trait\b", &[Blank]),
            Repair::new(r"[=(,]\s*(box)\s+[\w(\[]", &[Blank]),
        ],
        // `try` is a keyword only since the 2018 edition, so `try!` is a valid macro call in older code.
        preparse_rewrites: &[Repair::new(r"\b(try)!", &[Identifier]).with_literals(&["try!"])],
        lexical_rules: Some(LexicalRules {
            block_comments_nest: Some(true),
            quotes: &[
                Quote::new_raw("r", "\"", "\""),
                Quote::new_raw("r#", "\"", "\"#"),
                Quote::new_raw("r##", "\"", "\"##"),
                Quote::new_raw("##", "\"", ""),
                Quote::new_multiline("\""),
                Quote::new_single_line("'"),
            ],
            lifetimes_and_macros: true,
            bodies: BodyStyle::Braced { not_after: &[":", "use"] },
            ..LexicalRules::C_LIKE
        }),
        ..Parsing::DEFAULT
    },
    modules: ModuleSystem {
        resolver: Some(Resolver::Rust),
        ecosystem: Some(Ecosystem::Cargo),
        ..ModuleSystem::DEFAULT
    },
    names: NameSyntax { separator: "::", methods_need_receiver: true, ..NameSyntax::DEFAULT },
    prefilter: PrefilterTokens {
        call_tokens: &["(", "!"],
        import_keywords: &["use", "extern"],
        declaration_keywords: &["use", "extern"],
        root_keywords: &["mod", "macro_rules"],
        ..PrefilterTokens::DEFAULT
    },
    tests: TestConventions {
        paths: r"(^|/)(tests/|benches/|tests?\.rs$)",
        decorators: r"^(\w+::)*(test|bench|rstest|test_case)\b|^cfg\((all\((([^()]|\(([^()]|\([^()]*\))*\))*,)?\s*)*\s*test\s*[,)]",
        prologue: r"^(\s*\{)?(\s|//.*\n|/\*([^*]|\*+[^*/])*\*+/|#!\[[^\]]*\])*#!\[cfg\((all\((([^()]|\([^()]*\))*,)?\s*)?test\s*[,)]",
    },
    patterns: crate::patterns::rust::PATTERNS,
    ..Language::new("rust", Some(tree_sitter_rust::LANGUAGE))
};
