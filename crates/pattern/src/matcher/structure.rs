//! Matches the tree of a parsed pattern against a syntax node.

use ast_find_grammars::NodeRole;
use ast_find_syntax::{KindFlag, Node};

use super::bindings::Binding;
use super::lists::ListScan;
use super::{Continuation, Matcher};
use crate::nodes::{find_unquoted_span, is_atom, is_same_delimiter, is_singleton_tuple};
use crate::parse::{PatternKind, PatternNode};

/// The siblings being matched.
#[derive(Clone, Copy)]
pub(super) struct SiblingList<'m> {
    pub parent: Node<'m>,
    /// All pattern nodes to match against the children of `parent`.
    pub pattern_nodes: &'m [PatternNode],
    /// Whether the pattern is a top-level sequence, which may end before the last sibling.
    pub is_sequence: bool,
}

/// The part of a `SiblingList` that is not matched yet.
#[derive(Clone, Copy)]
pub(super) struct Remainder<'m> {
    pub pattern_nodes: &'m [PatternNode],
    pub next: Option<Node<'m>>,
    /// The end of the code matched so far.
    pub offset: u32,
}

impl<'m> Remainder<'m> {
    pub fn after(node: Node<'m>, pattern_nodes: &'m [PatternNode]) -> Remainder<'m> {
        Remainder { pattern_nodes, next: node.next_sibling(), offset: node.span().end }
    }
}

fn has_different_field(pattern_node: &PatternNode, node: Node<'_>) -> bool {
    pattern_node.field.is_some_and(|field| field != 0 && ![0, field].contains(&node.field_id()))
}

impl<'m> Matcher<'m> {
    pub(super) fn may_match_root(&self, root: &PatternNode, node: Node<'m>) -> bool {
        let is_name = || node.has_flag(KindFlag::Identifier) || node.has_flag(KindFlag::Member);
        let has_matching_kind = match root.kind {
            PatternKind::Token { kind, is_name: false, .. } => kind == node.kind_id(),
            PatternKind::Token { kind, .. } => {
                kind == node.kind_id() || is_name() || self.roles.has_role(node, NodeRole::Keyword)
            }
            PatternKind::Node { kind, ref children, .. } => {
                self.is_compatible_kind(kind, node)
                    || (matches!(&children[..], [_, last] if last.is_omissible) && is_name())
            }
            _ => return true,
        };
        has_matching_kind && !self.roles.has_role(node, NodeRole::Misparsed)
    }

    pub(super) fn is_compatible_kind(&self, kind: u16, node: Node<'m>) -> bool {
        kind == node.kind_id() || self.roles.equivalent_kinds.contains(&(kind, node.kind_id()))
    }

    pub(super) fn match_sequence(
        &mut self,
        pattern_nodes: &'m [PatternNode],
        first: Node<'m>,
        continuation: Continuation<'_, 'm>,
    ) -> bool {
        let Some(parent) = first.parent() else { return false };
        // A leading `$$$` consumes all preceding siblings, so a match can start only at the first named child.
        if pattern_nodes[0].is_variadic() && parent.code_children().find(|child| child.is_named()) != Some(first) {
            return false;
        }
        let list = SiblingList { parent, pattern_nodes, is_sequence: true };
        self.match_siblings(
            list,
            Remainder { pattern_nodes, next: Some(first), offset: first.span().start },
            continuation,
        )
    }

    pub(super) fn match_node(
        &mut self,
        pattern_node: &'m PatternNode,
        node: Node<'m>,
        continuation: Continuation<'_, 'm>,
    ) -> bool {
        match &pattern_node.kind {
            PatternKind::Single { occurrence } => self.bind_node(*occurrence, node, continuation),
            PatternKind::Variadic { .. } => false,
            PatternKind::Token { text, .. } if self.has_token_text(text.as_bytes(), node) => continuation(self),
            PatternKind::Node { kind, children, .. }
                if self.is_compatible_kind(*kind, node)
                    && !self.is_escaped_string(children, node)
                    && (children.len() != 3 || find_unquoted_span(node, self.file).is_none()) =>
            {
                pattern_node.is_singleton_tuple.is_none_or(|expected| expected == is_singleton_tuple(node))
                    && self.match_children(pattern_node, node, continuation)
            }
            _ => self.match_variant(pattern_node, node, continuation),
        }
    }

    fn has_token_text(&self, token: &[u8], node: Node<'m>) -> bool {
        match (token, node.text(self.file)) {
            // Whitespace is insignificant in `# include`.
            ([b'#', expected @ ..], [b'#', actual @ ..])
                if expected.trim_ascii_start() == actual.trim_ascii_start() =>
            {
                true
            }
            (_, text) if text.len() > token.len() => {
                token.contains(&b'\n') && self.text.match_prefix(token, text) == Some(token.len())
            }
            (_, text) => {
                token == text
                    || is_same_delimiter(token, node, self.file)
                    || (token.eq_ignore_ascii_case(text) && node.is_case_insensitive())
            }
        }
    }

    fn match_children(
        &mut self,
        pattern_node: &'m PatternNode,
        node: Node<'m>,
        continuation: Continuation<'_, 'm>,
    ) -> bool {
        let pattern_nodes = self.strip_omitted_parentheses(pattern_node.children(), node);
        let list = SiblingList { parent: node, pattern_nodes, is_sequence: false };
        let remainder = Remainder { pattern_nodes, next: node.first_child(), offset: node.span().start };
        // If no binding in the subtree can affect `continuation`, its first failure is final.
        let (may_retry, mut is_exhausted) = (pattern_node.variables & self.joined_variables != 0, false);
        let mut is_atom_node = None;
        self.match_siblings(list, remainder, &mut |matcher| {
            !std::mem::replace(&mut is_exhausted, !may_retry)
                && !*is_atom_node.get_or_insert_with(|| is_atom(node, matcher.file, matcher.roles))
                && continuation(matcher)
        })
    }

    pub(super) fn match_siblings(
        &mut self,
        list: SiblingList<'m>,
        remainder: Remainder<'m>,
        continuation: Continuation<'_, 'm>,
    ) -> bool {
        let Remainder { pattern_nodes, mut next, offset } = remainder;
        match pattern_nodes.first() {
            _ if !self.take_steps(1) => return false,
            Some(first) if first.is_variadic() => return self.match_variadic(list, remainder, continuation),
            Some(first) if first.is_omissible && self.lacks_arguments(list.parent) => {
                let rest = Remainder { pattern_nodes: &pattern_nodes[1..], ..remainder };
                return self.bind_empty_lists(first.children(), offset, &mut |matcher| {
                    matcher.match_siblings(list, rest, continuation)
                });
            }
            None if list.is_sequence => {
                self.sequence_end = offset;
                return continuation(self);
            }
            _ => {}
        }
        let skipped_count = self.skipped.len();
        loop {
            let Some(node) = self.next_significant_node(next) else {
                if pattern_nodes.is_empty() && continuation(self) {
                    return true;
                }
                break;
            };
            if self.match_next_sibling(list, pattern_nodes, node, continuation) {
                return true;
            }
            let Some(last) = self.find_optional_syntax_end(list, pattern_nodes, node) else { break };
            self.skipped.push(node.span().cover(last.span()));
            next = last.next_sibling();
        }
        self.skipped.truncate(skipped_count);
        self.match_reordered_modifiers(list, remainder, continuation)
    }

    /// Matches the first of `pattern_nodes` at `node`, and the others at the following siblings.
    fn match_next_sibling(
        &mut self,
        list: SiblingList<'m>,
        pattern_nodes: &'m [PatternNode],
        node: Node<'m>,
        continuation: Continuation<'_, 'm>,
    ) -> bool {
        let Some((pattern_node, rest)) = pattern_nodes.split_first() else { return false };
        if let PatternKind::Single { occurrence } = pattern_node.kind
            && self.roles.has_role(list.parent, NodeRole::FlatPath)
        {
            return self.bind_path(occurrence, node, &mut |matcher, last| {
                matcher.match_siblings(list, Remainder::after(last, rest), continuation)
            });
        }
        (list.is_sequence || self.is_compatible_field(list.parent, pattern_node, node))
            && self.match_node(pattern_node, node, &mut |matcher| {
                matcher.match_siblings(list, Remainder::after(node, rest), continuation)
            })
    }

    fn match_variadic(
        &mut self,
        list: SiblingList<'m>,
        remainder: Remainder<'m>,
        continuation: Continuation<'_, 'm>,
    ) -> bool {
        let [pattern_node @ PatternNode { kind: PatternKind::Variadic { occurrence }, .. }, rest @ ..] =
            remainder.pattern_nodes
        else {
            return false;
        };
        let can_consume =
            |node: Node<'m>| if list.is_sequence { node.is_named() } else { !has_different_field(pattern_node, node) };
        let (first, is_greedy) = (self.next_significant_node(remainder.next), list.is_sequence && rest.is_empty());
        if !(is_greedy && first.is_some_and(can_consume))
            && self.bind_occurrence(*occurrence, Binding::empty_at(remainder.offset), &mut |matcher| {
                matcher.match_siblings(list, Remainder { pattern_nodes: rest, ..remainder }, continuation)
            })
        {
            return true;
        }
        let Some(first) = first else { return false };
        if can_consume(first) {
            let scan =
                ListScan { occurrence: *occurrence, scope: self.parse_id, first, can_consume: &can_consume, is_greedy };
            return self.scan_list(&scan, &mut |matcher, last| {
                matcher.match_siblings(list, Remainder::after(last, rest), continuation)
            });
        }
        !list.is_sequence
            && self.is_optional(list, first)
            && self.continue_after_skipping(first.span(), &mut |matcher| {
                matcher.match_siblings(list, Remainder::after(first, remainder.pattern_nodes), continuation)
            })
    }
}
