//! Hooks that an agent host calls after running one of its own tools.

use std::path::PathBuf;
use std::time::Duration;

use ast_find_engine::Diagnostic;
use ast_find_engine::context::{Context, parse_hits};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Request, ToolCall, ToolResult};
use crate::mcp::arguments::FileSelection;
use crate::mcp::shell;
use crate::printer::context::{ContextLayout, DEFAULT_MAX_CHARS};

/// Bounds enrichment, which delays an already complete search result and may scan a very large working directory.
const ENRICH_TIMEOUT: Duration = Duration::from_secs(3);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RememberArguments {
    path: PathBuf,
}

impl Request for RememberArguments {
    const NAME: &str = "remember";
    const DESCRIPTION: &str = "Record that the model has read or written a file.";

    fn run(self, call: &mut ToolCall<'_>) -> Result<ToolResult, Diagnostic> {
        call.workspace.record_current_hash(&self.path);
        Ok(Ok(String::new()))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SynchronizeArguments {}

impl Request for SynchronizeArguments {
    const NAME: &str = "synchronize";
    const DESCRIPTION: &str = "Respond after all earlier writes have ended. A cancelled call itself has no response.";

    fn run(self, _: &mut ToolCall<'_>) -> Result<ToolResult, Diagnostic> {
        Ok(Ok(String::new()))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EnrichArguments {
    output: String,
    /// The shell command that produced `output`.
    command: Option<String>,
    /// The base file or directory for the paths in `output`. Used only if `command` is absent.
    path: Option<PathBuf>,
}

impl Request for EnrichArguments {
    const NAME: &str = "enrich";
    const DESCRIPTION: &str = "The context to append to a search's output; empty if there is none.";

    fn run(self, call: &mut ToolCall<'_>) -> Result<ToolResult, Diagnostic> {
        let paths = self.command.as_deref().map_or_else(|| Some(Vec::from_iter(self.path)), shell::find_searched_paths);
        let hits = paths.map(|paths| parse_hits(self.output.into_bytes(), &paths)).unwrap_or_default();
        let hits =
            hits.into_iter().map(|(path, lines)| (call.workspace.shorten_path(&path).to_owned(), lines)).collect();
        let cancellation = call.cancellation.clone();
        std::thread::spawn(move || {
            std::thread::sleep(ENRICH_TIMEOUT);
            cancellation.cancel();
        });
        let files = FileSelection::default().build_files(call)?;
        let layout = ContextLayout { is_ndjson: false, max_chars: DEFAULT_MAX_CHARS };
        let (mut text, _) =
            layout.render(Context { hits, files }.run(|containers| layout.select_containers(containers))?);
        if !text.is_empty() && call.cancellation.is_cancelled() {
            text += "… timed out, so containers or callers may be missing";
        }
        Ok(Ok(text.trim_end().to_owned()))
    }
}
