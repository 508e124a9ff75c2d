//! Runs a project's rules over its files, applies their fixes, and tests them.
//!
//! For each file, `syntax_rules` finds the matches of every `rule:` and `query_rules` those of every `query:`. `file`
//! combines them and applies the suppression comments.

mod baseline;
mod file;
mod finding;
mod fix;
mod query_rules;
mod request;
mod syntax_rules;
mod testing;

pub use baseline::BaselineFile;
pub use finding::{FileFindings, Finding};
pub use fix::{FixOptions, FixResult};
pub use request::{Scan, ScanOptions, ScanSummary};
pub use testing::{CaseFailure, FailureCause, TestOptions, TestResult, TestRun, run_rule_tests};

use std::path::Path;

use ast_find_source::Diagnostic;
use ast_find_writer::{Change, ExpectedContent};

/// Creates or replaces each file with its text, in one transaction.
fn write_generated_files(files: &[(&Path, String)]) -> Result<(), Diagnostic> {
    let read_file = |(path, _): &(&Path, String)| ast_find_writer::read_file(path, u64::from(u32::MAX));
    let originals = files.iter().map(read_file).collect::<Result<Vec<_>, _>>()?;
    let changes = files.iter().zip(&originals).map(|((path, text), original)| Change {
        path,
        before: original.as_deref().map_or(ExpectedContent::Absent, ExpectedContent::Bytes),
        after: text.as_bytes(),
    });
    ast_find_writer::write_changes(&changes.collect::<Vec<_>>())
}
