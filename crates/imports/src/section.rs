//! The part of a file that receives a new import.

use ast_find_source::Span;
use ast_find_syntax::Node;

use crate::environment::Environment;
use crate::file::File;
use crate::lines::{find_trailing_end, has_blank_line};
use crate::statement::Statement;

/// The top level of a file, of a script block, of a notebook cell or of an inline module.
pub struct Section<'a> {
    pub file: &'a File,
    pub environment: &'a Environment<'a>,
    /// The node whose children the statements are.
    pub scope: Node<'a>,
    /// The text in which a statement can be inserted.
    pub bounds: Span,
    /// The offset of the first use of the new name, or the end of `bounds`.
    pub first_use: u32,
}

impl<'a> Section<'a> {
    /// Returns the children of `scope` within `bounds`, without comments and punctuation.
    pub fn iter_children(&self) -> impl Iterator<Item = Node<'a>> {
        self.scope.code_children().filter(|child| child.is_named() && self.bounds.contains(child.span()))
    }

    /// Returns the unconditional imports that precede `first_use`.
    pub fn collect_statements(&self) -> Vec<&'a Statement> {
        let is_candidate = |statement: &&Statement| {
            self.file.tree.node(statement.node).parent() == Some(self.scope)
                && self.bounds.contains(statement.span)
                && statement.span.end <= self.first_use
        };
        self.file.statements.iter().filter(is_candidate).collect()
    }
}

/// Returns whether only comments separate the statements `a` and `b`.
pub fn are_consecutive(file: &File, a: &Statement, b: &Statement) -> bool {
    let siblings = std::iter::successors(file.tree.node(a.node).next_sibling(), |node| node.next_sibling());
    let next = siblings.filter(|node| node.is_named()).find(|node| !node.is_trivia());
    next.is_some_and(|next| next.span().start == b.span.start)
}

/// Returns whether neither code nor a blank line separates the statements `a` and `b`.
pub fn are_in_one_group(file: &File, a: &Statement, b: &Statement) -> bool {
    let end = find_trailing_end(file, a.span.end).unwrap_or(a.span.end).min(b.span.start);
    are_consecutive(file, a, b) && !has_blank_line(Span::new(end, b.span.start).slice(&file.text))
}

pub fn split_into_groups<'s>(file: &File, statements: &[&'s Statement]) -> Vec<Vec<&'s Statement>> {
    statements.chunk_by(|a, b| are_in_one_group(file, a, b)).map(<[_]>::to_vec).collect()
}
