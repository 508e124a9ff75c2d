//! Assigns a [`FileId`] to each path, and memoizes the file's facts.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use ast_find_source::Diagnostic;
use rustc_hash::FxHashMap;

use crate::document::Document;
use crate::sync::lock_ignoring_poison;

/// Identifies a file within the [`crate::Project`] that returned the ID.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(u32);

pub(crate) struct FileEntry {
    pub path: PathBuf,
    pub facts: OnceLock<Result<Arc<Document>, Diagnostic>>,
}

#[derive(Default)]
pub(crate) struct FileTable(Mutex<InternedFiles>);

#[derive(Default)]
struct InternedFiles {
    ids: FxHashMap<PathBuf, FileId>,
    /// Indexed by [`FileId`].
    entries: Vec<Arc<FileEntry>>,
}

impl FileTable {
    pub fn intern_path(&self, path: &Path) -> FileId {
        let InternedFiles { ids, entries } = &mut *lock_ignoring_poison(&self.0);
        *ids.entry(path.to_owned()).or_insert_with(|| {
            entries.push(Arc::new(FileEntry { path: path.to_owned(), facts: OnceLock::new() }));
            FileId(entries.len() as u32 - 1)
        })
    }

    pub fn get_entry(&self, file: FileId) -> Arc<FileEntry> {
        lock_ignoring_poison(&self.0).entries[file.0 as usize].clone()
    }
}
