//! The languages of ast-grep: their names, file extensions and metavariable syntax, over the grammars of ast-find.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::fmt;

use ast_find_grammars::{LANGUAGES, Language};
use ast_grep_core::matcher::{Pattern, PatternBuilder, PatternError};
use ast_grep_core::tree_sitter::{LanguageExt, StrDoc};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

struct LanguageEntry {
    /// The name in ast-grep's output. In lowercase, it is the dialect in [`LANGUAGES`].
    name: &'static str,
    aliases: &'static [&'static str],
    extensions: &'static [&'static str],
    /// Stands for the `$` of a metavariable while a pattern is parsed.
    expando: char,
}

const fn define(
    name: &'static str,
    aliases: &'static [&'static str],
    extensions: &'static [&'static str],
    expando: char,
) -> LanguageEntry {
    LanguageEntry { name, aliases, extensions, expando }
}

static ENTRIES: [LanguageEntry; 29] = [
    define("Bash", &[], &["bash", "bats", "cgi", "command", "env", "fcgi", "ksh", "sh", "tmux", "tool", "zsh"], '$'),
    define("C", &[], &["c", "h"], '\u{10000}'),
    define("Cpp", &["cc", "c++", "cxx"], &["cc", "hpp", "cpp", "c++", "hh", "cxx", "cu", "ino"], '\u{10000}'),
    define("CSharp", &["cs"], &["cs"], 'µ'),
    define("Css", &[], &["css", "scss"], '_'),
    define("Dart", &[], &["dart"], '$'),
    define("Elixir", &["ex"], &["ex", "exs"], 'µ'),
    define("Go", &["golang"], &["go"], 'µ'),
    define("Haskell", &["hs"], &["hs"], 'µ'),
    define("Hcl", &[], &["hcl", "nomad", "tf", "tfvars", "workflow"], 'µ'),
    define("Html", &[], &["html", "htm", "xhtml"], 'z'),
    define("Java", &[], &["java"], '$'),
    define("JavaScript", &["js", "jsx"], &["cjs", "js", "mjs", "jsx"], '$'),
    define("Json", &[], &["json"], '$'),
    define("Kotlin", &["kt"], &["kt", "ktm", "kts"], 'µ'),
    define("Lua", &[], &["lua"], '$'),
    define("Markdown", &["md"], &["markdown", "md"], '$'),
    define("Nix", &[], &["nix"], '_'),
    define("Php", &[], &["php"], 'µ'),
    define("Python", &["py"], &["py", "py3", "pyi", "bzl", "bazel"], 'µ'),
    define("Ruby", &["rb"], &["rb", "rbw", "gemspec"], 'µ'),
    define("Rust", &["rs"], &["rs"], 'µ'),
    define("Scala", &[], &["scala", "sc", "sbt"], '$'),
    define("Solidity", &["sol"], &["sol"], '$'),
    define("Swift", &[], &["swift"], 'µ'),
    define("Tsx", &[], &["tsx"], '$'),
    define("TypeScript", &["ts"], &["ts", "cts", "mts"], '$'),
    define("Yaml", &["yml"], &["yaml", "yml"], '$'),
    define("Zig", &[], &["zig"], '_'),
];

/// The languages in which a keyword token has one spelling, and no token ends inside an identifier.
const EXACT_KEYWORD_LANGUAGES: [&str; 7] = ["Go", "Java", "JavaScript", "Python", "Rust", "Tsx", "TypeScript"];

/// A language of ast-grep, for which this build may lack a grammar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RuleLanguage(u8);

impl RuleLanguage {
    pub(crate) const COUNT: usize = ENTRIES.len();

    fn find(is_selected: impl Fn(&LanguageEntry) -> bool) -> Option<RuleLanguage> {
        ENTRIES.iter().position(is_selected).map(|index| RuleLanguage(index as u8))
    }

    /// Finds a language by its name or an alias, in any letter case.
    pub fn from_name(name: &str) -> Option<RuleLanguage> {
        RuleLanguage::find(|entry| entry.aliases.iter().chain([&entry.name]).any(|it| it.eq_ignore_ascii_case(name)))
    }

    /// Finds the language of a file extension, in any letter case.
    pub fn from_extension(extension: &OsStr) -> Option<RuleLanguage> {
        RuleLanguage::find(|entry| entry.extensions.iter().any(|it| extension.eq_ignore_ascii_case(it)))
    }

    /// Finds the language that has the grammar of `language`.
    pub fn from_language(language: &Language) -> Option<RuleLanguage> {
        RuleLanguage::from_name(language.dialect).or_else(|| RuleLanguage::from_name(language.name))
    }

    pub(crate) fn index(self) -> usize {
        usize::from(self.0)
    }

    /// Returns the name in ast-grep's output, such as `TypeScript`.
    pub fn name(self) -> &'static str {
        ENTRIES[self.index()].name
    }

    /// Returns the entry in the language table, or `None` if this build lacks the grammar.
    pub fn find_language(self) -> Option<&'static Language> {
        LANGUAGES.iter().copied().find(|language| language.dialect.eq_ignore_ascii_case(self.name()))
    }

    /// Returns the entry in the language table.
    ///
    /// # Panics
    /// If this build lacks the grammar. A rule in such a language is refused before it runs.
    pub fn get_language(self) -> &'static Language {
        self.find_language().expect("the language is supported")
    }

    /// Returns the error message for a language without a grammar in this build.
    pub(crate) fn check_supported(self) -> Result<RuleLanguage, String> {
        match self.find_language() {
            Some(_) => Ok(self),
            None => Err(format!("the language `{self}` is not supported")),
        }
    }

    pub(crate) fn has_exact_keywords(self) -> bool {
        EXACT_KEYWORD_LANGUAGES.contains(&self.name())
    }
}

impl fmt::Display for RuleLanguage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

impl Serialize for RuleLanguage {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for RuleLanguage {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<RuleLanguage, D::Error> {
        let name = String::deserialize(deserializer)?;
        RuleLanguage::from_name(&name).ok_or_else(|| de::Error::custom(format!("unknown language `{name}`")))
    }
}

impl ast_grep_core::Language for RuleLanguage {
    /// Replaces each run of `$` that starts a metavariable, or is the anonymous `$$$`.
    fn pre_process_pattern<'q>(&self, pattern: &'q str) -> Cow<'q, str> {
        let expando = self.expando_char();
        if expando == '$' {
            return Cow::Borrowed(pattern);
        }
        let (mut processed, mut rest) = (String::with_capacity(pattern.len() * 2), pattern);
        while let Some(start) = rest.find('$') {
            let after = rest[start..].trim_start_matches('$');
            let sigil_count = rest.len() - start - after.len();
            let is_metavariable = sigil_count == 3 || after.starts_with(|c: char| c == '_' || c.is_ascii_uppercase());
            processed += &rest[..start];
            processed.extend(std::iter::repeat_n(if is_metavariable { expando } else { '$' }, sigil_count));
            rest = after;
        }
        Cow::Owned(processed + rest)
    }

    fn expando_char(&self) -> char {
        ENTRIES[self.index()].expando
    }

    fn kind_to_id(&self, kind: &str) -> u16 {
        self.get_ts_language().id_for_node_kind(kind, true)
    }

    fn field_to_id(&self, field: &str) -> Option<u16> {
        self.get_ts_language().field_id_for_name(field).map(u16::from)
    }

    fn build_pattern(&self, builder: &PatternBuilder<'_>) -> Result<Pattern, PatternError> {
        builder.build(|code| {
            let document = StrDoc::try_new(code, *self);
            if ast_find_grammars::take_scanner_overflow() { Err("nested too deeply".to_owned()) } else { document }
        })
    }
}

impl LanguageExt for RuleLanguage {
    fn get_ts_language(&self) -> tree_sitter::Language {
        let language = self.get_language();
        language.parsing.rule_grammar.or(language.grammar).expect("each language of ast-grep has a grammar").into()
    }
}
