//! `ast-find test`.

use std::path::PathBuf;

use ast_find_engine::scan::{TestOptions, TestRun, run_rule_tests};
use ast_find_engine::{Cache, Code, Diagnostic, Files};
use clap::Args;

use super::Run;
use super::console::{ColorMode, Console, Format};
use super::exit_status::ExitStatus;
use crate::printer::format_count;
use crate::printer::rule_tests::{FIELDS, build_test_record, render_failures};

#[derive(Args)]
#[command(
    after_help = "Exit status: 0 all tests pass; 2 a rule, a test or the configuration is invalid; 3 a test fails."
)]
pub struct TestArgs {
    /// The project's configuration [default: the nearest sgconfig.yml]
    #[arg(long, short, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Run the tests in DIRECTORY instead of the project's
    #[arg(long, short, value_name = "DIRECTORY")]
    test_dir: Option<PathBuf>,
    /// With --test-dir, the directory of the snapshots within it [default: __snapshots__]
    #[arg(long, value_name = "DIRECTORY")]
    snapshot_dir: Option<PathBuf>,
    /// Test only the rules whose ID matches REGEX
    #[arg(long, short, value_name = "REGEX")]
    filter: Option<String>,
    /// Also test the rules whose severity is off
    #[arg(long)]
    include_off: bool,
    /// Check only whether each sample matches
    #[arg(long, conflicts_with = "update_all")]
    skip_snapshot_tests: bool,
    /// Write the snapshots that are missing or differ
    #[arg(long, short = 'U')]
    update_all: bool,
    /// [default: text on a terminal, else ndjson]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Print only these record fields
    #[arg(long, value_delimiter = ',', value_parser = FIELDS)]
    fields: Vec<String>,
    /// When to colorize text output
    #[arg(long, value_enum, value_name = "WHEN", default_value = "auto")]
    color: ColorMode,
    /// Neither read nor write the cache
    #[arg(long)]
    no_cache: bool,
}

impl Run for TestArgs {
    fn create_console(&self) -> Console {
        let is_ndjson = self.format.map(|format| format == Format::Ndjson);
        Console::new(is_ndjson.or((!self.fields.is_empty()).then_some(true)), self.color)
    }

    fn run(&self, console: &mut Console) -> Result<ExitStatus, Diagnostic> {
        if !console.ndjson && !self.fields.is_empty() {
            return Err(Diagnostic::error(Code::BadUsage, "--fields requires --format ndjson"));
        }
        let options = TestOptions {
            config_path: self.config.clone(),
            test_directory: self.test_dir.clone(),
            snapshot_directory: self.snapshot_dir.clone(),
            filter: self.filter.clone(),
            includes_off: self.include_off,
            skips_snapshots: self.skip_snapshot_tests,
            updates_snapshots: self.update_all,
        };
        let files = Files { cache: if self.no_cache { None } else { Cache::from_environment() }, ..Files::default() };
        let TestRun { results, warnings } = run_rule_tests(&options, &files)?;
        console.report_diagnostics(&warnings);
        for result in &results {
            let _ = match console.ndjson {
                true => console.write_record(&build_test_record(result, &self.fields)),
                false => console.write(&render_failures(result, console.color)),
            };
        }
        let failed_count = results.iter().filter(|result| !result.failures.is_empty()).count();
        if !console.ndjson {
            let samples = format_count(results.iter().map(|result| result.case_count).sum(), "sample");
            let updates = match results.iter().map(|result| result.updated_count).sum() {
                0 => String::new(),
                count => format!("; {} written", format_count(count, "snapshot")),
            };
            let passed_count = results.len() - failed_count;
            let _ = console
                .write(format!("{passed_count} passed, {failed_count} failed ({samples}){updates}\n").as_bytes());
        }
        Ok(if failed_count > 0 { ExitStatus::FailOnTriggered } else { ExitStatus::Success })
    }
}
