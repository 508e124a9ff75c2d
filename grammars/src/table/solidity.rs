use crate::{
    Detection, Ecosystem, Language, LexicalRules, ModuleSystem, NameSyntax, Parsing, PrefilterTokens, TestConventions,
};

pub static SOLIDITY: Language = Language {
    queries: &["solidity"],
    detection: Detection { extensions: &["sol"], ..Detection::DEFAULT },
    parsing: Parsing { lexical_rules: Some(LexicalRules::C_LIKE), ..Parsing::DEFAULT },
    modules: ModuleSystem { ecosystem: Some(Ecosystem::Solidity), ..ModuleSystem::DEFAULT },
    names: NameSyntax { constructor_name: Some("constructor"), ..NameSyntax::DEFAULT },
    prefilter: PrefilterTokens { import_keywords: &["import"], ..PrefilterTokens::DEFAULT },
    tests: TestConventions { paths: r"(^|/)tests?/|\.t\.sol$", ..TestConventions::DEFAULT },
    patterns: crate::patterns::solidity::PATTERNS,
    ..Language::new("solidity", Some(tree_sitter_solidity::LANGUAGE))
};
