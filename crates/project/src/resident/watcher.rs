//! Owns the kernel watches, and applies their events to the watched directories.

use std::ffi::OsStr;
use std::io;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::directory::WatchedDirectory;
use super::inotify::{FileSystem, Inotify, WatchId};

/// A directory, and the name of a file in it.
type FileLink = (Arc<WatchedDirectory>, Box<OsStr>);

pub(super) struct Watcher {
    /// `None` until the first use, and after a failure. The next [`Watcher::apply_changes`] then starts anew.
    inotify: Option<Inotify>,
    max_watches: usize,
    directories: FxHashMap<WatchId, Arc<WatchedDirectory>>,
    /// A file with hard links has one watch and several names.
    files: FxHashMap<WatchId, Vec<FileLink>>,
    /// Whether `files` may refer to a removed directory.
    has_removed_directories: bool,
}

impl Watcher {
    pub fn new(max_watches: usize) -> Watcher {
        let (inotify, directories, files, has_removed_directories) = Default::default();
        Watcher { inotify, max_watches, directories, files, has_removed_directories }
    }

    /// Invalidates everything that has changed before this call.
    pub fn apply_changes(&mut self) {
        let Some(events) = self.inotify.as_mut().and_then(Inotify::drain_events) else {
            self.remove_all_watches();
            self.inotify = (self.max_watches > 0).then(Inotify::new).flatten();
            return;
        };
        for (watch_id, name) in events {
            // A file's watch ends with its first event.
            for (directory, name) in self.files.remove(&watch_id).unwrap_or_default() {
                directory.invalidate_entry(&name);
            }
            match (self.directories.get(&watch_id), name) {
                (Some(directory), Some(name)) => directory.invalidate_entry(&name),
                // The directory itself was renamed, deleted or unmounted, or its permissions may have changed.
                (Some(directory), None) => self.remove_subtree(directory.clone()),
                (None, _) => {}
            }
        }
        if std::mem::take(&mut self.has_removed_directories) {
            self.files.retain(|&watch_id, links| {
                links.retain(|(directory, _)| !directory.is_removed());
                if let (Some(inotify), []) = (&self.inotify, &links[..]) {
                    inotify.remove_watch(watch_id);
                }
                !links.is_empty()
            });
        }
    }

    /// Returns the directory at the canonical `path`, or `None` if its changes cannot be detected.
    pub fn watch_directory(&mut self, path: &Path) -> Option<Arc<WatchedDirectory>> {
        let file_system = FileSystem::detect(path)?;
        let watch_id = self.add_watch(|inotify| inotify.watch_directory(path))?;
        match self.directories.get(&watch_id) {
            Some(directory) if directory.path == path => return Some(directory.clone()),
            // An ancestor was renamed, or the directory is mounted at two paths.
            Some(directory) => {
                directory.mark_removed();
                self.has_removed_directories = true;
            }
            // Directories may exceed the limit slightly, because no file in an unwatched directory can be watched.
            None if self.count_watches() >= self.max_watches.saturating_add(self.max_watches / 8) => {
                self.inotify.as_ref()?.remove_watch(watch_id);
                return None;
            }
            None => {}
        }
        let directory = Arc::new(WatchedDirectory::new(path.to_owned(), watch_id, file_system));
        self.directories.insert(watch_id, directory.clone());
        Some(directory)
    }

    /// Returns whether the next change of the file at `path` will invalidate the entry `name` of `directory`.
    pub fn watch_file(&mut self, directory: &Arc<WatchedDirectory>, name: &OsStr, path: &Path) -> bool {
        if directory.is_removed() || self.count_watches() >= self.max_watches {
            return false;
        }
        let Some(watch_id) = self.add_watch(|inotify| inotify.watch_file(path)) else { return false };
        let links = self.files.entry(watch_id).or_insert_with(|| Vec::with_capacity(1));
        if !links.iter().any(|(other, other_name)| Arc::ptr_eq(other, directory) && **other_name == *name) {
            links.push((directory.clone(), name.into()));
        }
        true
    }

    fn count_watches(&self) -> usize {
        self.directories.len() + self.files.len()
    }

    fn add_watch(&mut self, add: impl FnOnce(&Inotify) -> io::Result<WatchId>) -> Option<WatchId> {
        let result = add(self.inotify.as_ref()?);
        // The user's limit is reached, so other programs cannot add a watch either until some are released.
        if result.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::StorageFull) {
            self.max_watches = self.count_watches() / 2;
            self.remove_all_watches();
        }
        result.ok()
    }

    fn remove_subtree(&mut self, root: Arc<WatchedDirectory>) {
        let mut pending = vec![root];
        while let Some(directory) = pending.pop() {
            // The ID of a directory that was removed earlier may belong to its replacement.
            if !directory.is_removed() {
                self.directories.remove(&directory.watch_id);
                self.inotify.iter().for_each(|inotify| inotify.remove_watch(directory.watch_id));
                pending.extend(directory.mark_removed());
            }
        }
        self.has_removed_directories = true;
    }

    fn remove_all_watches(&mut self) {
        for directory in self.directories.values() {
            directory.mark_removed();
        }
        *self = Watcher::new(self.max_watches);
    }
}
