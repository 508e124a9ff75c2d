use crate::guard::guarded;
use crate::{Detection, Ecosystem, Language, ModuleSystem, PrefilterTokens, TestConventions};

/// The scanner serializes 2 bytes, plus 5 per open literal, plus 4 and the name per open heredoc. It stores a name's
/// length in one byte, and aborts when deserializing a longer name.
const MAX_STATE_BYTES: usize = 2 + 4 + 255;

pub static RUBY: Language = Language {
    queries: &["ruby"],
    detection: Detection {
        extensions: &["rb", "rake", "gemspec", "ru", "podspec", "jbuilder", "rbi", "thor"],
        file_names: &[
            "gemfile",
            "rakefile",
            "guardfile",
            "podfile",
            "fastfile",
            "vagrantfile",
            "brewfile",
            "capfile",
            ".irbrc",
        ],
        interpreters: &["ruby", "jruby"],
        ..Detection::DEFAULT
    },
    modules: ModuleSystem { ecosystem: Some(Ecosystem::Ruby), ..ModuleSystem::DEFAULT },
    prefilter: PrefilterTokens {
        import_keywords: &["require", "require_relative", "load", "autoload"],
        ..PrefilterTokens::DEFAULT
    },
    tests: TestConventions {
        paths: r"(^|/)((tests?|spec)/|(test_[^/]*|[^/]*_(test|spec))\.rb$)",
        ..TestConventions::DEFAULT
    },
    patterns: crate::patterns::ruby::PATTERNS,
    ..Language::new("ruby", Some(guarded!(tree_sitter_ruby::LANGUAGE, MAX_STATE_BYTES)))
};
