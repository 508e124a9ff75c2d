//! Path canonicalization, file identity and confinement to a root directory.

use std::fs::{self, Metadata};
use std::io::{self, ErrorKind};
use std::path::{self, Path, PathBuf};

use ast_find_source::Diagnostic;
use unicode_normalization::UnicodeNormalization;

use crate::error::{ErrorCause, run_with_path_context};

/// A directory to which user-supplied paths are confined.
#[derive(Clone, Debug)]
pub struct Root {
    canonical_path: PathBuf,
}

impl Root {
    pub fn new(directory: &Path) -> Result<Root, Diagnostic> {
        run_with_path_context(directory, || {
            let canonical_path = fs::canonicalize(directory)?;
            if canonical_path.is_dir() {
                Ok(Root { canonical_path })
            } else {
                Err(io::Error::from(ErrorKind::NotADirectory).into())
            }
        })
    }

    /// Returns the absolute, symlink-free path of the root directory.
    pub fn path(&self) -> &Path {
        &self.canonical_path
    }

    /// Returns the canonical form of `path`, which must be inside the root but need not exist. A relative `path` is
    /// resolved against the root. A name that does not exist resolves to an existing one with the same
    /// Unicode normalization. Rejects FIFOs, sockets and devices.
    pub fn resolve_path(&self, path: &Path) -> Result<PathBuf, Diagnostic> {
        run_with_path_context(path, || {
            let canonical_path = canonicalize_allowing_missing(&self.respell_path(path))?;
            if !canonical_path.starts_with(&self.canonical_path) {
                return Err(ErrorCause::OutsideRoot(self.canonical_path.clone()));
            }
            match read_metadata(&canonical_path)? {
                Some(file_metadata) if !file_metadata.is_file() && !file_metadata.is_dir() => Err(ErrorCause::NotAFile),
                _ => Ok(canonical_path),
            }
        })
    }

    /// Joins `path` to the root, with each name spelled as on disk. macOS tools save accents decomposed.
    fn respell_path(&self, path: &Path) -> PathBuf {
        let mut respelled = self.canonical_path.clone();
        for component in path.components() {
            let name = component.as_os_str().to_str().filter(|name| !name.is_ascii());
            let find_equivalent = |name: &str| {
                let mut names = fs::read_dir(&respelled).ok()?.flatten().map(|entry| entry.file_name());
                names.find(|other| other.to_str().is_some_and(|other| other.nfd().eq(name.nfd())))
            };
            match name.filter(|name| respelled.join(name).symlink_metadata().is_err()).and_then(find_equivalent) {
                Some(equivalent) => respelled.push(equivalent),
                None => respelled.push(component),
            }
        }
        // A trailing separator requires a directory.
        if path.as_os_str().as_encoded_bytes().ends_with(b"/") {
            respelled.push("");
        }
        respelled
    }
}

/// A file identity that is equal for all paths to one directory entry, including symlinks. Hard links are distinct,
/// because a write replaces only one of them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FileId(Identity);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Identity {
    Inode(u64, u64),
    Path(PathBuf),
}

impl FileId {
    /// Returns the identity of the file at `path`, which need not exist.
    pub fn from_path(path: &Path) -> Result<FileId, Diagnostic> {
        run_with_path_context(path, || {
            let canonical_path = canonicalize_allowing_missing(path)?;
            Ok(FileId::new(&canonical_path, read_metadata(&canonical_path)?.as_ref()))
        })
    }

    pub(crate) fn new(canonical_path: &Path, metadata: Option<&Metadata>) -> FileId {
        match metadata.filter(|metadata| !has_other_links(metadata)).and_then(get_inode) {
            Some((device, inode)) => FileId(Identity::Inode(device, inode)),
            None => FileId(Identity::Path(canonical_path.to_owned())),
        }
    }
}

#[cfg(unix)]
pub(crate) fn has_other_links(metadata: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(metadata) > 1
}

#[cfg(not(unix))]
pub(crate) fn has_other_links(_: &Metadata) -> bool {
    false
}

#[cfg(unix)]
pub(crate) fn get_inode(metadata: &Metadata) -> Option<(u64, u64)> {
    use std::os::unix::fs::MetadataExt;
    Some((metadata.dev(), metadata.ino()))
}

#[cfg(not(unix))]
pub(crate) fn get_inode(_: &Metadata) -> Option<(u64, u64)> {
    None
}

/// Reads the regular file at `path`, or returns `None` if `path` does not exist. Never blocks on a FIFO.
pub fn read_file(path: &Path, max_bytes: u64) -> Result<Option<Vec<u8>>, Diagnostic> {
    run_with_path_context(path, || match read_metadata(path)? {
        None => Ok(None),
        Some(file_metadata) if !file_metadata.is_file() => Err(ErrorCause::NotAFile),
        Some(file_metadata) if file_metadata.len() > max_bytes => Err(ErrorCause::TooLarge(max_bytes)),
        Some(_) => Ok(Some(fs::read(path)?)),
    })
}

pub(crate) fn read_metadata(path: &Path) -> io::Result<Option<Metadata>> {
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

/// Like [`fs::canonicalize`], but also accepts nonexistent paths and dangling symlinks.
pub(crate) fn canonicalize_allowing_missing(path: &Path) -> io::Result<PathBuf> {
    let mut path = path::absolute(path)?;
    let mut missing_components = Vec::new();
    loop {
        let error = match fs::canonicalize(&path) {
            Ok(canonical_path) => {
                return Ok(missing_components
                    .iter()
                    .rev()
                    .fold(canonical_path, |canonical_path, name| canonical_path.join(name)));
            }
            // A symlink cycle yields a different error kind, so the loop terminates.
            Err(error) if error.kind() == ErrorKind::NotFound => error,
            Err(error) => return Err(error),
        };
        let (Some(parent), Some(name)) = (path.parent(), path.file_name()) else { return Err(error) };
        // Rejoin `parent` and `name` to drop any trailing slash, which would make `read_link` follow the link.
        path = match fs::read_link(parent.join(name)) {
            Ok(target) => parent.join(target),
            Err(_) => {
                missing_components.push(name.to_owned());
                parent.to_owned()
            }
        };
    }
}
