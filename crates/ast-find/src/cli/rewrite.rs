//! `ast-find rewrite`.

use std::path::Path;
use std::time::Instant;

use ast_find_engine::{ChangeSet, Code, Diagnostic, FileChange, ImportEditor, Rewrite, RewriteResult, Root};
use clap::Args;

use super::Run;
use super::change::{ChangeArgs, report_result};
use super::console::Console;
use super::exit_status::ExitStatus;
use super::options::{InputArgs, QueryArgs};
use crate::printer::safe;

const EXAMPLES: &str = r#"Examples:
  ast-find rewrite -p 'self.assertEquals($$$A)' --to 'self.assertEqual($$$A)' tests
  ast-find rewrite -p 'console.log($$$)' --to '' --lang js --write
  ast-find rewrite -p 'var $A = $B' --to 'let $A = $B' --stdin --lang js < old.js > new.js
  ast-find rewrite 'call(target="requests.get")' --to 'retry(lambda: $MATCH)'
  ast-find rewrite -p 'os.path.basename($A)' --to 'Path($A).name' \
      --import 'from pathlib import Path' --remove-unused-imports

If any match is rejected, no file changes and the exit status is 1."#;

#[derive(Args)]
#[command(
    after_help = EXAMPLES,
    override_usage = "ast-find rewrite [OPTIONS] QUERY --to TEMPLATE [PATH...]\n       \
                      ast-find rewrite [OPTIONS] -p CODE --to TEMPLATE [PATH...]"
)]
pub struct RewriteArgs {
    #[command(flatten)]
    query: QueryArgs,
    /// The replacement code. It can use pattern metavariables, captures such as $CALLEE, and $MATCH; $$ is a literal $
    #[arg(long, short_alias = 'r', value_name = "TEMPLATE", allow_hyphen_values = true, required = true)]
    to: Vec<String>,
    /// Add this import statement to each changed file that lacks it; repeatable
    #[arg(long = "import", value_name = "STATEMENT")]
    imports: Vec<String>,
    /// Remove the imported names that this rewrite leaves unused
    #[arg(long)]
    remove_unused_imports: bool,
    /// Write the changes to the files; the default is a preview
    #[arg(long, conflicts_with = "stdin")]
    write: bool,
    /// Skip matches that would be rejected, with a warning for each, and rewrite the rest
    #[arg(long)]
    skip_refused: bool,
    /// Accept a template that repeats a capture with a side effect, such as a call
    #[arg(long)]
    allow_duplicate_evaluation: bool,
    /// Report the number of files walked, skipped, cached and parsed, and the time per stage
    #[arg(long)]
    stats: bool,
    #[command(flatten)]
    change: ChangeArgs,
    #[command(flatten)]
    files: InputArgs,
}

impl Run for RewriteArgs {
    fn create_console(&self) -> Console {
        self.change.create_console()
    }

    fn run(&self, console: &mut Console) -> Result<ExitStatus, Diagnostic> {
        let (start_time, plan) = (Instant::now(), self.query.build_plan()?);
        console.report_diagnostics(&plan.warnings);
        let [template] = &self.to[..] else {
            return Err(
                Diagnostic::error(Code::BadUsage, "multiple --to values").with_help("run one rewrite per template")
            );
        };
        let files = self.files.build_files(self.query.collect_paths())?;
        let (input, max_file_bytes) = (files.input.clone(), files.max_file_bytes);
        let mut rewrite = Rewrite::new(plan, template, files)?;
        rewrite.imports = Some(ImportEditor::new(&self.imports, self.remove_unused_imports)?);
        rewrite.allow_syntax_errors = self.change.allow_syntax_errors;
        rewrite.allow_duplicate_evaluation = self.allow_duplicate_evaluation;
        // Oversized input is read only in part, so it must not be skipped and then printed.
        rewrite.skip_refused =
            self.skip_refused && input.as_ref().is_none_or(|input| input.len() as u64 <= max_file_bytes);
        let root = Root::new(Path::new("."))?;
        let RewriteResult { mut changes, warnings, summary } = rewrite.run()?;
        if self.write
            && let Ok(Err(error)) = changes.as_ref().map(ChangeSet::write)
        {
            changes = Err(vec![error]);
        }
        console.report_diagnostics(&warnings);
        console.report_diagnostics(&summary.hints);
        let status = match (&changes, input) {
            (Ok(changes), Some(input)) if !self.change.has_explicit_format() => {
                print_rewritten_input(console, changes.files().first().map_or(&input, FileChange::new_bytes))
            }
            _ => report_result(console, &changes, &root, self.write),
        };
        if self.stats {
            console.report_stats(&summary.stats, summary.matches, start_time.elapsed());
        }
        Ok(status)
    }
}

pub fn print_rewritten_input(console: &mut Console, bytes: &[u8]) -> ExitStatus {
    let _ = if console.is_terminal {
        console.write(safe::escape_lines(&String::from_utf8_lossy(bytes)).as_bytes())
    } else {
        console.write(bytes)
    };
    ExitStatus::Success
}
