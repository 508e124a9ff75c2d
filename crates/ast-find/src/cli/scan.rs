//! `ast-find scan`.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Instant;

use ast_find_engine::rules::{RuleOrigin, RuleSelection, RuleSeverity};
use ast_find_engine::scan::{BaselineFile, FixOptions, FixResult, Scan, ScanOptions, ScanSummary};
use ast_find_engine::{ChangeSet, Code, Diagnostic, Event, FileChange, Root};
use clap::{Args, ValueEnum};

use super::Run;
use super::change::report_result;
use super::console::{ColorMode, Console};
use super::exit_status::ExitStatus;
use super::options::InputArgs;
use super::progress::Progress;
use super::rewrite::print_rewritten_input;
use crate::printer::findings::{FindingFormat, FindingLayout, JsonStyle, ReportStyle};
use crate::printer::format_count;
use crate::printer::record::ExcerptOptions;

const EXAMPLES: &str = "Examples:
  ast-find scan                          run the rules of the nearest sgconfig.yml
  ast-find scan -r rules/no-eval.yml src
  ast-find scan --format sarif > results.sarif
  ast-find scan --write-baseline known.json; ast-find scan --baseline known.json
  ast-find scan --fix --write

Exit status: 0 no finding has the severity error; 1 a file could not be checked or fixed;
2 a rule, the configuration or the usage is invalid; 3 a finding has the severity error.";

/// The values of ast-grep's `--no-ignore`. Here the flag takes none, so they would be read as paths.
const NO_IGNORE_VALUES: [&str; 6] = ["hidden", "dot", "exclude", "global", "parent", "vcs"];

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Ndjson,
    Text,
    Github,
    Sarif,
    /// With --fix, only the diff
    Diff,
}

#[derive(Clone, Copy, ValueEnum)]
enum MinSeverity {
    Off,
    Hint,
    Info,
    Warning,
    Error,
}

#[derive(Args)]
#[command(next_help_heading = "Rules")]
struct RuleArgs {
    /// The project's configuration [default: the nearest sgconfig.yml]
    #[arg(long, short, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Run the rules in FILE instead of the project's
    #[arg(long, short, value_name = "FILE")]
    rule: Option<PathBuf>,
    /// Run the rules in YAML instead of the project's
    #[arg(long, value_name = "YAML", conflicts_with = "rule", allow_hyphen_values = true)]
    inline_rules: Option<String>,
    /// Run only the rules whose ID matches REGEX
    #[arg(long, value_name = "REGEX")]
    filter: Option<String>,
    /// Set the severity of the rule ID, or of all rules, to error; repeatable
    #[arg(long, value_name = "ID", num_args = 0.., require_equals = true)]
    error: Option<Vec<String>>,
    /// Likewise, to warning
    #[arg(long, value_name = "ID", num_args = 0.., require_equals = true)]
    warning: Option<Vec<String>>,
    /// Likewise, to info
    #[arg(long, value_name = "ID", num_args = 0.., require_equals = true)]
    info: Option<Vec<String>>,
    /// Likewise, to hint
    #[arg(long, value_name = "ID", num_args = 0.., require_equals = true)]
    hint: Option<Vec<String>>,
    /// Turn the rule ID, or all rules, off; repeatable
    #[arg(long, value_name = "ID", num_args = 0.., require_equals = true)]
    off: Option<Vec<String>>,
    /// Turn off the rules below SEVERITY
    #[arg(long, value_enum, value_name = "SEVERITY")]
    min_severity: Option<MinSeverity>,
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
struct OutputArgs {
    /// [default: text on a terminal, else ndjson]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Print findings in the shape of ast-grep's --json
    #[arg(long, value_enum, value_name = "STYLE", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "pretty", conflicts_with_all = ["format", "fields", "report_style"])]
    json: Option<JsonStyle>,
    /// With --json, include each rule's metadata
    #[arg(long, requires = "json")]
    include_metadata: bool,
    /// Print text with this much detail [default: rich]
    #[arg(long, value_enum, value_name = "STYLE")]
    report_style: Option<ReportStyle>,
    /// Print only these record fields, e.g. rule_id,path,start_line; text, note, url, metadata and replacement are also available
    #[arg(long, value_delimiter = ',')]
    fields: Vec<String>,
    /// Lines of context in each record's excerpt
    #[arg(long, short = 'C', value_name = "N", default_value_t = 2)]
    context: u32,
    /// Truncate excerpts to BYTES; 0 disables truncation
    #[arg(long, value_name = "BYTES", default_value_t = 2000)]
    max_excerpt: u32,
    /// When to colorize text output
    #[arg(long, value_enum, value_name = "WHEN", default_value = "auto")]
    color: ColorMode,
    /// Report the number of files walked, skipped, cached and parsed, and the time per stage
    #[arg(long)]
    stats: bool,
}

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct ScanArgs {
    /// Files and directories [default: .]
    paths: Vec<PathBuf>,
    /// Hide the findings that FILE records
    #[arg(long, value_name = "FILE", conflicts_with_all = ["fixing", "write_baseline"])]
    baseline: Option<PathBuf>,
    /// Record all findings in FILE, instead of printing them
    #[arg(long, value_name = "FILE", conflicts_with_all = ["fixing", "stdin"])]
    write_baseline: Option<PathBuf>,
    /// Preview all fixes as one change, and print the findings that remain
    #[arg(long, group = "fixing", conflicts_with = "json")]
    fix: bool,
    /// With --fix, write the change
    #[arg(long, requires = "fixing")]
    write: bool,
    /// The same as --fix --write
    #[arg(long, short = 'U', group = "fixing", conflicts_with = "json")]
    update_all: bool,
    /// Skip fixes that would be rejected, with a warning for each, and apply the rest
    #[arg(long, requires = "fixing")]
    skip_refused: bool,
    /// Accept fixes that add syntax errors
    #[arg(long, requires = "fixing")]
    allow_syntax_errors: bool,
    /// Parse every file and try every rule, without the prefilter or the cache; results must be identical
    #[arg(long, hide = true)]
    no_shortcuts: bool,
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    files: InputArgs,
    /// Also scan hidden directories, such as .github
    #[arg(long, help_heading = "Files")]
    hidden: bool,
}

/// Prints the rendered findings in order.
struct FindingSink<'a> {
    console: &'a mut Console,
    progress: &'a Progress,
    /// The length of the separator that the next chunk must lose.
    skipped_len: usize,
    errors: Vec<Diagnostic>,
}

impl FindingSink<'_> {
    fn handle_event(&mut self, event: Event<Vec<u8>>) -> ControlFlow<()> {
        self.progress.suspend(|| match event {
            Event::Found(bytes) => self.console.write(&bytes[std::mem::take(&mut self.skipped_len)..]),
            Event::Diagnostic(diagnostic) => {
                self.errors.extend(diagnostic.is_error().then(|| diagnostic.clone()));
                self.console.report_diagnostic(&diagnostic)
            }
        })
    }
}

impl Run for ScanArgs {
    fn create_console(&self) -> Console {
        let OutputArgs { format, json, fields, report_style, color, .. } = &self.output;
        let is_json = match format {
            Some(format) => Some(matches!(format, Format::Ndjson | Format::Sarif)),
            None if json.is_some() || !fields.is_empty() => Some(true),
            None => report_style.map(|_| false),
        };
        Console::new(is_json, *color)
    }

    fn run(&self, console: &mut Console) -> Result<ExitStatus, Diagnostic> {
        let (start_time, format) = (Instant::now(), self.select_format(console)?);
        let files = self.files.build_files_in_any_language(self.paths.clone())?;
        if let Some(path) =
            self.paths.iter().find(|path| NO_IGNORE_VALUES.iter().any(|it| path.as_os_str() == *it) && !path.exists())
            && !files.use_ignore_files
        {
            return Err(Diagnostic::error(
                Code::BadUsage,
                format!("--no-ignore takes no value, and {path:?} is not a path"),
            )
            .with_help(
                "use --hidden for hidden directories, --no-ignore for all ignore files, or `noIgnore` in sgconfig.yml",
            ));
        }
        let input = files.input.clone();
        let mut scan = Scan::new(&self.build_options(), files)?;
        console.report_diagnostics(&scan.warnings);
        let progress = Progress::start("scanning", scan.share_visited_count());
        let (status, summary) = match &self.write_baseline {
            Some(path) => write_baseline(&scan, path, console, progress)?,
            None if self.fix || self.update_all => {
                self.apply_fixes(&mut scan, format, input.as_deref(), console, progress)?
            }
            None => self.print_findings(&scan, &format, console, progress)?,
        };
        if self.output.stats {
            console.report_stats(&summary.stats, summary.finding_count, start_time.elapsed());
        }
        Ok(status)
    }
}

impl ScanArgs {
    fn build_options(&self) -> ScanOptions {
        let RuleArgs { config, rule, inline_rules, filter, error, warning, info, hint, off, min_severity } =
            &self.rules;
        let mut overrides = Vec::new();
        let severities =
            [RuleSeverity::Off, RuleSeverity::Hint, RuleSeverity::Info, RuleSeverity::Warning, RuleSeverity::Error];
        for (severity, ids) in severities.into_iter().zip([off, hint, info, warning, error]).rev() {
            match ids.as_deref() {
                Some([]) => overrides.push((severity, None)),
                ids => overrides.extend(ids.into_iter().flatten().map(|id| (severity, Some(id.clone())))),
            }
        }
        let origin = rule.clone().map(RuleOrigin::File).or(inline_rules.clone().map(RuleOrigin::Inline));
        ScanOptions {
            config_path: config.clone(),
            origin: origin.unwrap_or_default(),
            selection: RuleSelection {
                filter: filter.clone(),
                overrides,
                min_severity: min_severity.map(|it| severities[it as usize]),
            },
            includes_hidden: self.hidden,
            is_unoptimized: self.no_shortcuts,
        }
    }

    fn select_format(&self, console: &Console) -> Result<FindingFormat, Diagnostic> {
        let (output, is_fixing) = (&self.output, self.fix || self.update_all);
        let build_error = |message: &str| Err(Diagnostic::error(Code::BadUsage, message));
        let max_bytes = if output.max_excerpt == 0 { u32::MAX } else { output.max_excerpt };
        Ok(match (output.json, output.format) {
            (Some(style), _) => FindingFormat::AstGrep { style, includes_metadata: output.include_metadata },
            (_, None | Some(Format::Ndjson)) if console.ndjson => FindingFormat::Records(FindingLayout::new(
                &output.fields,
                ExcerptOptions { context: output.context, max_bytes },
            )?),
            _ if !output.fields.is_empty() => return build_error("--fields requires --format ndjson"),
            (_, Some(Format::Github | Format::Sarif)) if is_fixing => {
                return build_error("--fix prints only ndjson, text or diff");
            }
            (_, Some(Format::Diff)) if !is_fixing => return build_error("--format diff requires --fix"),
            (_, Some(Format::Diff)) => FindingFormat::Nothing,
            (_, Some(Format::Github)) => FindingFormat::Github,
            (_, Some(Format::Sarif)) => FindingFormat::Sarif,
            _ => FindingFormat::Text { style: output.report_style.unwrap_or(ReportStyle::Rich), color: console.color },
        })
    }

    fn print_findings(
        &self,
        scan: &Scan,
        format: &FindingFormat,
        console: &mut Console,
        progress: Progress,
    ) -> Result<(ExitStatus, ScanSummary), Diagnostic> {
        let baseline = self.baseline.as_deref().map(|path| BaselineFile::read(path, scan.rules())).transpose()?;
        let _ = console.write(&format.render_header(scan.rules()));
        let mut sink =
            FindingSink { console, progress: &progress, skipped_len: format.get_separator().len(), errors: Vec::new() };
        let summary =
            scan.run(baseline.as_ref(), |file, emit| format.render_file(file, emit), |event| sink.handle_event(event))?;
        let footer = format.render_footer(summary.finding_count > 0, &sink.errors);
        drop(progress);
        let _ = console.write(&footer);
        if console.is_terminal && summary.finding_count > 0 {
            let counts = [(summary.finding_count, "finding"), (summary.error_count, "error")];
            let [findings, errors] = counts.map(|(count, noun)| format_count(count as usize, noun));
            console.report_status(&format!("\n{findings}, {errors}."));
        }
        Ok((select_status(summary.error_count), summary))
    }

    fn apply_fixes(
        &self,
        scan: &mut Scan,
        mut format: FindingFormat,
        input: Option<&[u8]>,
        console: &mut Console,
        progress: Progress,
    ) -> Result<(ExitStatus, ScanSummary), Diagnostic> {
        let (root, is_applied) = (Root::new(Path::new("."))?, self.write || self.update_all);
        let printed_input = if is_applied { input } else { None };
        if printed_input.is_some() {
            format = FindingFormat::Nothing;
        }
        // Oversized input is read only in part, so it must not be skipped and then printed.
        let options = FixOptions {
            allow_syntax_errors: self.allow_syntax_errors,
            skip_refused: self.skip_refused && input.is_none(),
        };
        let mut sink =
            FindingSink { console, progress: &progress, skipped_len: format.get_separator().len(), errors: Vec::new() };
        let FixResult { mut changes, summary, unfixed_error_count } =
            scan.compute_fixes(options, |file, emit| format.render_file(file, emit), |event| sink.handle_event(event))?;
        drop(progress);
        if is_applied
            && input.is_none()
            && let Ok(Err(error)) = changes.as_ref().map(ChangeSet::write)
        {
            changes = Err(vec![error]);
        }
        let status = match (&changes, printed_input) {
            (Ok(changes), Some(input)) => {
                print_rewritten_input(console, changes.files().first().map_or(input, FileChange::new_bytes))
            }
            _ => report_result(console, &changes, &root, is_applied),
        };
        let error_count = if is_applied { unfixed_error_count } else { summary.error_count };
        Ok((if status == ExitStatus::Success { select_status(error_count) } else { status }, summary))
    }
}

fn select_status(error_count: u64) -> ExitStatus {
    if error_count > 0 { ExitStatus::FailOnTriggered } else { ExitStatus::Success }
}

/// Writes nothing if a file could not be checked, because its findings would later count as new.
fn write_baseline(
    scan: &Scan,
    path: &Path,
    console: &mut Console,
    progress: Progress,
) -> Result<(ExitStatus, ScanSummary), Diagnostic> {
    let (baseline, mut entries) = (BaselineFile::new(path, scan.rules()), Vec::new());
    let summary = scan.run(
        None,
        |file, emit| _ = emit(baseline.build_entries(file), 0),
        |event| {
            match event {
                Event::Found(file_entries) => entries.extend(file_entries),
                Event::Diagnostic(diagnostic) => _ = progress.suspend(|| console.report_diagnostic(&diagnostic)),
            }
            ControlFlow::Continue(())
        },
    )?;
    drop(progress);
    if console.had_error() {
        console.report_status("The baseline was not written.");
    } else {
        baseline.write_entries(entries)?;
        console.report_status(&format!("Recorded {}.", format_count(summary.finding_count as usize, "finding")));
    }
    Ok((ExitStatus::Success, summary))
}
