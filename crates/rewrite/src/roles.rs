//! Determines the syntactic role of a span: code, the contents of a string, or a part of a markup element.

use ast_find_source::Span;
use ast_find_syntax::{KindFlag, Mark, Node};

use crate::strings::StringStyle;

/// The maximum number of nodes from a string literal down to a leaf of its contents.
const MAX_STRING_DEPTH: usize = 4;

/// The maximum number of ancestors that are inspected for a shortcut or a repair, which keeps deep trees linear.
pub(crate) const MAX_ANCESTORS: usize = 256;

/// The kind of position that a node occupies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Position {
    #[default]
    Code,
    /// The contents of a markup element, where code needs braces.
    MarkupChild,
    /// The value of a markup attribute, where code needs braces.
    MarkupValue,
}

impl Position {
    pub fn from_node(node: Node<'_>, code: &[u8]) -> Position {
        match node.parent() {
            Some(parent) if node.field_id() == 0 && parent.has_mark(Mark::MarkupElement, code) && node.is_named() => {
                Position::MarkupChild
            }
            Some(parent) if parent.first_child() != Some(node) && parent.has_mark(Mark::MarkupAttribute, code) => {
                Position::MarkupValue
            }
            _ => Position::Code,
        }
    }
}

/// Returns the string literal whose text contains `span`. `innermost` is the smallest node that contains `span`.
pub(crate) fn find_enclosing_string<'t>(innermost: Node<'t>, span: Span, code: &[u8]) -> Option<Node<'t>> {
    let is_code = |node: &Node<'_>| node.has_flag(KindFlag::Identifier) || node.has_mark(Mark::Interpolation, code);
    let mut ancestors = innermost.ancestors().take(MAX_STRING_DEPTH).take_while(|node| !is_code(node));
    ancestors.find(|node| node.span() != span && node.has_mark(Mark::String, code))
}

/// Returns the quote character that code at `node` must not contain, because `node` is interpolated into a string.
pub(crate) fn find_excluded_quote(node: Node<'_>, code: &[u8]) -> Option<u8> {
    let interpolation =
        node.ancestors().skip(1).take(MAX_ANCESTORS).find(|ancestor| ancestor.has_mark(Mark::Interpolation, code))?;
    let style = StringStyle::from_node(interpolation.parent()?, code)?;
    if style.syntax.has_exclusive_quotes { style.quote } else { None }
}

/// Returns the spans of the interpolations of `string` that overlap `span`.
pub(crate) fn iter_interpolations(string: Node<'_>, span: Span, code: &[u8]) -> impl Iterator<Item = Span> {
    let is_interpolation = move |node: Node<'_>| node.has_mark(Mark::Interpolation, code);
    let nodes = string
        .traverse_descendants(move |node| node == string || (node.span().overlaps(span) && !is_interpolation(node)));
    nodes.skip(1).filter(move |node| node.span().overlaps(span) && is_interpolation(*node)).map(Node::span)
}
