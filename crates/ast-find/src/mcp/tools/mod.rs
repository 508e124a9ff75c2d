//! The tool registry. Each tool has a module with its arguments, description and implementation.

mod context;
mod deps;
mod edit;
mod hooks;
mod outline;
mod rename;
mod rewrite;
mod search;

use ast_find_engine::Diagnostic;
use rmcp::model::{JsonObject, ToolAnnotations};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use super::arguments;
use super::call::{ToolCall, ToolResult};
use super::page::{MAX_PAGE_BYTES, Page, format_diagnostic, truncate_end};

pub static TOOLS: [Tool; 7] = [
    Tool::from_request::<search::Arguments>(),
    Tool::from_request::<outline::Arguments>(),
    Tool::from_request::<context::Arguments>(),
    Tool::from_request::<deps::Arguments>(),
    Tool::from_request::<rewrite::Arguments>(),
    Tool::from_request::<rename::Arguments>(),
    Tool::from_request::<edit::Arguments>(),
];
/// Hooks called by the agent host; never exposed to the model.
pub static HOOKS: [Tool; 3] = [
    Tool::from_request::<hooks::RememberArguments>(),
    Tool::from_request::<hooks::SynchronizeArguments>(),
    Tool::from_request::<hooks::EnrichArguments>(),
];

/// A tool's deserialized arguments, with its metadata and implementation.
trait Request: DeserializeOwned + JsonSchema {
    const NAME: &str;
    const DESCRIPTION: &str;
    /// Unless it is `edit`, a tool that writes must preview unless its argument `write` is set, and fill
    /// `ToolCall::files` in both cases. The pi package derives its permission checks from that.
    const WRITES: bool = false;

    fn run(self, call: &mut ToolCall<'_>) -> Result<ToolResult, Diagnostic>;
}

pub struct Tool {
    pub name: &'static str,
    pub writes: bool,
    description: &'static str,
    schema: fn() -> JsonObject,
    run: fn(&mut ToolCall<'_>, JsonObject) -> Result<ToolResult, Diagnostic>,
}

impl Tool {
    const fn from_request<R: Request>() -> Tool {
        Tool {
            name: R::NAME,
            writes: R::WRITES,
            description: R::DESCRIPTION,
            schema: arguments::generate_schema::<R>,
            run: |call, raw_arguments| arguments::parse_arguments::<R>(raw_arguments)?.run(call),
        }
    }

    pub fn to_mcp_tool(&self) -> rmcp::model::Tool {
        let Tool { name, writes, description, schema, .. } = *self;
        let hints = ToolAnnotations::new().read_only(!writes).destructive(writes).idempotent(!writes).open_world(false);
        rmcp::model::Tool::new(name, description, schema()).with_annotations(hints)
    }

    pub fn call(&self, call: &mut ToolCall<'_>, arguments: JsonObject) -> ToolResult {
        (self.run)(call, arguments)
            .unwrap_or_else(|error| Err(truncate_end(&format_diagnostic(&error), MAX_PAGE_BYTES)))
    }
}

/// Renders `page`. Returns `Err` if it has errors and no items, because an unsearched file might contain a match.
fn build_tool_result(page: Page, summary: &str, item_label: &str) -> ToolResult {
    let has_failed = page.total_count == 0 && page.has_errors();
    let text = page.into_text(summary, item_label);
    if has_failed { Err(text) } else { Ok(text) }
}
