//! The `outline` tool.

use std::ops::ControlFlow;

use ast_find_engine::{Diagnostic, Event, FileOutline, Outline};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Request, ToolCall, ToolResult, build_tool_result};
use crate::mcp::arguments::FileSelection;
use crate::mcp::page::{Page, format_summary};
use crate::printer::outline::render_text;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Arguments {
    #[serde(flatten)]
    selection: FileSelection,
    /// Also fields and declarations inside functions
    #[serde(default)]
    all: bool,
    #[serde(default)]
    offset: usize,
}

impl Request for Arguments {
    const NAME: &str = "outline";
    const DESCRIPTION: &str =
        "List the definitions in files or directories as signatures with line ranges, to read only the lines you need.";

    fn run(self, call: &mut ToolCall<'_>) -> Result<ToolResult, Diagnostic> {
        let files = self.selection.build_files(call)?;
        // Refresh the hash of each explicit path, even if the file has no definitions or no recognized language.
        files.paths.iter().for_each(|path| call.workspace.record_current_hash(path));
        let outline = Outline::new(files, self.all).with_source_bytes();
        let (mut page, mut files) = (Page::new(self.offset, 0), 0);
        let run_summary = outline.run_with(
            |file, emitter| {
                let bytes = file.document.estimate_memory();
                let _ = emitter.emit(file, bytes);
            },
            |event| {
                match event {
                    Event::Diagnostic(diagnostic) => page.add_diagnostic(&diagnostic),
                    Event::Found(FileOutline { document: file, entries }) => {
                        files += 1;
                        let render = |range| {
                            let text = render_text(file.path(), &entries[range], false);
                            String::from_utf8_lossy(text.strip_prefix(b"./").unwrap_or(&text)).into_owned()
                        };
                        if page.add_items(entries.len(), render) {
                            call.workspace.record_hash(file.path(), blake3::hash(file.bytes().unwrap_or_default()));
                        }
                    }
                }
                ControlFlow::Continue(())
            },
        )?;
        page.add_diagnostics(&run_summary.hints);
        let summary = format_summary(page.total_count, "definition", files);
        Ok(build_tool_result(page, &summary, "definitions"))
    }
}
