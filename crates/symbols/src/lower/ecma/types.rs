//! Lowers TypeScript's types and type declarations.

use ast_find_syntax::Node;

use super::{Ecma, TYPE, VALUE};
use crate::builder::{Builder, find_child, get_field, iter_children};
use crate::lower::Lower;
use crate::model::DeclarationKind::{Class, Function, Interface, TypeAlias, TypeParameter};
use crate::model::{ExpressionId, List, protocol};

/// Builds a type, interpreting the utility types by their `name`.
pub(super) fn apply_type(
    builder: &mut Builder<'_>,
    path: ExpressionId,
    name: &str,
    arguments: &[ExpressionId],
) -> ExpressionId {
    match (name, arguments) {
        ("Partial" | "Required" | "Readonly" | "NonNullable" | "Pick" | "Omit" | "Exclude", [inner, ..]) => *inner,
        ("ReturnType" | "InstanceType", [function]) => builder.add_call(*function, &[], &[], name == "InstanceType"),
        ("Awaited", [promise]) => builder.add_protocol(*promise, protocol::AWAIT),
        ("Object", [_, _]) => builder.add_standard_type("Record", arguments),
        ("string", _) => builder.add_standard_type("String", &[]),
        ("number", _) => builder.add_standard_type("Number", &[]),
        ("object" | "Object" | "boolean", []) => ExpressionId::UNKNOWN,
        _ => builder.add_type(path, arguments),
    }
}

impl Ecma<'_> {
    /// Returns `None` if `node` is not a type.
    pub(super) fn lower_type(&mut self, node: Node<'_>) -> Option<ExpressionId> {
        Some(match node.kind() {
            "type_annotation" | "parenthesized_type" | "readonly_type" | "optional_type" | "constraint"
            | "default_type" | "type_query" | "type_arguments" | "literal_type" => self.lower_children(node),
            "predefined_type" => {
                let name = self.builder.get_text(node);
                apply_type(&mut self.builder, ExpressionId::UNKNOWN, name, &[])
            }
            "type_identifier" | "nested_type_identifier" | "generic_type" => {
                let name = if node.kind() == "generic_type" { get_field(node, "name")? } else { node };
                let (path, arguments) =
                    (self.lower_type_path(name), self.lower_list(get_field(node, "type_arguments")));
                let last_segment = self.builder.get_text(get_field(name, "name").unwrap_or(name));
                apply_type(&mut self.builder, path, last_segment, &arguments)
            }
            "array_type" => {
                let element = self.lower_children(node);
                self.builder.add_standard_type("Array", &[element])
            }
            "tuple_type" => {
                let is_labelled = |item: Node<'_>| item.kind().ends_with("_parameter");
                let items = iter_children(node)
                    .map(|item| if is_labelled(item) { self.lower_field(item, "type") } else { self.lower(item) });
                let items: Vec<_> = items.collect();
                self.builder.add_tuple(&items)
            }
            "union_type" | "intersection_type" => {
                // The grammar nests a long union to the left.
                let operands = node.traverse_descendants(|child| child.kind() == node.kind());
                let operands =
                    operands.filter(|child| child.is_named() && !child.is_trivia() && child.kind() != node.kind());
                let types: Vec<_> = operands.map(|operand| self.lower(operand)).collect();
                if node.kind() == "union_type" {
                    self.builder.add_union(&types)
                } else {
                    self.builder.add_intersection(&types)
                }
            }
            "lookup_type" => {
                let object = *self.lower_list(Some(node)).first()?;
                self.add_index(object, iter_children(node).last()?)
            }
            "function_type" | "constructor_type" => {
                let function = self.builder.declare_anonymous(Function, node.span().start);
                self.lower_function(node, function)
            }
            "object_type" => {
                let object = self.builder.declare_anonymous(Interface, node.span().start);
                self.lower_members(Some(node), object);
                self.builder.add_instance(object)
            }
            _ => return None,
        })
    }

    fn lower_type_path(&mut self, node: Node<'_>) -> ExpressionId {
        let segments = node
            .descendants()
            .filter(|segment| segment.kind().ends_with("identifier") && segment.first_child().is_none());
        segments.enumerate().fold(ExpressionId::UNKNOWN, |path, (index, segment)| match index {
            0 => match self.find_qualifying_import(segment) {
                Some(module) => self.builder.add_member(module, segment, TYPE | VALUE),
                None => self.builder.add_name(segment, TYPE),
            },
            _ => self.builder.add_member(path, segment, TYPE),
        })
    }

    /// Returns the module if `name` follows `import("m").`, which a repair separates from it in the tree.
    fn find_qualifying_import(&mut self, name: Node<'_>) -> Option<ExpressionId> {
        let before = self.builder.source[..name.span().start as usize].strip_suffix(b").")?;
        let start = memchr::memmem::rfind(before, b"import(")? + "import(".len();
        let specifier = str::from_utf8(&before[start..]).ok()?.trim().trim_matches(['"', '\'']);
        Some(self.builder.add_module(specifier))
    }

    /// Declares the type parameters of `node`, and those in the JSDoc comment of `documented`.
    pub(super) fn lower_type_parameters(&mut self, node: Node<'_>, documented: Node<'_>) -> List {
        let mut parameters =
            self.find_comment(documented).map(|comment| self.declare_template_tags(comment)).unwrap_or_default();
        for node in get_field(node, "type_parameters").into_iter().flat_map(iter_children) {
            let Some(name) = get_field(node, "name") else { continue };
            let parameter = self.builder.declare(TypeParameter, name, TYPE);
            let (bound, default) = (self.lower_field(node, "constraint"), self.lower_field(node, "value"));
            (self.builder.symbols[parameter].declared_type, self.builder.symbols[parameter].value) = (bound, default);
            parameters.push(parameter);
        }
        self.builder.add_declarations(&parameters)
    }

    pub(super) fn lower_type_declaration(&mut self, node: Node<'_>) -> Option<()> {
        let (kind, namespaces) = match node.kind() {
            "interface_declaration" => (Interface, TYPE),
            "type_alias_declaration" => (TypeAlias, TYPE),
            _ => (Class, TYPE | VALUE),
        };
        let declaration = self.builder.declare(kind, get_field(node, "name")?, namespaces);
        let outer_scope = self.builder.enter_block();
        self.builder.symbols[declaration].type_parameters = self.lower_type_parameters(node, node);
        if kind == TypeAlias {
            let scope = self.builder.scope;
            self.builder.symbols[scope].owner = Some(declaration);
            self.builder.symbols[declaration].declared_type = self.lower_field(node, "value");
        } else {
            let supertypes = self.lower_list(find_child(node, "extends_type_clause"));
            self.builder.symbols[declaration].supertypes = self.builder.add_list(&supertypes);
            self.lower_members(get_field(node, "body"), declaration);
        }
        self.builder.scope = outer_scope;
        Some(())
    }
}
