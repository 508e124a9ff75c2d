//! `ast-find outline`.

use std::path::PathBuf;

use ast_find_engine::{Diagnostic, Outline};
use clap::Args;

use super::Run;
use super::console::{ColorMode, Console, Format};
use super::exit_status::ExitStatus;
use super::options::InputArgs;
use crate::printer::outline::{render_records, render_text};

#[derive(Args)]
pub struct OutlineArgs {
    /// Files and directories [default: .]
    paths: Vec<PathBuf>,
    /// Also list fields, enum members and declarations inside functions
    #[arg(long)]
    all: bool,
    /// [default: text on a terminal, else ndjson]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// When to colorize text output
    #[arg(long, value_enum, value_name = "WHEN", default_value = "auto")]
    color: ColorMode,
    /// Report the number of files walked, skipped, cached and parsed
    #[arg(long)]
    stats: bool,
    #[command(flatten)]
    files: InputArgs,
}

impl Run for OutlineArgs {
    fn create_console(&self) -> Console {
        Console::new(self.format.map(|format| format == Format::Ndjson), self.color)
    }

    fn run(&self, console: &mut Console) -> Result<ExitStatus, Diagnostic> {
        let start_time = std::time::Instant::now();
        let outline = Outline::new(self.files.build_files(self.paths.clone())?, self.all);
        let (ndjson, color) = (console.ndjson, console.color);
        let summary = outline.run_with(
            |file, emitter| {
                let bytes = if ndjson {
                    render_records(file.document.path(), &file.entries)
                } else {
                    render_text(file.document.path(), &file.entries, color)
                };
                let size = bytes.len();
                let _ = emitter.emit(bytes, size);
            },
            |event| console.handle_event(event),
        )?;
        console.report_diagnostics(&summary.hints);
        if self.stats {
            console.report_stats(&summary.stats, summary.matches, start_time.elapsed());
        }
        Ok(ExitStatus::Success)
    }
}
