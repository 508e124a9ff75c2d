//! Translates a block's indentation to the file's indentation style.

use std::collections::BTreeMap;

use bstr::ByteSlice;

use super::candidate::Candidate;
use super::normalize::{is_blank, split_line_whitespace};
use crate::Block;

/// The value is arbitrary: widths are only compared and scaled.
const TAB_WIDTH: usize = 4;
const MAX_SAMPLED_LINES: usize = 2000;

fn measure_width(indent: &[u8]) -> usize {
    indent.chars().map(|c| if c == '\t' { TAB_WIDTH } else { 1 }).sum()
}

fn iter_indents(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.lines().filter(|line| !is_blank(line)).map(|line| split_line_whitespace(line).0)
}

/// Returns the most frequent width difference between adjacent `indents`. Ignores 1, which is comment alignment.
fn detect_indent_step<'a>(indents: impl Iterator<Item = &'a [u8]>) -> Option<usize> {
    let widths: Vec<_> = indents.map(measure_width).collect();
    let mut counts = BTreeMap::new();
    for step in widths.windows(2).map(|pair| pair[0].abs_diff(pair[1])).filter(|&step| step > 1) {
        *counts.entry(step).or_insert(0) += 1;
    }
    counts.into_iter().rev().max_by_key(|&(_, count)| count).map(|(step, _)| step)
}

/// For a single-line SEARCH that omits part of `file_indent`, returns whether the subsequent lines of REPLACE omit that
/// indentation too. Returns `false` if they already have their final indentation.
pub(super) fn needs_reindent(block: &Block, file_indent: &[u8]) -> bool {
    let mut lines = block.replace.lines().map(split_line_whitespace);
    let Some((first_indent, first, _)) = lines.next() else { return false };
    let Some((blank_line_count, (indent, second, _))) = lines.enumerate().find(|(_, line)| !line.1.is_empty()) else {
        return false;
    };
    let opens_block = matches!(first.last(), Some(b':' | b'{' | b'(' | b'['));
    if block.by_lines {
        return opens_block || indent != file_indent;
    }
    // A fragment is inserted literally unless the resulting indentation would clearly be wrong.
    let opens_string = ["`", "\"\"\"", "'''"].iter().any(|quote| first.find_iter(quote).count() % 2 == 1);
    let word = second.split(|byte| !byte.is_ascii_alphabetic()).next().unwrap_or_default();
    let closes_block = matches!(second[0], b'}' | b')' | b']')
        || second.starts_with(b"</")
        || matches!(word, b"else" | b"elif" | b"except" | b"finally" | b"case" | b"end" | b"fi" | b"done");
    blank_line_count == 0
        && !opens_string
        && if opens_block {
            measure_width(indent) <= measure_width(file_indent)
        } else {
            indent == first_indent && !closes_block
        }
}

pub(super) struct Reindenter<'a> {
    /// Maps each indentation width in SEARCH to `(pair index, file indentation)` entries. Empty if there is no drift.
    levels: BTreeMap<usize, Vec<(usize, &'a [u8])>>,
    /// The first line's indentation in SEARCH and in the file.
    first_indents: (&'a [u8], &'a [u8]),
    /// The width of one indentation level in the block and in the file.
    steps: (usize, usize),
    uses_tabs: bool,
}

impl<'a> Reindenter<'a> {
    pub fn new(text: &[u8], candidate: &Candidate<'a>, block: &Block) -> Reindenter<'a> {
        let non_blank_pairs = candidate.pairs.iter().enumerate().filter(|(_, pair)| !is_blank(pair.search));
        let indent_pairs: Vec<_> = non_blank_pairs
            .filter_map(|(index, pair)| {
                Some((index, split_line_whitespace(pair.search).0, split_line_whitespace(pair.actual?).0))
            })
            .collect();
        let first_indents = (indent_pairs[0].1, indent_pairs[0].2);
        let has_same_indent = |&(_, search, actual): &(usize, &[u8], &[u8])| search == actual;
        // A match can start after the first line's indentation; that line then indicates no drift in the others.
        let only_first_is_truncated = match &indent_pairs[1..] {
            [] => !needs_reindent(block, first_indents.1),
            rest => rest.iter().all(has_same_indent),
        };
        let reliable_pairs = &indent_pairs
            [usize::from(!candidate.starts_line || first_indents.0.is_empty() && only_first_is_truncated)..];
        let mut levels: BTreeMap<_, Vec<_>> = BTreeMap::new();
        if reliable_pairs.iter().all(has_same_indent) {
            return Reindenter { levels, first_indents, steps: (1, 1), uses_tabs: false };
        }
        for &(index, search, actual) in reliable_pairs {
            levels.entry(measure_width(search)).or_default().push((index, actual));
        }

        let file_indents = || iter_indents(text).take(MAX_SAMPLED_LINES);
        let sample =
            reliable_pairs.iter().map(|pair| pair.2).chain(file_indents()).find(|indent| measure_width(indent) > 1);
        let uses_tabs = sample.is_some_and(|indent| indent.starts_with(b"\t"));
        let mut widths = levels.iter().map(|(&search, pairs)| (search, measure_width(pairs[0].1)));
        let low = widths.next().unwrap_or_default();
        let steps = match widths.find(|high| high.0 > low.0 + 1 && high.1 > low.1) {
            Some(high) => (high.0 - low.0, high.1 - low.1),
            None => {
                let block_step = detect_indent_step(iter_indents(&block.replace)).unwrap_or(TAB_WIDTH);
                let actual =
                    if uses_tabs { TAB_WIDTH } else { detect_indent_step(file_indents()).unwrap_or(block_step) };
                let has_other_style = iter_indents(&block.replace)
                    .any(|indent| measure_width(indent) > 1 && (indent[0] == b'\t') != uses_tabs);
                if has_other_style || low.0 * actual == low.1 * block_step { (block_step, actual) } else { (1, 1) }
            }
        };
        Reindenter { levels, first_indents, steps, uses_tabs }
    }

    /// Returns the file indentation for a REPLACE line that modifies pair `origin` or is inserted at `position`.
    pub fn translate_indent(
        &self,
        block_indent: &[u8],
        origin: Option<usize>,
        position: usize,
        is_first: bool,
    ) -> Vec<u8> {
        if is_first && block_indent == self.first_indents.0 && (self.levels.is_empty() || origin.is_none()) {
            return self.first_indents.1.to_vec();
        }
        let block_width = measure_width(block_indent);
        let Some((&level, pairs)) = self.levels.range(..=block_width).next_back().or(self.levels.first_key_value())
        else {
            let omitted_indent = if is_first {
                self.first_indents.1.strip_suffix(self.first_indents.0).unwrap_or_default()
            } else {
                b""
            };
            return [
                if self.first_indents.0.is_empty() && block_indent.starts_with(omitted_indent) {
                    b""
                } else {
                    omitted_indent
                },
                block_indent,
            ]
            .concat();
        };
        // If SEARCH was flattened, one width maps to several file indentations. Use the indentation of pair `origin`,
        // or else that of the more deeply indented adjacent pair.
        let next = pairs.partition_point(|pair| pair.0 < origin.unwrap_or(position));
        let base = match pairs.get(next).filter(|pair| Some(pair.0) == origin) {
            Some(pair) => pair.1,
            None => {
                let neighbours = &pairs[next.saturating_sub(1)..pairs.len().min(next + 1)];
                neighbours
                    .iter()
                    .map(|pair| pair.1)
                    .max_by_key(|file_indent| measure_width(file_indent))
                    .unwrap_or_default()
            }
        };
        let distance = block_width.abs_diff(level);
        let (from, to) = self.steps;
        let scaled = if distance > 1 && distance * to % from == 0 {
            distance * to / from
        } else {
            distance / from * to + distance % from
        };
        let render = |width: usize| match self.uses_tabs {
            true => [b"\t".repeat(width / TAB_WIDTH), b" ".repeat(width % TAB_WIDTH)].concat(),
            false => b" ".repeat(width),
        };
        if block_width >= level {
            [base, &render(scaled)].concat()
        } else {
            render(measure_width(base).saturating_sub(scaled))
        }
    }
}
