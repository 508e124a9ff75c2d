//! Tools for coding agents, which take JSON arguments and return compact text.
//!
//! `tools` converts arguments to the same engine requests as the command line, within a `workspace`. `server` exposes
//! the tools over MCP, and is the only asynchronous code in the program.

mod arguments;
mod call;
mod change;
mod host;
mod page;
mod rows;
pub mod server;
mod sessions;
mod shell;
mod tools;
mod transport;
pub mod workspace;
