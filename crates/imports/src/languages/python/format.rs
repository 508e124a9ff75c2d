//! Formats Python's imports as Ruff and isort do, with the options that the settings or the file show.

use std::cmp::{Ordering, Reverse};

use ast_find_edit::Edit;
use ast_find_packages::Origin;
use ast_find_source::Span;
use bstr::ByteSlice;
use itertools::Itertools;

use super::find_parentheses;
use crate::environment::Environment;
use crate::file::File;
use crate::lines::{get_indent, get_line_prefix, get_line_suffix, measure_width, replace_span};
use crate::list::{delete_items, fill_lines, insert_item, is_vertical};
use crate::ordering::{NameOrder, compare_ignoring_case, find_insertion_index, select_order};
use crate::placement::{Arrangement, insert_first_statement, insert_statement};
use crate::section::{Section, are_in_one_group};
use crate::statement::{Binding, Form, Statement, find_child, has_comments};

const DEFAULT_LINE_LENGTH: usize = 88;
const INDENT: &str = "    ";

pub(super) struct Style<'a> {
    file: &'a File,
    environment: &'a Environment<'a>,
    line_length: usize,
    name_order: NameOrder,
    /// Whether `import a` precedes every `from` import of its group.
    sorts_by_form: bool,
}

/// Orders constants, then classes, then other names.
fn compare_by_type(a: &str, b: &str) -> Ordering {
    let rank = |name: &str| match name.starts_with(char::is_uppercase) {
        _ if name == "*" => 0,
        _ if name.len() > 1 && name.contains(char::is_uppercase) && !name.contains(char::is_lowercase) => 1,
        true => 2,
        false => 3,
    };
    rank(a).cmp(&rank(b)).then_with(|| compare_ignoring_case(a, b))
}

fn compare_modules(sorts_by_form: bool, a: &Statement, b: &Statement) -> Ordering {
    let compute_key = |statement: &Statement| {
        let dot_count = statement.module.len() - statement.module.trim_start_matches('.').len();
        (sorts_by_form && statement.form == Form::From, dot_count > 0, Reverse(dot_count))
    };
    let by_name = || compare_ignoring_case(&a.module, &b.module).then(a.form.cmp(&b.form));
    compute_key(a).cmp(&compute_key(b)).then_with(by_name)
}

fn get_name(binding: &Binding) -> &str {
    if binding.member.is_empty() { &binding.module } else { &binding.member }
}

fn format_name(binding: &Binding) -> String {
    binding.format_with_alias(get_name(binding))
}

fn format_vertically(names: &[String], indent: &str, comment: &str) -> String {
    format!("({comment}\n{}{indent})", names.iter().map(|name| format!("{indent}{INDENT}{name},\n")).join(""))
}

impl<'a> Style<'a> {
    pub fn infer(file: &'a File, environment: &'a Environment<'a>) -> Style<'a> {
        let settings = &environment.settings;
        let mut name_orders: [NameOrder; 3] = [compare_by_type, compare_ignoring_case, str::cmp];
        if settings.find_flag(&["order-by-type", "order_by_type"]) == Some(false) {
            name_orders.swap(0, 1);
        }
        let runs = file.statements.chunk_by(|a, b| a.module == b.module && a.bindings.len() + b.bindings.len() == 2);
        let names = runs.map(|run| run.iter().flat_map(|it| &it.bindings).map(|it| &it.member[..]).collect());
        let groups = file.statements.chunk_by(|a, b| are_in_one_group(file, a, b)).map(Vec::from_iter);
        let mixes_forms =
            settings.find_flag(&["force-sort-within-sections", "force_sort_within_sections"]) == Some(true);
        Style {
            file,
            environment,
            line_length: settings.find_number(&["line-length", "line_length"]).unwrap_or(DEFAULT_LINE_LENGTH),
            name_order: select_order(&name_orders, &names.collect_vec(), |order, a: &&str, b| order(a, b)),
            sorts_by_form: select_order(&[!mixes_forms, mixes_forms], &groups.collect_vec(), |it, a, b| {
                compare_modules(it, a, b)
            }),
        }
    }

    fn categorize(&self, statement: &Statement) -> u8 {
        let package = statement.module.split('.').next().unwrap_or_default();
        let is_listed = |keys: [&str; 2]| self.environment.settings.has_list_item(&keys, package);
        match self.environment.find_origin(&statement.module) {
            _ if package == "__future__" => 0,
            Origin::Relative => 4,
            _ if is_listed(["known-first-party", "known_first_party"]) => 3,
            _ if is_listed(["known-third-party", "known_third_party"]) => 2,
            Origin::Stdlib => 1,
            Origin::External => 2,
            Origin::Local => 3,
        }
    }

    fn compare_bindings(&self, a: &Binding, b: &Binding) -> Ordering {
        (self.name_order)(get_name(a), get_name(b)).then_with(|| compare_ignoring_case(&a.alias, &b.alias))
    }

    pub fn compare_statements(&self, a: &Statement, b: &Statement) -> Ordering {
        (self.categorize(a).cmp(&self.categorize(b)))
            .then_with(|| compare_modules(self.sorts_by_form, a, b))
            .then_with(|| self.compare_bindings(&a.bindings[0], &b.bindings[0]))
    }

    /// Returns the statement to which the name of `request` is added.
    fn find_merge_target(&self, statements: &[&'a Statement], request: &Statement) -> Option<&'a Statement> {
        let settings = &self.environment.settings;
        let from_imports = || self.file.statements.iter().filter(|statement| statement.form == Form::From);
        let is_plain = |binding: &Binding| binding.alias.is_empty() && !binding.is_wildcard();
        let has_one_name_per_line =
            settings.find_flag(&["force-single-line", "force_single_line"]).unwrap_or_else(|| {
                let is_repeated = |(a, b): (&Statement, &Statement)| {
                    a.module == b.module
                        && is_plain(&a.bindings[0])
                        && is_plain(&b.bindings[0])
                        && are_in_one_group(self.file, a, b)
                };
                from_imports().all(|it| it.bindings.len() == 1) && from_imports().tuple_windows().any(is_repeated)
            });
        let combines_aliases = settings.find_flag(&["combine-as-imports", "combine_as_imports"]) == Some(true)
            || from_imports().any(|it| it.bindings.len() > 1 && !it.bindings.iter().all(is_plain));
        let is_combinable = |binding: &Binding| is_plain(binding) || (combines_aliases && !binding.is_wildcard());
        if request.form != Form::From || has_one_name_per_line || !is_combinable(&request.bindings[0]) {
            return None;
        }
        let is_target = |statement: &&Statement| {
            statement.form == Form::From
                && statement.module == request.module
                && statement.bindings.iter().all(is_combinable)
        };
        statements.iter().copied().find(is_target)
    }

    pub fn add_import(&self, section: &Section<'a>, request: &Statement) -> Vec<Edit> {
        let (statements, binding) = (section.collect_statements(), &request.bindings[0]);
        if let Some(statement) = self.find_merge_target(&statements, request) {
            return self.edit_names(statement, Some(binding));
        }
        let head =
            if request.form == Form::From { format!("from {} import ", request.module) } else { "import ".into() };
        let mut code = format!("{head}{}", format_name(binding));
        if request.form == Form::From && !binding.is_wildcard() && measure_width(&code) > self.line_length {
            code = head + &format_vertically(&[format_name(binding)], "", "");
        }
        let is_docstring = |node: &ast_find_syntax::Node<'_>| {
            let value = if node.kind() == "expression_statement" { node.first_child() } else { Some(*node) };
            value.is_some_and(|value| matches!(value.kind(), "string" | "concatenated_string"))
        };
        let mut children = section.iter_children().peekable();
        children.next_if(is_docstring);
        let next = children.next();
        let arrangement = Arrangement {
            categorize: &|statement| self.categorize(statement),
            compare: &|a, b| self.compare_statements(a, b),
            separates_by_default: true,
            appends_if_unsorted: false,
        };
        let must_be_first =
            request.module == "__future__" && statements.first().map(|it| it.node) != next.map(|it| it.id());
        let statements = if must_be_first { &[] } else { &statements[..] };
        vec![insert_statement(self.file, statements, request, &code, &arrangement).unwrap_or_else(|| {
            let is_definition = next.is_some_and(|next| next.kind().ends_with("_definition"));
            let blank_line_count = if is_definition && !self.environment.has_extension("pyi") { 2 } else { 1 };
            insert_first_statement(self.file, section.bounds, next, &code, blank_line_count)
        })]
    }

    /// Adds `added` to the names of `statement`, or else removes its obsolete names. May also do both.
    pub fn edit_names(&self, statement: &Statement, added: Option<&Binding>) -> Vec<Edit> {
        let (text, node, bindings) = (&self.file.text[..], self.file.tree.node(statement.node), &statement.bindings);
        let items: Vec<Span> = bindings.iter().map(|binding| binding.span).collect();
        let (first, last, parentheses) = (items[0], items[items.len() - 1], find_parentheses(node));
        let list = parentheses.unwrap_or(first.cover(last));
        if parentheses.is_some() && (has_comments(node) || is_vertical(text, &items)) {
            return match added {
                Some(added) => {
                    let index = find_insertion_index(bindings, |binding| self.compare_bindings(binding, added));
                    insert_item(text, &items, index, &format_name(added))
                }
                None => delete_items(text, &bindings.iter().map(|it| (it.span, it.is_obsolete)).collect_vec()),
            };
        }
        let mut kept: Vec<&Binding> = bindings.iter().filter(|binding| !binding.is_obsolete).collect();
        if let Some(added) = added {
            kept.insert(find_insertion_index(&kept, |binding| self.compare_bindings(binding, added)), added);
        }
        let names: Vec<String> = kept.into_iter().map(format_name).collect();
        let prefix_width = measure_width(get_line_prefix(text, list.start));
        let fits = |list: &[u8]| prefix_width + measure_width(list) <= self.line_length;
        let was_too_long = !list.slice(text).contains(&b'\n') && !fits(list.slice(text));
        if statement.form == Form::Plain || was_too_long || fits(names.join(", ").as_bytes()) {
            return vec![replace_span(list, names.join(", "))];
        }
        if parentheses.is_some() && list.slice(text).contains(&b'\n') {
            let first_column = measure_width(get_line_prefix(text, first.start));
            let lines = fill_lines(&names, first_column, &get_indent(text, last.start), self.line_length);
            return vec![replace_span(first.cover(last), lines)];
        }
        // A comment such as `# noqa` applies to the first line of a statement.
        let suffix = get_line_suffix(text, list.end);
        let comment =
            if suffix.trim_ascii_start().starts_with(b"#") { suffix.to_str().unwrap_or_default() } else { "" };
        let keyword_end = find_child(node, "import").map_or(list.start, |keyword| keyword.span().end);
        let list_text = format_vertically(&names, &get_indent(text, statement.span.start), comment);
        vec![replace_span(Span::new(keyword_end, list.end + comment.len() as u32), format!(" {list_text}"))]
    }
}
