//! Matches a variadic metavariable against a run of siblings, in near-linear total time.
//!
//! The run grows until the rest of the pattern matches. Two shortcuts skip run ends at which it cannot match: a memo of
//! the ends that already failed with the same bindings, and an index of the code that equals a bound metavariable.

use std::hash::{Hash, Hasher};

use ast_find_grammars::NodeRole;
use ast_find_syntax::{Node, NodeId};
use rustc_hash::{FxHashMap, FxHasher};

use super::Matcher;
use super::bindings::Binding;
use super::fingerprint::Fingerprint;
use crate::nodes::{is_insignificant, is_modifier};
use crate::text::{PatternText, compute_variable_mask};

/// Shorter runs are cheaper to rescan than to memoize.
const MIN_MEMOIZED_RUN_LEN: usize = 3;
const MIN_INDEXED_RUN_LEN: usize = 16;
const MAX_MEMO_ENTRIES: usize = 1 << 20;

/// Matches the rest of the pattern after the given node, which is the last of a run.
pub(super) type ListContinuation<'a, 'm> = &'a mut dyn FnMut(&mut Matcher<'m>, Node<'m>) -> bool;

pub(super) struct ListScan<'a, 'm> {
    pub occurrence: usize,
    /// Distinguishes scans of one occurrence and parent that have different continuations.
    pub scope: u64,
    /// The first node of every run.
    pub first: Node<'m>,
    pub can_consume: &'a dyn Fn(Node<'m>) -> bool,
    /// Whether only the longest run may match.
    pub is_greedy: bool,
}

/// The occurrence, scope and parent node of a scan.
type ListKey = (usize, u64, Option<NodeId>);

#[derive(Default)]
pub(super) struct ListCache {
    /// Keyed by the list and a hash of the bindings.
    failures: FxHashMap<(ListKey, u64), FailureMemo>,
    indexes: FxHashMap<ListKey, ListIndex>,
    /// The start offsets of the siblings that no run can include, keyed by the list and the field of the run's start.
    excluded_offsets: FxHashMap<(ListKey, u16), Vec<u32>>,
}

/// Every run failed that ends at or after `min_end` and before the end of `last`.
#[derive(Clone, Copy)]
struct FailureMemo {
    min_end: u32,
    last: NodeId,
}

struct ListIndex {
    /// The significant children of the parent.
    siblings: Vec<NodeId>,
    /// The indexes of the `siblings` that end a run, or that the rest of the pattern may skip.
    barriers: Vec<usize>,
    /// The metavariables that follow the list, each with the maximum number of siblings between the list and it.
    following_variables: Vec<(usize, usize)>,
}

impl ListCache {
    pub fn clear_failures(&mut self) {
        self.failures = FxHashMap::default();
    }
}

/// Computes `ListIndex::following_variables`. Each sibling takes at least one byte of the pattern, up to the next
/// variadic metavariable that is not nested in brackets.
fn collect_following_variables(text: &PatternText, list_occurrence: usize) -> Vec<(usize, usize)> {
    let list_end = text.occurrences[list_occurrence].range.end;
    let mut variables = Vec::new();
    for occurrence in &text.occurrences[list_occurrence + 1..] {
        let between = &text.code[list_end..occurrence.range.start];
        // In a string or comment, a bracket does not nest and a metavariable may be plain text.
        if between.contains(['"', '\'', '`', '/', '#']) {
            break;
        }
        if !occurrence.is_list {
            let distance = between.bytes().filter(|byte| !byte.is_ascii_whitespace()).count();
            variables.extend(occurrence.variable.map(|variable| (variable, distance)));
        } else if between.matches(['(', '[', '{']).count() <= between.matches([')', ']', '}']).count() {
            break;
        }
    }
    variables
}

impl<'m> Matcher<'m> {
    /// Binds `scan.occurrence` to the shortest non-empty run for which `continuation` succeeds.
    pub(super) fn scan_list(&mut self, scan: &ListScan<'_, 'm>, continuation: ListContinuation<'_, 'm>) -> bool {
        if !(scan.can_consume)(scan.first) {
            return false;
        }
        let variable = self.text.occurrences[scan.occurrence].variable;
        if let Some(earlier) = variable.and_then(|variable| self.bindings[variable]) {
            return self.find_equal_run(scan, earlier).is_some_and(|last| {
                let run = Binding::from_siblings(scan.first, last);
                self.bind_occurrence(scan.occurrence, run, &mut |matcher| continuation(matcher, last))
            });
        }
        // If the run's own value matters, a failure does not carry over to a run with another start.
        let is_memoizable = !variable.is_some_and(|variable| {
            self.joined_variables & compute_variable_mask(variable) != 0
                || self.options.constrained_variables.contains(&variable)
        });
        let key = (scan.occurrence, scan.scope, scan.first.parent().map(Node::id));
        let memo_key = is_memoizable.then(|| (key, self.hash_bindings()));
        let memo = memo_key.and_then(|memo_key| self.lists.failures.get(&memo_key).copied());
        let (mut last, mut run_len) = (scan.first, 1);
        let mut min_end = last.span().end;
        let matched = loop {
            if let Some(memo) = memo
                && (memo.min_end..self.tree.node(memo.last).span().end).contains(&last.span().end)
            {
                (last, min_end) = (self.tree.node(memo.last), min_end.min(memo.min_end));
                run_len = run_len.max(MIN_MEMOIZED_RUN_LEN);
            }
            if run_len >= MIN_INDEXED_RUN_LEN && self.joined_variables != 0 {
                last = self.find_next_viable_end(scan, key, last);
            }
            let run = Binding::from_siblings(scan.first, last);
            let next = self.next_significant_node(last.next_sibling()).filter(|node| (scan.can_consume)(*node));
            if !(scan.is_greedy && next.is_some())
                && self.bind_occurrence(scan.occurrence, run, &mut |matcher| continuation(matcher, last))
            {
                break true;
            }
            match next {
                Some(node) if self.take_steps(1) => (last, run_len) = (node, run_len + 1),
                _ => break false,
            }
        };
        if let Some(memo_key) = memo_key
            && run_len >= MIN_MEMOIZED_RUN_LEN
        {
            if self.lists.failures.len() >= MAX_MEMO_ENTRIES {
                self.lists.clear_failures();
            }
            self.lists.failures.insert(memo_key, FailureMemo { min_end, last: last.id() });
        }
        matched
    }

    /// Returns the last node of the run that has the tokens of `earlier`. Stops at the first sibling that differs.
    fn find_equal_run(&mut self, scan: &ListScan<'_, 'm>, earlier: Binding) -> Option<Node<'m>> {
        if self.is_long_run(earlier) {
            return self.find_equal_long_run(scan, earlier);
        }
        let (mut expected_nodes, mut expected) = (self.iter_bound_nodes(earlier), Fingerprint::EMPTY);
        let (mut last, mut actual) = (None, Fingerprint::EMPTY);
        let mut next = Some(scan.first);
        while self.take_steps(1) {
            if actual.token_count < expected.token_count {
                let node = next.filter(|node| (scan.can_consume)(*node))?;
                last = Some(node);
                actual = actual.concat(self.fingerprints.get_or_compute(node));
                next = self.next_significant_node(node.next_sibling());
            } else if actual.token_count == expected.token_count && actual != expected {
                break;
            } else if let Some(node) = expected_nodes.next() {
                expected = expected.concat(self.fingerprints.get_or_compute(node));
            } else {
                return last;
            }
        }
        None
    }

    /// Like `find_equal_run`, in logarithmic time.
    fn find_equal_long_run(&mut self, scan: &ListScan<'_, 'm>, earlier: Binding) -> Option<Node<'m>> {
        let (expected, parent) = (self.fingerprint_binding(earlier), scan.first.parent()?);
        let siblings = self.fingerprints.get_or_compute_prefixes(parent);
        let start = siblings.indexes[&scan.first.id()];
        let token_count = siblings.prefixes[start].token_count + expected.token_count;
        let end = siblings.prefixes.partition_point(|prefix| prefix.token_count < token_count).max(start + 1);
        let last = self.tree.node(*siblings.nodes.get(end - 1)?);
        if siblings.fingerprint_range(start, end) != expected {
            return None;
        }
        let key = ((scan.occurrence, scan.scope, Some(parent.id())), scan.first.field_id());
        let excluded = self.lists.excluded_offsets.entry(key).or_insert_with(|| {
            let is_excluded =
                |node: &Node<'m>| !(scan.can_consume)(*node) && !is_insignificant(*node, self.file, self.roles);
            parent.children().filter(is_excluded).map(|node| node.span().start).collect()
        });
        let next_excluded = excluded.get(excluded.partition_point(|&offset| offset < scan.first.span().start));
        next_excluded.is_none_or(|&offset| offset >= last.span().end).then_some(last)
    }

    /// Returns a hash of the bindings that can affect the rest of the match.
    fn hash_bindings(&mut self) -> u64 {
        let mut hasher = FxHasher::default();
        for variable in 0..self.bindings.len() {
            match self.bindings[variable] {
                _ if self.joined_variables & compute_variable_mask(variable) == 0 => {}
                Some(code @ Binding { nodes: Some((first, last)), .. }) if first == last => {
                    self.fingerprint_binding(code).hash.hash(&mut hasher);
                }
                code => code.map(|code| code.span).hash(&mut hasher),
            }
        }
        hasher.finish()
    }

    /// Returns the first sibling from `last` that can end the run, given that each bound metavariable that follows the
    /// list must occur shortly after the run.
    fn find_next_viable_end(&mut self, scan: &ListScan<'_, 'm>, key: ListKey, last: Node<'m>) -> Node<'m> {
        let index = self.lists.indexes.remove(&key).unwrap_or_else(|| self.build_list_index(scan));
        let find_sibling_at =
            |offset: u32| index.siblings.partition_point(|&id| last.tree().node(id).span().end <= offset);
        let current = find_sibling_at(last.span().start);
        let next_barrier = index.barriers.get(index.barriers.partition_point(|&barrier| barrier <= current));
        let mut viable = current;
        for &(variable, distance) in &index.following_variables {
            if let Some(code @ Binding { nodes: Some((first_id, last_id)), .. }) = self.bindings[variable]
                && first_id == last_id
            {
                let hash = self.fingerprint_binding(code).hash;
                let offset = self.fingerprints.find_next_offset(hash, last.span().end).unwrap_or(u32::MAX);
                let target = find_sibling_at(offset).min(next_barrier.copied().unwrap_or(usize::MAX));
                viable = viable.max(target.saturating_sub(distance + 1));
            }
        }
        let end = if viable > current { self.tree.node(index.siblings[viable]) } else { last };
        self.lists.indexes.insert(key, index);
        end
    }

    fn build_list_index(&self, scan: &ListScan<'_, 'm>) -> ListIndex {
        let first = self.next_significant_node(scan.first.parent().and_then(Node::first_child));
        let siblings: Vec<_> =
            std::iter::successors(first, |node| self.next_significant_node(node.next_sibling())).collect();
        let is_barrier = |node: Node<'m>| {
            !(scan.can_consume)(node)
                || !node.is_named()
                || node.is_decorator()
                || is_modifier(node, self.roles)
                || self.roles.has_role(node, NodeRole::Optional)
        };
        ListIndex {
            barriers: (0..siblings.len()).filter(|&index| is_barrier(siblings[index])).collect(),
            siblings: siblings.into_iter().map(Node::id).collect(),
            following_variables: collect_following_variables(self.text, scan.occurrence),
        }
    }
}
