//! Python's imports: how they are read, and when a name has to stay.

mod format;

use ast_find_edit::Edit;
use ast_find_packages::Origin;
use ast_find_source::{Span, is_identifier_byte};
use ast_find_syntax::Node;
use bstr::ByteSlice;
use itertools::Itertools;

use crate::deletion::delete_statements;
use crate::environment::Environment;
use crate::file::{File, StatementReader};
use crate::lines::{contains_word, get_line_suffix, replace_span};
use crate::placement::restore_order;
use crate::section::Section;
use crate::statement::{Binding, Form, Statement, WILDCARD, find_child, find_field, iter_named_children, join_tokens};
use crate::syntax::{Availability, ImportSyntax, UnusedBinding, is_edited};

pub struct Python;

fn is_type_checking_block(block: Node<'_>, code: &[u8]) -> bool {
    let condition = block.parent().filter(|it| it.kind() == "if_statement").and_then(|it| find_field(it, "condition"));
    let is_flag = |text: &[u8]| text == b"TYPE_CHECKING" || text.ends_with(b".TYPE_CHECKING");
    block.kind() == "block" && condition.is_some_and(|condition| is_flag(condition.text(code)))
}

fn read_statement(node: Node<'_>, code: &[u8]) -> Option<Statement> {
    let from_module = match node.kind() {
        "import_statement" => None,
        "import_from_statement" => Some(join_tokens(find_field(node, "module_name")?, code)),
        "future_import_statement" => Some("__future__".to_owned()),
        _ => return None,
    };
    let is_scope = |node: &Node<'_>| matches!(node.kind(), "function_definition" | "class_definition" | "module");
    let (scope, blocks) = (node.ancestors().find(is_scope)?, || node.ancestors().take_while(|it| !is_scope(it)));
    let read_binding = |item: Node<'_>| {
        let name = join_tokens(find_field(item, "name").unwrap_or(item), code);
        let alias = find_field(item, "alias").map(|alias| join_tokens(alias, code)).unwrap_or_default();
        let binding = match &from_module {
            Some(module) => Binding::new(item.span(), module, &name, &alias, name.trim_start_matches(WILDCARD)),
            None => Binding::new(item.span(), &name, "", &alias, name.split('.').next().unwrap_or_default()),
        };
        Binding { is_partial: blocks().any(|block| is_type_checking_block(block, code)), ..binding }
    };
    let items = node.children().filter(|child| child.field() == Some("name") || child.kind() == "wildcard_import");
    let bindings: Vec<_> = items.map(read_binding).collect();
    let form = if from_module.is_some() { Form::From } else { Form::Plain };
    let module = bindings.first()?.module.clone();
    // An import in a class is an attribute, and one in a `try` tests whether the module is installed.
    let is_fixed = scope.kind() == "class_definition"
        || blocks().any(|block| block.kind() == "try_statement")
        || module == "__future__";
    Some(Statement { scope: scope.id(), is_fixed, ..Statement::new(node, form, module, bindings) })
}

/// Returns whether `comment` suppresses the warning about an unused import.
fn allows_unused_import(comment: &[u8]) -> bool {
    let comment = comment.to_ascii_lowercase();
    let is_general = |(_, rest): (&[u8], &[u8])| !rest.trim_ascii_start().starts_with(b":");
    comment.split_once_str("noqa").is_some_and(is_general)
        || comment.contains_str("f401")
        || comment.contains_str("unused-import")
}

fn is_reexported(&UnusedBinding { file, environment, statement, binding, .. }: &UnusedBinding<'_>) -> bool {
    let imported_name = if binding.member.is_empty() { &binding.module } else { &binding.member };
    let is_package_api = environment.path.file_stem().is_some_and(|stem| stem == "__init__")
        && statement.scope == file.tree.root().id()
        && !binding.local.starts_with('_')
        && matches!(environment.find_origin(&binding.module), Origin::Relative | Origin::Local);
    let get_comment = |offset: u32| get_line_suffix(&file.text, offset).split_once_str("#").unwrap_or_default().1;
    binding.alias == *imported_name
        || is_package_api
        || [statement.span.start, binding.span.end].into_iter().any(|offset| allows_unused_import(get_comment(offset)))
}

impl ImportSyntax for Python {
    fn get_statement_reader(&self) -> StatementReader {
        read_statement
    }

    fn get_settings_file_names(&self) -> &'static [&'static str] {
        &[".ruff.toml", "ruff.toml", ".isort.cfg", "pyproject.toml", "setup.cfg", "tox.ini"]
    }

    fn identify_target(&self, environment: &Environment<'_>, binding: &Binding) -> (String, String) {
        let path = match (&binding.member[..], binding.module.ends_with('.')) {
            ("", _) if binding.alias.is_empty() => binding.local.clone(),
            ("", _) | (_, true) => format!("{}{}", binding.module, binding.member),
            (member, false) => format!("{}.{member}", binding.module),
        };
        (environment.resolver.qualify_relative_name(&path).unwrap_or(path), String::new())
    }

    fn satisfies_request(&self, existing: &Binding, request: &Binding) -> bool {
        let is_submodule_import = request.member.is_empty() && request.alias.is_empty();
        !existing.is_partial && (!is_submodule_import || existing.module == request.module)
    }

    fn find_availability(&self, section: &Section<'_>, request: &Statement) -> Availability {
        let is_wildcard =
            |statement: &&Statement| statement.module == request.module && statement.bindings[0].is_wildcard();
        match request.form == Form::From && section.collect_statements().iter().any(is_wildcard) {
            true => Availability::Equivalent,
            false => Availability::Missing,
        }
    }

    fn is_executed_in_order(&self, _statement: &Statement) -> bool {
        true
    }

    /// `import a.b` and `import a.c` both declare `a`. A use depends on the one that is its longest prefix.
    fn select_own_uses(&self, file: &File, binding: &Binding, mut uses: Vec<u32>) -> Vec<u32> {
        let bindings = file.statements.iter().flat_map(|statement| &statement.bindings);
        let is_package_import =
            |it: &&Binding| it.local == binding.local && it.member.is_empty() && it.alias.is_empty();
        let modules: Vec<&str> = bindings.filter(is_package_import).map(|it| &it.module[..]).collect();
        if modules.len() > 1 && is_package_import(&binding) {
            uses.retain(|&offset| {
                let rest = |module: &str| file.code()[offset as usize..].strip_prefix(module.as_bytes());
                let is_prefix =
                    |it: &&&str| rest(it).is_some_and(|it| !it.first().is_some_and(|&it| is_identifier_byte(it)));
                modules.iter().filter(is_prefix).max_by_key(|it| it.len()).is_none_or(|it| *it == binding.module)
            });
        }
        uses
    }

    fn has_implicit_use(&self, context: &UnusedBinding<'_>) -> bool {
        let (file, name) = (context.file, &context.binding.local[..]);
        let mentions_name = |node: Node<'_>| {
            let text = node.text(&file.text);
            let is_example = |line: &[u8]| line.trim_ascii_start().starts_with(b">>>") && contains_word(line, name);
            let is_export_list = || {
                let top_level = node.ancestors().take_while(|it| it.kind() != "module" && it.kind() != "block").last();
                top_level.is_some_and(|statement| statement.text(&file.text).starts_with(b"__all__"))
            };
            match node.kind() {
                "comment" => text.starts_with(b"# type:") && !text.contains_str("ignore") && contains_word(text, name),
                "global_statement" | "nonlocal_statement" => contains_word(text, name),
                "string" => contains_word(text, name) && (is_export_list() || text.lines().any(is_example)),
                _ => false,
            }
        };
        is_reexported(context) || file.tree.root().descendants().any(mentions_name)
    }

    fn add_import(&self, section: &Section<'_>, request: &Statement) -> Vec<Edit> {
        format::Style::infer(section.file, section.environment).add_import(section, request)
    }

    fn remove_bindings(&self, file: &File, environment: &Environment<'_>, statement: &Statement) -> Vec<Edit> {
        format::Style::infer(file, environment).edit_names(statement, None)
    }

    /// A block that would become empty gets a `pass`, or is removed with its `if TYPE_CHECKING`.
    fn remove_statements(&self, file: &File) -> Vec<Edit> {
        let (mut spans, mut edits) = (Vec::new(), Vec::new());
        let obsolete = file.statements.iter().filter(|statement| statement.is_obsolete());
        for (_, statements) in obsolete.into_group_map_by(|it| file.tree.node(it.node).parent().map(Node::id)) {
            let Some(block) = file.tree.node(statements[0].node).parent() else { continue };
            let is_emptied = block.kind() == "block" && iter_named_children(block).count() == statements.len();
            let has_other_branch = |it: &Node<'_>| find_field(*it, "alternative").is_some();
            let is_only_child = |it: &Node<'_>| {
                it.parent().is_some_and(|it| it.kind() == "block" && iter_named_children(it).count() == 1)
            };
            match block.parent().filter(|parent| !has_other_branch(parent) && !is_only_child(parent)) {
                Some(guard) if is_emptied && is_type_checking_block(block, file.code()) => spans.push(guard.span()),
                _ => {
                    edits.extend(is_emptied.then(|| replace_span(statements[0].span, "pass")));
                    spans.extend(statements.iter().skip(is_emptied.into()).map(|statement| statement.span));
                }
            }
        }
        spans.sort_unstable();
        edits.extend(delete_statements(file, &spans));
        edits
    }

    fn restore_layout(&self, file: &File, environment: &Environment<'_>, edited: &[Span]) -> Vec<Edit> {
        let style = format::Style::infer(file, environment);
        // Only the order of statements from one module depends on their names.
        let has_sibling =
            |statement: &Statement| file.statements.iter().filter(|it| it.module == statement.module).count() > 1;
        let may_move = |statement: &Statement| is_edited(statement, edited) && has_sibling(statement);
        restore_order(file, &may_move, &|a, b| style.compare_statements(a, b))
    }
}

/// Returns the parentheses of the names of `statement`, if it has any.
fn find_parentheses(node: Node<'_>) -> Option<Span> {
    Some(find_child(node, "(")?.span().cover(find_child(node, ")")?.span()))
}
