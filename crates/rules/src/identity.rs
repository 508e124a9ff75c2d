//! Identifies a finding independently of its position and of the formatting of its code.

use ast_find_source::Span;
use xxhash_rust::xxh3::xxh3_64;

/// Bounds the time for nested matches.
const MAX_CONTENT_BYTES: usize = 2048;
const MAX_HEAD_BYTES: usize = 40;
const CONTEXT_BYTES: usize = 24;
/// A match with more significant bytes is identified by its head.
const MAX_SHORT_BYTES: usize = 80;

/// Hashes of the significant bytes of a match: all but those that a formatter may add, remove or exchange.
#[derive(Clone, Copy)]
pub struct Identity {
    pub(crate) content: u64,
    /// The text before the first bracket or colon, such as `def load` or `try`.
    pub(crate) head: u64,
    /// The text on both sides.
    pub(crate) context: u64,
    is_long: bool,
    has_many_lines: bool,
}

fn is_significant(byte: &u8) -> bool {
    !byte.is_ascii_whitespace() && !b"\"'`,;()\\".contains(byte)
}

fn collect_significant<'a>(bytes: impl Iterator<Item = &'a u8>, max_len: usize) -> Vec<u8> {
    // The outer limit bounds the time for long runs of insignificant bytes.
    bytes.take(64 * max_len).copied().filter(is_significant).take(max_len).collect()
}

impl Identity {
    /// Computes the identity of the match at `span` in `text`.
    pub fn new(text: &[u8], span: Span) -> Identity {
        let (before, matched, after) = (&text[..span.start as usize], span.slice(text), &text[span.end as usize..]);
        let content = collect_significant(matched.iter(), MAX_CONTENT_BYTES);
        let mut head_bytes = matched.iter().skip_while(|byte| !is_significant(byte));
        let head_bytes = head_bytes.next().into_iter().chain(head_bytes.take_while(|byte| !b"({[:".contains(byte)));
        let context =
            [collect_significant(before.iter().rev(), CONTEXT_BYTES), collect_significant(after.iter(), CONTEXT_BYTES)];
        Identity {
            content: xxh3_64(&content),
            head: xxh3_64(&collect_significant(head_bytes, MAX_HEAD_BYTES)),
            context: xxh3_64(&context.join(&0)),
            is_long: content.len() > MAX_SHORT_BYTES,
            has_many_lines: matched.iter().take(MAX_CONTENT_BYTES).filter(|&&byte| byte == b'\n').count() > 1,
        }
    }

    /// Returns the key that matches with the same fingerprint share, apart from their rule and their ordinal.
    pub fn key(&self) -> u64 {
        if self.is_long { self.head } else { self.content }
    }

    /// Returns the fingerprint of a finding that follows `ordinal` others with the same rule and key in its file.
    pub fn compute_fingerprint(&self, rule_id: &str, ordinal: u32) -> [u8; 16] {
        let input = [&self.key().to_le_bytes()[..], &ordinal.to_le_bytes(), rule_id.as_bytes()].concat();
        blake3::hash(&input).as_bytes().as_chunks().0[0]
    }

    /// Returns whether the match remains the same finding after an edit behind its head.
    pub(crate) fn allows_edits(&self) -> bool {
        self.is_long || self.has_many_lines
    }
}
