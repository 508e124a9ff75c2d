//! Lowers Rust's paths, types and generic parameters.

use ast_find_syntax::Node;

use super::{Rust, TYPE};
use crate::builder::{find_child, get_field, iter_children};
use crate::lower::Lower;
use crate::model::DeclarationKind::TypeParameter;
use crate::model::{Expression, ExpressionId, List, Namespaces};

/// The associated types of standard traits that the library description declares as type parameters.
pub(super) const PARAMETER_LIKE_TYPES: [&str; 3] = ["Item", "Target", "Output"];

impl Rust<'_> {
    /// Lowers a path whose last segment is in `namespaces`.
    pub(super) fn lower_path(&mut self, node: Node<'_>, namespaces: Namespaces) -> ExpressionId {
        self.run_nested(|lowering| lowering.lower_path_node(node, namespaces)).unwrap_or_default()
    }

    fn lower_path_node(&mut self, node: Node<'_>, namespaces: Namespaces) -> Option<ExpressionId> {
        Some(match node.kind() {
            "crate" | "metavariable" if self.builder.get_text(node).ends_with("crate") => {
                self.builder.add_module("crate")
            }
            "identifier" | "type_identifier" | "primitive_type" | "self" | "super" => {
                self.builder.add_name(node, namespaces)
            }
            "scoped_identifier" | "scoped_type_identifier" => {
                let name = get_field(node, "name")?;
                match get_field(node, "path") {
                    Some(path) => {
                        let qualifier = self.lower_path(path, TYPE);
                        self.builder.add_member(qualifier, name, namespaces)
                    }
                    None => self.builder.add_module(self.builder.get_text(name)),
                }
            }
            "bracketed_type" => self.lower_path(iter_children(node).next()?, TYPE),
            "qualified_type" => {
                let (interface, class) =
                    (self.lower_field(node, "alias"), self.lower_path(get_field(node, "type")?, TYPE));
                self.builder.add(Expression::Implementation { class, interface })
            }
            _ => {
                let instance = self.lower(node);
                self.builder.add(Expression::ClassOf(instance))
            }
        })
    }

    /// Returns `None` if `node` is not a type.
    pub(super) fn lower_type(&mut self, node: Node<'_>) -> Option<ExpressionId> {
        Some(match node.kind() {
            "type_identifier" if self.builder.get_text(node) == "_" => ExpressionId::UNKNOWN,
            "type_identifier" | "scoped_type_identifier" | "primitive_type" => {
                let path = self.lower_path(node, TYPE);
                self.builder.add_type(path, &[])
            }
            "generic_type" | "generic_type_with_turbofish" => {
                let path = self.lower_path(get_field(node, "type")?, TYPE);
                let arguments = self.lower_type_arguments(get_field(node, "type_arguments"));
                self.builder.add_type(path, &arguments)
            }
            "reference_type" | "pointer_type" | "dynamic_type" | "abstract_type" | "higher_ranked_trait_bound" => {
                self.lower_children(node)
            }
            "bounded_type" | "trait_bounds" => {
                let mut bounds = self.lower_list(Some(node));
                bounds.retain(|bound| bound.is_known());
                self.builder.add_intersection(&bounds)
            }
            "tuple_type" => {
                let items = self.lower_list(Some(node));
                self.builder.add_tuple(&items)
            }
            "array_type" => {
                let element = *self.lower_list(Some(node)).first()?;
                self.builder.add_standard_type("slice", &[element])
            }
            "function_type" => {
                let lower_parameter = |node: Node<'_>| {
                    self.lower(get_field(node, "type").filter(|_| node.kind() == "parameter").unwrap_or(node))
                };
                let parameter_types: Vec<_> =
                    iter_children(get_field(node, "parameters")?).map(lower_parameter).collect();
                let return_type = self.lower_field(node, "return_type");
                self.builder.add_function_type(&parameter_types, return_type)
            }
            _ => return None,
        })
    }

    pub(super) fn lower_type_arguments(&mut self, list: Option<Node<'_>>) -> Vec<ExpressionId> {
        let mut arguments = Vec::new();
        for argument in list.into_iter().flat_map(iter_children).filter(|argument| argument.kind() != "lifetime") {
            match get_field(argument, "name") {
                Some(name) if argument.kind() == "type_binding" => {
                    let bound_type = self.lower_field(argument, "type");
                    arguments.extend(PARAMETER_LIKE_TYPES.contains(&self.builder.get_text(name)).then_some(bound_type));
                }
                _ => arguments.push(self.lower(argument)),
            }
        }
        arguments
    }

    /// Declares the type parameters of `item` in the current scope, with the bounds of its `where` clause.
    pub(super) fn lower_type_parameters(&mut self, item: Node<'_>) -> List {
        let mut parameters = Vec::new();
        for node in get_field(item, "type_parameters").into_iter().flat_map(iter_children) {
            let Some(name) = get_field(node, "name").filter(|name| name.kind() != "lifetime") else { continue };
            let parameter = self.builder.declare(TypeParameter, name, Namespaces::all());
            let (bounds, default) = (self.lower_field(node, "bounds"), self.lower_field(node, "default_type"));
            (self.builder.symbols[parameter].declared_type, self.builder.symbols[parameter].value) = (bounds, default);
            parameters.push(parameter);
        }
        for predicate in find_child(item, "where_clause").into_iter().flat_map(iter_children) {
            let (_, bounds) = (self.lower_field(predicate, "left"), self.lower_field(predicate, "bounds"));
            let name = get_field(predicate, "left").map_or("", |left| self.builder.get_text(left));
            let symbols = &self.builder.symbols;
            if let Some(&parameter) = parameters.iter().find(|&&parameter| &symbols[symbols[parameter].name] == name) {
                let all_bounds = [symbols[parameter].declared_type, bounds];
                self.builder.symbols[parameter].declared_type = self.builder.add_intersection(&all_bounds);
            }
        }
        self.builder.add_declarations(&parameters)
    }
}
