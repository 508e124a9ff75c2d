//! The files of a request. A [`Project`] owns their selection, the cache and the package manifests, and knows no query.
//!
//! [`Project::scan`] streams every selected file and retains nothing. [`Project::facts`] and [`Project::tree`] load one
//! file by its [`FileId`]:
//!
//! ```
//! use ast_find_project::{Files, Project};
//!
//! let directory = tempfile::tempdir()?;
//! let path = directory.path().join("app.py");
//! std::fs::write(&path, "import os\ndef main(): os.getcwd()\n")?;
//!
//! let project = Project::new(Files::default());
//! let file = project.intern_file(&path);
//! let document = project.facts(file)?;
//! let facts = &document.parsed_sources()[0].facts;
//! assert_eq!((facts.imports.len(), facts.defs.len(), facts.calls.len()), (1, 1, 1));
//!
//! let document = project.tree(file)?;
//! let tree = document.parsed_sources()[0].tree.as_ref().ok_or("no tree")?;
//! assert_eq!(tree.root().children().count(), 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![deny(missing_docs)]

mod cache;
mod digest;
mod directory;
mod document;
mod encoding_check;
mod file_filter;
mod file_table;
mod git_path;
mod ignore_file;
mod listing;
mod load_plan;
mod loader;
mod notebook;
mod pipeline;
mod project;
mod read;
mod resident;
mod root;
mod selection;
mod stats;
mod symbol_loader;
mod sync;
mod visited_file;
mod walk;

pub use cache::{Cache, CacheInfo, WordHash};
pub use digest::{Digester, ListedFile};
pub use document::{Document, ParsedSource};
pub use file_table::FileId;
pub use git_path::unquote_git_path;
pub use load_plan::{FixedDemand, LoadPlan, NonAsciiScope};
pub use notebook::{Cell, Notebook};
pub use pipeline::{Emitter, Event};
pub use project::Project;
pub use resident::ResidentTree;
pub use selection::{DEFAULT_MAX_FILE_BYTES, Files, INPUT_PATH, TraversalRules};
pub use stats::{Stage, Stats};
pub use symbol_loader::{FileSymbols, SymbolLoader, SymbolPlan};
pub use visited_file::{ValueStore, VisitedFile};
