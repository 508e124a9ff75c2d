use crate::{Detection, Ecosystem, Language, ModuleSystem, PrefilterTokens, TestConventions};

pub static LUA: Language = Language {
    queries: &["lua"],
    detection: Detection {
        extensions: &["lua", "rockspec"],
        file_names: &[".luacheckrc"],
        interpreters: &["lua", "luajit"],
        ..Detection::DEFAULT
    },
    modules: ModuleSystem { ecosystem: Some(Ecosystem::Lua), ..ModuleSystem::DEFAULT },
    prefilter: PrefilterTokens { import_keywords: &["require"], ..PrefilterTokens::DEFAULT },
    tests: TestConventions {
        paths: r"(^|/)((tests?|spec)/|(test_[^/]*|[^/]*_(test|spec))\.lua$)",
        ..TestConventions::DEFAULT
    },
    patterns: crate::patterns::lua::PATTERNS,
    ..Language::new("lua", Some(tree_sitter_lua::LANGUAGE))
};
