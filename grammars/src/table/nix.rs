use crate::{Detection, Ecosystem, Language, ModuleSystem, PrefilterTokens};

pub static NIX: Language = Language {
    queries: &["nix"],
    detection: Detection { extensions: &["nix"], ..Detection::DEFAULT },
    modules: ModuleSystem { ecosystem: Some(Ecosystem::Path), ..ModuleSystem::DEFAULT },
    prefilter: PrefilterTokens {
        import_keywords: &["import", "imports", "callPackage", "callPackages"],
        ..PrefilterTokens::DEFAULT
    },
    patterns: crate::patterns::nix::PATTERNS,
    ..Language::new("nix", Some(tree_sitter_nix::LANGUAGE))
};
