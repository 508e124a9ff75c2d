//! A syntax tree stored as a flat array. Spans are offsets in the original file, even if the parser input was folded.
//!
//! Unlike tree-sitter's tree, it has constant-time parent and sibling access, and supports edits and subtree injection.

mod codec;
mod edit;

use ast_find_source::Span;
pub use codec::{EncodedTree, Expansion, SubtreeFilter};

use crate::grammar::Grammar;
use crate::kinds::KindTable;
use crate::rules::KindFlag;
use crate::source_map::SourceMap;

pub type NodeId = u32;

const NO_NODE: NodeId = NodeId::MAX;

pub struct Tree {
    pub grammar: &'static Grammar,
    nodes: Vec<NodeData>,
    /// Error and missing nodes, outside macro arguments.
    pub errors: Vec<NodeId>,
    /// Spans of merge conflicts. The tree contains both sides of each conflict.
    pub conflicts: Vec<Span>,
    /// Spans of folded bodies, which are empty in the tree, in source order.
    pub folded: Vec<Span>,
    /// Spans of macro bodies for which the tree contains only identifiers and calls.
    pub partially_parsed: Vec<Span>,
    /// Spans of code that is omitted from the tree but may declare names.
    pub dropped: Vec<Span>,
    /// For a tree with syntax errors: the spans of foldable bodies, or `None` if an error moved the end of a body.
    pub foldable_bodies: Option<Vec<Span>>,
}

#[derive(Clone, Copy)]
struct NodeData {
    span: Span,
    parent: NodeId,
    first_child: NodeId,
    next_sibling: NodeId,
    kind: u16,
    field: u16,
    is_named: bool,
    /// Whether the node is a comment or a whitespace-only token.
    is_trivia: bool,
}

#[derive(Clone, Copy)]
pub struct Node<'t> {
    tree: &'t Tree,
    id: NodeId,
}

impl Tree {
    pub(crate) fn new(grammar: &'static Grammar) -> Tree {
        Tree {
            grammar,
            nodes: Vec::new(),
            errors: Vec::new(),
            conflicts: Vec::new(),
            folded: Vec::new(),
            partially_parsed: Vec::new(),
            dropped: Vec::new(),
            foldable_bodies: Some(Vec::new()),
        }
    }

    pub fn grammar(&self) -> &'static Grammar {
        self.grammar
    }

    pub fn root(&self) -> Node<'_> {
        self.node(0)
    }

    #[inline]
    pub fn node(&self, id: NodeId) -> Node<'_> {
        Node { tree: self, id }
    }

    /// Returns the spans of syntax errors and merge conflicts. An empty span represents a missing token.
    pub fn errors(&self) -> impl Iterator<Item = Span> {
        self.errors.iter().map(|&id| self.node(id).span()).chain(self.conflicts.iter().copied())
    }

    pub fn has_errors(&self) -> bool {
        self.errors().next().is_some()
    }

    /// Returns the token that starts at `offset`. Requires `nodes` in source order, so no subtree may be injected yet.
    pub(crate) fn find_token_at(&self, offset: u32) -> Option<Node<'_>> {
        let first = self.nodes.partition_point(|data| data.span.start < offset) as NodeId;
        let mut nodes_at_offset =
            (first..self.node_count()).map(|id| self.node(id)).take_while(|node| node.span().start == offset);
        nodes_at_offset.find(|node| node.first_child().is_none() && !node.span().is_empty())
    }

    pub fn node_count(&self) -> NodeId {
        self.nodes.len() as NodeId
    }

    /// Copies the subtree at `root` without attaching it to a parent, and returns the ID of the copied root.
    pub(crate) fn append_subtree(
        &mut self,
        root: tree_sitter::Node<'_>,
        file: &[u8],
        mut source_map: SourceMap<'_>,
    ) -> NodeId {
        struct OpenNode {
            id: NodeId,
            last_child: NodeId,
            last_code_child: NodeId,
            parsed_end: u32,
            /// End offset of the last child in the parser input.
            children_end: u32,
            remaining_child_count: u32,
        }
        let (root_id, has_errors) = (self.node_count(), root.has_error());
        let clamp_to_file = |offset: u32| offset.min(file.len() as u32);
        self.nodes.reserve(root.descendant_count());
        let mut cursor = root.walk();
        let mut stack: Vec<OpenNode> = Vec::new();
        loop {
            let (node, id) = (cursor.node(), self.node_count());
            let (kind, parsed_start, parsed_end) = (node.kind_id(), node.start_byte() as u32, node.end_byte() as u32);
            let start = clamp_to_file(source_map.map_start(parsed_start));
            let is_named = self.grammar.kinds.is_named(kind);
            let is_comment = self.grammar.rules.has_flag(kind, KindFlag::Comment);
            if has_errors && (kind == KindTable::ERROR || node.is_missing()) {
                self.errors.push(id);
            }
            let mut data = NodeData {
                span: Span::new(start, start),
                parent: stack.last().map_or(NO_NODE, |parent| parent.id),
                first_child: NO_NODE,
                next_sibling: NO_NODE,
                kind,
                field: cursor.field_id().map_or(0, u16::from),
                is_named,
                is_trivia: is_comment,
            };
            // Counting the children is cheaper than a cursor step that fails.
            let child_count = if is_comment { 0 } else { node.child_count() };
            let descends = child_count > 0 && cursor.goto_first_child();
            if !descends && parsed_end > parsed_start {
                data.span.end = clamp_to_file(source_map.map_end(parsed_end)).max(start);
                data.is_trivia |= !is_named && data.span.slice(file).iter().all(u8::is_ascii_whitespace);
            }
            self.nodes.push(data);
            if let Some(parent) = stack.last_mut() {
                match parent.last_child {
                    NO_NODE => self.nodes[parent.id as usize].first_child = id,
                    previous => self.nodes[previous as usize].next_sibling = id,
                }
                (parent.last_child, parent.children_end) = (id, parsed_end);
                parent.remaining_child_count -= 1;
                if !data.is_trivia {
                    parent.last_code_child = id;
                }
            }
            if descends {
                stack.push(OpenNode {
                    id,
                    last_child: NO_NODE,
                    last_code_child: NO_NODE,
                    parsed_end,
                    children_end: 0,
                    remaining_child_count: child_count,
                });
                continue;
            }
            while stack.last().is_none_or(|parent| parent.remaining_child_count == 0) || !cursor.goto_next_sibling() {
                let Some(finished) = stack.pop() else { return root_id };
                cursor.goto_parent();
                // Grammars extend a block over trailing comments and newlines; compilers do not, so trim the span.
                let [end, children_end] =
                    [finished.parsed_end, finished.children_end].map(|end| clamp_to_file(source_map.map_end(end)));
                let trailing_text = file.get(children_end as usize..end as usize).unwrap_or_default();
                let has_trailing_comment = trailing_text.starts_with(b"\n")
                    && trailing_text.trim_ascii().starts_with(b"/")
                    && (trailing_text.ends_with(b"\n") || trailing_text.trim_ascii().ends_with(b"*/"));
                let ends_with_children = trailing_text.is_empty()
                    || has_trailing_comment
                    || (trailing_text.contains(&b'\n') && trailing_text.trim_ascii().is_empty());
                let end = match self.nodes.get(finished.last_code_child as usize) {
                    Some(last_code) if ends_with_children => last_code.span.end,
                    _ => end,
                };
                let span = &mut self.nodes[finished.id as usize].span;
                span.end = end.max(span.start);
            }
        }
    }
}

impl<'t> Node<'t> {
    #[inline]
    fn data(self) -> &'t NodeData {
        &self.tree.nodes[self.id as usize]
    }

    #[inline]
    fn resolve_link(self, id: NodeId) -> Option<Node<'t>> {
        (id != NO_NODE).then_some(Node { tree: self.tree, id })
    }

    #[inline]
    pub fn tree(self) -> &'t Tree {
        self.tree
    }

    #[inline]
    pub fn id(self) -> NodeId {
        self.id
    }

    #[inline]
    pub fn span(self) -> Span {
        self.data().span
    }

    #[inline]
    pub fn text(self, file: &[u8]) -> &[u8] {
        self.span().slice(file)
    }

    #[inline]
    pub fn kind(self) -> &'static str {
        self.tree.grammar.kinds.get_name(self.kind_id())
    }

    #[inline]
    pub fn kind_id(self) -> u16 {
        self.data().kind
    }

    /// The node's field name in its parent.
    pub fn field(self) -> Option<&'static str> {
        self.tree.grammar.find_field_name(self.field_id())
    }

    #[inline]
    pub fn field_id(self) -> u16 {
        self.data().field
    }

    #[inline]
    pub fn is_named(self) -> bool {
        self.data().is_named
    }

    #[inline]
    pub fn is_error(self) -> bool {
        self.kind_id() == KindTable::ERROR
    }

    /// Returns whether the node is a comment or a whitespace-only token.
    #[inline]
    pub fn is_trivia(self) -> bool {
        self.data().is_trivia
    }

    #[inline]
    pub fn has_flag(self, flag: KindFlag) -> bool {
        self.tree.grammar.rules.has_flag(self.kind_id(), flag)
    }

    #[inline]
    pub fn parent(self) -> Option<Node<'t>> {
        self.resolve_link(self.data().parent)
    }

    #[inline]
    pub fn first_child(self) -> Option<Node<'t>> {
        self.resolve_link(self.data().first_child)
    }

    #[inline]
    pub fn next_sibling(self) -> Option<Node<'t>> {
        self.resolve_link(self.data().next_sibling)
    }

    /// Returns the previous sibling if it is a leaf token.
    #[inline]
    pub fn find_previous_token(self) -> Option<Node<'t>> {
        self.resolve_link(self.id.checked_sub(1)?).filter(|previous| previous.data().next_sibling == self.id)
    }

    #[inline]
    pub fn children(self) -> impl Iterator<Item = Node<'t>> {
        std::iter::successors(self.first_child(), |child| child.next_sibling())
    }

    /// Iterates over the children that are not trivia.
    #[inline]
    pub fn code_children(self) -> impl Iterator<Item = Node<'t>> {
        self.children().filter(|child| !child.is_trivia())
    }

    pub fn find_body(self) -> Option<Node<'t>> {
        let field = self.tree.grammar.body_field?;
        self.children().find(|child| child.field_id() == field)
    }

    pub(crate) fn collect_child_ids(self) -> Vec<NodeId> {
        self.children().map(Node::id).collect()
    }

    /// Iterates over this node and its ancestors, ending at the root.
    #[inline]
    pub fn ancestors(self) -> impl Iterator<Item = Node<'t>> {
        std::iter::successors(Some(self), |node| node.parent())
    }

    /// Iterates over this node and its descendants in preorder.
    #[inline]
    pub fn descendants(self) -> impl Iterator<Item = Node<'t>> {
        self.traverse_descendants(|_| true)
    }

    /// Like [`Node::descendants`], but visits a node's children only if `should_descend` returns true for it.
    pub fn traverse_descendants(self, should_descend: impl Fn(Node<'t>) -> bool) -> impl Iterator<Item = Node<'t>> {
        std::iter::successors(Some(self), move |&node| match node.first_child() {
            Some(child) if should_descend(node) => Some(child),
            _ => node.ancestors().take_while(|ancestor| *ancestor != self).find_map(Node::next_sibling),
        })
    }
}

impl PartialEq for Node<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}
