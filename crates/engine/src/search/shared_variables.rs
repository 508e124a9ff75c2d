//! Finds the metavariables that several patterns of a query must bind to equal code.

use ast_find_pattern::collect_metavariable_names;
use ast_find_query::{Plan, Query};
use itertools::Itertools;

/// The metavariables that occur in different parts of an `and`. A `file(...)` query has its own metavariables.
pub(super) struct SharedVariables {
    names: Vec<String>,
    /// Indexed like `Plan::patterns`.
    pub by_pattern: Vec<PatternVariables>,
}

/// The shared metavariables of one pattern.
#[derive(Default)]
pub(super) struct PatternVariables {
    /// Indexes into `Pattern::variables`.
    pub indexes: Vec<usize>,
    /// For each of `indexes`, the ID that its name has in the whole query.
    pub ids: Vec<usize>,
}

/// Returns the indexes of the patterns in `query`, except those in a `file(...)` query.
fn collect_pattern_indexes(query: &Query) -> Vec<usize> {
    match query {
        Query::Pattern(index, _) => vec![*index],
        Query::File(_) => Vec::new(),
        _ => query.children().iter().flat_map(collect_pattern_indexes).collect(),
    }
}

impl SharedVariables {
    pub fn new(plan: &Plan) -> SharedVariables {
        let names_by_pattern: Vec<_> =
            plan.patterns.iter().map(|text| collect_metavariable_names(&text.code)).collect();
        let by_pattern = plan.patterns.iter().map(|_| PatternVariables::default()).collect();
        let mut shared = SharedVariables { names: Vec::new(), by_pattern };
        for query in plan.query.collect_subqueries() {
            let Query::And(parts) = query else { continue };
            let patterns_by_part: Vec<_> = parts.iter().map(collect_pattern_indexes).collect();
            let collect_names = |patterns: &Vec<usize>| {
                patterns.iter().flat_map(|&index| &names_by_pattern[index]).unique().collect_vec()
            };
            let part_counts = patterns_by_part.iter().flat_map(collect_names).counts();
            for &pattern_index in patterns_by_part.iter().flatten() {
                for (variable_index, name) in names_by_pattern[pattern_index].iter().enumerate() {
                    if part_counts[name] > 1 {
                        shared.add_variable(pattern_index, variable_index, name);
                    }
                }
            }
        }
        shared
    }

    fn add_variable(&mut self, pattern_index: usize, variable_index: usize, name: &str) {
        let id = self.names.iter().position(|known| known == name).unwrap_or_else(|| {
            self.names.push(name.to_owned());
            self.names.len() - 1
        });
        let variables = &mut self.by_pattern[pattern_index];
        if !variables.ids.contains(&id) {
            variables.indexes.push(variable_index);
            variables.ids.push(id);
        }
    }

    pub fn variable_count(&self) -> usize {
        self.names.len()
    }

    /// Returns whether the result of `query` depends on a shared metavariable or binds one.
    pub fn is_used_in(&self, query: &Query) -> bool {
        !self.names.is_empty()
            && collect_pattern_indexes(query).iter().any(|&index| !self.by_pattern[index].ids.is_empty())
    }
}

impl PatternVariables {
    /// Returns `values`, which is indexed by ID, extended with the `PatternMatch::shared_values` of this pattern.
    /// Returns `None` if they conflict.
    pub fn unify(&self, values: &[Option<u64>], shared_values: &[Option<u64>]) -> Option<Vec<Option<u64>>> {
        let mut unified = values.to_vec();
        for (&id, value) in self.ids.iter().zip(shared_values) {
            if value.is_some_and(|value| *unified[id].get_or_insert(value) != value) {
                return None;
            }
        }
        Some(unified)
    }
}
