//! Parses Aider's patch format: a path line, optional code fences, and SEARCH and REPLACE sections between markers.

use ast_find_source::{Code, Diagnostic, RequestOption, Source};
use bstr::ByteSlice;

use super::heading::Heading;
use crate::Block;

const FORMAT_HELP: &str =
    "send the file's path on a line, then `<<<<<<< SEARCH`, the old lines, `=======`, the new lines, `>>>>>>> REPLACE`";
const MARKER_CONFLICT_HELP: &str =
    "if the content contains marker-like lines, make all three markers 12 characters long, or send JSON";
/// Marker lengths accepted as equivalent to the standard 7. Longer markers must match the opening marker's length.
const TOLERATED_MARKER_LENGTHS: std::ops::RangeInclusive<usize> = 5..=9;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Marker {
    Search,
    Divider,
    Replace,
}

/// Parses SEARCH/REPLACE blocks. A block without a path line inherits the path of the preceding block.
pub fn read_patch(patch: &[u8]) -> Result<Vec<Block>, Diagnostic> {
    let patch = Source::decode(patch.to_vec());
    let lines: Vec<&[u8]> = patch.text().split_str("\n").collect();
    let mut blocks: Vec<Block> = Vec::new();
    let mut heading = Heading::default();
    let mut line_index = 0;
    while let Some(&line) = lines.get(line_index) {
        line_index += 1;
        let trimmed = line.trim_ascii();
        match parse_marker(line) {
            Some((Marker::Search, length)) => {
                let number = blocks.len() + 1;
                let (divider, end) =
                    find_markers(&lines, line_index, length).map_err(|error| error.with_block(number))?;
                let join = |lines: &[&[u8]]| lines.iter().flat_map(|line| line.iter().chain(b"\n")).copied().collect();
                let (search, replace) = (join(&lines[line_index..divider]), join(&lines[divider + 1..end]));
                let heading = std::mem::take(&mut heading);
                let path = heading
                    .resolve_path(blocks.last().map(|block| &*block.path), divider == line_index)
                    .map_err(|message| Diagnostic::error(Code::MissingPath, message).with_block(number))?;
                let ambiguous_path = heading.find_ambiguous_word();
                blocks.push(Block {
                    number,
                    path,
                    ambiguous_path,
                    search,
                    replace,
                    replace_all: false,
                    by_lines: true,
                });
                line_index = end + 1;
            }
            _ if is_unexpected_marker(trimmed) => {
                let code = if trimmed.starts_with(b"<") && lines[line_index..].iter().all(|line| line.is_empty()) {
                    Code::TruncatedPatch
                } else {
                    Code::MalformedPatch
                };
                let message = format!(
                    "line {line_index} of the patch is a malformed, indented or unexpected marker; {FORMAT_HELP}"
                );
                return Err(Diagnostic::error(code, message));
            }
            _ => heading.add_line(trimmed),
        }
    }
    if blocks.is_empty() {
        let mut error = Diagnostic::error(Code::MalformedPatch, format!("the patch has no block; {FORMAT_HELP}"));
        if patch.text().trim_ascii().starts_with(b"{") {
            error = error.with_option_help(RequestOption::JsonPatch, "parse the patch as JSON");
        }
        return Err(error);
    }
    if heading.is_path_only() {
        let message = "the patch appears truncated: it ends with a path and no block; resend the complete patch";
        return Err(Diagnostic::error(Code::TruncatedPatch, message));
    }
    Ok(blocks)
}

fn parse_marker(line: &[u8]) -> Option<(Marker, usize)> {
    let marker_char = *line.first()?;
    let length = line.iter().take_while(|&&byte| byte == marker_char).count();
    let marker = match (marker_char, line[length..].trim_ascii()) {
        (b'<' | b'-', b"SEARCH" | b"SEARCH>") => Marker::Search,
        (b'=', b"") => Marker::Divider,
        (b'>' | b'+', b"REPLACE") => Marker::Replace,
        _ => return None,
    };
    (length >= *TOLERATED_MARKER_LENGTHS.start()).then_some((marker, length))
}

/// Returns whether `trimmed` resembles a marker. Outside a block, ignoring such a line would silently drop a block.
fn is_unexpected_marker(trimmed: &[u8]) -> bool {
    let is_marker = parse_marker(trimmed).is_some_and(|(marker, length)| marker != Marker::Divider || length == 7);
    trimmed.starts_with(b"<<") || trimmed.starts_with(b">>>>") || is_marker
}

/// Returns the line indices of the divider and the closing marker of the block whose content begins at `start`.
fn find_markers(lines: &[&[u8]], start: usize, opening_length: usize) -> Result<(usize, usize), Diagnostic> {
    let is_accepted_length = |length| {
        length == opening_length
            || TOLERATED_MARKER_LENGTHS.contains(&opening_length) && TOLERATED_MARKER_LENGTHS.contains(&length)
    };
    let mut dividers = Vec::new();
    for (line_index, line) in lines.iter().enumerate().skip(start) {
        match parse_marker(line).filter(|&(_, length)| is_accepted_length(length)) {
            None => {}
            Some((Marker::Divider, length)) => dividers.push((line_index, length)),
            Some((Marker::Search, _)) => {
                let message = format!(
                    "not closed by `>>>>>>> REPLACE` before line {} of the patch; {MARKER_CONFLICT_HELP}",
                    line_index + 1
                );
                return Err(Diagnostic::error(Code::MalformedPatch, message));
            }
            Some((Marker::Replace, _)) => {
                let has_exact_length = |&(_, length): &(usize, usize)| length == opening_length || length == 7;
                if dividers.iter().any(has_exact_length) {
                    dividers.retain(has_exact_length);
                }
                return match dividers[..] {
                    [(divider, _)] => Ok((divider, line_index)),
                    [] => Err(Diagnostic::error(Code::MalformedPatch, format!("no `=======` line; {FORMAT_HELP}"))),
                    _ => {
                        let message =
                            format!("{} lines could be the `=======` divider; {MARKER_CONFLICT_HELP}", dividers.len());
                        Err(Diagnostic::error(Code::AmbiguousPatch, message))
                    }
                };
            }
        }
    }
    let message = "the patch appears truncated: it ends before `>>>>>>> REPLACE`; resend the complete patch";
    Err(Diagnostic::error(Code::TruncatedPatch, message))
}
