//! Binds metavariables to code.

use ast_find_source::Span;
use ast_find_syntax::{Node, NodeId};

use super::fingerprint::Fingerprint;
use super::{Continuation, Matcher};

/// The number of bytes that a constraint may read in one step.
const BYTES_PER_STEP: usize = 64;
/// A run of more siblings is compared by the fingerprints of its list's prefixes.
const MAX_SHORT_RUN_LEN: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct Binding {
    pub span: Span,
    /// The first and last of the bound sibling nodes. `None` for an empty list, and for text that is not a node.
    pub nodes: Option<(NodeId, NodeId)>,
}

impl Binding {
    pub fn from_node(node: Node<'_>) -> Binding {
        Binding::from_siblings(node, node)
    }

    pub fn empty_at(offset: u32) -> Binding {
        Binding { span: Span::new(offset, offset), nodes: None }
    }

    pub fn from_siblings(first: Node<'_>, last: Node<'_>) -> Binding {
        Binding { span: first.span().cover(last.span()), nodes: Some((first.id(), last.id())) }
    }
}

impl<'m> Matcher<'m> {
    /// Binds the single metavariable `occurrence` to `node`.
    pub(super) fn bind_node(&mut self, occurrence: usize, node: Node<'m>, continuation: Continuation<'_, 'm>) -> bool {
        (node.is_named() || self.text.occurrences[occurrence].matches_tokens)
            && self.bind_occurrence(occurrence, Binding::from_node(node), continuation)
    }

    pub(super) fn bind_occurrence(
        &mut self,
        occurrence: usize,
        code: Binding,
        continuation: Continuation<'_, 'm>,
    ) -> bool {
        self.occurrences.push(code.span);
        let matched = match self.text.occurrences[occurrence].variable {
            Some(variable) => self.bind_variable(variable, code, continuation),
            None => continuation(self),
        };
        if !matched {
            self.occurrences.pop();
        }
        matched
    }

    fn bind_variable(&mut self, variable: usize, code: Binding, continuation: Continuation<'_, 'm>) -> bool {
        if let Some(earlier) = self.bindings[variable] {
            return self.is_same_code(earlier, code) && continuation(self);
        }
        if let Some(constraint) = self.options.constraint
            && self.options.constrained_variables.contains(&variable)
            && !(self.take_steps(code.span.len() / BYTES_PER_STEP) && constraint(variable, code.span))
        {
            return false;
        }
        self.bindings[variable] = Some(code);
        let matched = continuation(self);
        if !matched {
            self.bindings[variable] = None;
        }
        matched
    }

    fn is_same_code(&mut self, a: Binding, b: Binding) -> bool {
        let has_same_text = |file| a.span.slice(file) == b.span.slice(file);
        if self.is_long_run(a) {
            return self.fingerprint_binding(a) == self.fingerprint_binding(b) || has_same_text(self.file);
        }
        has_same_text(self.file) || self.fingerprint_binding(a) == self.fingerprint_binding(b)
    }

    pub(super) fn is_long_run(&self, code: Binding) -> bool {
        self.iter_bound_nodes(code).nth(MAX_SHORT_RUN_LEN).is_some()
    }

    pub(super) fn iter_bound_nodes(&self, code: Binding) -> impl Iterator<Item = Node<'m>> + use<'m> {
        let (first, last) = (code.nodes.map(|(first, _)| self.tree.node(first)), code.nodes.map(|(_, last)| last));
        std::iter::successors(first, move |node| if Some(node.id()) == last { None } else { node.next_sibling() })
    }

    pub(super) fn fingerprint_binding(&mut self, code: Binding) -> Fingerprint {
        if code.nodes.is_none() && !code.span.is_empty() {
            return Fingerprint::from_token(code.span.slice(self.file));
        }
        if let Some((first, last)) = code.nodes
            && self.is_long_run(code)
            && let Some(parent) = self.tree.node(first).parent()
        {
            let siblings = self.fingerprints.get_or_compute_prefixes(parent);
            return siblings.fingerprint_range(siblings.indexes[&first], siblings.indexes[&last] + 1);
        }
        self.iter_bound_nodes(code).fold(Fingerprint::EMPTY, |prefix, node| {
            self.take_steps(1);
            prefix.concat(self.fingerprints.get_or_compute(node))
        })
    }
}
