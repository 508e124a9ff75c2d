//! The literals of the `module` predicates. The absolute form of a relative module takes words from the location of
//! the importing file, so that file need not contain those words.

use ast_find_query::{Field, Predicate, Query, Value};
use ast_find_semantic::ImportForm;

use super::needles::NeedleSet;

/// The literals of a `module` predicate that a file must contain.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ModuleLiterals {
    All,
    Last,
    None,
}

/// The value of each `module` predicate, with its needle groups.
pub(super) struct ModulePredicates(Vec<(Value, Vec<NeedleSet>)>);

impl ModuleLiterals {
    pub const ALL: [ModuleLiterals; 3] = [ModuleLiterals::All, ModuleLiterals::Last, ModuleLiterals::None];
}

impl ModulePredicates {
    pub fn new(query: &Query) -> ModulePredicates {
        let predicates = query.collect_subqueries().into_iter().flat_map(Query::predicates);
        let values = predicates.filter(|predicate| predicate.field == Field::Module).map(|predicate| &predicate.value);
        let compile =
            |value: &Value| (value.clone(), value.extract_needles(true).into_iter().map(NeedleSet::new).collect());
        ModulePredicates(values.map(compile).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns the literals that a file must contain if its location supplies `implied_words`.
    pub fn select_required_literals(&self, implied_words: &str) -> ModuleLiterals {
        let is_implied = |group: &NeedleSet| group.is_in(implied_words.as_bytes());
        let select = |(_, groups): &(Value, Vec<NeedleSet>)| match groups.split_last() {
            Some((last, _)) if is_implied(last) => ModuleLiterals::None,
            Some((_, others)) if others.iter().any(is_implied) => ModuleLiterals::Last,
            _ => ModuleLiterals::All,
        };
        self.0.iter().map(select).max().unwrap_or(ModuleLiterals::All)
    }

    /// Returns whether `value` can match a name that consists of `words`. A regex without a literal, such as `/^[^.]/`,
    /// describes how a module is written, so it matches no absolute form.
    pub fn may_match(&self, value: &Value, words: &str) -> bool {
        let groups = self.0.iter().find(|(candidate, _)| candidate == value).map(|(_, groups)| groups);
        groups.is_some_and(|groups| !groups.is_empty() && groups.iter().all(|group| group.is_in(words.as_bytes())))
    }
}

/// Returns whether an `import` with `predicates` also selects the declarations of submodules, such as Rust's `mod a;`.
pub(super) fn selects_module_declarations(predicates: &[Predicate]) -> bool {
    predicates.iter().filter(|predicate| !predicate.negated).any(|Predicate { field, value, .. }| {
        *field == Field::ResolvedPath || (*field == Field::Form && value.as_exact() == Some(ImportForm::Module.name()))
    })
}
