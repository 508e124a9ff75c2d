//! A loaded file: its paths, its text, and the facts of each language in it.

use std::path::{Path, PathBuf};

use ast_find_grammars::Language;
use ast_find_semantic::Facts;
use ast_find_source::{Diagnostic, Source, Span};
use ast_find_syntax::{Layout, Tree};
use bstr::{ByteSlice, ByteVec};

use crate::notebook::Notebook;
use crate::walk::{Job, Origin};

/// A loaded file.
pub struct Document {
    path: PathBuf,
    absolute_path: PathBuf,
    project_path: Vec<u8>,
    convention_path: Vec<u8>,
    duplicate_index: u32,
    language: &'static Language,
    bytes: Option<Vec<u8>>,
    source: Source,
    parsed_sources: Vec<ParsedSource>,
    encoding_warning: Option<Diagnostic>,
    notebook: Option<Box<Notebook>>,
}

/// The code of one language in a file. A file with script blocks has more than one.
pub struct ParsedSource {
    /// The language of the code.
    pub language: &'static Language,
    /// The facts, which may omit code that the request did not demand.
    pub facts: Facts,
    /// The syntax tree, if the request demanded one.
    pub tree: Option<Tree>,
    /// The text that was parsed, if `tree` is present and the text differs from the file's.
    embedded_code: Option<Vec<u8>>,
    /// The location of the code, if it is embedded in markup or in a notebook.
    pub layout: Layout,
}

impl ParsedSource {
    /// Adds the unsearched spans of `layout` to the errors in `facts`, so that they are reported like syntax errors.
    pub(crate) fn new(
        language: &'static Language,
        mut facts: Facts,
        tree: Option<Tree>,
        embedded_code: Option<Vec<u8>>,
        layout: Layout,
    ) -> ParsedSource {
        if !layout.unsearched.is_empty() {
            facts.errors.extend(layout.unsearched.iter().map(|&span| (span.start, span)));
            facts.errors.sort_by_key(|&(offset, _)| offset);
        }
        ParsedSource { language, facts, tree, embedded_code, layout }
    }
}

fn normalize_separators(path: &Path) -> Vec<u8> {
    let bytes = Vec::from_path_lossy(path);
    if std::path::MAIN_SEPARATOR == '/' { bytes.into_owned() } else { bytes.replace("\\", "/") }
}

impl Document {
    pub(crate) fn new(
        job: &Job,
        language: &'static Language,
        bytes: Option<Vec<u8>>,
        source: Source,
        parsed_sources: Vec<ParsedSource>,
        encoding_warning: Option<Diagnostic>,
    ) -> Document {
        let project_path = normalize_separators(&job.directory.to_project_relative_path().join(job.file_name()));
        let convention_path = match job.origin {
            _ if job.directory.project.is_some() => project_path.clone(),
            _ if job.path.is_relative() => normalize_separators(job.path.strip_prefix(".").unwrap_or(&job.path)),
            origin => {
                let depth = if let Origin::Discovered(depth) = origin { depth.max(1) } else { 1 };
                let parts = job.path.components();
                normalize_separators(&parts.clone().skip(parts.count().saturating_sub(depth + 1)).collect::<PathBuf>())
            }
        };
        Document {
            path: job.path.clone(),
            absolute_path: job.directory.absolute_path.join(job.file_name()),
            project_path,
            convention_path,
            duplicate_index: job.duplicate_index,
            language,
            bytes,
            source,
            parsed_sources,
            encoding_warning: encoding_warning.map(|warning| warning.with_path(&job.path)),
            notebook: None,
        }
    }

    pub(crate) fn with_notebook(self, notebook: Option<Notebook>) -> Document {
        Document { notebook: notebook.map(Box::new), ..self }
    }

    /// Returns the file path, prefixed with the search path as specified by the user.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Returns the canonical path of the file's directory, joined with the file name.
    pub fn absolute_path(&self) -> &Path {
        &self.absolute_path
    }

    /// Returns the path relative to the project root, with `/` separators, or the absolute path outside a project.
    pub fn project_path(&self) -> &[u8] {
        &self.project_path
    }

    /// Returns the path suffix to match against naming conventions. Excludes the directories above the checkout.
    pub fn convention_path(&self) -> &[u8] {
        &self.convention_path
    }

    /// Returns the number of earlier files in the scan with the same [`Document::project_path`].
    pub fn duplicate_index(&self) -> u32 {
        self.duplicate_index
    }

    /// Returns the file's language. Embedded script blocks have their own language.
    pub fn language(&self) -> &'static Language {
        self.language
    }

    /// Returns the bytes on disk, if [`crate::LoadPlan::retains_source_bytes`] is set.
    pub fn bytes(&self) -> Option<&[u8]> {
        self.bytes.as_deref()
    }

    /// Returns the notebook, if the file is one.
    pub fn notebook(&self) -> Option<&Notebook> {
        self.notebook.as_deref()
    }

    /// Returns the number and the span of the notebook cell at `offset` in [`Document::source`].
    pub fn find_cell(&self, offset: u32) -> Option<(u32, Span)> {
        let (notebook, layout) = (self.notebook()?, &self.parsed_sources.first()?.layout);
        let index = layout.find_region_index(offset).unwrap_or(0);
        Some((notebook.cells().get(index)?.number, layout.regions.get(index)?.span))
    }

    /// Converts a line of [`Document::source`] to the line to report, which in a notebook counts within its cell.
    /// Also returns the number of that cell.
    pub fn to_reported_line(&self, line: u32) -> (Option<u32>, u32) {
        let lines = || self.source.lines();
        match self.notebook().and_then(|_| self.find_cell(lines().get_line_span(line, line).start)) {
            Some((number, span)) => (Some(number), line.saturating_sub(lines().find_line(span.start)) + 1),
            None => (None, line),
        }
    }

    /// Maps `offset` in [`Document::source`] to the decoded file, which for a notebook is its JSON.
    pub fn locate_in_file(&self, offset: u32) -> (&Source, u32) {
        match self.notebook() {
            Some(notebook) => (notebook.json(), notebook.to_json_offset(self.source.to_file_offset(offset))),
            None => (&self.source, offset),
        }
    }

    /// Maps `offset` in [`Document::source`] to a byte offset on disk.
    pub fn to_file_offset(&self, offset: u32) -> usize {
        let (file, offset) = self.locate_in_file(offset);
        file.to_file_offset(offset)
    }

    /// Returns the decoded text. For a notebook, this is the text of its code cells.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// Returns the file's own code, then its embedded code. Code that cannot match the request is omitted.
    pub fn parsed_sources(&self) -> &[ParsedSource] {
        &self.parsed_sources
    }

    /// Returns the text that the tree of `parsed_source` was parsed from. Offsets equal those of [`Document::source`].
    pub fn get_code<'a>(&'a self, parsed_source: &'a ParsedSource) -> &'a [u8] {
        parsed_source.embedded_code.as_deref().unwrap_or(self.source.text())
    }

    /// Returns the warning that the file may have been decoded incorrectly. [`crate::Project::scan`] emits it.
    pub fn encoding_warning(&self) -> Option<&Diagnostic> {
        self.encoding_warning.as_ref()
    }

    /// Returns the approximate memory usage in bytes.
    pub fn estimate_memory(&self) -> usize {
        let has_tree = self.parsed_sources.iter().any(|parsed_source| parsed_source.tree.is_some());
        let json_len = self.notebook().map_or(0, |notebook| notebook.json().text().len());
        json_len + self.source.text().len() * if has_tree { 16 } else { 4 }
    }
}
