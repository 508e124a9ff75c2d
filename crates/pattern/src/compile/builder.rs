//! Converts the syntax tree of a candidate source into pattern nodes.

use ast_find_grammars::NodeRole;
use ast_find_source::{Span, is_word_byte};
use ast_find_syntax::{KindFlag, Node};

use super::candidate::CandidateSource;
use crate::parse::{Parse, PatternKind, PatternNode};
use crate::roles::RoleTable;
use crate::text::{PatternText, compute_variable_mask};
use crate::{PatternError, nodes};

/// Bounds the recursion of the builder. A deeper pattern is matched by its tokens.
const MAX_DEPTH: usize = 500;

struct PatternBuilder<'a> {
    pattern: &'a PatternText,
    roles: &'a RoleTable,
    candidate: &'a CandidateSource,
    source: &'a [u8],
    /// The number of occurrences that became pattern nodes.
    resolved_count: usize,
    literal_occurrences: Vec<usize>,
    has_body: bool,
}

/// Returns `None` if the fragment is not a node or sibling sequence under `root`, or a metavariable is not a node.
pub(super) fn build_parse(
    pattern: &PatternText,
    roles: &RoleTable,
    candidate: &CandidateSource,
    root: Node<'_>,
) -> Result<Option<Parse>, PatternError> {
    let is_token = |node: &Node<'_>| node.first_child().is_none() && !node.is_trivia() && *node != root;
    let tokens = root.descendants().filter(is_token).map(Node::span).filter(|span| span.overlaps(candidate.fragment));
    let Some(code) = tokens.reduce(Span::cover) else {
        return if pattern.occurrences.is_empty() { Err(PatternError::Empty) } else { Ok(None) };
    };
    if root.descendants().any(|node| node.ancestors().nth(MAX_DEPTH).is_some()) {
        return Ok(None);
    }
    let mut builder = PatternBuilder {
        pattern,
        roles,
        candidate,
        source: candidate.text.as_bytes(),
        resolved_count: 0,
        literal_occurrences: Vec::new(),
        has_body: false,
    };
    let roots = builder.build_roots(root, code);
    let PatternBuilder { resolved_count, literal_occurrences, has_body, .. } = builder;
    let is_complete = resolved_count + literal_occurrences.len() == pattern.occurrences.len()
        && !roots.iter().all(PatternNode::is_variadic);
    Ok(is_complete.then_some(Parse { roots, has_body, literal_occurrences }))
}

impl PatternBuilder<'_> {
    /// Returns no nodes if `code` is not a node or sibling sequence under `root`.
    fn build_roots(&mut self, root: Node<'_>, code: Span) -> Vec<PatternNode> {
        let (source, fragment) = (self.source, self.candidate.fragment);
        let mut container = root;
        while let Some(child) = container.code_children().find(|child| child.span().contains(code) && child.is_named())
        {
            container = child;
        }
        // A node may include a semicolon supplied by the context, and token spans may exclude their quotes.
        let is_within_fragment = |span: Span| {
            span.start >= fragment.start
                && matches!(source.get(fragment.end as usize..span.end as usize), None | Some(b"" | b";"))
        };
        let is_statement_list = container == root
            || (self.roles.has_role(container, NodeRole::StatementList)
                && container.code_children().all(|child| child.is_named() && child.field_id() == 0));
        let is_sequence = is_statement_list
            && container.code_children().nth(1).is_some()
            && container.code_children().all(|child| !child.span().contains(code));
        if is_within_fragment(container.span()) && !is_sequence {
            return vec![self.build_node(container)];
        }
        let sequence: Vec<_> = container.code_children().filter(|child| child.span().overlaps(code)).collect();
        if !sequence.iter().all(|node| is_within_fragment(node.span()))
            || !sequence.first().is_some_and(|first| first.is_named())
        {
            return Vec::new();
        }
        self.build_children(container, sequence.into_iter(), fragment)
    }

    fn build_children<'t>(
        &mut self,
        parent: Node<'t>,
        children: impl Iterator<Item = Node<'t>>,
        bounds: Span,
    ) -> Vec<PatternNode> {
        let is_inside = |span: Span, offset: u32| span.start < offset && offset < span.end;
        let is_direct_gap = |(_, span): &(usize, &Span)| {
            span.is_empty()
                && is_inside(bounds, span.start)
                && !parent.children().any(|child| is_inside(child.span(), span.start))
        };
        let mut gaps = self.candidate.placeholders.iter().enumerate().filter(is_direct_gap).peekable();
        let mut pattern_nodes = Vec::new();
        for child in children {
            while let Some((occurrence, _)) = gaps.next_if(|(_, span)| span.start <= child.span().start) {
                pattern_nodes.push(self.build_metavariable(occurrence, None));
            }
            if !nodes::is_insignificant(child, self.source, self.roles) {
                pattern_nodes.push(self.build_node(child));
            }
        }
        pattern_nodes
    }

    /// Returns the index of the occurrence whose placeholder is all of `node`.
    fn find_covering_occurrence(&self, node: Node<'_>) -> Option<usize> {
        let span = node.span();
        let mut placeholders = self.candidate.placeholders.iter().enumerate();
        let (index, placeholder) = placeholders.find(|(_, other)| other.start == span.start && !other.is_empty())?;
        let is_list = self.pattern.occurrences[index].is_list;
        // The metavariable is a full statement if the pattern's semicolon is not its own terminator.
        let is_statement =
            span.end > self.candidate.fragment.end || self.roles.has_role(node, NodeRole::LoopInitializer);
        let covers_node = *placeholder == span
            || ((is_list || is_statement)
                && self.source.get(placeholder.end as usize..span.end as usize) == Some(b";"));
        (covers_node && !(is_list && self.roles.has_role(node, NodeRole::DeclaredType))).then_some(index)
    }

    fn build_node(&mut self, node: Node<'_>) -> PatternNode {
        if let Some(occurrence) = self.find_covering_occurrence(node) {
            return self.build_metavariable(occurrence, Some(node.field_id()));
        }
        self.has_body |= node.has_flag(KindFlag::Fold) && node.find_body().is_some();
        let mut pattern_node = PatternNode::new(self.build_kind(node), Some(node.field_id()));
        let children = pattern_node.children();
        let may_be_tuple = !children.is_empty()
            && !children.iter().any(PatternNode::is_variadic)
            && node.tree().grammar.language.patterns.tuple_kinds.contains(&node.kind());
        let is_omissible = self.roles.has_role(node, NodeRole::OptionalArguments)
            && children.iter().all(|child| child.is_variadic() || child.is_token("(") || child.is_token(")"));
        pattern_node.variables = children.iter().fold(0, |mask, child| mask | child.variables);
        pattern_node.is_singleton_tuple = may_be_tuple.then(|| nodes::is_singleton_tuple(node));
        pattern_node.is_modifier = nodes::is_modifier(node, self.roles);
        pattern_node.is_omissible = is_omissible;
        pattern_node
    }

    fn build_kind(&mut self, node: Node<'_>) -> PatternKind {
        let (kind, span, placeholders) = (node.kind_id(), node.span(), &self.candidate.placeholders);
        let range = self.candidate.map_to_pattern(span);
        let content = nodes::find_unquoted_span(node, self.source);
        if let Some(occurrence) = placeholders.iter().position(|placeholder| Some(*placeholder) == content) {
            let build_quote =
                || PatternNode::new(PatternKind::Token { kind, text: "\"".to_owned(), is_name: false }, None);
            let children = vec![build_quote(), self.build_metavariable(occurrence, None), build_quote()];
            return PatternKind::Node { kind, children, range };
        }
        if !nodes::is_atom(node, self.source, self.roles) {
            return PatternKind::Node { kind, children: self.build_children(node, node.children(), span), range };
        }
        // A `$A` embedded in other text in a string is literal text.
        let (mut text, mut copied_end) = (String::new(), span.start as usize);
        for (index, placeholder) in placeholders.iter().enumerate() {
            if span.contains(*placeholder) && !placeholder.is_empty() {
                let before = &self.source[..placeholder.start as usize];
                let is_quoted = before.iter().filter(|byte| b"\"'`".contains(byte)).count() % 2 == 1;
                self.literal_occurrences.extend(is_quoted.then_some(index));
                text += &self.candidate.text[copied_end..placeholder.start as usize];
                text += &self.pattern.code[self.pattern.occurrences[index].range.clone()];
                copied_end = placeholder.end as usize;
            }
        }
        text += &String::from_utf8_lossy(&self.source[copied_end..span.end as usize]);
        // The `px` in `1px` does not start at a word boundary.
        let is_name = (node.has_flag(KindFlag::Identifier) || node.has_flag(KindFlag::Member))
            && !self.source[..span.start as usize].last().copied().is_some_and(is_word_byte);
        PatternKind::Token { kind, text, is_name }
    }

    fn build_metavariable(&mut self, occurrence: usize, field: Option<u16>) -> PatternNode {
        self.resolved_count += 1;
        let metavariable = &self.pattern.occurrences[occurrence];
        let kind = if metavariable.is_list {
            PatternKind::Variadic { occurrence }
        } else {
            PatternKind::Single { occurrence }
        };
        PatternNode {
            variables: metavariable.variable.map_or(0, compute_variable_mask),
            ..PatternNode::new(kind, field)
        }
    }
}
