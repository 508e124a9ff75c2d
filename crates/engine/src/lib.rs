//! Structural search over a directory tree, with outlines, grep context and code changes.
//!
//! ```
//! use std::ops::ControlFlow;
//!
//! use ast_find_engine::{Event, Files, Plan, Search};
//!
//! let directory = tempfile::tempdir()?;
//! std::fs::write(directory.path().join("app.py"), "import requests as r\nr.get(url)\n")?;
//!
//! let plan = Plan::parse(r#"call(target="requests.get")"#)?;
//! let files = Files { paths: vec![directory.path().to_owned()], ..Files::default() };
//! let mut lines = Vec::new();
//! Search::new(plan, files)?.run(|event| {
//!     if let Event::Found(file) = event {
//!         lines.extend(file.iter().map(|matched| matched.start().line));
//!     }
//!     ControlFlow::Continue(())
//! })?;
//! assert_eq!(lines, [2]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Each command is one request type: [`Search`], [`Outline`], [`context::Context`], [`Rewrite`] and [`Patch`]. A
//! [`Project`] loads their files. This crate never prints or exits the process.
#![deny(missing_docs)]

mod change;
pub mod context;
pub mod deps;
mod excerpt;
mod languages;
mod outline;
pub mod scan;
mod scope;
mod search;
mod summary;
mod syntax_warning;

pub use ast_find_grammars::{self as grammars, LANGUAGES, Language};
pub use ast_find_packages as packages;
pub use ast_find_pattern::{self as pattern, collect_metavariable_names};
pub use ast_find_project::{
    self as project, Cache, CacheInfo, DEFAULT_MAX_FILE_BYTES, Document, Emitter, Event, FileId, Files, Project, Stage,
    Stats,
};
pub use ast_find_query::{self as query, Field, Kind, Plan, find_closest_match};
pub use ast_find_rules as rules;
pub use ast_find_semantic::{self as semantic, DefForm};
pub use ast_find_source::{
    self as source, CancellationToken, Code, Diagnostic, Position, RequestOption, Severity, Source, Span,
};
pub use ast_find_syntax::{self as syntax, list_supported_features};
pub use blake3;
pub use change::{
    ChangeSet, FileChange, ImportEditor, Pass, Patch, PatchFormat, Placement, Rename, RenameResult, Rewrite,
    RewriteResult, Root, UnresolvedPolicy,
};
pub use languages::parse_languages;
pub use outline::{FileOutline, Outline, OutlineEntry};
pub use search::{CaptureValue, CompiledPlan, FileMatches, Match, Search};
pub use summary::Summary;

/// All definitions and imports of a file, without its calls.
const DEFINITIONS_DEMAND: semantic::Demand<'static> = semantic::Demand::Everything {
    mode: syntax::ParseMode::Facts,
    options: semantic::ExtractOptions { calls: false, refs: false, imports: false },
};
