//! Splits Rust code into the tokens that a search for crate names needs. Unlike a parse, this sees the inside of every
//! macro and attribute, and cannot fail.

use ast_find_source::is_word_byte;
use bstr::ByteSlice;

#[derive(Clone, Copy, PartialEq)]
pub enum Token<'a> {
    Identifier(&'a str),
    /// `::`
    PathSeparator,
    Punctuation(u8),
    /// The content of a string literal.
    String(&'a [u8]),
}

/// Returns the tokens of `text` with their offsets, and calls `visit_documentation` with each doc comment.
pub fn tokenize<'a>(text: &'a [u8], mut visit_documentation: impl FnMut(&'a [u8])) -> Vec<(Token<'a>, u32)> {
    let (mut tokens, mut offset) = (Vec::with_capacity(text.len() / 6), 0);
    while offset < text.len() {
        let rest = &text[offset..];
        let (token, len) = match rest {
            [b' ' | b'\n' | b'\t', ..] => (None, 1),
            [b'/', kind @ (b'/' | b'*'), ..] => {
                let len =
                    if *kind == b'/' { rest.find_byte(b'\n').unwrap_or(rest.len()) } else { measure_comment(rest) };
                if rest.get(2).is_some_and(|marker| marker == kind || *marker == b'!') {
                    visit_documentation(&rest[..len]);
                }
                (None, len)
            }
            [b'"', content @ ..] => {
                let len = measure_quoted(content, b'"');
                (Some(Token::String(&content[..len])), len + 2)
            }
            [b'\'', content @ ..] => match content.get(bstr::decode_utf8(content).1) {
                _ if content.starts_with(b"\\") => (None, measure_quoted(content, b'\'') + 2),
                Some(b'\'') => (None, bstr::decode_utf8(content).1 + 2),
                _ => (None, 1 + measure_word(content)),
            },
            [b':', b':', ..] => (Some(Token::PathSeparator), 2),
            [byte, ..] if is_word_byte(*byte) || !byte.is_ascii() => read_word(rest),
            _ => (Some(Token::Punctuation(rest[0])), 1),
        };
        tokens.extend(token.map(|token| (token, offset as u32)));
        offset += len;
    }
    tokens
}

fn measure_word(text: &[u8]) -> usize {
    text.iter().take_while(|&&byte| is_word_byte(byte) || !byte.is_ascii()).count()
}

/// Reads an identifier, a raw identifier or a raw string.
fn read_word(text: &[u8]) -> (Option<Token<'_>>, usize) {
    let (word, rest) = text.split_at(measure_word(text));
    if matches!(word, b"r" | b"br" | b"cr") {
        let hash_count = rest.iter().take_while(|&&byte| byte == b'#').count();
        if let Some(content) = rest[hash_count..].strip_prefix(b"\"") {
            let len = content.find([b"\"", &rest[..hash_count]].concat()).unwrap_or(content.len());
            return (Some(Token::String(&content[..len])), word.len() + len + 2 * (hash_count + 1));
        }
        if hash_count == 1 {
            return (None, word.len() + 1);
        }
    }
    (Some(Token::Identifier(word.to_str().unwrap_or_default())), word.len())
}

/// Returns the length of `content` before the first unescaped `quote`.
fn measure_quoted(content: &[u8], quote: u8) -> usize {
    let mut len = 0;
    while let Some(distance) = content.get(len..).and_then(|rest| memchr::memchr2(quote, b'\\', rest)) {
        if content[len + distance] == quote {
            return len + distance;
        }
        len += distance + 2;
    }
    content.len()
}

/// Returns the length of the block comment that starts `text`. Block comments nest.
fn measure_comment(text: &[u8]) -> usize {
    let (mut depth, mut len) = (1, 2);
    while depth > 0 && len < text.len() {
        let change = i32::from(text[len..].starts_with(b"/*")) - i32::from(text[len..].starts_with(b"*/"));
        (depth, len) = (depth + change, len + if change == 0 { 1 } else { 2 });
    }
    len
}
