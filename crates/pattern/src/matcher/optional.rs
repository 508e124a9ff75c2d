//! Handles the syntax that matched code may contain although the pattern omits it, or may have in another order.

use ast_find_grammars::NodeRole;
use ast_find_syntax::Node;

use super::structure::{Remainder, SiblingList};
use super::{Continuation, Matcher};
use crate::nodes::is_modifier;
use crate::parse::PatternNode;

impl<'m> Matcher<'m> {
    /// Returns the last node of the optional syntax that starts at `first`. `remaining` are the unmatched pattern nodes.
    pub(super) fn find_optional_syntax_end(
        &self,
        list: SiblingList<'m>,
        remaining: &[PatternNode],
        first: Node<'m>,
    ) -> Option<Node<'m>> {
        if list.is_sequence {
            // Decorators may be siblings of their method, so that together they form a sequence.
            return (first.is_decorator() && remaining.len() < list.pattern_nodes.len()).then_some(first);
        }
        let sequence =
            self.roles.optional_sequences.iter().find(|sequence| sequence.token.as_bytes() == first.text(self.file));
        let find_next = |node: &Node<'m>| self.next_significant_node(node.next_sibling());
        sequence
            .and_then(|sequence| {
                std::iter::successors(find_next(&first), find_next).take(sequence.sibling_count).last()
            })
            .or_else(|| self.is_optional(list, first).then_some(first))
    }

    /// Returns whether `node` may be skipped when the pattern omits it, such as a modifier, return type or `else`.
    pub(super) fn is_optional(&self, list: SiblingList<'m>, node: Node<'m>) -> bool {
        let (roles, pattern_nodes) = (self.roles, list.pattern_nodes);
        let is_typed_name = || {
            let last_field = pattern_nodes.last().and_then(|last| last.field);
            list.parent.id() == self.candidate
                && last_field.is_some_and(|field| roles.has_field_role(field, NodeRole::DeclaredType))
        };
        let is_listed = |node: Node<'_>| {
            let is_field_in_pattern =
                || pattern_nodes.iter().any(|pattern_node| pattern_node.field == Some(node.field_id()));
            roles.has_role_by_kind(node, NodeRole::Optional)
                || (roles.has_role(node, NodeRole::Optional) && !is_field_in_pattern())
                || (roles.has_role(node, NodeRole::Initializer) && is_typed_name())
                || (roles.has_role(node, NodeRole::ColonBlock)
                    && pattern_nodes.last().is_some_and(|last| last.is_token(":")))
        };
        if is_listed(node) || roles.has_role(list.parent, NodeRole::ModifierList) {
            return true;
        }
        !node.is_named()
            && !roles.has_role(list.parent, NodeRole::RequiresAllTokens)
            && match node.text(self.file) {
                _ if roles.has_role(node, NodeRole::OptionalToken) => !roles.has_role(node, NodeRole::Operator),
                b"(" | b")" => !pattern_nodes.iter().any(|pattern_node| pattern_node.is_token("(")),
                text => {
                    text.iter().all(u8::is_ascii_alphabetic)
                        || self.next_significant_node(node.next_sibling()).is_some_and(is_listed)
                }
            }
    }

    /// If `remainder` starts a run of several modifiers in the pattern, matches them in any order.
    pub(super) fn match_reordered_modifiers(
        &mut self,
        list: SiblingList<'m>,
        remainder: Remainder<'m>,
        continuation: Continuation<'_, 'm>,
    ) -> bool {
        let modifier_count = remainder.pattern_nodes.iter().take_while(|pattern_node| pattern_node.is_modifier).count();
        let matched_nodes = &list.pattern_nodes[..list.pattern_nodes.len() - remainder.pattern_nodes.len()];
        if modifier_count < 2 || list.is_sequence || matched_nodes.last().is_some_and(|previous| previous.is_modifier) {
            return false;
        }
        let first = self.next_significant_node(remainder.next);
        let siblings = std::iter::successors(first, |node| self.next_significant_node(node.next_sibling()));
        let mut unmatched: Vec<_> = siblings.take_while(|node| is_modifier(*node, self.roles)).collect();
        let (modifiers, rest) = remainder.pattern_nodes.split_at(modifier_count);
        let Some(&last) = unmatched.last() else { return false };
        self.match_unordered(list, modifiers, &mut unmatched, &mut |matcher| {
            matcher.match_siblings(list, Remainder::after(last, rest), continuation)
        })
    }

    /// Matches each of `pattern_nodes` against a different node of `unmatched`. The other nodes must be optional.
    fn match_unordered(
        &mut self,
        list: SiblingList<'m>,
        pattern_nodes: &'m [PatternNode],
        unmatched: &mut Vec<Node<'m>>,
        continuation: Continuation<'_, 'm>,
    ) -> bool {
        let Some((pattern_node, rest)) = pattern_nodes.split_first() else {
            let skipped_count = self.skipped.len();
            self.skipped.extend(unmatched.iter().map(|node| node.span()));
            let matched = unmatched.iter().all(|node| self.is_optional(list, *node)) && continuation(self);
            if !matched {
                self.skipped.truncate(skipped_count);
            }
            return matched;
        };
        (0..unmatched.len()).any(|index| {
            let node = unmatched.remove(index);
            // A list in an annotation has a different continuation in each order.
            if !pattern_node.children().is_empty() {
                self.lists.clear_failures();
            }
            let matched = self.take_steps(1)
                && self.match_node(pattern_node, node, &mut |matcher| {
                    matcher.match_unordered(list, rest, unmatched, continuation)
                });
            unmatched.insert(index, node);
            matched
        })
    }
}
