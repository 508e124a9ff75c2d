//! Detects code that a grammar accepts but the compiler rejects.

use ast_find_grammars::BodyStyle;
use ast_find_source::Span;
use rustc_hash::FxHashSet;

use crate::{Mark, Node, Tree};

/// Returns the unsorted spans of code that the grammar accepts but the compiler rejects.
pub fn find_undetected_errors(tree: &Tree, file: &[u8]) -> Vec<Span> {
    let mut errors = find_indentation_errors(tree, file);
    for node in tree.root().descendants() {
        node.for_each_marked_node(Mark::Invalid, file, |subject, _| {
            errors.extend((!subject.has_mark(Mark::Valid, file)).then_some(subject.span()));
        });
        if node.field_id() != 0 && node.kind() == "argument_list" {
            let mut seen = FxHashSet::default();
            let keywords =
                node.children().filter(|child| child.kind() == "keyword_argument").filter_map(Node::first_child);
            errors.extend(keywords.filter(|keyword| !seen.insert(keyword.text(file))).map(Node::span));
        }
    }
    errors
}

/// For an indentation-sensitive language, returns the position of each empty block, misaligned statement, and newline
/// inside a statement but outside brackets.
fn find_indentation_errors(tree: &Tree, text: &[u8]) -> Vec<Span> {
    if !tree
        .grammar
        .language
        .parsing
        .lexical_rules
        .as_ref()
        .is_some_and(|rules| matches!(rules.bodies, BodyStyle::Indented { .. }))
    {
        return Vec::new();
    }
    let is_block = |node: Node<'_>| node.kind() == "block" || node.parent().is_none();
    let is_opaque = |node: Node<'_>| node.is_error() || node.kind() == "string";
    let indent = |offset: u32| {
        let before = &text[..offset as usize];
        let indent_len = before.iter().rev().take_while(|byte| b" \t".contains(byte)).count();
        let (before, indent) = before.split_at(before.len() - indent_len);
        matches!(before, [] | [.., b'\n' | b'\x0c']).then_some(indent)
    };
    let (mut errors, mut bracket_depth, mut last_token_end) = (Vec::new(), 0usize, 0);
    for node in tree.root().traverse_descendants(|node| !is_opaque(node)).filter(|node| !node.is_trivia()) {
        let (Some(parent), Span { start, end }) = (node.parent(), node.span()) else { continue };
        if is_block(node) && node.code_children().next().is_none() {
            errors.push(Span::new(start, start));
        }
        if start == end || (node.first_child().is_some() && !is_opaque(node)) || node.kind() == "line_continuation" {
            continue;
        }
        let previous_end = std::mem::replace(&mut last_token_end, end);
        let is_continued = || {
            let between = &text[previous_end.min(start) as usize..start as usize];
            between.trim_ascii() == b"\\"
        };
        if let Some(line_indent) = indent(start)
            && bracket_depth == 0
            && !node.is_error()
            && !is_continued()
        {
            let same_start_ancestors =
                node.ancestors().take_while(|ancestor| ancestor.span().start == start && !is_block(*ancestor));
            let outermost = same_start_ancestors.last().unwrap_or(node);
            let container = outermost.parent().unwrap_or(parent);
            let first = container.code_children().next().unwrap_or(outermost).span().start;
            let is_aligned = match container.parent() {
                None => line_indent.is_empty(),
                Some(header) if is_block(container) => {
                    indent(first) == Some(line_indent)
                        && indent(header.span().start).is_none_or(|outer| outer.len() < line_indent.len())
                }
                Some(_) => {
                    let is_clause = outermost.kind().ends_with("_clause") || container.kind() == "decorated_definition";
                    is_clause && indent(first) == Some(line_indent)
                }
            };
            if !is_aligned {
                errors.push(Span::new(start, start));
            }
        }
        match node.kind() {
            "(" | "[" | "{" => bracket_depth += 1,
            ")" | "]" | "}" => bracket_depth = bracket_depth.saturating_sub(1),
            _ => {}
        }
    }
    errors
}
