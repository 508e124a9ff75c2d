//! The state that all files of one search share. It depends on the files, so no other search may use it.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use ast_find_grammars::{Language, detect_by_file_name};
use ast_find_project::{Document, INPUT_PATH, Project, SymbolPlan};
use ast_find_query::{Field, Needle, Query};
use ast_find_resolve::{FileIndex, Resolver, ResolverPool};
use ast_find_semantic::{Demand, ExtractOptions, SharedFacts};

use super::compiled_plan::CompiledPlan;
use super::needles::NeedleSet;

const NAME_FIELDS: [Field; 4] = [Field::Symbol, Field::Definition, Field::Resolution, Field::Extends];

pub(crate) struct Request {
    pub project: Arc<Project>,
    /// The fields that the query or the caller names. Captures include those of them that are computed on demand.
    pub named_fields: Vec<Field>,
    symbol_plan: Arc<SearchSymbolPlan>,
    /// Omits the bodies of functions that contain no anchor.
    anchored_pool: ResolverPool,
    complete_pool: ResolverPool,
}

/// Selects the files that a resolver provides.
#[derive(Clone, Copy)]
pub(crate) enum Coverage {
    /// Files in which functions without a name from the query may lack their bodies.
    Anchored,
    Complete,
}

/// A file, and the resolver into which it was loaded.
pub(crate) struct ResolverFile {
    pub resolver: Arc<Resolver>,
    pub index: FileIndex,
}

struct SearchSymbolPlan {
    compiled: Arc<CompiledPlan>,
    project: Arc<Project>,
    /// The declared names that the lookups can match. Unset if they can match any name.
    declared_names: OnceLock<NeedleSet>,
}

impl SymbolPlan for SearchSymbolPlan {
    fn find_anchors(&self, language: &'static Language, code: &[u8]) -> Option<Vec<u32>> {
        let plan = self.compiled.get_language_plan(language);
        // Without a required literal, the plan's anchors are in nearly every function.
        let has_required_literal = || !plan.prefilter.evaluate_with(&|_| false);
        match (self.declared_names.get(), plan.build_demand()) {
            _ if !self.compiled.is_optimized => None,
            (Some(names), _) => Some(names.find_offsets(code)),
            (None, Demand::Candidates { anchors, .. }) if has_required_literal() => {
                Some(anchors.find_candidate_offsets(code, &[]).in_code)
            }
            (None, _) => None,
        }
    }

    fn select_shared_facts(&self, language: &'static Language, code: &[u8]) -> Option<ExtractOptions> {
        let plan = self.compiled.get_language_plan(language);
        let is_scanned = !self.compiled.needs_tree
            && self.project.files().is_language_selected(language)
            && self.declared_names.get().is_none_or(|names| names.is_in(code))
            && plan.prefilter.evaluate_with(&|needles| needles.is_in(code));
        is_scanned.then_some(plan.extract_options)
    }
}

impl Request {
    pub fn new(project: Arc<Project>, compiled: &Arc<CompiledPlan>) -> Request {
        let predicates = compiled.plan().query.collect_subqueries().into_iter().flat_map(Query::predicates);
        let symbol_plan = Arc::new(SearchSymbolPlan {
            compiled: compiled.clone(),
            project: project.clone(),
            declared_names: OnceLock::new(),
        });
        Request {
            named_fields: predicates.map(|predicate| predicate.field).collect(),
            anchored_pool: ResolverPool::new(project.clone(), symbol_plan.clone()),
            complete_pool: ResolverPool::new(project.clone(), Arc::new(())),
            symbol_plan,
            project,
        }
    }

    /// Makes `needles` the anchors. Must precede the first use of [`Coverage::Anchored`].
    pub fn set_declared_names(&self, needles: Vec<Needle>) {
        self.symbol_plan.declared_names.get_or_init(|| NeedleSet::new(needles));
    }

    pub fn acquire_resolver(&self, coverage: Coverage) -> Arc<Resolver> {
        match coverage {
            Coverage::Anchored => self.anchored_pool.acquire_resolver(),
            Coverage::Complete => self.complete_pool.acquire_resolver(),
        }
    }

    /// Loads the file of `document` into a resolver, in the language in which it is searched.
    pub fn load_document(&self, document: &Document, coverage: Coverage) -> Option<ResolverFile> {
        let (path, language, resolver) =
            (document.absolute_path(), document.language(), self.acquire_resolver(coverage));
        let index = match &self.project.files().input {
            Some(input) if document.path().as_os_str() == INPUT_PATH => {
                resolver.load_bytes(path, input.to_vec(), language)
            }
            _ if detect_by_file_name(path.file_name()?.as_encoded_bytes()) == Some(language) => {
                resolver.load_file(path)
            }
            _ => resolver.load_bytes(path, std::fs::read(path).ok()?, language),
        }?;
        Some(ResolverFile { resolver, index })
    }

    /// Returns the facts from the resolver's parse of the file at `path`. Starts that parse if it is likely to be needed.
    pub fn take_shared_facts(&self, path: &Path, language: &Language) -> Option<(SharedFacts, u64)> {
        let resolves_names = self.named_fields.iter().any(|field| NAME_FIELDS.contains(field));
        if language.modules.resolver.is_none()
            || (!resolves_names && self.symbol_plan.compiled.plan().lookups.is_empty())
        {
            return None;
        }
        let resolver = self.acquire_resolver(Coverage::Anchored);
        let file = if resolves_names { resolver.load_file(path) } else { resolver.find_loaded_file(path) }?;
        resolver.take_shared_facts(file)
    }
}
