//! `ast-find context`.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use ast_find_engine::context::{Context, parse_hits};
use ast_find_engine::{Code, Diagnostic};
use clap::Args;

use super::Run;
use super::console::{Console, Format};
use super::exit_status::ExitStatus;
use super::options::{FileArgs, read_input};
use crate::printer::context::{ContextLayout, DEFAULT_MAX_CHARS, highlight_text};

#[derive(Args)]
#[command(
    after_help = "Example:\n  rg -n parse_config | ast-find context\n\nCallers are searched for in --within [default: .]."
)]
pub struct ContextArgs {
    /// The paths passed to grep, if its output omits paths or prints them relative to these
    paths: Vec<PathBuf>,
    /// Print at most N characters and report the omitted count; 0 is unlimited [default: 12000 for text]
    #[arg(long, value_name = "N")]
    max_chars: Option<usize>,
    /// [default: text on a terminal, else ndjson]
    #[arg(long, value_enum)]
    format: Option<Format>,
    #[command(flatten)]
    files: FileArgs,
}

impl Run for ContextArgs {
    fn create_console(&self) -> Console {
        Console::from_format(self.format)
    }

    fn run(&self, console: &mut Console) -> Result<ExitStatus, Diagnostic> {
        if std::io::stdin().is_terminal() {
            return Err(Diagnostic::error(Code::BadUsage, "context expects grep output on standard input")
                .with_help("rg -n NAME | ast-find context"));
        }
        for path in &self.paths {
            path.metadata().map_err(|error| Diagnostic::from_read_error(&error, path))?;
        }
        let (files, input) = (self.files.build_files(Vec::new())?, read_input(Path::new("-"))?);
        let has_input = !input.trim_ascii().is_empty();
        let (hits, ndjson) = (parse_hits(input, &self.paths), console.ndjson);
        if hits.is_empty() && has_input {
            let hint = "no input line is PATH:LINE:TEXT with an existing PATH: use grep -n, run both commands in the \
                        same directory, and pass the path as an argument if grep searched a single file";
            let _ = console.report_diagnostic(&Diagnostic::warning(Code::Hint, hint));
        }
        let max_chars = self.max_chars.unwrap_or(if ndjson { 0 } else { DEFAULT_MAX_CHARS });
        let layout = ContextLayout { is_ndjson: ndjson, max_chars };
        let context = Context { hits, files }.run(|containers| layout.select_containers(containers))?;
        console.report_diagnostics(&context.diagnostics);
        let (output, warning) = layout.render(context);
        console.report_diagnostics(warning.as_slice());
        let _ = console.write(&if console.color && !ndjson { highlight_text(&output) } else { output.into_bytes() });
        Ok(ExitStatus::Success)
    }
}
