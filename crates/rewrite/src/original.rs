//! The file before a rewrite, with its tree and lazily computed regions.

use std::cell::OnceCell;

use ast_find_source::{Source, Span};
use ast_find_syntax::{CandidateOffsets, Grammar, Mark, Node, NodeId, ParseError, ParseMode, Tree};

use crate::File;
use crate::nodes::{NodeIndex, Regions};

/// A tree of the original file in which no body inside a match is folded. Parsed on first use.
pub(crate) type UnfoldedTree = OnceCell<Result<Tree, ParseError>>;

pub(crate) struct OriginalFile<'a> {
    pub file: &'a File<'a>,
    pub source: &'a Source,
    pub grammar: &'static Grammar,
    /// The source text, with code in other languages replaced by whitespace.
    pub code: &'a [u8],
    /// A tree that contains every match. Bodies inside a match may be folded.
    tree: &'a Tree,
    nodes: NodeIndex<'a>,
    unfolded_tree: &'a UnfoldedTree,
    comments: OnceCell<Regions>,
    unfolded_spans: OnceCell<Vec<(Span, NodeId)>>,
    literals: OnceCell<Regions>,
    heredocs: OnceCell<(Regions, Regions)>,
}

impl<'a> OriginalFile<'a> {
    /// Parses `code` if `file` has no tree.
    pub fn new(
        file: &'a File<'a>,
        grammar: &'static Grammar,
        code: &'a [u8],
        unfolded_tree: &'a UnfoldedTree,
    ) -> Result<OriginalFile<'a>, ParseError> {
        let tree = file.tree.map_or_else(|| load_unfolded_tree(unfolded_tree, file, grammar, code), Ok)?;
        let (comments, unfolded_spans, literals, heredocs) = Default::default();
        let (source, nodes) = (file.source, NodeIndex::new(tree, code));
        Ok(OriginalFile {
            file,
            source,
            grammar,
            code,
            tree,
            nodes,
            unfolded_tree,
            comments,
            unfolded_spans,
            literals,
            heredocs,
        })
    }

    pub fn nodes(&self) -> &NodeIndex<'a> {
        &self.nodes
    }

    pub fn find_line(&self, offset: u32) -> u32 {
        self.source.lines().find_line(offset)
    }

    /// Returns the span of the leading whitespace of the line that contains `offset`.
    pub fn find_line_indent(&self, offset: u32) -> Span {
        let line = self.find_line(offset);
        crate::indent::find_indent_span(self.source.text(), self.source.lines().get_line_span(line, line).start)
    }

    pub fn load_comments(&self) -> &Regions {
        self.comments.get_or_init(|| Regions::from_comments(self.tree, self.code))
    }

    /// Returns the nodes that start inside `span`, a part of a match, in preorder. No body is folded.
    pub fn load_unfolded_nodes(&self, span: Span) -> Result<impl Iterator<Item = Node<'a>>, ParseError> {
        let tree = if self.tree.folded.is_empty() { self.tree } else { self.load_unfolded_tree()? };
        let spans = self.unfolded_spans.get_or_init(|| {
            let mut spans: Vec<_> = tree.root().descendants().map(|node| (node.span(), node.id())).collect();
            spans.sort_by_key(|(span, _)| *span);
            spans
        });
        let rest = &spans[spans.partition_point(|(node_span, _)| *node_span < span)..];
        Ok(rest.iter().take_while(move |(node_span, _)| node_span.start < span.end).map(|&(_, id)| tree.node(id)))
    }

    /// Returns the literal regions, which are complete only inside the matches.
    pub fn load_literals(&self) -> Result<&Regions, ParseError> {
        let tree = self.load_unfolded_tree()?;
        Ok(self.literals.get_or_init(|| Regions::from_literals(tree, self.code)))
    }

    /// Returns the regions of heredoc openers and heredoc bodies, in that order.
    pub fn load_heredocs(&self) -> &(Regions, Regions) {
        self.heredocs.get_or_init(|| {
            [Mark::HeredocOpener, Mark::HeredocBody].map(|mark| Regions::from_mark(self.tree, self.code, mark)).into()
        })
    }

    /// Parses `code`, a version of the file. Bodies that contain none of `focus_offsets` are unchanged and are folded.
    pub fn parse_with_focus(&self, code: &[u8], focus_offsets: Vec<u32>) -> Result<Tree, ParseError> {
        parse_with_focus(self.file, self.grammar, code, focus_offsets)
    }

    fn load_unfolded_tree(&self) -> Result<&'a Tree, ParseError> {
        load_unfolded_tree(self.unfolded_tree, self.file, self.grammar, self.code)
    }
}

fn parse_with_focus(
    file: &File<'_>,
    grammar: &'static Grammar,
    code: &[u8],
    mut focus_offsets: Vec<u32>,
) -> Result<Tree, ParseError> {
    focus_offsets.sort_unstable();
    let focus = CandidateOffsets { anywhere: focus_offsets, ..CandidateOffsets::default() };
    file.create_parser().parse(grammar, code, ParseMode::Code, Some(&focus))
}

fn load_unfolded_tree<'t>(
    cell: &'t UnfoldedTree,
    file: &File<'_>,
    grammar: &'static Grammar,
    code: &[u8],
) -> Result<&'t Tree, ParseError> {
    let parse = || {
        let (mut focus_offsets, mut scanned_until) = (Vec::new(), 0);
        for Span { start, end } in file.sites.iter().map(|site| site.span) {
            let rest = Span::new(start.max(scanned_until), end.max(scanned_until));
            let body_starts = memchr::memchr2_iter(b'\n', b'{', code.get(rest.range()).unwrap_or_default());
            focus_offsets.push(start);
            focus_offsets.extend(body_starts.flat_map(|offset| [0, 1].map(|skip| rest.start + offset as u32 + skip)));
            scanned_until = rest.end;
        }
        parse_with_focus(file, grammar, code, focus_offsets)
    };
    cell.get_or_init(parse).as_ref().map_err(|error| *error)
}
