//! Operations on one open file: locking, overwriting and copying attributes.

use std::fs::{File, Metadata, TryLockError};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use crate::error::ErrorCause;
use crate::paths::{get_inode, read_metadata};
use crate::sync::sync_file;

const LOCK_TIMEOUT: Duration = Duration::from_secs(10);

/// Returns whether `error` means that the file system has no locks. NFS without a lock daemon reports `ENOLCK`.
fn lacks_locks(error: &io::Error) -> bool {
    #[cfg(unix)]
    if error.raw_os_error() == Some(libc::ENOLCK) {
        return true;
    }
    error.kind() == ErrorKind::Unsupported
}

/// An existing writable file under an exclusive lock, with its metadata and contents.
pub(crate) struct LockedFile {
    pub file: File,
    pub metadata: Metadata,
    pub bytes: Vec<u8>,
}

impl LockedFile {
    /// Opens and locks `path`; the lock is released on drop. Callers hold at most one lock at a time, so writers cannot
    /// deadlock or exhaust file descriptors.
    pub fn open_and_lock(
        path: &Path,
        check_interrupt: fn() -> Result<(), ErrorCause>,
    ) -> Result<LockedFile, ErrorCause> {
        let started = Instant::now();
        loop {
            match read_metadata(path)? {
                None => return Err(ErrorCause::Stale),
                Some(file_metadata) if !file_metadata.is_file() => return Err(ErrorCause::NotAFile),
                // Checked explicitly, because the root user can open a read-only file for writing.
                Some(file_metadata) if file_metadata.permissions().readonly() => return Err(ErrorCause::ReadOnly),
                Some(_) => {}
            }
            let mut file = File::options().read(true).write(true).open(path)?;
            match file.try_lock() {
                Err(TryLockError::WouldBlock) => {}
                Err(TryLockError::Error(error)) if !lacks_locks(&error) => return Err(error.into()),
                _ => {
                    let locked_metadata = file.metadata()?;
                    // The previous lock holder may have renamed another file to `path`.
                    if get_inode(&locked_metadata) == read_metadata(path)?.as_ref().and_then(get_inode) {
                        let mut bytes = Vec::new();
                        file.read_to_end(&mut bytes)?;
                        return Ok(LockedFile { file, metadata: locked_metadata, bytes });
                    }
                }
            }
            check_interrupt()?;
            if started.elapsed() > LOCK_TIMEOUT {
                return Err(ErrorCause::Locked);
            }
            thread::sleep(Duration::from_millis(2));
        }
    }

    /// Replaces the contents with `bytes` in place. The bytes beyond the current length are written first, so a full
    /// disk is detected before any existing byte is overwritten.
    pub fn overwrite_contents(&mut self, bytes: &[u8]) -> io::Result<()> {
        let overlap_len = bytes.len().min(self.file.metadata()?.len() as usize);
        self.file.seek(SeekFrom::Start(overlap_len as u64))?;
        self.file.write_all(&bytes[overlap_len..])?;
        self.file.rewind()?;
        self.file.write_all(&bytes[..overlap_len])?;
        self.file.set_len(bytes.len() as u64)?;
        // Writing clears the setuid and setgid bits, and only the owner can set them again.
        if self.file.metadata()?.permissions() != self.metadata.permissions() {
            self.file.set_permissions(self.metadata.permissions())?;
        }
        sync_file(&self.file)
    }

    /// Copies this file's owner, extended attributes (including ACLs) and mode to `destination`.
    pub fn copy_attributes_to(&self, destination: &File) -> io::Result<()> {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            use xattr::FileExt;

            let (source_metadata, destination_metadata) = (&self.metadata, destination.metadata()?);
            if (source_metadata.uid(), source_metadata.gid())
                != (destination_metadata.uid(), destination_metadata.gid())
            {
                fchown(destination, Some(source_metadata.uid()), Some(source_metadata.gid()))?;
            }
            // If the file system cannot list extended attributes, treat the list as empty.
            for name in [&self.file, destination].into_iter().flat_map(|file| file.list_xattr().into_iter().flatten()) {
                match self.file.get_xattr(&name)? {
                    value if value == destination.get_xattr(&name)? => {}
                    Some(value) => destination.set_xattr(&name, &value)?,
                    None => destination.remove_xattr(&name)?,
                }
            }
        }
        destination.set_permissions(self.metadata.permissions())
    }
}
