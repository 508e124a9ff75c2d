//! The MCP server on standard input and output. Handles only the protocol; tool logic is in `tools`.

use std::io;
use std::sync::{Arc, Mutex};

use ast_find_engine::CancellationToken;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, JsonObject, ListToolsResult,
    PaginatedRequestParams, ProtocolVersion, ServerCapabilities, ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::{Value, json};
use tokio::sync::RwLock;

use super::call::ToolCall;
use super::host::{HostRequest, build_response_meta};
use super::sessions::{HashUpdates, Sessions};
use super::tools::{HOOKS, TOOLS, Tool};
use super::transport::connect_stdio;
use super::workspace::{Workspace, lock_ignoring_poison};

/// The limit on concurrent read-only tool calls. Each call uses every core, so more would only increase memory use.
const MAX_READERS: u32 = 4;
/// The stack size of a tool thread, which also runs as one of the search's workers.
const STACK_BYTES: usize = 16 << 20;
const SESSION_ARGUMENT: &str = "session";

struct Server {
    workspace: Workspace,
    sessions: Mutex<Sessions>,
    read_only: bool,
    /// Writing tools lock this exclusively, so a recorded file hash is never older than the server's own write.
    tool_lock: RwLock<()>,
}

/// Sets the cancellation flag on drop, which stops a request whose result is no longer awaited.
struct CancelOnDrop(CancellationToken);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

/// Serves MCP requests until standard input closes.
pub fn serve(workspace: Workspace, read_only: bool) -> io::Result<()> {
    let tool_lock = RwLock::with_max_readers((), MAX_READERS);
    let server = Server { workspace, sessions: Mutex::default(), read_only, tool_lock };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    runtime.block_on(async {
        let (transport, output_task) = connect_stdio();
        let result = match server.serve(transport).await {
            Ok(running) => running.waiting().await.map(drop).map_err(io::Error::other),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(io::Error::other(error)),
        };
        let _ = output_task.await;
        result
    })
}

/// Runs `task` on a new thread. mimalloc keeps a heap per thread, so memory use would otherwise grow with every pooled
/// thread that has run a search.
fn run_on_new_thread<T: Send + 'static>(task: impl FnOnce() -> T + Send + 'static) -> Option<T> {
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(task).ok()?.join().ok()
}

/// Returns the result of `tool`, and the hashes that it recorded unless the result carries them to a host.
async fn run_tool(
    tool: &'static Tool,
    arguments: JsonObject,
    workspace: Workspace,
    cancellation: CancellationToken,
) -> (CallToolResult, HashUpdates) {
    let task = move || {
        let mut call = ToolCall::new(&workspace, cancellation);
        let mut result = match tool.call(&mut call, arguments) {
            Ok(text) => CallToolResult::success(vec![ContentBlock::text(text)]),
            Err(text) => CallToolResult::error(vec![ContentBlock::text(text)]),
        };
        result.meta = workspace.is_hosted().then(|| build_response_meta(&call));
        (result, workspace.take_hash_updates())
    };
    tokio::task::spawn_blocking(|| run_on_new_thread(task)).await.ok().flatten().unwrap_or_else(|| {
        let text = format!("error: internal error: the thread for tool `{}` panicked or failed to start", tool.name);
        (CallToolResult::error(vec![ContentBlock::text(text)]), HashUpdates::new())
    })
}

/// Removes the session argument from `arguments`. Models also send null, an empty string, or digits as a number.
fn take_session_id(arguments: &mut JsonObject) -> Option<String> {
    match arguments.remove(SESSION_ARGUMENT)? {
        Value::Null => None,
        Value::String(id) => Some(id).filter(|id| !id.is_empty()),
        other => Some(other.to_string()),
    }
}

impl Server {
    fn iter_enabled_tools(&self) -> impl Iterator<Item = &'static Tool> {
        TOOLS.iter().filter(|tool| !(self.read_only && tool.writes))
    }

    fn find_tool(&self, name: &str) -> Result<&'static Tool, ErrorData> {
        let hooks: &[Tool] = if self.workspace.is_hosted() { &HOOKS } else { &[] };
        self.iter_enabled_tools().chain(hooks).find(|tool| tool.name == name).ok_or_else(|| {
            let names: Vec<_> = self.iter_enabled_tools().map(|tool| tool.name).collect();
            ErrorData::invalid_params(format!("no tool `{name}`; the tools are {}", names.join(", ")), None)
        })
    }

    /// Returns whether sessions are offered. In a protocol version with a handshake, the connection is the session.
    fn offers_sessions(&self, context: &RequestContext<RoleServer>) -> bool {
        let is_stateless = context.protocol_version().is_some_and(|version| version >= ProtocolVersion::NO_INITIALIZE);
        is_stateless && !self.read_only && !self.workspace.is_hosted()
    }

    fn begin_call(&self, session_id: Option<&str>, context: &RequestContext<RoleServer>) -> Result<Workspace, String> {
        if !self.workspace.is_hosted() {
            return Ok(self.workspace.begin_call(lock_ignoring_poison(&self.sessions).get_tables(session_id), None));
        }
        let request = HostRequest::from_meta(&context.meta.0).map_err(|error| error.to_string())?;
        let hashes = request.parse_hashes().map_err(|error| error.to_string())?;
        Ok(self.workspace.begin_call(vec![Arc::new(hashes)], request.writable))
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("ast-find", env!("CARGO_PKG_VERSION")))
            .with_instructions(
                "Prefer search to grep for calls, imports and definitions; outline a file before reading it.",
            )
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let mut tools: Vec<_> = self.iter_enabled_tools().map(Tool::to_mcp_tool).collect();
        if self.offers_sessions(&context) {
            for tool in &mut tools {
                let schema = json!({"description": "From an earlier result", "type": "string"});
                Arc::make_mut(&mut tool.input_schema)["properties"][SESSION_ARGUMENT] = schema;
            }
        }
        Ok(ListToolsResult::with_all_items(tools))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let (tool, mut arguments) = (self.find_tool(&request.name)?, request.arguments.unwrap_or_default());
        let session_id = take_session_id(&mut arguments);
        let build_cancelled_error = || ErrorData::internal_error("the request was cancelled", None);
        let lock_future = async {
            if tool.writes {
                (None, Some(self.tool_lock.write().await))
            } else {
                (Some(self.tool_lock.read().await), None)
            }
        };
        let _lock_guard = context.ct.run_until_cancelled(lock_future).await.ok_or_else(build_cancelled_error)?;
        let workspace = self.begin_call(session_id.as_deref(), &context);
        let workspace = workspace.map_err(|message| ErrorData::invalid_params(message, None))?;
        let cancel_guard = CancelOnDrop(CancellationToken::default());
        let mut tool_future = std::pin::pin!(run_tool(tool, arguments, workspace, cancel_guard.0.clone()));
        if let Some((mut result, updates)) = context.ct.run_until_cancelled(&mut tool_future).await {
            let mut sessions = lock_ignoring_poison(&self.sessions);
            sessions.apply_updates(session_id.as_deref(), &updates);
            if session_id.is_none() && !updates.is_empty() && self.offers_sessions(&context) {
                let id = sessions.issue_session(&updates);
                let notice = format!("[pass session=\"{id}\" in later calls, so that writes detect others' changes]");
                result.content.push(ContentBlock::text(notice));
            }
            return Ok(result.into());
        }
        // Hold `_lock_guard` until the cancelled tool call has finished.
        drop(cancel_guard);
        tool_future.await;
        Err(build_cancelled_error())
    }
}
