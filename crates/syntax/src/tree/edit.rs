//! Edits that correct a tree after parsing.

use ast_find_source::Span;

use super::{NO_NODE, NodeData, NodeId, Tree};
use crate::kinds::KindTable;

impl Tree {
    /// Adds a named leaf node without a parent and returns its ID.
    pub(crate) fn add_leaf(&mut self, kind: &str, span: Span) -> NodeId {
        let kind = self.grammar.kinds.find_id(kind, true).unwrap_or(KindTable::ERROR);
        let (parent, first_child, next_sibling) = (NO_NODE, NO_NODE, NO_NODE);
        self.nodes.push(NodeData {
            span,
            parent,
            first_child,
            next_sibling,
            kind,
            field: 0,
            is_named: true,
            is_trivia: false,
        });
        self.node_count() - 1
    }

    /// Gives `old` the kind and children of `new`. `old` keeps its position in the tree.
    pub(crate) fn replace_node(&mut self, old: NodeId, new: NodeId) {
        self.nodes[old as usize].kind = self.nodes[new as usize].kind;
        self.set_children(old, &self.node(new).collect_child_ids());
    }

    pub(crate) fn set_children(&mut self, parent: NodeId, children: &[NodeId]) {
        self.nodes[parent as usize].first_child = children.first().copied().unwrap_or(NO_NODE);
        for (index, &child) in children.iter().enumerate() {
            let data = &mut self.nodes[child as usize];
            (data.parent, data.next_sibling) = (parent, children.get(index + 1).copied().unwrap_or(NO_NODE));
        }
    }

    pub(crate) fn set_kind(&mut self, id: NodeId, kind: &str) {
        self.nodes[id as usize].kind = self.grammar.kinds.find_id(kind, true).unwrap_or(KindTable::ERROR);
    }

    /// Sets the field name of node `id`. An empty `field` clears it.
    pub(crate) fn set_field(&mut self, id: NodeId, field: &str) {
        self.nodes[id as usize].field = self.grammar.find_field_id(field).unwrap_or(0);
    }

    pub(crate) fn set_span(&mut self, id: NodeId, span: Span) {
        self.nodes[id as usize].span = span;
    }

    /// Rewrites `(f (a)) (b)` to `f (a b)`: `outer` adopts the children of its first child, and the last of those
    /// children is merged with `trailer`. If that child is empty, `trailer` replaces it.
    pub(crate) fn merge_trailer(&mut self, outer: NodeId, trailer: NodeId) {
        let mut children = self.node(self.nodes[outer as usize].first_child).collect_child_ids();
        let Some(last) = children.last_mut() else { return };
        if self.node(*last).span().is_empty() {
            *last = trailer;
        } else {
            self.nodes[*last as usize].span.end = self.nodes[trailer as usize].span.end;
            self.set_children(*last, &[*last, trailer].map(|id| self.node(id).collect_child_ids()).concat());
        }
        self.set_children(outer, &children);
    }

    /// Rotates `(await f)(x)` to `await (f(x))`. `outer` remains the ancestor and `prefix` the descendant. `prefix` may
    /// be inside a wrapper node with the same span, and may be a binary operation that is the first child, as in
    /// `(a + f)(x)`, or the last child, as in `a == (b && c)`.
    pub(crate) fn hoist_prefix(&mut self, outer: NodeId, prefix: NodeId) {
        let (mut outer_children, mut prefix_children) =
            (self.node(outer).collect_child_ids(), self.node(prefix).collect_child_ids());
        let is_first = self.node(outer_children[0]).span() == self.node(prefix).span();
        let (wrapper_index, operand_index) =
            if is_first { (0, prefix_children.len() - 1) } else { (outer_children.len() - 1, 0) };
        let (wrapper, operand) = (outer_children[wrapper_index], prefix_children[operand_index]);
        (outer_children[wrapper_index], prefix_children[operand_index]) = (operand, wrapper);
        let [outer_data, wrapper_data, prefix_data, operand_data] =
            [outer, wrapper, prefix, operand].map(|id| self.nodes[id as usize]);
        self.nodes[outer as usize].kind = prefix_data.kind;
        self.nodes[operand as usize].field = wrapper_data.field;
        let span = if is_first {
            Span::new(operand_data.span.start, outer_data.span.end)
        } else {
            Span::new(outer_data.span.start, operand_data.span.end)
        };
        self.nodes[prefix as usize] = NodeData { kind: outer_data.kind, span, ..prefix_data };
        (self.nodes[wrapper as usize].field, self.nodes[wrapper as usize].span) = (operand_data.field, span);
        self.set_children(outer, &prefix_children);
        self.set_children(prefix, &outer_children);
    }
}
