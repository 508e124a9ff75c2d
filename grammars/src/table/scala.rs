use crate::{Adapter, Detection, Ecosystem, Language, ModuleSystem, PrefilterTokens, TestConventions};

pub static SCALA: Language = Language {
    queries: &["scala"],
    adapter: Adapter::Scala,
    detection: Detection {
        extensions: &["scala", "sc", "sbt"],
        interpreters: &["scala", "scala-cli", "amm"],
        ..Detection::DEFAULT
    },
    modules: ModuleSystem { ecosystem: Some(Ecosystem::Jvm), prelude: Some("java.lang"), ..ModuleSystem::DEFAULT },
    prefilter: PrefilterTokens { import_keywords: &["import", "export"], ..PrefilterTokens::DEFAULT },
    tests: TestConventions {
        paths: r"(^|/)(src/(test|it)|tests?)/|(Tests?|Spec|Suite|\.test)\.scala$",
        decorators: r"^([\w.]+\.)?Test\b",
        ..TestConventions::DEFAULT
    },
    patterns: crate::patterns::scala::PATTERNS,
    ..Language::new("scala", Some(tree_sitter_scala::LANGUAGE))
};
