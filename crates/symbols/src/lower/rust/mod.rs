//! Lowers Rust. References and pointers are erased, and an `impl` block is an extension.

mod items;
mod patterns;
mod types;

use ast_find_source::Span;
use ast_find_syntax::{Node, NodeId};

use super::Lower;
use crate::builder::{Builder, find_child, get_field, iter_children};
use crate::model::DeclarationKind::Function;
use crate::model::{Expression, ExpressionId, Namespaces, ScopeId, protocol};

const TYPE: Namespaces = Namespaces::TYPE;
const VALUE: Namespaces = Namespaces::VALUE;

struct Rust<'a> {
    builder: Builder<'a>,
    /// The member scope of the innermost `impl` or trait, if the current node is one of its items.
    members: Option<ScopeId>,
    /// The names of the enclosing inline modules, each followed by `/`.
    module_path: String,
    /// The most recent item with attributes, and the span of those attributes.
    attributes: Option<(NodeId, Span)>,
}

pub(super) fn lower_file<'a>(builder: Builder<'a>, root: Node<'_>) -> Builder<'a> {
    let mut lowering = Rust { builder, members: None, module_path: String::new(), attributes: None };
    let parent = lowering.builder.add_module("super");
    lowering.lower_module_body(root, parent);
    lowering.builder
}

impl<'a> Lower<'a> for Rust<'a> {
    fn builder(&mut self) -> &mut Builder<'a> {
        &mut self.builder
    }

    fn lower_node(&mut self, node: Node<'_>) -> Option<ExpressionId> {
        Some(match node.kind() {
            "identifier" | "self" | "scoped_identifier" => self.lower_path(node, VALUE),
            "field_expression" => self.lower_field_access(node, Namespaces::FIELD)?,
            "call_expression" => self.lower_call(node)?,
            "generic_function" => (self.lower_field(node, "type_arguments"), self.lower_field(node, "function")).1,
            "macro_invocation" => self.lower_macro(node)?,
            "struct_expression" => self.lower_struct_literal(node)?,
            "closure_expression" => self.lower_closure(node),
            "try_expression" | "await_expression" => {
                let operand = self.lower_children(node);
                self.builder.add_protocol(
                    operand,
                    if node.kind() == "try_expression" { protocol::SUCCESS } else { protocol::AWAIT },
                )
            }
            "index_expression" => {
                let object = *self.lower_list(Some(node)).first()?;
                let is_slice = iter_children(node).last()?.kind() == "range_expression";
                if is_slice { object } else { self.builder.add_protocol(object, protocol::INDEX) }
            }
            "reference_expression"
            | "parenthesized_expression"
            | "unary_expression"
            | "type_cast_expression"
            | "unsafe_block"
            | "else_clause" => self.lower_children(node),
            "async_block" => {
                let value = self.lower_children(node);
                self.builder.add_standard_type("Future", &[value])
            }
            "tuple_expression" => {
                let items = self.lower_list(Some(node));
                self.builder.add_tuple(&items)
            }
            "array_expression" => {
                let element = self.lower_list(Some(node)).first().copied().unwrap_or_default();
                self.builder.add_standard_type("slice", &[element])
            }
            "range_expression" => {
                let bound = self.lower_children(node);
                self.builder.add_standard_type("Range", &[bound])
            }
            "string_literal" | "raw_string_literal" => {
                self.lower_children(node);
                self.builder.add_standard_type("str", &[])
            }
            "block" => self.lower_block(node),
            // A block may end with an `if` or a `match` that the grammar wraps in a statement.
            "expression_statement" if find_child(node, ";").is_none() => self.lower_children(node),
            "if_expression" => {
                let outer_scope = self.builder.enter_block();
                let (_, consequence) = (self.lower_field(node, "condition"), self.lower_field(node, "consequence"));
                self.builder.scope = outer_scope;
                let alternative = self.lower_field(node, "alternative");
                self.builder.add_fallback(consequence, alternative)
            }
            "match_expression" => self.lower_match(node)?,
            _ => return self.lower_type(node).or_else(|| self.lower_statement(node)),
        })
    }
}

impl Rust<'_> {
    /// Always returns `None`, because a statement has no value.
    fn lower_statement(&mut self, node: Node<'_>) -> Option<ExpressionId> {
        match node.kind() {
            "let_declaration" | "let_condition" => {
                let (declared_type, mut value) = (self.lower_field(node, "type"), self.lower_field(node, "value"));
                self.lower_field(node, "alternative");
                if declared_type.is_known() {
                    self.builder.set_expected_type(value, declared_type);
                    value = self.builder.add(Expression::Refine(declared_type, value));
                }
                self.bind_pattern(get_field(node, "pattern")?, value, node.span().end);
            }
            "for_expression" => {
                let iterable = self.lower_field(node, "value");
                let (outer_scope, element) =
                    (self.builder.enter_block(), self.builder.add_protocol(iterable, protocol::ELEMENT));
                // `_` is not a named node.
                if let Some(pattern) = get_field(node, "pattern") {
                    self.bind_pattern(pattern, element, 0);
                }
                self.lower_field(node, "body");
                self.builder.scope = outer_scope;
            }
            "while_expression" => _ = self.lower_block(node),
            "return_expression" => {
                let value = self.lower_children(node);
                self.builder.add_return(value);
            }
            "attribute_item" | "inner_attribute_item" | "lifetime" | "label" | "token_tree_pattern" => {}
            _ if self.lower_item(node).is_some() => {}
            _ => _ = self.lower_children(node),
        }
        None
    }

    fn lower_field_access(&mut self, node: Node<'_>, namespaces: Namespaces) -> Option<ExpressionId> {
        let (object, field) = (self.lower_field(node, "value"), get_field(node, "field")?);
        Some(self.builder.add_member(object, field, namespaces))
    }

    fn lower_call(&mut self, node: Node<'_>) -> Option<ExpressionId> {
        let mut function = get_field(node, "function")?;
        let type_arguments = self.lower_type_arguments(get_field(function, "type_arguments"));
        if function.kind() == "generic_function" {
            function = get_field(function, "function")?;
        }
        let callee = match function.kind() {
            "field_expression" => self.lower_field_access(function, Namespaces::METHOD)?,
            _ => self.lower(function),
        };
        let arguments = self.lower_list(get_field(node, "arguments"));
        Some(self.builder.add_call(callee, &arguments, &type_arguments, false))
    }

    fn lower_macro(&mut self, node: Node<'_>) -> Option<ExpressionId> {
        let name = get_field(node, "macro")?;
        self.lower_path(name, Namespaces::METHOD);
        let arguments = self.lower_list(iter_children(node).last());
        Some(match self.builder.get_text(name) {
            "vec" => self.builder.add_standard_type("Vec", arguments.get(..1).unwrap_or_default()),
            "format" => self.builder.add_standard_type("String", &[]),
            _ => return None,
        })
    }

    fn lower_struct_literal(&mut self, node: Node<'_>) -> Option<ExpressionId> {
        let constructor = self.lower_path(get_field(node, "name")?, TYPE);
        for initializer in iter_children(get_field(node, "body")?) {
            match get_field(initializer, "field") {
                Some(field) => {
                    let (expected_type, value) = (
                        self.builder.add_member(constructor, field, Namespaces::FIELD),
                        self.lower_field(initializer, "value"),
                    );
                    self.builder.set_expected_type(value, expected_type);
                }
                None => {
                    self.lower(initializer);
                    if initializer.kind() == "shorthand_field_initializer" {
                        self.builder.add_member(constructor, iter_children(initializer).last()?, Namespaces::FIELD);
                    }
                }
            }
        }
        Some(self.builder.add_call(constructor, &[], &[], true))
    }

    fn lower_closure(&mut self, node: Node<'_>) -> ExpressionId {
        let function = self.builder.declare_anonymous(Function, node.span().start);
        let outer = self.builder.begin_function(function);
        self.builder.symbols[function].parameters = self.lower_parameters(node);
        self.builder.symbols[function].declared_type = self.lower_field(node, "return_type");
        let value = self.lower_field(node, "body");
        self.builder.add_return(value);
        self.builder.end_function(outer)
    }

    fn lower_match(&mut self, node: Node<'_>) -> Option<ExpressionId> {
        let (subject, mut result) = (self.lower_field(node, "value"), ExpressionId::UNKNOWN);
        for arm in iter_children(get_field(node, "body")?) {
            let Some(pattern) = get_field(arm, "pattern") else { continue };
            let (outer_scope, condition) = (self.builder.enter_block(), get_field(pattern, "condition"));
            iter_children(pattern)
                .filter(|child| Some(*child) != condition)
                .for_each(|child| self.bind_pattern(child, subject, 0));
            self.lower_optional(condition);
            let value = self.lower_field(arm, "value");
            result = self.builder.add_fallback(result, value);
            self.builder.scope = outer_scope;
        }
        Some(result)
    }
}
