//! The `context` tool.

use ast_find_engine::context::{Context, parse_hits};
use ast_find_engine::{Code, Diagnostic};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Request, ToolCall, ToolResult, build_tool_result};
use crate::mcp::arguments::{FileSelection, deserialize_string_list};
use crate::mcp::page::{Page, format_summary};
use crate::mcp::workspace::hash_file;
use crate::printer::context;

/// The page size. Callers are searched only for the definitions on the current page.
const MAX_DEFINITIONS: usize = 50;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Arguments {
    /// Lines of path:line, or the output of rg -n or grep -rn
    #[serde(alias = "input", alias = "text", deserialize_with = "deserialize_string_list")]
    #[schemars(with = "String")]
    hits: Vec<String>,
    #[serde(default)]
    offset: usize,
}

impl Request for Arguments {
    const NAME: &str = "context";
    const DESCRIPTION: &str = "Show each line's enclosing definition, deduplicated. \
        A line that starts a definition also gets its callers.";

    fn run(self, call: &mut ToolCall<'_>) -> Result<ToolResult, Diagnostic> {
        let (workspace, mut page) = (call.workspace, Page::new(self.offset, MAX_DEFINITIONS));
        // Append a colon so that a plain `path:line` parses as a line of grep output.
        let to_grep_line =
            |line: &str| [line, if line.ends_with(|c: char| c.is_ascii_digit()) { ":\n" } else { "\n" }].concat();
        let rows: String = self.hits.iter().flat_map(|text| text.lines()).map(to_grep_line).collect();
        let mut hits = parse_hits(rows.into_bytes(), &[]);
        if hits.is_empty() {
            return Err(Diagnostic::error(Code::BadUsage, "`hits` contains no existing file path")
                .with_help("use root-relative paths, as in src/app.js:12"));
        }
        hits.retain(|path, _| {
            workspace.resolve_path(path).inspect_err(|diagnostic| page.add_diagnostic(diagnostic)).is_ok()
        });
        let files = FileSelection::default().build_files(call)?;
        let (mut file_count, mut hashes) = (0, Vec::new());
        let context = Context { hits, files }.run(|containers| {
            file_count = containers.chunk_by(|a, b| a.path == b.path).count();
            // Hash before the search for callers, so that a change during that search makes the file stale.
            let page_containers = containers.iter().skip(self.offset).take(MAX_DEFINITIONS);
            hashes = page_containers.map(|container| hash_file(&container.path)).collect();
            self.offset..self.offset.saturating_add(MAX_DEFINITIONS)
        })?;
        page.add_diagnostics(&context.diagnostics);
        page.total_count = self.offset.min(context.total_count);
        for (container, hash) in context.containers.iter().zip(hashes) {
            if let (true, Some(hash)) = (page.add_items(1, |_| context::render_text(container)), hash) {
                workspace.record_hash(&container.path, hash);
            }
        }
        page.total_count = context.total_count;
        let summary = format_summary(context.total_count, "definition", file_count);
        Ok(build_tool_result(page, &summary, "definitions"))
    }
}
