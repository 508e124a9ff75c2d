//! Lowers functions and their signatures, whether declared in TypeScript or in JSDoc.

use ast_find_syntax::Node;

use super::{Ecma, VALUE};
use crate::builder::{find_child, get_field, iter_children};
use crate::lower::Lower;
use crate::model::DeclarationKind::{Function, Parameter, Variable};
use crate::model::{DeclarationId, Expression, ExpressionId, Flags};

/// Returns the node before which the JSDoc comment of `function` stands.
fn find_documented_node(function: Node<'_>) -> Node<'_> {
    let wrappers = [
        "variable_declarator",
        "lexical_declaration",
        "variable_declaration",
        "assignment_expression",
        "pair",
        "export_statement",
        "field_definition",
        "return_statement",
    ];
    let wrapping = function.ancestors().skip(1).take_while(|ancestor| wrappers.contains(&ancestor.kind()));
    wrapping.last().unwrap_or(function)
}

impl Ecma<'_> {
    pub(super) fn lower_function_expression(&mut self, node: Node<'_>) -> ExpressionId {
        let (function, outer_this) = (self.builder.declare_anonymous(Function, node.span().start), self.this);
        if node.kind() != "arrow_function" {
            self.this = self.method_receiver.take().map(|class| (class, false));
        }
        let outer_scope = self.builder.scope;
        if let Some(name) = get_field(node, "name") {
            self.builder.enter_block();
            let alias = self.builder.declare(Variable, name, VALUE);
            self.builder.symbols[alias].value = self.builder.add(Expression::Declaration(function));
        }
        let expression = self.lower_function(node, function);
        (self.this, self.builder.scope) = (outer_this, outer_scope);
        expression
    }

    pub(super) fn lower_function(&mut self, node: Node<'_>, function: DeclarationId) -> ExpressionId {
        let (outer, outer_yields) = (self.builder.begin_function(function), std::mem::take(&mut self.yields));
        let (documented, body) = (self.select_documented_node(node), get_field(node, "body"));
        self.builder.symbols[function].flags.set(Flags::ABSTRACT, body.is_none());
        self.builder.symbols[function].type_parameters = self.lower_type_parameters(node, documented);
        self.lower_parameters(node, documented, function);
        let annotation =
            get_field(node, "return_type").or(get_field(node, "type")).map(|annotation| self.lower(annotation));
        let declared_type = annotation.or_else(|| self.parse_type_tag(documented, "@return"));
        // A declared type that cannot be modelled must still prevent inference from the body.
        self.builder.symbols[function].declared_type =
            declared_type.map_or(ExpressionId::UNKNOWN, |id| if id.is_known() { id } else { ExpressionId::NULL });
        match body {
            Some(block) if block.kind() == "statement_block" => _ = self.lower_children(block),
            Some(expression) => {
                let value = self.lower(expression);
                self.builder.add_return(value);
            }
            None => {}
        }
        let expression = self.builder.end_function(outer);
        let yields = std::mem::replace(&mut self.yields, outer_yields);
        if find_child(node, "*").is_some() {
            let element = self.builder.add_union(&yields);
            self.builder.symbols[function].value = self.builder.add_standard_type("Iterator", &[element]);
        } else if find_child(node, "async").is_some() {
            let result = self.builder.add_protocol(self.builder.symbols[function].value, crate::model::protocol::AWAIT);
            self.builder.symbols[function].value = self.builder.add_standard_type("Promise", &[result]);
        }
        expression
    }

    /// Returns `node` if a JSDoc comment directly precedes it, or else the statement or member that it initializes.
    pub(super) fn select_documented_node<'t>(&self, node: Node<'t>) -> Node<'t> {
        if self.find_comment(node).is_some() { node } else { find_documented_node(node) }
    }

    fn lower_parameters(&mut self, node: Node<'_>, documented: Node<'_>, function: DeclarationId) {
        let nodes =
            get_field(node, "parameters").into_iter().flat_map(iter_children).chain(get_field(node, "parameter"));
        let (documented_types, mut parameters) = (self.parse_parameter_tags(documented), Vec::new());
        for node in nodes.filter(|node| node.kind() != "decorator") {
            let pattern = get_field(node, "pattern").unwrap_or(node);
            let (annotation, default) =
                (get_field(node, "type").map(|annotation| self.lower(annotation)), self.lower_field(node, "value"));
            if pattern.kind() == "this" {
                continue;
            }
            let name =
                self.builder.get_text(get_field(pattern, "left").or(iter_children(pattern).next()).unwrap_or(pattern));
            let by_name = documented_types.iter().find(|(documented_name, _)| *documented_name == name);
            let by_position = documented_types.get(parameters.len()).filter(|_| pattern.kind() != "identifier");
            let declared_type = annotation
                .or(by_name.or(by_position).map(|(_, id)| *id))
                .or_else(|| self.parse_type_tag(node, "@type"));
            let value = declared_type.unwrap_or_else(|| {
                let contextual_type = self.builder.add_contextual_parameter(parameters.len());
                self.builder.add_fallback(contextual_type, default)
            });
            let variable = self.bind_pattern(pattern, value, self.builder.scope, false);
            let parameter = variable.unwrap_or_else(|| self.builder.declare_anonymous(Parameter, node.span().start));
            let is_optional = node.kind() == "optional_parameter" || get_field(node, "value").is_some();
            let declaration = &mut self.builder.symbols[parameter];
            (declaration.kind, declaration.declared_type) = (Parameter, declared_type.unwrap_or_default());
            declaration.flags.set(Flags::VARIADIC, pattern.kind() == "rest_pattern");
            declaration.flags.set(Flags::OPTIONAL, is_optional);
            parameters.push(parameter);
            let is_property = node
                .children()
                .any(|child| matches!(child.kind(), "accessibility_modifier" | "readonly" | "override_modifier"));
            if let (true, Some(members)) =
                (is_property, self.this.and_then(|(class, _)| self.builder.symbols[class].body))
            {
                let field = self.builder.declare_in(members, Variable, pattern, VALUE);
                self.builder.symbols[field].declared_type = value;
            }
        }
        self.builder.symbols[function].parameters = self.builder.add_declarations(&parameters);
    }
}
