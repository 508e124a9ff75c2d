//! `ast-find mcp`.

use std::path::PathBuf;

use ast_find_engine::{Code, Diagnostic};
use clap::Args;

use super::Run;
use super::console::{Console, Format};
use super::exit_status::ExitStatus;
use crate::mcp::server;
use crate::mcp::workspace::Workspace;

#[derive(Args)]
pub struct McpArgs {
    /// The base directory for relative paths; paths outside it are rejected
    #[arg(long, value_name = "DIR", default_value = ".")]
    root: PathBuf,
    /// Disable the tools that write files
    #[arg(long)]
    read_only: bool,
    /// Serve an agent host that checks permissions and tracks file hashes itself
    #[arg(long, hide = true)]
    hosted: bool,
}

impl Run for McpArgs {
    fn create_console(&self) -> Console {
        Console::from_format(Some(Format::Text))
    }

    fn run(&self, _: &mut Console) -> Result<ExitStatus, Diagnostic> {
        server::serve(Workspace::new(&self.root, self.hosted)?, self.read_only)
            .map_err(|error| Diagnostic::error(Code::Unreadable, error.to_string()))?;
        Ok(ExitStatus::Success)
    }
}
