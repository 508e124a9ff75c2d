//! Lowers a syntax tree to [`Symbols`]: scopes, declarations, and a small expression for each name and type.
//!
//! The result depends on one file only and is the same for every language. Evaluating it is the job of
//! `ast-find-resolve`.

mod builder;
mod library;
mod lower;
mod model;
pub mod naming;
mod symbols;
mod type_text;

pub use library::load_library;
pub use lower::alias_hints::{AliasHint, classify_occurrence, select_possible_imports};
pub use lower::{extract_symbols, has_self_contained_bodies};
pub use model::{
    Declaration, DeclarationId, DeclarationKind, Expression, ExpressionId, Flags, List, Name, Namespaces, Scope,
    ScopeId, ScopeKind, Visibility, protocol,
};
pub use symbols::Symbols;
