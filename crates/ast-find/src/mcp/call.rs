//! The state and the result of one tool call.

use std::collections::BTreeSet;
use std::path::PathBuf;

use ast_find_engine::CancellationToken;

use super::workspace::Workspace;

/// The text returned to the model; `Err` if the request failed.
pub type ToolResult = Result<String, String>;

/// The state of a single tool invocation.
pub struct ToolCall<'w> {
    pub workspace: &'w Workspace,
    pub cancellation: CancellationToken,
    /// The canonical paths of the files that the call modifies or would modify, so that a host can lock them.
    pub files: BTreeSet<PathBuf>,
}

impl<'w> ToolCall<'w> {
    pub fn new(workspace: &'w Workspace, cancellation: CancellationToken) -> ToolCall<'w> {
        ToolCall { workspace, cancellation, files: BTreeSet::new() }
    }
}
