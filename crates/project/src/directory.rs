//! A directory of searched files: its canonical path, project root and cache shard.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use ast_find_source::Encoding;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::cache::{Session, Shard};
use crate::listing::hash_name;
use crate::root::{find_project_root, is_project_root};

pub(crate) struct Directory {
    /// The canonical path, with symlinks resolved.
    pub absolute_path: PathBuf,
    pub project: Option<Arc<Path>>,
    /// The hash of the path relative to `project`, if there is a project.
    project_path_hash: Option<u64>,
    shard: OnceLock<Shard>,
    value_shard: OnceLock<Shard>,
}

/// Like [`Path::join`], with one allocation.
pub(crate) fn join_name(directory: &Path, name: &OsStr) -> PathBuf {
    let mut path = PathBuf::with_capacity(directory.as_os_str().len() + 1 + name.len());
    path.extend([directory.as_os_str(), name]);
    path
}

fn extend_path_hash(path_hash: u64, name_hash: u64) -> u64 {
    xxh3_64_with_seed(&name_hash.to_le_bytes(), path_hash)
}

impl Directory {
    pub fn from_path(path: &Path) -> std::io::Result<Directory> {
        let absolute_path = if path.as_os_str().is_empty() { Path::new(".") } else { path }.canonicalize()?;
        let project = find_project_root(&absolute_path).map(Arc::<Path>::from);
        let relative_path = project.as_deref().and_then(|root| absolute_path.strip_prefix(root).ok());
        let project_path_hash = relative_path.map(|path| path.iter().map(hash_name).fold(0, extend_path_hash));
        Ok(Directory {
            absolute_path,
            project,
            project_path_hash,
            shard: OnceLock::new(),
            value_shard: OnceLock::new(),
        })
    }

    /// `has_entry` tests for a name in the listing of the subdirectory `name`.
    pub fn create_child(&self, name: &OsStr, has_entry: impl Fn(&str) -> bool) -> Directory {
        let absolute_path = join_name(&self.absolute_path, name);
        let is_root = is_project_root(&absolute_path, self.project.is_some(), has_entry);
        let (project, project_path_hash) = if is_root {
            (Some(Arc::from(absolute_path.as_path())), Some(0))
        } else {
            (self.project.clone(), self.hash_project_path(hash_name(name)))
        };
        Directory { absolute_path, project, project_path_hash, shard: OnceLock::new(), value_shard: OnceLock::new() }
    }

    /// Returns the hash of an entry's project-relative path, given the [`hash_name`] of the entry.
    pub fn hash_project_path(&self, name_hash: u64) -> Option<u64> {
        Some(extend_path_hash(self.project_path_hash?, name_hash))
    }

    /// Returns the path relative to the project root, or the absolute path if there is no project.
    pub fn to_project_relative_path(&self) -> &Path {
        self.project
            .as_deref()
            .and_then(|root| self.absolute_path.strip_prefix(root).ok())
            .unwrap_or(&self.absolute_path)
    }

    /// Returns the directory's cache shard. Added entries are flushed when the `Directory` is dropped.
    pub fn get_or_open_shard(&self, session: &Arc<Session>, encoding: Option<&'static Encoding>) -> &Shard {
        self.shard.get_or_init(|| Shard::open(session, "", &self.absolute_path, encoding))
    }

    /// Like [`Directory::get_or_open_shard`], for the one [`crate::ValueStore`] of a traversal.
    pub fn get_or_open_value_shard(
        &self,
        session: &Arc<Session>,
        prefix: &str,
        encoding: Option<&'static Encoding>,
    ) -> &Shard {
        self.value_shard.get_or_init(|| Shard::open(session, prefix, &self.absolute_path, encoding))
    }
}
