//! Builds each file's outline: a tree of definition signatures.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering};

use ast_find_grammars::Language;
use ast_find_project::{Document, Emitter, Event, Files, FixedDemand, Project};
use ast_find_semantic::{DefForm, Demand, format_signature};
use ast_find_source::Diagnostic;

use crate::scope::format_scope_name;
use crate::summary::{Summary, build_no_files_hint};
use crate::syntax_warning::find_definition_warning;

/// A request for the outlines of files.
pub struct Outline {
    project: Project,
    include_all: bool,
    retains_source_bytes: bool,
}

/// The outline of one file.
pub struct FileOutline {
    /// The loaded file.
    pub document: Document,
    /// The definitions in source order.
    pub entries: Vec<OutlineEntry>,
}

/// One definition in an outline.
pub struct OutlineEntry {
    /// The language of the definition.
    pub language: &'static Language,
    /// The declared name.
    pub name: String,
    /// The enclosing definitions, in the format of [`crate::Match::format_scope`].
    pub scope: String,
    /// The kind of definition.
    pub form: DefForm,
    /// The definition's text before its body, on one line, without decorators.
    pub signature: String,
    /// Number of enclosing entries.
    pub depth: u32,
    /// The number of the notebook cell within which the lines count.
    pub cell: Option<u32>,
    /// The first line, from 1.
    pub start_line: u32,
    /// The last line, inclusive.
    pub end_line: u32,
}

impl Outline {
    /// Creates the request. Unless `include_all` is set, omits fields, enum members and declarations inside functions.
    pub fn new(files: Files, include_all: bool) -> Outline {
        Outline { project: Project::new(files), include_all, retains_source_bytes: false }
    }

    /// Enables [`Document::bytes`], at the cost of copying each file that is read.
    pub fn with_source_bytes(self) -> Outline {
        Outline { retains_source_bytes: true, ..self }
    }

    /// Calls `convert` on a worker thread for each file with definitions, then `receive` with the emitted values and
    /// the diagnostics, in path order. Fails on an invalid glob.
    pub fn run_with<T: Send>(
        &self,
        convert: impl Fn(FileOutline, &mut Emitter<'_, '_, T>) + Sync,
        receive: impl FnMut(Event<T>) -> ControlFlow<()> + Send,
    ) -> Result<Summary, Diagnostic> {
        let demand = if self.include_all { || crate::DEFINITIONS_DEMAND } else { || Demand::Outline };
        let load_plan = FixedDemand { retains_source_bytes: self.retains_source_bytes, ..FixedDemand::new(demand) };
        let entry_count = AtomicU64::new(0);
        let outline_document = |document: Document, emitter: &mut Emitter<'_, '_, T>| {
            if let Some(warning) = find_definition_warning(&document, !self.include_all) {
                emitter.emit_diagnostic(warning);
            }
            let entries = build_entries(&document, self.include_all);
            if !entries.is_empty() {
                entry_count.fetch_add(entries.len() as u64, Ordering::Relaxed);
                convert(FileOutline { document, entries }, emitter);
            }
        };
        let stats = self.project.scan(&load_plan, outline_document, receive)?;
        let hint = if stats.walked.files == 0 { build_no_files_hint(self.project.files()) } else { None };
        Ok(Summary { stats, matches: entry_count.into_inner(), hints: Vec::from_iter(hint) })
    }
}

fn build_entries(document: &Document, include_all: bool) -> Vec<OutlineEntry> {
    let source = document.source();
    let mut entries = Vec::new();
    for parsed_source in document.parsed_sources() {
        let facts = &parsed_source.facts;
        // For each definition, the depth of its children, or `None` if its children are omitted.
        let mut child_depths: Vec<Option<u32>> = Vec::with_capacity(facts.defs.len());
        for def in &facts.defs {
            let depth = match def.parent.map_or(Some(0), |parent| child_depths[parent as usize]) {
                Some(depth) if include_all || facts.is_standalone(def) => depth,
                _ => {
                    child_depths.push(None);
                    continue;
                }
            };
            let shows_children = include_all || !matches!(def.form, DefForm::Function | DefForm::Method);
            child_depths.push(shows_children.then_some(depth + 1));
            let [(cell, start_line), (_, end_line)] = [def.span.start, def.span.end]
                .map(|offset| document.to_reported_line(source.lines().find_line(offset)));
            entries.push(OutlineEntry {
                language: parsed_source.language,
                name: source.slice_lossy(def.name).into_owned(),
                scope: format_scope_name(facts, source, def.parent, def.owner),
                form: def.form,
                signature: format_signature(source, def),
                depth,
                cell,
                start_line,
                end_line,
            });
        }
    }
    entries
}
