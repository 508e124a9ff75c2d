//! Parses a patch into blocks. Parsing does not depend on the content of the target files.

mod aider;
mod fence;
mod heading;
mod json;

use std::path::PathBuf;

pub use aider::read_patch;
pub use json::read_json_patch;

/// One replacement in one file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    /// The 1-based index of the block in the patch.
    pub number: usize,
    /// The path as written in the patch; not validated.
    pub path: PathBuf,
    /// The word after the block's code fence, if nothing else names its file. The word was parsed as a language, so
    /// the block is ambiguous if another file has that name.
    pub ambiguous_path: Option<PathBuf>,
    /// The text to replace. Empty to create the file.
    pub search: Vec<u8>,
    pub replace: Vec<u8>,
    pub replace_all: bool,
    /// Whether the patch format is line-based, and so appended the final line feeds of `search` and `replace`.
    pub by_lines: bool,
}
