//! Lowers Python's type annotations, type aliases and type variables.

use ast_find_syntax::Node;

use super::{ALL, Python};
use crate::builder::{Builder, find_child, get_field, iter_children};
use crate::lower::Lower;
use crate::model::DeclarationKind::{TypeAlias, TypeParameter};
use crate::model::{DeclarationId, Expression, ExpressionId};
use crate::type_text::TypeParser;

/// Builds a type, interpreting the special forms of `typing` by their `name`.
fn apply_type(builder: &mut Builder<'_>, path: ExpressionId, name: &str, arguments: &[ExpressionId]) -> ExpressionId {
    match (name, arguments) {
        ("Any" | "Literal" | "Generic" | "Protocol" | "TypeAlias", _) | ("Final" | "ClassVar", []) => {
            ExpressionId::UNKNOWN
        }
        ("Optional" | "Final" | "ClassVar" | "Annotated" | "Required" | "NotRequired", [inner, ..]) => *inner,
        ("Union", _) => builder.add_union(arguments),
        ("type" | "Type", [instance]) => builder.add(Expression::ClassOf(*instance)),
        ("tuple" | "Tuple", [element, ExpressionId::UNKNOWN]) => builder.add_standard_type("tuple", &[*element]),
        ("tuple" | "Tuple", [_, ..]) => builder.add_tuple(arguments),
        ("Callable", [parameters, return_type]) => {
            let parameter_types = match builder.symbols[*parameters] {
                Expression::Tuple(list) => builder.symbols.get_expressions(list).to_vec(),
                _ => Vec::new(),
            };
            builder.add_function_type(&parameter_types, *return_type)
        }
        _ => builder.add_type(path, arguments),
    }
}

impl Python<'_> {
    pub(super) fn lower_annotation(&mut self, node: Node<'_>) -> ExpressionId {
        self.run_nested(|lowering| lowering.lower_annotation_node(node)).unwrap_or_default()
    }

    fn lower_annotations<'t>(&mut self, nodes: impl Iterator<Item = Node<'t>>) -> Vec<ExpressionId> {
        nodes.map(|node| self.lower_annotation(node)).collect()
    }

    fn lower_annotation_node(&mut self, node: Node<'_>) -> Option<ExpressionId> {
        let (path, argument_nodes) = match node.kind() {
            "type" | "parenthesized_expression" => return Some(self.lower_annotation(iter_children(node).next()?)),
            "none" => return Some(ExpressionId::NULL),
            "binary_operator" | "union_type" | "tuple" => {
                let alternatives = self.lower_annotations(iter_children(node));
                return Some(self.builder.add_union(&alternatives));
            }
            "list" => {
                let items = self.lower_annotations(iter_children(node));
                return Some(self.builder.add_tuple(&items));
            }
            "string" => {
                let (content, this_type) = (find_child(node, "string_content")?.span().range(), ExpressionId::UNKNOWN);
                let builder = &mut self.builder;
                return Some(
                    TypeParser { builder, offset: content.start, end: content.end, apply_type, this_type }.parse_type(),
                );
            }
            "subscript" => (get_field(node, "value")?, iter_children(node).skip(1).collect()),
            "generic_type" => {
                (iter_children(node).next()?, iter_children(find_child(node, "type_parameter")?).collect())
            }
            _ => (node, Vec::new()),
        };
        let (name, path) = (self.builder.get_text(get_field(path, "attribute").unwrap_or(path)), self.lower(path));
        if name == "Self" {
            return Some(self.builder.add(Expression::This(self.class?)));
        }
        let arguments = if name == "Literal" { Vec::new() } else { self.lower_annotations(argument_nodes.into_iter()) };
        Some(apply_type(&mut self.builder, path, name, &arguments))
    }

    pub(super) fn lower_type_alias(&mut self, node: Node<'_>) -> Option<()> {
        let left = get_field(node, "left")?;
        let alias = self.builder.declare(TypeAlias, left.descendants().find(|node| node.kind() == "identifier")?, ALL);
        let outer_scope = self.builder.enter_block();
        let parameters = self.lower_type_parameters(left.descendants().find(|node| node.kind() == "type_parameter"));
        self.builder.symbols[alias].type_parameters = self.builder.add_declarations(&parameters);
        self.builder.symbols[alias].declared_type = self.lower_field(node, "right");
        self.builder.scope = outer_scope;
        Some(())
    }

    /// Converts `variable` to a type variable or a type alias if its `assignment` has the form of one.
    pub(super) fn convert_to_type_declaration(&mut self, variable: DeclarationId, assignment: Node<'_>) -> Option<()> {
        let (name, value) = (self.builder.get_text(get_field(assignment, "left")?), get_field(assignment, "right")?);
        let get_last_segment = |node: Node<'_>| self.builder.get_text(get_field(node, "attribute").unwrap_or(node));
        let is_type_name =
            name.trim_start_matches('_').starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
        let (kind, definition) = match value.kind() {
            "call" if get_last_segment(get_field(value, "function")?) == "TypeVar" => {
                let mut arguments = iter_children(get_field(value, "arguments")?);
                let bound = arguments.find(|argument| self.builder.get_text(*argument).starts_with("bound"));
                self.type_variables.push((name, variable));
                (TypeParameter, bound.and_then(|bound| get_field(bound, "value")))
            }
            "subscript" | "binary_operator" if is_type_name && self.builder.get_text(value).contains(['[', '|']) => {
                (TypeAlias, Some(value))
            }
            _ if self.builder.get_text(get_field(assignment, "type")?).ends_with("TypeAlias") => {
                (TypeAlias, Some(value))
            }
            _ => return None,
        };
        self.builder.symbols[variable].kind = kind;
        self.builder.symbols[variable].declared_type =
            definition.map(|node| self.lower_annotation(node)).unwrap_or_default();
        Some(())
    }
}
