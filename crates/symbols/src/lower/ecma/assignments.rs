//! Lowers declarators, destructuring patterns, and the assignments that declare members in JavaScript.

use ast_find_syntax::Node;

use super::{Ecma, VALUE};
use crate::builder::{find_child, get_field, iter_children};
use crate::lower::Lower;
use crate::model::DeclarationKind::{Function, Import, Variable};
use crate::model::{DeclarationId, Expression, ExpressionId, Flags, Namespaces, ScopeId, ScopeKind, protocol};

impl Ecma<'_> {
    pub(super) fn lower_declarator(&mut self, node: Node<'_>) -> Option<()> {
        let (statement, pattern) = (node.parent()?, get_field(node, "name")?);
        let mut scope = self.builder.scope;
        while statement.kind() == "variable_declaration" && self.builder.symbols[scope].kind == ScopeKind::Block {
            scope = self.builder.symbols[scope].parent?;
        }
        let annotation = get_field(node, "type").map(|annotation| self.lower(annotation));
        let declared_type = annotation.or_else(|| self.parse_type_tag(statement, "@type"));
        let value = self.lower_field(node, "value");
        self.builder.set_expected_type(value, declared_type.unwrap_or_default());
        let is_constant = find_child(statement, "const").is_some() && declared_type.is_none();
        let variable = self.bind_pattern(pattern, declared_type.unwrap_or(value), scope, is_constant)?;
        if let Some(declared_type) = declared_type {
            (self.builder.symbols[variable].declared_type, self.builder.symbols[variable].value) =
                (declared_type, ExpressionId::UNKNOWN);
        }
        self.name_anonymous_value(value, variable);
        Some(())
    }

    /// Makes `variable` the owner of an anonymous function, class or object, so that members are named after it.
    pub(super) fn name_anonymous_value(&mut self, value: ExpressionId, variable: DeclarationId) {
        if let Expression::Declaration(anonymous) = self.builder.symbols[value] {
            self.builder.symbols[anonymous].variable = Some(variable);
        }
    }

    /// Declares in `scope` the variables that `pattern` binds to parts of `value`. Returns the variable if `pattern`
    /// is a single name.
    pub(super) fn bind_pattern(
        &mut self,
        pattern: Node<'_>,
        value: ExpressionId,
        scope: ScopeId,
        is_constant: bool,
    ) -> Option<DeclarationId> {
        let bind_part = |lowering: &mut Self, part: Option<Node<'_>>, value| {
            lowering.run_nested(|lowering| lowering.bind_pattern(part?, value, scope, is_constant))
        };
        match pattern.kind() {
            "identifier" | "shorthand_property_identifier_pattern" => {
                let variable =
                    self.declare_variable(scope, if self.is_required_path(value) { Import } else { Variable }, pattern);
                self.builder.symbols[variable].value = value;
                let is_alias = is_constant && self.builder.is_path(value);
                self.builder.symbols[variable].flags.set(Flags::ALIAS, is_alias);
                return Some(variable);
            }
            "assignment_pattern" | "object_assignment_pattern" => {
                let default = self.lower_field(pattern, "right");
                let value = self.builder.add_fallback(value, default);
                return bind_part(self, get_field(pattern, "left"), value);
            }
            "object_pattern" => {
                for property in iter_children(pattern) {
                    let key = get_field(property, "key").or(get_field(property, "left")).unwrap_or(property);
                    let member = match key.kind() {
                        "rest_pattern" => value,
                        "computed_property_name" => self.lower(key),
                        _ => self.builder.add_member(value, key, VALUE | Namespaces::TYPE),
                    };
                    bind_part(self, get_field(property, "value").or(Some(property)), member);
                }
            }
            "array_pattern" => {
                let mut index = 0;
                for element in pattern.code_children() {
                    index += usize::from(element.kind() == ",");
                    if element.is_named() {
                        let item =
                            if element.kind() == "rest_pattern" { value } else { self.builder.add_item(value, index) };
                        bind_part(self, Some(element), item);
                    }
                }
            }
            "rest_pattern" => return bind_part(self, iter_children(pattern).next(), value),
            _ => _ = self.lower(pattern),
        }
        None
    }

    /// Returns whether `value` is `require("m")`, or a member of it.
    fn is_required_path(&self, mut value: ExpressionId) -> bool {
        while let Expression::Member { object, .. } = self.builder.symbols[value] {
            value = object;
        }
        matches!(self.builder.symbols[value], Expression::Module(_))
    }

    pub(super) fn find_variable(&mut self, name: Node<'_>) -> Option<DeclarationId> {
        let name = self.builder.intern(self.builder.get_text(name));
        let mut scopes = std::iter::successors(Some(self.builder.scope), |&scope| self.builder.symbols[scope].parent);
        scopes.find_map(|scope| self.variables.get(&(scope, name)).copied())
    }

    pub(super) fn lower_assignment(&mut self, node: Node<'_>) -> Option<ExpressionId> {
        let (left, right) = (get_field(node, "left")?, get_field(node, "right")?);
        let target = self.lower(left);
        if node.kind() == "augmented_assignment_expression"
            && find_child(node, "||=").or(find_child(node, "??=")).is_none()
        {
            self.lower(right);
            return Some(target);
        }
        let member = if left.kind() == "member_expression" { self.declare_assigned_member(left) } else { None };
        if let (Some((_, Some(class))), "function_expression") = (member, right.kind()) {
            self.method_receiver = Some(class);
        }
        let value = self.lower(right);
        if let Some((member, _)) = member {
            let declared_type = self.parse_type_tag(node, "@type").unwrap_or_default();
            let is_alias = self.builder.is_path(value) && !self.builder.symbols[member].flags.contains(Flags::ASSIGNED);
            let declaration = &mut self.builder.symbols[member];
            (declaration.declared_type, declaration.value) = (declared_type, value);
            declaration.flags.set(Flags::ALIAS, is_alias);
            self.builder.set_expected_type(value, declared_type);
            self.name_anonymous_value(value, member);
            if self.is_module_exports(left) {
                self.builder.add_wildcard(self.exports, value);
            }
        } else {
            self.builder.set_expected_type(value, target);
        }
        if left.kind() == "identifier"
            && let Some(variable) = self.find_variable(left)
            && self.builder.symbols[variable].kind == Variable
        {
            let initial_value = self.builder.symbols[variable].value;
            let initial_value = if initial_value == ExpressionId::NULL { ExpressionId::UNKNOWN } else { initial_value };
            self.builder.symbols[variable].value = self.builder.add_fallback(initial_value, value);
        }
        Some(value)
    }

    /// Declares the member that an assignment to `target` creates in JavaScript. Returns the member, and the type that
    /// is `this` in a function assigned to the member.
    fn declare_assigned_member(&mut self, target: Node<'_>) -> Option<(DeclarationId, Option<DeclarationId>)> {
        let (object, name) = (get_field(target, "object")?, get_field(target, "property")?);
        if self.is_module_exports(target) {
            return Some((self.builder.declare_text(self.exports, Import, protocol::EXPORT, name.span().start), None));
        }
        if self.is_module_exports(object) || self.builder.get_text(object) == "exports" {
            return Some((self.builder.declare_in(self.exports, Variable, name, Namespaces::all()), None));
        }
        let is_prototype =
            get_field(object, "property").is_some_and(|property| self.builder.get_text(property) == "prototype");
        let (owner, is_static) = match object.kind() {
            _ if self.is_typescript => return None,
            "this" => self.this?,
            "identifier" if self.builder.function.is_none() => (self.find_variable(object)?, true),
            "member_expression" if is_prototype => (self.find_variable(get_field(object, "object")?)?, false),
            _ => return None,
        };
        let owner = match self.builder.symbols[self.builder.symbols[owner].value] {
            Expression::Declaration(anonymous) if self.builder.symbols[owner].kind == Variable => anonymous,
            _ => owner,
        };
        let members = match &self.builder.symbols[owner] {
            declaration if declaration.body.is_some() => declaration.body?,
            declaration if declaration.kind == Function => self.builder.add_body(owner),
            _ => return None,
        };
        let member = self.builder.declare_in(members, Variable, name, VALUE);
        self.builder.symbols[member].flags.set(Flags::STATIC, is_static);
        self.builder.symbols[member].flags.set(Flags::ASSIGNED, object.kind() == "this");
        Some((member, Some(owner)))
    }
}
