//! The regex dialect of the language table and the query files.

use regex::bytes::Regex;

/// Compiles a regex from the language table or a query file. Unicode is disabled, which compiles many times faster.
pub fn compile_byte_regex(source: &str) -> Regex {
    Regex::new(&format!("(?-u){source}")).expect("language table and query file regexes are validated by tests")
}
