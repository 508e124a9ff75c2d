//! On-disk cache of facts about previously searched files. Invalid data is ignored and rebuilt.
//!
//! Each source directory has one cache file, named by a hash of the directory's canonical path, so a search reads only
//! the shards it needs. A cache error never fails a search.

mod entry;
mod segment;
mod shard;
mod slot;
mod word_filter;

use std::fs::{self, DirBuilder, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::SystemTime;

pub(crate) use entry::{Entry, Fingerprint};
pub(crate) use shard::Shard;
pub(crate) use slot::{CacheSlot, CodeData};
pub use word_filter::WordHash;
use word_filter::build_word_filter;
pub(crate) use word_filter::may_have_invalid_utf8;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use crate::root::find_project_root;

const DEFAULT_MAX_BYTES: u64 = 1 << 30;
/// Suffix of every cache file. Files without this suffix are never deleted.
const SUFFIX: &str = ".bin";
/// Name of the file that stores the number of bytes written since the last cache size check.
const WRITE_COUNTER_FILE: &str = "written.bin";

/// Hash that identifies the executable, and therefore its embedded grammars and query files.
static VERSION: LazyLock<Option<u64>> = LazyLock::new(|| {
    let executable_metadata = std::env::current_exe().ok()?.metadata().ok()?;
    Some(xxh3_64(
        format!(
            "{} {} {:?}",
            env!("CARGO_PKG_VERSION"),
            executable_metadata.len(),
            executable_metadata.modified().ok()?
        )
        .as_bytes(),
    ))
});

/// The location and size limit of the on-disk cache of facts.
#[derive(Clone, Debug)]
pub struct Cache {
    directory: PathBuf,
    max_bytes: u64,
}

/// The disk usage of a [`Cache`].
#[derive(Clone, Debug)]
pub struct CacheInfo {
    /// The directory that contains the cache files.
    pub directory: PathBuf,
    /// The number of cache files.
    pub file_count: u64,
    /// The total size of the cache files.
    pub total_bytes: u64,
    /// The size above which the least recently used files are evicted.
    pub max_bytes: u64,
}

/// Cache state for one search run.
pub(crate) struct Session {
    cache: Cache,
    version: u64,
    /// False for the first search of a directory tree: a one-off run, such as a CI job, would never recover the cost of
    /// writing the cache.
    is_write_enabled: bool,
    bytes_written: AtomicU64,
}

impl Cache {
    /// Creates a cache stored in the `facts` subdirectory of `parent`.
    pub fn new(parent: &Path, max_bytes: u64) -> Cache {
        Cache { directory: parent.join("facts"), max_bytes }
    }

    /// Reads `AST_FIND_CACHE_DIR` and `AST_FIND_CACHE_MAX_BYTES`. Defaults to 1 GiB in the platform's cache directory.
    pub fn from_environment() -> Option<Cache> {
        let configured_directory =
            std::env::var_os("AST_FIND_CACHE_DIR").filter(|directory| !directory.is_empty()).map(PathBuf::from);
        let max_bytes = std::env::var("AST_FIND_CACHE_MAX_BYTES").ok().and_then(|bytes| bytes.parse().ok());
        Some(Cache::new(
            &configured_directory.or_else(|| Some(dirs::cache_dir()?.join("ast-find")))?,
            max_bytes.unwrap_or(DEFAULT_MAX_BYTES),
        ))
    }

    /// Returns the directory that contains the cache files.
    pub fn directory(&self) -> &Path {
        &self.directory
    }

    /// Measures the disk usage.
    pub fn collect_info(&self) -> io::Result<CacheInfo> {
        let files = self.list_files()?;
        let bytes = files.iter().map(|(_, bytes, _)| bytes).sum();
        Ok(CacheInfo {
            directory: self.directory.clone(),
            file_count: files.len() as u64,
            total_bytes: bytes,
            max_bytes: self.max_bytes,
        })
    }

    /// Deletes all cache files.
    pub fn clear(&self) -> io::Result<()> {
        self.list_files()?.iter().try_for_each(|(_, _, path)| ignore_missing(fs::remove_file(path)))
    }

    /// Returns the modification time, size and path of each cache file, least recently used first.
    fn list_files(&self) -> io::Result<Vec<(SystemTime, u64, PathBuf)>> {
        let entries =
            ignore_missing(fs::read_dir(&self.directory).map(|entries| entries.flatten().collect::<Vec<_>>()))?;
        let cache_entries =
            entries.into_iter().filter(|entry| entry.file_name().as_encoded_bytes().ends_with(SUFFIX.as_bytes()));
        let file_records = cache_entries.filter_map(|entry| {
            entry.metadata().and_then(|metadata| Ok((metadata.modified()?, metadata.len(), entry.path()))).ok()
        });
        let mut files: Vec<_> = file_records.collect();
        files.sort();
        Ok(files)
    }

    fn build_file_path(&self, prefix: &str, source_directory: &Path) -> PathBuf {
        self.directory
            .join(format!("{prefix}{:032x}{SUFFIX}", xxh3_128(source_directory.as_os_str().as_encoded_bytes())))
    }

    /// Creates the cache directory if it is missing, and ensures that only the current user can access it.
    pub(crate) fn prepare_directory(&self) -> io::Result<()> {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        let metadata = fs::metadata(&self.directory).or_else(|_| {
            builder.recursive(true).create(&self.directory).and_then(|()| fs::metadata(&self.directory))
        })?;
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, PermissionsExt};
            if metadata.uid() != rustix::process::geteuid().as_raw() {
                return Err(io::Error::other(format!(
                    "the directory is owned by another user (uid {})",
                    metadata.uid()
                )));
            }
            if metadata.mode() & 0o077 != 0 {
                fs::set_permissions(&self.directory, fs::Permissions::from_mode(metadata.mode() & 0o700))?;
            }
        }
        if metadata.is_dir() { Ok(()) } else { Err(io::ErrorKind::NotADirectory.into()) }
    }

    pub(crate) fn begin_session(&self, roots: &[&Path], force_write: bool) -> Option<Arc<Session>> {
        self.prepare_directory().ok()?;
        let seen: Vec<bool> = roots.iter().map(|root| self.mark_as_seen(root)).collect();
        let is_write_enabled = force_write || seen.contains(&true);
        Some(Arc::new(Session {
            cache: self.clone(),
            version: (*VERSION)?,
            is_write_enabled,
            bytes_written: AtomicU64::new(0),
        }))
    }

    /// Marks the directory tree containing `root` as searched. Returns whether the tree was already marked.
    fn mark_as_seen(&self, root: &Path) -> bool {
        let Ok(root) = root.canonicalize() else { return false };
        let directory = if root.is_dir() { &root } else { root.parent().unwrap_or(&root) };
        let was_seen = directory.ancestors().any(|ancestor| self.build_file_path("seen-", ancestor).exists());
        if !was_seen {
            let _ = build_private_open_options()
                .open(self.build_file_path("seen-", find_project_root(directory).unwrap_or(directory)));
        }
        was_seen
    }

    /// Adds `bytes` to the write counter, and evicts least recently used files if `max_bytes` may be exceeded.
    fn record_write_and_evict(&self, bytes: u64) -> io::Result<()> {
        let (counter_path, check_interval_bytes) = (self.directory.join(WRITE_COUNTER_FILE), self.max_bytes / 16);
        let previous_bytes =
            fs::read(&counter_path).ok().and_then(|bytes| Some(u64::from_le_bytes(bytes.try_into().ok()?)));
        let mut unchecked_bytes = previous_bytes.unwrap_or(check_interval_bytes).saturating_add(bytes);
        if unchecked_bytes > check_interval_bytes {
            let files = self.list_files()?;
            let mut total: u64 = files.iter().map(|(_, bytes, _)| bytes).sum();
            for (_, bytes, path) in files {
                if total <= self.max_bytes - check_interval_bytes {
                    break;
                }
                ignore_missing(fs::remove_file(path))?;
                total -= bytes;
            }
            unchecked_bytes = 0;
        }
        build_private_open_options().truncate(true).open(counter_path)?.write_all(&unchecked_bytes.to_le_bytes())
    }
}

impl Session {
    pub fn can_write(&self) -> bool {
        self.is_write_enabled && self.bytes_written.load(Ordering::Relaxed) < self.cache.max_bytes
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let bytes_written = *self.bytes_written.get_mut();
        if bytes_written > 0 {
            let _ = self.cache.record_write_and_evict(bytes_written);
        }
    }
}

fn build_private_open_options() -> OpenOptions {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create(true);
    options
}

fn ignore_missing<T: Default>(result: io::Result<T>) -> io::Result<T> {
    result.or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(T::default()) } else { Err(error) })
}
