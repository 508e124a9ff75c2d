//! The public API for a file's matches. Derived values are computed lazily.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::path::Path;
use std::rc::Rc;

use ast_find_grammars::Language;
use ast_find_pattern::PatternMatch;
use ast_find_project::Document;
use ast_find_query::{Field, Kind};
use ast_find_source::{Position, Source, Span};
use ast_find_syntax::Tree;

use super::chunk_id::ChunkIds;
use super::on_demand::CaptureValue;
use super::searched_file::{EvalContext, MatchedNode, SearchedFile};
use crate::scope::{find_scope_def, format_scope_name};

/// The matches in one file.
pub struct FileMatches<'s> {
    file: SearchedFile<'s>,
    matched_nodes: Vec<MatchedNode>,
}

/// One match of a search.
pub struct Match<'a, 's> {
    pub(crate) context: EvalContext<'a, 's>,
    pub(crate) matched_node: &'a MatchedNode,
    match_index: usize,
    /// Index of the innermost enclosing definition.
    pub(crate) def: Option<u32>,
    chunk_ids: Rc<ChunkIds<'a, 's>>,
    positions: OnceCell<[Position; 2]>,
}

impl<'s> FileMatches<'s> {
    pub(super) fn new(file: SearchedFile<'s>, matched_nodes: Vec<MatchedNode>) -> FileMatches<'s> {
        FileMatches { file, matched_nodes }
    }

    /// Returns the loaded file.
    pub fn document(&self) -> &Document {
        &self.file.document
    }

    /// Returns the file path, prefixed with the search path as specified by the user.
    pub fn path(&self) -> &Path {
        self.document().path()
    }

    /// Returns the decoded text.
    pub fn source(&self) -> &Source {
        self.file.source()
    }

    /// Returns the raw file contents, if the search was built with [`crate::Search::with_source_bytes`].
    pub fn bytes(&self) -> Option<&[u8]> {
        self.document().bytes()
    }

    /// Returns the number of matches.
    pub fn len(&self) -> usize {
        self.matched_nodes.len()
    }

    /// Returns whether there are no matches, which occurs only after [`FileMatches::truncate`].
    pub fn is_empty(&self) -> bool {
        self.matched_nodes.is_empty()
    }

    /// Keeps the matches whose span satisfies `is_kept`.
    pub(crate) fn retain_spans(&mut self, is_kept: impl Fn(Span) -> bool) {
        self.matched_nodes.retain(|matched_node| is_kept(matched_node.span));
    }

    pub(crate) fn into_document(self) -> Document {
        self.file.document
    }

    /// Keeps the first `len` matches.
    pub fn truncate(&mut self, len: usize) {
        self.matched_nodes.truncate(len);
    }

    /// Iterates over the matches in source order, outer before inner.
    pub fn iter(&self) -> impl Iterator<Item = Match<'_, 's>> {
        let chunk_ids = Rc::new(ChunkIds::new(&self.file, &self.matched_nodes));
        let enclosing_defs: Vec<_> = self
            .document()
            .parsed_sources()
            .iter()
            .map(|parsed_source| {
                parsed_source.facts.find_enclosing_defs(self.matched_nodes.iter().map(|matched_node| matched_node.span))
            })
            .collect();
        self.matched_nodes.iter().enumerate().map(move |(match_index, matched_node)| Match {
            context: self.file.get_context(matched_node.source_index),
            matched_node,
            match_index,
            def: enclosing_defs[matched_node.source_index as usize][match_index],
            chunk_ids: chunk_ids.clone(),
            positions: OnceCell::new(),
        })
    }

    /// Returns, for each match, whether it is in test code. Only the last `ParsedSource` can contain definitions.
    pub(crate) fn classify_test_code(&self) -> Vec<bool> {
        self.file
            .iter_contexts()
            .last()
            .map(|context| context.classify_test_code(&self.matched_nodes))
            .unwrap_or_default()
    }
}

impl<'a> Match<'a, '_> {
    /// Returns the kind of the matched node.
    pub fn kind(&self) -> Kind {
        self.matched_node.kind
    }

    /// Returns the language of the matched code, which for an embedded script differs from the file's.
    pub fn language(&self) -> &'static Language {
        self.context.parsed_source.language
    }

    /// Returns the byte range of the match in the file's [`Source`].
    pub fn span(&self) -> Span {
        self.matched_node.span
    }

    /// Returns the matched text. Invalid UTF-8 becomes U+FFFD.
    pub fn text(&self) -> Cow<'a, str> {
        self.context.file.source().slice_lossy(self.matched_node.span)
    }

    /// Returns the position of the first character. For a notebook, see [`Document::to_reported_line`].
    pub fn start(&self) -> Position {
        self.compute_positions()[0]
    }

    /// Returns the exclusive end position.
    pub fn end(&self) -> Position {
        self.compute_positions()[1]
    }

    /// Returns the line of the matched name. In a call chain, the match may start many lines earlier.
    pub(crate) fn find_name_line(&self) -> u32 {
        let offset = self.context.get_path_root(self.matched_node).map_or(self.span().start, |(_, end)| end);
        let (file, offset) = self.context.file.document.locate_in_file(offset);
        file.lines().find_line(offset)
    }

    fn compute_positions(&self) -> &[Position; 2] {
        let Span { start, end } = self.matched_node.span;
        self.positions
            .get_or_init(|| [start, end].map(|offset| self.context.file.source().lines().find_position(offset)))
    }

    /// Returns the span of the matched lines plus `context_lines` on each side, truncated to `max_bytes` around the
    /// match start, and whether the span was truncated.
    pub fn compute_excerpt(&self, context_lines: u32, max_bytes: u32) -> (Span, bool) {
        crate::excerpt::compute_excerpt(
            &self.context.file.document,
            self.span().start,
            [self.start().line, self.end().line],
            context_lines,
            max_bytes,
        )
    }

    /// Returns a unique ID that is independent of edits elsewhere in the file and of the working directory.
    pub fn compute_chunk_id(&self) -> [u8; 16] {
        self.chunk_ids.compute_id(self.match_index)
    }

    /// Returns the inputs of [`Match::format_scope`]. Matches in one file with equal keys have the same scope.
    pub fn compute_scope_key(&self) -> (u8, Option<u32>, Span) {
        let owner = if self.matched_node.kind == Kind::Def {
            self.context.parsed_source.facts.defs[self.matched_node.index as usize].owner
        } else {
            Span::default()
        };
        let def = match self.matched_node.kind {
            Kind::Def => self.def,
            _ => find_scope_def(&self.context.parsed_source.facts, self.def, self.matched_node.span),
        };
        (self.matched_node.source_index, def, owner)
    }

    /// Returns the names of the enclosing definitions, as in `Api.load`. Empty at the top level.
    pub fn format_scope(&self) -> String {
        let (_, def, owner) = self.compute_scope_key();
        format_scope_name(&self.context.parsed_source.facts, self.context.file.source(), def, owner)
    }

    /// Returns the value of `field`, which must be a single-valued field of the match's kind.
    pub fn compute_field(&self, field: Field) -> Option<Cow<'a, str>> {
        self.context.compute_field(self.matched_node, field, self.context.resolve_target(self.matched_node).as_ref())
    }

    /// Calls `visit` for each field that has a value, then for each metavariable of the matched patterns. A field that
    /// is computed on demand must be named by the query or by [`crate::Search::with_fields`].
    pub fn visit_captures(&self, mut visit: impl FnMut(&'a str, CaptureValue<'a>)) {
        let resolved = self.context.resolve_target(self.matched_node);
        for field in self.matched_node.kind.iter_selectable_fields() {
            if field.is_on_demand() {
                if self.context.file.request.named_fields.contains(&field)
                    && let Some(value) = self.context.compute_on_demand_field(self.matched_node, field)
                {
                    visit(field.name(), value);
                }
            } else if field == Field::Names {
                let names = &self.context.parsed_source.facts.imports[self.matched_node.index as usize].names;
                if !names.is_empty() {
                    visit(field.name(), CaptureValue::List(names.iter().map(|name| name.name[..].into()).collect()));
                }
            } else if let Some(text) = self.context.compute_field(self.matched_node, field, resolved.as_ref()) {
                visit(field.name(), CaptureValue::Text(text));
            }
        }
        for (name, span) in self.collect_variables() {
            visit(name, CaptureValue::Text(self.context.file.source().slice_lossy(span)));
        }
    }

    /// Returns the metavariables of the matched patterns, deduplicated by name.
    pub fn collect_variables(&self) -> Vec<(&'a str, Span)> {
        let mut variables: Vec<(&str, Span)> = Vec::new();
        for (index, pattern_match) in self.iter_pattern_matches() {
            for (name, &span) in self.context.language_plan().patterns[index]
                .iter()
                .flat_map(|pattern| pattern.variables())
                .zip(&pattern_match.captures)
            {
                if variables.iter().all(|(existing_name, _)| *existing_name != name) {
                    variables.push((name, span));
                }
            }
        }
        variables
    }

    /// Returns the index and `PatternMatch` of each pattern in the plan that matched this node.
    pub fn iter_pattern_matches(&self) -> impl Iterator<Item = (usize, &'a PatternMatch)> {
        let (context, span) = (self.context, self.matched_node.span);
        context
            .iter_captured_patterns_at(span)
            .filter_map(move |index| Some((index, context.find_selected_pattern_match(index, span)?)))
    }

    /// Returns the syntax tree if the plan uses `pattern`, `node` or `ref`. Comments and code without a match may be
    /// folded to empty nodes.
    pub fn tree(&self) -> Option<&'a Tree> {
        self.context.parsed_source.tree.as_ref()
    }
}
