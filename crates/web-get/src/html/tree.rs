//! The DOM as an array in document order: a subtree is an index range, and per-node data is a `Vec`.

use std::ops::{Index, Range};

use ego_tree::NodeId;
use ego_tree::iter::Edge;
use rustc_hash::FxHashSet;
use scraper::node::Element;
use scraper::{ElementRef, Html};

use super::style::{ScriptClasses, find_attribute, is_preformatted, map_aria_table_role};

/// A node index in document order. The document node is 0.
pub type NodeIndex = usize;

/// Limits recursion depth over the tree. Deeper nodes become siblings.
const MAX_DEPTH: usize = 512;
/// Longer class attributes are ignored, because each child may scan the classes of its parent.
const MAX_CLASS_BYTES: usize = 4096;

pub struct Node<'a> {
    /// Empty for text nodes and the document node.
    pub tag: &'a str,
    /// Empty for elements.
    pub text: &'a str,
    pub class: &'a str,
    pub is_block: bool,
    pub parent: NodeIndex,
    /// The index of the first node after this node's subtree.
    pub end: NodeIndex,
    element: Option<&'a Element>,
    source: NodeId,
}

impl<'a> Node<'a> {
    pub fn attr(&self, name: &str) -> Option<&'a str> {
        find_attribute(self.element?, name)
    }

    /// Whether the space-separated attribute `name` contains `token`, ignoring ASCII case.
    pub fn has_attr_token(&self, name: &str, token: &str) -> bool {
        self.attr(name).is_some_and(|list| list.split_ascii_whitespace().any(|item| item.eq_ignore_ascii_case(token)))
    }

    pub fn classes(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.class.split_ascii_whitespace()
    }

    /// The tag name of a custom element, such as `site-footer`.
    pub fn custom_name(&self) -> Option<&'a str> {
        self.tag.contains('-').then_some(self.tag)
    }

    pub fn heading_level(&self) -> Option<usize> {
        match self.tag.as_bytes() {
            [b'h', digit @ b'1'..=b'6'] => Some(usize::from(digit - b'0')),
            _ => None,
        }
    }

    /// Whether the element's content is never rendered as document text.
    pub fn is_non_rendered(&self) -> bool {
        matches!(self.tag, "head" | "title" | "script" | "style" | "template" | "svg" | "canvas" | "map" | "rp")
            || matches!(self.tag, "iframe" | "video" | "audio" | "noembed" | "noframes")
            || matches!(self.tag, "select" | "datalist" | "textarea")
    }
}

pub struct Tree<'a> {
    nodes: Vec<Node<'a>>,
}

impl<'a> Tree<'a> {
    pub fn new(dom: &'a Html) -> Self {
        let mut nodes: Vec<Node<'a>> = Vec::with_capacity(dom.tree.values().len());
        let mut open: Vec<NodeIndex> = Vec::new();
        let script_classes = ScriptClasses::from_document(dom);
        for edge in dom.tree.root().traverse() {
            match edge {
                Edge::Open(source) => {
                    let (id, element) = (nodes.len(), source.value().as_element());
                    let tag = element.map_or("", |element| {
                        let as_preformatted = || is_preformatted(element).then_some("pre");
                        map_aria_table_role(element, open.iter().map(|&ancestor| nodes[ancestor].tag))
                            .or_else(as_preformatted)
                            .or_else(|| script_classes.map_element(element))
                            .unwrap_or(element.name())
                    });
                    let text = source.value().as_text().map_or("", |text| text);
                    let parent = open.last().copied().unwrap_or(0);
                    let (is_block, source) = (is_block(tag), source.id());
                    let node = Node { tag, text, class: "", is_block, parent, end: id + 1, element, source };
                    let class = node.attr("class").filter(|class| class.len() <= MAX_CLASS_BYTES).unwrap_or_default();
                    nodes.push(Node { class, ..node });
                    if open.len() < MAX_DEPTH {
                        open.push(id);
                    }
                }
                Edge::Close(source) => {
                    if let Some(id) = open.pop_if(|id| nodes[*id].source == source.id()) {
                        nodes[id].end = nodes.len();
                    }
                }
            }
        }
        // Doxygen emits a code block as a <div> with one child per line.
        for id in 0..nodes.len() {
            let parent = nodes[id].parent;
            if (nodes[parent].class, nodes[id].tag, nodes[id].class) == ("fragment", "div", "line") {
                nodes[parent].tag = "pre";
            }
        }
        Self { nodes }
    }

    pub fn indices(&self) -> Range<NodeIndex> {
        0..self.nodes.len()
    }

    /// Returns the index range of `id` and its descendants.
    pub fn subtree(&self, id: NodeIndex) -> Range<NodeIndex> {
        id..self[id].end
    }

    pub fn children(&self, id: NodeIndex) -> impl Iterator<Item = NodeIndex> {
        let end = self[id].end;
        let within = move |id: NodeIndex| (id < end).then_some(id);
        std::iter::successors(within(id + 1), move |&id| within(self[id].end))
    }

    /// Iterates over the ancestors of `id`, from its parent to the document node.
    pub fn ancestors(&self, id: NodeIndex) -> impl Iterator<Item = NodeIndex> {
        std::iter::successors(Some(id), |&id| (id != 0).then(|| self[id].parent)).skip(1)
    }

    /// Iterates over the subtree of `root` in document order, excluding subtrees whose root satisfies `should_skip`.
    pub fn walk(&self, root: NodeIndex, should_skip: impl Fn(NodeIndex) -> bool) -> impl Iterator<Item = NodeIndex> {
        let mut next = root;
        std::iter::from_fn(move || {
            while next < self[root].end && should_skip(next) {
                next = self[next].end;
            }
            next += 1;
            (next <= self[root].end).then_some(next - 1)
        })
    }

    /// Iterates over the HTML elements named `tag`, excluding the contents of templates.
    pub fn find_elements(&self, tag: &str) -> impl Iterator<Item = NodeIndex> {
        self.walk(0, |id| matches!(self[id].tag, "svg" | "template")).filter(move |&id| self[id].tag == tag)
    }

    /// Returns the rendered text of the subtree of `root`, with whitespace collapsed.
    pub fn collect_text(&self, root: NodeIndex, should_skip: impl Fn(NodeIndex) -> bool) -> String {
        let nodes =
            self.walk(root, |id| id != root && (self[id].is_non_rendered() || should_skip(id))).map(|id| &self[id]);
        let mut text = String::new();
        for node in nodes {
            text.push_str(match node.tag {
                "sup" if text.ends_with(char::is_numeric) => "^",
                "sub" if text.ends_with(char::is_numeric) => "_",
                _ if node.is_block || node.tag == "br" => " ",
                _ => node.text,
            });
        }
        collapse_whitespace(&text)
    }

    /// Whether the node directly before or after `id` is a sibling with non-whitespace text.
    pub fn is_mid_sentence(&self, id: NodeIndex) -> bool {
        let mut neighbors = [id - 1, self[id].end].into_iter().filter_map(|index| self.nodes.get(index));
        neighbors.any(|node| node.parent == self[id].parent && !node.text.trim().is_empty())
    }

    /// Returns the `elements` that are not descendants of another one, in document order.
    pub fn find_outermost(&self, elements: impl Iterator<Item = ElementRef<'a>>) -> Vec<NodeIndex> {
        let matched: FxHashSet<NodeId> = elements.map(|element| element.id()).collect();
        let mut roots: Vec<NodeIndex> = Vec::new();
        for id in self.indices().filter(|&id| matched.contains(&self[id].source)) {
            if roots.last().is_none_or(|&last| id >= self[last].end) {
                roots.push(id);
            }
        }
        roots
    }
}

impl<'a> Index<NodeIndex> for Tree<'a> {
    type Output = Node<'a>;

    fn index(&self, id: NodeIndex) -> &Node<'a> {
        &self.nodes[id]
    }
}

pub fn collapse_whitespace(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control() || c == '\u{200b}');
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

#[rustfmt::skip]
pub fn is_block(tag: &str) -> bool {
    matches!(
        tag,
        "address" | "article" | "aside" | "blockquote" | "body" | "caption" | "center" | "dd" | "details" | "dialog"
            | "dir" | "div" | "dl" | "dt" | "fieldset" | "figcaption" | "figure" | "footer" | "form" | "h1" | "h2"
            | "h3" | "h4" | "h5" | "h6" | "header" | "hgroup" | "hr" | "html" | "legend" | "li" | "listing" | "main"
            | "menu" | "nav" | "ol" | "p" | "plaintext" | "pre" | "search" | "section" | "summary" | "table" | "tbody"
            | "td" | "tfoot" | "th" | "thead" | "tr" | "ul" | "xmp"
    )
}
