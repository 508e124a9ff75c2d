//! Finds the brackets of JavaScript code, to delimit an expression in markup before it is parsed.

use bstr::ByteSlice;

/// Iterates over the bytes outside literals and comments. Yields each offset with the number of enclosing brackets.
pub(super) struct CodeBytes<'a> {
    code: &'a [u8],
    offset: usize,
    /// The expected closing brackets. A backtick represents the `}` of a template literal's substitution.
    closers: Vec<u8>,
    previous_byte: u8,
    has_error: bool,
    pub ends_in_line_comment: bool,
}

impl<'a> CodeBytes<'a> {
    pub fn new(code: &'a [u8]) -> CodeBytes<'a> {
        let closers = Vec::new();
        CodeBytes { code, offset: 0, closers, previous_byte: b'(', has_error: false, ends_in_line_comment: false }
    }

    /// Consumes the rest of the code, and returns whether every bracket, literal and block comment is closed.
    pub fn check_balanced(&mut self) -> bool {
        self.by_ref().for_each(drop);
        self.closers.is_empty() && !self.has_error
    }

    /// Returns the offset after the `delimiter` that closes the current literal, or after the `${` of a substitution.
    fn find_literal_end(&self, delimiter: u8) -> Option<usize> {
        let (mut offset, mut is_in_class) = (self.offset, false);
        loop {
            match (*self.code.get(offset)?, delimiter) {
                (b'\\', _) => offset += 1,
                (b'\n', b'/' | b'"' | b'\'') => return None,
                (bracket @ (b'[' | b']'), b'/') => is_in_class = bracket == b'[',
                (b'$', b'`') if self.code.get(offset + 1) == Some(&b'{') => return Some(offset + 2),
                (byte, _) if byte == delimiter && !is_in_class => return Some(offset + 1),
                _ => {}
            }
            offset += 1;
        }
    }

    fn skip_literal(&mut self, delimiter: u8) {
        let end = self.find_literal_end(delimiter);
        self.has_error |= end.is_none();
        self.offset = end.unwrap_or(self.code.len());
        self.previous_byte = self.code[self.offset - 1];
        match self.previous_byte {
            b'{' => self.closers.push(b'`'),
            _ => self.previous_byte = b'"',
        }
    }

    /// Returns whether the `/` at `offset` is in the position of an operand. `a! / b` and `a++ / b` are divisions.
    fn starts_regex(&self, offset: usize) -> bool {
        let before = self.code[..offset].trim_ascii_end();
        match self.previous_byte {
            b'!' => !matches!(before, [.., b')' | b']' | b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z', b'!']),
            byte => b"(,=:[&|?{;>".contains(&byte) || before.ends_with(b"return"),
        }
    }
}

impl Iterator for CodeBytes<'_> {
    type Item = (usize, usize);

    fn next(&mut self) -> Option<(usize, usize)> {
        loop {
            let (offset, depth) = (self.offset, self.closers.len());
            let (&byte, rest) = self.code[offset..].split_first()?;
            self.offset += 1;
            match (byte, rest.first()) {
                (b'/', Some(b'/')) => {
                    self.offset += rest.find_byte(b'\n').unwrap_or(rest.len());
                    self.ends_in_line_comment = self.offset == self.code.len();
                }
                (b'/', Some(b'*')) => {
                    let len = rest[1..].find("*/");
                    self.has_error |= len.is_none();
                    self.offset += len.map_or(rest.len(), |len| len + 3);
                }
                (b'/', _) if self.starts_regex(offset) => self.skip_literal(byte),
                (b'"' | b'\'' | b'`', _) => self.skip_literal(byte),
                (b'}', _) if self.closers.pop_if(|closer| *closer == b'`').is_some() => self.skip_literal(b'`'),
                _ => {
                    match byte {
                        b'(' => self.closers.push(b')'),
                        b'[' => self.closers.push(b']'),
                        b'{' => self.closers.push(b'}'),
                        b')' | b']' | b'}' => self.has_error |= self.closers.pop() != Some(byte),
                        _ => {}
                    }
                    if !byte.is_ascii_whitespace() {
                        self.previous_byte = byte;
                    }
                    return Some((offset, depth.min(self.closers.len())));
                }
            }
        }
    }
}

/// Returns the offsets in `code` that are outside all brackets, including those of the outermost brackets.
pub(super) fn iter_top_level_offsets(code: &[u8]) -> impl Iterator<Item = usize> {
    CodeBytes::new(code).filter(|&(_, depth)| depth == 0).map(|(offset, _)| offset)
}

/// Returns the top-level offsets at which `keyword` follows whitespace and does not continue as a longer name.
pub(super) fn iter_keyword_offsets(code: &[u8], keyword: &str) -> impl Iterator<Item = usize> {
    iter_top_level_offsets(code).filter(move |&offset| {
        let rest = code[offset..].strip_prefix(keyword.as_bytes());
        code[..offset].last().is_some_and(u8::is_ascii_whitespace)
            && rest.is_some_and(|rest| rest.first().is_none_or(|&byte| !is_name_byte(byte)))
    })
}

pub(super) fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}
