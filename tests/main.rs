//! Integration tests of the `ast-find` binary. All modules form one test executable, so that it is linked only once.

mod cache;
mod cached_trees;
mod callers;
mod context;
mod deps;
#[cfg(unix)]
mod docs;
mod edit;
#[cfg(feature = "all-languages")]
mod embedded;
mod encodings;
mod facts;
mod file_selection;
mod files;
mod gates;
mod import_fields;
mod imports;
#[cfg(feature = "all-languages")]
mod known_gaps;
#[cfg(feature = "all-languages")]
mod languages_braced;
#[cfg(feature = "all-languages")]
mod languages_other;
mod mcp;
mod mcp_client;
mod mcp_state;
mod memory;
mod misparses;
mod names;
mod notebooks;
mod output;
mod patterns;
mod patterns_equality;
mod patterns_variants;
mod rename;
mod resolution;
mod rewrite;
mod rewrite_properties;
mod rewrite_roles;
mod rewrite_runs;
mod rewrite_semantics;
mod scan;
mod search;
mod shortcuts;
mod standard_input;
mod support;
