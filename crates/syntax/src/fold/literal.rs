//! Finds the end offsets of comments, string literals and regex literals.

use ast_find_grammars::{Escape, Quote};
use ast_find_source::is_identifier_byte;
use memchr::{memchr, memmem};

pub(super) enum StringEnd {
    Closed(usize),
    /// An interpolated expression starts at this offset; the string resumes after its `}`.
    Interpolation(usize),
    Unknown,
}

/// Returns the trailing word of `text`, or its last byte if it does not end with a word.
pub(super) fn find_last_token(text: &[u8]) -> &[u8] {
    let len = text.iter().rev().take_while(|&&byte| is_identifier_byte(byte)).count();
    &text[text.len().saturating_sub(len.max(1))..]
}

pub(super) fn find_line_end(text: &[u8], start: usize) -> usize {
    memchr(b'\n', &text[start..]).map_or(text.len(), |offset| start + offset)
}

/// Returns the end offset of the consecutive line comments at `start` that are separated only by whitespace.
pub(super) fn find_line_comments_end(text: &[u8], start: usize, marker: &str) -> usize {
    let mut end = find_line_end(text, start);
    loop {
        let next = text[end..].trim_ascii_start();
        if !next.starts_with(marker.as_bytes()) {
            return end;
        }
        end = find_line_end(text, text.len() - next.len());
    }
}

pub(super) fn find_block_comment_end(text: &[u8], start: usize, allows_nesting: bool) -> Option<usize> {
    let mut offset = start + 2;
    if !allows_nesting {
        return memmem::find(&text[offset..], b"*/").map(|distance| offset + distance + 2);
    }
    let mut depth = 1;
    while depth > 0 {
        let (step, depth_delta) = match text.get(offset..offset + 2)? {
            b"*/" => (2, -1),
            b"/*" => (2, 1),
            _ => (1, 0),
        };
        (offset, depth) = (offset + step, depth + depth_delta);
    }
    Some(offset)
}

/// Scans to the closing quote or the next interpolation. `offset` must be inside the string.
pub(super) fn find_string_end(text: &[u8], mut offset: usize, quote: &Quote) -> StringEnd {
    let Some(&closing_byte) = quote.close.as_bytes().first() else { return StringEnd::Unknown };
    let interpolation_start = quote.interpolation_start.unwrap_or(quote.close).as_bytes();
    let is_special =
        |&byte: &u8| byte == closing_byte || byte == b'\\' || byte == b'\n' || byte == interpolation_start[0];
    while let Some(skipped_len) = text.get(offset..).and_then(|rest| rest.iter().position(is_special)) {
        offset += skipped_len;
        let rest = &text[offset..];
        let is_doubled = rest.get(1) == Some(&rest[0]);
        if rest[0] == b'\\' && quote.escape == Escape::Backslash {
            offset += 2;
        } else if rest.starts_with(quote.close.as_bytes()) {
            if !(is_doubled && quote.escape == Escape::Doubling) {
                return StringEnd::Closed(offset + quote.close.len());
            }
            offset += 2;
        } else if rest.starts_with(interpolation_start) {
            if !is_doubled {
                return StringEnd::Interpolation(offset + interpolation_start.len());
            }
            offset += 2;
        } else if rest[0] == b'\n' && !quote.multiline {
            break;
        } else {
            offset += 1;
        }
    }
    StringEnd::Unknown
}

pub(super) fn find_regex_end(text: &[u8], start: usize) -> Option<usize> {
    let (mut offset, mut in_class) = (start + 1, false);
    loop {
        match *text.get(offset)? {
            b'\n' => return None,
            b'\\' => offset += 1,
            b'[' => in_class = true,
            b']' => in_class = false,
            b'/' if !in_class => return Some(offset + 1),
            _ => {}
        }
        offset += 1;
    }
}

/// Returns whether the `'` at `start` opens a character literal rather than a lifetime or label.
pub(super) fn is_char_literal_start(text: &[u8], start: usize) -> bool {
    let rest = &text[start + 1..];
    rest.first() == Some(&b'\\') || rest.get(bstr::decode_utf8(rest).1) == Some(&b'\'')
}
