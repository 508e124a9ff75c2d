//! A loaded file paired with the plan, and the values that the evaluator computes for it on first use.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use ast_find_packages::ImportResolver;
use ast_find_pattern::{MatchError, MatchOptions, PatternMatch, StepBudget};
use ast_find_project::{Document, ParsedSource};
use ast_find_query::Kind;
use ast_find_resolve::format_implied_words;
use ast_find_source::{Diagnostic, Source, Span};
use ast_find_syntax::NodeId;
use rustc_hash::FxHashMap;

use super::compiled_plan::CompiledPlan;
use super::language_plan::LanguagePlan;
use super::path_spelling::PathSpelling;
use super::pattern_set::CandidateIndex;
use super::request::{Coverage, Request, ResolverFile};
use crate::syntax_warning::build_syntax_warning;

/// A node selected by a query. Sorts in output record order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct MatchedNode {
    pub span: Span,
    pub kind: Kind,
    /// Index into the facts of `kind`, or the node ID for `Kind::Node`.
    pub index: u32,
    pub node: NodeId,
    pub source_index: u8,
}

impl MatchedNode {
    /// Sorts `nodes` and keeps each node once, preferring the more specific kind over `Kind::Pattern`.
    pub fn merge(mut nodes: Vec<MatchedNode>) -> Vec<MatchedNode> {
        nodes.sort();
        nodes.dedup_by_key(|node| (node.span, node.kind, node.index));
        nodes.dedup_by(|later, first| later.span == first.span && later.kind == Kind::Pattern);
        nodes
    }
}

/// The values of the shared metavariables for each match of the query.
type SharedValues = FxHashMap<Span, Vec<Option<u64>>>;

pub(crate) struct SearchedFile<'s> {
    pub document: Document,
    pub compiled: &'s CompiledPlan,
    pub request: &'s Request,
    /// Indexed by [`Coverage`].
    resolver_files: [OnceLock<Option<ResolverFile>>; 2],
    path_spelling: OnceLock<PathSpelling>,
    /// Indexed like `Document::parsed_sources`.
    states: Vec<SourceState<'s>>,
    /// Set if matching was aborted. The result of the evaluation is then invalid.
    pub match_error: OnceLock<MatchError>,
}

struct SourceState<'s> {
    language_plan: &'s LanguagePlan,
    /// Indexed like `Plan::patterns`.
    pattern_matches: Vec<OnceLock<Vec<PatternMatch>>>,
    candidate_index: OnceLock<CandidateIndex>,
    /// The span of each match of `CompiledPlan::captured_patterns`, with the index of the pattern, sorted by span.
    captured_spans: OnceLock<Vec<(Span, usize)>>,
    shared_values: OnceLock<SharedValues>,
    import_resolver: OnceLock<Option<ImportResolver<'s>>>,
    implied_words: OnceLock<String>,
}

/// The evaluation context: one `ParsedSource` and the file that contains it.
#[derive(Clone, Copy)]
pub(crate) struct EvalContext<'a, 's> {
    pub file: &'a SearchedFile<'s>,
    pub parsed_source: &'a ParsedSource,
    pub source_index: u8,
    state: &'a SourceState<'s>,
}

impl<'s> SearchedFile<'s> {
    pub fn new(document: Document, compiled: &'s CompiledPlan, request: &'s Request) -> SearchedFile<'s> {
        let create_state = |parsed_source: &ParsedSource| SourceState {
            language_plan: compiled.get_language_plan(parsed_source.language),
            pattern_matches: compiled.plan().patterns.iter().map(|_| OnceLock::new()).collect(),
            candidate_index: OnceLock::new(),
            captured_spans: OnceLock::new(),
            shared_values: OnceLock::new(),
            import_resolver: OnceLock::new(),
            implied_words: OnceLock::new(),
        };
        let states = document.parsed_sources().iter().map(create_state).collect();
        SearchedFile {
            document,
            compiled,
            request,
            resolver_files: Default::default(),
            path_spelling: OnceLock::new(),
            states,
            match_error: OnceLock::new(),
        }
    }

    /// Spells the canonical `path` of any file or directory in the way that this file's path is spelled.
    pub fn spell_path(&self, path: &Path) -> PathBuf {
        self.path_spelling.get_or_init(|| PathSpelling::new(&self.document)).spell_path(path)
    }

    pub fn create_step_budget(&self) -> StepBudget {
        StepBudget::new(self.source().text().len(), self.request.project.files().cancellation.clone())
    }

    /// Returns the elements in `result`, or none after storing its error in `match_error`.
    pub fn unwrap_or_record<T>(&self, result: Result<Vec<T>, MatchError>) -> Vec<T> {
        result.unwrap_or_else(|error| {
            self.match_error.get_or_init(|| error);
            Vec::new()
        })
    }

    pub fn source(&self) -> &Source {
        self.document.source()
    }

    pub fn get_context(&self, source_index: u8) -> EvalContext<'_, 's> {
        let index = usize::from(source_index);
        EvalContext {
            file: self,
            parsed_source: &self.document.parsed_sources()[index],
            source_index,
            state: &self.states[index],
        }
    }

    pub fn iter_contexts(&self) -> impl Iterator<Item = EvalContext<'_, 's>> {
        (0..self.states.len()).map(|index| self.get_context(index as u8))
    }

    /// Returns a warning for the first syntax error in a range that could contain a match.
    pub fn find_syntax_warning(&self) -> Option<Diagnostic> {
        match self.iter_contexts().find_map(|context| context.find_relevant_error()) {
            Some(offset) => Some(build_syntax_warning(&self.document, offset)),
            None => self.iter_contexts().find_map(|context| context.find_implied_name_warning()),
        }
    }
}

impl<'a, 's> EvalContext<'a, 's> {
    pub fn language_plan(&self) -> &'s LanguagePlan {
        self.state.language_plan
    }

    /// Returns the sorted matches of the pattern at `index` in the plan.
    pub fn find_pattern_matches(&self, index: usize) -> &'a [PatternMatch] {
        self.state.pattern_matches[index].get_or_init(|| {
            let (Ok(pattern), Some(tree)) = (&self.language_plan().patterns[index], &self.parsed_source.tree) else {
                return Vec::new();
            };
            let (code, pattern_set) =
                (self.file.document.get_code(self.parsed_source), &self.language_plan().pattern_set);
            let candidates = self.file.compiled.is_optimized.then(|| {
                let candidate_index = self.state.candidate_index.get_or_init(|| pattern_set.index_tree(tree, code));
                pattern_set.collect_candidates((index, pattern), candidate_index, tree, code)
            });
            if candidates.as_ref().is_some_and(Vec::is_empty) {
                return Vec::new();
            }
            let names: Vec<&str> = pattern.variables().collect();
            let iter_constraints = |variable: usize| {
                let (constraints, name) = (&self.file.compiled.plan().patterns[index].constraints, names[variable]);
                constraints.iter().filter(move |constraint| constraint.field == name)
            };
            let constrained: Vec<usize> =
                (0..names.len()).filter(|&variable| iter_constraints(variable).next().is_some()).collect();
            let satisfies_constraints = |variable, span| {
                let text = self.file.source().slice_lossy(span);
                iter_constraints(variable).all(|constraint| constraint.value.matches(&text) != constraint.negated)
            };
            let options = MatchOptions {
                constrained_variables: &constrained,
                constraint: Some(&satisfies_constraints),
                shared_variables: &self.file.compiled.shared_variables.by_pattern[index].indexes,
                cancellation: self.file.request.project.files().cancellation.clone(),
            };
            let mut matches = self.file.unwrap_or_record(match &candidates {
                Some(candidates) => pattern.find_matches_at(candidates, code, &options),
                None => pattern.find_matches(tree, code, &options),
            });
            matches.retain(|pattern_match| self.parsed_source.layout.is_user_code(pattern_match.span));
            matches
        })
    }

    /// Iterates over the indexes of the captured patterns that match at `span`.
    pub fn iter_captured_patterns_at(&self, span: Span) -> impl Iterator<Item = usize> + use<'a> {
        let spans = self.state.captured_spans.get_or_init(|| {
            let iter_spans = |&index: &usize| self.find_pattern_matches(index).iter().map(move |it| (it.span, index));
            let mut spans: Vec<_> = self.file.compiled.captured_patterns.iter().flat_map(iter_spans).collect();
            spans.sort_by_key(|(span, _)| *span);
            spans.dedup();
            spans
        });
        let following = &spans[spans.partition_point(|(other, _)| *other < span)..];
        following.iter().take_while(move |(other, _)| *other == span).map(|(_, index)| *index)
    }

    /// Returns the file in a resolver that has the code at `offset`, or `None` if its names cannot be resolved.
    pub fn load_resolver_file(&self, offset: u32) -> Option<&'a ResolverFile> {
        self.parsed_source.language.modules.resolver?;
        let SearchedFile { resolver_files, request, document, .. } = self.file;
        let load = |coverage| {
            resolver_files[coverage as usize].get_or_init(|| request.load_document(document, coverage)).as_ref()
        };
        let anchored = load(Coverage::Anchored)?;
        let folded = anchored.resolver.get_folded_functions(anchored.index);
        let next_folded = folded.get(folded.partition_point(|function| function.end <= offset));
        if next_folded.is_some_and(|function| function.start <= offset) {
            load(Coverage::Complete)
        } else {
            Some(anchored)
        }
    }

    /// Returns the matches of the pattern at `index` that have `span`: one per binding of its shared metavariables.
    pub fn find_pattern_matches_at(&self, index: usize, span: Span) -> &'a [PatternMatch] {
        let matches = self.find_pattern_matches(index);
        &matches
            [matches.partition_point(|found| found.span < span)..matches.partition_point(|found| found.span <= span)]
    }

    /// Returns the match of the pattern at `index` that agrees with the query's match at `span`.
    pub fn find_selected_pattern_match(&self, index: usize, span: Span) -> Option<&'a PatternMatch> {
        let variables = &self.file.compiled.shared_variables.by_pattern[index];
        let values = self.state.shared_values.get().and_then(|values| values.get(&span));
        let is_selected =
            |found: &&PatternMatch| values.is_none_or(|values| variables.unify(values, &found.shared_values).is_some());
        self.find_pattern_matches_at(index, span).iter().find(is_selected)
    }

    pub fn record_shared_values(&self, values: SharedValues) {
        self.state.shared_values.get_or_init(|| values);
    }

    /// Returns the words that the file's location adds to the absolute form of a relative module.
    pub fn load_implied_words(&self) -> &'a str {
        let (path, language) = (self.file.document.absolute_path(), self.parsed_source.language);
        self.state.implied_words.get_or_init(|| format_implied_words(&self.file.request.project, path, language))
    }

    /// Returns `None` if the language has no package ecosystem.
    pub fn load_import_resolver(&self) -> Option<&'a ImportResolver<'s>> {
        let create_resolver = || {
            let (ecosystem, document) = (self.parsed_source.language.modules.ecosystem?, &self.file.document);
            Some(self.file.request.project.packages().create_resolver(
                ecosystem,
                document.absolute_path(),
                &self.parsed_source.facts,
                document.source().text(),
            ))
        };
        self.state.import_resolver.get_or_init(create_resolver).as_ref()
    }

    /// Returns the offset of the first syntax error in a range that could contain a match.
    fn find_relevant_error(&self) -> Option<u32> {
        let facts = &self.parsed_source.facts;
        let partial_bodies = match &self.parsed_source.tree {
            Some(tree) if !self.state.pattern_matches.is_empty() => &tree.partially_parsed[..],
            _ => &[],
        };
        if facts.errors.is_empty() && partial_bodies.is_empty() {
            return None;
        }
        let candidates = self.language_plan().find_candidate_offsets(self.file.source().text(), facts);
        let mut errors = facts.errors.iter().copied().chain(partial_bodies.iter().map(|body| (body.start, *body)));
        let is_relevant = |range: Span| candidates.as_ref().is_none_or(|candidates| candidates.has_offset_in(range));
        errors.find(|(_, range)| is_relevant(*range)).map(|(offset, _)| offset)
    }
}
