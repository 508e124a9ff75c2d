//! Lowers Rust's items: modules, `use` trees, types, traits, `impl` blocks and functions.
//!
//! The specifier of `mod name;` is `./` and the module's path within the file, or `=` and its `#[path]` attribute.

use ast_find_syntax::Node;

use super::types::PARAMETER_LIKE_TYPES;
use super::{Rust, TYPE, VALUE};
use crate::builder::{find_child, get_field, iter_children, iter_field};
use crate::lower::Lower;
use crate::model::DeclarationKind::{
    self, Class, Extension, Function, Import, Interface, Module, TypeAlias, Variable, Variant,
};
use crate::model::{DeclarationId, Expression, ExpressionId, Flags, Namespaces, ScopeId, ScopeKind, Visibility};

/// Substrings of `cfg` conditions that are false in a default Linux build with tests.
const INACTIVE_CONDITIONS: [&str; 7] = [
    "cfg(windows",
    "cfg(not(unix",
    "cfg(not(test",
    "cfg(not(feature",
    "cfg(not(target_os = \"linux",
    "cfg(target_arch = \"wasm",
    "cfg(target_os = \"macos",
];

impl<'a> Rust<'a> {
    /// Returns the text of the attributes before `item`.
    fn get_attribute_text(&self, item: Node<'_>) -> &'a str {
        self.attributes
            .filter(|(attributed, _)| *attributed == item.id())
            .map_or("", |(_, span)| self.builder.get_span_text(span))
    }

    /// Lowers the items of a module, an `impl` or a trait.
    fn lower_items(&mut self, list: Node<'_>) {
        let mut attribute_span = None;
        for child in iter_children(list) {
            if child.kind() == "attribute_item" {
                attribute_span = Some(child.span().cover(attribute_span.unwrap_or(child.span())));
            } else {
                self.attributes = attribute_span.take().map(|span| (child.id(), span));
                self.lower(child);
            }
        }
    }

    /// Lowers the items of the current module, whose parent module is `parent`.
    pub(super) fn lower_module_body(&mut self, list: Node<'_>, parent: ExpressionId) {
        let this_module = self.builder.add(Expression::Namespace(self.builder.scope));
        for (name, value) in [("self", this_module), ("super", parent)] {
            let import = self.builder.declare_text(self.builder.scope, Import, name, 0);
            (self.builder.symbols[import].value, self.builder.symbols[import].namespaces) = (value, TYPE);
        }
        self.lower_items(list);
    }

    fn declare_item(
        &mut self,
        item: Node<'_>,
        kind: DeclarationKind,
        name: Node<'_>,
        namespaces: Namespaces,
    ) -> DeclarationId {
        let declaration = self.builder.declare_in(self.members.unwrap_or(self.builder.scope), kind, name, namespaces);
        let attributes = self.get_attribute_text(item);
        let flags = &mut self.builder.symbols[declaration].flags;
        flags.set(Flags::INACTIVE, INACTIVE_CONDITIONS.iter().any(|condition| attributes.contains(condition)));
        flags.set(Flags::PRIVATE, self.members.is_none() && find_child(item, "visibility_modifier").is_none());
        declaration
    }

    /// Returns `None` if `node` is not a complete item.
    pub(super) fn lower_item(&mut self, node: Node<'_>) -> Option<()> {
        let (kind, namespaces) = match node.kind() {
            "use_declaration" => return self.lower_use_tree(node, get_field(node, "argument")?, None),
            "impl_item" => return self.lower_impl(node),
            "extern_crate_declaration" => {
                let name = get_field(node, "name")?;
                let import = self.declare_item(node, Import, get_field(node, "alias").unwrap_or(name), TYPE);
                self.builder.symbols[import].value = self.builder.add_module(self.builder.get_text(name));
                return Some(());
            }
            "function_item" | "function_signature_item" if self.members.is_some() => {
                (Function, VALUE | Namespaces::METHOD)
            }
            "function_item" | "function_signature_item" => (Function, VALUE),
            "macro_definition" => (Function, Namespaces::METHOD),
            "struct_item" if find_child(node, "field_declaration_list").is_none() => (Class, TYPE | VALUE),
            "struct_item" | "union_item" | "enum_item" => (Class, TYPE),
            "trait_item" => (Interface, TYPE),
            "type_item" | "associated_type" => (TypeAlias, TYPE),
            "const_item" | "static_item" => (Variable, VALUE),
            "mod_item" => (Module, TYPE),
            _ => return None,
        };
        let item = self.declare_item(node, kind, get_field(node, "name")?, namespaces);
        let (outer_scope, outer_members) = (self.builder.scope, self.members.take());
        match kind {
            Function => self.lower_function(node, item),
            Module => self.lower_module(node, item),
            _ => {
                self.builder.enter_block();
                self.builder.symbols[item].type_parameters = self.lower_type_parameters(node);
                match kind {
                    Class => self.lower_data_type(node, item),
                    Interface => self.lower_trait(node, item),
                    _ => {
                        self.builder.symbols[item].declared_type =
                            self.lower_optional(get_field(node, "type").or(get_field(node, "bounds")));
                        self.lower_field(node, "value");
                    }
                }
            }
        }
        (self.builder.scope, self.members) = (outer_scope, outer_members);
        Some(())
    }

    fn lower_module(&mut self, node: Node<'_>, module: DeclarationId) {
        let name = self.builder.symbols[self.builder.symbols[module].name].to_owned();
        let Some(body) = get_field(node, "body") else {
            let explicit_path =
                self.get_attribute_text(node).split_once("[path").and_then(|(_, rest)| rest.split('"').nth(1));
            let specifier =
                explicit_path.map_or_else(|| format!("./{}{name}", self.module_path), |path| format!("={path}"));
            self.builder.symbols[module].value = self.builder.add_module(&specifier);
            return;
        };
        let mut scopes = std::iter::successors(Some(self.builder.scope), |&scope| self.builder.symbols[scope].parent);
        let parent_scope =
            scopes.find(|&scope| self.builder.symbols[scope].kind == ScopeKind::Module).unwrap_or_default();
        let (parent, scope) = (
            self.builder.add(Expression::Namespace(parent_scope)),
            self.builder.add_scope(ScopeKind::Module, Some(module)),
        );
        self.builder.symbols[module].value = self.builder.add(Expression::Namespace(scope));
        // A module does not see the names of its parent.
        (self.builder.symbols[scope].parent, self.builder.scope) = (None, scope);
        let outer_path_len = self.module_path.len();
        self.module_path.extend([&name, "/"]);
        self.lower_module_body(body, parent);
        self.module_path.truncate(outer_path_len);
    }

    /// Declares the names that `tree` imports. `prefix` is the path before the enclosing braces.
    fn lower_use_tree(
        &mut self,
        statement: Node<'_>,
        tree: Node<'_>,
        prefix: Option<(ExpressionId, Node<'_>)>,
    ) -> Option<()> {
        let (path, alias) = match tree.kind() {
            "use_list" | "scoped_use_list" => {
                let prefix = match get_field(tree, "path") {
                    Some(path) => {
                        Some((self.lower_use_path(path, prefix, TYPE), get_field(path, "name").unwrap_or(path)))
                    }
                    None => prefix,
                };
                for child in iter_children(get_field(tree, "list").unwrap_or(tree)) {
                    self.run_nested(|lowering| lowering.lower_use_tree(statement, child, prefix));
                }
                return Some(());
            }
            "use_wildcard" => {
                let module = iter_children(tree).next().map(|path| self.lower_use_path(path, prefix, TYPE));
                self.builder.add_wildcard(self.builder.scope, module.or(prefix.map(|(module, _)| module))?);
                return Some(());
            }
            "use_as_clause" => (get_field(tree, "path")?, get_field(tree, "alias")),
            _ => (tree, None),
        };
        let is_self = path.kind() == "self";
        let last_segment = if is_self { prefix?.1 } else { get_field(path, "name").unwrap_or(path) };
        let all_namespaces = [TYPE, VALUE, Namespaces::METHOD];
        for &namespaces in &all_namespaces[..if is_self { 1 } else { 3 }] {
            let value = self.lower_use_path(path, prefix, namespaces);
            let import = self.declare_item(statement, Import, alias.unwrap_or(last_segment), namespaces);
            self.builder.symbols[import].visibility =
                Visibility::Except { start: statement.span().start, end: statement.span().end };
            self.builder.symbols[import].value = value;
            alias.into_iter().for_each(|alias| _ = self.builder.record_use(alias.span().start, value));
        }
        Some(())
    }

    fn lower_use_path(
        &mut self,
        path: Node<'_>,
        prefix: Option<(ExpressionId, Node<'_>)>,
        namespaces: Namespaces,
    ) -> ExpressionId {
        let Some((module, _)) = prefix else { return self.lower_path(path, namespaces) };
        let segments = path.descendants().filter(|node| matches!(node.kind(), "identifier" | "super"));
        segments.fold(module, |module, segment| {
            self.builder.add_member(
                module,
                segment,
                if segment.span().end == path.span().end { namespaces } else { TYPE },
            )
        })
    }

    fn declare_self_type(&mut self, self_type: ExpressionId) {
        let alias = self.builder.declare_text(self.builder.scope, Import, "Self", 0);
        self.builder.symbols[alias].value = self.builder.add(Expression::NamedClassOf(self_type));
    }

    fn lower_data_type(&mut self, node: Node<'_>, item: DeclarationId) {
        let derived = self
            .get_attribute_text(node)
            .split("derive(")
            .skip(1)
            .flat_map(|list| list.split(')').take(1).flat_map(|names| names.split(',')));
        let derived_names: Vec<&str> =
            derived.map(str::trim).filter(|name| !name.is_empty() && !name.contains(':')).collect();
        let mut traits = Vec::new();
        for name in derived_names {
            let path = self.builder.add_name_text(name, node.span().start, TYPE);
            traits.push(self.builder.add_type(path, &[]));
        }
        self.builder.symbols[item].supertypes = self.builder.add_list(&traits);
        let (members, instance) = (self.builder.add_body(item), self.builder.add_instance(item));
        self.declare_self_type(instance);
        let Some(body) = get_field(node, "body") else { return };
        if node.kind() != "enum_item" {
            return self.lower_fields(body, members);
        }
        for node in iter_children(body) {
            let Some(name) = get_field(node, "name") else { continue };
            let variant = self.builder.declare_in(members, Variant, name, TYPE | VALUE);
            self.builder.symbols[variant].supertypes = self.builder.add_list(&[instance]);
            let fields = self.builder.add_body(variant);
            get_field(node, "body").into_iter().for_each(|body| self.lower_fields(body, fields));
            self.lower_field(node, "value");
        }
    }

    fn lower_fields(&mut self, list: Node<'_>, members: ScopeId) {
        let positional =
            iter_field(list, "type").enumerate().map(|(index, node)| (index.to_string(), node, Some(node)));
        let named = iter_children(list).filter(|node| node.kind() == "field_declaration").filter_map(|node| {
            let name = get_field(node, "name")?;
            Some((self.builder.get_text(name).to_owned(), name, get_field(node, "type")))
        });
        for (name, position, declared_type) in positional.chain(named).collect::<Vec<_>>() {
            let field = self.builder.declare_text(members, Variable, &name, position.span().start);
            self.builder.symbols[field].namespaces = Namespaces::FIELD;
            self.builder.symbols[field].declared_type = self.lower_optional(declared_type);
        }
    }

    fn lower_trait(&mut self, node: Node<'_>, item: DeclarationId) {
        let self_type = self.builder.add(Expression::This(item));
        self.declare_self_type(self_type);
        let supertraits = self.lower_list(get_field(node, "bounds"));
        self.builder.symbols[item].supertypes = self.builder.add_list(&supertraits);
        self.members = Some(self.builder.add_body(item));
        get_field(node, "body").into_iter().for_each(|body| self.lower_items(body));
    }

    fn lower_impl(&mut self, node: Node<'_>) -> Option<()> {
        let target = get_field(node, "type")?;
        let is_head = |node: &Node<'_>| {
            matches!(node.kind(), "type_identifier" | "primitive_type" | "array_type" | "tuple_type" | "function_type")
        };
        let head = target.descendants().find(is_head).unwrap_or(target);
        let extension = self.declare_item(node, Extension, head, TYPE);
        if head.kind() == "array_type" {
            self.builder.symbols[extension].name = self.builder.intern("slice");
        }
        let (outer_scope, outer_members) = (self.builder.enter_block(), self.members);
        self.builder.symbols[extension].type_parameters = self.lower_type_parameters(node);
        let (self_type, mut implemented) = (self.lower(target), self.lower_field(node, "trait"));
        self.builder.symbols[extension].declared_type = self_type;
        self.declare_self_type(self_type);
        self.members = Some(self.builder.add_body(extension));
        if let Some(body) = get_field(node, "body") {
            self.lower_items(body);
            let is_parameter_like = |item: &Node<'_>| {
                item.kind() == "type_item"
                    && get_field(*item, "name")
                        .is_some_and(|name| PARAMETER_LIKE_TYPES.contains(&self.builder.get_text(name)))
            };
            if let (Some(item), Expression::Type { path, arguments }) =
                (iter_children(body).find(is_parameter_like), self.builder.symbols[implemented])
            {
                let mut arguments = self.builder.symbols.get_expressions(arguments).to_vec();
                arguments.push(self.lower_field(item, "type"));
                implemented = self.builder.add_type(path, &arguments);
            }
        }
        self.builder.symbols[extension].supertypes =
            self.builder.add_list(Vec::from_iter(implemented.is_known().then_some(implemented)).as_slice());
        (self.builder.scope, self.members) = (outer_scope, outer_members);
        Some(())
    }

    fn lower_function(&mut self, node: Node<'_>, function: DeclarationId) {
        let (outer, body) = (self.builder.begin_function(function), get_field(node, "body"));
        self.builder.symbols[function].flags.set(Flags::ABSTRACT, body.is_none());
        self.builder.symbols[function].type_parameters = self.lower_type_parameters(node);
        self.builder.symbols[function].parameters = self.lower_parameters(node);
        let mut return_type = get_field(node, "return_type")
            .map(|node| self.lower(node))
            .filter(|id| id.is_known())
            .unwrap_or(ExpressionId::NULL);
        if find_child(node, "function_modifiers").is_some_and(|modifiers| find_child(modifiers, "async").is_some()) {
            return_type = self.builder.add_standard_type("Future", &[return_type]);
        }
        self.builder.symbols[function].declared_type = return_type;
        iter_children(node).filter(|child| child.kind() == "macro_rule").for_each(|rule| _ = self.lower(rule));
        let value = self.lower_optional(body);
        self.builder.add_return(value);
        self.builder.end_function(outer);
    }
}
