//! A command's standard output and standard error, and the exit status derived from the reported errors.

use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use anstream::ColorChoice;
use anstyle::AnsiColor;
use ast_find_engine::{Code, Diagnostic, Event, RequestOption, Stats};
use clap::ValueEnum;
use serde_json::{Value, json};

use super::exit_status::ExitStatus;
use crate::printer::safe;

const BUFFER_BYTES: usize = 32 << 10;
/// The next write flushes the buffer if the last flush is older than this, so that slow searches stream their results.
const MAX_DELAY: Duration = Duration::from_millis(50);

/// The output format of commands that print either NDJSON records or human-readable text.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Ndjson,
    Text,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum ColorMode {
    #[default]
    Auto,
    Always,
    Never,
}

pub struct Console {
    pub ndjson: bool,
    pub color: bool,
    pub is_terminal: bool,
    /// Whether a warning that may hide matches is reported as an error.
    pub requires_complete_search: bool,
    buffer: Vec<u8>,
    last_flush: Instant,
    write_error: Option<io::Error>,
    had_error: bool,
}

impl Console {
    /// If `ndjson` is `None`, selects text when standard output is a terminal and NDJSON otherwise.
    pub fn new(ndjson: Option<bool>, color: ColorMode) -> Console {
        let is_terminal = io::stdout().is_terminal();
        let color = match color {
            ColorMode::Auto => anstream::AutoStream::choice(&io::stdout()) != ColorChoice::Never,
            ColorMode::Always => true,
            ColorMode::Never => false,
        };
        let ndjson = ndjson.unwrap_or(!is_terminal);
        Console {
            ndjson,
            color,
            is_terminal,
            requires_complete_search: false,
            buffer: Vec::new(),
            last_flush: Instant::now(),
            write_error: None,
            had_error: false,
        }
    }

    pub fn from_format(format: Option<Format>) -> Console {
        Console::new(format.map(|format| format == Format::Ndjson), ColorMode::Auto)
    }

    /// Writes `bytes` to standard output. Returns `Break` after a write error.
    pub fn write(&mut self, bytes: &[u8]) -> ControlFlow<()> {
        if self.is_terminal && self.ndjson {
            self.write_stdout(&safe::escape_json(bytes));
        } else if self.is_terminal || bytes.len() >= BUFFER_BYTES {
            self.flush();
            self.write_stdout(bytes);
        } else {
            self.buffer.extend_from_slice(bytes);
            if self.buffer.len() >= BUFFER_BYTES || self.last_flush.elapsed() > MAX_DELAY {
                self.flush();
            }
        }
        if self.write_error.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    pub fn write_record(&mut self, record: &Value) -> ControlFlow<()> {
        self.write(format!("{record}\n").as_bytes())
    }

    /// Writes a rendered result to standard output, or a diagnostic to standard error.
    pub fn handle_event(&mut self, event: Event<Vec<u8>>) -> ControlFlow<()> {
        match event {
            Event::Found(bytes) => self.write(&bytes),
            Event::Diagnostic(diagnostic) => self.report_diagnostic(&diagnostic),
        }
    }

    fn flush(&mut self) {
        let mut buffer = std::mem::take(&mut self.buffer);
        self.write_stdout(&buffer);
        buffer.clear();
        (self.buffer, self.last_flush) = (buffer, Instant::now());
    }

    fn write_stdout(&mut self, bytes: &[u8]) {
        if self.write_error.is_none() && !bytes.is_empty() {
            let mut stdout = io::stdout().lock();
            self.write_error = stdout.write_all(bytes).and_then(|()| stdout.flush()).err();
        }
    }

    /// Whether diagnostics are JSON. A terminal on standard error gets text, even if standard output is NDJSON.
    fn is_stderr_json(&self) -> bool {
        self.ndjson && !io::stderr().is_terminal()
    }

    pub fn report_diagnostic(&mut self, diagnostic: &Diagnostic) -> ControlFlow<()> {
        let is_error = diagnostic.is_error() || (self.requires_complete_search && diagnostic.hides_matches);
        self.had_error |= is_error;
        let (severity, color) = if is_error { ("error", AnsiColor::Red) } else { ("warning", AnsiColor::Yellow) };
        let message = diagnostic.format_with_help(|option| Some(get_flag_name(option)));
        let line = if self.is_stderr_json() {
            build_diagnostic_record(diagnostic, severity, &message).to_string()
        } else {
            let (label, style) =
                (if diagnostic.code == Code::Hint { "hint" } else { severity }, color.on_default().bold());
            let path = diagnostic.path.as_deref().map(|path| safe::escape_path(path) + ": ").unwrap_or_default();
            format!("{style}{label}:{style:#} {path}{}", safe::escape_lines(&message))
        };
        write_stderr_line(&line);
        ControlFlow::Continue(())
    }

    /// Prints `line` to standard error, except in JSON mode. `line` must already be escaped.
    pub fn report_status(&mut self, line: &str) {
        if !self.is_stderr_json() {
            self.flush();
            write_stderr_line(line);
        }
    }

    pub fn report_diagnostics(&mut self, diagnostics: &[Diagnostic]) {
        diagnostics.iter().for_each(|diagnostic| _ = self.report_diagnostic(diagnostic));
    }

    pub fn report_stats(&mut self, stats: &Stats, match_count: u64, elapsed: Duration) {
        self.flush();
        let to_millis = |time: Duration| (time.as_secs_f64() * 1e5).round() / 100.0;
        if self.is_stderr_json() {
            let mut record = json!({"type": "stats", "matches": match_count, "elapsed_ms": to_millis(elapsed)});
            for (name, stage) in stats.to_named_stages() {
                record[name] = json!(stage.files);
                record[format!("{name}_ms")] = json!(to_millis(stage.time));
            }
            return write_stderr_line(&record.to_string());
        }
        for (name, stage) in stats.to_named_stages() {
            write_stderr_line(&format!("{:>8} files {name:<8}{:>10.2} ms", stage.files, to_millis(stage.time)));
        }
        write_stderr_line(&format!("{match_count:>8} matches       {:>10.2} ms in all", to_millis(elapsed)));
    }

    /// Flushes the output and returns the exit status. A broken pipe is not an error: the reader needs no more output.
    pub fn finish(mut self, outcome: Result<ExitStatus, Diagnostic>) -> ExitStatus {
        self.flush();
        if let Some(error) = self.write_error.take().filter(|error| error.kind() != io::ErrorKind::BrokenPipe) {
            let _ = self
                .report_diagnostic(&Diagnostic::error(Code::WriteFailed, format!("cannot write the results: {error}")));
            return ExitStatus::Incomplete;
        }
        match outcome {
            Ok(ExitStatus::Success) if self.had_error => ExitStatus::Incomplete,
            Ok(status) => status,
            Err(error) => {
                let _ = self.report_diagnostic(&error);
                if error.code.is_bad_request() { ExitStatus::BadRequest } else { ExitStatus::Incomplete }
            }
        }
    }

    pub fn had_error(&self) -> bool {
        self.had_error
    }
}

fn get_flag_name(option: RequestOption) -> &'static str {
    match option {
        RequestOption::Languages => "--lang",
        RequestOption::NoIgnore => "--no-ignore",
        RequestOption::FollowLinks => "--follow",
        RequestOption::MaxFileSize => "--max-filesize",
        RequestOption::MaxParseMemory => "--max-parse-memory",
        RequestOption::Encoding => "--encoding",
        RequestOption::Explain => "--explain",
        RequestOption::AllowSyntaxErrors => "--allow-syntax-errors",
        RequestOption::AllowDuplicateEvaluation => "--allow-duplicate-evaluation",
        RequestOption::Unresolved => "--unresolved skip|rename",
        RequestOption::JsonPatch => "--json",
    }
}

fn build_diagnostic_record(diagnostic: &Diagnostic, severity: &str, message: &str) -> Value {
    let path = diagnostic.path.as_deref().map(safe::decode_path);
    let mut record = json!({"type": severity, "code": diagnostic.code.name(), "message": message, "path_or_url": path});
    let Some(details) = &diagnostic.details else { return record };
    if let Some(block) = details.block {
        record["block"] = json!(block);
    }
    if !details.lines.is_empty() {
        record["lines"] = json!(details.lines);
    }
    if let Some(closest) = &details.closest {
        record["closest"] =
            json!({"start_line": closest.start_line, "end_line": closest.end_line, "text": closest.text});
    }
    record
}

fn write_stderr_line(line: &str) {
    // Ignore the result: a write error on standard error cannot be reported.
    let _ = anstream::stderr().write_all(format!("{line}\n").as_bytes());
}
