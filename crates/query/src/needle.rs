//! Extracts needles: literals that a file must contain for a value to match in that file.
//!
//! A needle may produce false positives, never false negatives. A needle never spans punctuation or whitespace, because
//! values are tested against normalized text: `a?.b` is tested as `a.b`, and `std::{fs}` as `std::fs`.

use ast_find_source::is_word_byte;
use regex_syntax::hir::literal::{ExtractKind, Extractor};
use regex_syntax::hir::{Hir, HirKind, Look, LookSet};

/// Maximum number of literal runs extracted from a regex. Further runs add little selectivity.
const MAX_GROUPS: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Needle {
    pub text: String,
    /// Whether `text` must not be preceded by a word byte.
    pub starts_word: bool,
    /// Whether `text` must not be followed by a word byte.
    pub ends_word: bool,
}

impl Needle {
    pub fn from_substring(text: &str) -> Needle {
        Needle { text: text.to_owned(), starts_word: false, ends_word: false }
    }

    /// Returns a needle for each alphanumeric run in `text`. `starts_word` and `ends_word` specify whether `text`
    /// itself starts and ends at a word boundary.
    pub fn split_words(text: &str, starts_word: bool, ends_word: bool) -> Vec<Needle> {
        let is_separator = |c: char| !ast_find_source::is_word_char(c);
        let last_index = text.split(is_separator).count() - 1;
        let segments = text.split(is_separator).enumerate().filter(|(_, segment)| !segment.is_empty());
        segments
            .map(|(index, segment)| Needle {
                text: segment.to_owned(),
                starts_word: index > 0 || starts_word,
                ends_word: index < last_index || ends_word,
            })
            .collect()
    }

    /// Returns whether the needle is a complete word, and can therefore be looked up in a file's word filter.
    pub fn is_word(&self) -> bool {
        self.starts_word && self.ends_word && self.text.bytes().all(is_word_byte)
    }

    /// Returns a heuristic score that is higher for a needle that occurs less often.
    pub fn estimate_rarity(&self) -> usize {
        self.text.len() + if self.is_word() { 4 } else { 0 }
    }

    /// Returns whether the occurrence at offset `start` of `haystack` has the required word boundaries.
    pub fn has_boundaries_at(&self, haystack: &[u8], start: usize) -> bool {
        let is_word_at = |offset: usize| haystack.get(offset).copied().is_some_and(is_word_byte);
        !(self.starts_word && is_word_at(start.wrapping_sub(1))
            || self.ends_word && is_word_at(start + self.text.len()))
    }
}

pub(crate) fn extract_regex_needles(mut hir: &Hir, whole_words: bool) -> Vec<Vec<Needle>> {
    while let HirKind::Capture(group) = hir.kind() {
        hir = &group.sub;
    }
    let parts = match hir.kind() {
        HirKind::Concat(parts) => &parts[..],
        _ => std::slice::from_ref(hir),
    };
    let is_repetition = |part: &Hir| matches!(part.kind(), HirKind::Repetition(_));
    let starts = (0..parts.len()).filter(|&index| index == 0 || is_repetition(&parts[index - 1])).take(MAX_GROUPS);
    starts.flat_map(|start| extract_prefix_needles(&Hir::concat(parts[start..].to_vec()), whole_words)).collect()
}

/// Returns strings of which every text that `hir` matches ends with one, or `None` if `hir` is not anchored at the end.
pub(crate) fn extract_anchored_suffixes(hir: &Hir) -> Option<Vec<String>> {
    if !hir.properties().look_set_suffix().contains(Look::End) {
        return None;
    }
    let suffixes = Extractor::new().kind(ExtractKind::Suffix).limit_total(1024).limit_class(4).extract(hir);
    suffixes.literals()?.iter().map(|literal| String::from_utf8(literal.as_bytes().to_vec()).ok()).collect()
}

/// Returns needle groups built from the literal prefixes of `hir`. Every match starts with one of the prefixes.
fn extract_prefix_needles(hir: &Hir, whole_words: bool) -> Vec<Vec<Needle>> {
    let prefixes = Extractor::new().limit_total(1024).limit_class(4).extract(hir);
    // A needle starts and ends with word bytes, so an adjacent `\b` implies the same boundary as an anchor.
    let is_bounded = |looks: LookSet, anchor: Look| {
        whole_words && [anchor, Look::WordAscii, Look::WordUnicode].into_iter().any(|look| looks.contains(look))
    };
    let starts_word = is_bounded(hir.properties().look_set_prefix(), Look::Start);
    let ends_word = is_bounded(hir.properties().look_set_suffix(), Look::End);
    let alternatives: Vec<Vec<Needle>> = (prefixes.literals().unwrap_or_default().iter())
        .map(|literal| {
            // The extractor may truncate a long literal in the middle of a UTF-8 sequence.
            let text = literal.as_bytes().utf8_chunks().next().map_or("", |chunk| chunk.valid());
            let (starts, ends) = (text.starts_with(|c: char| c.is_ascii()), text.ends_with(|c: char| c.is_ascii()));
            Needle::split_words(text, starts_word && starts, ends_word && ends && literal.is_exact())
        })
        .collect();
    if let [single_alternative] = &alternatives[..] {
        return single_alternative.iter().map(|needle| vec![needle.clone()]).collect();
    }
    let longest =
        alternatives.into_iter().map(|segments| segments.into_iter().max_by_key(|segment| segment.text.len()));
    let mut group: Vec<Needle> = longest.collect::<Option<_>>().unwrap_or_default();
    group.sort();
    group.dedup();
    if group.is_empty() { Vec::new() } else { vec![group] }
}
