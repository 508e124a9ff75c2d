//! Recognizes version control metadata.

use std::path::Path;

/// The names of the metadata directories of version control systems. They contain no source code.
pub const VERSION_CONTROL_DIRECTORIES: [&str; 7] = [".git", ".hg", ".jj", ".svn", ".bzr", ".sl", "_darcs"];

const REPOSITORY_MARKERS: [&str; 4] = [".git", ".hg", ".jj", ".svn"];

/// Returns whether `directory` contains `.git`, `.hg`, `.jj` or `.svn`. The marker may be a file, as in a Git worktree.
pub fn is_repository_root(directory: &Path) -> bool {
    REPOSITORY_MARKERS.iter().any(|marker| directory.join(marker).exists())
}
