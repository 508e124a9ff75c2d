//! Converts SEARCH/REPLACE blocks to a change set: resolves and reads each file, applies its blocks, checks syntax.

use std::path::{Path, PathBuf};

use ast_find_edit::{Block, apply_blocks_with, read_json_patch, read_patch};
use ast_find_project::DEFAULT_MAX_FILE_BYTES;
use ast_find_rewrite::{Change, find_new_syntax_errors};
use ast_find_source::{Code, Diagnostic, Encoding, Source};
use ast_find_syntax::Parser;
use ast_find_writer::{FileId, Root};
use rustc_hash::FxHashMap;

use super::{ChangeSet, FileChange};

/// The syntax of a patch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PatchFormat {
    /// Text format: a path line, then the `<<<<<<< SEARCH`, `=======` and `>>>>>>> REPLACE` markers.
    Blocks,
    /// JSON format: `{"path", "edits": [{"oldText", "newText", "replaceAll"}]}`.
    Json,
}

/// A request to apply SEARCH/REPLACE blocks.
#[derive(Debug)]
pub struct Patch {
    blocks: Vec<Block>,
    /// The required content hash of each listed file, whether or not the patch modifies the file.
    pub expected_hashes: Vec<(PathBuf, blake3::Hash)>,
    /// Accept a result with syntax errors that the original does not have.
    pub allow_syntax_errors: bool,
    /// A larger file is an error.
    pub max_file_bytes: u64,
    /// The encoding of new files and of files without a BOM. The default is UTF-8.
    pub encoding: Option<&'static Encoding>,
}

/// The blocks and expected hashes for one file, merged across all paths that resolve to the file.
struct Target<'p> {
    input_path: &'p Path,
    canonical_path: PathBuf,
    blocks: Vec<Block>,
    expected_hashes: Vec<blake3::Hash>,
}

impl Patch {
    /// Parses `text`. Reads no file.
    pub fn parse(text: &[u8], format: PatchFormat) -> Result<Patch, Diagnostic> {
        let blocks = match format {
            PatchFormat::Blocks => read_patch(text),
            PatchFormat::Json => read_json_patch(text),
        }?;
        Ok(Patch {
            blocks,
            expected_hashes: Vec::new(),
            allow_syntax_errors: false,
            max_file_bytes: DEFAULT_MAX_FILE_BYTES,
            encoding: None,
        })
    }

    /// Returns the distinct paths of the blocks, as written in the patch.
    pub fn iter_unique_paths(&self) -> impl Iterator<Item = &Path> {
        itertools::Itertools::unique(self.blocks.iter().map(|block| &*block.path))
    }

    /// Computes the change set. Relative paths are resolved against `root`, and no path may escape `root`. On failure,
    /// returns all errors so that the caller can correct them in one retry.
    pub fn apply(&self, root: &Root) -> Result<ChangeSet, Vec<Diagnostic>> {
        let (mut files, mut errors, mut parser) = (Vec::new(), Vec::new(), Parser::default());
        errors.extend(self.blocks.iter().filter_map(|block| check_unambiguous_path(block, root).err()));
        for target in self.resolve_targets(root, &mut errors) {
            match self.build_file_change(&target, &mut parser) {
                Ok(change) => files.extend(change),
                Err(file_errors) => {
                    errors.extend(file_errors.into_iter().map(|error| error.with_path(target.input_path)))
                }
            }
        }
        if errors.is_empty() { Ok(ChangeSet { files }) } else { Err(errors) }
    }

    fn resolve_targets(&self, root: &Root, errors: &mut Vec<Diagnostic>) -> Vec<Target<'_>> {
        let blocks = self.blocks.iter().map(|block| (&block.path, Some(block), None));
        let hashes = self.expected_hashes.iter().map(|(path, hash)| (path, None, Some(*hash)));
        let (mut targets, mut by_id, mut by_path) = (Vec::new(), FxHashMap::default(), FxHashMap::default());
        for (input_path, block, hash) in blocks.chain(hashes) {
            let index = *by_path.entry(input_path).or_insert_with(|| {
                let resolved = root
                    .resolve_path(input_path)
                    .and_then(|canonical_path| Ok((FileId::from_path(&canonical_path)?, canonical_path)));
                let (id, canonical_path) = resolved.map_err(|error| errors.push(error.with_path(input_path))).ok()?;
                Some(*by_id.entry(id).or_insert_with(|| {
                    targets.push(Target {
                        input_path,
                        canonical_path,
                        blocks: Vec::new(),
                        expected_hashes: Vec::new(),
                    });
                    targets.len() - 1
                }))
            });
            if let Some(index) = index {
                targets[index].blocks.extend(block.cloned());
                targets[index].expected_hashes.extend(hash);
            }
        }
        targets
    }

    fn build_file_change(
        &self,
        target: &Target<'_>,
        parser: &mut Parser,
    ) -> Result<Option<FileChange>, Vec<Diagnostic>> {
        let original = ast_find_writer::read_file(&target.canonical_path, self.max_file_bytes.min(Source::MAX_BYTES))
            .map_err(|error| vec![error])?;
        if target.expected_hashes.iter().any(|&hash| original.as_deref().map(blake3::hash) != Some(hash)) {
            let message = match original {
                Some(_) => "the file has changed since it was read; read it again and redo the edit",
                None => "an expected hash was specified, but there is no such file; check the path",
            };
            return Err(vec![Diagnostic::error(Code::Stale, message)]);
        }
        if target.blocks.is_empty() {
            return Ok(None);
        }
        let applied = apply_blocks_with(original.as_deref(), self.encoding, &target.blocks)?;
        let change = FileChange {
            path: target.input_path.to_owned(),
            replacements: applied.placements.len(),
            placements: applied.placements,
            target: target.canonical_path.clone(),
            original,
            spliced: applied.spliced,
        };
        if !self.allow_syntax_errors {
            check_syntax(&change, self.encoding, parser).map_err(|error| vec![error])?;
        }
        Ok(Some(change))
    }
}

/// Fails if the language of the code fence of `block` is also the name of a file other than `block.path`.
fn check_unambiguous_path(block: &Block, root: &Root) -> Result<(), Diagnostic> {
    let Some(word) = &block.ambiguous_path else { return Ok(()) };
    match root.resolve_path(word) {
        Ok(other) if other.is_file() && root.resolve_path(&block.path).is_ok_and(|path| path != other) => {
            let message = format!(
                "{word:?} after the code fence is a language or a file name; put the path on the line before the fence"
            );
            Err(Diagnostic::error(Code::MissingPath, message).with_block(block.number))
        }
        _ => Ok(()),
    }
}

fn check_syntax(
    change: &FileChange,
    encoding: Option<&'static Encoding>,
    parser: &mut Parser,
) -> Result<(), Diagnostic> {
    let detect_language = |path: &Path| ast_find_grammars::detect_by_file_name(path.file_name()?.as_encoded_bytes());
    let new = Source::decode_with(change.spliced.bytes().to_vec(), encoding);
    let language = detect_language(&change.path).or(detect_language(&change.target));
    let Some(language) = language.or_else(|| ast_find_grammars::detect_by_shebang(new.text())) else { return Ok(()) };
    let old = Source::decode_with(change.original.clone().unwrap_or_default(), encoding);
    let syntax_errors = find_new_syntax_errors(
        parser,
        language,
        (old.text(), new.text()),
        &[Change::from_diff(old.text(), new.text())],
    )?;
    syntax_errors.first().map_or(Ok(()), |syntax_error| Err(syntax_error.into()))
}
