//! Transactional multi-file writes: all changes are applied or none. Operates only on paths and bytes.
//!
//! [`write_changes`] verifies every file and stages its new contents in a temporary file in the same directory. It
//! flushes these to the storage device, then commits one at a time: lock, verify again, rename. An error or a signal
//! rolls back the completed renames.
//!
//! Other hard links to a file keep the old contents. A mount point, and a file whose owner the current user cannot
//! assign, is overwritten in place, which supports rollback but is not atomic; if such a file has other hard links, the
//! write fails.

mod change;
mod error;
mod file;
mod paths;
mod signals;
mod staged;
mod sync;
#[cfg(all(test, unix))]
mod tests;
mod transaction;

pub use change::{Change, ExpectedContent};
pub use paths::{FileId, Root, read_file};
pub use transaction::{check_changes, write_changes};
