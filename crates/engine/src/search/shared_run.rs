//! Runs several searches in one traversal, so that a file is loaded once for all of them.

use std::ffi::OsStr;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use ast_find_grammars::{LANGUAGES, Language};
use ast_find_pattern::MatchError;
use ast_find_project::{Document, LoadPlan, NonAsciiScope};
use ast_find_semantic::{Demand, ExtractOptions, SharedFacts};
use ast_find_source::Diagnostic;
use ast_find_syntax::ParseMode;

use super::lookups::Lookup;
use super::searched_file::SearchedFile;
use super::{FileMatches, Search, SearchLoadPlan, evaluate, hints};

/// One search of a shared traversal.
pub(crate) struct SharedRun<'s>(SearchLoadPlan<'s>);

/// The union of the demands of several searches for one file.
pub(crate) struct SharedPlan<'r, 's> {
    members: Vec<Member<'r, 's>>,
    retains_source_bytes: bool,
}

struct Member<'r, 's> {
    run: &'r SharedRun<'s>,
    plan: &'r dyn LoadPlan,
    /// A bit for the index of each language whose code passed the prefilter.
    admitted_languages: AtomicU64,
}

impl Search {
    /// Fails if a pattern of the plan parses in no selected language. A shared run does not check that.
    pub(crate) fn check_patterns(&self) -> Result<(), Diagnostic> {
        let mut language_plans = Vec::new();
        for &language in LANGUAGES.iter().filter(|language| self.project().files().is_language_selected(language)) {
            language_plans.extend(self.compiled.collect_language_plans(std::iter::once(language)));
            if !language_plans.is_empty() && hints::check_patterns(self.plan(), &language_plans).is_ok() {
                return Ok(());
            }
        }
        hints::check_patterns(self.plan(), &language_plans)
    }
}

impl<'s> SharedRun<'s> {
    pub fn new(search: &'s Search) -> SharedRun<'s> {
        SharedRun(SearchLoadPlan::new(search, search.load_bound_plan()))
    }

    /// Returns the matches in `document`, which was loaded for this search, and adds its warnings and errors.
    pub fn evaluate_document(&self, document: Document, diagnostics: &mut Vec<Diagnostic>) -> FileMatches<'s> {
        let file = SearchedFile::new(document, self.0.compiled, &self.0.search.request);
        diagnostics.extend(file.find_syntax_warning());
        let mut matched_nodes = evaluate::evaluate_query(&file);
        if let Some(&error) = file.match_error.get() {
            matched_nodes.clear();
            if !matches!(error, MatchError::Cancelled) {
                diagnostics.push(Diagnostic::from(error).with_path(file.document.path()));
            }
        }
        FileMatches::new(file, matched_nodes)
    }

    /// Returns the warnings about the whole run.
    pub fn take_warnings(&self) -> Vec<Diagnostic> {
        self.0.compiled.lookups.0.iter().flat_map(Lookup::take_warnings).collect()
    }
}

impl<'r, 's> SharedPlan<'r, 's> {
    /// Combines `runs` for the file `name` in the canonical `directory`.
    pub fn new(
        runs: impl Iterator<Item = &'r SharedRun<'s>>,
        (directory, name): (&Path, &OsStr),
        language: Option<&'static Language>,
        retains_source_bytes: bool,
    ) -> SharedPlan<'r, 's> {
        let create_member = |run: &'r SharedRun<'s>| Member {
            run,
            plan: language.and_then(|language| run.0.select_file_plan(directory, name, language)).unwrap_or(&run.0),
            admitted_languages: AtomicU64::new(0),
        };
        SharedPlan { members: runs.map(create_member).collect(), retains_source_bytes }
    }

    /// Returns whether the code in `language` was loaded for the run at `index`. Other code may lack its facts.
    pub fn is_admitted(&self, index: usize, language: &Language) -> bool {
        self.members[index].admitted_languages.load(Ordering::Relaxed) & (1 << language.find_index()) != 0
    }

    fn iter_members(&self, language: &'static Language) -> impl Iterator<Item = &Member<'r, 's>> {
        self.members.iter().filter(move |member| member.run.0.search.project().files().is_language_selected(language))
    }
}

fn merge_demands<'a>(first: Demand<'a>, second: Demand<'a>) -> Demand<'a> {
    let [(first_mode, first), (second_mode, second)] = [first, second].map(|demand| match demand {
        Demand::Everything { mode, options } | Demand::Candidates { mode, options, .. } => (mode, options),
        Demand::Outline => (ParseMode::Facts, ExtractOptions::default()),
    });
    let options = ExtractOptions {
        calls: first.calls || second.calls,
        refs: first.refs || second.refs,
        imports: first.imports || second.imports,
    };
    Demand::Everything { mode: first_mode.max(second_mode), options }
}

impl LoadPlan for SharedPlan<'_, '_> {
    fn may_need_file(&self, language: &'static Language, word_filter: Option<&[u8]>) -> bool {
        self.iter_members(language).any(|member| member.plan.may_need_file(language, word_filter))
    }

    fn select_demand(&self, language: &'static Language, code: &[u8]) -> Option<Demand<'_>> {
        let demands = self.iter_members(language).filter_map(|member| {
            let demand = member.plan.select_demand(language, code)?;
            member.admitted_languages.fetch_or(1 << language.find_index(), Ordering::Relaxed);
            Some(demand)
        });
        demands.reduce(merge_demands)
    }

    fn needs_tree(&self) -> bool {
        self.members.iter().any(|member| member.plan.needs_tree())
    }

    fn retains_source_bytes(&self) -> bool {
        self.retains_source_bytes
    }

    fn load_shared_facts(&self, path: &Path, language: &'static Language) -> Option<(SharedFacts, u64)> {
        if let [member] = &self.members[..] { member.plan.load_shared_facts(path, language) } else { None }
    }

    fn non_ascii_scope(&self) -> NonAsciiScope {
        let scopes = self.members.iter().map(|member| member.plan.non_ascii_scope());
        scopes.max_by_key(|scope| *scope as u8).unwrap_or(NonAsciiScope::Nowhere)
    }

    fn may_match_if_decoded(&self, language: &'static Language, code: &[u8]) -> bool {
        self.iter_members(language).any(|member| {
            member.plan.non_ascii_scope() != NonAsciiScope::Nowhere && member.plan.may_match_if_decoded(language, code)
        })
    }
}
