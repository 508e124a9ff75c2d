//! Parses a pattern or a template in isolation, to determine the syntactic role of each placeholder.

use ast_find_source::{Span, is_identifier_byte};
use ast_find_syntax::{Grammar, KindFlag, Mark, Node, ParseError, ParseMode, Parser, Tree, is_format_argument};

use crate::nodes::{NodeIndex, NodeShape};
use crate::roles::{Position, find_enclosing_string, find_excluded_quote};
use crate::strings::StringStyle;
use crate::template::Snippet;

/// A snippet parsed with identifiers substituted for its placeholders. Syntax errors are tolerated, because the parser
/// still identifies strings and comments in invalid code.
pub(crate) struct TemplateTree {
    pub tree: Tree,
    pub code: Vec<u8>,
    /// The span of the snippet in `code`.
    pub span: Span,
}

/// Syntactic properties of a snippet parsed in isolation.
#[derive(Clone, Copy)]
pub(crate) struct SyntaxProperties {
    pub is_valid: bool,
    /// The kind of the innermost node that spans the snippet. `None` for a sequence of nodes.
    pub root_kind: Option<u16>,
    pub is_string: bool,
    pub is_markup_element: bool,
    /// Whether the snippet starts with a brace-delimited expression rather than a block.
    pub is_braced_value: bool,
    /// Whether the last statement ends with a block and therefore needs no semicolon.
    pub ends_with_block: bool,
}

/// The position of one placeholder in the snippet's tree.
pub(crate) struct Slot {
    pub role: Role,
    /// The smallest node of the snippet that is larger than the placeholder.
    pub parent: Option<NodeShape>,
    pub is_in_function: bool,
    /// The quote character that the placeholder's value must not contain.
    pub excluded_quote: Option<u8>,
    /// Whether a string in this position is a format string, if that is known.
    pub is_format: Option<bool>,
}

pub(crate) enum Role {
    Node(Position),
    /// The placeholder is at the top level, and has the position of the match.
    Inherited,
    String(StringStyle),
    Comment,
    /// A part of an identifier, as in `get_$A`.
    Identifier,
    /// A part of another token, such as a shell word. In the position of the match, it may be a node instead.
    Token,
}

impl TemplateTree {
    /// Parses `snippet` in the language's pattern contexts and returns the parse with the smallest total error length.
    pub fn parse(snippet: &Snippet, grammar: &'static Grammar) -> Result<TemplateTree, ParseError> {
        let mut with_identifiers = snippet.code.clone().into_bytes();
        snippet.placeholders.iter().for_each(|placeholder| with_identifiers[placeholder.range.clone()].fill(b'V'));
        // An identifier is not a valid value of a markup attribute, but a string is.
        let mut with_strings = with_identifiers.clone();
        for range in snippet.placeholders.iter().map(|placeholder| &placeholder.range) {
            if snippet.code[..range.start].ends_with('=') {
                (with_strings[range.start], with_strings[range.end - 1]) = (b'"', b'"');
            }
        }
        let mut substitutions = vec![with_identifiers, with_strings];
        substitutions.dedup();
        let (mut parser, mut best) = (Parser::default(), None::<(usize, TemplateTree)>);
        for substituted in &substitutions {
            for (before, after) in grammar.language.patterns.contexts {
                let code = [before.as_bytes(), substituted, after.as_bytes()].concat();
                let tree = parser.parse(grammar, &code, ParseMode::Full, None)?;
                let error_len = tree.errors().map(|error| error.len() + 1).sum::<usize>();
                let parsed =
                    TemplateTree { tree, code, span: Span::from(before.len()..before.len() + substituted.len()) };
                if error_len == 0 {
                    return Ok(parsed);
                }
                if best.as_ref().is_none_or(|(min_error_len, _)| error_len < *min_error_len) {
                    best = Some((error_len, parsed));
                }
            }
        }
        Ok(best.expect("`patterns.contexts` is non-empty").1)
    }

    /// Returns whether the byte at `offset` is inside a string literal, including its interpolations.
    pub fn is_in_string(&self, offset: u32) -> bool {
        let contains_offset = |node: Node<'_>| node.span().range().contains(&(offset as usize));
        let mut nodes = self.tree.root().traverse_descendants(contains_offset);
        nodes.any(|node| contains_offset(node) && node.has_mark(Mark::String, &self.code))
    }

    pub fn compute_properties(&self) -> SyntaxProperties {
        let (nodes, code, span) = (|| self.tree.root().descendants().skip(1), &self.code[..], self.span);
        let root = nodes().filter(|node| node.span() == span && node.is_named()).last();
        let last_statement = nodes().find(|node| node.span().end == span.end && span.contains(node.span()));
        let mut leftmost = nodes().filter(|node| node.span().start == span.start);
        SyntaxProperties {
            is_valid: !self.tree.has_errors(),
            root_kind: root.map(Node::kind_id),
            is_string: root.is_some_and(|root| root.has_mark(Mark::String, code)),
            is_markup_element: root.is_some_and(|root| root.has_mark(Mark::MarkupElement, code)),
            is_braced_value: span.slice(code).starts_with(b"{")
                && leftmost.all(|node| !node.has_mark(Mark::Block, code)),
            ends_with_block: span.slice(code).ends_with(b"}")
                && last_statement.is_some_and(|node| node.has_mark(Mark::Terminated, code)),
        }
    }

    /// Returns one slot for each placeholder of `snippet`.
    pub fn compute_slots(&self, snippet: &Snippet) -> Vec<Slot> {
        let nodes = NodeIndex::new(&self.tree, &self.code);
        let offset = self.span.start as usize;
        let spans = snippet.placeholders.iter().map(|placeholder| &placeholder.range);
        spans.map(|range| self.compute_slot(&nodes, Span::from(offset + range.start..offset + range.end))).collect()
    }

    fn compute_slot(&self, nodes: &NodeIndex<'_>, span: Span) -> Slot {
        let (node, code) = (nodes.find_innermost(span), &self.code[..]);
        let ancestors = || {
            node.ancestors().take_while(|ancestor| self.span.contains(ancestor.span()) && ancestor.parent().is_some())
        };
        let parent = ancestors().find(|ancestor| ancestor.span() != span);
        let is_identifier_byte_at =
            |offset: u32| self.span.range().contains(&(offset as usize)) && is_identifier_byte(code[offset as usize]);
        let position = Position::from_node(node, code);
        let role = if node.is_trivia() {
            Role::Comment
        } else if let Some(style) =
            find_enclosing_string(node, span, code).and_then(|string| StringStyle::from_node(string, code))
        {
            Role::String(style)
        } else if position != Position::Code {
            Role::Node(position)
        } else if is_identifier_byte_at(span.start.wrapping_sub(1)) || is_identifier_byte_at(span.end) {
            Role::Identifier
        } else if node.first_child().is_none() && node.span() != span && !node.is_error() {
            Role::Token
        } else if span == self.span
            || (self.tree.has_errors() && !is_in_brackets(&code[self.span.start as usize..span.start as usize]))
        {
            Role::Inherited
        } else {
            Role::Node(Position::Code)
        };
        Slot {
            role,
            parent: parent.map(NodeShape::from_node),
            is_in_function: ancestors().any(|ancestor| ancestor.has_flag(KindFlag::FunctionScope)),
            excluded_quote: find_excluded_quote(node, code),
            is_format: is_format_argument(find_enclosing_string(node, span, code).unwrap_or(node), code),
        }
    }
}

fn is_in_brackets(preceding_code: &[u8]) -> bool {
    let count = |brackets: &[u8]| preceding_code.iter().filter(|byte| brackets.contains(byte)).count();
    count(b"([{") > count(b")]}")
}
