//! The imports of JavaScript and TypeScript: `import` statements, and declarations that are initialized by `require`.

mod format;
mod specifier;

use ast_find_edit::Edit;
use ast_find_source::Span;
use ast_find_syntax::{KindFlag, Node};
use bstr::ByteSlice;

use crate::environment::Environment;
use crate::file::{File, StatementReader};
use crate::lines::{contains_word, iter_word_offsets};
use crate::section::Section;
use crate::statement::{Binding, Form, Statement, find_child, find_field, iter_named_children, read_string, read_text};
use crate::syntax::{ImportSyntax, UnusedBinding};
use crate::uses::is_member_name;

pub struct Ecma;

/// The member name of a default import. A namespace import has no member name.
const DEFAULT: &str = "default";

fn read_statement(node: Node<'_>, code: &[u8]) -> Option<Statement> {
    match node.kind() {
        "import_statement" => read_import(node, code),
        "lexical_declaration" | "variable_declaration" => read_require(node, code),
        _ => None,
    }
}

fn read_import(node: Node<'_>, code: &[u8]) -> Option<Statement> {
    let require_clause = find_child(node, "import_require_clause");
    let module = read_string(find_field(require_clause.unwrap_or(node), "source")?, code);
    let form = if find_child(node, "type").is_some() { Form::TypeOnly } else { Form::Plain };
    let (mut bindings, clause) = (Vec::new(), find_child(node, "import_clause").or(require_clause));
    for part in clause.into_iter().flat_map(iter_named_children) {
        let read_alias = |alias: Option<Node<'_>>| alias.map(|alias| read_text(alias, code)).unwrap_or_default();
        match part.kind() {
            "identifier" => bindings.push(Binding::new(part.span(), &module, DEFAULT, &read_text(part, code), "")),
            "namespace_import" => {
                bindings.push(Binding::new(part.span(), &module, "", &read_alias(find_child(part, "identifier")), ""));
            }
            "named_imports" => {
                for item in iter_named_children(part) {
                    let name = read_text(find_field(item, "name")?, code);
                    let binding =
                        Binding::new(item.span(), &module, &name, &read_alias(find_field(item, "alias")), &name);
                    bindings.push(Binding { is_partial: find_child(item, "type").is_some(), ..binding });
                }
            }
            _ => {}
        }
    }
    bindings.iter_mut().for_each(|binding| binding.is_partial |= form == Form::TypeOnly);
    if bindings.is_empty() {
        bindings.push(Binding::new(node.span(), &module, "", "", ""));
    }
    let is_fixed = clause.is_some_and(|clause| clause.children().any(|child| child.has_flag(KindFlag::Comment)));
    Some(Statement { is_fixed, ..Statement::new(node, form, module, bindings) })
}

/// Returns the module of `require("module")`, and the member of `require("module").member`.
fn read_require_call(value: Node<'_>, code: &[u8]) -> Option<(String, String)> {
    let member = find_field(value, "property").map(|property| read_text(property, code));
    let call = if member.is_some() { find_field(value, "object")? } else { value };
    if call.kind() != "call_expression" || find_field(call, "function")?.text(code) != b"require" {
        return None;
    }
    let specifier = iter_named_children(find_field(call, "arguments")?).next().filter(|it| it.kind() == "string")?;
    Some((read_string(specifier, code), member.unwrap_or_default()))
}

fn read_require(node: Node<'_>, code: &[u8]) -> Option<Statement> {
    let (mut bindings, mut is_fixed) = (Vec::new(), false);
    let has_one_declarator = iter_named_children(node).count() == 1;
    for declarator in iter_named_children(node) {
        let name = find_field(declarator, "name")?;
        let Some((module, member)) = find_field(declarator, "value").and_then(|it| read_require_call(it, code)) else {
            // A binding without a name is never removed, so it keeps the other variable.
            bindings.push(Binding { span: declarator.span(), ..Binding::default() });
            continue;
        };
        if name.kind() == "identifier" {
            bindings.push(Binding::new(declarator.span(), &module, &member, &read_text(name, code), ""));
            continue;
        }
        is_fixed |= !has_one_declarator || name.kind() != "object_pattern";
        for item in iter_named_children(name) {
            let (key, value) = (find_field(item, "key"), find_field(item, "value"));
            is_fixed |= item.kind() != "shorthand_property_identifier_pattern"
                && value.is_none_or(|it| it.kind() != "identifier");
            let key = read_text(key.unwrap_or(item), code);
            let alias = value.map(|value| read_text(value, code)).unwrap_or_default();
            let path = if member.is_empty() { key.clone() } else { format!("{member}.{key}") };
            bindings.push(Binding::new(item.span(), &module, &path, &alias, &key));
        }
    }
    let module = bindings.iter().find(|binding| !binding.module.is_empty())?.module.clone();
    let parent = node.parent()?;
    is_fixed |= !matches!(parent.kind(), "program" | "statement_block");
    let is_scope = |scope: &Node<'_>| match node.kind() {
        _ if scope.parent().is_none() => true,
        "variable_declaration" => scope.has_flag(KindFlag::FunctionScope),
        _ => scope.has_flag(KindFlag::Scope),
    };
    let scope = parent.ancestors().find(is_scope)?.id();
    Some(Statement { is_fixed, scope, ..Statement::new(node, Form::Require, module, bindings) })
}

/// Returns the module system that the code of `file` uses: `Form::Plain`, `Form::Require` or neither.
fn detect_module_system(file: &File, environment: &Environment<'_>) -> Option<Form> {
    let is_declaration = |node: Node<'_>| matches!(node.kind(), "import_statement" | "export_statement");
    let is_export =
        |node: Node<'_>| [&b"module.exports"[..], b"exports."].iter().any(|it| node.text(file.code()).starts_with(it));
    let children = || file.tree.root().children();
    if file.language().name != "javascript" || environment.has_extension("mjs") {
        environment.has_extension("mjs").then_some(Form::Plain)
    } else if environment.has_extension("cjs") {
        Some(Form::Require)
    } else if children().any(is_declaration) {
        Some(Form::Plain)
    } else {
        (!file.statements.is_empty() || children().any(is_export)).then_some(Form::Require)
    }
}

/// Returns whether a JSDoc type or link in `comment` has `name`.
fn is_referenced_in_jsdoc(comment: &[u8], name: &str) -> bool {
    let is_in_braces = |start: usize| {
        let tag = &comment[comment[..start].rfind_byte(b'@').unwrap_or(start)..start];
        let is_link = tag.starts_with(b"@link") && !tag.contains(&b'}');
        is_link || (!tag.starts_with(b"@example") && tag.find_iter("{").count() > tag.find_iter("}").count())
    };
    comment.starts_with(b"/**")
        && iter_word_offsets(comment, name).any(|it| !is_member_name(comment, it) && is_in_braces(it))
}

impl ImportSyntax for Ecma {
    fn get_statement_reader(&self) -> StatementReader {
        read_statement
    }

    fn get_settings_file_names(&self) -> &'static [&'static str] {
        &[
            ".prettierrc",
            ".prettierrc.json",
            ".prettierrc.yaml",
            ".prettierrc.yml",
            ".prettierrc.json5",
            ".prettierrc.js",
            ".prettierrc.cjs",
            ".prettierrc.mjs",
            ".prettierrc.toml",
            "prettier.config.js",
            "prettier.config.cjs",
            "prettier.config.mjs",
            "prettier.config.ts",
            "biome.json",
            "biome.jsonc",
            "package.json",
            ".editorconfig",
        ]
    }

    /// Converts between `import` and `require`, which cannot be mixed in a JavaScript file.
    fn adapt_request(&self, file: &File, environment: &Environment<'_>, request: &Statement) -> Option<Statement> {
        let mut request = specifier::rebase_specifier(request, environment)?;
        let binding = &mut request.bindings[0];
        match (request.form, detect_module_system(file, environment)) {
            (Form::Plain, Some(Form::Require)) => {
                request.form = Form::Require;
                if binding.member == DEFAULT {
                    binding.member.clear();
                }
            }
            (Form::Require, Some(Form::Plain)) if !file.text.contains_str("require(") => {
                request.form = Form::Plain;
                if binding.member.is_empty() {
                    binding.member = DEFAULT.to_owned();
                }
            }
            _ => {}
        }
        if binding.alias == binding.member {
            binding.alias.clear();
        }
        Some(request)
    }

    fn identify_target(&self, _: &Environment<'_>, binding: &Binding) -> (String, String) {
        let member = if binding.member == DEFAULT { "" } else { &binding.member };
        (specifier::normalize_specifier(&binding.module).to_owned(), member.to_owned())
    }

    /// A lowercase tag is an HTML element.
    fn can_refer_to_import(&self, node: Node<'_>, code: &[u8]) -> bool {
        let is_tag =
            node.parent().is_some_and(|parent| parent.kind().starts_with("jsx_") && node.field() == Some("name"));
        !is_tag || !node.text(code).first().is_some_and(u8::is_ascii_lowercase)
    }

    fn ignores_variables(&self, node: Node<'_>, _: &[u8]) -> bool {
        node.ancestors().take(2).any(|it| matches!(it.kind(), "type_identifier" | "nested_type_identifier"))
    }

    fn is_executed_in_order(&self, statement: &Statement) -> bool {
        statement.form == Form::Require
    }

    fn has_implicit_use(&self, &UnusedBinding { file, binding, environment, .. }: &UnusedBinding<'_>) -> bool {
        let name = &binding.local[..];
        let is_pragma = |comment: &[u8]| comment.contains_str("@jsx") && contains_word(comment, name);
        // The classic JSX transform calls a factory that must be in scope.
        let is_jsx_factory = matches!(name, "React" | "h" | "Fragment")
            && file.tree.root().descendants().any(|node| node.kind().starts_with("jsx_"))
            && !specifier::has_automatic_jsx_runtime(environment);
        is_jsx_factory
            || file.iter_comments().any(|comment| is_pragma(comment) || is_referenced_in_jsdoc(comment, name))
    }

    fn add_import(&self, section: &Section<'_>, request: &Statement) -> Vec<Edit> {
        format::Style::infer(section.file, section.environment).add_import(section, request)
    }

    fn remove_bindings(&self, file: &File, environment: &Environment<'_>, statement: &Statement) -> Vec<Edit> {
        format::Style::infer(file, environment).edit_bindings(statement, None)
    }
}

/// Returns the braces of the named bindings of the statement `node`.
fn find_braces(node: Node<'_>) -> Option<Span> {
    let mut parts = iter_named_children(node).take(1).flat_map(iter_named_children);
    parts.find(|part| matches!(part.kind(), "named_imports" | "object_pattern")).map(Node::span)
}
