//! Language-independent token boundaries.

use std::cmp::Reverse;
use std::ops::Range;

use bstr::ByteSlice;

use super::normalize::is_space;

/// Two-character operators. `>>` is excluded because it also closes nested generic arguments.
const OPERATORS: [&[u8]; 24] = [
    b"==", b"!=", b"<=", b">=", b"+=", b"-=", b"*=", b"/=", b"%=", b"&=", b"|=", b"^=", b":=", b"&&", b"||", b"++",
    b"--", b"->", b"=>", b"::", b"**", b"<<", b"??", b"//",
];

fn is_word_char(c: char) -> bool {
    // The scripts from Thai to Myanmar, and Chinese and Japanese, do not separate words with spaces.
    let is_unspaced = matches!(c, '\u{e00}'..='\u{109f}' | '\u{3040}'..='\u{9fff}');
    (ast_find_source::is_word_char(c) && !is_unspaced) || matches!(c, '\u{300}'..='\u{36f}')
}

/// Returns whether either end of `range` is inside a word, a number or an operator.
pub(super) fn splits_token(text: &[u8], range: &Range<usize>) -> bool {
    [range.start, range.end].into_iter().any(|offset| is_inside_token(&text[..offset], &text[offset..]))
}

fn is_inside_token(before: &[u8], after: &[u8]) -> bool {
    match (before, after) {
        ([], _) | (_, []) => false,
        // The letter of an escape sequence is not part of the following word.
        ([.., b'\\', b'n' | b'r' | b't'], _) => false,
        ([.., b'0'..=b'9'], [b'.', b'0'..=b'9', ..]) | ([.., b'0'..=b'9', b'.'], [b'0'..=b'9', ..]) => true,
        ([.., left], [right, ..]) if OPERATORS.contains(&&[*left, *right][..]) => true,
        _ => {
            // An invalid UTF-8 byte adjacent to a word is most likely a letter in a legacy encoding.
            let adjacent_chars = [bstr::decode_last_utf8(before).0, bstr::decode_utf8(after).0];
            adjacent_chars.into_iter().all(|c| c.is_none_or(is_word_char))
        }
    }
}

/// Splits `line` into words, whitespace runs and single other characters.
pub(super) fn split_tokens(line: &[u8]) -> Vec<&[u8]> {
    let chars: Vec<_> = line.char_indices().collect();
    chars
        .chunk_by(|a, b| is_word_char(a.2) && is_word_char(b.2) || is_space(a.2) && is_space(b.2))
        .map(|run| &line[run[0].0..run[run.len() - 1].1])
        .collect()
}

/// Returns the `count` longest distinct ASCII words in `text`. Whitespace and typography drift cannot alter them.
pub(super) fn find_longest_words(text: &[u8], count: usize) -> Vec<&[u8]> {
    let words = text.split(|byte| !ast_find_source::is_word_byte(*byte));
    let mut words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    words.sort_unstable_by_key(|&word| (Reverse(word.len()), word));
    words.dedup();
    words.truncate(count);
    words
}
