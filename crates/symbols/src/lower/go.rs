//! Lowers Go. A method is an extension of its receiver's type, and an embedded type is a supertype.

use ast_find_semantic::derive_go_package_name;
use ast_find_syntax::Node;

use super::Lower;
use crate::builder::{Builder, find_child, get_field, iter_children, iter_field};
use crate::model::DeclarationKind::{
    self, Class, Extension, Function, Interface, Parameter, TypeAlias, TypeParameter, Variable,
};
use crate::model::{DeclarationId, ExpressionId, Flags, List, Namespaces, ScopeId, protocol};

const ALL: Namespaces = Namespaces::all();
/// The build tags of a default Linux build, in addition to `go1.N`.
const DEFAULT_BUILD_TAGS: [&str; 5] = ["linux", "unix", "amd64", "gc", "cgo"];

struct Go<'a> {
    builder: Builder<'a>,
}

pub(super) fn lower_file<'a>(builder: Builder<'a>, root: Node<'_>) -> Builder<'a> {
    let mut lowering = Go { builder };
    lowering.lower_children(root);
    lowering.builder
}

/// Evaluates the `//go:build` expression at the start of `text`, and advances `text` past it.
fn evaluate_build_constraint(text: &mut &str, depth: u32) -> bool {
    let accept =
        |text: &mut &str, token: &str| text.trim_start().strip_prefix(token).map(|rest| *text = rest).is_some();
    let (mut any_term, mut all_factors) = (false, true);
    loop {
        let is_negated = accept(text, "!");
        let factor = if depth < 16 && accept(text, "(") {
            (evaluate_build_constraint(text, depth + 1), accept(text, ")")).0
        } else {
            let trimmed = text.trim_start();
            let (tag, rest) = trimmed.split_at(trimmed.find([' ', ')', '&', '|']).unwrap_or(trimmed.len()));
            *text = rest;
            DEFAULT_BUILD_TAGS.contains(&tag) || tag.starts_with("go1.")
        };
        all_factors &= factor != is_negated;
        if accept(text, "||") {
            (any_term, all_factors) = (any_term || all_factors, true);
        } else if !accept(text, "&&") {
            return any_term || all_factors;
        }
    }
}

/// Returns the last name of the type `node`, without pointer, package and type arguments.
fn find_type_name(node: Node<'_>) -> Option<Node<'_>> {
    node.descendants().find(|node| node.kind() == "type_identifier")
}

impl<'a> Lower<'a> for Go<'a> {
    fn builder(&mut self) -> &mut Builder<'a> {
        &mut self.builder
    }

    fn lower_node(&mut self, node: Node<'_>) -> Option<ExpressionId> {
        Some(match node.kind() {
            "identifier" | "package_identifier" => self.builder.add_name(node, ALL),
            "nil" => ExpressionId::NULL,
            "selector_expression" => {
                let object = self.lower_field(node, "operand");
                self.builder.add_member(object, get_field(node, "field")?, ALL)
            }
            "call_expression" => self.lower_call(node)?,
            "index_expression" => {
                let (object, _) = (self.lower_field(node, "operand"), self.lower_field(node, "index"));
                self.builder.add_protocol(object, protocol::INDEX)
            }
            "unary_expression" if self.builder.get_text(node.first_child()?) == "<-" => {
                let channel = self.lower_children(node);
                self.builder.add_protocol(channel, protocol::ELEMENT)
            }
            "unary_expression"
            | "parenthesized_expression"
            | "parenthesized_type"
            | "pointer_type"
            | "variadic_argument"
            | "type_elem"
            | "type_constraint"
            | "literal_element" => self.lower_children(node),
            "slice_expression"
            | "binary_expression"
            | "type_conversion_expression"
            | "type_instantiation_expression" => *self.lower_list(Some(node)).first()?,
            "type_assertion_expression" => self.lower_children(node),
            "composite_literal" => {
                let literal_type = self.lower_field(node, "type");
                let kind = get_field(node, "type")?.kind();
                let has_fields = !matches!(kind, "map_type" | "slice_type") && !kind.ends_with("array_type");
                self.lower_literal_value(get_field(node, "body")?, literal_type, has_fields);
                literal_type
            }
            "func_literal" | "function_type" => {
                let function = self.builder.declare_anonymous(Function, node.span().start);
                self.lower_function(node, function)
            }
            "block"
            | "if_statement"
            | "for_statement"
            | "expression_switch_statement"
            | "expression_case"
            | "default_case"
            | "communication_case" => self.lower_block(node),
            _ => return self.lower_type(node).or_else(|| self.lower_statement(node)),
        })
    }
}

impl Go<'_> {
    /// Returns `None` if `node` is not a type.
    fn lower_type(&mut self, node: Node<'_>) -> Option<ExpressionId> {
        let (name, fields): (_, &[_]) = match node.kind() {
            "type_identifier" | "qualified_type" => {
                let path = self.lower_type_path(node);
                return Some(self.builder.add_type(path, &[]));
            }
            "generic_type" => {
                let path = self.lower_type_path(get_field(node, "type")?);
                let arguments = self.lower_list(get_field(node, "type_arguments"));
                return Some(self.builder.add_type(path, &arguments));
            }
            "struct_type" | "interface_type" => {
                let declaration = self.builder.declare_anonymous(Class, node.span().start);
                self.lower_type_body(node, declaration);
                return Some(self.builder.add_instance(declaration));
            }
            "slice_type" | "array_type" | "implicit_length_array_type" => ("slice", &["element"]),
            "map_type" => ("map", &["key", "value"]),
            "channel_type" => ("chan", &["value"]),
            _ => return None,
        };
        self.lower_field(node, "length");
        let arguments: Vec<_> = fields.iter().map(|field| self.lower_field(node, field)).collect();
        Some(self.builder.add_standard_type(name, &arguments))
    }

    fn lower_type_path(&mut self, node: Node<'_>) -> ExpressionId {
        match (get_field(node, "package"), get_field(node, "name")) {
            (Some(package), Some(name)) => {
                let package = self.builder.add_name(package, ALL);
                self.builder.add_member(package, name, ALL)
            }
            _ => self.builder.add_name(node, ALL),
        }
    }

    /// Always returns `None`, because a statement has no value.
    fn lower_statement(&mut self, node: Node<'_>) -> Option<ExpressionId> {
        match node.kind() {
            "package_clause" => {
                self.builder.symbols.package = self.builder.intern(self.builder.get_text(iter_children(node).next()?));
                let header = String::from_utf8_lossy(&self.builder.source[..node.span().start as usize]);
                let mut constraint = header.lines().find_map(|line| line.strip_prefix("//go:build "))?;
                self.builder.symbols.is_inactive = !evaluate_build_constraint(&mut constraint, 0);
            }
            "import_spec" => self.lower_import(node)?,
            "function_declaration" => {
                let function = self.builder.declare(Function, get_field(node, "name")?, ALL);
                self.lower_function(node, function);
            }
            "method_declaration" => self.lower_method(node)?,
            "type_spec" | "type_alias" => self.lower_type_declaration(node)?,
            "var_spec" | "const_spec" => {
                let names = iter_field(node, "name").filter(|name| name.is_named()).collect();
                let declared_type = self.lower_field(node, "type");
                self.declare_variables(node, names, declared_type, get_field(node, "value"));
            }
            "short_var_declaration" | "receive_statement" if find_child(node, ":=").is_some() => {
                let names = iter_children(get_field(node, "left")?).collect();
                self.declare_variables(node, names, ExpressionId::UNKNOWN, get_field(node, "right"));
            }
            "range_clause" if find_child(node, ":=").is_some() => {
                let iterable = self.lower_field(node, "right");
                for (name, member) in iter_children(get_field(node, "left")?).zip([protocol::KEY, protocol::ELEMENT]) {
                    let value = self.builder.add_protocol(iterable, member);
                    self.builder.declare_local(name, node.span().end, value);
                }
            }
            "return_statement" => {
                let values = self.lower_list(iter_children(node).next());
                self.builder.returns.extend(values.first());
            }
            "type_switch_statement" => self.lower_type_switch(node),
            _ => _ = self.lower_children(node),
        }
        None
    }

    fn lower_import(&mut self, node: Node<'_>) -> Option<()> {
        let path = self.builder.get_text(get_field(node, "path")?).trim_matches(['"', '`']);
        let module = self.builder.add_module(path);
        let derive_name = || derive_go_package_name(path, self.builder.source);
        match get_field(node, "name").map_or_else(derive_name, |name| self.builder.get_text(name).into()).as_ref() {
            "." => self.builder.add_wildcard(ScopeId::default(), module),
            name => {
                let import =
                    self.builder.declare_text(ScopeId::default(), DeclarationKind::Import, name, node.span().start);
                self.builder.symbols[import].value = module;
            }
        }
        Some(())
    }

    fn declare_variables(
        &mut self,
        statement: Node<'_>,
        names: Vec<Node<'_>>,
        declared_type: ExpressionId,
        initializers: Option<Node<'_>>,
    ) {
        let values = match initializers {
            Some(list) if list.kind() == "expression_list" => self.lower_list(Some(list)),
            single => Vec::from_iter(single.map(|node| self.lower(node))),
        };
        // The other expressions with two values yield one value and a flag.
        let is_call = initializers
            .and_then(|list| iter_children(list).next())
            .is_some_and(|node| node.kind() == "call_expression");
        for (index, &name) in names.iter().enumerate() {
            let value = match values[..] {
                [tuple] if is_call && names.len() > 1 => self.builder.add_item(tuple, index),
                _ => values.get(index).copied().unwrap_or_default(),
            };
            let variable = if self.builder.function.is_some() {
                self.builder.declare_local(name, statement.span().end, value)
            } else {
                self.builder.declare(Variable, name, ALL)
            };
            (self.builder.symbols[variable].declared_type, self.builder.symbols[variable].value) =
                (declared_type, value);
        }
    }

    fn lower_type_switch(&mut self, node: Node<'_>) {
        let outer_scope = self.builder.enter_block();
        self.lower_field(node, "initializer");
        let subject = self.lower_field(node, "value");
        let alias = get_field(node, "alias").and_then(|list| iter_children(list).next());
        for case in iter_children(node).filter(|child| child.field().is_none()) {
            let switch_scope = self.builder.enter_block();
            let (types, statements): (Vec<_>, Vec<_>) =
                iter_children(case).partition(|child| child.field() == Some("type"));
            let types: Vec<_> = types.into_iter().map(|node| self.lower(node)).collect();
            if let (Some(alias), Some(first)) = (alias, statements.first()) {
                self.builder.declare_local(
                    alias,
                    first.span().start,
                    if let [only] = types[..] { only } else { subject },
                );
            }
            statements.into_iter().for_each(|statement| _ = self.lower(statement));
            self.builder.scope = switch_scope;
        }
        self.builder.scope = outer_scope;
    }

    fn lower_call(&mut self, node: Node<'_>) -> Option<ExpressionId> {
        let function = get_field(node, "function")?;
        let (callee, type_arguments) = (self.lower(function), self.lower_list(get_field(node, "type_arguments")));
        let arguments = self.lower_list(get_field(node, "arguments"));
        Some(self.builder.add_call(callee, &arguments, &type_arguments, false))
    }

    /// `has_fields` is set if an identifier key may name a field of `literal_type`.
    fn lower_literal_value(&mut self, node: Node<'_>, literal_type: ExpressionId, has_fields: bool) {
        for element in iter_children(node) {
            let value = get_field(element, "value").unwrap_or(element);
            match get_field(element, "key").and_then(|key| iter_children(key).next()) {
                Some(key) if has_fields && key.kind() == "identifier" => {
                    let (field, name) = (
                        self.builder.add_member_text(literal_type, self.builder.get_text(key), ALL),
                        self.builder.add_name_text(self.builder.get_text(key), key.span().start, ALL),
                    );
                    let expression = self.builder.add_fallback(field, name);
                    self.builder.record_use(key.span().start, expression);
                }
                key => _ = self.lower_optional(key),
            }
            match find_child(value, "literal_value") {
                Some(nested) => {
                    let element_type = self.builder.add_protocol(literal_type, protocol::INDEX);
                    self.run_nested(|lowering| lowering.lower_literal_value(nested, element_type, true));
                }
                None => _ = self.lower(value),
            }
        }
    }

    fn lower_type_parameters(&mut self, node: Node<'_>) -> List {
        let mut parameters = Vec::new();
        for group in get_field(node, "type_parameters").into_iter().flat_map(iter_children) {
            let bound = self.lower_field(group, "type");
            for name in iter_field(group, "name").filter(|name| name.is_named()) {
                parameters.push(self.builder.declare(TypeParameter, name, ALL));
                self.builder.symbols[parameters[parameters.len() - 1]].declared_type = bound;
            }
        }
        self.builder.add_declarations(&parameters)
    }

    fn lower_type_declaration(&mut self, node: Node<'_>) -> Option<()> {
        let (declaration, definition) =
            (self.builder.declare(Class, get_field(node, "name")?, ALL), get_field(node, "type")?);
        let outer_scope = self.builder.enter_block();
        self.builder.symbols[declaration].type_parameters = self.lower_type_parameters(node);
        if node.kind() == "type_alias" {
            self.builder.symbols[declaration].kind = TypeAlias;
            self.builder.symbols[declaration].declared_type = self.lower(definition);
        } else if matches!(definition.kind(), "struct_type" | "interface_type") {
            self.lower_type_body(definition, declaration);
        } else {
            // The underlying type provides fields, indexing and calls.
            let (underlying, body) = (self.lower(definition), self.builder.add_body(declaration));
            let member = if definition.kind() == "function_type" { protocol::CALL } else { protocol::DEREF };
            let field = self.builder.declare_text(body, Variable, member, definition.span().start);
            self.builder.symbols[field].declared_type = underlying;
        }
        self.builder.scope = outer_scope;
        Some(())
    }

    fn lower_type_body(&mut self, node: Node<'_>, declaration: DeclarationId) {
        let (body, mut embedded) = (self.builder.add_body(declaration), Vec::new());
        if node.kind() == "interface_type" {
            self.builder.symbols[declaration].kind = Interface;
        }
        for member in iter_children(find_child(node, "field_declaration_list").unwrap_or(node)) {
            let mut names: Vec<_> = iter_field(member, "name").filter(|name| name.is_named()).collect();
            match (member.kind(), names.first()) {
                ("method_elem", Some(&name)) => {
                    let method = self.builder.declare_in(body, Function, name, ALL);
                    self.lower_function(member, method);
                }
                ("field_declaration", _) => {
                    let declared_type = self.lower_field(member, "type");
                    if names.is_empty() {
                        embedded.push(declared_type);
                        names.extend(find_type_name(member));
                    }
                    for name in names {
                        let field = self.builder.declare_in(body, Variable, name, ALL);
                        self.builder.symbols[field].declared_type = declared_type;
                    }
                }
                _ => embedded.push(self.lower(member)),
            }
        }
        self.builder.symbols[declaration].supertypes = self.builder.add_list(&embedded);
    }

    fn lower_method(&mut self, node: Node<'_>) -> Option<()> {
        let receiver = iter_children(get_field(node, "receiver")?).next()?;
        let (receiver_type, name) = (get_field(receiver, "type")?, get_field(node, "name")?);
        let extension = self.builder.declare(Extension, find_type_name(receiver_type)?, ALL);
        let outer_scope = self.builder.enter_block();
        let type_names = receiver_type.descendants().filter(|node| node.kind() == "type_identifier");
        let parameters: Vec<_> =
            type_names.skip(1).map(|name| self.builder.declare(TypeParameter, name, ALL)).collect();
        self.builder.symbols[extension].type_parameters = self.builder.add_declarations(&parameters);
        let declared_type = self.lower(receiver_type);
        self.builder.symbols[extension].declared_type = declared_type;
        let body = self.builder.add_body(extension);
        let method = self.builder.declare_in(body, Function, name, ALL);
        if let (Some(name), Some(block)) = (get_field(receiver, "name"), get_field(node, "body")) {
            let variable = self.builder.declare_local(name, block.span().start, declared_type);
            self.builder.symbols[variable].kind = Parameter;
        }
        self.lower_function(node, method);
        self.builder.scope = outer_scope;
        Some(())
    }

    fn lower_function(&mut self, node: Node<'_>, function: DeclarationId) -> ExpressionId {
        let (outer, body) = (self.builder.begin_function(function), get_field(node, "body"));
        let body_start = body.map_or(node.span().end, |body| body.span().start);
        self.builder.symbols[function].type_parameters = self.lower_type_parameters(node);
        let parameters = self.lower_parameters(get_field(node, "parameters"), body_start);
        self.builder.symbols[function].parameters = self.builder.add_declarations(&parameters);
        self.builder.symbols[function].flags.set(Flags::ABSTRACT, body.is_none());
        self.builder.symbols[function].declared_type = match get_field(node, "result") {
            Some(list) if list.kind() == "parameter_list" => {
                let results = self.lower_parameters(Some(list), body_start);
                let types: Vec<_> = results.iter().map(|&result| self.builder.symbols[result].declared_type).collect();
                if let [only] = types[..] { only } else { self.builder.add_tuple(&types) }
            }
            Some(single) => self.lower(single),
            None => ExpressionId::NULL,
        };
        body.into_iter().for_each(|body| _ = self.lower_children(body));
        self.builder.end_function(outer)
    }

    fn lower_parameters(&mut self, list: Option<Node<'_>>, body_start: u32) -> Vec<DeclarationId> {
        let mut parameters = Vec::new();
        for group in list.into_iter().flat_map(iter_children) {
            let (mut declared_type, first_index) = (self.lower_field(group, "type"), parameters.len());
            let is_variadic = group.kind() == "variadic_parameter_declaration";
            if is_variadic {
                declared_type = self.builder.add_standard_type("slice", &[declared_type]);
            }
            let names = iter_field(group, "name").filter(|name| name.is_named());
            parameters.extend(names.map(|name| self.builder.declare_local(name, body_start, ExpressionId::UNKNOWN)));
            if parameters.len() == first_index {
                parameters.push(self.builder.declare_anonymous(Parameter, group.span().start));
            }
            for &parameter in &parameters[first_index..] {
                let parameter = &mut self.builder.symbols[parameter];
                (parameter.kind, parameter.declared_type) = (Parameter, declared_type);
                parameter.flags.set(Flags::VARIADIC, is_variadic);
            }
        }
        parameters
    }
}
