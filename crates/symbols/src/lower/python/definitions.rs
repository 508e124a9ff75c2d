//! Lowers Python's functions and classes.

use ast_find_syntax::Node;

use super::{ALL, Python};
use crate::builder::{find_child, get_field, iter_children};
use crate::lower::Lower;
use crate::model::DeclarationKind::{Class, Function, Parameter, TypeParameter};
use crate::model::{DeclarationId, Expression, ExpressionId, Flags, List, Name, ScopeKind, protocol};

impl<'a> Python<'a> {
    /// Returns the last segment of each decorator's name.
    fn collect_decorator_names(&self, definition: Node<'_>) -> Vec<&'a str> {
        let decorated = definition.parent().filter(|parent| parent.kind() == "decorated_definition");
        let decorators = decorated.into_iter().flat_map(iter_children).filter(|child| child.kind() == "decorator");
        let names = decorators
            .filter_map(|decorator| self.builder.get_text(decorator).split('(').next()?.rsplit(['.', '@']).next());
        names.map(str::trim).collect()
    }

    /// Declares the parameters in the brackets of `def f[T]` or `class C[T]`.
    pub(super) fn lower_type_parameters(&mut self, list: Option<Node<'_>>) -> Vec<DeclarationId> {
        let mut parameters = Vec::new();
        for node in list.into_iter().flat_map(iter_children) {
            let Some(name) = node.descendants().find(|node| node.kind() == "identifier") else { continue };
            let parameter = self.builder.declare(TypeParameter, name, ALL);
            let bound = find_child(node, "constrained_type").and_then(|constraint| iter_children(constraint).last());
            self.builder.symbols[parameter].declared_type = self.lower_optional(bound);
            parameters.push(parameter);
        }
        parameters
    }

    pub(super) fn lower_class(&mut self, node: Node<'_>) -> Option<()> {
        let (name, block) = (get_field(node, "name")?, get_field(node, "body")?);
        let class = self.declare_assignment(Class, name, node.span().end);
        let outer_scope = self.builder.scope;
        if get_field(node, "type_parameters").is_some() {
            self.builder.enter_block();
        }
        let mut type_parameters = self.lower_type_parameters(get_field(node, "type_parameters"));
        let mut supertypes = Vec::new();
        for base in get_field(node, "superclasses").into_iter().flat_map(iter_children) {
            if base.kind() == "keyword_argument" {
                self.lower(base);
                continue;
            }
            supertypes.push(self.lower_annotation(base));
            let arguments = iter_children(base).skip(1).filter(|_| base.kind() == "subscript");
            for parameter in arguments.filter_map(|argument| self.find_type_variable(argument)) {
                type_parameters.extend((!type_parameters.contains(&parameter)).then_some(parameter));
            }
        }
        self.builder.symbols[class].type_parameters = self.builder.add_declarations(&type_parameters);
        self.builder.symbols[class].supertypes = self.builder.add_list(&supertypes);
        self.builder.scope = self.builder.add_body(class);
        let outer_state = (
            self.class.replace(class),
            std::mem::replace(&mut self.branch_end, u32::MAX),
            std::mem::take(&mut self.receiver),
        );
        self.lower_children(block);
        (self.class, self.branch_end, self.receiver) = outer_state;
        self.builder.scope = outer_scope;
        Some(())
    }

    /// Returns the `TypeVar` of this file that `name` refers to.
    fn find_type_variable(&self, name: Node<'_>) -> Option<DeclarationId> {
        self.type_variables.iter().find(|(text, _)| *text == self.builder.get_text(name)).map(|(_, variable)| *variable)
    }

    pub(super) fn lower_function(&mut self, node: Node<'_>) -> Option<()> {
        let (name, block, decorators) =
            (get_field(node, "name")?, get_field(node, "body")?, self.collect_decorator_names(node));
        let has_decorator = |names: &[&str]| decorators.iter().any(|decorator| names.contains(decorator));
        let function = self.declare_assignment(Function, name, node.span().end);
        if has_decorator(&["setter", "deleter"]) {
            // An accessor does not replace the property, so it is hidden from lookups.
            self.builder.symbols[function].namespaces = crate::model::Namespaces::empty();
        }
        let is_getter = decorators.iter().any(|decorator| decorator.ends_with("property"));
        self.builder.symbols[function].flags.set(Flags::GETTER, is_getter);
        let is_member = self.builder.symbols[self.builder.scope].kind == ScopeKind::Members;
        let receiver = match self.class {
            Some(class) if is_member && !has_decorator(&["staticmethod"]) => {
                let instance = self.builder.add(Expression::This(class));
                let is_class_method = has_decorator(&["classmethod", "classproperty"])
                    || matches!(self.builder.get_text(name), "__new__" | "__init_subclass__" | "__class_getitem__");
                Some(if is_class_method { self.builder.add(Expression::ClassOf(instance)) } else { instance })
            }
            _ => None,
        };
        let outer_state =
            (self.receiver, self.branch_end, std::mem::take(&mut self.outer_names), std::mem::take(&mut self.yields));
        let outer = self.builder.begin_function(function);
        self.branch_end = u32::MAX;
        let type_parameters = self.lower_type_parameters(get_field(node, "type_parameters"));
        self.builder.symbols[function].type_parameters = self.builder.add_declarations(&type_parameters);
        self.builder.symbols[function].parameters = self.lower_parameters(node, receiver);
        let declared_type = self.lower_field(node, "return_type");
        self.lower_children(block);
        self.builder.end_function(outer);
        let (is_async, is_generator) = (find_child(node, "async").is_some(), !self.yields.is_empty());
        let mut inferred_type = self.builder.symbols[function].value;
        if is_generator {
            let element = self.builder.add_union(&self.yields);
            inferred_type = self.builder.add_standard_type("Iterator", &[element]);
        }
        let mut return_type = if declared_type.is_known() { declared_type } else { inferred_type };
        if has_decorator(&["contextmanager", "asynccontextmanager"]) {
            let element = self.builder.add_protocol(return_type, protocol::ELEMENT);
            return_type = self.builder.add_standard_type("AbstractContextManager", &[element]);
        } else if is_async && !is_generator {
            return_type = self.builder.add_standard_type("Awaitable", &[return_type]);
        }
        self.builder.symbols[function].declared_type = return_type;
        (self.receiver, self.branch_end, self.outer_names, self.yields) = outer_state;
        self.declare_protocol_member(function, self.builder.get_text(name), is_member);
        Some(())
    }

    /// Declares the synthetic member that the special method `name` implements.
    fn declare_protocol_member(&mut self, method: DeclarationId, name: &str, is_member: bool) {
        let return_type = self.builder.symbols[method].declared_type;
        let (member, declared_type) = match name {
            _ if !is_member => return,
            "__iter__" | "__aiter__" => (protocol::ELEMENT, self.builder.add_protocol(return_type, protocol::ELEMENT)),
            "__next__" => (protocol::ELEMENT, return_type),
            "__getitem__" => (protocol::INDEX, return_type),
            "__call__" => (protocol::CALL, self.builder.add(Expression::Declaration(method))),
            _ => return,
        };
        let field = self.builder.declare_text(self.builder.scope, crate::model::DeclarationKind::Variable, member, 0);
        self.builder.symbols[field].declared_type = declared_type;
    }

    pub(super) fn lower_lambda(&mut self, node: Node<'_>) -> ExpressionId {
        let function = self.builder.declare_anonymous(Function, node.span().start);
        let outer = self.builder.begin_function(function);
        self.builder.symbols[function].parameters = self.lower_parameters(node, None);
        let value = self.lower_field(node, "body");
        self.builder.add_return(value);
        self.builder.end_function(outer)
    }

    /// `receiver` is the value of the first parameter of a method.
    fn lower_parameters(&mut self, function: Node<'_>, mut receiver: Option<ExpressionId>) -> List {
        let (function_scope, mut parameters) = (self.builder.scope, Vec::new());
        for node in get_field(function, "parameters").into_iter().flat_map(iter_children) {
            let Some(name) = node.descendants().find(|node| node.kind() == "identifier") else { continue };
            // Defaults and annotations are evaluated outside the function, where no parameter hides a name.
            if get_field(function, "type_parameters").is_none() {
                self.builder.scope = self.builder.symbols[function_scope].parent.unwrap_or_default();
            }
            let (mut declared_type, _) = (self.lower_field(node, "type"), self.lower_field(node, "value"));
            self.builder.scope = function_scope;
            let (parameter, text) = (self.declare_assignment(Parameter, name, 0), self.builder.get_text(node));
            if text.starts_with("**") {
                declared_type = self.builder.add_standard_type("dict", &[ExpressionId::UNKNOWN, declared_type]);
            } else if text.starts_with('*') {
                declared_type = self.builder.add_standard_type("tuple", &[declared_type]);
                self.builder.symbols[parameter].flags |= Flags::VARIADIC;
            } else if let Some(value) = receiver.take() {
                (self.receiver, self.builder.symbols[parameter].value) = (self.builder.get_text(name), value);
                continue;
            }
            self.builder.symbols[parameter].declared_type = declared_type;
            self.builder.symbols[parameter].flags.set(Flags::OPTIONAL, get_field(node, "value").is_some());
            if self.builder.function.is_some_and(|function| self.builder.symbols[function].name == Name::default()) {
                self.builder.symbols[parameter].value = self.builder.add_contextual_parameter(parameters.len());
            }
            parameters.push(parameter);
        }
        self.builder.add_declarations(&parameters)
    }
}
