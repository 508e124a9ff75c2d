//! The `deps` tool.

use std::num::NonZeroUsize;

use ast_find_engine::Diagnostic;
use ast_find_engine::deps::{Deps, DepsResult};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Request, ToolCall, ToolResult, build_tool_result};
use crate::mcp::arguments::FileSelection;
use crate::mcp::page::{Page, format_count};
use crate::printer::deps::{format_status_counts, render_cycle_lines, render_edge_lists, render_tables};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Arguments {
    #[serde(flatten)]
    selection: FileSelection,
    /// Also used packages
    #[serde(default)]
    all: bool,
    /// Instead: imports between files
    #[serde(default)]
    graph: bool,
    /// Instead: import cycles
    #[serde(default)]
    cycles: bool,
    /// Merge files into directories at this depth
    #[serde(default)]
    depth: usize,
    #[serde(default)]
    offset: usize,
}

impl Request for Arguments {
    const NAME: &str = "deps";
    const DESCRIPTION: &str = "Find unused, undeclared and misplaced dependencies (npm, Python, Go, Cargo).";

    fn run(self, call: &mut ToolCall<'_>) -> Result<ToolResult, Diagnostic> {
        let needs_graph = self.graph || self.cycles;
        let request = Deps {
            files: self.selection.build_files(call)?,
            needs_audit: !needs_graph,
            needs_graph,
            depth: NonZeroUsize::new(self.depth).map(usize::from),
            ignored_packages: Vec::new(),
        };
        let DepsResult { mut dependencies, graph, diagnostics, .. } = request.run(&|_, _| {})?;
        // The nearest manifest of a file may be above the root.
        dependencies.retain(|dependency| call.workspace.resolve_path(&dependency.manifest).is_ok());
        let (summary, text) = if self.cycles {
            let cycles = graph.find_cycles();
            (format_count(cycles.len(), "cycle"), render_cycle_lines(&graph, &cycles))
        } else if self.graph {
            (format_count(graph.edges.len(), "edge"), render_edge_lists(&graph, false))
        } else {
            (format_status_counts(&dependencies), render_tables(&dependencies, self.all, false))
        };
        let mut page = Page::new(self.offset, 0);
        page.add_lines(&String::from_utf8_lossy(&text));
        page.add_diagnostics(&diagnostics);
        Ok(build_tool_result(page, &summary, "lines"))
    }
}
