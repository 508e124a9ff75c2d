//! Resolves names across the files of a project, without a build.
//!
//! Each file contributes [`ast_find_symbols::Symbols`], which depend on that file alone. `evaluate` follows them across
//! files on demand, and `modules` supplies each language's rules. No result outlives its [`Resolver`], so an edit
//! invalidates only the edited file.
#![deny(missing_docs)]

mod callers;
mod evaluate;
mod imports;
mod modules;
mod name_graph;
mod pool;
mod resolver;
mod results;
mod store;
mod value;

pub use ast_find_symbols::{AliasHint, classify_occurrence, naming, select_possible_imports};
pub use callers::{CalleeSet, CalleeUse, FileUses};
pub use imports::{ModuleUse, format_implied_words};
pub use name_graph::{Candidate, ComponentId, FileLinks, NameGraph, Selection, Site, TypeWord};
pub use pool::ResolverPool;
pub use resolver::{Binding, DEFAULT_EXPORT_NAME, Definition, Resolution, Resolver, Spelling};
pub use value::{DeclarationRef, FileIndex};
