//! Folding: omits comments, and bodies that contain no candidate offset, from the parser input.
//!
//! `scan_folds` proposes folds lexically, at a fraction of the cost of parsing. Each fold is then verified against the
//! tree: it must parse as a comment or end a node that the query files capture as `@fold`. A body that contains a
//! candidate offset is never folded, so folding cannot lose a match. A file or class member without a candidate offset
//! is dropped entirely, from the end of one statement to the end of another.

mod items;
mod literal;
mod scan;

use ast_find_grammars::LexicalRules;
use ast_find_source::Span;
pub(crate) use scan::{FoldOptions, scan_folds};

use crate::rules::KindFlag;
use crate::source_map::MappedText;
use crate::tree::{Node, Tree};

/// Byte offsets such that every node relevant to a search contains at least one. Both lists are sorted.
#[derive(Debug, Default)]
pub struct CandidateOffsets {
    /// Offsets that are ignored inside a comment or docstring.
    pub in_code: Vec<u32>,
    pub anywhere: Vec<u32>,
    /// Whether all code after the last offset is irrelevant, including later declarations of a name.
    pub allows_truncation: bool,
    /// Whether file or class members with no offset may be omitted. See `Facts::is_resolution_complete`.
    pub allows_dropping_members: bool,
    /// Whether only probable function bodies are folded, and all macros are parsed. A body with an offset of `in_code`
    /// then keeps all of its nested bodies.
    pub folds_functions_only: bool,
}

impl CandidateOffsets {
    pub fn has_offset_in(&self, span: Span) -> bool {
        contains_any_offset(span, &self.in_code) || contains_any_offset(span, &self.anywhere)
    }
}

fn contains_any_offset(span: Span, sorted_offsets: &[u32]) -> bool {
    sorted_offsets
        .get(sorted_offsets.partition_point(|&candidate| candidate < span.start))
        .is_some_and(|&candidate| candidate < span.end)
}

/// A span that is replaced by `open` and `close` in the parser input.
#[derive(Clone, Copy)]
pub(crate) struct Fold {
    pub span: Span,
    open: &'static str,
    close: &'static str,
}

pub(crate) struct FoldSet {
    pub folds: Vec<Fold>,
    /// Spans of dropped members, excluding their bodies and comments.
    pub dropped: Vec<Span>,
    /// The last candidate offset, if the last fold extends to the end of the file.
    pub truncated_after: Option<u32>,
    /// Whether all brackets are matched and all literals are terminated.
    pub is_balanced: bool,
}

impl FoldSet {
    pub fn build_folded_text(&self, file: &[u8]) -> MappedText {
        let mut folded_text = MappedText::default();
        let mut copied_end = 0;
        for fold in &self.folds {
            folded_text.copy_span(file, Span::new(copied_end, fold.span.start));
            folded_text.push_placeholder(fold.span, fold.open.as_bytes(), fold.close.as_bytes());
            copied_end = fold.span.end;
        }
        folded_text.copy_span(file, Span::from(copied_end as usize..file.len()));
        folded_text
    }

    pub fn collect_body_spans(&self) -> Vec<Span> {
        self.folds.iter().filter(|fold| matches!(fold.open, "{" | "(")).map(|fold| fold.span).collect()
    }

    /// Returns the start offsets of the folds that fail verification against `tree`.
    pub fn find_rejected_folds(&self, tree: &Tree) -> Vec<u32> {
        let may_fold = |node: Node<'_>| node.has_flag(KindFlag::Comment) || node.has_flag(KindFlag::Fold);
        let mut rejected = self.find_unconfirmed_folds(tree, may_fold);
        // The truncated statement must not contain a candidate offset.
        if let (Some(last_candidate), Some(truncation)) = (self.truncated_after, self.folds.last())
            && tree.root().code_children().last().is_none_or(|statement| statement.span().start <= last_candidate)
        {
            rejected.push(truncation.span.start);
        }
        rejected
    }

    /// Returns the start offsets of the folds that are not a suffix of a node that satisfies `predicate`.
    fn find_unconfirmed_folds(&self, tree: &Tree, predicate: impl Fn(Node<'_>) -> bool) -> Vec<u32> {
        let is_confirmed = |span: Span| {
            tree.find_token_at(span.start).is_some_and(|leaf| {
                let enclosing = leaf.ancestors().take_while(|node| node.span().end <= span.end);
                enclosing.filter(|node| node.span().end == span.end).any(&predicate)
            })
        };
        self.folds
            .iter()
            .filter(|fold| !fold.open.is_empty())
            .map(|fold| fold.span)
            .filter(|&span| !is_confirmed(span))
            .map(|span| span.start)
            .collect()
    }
}

/// Returns the sorted spans of all bodies if `tree`, despite its syntax errors, agrees with the lexical scan on each
/// span. In that case, folding the bodies that contain errors would yield the same facts for the remaining code.
pub(crate) fn find_intact_bodies(tree: &Tree, file: &[u8], lexical_rules: &'static LexicalRules) -> Option<Vec<Span>> {
    let mut bodies = scan_folds(file, lexical_rules, &FoldOptions { list_all_bodies: true, ..FoldOptions::default() });
    bodies.folds.sort_by_key(|fold| fold.span);
    let contains_body_start = |error: Span| {
        let next = bodies.folds.partition_point(|fold| fold.span.start < error.start);
        bodies.folds.get(next).is_some_and(|fold| fold.span.start < error.end)
    };
    let is_intact = bodies.is_balanced
        && !tree.errors().any(contains_body_start)
        && bodies.find_unconfirmed_folds(tree, |_| true).is_empty();
    is_intact.then(|| bodies.folds.iter().map(|fold| fold.span).collect())
}
