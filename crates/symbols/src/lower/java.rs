//! Lowers Java. Member scopes are part of the lexical chain, because a member needs no receiver.

use ast_find_syntax::Node;

use super::Lower;
use crate::builder::{Builder, find_child, get_field, iter_children, iter_field};
use crate::model::DeclarationKind::{Class, Function, Import, Interface, Parameter, TypeParameter, Variable};
use crate::model::{DeclarationId, Expression, ExpressionId, Flags, List, Namespaces, ScopeId, protocol};

const TYPE: Namespaces = Namespaces::TYPE;
const VALUE: Namespaces = Namespaces::VALUE;
const METHOD: Namespaces = Namespaces::METHOD;

struct Java<'a> {
    builder: Builder<'a>,
    class: DeclarationId,
    /// The value that the innermost `switch` tests.
    switch_subject: ExpressionId,
}

pub(super) fn lower_file<'a>(builder: Builder<'a>, root: Node<'_>) -> Builder<'a> {
    let mut lowering = Java { builder, class: DeclarationId::default(), switch_subject: ExpressionId::UNKNOWN };
    lowering.lower_children(root);
    lowering.builder
}

fn has_modifier(node: Node<'_>, modifier: &str) -> bool {
    find_child(node, "modifiers").is_some_and(|modifiers| find_child(modifiers, modifier).is_some())
}

/// Returns the wrapper class of a primitive type or literal with the node `kind` and `text`.
fn get_boxed_type(kind: &str, text: &str) -> &'static str {
    match (kind, text) {
        ("boolean_type" | "true" | "false", _) => "Boolean",
        ("character_literal", _) | (_, "char") => "Character",
        (_, "byte") => "Byte",
        (_, "short") => "Short",
        ("integral_type" | "decimal_integer_literal", _) if text == "long" || text.ends_with(['l', 'L']) => "Long",
        ("integral_type" | "decimal_integer_literal", _) => "Integer",
        _ if text == "float" || text.ends_with(['f', 'F']) => "Float",
        _ => "Double",
    }
}

impl<'a> Lower<'a> for Java<'a> {
    fn builder(&mut self) -> &mut Builder<'a> {
        &mut self.builder
    }

    fn lower_node(&mut self, node: Node<'_>) -> Option<ExpressionId> {
        Some(match node.kind() {
            "identifier" => self.builder.add_name(node, VALUE | TYPE),
            "this" => self.builder.add(Expression::This(self.class)),
            "super" => self.builder.add_super(self.class),
            "null_literal" => ExpressionId::NULL,
            "integral_type"
            | "floating_point_type"
            | "boolean_type"
            | "decimal_integer_literal"
            | "decimal_floating_point_literal"
            | "character_literal"
            | "true"
            | "false" => self.builder.add_standard_type(get_boxed_type(node.kind(), self.builder.get_text(node)), &[]),
            "string_literal" => self.builder.add_standard_type("String", &[]),
            "field_access" => {
                let (object, field) = (self.lower_field(node, "object"), get_field(node, "field")?);
                match field.kind() {
                    "this" => self.builder.add_type(object, &[]),
                    _ => self.builder.add_member(object, field, VALUE | TYPE),
                }
            }
            "method_invocation" => {
                let callee = match get_field(node, "object") {
                    Some(object) => {
                        let object = self.lower(object);
                        self.builder.add_member(object, get_field(node, "name")?, METHOD)
                    }
                    None => self.builder.add_name(get_field(node, "name")?, METHOD),
                };
                let type_arguments = self.lower_list(get_field(node, "type_arguments"));
                let arguments = self.lower_list(get_field(node, "arguments"));
                self.builder.add_call(callee, &arguments, &type_arguments, false)
            }
            "method_reference" => {
                let object = self.lower(iter_children(node).next()?);
                match node.children().last()? {
                    name if name.is_named() => self.builder.add_member(object, name, METHOD),
                    _ => {
                        let instance = self.builder.add_type(object, &[]);
                        self.builder.add_function_type(&[], instance)
                    }
                }
            }
            "object_creation_expression" => self.lower_creation(node)?,
            "explicit_constructor_invocation" => self.lower_constructor_call(node)?,
            "lambda_expression" => self.lower_lambda(node)?,
            "array_access" => {
                let (array, _) = (self.lower_field(node, "array"), self.lower_field(node, "index"));
                self.builder.add_protocol(array, protocol::ELEMENT)
            }
            "array_creation_expression" | "array_type" => {
                let element = *self.lower_list(Some(node)).first()?;
                self.wrap_in_arrays(element, node)
            }
            "class_literal" => {
                let instance = self.lower_children(node);
                self.builder.add_standard_type("Class", &[instance])
            }
            "cast_expression" => {
                let (target, value) = (self.lower_field(node, "type"), self.lower_field(node, "value"));
                self.builder.set_expected_type(value, target);
                target
            }
            "assignment_expression" => {
                let (left, right) = (self.lower_field(node, "left"), self.lower_field(node, "right"));
                self.builder.set_expected_type(right, left);
                left
            }
            "ternary_expression" => {
                let values = self.lower_list(Some(node));
                self.builder.add_union(values.get(1..)?)
            }
            "parenthesized_expression" | "annotated_type" | "wildcard" | "superclass" => self.lower_children(node),
            "type_identifier" if self.builder.get_text(node) == "var" => return None,
            "type_identifier" | "scoped_type_identifier" | "generic_type" => {
                let (path, arguments) = self.lower_type_parts(node)?;
                self.builder.add_type(path, &arguments)
            }
            "catch_type" => {
                let types = self.lower_list(Some(node));
                self.builder.add_union(&types)
            }
            _ => return self.lower_statement(node),
        })
    }
}

impl Java<'_> {
    /// Always returns `None`, because a statement has no value.
    fn lower_statement(&mut self, node: Node<'_>) -> Option<ExpressionId> {
        match node.kind() {
            "package_declaration" => {
                self.builder.symbols.package = self.builder.intern(self.builder.get_text(iter_children(node).last()?));
            }
            "import_declaration" => self.lower_import(node)?,
            "class_declaration"
            | "enum_declaration"
            | "record_declaration"
            | "interface_declaration"
            | "annotation_type_declaration" => self.lower_class(node)?,
            "method_declaration"
            | "constructor_declaration"
            | "compact_constructor_declaration"
            | "annotation_type_element_declaration" => self.lower_method(node)?,
            "field_declaration" | "constant_declaration" | "local_variable_declaration" => {
                self.lower_optional(find_child(node, "modifiers"));
                let declared_type = self.lower_field(node, "type");
                for declarator in iter_field(node, "declarator") {
                    self.declare_variable(declarator, declared_type, node.kind() == "local_variable_declaration");
                }
            }
            "resource" | "catch_formal_parameter" | "formal_parameter" if get_field(node, "name").is_some() => {
                let declared_type = self.lower_optional(get_field(node, "type").or(find_child(node, "catch_type")));
                self.declare_variable(node, declared_type, true);
            }
            "enum_constant" => {
                let constant = self.builder.declare(Variable, get_field(node, "name")?, VALUE);
                self.lower_optional(find_child(node, "modifiers"));
                let (class, instance) =
                    (self.builder.add(Expression::Declaration(self.class)), self.builder.add_instance(self.class));
                self.builder.symbols[constant].declared_type = instance;
                let arguments = self.lower_list(get_field(node, "arguments"));
                self.builder.add_call(class, &arguments, &[], true);
                self.lower_anonymous_class(get_field(node, "body")?, instance);
            }
            "enhanced_for_statement" => {
                let (declared_type, iterable) = (self.lower_field(node, "type"), self.lower_field(node, "value"));
                let (outer_scope, element) =
                    (self.builder.enter_block(), self.builder.add_protocol(iterable, protocol::ELEMENT));
                if let Some(name) = get_field(node, "name") {
                    let variable = self.builder.declare_local(name, 0, element);
                    self.builder.symbols[variable].declared_type = declared_type;
                }
                self.lower_field(node, "body");
                self.builder.scope = outer_scope;
            }
            "instanceof_expression" | "type_pattern" | "record_pattern_component" => {
                let name = iter_children(node).last().filter(|name| name.kind() == "identifier");
                let operands = iter_children(node).filter(|child| Some(*child) != name);
                let tested_type = operands.fold(ExpressionId::UNKNOWN, |_, child| self.lower(child));
                self.builder.declare_local(name?, node.span().end, tested_type);
            }
            "annotation" | "marker_annotation" => {
                let annotation = self.lower_path(get_field(node, "name")?, false);
                for argument in get_field(node, "arguments").into_iter().flat_map(iter_children) {
                    let key = get_field(argument, "key");
                    key.into_iter().for_each(|key| _ = self.builder.add_member(annotation, key, METHOD));
                    self.lower_optional(if key.is_some() { get_field(argument, "value") } else { Some(argument) });
                }
            }
            "switch_expression" => {
                let subject = self.lower_field(node, "condition");
                let outer_subject = std::mem::replace(&mut self.switch_subject, subject);
                self.lower_field(node, "body");
                self.switch_subject = outer_subject;
            }
            "switch_label" => iter_children(node).for_each(|label| self.lower_switch_label(label)),
            "return_statement" => {
                let value = self.lower_children(node);
                self.builder.add_return(value);
            }
            "block"
            | "constructor_body"
            | "for_statement"
            | "catch_clause"
            | "try_with_resources_statement"
            | "switch_block" => _ = self.lower_block(node),
            "break_statement" | "continue_statement" | "module_declaration" => {}
            _ => _ = self.lower_children(node),
        }
        None
    }

    /// A name is a constant of the subject's enum, or else a constant in scope.
    fn lower_switch_label(&mut self, label: Node<'_>) {
        self.lower(label);
        if label.kind() == "identifier" {
            self.builder.add_member(self.switch_subject, label, VALUE);
        }
    }

    /// Adds one array level to `element` for each pair of brackets in the children of `node`.
    fn wrap_in_arrays(&mut self, element: ExpressionId, node: Node<'_>) -> ExpressionId {
        let dimensions = node.children().filter(|child| child.kind().starts_with("dimensions"));
        let brackets = dimensions.flat_map(Node::children).filter(|token| token.kind() == "[");
        brackets.fold(element, |element, _| self.builder.add_standard_type("Array", &[element]))
    }

    /// Lowers a dotted name. If `is_absolute` is set, its first segment is a top-level package.
    fn lower_path(&mut self, node: Node<'_>, is_absolute: bool) -> ExpressionId {
        let segments =
            node.traverse_descendants(|node| node.kind().starts_with("scoped_") || node.kind() == "generic_type");
        segments.filter(|node| matches!(node.kind(), "identifier" | "type_identifier")).enumerate().fold(
            ExpressionId::UNKNOWN,
            |path, (index, segment)| match index {
                0 if is_absolute => {
                    let package = self.builder.add_module(self.builder.get_text(segment));
                    self.builder.record_use(segment.span().start, package)
                }
                0 => self.builder.add_name(segment, TYPE),
                _ => self.builder.add_member(path, segment, TYPE),
            },
        )
    }

    fn lower_type_parts(&mut self, node: Node<'_>) -> Option<(ExpressionId, Vec<ExpressionId>)> {
        Some((self.lower_path(node, false), self.lower_list(find_child(node, "type_arguments"))))
    }

    fn lower_import(&mut self, node: Node<'_>) -> Option<()> {
        let path = iter_children(node).next()?;
        if find_child(node, "asterisk").is_some() {
            let container = self.lower_path(path, true);
            self.builder.add_wildcard(ScopeId::default(), container);
            return Some(());
        }
        let (container, name) = (self.lower_path(get_field(path, "scope")?, true), get_field(path, "name")?);
        let namespaces: &[_] = if find_child(node, "static").is_some() { &[METHOD, VALUE | TYPE] } else { &[TYPE] };
        for &namespaces in namespaces {
            let import = self.builder.declare(Import, name, namespaces);
            self.builder.symbols[import].value = self.builder.add_member(container, name, namespaces);
        }
        Some(())
    }

    fn declare_variable(
        &mut self,
        node: Node<'_>,
        declared_type: ExpressionId,
        is_local: bool,
    ) -> Option<DeclarationId> {
        let (name, declared_type) = (get_field(node, "name")?, self.wrap_in_arrays(declared_type, node));
        let value = self.lower_field(node, "value");
        self.builder.set_expected_type(value, declared_type);
        let variable = match is_local {
            true => self.builder.declare_local(name, name.span().start, value),
            false => self.builder.declare(Variable, name, VALUE),
        };
        self.builder.symbols[variable].declared_type = declared_type;
        Some(variable)
    }

    fn lower_type_parameters(&mut self, node: Node<'_>) -> List {
        let mut parameters = Vec::new();
        for node in get_field(node, "type_parameters").into_iter().flat_map(iter_children) {
            let Some(name) = find_child(node, "type_identifier") else { continue };
            let (parameter, bounds) =
                (self.builder.declare(TypeParameter, name, TYPE), self.lower_list(find_child(node, "type_bound")));
            self.builder.symbols[parameter].declared_type = self.builder.add_intersection(&bounds);
            parameters.push(parameter);
        }
        self.builder.add_declarations(&parameters)
    }

    fn lower_class(&mut self, node: Node<'_>) -> Option<()> {
        let is_interface = matches!(node.kind(), "interface_declaration" | "annotation_type_declaration");
        let class = self.builder.declare(if is_interface { Interface } else { Class }, get_field(node, "name")?, TYPE);
        self.lower_optional(find_child(node, "modifiers"));
        let outer_scope = self.builder.enter_block();
        self.builder.symbols[class].type_parameters = self.lower_type_parameters(node);
        let mut supertypes = Vec::from_iter(get_field(node, "superclass").map(|superclass| self.lower(superclass)));
        if node.kind() == "enum_declaration" {
            let instance = self.builder.add_instance(class);
            supertypes.push(self.builder.add_standard_type("Enum", &[instance]));
        }
        let interfaces = get_field(node, "interfaces").or(find_child(node, "extends_interfaces"));
        supertypes.extend(self.lower_list(interfaces.and_then(|clause| find_child(clause, "type_list"))));
        self.lower_field(node, "permits");
        self.lower_class_body(class, &supertypes, get_field(node, "parameters"), get_field(node, "body"));
        self.builder.scope = outer_scope;
        Some(())
    }

    /// `components` is the parameter list of a record.
    fn lower_class_body(
        &mut self,
        class: DeclarationId,
        supertypes: &[ExpressionId],
        components: Option<Node<'_>>,
        body: Option<Node<'_>>,
    ) {
        self.builder.symbols[class].supertypes = self.builder.add_list(supertypes);
        let (members, outer_class) = (self.builder.add_body(class), std::mem::replace(&mut self.class, class));
        let outer_scope = std::mem::replace(&mut self.builder.scope, members);
        self.lower_optional(body);
        for component in components.into_iter().flat_map(iter_children) {
            let declared_type = self.lower_field(component, "type");
            let Some(name) = get_field(component, "name") else { continue };
            for (kind, namespaces) in [(Variable, VALUE), (Function, METHOD)] {
                let member = self.builder.declare(kind, name, namespaces);
                self.builder.symbols[member].declared_type = declared_type;
            }
        }
        (self.builder.scope, self.class) = (outer_scope, outer_class);
    }

    fn lower_anonymous_class(&mut self, body: Node<'_>, supertype: ExpressionId) -> ExpressionId {
        let class = self.builder.declare_anonymous(Class, body.span().start);
        self.lower_class_body(class, &[supertype], None, Some(body));
        self.builder.add_instance(class)
    }

    fn lower_creation(&mut self, node: Node<'_>) -> Option<ExpressionId> {
        let outer_instance = iter_children(node).next().filter(|child| child.field().is_none());
        self.lower_optional(outer_instance);
        let (class, type_arguments) = self.lower_type_parts(get_field(node, "type")?)?;
        let arguments = self.lower_list(get_field(node, "arguments"));
        let instance = self.builder.add_call(class, &arguments, &type_arguments, true);
        let Some(body) = find_child(node, "class_body") else { return Some(instance) };
        let supertype = self.builder.add_type(class, &type_arguments);
        Some(self.lower_anonymous_class(body, supertype))
    }

    fn lower_constructor_call(&mut self, node: Node<'_>) -> Option<ExpressionId> {
        let (keyword, arguments) = (get_field(node, "constructor")?, self.lower_list(get_field(node, "arguments")));
        let symbols = &self.builder.symbols;
        let class = match (keyword.kind(), symbols.get_expressions(symbols[self.class].supertypes).first()) {
            ("this", _) => self.builder.add(Expression::Declaration(self.class)),
            (_, Some(&supertype)) => self.builder.add(Expression::NamedClassOf(supertype)),
            _ => {
                let name = self.builder.intern("Object");
                self.builder.add(Expression::Standard(name))
            }
        };
        self.builder.record_use(keyword.span().start, class);
        Some(self.builder.add_call(class, &arguments, &[], true))
    }

    fn lower_method(&mut self, node: Node<'_>) -> Option<()> {
        let (method, body) =
            (self.builder.declare(Function, get_field(node, "name")?, METHOD), get_field(node, "body"));
        self.lower_optional(find_child(node, "modifiers"));
        self.builder.symbols[method].flags.set(Flags::ABSTRACT, body.is_none());
        self.builder.symbols[method].flags.set(Flags::PRIVATE, has_modifier(node, "private"));
        let outer = self.builder.begin_function(method);
        self.builder.symbols[method].type_parameters = self.lower_type_parameters(node);
        let return_type = self.lower_field(node, "type");
        self.builder.symbols[method].declared_type =
            if return_type.is_known() { return_type } else { ExpressionId::NULL };
        self.lower_parameters(method, get_field(node, "parameters").into_iter().flat_map(iter_children).collect());
        self.lower_optional(find_child(node, "throws"));
        self.lower_optional(body);
        self.builder.end_function(outer);
        Some(())
    }

    fn lower_parameters(&mut self, function: DeclarationId, nodes: Vec<Node<'_>>) {
        let mut parameters = Vec::new();
        for (index, node) in nodes.into_iter().enumerate() {
            self.lower_optional(find_child(node, "modifiers"));
            let parameter = match node.kind() {
                "identifier" => Some(self.builder.declare(Parameter, node, VALUE)),
                "spread_parameter" => {
                    let element = self.lower_optional(iter_children(node).find(|child| child.kind() != "modifiers"));
                    let array = self.builder.add_standard_type("Array", &[element]);
                    find_child(node, "variable_declarator").and_then(|name| self.declare_variable(name, array, true))
                }
                _ => {
                    let declared_type = self.lower_field(node, "type");
                    self.declare_variable(node, declared_type, true)
                }
            };
            let Some(parameter) = parameter else { continue };
            if node.kind() == "identifier" {
                self.builder.symbols[parameter].value = self.builder.add_contextual_parameter(index);
            }
            self.builder.symbols[parameter].kind = Parameter;
            self.builder.symbols[parameter].flags.set(Flags::VARIADIC, node.kind() == "spread_parameter");
            parameters.push(parameter);
        }
        self.builder.symbols[function].parameters = self.builder.add_declarations(&parameters);
    }

    fn lower_lambda(&mut self, node: Node<'_>) -> Option<ExpressionId> {
        let (parameters, function) =
            (get_field(node, "parameters")?, self.builder.declare_anonymous(Function, node.span().start));
        let outer = self.builder.begin_function(function);
        let is_single = parameters.kind() == "identifier";
        self.lower_parameters(function, if is_single { vec![parameters] } else { iter_children(parameters).collect() });
        let value = self.lower_field(node, "body");
        self.builder.returns.extend(value.is_known().then_some(value));
        Some(self.builder.end_function(outer))
    }
}
