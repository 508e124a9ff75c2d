//! A set of needles, compiled for searching a text or querying a word filter.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, packed};
use ast_find_project::WordHash;
use ast_find_query::Needle;
use itertools::Itertools;
use memchr::memmem::Finder;

use super::word_table::WordTable;

/// Up to this many needles, separate `memmem` searches are faster than an Aho-Corasick automaton.
const MAX_MEMMEM_NEEDLES: usize = 6;

/// For this many needles, none of them short, one SIMD search is faster than the other methods.
const PACKED_NEEDLE_COUNTS: std::ops::RangeInclusive<usize> = 3..=32;
const MIN_PACKED_NEEDLE_BYTES: usize = 3;

pub(crate) struct NeedleSet {
    pub needles: Vec<Needle>,
    pub ignores_case: bool,
    /// The needles' hashes, if every needle is a complete word and matching is case-sensitive.
    words: Option<Vec<WordHash>>,
    searcher: OnceLock<Searcher>,
}

enum Searcher {
    Memmem(Vec<Finder<'static>>),
    Packed(packed::Searcher),
    Words(WordTable),
    Automaton(AhoCorasick),
}

impl NeedleSet {
    pub fn new(mut needles: Vec<Needle>) -> NeedleSet {
        needles.sort();
        needles.dedup();
        let words =
            needles.iter().map(|needle| needle.is_word().then(|| WordHash::new(needle.text.as_bytes()))).collect();
        NeedleSet { needles, ignores_case: false, words, searcher: OnceLock::new() }
    }

    pub fn with_ignore_case(self, ignores_case: bool) -> NeedleSet {
        NeedleSet { ignores_case, words: self.words.filter(|_| !ignores_case), ..self }
    }

    pub fn is_possibly_in(&self, word_filter: &[u8]) -> bool {
        self.words.as_ref().is_none_or(|words| words.iter().any(|word| word.is_possibly_in(word_filter)))
    }

    pub fn is_in(&self, text: &[u8]) -> bool {
        self.visit_occurrences(text, |_, _| ControlFlow::Break(())).is_break()
    }

    /// Returns the sorted start offsets of all occurrences in `text`.
    pub fn find_offsets(&self, text: &[u8]) -> Vec<u32> {
        let mut offsets = Vec::new();
        let _ = self.visit_occurrences(text, |offset, _| {
            offsets.push(offset as u32);
            ControlFlow::Continue(())
        });
        offsets.sort_unstable();
        offsets
    }

    /// Returns the start offset and the index in `needles` of each occurrence in `text`, sorted.
    pub fn find_occurrences(&self, text: &[u8]) -> Vec<(u32, u32)> {
        let mut occurrences = Vec::new();
        let _ = self.visit_occurrences(text, |offset, index| {
            occurrences.push((offset as u32, index as u32));
            ControlFlow::Continue(())
        });
        occurrences.sort();
        occurrences
    }

    /// Calls `visit` with the start offset and the needle index of each occurrence.
    fn visit_occurrences(
        &self,
        text: &[u8],
        mut visit: impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let texts = || self.needles.iter().map(|needle| &needle.text);
        let searcher = self.searcher.get_or_init(|| {
            if !self.ignores_case
                && PACKED_NEEDLE_COUNTS.contains(&self.needles.len())
                && texts().all(|text| text.len() >= MIN_PACKED_NEEDLE_BYTES)
                && let Some(searcher) = packed::Searcher::new(texts())
            {
                return Searcher::Packed(searcher);
            }
            if self.words.is_some() && self.needles.len() > MAX_MEMMEM_NEEDLES {
                return Searcher::Words(WordTable::new(texts().map(String::as_bytes)));
            }
            let build = || AhoCorasick::builder().ascii_case_insensitive(self.ignores_case).build(texts()).ok();
            let automaton = (self.ignores_case || self.needles.len() > MAX_MEMMEM_NEEDLES).then(build).flatten();
            automaton.map_or_else(
                || Searcher::Memmem(texts().map(|text| Finder::new(text).into_owned()).collect()),
                Searcher::Automaton,
            )
        });
        let mut visit_if_bounded = |index: usize, offset| {
            if self.needles[index].has_boundaries_at(text, offset) {
                visit(offset, index)
            } else {
                ControlFlow::Continue(())
            }
        };
        match searcher {
            Searcher::Packed(searcher) => {
                // The searcher reports one needle per offset, but others may start there too.
                let next = |from: usize| searcher.find_in(text, (from..text.len()).into()).map(|hit| hit.start());
                std::iter::successors(next(0), |offset| next(offset + 1)).try_for_each(|offset| {
                    let mut indexes = texts().positions(|needle| text[offset..].starts_with(needle.as_bytes()));
                    indexes.try_for_each(|index| visit_if_bounded(index, offset))
                })
            }
            Searcher::Words(table) => table.visit_occurrences(text, visit),
            Searcher::Automaton(automaton) => automaton
                .find_overlapping_iter(text)
                .try_for_each(|hit| visit_if_bounded(hit.pattern().as_usize(), hit.start())),
            Searcher::Memmem(finders) => finders.iter().enumerate().try_for_each(|(index, finder)| {
                // Advance one byte at a time: of two overlapping occurrences, only the later may end at a word
                // boundary.
                let next = |from: usize| finder.find(&text[from..]).map(|offset| from + offset);
                std::iter::successors(next(0), |offset| next(offset + 1))
                    .try_for_each(|offset| visit_if_bounded(index, offset))
            }),
        }
    }
}

impl fmt::Display for NeedleSet {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let boundary_marker = |is_boundary: bool| if is_boundary { "" } else { "…" };
        let format_needle = |needle: &Needle| {
            format!("{}{}{}", boundary_marker(needle.starts_word), needle.text, boundary_marker(needle.ends_word))
        };
        let ellipsis = if self.needles.len() > 8 { "|…" } else { "" };
        write!(formatter, "{}{ellipsis}", self.needles.iter().take(8).map(format_needle).join("|"))
    }
}
