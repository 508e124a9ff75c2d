//! Extracts [`Facts`] from a syntax tree: calls, imports, definitions and name resolution within one file. Independent
//! of I/O and user queries.

mod adapter;
mod aliases;
mod analysis;
mod calls;
mod codec;
mod defs;
mod extract;
mod facts;
mod import_context;
mod imports;
mod loaders;
mod nesting;
mod paths;
mod refs;
mod scopes;
mod signature;
mod target;

pub use adapter::ambiguities::{Ambiguity, AmbiguousFact, NameFilter, find_ambiguities};
pub use adapter::go_packages::derive_go_package_name;
pub use analysis::{Analysis, Anchors, Demand, SharedFacts, analyze, analyze_declarations};
pub use ast_find_syntax::{CallForm, DefForm, ImportBase, ImportForm};
pub use facts::{Call, Def, ExtractOptions, Facts, Import, ImportedName, Ref, Resolution, Root};
pub use nesting::find_innermost_containers;
pub use signature::format_signature;
pub use target::ResolvedPath;
