//! The language-independent model of an import statement.

use ast_find_source::Span;
use ast_find_syntax::{Node, NodeId};
use bstr::ByteSlice;

/// The member name of a wildcard import.
pub const WILDCARD: &str = "*";

/// Statements of different forms are never merged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    /// Java's `import static`.
    Static,
    #[default]
    Plain,
    /// Python's `from a import b`.
    From,
    /// TypeScript's `import type`.
    TypeOnly,
    /// A declaration that is initialized by `require`.
    Require,
}

#[derive(Clone, Debug, Default)]
pub struct Statement {
    pub node: NodeId,
    /// Includes the statement's attributes.
    pub span: Span,
    pub form: Form,
    /// The text by which the statement is sorted.
    pub module: String,
    /// Never empty: an import for side effects has one binding without a local name.
    pub bindings: Vec<Binding>,
    /// Whether removing a binding could affect other code than the uses of its name, as for a re-export.
    pub is_fixed: bool,
    /// The node in which the names are visible.
    pub scope: NodeId,
    /// For a request, the statement as the user typed it.
    pub typed_text: String,
}

#[derive(Clone, Debug, Default)]
pub struct Binding {
    pub span: Span,
    pub module: String,
    /// Empty if the binding is the module itself.
    pub member: String,
    /// The explicit local name, or an empty string.
    pub alias: String,
    /// The name that the binding declares, or an empty string.
    pub local: String,
    /// Whether the name exists only for a type checker, or only in some builds.
    pub is_partial: bool,
    /// Whether the binding is to be removed.
    pub is_obsolete: bool,
}

impl Statement {
    /// Creates a statement in the scope of the parent of `node`.
    pub fn new(node: Node<'_>, form: Form, module: String, bindings: Vec<Binding>) -> Statement {
        let (scope, is_fixed) = (node.parent().map_or(0, Node::id), false);
        Statement {
            node: node.id(),
            span: node.span(),
            form,
            module,
            bindings,
            is_fixed,
            scope,
            typed_text: String::new(),
        }
    }

    pub fn is_obsolete(&self) -> bool {
        self.bindings.iter().all(|binding| binding.is_obsolete)
    }
}

impl Binding {
    /// Creates a binding that declares `alias`, or `default_name` if `alias` is empty.
    pub fn new(span: Span, module: &str, member: &str, alias: &str, default_name: &str) -> Binding {
        let local = if alias.is_empty() { default_name } else { alias };
        let [module, member, alias, local] = [module, member, alias, local].map(str::to_owned);
        Binding { span, module, member, alias, local, is_partial: false, is_obsolete: false }
    }

    pub fn is_wildcard(&self) -> bool {
        self.member == WILDCARD
    }

    /// Returns `name`, followed by `as` and the alias if there is one.
    pub fn format_with_alias(&self, name: &str) -> String {
        if self.alias.is_empty() { name.to_owned() } else { format!("{name} as {}", self.alias) }
    }
}

pub fn find_field<'t>(node: Node<'t>, field: &str) -> Option<Node<'t>> {
    node.children().find(|child| child.field() == Some(field))
}

pub fn find_child<'t>(node: Node<'t>, kind: &str) -> Option<Node<'t>> {
    node.children().find(|child| child.kind() == kind)
}

pub fn iter_named_children(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.code_children().filter(|child| child.is_named())
}

pub fn has_comments(node: Node<'_>) -> bool {
    node.descendants().any(|descendant| descendant.kind().ends_with("comment"))
}

pub fn read_text(node: Node<'_>, code: &[u8]) -> String {
    node.text(code).to_str_lossy().into_owned()
}

/// Returns the tokens of `node`, without the whitespace and comments between them.
pub fn join_tokens(node: Node<'_>, code: &[u8]) -> String {
    let tokens = node.descendants().filter(|token| token.first_child().is_none() && !token.is_trivia());
    tokens.map(|token| token.text(code).to_str_lossy()).collect()
}

/// Returns the text of a string literal without its quotes.
pub fn read_string(node: Node<'_>, code: &[u8]) -> String {
    read_text(node, code).trim_matches(['"', '\'', '`']).to_owned()
}
