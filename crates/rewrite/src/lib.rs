//! Converts matches and a template to edits, and checks any change for new syntax errors. Performs no I/O and does not
//! depend on the query language.
//!
//! Once per rewrite: `template`, `template_tree` and `tokens` parse the pattern and the template, and `alignment`
//! aligns them.
//! Per match: `trace` locates the pattern's tokens in the code, and `steps` builds the replacement, adapting each
//! capture to its role with `roles` and `strings`.
//! Per file: `render` produces the new text, `verify` compares its tree with the original, and `parenthesize` repairs
//! the fragments that fail; `excerpt` is the fast path for that check.
//! An empty template is handled by `delete` instead.

mod alignment;
mod check;
mod delete;
mod excerpt;
mod heredocs;
mod indent;
mod nodes;
mod original;
mod parenthesize;
mod render;
mod rewriter;
mod roles;
mod site;
mod site_error;
mod steps;
mod strings;
mod template;
mod template_tree;
mod tokens;
mod trace;
mod verify;

pub use check::{Change, SyntaxError, find_new_syntax_errors};
pub use delete::{is_file_header, is_next_line_directive};
pub use rewriter::{Outcome, Rewriter};
pub use site::{File, Site, Value};
pub use site_error::{Reason, RewriteError, SiteError};
pub use template::TemplateError;
