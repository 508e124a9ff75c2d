//! The `ast-find` binary. Converts flags to engine requests and events to output; contains no language-specific code.

mod allocator;
mod cli;
mod mcp;
mod printer;

use std::process::ExitCode;

fn main() -> ExitCode {
    allocator::set_tree_sitter_allocator();
    cli::run(cli::Cli::from_command_line())
}
