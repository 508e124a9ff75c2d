//! Normalizes whitespace and typography, and maps normalized offsets back to the original text.

use std::ops::Range;

use bstr::ByteSlice;

/// Returns the ASCII equivalent of a typographic quote, dash or space, or `c` itself for any other character.
pub(super) fn normalize_char(c: char) -> char {
    match c {
        '\u{2018}'..='\u{201b}' | '\u{2032}' => '\'',
        '\u{201c}'..='\u{201f}' | '\u{2033}' => '"',
        '\u{2010}'..='\u{2015}' | '\u{2212}' => '-',
        '\t' | '\r' | '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{205f}' | '\u{3000}' => ' ',
        _ => c,
    }
}

pub(super) fn is_space(c: char) -> bool {
    normalize_char(c) == ' '
}

pub(super) fn is_blank(line: &[u8]) -> bool {
    line.chars().all(is_space)
}

/// Splits `line` into its indentation, content and trailing whitespace.
pub(super) fn split_line_whitespace(line: &[u8]) -> (&[u8], &[u8], &[u8]) {
    let (indent, rest) = line.split_at(line.len() - line.trim_start_with(is_space).len());
    let (content, trailing) = rest.split_at(rest.trim_end_with(is_space).len());
    (indent, content, trailing)
}

/// Returns `range` without its leading and trailing spaces and line feeds.
pub(super) fn trim_range(text: &[u8], range: Range<usize>) -> Range<usize> {
    let is_whitespace = |c| c == '\n' || is_space(c);
    let rest = text[range.clone()].trim_start_with(is_whitespace);
    let start = range.end - rest.len();
    start..start + rest.trim_end_with(is_whitespace).len()
}

/// Text with normalized characters, a single space between words and a single line feed between lines.
pub(super) struct NormalizedText {
    pub text: Vec<u8>,
    /// `(normalized, original)` offset pairs, with an entry wherever the difference between the two changes.
    offset_map: Vec<(u32, u32)>,
}

impl NormalizedText {
    pub fn new(original: &[u8]) -> NormalizedText {
        let mut normalized = NormalizedText { text: Vec::with_capacity(original.len()), offset_map: vec![(0, 0)] };
        let (mut offset, mut separator) = (0, None);
        while offset < original.len() {
            let run_len = measure_normalized_prefix(&original[offset..]);
            let (c, len) = if run_len > 0 { (None, run_len) } else { bstr::decode_utf8(&original[offset..]) };
            match c.map(normalize_char) {
                Some('\n') => separator = Some(b'\n'),
                Some(' ') => {
                    separator = separator.or(Some(b' '));
                    offset += original[offset + len..].iter().take_while(|&&byte| byte == b' ').count();
                }
                c => {
                    if let Some(separator) = separator.take().filter(|_| !normalized.text.is_empty()) {
                        normalized.text.push(separator);
                    }
                    normalized.record_offset(offset);
                    if run_len > 0 {
                        normalized.text.extend_from_slice(&original[offset..offset + run_len]);
                    } else {
                        let c = c.unwrap_or(char::REPLACEMENT_CHARACTER);
                        normalized.text.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes());
                        normalized.record_offset(offset + len);
                    }
                }
            }
            offset += len;
        }
        normalized
    }

    fn record_offset(&mut self, original_offset: usize) {
        let (normalized_offset, original_offset) = (self.text.len() as u32, original_offset as u32);
        if self.offset_map.last().is_none_or(|last| original_offset - last.1 != normalized_offset - last.0) {
            self.offset_map.push((normalized_offset, original_offset));
        }
    }

    /// Maps a normalized `range`, which must not start or end with whitespace, to offsets in the original text.
    pub fn to_original_range(&self, range: Range<usize>) -> Range<usize> {
        let original = |offset: usize| {
            let (normalized, original) =
                self.offset_map[self.offset_map.partition_point(|entry| entry.0 as usize <= offset) - 1];
            original as usize + (offset - normalized as usize)
        };
        original(range.start)..original(range.end)
    }
}

/// Returns the length of the prefix of `text` that is already normalized: ASCII words separated by single spaces.
fn measure_normalized_prefix(text: &[u8]) -> usize {
    let mut len = 0;
    loop {
        match text[len..] {
            [b'!'..=b'~', ..] => len += 1,
            [b' ', b'!'..=b'~', ..] if len > 0 => len += 2,
            _ => return len,
        }
    }
}
