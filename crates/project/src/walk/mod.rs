//! Lazily enumerates the files of a request, in byte order of their paths.

mod ignore_rules;
mod installed;
mod traversal;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ast_find_grammars::Language;
use ast_find_source::{Code, Diagnostic};
use ignore::overrides::{Override, OverrideBuilder};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use traversal::Traversal;

use crate::directory::{Directory, join_name};
use crate::listing::{ListedEntry, hash_name, is_temporary_file};
use crate::resident::{FileSummary, ResidentFile};
use crate::selection::{Files, INPUT_PATH};

pub(crate) struct Job {
    /// The file path, prefixed with the search path as specified by the user.
    pub path: PathBuf,
    pub directory: Arc<Directory>,
    /// `None` if the language must be detected from the shebang line.
    pub language: Option<&'static Language>,
    pub origin: Origin,
    /// Number of earlier files with the same project-relative path in other projects.
    pub duplicate_index: u32,
    pub resident_file: Option<ResidentFile>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Origin {
    Explicit,
    /// [`Files::input`].
    Input,
    /// Discovered at this depth below a directory specified by the user. The depth is 0 for [`Files::files_from`].
    Discovered(usize),
}

impl Origin {
    pub fn is_explicit(self) -> bool {
        matches!(self, Origin::Explicit | Origin::Input)
    }
}

pub(crate) type WalkResult = Result<Job, Diagnostic>;

impl Job {
    pub fn file_name(&self) -> &OsStr {
        self.path.file_name().unwrap_or_default()
    }
}

/// The jobs and diagnostics of a request.
pub(crate) struct Walk<'f> {
    source: Source<'f>,
    /// The number of files so far for each hash of a project-relative path.
    path_counts: FxHashMap<u64, u32>,
}

enum Source<'f> {
    Directory(Box<Traversal<'f>>),
    Merged(Box<dyn Iterator<Item = WalkResult> + Send + 'f>),
}

impl Walk<'_> {
    /// Like [`Iterator::next`], but may omit the files for which `exclude_file` is true, and save the cost of their jobs.
    pub fn find_next(
        &mut self,
        mut exclude_file: impl FnMut(&Directory, &ListedEntry, Option<&FileSummary>) -> bool,
    ) -> Option<WalkResult> {
        let mut count_path = |directory: &Directory, name_hash: u64| {
            let count = self.path_counts.entry(directory.hash_project_path(name_hash)?).or_insert(0);
            Some(std::mem::replace(count, *count + 1))
        };
        let mut walk_result = match &mut self.source {
            Source::Directory(traversal) => traversal.find_next(&mut |directory, entry, summary| {
                let is_excluded = exclude_file(directory, entry, summary);
                if is_excluded {
                    count_path(directory, entry.name_hash);
                }
                is_excluded
            })?,
            Source::Merged(walk_results) => walk_results.next()?,
        };
        if let Ok(job) = &mut walk_result {
            job.duplicate_index = count_path(&job.directory, hash_name(job.file_name())).unwrap_or(0);
        }
        Some(walk_result)
    }
}

impl Iterator for Walk<'_> {
    type Item = WalkResult;

    fn next(&mut self) -> Option<WalkResult> {
        self.find_next(|_, _, _| false)
    }
}

pub(crate) fn walk_files(files: &Files) -> Result<Walk<'_>, Diagnostic> {
    let working_directory = std::env::current_dir().unwrap_or_default();
    let mut roots: Vec<_> =
        files.paths.iter().map(|path| (path, true)).chain(files.files_from.iter().map(|path| (path, false))).collect();
    roots.sort_by_key(|(path, _)| as_path_bytes(path));
    let overrides = build_glob_overrides(files, &working_directory)?;
    let (mut traversals, mut single_files) = (Vec::new(), Vec::new());
    for (path, is_explicit) in roots {
        let metadata = path.metadata();
        let is_directory = metadata.as_ref().is_ok_and(|metadata| metadata.is_dir());
        if !is_explicit && is_listed_path_excluded(path, is_directory, &overrides, &working_directory) {
            continue;
        }
        match metadata {
            _ if is_directory => {
                // Outside the working directory, a glob containing a slash must be relative to the specified directory.
                let is_outside_working_directory =
                    path.starts_with("..") || (path.is_absolute() && !path.starts_with(&working_directory));
                let overrides =
                    if is_outside_working_directory { build_glob_overrides(files, path)? } else { overrides.clone() };
                traversals.push(Traversal::new(files, path, overrides));
            }
            metadata => single_files.push((path, is_explicit, metadata.map(|metadata| metadata.is_file()))),
        }
    }
    if traversals.len() == 1 && single_files.is_empty() && files.input.is_none() {
        return Ok(Walk { source: Source::Directory(traversals.remove(0).into()), path_counts: FxHashMap::default() });
    }
    let mut last_directory = None;
    let single_files = single_files.into_iter().filter_map(move |(path, is_explicit, is_file)| {
        create_file_job(files, path, is_explicit, is_file, &mut last_directory)
    });
    let mut walks: Vec<Box<dyn Iterator<Item = WalkResult> + Send>> =
        vec![Box::new(create_input_job(files).into_iter().chain(single_files))];
    for mut traversal in traversals {
        walks.push(Box::new(std::iter::from_fn(move || traversal.find_next(&mut |_, _, _| false))));
    }
    let merged =
        walks.into_iter().kmerge_by(|a: &WalkResult, b: &WalkResult| compute_sort_key(a) < compute_sort_key(b));
    let mut seen = FxHashSet::default();
    let is_first_occurrence = move |walk_result: &WalkResult| {
        let Ok(job) = walk_result else { return true };
        let path = join_name(&job.directory.absolute_path, job.file_name());
        job.origin == Origin::Input || seen.insert(xxhash_rust::xxh3::xxh3_128(as_path_bytes(&path)))
    };
    Ok(Walk { source: Source::Merged(Box::new(merged.filter(is_first_occurrence))), path_counts: FxHashMap::default() })
}

fn as_path_bytes(path: &Path) -> &[u8] {
    path.as_os_str().as_encoded_bytes()
}

/// Orders by path. For equal paths, an explicitly specified file sorts before a discovered file.
fn compute_sort_key(walk_result: &WalkResult) -> (&[u8], bool) {
    match walk_result {
        Ok(job) => (as_path_bytes(&job.path), !job.origin.is_explicit()),
        Err(diagnostic) => (diagnostic.path.as_deref().map(as_path_bytes).unwrap_or_default(), false),
    }
}

fn build_glob_overrides(files: &Files, base: &Path) -> Result<Override, Diagnostic> {
    let mut builder = OverrideBuilder::new(base);
    let added = files.globs.iter().try_for_each(|glob| builder.add(glob).map(drop));
    added.and_then(|()| builder.build()).map_err(|error| Diagnostic::error(Code::BadUsage, error.to_string()))
}

/// Returns whether a traversal with `globs` would skip `path`, or one of the directories that lead to it.
fn is_listed_path_excluded(path: &Path, is_directory: bool, globs: &Override, working_directory: &Path) -> bool {
    let relative_path: PathBuf =
        path.strip_prefix(working_directory).or(path.strip_prefix(".")).unwrap_or(path).components().collect();
    let mut ancestors = relative_path.ancestors().take_while(|ancestor| ancestor.file_name().is_some()).enumerate();
    path.file_name().is_some_and(is_temporary_file)
        || ancestors.any(|(index, ancestor)| globs.matched(ancestor, index > 0 || is_directory).is_ignore())
}

/// Returns the job for [`Files::input`], which is located in the working directory.
fn create_input_job(files: &Files) -> Option<WalkResult> {
    let path = Path::new(INPUT_PATH);
    files.input.as_ref()?;
    let job = create_file_job(files, path, true, Ok(true), &mut None)?;
    Some(job.map(|job| Job { origin: Origin::Input, ..job }))
}

pub(crate) fn create_file_job(
    files: &Files,
    path: &Path,
    is_explicit: bool,
    is_file: std::io::Result<bool>,
    last_directory: &mut Option<(PathBuf, Arc<Directory>)>,
) -> Option<WalkResult> {
    let mut job = || {
        if !*is_file.as_ref().map_err(|error| Diagnostic::from_read_error(error, path))? {
            return Err(Diagnostic::error(Code::NotAFile, "not a regular file"));
        }
        let parent = path.parent().unwrap_or(path);
        let directory = match last_directory.as_ref().filter(|(last, _)| last == parent) {
            Some((_, directory)) => directory.clone(),
            None => {
                let directory =
                    Arc::new(Directory::from_path(parent).map_err(|error| Diagnostic::from_read_error(&error, path))?);
                last_directory.insert((parent.to_owned(), directory)).1.clone()
            }
        };
        let detected = ast_find_grammars::detect_by_file_name(path.file_name().unwrap_or_default().as_encoded_bytes());
        let forced_language = files
            .languages
            .first()
            .filter(|first| is_explicit && files.languages.iter().all(|other| other.name == first.name));
        let language =
            detected.filter(|language| files.should_open_language(language)).or(forced_language.copied()).or(detected);
        let origin = if is_explicit { Origin::Explicit } else { Origin::Discovered(0) };
        Ok(Job { path: path.to_owned(), directory, language, origin, duplicate_index: 0, resident_file: None })
    };
    match job() {
        Ok(job) if !is_explicit && job.language.is_some_and(|language| !files.should_open_language(language)) => None,
        walk_result => Some(walk_result.map_err(|diagnostic| diagnostic.with_path(path))),
    }
}
