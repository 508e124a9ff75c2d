//! `ast-find deps`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use ast_find_engine::deps::{Cycle, Deps, DepsResult, Graph, Status};
use ast_find_engine::{Code, Diagnostic};
use clap::{Args, ValueEnum};
use indicatif::{ProgressBar, ProgressStyle};

use super::Run;
use super::console::{ColorMode, Console};
use super::exit_status::ExitStatus;
use super::options::FileArgs;
use crate::printer::deps::{
    self as printer, CYCLE_FIELDS, DEPENDENCY_FIELDS, DiagramEdge, EDGE_FIELDS, FieldSelection,
};

const PROGRESS_DELAY: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Ndjson,
    Text,
    Dot,
    Mermaid,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum FailOn {
    Unused,
    Undeclared,
    Misplaced,
    #[value(alias = "cycles")]
    Cycle,
}

#[derive(Args)]
pub struct DepsArgs {
    /// Files and directories [default: .]
    paths: Vec<PathBuf>,
    /// Print the imports between files instead of the audit
    #[arg(long)]
    graph: bool,
    /// Print a shortest import cycle for each strongly connected component instead of the audit
    #[arg(long)]
    cycles: bool,
    /// Merge the files of the graph into their directories at depth N
    #[arg(long, value_name = "N")]
    depth: Option<NonZeroUsize>,
    /// Exit with status 3 on such findings, and with 1 if code could not be searched
    #[arg(long, value_enum, value_name = "FINDINGS", value_delimiter = ',')]
    fail_on: Vec<FailOn>,
    /// Omit these packages from the audit; * matches any text
    #[arg(long, value_name = "PACKAGES", value_delimiter = ',')]
    ignore: Vec<String>,
    /// In text output, also list the used and the referenced packages
    #[arg(long)]
    all: bool,
    /// dot and mermaid imply --graph [default: text on a terminal, else ndjson]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Print only these record fields, e.g. package,status; reason and component_size are also available
    #[arg(long, value_delimiter = ',')]
    fields: Vec<String>,
    /// When to colorize text output
    #[arg(long, value_enum, value_name = "WHEN", default_value = "auto")]
    color: ColorMode,
    /// Report the number of files walked, skipped, cached and parsed
    #[arg(long)]
    stats: bool,
    #[command(flatten)]
    files: FileArgs,
}

impl FailOn {
    fn to_status(self) -> Option<Status> {
        match self {
            FailOn::Unused => Some(Status::Unused),
            FailOn::Undeclared => Some(Status::Undeclared),
            FailOn::Misplaced => Some(Status::Misplaced),
            FailOn::Cycle => None,
        }
    }
}

/// Runs `request`, with a progress bar on a terminal once it has taken a second.
fn run_with_progress(request: Deps) -> Result<DepsResult, Diagnostic> {
    let (start_time, bar) = (Instant::now(), ProgressBar::no_length());
    bar.set_style(ProgressStyle::with_template("reading {wide_bar} {pos}/{len} files").expect("the template is valid"));
    let result = request.run(&|loaded_count, total_count| {
        if start_time.elapsed() > PROGRESS_DELAY {
            bar.update(|state| {
                state.set_len(total_count as u64);
                state.set_pos(loaded_count as u64);
            });
        }
    });
    bar.finish_and_clear();
    result
}

impl Run for DepsArgs {
    fn create_console(&self) -> Console {
        let ndjson = self.format.map(|format| format == Format::Ndjson);
        Console::new(ndjson.or((!self.fields.is_empty()).then_some(true)), self.color)
    }

    fn run(&self, console: &mut Console) -> Result<ExitStatus, Diagnostic> {
        let start_time = Instant::now();
        let is_diagram = matches!(self.format, Some(Format::Dot | Format::Mermaid));
        let shows_graph = self.graph || (is_diagram && !self.cycles);
        let shows_audit = !shows_graph && !self.cycles;
        let needs_cycles = self.cycles || self.fail_on.contains(&FailOn::Cycle);
        let failing_statuses: Vec<Status> = self.fail_on.iter().filter_map(|finding| finding.to_status()).collect();
        if !self.fields.is_empty() && !console.ndjson {
            return Err(Diagnostic::error(Code::BadUsage, "--fields requires --format ndjson"));
        }
        if self.depth.is_some() && !shows_graph && !needs_cycles {
            return Err(Diagnostic::error(Code::BadUsage, "--depth requires --graph or --cycles"));
        }
        let kinds = [(shows_audit, &DEPENDENCY_FIELDS[..]), (shows_graph, &EDGE_FIELDS), (self.cycles, &CYCLE_FIELDS)];
        let available: Vec<_> =
            kinds.iter().filter(|(is_shown, _)| *is_shown).flat_map(|kind| kind.1).copied().collect();
        let fields = FieldSelection::new(&self.fields, &available)?;
        console.requires_complete_search = !self.fail_on.is_empty();

        let DepsResult { mut dependencies, graph, diagnostics, stats } = run_with_progress(Deps {
            files: self.files.build_files(self.paths.clone())?,
            needs_audit: shows_audit || !failing_statuses.is_empty(),
            needs_graph: shows_graph || needs_cycles,
            depth: self.depth.map(usize::from),
            ignored_packages: self.ignore.clone(),
        })?;
        let cycles = if needs_cycles { graph.find_cycles() } else { Vec::new() };
        // The findings that `--fail-on` names are printed in every mode, to explain the exit status.
        dependencies.retain(|dependency| shows_audit || failing_statuses.contains(&dependency.status));
        let no_edges = Graph::default();
        let shown_graph = if shows_graph { &graph } else { &no_edges };
        let chunks = match self.format {
            Some(Format::Dot) => vec![printer::render_dot(&graph, &self.collect_diagram_edges(&graph, &cycles))],
            Some(Format::Mermaid) => {
                vec![printer::render_mermaid(&graph, &self.collect_diagram_edges(&graph, &cycles))]
            }
            _ if console.ndjson => vec![
                fields.render_dependencies(&dependencies),
                fields.render_edges(shown_graph),
                fields.render_cycles(&graph, &cycles),
            ],
            _ => vec![
                printer::render_tables(&dependencies, self.all, console.color),
                printer::render_edge_lists(shown_graph, console.color),
                printer::render_cycle_lines(&graph, &cycles),
            ],
        };
        let _ = chunks.iter().try_for_each(|chunk| console.write(chunk));
        if self.cycles && cycles.is_empty() && console.is_terminal {
            console.report_status("no cycles");
        }
        console.report_diagnostics(&diagnostics);
        if self.stats {
            let record_count = dependencies.len() + shown_graph.edges.len() + cycles.len();
            console.report_stats(&stats, record_count as u64, start_time.elapsed());
        }
        let should_fail = dependencies.iter().any(|dependency| failing_statuses.contains(&dependency.status))
            || (self.fail_on.contains(&FailOn::Cycle) && !cycles.is_empty());
        Ok(if should_fail { ExitStatus::FailOnTriggered } else { ExitStatus::Success })
    }
}

impl DepsArgs {
    /// Returns the edges of `cycles` if only those are requested, and else all edges.
    fn collect_diagram_edges(&self, graph: &Graph, cycles: &[Cycle]) -> Vec<DiagramEdge> {
        if self.graph || !self.cycles {
            return graph.edges.iter().map(|edge| (edge.from, edge.to, edge.is_type_only)).collect();
        }
        let pairs = cycles.iter().flat_map(|Cycle { nodes, .. }| nodes.iter().zip(nodes.iter().cycle().skip(1)));
        pairs.map(|(&from, &to)| (from, to, false)).collect()
    }
}
