//! Lowers classes, object literals and the members of object types.

use ast_find_syntax::Node;

use super::{Ecma, TYPE, VALUE};
use crate::builder::{find_child, get_field, iter_children};
use crate::lower::Lower;
use crate::model::DeclarationKind::{self, Class, Function, Object, Variable};
use crate::model::{DeclarationId, Expression, ExpressionId, Flags, ScopeId, protocol};

impl Ecma<'_> {
    /// `name` is the name of a class declaration, and `None` for a class expression.
    pub(super) fn lower_class(&mut self, node: Node<'_>, name: Option<Node<'_>>) -> ExpressionId {
        let enclosing_scope = self.builder.enter_block();
        let class = match get_field(node, "name") {
            Some(own_name) => self.declare_variable(
                if name.is_some() { enclosing_scope } else { self.builder.scope },
                Class,
                own_name,
            ),
            None => self.builder.declare_text(enclosing_scope, Class, "", node.span().start),
        };
        self.builder.symbols[class].namespaces = TYPE | VALUE;
        let documented = self.select_documented_node(node);
        self.builder.symbols[class].type_parameters = self.lower_type_parameters(node, documented);
        node.children().filter(|child| child.kind() == "decorator").for_each(|decorator| _ = self.lower(decorator));
        let (mut supertypes, mut interfaces) =
            (Vec::new(), Vec::from_iter(self.parse_type_tag(documented, "@implements")));
        for clause in find_child(node, "class_heritage").into_iter().flat_map(iter_children) {
            if clause.kind() == "implements_clause" {
                interfaces = self.lower_list(Some(clause));
                continue;
            }
            let path = self.lower(if clause.kind() == "extends_clause" {
                get_field(clause, "value").unwrap_or(clause)
            } else {
                clause
            });
            let arguments = self.lower_list(get_field(clause, "type_arguments"));
            let (documented_type, supertype) =
                (self.parse_type_tag(documented, "@extends"), self.builder.add_type(path, &arguments));
            supertypes.push(self.builder.add_fallback(documented_type.unwrap_or_default(), supertype));
        }
        self.builder.symbols[class].supertypes = self.builder.add_list(&supertypes);
        self.builder.symbols[class].interfaces = self.builder.add_list(&interfaces);
        self.lower_members(get_field(node, "body"), class);
        self.builder.scope = enclosing_scope;
        self.builder.add(Expression::Declaration(class))
    }

    pub(super) fn lower_object(&mut self, node: Node<'_>) -> ExpressionId {
        let object = self.builder.declare_anonymous(Object, node.span().start);
        let spreads = iter_children(node).filter(|child| child.kind() == "spread_element");
        let mut spread_values: Vec<_> = spreads.map(|spread| self.lower_children(spread)).collect();
        spread_values.reverse();
        self.builder.symbols[object].supertypes = self.builder.add_list(&spread_values);
        self.lower_members(Some(node), object);
        self.builder.add(Expression::Declaration(object))
    }

    /// Declares the children of `list` as the members of `owner`.
    pub(super) fn lower_members(&mut self, list: Option<Node<'_>>, owner: DeclarationId) {
        let (members, outer_this) = (self.builder.add_body(owner), self.this);
        let is_literal = self.builder.symbols[owner].kind == Object;
        let expected_type =
            if is_literal { self.builder.add(Expression::Expected(owner)) } else { ExpressionId::UNKNOWN };
        for node in list.into_iter().flat_map(iter_children).filter(|node| node.kind() != "spread_element") {
            let is_static = find_child(node, "static").is_some();
            // The initializers of an object literal see the enclosing `this`.
            self.this =
                if is_literal && node.kind() != "method_definition" { outer_this } else { Some((owner, is_static)) };
            let Some((member, value)) = self.lower_member(node, members, owner) else { continue };
            self.builder.symbols[member].flags.set(Flags::STATIC, is_static);
            self.builder.symbols[member].flags.set(Flags::OPTIONAL, find_child(node, "?").is_some());
            if is_literal && matches!(self.builder.symbols[value], Expression::Declaration(_)) {
                let name = self.builder.symbols[member].name;
                let member_type = self.builder.add(Expression::Member {
                    scope: self.builder.scope,
                    object: expected_type,
                    name,
                    namespaces: VALUE,
                    arguments: None,
                });
                self.builder.set_expected_type(value, member_type);
            }
        }
        self.this = outer_this;
    }

    fn declare_member(&mut self, members: ScopeId, kind: DeclarationKind, key: Node<'_>) -> DeclarationId {
        let name = match self.builder.get_text(key) {
            "[Symbol.iterator]" | "[Symbol.asyncIterator]" => "@iterator",
            _ if key.kind() == "computed_property_name" => (self.lower(key), "").1,
            text => text.trim_matches(['"', '\'']),
        };
        self.builder.declare_text(members, kind, name, key.span().start)
    }

    /// Returns the member that `node` declares, and its value.
    fn lower_member(
        &mut self,
        node: Node<'_>,
        members: ScopeId,
        owner: DeclarationId,
    ) -> Option<(DeclarationId, ExpressionId)> {
        let key = get_field(node, "name").or(get_field(node, "property")).or(get_field(node, "key"));
        match node.kind() {
            "method_definition" | "method_signature" | "abstract_method_signature" => {
                let method = self.declare_member(members, Function, key?);
                let function = self.lower_function(node, method);
                self.builder.symbols[method]
                    .flags
                    .set(Flags::GETTER, node.children().any(|child| child.kind().ends_with("get")));
                self.builder.symbols[method].flags.set(Flags::INACTIVE, find_child(node, "set").is_some());
                if &self.builder.symbols[self.builder.symbols[method].name] == "@iterator" {
                    let iterator = self.builder.add_call(function, &[], &[], false);
                    let element = self.builder.declare_text(members, Variable, protocol::ELEMENT, 0);
                    self.builder.symbols[element].declared_type =
                        self.builder.add_protocol(iterator, protocol::ELEMENT);
                }
                Some((method, function))
            }
            "call_signature" | "construct_signature" => {
                let method = self.builder.declare_text(members, Function, protocol::CALL, node.span().start);
                Some((method, self.lower_function(node, method)))
            }
            "index_signature" => {
                let field = self.builder.declare_text(members, Variable, protocol::INDEX, node.span().start);
                self.builder.symbols[field].declared_type = self.lower_field(node, "type");
                None
            }
            "shorthand_property_identifier" => {
                let field = self.declare_member(members, Variable, node);
                self.builder.symbols[field].value = self.lower(node);
                self.builder.symbols[field].flags |= Flags::ALIAS;
                None
            }
            "pair" | "field_definition" | "public_field_definition" | "property_signature" | "enum_assignment" => {
                node.children()
                    .filter(|child| child.kind() == "decorator")
                    .for_each(|decorator| _ = self.lower(decorator));
                let field = self.declare_member(members, Variable, key?);
                let annotation = get_field(node, "type").map(|annotation| self.lower(annotation));
                let declared_type = annotation.or_else(|| self.parse_type_tag(node, "@type")).unwrap_or_default();
                if get_field(node, "value").is_some_and(|value| value.kind() == "function_expression") {
                    self.method_receiver = Some(owner);
                }
                let value = self.lower_field(node, "value");
                self.builder.set_expected_type(value, declared_type);
                self.name_anonymous_value(value, field);
                let is_alias = node.kind() == "pair" && self.builder.is_path(value);
                let declaration = &mut self.builder.symbols[field];
                (declaration.declared_type, declaration.value) = (declared_type, value);
                declaration.flags.set(Flags::ALIAS, is_alias);
                Some((field, value))
            }
            "property_identifier" => Some((self.declare_member(members, Variable, node), ExpressionId::UNKNOWN)),
            _ => {
                self.lower(node);
                None
            }
        }
    }
}
