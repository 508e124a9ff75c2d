//! The tree of a pattern in one context.

use std::ops::Range;

use ast_find_syntax::Grammar;

use crate::text::{PatternText, VariableMask};

pub(crate) struct Parse {
    /// A single node or a sequence of siblings.
    pub roots: Vec<PatternNode>,
    /// Whether the pattern contains a definition with a foldable body.
    pub has_body: bool,
    /// The indexes of the occurrences that are part of a string's text, and therefore not metavariables.
    pub literal_occurrences: Vec<usize>,
}

pub(crate) struct PatternNode {
    pub kind: PatternKind,
    /// The field ID, or `None` for a metavariable that was parsed as a gap.
    pub field: Option<u16>,
    /// The metavariables in the subtree.
    pub variables: VariableMask,
    /// `None` if the node cannot be a tuple, or if it has a variadic metavariable, which matches any element count.
    pub is_singleton_tuple: Option<bool>,
    /// Whether the node is a modifier or annotation, whose order among its siblings is insignificant.
    pub is_modifier: bool,
    /// Whether the node is an argument list that can be empty, in a language where a call may then omit it.
    pub is_omissible: bool,
}

pub(crate) enum PatternKind {
    /// `occurrence` is an index into `PatternText::occurrences`.
    Single {
        occurrence: usize,
    },
    Variadic {
        occurrence: usize,
    },
    Token {
        kind: u16,
        text: String,
        is_name: bool,
    },
    /// `range` is the node's range in `PatternText::code`.
    Node {
        kind: u16,
        children: Vec<PatternNode>,
        range: Range<usize>,
    },
}

impl PatternNode {
    pub fn new(kind: PatternKind, field: Option<u16>) -> PatternNode {
        PatternNode { kind, field, variables: 0, is_singleton_tuple: None, is_modifier: false, is_omissible: false }
    }

    /// The node kind, or `None` for a metavariable.
    pub fn kind_id(&self) -> Option<u16> {
        match self.kind {
            PatternKind::Token { kind, .. } | PatternKind::Node { kind, .. } => Some(kind),
            _ => None,
        }
    }

    /// The occurrence index of a metavariable.
    pub fn occurrence(&self) -> Option<usize> {
        match self.kind {
            PatternKind::Single { occurrence } | PatternKind::Variadic { occurrence } => Some(occurrence),
            _ => None,
        }
    }

    pub fn children(&self) -> &[PatternNode] {
        match &self.kind {
            PatternKind::Node { children, .. } => children,
            _ => &[],
        }
    }

    pub fn is_token(&self, expected: &str) -> bool {
        matches!(&self.kind, PatternKind::Token { text, .. } if text == expected)
    }

    pub fn is_variadic(&self) -> bool {
        matches!(self.kind, PatternKind::Variadic { .. })
    }
}

impl Parse {
    /// Returns all pattern nodes with their depths, in preorder.
    pub fn flatten_nodes(&self) -> Vec<(usize, &PatternNode)> {
        let mut nodes = Vec::new();
        let mut pending: Vec<_> = self.roots.iter().rev().map(|node| (0, node)).collect();
        while let Some((depth, node)) = pending.pop() {
            nodes.push((depth, node));
            pending.extend(node.children().iter().rev().map(|child| (depth + 1, child)));
        }
        nodes
    }

    /// Formats the tree with one node per line.
    pub fn format_tree(&self, grammar: &Grammar, text: &PatternText) -> String {
        let get_name =
            |occurrence: usize| text.occurrences[occurrence].variable.map(|index| &text.variables[index][..]);
        let format_line = |(depth, node): (usize, &PatternNode)| {
            let field = node.field.and_then(|id| grammar.find_field_name(id));
            let label = match field {
                Some(field) if depth > 0 => format!("{field}: "),
                _ => String::new(),
            };
            let content = match &node.kind {
                PatternKind::Single { occurrence } => format!("${}", get_name(*occurrence).unwrap_or("_")),
                PatternKind::Variadic { occurrence } => format!("$$${}", get_name(*occurrence).unwrap_or_default()),
                PatternKind::Token { kind, text, .. } if grammar.kinds.is_named(*kind) => {
                    format!("{} {text:?}", grammar.kinds.get_name(*kind))
                }
                PatternKind::Token { text, .. } => format!("{text:?}"),
                PatternKind::Node { kind, .. } => grammar.kinds.get_name(*kind).to_owned(),
            };
            format!("{}{label}{content}\n", "  ".repeat(depth))
        };
        self.flatten_nodes().into_iter().map(format_line).collect()
    }
}
