//! The stages of writing a single file: verify, stage, commit and undo.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::{Builder, NamedTempFile, TempPath};

use crate::error::ErrorCause;
use crate::file::LockedFile;
use crate::paths::has_other_links;
use crate::{Change, ExpectedContent, signals};

/// A change and the canonical path of its file.
pub(crate) struct Target<'a> {
    pub change: &'a Change<'a>,
    pub canonical_path: PathBuf,
}

/// A change that is ready to commit. Dropping the value removes its temporary file.
pub(crate) enum Staged {
    Create(TempPath),
    Rename(TempPath),
    Overwrite,
}

impl Staged {
    pub fn temp_path(&self) -> Option<&Path> {
        match self {
            Staged::Create(path) | Staged::Rename(path) => Some(path),
            Staged::Overwrite => None,
        }
    }
}

/// The action that reverts a commit.
pub(crate) enum Undo {
    Remove,
    /// Renames a backup of the old file to the target path, so the rollback needs no free disk space.
    RestoreBackup(TempPath),
    Overwrite(Vec<u8>),
}

fn create_temp_builder() -> Builder<'static, 'static> {
    let mut builder = Builder::new();
    builder.prefix(".ast-find-").suffix(".tmp");
    builder
}

impl Target<'_> {
    pub fn directory(&self) -> &Path {
        self.canonical_path.parent().unwrap_or(&self.canonical_path)
    }

    /// Locks the file and compares its contents with `change.before`. Returns `None` if the file is absent as expected.
    pub fn lock_and_verify_file(&self) -> Result<Option<LockedFile>, ErrorCause> {
        let lock_and_compare = |is_same: &dyn Fn(&[u8]) -> bool| {
            let locked = LockedFile::open_and_lock(&self.canonical_path, signals::check_pending)?;
            if is_same(&locked.bytes) { Ok(Some(locked)) } else { Err(ErrorCause::Stale) }
        };
        match self.change.before {
            ExpectedContent::Absent if self.canonical_path.try_exists()? => Err(ErrorCause::Exists),
            ExpectedContent::Absent => Ok(None),
            ExpectedContent::Bytes(expected) => lock_and_compare(&|bytes| bytes == expected),
            ExpectedContent::Hash(expected) => lock_and_compare(&|bytes| blake3::hash(bytes) == expected),
        }
    }

    pub fn stage_change(&self) -> Result<Staged, ErrorCause> {
        let Some(old) = self.lock_and_verify_file()? else {
            // Created with default permissions, so that the umask and the directory's ACL determine the mode.
            let new = create_temp_builder().make_in(self.directory(), |path| File::create_new(path))?;
            return Ok(Staged::Create(write_temp_file(new, self.change.after)?.into_temp_path()));
        };
        let new = match self.create_private_file(self.change.after) {
            // The file is writable, so it is mounted into the read-only file system.
            Err(error) if error.kind() == ErrorKind::ReadOnlyFilesystem && !has_other_links(&old.metadata) => {
                return Ok(Staged::Overwrite);
            }
            result => result?,
        };
        match old.copy_attributes_to(new.as_file()) {
            Ok(()) => Ok(Staged::Rename(new.into_temp_path())),
            Err(error) if has_other_links(&old.metadata) => Err(ErrorCause::LinkedAttributes(error)),
            Err(_) => Ok(Staged::Overwrite),
        }
    }

    /// Applies `staged`. Sets `undo` as soon as the file is modified, so `undo` may be set even on failure.
    pub fn commit_change(&self, staged: Staged, undo: &mut Option<Undo>) -> Result<(), ErrorCause> {
        match (staged, self.lock_and_verify_file()?) {
            (Staged::Create(new), _) => {
                new.persist_noclobber(&self.canonical_path).map_err(|failure| match failure.error.kind() {
                    ErrorKind::AlreadyExists => ErrorCause::Exists,
                    _ => failure.error.into(),
                })?;
                *undo = Some(Undo::Remove);
            }
            (Staged::Rename(new), Some(old)) => {
                let backup = match create_temp_builder()
                    .make_in(self.directory(), |path| fs::hard_link(&self.canonical_path, path))
                {
                    Ok(link) => link.into_temp_path(),
                    // Some file systems have no hard links.
                    Err(_) => {
                        let copy = self.create_private_file(&old.bytes)?;
                        old.copy_attributes_to(copy.as_file())?;
                        copy.into_temp_path()
                    }
                };
                match self.rename_to_target(new) {
                    // A mount point, such as a single file in a container, cannot be replaced.
                    Err(error) if error.kind() == ErrorKind::ResourceBusy && !has_other_links(&old.metadata) => {
                        self.overwrite_file(old, undo)?;
                    }
                    result => *undo = result.map(|()| Some(Undo::RestoreBackup(backup)))?,
                }
            }
            (Staged::Overwrite, Some(old)) => self.overwrite_file(old, undo)?,
            (_, None) => return Err(ErrorCause::Stale),
        }
        Ok(())
    }

    fn overwrite_file(&self, mut old: LockedFile, undo: &mut Option<Undo>) -> io::Result<()> {
        let bytes = std::mem::take(&mut old.bytes);
        let result = old.overwrite_contents(self.change.after);
        if result.is_ok() || old.overwrite_contents(&bytes).is_err() {
            *undo = Some(Undo::Overwrite(bytes));
        }
        result
    }

    /// Reverts a commit. Fails with `Stale` if the file was modified after the commit, because the rollback would
    /// silently discard that modification.
    pub fn undo_commit(&self, undo: Undo) -> Result<(), ErrorCause> {
        let mut current = LockedFile::open_and_lock(&self.canonical_path, || Ok(()))?;
        if current.bytes != self.change.after {
            return Err(ErrorCause::Stale);
        }
        Ok(match undo {
            Undo::Remove => fs::remove_file(&self.canonical_path),
            Undo::RestoreBackup(backup) => self.rename_to_target(backup),
            Undo::Overwrite(bytes) => current.overwrite_contents(&bytes),
        }?)
    }

    /// Writes `bytes` to a temporary file readable only by its owner, because the target may be confidential.
    fn create_private_file(&self, bytes: &[u8]) -> io::Result<NamedTempFile> {
        write_temp_file(create_temp_builder().tempfile_in(self.directory())?, bytes)
    }

    fn rename_to_target(&self, mut file: TempPath) -> io::Result<()> {
        fs::rename(&file, &self.canonical_path)?;
        file.disable_cleanup(true);
        Ok(())
    }
}

fn write_temp_file(mut file: NamedTempFile, bytes: &[u8]) -> io::Result<NamedTempFile> {
    file.as_file_mut().write_all(bytes)?;
    Ok(file)
}
