//! Edits as values. Performs no I/O and is language-independent.
//!
//! A rewrite passes its [`Edit`]s to [`splice_edits`]. A patch is parsed by [`read_patch`] or [`read_json_patch`], and
//! each file's [`Block`]s are passed to [`apply_blocks`]. Both paths produce either a [`SplicedFile`], which contains
//! the bytes to write and can format their diff, or a [`ast_find_source::Diagnostic`].

mod blocks;
mod compose;
mod declared_encoding;
mod diff;
mod elision;
mod hunks;
mod matcher;
mod patch;
mod splice;

pub use blocks::{AppliedBlocks, Placement, apply_blocks, apply_blocks_with};
pub use compose::{apply_edits, compose_edits, compute_new_spans, map_offset};
pub use diff::{DiffPath, format_unified_diff};
pub use matcher::Pass;
pub use patch::{Block, read_json_patch, read_patch};
pub use splice::{Edit, SplicedFile, splice_edits};
