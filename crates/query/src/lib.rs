//! Compiles query text to a validated [`Plan`]. Independent of grammars and files.
//!
//! `parse` builds the syntax tree, `check` validates the tree and builds the plan, and `needle` extracts the literals
//! that a value requires in order to match.

mod check;
mod error;
mod needle;
mod parse;
mod plan;
mod schema;
mod value;

pub use error::find_closest_match;
pub use needle::Needle;
pub use plan::{PatternText, Plan, Predicate, Query, SymbolLookup};
pub use schema::{Field, Kind};
pub use value::Value;

/// Maximum query length in bytes.
pub const MAX_QUERY_BYTES: usize = 64 * 1024;
/// Maximum nesting depth of a query.
pub const MAX_QUERY_DEPTH: usize = 64;

#[cfg(test)]
mod tests;
