//! Executes a plan over a project.
//!
//! `compiled_plan` tells the project what to load, `evaluate` selects the matches in each loaded file, and `matches`
//! exposes them to the caller.

mod aliases;
mod ambiguities;
mod bindings;
mod chunk_id;
mod compiled_plan;
mod evaluate;
mod fields;
mod hints;
mod implied_names;
mod import_fields;
mod language_plan;
mod lookups;
mod matches;
mod module_predicates;
mod name_predicates;
mod needles;
mod on_demand;
mod path_spelling;
mod pattern_set;
mod prefilter;
mod request;
mod searched_file;
mod shared_run;
mod shared_variables;
mod test_code;
mod word_table;

use std::ffi::OsStr;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use ast_find_grammars::{LANGUAGES, Language};
use ast_find_pattern::MatchError;
use ast_find_project::{Document, Emitter, Event, Files, LoadPlan, NonAsciiScope, Project};
use ast_find_query::{Field, Kind, Plan};
use ast_find_resolve::format_implied_words;
use ast_find_semantic::{Demand, SharedFacts};
use ast_find_source::Diagnostic;
use ast_find_syntax::SubtreeFilter;
pub use compiled_plan::CompiledPlan;
use language_plan::LanguagePlan;
use lookups::Lookup;
pub use matches::{FileMatches, Match};
use module_predicates::ModuleLiterals;
pub(crate) use needles::NeedleSet;
pub use on_demand::CaptureValue;
pub(crate) use path_spelling::PathSpelling;
use request::Request;
use rustc_hash::FxHashSet;
use searched_file::SearchedFile;
pub(crate) use shared_run::{SharedPlan, SharedRun};
pub(crate) use test_code::classify_test_defs;

use crate::summary::{Summary, build_no_files_hint};

/// A request to find the matches of a plan. Names are resolved once, so create a new search to see later changes.
pub struct Search {
    compiled: Arc<CompiledPlan>,
    /// `compiled` with the aliases that the project declares, if the plan has lookups.
    bound_plan: OnceLock<CompiledPlan>,
    request: Request,
    retains_source_bytes: bool,
}

/// The [`LoadPlan`] of one run.
#[derive(Clone)]
struct SearchLoadPlan<'s> {
    search: &'s Search,
    compiled: &'s CompiledPlan,
    /// Whether a file of each language was encountered, indexed by `Language::find_index`.
    is_encountered: Arc<[AtomicBool]>,
    module_literals: ModuleLiterals,
    /// A plan for each value of `module_literals`, if the query has a `module` predicate.
    variants: Vec<SearchLoadPlan<'s>>,
    non_ascii_scope: NonAsciiScope,
}

impl Search {
    /// Creates a search of `files`. Fails in the same cases as [`CompiledPlan::new`].
    pub fn new(plan: Plan, files: Files) -> Result<Search, Diagnostic> {
        let compiled = CompiledPlan::new(plan, &files.languages)?;
        Ok(Search::from_compiled_plan(Arc::new(compiled), Arc::new(Project::new(files))))
    }

    /// Creates a search without the prefilter, folding and the cache. Every optimization must agree with its results.
    pub fn new_unoptimized(plan: Plan, files: Files) -> Result<Search, Diagnostic> {
        let needs_tree = language_plan::is_tree_required(&plan);
        let compiled = CompiledPlan::compile(plan, &files.languages, false, needs_tree)?;
        Ok(Search::from_compiled_plan(Arc::new(compiled), Arc::new(Project::new(Files { cache: None, ..files }))))
    }

    /// Creates a search in which each match has a tree.
    pub(crate) fn new_with_trees(plan: Plan, files: Files) -> Result<Search, Diagnostic> {
        let compiled = CompiledPlan::compile(plan, &files.languages, true, true)?;
        Ok(Search::from_compiled_plan(Arc::new(compiled), Arc::new(Project::new(files))))
    }

    /// Creates a search that shares its plan or its project with other requests.
    pub fn from_compiled_plan(compiled: Arc<CompiledPlan>, project: Arc<Project>) -> Search {
        let request = Request::new(project, &compiled);
        Search { compiled, bound_plan: OnceLock::new(), request, retains_source_bytes: false }
    }

    /// Includes `fields` in [`Match::visit_captures`], even if they are computed on demand and the query omits them.
    pub fn with_fields(mut self, fields: impl IntoIterator<Item = Field>) -> Search {
        self.request.named_fields.extend(fields);
        self
    }

    /// Returns the plan to execute. For a plan with lookups, the first call reads the project.
    fn load_bound_plan(&self) -> &CompiledPlan {
        if self.plan().lookups.is_empty() {
            return &self.compiled;
        }
        let build_lookups = || aliases::build_lookups(self.plan(), &self.request, self.compiled.is_optimized);
        self.bound_plan.get_or_init(|| self.compiled.bind_lookups(build_lookups()))
    }

    /// Enables [`FileMatches::bytes`], at the cost of copying each file that is read.
    pub fn with_source_bytes(self) -> Search {
        Search { retains_source_bytes: true, ..self }
    }

    /// Returns the plan.
    pub fn plan(&self) -> &Plan {
        self.compiled.plan()
    }

    /// Returns the searched project.
    pub fn project(&self) -> &Project {
        &self.request.project
    }

    /// Formats the plan and, for each language, the prefilter and the syntax tree of each pattern.
    pub fn explain_plan(&self) -> Result<String, Diagnostic> {
        let selected =
            LANGUAGES.iter().copied().filter(|language| self.project().files().is_language_selected(language));
        let language_plans = self.load_bound_plan().collect_language_plans(selected);
        hints::check_patterns(self.plan(), &language_plans)?;
        Ok(hints::explain_plan(self.plan(), &language_plans))
    }

    /// Calls `receive` with each file that has matches and with each diagnostic, in path order.
    ///
    /// Fails on an invalid glob, or on a pattern that has no match and parses in none of the encountered languages.
    pub fn run<'s>(
        &'s self,
        receive: impl FnMut(Event<FileMatches<'s>>) -> ControlFlow<()> + Send,
    ) -> Result<Summary, Diagnostic> {
        let forward_file = |file: FileMatches<'s>, emitter: &mut Emitter<'_, '_, FileMatches<'s>>| {
            let bytes = file.document().estimate_memory();
            let _ = emitter.emit(file, bytes);
        };
        self.run_with(forward_file, receive)
    }

    /// Like [`Search::run`], but first calls `convert` on a worker thread to emit any number of values per file.
    pub fn run_with<'s, T: Send>(
        &'s self,
        convert: impl Fn(FileMatches<'s>, &mut Emitter<'_, '_, T>) + Sync,
        mut receive: impl FnMut(Event<T>) -> ControlFlow<()> + Send,
    ) -> Result<Summary, Diagnostic> {
        let (load_plan, mut reported) = (SearchLoadPlan::new(self, self.load_bound_plan()), FxHashSet::default());
        let compute_key = |diagnostic: &Diagnostic| (diagnostic.code, diagnostic.path.clone());
        let mut summary = self.scan_project(&load_plan, &convert, |event| {
            if let Event::Diagnostic(diagnostic) = &event {
                reported.insert(compute_key(diagnostic));
            }
            receive(event)
        })?;
        if summary.matches > 0 {
            return Ok(summary);
        }
        let language_plans = load_plan.collect_encountered_plans();
        if let Err(error) = hints::check_patterns(self.plan(), &language_plans) {
            // Only now is it known that no language parses the pattern. The first scan read no file.
            if let Some(fragment_plan) = self.compiled.get_fragment_plan() {
                let load_plan = SearchLoadPlan::new(self, fragment_plan);
                summary = self.scan_project(&load_plan, &convert, |event| match &event {
                    Event::Diagnostic(diagnostic) if reported.contains(&compute_key(diagnostic)) => {
                        ControlFlow::Continue(())
                    }
                    _ => receive(event),
                })?;
            }
            return if summary.matches > 0 { Ok(summary) } else { Err(error) };
        }
        hints::check_encountered_node_kinds(self.plan(), &language_plans)?;
        summary.hints = match summary.stats.walked.files {
            0 => Vec::from_iter(build_no_files_hint(self.project().files())),
            _ => hints::build_no_match_hints(self.plan(), &language_plans),
        };
        Ok(summary)
    }

    fn scan_project<'s, T: Send>(
        &'s self,
        load_plan: &SearchLoadPlan<'s>,
        convert: &(impl Fn(FileMatches<'s>, &mut Emitter<'_, '_, T>) + Sync),
        mut receive: impl FnMut(Event<T>) -> ControlFlow<()> + Send,
    ) -> Result<Summary, Diagnostic> {
        let match_count = AtomicU64::new(0);
        let search_document = |document: Document, emitter: &mut Emitter<'_, '_, T>| {
            let file = SearchedFile::new(document, load_plan.compiled, &self.request);
            if let Some(warning) = file.find_syntax_warning() {
                emitter.emit_diagnostic(warning);
            }
            let matched_nodes = evaluate::evaluate_query(&file);
            if let Some(warning) = file.iter_contexts().find_map(|it| it.find_ambiguity_warning(&matched_nodes)) {
                emitter.emit_diagnostic(warning);
            }
            match file.match_error.get() {
                Some(MatchError::Cancelled) => {}
                Some(error) => emitter.emit_diagnostic(Diagnostic::from(*error).with_path(file.document.path())),
                None if matched_nodes.is_empty() => {}
                None => {
                    match_count.fetch_add(matched_nodes.len() as u64, Ordering::Relaxed);
                    convert(FileMatches::new(file, matched_nodes), emitter);
                }
            }
        };
        let stats = self.project().scan(load_plan, search_document, &mut receive)?;
        let warnings: Vec<_> = load_plan.compiled.lookups.0.iter().flat_map(Lookup::take_warnings).collect();
        if !self.project().files().cancellation.is_cancelled() {
            let _ = warnings.into_iter().map(Event::Diagnostic).try_for_each(receive);
        }
        Ok(Summary { stats, matches: match_count.into_inner(), hints: Vec::new() })
    }
}

impl<'s> SearchLoadPlan<'s> {
    fn new(search: &'s Search, compiled: &'s CompiledPlan) -> SearchLoadPlan<'s> {
        let explicit_languages = &search.project().files().languages;
        let is_encountered = LANGUAGES.iter().map(|language| explicit_languages.contains(language).into()).collect();
        let non_ascii_scope = match search.plan() {
            plan if plan.to_string().is_ascii() => NonAsciiScope::Nowhere,
            plan if plan.references_kind(Kind::Node) => NonAsciiScope::CodeAndComments,
            _ => NonAsciiScope::Code,
        };
        let module_literals = ModuleLiterals::All;
        let plan =
            SearchLoadPlan { search, compiled, is_encountered, module_literals, variants: Vec::new(), non_ascii_scope };
        if compiled.module_predicates.is_empty() {
            return plan;
        }
        let variants = ModuleLiterals::ALL.map(|module_literals| SearchLoadPlan { module_literals, ..plan.clone() });
        SearchLoadPlan { variants: variants.into(), ..plan }
    }

    fn record_language(&self, language: &'static Language) -> &'s LanguagePlan {
        let is_encountered = &self.is_encountered[language.find_index()];
        // Load first, because a store for each file would make the workers contend for the cache line.
        if !is_encountered.load(Ordering::Relaxed) {
            is_encountered.store(true, Ordering::Relaxed);
        }
        self.compiled.get_plan_variant(language, self.module_literals)
    }

    fn collect_encountered_plans(&self) -> Vec<&'s LanguagePlan> {
        let encountered = LANGUAGES.iter().zip(&*self.is_encountered).filter(|(_, flag)| flag.load(Ordering::Relaxed));
        self.compiled.collect_language_plans(encountered.map(|(language, _)| *language))
    }
}

impl LoadPlan for SearchLoadPlan<'_> {
    fn select_file_plan(&self, directory: &Path, name: &OsStr, language: &'static Language) -> Option<&dyn LoadPlan> {
        if self.variants.is_empty() {
            return None;
        }
        // The language of embedded code is not known before the file is read.
        let module_literals = if language.parsing.embedding.is_some() {
            ModuleLiterals::None
        } else {
            let implied_words = format_implied_words(self.search.project(), &directory.join(name), language);
            self.compiled.module_predicates.select_required_literals(&implied_words)
        };
        Some(&self.variants[module_literals as usize])
    }

    fn may_need_file(&self, language: &'static Language, word_filter: Option<&[u8]>) -> bool {
        let prefilter = &self.record_language(language).prefilter;
        prefilter.evaluate_with(&|needles| word_filter.is_none_or(|filter| needles.is_possibly_in(filter)))
    }

    fn select_demand(&self, language: &'static Language, code: &[u8]) -> Option<Demand<'_>> {
        let plan = self.record_language(language);
        plan.prefilter.evaluate_with(&|needles| needles.is_in(code)).then(|| plan.build_demand())
    }

    fn needs_tree(&self) -> bool {
        self.compiled.needs_tree
    }

    fn create_subtree_filter<'a>(
        &'a self,
        language: &'static Language,
        code: &'a [u8],
    ) -> Option<Box<SubtreeFilter<'a>>> {
        // A caller that edits the file also inspects the code around each match.
        if self.search.retains_source_bytes || !self.compiled.accepts_partial_trees {
            return None;
        }
        let plan = self.compiled.get_language_plan(language);
        plan.pattern_set.create_subtree_filter(&plan.patterns, code)
    }

    fn retains_source_bytes(&self) -> bool {
        self.search.retains_source_bytes
    }

    fn load_shared_facts(&self, path: &Path, language: &'static Language) -> Option<(SharedFacts, u64)> {
        self.search.request.take_shared_facts(path, language)
    }

    fn non_ascii_scope(&self) -> NonAsciiScope {
        self.non_ascii_scope
    }

    fn may_match_if_decoded(&self, language: &'static Language, code: &[u8]) -> bool {
        let prefilter = &self.record_language(language).prefilter;
        prefilter.evaluate_with(&|set| set.needles.iter().any(|needle| !needle.text.is_ascii()) || set.is_in(code))
    }
}
