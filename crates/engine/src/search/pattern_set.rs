//! Selects the nodes at which the patterns of a plan can match. All patterns share one search of the text and one walk
//! of the tree.
//!
//! A pattern with a word or an operator has one of them as its anchor, and can match only at the ancestors of an
//! occurrence. Any other pattern can match at each node of certain kinds.

use std::cmp::Reverse;
use std::sync::OnceLock;

use ast_find_grammars::Language;
use ast_find_pattern::{Pattern, PatternError};
use ast_find_query::Needle;
use ast_find_source::Span;
use ast_find_syntax::{Expansion, Grammar, Node, NodeId, SubtreeFilter, Tree};
use itertools::Itertools;

use super::needles::NeedleSet;
use super::prefilter::extract_pattern_needles;

/// With more patterns, too few subtrees lack an anchor to pay for a second search of the text.
const MAX_FILTERED_PATTERNS: usize = 6;

pub(super) struct PatternSet {
    anchors: NeedleSet,
    /// For each pattern of the plan, the index of its anchor in `anchors`.
    anchor_indexes: Vec<Option<usize>>,
    /// Indexed by kind ID: whether a pattern without an anchor can match a node of that kind. Empty if there is none.
    unanchored_kinds: Vec<bool>,
}

/// The part of one tree that a [`PatternSet`] can match.
pub(super) struct CandidateIndex {
    /// The occurrences of the anchors, sorted by anchor and offset.
    occurrences: Vec<AnchorOccurrence>,
    /// For each anchor, the index of its first occurrence. Ends with the number of occurrences.
    anchor_starts: Vec<u32>,
    /// The nodes of `PatternSet::unanchored_kinds`, in preorder.
    unanchored_nodes: OnceLock<Vec<NodeId>>,
}

#[derive(Clone, Copy, Default)]
struct AnchorOccurrence {
    offset: u32,
    /// The innermost node that contains `offset`.
    node: NodeId,
}

fn has_offset_in(span: Span, sorted_offsets: &[u32]) -> bool {
    sorted_offsets.get(sorted_offsets.partition_point(|&offset| offset < span.start)).is_some_and(|&it| it < span.end)
}

/// Moves `cursor` forward to `offset`, and returns the innermost node that contains it, or the root.
fn advance_to_offset<'t>(cursor: &mut Node<'t>, offset: u32) -> Node<'t> {
    loop {
        let (span, parent) = (cursor.span(), cursor.parent());
        *cursor = match (parent, cursor.first_child()) {
            (Some(parent), _) if offset < span.start => return parent,
            (Some(parent), _) if offset >= span.end => match cursor.next_sibling() {
                Some(sibling) => sibling,
                None if offset < parent.span().end || parent.parent().is_none() => return parent,
                None => parent,
            },
            (_, Some(child)) => child,
            (_, None) => return *cursor,
        };
    }
}

impl PatternSet {
    pub fn new(language: &'static Language, patterns: &[Result<Pattern, PatternError>]) -> PatternSet {
        let is_selective = |needle: &Needle| !matches!(needle.text.as_bytes(), [byte] if b"()[]{},;.:".contains(byte));
        let collect_needles = |pattern: &Result<Pattern, _>| {
            pattern.iter().flat_map(extract_pattern_needles).filter(is_selective).collect_vec()
        };
        let needles_by_pattern = patterns.iter().map(collect_needles).collect_vec();
        // A word that many patterns have, such as `self`, would make each of them visit all of its occurrences.
        let counts = needles_by_pattern.iter().flatten().map(|needle| &needle.text).counts();
        let rank_needle = |needle: &&Needle| (counts[&needle.text], Reverse(needle.estimate_rarity()));
        let selected = needles_by_pattern.iter().map(|needles| needles.iter().min_by_key(rank_needle)).collect_vec();
        let anchors = NeedleSet::new(selected.iter().flatten().map(|&needle| needle.clone()).collect())
            .with_ignore_case(language.is_case_insensitive());
        let anchor_indexes = selected.iter().map(|needle| anchors.needles.binary_search((*needle)?).ok()).collect_vec();
        let unanchored = patterns.iter().zip(&anchor_indexes).filter(|(_, anchor)| anchor.is_none());
        let unanchored = unanchored.flat_map(|(pattern, _)| pattern).collect_vec();
        let grammar = if unanchored.is_empty() { None } else { Grammar::from_language(language) };
        let kinds = 0..grammar.map_or(0, |grammar| grammar.kinds.kind_count() as u16);
        let unanchored_kinds = kinds.map(|kind| unanchored.iter().any(|it| it.may_match_kind(kind))).collect();
        PatternSet { anchors, anchor_indexes, unanchored_kinds }
    }

    /// Returns a filter that keeps each possible match of `patterns` in `code`, or `None` if it could omit nothing.
    pub fn create_subtree_filter<'a>(
        &self,
        patterns: &'a [Result<Pattern, PatternError>],
        code: &'a [u8],
    ) -> Option<Box<SubtreeFilter<'a>>> {
        if patterns.len() > MAX_FILTERED_PATTERNS
            || !self.unanchored_kinds.is_empty()
            || patterns.iter().flatten().any(Pattern::depends_on_context)
        {
            return None;
        }
        let offsets = self.anchors.find_offsets(code);
        Some(Box::new(move |kind, span| {
            if !has_offset_in(span, &offsets) {
                Expansion::Leaf
            } else if patterns.iter().flatten().any(|pattern| pattern.may_match(kind, span.slice(code))) {
                Expansion::Subtree
            } else {
                Expansion::Children
            }
        }))
    }

    pub fn index_tree(&self, tree: &Tree, code: &[u8]) -> CandidateIndex {
        let found = self.anchors.find_occurrences(code);
        // A counting sort. Each anchor's start index is stored at the next index, and then advanced to its end.
        let mut anchor_starts = vec![0; self.anchors.needles.len() + 2];
        found.iter().for_each(|&(_, anchor)| anchor_starts[anchor as usize + 2] += 1);
        (1..anchor_starts.len()).for_each(|index| anchor_starts[index] += anchor_starts[index - 1]);
        let (mut occurrences, mut cursor) = (vec![AnchorOccurrence::default(); found.len()], tree.root());
        for (offset, anchor) in found {
            let next_index = &mut anchor_starts[anchor as usize + 1];
            occurrences[*next_index as usize] =
                AnchorOccurrence { offset, node: advance_to_offset(&mut cursor, offset).id() };
            *next_index += 1;
        }
        CandidateIndex { occurrences, anchor_starts, unanchored_nodes: OnceLock::new() }
    }

    /// Returns the nodes of `tree` at which `pattern`, which has `pattern_index` in the plan, can match, in preorder.
    pub fn collect_candidates<'t>(
        &self,
        (pattern_index, pattern): (usize, &Pattern),
        index: &CandidateIndex,
        tree: &'t Tree,
        code: &[u8],
    ) -> Vec<Node<'t>> {
        let is_candidate =
            |node: &Node<'_>| Pattern::is_candidate(*node) && pattern.may_match(node.kind_id(), node.text(code));
        let Some(anchor) = self.anchor_indexes[pattern_index] else {
            let nodes = index.unanchored_nodes.get_or_init(|| {
                let has_kind = |node: &Node<'_>| self.unanchored_kinds.get(usize::from(node.kind_id())) != Some(&false);
                tree.root().descendants().filter(has_kind).map(Node::id).collect()
            });
            return nodes.iter().map(|&id| tree.node(id)).filter(is_candidate).collect();
        };
        let occurrences =
            &index.occurrences[index.anchor_starts[anchor] as usize..index.anchor_starts[anchor + 1] as usize];
        if pattern.is_sequence() && !occurrences.is_empty() {
            let offsets = occurrences.iter().map(|occurrence| occurrence.offset).collect_vec();
            let nodes = tree.root().traverse_descendants(|node| has_offset_in(node.span(), &offsets));
            return nodes.filter(is_candidate).collect();
        }
        let (mut candidates, mut previous_offset) = (Vec::new(), None);
        for &AnchorOccurrence { offset, node } in occurrences {
            let is_unvisited = |node: &Node<'_>| previous_offset.is_none_or(|previous| previous < node.span().start);
            let chain_start = candidates.len();
            candidates.extend(tree.node(node).ancestors().take_while(is_unvisited).filter(is_candidate));
            candidates[chain_start..].reverse();
            previous_offset = Some(offset);
        }
        candidates
    }
}
