//! The totals of a completed run.

use ast_find_project::{Files, Stats};
use ast_find_source::{Code, Diagnostic, RequestOption};
use itertools::Itertools;

/// The totals of a completed run.
#[derive(Debug, Default)]
pub struct Summary {
    /// File counts and times.
    pub stats: Stats,
    /// The number of matches.
    pub matches: u64,
    /// Likely causes of an empty result. Populated only if `matches` is 0.
    pub hints: Vec<Diagnostic>,
}

/// Returns the hint for a run that examined no file, unless `files` specifies no directory.
pub(crate) fn build_no_files_hint(files: &Files) -> Option<Diagnostic> {
    if !files.paths.iter().any(|path| path.is_dir()) {
        return None;
    }
    let description = match files.languages.iter().map(|language| language.name).dedup().join(" or ") {
        languages if languages.is_empty() => "file of a known language".to_owned(),
        languages => format!("{languages} file"),
    };
    let globs = if files.globs.is_empty() { "" } else { " matching the globs" };
    let hint = Diagnostic::warning(Code::Hint, format!("found no {description}{globs}"));
    Some(hint.with_option_help(RequestOption::NoIgnore, "also search ignored files"))
}
