use bstr::ByteSlice;
use memchr::memchr_iter;

use crate::Span;

/// A 1-based line and column. Columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// Converts byte offsets to positions in logarithmic time, regardless of line length.
#[derive(Debug)]
pub struct LineIndex {
    starts: Vec<u32>,
    text_len: u32,
    multibyte_chars: Vec<MultibyteChar>,
}

/// A multibyte character, with cumulative totals from the start of the text to the offset `end`.
#[derive(Clone, Copy, Debug, Default)]
struct MultibyteChar {
    end: u32,
    extra_bytes: u32,
    surrogate_pairs: u32,
}

impl LineIndex {
    pub fn new(text: &[u8]) -> LineIndex {
        let mut starts = Vec::with_capacity(text.len() / 24 + 1);
        starts.push(0);
        starts.extend(memchr_iter(b'\n', text).map(|offset| offset as u32 + 1));
        let mut multibyte_chars = Vec::new();
        let mut totals = MultibyteChar::default();
        while let Some(ascii_len) = text[totals.end as usize..].find_non_ascii_byte() {
            let start = totals.end as usize + ascii_len;
            let len = bstr::decode_utf8(&text[start..]).1 as u32;
            totals = MultibyteChar {
                end: start as u32 + len,
                extra_bytes: totals.extra_bytes + len - 1,
                surrogate_pairs: totals.surrogate_pairs + u32::from(len == 4),
            };
            multibyte_chars.push(totals);
        }
        LineIndex { starts, text_len: text.len() as u32, multibyte_chars }
    }

    /// Returns the number of lines. A final line feed does not start a new line.
    pub fn line_count(&self) -> u32 {
        self.starts.len() as u32 - u32::from(self.starts.len() > 1 && self.starts.last() == Some(&self.text_len))
    }

    pub fn find_line(&self, offset: u32) -> u32 {
        self.starts.partition_point(|&start| start <= offset) as u32
    }

    pub fn find_position(&self, offset: u32) -> Position {
        let line = self.find_line(offset);
        let column = self.count_chars_before(offset) - self.count_chars_before(self.starts[line as usize - 1]) + 1;
        Position { line, column }
    }

    /// Returns the span of lines `first..=last`, excluding the final line feed. Line numbers are clamped to the text.
    pub fn get_line_span(&self, first: u32, last: u32) -> Span {
        let first = first.clamp(1, self.line_count());
        let last = last.clamp(first, self.line_count());
        let end = self.starts.get(last as usize).map_or(self.text_len, |next| next - 1);
        Span::new(self.starts[first as usize - 1], end)
    }

    pub(crate) fn count_utf16_units_before(&self, offset: u32) -> u32 {
        self.count_chars_before(offset) + self.find_totals_before(offset).surrogate_pairs
    }

    fn count_chars_before(&self, offset: u32) -> u32 {
        offset - self.find_totals_before(offset).extra_bytes
    }

    fn find_totals_before(&self, offset: u32) -> MultibyteChar {
        let preceding_count = self.multibyte_chars.partition_point(|character| character.end <= offset);
        self.multibyte_chars[..preceding_count].last().copied().unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_columns_in_characters_and_invalid_bytes() {
        let lines = LineIndex::new(b"\xc3\xa9\n\xa9\xe2\x80\x94x\n");
        assert_eq!(lines.find_position(7), Position { line: 2, column: 3 });
        assert_eq!(lines.line_count(), 2);
        assert_eq!(lines.get_line_span(0, 9), Span::new(0, 8));
    }
}
