//! Reads and writes a baseline, and removes its findings from those of a scan.

use std::path::{Path, PathBuf};

use ast_find_rules::{Baseline, BaselineEntry, RuleSet};
use ast_find_source::{Code, Diagnostic};
use bstr::ByteSlice;

use super::finding::FileFindings;

const MAX_FILE_BYTES: u64 = 1 << 30;

/// A baseline and its location.
pub struct BaselineFile {
    path: PathBuf,
    /// The canonical directory to which the paths of the entries are relative.
    base_directory: PathBuf,
    baseline: Baseline,
    /// The paths with entries and without a file.
    missing_paths: Vec<String>,
}

impl BaselineFile {
    /// Creates an empty baseline for `path`. Its paths are relative to the project of `rules`, or else to its directory.
    pub fn new(path: &Path, rules: &RuleSet) -> BaselineFile {
        let directory =
            rules.config().directory.clone().unwrap_or_else(|| Path::new(".").join(path).with_file_name(""));
        let base_directory = directory.canonicalize().unwrap_or(directory);
        BaselineFile { path: path.to_owned(), base_directory, baseline: Baseline::default(), missing_paths: Vec::new() }
    }

    /// Reads the baseline at `path`.
    pub fn read(path: &Path, rules: &RuleSet) -> Result<BaselineFile, Diagnostic> {
        let bytes = ast_find_writer::read_file(path, MAX_FILE_BYTES).map_err(|error| error.message);
        let bytes = bytes.and_then(|bytes| bytes.ok_or_else(|| "no such file".to_owned()));
        let baseline =
            bytes.map_err(|cause| Diagnostic::error(Code::BadBaseline, format!("cannot read the baseline: {cause}")));
        let baseline = baseline.and_then(Baseline::parse).map_err(|error| error.with_path(path))?;
        let file = BaselineFile::new(path, rules);
        let missing_paths = baseline.iter_paths().filter(|path| !file.base_directory.join(path).exists());
        let mut missing_paths: Vec<_> = missing_paths.map(str::to_owned).collect();
        missing_paths.sort();
        Ok(BaselineFile { baseline, missing_paths, ..file })
    }

    /// Returns the entry of each finding in `file`.
    pub fn build_entries(&self, file: &FileFindings<'_>) -> Vec<BaselineEntry> {
        let absolute_path = file.document.absolute_path();
        let path = absolute_path.strip_prefix(&self.base_directory).unwrap_or(absolute_path);
        let path = path.as_os_str().as_encoded_bytes().to_str_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        let findings = file.findings.iter().zip(&file.identities);
        findings
            .map(|(finding, (identity, _))| {
                BaselineEntry::new(&path, &finding.rule.id, &finding.matched.scope, identity)
            })
            .collect()
    }

    /// Replaces the file with `entries`.
    pub fn write_entries(&self, entries: Vec<BaselineEntry>) -> Result<(), Diagnostic> {
        super::write_generated_files(&[(&self.path, Baseline::format_entries(entries))])
    }

    pub(super) fn has_missing_files(&self) -> bool {
        !self.missing_paths.is_empty()
    }

    /// Removes the findings that are recorded for the path of `file`.
    pub(super) fn remove_known_findings(&self, file: &mut FileFindings<'_>) {
        let entries = self.build_entries(file);
        let paths = Vec::from_iter(entries.first().map(|entry| &entry.path[..]));
        file.remove_findings(&self.baseline.classify_findings(&paths, &entries));
    }

    /// Removes the findings that are recorded for files that no longer exist.
    pub(super) fn remove_moved_findings(&self, files: &mut [FileFindings<'_>]) {
        // Of equal candidates the first is paired, and a moved file tends to have more findings than a new copy.
        let mut files = Vec::from_iter(files);
        files.sort_by_key(|file| std::cmp::Reverse(file.findings.len()));
        let entries: Vec<_> = files.iter().flat_map(|file| self.build_entries(file)).collect();
        let is_known =
            self.baseline.classify_findings(&Vec::from_iter(self.missing_paths.iter().map(String::as_str)), &entries);
        let mut remaining_flags = &is_known[..];
        for file in files {
            let flags = remaining_flags.split_off(..file.findings.len()).expect("each finding has a flag");
            file.remove_findings(flags);
        }
    }
}
