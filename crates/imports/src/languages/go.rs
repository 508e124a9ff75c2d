//! Go's imports, formatted as gofmt and goimports do. A statement is one import spec.

use std::path::PathBuf;

use ast_find_edit::Edit;
use ast_find_packages::Origin;
use ast_find_semantic::{DefForm, derive_go_package_name};
use ast_find_source::Span;
use ast_find_syntax::{Node, Parser};
use bstr::ByteSlice;
use itertools::Itertools;

use crate::deletion::delete_statements;
use crate::environment::{Environment, list_directory, read_source};
use crate::file::{File, StatementReader};
use crate::lines::{
    find_trailing_end, get_line_suffix, insert_text, iter_word_offsets, measure_width, replace_span, starts_line,
};
use crate::placement::{Arrangement, insert_first_statement, insert_statement};
use crate::section::{Section, are_in_one_group};
use crate::statement::{Binding, Form, Statement, WILDCARD, find_field, iter_named_children, read_string, read_text};
use crate::syntax::ImportSyntax;

pub struct Go;

/// The packages that a compiler directive requires to be imported, even without a use.
const DIRECTIVE_PACKAGES: [(&str, &str); 2] = [("embed", "//go:embed"), ("unsafe", "//go:linkname")];

fn read_statement(node: Node<'_>, code: &[u8]) -> Option<Statement> {
    if node.kind() != "import_spec" {
        return None;
    }
    let module = read_string(find_field(node, "path")?, code);
    let alias = find_field(node, "name").map(|name| read_text(name, code)).unwrap_or_default();
    let mut binding = Binding::new(node.span(), &module, "", &alias, &derive_go_package_name(&module, code));
    if alias == "_" || alias == "." {
        binding.local.clear();
        binding.member.extend((alias == ".").then_some(WILDCARD));
    }
    let is_fixed = module == "C";
    Some(Statement { scope: 0, is_fixed, ..Statement::new(node, Form::Plain, module, vec![binding]) })
}

fn format_spec(binding: &Binding) -> String {
    format!("{} \"{}\"", binding.alias, binding.module).trim_start().to_owned()
}

fn find_list<'f>(file: &'f File, statement: &Statement) -> Option<Node<'f>> {
    file.tree.node(statement.node).parent().filter(|parent| parent.kind() == "import_spec_list")
}

fn find_declaration<'f>(file: &'f File, statement: &Statement) -> Node<'f> {
    let spec = file.tree.node(statement.node);
    spec.ancestors().find(|node| node.kind() == "import_declaration").unwrap_or(spec)
}

fn read_package_name(file: &File) -> Option<&[u8]> {
    let clause = file.tree.root().children().find(|child| child.kind() == "package_clause")?;
    Some(iter_named_children(clause).next()?.text(&file.text))
}

/// Returns whether `text` has `name` where a package-level declaration could have it.
fn may_declare_name(text: &[u8], name: &str) -> bool {
    iter_word_offsets(text, name).any(|start| {
        let before = text[..start].trim_end_with(|c| c == ' ');
        let prefixes = ["func", "var", "const", "type", "\n\t", ","];
        prefixes.iter().any(|prefix| before.ends_with(prefix.as_bytes())) && text.get(start + name.len()) != Some(&b'.')
    })
}

impl ImportSyntax for Go {
    fn get_statement_reader(&self) -> StatementReader {
        read_statement
    }

    fn complete_statement(&self, statement: &str) -> String {
        let is_spec = statement.ends_with('"') && !statement.starts_with("import");
        format!("{}{statement}\n", if is_spec { "import " } else { "" })
    }

    /// The name of a package can be inferred only from a file that uses it.
    fn adapt_request(&self, file: &File, _: &Environment<'_>, request: &Statement) -> Option<Statement> {
        let mut request = request.clone();
        if request.bindings[0].alias.is_empty() {
            request.bindings[0].local = derive_go_package_name(&request.module, &file.text).into_owned();
        }
        Some(request)
    }

    /// A package name is always followed by a dot. Other identifiers are keys of struct literals, labels and the like.
    fn can_refer_to_import(&self, node: Node<'_>, code: &[u8]) -> bool {
        code[node.span().end as usize..].trim_ascii_start().starts_with(b".")
    }

    fn find_external_declaration(&self, section: &Section<'_>, name: &str) -> Option<PathBuf> {
        let declares_name = |path: &PathBuf| {
            let source = read_source(path).filter(|source| may_declare_name(source.text(), name))?;
            let file = File::parse(&mut Parser::default(), section.file.host, source.text().to_vec(), read_statement)
                .ok()??;
            let mut defs =
                file.load_facts().defs.iter().filter(|def| def.parent.is_none() && def.form != DefForm::Method);
            let is_declared = defs.any(|def| def.name.slice(&file.text) == name.as_bytes());
            Some(is_declared && read_package_name(&file) == read_package_name(section.file))
        };
        let paths = list_directory(section.environment.directory()).filter(|path| path != section.environment.path);
        paths
            .filter(|path| path.extension().is_some_and(|it| it == "go"))
            .sorted()
            .find(|it| declares_name(it) == Some(true))
    }

    fn add_import(&self, section: &Section<'_>, request: &Statement) -> Vec<Edit> {
        let (file, spec) = (section.file, format_spec(&request.bindings[0]));
        let categorize = |statement: &Statement| match section.environment.find_origin(&statement.module) {
            Origin::Local | Origin::Relative => 2,
            Origin::External => 1,
            Origin::Stdlib => 0,
        };
        let statements: Vec<&Statement> = file.statements.iter().filter(|statement| !statement.is_fixed).collect();
        let is_in_block = |it: &&Statement| find_list(file, it).is_some() && starts_line(&file.text, it.span.start);
        let block: Vec<_> = statements.iter().copied().filter(is_in_block).collect();
        // goimports separates a project's own packages only if it is told their prefix.
        let is_separate = |pair: &[&Statement]| {
            categorize(pair[0]) + categorize(pair[1]) == 3 && !are_in_one_group(file, pair[0], pair[1])
        };
        let max_category = if block.windows(2).any(is_separate) { 2 } else { 1 };
        let arrangement = Arrangement {
            categorize: &|statement| categorize(statement).min(max_category),
            compare: &|a, b| (&a.module, &a.bindings[0].alias).cmp(&(&b.module, &b.bindings[0].alias)),
            separates_by_default: true,
            appends_if_unsorted: false,
        };
        if let Some(edit) = insert_statement(file, &block, request, &spec, &arrangement) {
            return vec![edit];
        }
        match statements[..] {
            [only] if only.is_obsolete() => vec![replace_span(only.span, spec)],
            [only] if find_list(file, only).is_none() => {
                let end = find_trailing_end(file, only.span.end).unwrap_or(only.span.end);
                let category_order = (arrangement.categorize)(only).cmp(&(arrangement.categorize)(request));
                let separator = if category_order.is_eq() { "\n\t" } else { "\n\n\t" };
                match category_order.then((arrangement.compare)(only, request)).is_le() {
                    true => {
                        vec![insert_text(only.span.start, "(\n\t"), insert_text(end, format!("{separator}{spec}\n)"))]
                    }
                    false => {
                        vec![insert_text(only.span.start, format!("(\n\t{spec}{separator}")), insert_text(end, "\n)")]
                    }
                }
            }
            [.., last] => {
                let end = find_declaration(file, last).span().end;
                vec![insert_text(find_trailing_end(file, end).unwrap_or(end), format!("\nimport {spec}"))]
            }
            [] => {
                let next =
                    section.iter_children().find(|it| !matches!(it.kind(), "package_clause" | "import_declaration"));
                vec![insert_first_statement(file, section.bounds, next, &format!("import {spec}"), 1)]
            }
        }
    }

    fn remove_statements(&self, file: &File) -> Vec<Edit> {
        let (mut spans, mut edits) = (Vec::new(), Vec::new());
        for specs in file.statements.chunk_by(|a, b| find_declaration(file, a) == find_declaration(file, b)) {
            let has_directive = |spec: &&Statement| {
                DIRECTIVE_PACKAGES
                    .iter()
                    .any(|(module, directive)| spec.module == *module && file.text.contains_str(directive))
            };
            let (blanked, removed): (Vec<_>, Vec<_>) =
                specs.iter().filter(|it| it.is_obsolete()).partition(has_directive);
            edits.extend(blanked.iter().map(|spec| replace_span(spec.span, format!("_ \"{}\"", spec.module))));
            if removed.len() == specs.len() {
                spans.push(find_declaration(file, &specs[0]).span());
            } else {
                spans.extend(removed.iter().map(|spec| spec.span));
            }
        }
        edits.extend(delete_statements(file, &spans));
        edits
    }

    /// Aligns the comments of consecutive lines.
    fn restore_layout(&self, file: &File, _: &Environment<'_>, edited: &[Span]) -> Vec<Edit> {
        let text = &file.text[..];
        let find_gap = |statement: &Statement| {
            let suffix = get_line_suffix(text, statement.span.end);
            let gap_len = (suffix.len() - suffix.trim_ascii_start().len()) as u32;
            let is_comment = suffix.trim_ascii_start().starts_with(b"/") && find_list(file, statement).is_some();
            is_comment.then_some(Span::new(statement.span.end, statement.span.end + gap_len))
        };
        let is_one_column = |a: &Statement, b: &Statement| {
            let line_count = Span::new(a.span.end, b.span.start).slice(text).find_iter("\n").count();
            line_count == 1 && find_gap(a).is_some() && find_gap(b).is_some()
        };
        let mut edits = Vec::new();
        for column in file.statements.chunk_by(is_one_column) {
            let declaration = find_declaration(file, &column[0]).span();
            if !edited.iter().any(|&span| declaration.contains(span) || declaration.overlaps(span)) {
                continue;
            }
            let measure = |statement: &Statement| measure_width(statement.span.slice(text));
            let width = column.iter().map(measure).max().unwrap_or_default();
            let gaps = column.iter().filter_map(|it| Some((find_gap(it)?, width - measure(it) + 1)));
            edits.extend(
                gaps.filter(|(gap, len)| gap.len() != *len).map(|(gap, len)| replace_span(gap, " ".repeat(len))),
            );
        }
        edits
    }
}
