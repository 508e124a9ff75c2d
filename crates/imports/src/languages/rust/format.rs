//! Adds names to Rust's `use` declarations, with the granularity and the order that the file has.

use ast_find_edit::Edit;
use ast_find_packages::Origin;
use ast_find_source::Span;
use ast_find_syntax::Node;
use itertools::Itertools;

use super::use_tree::{UseTree, compare_as_versions, compare_by_case, compare_sort_keys};
use crate::environment::Environment;
use crate::file::File;
use crate::lines::{get_indent, get_line_prefix, measure_width, replace_span};
use crate::list::{delete_items, is_vertical};
use crate::ordering::{NameOrder, select_order};
use crate::placement::{Arrangement, insert_first_statement, insert_statement};
use crate::section::{Section, are_in_one_group};
use crate::statement::{Binding, Statement, find_field, has_comments};
use crate::syntax::is_edited;

const DEFAULT_MAX_WIDTH: usize = 100;

/// How many names one declaration imports, as in rustfmt's `imports_granularity`.
#[derive(Clone, Copy, PartialEq)]
enum Granularity {
    Item,
    Module,
    Crate,
}

pub(super) struct Style<'a> {
    file: &'a File,
    environment: &'a Environment<'a>,
    order: NameOrder,
}

fn split_path(binding: &Binding) -> Vec<String> {
    binding.module.split_terminator("::").chain([&binding.member[..]]).map(str::to_owned).collect()
}

fn collect_sibling_keys(tree: &UseTree, sequences: &mut Vec<Vec<String>>) {
    sequences.push(tree.get_items().iter().map(UseTree::format_sort_key).collect());
    tree.get_items().iter().for_each(|item| collect_sibling_keys(item, sequences));
}

fn parse_tree(file: &File, statement: &Statement) -> Option<UseTree> {
    UseTree::parse(find_field(file.tree.node(statement.node), "argument")?, file.code())
}

/// Returns the edits that delete the obsolete leaves of `tree` and keep its layout, or `None` if no leaf remains.
fn delete_leaves(text: &[u8], tree: &UseTree, is_obsolete: &dyn Fn(Span) -> bool) -> Option<Vec<Edit>> {
    let Some(items) = &tree.list else { return (!is_obsolete(tree.span)).then(Vec::new) };
    let results: Vec<_> = items.iter().map(|item| delete_leaves(text, item, is_obsolete)).collect();
    let flags = items.iter().zip(&results).map(|(item, edits)| (item.span, edits.is_none())).collect_vec();
    let remains = results.iter().any(Option::is_some);
    remains.then(|| delete_items(text, &flags).into_iter().chain(results.into_iter().flatten().flatten()).collect())
}

/// Returns the order of the project's style edition, or else that of the statements that are not `edited`.
pub(super) fn infer_order(file: &File, environment: &Environment<'_>, edited: &[Span]) -> NameOrder {
    let settings = &environment.settings;
    if let Some(edition) = settings.find_number(&["style_edition"]).or(settings.find_number(&["edition"])) {
        return if edition >= 2024 { compare_as_versions } else { compare_by_case };
    }
    let groups = file.statements.chunk_by(|a, b| are_in_one_group(file, a, b));
    let collect_keys =
        |group: &[Statement]| group.iter().filter(|it| !is_edited(it, edited)).map(|it| it.module.clone()).collect();
    let mut sequences = groups.map(collect_keys).collect_vec();
    file.statements
        .iter()
        .filter_map(|it| parse_tree(file, it))
        .for_each(|it| collect_sibling_keys(&it, &mut sequences));
    let orders: [NameOrder; 2] = [compare_by_case, compare_as_versions];
    select_order(&orders, &sequences, |order, a, b| compare_sort_keys(order, a, b))
}

impl<'a> Style<'a> {
    pub fn infer(file: &'a File, environment: &'a Environment<'a>) -> Style<'a> {
        Style { file, environment, order: infer_order(file, environment, &[]) }
    }

    fn infer_granularity(&self) -> Granularity {
        let statements = || self.file.statements.iter().filter(|statement| !statement.is_fixed);
        let has_paths_in_list =
            |tree: UseTree| tree.get_items().iter().any(|it| it.path.len() > 1 || it.list.is_some());
        let is_repeated = |(a, b): (&Statement, &Statement)| {
            let [first, second] = [&a.bindings[0], &b.bindings[0]];
            first.module == second.module
                && first.module.contains("::")
                && !first.is_wildcard()
                && !second.is_wildcard()
        };
        match self.environment.settings.find_word(&["imports_granularity"]) {
            Some("Item") => Granularity::Item,
            Some("Crate") => Granularity::Crate,
            Some("Module") => Granularity::Module,
            _ if statements().filter_map(|it| parse_tree(self.file, it)).any(has_paths_in_list) => Granularity::Crate,
            _ if statements().all(|it| it.bindings.len() == 1) && statements().tuple_windows().any(is_repeated) => {
                Granularity::Item
            }
            _ => Granularity::Module,
        }
    }

    fn categorize(&self, statement: &Statement) -> u8 {
        let root = statement.module.split(' ').next().unwrap_or_default();
        match self.environment.find_origin(root) {
            _ if matches!(root, "crate" | "self" | "super") => 2,
            Origin::Stdlib => 0,
            _ => 1,
        }
    }

    /// Returns the number of segments that `path` would share with `tree`, if it may be merged into `tree`.
    fn measure_shared_prefix(tree: &UseTree, path: &[String], granularity: Granularity) -> Option<usize> {
        let common_len = tree.path.iter().zip(path).take_while(|(a, b)| a == b).count();
        let is_type = |path: &[String]| path.last().is_some_and(|name| name.starts_with(char::is_uppercase));
        let is_sibling = match &tree.list {
            Some(_) => common_len == tree.path.len() && path.len() <= common_len + 1,
            // `use std::fs;` and `use std::io;` are usually kept apart.
            None => {
                common_len + 1 == path.len()
                    && path.len() == tree.path.len()
                    && tree.path[common_len] != "*"
                    && (common_len > 1 || is_type(path) || is_type(&tree.path) || path[0] != "std")
            }
        };
        match granularity {
            _ if common_len == 0 || path[0].is_empty() => None,
            Granularity::Item => None,
            Granularity::Module => is_sibling.then_some(common_len),
            Granularity::Crate => {
                (is_sibling || (tree.list.is_some() && common_len == tree.path.len())).then_some(common_len)
            }
        }
    }

    pub fn add_import(&self, section: &Section<'_>, request: &Statement) -> Vec<Edit> {
        let section = &Section { first_use: section.bounds.end, ..*section };
        let (file, binding, granularity) = (self.file, &request.bindings[0], self.infer_granularity());
        let (all_statements, path) = (section.collect_statements(), split_path(binding));
        let is_plain = |it: &&Statement| !it.is_fixed && it.span == file.tree.node(it.node).span();
        let candidates = all_statements.iter().copied().filter(is_plain).filter_map(|statement| {
            let tree = parse_tree(file, statement).filter(|_| !has_comments(file.tree.node(statement.node)))?;
            Some((Style::measure_shared_prefix(&tree, &path, granularity)?, statement, tree))
        });
        if let Some((_, statement, mut tree)) =
            candidates.max_by_key(|candidate| candidate.0).filter(|_| !request.is_fixed)
        {
            let (span, layout) = (tree.span, tree.clone());
            tree.insert_leaf(&path, &binding.alias, granularity == Granularity::Crate, self.order);
            return vec![replace_span(span, self.format_tree(statement, tree, &layout))];
        }
        let leaf = UseTree::new_leaf(&path, &binding.alias);
        let new = Statement { module: leaf.format_sort_key(), ..request.clone() };
        let visibility = request.typed_text.split("use ").next().filter(|it| it.starts_with("pub")).unwrap_or_default();
        let code = format!("{visibility}use {};", leaf.format_code("", 0, 0));
        let arrangement = Arrangement {
            categorize: &|statement| self.categorize(statement),
            compare: &|a, b| compare_sort_keys(self.order, &a.module, &b.module),
            separates_by_default: false,
            appends_if_unsorted: false,
        };
        // A group of re-exports is separate from the imports.
        let groups = all_statements.chunk_by(|a, b| are_in_one_group(file, a, b));
        let statements = groups
            .filter(|group| group.iter().any(|it| it.is_fixed == request.is_fixed))
            .flatten()
            .copied()
            .collect_vec();
        vec![insert_statement(file, &statements, &new, &code, &arrangement).unwrap_or_else(|| {
            let is_prologue = |node: &Node<'_>| {
                matches!(node.kind(), "inner_attribute_item" | "extern_crate_declaration" | "shebang")
            };
            let prologue_end = section.iter_children().filter(is_prologue).last().map_or(0, |node| node.span().end);
            let next = section.iter_children().find(|child| child.span().start >= prologue_end);
            insert_first_statement(file, section.bounds, next, &code, 1)
        })]
    }

    /// Formats `tree` without the obsolete bindings of `statement`, whose current tree is `old_tree`.
    fn format_tree(&self, statement: &Statement, mut tree: UseTree, old_tree: &UseTree) -> String {
        let text = &self.file.text[..];
        tree.remove_leaves(&|span| statement.bindings.iter().any(|it| it.span == span && it.is_obsolete), self.order);
        let indent = get_indent(text, statement.span.start);
        let max_width = self.environment.settings.find_number(&["max_width"]).unwrap_or(DEFAULT_MAX_WIDTH);
        let available_width =
            max_width.saturating_sub(measure_width(get_line_prefix(text, old_tree.span.start)) + ";".len());
        let is_formatted =
            old_tree.format_code(&indent, available_width, max_width).as_bytes() == old_tree.span.slice(text);
        let spans = old_tree.get_items().iter().map(|item| item.span).collect_vec();
        match !is_formatted && is_vertical(text, &spans) {
            true => tree.format_code(&indent, 0, 0),
            false => tree.format_code(&indent, available_width, max_width),
        }
    }

    pub fn remove_bindings(&self, statement: &Statement) -> Vec<Edit> {
        let Some(tree) = parse_tree(self.file, statement) else { return Vec::new() };
        if has_comments(self.file.tree.node(statement.node)) {
            let is_obsolete = |span| statement.bindings.iter().any(|it| it.span == span && it.is_obsolete);
            return delete_leaves(&self.file.text, &tree, &is_obsolete).unwrap_or_default();
        }
        vec![replace_span(tree.span, self.format_tree(statement, tree.clone(), &tree))]
    }
}
