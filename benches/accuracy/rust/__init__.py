"""The oracles for Rust."""
