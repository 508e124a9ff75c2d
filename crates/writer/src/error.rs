//! Errors from reading or writing a file.

use std::io;
use std::path::{Path, PathBuf};

use ast_find_source::{Code, Diagnostic};

/// The cause of a failed operation on one file.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ErrorCause {
    #[error("the file has changed since it was read; read it again and redo the edit")]
    Stale,
    #[error("the file already exists; read it and edit its text")]
    Exists,
    #[error("the file is read-only; make it writable first")]
    ReadOnly,
    #[error("not a regular file")]
    NotAFile,
    #[error("the file is larger than the limit of {0} bytes")]
    TooLarge(u64),
    #[error("the path resolves outside the root directory {}", .0.display())]
    OutsideRoot(PathBuf),
    #[error("same file as {}, which has different changes; use a single path for the file", .0.display())]
    SameFile(PathBuf),
    #[error("the file has other hard links, so it must be replaced, but its owner or attributes cannot be copied: {0}")]
    LinkedAttributes(io::Error),
    #[error("timed out waiting for a file lock held by another process; try again")]
    Locked,
    #[error("interrupted")]
    Interrupted,
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl ErrorCause {
    fn to_code(&self) -> Code {
        match self {
            ErrorCause::Stale => Code::Stale,
            ErrorCause::Exists => Code::FileExists,
            ErrorCause::ReadOnly => Code::ReadOnly,
            ErrorCause::NotAFile => Code::NotAFile,
            ErrorCause::TooLarge(_) => Code::FileTooLarge,
            ErrorCause::OutsideRoot(_) => Code::OutsideRoot,
            ErrorCause::SameFile(_) => Code::SameFile,
            ErrorCause::LinkedAttributes(_) => Code::PermissionDenied,
            ErrorCause::Locked => Code::Locked,
            ErrorCause::Interrupted => Code::Interrupted,
            ErrorCause::Io(error) => match error.kind() {
                io::ErrorKind::PermissionDenied => Code::PermissionDenied,
                io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Code::DiskFull,
                _ => Code::Io,
            },
        }
    }
}

/// Converts `error` to [`Code::PartlyWritten`] if the rollback failed for the files in `not_restored`.
pub(crate) fn add_rollback_failures(mut error: Diagnostic, not_restored: &[PathBuf]) -> Diagnostic {
    for path in not_restored {
        error.code = Code::PartlyWritten;
        error.message += &format!("; {} could not be restored", path.display());
    }
    error
}

/// Runs `operation` and attaches `path` to its error.
pub(crate) fn run_with_path_context<T>(
    path: &Path,
    operation: impl FnOnce() -> Result<T, ErrorCause>,
) -> Result<T, Diagnostic> {
    operation().map_err(|cause| Diagnostic::error(cause.to_code(), cause.to_string()).with_path(path))
}
