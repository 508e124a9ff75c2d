//! The cache entry for one source file, and the fingerprint that validates the entry.

use std::fs::Metadata;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Entry<'a> {
    pub name: &'a [u8],
    pub fingerprint: Fingerprint,
    /// Hash of the file's bytes. Cached facts are used only if the current bytes have the same hash.
    #[serde(with = "postcard::fixint::le")]
    pub content_hash: u64,
    /// Bloom filter of the words in the file.
    pub word_filter: &'a [u8],
    /// Index of the language of the cached facts, or `None` if no facts are cached.
    pub language: Option<u8>,
    /// The largest memory budget, in MiB, within which the facts could not be extracted. 0 if no attempt has failed.
    pub exceeded_budget_mib: u32,
    /// Follows `facts`. It is read separately, because most searches do not need it.
    pub tree: Section,
    pub facts: Section,
}

/// The length and the checksum of one part of an entry's data.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Section {
    pub len: u32,
    #[serde(with = "postcard::fixint::le")]
    pub hash: u64,
}

impl Section {
    pub fn new(bytes: &[u8]) -> Section {
        Section { len: bytes.len() as u32, hash: xxhash_rust::xxh3::xxh3_64(bytes) }
    }
}

impl<'a> Entry<'a> {
    /// Creates an entry with no word filter. [`super::Shard::add_entry`] fills in the sections.
    pub fn new(name: &'a [u8], fingerprint: Fingerprint, content_hash: u64, language: Option<u8>) -> Entry<'a> {
        let (word_filter, exceeded_budget_mib, tree, facts) = Default::default();
        Entry { name, fingerprint, content_hash, word_filter, language, exceeded_budget_mib, tree, facts }
    }

    /// Returns the total length of the sections.
    pub fn data_len(&self) -> u64 {
        u64::from(self.facts.len) + u64::from(self.tree.len)
    }
}

/// A hash of a file's metadata at the time the file was read.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Fingerprint {
    #[serde(with = "postcard::fixint::le")]
    hash: u64,
    /// Whether the file was old enough that any later write must change its timestamps. Otherwise a write within the
    /// same file system clock tick would leave the metadata unchanged.
    pub is_stable: bool,
}

impl Fingerprint {
    /// `now` must be sampled before the file is read.
    pub fn new(metadata: &Metadata, now: SystemTime) -> Fingerprint {
        let since_epoch = |time: SystemTime| time.duration_since(UNIX_EPOCH).unwrap_or_default();
        let modified = metadata.modified().map(since_epoch).unwrap_or_default();
        #[cfg(unix)]
        let (changed, inode) = {
            use std::os::unix::fs::MetadataExt;
            (Duration::new(metadata.ctime() as u64, metadata.ctime_nsec() as u32), metadata.ino())
        };
        // Without ctime, a restored mtime would hide an edit, so the content hash is always compared.
        #[cfg(not(unix))]
        let (changed, inode) = (Duration::MAX, 0);
        let parts = [metadata.len(), inode, modified.as_nanos() as u64, changed.as_nanos() as u64];
        let clock_resolution =
            if changed.subsec_nanos() == 0 { Duration::from_secs(3) } else { Duration::from_millis(100) };
        Fingerprint {
            hash: xxhash_rust::xxh3::xxh3_64(parts.map(u64::to_le_bytes).as_flattened()),
            is_stable: changed.saturating_add(clock_resolution) < since_epoch(now),
        }
    }
}
