//! Aligns the lines of SEARCH with the file's lines at one candidate match, and classifies the drift.

use std::ops::Range;

use bstr::ByteSlice;

use super::Pass;
use super::normalize::{is_blank, is_space, split_line_whitespace};
use crate::Block;

/// A line of SEARCH and the corresponding line of the file.
pub(super) struct LinePair<'a> {
    pub search: &'a [u8],
    /// The file's line, or `None` if `search` is a blank line that is absent from the file.
    pub actual: Option<&'a [u8]>,
    /// The file's blank lines before this line that are absent from SEARCH.
    pub skipped_lines: Vec<&'a [u8]>,
    /// Whether the preceding line of SEARCH is blank.
    pub follows_blank: bool,
}

pub(super) struct Candidate<'a> {
    /// The byte range from the first to the last non-whitespace character of the match.
    pub trimmed_span: Range<usize>,
    /// The byte range of the file lines of all `pairs`, including the line feeds between them.
    pub span: Range<usize>,
    pub pairs: Vec<LinePair<'a>>,
    pub starts_line: bool,
    pub ends_line: bool,
    pub is_whole_lines: bool,
    pub pass: Pass,
}

fn skip_spaces_backward(text: &[u8], offset: usize) -> usize {
    text[..offset].trim_end_with(is_space).len()
}

fn skip_spaces(text: &[u8], offset: usize) -> usize {
    text.len() - text[offset..].trim_start_with(is_space).len()
}

/// Returns the start of the line if only whitespace precedes `offset` on that line.
pub(super) fn find_line_start(text: &[u8], offset: usize) -> Option<usize> {
    Some(skip_spaces_backward(text, offset)).filter(|&start| start == 0 || text[start - 1] == b'\n')
}

fn find_line_end(text: &[u8], offset: usize) -> Option<usize> {
    Some(skip_spaces(text, offset)).filter(|&end| text.get(end).is_none_or(|&byte| byte == b'\n'))
}

impl<'a> Candidate<'a> {
    /// Aligns `block.search` with the text at `trimmed_span`; both must normalize to the same text. Returns `None` if
    /// SEARCH has leading or trailing whitespace where the file has none.
    pub fn align_lines(text: &'a [u8], trimmed_span: Range<usize>, block: &'a Block) -> Option<Candidate<'a>> {
        let lines: Vec<_> = block.search.split_str("\n").collect();
        let first = lines.iter().position(|line| !is_blank(line))?;
        let last = lines.iter().rposition(|line| !is_blank(line))?;
        let (line_start, line_end) = (find_line_start(text, trimmed_span.start), find_line_end(text, trimmed_span.end));
        let (has_indent, has_trailing) =
            (!split_line_whitespace(lines[first]).0.is_empty(), !split_line_whitespace(lines[last]).2.is_empty());
        let lines_after = lines.len() - 1 - last;

        let mut start = match line_start {
            Some(start) => start,
            None if first > 0 => return None,
            // A single space is a word separator. More whitespace is indentation, so SEARCH must start a line.
            None if has_indent && (block.by_lines || split_line_whitespace(lines[first]).0 != b" ") => return None,
            None if has_indent => {
                Some(skip_spaces_backward(text, trimmed_span.start)).filter(|&start| start < trimmed_span.start)?
            }
            None => trimmed_span.start,
        };
        let mut end = match line_end {
            Some(end) if lines_after > 0 || has_trailing => end,
            None if lines_after > usize::from(block.by_lines) => return None,
            None if has_trailing => Some(skip_spaces(text, trimmed_span.end)).filter(|&end| end > trimmed_span.end)?,
            _ => trimmed_span.end,
        };

        let to_unmatched_pair = |(index, &search): (usize, &&'a [u8])| LinePair {
            search,
            actual: None,
            skipped_lines: Vec::new(),
            follows_blank: index > 0 && is_blank(lines[index - 1]),
        };
        let mut pairs: Vec<_> = lines.iter().enumerate().map(to_unmatched_pair).collect();
        let mut actual_lines = text[start..end].split_str("\n").peekable();
        for pair in &mut pairs[first..=last] {
            if is_blank(pair.search) {
                pair.actual = actual_lines.next_if(|line| is_blank(line));
            } else {
                pair.skipped_lines.extend(std::iter::from_fn(|| actual_lines.next_if(|line| is_blank(line))));
                pair.actual = Some(actual_lines.next()?);
            }
        }

        // Match leading and trailing blank lines with the file's blank lines. The outermost segment is not a full line:
        // it is the text on the other side of a line feed.
        for (index, pair) in pairs[..first].iter_mut().enumerate().rev() {
            let Some(line_feed) = start.checked_sub(1) else { break };
            let is_outermost = index == 0 && !block.by_lines;
            if let Some(boundary) = if is_outermost { Some(line_feed) } else { find_line_start(text, line_feed) } {
                (pair.actual, start) = (Some(&text[boundary..line_feed]), boundary);
            }
        }
        for (index, pair) in pairs[last + 1..].iter_mut().enumerate() {
            if line_end.is_none() || end == text.len() {
                break;
            }
            let boundary = match index + 1 == lines_after {
                true if pair.search.is_empty() => Some(end + 1),
                true => Some(skip_spaces(text, end + 1)),
                false => find_line_end(text, end + 1).filter(|&boundary| boundary < text.len()),
            };
            if let Some(boundary) = boundary {
                (pair.actual, end) = (Some(&text[end + 1..boundary]), boundary);
            }
        }

        let (starts_line, ends_line) = (line_start.is_some(), line_end.is_some());
        let is_whole_lines = starts_line && ends_line;
        // A final line feed added by the patch format, or missing from the file's last line, does not count as drift.
        let lacks_final_newline = lines_after > 0 && pairs[lines.len() - 1].actual.is_none();
        let pass =
            pairs[..lines.len() - usize::from(lacks_final_newline)].iter().map(LinePair::classify_drift).max()?;
        Some(Candidate { trimmed_span, span: start..end, pairs, starts_line, ends_line, is_whole_lines, pass })
    }

    /// Returns the file's indentation of the first non-blank line.
    pub fn find_first_indent(&self) -> &'a [u8] {
        let first = self.pairs.iter().find(|pair| !is_blank(pair.search));
        first.and_then(|pair| pair.actual).map_or(&[], |line| split_line_whitespace(line).0)
    }
}

impl LinePair<'_> {
    fn classify_drift(&self) -> Pass {
        let Some(actual) = self.actual else { return Pass::BlankLines };
        let split_words = |line| <[u8]>::split(line, u8::is_ascii_whitespace).filter(|word| !word.is_empty());
        let pass = if actual == self.search {
            Pass::Exact
        } else if actual.trim_ascii_end() == self.search.trim_ascii_end() {
            Pass::TrimmedLines
        } else if actual.trim_ascii() == self.search.trim_ascii() {
            Pass::Indentation
        } else if split_words(actual).eq(split_words(self.search)) {
            Pass::Whitespace
        } else {
            Pass::Typography
        };
        if self.skipped_lines.is_empty() { pass } else { pass.max(Pass::BlankLines) }
    }
}
