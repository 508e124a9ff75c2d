//! Corrects drift in REPLACE by applying the diff between SEARCH and REPLACE to the matched lines of the file.

use std::collections::HashSet;

use bstr::{ByteSlice, ByteVec};

use super::candidate::{Candidate, LinePair};
use super::indent::Reindenter;
use super::normalize::{is_blank, normalize_char, split_line_whitespace};
use super::tokens;
use crate::hunks::{Hunk, compute_hunks, measure_common_affixes};
use crate::{Block, Edit};

/// The maximum distance, in lines, between a changed REPLACE line and the SEARCH line that it is derived from.
const ORIGIN_SEARCH_RADIUS: usize = 8;

pub(super) fn build_edit(text: &[u8], candidate: &Candidate, block: &Block) -> Edit {
    let mut pairs = &candidate.pairs[..];
    let mut new: Vec<_> = block.replace.split_str("\n").collect();
    // Pair the empty segments after the final line feeds of SEARCH and REPLACE, regardless of other blank lines.
    let mut final_segment = None;
    if let ([rest @ .., last], Some([])) = (pairs, new.last())
        && last.search.is_empty()
    {
        (pairs, final_segment) = (rest, last.actual);
        new.pop();
    }
    let old: Vec<_> = pairs.iter().map(|pair| pair.search).collect();
    let merger = Merger {
        candidate,
        reindenter: Reindenter::new(text, candidate, block),
        introduced_chars: find_introduced_chars(pairs),
    };

    let mut lines: Vec<Vec<u8>> = Vec::new();
    let mut old_index = 0;
    let end = Hunk { old: old.len()..old.len(), new: new.len()..new.len() };
    for hunk in compute_hunks(&old, &new).into_iter().chain([end]) {
        for pair in &pairs[old_index..hunk.old.start] {
            push_skipped_lines(&mut lines, pair);
            lines.extend(pair.actual.map(Vec::from));
        }
        old_index = hunk.old.end;
        if hunk.new.is_empty() && !hunk.old.is_empty() {
            push_partial_line_remainders(&mut lines, candidate, block, &hunk, old.len());
        }
        for (hunk_index, new_index) in hunk.new.clone().enumerate() {
            let position = hunk.old.start + hunk_index.min(hunk.old.len().saturating_sub(1));
            let keeps_blank_lines = hunk.old.len() == hunk.new.len() || hunk_index == 0 && !hunk.old.is_empty();
            if keeps_blank_lines && !is_blank(new[new_index]) {
                push_skipped_lines(&mut lines, &pairs[position]);
            }
            let search_range = position.saturating_sub(ORIGIN_SEARCH_RADIUS).max(hunk.old.start)
                ..old_index.min(position + ORIGIN_SEARCH_RADIUS);
            let similarity = |&index: &usize| {
                let (prefix_len, suffix_len) = measure_common_affixes(
                    split_line_whitespace(old[index]).1,
                    split_line_whitespace(new[new_index]).1,
                );
                (prefix_len + suffix_len, index == position)
            };
            let origin = search_range.max_by_key(similarity);
            lines.push(merger.merge_line(
                new[new_index],
                origin,
                position,
                (new_index == 0, new_index + 1 == new.len()),
            ));
        }
    }
    lines.extend(final_segment.map(Vec::from));
    Edit { span: candidate.span.clone().into(), text: lines.join(&b'\n') }
}

/// Handles a `deletion` of the first or last of the `line_count` lines of SEARCH where that is only part of a line in
/// the file. The rest of that line keeps its line break and its indentation.
fn push_partial_line_remainders(
    lines: &mut Vec<Vec<u8>>,
    candidate: &Candidate,
    block: &Block,
    deletion: &Hunk,
    line_count: usize,
) {
    let has_text_before = deletion.old.start == 0 && !candidate.starts_line;
    let has_text_after = deletion.old.end == line_count && !candidate.ends_line;
    if block.by_lines && has_text_before {
        lines.push(Vec::new());
    }
    let is_on_separate_line = if line_count == 1 { candidate.starts_line } else { block.by_lines };
    if has_text_after && is_on_separate_line {
        let actual = candidate.pairs[line_count - 1].actual.unwrap_or_default();
        lines.push(split_line_whitespace(actual).0.to_vec());
    }
}

/// Appends the file's blank lines that SEARCH omitted before `pair`, minus any that REPLACE has just inserted.
fn push_skipped_lines(lines: &mut Vec<Vec<u8>>, pair: &LinePair) {
    let trailing_blank_count =
        lines.iter().rev().take(pair.skipped_lines.len()).take_while(|line| is_blank(line)).count();
    let has_inserted_blanks = trailing_blank_count > 0 && !pair.follows_blank;
    lines.extend(
        pair.skipped_lines[if has_inserted_blanks { trailing_blank_count } else { 0 }..]
            .iter()
            .map(|line| line.to_vec()),
    );
}

/// Returns the typographic characters that occur in SEARCH but not in the matched lines of the file.
fn find_introduced_chars(pairs: &[LinePair]) -> HashSet<char> {
    let is_typographic = |c: &char| !c.is_ascii() && normalize_char(*c) != *c;
    let actual: HashSet<_> =
        pairs.iter().filter_map(|pair| pair.actual).flat_map(|line| line.chars()).filter(is_typographic).collect();
    pairs.iter().flat_map(|pair| pair.search.chars()).filter(|c| is_typographic(c) && !actual.contains(c)).collect()
}

struct Merger<'a> {
    candidate: &'a Candidate<'a>,
    reindenter: Reindenter<'a>,
    introduced_chars: HashSet<char>,
}

impl Merger<'_> {
    /// Returns the output for the REPLACE line `new`, which modifies pair `origin` or is inserted at `position`.
    fn merge_line(
        &self,
        new: &[u8],
        origin: Option<usize>,
        position: usize,
        (is_first, is_last): (bool, bool),
    ) -> Vec<u8> {
        let (indent, content, trailing) = split_line_whitespace(new);
        let mut line = Vec::with_capacity(new.len());
        if content.is_empty() {
            // Keep whitespace only in a fragment's last segment, where it indents the text after the match.
            if is_last && !new.is_empty() {
                line = self.reindenter.translate_indent(indent, origin, position, is_first);
            }
            return line;
        }
        if is_first && !self.candidate.starts_line {
            self.push_normalized(&mut line, indent);
        } else {
            line = self.reindenter.translate_indent(indent, origin, position, is_first);
        }
        let pair = origin.map(|index| &self.candidate.pairs[index]);
        let (old, actual) = pair.map_or_else(Default::default, |pair| {
            (split_line_whitespace(pair.search), split_line_whitespace(pair.actual.unwrap_or_default()))
        });
        self.push_content(&mut line, old.1, actual.1, content);
        let trailing_drifted = self.candidate.pairs.first().is_some_and(|first| {
            let first = pair.unwrap_or(first);
            split_line_whitespace(first.search).2 == trailing
                && first.actual.is_some_and(|actual| split_line_whitespace(actual).2 != trailing)
        });
        if !trailing_drifted || is_last && !self.candidate.ends_line {
            self.push_normalized(&mut line, trailing);
        }
        line
    }

    /// Appends `new` to `line`. Tokens that are unchanged from `old` are copied from the file's text, `actual`.
    fn push_content(&self, line: &mut Vec<u8>, old: &[u8], actual: &[u8], new: &[u8]) {
        let [old_tokens, actual_tokens, new_tokens] = [old, actual, new].map(tokens::split_tokens);
        if old == actual && self.introduced_chars.is_empty() || old_tokens.len() != actual_tokens.len() {
            return self.push_normalized(line, new);
        }
        let mut old_index = 0;
        for hunk in compute_hunks(&old_tokens, &new_tokens) {
            line.extend(actual_tokens[old_index..hunk.old.start].concat());
            self.push_normalized(line, &new_tokens[hunk.new].concat());
            old_index = hunk.old.end;
        }
        line.extend(actual_tokens[old_index..].concat());
    }

    fn push_normalized(&self, line: &mut Vec<u8>, text: &[u8]) {
        for (start, end, c) in text.char_indices() {
            if self.introduced_chars.contains(&c) {
                line.push_char(normalize_char(c))
            } else {
                line.push_str(&text[start..end])
            }
        }
    }
}
