//! Evaluates a query whose patterns share metavariables. Each node is paired with the values bound so far, and the
//! parts of the query that use no shared metavariable are left to the parent module.

use ast_find_pattern::{MatchError, StepBudget};
use ast_find_query::Query;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::search::searched_file::{EvalContext, MatchedNode};

/// The steps counted for each row, so that the step limit also bounds memory.
const STEPS_PER_ROW: usize = 50;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Row {
    node: MatchedNode,
    /// The hash of each shared metavariable's code, indexed by ID.
    values: Vec<Option<u64>>,
    /// The index of the row in the enclosing operator's input.
    origin: usize,
}

/// Sorted nodes that may satisfy the operand of `has` or `inside`.
#[derive(Default)]
struct NodeList {
    nodes: Vec<MatchedNode>,
    /// For each node, the index of the nearest earlier node that ends later.
    longer_predecessors: Vec<Option<usize>>,
}

struct Join<'a, 's> {
    context: EvalContext<'a, 's>,
    budget: StepBudget,
}

/// Returns the matches of `query`, and records the values that each one has.
pub(super) fn select_joined_nodes(context: EvalContext<'_, '_>, query: &Query) -> Result<Vec<MatchedNode>, MatchError> {
    let mut join = Join { context, budget: context.file.create_step_budget() };
    let values = vec![None; context.file.compiled.shared_variables.variable_count()];
    let rows = join.select_candidates(query).into_iter().map(|node| Row { node, values: values.clone(), origin: 0 });
    let mut rows = join.filter_rows(query, rows.collect())?;
    rows.sort_by_key(|row| row.node);
    rows.dedup_by_key(|row| row.node);
    let nodes = rows.iter().map(|row| row.node).collect();
    if std::ptr::eq(query, &context.file.compiled.plan().query) {
        context.record_shared_values(rows.into_iter().map(|row| (row.node.span, row.values)).collect());
    }
    Ok(nodes)
}

/// Returns whether `query` has a `not`, which can be evaluated only after its metavariables are bound.
fn has_negation(query: &Query) -> bool {
    query.collect_subqueries().iter().any(|part| matches!(part, Query::Not(_)))
}

/// Returns the index of a pattern that every match of `query` matches.
fn find_required_pattern(query: &Query) -> Option<usize> {
    match query {
        Query::Pattern(index, _) => Some(*index),
        Query::And(parts) => parts.iter().find_map(find_required_pattern),
        _ => None,
    }
}

impl NodeList {
    fn push(&mut self, node: MatchedNode) {
        let mut predecessors =
            std::iter::successors(self.nodes.len().checked_sub(1), |&index| self.longer_predecessors[index]);
        let longer = predecessors.find(|&index| self.nodes[index].span.end > node.span.end);
        self.longer_predecessors.push(longer);
        self.nodes.push(node);
    }

    fn collect_contained(&self, outer: &MatchedNode) -> Vec<MatchedNode> {
        let following = &self.nodes[self.nodes.partition_point(|node| node.span < outer.span)..];
        let starting_inside = following.iter().take_while(|node| node.span.start < outer.span.end);
        starting_inside.filter(|node| outer.span.contains(node.span)).copied().collect()
    }

    fn collect_containing(&self, inner: &MatchedNode) -> Vec<MatchedNode> {
        let is_containing = |index: &usize| self.nodes[*index].span.end >= inner.span.end;
        let last = self.nodes.partition_point(|node| node.span.start <= inner.span.start).checked_sub(1);
        let find_next =
            |index: &usize| if is_containing(index) { index.checked_sub(1) } else { self.longer_predecessors[*index] };
        std::iter::successors(last, find_next).filter(is_containing).map(|index| self.nodes[index]).collect()
    }
}

impl Join<'_, '_> {
    /// Returns a sorted superset of the matches of the selector `query`.
    fn select_candidates(&self, query: &Query) -> Vec<MatchedNode> {
        match query {
            _ if !self.context.file.compiled.shared_variables.is_used_in(query) => self.context.select_nodes(query),
            Query::And(parts) => self.select_candidates(&parts[0]),
            Query::Or(parts) => {
                MatchedNode::merge(parts.iter().flat_map(|part| self.select_candidates(part)).collect())
            }
            _ => self.context.select_nodes(query),
        }
    }

    /// Returns the `rows` that satisfy `query`, once for each way in which `query` extends their values.
    fn filter_rows(&mut self, query: &Query, mut rows: Vec<Row>) -> Result<Vec<Row>, MatchError> {
        if rows.is_empty() || !self.context.file.compiled.shared_variables.is_used_in(query) {
            return Ok(self.filter_by_node(query, rows));
        }
        match query {
            Query::Pattern(index, _) => rows = self.bind_pattern(*index, self.filter_by_node(query, rows))?,
            Query::And(parts) => {
                for part in parts.iter().sorted_by_key(|part| has_negation(part)) {
                    rows = self.filter_rows(part, rows)?;
                }
            }
            Query::Or(parts) => {
                rows = parts.iter().map(|part| self.filter_rows(part, rows.clone())).flatten_ok().try_collect()?;
            }
            Query::Not(inner) => {
                let numbered = rows.iter().enumerate().map(|(origin, row)| Row { origin, ..row.clone() });
                let passed: FxHashSet<_> =
                    self.filter_rows(inner, numbered.collect())?.iter().map(|row| row.origin).collect();
                rows = rows
                    .into_iter()
                    .enumerate()
                    .filter(|(index, _)| !passed.contains(index))
                    .map(|(_, row)| row)
                    .collect();
            }
            Query::Has(inner) | Query::Inside(inner) => {
                let related = self.collect_related_rows(inner, &rows, matches!(query, Query::Has(_)))?;
                let passed = self.filter_rows(inner, related)?.into_iter();
                rows = passed.map(|Row { values, origin, .. }| Row { values, ..rows[origin] }).collect();
            }
            _ => rows = self.filter_by_node(query, rows),
        }
        Ok(rows.into_iter().unique().collect())
    }

    /// Returns the `rows` whose node satisfies `query`, regardless of their values.
    fn filter_by_node(&self, query: &Query, mut rows: Vec<Row>) -> Vec<Row> {
        let passed = self.context.filter_nodes(query, rows.iter().map(|row| row.node).sorted().dedup().collect());
        rows.retain(|row| passed.binary_search(&row.node).is_ok());
        rows
    }

    fn bind_pattern(&mut self, pattern_index: usize, rows: Vec<Row>) -> Result<Vec<Row>, MatchError> {
        let variables = &self.context.file.compiled.shared_variables.by_pattern[pattern_index];
        let mut bound_rows = Vec::new();
        for row in rows {
            for found in self.context.find_pattern_matches_at(pattern_index, row.node.span) {
                let unified = variables.unify(&row.values, &found.shared_values);
                self.budget.consume(if unified.is_some() { STEPS_PER_ROW } else { 1 })?;
                bound_rows.extend(unified.map(|values| Row { values, ..row }));
            }
        }
        Ok(bound_rows)
    }

    /// Pairs the values of each of `rows` with each candidate of `inner` that is a descendant of the row's node or,
    /// unless `is_descendant` is set, an ancestor.
    fn collect_related_rows(
        &mut self,
        inner: &Query,
        rows: &[Row],
        is_descendant: bool,
    ) -> Result<Vec<Row>, MatchError> {
        let lists = self.index_candidates(inner);
        let mut related_rows = Vec::new();
        for (origin, row) in rows.iter().enumerate() {
            let keys = row.values.iter().enumerate().filter_map(|(id, value)| Some((id, (*value)?)));
            let Some(list) = lists.select_shortest(keys) else { continue };
            let nodes =
                if is_descendant { list.collect_contained(&row.node) } else { list.collect_containing(&row.node) };
            self.budget.consume(nodes.len() * STEPS_PER_ROW)?;
            let is_related = |node: &MatchedNode| {
                let (outer, inner) = if is_descendant { (&row.node, node) } else { (node, &row.node) };
                outer.span != inner.span || self.context.is_ancestor(outer, inner)
            };
            related_rows.extend(nodes.into_iter().filter(is_related).map(|node| Row {
                node,
                values: row.values.clone(),
                origin,
            }));
        }
        Ok(related_rows)
    }

    fn index_candidates(&self, query: &Query) -> CandidateIndex {
        let (mut index, pattern_index) = (CandidateIndex::default(), find_required_pattern(query));
        let ids =
            pattern_index.map_or(&[][..], |index| &self.context.file.compiled.shared_variables.by_pattern[index].ids);
        index.indexed_ids = ids.to_vec();
        for node in self.select_candidates(query) {
            index.all.push(node);
            for found in
                pattern_index.into_iter().flat_map(|index| self.context.find_pattern_matches_at(index, node.span))
            {
                for (&id, value) in ids.iter().zip(&found.shared_values) {
                    let Some(value) = value else {
                        index.indexed_ids.retain(|indexed_id| *indexed_id != id);
                        continue;
                    };
                    let list = index.by_value.entry((id, *value)).or_default();
                    if list.nodes.last() != Some(&node) {
                        list.push(node);
                    }
                }
            }
        }
        index
    }
}

/// The candidates of a query, grouped by the values of its shared metavariables.
#[derive(Default)]
struct CandidateIndex {
    all: NodeList,
    /// The IDs of the metavariables that every candidate binds.
    indexed_ids: Vec<usize>,
    by_value: FxHashMap<(usize, u64), NodeList>,
}

impl CandidateIndex {
    /// Returns the shortest list that has every candidate with the given (ID, value) pairs, or `None` if there is none.
    fn select_shortest(&self, keys: impl Iterator<Item = (usize, u64)>) -> Option<&NodeList> {
        keys.filter(|(id, _)| self.indexed_ids.contains(id)).try_fold(&self.all, |shortest, key| {
            self.by_value.get(&key).map(|list| if list.nodes.len() < shortest.nodes.len() { list } else { shortest })
        })
    }
}
