//! Matches code that is equivalent to a pattern node but has a different tree structure.

use ast_find_grammars::NodeRole;
use ast_find_semantic::{ExtractOptions, Facts};
use ast_find_source::Span;
use ast_find_syntax::{CaptureName, Node, RuleGroup};

use super::bindings::Binding;
use super::lists::ListContinuation;
use super::{Continuation, Matcher};
use crate::nodes::{find_unquoted_span, is_same_delimiter};
use crate::parse::{PatternKind, PatternNode};

impl<'m> Matcher<'m> {
    pub(super) fn is_compatible_field(&self, parent: Node<'m>, pattern_node: &PatternNode, node: Node<'m>) -> bool {
        let has_equivalent_parent = || self.roles.equivalent_kinds.iter().any(|&(_, kind)| kind == parent.kind_id());
        pattern_node.field.is_none_or(|field| field == node.field_id())
            || (node.field_id() == 0 && has_equivalent_parent())
            || self.roles.has_role(parent, NodeRole::FlatPath)
            || match pattern_node.kind {
                PatternKind::Node { .. } => self.roles.has_role(node, NodeRole::SoleParameter),
                PatternKind::Token { .. } => self.roles.has_role(node, NodeRole::NullSafeField),
                _ => false,
            }
    }

    /// Returns whether `pattern_nodes` is `"$A"` and `node` is a string that escape sequences split into children.
    pub(super) fn is_escaped_string(&self, pattern_nodes: &[PatternNode], node: Node<'m>) -> bool {
        let [
            PatternNode { kind: PatternKind::Token { text: quote, .. }, .. },
            PatternNode { kind: PatternKind::Single { .. }, .. },
            _,
        ] = pattern_nodes
        else {
            return false;
        };
        let is_quote = |first: Node<'m>| {
            quote.as_bytes() == first.text(self.file) || is_same_delimiter(quote.as_bytes(), first, self.file)
        };
        node.first_child().is_some_and(is_quote)
            && node.children().all(|child| child.first_child().is_none())
            && node.children().any(|child| self.roles.has_role(child, NodeRole::EscapeSequence))
    }

    /// Strips the parentheses from `pattern_nodes` if `node` is an argument list without them, as in `puts a`.
    pub(super) fn strip_omitted_parentheses(
        &self,
        pattern_nodes: &'m [PatternNode],
        node: Node<'m>,
    ) -> &'m [PatternNode] {
        match pattern_nodes {
            [open, inner @ .., _]
                if open.is_token("(")
                    && self.roles.has_role(node, NodeRole::ArgumentList)
                    && node.first_child().is_some_and(Node::is_named) =>
            {
                inner
            }
            _ => pattern_nodes,
        }
    }

    /// Returns whether `call` has no argument list and is not the target of an assignment.
    pub(super) fn lacks_arguments(&self, call: Node<'m>) -> bool {
        !self.roles.has_role(call, NodeRole::AssignmentTarget)
            && !call.children().any(|child| self.roles.has_role(child, NodeRole::Arguments))
    }

    /// Binds each metavariable in `pattern_nodes` to the empty list at `offset`.
    pub(super) fn bind_empty_lists(
        &mut self,
        pattern_nodes: &'m [PatternNode],
        offset: u32,
        continuation: Continuation<'_, 'm>,
    ) -> bool {
        let Some((first, rest)) = pattern_nodes.split_first() else { return continuation(self) };
        let mut bind_rest = |matcher: &mut Matcher<'m>| matcher.bind_empty_lists(rest, offset, continuation);
        match first.occurrence() {
            Some(occurrence) => self.bind_occurrence(occurrence, Binding::empty_at(offset), &mut bind_rest),
            None => bind_rest(self),
        }
    }

    /// Binds `occurrence` to the longest run of dot-separated siblings from `first` for which `continuation` succeeds.
    pub(super) fn bind_path(
        &mut self,
        occurrence: usize,
        first: Node<'m>,
        continuation: ListContinuation<'_, 'm>,
    ) -> bool {
        let find_next_segment = |segment: &Node<'m>| {
            let dot = self.next_significant_node(segment.next_sibling()).filter(|dot| dot.text(self.file) == b".")?;
            self.next_significant_node(dot.next_sibling())
        };
        let segments: Vec<_> = std::iter::successors(first.is_named().then_some(first), find_next_segment).collect();
        segments.into_iter().rev().any(|last| {
            self.bind_occurrence(occurrence, Binding::from_siblings(first, last), &mut |matcher| {
                continuation(matcher, last)
            })
        })
    }

    pub(super) fn match_variant(
        &mut self,
        pattern_node: &'m PatternNode,
        node: Node<'m>,
        continuation: Continuation<'_, 'm>,
    ) -> bool {
        let span = node.span();
        if let Some(inner) = self.unwrap_node(node) {
            let rest = Span::new(inner.span().end, span.end);
            if self.match_node(pattern_node, inner, &mut |matcher| matcher.continue_after_skipping(rest, continuation))
            {
                return true;
            }
        }
        match &pattern_node.kind {
            PatternKind::Token { text, .. } => {
                self.roles.has_role(node, NodeRole::NullSafeOperator)
                    && node.text(self.file).get(1..) == Some(text.as_bytes())
                    && self.continue_after_skipping(Span::new(span.start, span.start + 1), continuation)
            }
            PatternKind::Node { kind, children, range } => {
                if let [_, middle, _] = &children[..]
                    && let Some(occurrence) = middle.occurrence()
                    && let Some(content) = self.extract_content(*kind, children, node)
                {
                    return self.bind_occurrence(occurrence, content, continuation);
                }
                if node.first_child().is_some() {
                    return self.match_nested_tokens(range.clone(), node, continuation);
                }
                let [name, arguments] = &children[..] else { return false };
                arguments.is_omissible
                    && self.match_node(name, node, &mut |matcher| {
                        matcher.is_call(node) && matcher.bind_empty_lists(arguments.children(), span.end, continuation)
                    })
            }
            _ => false,
        }
    }

    /// Returns whether the name `node` is a call rather than a local variable.
    fn is_call(&self, node: Node<'m>) -> bool {
        let collect_call_nodes = || {
            let facts =
                Facts::extract(self.tree, self.file, ExtractOptions { calls: true, ..ExtractOptions::default() });
            facts.calls.iter().map(|call| call.node).collect()
        };
        self.call_nodes.get_or_init(collect_call_nodes).contains(&node.id())
    }

    /// Returns the name in `f::<T>` or in a generic supertype, or the only child of a transparent wrapper node.
    fn unwrap_node(&self, node: Node<'m>) -> Option<Node<'m>> {
        let inner = node.first_child()?;
        let captures_inner = |group, rule_root, capture_name| {
            let rule_match = self.tree.grammar.rules.find_first_match(group, rule_root, self.file);
            rule_match.is_some_and(|(_, captures)| captures.get(capture_name) == Some(inner))
        };
        let may_differ = inner.span() == node.span() || self.roles.has_role(node, NodeRole::GenericName);
        let is_wrapper = self.roles.has_role(node, NodeRole::GenericType)
            || (may_differ
                && (captures_inner(RuleGroup::Name, node, CaptureName::Inner)
                    || captures_inner(RuleGroup::Call, node.parent()?, CaptureName::Callee)));
        is_wrapper.then_some(inner)
    }

    /// Returns the binding for the metavariable in the middle of `pattern_nodes`: the content of a string, the
    /// parameter of `x => y`, or the contents of the generator in `f(x for x in y)`, which includes the parentheses.
    fn extract_content(&self, kind: u16, pattern_nodes: &[PatternNode], node: Node<'m>) -> Option<Binding> {
        if kind == node.kind_id()
            && let Some(span) = find_unquoted_span(node, self.file)
        {
            let is_plain =
                !span.is_empty() && node.children().all(|child| self.roles.has_role(child, NodeRole::StringContent));
            return (is_plain || pattern_nodes[1].is_variadic()).then_some(Binding { span, nodes: None });
        }
        if pattern_nodes[0].is_token("(")
            && self.roles.has_role(node, NodeRole::Parameters)
            && node.first_child().is_none()
        {
            return Some(Binding::from_node(node));
        }
        let is_generator =
            self.roles.has_role(node, NodeRole::Arguments) && matches!(node.text(self.file), [b'(', .., b')']);
        if !is_generator && !self.is_escaped_string(pattern_nodes, node) {
            return None;
        }
        let iter_content = || node.code_children().filter(|child| child.is_named());
        Some(Binding::from_siblings(iter_content().next()?, iter_content().last()?))
    }
}
