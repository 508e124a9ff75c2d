//! Lowers Python. Each assignment is a declaration, visible from the end of its statement.

mod annotations;
mod definitions;

use ast_find_source::Span;
use ast_find_syntax::Node;
use rustc_hash::FxHashSet;

use super::Lower;
use crate::builder::{Builder, find_child, get_field, iter_children, iter_field};
use crate::model::DeclarationKind::{self, Import, Variable};
use crate::model::{
    DeclarationId, Expression, ExpressionId, Flags, Namespaces, ScopeId, ScopeKind, Visibility, protocol,
};

const ALL: Namespaces = Namespaces::all();

struct Python<'a> {
    builder: Builder<'a>,
    /// The innermost class.
    class: Option<DeclarationId>,
    /// The name of the innermost method's first parameter, or an empty string.
    receiver: &'a str,
    /// The end offset of the innermost conditional block in the current scope.
    branch_end: u32,
    /// The names that `global` and `nonlocal` exclude from the current scope.
    outer_names: Vec<&'a str>,
    /// The values that the innermost function yields.
    yields: Vec<ExpressionId>,
    /// The `TypeVar`s of the file, with their names.
    type_variables: Vec<(&'a str, DeclarationId)>,
}

pub(super) fn lower_file<'a>(builder: Builder<'a>, root: Node<'_>) -> Builder<'a> {
    let (outer_names, yields, type_variables) = Default::default();
    let mut lowering =
        Python { builder, class: None, receiver: "", branch_end: u32::MAX, outer_names, yields, type_variables };
    lowering.lower_children(root);
    hide_unexported_names(&mut lowering.builder, root);
    lowering.builder
}

/// Hides from wildcard imports the top-level names that a literal `__all__` omits, or else those that start with `_`.
fn hide_unexported_names(builder: &mut Builder<'_>, root: Node<'_>) {
    let mut statements = iter_children(root).filter(|node| node.text(builder.source).starts_with(b"__all__"));
    let assignment = statements.next().and_then(|node| node.descendants().find(|it| it.kind() == "assignment"));
    let is_modified = memchr::memmem::find_iter(builder.source, "__all__").nth(1).is_some();
    let list = assignment.and_then(|node| get_field(node, "right")).filter(|it| matches!(it.kind(), "list" | "tuple"));
    let read_name =
        |item: Node<'_>| (item.kind() == "string").then(|| builder.get_text(item).trim_matches(['"', '\'']));
    let exported: Option<FxHashSet<&str>> = list.and_then(|list| iter_children(list).map(read_name).collect());
    if is_modified || (assignment.is_some() && exported.is_none()) {
        return;
    }
    for index in 0..builder.symbols.declarations.len() {
        let declaration = &builder.symbols.declarations[index];
        let name = &builder.symbols[declaration.name];
        let is_hidden = exported.as_ref().map_or_else(|| name.starts_with('_'), |names| !names.contains(name));
        if is_hidden && declaration.scope == ScopeId::default() {
            builder.symbols.declarations[index].flags |= Flags::PRIVATE;
        }
    }
}

/// Returns whether the last statement of `block` leaves the enclosing block.
fn is_terminating(block: Node<'_>) -> bool {
    let kinds = ["return_statement", "raise_statement", "continue_statement", "break_statement"];
    iter_children(block).last().is_some_and(|statement| kinds.contains(&statement.kind()))
}

impl<'a> Lower<'a> for Python<'a> {
    fn builder(&mut self) -> &mut Builder<'a> {
        &mut self.builder
    }

    fn lower_node(&mut self, node: Node<'_>) -> Option<ExpressionId> {
        Some(match node.kind() {
            "identifier" => self.builder.add_name(node, ALL),
            "none" => ExpressionId::NULL,
            "attribute" => {
                let object = self.lower_field(node, "object");
                self.builder.add_member(object, get_field(node, "attribute")?, ALL)
            }
            "call" => self.lower_call(node)?,
            "subscript" => {
                let object = *self.lower_list(Some(node)).first()?;
                let index = get_field(node, "subscript")?;
                match self.builder.get_text(index).parse() {
                    Ok(position) => self.builder.add_item(object, position),
                    Err(_) if index.kind() == "slice" => object,
                    Err(_) => self.builder.add_protocol(object, protocol::INDEX),
                }
            }
            "await" => {
                let awaitable = self.lower_children(node);
                self.builder.add_protocol(awaitable, protocol::AWAIT)
            }
            "string" | "concatenated_string" => {
                node.children()
                    .filter(|child| matches!(child.kind(), "interpolation" | "string"))
                    .for_each(|child| _ = self.lower(child));
                let is_bytes = matches!(node.text(self.builder.source), [b'b' | b'B', ..]);
                self.builder.add_standard_type(if is_bytes { "bytes" } else { "str" }, &[])
            }
            "list" | "set" => {
                let elements = self.lower_list(Some(node));
                let element = self.builder.add_union(&elements);
                self.builder.add_standard_type(node.kind(), &[element])
            }
            "dictionary" => {
                let values = self.lower_list(Some(node));
                let value = self.builder.add_union(&values);
                self.builder.add_standard_type("dict", &[ExpressionId::UNKNOWN, value])
            }
            "tuple" | "expression_list" => {
                let items = self.lower_list(Some(node));
                self.builder.add_tuple(&items)
            }
            "list_comprehension" | "set_comprehension" | "generator_expression" | "dictionary_comprehension" => {
                self.lower_comprehension(node)
            }
            "parenthesized_expression" | "pair" => self.lower_children(node),
            "keyword_argument" => self.lower_field(node, "value"),
            "boolean_operator" => {
                let operands = self.lower_list(Some(node));
                self.builder.add_union(&operands)
            }
            "conditional_expression" => {
                let [consequence, _, alternative] = self.lower_list(Some(node))[..] else { return None };
                self.builder.add_union(&[consequence, alternative])
            }
            "lambda" => self.lower_lambda(node),
            "assignment" => self.lower_assignment(node)?,
            "named_expression" => {
                let value = self.lower_field(node, "value");
                self.bind_target(get_field(node, "name")?, value, node.span().end);
                value
            }
            "type" => self.lower_annotation(node),
            _ => return self.lower_statement(node),
        })
    }
}

impl<'a> Python<'a> {
    /// Always returns `None`, because a statement has no value.
    fn lower_statement(&mut self, node: Node<'_>) -> Option<ExpressionId> {
        match node.kind() {
            "import_statement" | "import_from_statement" => self.lower_import(node),
            "function_definition" => self.lower_function(node)?,
            "class_definition" => self.lower_class(node)?,
            "type_alias_statement" => self.lower_type_alias(node)?,
            "return_statement" => {
                let value = self.lower_children(node);
                self.builder.add_return(value);
            }
            "yield" => {
                let value = self.lower_children(node);
                let is_delegation = find_child(node, "from").is_some();
                self.yields.push(if is_delegation {
                    self.builder.add_protocol(value, protocol::ELEMENT)
                } else {
                    value
                });
            }
            "global_statement" | "nonlocal_statement" => {
                self.outer_names.extend(iter_children(node).map(|name| self.builder.get_text(name)));
                self.lower_children(node);
            }
            "for_statement" | "for_in_clause" => {
                let iterable = self.lower_field(node, "right");
                let element = self.builder.add_protocol(iterable, protocol::ELEMENT);
                let body = get_field(node, "body");
                self.bind_target(get_field(node, "left")?, element, body.map_or(0, |body| body.span().start));
                self.lower_optional(body);
                self.lower_field(node, "alternative");
            }
            "as_pattern" => self.lower_as_pattern(node)?,
            "if_statement" | "elif_clause" => {
                let (condition, block) = (get_field(node, "condition")?, get_field(node, "consequence")?);
                self.lower(condition);
                self.narrow_types(condition, true, block.span());
                self.lower(block);
                iter_field(node, "alternative").for_each(|clause| _ = self.lower(clause));
                if node.kind() == "if_statement" && is_terminating(block) {
                    self.narrow_types(condition, false, Span::new(block.span().end, node.parent()?.span().end));
                }
            }
            "assert_statement" => {
                self.lower_children(node);
                self.narrow_types(
                    iter_children(node).next()?,
                    true,
                    Span::new(node.span().end, node.parent()?.span().end),
                );
            }
            "block" if node.parent()?.kind() != "with_statement" => {
                let outer_end = std::mem::replace(&mut self.branch_end, node.span().end);
                self.lower_children(node);
                self.branch_end = outer_end;
            }
            "case_pattern" => self.lower_case_pattern(node)?,
            _ => _ = self.lower_children(node),
        }
        None
    }

    /// Records the types that `isinstance` implies within `range`, where `condition` has the value `truth`.
    fn narrow_types(&mut self, condition: Node<'_>, truth: bool, range: Span) -> Option<()> {
        let mut operands = iter_children(condition);
        match condition.kind() {
            "not_operator" => {
                return self.run_nested(|lowering| lowering.narrow_types(operands.next()?, !truth, range));
            }
            "boolean_operator" if find_child(condition, if truth { "and" } else { "or" }).is_some() => {
                operands
                    .for_each(|operand| _ = self.run_nested(|lowering| lowering.narrow_types(operand, truth, range)));
            }
            "call" if truth && self.builder.get_text(operands.next()?) == "isinstance" => {
                let [name, class] = iter_children(operands.next()?).collect::<Vec<_>>()[..] else { return None };
                let classes = if class.kind() == "tuple" { iter_children(class).collect() } else { vec![class] };
                let types: Vec<_> = classes.into_iter().map(|class| self.lower_annotation(class)).collect();
                let narrowed_type = self.builder.add_union(&types);
                (name.kind() == "identifier").then(|| self.builder.declare_narrowing(name, narrowed_type, range));
            }
            _ => {}
        }
        None
    }

    fn lower_call(&mut self, node: Node<'_>) -> Option<ExpressionId> {
        let (function, list) = (get_field(node, "function")?, get_field(node, "arguments")?);
        let callee = self.lower(function);
        let name = self.builder.get_text(get_field(function, "attribute").unwrap_or(function));
        let mut arguments = Vec::new();
        for argument in if list.kind() == "argument_list" { iter_children(list).collect() } else { vec![list] } {
            let value = if name == "cast" && arguments.is_empty() {
                self.lower_annotation(argument)
            } else {
                self.lower(argument)
            };
            arguments.extend((argument.kind() != "keyword_argument").then_some(value));
        }
        Some(match (name, &arguments[..]) {
            ("super", []) if function.kind() == "identifier" => self.builder.add_super(self.class?),
            ("super", &[class, ..]) if function.kind() == "identifier" => self.builder.add(Expression::Super(class)),
            ("type", &[instance]) if function.kind() == "identifier" => self.builder.add(Expression::ClassOf(instance)),
            ("cls", _) if self.receiver == "cls" && function.kind() == "identifier" => {
                // The call constructs the receiver's class, which may be a subclass.
                self.builder.add_call(callee, &arguments, &[], false);
                self.builder.add(Expression::This(self.class?))
            }
            ("cast", &[target, _]) => target,
            _ => self.builder.add_call(callee, &arguments, &[], false),
        })
    }

    fn lower_comprehension(&mut self, node: Node<'_>) -> ExpressionId {
        let outer_scope = self.builder.enter_block();
        iter_children(node).skip(1).for_each(|clause| _ = self.lower(clause));
        let element = self.lower_field(node, "body");
        self.builder.scope = outer_scope;
        match node.kind() {
            "dictionary_comprehension" => self.builder.add_standard_type("dict", &[ExpressionId::UNKNOWN, element]),
            "set_comprehension" => self.builder.add_standard_type("set", &[element]),
            "list_comprehension" => self.builder.add_standard_type("list", &[element]),
            _ => self.builder.add_standard_type("Iterator", &[element]),
        }
    }

    /// Declares `name` in the current scope, visible from offset `start`.
    fn declare_assignment(&mut self, kind: DeclarationKind, name: Node<'_>, start: u32) -> DeclarationId {
        let declaration = self.builder.declare(kind, name, ALL);
        self.builder.symbols[declaration].visibility =
            Visibility::Within { start, definite_end: self.branch_end, end: u32::MAX };
        self.builder.symbols[declaration].flags.set(Flags::PRIVATE, name.text(self.builder.source).starts_with(b"_"));
        declaration
    }

    /// Assigns `value` to `target` at offset `start`. Returns the declaration if `target` declares exactly one name.
    fn bind_target(&mut self, target: Node<'_>, value: ExpressionId, start: u32) -> Option<DeclarationId> {
        let is_receiver =
            |object: Node<'_>| !self.receiver.is_empty() && self.builder.get_text(object) == self.receiver;
        let declaration = match target.kind() {
            "identifier" if !self.outer_names.contains(&self.builder.get_text(target)) => {
                self.declare_assignment(Variable, target, start)
            }
            "attribute" if is_receiver(get_field(target, "object")?) => {
                self.lower(target);
                let members = self.builder.symbols[self.class?].body?;
                let field = self.builder.declare_in(members, Variable, get_field(target, "attribute")?, ALL);
                self.builder.symbols[field].flags |= Flags::ASSIGNED;
                field
            }
            "pattern_list" | "tuple_pattern" | "list_pattern" | "tuple" | "list" | "list_splat_pattern" => {
                for (index, element) in iter_children(target).enumerate() {
                    let item = if element.kind() == "list_splat_pattern" {
                        ExpressionId::UNKNOWN
                    } else {
                        self.builder.add_item(value, index)
                    };
                    self.run_nested(|lowering| lowering.bind_target(element, item, start));
                }
                return None;
            }
            _ => {
                self.lower(target);
                return None;
            }
        };
        self.builder.symbols[declaration].value = value;
        Some(declaration)
    }

    fn lower_assignment(&mut self, node: Node<'_>) -> Option<ExpressionId> {
        let (left, right) = (get_field(node, "left")?, get_field(node, "right"));
        let (value, declared_type) = (self.lower_optional(right), self.lower_field(node, "type"));
        let Some(variable) = self.bind_target(left, value, node.span().end) else { return Some(value) };
        self.builder.symbols[variable].declared_type = declared_type;
        if left.kind() == "identifier" && !declared_type.is_known() && self.builder.is_path(value) {
            self.builder.symbols[variable].flags |= Flags::ALIAS;
        }
        if self.builder.symbols[self.builder.scope].kind == ScopeKind::Module {
            self.convert_to_type_declaration(variable, node);
        }
        Some(value)
    }

    /// Lowers `value as target` in a `with` item or an `except` clause.
    fn lower_as_pattern(&mut self, node: Node<'_>) -> Option<()> {
        let (subject, target) = (iter_children(node).next()?, iter_children(node).last()?);
        let value = if node.parent()?.kind() == "with_item" {
            let manager = self.lower(subject);
            let is_async = node.ancestors().nth(3).is_some_and(|statement| find_child(statement, "async").is_some());
            let enter = self.builder.add_member_text(manager, if is_async { "__aenter__" } else { "__enter__" }, ALL);
            let entered = self.builder.add_call(enter, &[], &[], false);
            if is_async { self.builder.add_protocol(entered, protocol::AWAIT) } else { entered }
        } else if subject.kind() == "case_pattern" {
            self.lower(subject)
        } else {
            self.lower_annotation(subject)
        };
        self.bind_target(iter_children(target).next().unwrap_or(target), value, node.span().end);
        Some(())
    }

    /// Declares the capture names of a `match` pattern.
    fn lower_case_pattern(&mut self, node: Node<'_>) -> Option<()> {
        for pattern in
            node.traverse_descendants(|node| node.kind() != "dotted_name").filter(|node| node.kind() == "dotted_name")
        {
            let mut segments = iter_children(pattern);
            let first = segments.next()?;
            if first.span() == pattern.span() && pattern.parent()?.kind() != "class_pattern" {
                self.bind_target(first, ExpressionId::UNKNOWN, pattern.span().end);
            } else {
                let root = self.builder.add_name(first, ALL);
                segments.fold(root, |path, segment| self.builder.add_member(path, segment, ALL));
            }
        }
        Some(())
    }

    /// Returns the module that `path`, a dotted or relative name, imports. Records a use for each segment.
    fn lower_module_path(&mut self, path: Node<'_>) -> ExpressionId {
        let mut specifier = String::new();
        let mut module = ExpressionId::UNKNOWN;
        for token in path.descendants().filter(|token| token.first_child().is_none() && !token.is_trivia()) {
            specifier += self.builder.get_text(token);
            if token.is_named() || token.span().end == path.span().end {
                module = self.builder.add_module(&specifier);
                self.builder.record_use(token.span().start, module);
            }
        }
        module
    }

    fn lower_import(&mut self, node: Node<'_>) {
        let source_module = get_field(node, "module_name").map(|path| self.lower_module_path(path));
        if let (Some(module), Some(_)) = (source_module, find_child(node, "wildcard_import")) {
            self.builder.add_wildcard(ScopeId::default(), module);
        }
        for item in iter_field(node, "name").filter(|item| item.is_named()) {
            let (path, alias) = (get_field(item, "name").unwrap_or(item), get_field(item, "alias"));
            let Some(first) = iter_children(path).next() else { continue };
            let value = match (source_module, alias) {
                (Some(module), _) => self.builder.add_member(module, first, ALL),
                (None, Some(_)) => self.lower_module_path(path),
                (None, None) => (self.lower_module_path(path), self.builder.add_module(self.builder.get_text(first))).1,
            };
            let import = self.declare_assignment(Import, alias.unwrap_or(first), node.span().end);
            self.builder.symbols[import].value = value;
            alias.into_iter().for_each(|alias| _ = self.builder.record_use(alias.span().start, value));
        }
    }
}
