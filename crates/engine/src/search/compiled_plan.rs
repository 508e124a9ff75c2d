//! A plan with everything that is derived from the query alone.

use std::sync::OnceLock;

use ast_find_grammars::{LANGUAGES, Language};
use ast_find_query::{Field, Plan, Predicate, Query};
use ast_find_semantic::AmbiguousFact;
use ast_find_source::Diagnostic;

use super::hints;
use super::language_plan::{CompileOptions, LanguagePlan, is_tree_required};
use super::lookups::Lookups;
use super::module_predicates::{ModuleLiterals, ModulePredicates};
use super::name_predicates::collect_name_predicates;
use super::shared_variables::SharedVariables;

/// A [`Plan`] compiled to patterns and prefilters. Immutable and independent of any file, so searches can share it.
pub struct CompiledPlan {
    plan: Plan,
    explicit_languages: Vec<&'static Language>,
    pub(super) is_optimized: bool,
    /// Empty unless the plan is the result of [`CompiledPlan::bind_lookups`].
    pub(super) lookups: Lookups,
    accepts_fragments: bool,
    /// The same plan with `accepts_fragments` set.
    fragment_plan: OnceLock<Box<CompiledPlan>>,
    /// Indexed by `Language::find_index`, then by `ModuleLiterals`. Compiled on first use, because most searches meet
    /// few languages.
    language_plans: Vec<[OnceLock<Box<LanguagePlan>>; ModuleLiterals::ALL.len()]>,
    pub(super) module_predicates: ModulePredicates,
    pub(super) needs_tree: bool,
    /// Whether the evaluation uses the tree only to match patterns.
    pub(super) accepts_partial_trees: bool,
    pub(super) shared_variables: SharedVariables,
    /// Indexes of the patterns that apply to the matched node itself. Only their metavariables are captured.
    pub(super) captured_patterns: Vec<usize>,
    /// The exact `target` values in the query. An unbound name resolves to one if a wildcard import allows it.
    pub(super) exact_targets: Vec<String>,
    pub(super) name_predicates: Vec<(AmbiguousFact, Predicate)>,
}

impl CompiledPlan {
    /// Compiles `plan`. Fails if a pattern can match in none of `explicit_languages`, which is empty unless the user
    /// selected languages, or if a node kind is unknown.
    pub fn new(plan: Plan, explicit_languages: &[&'static Language]) -> Result<CompiledPlan, Diagnostic> {
        let needs_tree = is_tree_required(&plan);
        CompiledPlan::compile(plan, explicit_languages, true, needs_tree)
    }

    /// Unless `is_optimized` is set, the result has no prefilter and folds nothing. If `needs_tree` is set, each
    /// match has a tree.
    pub(super) fn compile(
        plan: Plan,
        explicit_languages: &[&'static Language],
        is_optimized: bool,
        needs_tree: bool,
    ) -> Result<CompiledPlan, Diagnostic> {
        let accepts_fragments = !explicit_languages.is_empty() && may_match_fragment(&plan);
        let compiled = CompiledPlan::build(plan, explicit_languages, is_optimized, needs_tree, accepts_fragments);
        let language_plans = compiled.collect_language_plans(explicit_languages.iter().copied());
        if !(accepts_fragments && language_plans.iter().any(|plan| plan.patterns[0].is_ok())) {
            hints::check_patterns(&compiled.plan, &language_plans)?;
        }
        hints::check_node_kinds(&compiled.plan, explicit_languages)?;
        Ok(compiled)
    }

    fn build(
        plan: Plan,
        explicit_languages: &[&'static Language],
        is_optimized: bool,
        needs_tree: bool,
        accepts_fragments: bool,
    ) -> CompiledPlan {
        CompiledPlan {
            explicit_languages: explicit_languages.to_vec(),
            is_optimized,
            lookups: Lookups::default(),
            accepts_fragments,
            fragment_plan: OnceLock::new(),
            language_plans: LANGUAGES.iter().map(|_| Default::default()).collect(),
            module_predicates: ModulePredicates::new(&plan.query),
            needs_tree,
            accepts_partial_trees: accepts_partial_trees(&plan),
            shared_variables: SharedVariables::new(&plan),
            captured_patterns: collect_captured_patterns(&plan.query),
            name_predicates: collect_name_predicates(&plan.query),
            exact_targets: collect_exact_targets(&plan.query),
            plan,
        }
    }

    /// Returns this plan with its pattern matched by tokens where it does not parse, unless that changes nothing.
    pub(super) fn get_fragment_plan(&self) -> Option<&CompiledPlan> {
        let build = || {
            Box::new(CompiledPlan::build(
                self.plan.clone(),
                &self.explicit_languages,
                self.is_optimized,
                self.needs_tree,
                true,
            ))
        };
        (!self.accepts_fragments && may_match_fragment(&self.plan)).then(|| &**self.fragment_plan.get_or_init(build))
    }

    /// Returns a copy for one search, whose prefilters use the names in `lookups`.
    pub(super) fn bind_lookups(&self, lookups: Lookups) -> CompiledPlan {
        CompiledPlan {
            plan: self.plan.clone(),
            explicit_languages: self.explicit_languages.clone(),
            lookups,
            language_plans: LANGUAGES.iter().map(|_| Default::default()).collect(),
            module_predicates: ModulePredicates::new(&self.plan.query),
            captured_patterns: self.captured_patterns.clone(),
            name_predicates: self.name_predicates.clone(),
            exact_targets: self.exact_targets.clone(),
            fragment_plan: OnceLock::new(),
            shared_variables: SharedVariables::new(&self.plan),
            ..*self
        }
    }

    /// Returns the plan that was compiled.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    pub(super) fn get_language_plan(&self, language: &'static Language) -> &LanguagePlan {
        self.get_plan_variant(language, ModuleLiterals::All)
    }

    pub(super) fn get_plan_variant(
        &self,
        language: &'static Language,
        module_literals: ModuleLiterals,
    ) -> &LanguagePlan {
        self.language_plans[language.find_index()][module_literals as usize].get_or_init(|| {
            let options = CompileOptions {
                is_explicit_language: self.explicit_languages.contains(&language),
                is_optimized: self.is_optimized,
                needs_tree: self.needs_tree,
                accepts_fragments: self.accepts_fragments,
                module_literals,
                has_shared_variables: self.shared_variables.variable_count() > 0,
            };
            Box::new(LanguagePlan::new(&self.plan, &self.lookups, language, options))
        })
    }

    /// Returns the plan of each of `languages` that has a grammar.
    pub(super) fn collect_language_plans(
        &self,
        languages: impl Iterator<Item = &'static Language>,
    ) -> Vec<&LanguagePlan> {
        languages
            .filter(|language| language.grammar.is_some())
            .map(|language| self.get_language_plan(language))
            .collect()
    }
}

/// Returns whether `plan` may have a pattern that does not parse. Only a match shows that such a pattern is valid code,
/// so every match of the query must include a match of the pattern.
fn may_match_fragment(plan: &Plan) -> bool {
    plan.patterns.len() == 1 && plan.lookups.is_empty() && is_pattern_required(&plan.query)
}

/// `has` and `inside` compare the nodes of facts, whose IDs are valid only in a complete tree.
fn accepts_partial_trees(plan: &Plan) -> bool {
    let parts = plan.query.collect_subqueries();
    !(parts.iter().any(|part| matches!(part, Query::Has(_) | Query::Inside(_)))
        && parts.iter().any(|part| matches!(part, Query::Select(..))))
}

fn is_pattern_required(query: &Query) -> bool {
    match query {
        Query::Pattern(..) => true,
        Query::Not(_) | Query::Or(_) => false,
        _ => query.children().iter().any(is_pattern_required),
    }
}

fn collect_captured_patterns(query: &Query) -> Vec<usize> {
    match query {
        Query::Pattern(index, _) => vec![*index],
        Query::And(parts) | Query::Or(parts) => parts.iter().flat_map(collect_captured_patterns).collect(),
        _ => Vec::new(),
    }
}

fn collect_exact_targets(query: &Query) -> Vec<String> {
    let predicates = query.collect_subqueries().into_iter().flat_map(Query::predicates);
    let targets = predicates.filter(|predicate| predicate.field == Field::Target);
    targets.filter_map(|predicate| predicate.value.as_exact().map(str::to_owned)).collect()
}
