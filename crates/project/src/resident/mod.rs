//! Directory listings and file summaries that stay in memory between requests.
//!
//! Every retained value has a kernel watch that was added before the value was read. The kernel queues an event before
//! the system call that made the change returns, so after [`ResidentTree::open_root`] has drained the queue, no retained
//! value is stale. What cannot be watched is not retained, and is read for each request.
//!
//! Each summarized file has its own watch, because a directory's watch misses a write through a hard link elsewhere.
//! Ignore files, manifests, the targets of symbolic links and the ancestors of a search path are never retained.

mod directory;
#[cfg_attr(not(target_os = "linux"), path = "unsupported.rs")]
mod inotify;
mod symbol_table;
mod watcher;

use std::path::Path;
use std::sync::{Arc, Mutex};

pub(crate) use directory::{FileSummary, Snapshot, WatchedDirectory};
use symbol_table::SymbolTable;
use watcher::Watcher;

use crate::ignore_file::IgnoreFileCache;
use crate::sync::lock_ignoring_poison;

/// Bounds the memory for summaries to about 300 MB.
const MAX_DEFAULT_WATCHES: usize = 400_000;

/// Lets the requests of a long-running process skip the directories and files that have not changed. It changes no
/// result, and watches only local file systems of Linux. See [`crate::Files::resident_tree`].
pub struct ResidentTree {
    watcher: Mutex<Watcher>,
    pub(crate) ignore_files: IgnoreFileCache,
    pub(crate) symbols: SymbolTable,
}

/// A regular file in a watched directory.
pub(crate) struct ResidentFile {
    pub directory: Arc<WatchedDirectory>,
    pub snapshot: Arc<Snapshot>,
    pub index: usize,
}

impl ResidentTree {
    /// Creates an empty tree that uses about `max_watches` kernel watches at most, one for each directory and file.
    pub fn new(max_watches: usize) -> ResidentTree {
        let (ignore_files, symbols) = Default::default();
        ResidentTree { watcher: Mutex::new(Watcher::new(max_watches)), ignore_files, symbols }
    }

    /// Reads `AST_FIND_MAX_WATCHES`. Defaults to half of the limit that all of the user's programs share.
    pub fn from_environment() -> ResidentTree {
        let configured_limit = std::env::var("AST_FIND_MAX_WATCHES").ok().and_then(|count| count.parse().ok());
        ResidentTree::new(configured_limit.unwrap_or_else(|| MAX_DEFAULT_WATCHES.min(inotify::read_watch_limit() / 2)))
    }

    /// Applies all queued changes, and returns the directory at the canonical `path` if it can be watched.
    pub(crate) fn open_root(&self, path: &Path) -> Option<Arc<WatchedDirectory>> {
        let mut watcher = lock_ignoring_poison(&self.watcher);
        watcher.apply_changes();
        watcher.watch_directory(path)
    }

    /// Returns the subdirectory at `index` in `snapshot`, a snapshot of `parent`, if it can be watched.
    pub(crate) fn open_subdirectory(
        &self,
        parent: &WatchedDirectory,
        snapshot: &Snapshot,
        index: usize,
    ) -> Option<Arc<WatchedDirectory>> {
        match snapshot.get_subdirectory(index) {
            Some(child) if !child.is_removed() => return Some(child.clone()),
            // Only a new snapshot can refer to the replacement.
            Some(_) => parent.invalidate_entry(&snapshot.listing.entries[index].name),
            None => {}
        }
        let path = parent.path.join(&*snapshot.listing.entries[index].name);
        let child = lock_ignoring_poison(&self.watcher).watch_directory(&path)?;
        snapshot.set_subdirectory(index, child.clone());
        Some(child)
    }

    /// Watches `file`, and then retains the result of `summarize`, which receives the file's metadata.
    pub(crate) fn summarize_file(
        &self,
        file: &ResidentFile,
        summarize: impl FnOnce(&std::fs::Metadata) -> Option<FileSummary>,
    ) {
        let name = &*file.snapshot.listing.entries[file.index].name;
        let path = file.directory.path.join(name);
        if lock_ignoring_poison(&self.watcher).watch_file(&file.directory, name, &path)
            && let Ok(metadata) = path.symlink_metadata()
            && file.directory.file_system.reports_changes_of(&path, &metadata)
            && let Some(summary) = summarize(&metadata)
        {
            file.snapshot.set_summary(file.index, summary);
        }
    }
}

impl std::fmt::Debug for ResidentTree {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("ResidentTree").finish_non_exhaustive()
    }
}
