//! Measures how much of each block's text also occurs in other blocks and in the page metadata.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::blocks::{Block, compute_ratio};
use super::tokens::split_words;
use crate::html::Metadata;

const SHINGLE_SIZE: usize = 4;
/// Only the first words of a block are compared.
const MAX_WORDS: usize = 48;
/// Shorter words are mostly function words.
const MIN_KEYWORD_BYTES: usize = 4;

/// Shares of a block's shingles or words, from 0 to 1.
#[derive(Clone, Copy)]
pub struct Overlap {
    pub earlier_blocks: f32,
    pub later_blocks: f32,
    pub descriptions: f32,
    pub title: f32,
}

pub fn compute_overlaps(blocks: &[Block], metadata: &Metadata) -> Vec<Overlap> {
    let title = metadata.title.as_deref().unwrap_or_default();
    let keywords: FxHashSet<u64> =
        split_words(title).filter(|word| word.len() >= MIN_KEYWORD_BYTES).map(hash_word).collect();
    let mut description_shingles = FxHashSet::default();
    for description in &metadata.descriptions {
        description_shingles.extend(hash_shingles(&split_words(description).map(hash_word).collect::<Vec<_>>()));
    }
    let block_words: Vec<Vec<u64>> =
        blocks.iter().map(|block| split_words(&block.text).take(MAX_WORDS).map(hash_word).collect()).collect();
    // The indices of the first and last block that contain each shingle.
    let mut occurrences: FxHashMap<u64, (usize, usize)> = FxHashMap::default();
    for (index, words) in block_words.iter().enumerate() {
        for shingle in hash_shingles(words) {
            occurrences.entry(shingle).or_insert((index, index)).1 = index;
        }
    }
    let compute_overlap = |(index, words): (usize, &Vec<u64>)| {
        let [mut shingle_count, mut earlier_count, mut later_count, mut description_count] = [0; 4];
        for shingle in hash_shingles(words) {
            let (first, last) = occurrences[&shingle];
            shingle_count += 1;
            earlier_count += u32::from(first < index);
            later_count += u32::from(last > index);
            description_count += u32::from(description_shingles.contains(&shingle));
        }
        let keyword_count = words.iter().filter(|word| keywords.contains(word)).count();
        Overlap {
            earlier_blocks: compute_ratio(earlier_count, shingle_count),
            later_blocks: compute_ratio(later_count, shingle_count),
            descriptions: compute_ratio(description_count, shingle_count),
            title: compute_ratio(keyword_count as u32, words.len() as u32),
        }
    };
    block_words.iter().enumerate().map(compute_overlap).collect()
}

/// Hashes a prefix of `word` without ASCII case, as an approximation of its stem.
fn hash_word(word: &str) -> u64 {
    word.bytes().take(6).fold(0, |hash, byte| (hash << 8) | u64::from(byte.to_ascii_lowercase()))
}

/// A text shorter than `SHINGLE_SIZE` words is one shingle.
fn hash_shingles(words: &[u64]) -> impl Iterator<Item = u64> {
    words.windows(words.len().clamp(1, SHINGLE_SIZE)).map(|shingle| FxBuildHasher.hash_one(shingle))
}
