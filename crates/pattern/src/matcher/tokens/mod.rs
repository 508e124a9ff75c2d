//! Matches the text of a pattern against the tokens of a syntax node.
//!
//! The searched tree supplies the token boundaries and the nodes that metavariables bind to, so the result does not
//! depend on how the pattern parses in isolation. Unlike a parse, the text cannot omit optional syntax.

mod gap;
mod layout;
mod precheck;

use std::ops::{ControlFlow, Range};

use ast_find_grammars::NodeRole;
use ast_find_source::Span;
use ast_find_syntax::Node;
pub(super) use layout::IndentPair;
pub(crate) use precheck::has_compatible_edges;

use super::bindings::Binding;
use super::lists::ListScan;
use super::{Continuation, Matcher};
use crate::nodes::{is_atom, is_same_delimiter};

/// The code and the pattern text being matched.
#[derive(Clone, Copy)]
struct Target<'m> {
    root: Node<'m>,
    /// The pattern's code up to the end of the range being matched.
    pattern: &'m [u8],
    pattern_start: usize,
    /// Whether the pattern may omit a semicolon at the end of `root`.
    allows_final_semicolon: bool,
}

#[derive(Clone, Copy)]
struct Cursor<'m> {
    /// The outermost node that is not yet entered.
    next: Option<Node<'m>>,
    code_offset: u32,
    pattern_offset: usize,
    /// The end of the enclosing literal. Before this offset, whitespace is significant.
    verbatim_end: u32,
    /// The node or token that was matched last. `None` at the start and after an empty list.
    previous: Option<Node<'m>>,
    follows_list: bool,
}

impl<'m> Target<'m> {
    /// Returns the node after the subtree of `node`, within `root`.
    fn find_successor(&self, node: Node<'m>) -> Option<Node<'m>> {
        node.ancestors().take_while(|ancestor| *ancestor != self.root).find_map(Node::next_sibling)
    }

    fn advance_past(&self, node: Node<'m>, pattern_offset: usize, cursor: Cursor<'m>) -> Cursor<'m> {
        let (next, code_offset) = (self.find_successor(node), node.span().end.max(cursor.code_offset));
        Cursor { next, code_offset, pattern_offset, previous: Some(node), follows_list: false, ..cursor }
    }

    fn skip_whitespace(&self, offset: usize) -> usize {
        self.pattern.len() - self.pattern[offset..].trim_ascii_start().len()
    }

    /// Returns the offset of the token after a comma at `offset`, or `None` if there is no comma.
    fn skip_comma(&self, offset: usize) -> Option<usize> {
        let offset = self.skip_whitespace(offset);
        (self.pattern.get(offset) == Some(&b',')).then(|| self.skip_whitespace(offset + 1))
    }
}

fn is_bracket(node: Node<'_>) -> bool {
    !node.is_named() && matches!(node.kind(), "(" | ")" | "[" | "]" | "{" | "}")
}

/// Returns whether the parent of `node` has more than `count` commas.
fn has_more_commas(node: Node<'_>, count: usize) -> bool {
    node.parent().is_some_and(|parent| parent.children().filter(|child| child.kind() == ",").nth(count).is_some())
}

impl<'m> Matcher<'m> {
    /// Matches the whole pattern against `node`.
    pub(super) fn match_root_tokens(&mut self, node: Node<'m>, continuation: Continuation<'_, 'm>) -> bool {
        // Otherwise an expression and its statement would both match.
        let allows_final_semicolon = !self.pattern.is_parsed() && node.code_children().nth(2).is_some();
        let target =
            Target { root: node, pattern: self.text.code.as_bytes(), pattern_start: 0, allows_final_semicolon };
        if self.match_target(target, node, continuation) {
            return true;
        }
        let prefix = node.first_child().filter(|first| self.roles.has_role(*first, NodeRole::OptionalPrefix));
        let Some((prefix, first)) = prefix.zip(prefix.and_then(Node::next_sibling)) else { return false };
        self.continue_after_skipping(prefix.span(), &mut |matcher| matcher.match_target(target, first, continuation))
    }

    /// Matches `range` of the pattern, which parsed as another kind than `node` has, against `node`.
    pub(super) fn match_nested_tokens(
        &mut self,
        range: Range<usize>,
        node: Node<'m>,
        continuation: Continuation<'_, 'm>,
    ) -> bool {
        let pattern = &self.text.code.as_bytes()[..range.end];
        self.match_target(
            Target { root: node, pattern, pattern_start: range.start, allows_final_semicolon: true },
            node,
            continuation,
        )
    }

    /// `first` is `target.root` or the child at which the pattern starts.
    fn match_target(&mut self, target: Target<'m>, first: Node<'m>, continuation: Continuation<'_, 'm>) -> bool {
        let (pattern, code) = (
            &target.pattern[target.pattern_start..],
            Span::new(first.span().start, target.root.span().end).slice(self.file).trim_ascii(),
        );
        let may_bind_first = |occurrence: usize| {
            let (occurrence, file) =
                (&self.text.occurrences[occurrence], &self.file[..target.root.span().end as usize]);
            occurrence.is_list || precheck::may_bind_first_node(first, file, &target.pattern[occurrence.range.end..])
        };
        if !has_compatible_edges(pattern, code, target.allows_final_semicolon)
            || !self.find_metavariable_at(target, target.pattern_start).is_none_or(may_bind_first)
        {
            return false;
        }
        let cursor = Cursor {
            next: Some(first),
            code_offset: first.span().start,
            pattern_offset: target.pattern_start,
            verbatim_end: 0,
            previous: None,
            follows_list: false,
        };
        self.match_from(target, cursor, continuation)
    }

    fn match_from(&mut self, target: Target<'m>, mut cursor: Cursor<'m>, continuation: Continuation<'_, 'm>) -> bool {
        let (skipped_count, indent_count) = (self.skipped.len(), self.indents.len());
        let matched = loop {
            match self.match_next_token(target, cursor, continuation) {
                ControlFlow::Continue(advanced) => cursor = advanced,
                ControlFlow::Break(matched) => break matched,
            }
        };
        if !matched {
            self.skipped.truncate(skipped_count);
            self.indents.truncate(indent_count);
        }
        matched
    }

    /// Descends from `cursor.next` to its first token and matches it. A metavariable is tried at each level.
    fn match_next_token(
        &mut self,
        target: Target<'m>,
        mut cursor: Cursor<'m>,
        continuation: Continuation<'_, 'm>,
    ) -> ControlFlow<bool, Cursor<'m>> {
        // Each entered node that continues after its first child needs at least one more byte of the pattern.
        let mut depth_limit = target.pattern.len() - cursor.pattern_offset + 2;
        let mut entered: Option<Node<'m>> = None;
        loop {
            if !self.take_steps(1) || !self.match_gap(target, &mut cursor) {
                return ControlFlow::Break(false);
            }
            let occurrence = self.find_metavariable_at(target, cursor.pattern_offset);
            if occurrence
                .is_some_and(|occurrence| self.match_metavariable(target, cursor, occurrence, entered, continuation))
            {
                return ControlFlow::Break(true);
            }
            let Some(node) = cursor.next else {
                return match cursor.pattern_offset == target.pattern.len() {
                    true => ControlFlow::Break(continuation(self)),
                    false => ControlFlow::Break(self.match_comma_and_empty_list(target, cursor, continuation)),
                };
            };
            let Some(child) = node.first_child() else { return self.match_leaf(target, cursor, node, continuation) };
            let is_list = occurrence.is_some_and(|index| self.text.occurrences[index].is_list);
            depth_limit -= usize::from(child.span().end < node.span().end);
            if depth_limit == 0 || (is_list && node != target.root && !self.is_list_node(node)) {
                return ControlFlow::Break(false);
            }
            if self.roles.has_role(node, NodeRole::Literal) || is_atom(node, self.file, self.roles) {
                cursor.verbatim_end = cursor.verbatim_end.max(node.span().end);
            }
            (cursor.next, entered) = (Some(child), Some(node));
        }
    }

    /// Matches the metavariable `occurrence` at `cursor.next`. `entered` is its parent, if that was already tried.
    fn match_metavariable(
        &mut self,
        target: Target<'m>,
        cursor: Cursor<'m>,
        occurrence: usize,
        entered: Option<Node<'m>>,
        continuation: Continuation<'_, 'm>,
    ) -> bool {
        // Some grammars have named nodes for quotes, but `$A.$B` must not match `"."`.
        if entered.is_some_and(|parent| self.roles.has_role(parent, NodeRole::Literal)) {
            return false;
        }
        let is_literal =
            self.pattern.primary_parse.as_ref().is_some_and(|parse| parse.literal_occurrences.contains(&occurrence));
        if is_literal && !cursor.next.is_some_and(|node| self.roles.has_role(node, NodeRole::Interpolation)) {
            return false;
        }
        if self.text.occurrences[occurrence].is_list {
            return (entered.is_none() && self.match_empty_list(target, cursor, occurrence, continuation))
                || self.match_list(target, cursor, occurrence, continuation);
        }
        let Some(node) = cursor.next else { return false };
        let mut rest = target.advance_past(node, self.text.occurrences[occurrence].range.end, cursor);
        if node.span().end > cursor.verbatim_end {
            rest.code_offset = node.span().start + node.text(self.file).trim_ascii_end().len() as u32;
        }
        entered.is_none_or(|parent| parent.span() != node.span())
            && self.bind_node(occurrence, node, &mut |matcher| matcher.match_from(target, rest, continuation))
    }

    fn is_list_node(&self, node: Node<'m>) -> bool {
        [NodeRole::List, NodeRole::StatementList, NodeRole::ModifierList]
            .into_iter()
            .any(|role| self.roles.has_role(node, role))
    }

    fn find_metavariable_at(&self, target: Target<'m>, offset: usize) -> Option<usize> {
        if target.pattern.get(offset) != Some(&b'$') {
            return None;
        }
        self.text
            .find_occurrence_at(offset)
            .filter(|index| self.text.occurrences[*index].range.end <= target.pattern.len())
    }

    fn match_leaf(
        &mut self,
        target: Target<'m>,
        cursor: Cursor<'m>,
        leaf: Node<'m>,
        continuation: Continuation<'_, 'm>,
    ) -> ControlFlow<bool, Cursor<'m>> {
        let (offset, remaining) = (cursor.pattern_offset, &target.pattern[cursor.pattern_offset..]);
        let mut text = Span::new(cursor.code_offset.min(leaf.span().end), leaf.span().end).slice(self.file);
        if leaf.span().end > cursor.verbatim_end || remaining.len() < text.len() {
            text = text.trim_ascii_end();
        }
        let has_other_quotes = || {
            leaf.parent().is_some_and(|parent| self.roles.has_role(parent, NodeRole::InterchangeableQuotes))
                && remaining.get(..text.len()).is_some_and(|token| is_same_delimiter(token, leaf, self.file))
        };
        if let Some(len) = self.text.match_prefix(remaining, text).or_else(|| has_other_quotes().then_some(text.len()))
        {
            let code_offset = cursor.code_offset + text.len() as u32;
            return ControlFlow::Continue(Cursor { code_offset, ..target.advance_past(leaf, offset + len, cursor) });
        }
        if self.roles.has_role(leaf, NodeRole::NullSafeOperator)
            && text.get(1..).is_some_and(|plain| remaining.starts_with(plain))
        {
            self.skipped.push(Span::new(leaf.span().start, leaf.span().start + 1));
            return ControlFlow::Continue(target.advance_past(leaf, offset + text.len() - 1, cursor));
        }
        if self.is_omissible_separator(target, cursor, leaf) {
            return ControlFlow::Continue(Cursor { previous: None, ..target.advance_past(leaf, offset, cursor) });
        }
        // A trailing comma is insignificant unless it is the only comma, which may create a tuple.
        if let Some(pattern_offset) = target.skip_comma(offset)
            && is_bracket(leaf)
            && target.pattern[pattern_offset..].starts_with(text)
            && has_more_commas(leaf, 0)
        {
            return ControlFlow::Continue(Cursor { pattern_offset, previous: None, ..cursor });
        }
        ControlFlow::Break(self.match_comma_and_empty_list(target, cursor, continuation))
    }

    fn is_omissible_separator(&self, target: Target<'m>, cursor: Cursor<'m>, leaf: Node<'m>) -> bool {
        let next = self.next_significant_node(leaf.next_sibling());
        match leaf.text(self.file) {
            _ if leaf.is_named() => false,
            b";" if leaf.span().end == target.root.span().end => target.allows_final_semicolon,
            b"," | b";" if cursor.follows_list => true,
            b"," => next.is_none_or(is_bracket) && has_more_commas(leaf, 1),
            b";" => next.is_none() && leaf.parent().is_some_and(|parent| parent.span() != leaf.span()),
            _ => false,
        }
    }

    /// Matches `, $$$` against no code.
    fn match_comma_and_empty_list(
        &mut self,
        target: Target<'m>,
        cursor: Cursor<'m>,
        continuation: Continuation<'_, 'm>,
    ) -> bool {
        let occurrence =
            target.skip_comma(cursor.pattern_offset).and_then(|offset| self.find_metavariable_at(target, offset));
        occurrence.is_some_and(|occurrence| {
            let (is_list, end) =
                (self.text.occurrences[occurrence].is_list, self.text.occurrences[occurrence].range.end);
            is_list && self.bind_empty_list(target, Cursor { pattern_offset: end, ..cursor }, occurrence, continuation)
        })
    }

    /// Matches `$$$`, and the comma after it, against no code.
    fn match_empty_list(
        &mut self,
        target: Target<'m>,
        cursor: Cursor<'m>,
        occurrence: usize,
        continuation: Continuation<'_, 'm>,
    ) -> bool {
        let end = self.text.occurrences[occurrence].range.end;
        let pattern_offset = target.skip_comma(end).unwrap_or(end);
        self.bind_empty_list(target, Cursor { pattern_offset, ..cursor }, occurrence, continuation)
    }

    /// Binds the list `occurrence` to no code, and continues at `cursor`, which is after it in the pattern.
    fn bind_empty_list(
        &mut self,
        target: Target<'m>,
        cursor: Cursor<'m>,
        occurrence: usize,
        continuation: Continuation<'_, 'm>,
    ) -> bool {
        let rest = Cursor { previous: None, ..cursor };
        self.bind_occurrence(occurrence, Binding::empty_at(cursor.code_offset), &mut |matcher| {
            matcher.match_from(target, rest, continuation)
        })
    }

    /// Matches `$$$` against a run of siblings from `cursor.next`.
    fn match_list(
        &mut self,
        target: Target<'m>,
        cursor: Cursor<'m>,
        occurrence: usize,
        continuation: Continuation<'_, 'm>,
    ) -> bool {
        let Some(first) = cursor.next.filter(|first| first.is_named() && *first != target.root) else { return false };
        if first.parent().is_some_and(|parent| self.roles.has_role(parent, NodeRole::Comprehension)) {
            return false;
        }
        let is_enclosed =
            cursor.previous.is_some_and(|previous| is_bracket(previous) && previous.parent() == first.parent());
        let can_consume =
            |node: Node<'m>| !is_bracket(node) && (is_enclosed || [0, first.field_id()].contains(&node.field_id()));
        let pattern_offset = self.text.occurrences[occurrence].range.end;
        // Scopes below 2^32 identify parses.
        let scope = (u64::from(target.root.id()) + 1) << 32
            | (target.pattern_start as u64) << 16
            | self.parse_id << 1
            | u64::from(is_enclosed);
        let scan = ListScan { occurrence, scope, first, can_consume: &can_consume, is_greedy: false };
        self.scan_list(&scan, &mut |matcher, last| {
            let rest = Cursor { follows_list: true, ..target.advance_past(last, pattern_offset, cursor) };
            last.is_named() && matcher.match_from(target, rest, continuation)
        })
    }
}
