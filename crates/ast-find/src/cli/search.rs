//! `ast-find QUERY`.

use std::ops::ControlFlow;
use std::time::Instant;

use ast_find_engine::{Code, Diagnostic, Event, FileMatches, Plan, Search};
use clap::{Args, ValueEnum};
use serde_json::json;

use super::Run;
use super::console::{ColorMode, Console};
use super::exit_status::ExitStatus;
use super::options::{InputArgs, QueryArgs};
use crate::printer::record::{ExcerptOptions, RecordLayout};
use crate::printer::value_counts::ValueCounts;
use crate::printer::{safe, text};

/// The approximate size of the chunks in which a file's output is emitted.
const CHUNK_BYTES: usize = 96 << 10;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Ndjson,
    Text,
    Vimgrep,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum FailOn {
    Match,
    None,
}

#[derive(Args)]
pub struct SearchArgs {
    #[command(flatten)]
    pub query: QueryArgs,
    #[command(flatten)]
    files: InputArgs,
    /// [default: text on a terminal, else ndjson]
    #[arg(long, value_enum, help_heading = "Output")]
    format: Option<Format>,
    /// Alias of --format ndjson, for compatibility with ripgrep
    #[arg(long, hide = true, conflicts_with = "format")]
    json: bool,
    /// Lines of context around each match
    #[arg(long, short = 'C', value_name = "N", default_value_t = 2, help_heading = "Output")]
    context: u32,
    /// Truncate excerpts to BYTES; 0 disables truncation
    #[arg(long, value_name = "BYTES", default_value_t = 2000, help_heading = "Output")]
    max_excerpt: u32,
    /// Stop after the first N matches; 0 is unlimited
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = "Output")]
    max_results: usize,
    /// Print only the paths of the files that match
    #[arg(long = "files", short = 'l', alias = "files-with-matches", group = "summary", help_heading = "Output")]
    paths_only: bool,
    /// With -l, end each path with a NUL
    #[arg(long, short = '0', requires = "paths_only", help_heading = "Output")]
    null: bool,
    /// Print only the number of matches
    #[arg(long, short, group = "summary", help_heading = "Output")]
    count: bool,
    /// Count the matches per value of FIELD, e.g. capture.package
    #[arg(long, value_name = "FIELD", group = "summary", help_heading = "Output")]
    count_by: Option<String>,
    /// Print only these record fields, e.g. path,capture.callee; text and file_hash are also available
    #[arg(long, value_delimiter = ',', group = "summary", help_heading = "Output")]
    fields: Vec<String>,
    /// Exit with status 3 if there is a match (match) or no match (none), and with 1 if code could not be searched
    #[arg(long, value_enum, value_name = "WHEN", help_heading = "Output")]
    fail_on: Option<FailOn>,
    /// When to colorize text output
    #[arg(long, value_enum, value_name = "WHEN", default_value = "auto", help_heading = "Output")]
    color: ColorMode,
    /// Print the plan, and each language's prefilter and pattern tree, instead of searching
    #[arg(long, help_heading = "Output")]
    explain: bool,
    /// Report the number of files walked, skipped, cached and parsed, and the time per stage
    #[arg(long, help_heading = "Output")]
    stats: bool,
    /// Parse every file in full, without the prefilter or the cache; results must be identical
    #[arg(long, hide = true)]
    no_shortcuts: bool,
}

enum OutputMode {
    Records(RecordLayout),
    Text { excerpt_options: ExcerptOptions, color: bool },
    Vimgrep(ExcerptOptions),
    PathRecords,
    Paths { terminator: u8, escaped: bool },
    Count,
    CountBy(RecordLayout),
}

enum OutputChunk {
    Bytes(Vec<u8>),
    Count(usize),
    ValueCounts(ValueCounts),
}

/// Consumes `OutputChunk`s in file order, printing bytes and accumulating counts.
struct Collector<'a> {
    console: &'a mut Console,
    /// Text output starts each file with a newline, which is skipped for the first file.
    skip_first_byte: bool,
    match_count: usize,
    value_counts: ValueCounts,
}

impl Run for SearchArgs {
    fn create_console(&self) -> Console {
        let ndjson = self.format.map(|format| format == Format::Ndjson);
        Console::new(ndjson.or((self.json || !self.fields.is_empty()).then_some(true)), self.color)
    }

    fn run(&self, console: &mut Console) -> Result<ExitStatus, Diagnostic> {
        let start_time = Instant::now();
        let plan = self.query.build_plan()?;
        let output_mode = self.select_output_mode(&plan, console)?;
        let mut files = self.files.build_files(self.query.collect_paths())?;
        files.report_binary_files = self.fail_on.is_some();
        console.requires_complete_search = self.fail_on.is_some();
        let mut search =
            if self.no_shortcuts { Search::new_unoptimized(plan, files) } else { Search::new(plan, files) }?;
        if let OutputMode::Records(layout) | OutputMode::CountBy(layout) = &output_mode {
            search = search.with_fields(layout.iter_named_fields());
            if layout.needs_source_bytes() {
                search = search.with_source_bytes();
            }
        }
        console.report_diagnostics(&search.plan().warnings);
        if self.explain {
            let _ = console.write(safe::escape_lines(&search.explain_plan()?).as_bytes());
            return Ok(ExitStatus::Success);
        }
        let skip_first_byte = matches!(output_mode, OutputMode::Text { .. });
        let mut collector =
            Collector { console, skip_first_byte, match_count: 0, value_counts: ValueCounts::default() };
        let summary = if self.max_results == 0 {
            search.run_with(
                |file, emitter| _ = output_mode.render(&file, |chunk, bytes| emitter.emit(chunk, bytes)),
                |event| collector.handle_event(event),
            )?
        } else {
            let mut remaining = self.max_results;
            search.run(|event| collector.handle_event_with_limit(event, &output_mode, &mut remaining))?
        };
        let Collector { console, match_count: count, value_counts, .. } = collector;
        let _ = match (&output_mode, &self.count_by) {
            (OutputMode::Count, _) => console.write(format!("{count}\n").as_bytes()),
            (_, Some(field)) => console.write(&value_counts.render(field, console.ndjson)),
            _ => ControlFlow::Continue(()),
        };
        console.report_diagnostics(&summary.hints);
        if self.stats {
            console.report_stats(&summary.stats, summary.matches, start_time.elapsed());
        }
        // `--fail-on none` does not trigger after an error, because an unsearched file might contain a match.
        let should_fail = match self.fail_on {
            Some(FailOn::Match) => summary.matches > 0,
            Some(FailOn::None) => summary.matches == 0 && !console.had_error(),
            None => false,
        };
        Ok(if should_fail { ExitStatus::FailOnTriggered } else { ExitStatus::Success })
    }
}

impl SearchArgs {
    fn select_output_mode(&self, plan: &Plan, console: &Console) -> Result<OutputMode, Diagnostic> {
        let max_bytes = if self.max_excerpt == 0 { u32::MAX } else { self.max_excerpt };
        let excerpt_options = ExcerptOptions { context: self.context, max_bytes };
        Ok(match (&self.count_by, self.format) {
            (Some(field), _) => OutputMode::CountBy(RecordLayout::from_count_field(field, plan, excerpt_options)?),
            _ if self.count => OutputMode::Count,
            (_, Some(Format::Ndjson)) if self.paths_only => OutputMode::PathRecords,
            _ if self.paths_only => {
                OutputMode::Paths { terminator: if self.null { 0 } else { b'\n' }, escaped: console.is_terminal }
            }
            _ if console.ndjson => OutputMode::Records(RecordLayout::new(&self.fields, plan, excerpt_options)?),
            _ if !self.fields.is_empty() => {
                return Err(Diagnostic::error(Code::BadUsage, "--fields requires --format ndjson"));
            }
            (_, Some(Format::Vimgrep)) => OutputMode::Vimgrep(excerpt_options),
            _ => OutputMode::Text { excerpt_options, color: console.color },
        })
    }
}

impl OutputMode {
    /// Renders the matches in `file`, calling `emit` with each chunk and its size in bytes.
    fn render(
        &self,
        file: &FileMatches<'_>,
        mut emit: impl FnMut(OutputChunk, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut emit_bytes = |bytes: Vec<u8>| {
            let size = bytes.capacity();
            emit(OutputChunk::Bytes(bytes), size)
        };
        let mut render_matches = |write: &mut dyn FnMut(&ast_find_engine::Match<'_, '_>, &mut Vec<u8>)| {
            let allocate_chunk = |match_count: usize| Vec::with_capacity((match_count * 768).min(CHUNK_BYTES + 8192));
            let mut chunk = allocate_chunk(file.len());
            for (index, matched) in file.iter().enumerate() {
                if chunk.len() >= CHUNK_BYTES {
                    emit_bytes(std::mem::replace(&mut chunk, allocate_chunk(file.len() - index)))?;
                }
                write(&matched, &mut chunk);
            }
            emit_bytes(chunk)
        };
        match self {
            OutputMode::Records(layout) => {
                let mut records = layout.create_writer(file);
                render_matches(&mut |matched, out| records.write(matched, out))
            }
            OutputMode::Vimgrep(excerpt_options) => {
                let path = safe::escape_path(file.path());
                render_matches(&mut |matched, out| {
                    text::write_vimgrep_line(&path, file.document(), matched, excerpt_options.max_bytes, out)
                })
            }
            OutputMode::Text { excerpt_options, color } => {
                emit_bytes(text::render_grouped(file, 0..file.len(), *excerpt_options, *color))
            }
            OutputMode::PathRecords => {
                emit_bytes(format!("{}\n", json!({"type": "file", "path": safe::decode_path(file.path())})).into())
            }
            OutputMode::Paths { terminator, escaped: true } => {
                emit_bytes([safe::escape_path(file.path()).as_bytes(), &[*terminator]].concat())
            }
            OutputMode::Paths { terminator, .. } => {
                emit_bytes([file.path().as_os_str().as_encoded_bytes(), &[*terminator]].concat())
            }
            OutputMode::Count => emit(OutputChunk::Count(file.len()), 0),
            OutputMode::CountBy(layout) => {
                emit(OutputChunk::ValueCounts(ValueCounts::from_matches(file, layout)), 64 * file.len())
            }
        }
    }
}

impl Collector<'_> {
    fn handle_event(&mut self, event: Event<OutputChunk>) -> ControlFlow<()> {
        match event {
            Event::Diagnostic(diagnostic) => return self.console.report_diagnostic(&diagnostic),
            Event::Found(OutputChunk::Bytes(bytes)) => {
                return self.console.write(&bytes[usize::from(std::mem::take(&mut self.skip_first_byte))..]);
            }
            Event::Found(OutputChunk::Count(match_count)) => self.match_count += match_count,
            Event::Found(OutputChunk::ValueCounts(value_counts)) => self.value_counts.merge(value_counts),
        }
        ControlFlow::Continue(())
    }

    /// Handles at most `remaining` matches. Continues to the first match past the limit, to detect truncation.
    fn handle_event_with_limit(
        &mut self,
        event: Event<FileMatches<'_>>,
        output_mode: &OutputMode,
        remaining: &mut usize,
    ) -> ControlFlow<()> {
        let mut file = match event {
            Event::Found(file) => file,
            Event::Diagnostic(diagnostic) => return self.handle_event(Event::Diagnostic(diagnostic)),
        };
        let is_truncated = file.len() > *remaining;
        file.truncate(*remaining);
        *remaining -= file.len();
        if !file.is_empty() {
            output_mode.render(&file, |chunk, _| self.handle_event(Event::Found(chunk)))?;
        }
        if is_truncated {
            self.console.report_diagnostic(&Diagnostic::warning(
                Code::MaxResults,
                "output truncated by --max-results; more matches exist",
            ))?;
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    }
}
