//! Offset-based lookups in a syntax tree.

use ast_find_source::Span;
use ast_find_syntax::{Mark, Node, Tree};

use crate::roles::iter_interpolations;

/// The nodes of a tree, sorted by span.
pub(crate) struct NodeIndex<'t> {
    sorted: Vec<Node<'t>>,
    root: Node<'t>,
    pub text: &'t [u8],
}

/// The properties by which a node is compared with its counterpart in another tree.
#[derive(Clone, Copy)]
pub(crate) struct NodeShape {
    kind: u16,
    child_count: usize,
    /// Whether the node has arguments or a token other than a separator, so it is not a mere sequence.
    pub has_operator: bool,
}

impl NodeShape {
    pub fn from_node(node: Node<'_>) -> NodeShape {
        let is_operator = |child: Node<'_>| {
            child.field() == Some("arguments") || (!child.is_named() && !child.kind().bytes().all(is_separator))
        };
        let (child_count, has_operator) = (node.code_children().count(), node.code_children().any(is_operator));
        NodeShape { kind: node.kind_id(), child_count, has_operator }
    }

    /// Returns whether `node` has the same kind or the same number of children. The kind alone may differ because the
    /// grammar names the same syntax differently by position, as for a list and a list pattern.
    pub fn matches(self, node: Node<'_>) -> bool {
        self.kind == node.kind_id() || self.child_count == node.code_children().count()
    }
}

/// Sorted spans that do not overlap.
#[derive(Default)]
pub(crate) struct Regions(Vec<Span>);

pub(crate) fn is_separator(byte: u8) -> bool {
    byte == b',' || byte == b';'
}

impl<'t> NodeIndex<'t> {
    pub fn new(tree: &'t Tree, text: &'t [u8]) -> NodeIndex<'t> {
        let is_code = |node: &Node<'_>| !node.span().is_empty() && (node.is_named() || !node.is_trivia());
        let mut sorted: Vec<_> = tree.root().descendants().skip(1).filter(is_code).collect();
        sorted.sort_by_key(|node| node.span());
        NodeIndex { sorted, root: tree.root(), text }
    }

    pub fn root(&self) -> Node<'t> {
        self.root
    }

    /// Returns the smallest node that contains `span`.
    pub fn find_innermost(&self, span: Span) -> Node<'t> {
        let last = self.sorted[..self.sorted.partition_point(|node| node.span() <= span)].last();
        last.and_then(|last| last.ancestors().find(|node| node.span().contains(span))).unwrap_or(self.root)
    }

    /// Returns the nodes that start inside `span`, in preorder.
    pub fn find_starting_in(&self, span: Span) -> &[Node<'t>] {
        let rest = &self.sorted[self.sorted.partition_point(|node| node.span().start < span.start)..];
        &rest[..rest.partition_point(|node| node.span().start < span.end)]
    }

    /// Returns whether a node with the span `span` has `mark`.
    pub fn has_mark(&self, span: Span, mark: Mark) -> bool {
        self.find_by_span(span).any(|node| node.has_mark(mark, self.text))
    }

    /// Returns the decorator or attribute that directly precedes `span`.
    pub fn find_preceding_decorator(&self, span: Span) -> Option<Node<'t>> {
        let last_token = self.find_neighbors(span).0?;
        let decorator = last_token.ancestors().take_while(|ancestor| ancestor.span().end <= span.start).last()?;
        decorator.is_decorator().then_some(decorator)
    }

    /// Returns the nodes of `span` if it is one node or, if `is_list` is set, a sequence of list items. The span may
    /// exclude the semicolon of its last node. Separators are not returned.
    pub fn find_unit(&self, span: Span, is_list: bool) -> Option<Vec<Node<'t>>> {
        self.find_exact_unit(span, is_list).or_else(|| {
            let has_semicolon = self.text.get(span.end as usize) == Some(&b';');
            has_semicolon.then(|| self.find_exact_unit(Span::new(span.start, span.end + 1), is_list))?
        })
    }

    fn find_exact_unit(&self, span: Span, is_list: bool) -> Option<Vec<Node<'t>>> {
        let (mut siblings, text) = (self.find_covering_nodes(span)?, self.text);
        siblings.pop_if(|last| last.text(text) == b";");
        let is_separator_token = |node: &Node<'_>| matches!(node.text(text), [byte] if is_separator(*byte));
        let is_unit = match siblings[..] {
            [] => {
                let is_code = |byte: &&u8| !b" \t".contains(byte);
                matches!(text[span.end as usize..].iter().find(is_code), None | Some(b';' | b'\n'))
                    && matches!(text[..span.start as usize].iter().rfind(is_code), None | Some(b';' | b'\n' | b'{'))
            }
            [only] => !only.is_error() && !only.parent().is_some_and(Node::is_error),
            [first, .., last] => {
                let parent = first.parent().filter(|parent| !parent.is_error())?;
                // The generator in `f(x for x in y)` has no node that excludes the parentheses.
                let is_all_in_group = parent.has_mark(Mark::Group, text)
                    && parent.first_child().and_then(Node::next_sibling) == Some(first)
                    && last.next_sibling().is_some_and(|close| close.next_sibling().is_none());
                let is_command = parent.has_mark(Mark::Words, text);
                let mut items =
                    siblings.iter().filter(|node| !((is_list && is_separator_token(node)) || node.is_decorator()));
                let field_id = items.clone().next().map(|item| item.field_id());
                siblings.iter().all(|node| node.parent() == Some(parent))
                    && items.all(|item| {
                        let is_list_item = is_list && (is_command || Some(item.field_id()) == field_id);
                        item.is_named() && !item.is_error() && (is_all_in_group || is_list_item)
                    })
            }
        };
        siblings.retain(|node| !is_separator_token(node));
        is_unit.then_some(siblings)
    }

    /// Returns the nodes whose span equals `span`, outermost first.
    pub fn find_by_span(&self, span: Span) -> impl Iterator<Item = Node<'t>> {
        let first = self.sorted.partition_point(|node| node.span() < span);
        self.sorted[first..].iter().copied().take_while(move |node| node.span() == span)
    }

    /// Returns the shortest node sequence that covers the code in `span`. Returns `None` if `span` splits a token or a
    /// comment, or as soon as the nodes cannot be items of one list.
    pub fn find_covering_nodes(&self, span: Span) -> Option<Vec<Node<'t>>> {
        let (mut nodes, mut offset) = (Vec::<Node<'t>>::new(), span.start);
        loop {
            if let [first, .., last] = nodes[..]
                && !matches!(last.text(self.text), b";" | b",")
                && (!last.is_named() || last.parent() != first.parent())
            {
                return None;
            }
            let rest = &self.text[offset as usize..span.end as usize];
            let Some(whitespace_len) = rest.iter().position(|byte| !byte.is_ascii_whitespace() && *byte != b'\\')
            else {
                return Some(nodes);
            };
            let rest = Span::new(offset + whitespace_len as u32, span.end);
            let largest = self.sorted.get(self.sorted.partition_point(|node| node.span() < rest));
            match largest.filter(|node| node.span().start == rest.start) {
                Some(&node) => {
                    nodes.extend((!node.is_trivia()).then_some(node));
                    offset = node.span().end;
                }
                // Some grammars have no visible node for a separator.
                None if is_separator(self.text[rest.start as usize]) => offset = rest.start + 1,
                None if whitespace_len > 0 && self.text[rest.start as usize - 1] == b'\\' => {
                    offset = self.find_by_start(rest.start - 1).filter(|node| span.contains(node.span()))?.span().end;
                }
                None => return None,
            }
        }
    }

    fn find_by_start(&self, start: u32) -> Option<Node<'t>> {
        let next = self.sorted.get(self.sorted.partition_point(|node| node.span().start < start));
        next.copied().filter(|node| node.span().start == start)
    }

    /// Returns the last token that starts before `span` and the largest node that follows `span`, ignoring comments.
    pub fn find_neighbors(&self, span: Span) -> (Option<Node<'t>>, Option<Node<'t>>) {
        let find_first_index = |offset: u32| self.sorted.partition_point(|node| node.span().start < offset);
        let before = self.sorted[..find_first_index(span.start)].iter().rfind(|node| !node.is_trivia());
        (before.copied(), self.sorted[find_first_index(span.end)..].iter().find(|node| !node.is_trivia()).copied())
    }
}

impl Regions {
    pub fn from_comments(tree: &Tree, text: &[u8]) -> Regions {
        let is_comment = |node: &Node<'_>| node.is_trivia() && !node.text(text).trim_ascii().is_empty();
        Regions::new(tree.root().descendants().filter(is_comment).map(Node::span).collect())
    }

    /// Collects the regions in which whitespace is significant: strings, excluding their interpolations, and other
    /// multiline tokens.
    pub fn from_literals(tree: &Tree, text: &[u8]) -> Regions {
        let is_string = |node: Node<'_>| node.has_mark(Mark::String, text);
        let mut spans = Vec::new();
        for node in tree.root().descendants().filter(|node| node.is_named() && !node.is_trivia() && !node.is_error()) {
            let Span { mut start, end } = node.span();
            if node.first_child().is_none() {
                let is_multiline = node.text(text).contains(&b'\n')
                    && node.text(text).trim_ascii() != b"\\"
                    && !node.has_mark(Mark::MarkupText, text);
                spans.extend((is_multiline || is_string(node)).then_some(node.span()));
            } else if is_string(node) {
                for code in iter_interpolations(node, node.span(), text) {
                    spans.push(Span::new(start, code.start.max(start)));
                    start = code.end;
                }
                spans.push(Span::new(start.min(end), end));
            }
        }
        Regions::new(spans)
    }

    pub fn from_mark(tree: &Tree, text: &[u8], mark: Mark) -> Regions {
        Regions::new(tree.root().descendants().filter(|node| node.has_mark(mark, text)).map(Node::span).collect())
    }

    fn new(mut spans: Vec<Span>) -> Regions {
        spans.sort_unstable();
        spans.dedup_by(|inner, outer| outer.contains(*inner));
        Regions(spans)
    }

    pub fn find_containing(&self, offset: u32) -> Option<Span> {
        self.0.get(self.0.partition_point(|span| span.end <= offset)).copied().filter(|span| span.start <= offset)
    }

    pub fn find_starting_in(&self, span: Span) -> &[Span] {
        let rest = &self.0[self.0.partition_point(|region| region.start < span.start)..];
        &rest[..rest.partition_point(|region| region.start < span.end)]
    }
}
