//! Lowers JavaScript and TypeScript.

mod assignments;
mod classes;
mod functions;
mod jsdoc;
mod modules;
mod types;

use ast_find_source::Span;
use ast_find_syntax::Node;
use rustc_hash::FxHashMap;

use super::Lower;
use crate::builder::{Builder, find_child, get_field, iter_children};
use crate::model::DeclarationKind::{self, Function};
use crate::model::{DeclarationId, Expression, ExpressionId, Name, Namespaces, ScopeId, ScopeKind, protocol};

const TYPE: Namespaces = Namespaces::TYPE;
const VALUE: Namespaces = Namespaces::VALUE;

struct Ecma<'a> {
    builder: Builder<'a>,
    /// The type whose instance `this` is, and whether `this` is the type itself instead.
    this: Option<(DeclarationId, bool)>,
    /// The scope that receives `export` declarations.
    exports: ScopeId,
    /// The variables and functions declared so far, to which later assignments add values and members.
    variables: FxHashMap<(ScopeId, Name), DeclarationId>,
    /// The values that the innermost function yields.
    yields: Vec<ExpressionId>,
    /// The type whose instance `this` is in the next function expression, which is assigned to one of its members.
    method_receiver: Option<DeclarationId>,
    is_typescript: bool,
}

pub(super) fn lower_file<'a>(mut builder: Builder<'a>, root: Node<'_>) -> Builder<'a> {
    let exports = builder.add_scope(ScopeKind::Module, None);
    builder.symbols.exports = exports;
    let is_typescript = root.tree().grammar().language.queries.contains(&"typescript");
    let mut lowering = Ecma {
        builder,
        this: None,
        exports,
        variables: FxHashMap::default(),
        yields: Vec::new(),
        method_receiver: None,
        is_typescript,
    };
    lowering.declare_documented_types(root);
    lowering.lower_children(root);
    lowering.builder
}

/// Returns whether `statement`, or the last statement of that block, leaves the enclosing block.
fn is_terminating(statement: Node<'_>) -> bool {
    let last = if statement.kind() == "statement_block" { iter_children(statement).last() } else { Some(statement) };
    last.is_some_and(|last| {
        matches!(last.kind(), "return_statement" | "throw_statement" | "continue_statement" | "break_statement")
    })
}

impl<'a> Lower<'a> for Ecma<'a> {
    fn builder(&mut self) -> &mut Builder<'a> {
        &mut self.builder
    }

    fn lower_node(&mut self, node: Node<'_>) -> Option<ExpressionId> {
        Some(match node.kind() {
            "identifier" if self.builder.get_text(node) == "exports" && self.find_variable(node).is_none() => {
                self.builder.add(Expression::Namespace(self.exports))
            }
            "identifier" | "shorthand_property_identifier" => self.builder.add_name(node, VALUE),
            "null" | "undefined" => ExpressionId::NULL,
            "this" | "this_type" => self.add_this()?,
            "super" => self.builder.add_super(self.this?.0),
            "member_expression" if self.is_module_exports(node) => {
                self.builder.add(Expression::Namespace(self.exports))
            }
            "member_expression" | "nested_identifier" => {
                let object = self.lower_field(node, "object");
                self.builder.add_member(object, get_field(node, "property")?, VALUE)
            }
            "subscript_expression" => {
                let (object, index) = (self.lower_field(node, "object"), get_field(node, "index")?);
                self.lower(index);
                self.add_index(object, index)
            }
            "call_expression" | "new_expression" => self.lower_call(node)?,
            "await_expression" => {
                let promise = self.lower_children(node);
                self.find_imported_module(promise)
                    .unwrap_or_else(|| self.builder.add_protocol(promise, protocol::AWAIT))
            }
            "parenthesized_expression" => {
                let (value, cast) = (self.lower_children(node), self.parse_type_tag(node, "@type"));
                self.builder.set_expected_type(value, cast.unwrap_or_default());
                cast.unwrap_or(value)
            }
            "non_null_expression" | "sequence_expression" | "jsx_expression" => self.lower_children(node),
            "as_expression" | "satisfies_expression" | "type_assertion" => self.lower_cast(node)?,
            "ternary_expression" => {
                let (condition, consequence) = (get_field(node, "condition")?, get_field(node, "consequence")?);
                self.lower(condition);
                self.narrow_types(condition, true, consequence.span());
                let branches = [self.lower(consequence), self.lower_field(node, "alternative")];
                self.builder.add_union(&branches)
            }
            "binary_expression" => self.lower_binary(node)?,
            "array" => {
                let items = self.lower_list(Some(node));
                let tuple = self.builder.add_tuple(&items);
                if items.is_empty() { self.builder.add_standard_type("Array", &[]) } else { tuple }
            }
            "spread_element" => {
                let iterable = self.lower_children(node);
                self.builder.add_protocol(iterable, protocol::ELEMENT)
            }
            "string" | "template_string" => {
                node.children()
                    .filter(|child| child.kind() == "template_substitution")
                    .for_each(|child| _ = self.lower(child));
                self.builder.add_standard_type("String", &[])
            }
            "number" => self.builder.add_standard_type("Number", &[]),
            "regex" => self.builder.add_standard_type("RegExp", &[]),
            "object" => self.lower_object(node),
            "class" => self.lower_class(node, None),
            "arrow_function" | "function_expression" | "generator_function" => self.lower_function_expression(node),
            "assignment_expression" | "augmented_assignment_expression" => self.lower_assignment(node)?,
            _ => return self.lower_type(node).or_else(|| self.lower_statement(node)),
        })
    }
}

impl Ecma<'_> {
    /// Always returns `None`, because a statement has no value.
    fn lower_statement(&mut self, node: Node<'_>) -> Option<ExpressionId> {
        match node.kind() {
            "import_statement" => self.lower_import(node)?,
            "import_alias" => self.lower_import_alias(node)?,
            "export_statement" => self.lower_export(node)?,
            "variable_declarator" => self.lower_declarator(node)?,
            "function_declaration" | "generator_function_declaration" | "function_signature" => {
                let function = self.declare_variable(self.builder.scope, Function, get_field(node, "name")?);
                let outer_this = self.this.replace((function, false));
                self.lower_function(node, function);
                self.this = outer_this;
            }
            "class_declaration" | "abstract_class_declaration" => _ = self.lower_class(node, get_field(node, "name")),
            "interface_declaration" | "type_alias_declaration" | "enum_declaration" => {
                self.lower_type_declaration(node)?
            }
            "internal_module" | "module" => self.lower_namespace(node)?,
            "return_statement" => {
                let value = self.lower_children(node);
                self.builder.add_return(value);
            }
            "yield_expression" => {
                let value = self.lower_children(node);
                let is_delegation = find_child(node, "*").is_some();
                self.yields.push(if is_delegation {
                    self.builder.add_protocol(value, protocol::ELEMENT)
                } else {
                    value
                });
            }
            "if_statement" => {
                let (condition, consequence) = (get_field(node, "condition")?, get_field(node, "consequence")?);
                self.lower(condition);
                self.narrow_types(condition, true, consequence.span());
                self.lower(consequence);
                self.lower_field(node, "alternative");
                let false_end = if is_terminating(consequence) { node.parent()?.span().end } else { node.span().end };
                self.narrow_types(condition, false, Span::new(consequence.span().end, false_end));
            }
            "for_in_statement" => self.lower_for_in(node)?,
            "catch_clause" => {
                let outer_scope = self.builder.enter_block();
                if let Some(pattern) = get_field(node, "parameter") {
                    self.bind_pattern(pattern, ExpressionId::UNKNOWN, self.builder.scope, false);
                }
                self.lower_field(node, "body");
                self.builder.scope = outer_scope;
            }
            "statement_block" | "for_statement" | "switch_body" => _ = self.lower_block(node),
            "jsx_opening_element" | "jsx_self_closing_element" => self.lower_jsx_tag(node)?,
            _ => _ = self.lower_children(node),
        }
        None
    }

    fn add_this(&mut self) -> Option<ExpressionId> {
        let (class, is_static) = self.this?;
        let instance = self.builder.add(Expression::This(class));
        Some(if is_static { self.builder.add(Expression::ClassOf(instance)) } else { instance })
    }

    /// Declares `name` as a value, and remembers the declaration for later assignments.
    fn declare_variable(&mut self, scope: ScopeId, kind: DeclarationKind, name: Node<'_>) -> DeclarationId {
        // In JavaScript, a JSDoc type can name any class-valued variable.
        let namespaces = if self.is_typescript { VALUE } else { VALUE | TYPE };
        let declaration = self.builder.declare_in(scope, kind, name, namespaces);
        self.variables.insert((scope, self.builder.symbols[declaration].name), declaration);
        declaration
    }

    /// Returns the result of indexing `object` with `index`, an expression or a type.
    fn add_index(&mut self, object: ExpressionId, index: Node<'_>) -> ExpressionId {
        let text = self.builder.get_text(index);
        match text.parse() {
            Ok(position) => self.builder.add_item(object, position),
            Err(_) if text.starts_with(['"', '\'']) => {
                let member = self.builder.add_member_text(object, text.trim_matches(['"', '\'']), VALUE);
                self.builder.record_use(index.span().start + 1, member)
            }
            Err(_) => self.builder.add_protocol(object, protocol::INDEX),
        }
    }

    fn lower_call(&mut self, node: Node<'_>) -> Option<ExpressionId> {
        let function = get_field(node, "function").or(get_field(node, "constructor"))?;
        let callee = match function.kind() {
            "super" => {
                let symbols = &self.builder.symbols;
                let supertype = self
                    .this
                    .and_then(|(class, _)| symbols.get_expressions(symbols[class].supertypes).first().copied());
                let class = self.builder.add(Expression::NamedClassOf(supertype.unwrap_or_default()));
                self.builder.record_use(function.span().start, class)
            }
            _ => self.lower(function),
        };
        if let Some(module) = self.lower_module_call(node, function) {
            return Some(module);
        }
        let type_arguments = self.lower_list(get_field(node, "type_arguments"));
        let arguments = self.lower_list(get_field(node, "arguments"));
        Some(self.builder.add_call(callee, &arguments, &type_arguments, node.kind() == "new_expression"))
    }

    fn lower_cast(&mut self, node: Node<'_>) -> Option<ExpressionId> {
        let (value, target) = match self.lower_list(Some(node))[..] {
            [target, value] if node.kind() == "type_assertion" => (value, target),
            [value, target] => (value, target),
            [value] => return Some(value),
            _ => return None,
        };
        self.builder.set_expected_type(value, target);
        Some(if node.kind() == "satisfies_expression" { value } else { target })
    }

    fn lower_binary(&mut self, node: Node<'_>) -> Option<ExpressionId> {
        let (left, right) = (get_field(node, "left")?, get_field(node, "right")?);
        let (left_value, operator) = (self.lower(left), node.code_children().nth(1)?.kind());
        // Only the nearest operand is examined, because all earlier ones would take quadratic time in a long chain.
        if operator == "&&" {
            let is_chain = find_child(left, "&&").is_some();
            self.narrow_types(if is_chain { get_field(left, "right")? } else { left }, true, right.span());
        }
        let right_value = self.lower(right);
        match operator {
            "&&" => Some(right_value),
            "||" | "??" => Some(self.builder.add_union(&[left_value, right_value])),
            _ => None,
        }
    }

    /// Records the types that `instanceof` implies within `range`, where `condition` has the value `truth`.
    fn narrow_types(&mut self, condition: Node<'_>, truth: bool, range: Span) -> Option<()> {
        let has_operator = |operator: &str| find_child(condition, operator).is_some();
        let operand_truth = match condition.kind() {
            "parenthesized_expression" => truth,
            "unary_expression" if has_operator("!") => !truth,
            "binary_expression" if has_operator(if truth { "&&" } else { "||" }) => truth,
            "binary_expression" if truth && has_operator("instanceof") => {
                let name = get_field(condition, "left").filter(|left| left.kind() == "identifier")?;
                let class = self.lower_field(condition, "right");
                let narrowed_type = self.builder.add_type(class, &[]);
                self.builder.declare_narrowing(name, narrowed_type, range);
                return None;
            }
            _ => return None,
        };
        for operand in iter_children(condition) {
            self.run_nested(|lowering| lowering.narrow_types(operand, operand_truth, range));
        }
        None
    }

    fn lower_for_in(&mut self, node: Node<'_>) -> Option<()> {
        let (pattern, iterable) = (get_field(node, "left")?, self.lower_field(node, "right"));
        let outer_scope = self.builder.enter_block();
        let element = if find_child(node, "of").is_some() {
            self.builder.add_protocol(iterable, protocol::ELEMENT)
        } else {
            ExpressionId::UNKNOWN
        };
        if node.children().any(|child| child.field() == Some("kind")) {
            self.bind_pattern(pattern, element, self.builder.scope, false);
        } else {
            self.lower(pattern);
        }
        self.lower_field(node, "body");
        self.builder.scope = outer_scope;
        Some(())
    }

    fn lower_jsx_tag(&mut self, node: Node<'_>) -> Option<()> {
        let name = get_field(node, "name")?;
        let is_component = name.kind() != "identifier" || !self.builder.get_text(name).starts_with(char::is_lowercase);
        let component = if is_component { self.lower(name) } else { ExpressionId::UNKNOWN };
        let call = self.builder.add_call(component, &[], &[], false);
        let properties = if call.is_known() { self.builder.add(Expression::Argument { call, index: 0 }) } else { call };
        for attribute in iter_children(node).filter(|child| *child != name) {
            let value = self.lower_children(attribute);
            if let Some(key) = find_child(attribute, "property_identifier") {
                let expected_type = self.builder.add_member(properties, key, VALUE);
                self.builder.set_expected_type(value, expected_type);
            }
        }
        Some(())
    }
}
