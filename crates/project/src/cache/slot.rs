//! Reads and updates the cache entry of one file.

use std::borrow::Cow;

use xxhash_rust::xxh3::xxh3_64;

use super::{Entry, Fingerprint, Shard, build_word_filter};

/// The encoded facts and tree of a file's code.
#[derive(Default)]
pub(crate) struct CodeData {
    /// The index of the code's language.
    pub language: Option<u8>,
    pub facts: Vec<u8>,
    /// Empty if the tree is not stored.
    pub tree: Vec<u8>,
}

/// The cache state of one file.
pub(crate) struct CacheSlot<'a> {
    shard: &'a Shard,
    /// The existing entry, if its content hash matches the bytes just read.
    entry: Option<Entry<'a>>,
    fingerprint: Fingerprint,
    content_hash: u64,
    pub can_write: bool,
    pub new_data: Option<CodeData>,
    /// See [`Entry::exceeded_budget_mib`].
    pub exceeded_budget_mib: u32,
}

impl<'a> CacheSlot<'a> {
    /// `entry` is the file's stored entry, and `fingerprint` and `bytes` are the file's current state.
    pub fn new(
        shard: &'a Shard,
        entry: Option<Entry<'a>>,
        fingerprint: Fingerprint,
        bytes: &[u8],
        can_write: bool,
    ) -> CacheSlot<'a> {
        let content_hash = xxh3_64(bytes);
        let entry = entry.filter(|entry| entry.content_hash == content_hash);
        let exceeded_budget_mib = entry.map_or(0, |entry| entry.exceeded_budget_mib);
        CacheSlot { shard, entry, fingerprint, content_hash, can_write, new_data: None, exceeded_budget_mib }
    }

    pub fn read_cached_facts(&self, language: u8) -> Option<Vec<u8>> {
        self.shard.read_facts(&self.entry.filter(|entry| entry.language == Some(language))?)
    }

    /// Returns the tree that belongs to the result of [`CacheSlot::read_cached_facts`].
    pub fn read_cached_tree(&self) -> Option<Vec<u8>> {
        self.shard.read_tree(&self.entry?)
    }

    pub fn save_entry(self, name: &[u8], text: &[u8]) {
        let CacheSlot { shard, entry, fingerprint, content_hash, can_write, new_data, exceeded_budget_mib } = self;
        let is_current =
            |entry: Entry<'_>| entry.fingerprint == fingerprint && entry.exceeded_budget_mib == exceeded_budget_mib;
        if !can_write || (new_data.is_none() && entry.is_some_and(is_current)) {
            return;
        }
        let word_filter =
            entry.map_or_else(|| Cow::Owned(build_word_filter(text)), |entry| Cow::Borrowed(entry.word_filter));
        let read_stored = |entry: Entry<'_>| {
            let tree = shard.read_tree(&entry).unwrap_or_default();
            Some(CodeData { language: entry.language, facts: shard.read_facts(&entry)?, tree })
        };
        let CodeData { language, facts, tree } = new_data.or_else(|| read_stored(entry?)).unwrap_or_default();
        shard.add_entry_with_tree(
            Entry {
                word_filter: &word_filter,
                exceeded_budget_mib,
                ..Entry::new(name, fingerprint, content_hash, language)
            },
            &facts,
            &tree,
        );
    }
}
