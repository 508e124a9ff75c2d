//! One pass over a file finds the literals of all rules. Their offsets select the rules, then the nodes, to try.

mod condition;
mod derive;
mod keywords;
mod regex;

use std::ops::Range;

use aho_corasick::AhoCorasick;
pub(crate) use condition::{Condition, Literal};
pub(crate) use derive::derive_condition;
use rustc_hash::FxHashMap;

/// The words that start a suppression comment.
pub(crate) const MARKERS: [&str; 2] = ["ast-grep-ignore", "ast-find-ignore"];

/// Bounds the search for the start of a word.
const MAX_PREFIX_BYTES: usize = 64;

/// The conditions of the rules for one language, in which a literal is an index into `literals`.
pub(crate) struct Prefilter {
    /// Starts with [`MARKERS`].
    literals: Vec<Literal>,
    searcher: AhoCorasick,
    conditions: Vec<(usize, Condition<usize>)>,
}

/// The rules that may match in one file.
pub struct Candidates<'p> {
    /// The index of each rule, and its condition.
    pub(crate) rules: Vec<(usize, &'p Condition<usize>)>,
    /// The sorted start offsets of each literal.
    offsets: Vec<Vec<u32>>,
}

impl Prefilter {
    pub fn new<'c>(conditions: impl Iterator<Item = (usize, &'c Condition<Literal>)>) -> Prefilter {
        let build_marker = |marker: &str| Literal { text: marker.into(), ignores_case: false, is_word: false };
        let (mut literals, mut indexes) = (Vec::from(MARKERS.map(build_marker)), FxHashMap::default());
        let mut intern_literal = |literal: &Literal| {
            *indexes.entry(literal.clone()).or_insert_with(|| {
                literals.push(literal.clone());
                literals.len() - 1
            })
        };
        let conditions =
            conditions.map(|(rule, condition)| (rule, condition.map_literals(&mut intern_literal))).collect();
        let searcher = AhoCorasick::builder()
            .ascii_case_insensitive(literals.iter().any(|literal| literal.ignores_case))
            .build(literals.iter().map(|literal| &literal.text))
            .expect("the limits on rule files bound the size of the automaton");
        Prefilter { literals, searcher, conditions }
    }

    /// Unless `is_enabled` is set, every rule is a candidate at every node.
    pub fn find_candidates(&self, text: &[u8], is_enabled: bool) -> Candidates<'_> {
        let mut offsets = vec![Vec::new(); self.literals.len()];
        for hit in self.searcher.find_overlapping_iter(text) {
            let literal = &self.literals[hit.pattern()];

            if (literal.ignores_case || text[hit.range()] == literal.text)
                && !(literal.is_word && is_in_longer_identifier(text, hit.range()))
            {
                offsets[hit.pattern()].push(hit.start() as u32);
            }
        }
        let mut candidates = Candidates { rules: Vec::new(), offsets };
        let rules = self.conditions.iter().map(|(rule, it)| (*rule, if is_enabled { it } else { &Condition::Always }));
        candidates.rules = rules.filter(|(_, condition)| candidates.is_satisfied(condition, &(0..u32::MAX))).collect();
        candidates
    }
}

impl Candidates<'_> {
    /// Returns whether no rule is a candidate.
    pub fn is_empty(&self) -> bool {
        self.rules.is_empty()
    }

    /// Keeps the rules for whose index `is_kept` returns true.
    pub fn retain_rules(&mut self, mut is_kept: impl FnMut(usize) -> bool) {
        self.rules.retain(|(rule, _)| is_kept(*rule));
    }

    /// Returns whether the file may contain a suppression comment.
    pub fn has_suppression_marker(&self) -> bool {
        self.offsets[..MARKERS.len()].iter().any(|offsets| !offsets.is_empty())
    }

    pub(crate) fn collect_marker_offsets(&self) -> Vec<u32> {
        let mut offsets = self.offsets[..MARKERS.len()].concat();
        offsets.sort_unstable();
        offsets
    }

    /// Returns whether `condition` holds for a node that has `range`.
    pub(crate) fn is_satisfied(&self, condition: &Condition<usize>, range: &Range<u32>) -> bool {
        match condition {
            Condition::Always => true,
            Condition::InFile(literal) => !self.offsets[*literal].is_empty(),
            Condition::InNode(literal) => has_offset_in(&self.offsets[*literal], range),
            Condition::All(parts) => parts.iter().all(|part| self.is_satisfied(part, range)),
            Condition::Any(parts) => parts.iter().any(|part| self.is_satisfied(part, range)),
        }
    }

    /// Returns offsets, in any order, of which each node that satisfies `condition` contains one, if there are such.
    pub(crate) fn collect_anchors(&self, condition: &Condition<usize>) -> Option<Vec<u32>> {
        match condition {
            Condition::Always => None,
            Condition::InFile(literal) => self.offsets[*literal].is_empty().then(Vec::new),
            Condition::InNode(literal) => Some(self.offsets[*literal].clone()),
            Condition::All(parts) => parts.iter().filter_map(|part| self.collect_anchors(part)).min_by_key(Vec::len),
            Condition::Any(parts) => parts.iter().try_fold(Vec::new(), |mut anchors, part| {
                anchors.extend(self.collect_anchors(part)?);
                Some(anchors)
            }),
        }
    }
}

/// Returns whether `range` is a proper part of a word that a lexer reads as one token. A token can follow a number, an
/// escape sequence or the flags of a regex without a separator.
fn is_in_longer_identifier(text: &[u8], range: Range<usize>) -> bool {
    let is_word_byte = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    if text.get(range.end).is_some_and(is_word_byte) {
        return true;
    }
    let head = &text[range.start.saturating_sub(MAX_PREFIX_BYTES)..range.start];
    match head.iter().rposition(|byte| !is_word_byte(byte)).map(|index| &head[index..]) {
        Some([separator, first, ..]) => !first.is_ascii_digit() && !b"\\/!".contains(separator),
        _ => false,
    }
}

/// Returns whether one of the sorted `offsets` is in `range`.
pub(crate) fn has_offset_in(offsets: &[u32], range: &Range<u32>) -> bool {
    offsets.get(offsets.partition_point(|&offset| offset < range.start)).is_some_and(|&offset| offset < range.end)
}
