//! The input of a transaction.

use std::path::Path;

/// The state of a file when the caller read it, used to detect concurrent modification.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExpectedContent<'a> {
    Absent,
    Bytes(&'a [u8]),
    Hash(blake3::Hash),
}

/// New contents for one file. Missing directories are created. If `path` is a symlink, its target is modified.
#[derive(Clone, Copy, Debug)]
pub struct Change<'a> {
    pub path: &'a Path,
    pub before: ExpectedContent<'a>,
    pub after: &'a [u8],
}
