//! A compiled language table entry. Initialized lazily, once, and shared by all threads.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{LazyLock, OnceLock};

use ast_find_grammars::{LANGUAGES, Language, build_dense_tables};
use regex::bytes::Regex;

use crate::byte_regex::compile_byte_regex;
use crate::kinds::KindTable;
use crate::repair::CompiledRepair;
use crate::rules::{KindFlag, RuleGroup, Rules};

/// Dense tables are built once the text parsed so far has one byte for each this many of their entries. Building them
/// then costs a few percent of that parsing.
const TABLE_ENTRIES_PER_PARSED_BYTE: usize = 8;

pub struct Grammar {
    pub language: &'static Language,
    pub(crate) ts_language: tree_sitter::Language,
    dense_language: OnceLock<tree_sitter::Language>,
    parsed_byte_count: AtomicUsize,
    pub kinds: KindTable,
    pub rules: Rules,
    pub(crate) body_field: Option<u16>,
    /// The name of each field, indexed by its ID.
    field_names: Vec<Option<Box<str>>>,
    repairs: OnceLock<Vec<CompiledRepair>>,
    preparse_rewrites: OnceLock<Vec<CompiledRepair>>,
    disambiguation_regex: OnceLock<Option<Regex>>,
}

impl Grammar {
    /// Returns the compiled grammar of `language`, or `None` if `language` has no tree-sitter grammar.
    pub fn from_language(language: &'static Language) -> Option<&'static Grammar> {
        static GRAMMARS: LazyLock<Vec<OnceLock<Grammar>>> =
            LazyLock::new(|| LANGUAGES.iter().map(|_| OnceLock::new()).collect());
        let ts_language = language.grammar?;
        Some(GRAMMARS[language.find_index()].get_or_init(|| {
            let ts_language = tree_sitter::Language::new(ts_language);
            let kinds = KindTable::from_ts_language(&ts_language);
            let rules = Rules::compile(language, &ts_language, &kinds)
                .unwrap_or_else(|error| panic!("invalid query file for language {}: {error}", language.dialect));
            let body_field = ts_language.field_id_for_name("body").map(u16::from);
            let field_ids = 0..=ts_language.field_count() as u16;
            let field_names = field_ids.map(|id| ts_language.field_name_for_id(id).map(Box::from)).collect();
            Grammar {
                field_names,
                language,
                ts_language,
                dense_language: OnceLock::new(),
                parsed_byte_count: AtomicUsize::new(0),
                kinds,
                rules,
                body_field,
                repairs: OnceLock::new(),
                preparse_rewrites: OnceLock::new(),
                disambiguation_regex: OnceLock::new(),
            }
        }))
    }

    /// Returns the kind names that `node(kind=...)` can match.
    pub fn iter_node_kinds(&self) -> impl Iterator<Item = &str> {
        self.kinds.iter_named_kinds()
    }

    #[inline]
    pub fn find_field_name(&self, id: u16) -> Option<&str> {
        self.field_names.get(usize::from(id))?.as_deref()
    }

    pub fn find_field_id(&self, name: &str) -> Option<u16> {
        self.ts_language.field_id_for_name(name).map(u16::from)
    }

    /// Returns the tables with which to parse `text_len` more bytes. The choice does not affect the tree.
    pub fn select_language(&self, text_len: usize) -> &tree_sitter::Language {
        let build_dense_language = || {
            let entry_count = self.ts_language.parse_state_count() * self.ts_language.node_kind_count();
            let byte_count = self.parsed_byte_count.fetch_add(text_len, Ordering::Relaxed) + text_len;
            let original = self.language.grammar?;
            #[expect(unsafe_code)]
            // SAFETY: the pointer refers to a complete `TSLanguage` that is never freed.
            let build_language = || unsafe { tree_sitter::Language::from_raw(build_dense_tables(original).cast()) };
            (byte_count.saturating_mul(TABLE_ENTRIES_PER_PARSED_BYTE) > entry_count)
                .then(|| self.dense_language.get_or_init(build_language))
        };
        self.dense_language.get().or_else(build_dense_language).unwrap_or(&self.ts_language)
    }

    pub(crate) fn get_repairs(&self) -> &[CompiledRepair] {
        self.repairs.get_or_init(|| self.language.parsing.repairs.iter().map(CompiledRepair::new).collect())
    }

    pub(crate) fn get_disambiguation_regex(&self) -> Option<&Regex> {
        self.disambiguation_regex
            .get_or_init(|| {
                self.language.detection.ambiguous_with.map(|(_, regex_source)| compile_byte_regex(regex_source))
            })
            .as_ref()
    }

    pub(crate) fn get_preparse_rewrites(&self) -> &[CompiledRepair] {
        self.preparse_rewrites
            .get_or_init(|| self.language.parsing.preparse_rewrites.iter().map(CompiledRepair::new).collect())
    }
}

/// Returns the names of the search features that `language` supports, derived from its query files.
pub fn list_supported_features(language: &'static Language) -> Vec<&'static str> {
    let has_any_flag =
        |flag_mask: u32| Grammar::from_language(language).is_some_and(|grammar| grammar.rules.has_any_flag(flag_mask));
    let features = [
        ("pattern", language.grammar.is_some()),
        ("call", has_any_flag(RuleGroup::Call.bit())),
        ("import", has_any_flag(RuleGroup::Import.bit())),
        ("def", has_any_flag(RuleGroup::Definition.bit())),
        ("ref", has_any_flag(KindFlag::Identifier.bit())),
        ("shadowing", has_any_flag(RuleGroup::LocalDefinition.bit())),
        ("scripts", language.parsing.embedding.is_some()),
    ];
    features.into_iter().filter(|(_, supported)| *supported).map(|(name, _)| name).collect()
}

#[cfg(test)]
mod tests {
    use ast_find_grammars::LANGUAGES;

    use super::{Grammar, compile_byte_regex};
    use crate::rules::TextMatcher;

    /// Shuffled tokens make the parser recover from errors in many states.
    #[test]
    fn dense_tables_yield_the_same_trees() {
        let tokens: Vec<&str> =
            "a b 1 'c' ( ) [ ] { } < > , ; : . = => ? * \n if for fn def class new type in as".split(' ').collect();
        let mut seed = 1_usize;
        for grammar in LANGUAGES.iter().filter_map(|language| Grammar::from_language(language)) {
            let languages = [&grammar.ts_language, grammar.select_language(u32::MAX as usize)];
            assert_ne!(languages[0], languages[1]);
            for _ in 0..40 {
                let mut select_token = |_| {
                    seed = seed.wrapping_mul(1_103_515_245).wrapping_add(12_345);
                    tokens[(seed >> 16) % tokens.len()]
                };
                let text = (0..12).map(&mut select_token).collect::<Vec<_>>().join(" ");
                let [expected, actual] = languages.map(|language| {
                    let mut parser = tree_sitter::Parser::new();
                    parser.set_language(language).unwrap();
                    parser.parse(&text, None).unwrap().root_node().to_sexp()
                });
                assert_eq!(actual, expected, "{:?}: {text}", grammar.language);
            }
        }
    }

    /// Also compiles each query with tree-sitter, which rejects patterns that the grammar can never produce.
    #[test]
    fn compiles_all_query_files_and_language_regexes() {
        for grammar in LANGUAGES.iter().filter_map(|language| Grammar::from_language(language)) {
            let files = ast_find_queries::FILES
                .iter()
                .filter(|file| grammar.language.list_query_directories().contains(&file.directory));
            let text: String = files.map(|file| file.text).collect();
            let query = tree_sitter::Query::new(&grammar.ts_language, &text);
            let query = query.unwrap_or_else(|error| panic!("{:?}: {error}", grammar.language));
            assert_eq!(query.pattern_count(), grammar.rules.rules.len());
            for repair in grammar.get_repairs().iter().chain(grammar.get_preparse_rewrites()) {
                assert_eq!(
                    repair.get_regex().captures_len() - 1,
                    repair.repair.actions.len(),
                    "expected one action per capture group of {}",
                    repair.get_regex()
                );
            }
            compile_byte_regex(grammar.language.tests.paths);
            compile_byte_regex(grammar.language.tests.decorators);
            compile_byte_regex(grammar.language.tests.prologue);
            for predicate in grammar.rules.rules.iter().flat_map(|rule| &rule.predicates) {
                if let TextMatcher::Regex(regex_source, _) = &predicate.matcher {
                    compile_byte_regex(regex_source);
                }
            }
        }
    }
}
