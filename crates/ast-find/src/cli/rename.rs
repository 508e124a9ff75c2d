//! `ast-find rename`.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use ast_find_engine::{ChangeSet, Diagnostic, Rename, RenameResult, Root, UnresolvedPolicy};
use clap::{Args, ValueEnum};
use indicatif::ProgressBar;
use serde_json::Value;

use super::Run;
use super::change::{ChangeArgs, report_result};
use super::console::Console;
use super::exit_status::ExitStatus;
use super::options::FileArgs;
use crate::printer::change::build_edit_record;

const PROGRESS_DELAY: Duration = Duration::from_secs(1);
const EXAMPLES: &str = "Examples:
  ast-find rename app.util.slug slugify
  ast-find rename User.save persist --write
  ast-find rename src/api.ts:12 loadUser

For JavaScript, TypeScript, Python, Go, Java and Rust.
If the rename could break the code or change its meaning, no file changes and the exit status is 1.";

#[derive(Clone, Copy, ValueEnum)]
enum Unresolved {
    Skip,
    Rename,
}

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct RenameArgs {
    /// A symbol, a unique suffix of one, or PATH:LINE of the declared name
    symbol: String,
    /// The new name, without a qualifier
    new_name: String,
    /// The files and directories that may change [default: .]
    #[arg(value_name = "PATH", value_hint = clap::ValueHint::AnyPath)]
    paths: Vec<PathBuf>,
    /// Write the changes to the files; the default is a preview
    #[arg(long)]
    write: bool,
    /// Skip or rename the uses that may refer to SYMBOL, and accept that other code may depend on its name
    #[arg(long, value_enum, value_name = "ACTION")]
    unresolved: Option<Unresolved>,
    /// Print only these record fields, as NDJSON
    #[arg(long, value_delimiter = ',', value_parser = ["type", "path", "replacements", "written", "diff", "file_hash"], conflicts_with = "format")]
    fields: Vec<String>,
    #[command(flatten)]
    change: ChangeArgs,
    #[command(flatten)]
    files: FileArgs,
}

/// Runs `rename`, with a spinner on a terminal once it has taken `PROGRESS_DELAY`.
fn run_with_spinner(rename: &Rename) -> Result<RenameResult, Diagnostic> {
    if !std::io::stderr().is_terminal() {
        return rename.run();
    }
    let (sender, receiver) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            if receiver.recv_timeout(PROGRESS_DELAY) == Err(RecvTimeoutError::Timeout) {
                let spinner = ProgressBar::new_spinner().with_message("resolving the uses");
                while receiver.recv_timeout(PROGRESS_DELAY / 10) == Err(RecvTimeoutError::Timeout) {
                    spinner.tick();
                }
                spinner.finish_and_clear();
            }
        });
        // Dropping the sender ends the thread.
        let _sender = sender;
        rename.run()
    })
}

impl Run for RenameArgs {
    fn create_console(&self) -> Console {
        self.change.create_console()
    }

    fn run(&self, console: &mut Console) -> Result<ExitStatus, Diagnostic> {
        let rename = Rename {
            symbol: self.symbol.clone(),
            new_name: self.new_name.clone(),
            files: self.files.build_files(self.paths.clone())?,
            unresolved: self.unresolved.map(|action| match action {
                Unresolved::Skip => UnresolvedPolicy::Skip,
                Unresolved::Rename => UnresolvedPolicy::Rename,
            }),
            allow_syntax_errors: self.change.allow_syntax_errors,
        };
        let root = Root::new(Path::new("."))?;
        let RenameResult { mut changes, warnings } = run_with_spinner(&rename)?;
        if self.write
            && let Ok(Err(error)) = changes.as_ref().map(ChangeSet::write)
        {
            changes = Err(vec![error]);
        }
        console.report_diagnostics(&warnings);
        match changes {
            Ok(changes) if !self.fields.is_empty() => {
                let _ = changes.files().iter().try_for_each(|file| {
                    let record = build_edit_record(file, &root, self.write);
                    let fields = self.fields.iter().filter_map(|name| Some((name.clone(), record.get(name)?.clone())));
                    console.write_record(&Value::Object(fields.collect()))
                });
                Ok(ExitStatus::Success)
            }
            _ => Ok(report_result(console, &changes, &root, self.write)),
        }
    }
}
