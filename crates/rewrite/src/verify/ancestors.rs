//! Compares the ancestors of a replacement in the new tree with the ancestors of its match in the original tree.

use ast_find_source::Span;
use ast_find_syntax::{Mark, Node, NodeId};
use rustc_hash::FxHashSet;

use crate::nodes::{NodeIndex, NodeShape};

#[derive(Default)]
pub(super) struct AncestorComparator {
    /// Pairs of old and new nodes whose ancestors are equal. This keeps the total cost linear in the size of the tree.
    equal_pairs: FxHashSet<(NodeId, NodeId)>,
}

/// Iterates over the non-root nodes that are larger than `span`, from the inside. Of nodes with the same span, apart
/// from a final semicolon, only the innermost is returned.
pub(super) fn iter_ancestors<'t>(nodes: &NodeIndex<'t>, span: Span) -> impl Iterator<Item = Node<'t>> {
    let (text, mut inner) = (nodes.text, span);
    nodes.find_innermost(span).ancestors().filter(move |node| {
        let outer = node.span();
        let trailing_text = Span::new(inner.end, outer.end.max(inner.end)).slice(text);
        let is_wrapper = outer.start == inner.start && matches!(trailing_text.trim_ascii(), b"" | b";");
        inner = outer;
        !is_wrapper && node.parent().is_some() && !node.has_mark(Mark::MaskedBeforeGroup, text)
    })
}

impl AncestorComparator {
    /// Returns whether the old and new spans have corresponding ancestors. If `bounds` is given, the match is in a part
    /// of another match, and only the old ancestors inside that part are compared.
    pub fn are_equal(
        &mut self,
        (old_nodes, old_span): (&NodeIndex<'_>, Span),
        (new_nodes, new_span): (&NodeIndex<'_>, Span),
        bounds: Option<Span>,
    ) -> bool {
        let (mut new_ancestors, mut visited_pairs) = (iter_ancestors(new_nodes, new_span), Vec::new());
        let measure_margins = |outer: Span, inner: Span| (inner.start - outer.start, outer.end - inner.end);
        let mut is_complete = true;
        for old in iter_ancestors(old_nodes, old_span) {
            if bounds.is_some_and(|bounds| bounds == old.span() || !bounds.contains(old.span())) {
                is_complete = false;
                break;
            }
            let Some(new) = new_ancestors.next() else { return false };
            if self.equal_pairs.contains(&(old.id(), new.id())) {
                is_complete = false;
                break;
            }
            let is_equal = old.kind_id() == new.kind_id()
                || NodeShape::from_node(old).matches(new)
                || measure_margins(old.span(), old_span) == measure_margins(new.span(), new_span);
            // The structure around a syntax error is arbitrary.
            if old.is_error() {
                return true;
            } else if !is_equal {
                return false;
            }
            visited_pairs.push((old.id(), new.id()));
        }
        if is_complete && bounds.is_none() && new_ancestors.next().is_some() {
            return false;
        }
        self.equal_pairs.extend(visited_pairs);
        true
    }
}
