//! The retained state of one directory. A change replaces its snapshot, so running requests read theirs without a lock.

use std::ffi::OsStr;
use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use ast_find_grammars::Language;
use rustc_hash::FxHashSet;

use super::inotify::{FileSystem, WatchId};
use crate::listing::{ListedEntry, Listing};
use crate::sync::lock_ignoring_poison;

pub(crate) struct WatchedDirectory {
    /// Canonical. A directory that is renamed gets a new `WatchedDirectory`.
    pub(super) path: PathBuf,
    pub(super) watch_id: WatchId,
    pub(super) file_system: FileSystem,
    /// Set once changes are no longer applied to this directory.
    is_removed: AtomicBool,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    snapshot: Option<Arc<Snapshot>>,
    is_outdated: bool,
    /// The entries of `snapshot` whose retained data is stale.
    changed_indexes: FxHashSet<usize>,
}

/// A listing, and the data that requests have added to its entries.
pub(crate) struct Snapshot {
    pub listing: Listing,
    entry_data: Box<[OnceLock<EntryData>]>,
    /// Whether each entry is ignored, with the fingerprint of the rules that were last applied.
    ignored_flags: Mutex<Option<(u64, Arc<[bool]>)>>,
}

#[derive(Clone)]
enum EntryData {
    Subdirectory(Arc<WatchedDirectory>),
    File(FileSummary),
}

/// What a request needs in order to exclude a file without a system call.
#[derive(Clone)]
pub(crate) struct FileSummary {
    /// From the name or the shebang line. If `None`, `word_filter` is empty.
    pub language: Option<&'static Language>,
    pub byte_count: u64,
    pub word_filter: Arc<[u8]>,
}

impl WatchedDirectory {
    pub(super) fn new(path: PathBuf, watch_id: WatchId, file_system: FileSystem) -> WatchedDirectory {
        WatchedDirectory { path, watch_id, file_system, is_removed: AtomicBool::new(false), state: Mutex::default() }
    }

    pub(super) fn is_removed(&self) -> bool {
        self.is_removed.load(Ordering::Acquire)
    }

    /// Discards the snapshot, and returns its subdirectories.
    pub(super) fn mark_removed(&self) -> Vec<Arc<WatchedDirectory>> {
        self.is_removed.store(true, Ordering::Release);
        let Some(snapshot) = std::mem::take(&mut *lock_ignoring_poison(&self.state)).snapshot else {
            return Vec::new();
        };
        (0..snapshot.entry_data.len()).filter_map(|index| snapshot.get_subdirectory(index)).cloned().collect()
    }

    /// Records that the entry `name` was created, deleted or modified.
    pub(super) fn invalidate_entry(&self, name: &OsStr) {
        let State { snapshot, is_outdated, changed_indexes } = &mut *lock_ignoring_poison(&self.state);
        *is_outdated = true;
        if let Some(snapshot) = snapshot {
            changed_indexes.extend([false, true].into_iter().filter_map(|it| snapshot.listing.find_index(name, it)));
        }
    }

    /// Returns the current snapshot. After a change it lists the directory again, and keeps unchanged entries' data.
    pub fn load_snapshot(&self) -> io::Result<Arc<Snapshot>> {
        let mut state = lock_ignoring_poison(&self.state);
        if !state.is_outdated
            && let Some(snapshot) = &state.snapshot
        {
            return Ok(snapshot.clone());
        }
        let mut listing = Listing::read(&self.path, false)?;
        listing.entries.shrink_to_fit();
        let find_unchanged_data = |entry: &ListedEntry| {
            let previous = state.snapshot.as_ref()?;
            let index = previous.listing.find_index(&entry.name, entry.file_type.is_dir())?;
            (!state.changed_indexes.contains(&index)).then(|| previous.entry_data[index].clone())
        };
        let entry_data = listing.entries.iter().map(|entry| find_unchanged_data(entry).unwrap_or_default()).collect();
        let snapshot = Arc::new(Snapshot { listing, entry_data, ignored_flags: Mutex::default() });
        *state = State { snapshot: Some(snapshot.clone()), ..State::default() };
        Ok(snapshot)
    }
}

impl Snapshot {
    /// Creates a snapshot of a directory that is not watched. It retains no data for its entries.
    pub fn from_listing(listing: Listing) -> Snapshot {
        Snapshot { listing, entry_data: Box::default(), ignored_flags: Mutex::default() }
    }

    pub fn get_summary(&self, index: usize) -> Option<&FileSummary> {
        match self.entry_data.get(index)?.get()? {
            EntryData::File(summary) => Some(summary),
            EntryData::Subdirectory(_) => None,
        }
    }

    pub(super) fn get_subdirectory(&self, index: usize) -> Option<&Arc<WatchedDirectory>> {
        match self.entry_data.get(index)?.get()? {
            EntryData::Subdirectory(directory) => Some(directory),
            EntryData::File(_) => None,
        }
    }

    pub(super) fn set_summary(&self, index: usize, summary: FileSummary) {
        self.entry_data[index].get_or_init(|| EntryData::File(summary));
    }

    pub(super) fn set_subdirectory(&self, index: usize, directory: Arc<WatchedDirectory>) {
        self.entry_data[index].get_or_init(|| EntryData::Subdirectory(directory));
    }

    /// Returns the result of `is_ignored` for each entry. `rules_fingerprint` must identify `is_ignored`.
    pub fn load_ignored_flags(&self, rules_fingerprint: u64, is_ignored: impl Fn(&ListedEntry) -> bool) -> Arc<[bool]> {
        let mut memo = lock_ignoring_poison(&self.ignored_flags);
        memo.take_if(|(fingerprint, _)| *fingerprint != rules_fingerprint);
        memo.get_or_insert_with(|| (rules_fingerprint, self.listing.entries.iter().map(is_ignored).collect())).1.clone()
    }
}
