//! HTML parsing: builds a DOM, flattens it into a `Tree` and reads the page metadata.

mod compose;
mod genre;
mod metadata;
mod metadata_source;
mod parse;
mod style;
mod tokenize;
mod tree;

pub use genre::Genre;
pub use metadata::Metadata;
pub use parse::parse_html;
pub use tokenize::Syntax;
pub use tree::{Node, NodeIndex, Tree, collapse_whitespace};
