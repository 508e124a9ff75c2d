//! The characters of an identifier, independent of the language.
//!
//! A *word* consists of letters, digits and `_`. An *identifier* may also contain `$`. Each class has a predicate for
//! decoded text and one for bytes. The byte predicates approximate non-ASCII text in opposite directions.

/// Returns whether `c` is a letter, a digit or `_`.
#[inline]
pub fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Like [`is_word_char`], but rejects every non-ASCII byte, so a test for a word boundary has no false negatives.
#[inline]
pub const fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// Returns whether `c` is a word character or `$`.
#[inline]
pub fn is_identifier_char(c: char) -> bool {
    is_word_char(c) || c == '$'
}

/// Like [`is_identifier_char`], but accepts every non-ASCII byte, so a lexer never splits an identifier.
#[inline]
pub const fn is_identifier_byte(byte: u8) -> bool {
    is_word_byte(byte) || byte == b'$' || !byte.is_ascii()
}
