//! Adds context to grep hits: the enclosing definition of each hit, and the callers of that definition.
//!
//! `grep_output` parses the hits, and this module finds the definitions. `resolved` then searches for all their callers
//! at once, and `by_name` does so in the languages without name resolution.

mod by_name;
mod callee;
mod file_callers;
mod grep_output;
mod occurrences;
mod resolved;
mod word_plan;

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::path::{Path, PathBuf};

use ast_find_grammars::Language;
use ast_find_project::{Document, Emitter, Event, Files, FixedDemand, Project};
use ast_find_semantic::{Def, DefForm, Facts, find_innermost_containers};
use ast_find_source::{Code, Diagnostic, Span};
use callee::Callee;
pub use grep_output::parse_hits;
use itertools::Itertools;
pub(crate) use resolved::is_fully_selected;
pub(crate) use word_plan::WordPlan;

use crate::scope::format_scope_name;
use crate::syntax_warning::find_definition_warning;

/// A longer body is truncated to its first `HEAD_LINES` and last `TAIL_LINES` lines.
const MAX_BODY_LINES: u32 = 35;
const HEAD_LINES: u32 = 12;
const TAIL_LINES: u32 = 5;
const MAX_LINE_BYTES: usize = 400;

/// The line numbers of the hits, keyed by file path.
pub type Hits = BTreeMap<PathBuf, Vec<u32>>;

/// A request for the definitions that enclose grep hits.
pub struct Context {
    /// The lines whose enclosing definitions are requested.
    pub hits: Hits,
    /// The files in which to search for callers. Their options also apply to the files of `hits`.
    pub files: Files,
}

/// The result of [`Context::run`].
pub struct ContextResult {
    /// The selected containers.
    pub containers: Vec<Container>,
    /// The number of containers before the selection.
    pub total_count: usize,
    /// Warnings, and errors for files that could not be searched.
    pub diagnostics: Vec<Diagnostic>,
}

/// A call or a reference to a [`Container`].
#[derive(Clone)]
pub struct Caller {
    /// The calling file.
    pub path: PathBuf,
    /// The line of the called name.
    pub line: u32,
    /// The definitions enclosing the call; empty at the top level.
    pub scope: String,
    /// Whether the call is in test code.
    pub is_test: bool,
    /// Why the name is attributed to the container.
    pub evidence: Evidence,
    /// Whether the name is used without being called, as a callback is.
    pub is_reference: bool,
}

/// The reason for which a [`Caller`] is listed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Evidence {
    /// The name resolves to the definition.
    Resolved,
    /// The name resolves to the method with this symbol, which the definition overrides or implements.
    Overridden(String),
    /// The name is equal, and its resolution is unknown.
    Unresolved,
    /// The name is equal, and the language of the caller or of the definition has no name resolution.
    NameOnly,
}

impl Caller {
    /// Returns whether the caller may instead use another definition with the same name.
    pub fn is_by_name(&self) -> bool {
        matches!(self.evidence, Evidence::Unresolved | Evidence::NameOnly)
    }
}

/// A definition that contains at least one hit.
pub struct Container {
    /// The file, without a leading `./`.
    pub path: PathBuf,
    /// The language of the definition.
    pub language: &'static Language,
    /// The kind of definition.
    pub form: DefForm,
    /// The declared name.
    pub name: String,
    /// The enclosing definitions; empty at the top level.
    pub scope: String,
    /// The first line, from 1.
    pub start_line: u32,
    /// The last line, inclusive.
    pub end_line: u32,
    /// The line numbers of the hits.
    pub hits: Vec<u32>,
    /// All lines of the definition, or only the first lines if `tail` is not empty.
    pub head: Vec<String>,
    /// The last lines of a long definition.
    pub tail: Vec<String>,
    /// Populated if a hit is on the definition's header. Callers by name are last, and in each part those in tests.
    pub callers: Vec<Caller>,
    /// `Some` if a hit is on the definition's header.
    callee: Option<Callee>,
}

impl Context {
    /// Finds the innermost definition enclosing each hit, without duplicates. Files, and definitions within a file,
    /// are sorted by descending hit count. `select` returns the range of them to keep, and only those get callers.
    pub fn run(self, select: impl FnOnce(&[Container]) -> Range<usize>) -> Result<ContextResult, Diagnostic> {
        let mut diagnostics = Vec::new();
        let all_containers = find_containers(&self.hits, &self.files, &mut diagnostics)?;
        let (total_count, selected) = (all_containers.len(), select(&all_containers));
        if total_count == 0 && !self.hits.is_empty() {
            diagnostics
                .push(Diagnostic::warning(Code::Hint, "no hit is inside a definition, so there is no context to show"));
        }
        let mut containers: Vec<_> = all_containers.into_iter().skip(selected.start).take(selected.len()).collect();
        add_callers(&mut containers, &self.files, &mut diagnostics)?;
        Ok(ContextResult { containers, total_count, diagnostics })
    }
}

fn add_callers(
    containers: &mut [Container],
    files: &Files,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<(), Diagnostic> {
    let callees: Vec<&Callee> = containers.iter().filter_map(|container| container.callee.as_ref()).collect();
    let resolved = resolved::find_callers(&callees, files, diagnostics)?;
    let by_name = by_name::find_callers(&callees, files, diagnostics)?;
    let called_containers = containers.iter_mut().filter(|container| container.callee.is_some());
    for (container, (resolved, by_name)) in called_containers.zip(resolved.into_iter().zip(by_name)) {
        let callers = resolved.into_iter().chain(by_name).sorted_by_key(|caller| {
            let is_indirect = matches!(caller.evidence, Evidence::Overridden(_));
            (caller.is_by_name(), caller.evidence == Evidence::Unresolved, caller.is_test, is_indirect)
        });
        container.callers = callers.unique_by(|caller| (caller.path.clone(), caller.line)).collect();
    }
    Ok(())
}

fn find_containers(
    hits: &Hits,
    files: &Files,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Vec<Container>, Diagnostic> {
    let project =
        Project::new(Files { paths: Vec::new(), files_from: hits.keys().cloned().collect(), ..files.clone() });
    let mut by_file: Vec<Vec<Container>> = Vec::new();
    let convert = |document: Document, emitter: &mut Emitter<'_, '_, Vec<Container>>| {
        if let Some(warning) = find_definition_warning(&document, false) {
            emitter.emit_diagnostic(warning);
        }
        let _ = emitter.emit(find_file_containers(&document, hits.get(document.path()).map_or(&[], |lines| lines)), 0);
    };
    project.scan(&FixedDemand::new(|| crate::DEFINITIONS_DEMAND), convert, |event| {
        match event {
            Event::Found(containers) => by_file.push(containers),
            Event::Diagnostic(diagnostic) => diagnostics.push(diagnostic),
        }
        ControlFlow::Continue(())
    })?;
    by_file.sort_by_cached_key(|containers| {
        std::cmp::Reverse(containers.iter().map(|container| container.hits.len()).sum::<usize>())
    });
    Ok(by_file.into_iter().flatten().collect())
}

fn find_file_containers(file: &Document, hits: &[u32]) -> Vec<Container> {
    // A hit in a notebook is a line of its JSON, which is not a line of its code.
    let (Some(parsed_source), None) = (file.parsed_sources().last(), file.notebook()) else { return Vec::new() };
    let (facts, lines) = (&parsed_source.facts, file.source().lines());
    let to_line_range = |def: &Def| {
        let start = def.decorators.first().map_or(def.span.start, |first| first.start.min(def.span.start));
        Span::new(lines.find_line(start), lines.find_line(def.span.end) + 1)
    };
    let mut defs: Vec<(Span, &Def)> =
        facts.defs.iter().filter(|def| facts.is_standalone(def)).map(|def| (to_line_range(def), def)).collect();
    defs.sort_by_key(|(lines, _)| *lines);
    let enclosing_defs = find_innermost_containers(
        defs.iter().map(|(lines, _)| *lines),
        hits.iter().map(|&line| Span::new(line, line + 1)),
        |_, _| true,
    );
    let mut by_def: BTreeMap<u32, Vec<u32>> = BTreeMap::new();
    for (&line, def_index) in hits.iter().zip(enclosing_defs) {
        def_index.into_iter().for_each(|def_index| by_def.entry(def_index).or_default().push(line));
    }
    let to_container = |(index, hits): (u32, Vec<u32>)| {
        build_container(file, parsed_source.language, facts, defs[index as usize].1, hits)
    };
    let mut containers: Vec<_> = by_def.into_iter().map(to_container).collect();
    containers.sort_by_key(|container| std::cmp::Reverse(container.hits.len()));
    containers
}

fn build_container(
    file: &Document,
    language: &'static Language,
    facts: &Facts,
    def: &Def,
    hits: Vec<u32>,
) -> Container {
    let source = file.source();
    let [start_line, name_line, end_line] =
        [def.span.start, def.name.start, def.span.end].map(|offset| source.lines().find_line(offset));
    let text = |line: u32| {
        let text = source.slice_lossy(source.lines().get_line_span(line, line));
        let truncated_len = text.floor_char_boundary(MAX_LINE_BYTES);
        [&text[..truncated_len], if truncated_len < text.len() { "…" } else { "" }].concat()
    };
    let is_long = end_line - start_line >= MAX_BODY_LINES;
    let (head_end, tail_start) =
        if is_long { (start_line + HEAD_LINES - 1, end_line + 1 - TAIL_LINES) } else { (end_line, end_line + 1) };
    let has_hit_on_header = hits.iter().any(|line| (start_line..=name_line).contains(line));
    Container {
        path: strip_dot_prefix(file.path()),
        language,
        form: def.form,
        name: source.slice_lossy(def.name).into_owned(),
        scope: format_scope_name(facts, source, def.parent, def.owner),
        start_line,
        end_line,
        head: (start_line..=head_end).map(text).collect(),
        tail: (tail_start..=end_line).map(text).collect(),
        callers: Vec::new(),
        callee: has_hit_on_header.then(|| Callee::from_definition(file, language, facts, def)).flatten(),
        hits,
    }
}

fn strip_dot_prefix(path: &Path) -> PathBuf {
    path.strip_prefix(".").unwrap_or(path).to_owned()
}
