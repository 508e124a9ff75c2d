use crate::{Adapter, Detection, Ecosystem, Language, ModuleSystem, PrefilterTokens, TestConventions};

pub static ELIXIR: Language = Language {
    queries: &["elixir"],
    adapter: Adapter::Elixir,
    detection: Detection { extensions: &["ex", "exs"], interpreters: &["elixir"], ..Detection::DEFAULT },
    modules: ModuleSystem { ecosystem: Some(Ecosystem::Elixir), ..ModuleSystem::DEFAULT },
    prefilter: PrefilterTokens { import_keywords: &["alias", "import", "require", "use"], ..PrefilterTokens::DEFAULT },
    tests: TestConventions { paths: r"(^|/)test/|_test\.exs$", ..TestConventions::DEFAULT },
    patterns: crate::patterns::elixir::PATTERNS,
    ..Language::new("elixir", Some(tree_sitter_elixir::LANGUAGE))
};
