//! Finds many whole words in one pass. Unlike an automaton, it does no work for an occurrence inside another word.

use std::ops::ControlFlow;

use ast_find_source::is_word_byte;
use rustc_hash::FxHashMap;

const SIGNATURE_BITS: u32 = 16;

pub(super) struct WordTable {
    indexes: FxHashMap<Box<[u8]>, usize>,
    /// A bit set of the words' signatures, which rejects most other words without hashing them.
    signatures: Box<[u64; 1 << (SIGNATURE_BITS - 6)]>,
}

/// `word` must not be empty.
fn compute_signature(word: &[u8]) -> usize {
    let sample = u32::from_le_bytes([word[0], word[word.len() / 2], word[word.len() - 1], word.len() as u8]);
    (sample.wrapping_mul(0x9e37_79b1) >> (32 - SIGNATURE_BITS)) as usize
}

/// Returns a mask with one bit for each word byte in `chunk`, which has at most 64 bytes.
fn compute_word_mask(chunk: &[u8]) -> u64 {
    let mut flags = [0; 64];
    flags.iter_mut().zip(chunk).for_each(|(flag, &byte)| *flag = is_word_byte(byte).into());
    // The multiplication gathers the lowest bit of each byte in the highest byte.
    let gather_bits = |group: &[u8; 8]| u64::from_le_bytes(*group).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks().0.iter().rev().fold(0, |mask, group| mask << 8 | gather_bits(group))
}

impl WordTable {
    /// `words` are distinct, and each consists of at least one word byte.
    pub fn new<'a>(words: impl Iterator<Item = &'a [u8]>) -> WordTable {
        let mut table = WordTable { indexes: FxHashMap::default(), signatures: Box::new([0; _]) };
        for (index, word) in words.enumerate() {
            let signature = compute_signature(word);
            table.signatures[signature / 64] |= 1 << (signature % 64);
            table.indexes.insert(word.into(), index);
        }
        table
    }

    /// Calls `visit` with the start offset and the word's index for each occurrence in `text`, in order.
    pub fn visit_occurrences(
        &self,
        text: &[u8],
        mut visit: impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        // The start offset of the word that the previous chunk ends in.
        let mut open_start = None;
        for base in (0..=text.len()).step_by(64) {
            let mask = compute_word_mask(&text[base..text.len().min(base + 64)]);
            let follows_word = mask << 1 | u64::from(open_start.is_some());
            let (mut starts, mut ends) = (mask & !follows_word, !mask & follows_word);
            let take_offset = |bits: &mut u64| {
                let offset = base + bits.trailing_zeros() as usize;
                *bits &= *bits - 1;
                offset
            };
            while ends != 0 {
                let start = open_start.take().unwrap_or_else(|| take_offset(&mut starts));
                let word = &text[start..take_offset(&mut ends)];
                let signature = compute_signature(word);
                if self.signatures[signature / 64] >> (signature % 64) & 1 != 0
                    && let Some(&index) = self.indexes.get(word)
                {
                    visit(start, index)?;
                }
            }
            if starts != 0 {
                open_start = Some(take_offset(&mut starts));
            }
        }
        ControlFlow::Continue(())
    }
}

#[test]
fn finds_words_at_every_alignment() {
    let long_word = "x".repeat(150);
    let table = WordTable::new([b"ab", long_word.as_bytes()].into_iter());
    for padding in 0..130 {
        let text = format!("{}ab cab ab_ {long_word}é{long_word}x.ab", " ".repeat(padding));
        let mut found = Vec::new();
        let _ = table.visit_occurrences(text.as_bytes(), |offset, index| {
            found.push((offset, index));
            ControlFlow::Continue(())
        });
        assert_eq!(found, [(padding, 0), (padding + 11, 1), (text.len() - 2, 0)]);
    }
}
