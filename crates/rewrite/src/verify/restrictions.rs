//! Evaluates the `@restricted` and `@unportable` rules, which the grammar does not enforce.

use ast_find_source::Span;
use ast_find_syntax::{Edge, Mark, MarkSettings, Node};

use crate::nodes::NodeIndex;
use crate::render::Fragment;
use crate::roles::MAX_ANCESTORS;

/// A `Mark::RestrictedItem` node in a position that does not admit it.
struct Violation {
    item: Span,
    position: Span,
}

/// Returns the index of the innermost fragment around each restricted item, if the rewrite put it in its position.
pub(super) fn find_restricted_fragments(
    fragments: &[Fragment],
    old: &NodeIndex<'_>,
    new: &NodeIndex<'_>,
) -> Vec<usize> {
    let is_cause =
        |violation: &Violation, span: Span| span.contains(violation.item) && violation.position.contains(span);
    let violations = find_violations(new);
    let old_violations = if violations.is_empty() { Vec::new() } else { find_violations(old) };
    let find_fragment = |violation: &Violation| {
        // In preorder, the fragments around an offset are the last one that starts before it, and its ancestors.
        let last = fragments.partition_point(|fragment| fragment.new.start <= violation.item.start).checked_sub(1);
        let mut candidates = std::iter::successors(last, |&index| fragments[index].parent);
        let index = candidates.find(|&index| fragments[index].new.contains(violation.item))?;
        let is_new = !old_violations.iter().any(|old_violation| is_cause(old_violation, fragments[index].old));
        (is_cause(violation, fragments[index].new) && is_new).then_some(index)
    };
    violations.iter().filter_map(find_fragment).collect()
}

/// Returns the spans of the code that only recent versions of the language accept.
pub(crate) fn find_unportable_code(nodes: &NodeIndex<'_>) -> Vec<Span> {
    let mut spans = Vec::new();
    for root in nodes.root().descendants() {
        root.for_each_marked_node(Mark::Unportable, nodes.text, |node, _| spans.push(node.span()));
    }
    spans
}

fn find_violations(nodes: &NodeIndex<'_>) -> Vec<Violation> {
    let mut violations = Vec::new();
    for root in nodes.root().descendants() {
        root.for_each_marked_node(Mark::RestrictedItem, nodes.text, |item, settings| {
            let position = find_restricted_position(item, settings, nodes.text);
            violations.extend(position.map(|position| Violation { item: item.span(), position }));
        });
    }
    violations
}

/// Returns the outermost position around `item` that does not admit it.
fn find_restricted_position(item: Node<'_>, settings: &MarkSettings, text: &[u8]) -> Option<Span> {
    let is_at_edge = |child: &Node<'_>| {
        child.parent().is_some_and(|parent| match settings.edge {
            Edge::Start => parent.span().start == child.span().start,
            Edge::AfterPrefix => {
                let prefix = Span::new(parent.span().start, child.span().start).slice(text).trim_ascii();
                prefix.strip_suffix(b"mut").unwrap_or(prefix).iter().all(|byte| b"!-*&.= ".contains(byte))
            }
            Edge::End => parent.span().end == child.span().end,
            Edge::Unparenthesized => parent.first_child().is_none_or(|first| first.text(text) != b"("),
            Edge::Any => !is_in_brackets(*child, parent, text),
        })
    };
    let candidates = std::iter::successors(Some(item), |child| if is_at_edge(child) { child.parent() } else { None });
    let is_restricted =
        |node: &Node<'_>| node.find_mark(Mark::Restricted, text, |position| position.class == settings.class).is_some();
    candidates.take(MAX_ANCESTORS).filter(is_restricted).last().map(Node::span)
}

fn is_in_brackets(child: Node<'_>, parent: Node<'_>, text: &[u8]) -> bool {
    let is_opener = |token: Node<'_>| !token.is_named() && matches!(token.text(text), [.., b'(' | b'[' | b'{']);
    matches!(parent.text(text), [.., b')' | b']' | b'}'])
        && parent.children().take_while(|sibling| *sibling != child).any(is_opener)
}
