//! Tests of the state that `ast-find mcp` keeps between requests.

#[cfg(unix)]
mod resident;
mod sessions;
