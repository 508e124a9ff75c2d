//! Formats the imports of JavaScript and TypeScript as Prettier does, in the style of the file.

use std::cmp::Ordering;

use ast_find_edit::{Edit, apply_edits};
use ast_find_packages::Origin;
use ast_find_source::Span;
use ast_find_syntax::Node;
use bstr::ByteSlice;
use itertools::Itertools;

use super::specifier::normalize_specifier;
use super::{DEFAULT, find_braces};
use crate::environment::Environment;
use crate::file::File;
use crate::lines::{get_indent, get_line_prefix, measure_width, replace_span, starts_line};
use crate::list::{delete_items, insert_item, is_vertical};
use crate::ordering::{NameOrder, compare_ignoring_case, find_insertion_index, is_sorted, select_order};
use crate::placement::{Arrangement, insert_first_statement, insert_statement};
use crate::section::Section;
use crate::statement::{Binding, Form, Statement, find_child, find_field, has_comments, iter_named_children};

const DEFAULT_PRINT_WIDTH: usize = 80;
const NAME_ORDERS: [NameOrder; 2] = [compare_ignoring_case, str::cmp];

pub(super) struct Style<'a> {
    file: &'a File,
    environment: &'a Environment<'a>,
    print_width: usize,
    /// The space inside braces.
    padding: &'static str,
}

fn has_no_names(statement: &Statement) -> bool {
    statement.bindings.iter().all(|binding| binding.local.is_empty())
}

fn format_item(form: Form, binding: &Binding) -> String {
    match form {
        Form::Require if !binding.alias.is_empty() => format!("{}: {}", binding.member, binding.alias),
        Form::Plain if binding.is_partial => format!("type {}", binding.format_with_alias(&binding.member)),
        _ => binding.format_with_alias(&binding.member),
    }
}

/// Returns the more frequent of `values`, or `None` for a tie.
fn find_majority(values: impl Iterator<Item = bool>) -> Option<bool> {
    let balance: isize = values.map(|value| if value { 1 } else { -1 }).sum();
    (balance != 0).then_some(balance > 0)
}

impl<'a> Style<'a> {
    pub fn infer(file: &'a File, environment: &'a Environment<'a>) -> Style<'a> {
        let settings = &environment.settings;
        let lists = file.statements.iter().filter_map(|statement| find_braces(file.tree.node(statement.node)));
        let second_bytes = lists.map(|list| file.text[list.start as usize + 1]).filter(|&byte| byte != b'\n');
        let has_padding =
            find_majority(second_bytes.map(|byte| byte == b' ')).or(settings.find_flag(&["bracketSpacing"]));
        let print_width = settings.find_number(&["printWidth", "lineWidth", "max_line_length"]);
        let padding = if has_padding == Some(false) { "" } else { " " };
        Style { file, environment, print_width: print_width.unwrap_or(DEFAULT_PRINT_WIDTH), padding }
    }

    fn iter_import_nodes(&self) -> impl Iterator<Item = Node<'a>> {
        self.file.statements.iter().map(|statement| self.file.tree.node(statement.node))
    }

    /// Each property follows the file's imports, else the settings, else its other code, else the user's statement.
    fn infer_punctuation(&self, section: &Section<'_>, typed: &str) -> (char, &'static str) {
        let (settings, text) = (&self.environment.settings, &self.file.text[..]);
        let has_single_quotes = |root: Node<'_>| {
            let is_code_string =
                |it: &Node<'_>| it.kind() == "string" && it.parent().is_some_and(|it| it.kind() != "jsx_attribute");
            let strings = root.descendants().filter(is_code_string).filter(|it| section.bounds.contains(it.span()));
            find_majority(strings.map(|string| string.text(text).starts_with(b"'")))
        };
        let is_single = find_majority(self.iter_import_nodes().filter_map(has_single_quotes))
            .or(settings.find_flag(&["singleQuote"]))
            .or(settings.find_word(&["quoteStyle"]).map(|style| style == "single"))
            .or_else(|| has_single_quotes(self.file.tree.root()))
            .unwrap_or(typed.contains('\''));
        let is_terminated = |node: Node<'_>| node.text(text).ends_with(b";");
        let can_be_terminated = |node: &Node<'_>| {
            matches!(
                node.kind(),
                "expression_statement" | "lexical_declaration" | "variable_declaration" | "return_statement"
            ) && section.bounds.contains(node.span())
        };
        let has_semicolon = find_majority(self.iter_import_nodes().map(is_terminated))
            .or(settings.find_flag(&["semi"]))
            .or_else(|| find_majority(self.file.tree.root().descendants().filter(can_be_terminated).map(is_terminated)))
            .unwrap_or(typed.ends_with(';'));
        (if is_single { '\'' } else { '"' }, if has_semicolon { ";" } else { "" })
    }

    fn infer_indent_unit(&self, statement: &Statement) -> String {
        let (settings, text) = (&self.environment.settings, &self.file.text[..]);
        let base_len = get_indent(text, statement.span.start).len();
        let is_block =
            |node: &Node<'_>| matches!(node.kind(), "named_imports" | "statement_block" | "object" | "class_body");
        let firsts =
            self.file.tree.root().descendants().filter(is_block).filter_map(|it| iter_named_children(it).next());
        let indents =
            firsts.filter(|it| starts_line(text, it.span().start)).map(|it| get_indent(text, it.span().start));
        let unit = indents
            .filter_map(|it| Some(it.get(base_len..)?.to_owned()))
            .filter(|it| !it.is_empty())
            .min_by_key(String::len);
        unit.unwrap_or_else(|| match settings.find_flag(&["useTabs"]) {
            Some(true) => "\t".to_owned(),
            _ => " ".repeat(settings.find_number(&["tabWidth", "indentWidth", "indent_size"]).unwrap_or(2).min(16)),
        })
    }

    fn categorize(&self, statement: &Statement) -> u8 {
        match self.environment.find_origin(&statement.module) {
            _ if has_no_names(statement) => 0,
            Origin::Stdlib => 1,
            Origin::External => 2,
            Origin::Local => 3,
            Origin::Relative => 4,
        }
    }

    /// Orders by category and module, with the parent directories before the current one.
    fn compare_statements(&self, a: &Statement, b: &Statement) -> Ordering {
        let compute_key = |it: &Statement| (self.categorize(it), std::cmp::Reverse(it.module.matches("../").count()));
        match compute_key(a).cmp(&compute_key(b)) {
            // The order of imports for side effects is significant.
            Ordering::Equal if has_no_names(a) => Ordering::Equal,
            order => order.then_with(|| compare_ignoring_case(&a.module, &b.module)),
        }
    }

    fn can_merge(&self, statement: &Statement, request: &Statement) -> bool {
        let (node, added) = (self.file.tree.node(statement.node), &request.bindings[0]);
        let is_compatible = |existing: &Binding| match (statement.form, &added.member[..]) {
            (_, "") => false,
            (Form::Require, _) => find_braces(node).is_some() && !existing.member.contains('.'),
            (Form::TypeOnly, member) => member != DEFAULT && find_braces(node).is_some(),
            (_, DEFAULT) => existing.member != DEFAULT,
            _ => !existing.member.is_empty(),
        };
        normalize_specifier(&statement.module) == normalize_specifier(&request.module)
            && statement.form == request.form
            && !statement.is_fixed
            && !has_no_names(statement)
            && find_child(node, "import_require_clause").is_none()
            && statement.bindings.iter().all(is_compatible)
    }

    pub fn add_import(&self, section: &Section<'_>, request: &Statement) -> Vec<Edit> {
        let is_hoisted = request.form != Form::Require;
        let section =
            &Section { first_use: if is_hoisted { section.bounds.end } else { section.first_use }, ..*section };
        let (mut statements, binding) = (section.collect_statements(), &request.bindings[0]);
        if let Some(statement) = statements.iter().find(|statement| self.can_merge(statement, request)) {
            return self.edit_bindings(statement, Some(binding));
        }
        let (quote, semicolon) = self.infer_punctuation(section, &request.typed_text);
        let (specifier, padding) = (format!("{quote}{}{quote}", request.module), self.padding);
        let names = match &binding.member[..] {
            "" if is_hoisted => format!("* as {}", binding.local),
            "" | DEFAULT if is_hoisted || binding.member.is_empty() => binding.local.clone(),
            _ => format!("{{{padding}{}{padding}}}", format_item(request.form, binding)),
        };
        let attributes =
            request.typed_text.split_once(" with ").map(|(_, rest)| format!(" with {}", rest.trim_end_matches(';')));
        let is_var = |statement: &&Statement| statement.span.slice(&self.file.text).starts_with(b"var");
        let keyword = if !statements.is_empty() && statements.iter().all(is_var) { "var" } else { "const" };
        let code = match request.form {
            Form::Require if has_no_names(request) => format!("require({specifier})"),
            Form::Require => format!("{keyword} {names} = require({specifier})"),
            Form::TypeOnly => format!("import type {names} from {specifier}"),
            _ if has_no_names(request) => format!("import {specifier}"),
            _ => format!("import {names} from {specifier}"),
        } + if is_hoisted { attributes.as_deref().unwrap_or_default() } else { "" }
            + semicolon;
        // A file that lists its type imports last keeps them there.
        let is_type = |statement: &Statement| statement.form == Form::TypeOnly;
        let has_types_last = statements.is_sorted_by_key(|it| is_type(it)) && statements.iter().any(|it| is_type(it));
        let is_peer = |statement: &&Statement| {
            (statement.form != Form::Require) == is_hoisted
                && (!has_types_last || is_type(statement) == is_type(request))
        };
        if statements.iter().any(is_peer) {
            statements.retain(is_peer);
        }
        let arrangement = Arrangement {
            categorize: &|statement| self.categorize(statement),
            compare: &|a, b| self.compare_statements(a, b),
            separates_by_default: false,
            appends_if_unsorted: true,
        };
        vec![insert_statement(self.file, &statements, request, &code, &arrangement).unwrap_or_else(|| {
            let is_prologue = |node: &Node<'_>| {
                let is_directive =
                    node.kind() == "expression_statement" && node.first_child().is_some_and(|it| it.kind() == "string");
                is_directive || node.kind() == "hash_bang_line"
            };
            insert_first_statement(
                self.file,
                section.bounds,
                section.iter_children().find(|it| !is_prologue(it)),
                &code,
                1,
            )
        })]
    }

    /// Adds `added` to the bindings of `statement`, or else removes its obsolete bindings. May also do both.
    pub fn edit_bindings(&self, statement: &Statement, added: Option<&Binding>) -> Vec<Edit> {
        let (text, node) = (&self.file.text[..], self.file.tree.node(statement.node));
        let clause = match iter_named_children(node).next() {
            Some(first) if statement.form != Form::Require => Some(first),
            first if iter_named_children(node).count() == 1 => first.and_then(|it| find_field(it, "name")),
            _ => None,
        };
        let Some(clause) = clause else { return delete_declarators(&statement.bindings) };
        let braces = find_braces(node);
        let (named, unnamed): (Vec<&Binding>, Vec<_>) =
            statement.bindings.iter().partition(|binding| braces.is_some_and(|braces| braces.contains(binding.span)));
        let added_default = added.filter(|added| added.member == DEFAULT && statement.form != Form::Require);
        let kept = unnamed.iter().filter(|it| !it.is_obsolete).map(|it| it.span.slice(text).to_vec());
        let mut parts: Vec<Vec<u8>> =
            added_default.map(|it| it.local.clone().into_bytes()).into_iter().chain(kept).collect();
        let added_name = if added_default.is_some() { None } else { added };
        let suffix_len = (statement.span.end - clause.span().end) as usize;
        let other_width = measure_width(get_line_prefix(text, clause.span().start))
            + parts.iter().map(|part| measure_width(part) + ", ".len()).sum::<usize>()
            + suffix_len;
        let list =
            NameList { statement, braces, named: &named, added: added_name, other_width, is_alone: parts.is_empty() };
        parts.extend(self.format_list(&list));
        vec![replace_span(clause.span(), parts.join(&b", "[..]))]
    }

    fn find_name_index(&self, existing: &[&Binding], added: &Binding) -> usize {
        let lists = self
            .file
            .statements
            .iter()
            .map(|it| it.bindings.iter().map(|it| &it.member[..]).filter(|it| *it != DEFAULT).collect());
        let order = select_order(&NAME_ORDERS, &lists.collect_vec(), |order, a: &&str, b| order(a, b));
        match is_sorted(existing, |a, b| order(&a.member, &b.member)) {
            true => find_insertion_index(existing, |binding| order(&binding.member, &added.member)),
            false => existing.len(),
        }
    }

    /// Returns the new text of the braces, or `None` if no name remains.
    fn format_list(
        &self,
        &NameList { statement, braces, named, added, other_width, is_alone }: &NameList<'_>,
    ) -> Option<Vec<u8>> {
        let text = &self.file.text[..];
        let kept: Vec<&Binding> = named.iter().copied().filter(|binding| !binding.is_obsolete).collect();
        let mut items: Vec<String> = kept.iter().map(|it| it.span.slice(text).to_str_lossy().into_owned()).collect();
        if let Some(added) = added {
            items.insert(self.find_name_index(&kept, added), format_item(statement.form, added));
        }
        let padding = match braces.map(|braces| text[braces.start as usize + 1]) {
            Some(b' ') => " ",
            Some(b'\n') | None => self.padding,
            Some(_) => "",
        };
        let inline = format!("{{{padding}{}{padding}}}", items.first().map(|_| items.join(", "))?);
        let never_breaks =
            is_alone && statement.form != Form::Require && items.len() == 1 && !items[0].contains(" as ");
        let fits = other_width + measure_width(&inline) <= self.print_width || never_breaks;
        let spans: Vec<Span> = named.iter().map(|binding| binding.span).collect();
        if let Some(braces) = braces.filter(|_| !spans.is_empty()) {
            let is_multiline = braces.slice(text).contains(&b'\n');
            let old_names = spans.iter().map(|span| span.len() + ", ".len()).sum::<usize>() + 2 * padding.len();
            let old_width = measure_width(get_line_prefix(text, braces.start))
                + old_names
                + (statement.span.end - braces.end) as usize;
            // A list that Prettier would have formatted differently keeps its layout.
            let is_formatted = is_multiline == (old_width > self.print_width) || (spans.len() == 1 && !is_multiline);
            let keeps_lines = is_multiline && !(fits && is_formatted && is_vertical(text, &spans));
            if keeps_lines || !is_formatted || has_comments(self.file.tree.node(statement.node)) {
                let mut edits = match added {
                    Some(added) => insert_item(
                        text,
                        &spans,
                        self.find_name_index(named, added),
                        &format_item(statement.form, added),
                    ),
                    None => delete_items(text, &named.iter().map(|it| (it.span, it.is_obsolete)).collect_vec()),
                };
                edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
                edits
                    .iter_mut()
                    .for_each(|it| it.span = Span::new(it.span.start - braces.start, it.span.end - braces.start));
                return Some(apply_edits(braces.slice(text), &edits));
            }
        }
        if fits {
            return Some(inline.into_bytes());
        }
        let (indent, unit) = (get_indent(text, statement.span.start), self.infer_indent_unit(statement));
        let has_trailing_comma =
            self.environment.settings.find_word(&["trailingComma", "trailingCommas"]) != Some("none");
        let lines = items.iter().map(|item| format!("{indent}{unit}{item}")).join(",\n");
        Some(format!("{{\n{lines}{}\n{indent}}}", if has_trailing_comma { "," } else { "" }).into_bytes())
    }
}

/// The named bindings of a statement that is being edited.
struct NameList<'a> {
    statement: &'a Statement,
    braces: Option<Span>,
    named: &'a [&'a Binding],
    added: Option<&'a Binding>,
    /// The width of the rest of the statement, if it is on one line.
    other_width: usize,
    /// Whether the statement has no default import beside the list.
    is_alone: bool,
}

/// Deletes the obsolete declarators of `var a = require("a"), b = require("b")`.
fn delete_declarators(bindings: &[Binding]) -> Vec<Edit> {
    let first_kept = bindings.iter().position(|binding| !binding.is_obsolete).unwrap_or_default();
    let leading = Span::new(bindings[0].span.start, bindings[first_kept].span.start);
    let pairs = bindings[first_kept..].windows(2).filter(|pair| pair[1].is_obsolete);
    let spans = std::iter::once(leading).chain(pairs.map(|pair| Span::new(pair[0].span.end, pair[1].span.end)));
    spans.filter(|span| !span.is_empty()).map(|span| replace_span(span, "")).collect()
}
