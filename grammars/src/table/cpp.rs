use super::c::{IMPORT, INCLUDE_NEXT, PREPROCESSOR_REPAIRS, TESTS};
use crate::RepairAction::Comment;
use crate::{
    Adapter, Detection, Ecosystem, Language, LexicalRules, ModuleSystem, NameSyntax, Parsing, PrefilterTokens, Quote,
    Repair,
};

pub static CPP: Language = Language {
    queries: &["cpp", "c"],
    adapter: Adapter::Cpp,
    detection: Detection {
        aliases: &["cplusplus"],
        extensions: &[
            "cpp", "cc", "cxx", "c++", "hpp", "hh", "hxx", "h++", "ipp", "tpp", "tcc", "inl", "cu", "cuh", "ino",
        ],
        ..Detection::DEFAULT
    },
    parsing: Parsing {
        repairs: PREPROCESSOR_REPAIRS,
        preparse_rewrites: &[
            INCLUDE_NEXT,
            IMPORT,
            // `class API Name { ... }` would parse as a function that returns a class.
            Repair::new(
                r"\b(?:class|struct)[ \t]+(_*[A-Z][A-Z0-9]*_[A-Z0-9_]*(?:\([^()\n]*\))?)[ \t]+[A-Z_a-df-z]\w*\s*(?:final\s*)?(?:\{|:[^:])",
                &[Comment],
            ),
            Repair::new(r"\bclass ([A-Z]{4,}) [A-Z][a-z]\w* (?:\{|: )", &[Comment]),
            // Qt macros and keywords in a class
            Repair::new(
                r"(?m)^[ \t]*(?:(Q_OBJECT|Q_GADGET)\b|(signals:|Q_SIGNALS:)|(?:public|protected|private) (slots|Q_SLOTS):|(emit|Q_EMIT) \w+\()",
                &[Comment, Comment, Comment, Comment],
            ),
        ],
        lexical_rules: Some(LexicalRules {
            // These rules cannot determine the end of a raw string with a custom delimiter.
            quotes: &[
                Quote::new_raw("R", "\"(", ")\""),
                Quote::new_raw("R", "\"", ""),
                Quote::new_single_line("\""),
                Quote::new_single_line("'"),
            ],
            braces_initialize: true,
            ..LexicalRules::C_LIKE
        }),
        ..Parsing::DEFAULT
    },
    modules: ModuleSystem { ecosystem: Some(Ecosystem::C), ..ModuleSystem::DEFAULT },
    names: NameSyntax { separator: "::", ..NameSyntax::DEFAULT },
    prefilter: PrefilterTokens { import_keywords: &["include", "include_next", "import"], ..PrefilterTokens::DEFAULT },
    tests: TESTS,
    patterns: crate::patterns::cpp::PATTERNS,
    ..Language::new("cpp", Some(tree_sitter_cpp::LANGUAGE))
};
