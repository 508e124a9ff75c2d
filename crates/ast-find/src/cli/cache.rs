//! `ast-find index` and `ast-find cache`.

use std::path::PathBuf;
use std::time::Instant;

use ast_find_engine::{Cache, Code, Diagnostic, Event, Project};
use clap::{Args, ValueEnum};
use indicatif::{HumanBytes, ProgressBar, ProgressStyle};
use serde_json::json;

use super::Run;
use super::console::{Console, Format};
use super::exit_status::ExitStatus;
use super::options::FileArgs;
use crate::printer::safe;

#[derive(Args)]
pub struct IndexArgs {
    /// Files and directories [default: .]
    paths: Vec<PathBuf>,
    /// [default: text on a terminal, else ndjson]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Report the number of files walked, cached and parsed, and the time per stage
    #[arg(long)]
    stats: bool,
    #[command(flatten)]
    files: FileArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum CacheAction {
    /// Print the cache directory and size
    Info,
    /// Delete all cache entries
    Clear,
}

#[derive(Args)]
pub struct CacheArgs {
    action: CacheAction,
    /// [default: text on a terminal, else ndjson]
    #[arg(long, value_enum)]
    format: Option<Format>,
}

fn build_missing_cache_error() -> Diagnostic {
    Diagnostic::error(Code::CacheUnusable, "no cache directory; set AST_FIND_CACHE_DIR and omit --no-cache")
}

impl Run for IndexArgs {
    fn create_console(&self) -> Console {
        Console::from_format(self.format)
    }

    fn run(&self, console: &mut Console) -> Result<ExitStatus, Diagnostic> {
        let start_time = Instant::now();
        let files = self.files.build_files(self.paths.clone())?;
        files.cache.as_ref().ok_or_else(build_missing_cache_error)?;
        let project = Project::new(files);
        let progress_bar = ProgressBar::no_length();
        if !progress_bar.is_hidden() {
            progress_bar.set_style(
                ProgressStyle::with_template("indexing {wide_bar} {pos}/{len} files, {eta} left")
                    .expect("the progress bar template is valid"),
            );
            progress_bar.set_length(project.count_files()? as u64);
        }
        let stats = project.build_index(|event| match event {
            Event::Found(()) => progress_bar.inc(1),
            Event::Diagnostic(diagnostic) => _ = progress_bar.suspend(|| console.report_diagnostic(&diagnostic)),
        })?;
        progress_bar.finish_and_clear();
        let (files, parsed) = (stats.walked.files, stats.parsed.files);
        let _ = if console.ndjson {
            console.write_record(&json!({"type": "index", "files": files, "parsed": parsed}))
        } else {
            console.write(format!("indexed {files} files, of which {parsed} had to be parsed\n").as_bytes())
        };
        if self.stats {
            console.report_stats(&stats, 0, start_time.elapsed());
        }
        Ok(ExitStatus::Success)
    }
}

impl Run for CacheArgs {
    fn create_console(&self) -> Console {
        Console::from_format(self.format)
    }

    fn run(&self, console: &mut Console) -> Result<ExitStatus, Diagnostic> {
        let cache = Cache::from_environment().ok_or_else(build_missing_cache_error)?;
        let convert_cache_error = |error| Diagnostic::from_read_error(&error, cache.directory());
        if self.action == CacheAction::Clear {
            cache.clear().map_err(convert_cache_error)?;
        }
        let info = cache.collect_info().map_err(convert_cache_error)?;
        let _ = if console.ndjson {
            let path = safe::decode_path(&info.directory);
            console.write_record(&json!({"type": "cache", "path": path, "files": info.file_count, "bytes": info.total_bytes, "max_bytes": info.max_bytes}))
        } else {
            let (path, size, max_size) =
                (safe::escape_path(&info.directory), HumanBytes(info.total_bytes), HumanBytes(info.max_bytes));
            console.write(format!("{path}: {size} in {} files, of at most {max_size}\n", info.file_count).as_bytes())
        };
        Ok(ExitStatus::Success)
    }
}
