//! Parses a source range in isolation, for injection into the file's tree.

use ast_find_source::Span;

use crate::source_map::MappedText;
use crate::text_parser::TextParser;
use crate::{Node, NodeId, ParseError, Tree};

/// The prefix and suffix that make a fragment a complete file. The prefix ends with the enclosing opening bracket.
pub(super) type FragmentContext = (&'static str, &'static str);

/// A span, and the opening and closing bytes that replace it in the parser input.
pub(super) type SpanPlaceholder<'a> = (Span, &'a [u8], &'a [u8]);

pub(crate) struct FragmentParser<'a> {
    pub parser: &'a mut TextParser,
    pub tree: &'a mut Tree,
    pub file: &'a [u8],
}

impl FragmentParser<'_> {
    /// Parses `span` and returns its unattached nodes, or `None` on a syntax error. `placeholders` must be sorted. A
    /// `suffix` token that terminates one of the nodes, such as a semicolon, gets an empty span.
    pub(super) fn parse_span<'s>(
        &mut self,
        span: Span,
        placeholders: impl IntoIterator<Item = SpanPlaceholder<'s>>,
        (prefix, suffix): FragmentContext,
    ) -> Result<Option<Vec<NodeId>>, ParseError> {
        let mut fragment = MappedText::default();
        fragment.push_text(prefix.as_bytes(), 0);
        let mut copied_end = span.start;
        for (replaced_span, open, close) in placeholders {
            fragment.copy_span(self.file, Span::new(copied_end, replaced_span.start));
            fragment.push_placeholder(replaced_span, open, close);
            copied_end = replaced_span.end;
        }
        fragment.copy_span(self.file, Span::new(copied_end, span.end));
        fragment.push_text(suffix.as_bytes(), span.end);
        let Some(parsed) = self.parser.parse_fragment(self.tree.grammar, &fragment)? else { return Ok(None) };
        let bracket = parsed.root_node().descendant_for_byte_range(prefix.len() - 1, prefix.len());
        let Some(container) = bracket.and_then(|bracket| bracket.parent()) else { return Ok(None) };
        let root = self.tree.append_subtree(container, &self.file[..span.end as usize], fragment.source_map());
        let children = self.tree.node(root).children().skip(1).filter(|node| node.span().start < span.end);
        Ok(Some(children.map(Node::id).collect()))
    }
}
