//! A Bloom filter of a file's words, used to skip a file without opening it.

use ast_find_source::is_word_byte;
use bstr::ByteSlice;
use rustc_hash::FxHashSet;

/// Gives a false positive rate of about 1 in 700, so a search for 100 names still skips most files.
const BITS_PER_WORD: usize = 14;
const PROBE_COUNT: u32 = 7;
/// Bounds the memory for building a filter to about 14 MB.
const MAX_DISTINCT_WORDS: usize = 800_000;
/// Added to the words of a file that is not UTF-8. Equals no word, because it has a space.
const INVALID_UTF8_MARKER: &[u8] = b"invalid UTF-8";

/// The hash of a word, for lookups in a file's word filter.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct WordHash(u64);

impl WordHash {
    /// Hashes `word`, which must consist of word bytes.
    pub fn new(word: &[u8]) -> WordHash {
        WordHash(xxhash_rust::xxh3::xxh3_64(word))
    }

    fn compute_probes(self, filter_len: usize) -> impl Iterator<Item = (usize, u8)> {
        let (first, step) = (self.0 as u32, (self.0 >> 32) as u32);
        let bit = move |probe_index: u32| {
            (u64::from(first.wrapping_add(step.wrapping_mul(probe_index))) * (8 * filter_len as u64)) >> 32
        };
        (0..PROBE_COUNT).map(bit).map(|bit| (bit as usize / 8, 1 << (bit % 8)))
    }

    /// Returns `false` only if the file of `filter` does not contain the word.
    pub fn is_possibly_in(self, filter: &[u8]) -> bool {
        self.compute_probes(filter.len()).all(|(byte, bit)| filter.get(byte).is_none_or(|byte| byte & bit != 0))
    }
}

pub(crate) fn may_have_invalid_utf8(filter: &[u8]) -> bool {
    WordHash::new(INVALID_UTF8_MARKER).is_possibly_in(filter)
}

/// Returns an empty filter, which admits every word, if `text` has more than `MAX_DISTINCT_WORDS`.
pub(crate) fn build_word_filter(text: &[u8]) -> Vec<u8> {
    let mut words = FxHashSet::default();
    if !text.is_utf8() {
        words.insert(WordHash::new(INVALID_UTF8_MARKER));
    }
    for word in text.split(|&byte| !is_word_byte(byte)).filter(|word| !word.is_empty()) {
        if words.insert(WordHash::new(word)) && words.len() > MAX_DISTINCT_WORDS {
            return Vec::new();
        }
    }
    let mut filter = vec![0; words.len() * BITS_PER_WORD / 8 + 1];
    for word in words {
        for (byte, bit) in word.compute_probes(filter.len()) {
            filter[byte] |= bit;
        }
    }
    filter
}
