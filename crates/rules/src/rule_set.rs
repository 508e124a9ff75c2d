//! The validated rules of a scan. A set that is restored from its index compiles each matcher on first use.

use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use ast_find_source::{Code, Diagnostic};
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::compile::{CompiledRule, Globals, compile_matcher, compile_rule};
use crate::config::ProjectConfig;
use crate::language::RuleLanguage;
use crate::locate::build_key_error;
use crate::prefilter::{Candidates, Prefilter};
use crate::rule::Rule;
use crate::rule_files::{RuleFiles, extend_hash};
use crate::severity::{RuleSelection, RuleSeverity};
use crate::suppression::build_suppression_rules;

const STACK_BYTES: usize = 16 << 20;
/// Fewer rules do not repay the start of a thread.
const MIN_RULES_PER_THREAD: usize = 8;

/// The rules of a scan, each identified by its index.
pub struct RuleSet {
    files: RuleFiles,
    /// Indexed like [`RuleFiles::rules`], and followed by the built-in rules.
    rules: Vec<Rule>,
    matchers: Vec<OnceLock<CompiledRule>>,
    globals: OnceLock<Globals>,
    indexes_by_hash: FxHashMap<u64, usize>,
    /// Indexed by the language of a file.
    prefilters: [OnceLock<Prefilter>; RuleLanguage::COUNT],
    is_language_scanned: [OnceLock<bool>; RuleLanguage::COUNT],
}

impl RuleSet {
    /// Restores the set from `index`, which [`RuleSet::encode_index`] returned for files with the same hash. Without
    /// an index, validates all rules in parallel.
    pub fn new(
        files: RuleFiles,
        index: Option<&[u8]>,
        count_threads: impl FnOnce() -> usize,
    ) -> Result<RuleSet, Diagnostic> {
        let mut set = RuleSet {
            rules: index.and_then(|bytes| postcard::from_bytes(bytes).ok()).unwrap_or_default(),
            matchers: files.rules.iter().map(|_| OnceLock::new()).collect(),
            files,
            globals: OnceLock::new(),
            indexes_by_hash: FxHashMap::default(),
            prefilters: Default::default(),
            is_language_scanned: Default::default(),
        };
        if set.rules.is_empty() || set.rules.len() != set.matchers.len() {
            set.compile_rules(count_threads())?;
        }
        set.indexes_by_hash = set.rules.iter().enumerate().map(|(index, rule)| (rule.hash, index)).collect();
        Ok(set)
    }

    fn compile_rules(&mut self, thread_count: usize) -> Result<(), Diagnostic> {
        let (globals, documents) = (Globals::compile(&self.files.utils)?, &self.files.rules);
        let (results, next_index) = (Vec::from_iter(documents.iter().map(|_| OnceLock::new())), AtomicUsize::new(0));
        let compile_remaining = || {
            let indexes = std::iter::repeat_with(|| next_index.fetch_add(1, Ordering::Relaxed));
            for index in indexes.take_while(|&index| index < documents.len()) {
                results[index].get_or_init(|| compile_rule(&documents[index].0, &globals));
            }
        };
        std::thread::scope(|scope| {
            for _ in 1..thread_count.min(documents.len() / MIN_RULES_PER_THREAD) {
                // If a thread cannot start, the others do its share.
                let _ = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, compile_remaining);
            }
            compile_remaining();
        });
        let (utils_hash, mut hashes, mut paths_by_id) =
            (self.files.compute_utils_hash(), FxHashSet::default(), FxHashMap::default());
        self.rules.clear();
        for ((result, (document, default_id)), matcher) in results.into_iter().zip(documents).zip(&mut self.matchers) {
            let (mut rule, compiled) = result.into_inner().expect("each rule has a result")?;
            if rule.id.is_empty() {
                rule.id.clone_from(default_id);
            }
            if self.files.is_whole_project
                && let Some(path) = paths_by_id.insert(rule.id.clone(), &document.path)
            {
                let cause = format!("the rule ID `{}` is also used in {}", rule.id, path.display());
                return Err(build_key_error(document, "id", &cause));
            }
            rule.hash = extend_hash(extend_hash(utils_hash, &rule.id), &document.text);
            // A rule file may repeat a rule.
            while !hashes.insert(rule.hash) {
                rule.hash = rule.hash.wrapping_add(1);
            }
            *matcher = compiled.map_or_else(OnceLock::new, OnceLock::from);
            self.rules.push(rule);
        }
        self.globals = globals.into();
        Ok(())
    }

    /// Returns the index for [`RuleSet::new`], or `None` if the set was restored from one. Must precede
    /// [`RuleSet::select_rules`].
    pub fn encode_index(&self) -> Option<Vec<u8>> {
        self.globals.get().and_then(|_| postcard::to_stdvec(&self.rules).ok())
    }

    /// Applies `selection`, adds the built-in rules, and returns warnings. Unused suppressions are reported by default
    /// only if all rules of the project run and `is_complete` is set.
    pub fn select_rules(
        &mut self,
        selection: &RuleSelection,
        is_complete: bool,
    ) -> Result<Vec<Diagnostic>, Diagnostic> {
        let build_error = |message: String| Diagnostic::error(Code::BadUsage, message);
        let filter = selection.compile_filter().map_err(|error| build_error(format!("invalid filter: {error}")))?;
        let is_selected = |rule: &Rule| filter.as_ref().is_none_or(|filter| filter.is_match(&rule.id));
        if let Some(filter) = &filter
            && !self.rules.iter().any(is_selected)
        {
            return Err(build_error(format!("no rule ID matches the filter `{filter}`")));
        }
        let declared_count = self.rules.len();
        self.rules.extend(build_suppression_rules(
            is_complete && self.files.is_whole_project && selection.includes_all_rules(),
        ));
        for (index, rule) in self.rules.iter_mut().enumerate() {
            let severity = selection.resolve_severity(&rule.id, rule.severity);
            rule.severity = if index >= declared_count || is_selected(rule) { severity } else { RuleSeverity::Off };
        }
        for (index, rule) in self.iter_active_rules() {
            if let Some(Err(cause)) = rule.find_syntax_language().map(RuleLanguage::check_supported) {
                let help = format!("turn the rule `{}` off to run the others", rule.id);
                return Err(self.build_rule_error(index, "language", &cause).with_help(help));
            }
        }
        let overridden_ids = selection.overrides.iter().filter_map(|(_, id)| id.as_ref());
        let unknown_ids = overridden_ids.filter(|id| self.rules.iter().all(|rule| rule.id != **id));
        let messages = unknown_ids.map(|id| format!("no rule has the ID `{id}`"));
        let messages = messages.chain((declared_count == 0).then(|| "no rule is defined".to_owned()));
        Ok(messages.map(|message| Diagnostic::warning(Code::Hint, message)).collect())
    }

    /// Returns all rules, including those that are off.
    pub fn rules(&self) -> &[Rule] {
        &self.rules
    }

    /// Iterates over the rules that run, each with its index.
    pub fn iter_active_rules(&self) -> impl Iterator<Item = (usize, &Rule)> {
        self.rules.iter().enumerate().filter(|(_, rule)| rule.is_active())
    }

    /// Returns the rule whose [`Rule::hash`] is `hash`.
    pub fn find_rule(&self, hash: u64) -> Option<&Rule> {
        self.indexes_by_hash.get(&hash).map(|&index| &self.rules[index])
    }

    /// Returns the configuration of the project.
    pub fn config(&self) -> &ProjectConfig {
        &self.files.config
    }

    /// Returns the canonical directory to which the globs of the rules are relative.
    pub fn base_directory(&self) -> &Path {
        &self.files.base_directory
    }

    /// Returns a hash of the configuration, on which the results of every rule depend.
    pub fn config_hash(&self) -> u64 {
        self.files.config.hash
    }

    /// Returns a hash of the active rules.
    pub fn compute_selection_hash(&self) -> u64 {
        self.iter_active_rules().fold(0, |hash, (_, rule)| xxh3_64_with_seed(&rule.hash.to_le_bytes(), hash))
    }

    /// Returns an error with `cause` at `key` of the rule at `index`.
    pub fn build_rule_error(&self, index: usize, key: &str, cause: &str) -> Diagnostic {
        build_key_error(&self.files.rules[index].0, key, cause)
    }

    /// Returns whether an active `rule:` is for `language`, or for code that its files are declared to embed.
    pub fn is_language_scanned(&self, language: RuleLanguage) -> bool {
        *self.is_language_scanned[language.index()].get_or_init(|| {
            let mut languages = self.iter_active_rules().filter_map(|(_, rule)| rule.find_syntax_language());
            languages.any(|it| it == language || self.config().injections.declares_guest(language, it))
        })
    }

    /// Returns the active rules that may match in `text`, a file in `language`. Disregards their globs.
    pub fn find_candidates(&self, language: RuleLanguage, text: &[u8], uses_prefilter: bool) -> Candidates<'_> {
        let prefilter = self.prefilters[language.index()].get_or_init(|| {
            let is_host = self.config().injections.is_host(language);
            let is_relevant = |rule: &Rule| rule.find_syntax_language().is_some_and(|it| is_host || it == language);
            let rules = self.iter_active_rules().filter(|(_, rule)| is_relevant(rule));
            Prefilter::new(rules.map(|(index, rule)| (index, &rule.condition)))
        });
        prefilter.find_candidates(text, uses_prefilter)
    }

    pub(crate) fn load_matcher(&self, index: usize) -> &CompiledRule {
        let compile_globals = || Globals::compile(&self.files.utils).expect("the utilities have been validated");
        self.matchers[index]
            .get_or_init(|| compile_matcher(&self.files.rules[index].0, self.globals.get_or_init(compile_globals)))
    }
}
