//! Declares the variables of Rust's patterns and parameter lists.

use ast_find_syntax::Node;

use super::{Rust, TYPE, VALUE};
use crate::builder::{get_field, iter_children};
use crate::lower::Lower;
use crate::model::DeclarationKind::Parameter;
use crate::model::{Expression, ExpressionId, List, Namespaces, protocol};

impl Rust<'_> {
    /// Declares the variables that `pattern` binds to parts of `value`, visible from offset `start`.
    pub(super) fn bind_pattern(&mut self, pattern: Node<'_>, value: ExpressionId, start: u32) {
        self.run_nested(|lowering| lowering.bind_pattern_node(pattern, value, start));
    }

    fn bind_pattern_node(&mut self, pattern: Node<'_>, value: ExpressionId, start: u32) -> Option<()> {
        match pattern.kind() {
            // By convention, a capitalized name is a constant or a variant.
            "identifier" | "shorthand_field_identifier"
                if !self.builder.get_text(pattern).starts_with(char::is_uppercase) =>
            {
                self.builder.declare_local(pattern, start, value);
            }
            "tuple_pattern" => {
                let mut tuple = value;
                for (index, element) in iter_children(pattern).enumerate() {
                    if element.kind() == "remaining_field_pattern" {
                        tuple = ExpressionId::UNKNOWN;
                    }
                    let item = self.builder.add_item(tuple, index + count_wildcards_before(element));
                    self.bind_pattern(element, item, start);
                }
            }
            "tuple_struct_pattern" | "struct_pattern" => self.bind_fields(pattern, value, start)?,
            "slice_pattern" => {
                let element = self.builder.add_protocol(value, protocol::ELEMENT);
                for child in iter_children(pattern) {
                    self.bind_pattern(child, if child.kind() == "captured_pattern" { value } else { element }, start);
                }
            }
            "ref_pattern" | "mut_pattern" | "reference_pattern" | "or_pattern" | "captured_pattern" => {
                iter_children(pattern).for_each(|child| self.bind_pattern(child, value, start));
            }
            _ => _ = self.lower(pattern),
        }
        Some(())
    }

    fn bind_fields(&mut self, pattern: Node<'_>, value: ExpressionId, start: u32) -> Option<()> {
        let path = get_field(pattern, "type")?;
        let constructor = self.lower_path(path, TYPE | VALUE);
        for (index, child) in iter_children(pattern).skip(1).enumerate() {
            let name = get_field(child, "name").filter(|_| child.kind() == "field_pattern");
            let field_value = match (self.builder.get_text(path), name) {
                ("Some" | "Ok", _) => self.builder.add_protocol(value, protocol::SUCCESS),
                ("Err", _) => self.builder.add_protocol(value, protocol::ERROR),
                (_, name) => {
                    let position = (index + count_wildcards_before(child)).to_string();
                    let field = self.builder.intern(name.map_or(&position, |name| self.builder.get_text(name)));
                    self.builder.add(Expression::Destructure { value, constructor, field })
                }
            };
            if let Some(name) = name {
                self.builder.add_member(constructor, name, Namespaces::FIELD);
            }
            self.bind_pattern(
                name.map_or(child, |name| get_field(child, "pattern").unwrap_or(name)),
                field_value,
                start,
            );
        }
        Some(())
    }

    /// Declares the parameters of `function`, a function item or a closure.
    pub(super) fn lower_parameters(&mut self, function: Node<'_>) -> List {
        let mut parameters = Vec::new();
        let nodes = get_field(function, "parameters").into_iter().flat_map(Node::code_children);
        for node in nodes.filter(|node| (node.is_named() || node.kind() == "_") && node.kind() != "attribute_item") {
            let is_typed = node.kind() == "parameter";
            let pattern = if is_typed { get_field(node, "pattern") } else { Some(node) };
            if node.kind() == "self_parameter" || pattern.is_some_and(|pattern| pattern.kind() == "self") {
                let self_type = self.builder.add_name_text("Self", node.span().start, TYPE);
                let receiver = self.builder.declare_text(self.builder.scope, Parameter, "self", node.span().start);
                self.builder.symbols[receiver].namespaces = VALUE;
                self.builder.symbols[receiver].declared_type = self.builder.add_type(self_type, &[]);
                continue;
            }
            let value = if is_typed {
                self.lower_field(node, "type")
            } else {
                self.builder.add_contextual_parameter(parameters.len())
            };
            let parameter = self.builder.declare_anonymous(Parameter, node.span().start);
            self.builder.symbols[parameter].declared_type = if is_typed { value } else { ExpressionId::UNKNOWN };
            parameters.push(parameter);
            pattern.into_iter().for_each(|pattern| self.bind_pattern(pattern, value, 0));
        }
        self.builder.add_declarations(&parameters)
    }
}

/// Returns the number of `_` patterns before `element` in its parent. They are not named nodes.
fn count_wildcards_before(element: Node<'_>) -> usize {
    let siblings = element.parent().into_iter().flat_map(Node::children);
    siblings.take_while(|sibling| *sibling != element).filter(|sibling| sibling.kind() == "_").count()
}
