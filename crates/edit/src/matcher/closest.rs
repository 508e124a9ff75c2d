//! Builds the error for an unmatched SEARCH, quoting the most similar text in the file. That text is never edited.
//!
//! A few lines and words of SEARCH serve as probes. Each probe hit adds a score to a candidate line, weighted by the
//! probe's rarity, and only the highest-scoring candidates are compared.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use ast_find_source::{ClosestMatch, Code, Diagnostic, Source};
use bstr::ByteSlice;
use memchr::memmem;

use super::normalize::{NormalizedText, is_blank};
use super::tokens;
use crate::Block;

const MAX_PROBES: usize = 12;
const MAX_HITS_PER_PROBE: usize = 256;
const MAX_COMPARED_CANDIDATES: usize = 24;
const MAX_EXCERPT_LINES: usize = 40;
const MAX_EXCERPT_LINE_BYTES: usize = 400;

pub(super) fn build_no_match_error(source: &Source, block: &Block) -> Diagnostic {
    let (text, search) = (source.text(), block.search.trim_ascii());
    let line_of = |offset: usize| source.lines().find_line(offset as u32);
    let offset_in_token = text
        .find(search)
        .filter(|&offset| !search.is_empty() && tokens::splits_token(text, &(offset..offset + search.len())));
    let (code, mut message) = match offset_in_token {
        Some(_) => {
            (Code::SplitsToken, "SEARCH occurs only inside a longer token, and a match must not split a token".into())
        }
        None => (Code::NoMatch, String::from("SEARCH matches nothing in the file")),
    };
    let replace = block.replace.trim_ascii();
    if let Some(offset) = text.find(replace).filter(|_| replace.len() >= 16 && !search.contains_str(replace)) {
        message += &format!(" (REPLACE is at line {}, so the edit may already be applied)", line_of(offset));
    }
    let closest = match offset_in_token {
        Some(offset) => Some((line_of(offset), line_of(offset + search.len() - 1))),
        None => find_closest_lines(source, search),
    };
    let closest = closest.map(|(first, last)| build_excerpt(source, first, last, search));
    match &closest {
        Some(ClosestMatch { start_line, end_line, text }) => {
            let instruction = match start_line == end_line {
                true => format!("line {start_line}, copy it"),
                false => format!("lines {start_line}-{end_line}, copy them"),
            };
            message += &format!("; if you meant {instruction} into SEARCH exactly:\n{text}");
        }
        None => message += "; read the file again and copy the lines to replace into SEARCH exactly",
    }
    Diagnostic::error(code, message).with_closest_match(closest)
}

fn find_closest_lines(source: &Source, search: &[u8]) -> Option<(u32, u32)> {
    let lines = source.lines();
    let mut long_lines: Vec<_> = search.lines().map(<[u8]>::trim_ascii).filter(|line| !line.is_empty()).collect();
    long_lines.sort_by_key(|line| Reverse(line.len()));
    long_lines.truncate(MAX_PROBES);
    let words = tokens::find_longest_words(search, MAX_PROBES);
    let halves =
        long_lines.iter().chain(&words).take(MAX_PROBES / 2).flat_map(|probe| probe.chunks(probe.len().div_ceil(2)));

    let mut votes: BTreeMap<u32, usize> = BTreeMap::new();
    for probe in long_lines.iter().chain(&words).copied().chain(halves) {
        let lines_before = search[..search.find(probe)?].find_iter("\n").count() as u32;
        let hits: Vec<_> = memmem::find_iter(source.text(), probe).take(MAX_HITS_PER_PROBE).collect();
        for &offset in &hits {
            let first = lines.find_line(offset as u32).saturating_sub(lines_before).max(1);
            *votes.entry(first).or_default() += probe.len() * MAX_HITS_PER_PROBE / hits.len();
        }
    }
    let mut candidates: Vec<_> = votes.into_iter().collect();
    candidates.sort_by_key(|&(_, votes)| Reverse(votes));

    let line_count = search.lines().count() as u32;
    let search_bigrams = count_bigrams(search);
    let windows = candidates
        .iter()
        .take(MAX_COMPARED_CANDIDATES)
        .map(|&(first, _)| (first, (first + line_count - 1).min(lines.line_count())));
    windows.min_by_key(|&(first, last)| {
        let window_text = lines.get_line_span(first, last).slice(source.text());
        Reverse(compute_similarity(
            &search_bigrams,
            &count_bigrams(&window_text[..window_text.len().min(4 * search.len() + MAX_EXCERPT_LINE_BYTES)]),
        ))
    })
}

/// Returns the frequency of each pair of adjacent bytes in the normalized `text`, hashed into 2048 buckets.
fn count_bigrams(text: &[u8]) -> Vec<usize> {
    let mut counts = vec![0; 2048];
    for pair in NormalizedText::new(text).text.windows(2) {
        counts[(usize::from(pair[0]) * 97 + usize::from(pair[1])) % 2048] += 1;
    }
    counts
}

/// Returns the Dice coefficient of the bigram counts `a` and `b`, in parts per million.
fn compute_similarity(a: &[usize], b: &[usize]) -> u64 {
    let common_count: usize = a.iter().zip(b).map(|(a, b)| a.min(b)).sum();
    2_000_000 * common_count as u64 / a.iter().chain(b).sum::<usize>().max(1) as u64
}

/// Returns lines `first..=last`. A range over `MAX_EXCERPT_LINES` is truncated around its first mismatch with `search`.
fn build_excerpt(source: &Source, first: u32, last: u32, search: &[u8]) -> ClosestMatch {
    let file_lines: Vec<_> = source.lines().get_line_span(first, last).slice(source.text()).split_str("\n").collect();
    let mut expected_lines = search.lines().filter(|line| !is_blank(line)).map(|line| NormalizedText::new(line).text);
    let first_mismatch = file_lines
        .iter()
        .position(|line| !is_blank(line) && expected_lines.next() != Some(NormalizedText::new(line).text));
    let skipped_count =
        first_mismatch.unwrap_or(0).saturating_sub(3).min(file_lines.len().saturating_sub(MAX_EXCERPT_LINES));
    let truncate_line = |line: &&[u8]| match line.get(..MAX_EXCERPT_LINE_BYTES).filter(|start| start.len() < line.len())
    {
        Some(start) => format!("{}…", start.to_str_lossy().trim_end_matches(char::REPLACEMENT_CHARACTER)),
        None => line.to_str_lossy().into_owned(),
    };
    let excerpt_lines: Vec<_> = file_lines[skipped_count..].iter().take(MAX_EXCERPT_LINES).map(truncate_line).collect();
    let start_line = first + skipped_count as u32;
    ClosestMatch { start_line, end_line: start_line + excerpt_lines.len() as u32 - 1, text: excerpt_lines.join("\n") }
}
