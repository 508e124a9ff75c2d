//! Rust's `use` declarations: how they are read, where they are visible, and when a name has to stay.

mod format;
mod implicit_uses;
mod use_tree;

use ast_find_edit::Edit;
use ast_find_source::Span;
use ast_find_syntax::Node;
use bstr::ByteSlice;
use use_tree::{UseTree, compare_sort_keys};

use crate::environment::Environment;
use crate::file::{File, StatementReader};
use crate::placement::restore_order;
use crate::section::Section;
use crate::statement::{Binding, Form, Statement, WILDCARD, find_child, find_field};
use crate::syntax::{Availability, ImportSyntax, UnusedBinding, is_edited};

pub struct Rust;

/// Returns the outer attributes of the item `node`, in source order.
fn collect_attributes(node: Node<'_>) -> Vec<Node<'_>> {
    let mut attributes = Vec::new();
    for sibling in node.parent().into_iter().flat_map(Node::code_children).take_while(|sibling| *sibling != node) {
        match sibling.kind() {
            "attribute_item" => attributes.push(sibling),
            _ => attributes.clear(),
        }
    }
    attributes
}

fn iter_conditions<'c>(node: Node<'_>, code: &'c [u8]) -> impl Iterator<Item = &'c [u8]> {
    collect_attributes(node).into_iter().map(|it| it.text(code)).filter(|text| text.starts_with(b"#[cfg("))
}

fn read_statement(node: Node<'_>, code: &[u8]) -> Option<Statement> {
    if node.kind() != "use_declaration" {
        return None;
    }
    let (tree, mut bindings) = (UseTree::parse(find_field(node, "argument")?, code)?, Vec::new());
    let is_conditional = iter_conditions(node, code).next().is_some();
    tree.visit_leaves(&[], &mut |leaf, path| {
        let Some((name, parent)) = path.split_last() else { return };
        let module: String = parent.iter().map(|segment| format!("{segment}::")).collect();
        let module = module.strip_suffix("::").filter(|it| !it.is_empty()).unwrap_or(&module);
        let mut binding = Binding::new(leaf.span, module, name, &leaf.alias, name.trim_start_matches(WILDCARD));
        if leaf.alias == "_" {
            binding.local.clear();
        }
        bindings.push(Binding { is_partial: is_conditional, ..binding });
    });
    let attributes = collect_attributes(node);
    Some(Statement {
        span: attributes.first().map_or(node.span(), |first| first.span().cover(node.span())),
        is_fixed: find_child(node, "visibility_modifier").is_some(),
        ..Statement::new(node, Form::Plain, tree.format_sort_key(), bindings)
    })
}

fn has_wildcard(file: &File, scope: Node<'_>, module: &str) -> bool {
    let mut bindings = file.statements.iter().filter(|it| it.scope == scope.id()).flat_map(|it| &it.bindings);
    bindings.any(|binding| binding.is_wildcard() && binding.module == module)
}

impl ImportSyntax for Rust {
    fn get_statement_reader(&self) -> StatementReader {
        read_statement
    }

    fn get_settings_file_names(&self) -> &'static [&'static str] {
        &["rustfmt.toml", ".rustfmt.toml", "Cargo.toml"]
    }

    fn complete_statement(&self, statement: &str) -> String {
        format!("{};\n", statement.trim_end_matches(';'))
    }

    fn satisfies_request(&self, _existing: &Binding, _request: &Binding) -> bool {
        true
    }

    fn is_enabled_at(&self, file: &File, statement: &Statement, node: Node<'_>) -> bool {
        let applies =
            |condition: &[u8]| node.ancestors().any(|it| iter_conditions(it, file.code()).any(|it| it == condition));
        iter_conditions(file.tree.node(statement.node), file.code()).all(applies)
    }

    fn find_availability(&self, section: &Section<'_>, request: &Statement) -> Availability {
        match has_wildcard(section.file, section.scope, &request.bindings[0].module) {
            true => Availability::Implicit,
            false => Availability::Missing,
        }
    }

    fn ignores_variables(&self, node: Node<'_>, code: &[u8]) -> bool {
        let rest = &code[node.span().end as usize..];
        let is_qualifier = rest.starts_with(b"::") && !rest.starts_with(b"::<");
        node.kind() == "type_identifier" || is_qualifier || (rest.starts_with(b"!") && !rest.starts_with(b"!="))
    }

    /// The standard library has macros and attributes with the names of its modules and traits, such as `env!`.
    fn would_capture(&self, binding: &Binding, node: Node<'_>, code: &[u8]) -> bool {
        let is_standard = ["std", "core", "alloc"].iter().any(|root| binding.module.split("::").next() == Some(root));
        let rest = &code[node.span().end as usize..];
        let is_macro = rest.starts_with(b"!") && !rest.starts_with(b"!=");
        let is_in_attribute = node.ancestors().any(|ancestor| ancestor.kind() == "attribute");
        let is_module = binding.local.starts_with(char::is_lowercase) && is_standard && !binding.module.contains("::");
        let is_other_namespace = is_module && !rest.starts_with_str("::");
        !is_other_namespace && !(is_standard && (is_macro || is_in_attribute))
    }

    fn find_module_scope<'t>(&self, node: Node<'t>) -> Node<'t> {
        let is_module_body =
            |it: &Node<'_>| it.kind() == "declaration_list" && it.parent().is_some_and(|it| it.kind() == "mod_item");
        node.ancestors().find(is_module_body).unwrap_or(node.tree().root())
    }

    fn find_inherited_scope<'t>(&self, file: &'t File, scope: Node<'t>) -> Option<Node<'t>> {
        let item = scope.parent()?;
        has_wildcard(file, scope, "super").then(|| self.find_module_scope(item))
    }

    fn has_implicit_use(&self, context: &UnusedBinding<'_>) -> bool {
        implicit_uses::has_implicit_use(context)
    }

    fn add_import(&self, section: &Section<'_>, request: &Statement) -> Vec<Edit> {
        format::Style::infer(section.file, section.environment).add_import(section, request)
    }

    fn remove_bindings(&self, file: &File, environment: &Environment<'_>, statement: &Statement) -> Vec<Edit> {
        format::Style::infer(file, environment).remove_bindings(statement)
    }

    fn restore_layout(&self, file: &File, environment: &Environment<'_>, edited: &[Span]) -> Vec<Edit> {
        let order = format::infer_order(file, environment, edited);
        restore_order(file, &|it| is_edited(it, edited), &|a, b| compare_sort_keys(order, &a.module, &b.module))
    }
}
