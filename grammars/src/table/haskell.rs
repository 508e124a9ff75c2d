use crate::RepairAction::Overwrite;
use crate::{Detection, Ecosystem, Language, ModuleSystem, Parsing, PrefilterTokens, Repair, TestConventions};

pub static HASKELL: Language = Language {
    queries: &["haskell"],
    detection: Detection {
        extensions: &["hs", "hs-boot"],
        interpreters: &["runghc", "runhaskell", "stack", "cabal"],
        ..Detection::DEFAULT
    },
    parsing: Parsing {
        // In a pattern, `import` before a metavariable parses as a function unless the placeholder starts in uppercase.
        preparse_rewrites: &[
            Repair::new(r"(?m)^import +(?:qualified +)?(\xC2\xB5)", &[Overwrite("ZZ")]),
            Repair::new(r"(?m)^import .* as +(\xC2\xB5)", &[Overwrite("ZZ")]),
        ],
        ..Parsing::DEFAULT
    },
    modules: ModuleSystem { ecosystem: Some(Ecosystem::Haskell), ..ModuleSystem::DEFAULT },
    prefilter: PrefilterTokens { import_keywords: &["import"], ..PrefilterTokens::DEFAULT },
    tests: TestConventions { paths: r"(^|/)(tests?|test-?suite)/|(Spec|Tests?)\.hs$", ..TestConventions::DEFAULT },
    patterns: crate::patterns::haskell::PATTERNS,
    ..Language::new("haskell", Some(tree_sitter_haskell::LANGUAGE))
};
