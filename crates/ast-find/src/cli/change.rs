//! The options and the output of the subcommands that modify files.

use ast_find_engine::{ChangeSet, Code, Diagnostic, Pass, Root};
use clap::{Args, ValueEnum};

use super::console::{ColorMode, Console};
use super::exit_status::ExitStatus;
use crate::printer::change::{build_edit_record, highlight_diff};
use crate::printer::safe;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Ndjson,
    #[value(alias = "text")]
    Diff,
}

/// Options shared by the commands that modify files.
#[derive(Args)]
#[command(next_help_heading = None)]
pub struct ChangeArgs {
    /// Accept a result with syntax errors that the original did not have
    #[arg(long)]
    pub allow_syntax_errors: bool,
    /// [default: diff on a terminal, else ndjson]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// When to colorize diffs
    #[arg(long, value_enum, value_name = "WHEN", default_value = "auto")]
    color: ColorMode,
}

impl ChangeArgs {
    pub fn has_explicit_format(&self) -> bool {
        self.format.is_some()
    }

    pub fn create_console(&self) -> Console {
        Console::new(self.format.map(|format| format == Format::Ndjson), self.color)
    }
}

/// Prints `result`. Call this after the files are written, so that a broken pipe cannot interrupt the write.
pub fn report_result(
    console: &mut Console,
    result: &Result<ChangeSet, Vec<Diagnostic>>,
    root: &Root,
    is_written: bool,
) -> ExitStatus {
    let errors = match result {
        Ok(changes) => return report_changes(console, changes, root, is_written),
        Err(errors) => errors,
    };
    console.report_diagnostics(errors);
    if errors.iter().all(|error| error.code != Code::PartlyWritten) {
        console.report_status("Nothing was changed.");
    }
    ExitStatus::Incomplete
}

fn report_changes(console: &mut Console, changes: &ChangeSet, root: &Root, is_written: bool) -> ExitStatus {
    for file in changes.files() {
        let flow = match console {
            Console { ndjson: true, .. } => console.write_record(&build_edit_record(file, root, is_written)),
            Console { is_terminal: false, color: false, .. } => console.write(&file.format_diff(root)),
            _ => console.write(&highlight_diff(&file.format_diff(root), console.color)),
        };
        if flow.is_break() {
            break;
        }
    }
    for file in changes.files() {
        for placement in file.placements.iter().filter(|placement| placement.pass != Pass::Exact) {
            let (path, block, pass) = (safe::escape_path(&file.path), placement.block, placement.pass.name());
            console
                .report_status(&format!("{path}:{}: block {block} matched in the pass `{pass}`", placement.start_line));
        }
    }
    let format_count = |number: usize, noun: &str| format!("{number} {noun}{}", if number == 1 { "" } else { "s" });
    let replacements = format_count(changes.files().iter().map(|file| file.replacements).sum(), "replacement");
    let state = if is_written { "written" } else { "not written: this is a preview" };
    console.report_status(&match changes.files().len() {
        0 => "Nothing to change.".to_owned(),
        files => format!("{replacements} in {}, {state}.", format_count(files, "file")),
    });
    ExitStatus::Success
}
