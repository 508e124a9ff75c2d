//! One lowering for each language. Only this file and `alias_hints` branch on the language.

pub(crate) mod alias_hints;
mod ecma;
mod go;
mod java;
mod python;
mod rust;

use ast_find_grammars::{Language, Resolver};
use ast_find_syntax::{Node, Tree};

use crate::builder::{Builder, iter_children};
use crate::model::ExpressionId;
use crate::symbols::Symbols;

type Lowering = for<'a> fn(Builder<'a>, Node<'_>) -> Builder<'a>;

fn get_lowering(language: &Language) -> Option<Lowering> {
    Some(match language.modules.resolver? {
        Resolver::Ecma => ecma::lower_file,
        Resolver::Go => go::lower_file,
        Resolver::Java => java::lower_file,
        Resolver::Python => python::lower_file,
        Resolver::Rust => rust::lower_file,
    })
}

/// Returns whether nothing in the body of a function affects a name outside it. In other languages a body can declare
/// fields or determine the return type.
pub fn has_self_contained_bodies(language: &Language) -> bool {
    matches!(language.modules.resolver, Some(Resolver::Go | Resolver::Java | Resolver::Rust))
}

/// Returns the symbols of `tree`, which was parsed from `source`, or `None` if its language is not supported.
pub fn extract_symbols(tree: &Tree, source: &[u8]) -> Option<Symbols> {
    Some(get_lowering(tree.grammar().language)?(Builder::new(source), tree.root()).finish())
}

/// The traversal of a lowering. Statements, expressions and types all go through [`Lower::lower`].
trait Lower<'a> {
    fn builder(&mut self) -> &mut Builder<'a>;

    /// Lowers `node`. Returns `None` if its value is unknown.
    fn lower_node(&mut self, node: Node<'_>) -> Option<ExpressionId>;

    /// Runs `operation` one level deeper, unless the nesting limit is reached.
    fn run_nested<T: Default>(&mut self, operation: impl FnOnce(&mut Self) -> T) -> T {
        if !self.builder().descend() {
            return T::default();
        }
        let result = operation(self);
        self.builder().ascend();
        result
    }

    fn lower(&mut self, node: Node<'_>) -> ExpressionId {
        self.run_nested(|lowering| lowering.lower_node(node)).unwrap_or_default()
    }

    fn lower_optional(&mut self, node: Option<Node<'_>>) -> ExpressionId {
        node.map(|node| self.lower(node)).unwrap_or_default()
    }

    fn lower_field(&mut self, node: Node<'_>, field: &'static str) -> ExpressionId {
        self.lower_optional(crate::builder::get_field(node, field))
    }

    /// Lowers the children of `node`, and returns the value of the last.
    fn lower_children(&mut self, node: Node<'_>) -> ExpressionId {
        iter_children(node).fold(ExpressionId::UNKNOWN, |_, child| self.lower(child))
    }

    /// Returns the value of each child of `node`.
    fn lower_list(&mut self, node: Option<Node<'_>>) -> Vec<ExpressionId> {
        node.into_iter().flat_map(iter_children).map(|child| self.lower(child)).collect()
    }

    /// Lowers the children of `node` in a new block scope, and returns the value of the last.
    fn lower_block(&mut self, node: Node<'_>) -> ExpressionId {
        let outer_scope = self.builder().enter_block();
        let value = self.lower_children(node);
        self.builder().scope = outer_scope;
        value
    }
}
