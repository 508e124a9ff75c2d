//! The cache file of one source directory. Entries are appended; the file is compacted only when mostly stale.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use ast_find_source::Encoding;
use bstr::ByteSlice;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::entry::Section;
use super::{Entry, SUFFIX, Session, build_private_open_options, segment};
use crate::sync::lock_ignoring_poison;

const MAX_PENDING_BYTES: usize = 4 << 20;
const MAX_SEGMENTS: usize = 12;
/// Minimum interval between mtime updates of a shard in use. Eviction is ordered by mtime.
const TOUCH_INTERVAL: Duration = Duration::from_secs(3600);

pub(crate) struct Shard {
    session: Arc<Session>,
    pub source_directory: PathBuf,
    path: PathBuf,
    seed: u64,
    stored: StoredShard,
    pending: Mutex<PendingWrites>,
}

#[derive(Default)]
struct StoredShard {
    file: Option<File>,
    file_len: u64,
    segments: Vec<Vec<u8>>,
    /// Maps the hash of a file name to the location of that file's latest entry.
    entry_offsets: FxHashMap<u64, EntryOffset>,
    /// Whether the file ends in corrupt data, which would make appended segments unreachable.
    is_corrupt: bool,
}

#[derive(Clone, Copy)]
struct EntryOffset {
    segment_index: usize,
    entry_offset: usize,
    data_offset: u64,
    byte_count: u64,
}

#[derive(Default)]
struct PendingWrites {
    entries: Vec<u8>,
    data: Vec<u8>,
    has_saved: bool,
}

impl StoredShard {
    fn load(path: &Path, seed: u64) -> StoredShard {
        let opened = File::open(path).and_then(|file| Ok((file.metadata()?, file)));
        let Ok((metadata, file)) = opened else { return StoredShard::default() };
        if metadata.modified().ok().and_then(|time| time.elapsed().ok()).is_some_and(|age| age > TOUCH_INTERVAL) {
            let _ = file.set_modified(SystemTime::now());
        }
        let mut stored = StoredShard { file_len: metadata.len(), ..StoredShard::default() };
        let mut offset = 0;
        while let Some((entries, data_start)) = segment::read_segment(&file, metadata.len(), offset, seed) {
            offset = data_start;
            let mut rest = &entries[..];
            while let (entry_offset, Some(entry)) = (entries.len() - rest.len(), segment::take_entry(&mut rest)) {
                let bytes = (entries.len() - rest.len() - entry_offset) as u64 + entry.data_len();
                let location = EntryOffset {
                    segment_index: stored.segments.len(),
                    entry_offset,
                    data_offset: offset,
                    byte_count: bytes,
                };
                offset += entry.data_len();
                // The lengths are later used to allocate and write buffers, so validate them against the file size.
                if offset <= metadata.len() {
                    stored.entry_offsets.insert(xxh3_64(entry.name), location);
                }
            }
            stored.segments.push(entries);
        }
        StoredShard { is_corrupt: offset != metadata.len(), file: Some(file), ..stored }
    }

    fn decode_entry_at(&self, location: EntryOffset) -> Option<Entry<'_>> {
        segment::take_entry(&mut &self.segments[location.segment_index][location.entry_offset..])
    }

    /// Reads `section`, which starts at `offset` in the data of `entry`.
    fn read_section(&self, entry: &Entry<'_>, section: Section, offset: u32) -> Option<Vec<u8>> {
        let offset = self.entry_offsets.get(&xxh3_64(entry.name))?.data_offset + u64::from(offset);
        let bytes = segment::read_bytes_at(self.file.as_ref()?, offset, section.len as usize).ok()?;
        (xxh3_64(&bytes) == section.hash).then_some(bytes)
    }

    fn is_mostly_stale(&self) -> bool {
        let live_bytes: u64 = self.entry_offsets.values().map(|location| location.byte_count).sum();
        self.segments.len() > MAX_SEGMENTS + (live_bytes as usize / MAX_PENDING_BYTES)
            || self.file_len > live_bytes + live_bytes / 2 + 256
    }
}

impl Shard {
    /// `prefix` names the kind of data. Each `encoding` has its own file, because the data depends on the decoded text.
    pub fn open(
        session: &Arc<Session>,
        prefix: &str,
        source_directory: &Path,
        encoding: Option<&'static Encoding>,
    ) -> Shard {
        let path =
            session.cache.build_file_path(&[prefix, encoding.map_or("", Encoding::name)].concat(), source_directory);
        let seed = xxh3_64_with_seed(source_directory.as_os_str().as_encoded_bytes(), session.version);
        let stored = StoredShard::load(&path, seed);
        Shard {
            session: session.clone(),
            source_directory: source_directory.to_owned(),
            path,
            seed,
            stored,
            pending: Mutex::default(),
        }
    }

    pub fn find_entry(&self, name: &[u8]) -> Option<Entry<'_>> {
        self.stored.decode_entry_at(*self.stored.entry_offsets.get(&xxh3_64(name))?).filter(|entry| entry.name == name)
    }

    pub fn read_facts(&self, entry: &Entry<'_>) -> Option<Vec<u8>> {
        self.stored.read_section(entry, entry.facts, 0)
    }

    pub fn read_tree(&self, entry: &Entry<'_>) -> Option<Vec<u8>> {
        self.stored.read_section(entry, entry.tree, entry.facts.len)
    }

    pub fn add_entry(&self, entry: Entry<'_>, facts: &[u8]) {
        self.add_entry_with_tree(entry, facts, &[]);
    }

    pub fn add_entry_with_tree(&self, entry: Entry<'_>, facts: &[u8], tree: &[u8]) {
        let entry = Entry { facts: Section::new(facts), tree: Section::new(tree), ..entry };
        let mut pending = lock_ignoring_poison(&self.pending);
        segment::push_entry(&mut pending.entries, &entry);
        pending.data.extend_from_slice(facts);
        pending.data.extend_from_slice(tree);
        if pending.entries.len() + pending.data.len() > MAX_PENDING_BYTES {
            let _ = self.flush_pending(&mut pending);
        }
    }

    fn flush_pending(&self, pending: &mut PendingWrites) -> io::Result<()> {
        let PendingWrites { entries, data, has_saved } =
            std::mem::replace(pending, PendingWrites { has_saved: true, ..PendingWrites::default() });
        if self.stored.is_corrupt && !has_saved {
            self.compact_file(&self.stored)?;
        }
        let bytes = [segment::encode_header_and_entries(&entries, self.seed), data].concat();
        self.session.bytes_written.fetch_add(bytes.len() as u64, Ordering::Relaxed);
        // Use a single write so that appends from concurrent processes do not interleave.
        build_private_open_options().append(true).open(&self.path)?.write_all(&bytes)
    }

    /// Rewrites the shard with only the latest entry of each source file that still exists.
    fn compact_file(&self, stored: &StoredShard) -> io::Result<()> {
        let exists =
            |entry: &Entry<'_>| entry.name.to_path().is_ok_and(|name| self.source_directory.join(name).exists());
        let live_entries: Vec<_> = stored
            .entry_offsets
            .values()
            .filter_map(|&location| stored.decode_entry_at(location))
            .filter(exists)
            .collect();
        let mut entries = Vec::new();
        live_entries.iter().for_each(|entry| segment::push_entry(&mut entries, entry));
        let mut writer =
            BufWriter::new(tempfile::Builder::new().suffix(SUFFIX).tempfile_in(&self.session.cache.directory)?);
        writer.write_all(&segment::encode_header_and_entries(&entries, self.seed))?;
        for entry in &live_entries {
            for (section, offset) in [(entry.facts, 0), (entry.tree, entry.facts.len)] {
                let bytes = stored.read_section(entry, section, offset);
                writer.write_all(&bytes.unwrap_or_else(|| vec![0; section.len as usize]))?;
            }
        }
        writer.into_inner()?.persist(&self.path)?;
        Ok(())
    }
}

impl Drop for Shard {
    fn drop(&mut self) {
        let mut pending = lock_ignoring_poison(&self.pending);
        if !pending.entries.is_empty() && self.flush_pending(&mut pending).is_ok() && self.stored.file.is_some() {
            let reloaded = StoredShard::load(&self.path, self.seed);
            if reloaded.is_mostly_stale() {
                let _ = self.compact_file(&reloaded);
            }
        }
    }
}

#[test]
fn ignores_entry_with_facts_past_end_of_file() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let fingerprint = super::Fingerprint::new(&file.path().metadata().unwrap(), SystemTime::now());
    let valid_entry = Entry { facts: Section::new(&[0]), ..Entry::new(b"a", fingerprint, 0, Some(0)) };
    let mut entries = Vec::new();
    segment::push_entry(&mut entries, &valid_entry);
    segment::push_entry(&mut entries, &Entry { name: b"b", tree: Section { len: u32::MAX, hash: 0 }, ..valid_entry });
    std::fs::write(&file, [segment::encode_header_and_entries(&entries, 0), vec![0]].concat()).unwrap();
    let stored = StoredShard::load(file.path(), 0);
    assert!(stored.is_corrupt);
    assert_eq!(stored.entry_offsets.into_keys().collect::<Vec<_>>(), [xxh3_64(b"a")]);
}
