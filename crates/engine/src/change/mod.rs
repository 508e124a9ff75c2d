//! File changes, validated before any file is written.
//!
//! [`Patch::apply`] and [`Rewrite::run`] return a [`ChangeSet`] or a list of [`Diagnostic`]s without modifying files.
//! Only [`ChangeSet::write`] modifies files.

mod dropped_code;
mod embedded;
pub(crate) mod imports;
mod notebook;
mod patch;
mod rename;
mod renamed_uses;
mod rewrite;
mod sites;

use std::path::PathBuf;

use ast_find_edit::{DiffPath, SplicedFile};
pub use ast_find_edit::{Pass, Placement};
pub use ast_find_imports::ImportEditor;
use ast_find_source::Diagnostic;
pub use ast_find_writer::Root;
use ast_find_writer::{Change, ExpectedContent};
pub use patch::{Patch, PatchFormat};
pub use rename::{Rename, RenameResult, UnresolvedPolicy};
pub use rewrite::{Rewrite, RewriteResult};

/// New contents for a set of files, all of which have passed the syntax check.
#[derive(Debug)]
pub struct ChangeSet {
    files: Vec<FileChange>,
}

/// The new contents of one file.
#[derive(Debug)]
pub struct FileChange {
    /// The path as specified by the user.
    pub path: PathBuf,
    /// The number of replaced ranges.
    pub replacements: usize,
    /// The location and matching pass of each patch block. Empty for a rewrite.
    pub placements: Vec<Placement>,
    /// The path to write to.
    target: PathBuf,
    /// The original contents, or `None` for a new file.
    original: Option<Vec<u8>>,
    spliced: SplicedFile,
}

impl ChangeSet {
    pub(crate) fn new(files: Vec<FileChange>) -> ChangeSet {
        ChangeSet { files }
    }

    /// Returns the changed files.
    pub fn files(&self) -> &[FileChange] {
        &self.files
    }

    /// Returns the error that [`ChangeSet::write`] would currently fail with, for example for a read-only file.
    pub fn check_writable(&self) -> Result<(), Diagnostic> {
        ast_find_writer::check_changes(&self.collect_writer_changes())
    }

    /// Writes all files or none. Fails if any file was modified after it was read.
    pub fn write(&self) -> Result<(), Diagnostic> {
        ast_find_writer::write_changes(&self.collect_writer_changes())
    }

    fn collect_writer_changes(&self) -> Vec<Change<'_>> {
        self.files.iter().map(FileChange::to_writer_change).collect()
    }
}

impl FileChange {
    /// Applies `edits` to `document`, which must retain its bytes. Returns `None` if they change nothing.
    pub(crate) fn from_edits(
        document: &ast_find_project::Document,
        edits: Vec<ast_find_edit::Edit>,
        replacements: usize,
    ) -> Result<Option<FileChange>, Diagnostic> {
        let (path, original) = (document.path(), document.bytes().expect("the document retains its bytes"));
        let spliced = notebook::splice_document(document, original, edits)?;
        Ok((spliced.bytes() != original).then(|| FileChange {
            path: path.to_owned(),
            target: path.to_owned(),
            replacements,
            placements: Vec::new(),
            original: Some(original.to_vec()),
            spliced,
        }))
    }

    /// Returns whether the change creates the file.
    pub fn is_new(&self) -> bool {
        self.original.is_none()
    }

    /// Returns the new contents.
    pub fn new_bytes(&self) -> &[u8] {
        self.spliced.bytes()
    }

    /// Returns the hash of the original contents, or `None` for a new file.
    pub fn compute_old_hash(&self) -> Option<blake3::Hash> {
        self.original.as_deref().map(blake3::hash)
    }

    /// Returns the hash of the new contents, for use in [`Patch::expected_hashes`] of a later patch.
    pub fn compute_new_hash(&self) -> blake3::Hash {
        blake3::hash(self.spliced.bytes())
    }

    /// Returns a unified diff of the on-disk bytes, for `git apply`. In a Git working tree the path is relative to its
    /// root, and otherwise to `root`. Symlinks are resolved to their targets.
    pub fn format_diff(&self, root: &Root) -> Vec<u8> {
        let path = self.resolve_target();
        // A working tree below `root` is not the one in which the diff will be applied.
        let start = if path.starts_with(root.path()) { root.path() } else { &path };
        let working_tree = start.ancestors().find(|directory| directory.join(".git").exists());
        match working_tree.and_then(|working_tree| path.strip_prefix(working_tree).ok()) {
            Some(path) => self.spliced.format_diff(DiffPath::InRepository(path), self.original.as_deref()),
            None => self.format_relative_diff(root),
        }
    }

    /// Like [`FileChange::format_diff`], but the path is relative to `root` in a Git working tree too.
    pub fn format_relative_diff(&self, root: &Root) -> Vec<u8> {
        let path = self.resolve_target();
        let relative_path = path.strip_prefix(root.path()).unwrap_or(&self.path);
        self.spliced.format_diff(DiffPath::Relative(relative_path), self.original.as_deref())
    }

    /// Returns the canonical path of the file.
    pub fn resolve_target(&self) -> PathBuf {
        // Only a new file has no canonical path, and its `target` is already resolved.
        self.target.canonicalize().unwrap_or_else(|_| self.target.clone())
    }

    fn to_writer_change(&self) -> Change<'_> {
        let before = self.original.as_deref().map_or(ExpectedContent::Absent, ExpectedContent::Bytes);
        Change { path: &self.target, before, after: self.spliced.bytes() }
    }
}
