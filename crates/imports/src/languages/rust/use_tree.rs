//! The tree of a `use` declaration, ordered and formatted as rustfmt does.

use std::cmp::Ordering;

use ast_find_source::Span;
use ast_find_syntax::Node;
use itertools::Itertools;

use crate::lines::measure_width;
use crate::ordering::{NameOrder, compare_naturally, find_insertion_index};
use crate::statement::{find_field, iter_named_children, join_tokens};

/// A declaration with more deeply nested lists is not edited.
const MAX_DEPTH: usize = 32;
pub(super) const INDENT: &str = "    ";

#[derive(Clone)]
pub(super) struct UseTree {
    pub span: Span,
    /// The segments, of which the first is empty in a path that starts with `::`.
    pub path: Vec<String>,
    pub alias: String,
    pub list: Option<Vec<UseTree>>,
}

/// The order of the style editions up to 2021: snake case, camel case, then upper case.
pub(super) fn compare_by_case(a: &str, b: &str) -> Ordering {
    let is_constant = |name: &str| name.chars().all(|c| c.is_uppercase() || c == '_' || c.is_numeric());
    let rank = |name: &str| if is_constant(name) { 2 } else { u8::from(name.starts_with(char::is_uppercase)) };
    (rank(a), a).cmp(&(rank(b), b))
}

/// The order of the style edition 2024.
pub(super) fn compare_as_versions(a: &str, b: &str) -> Ordering {
    let [a, b] = [a, b].map(|name| name.trim_start_matches("r#"));
    compare_naturally(a, b, |c| if c == '_' { 0 } else { c.into() }).then_with(|| a.cmp(b))
}

/// Compares two trees by their [`UseTree::format_sort_key`].
pub(super) fn compare_sort_keys(order: NameOrder, a: &str, b: &str) -> Ordering {
    let rank = |token: &str| {
        ["}", ",", "self", "super", "crate"].iter().position(|it| *it == token).unwrap_or(match token {
            "*" => 6,
            "{" => 7,
            _ => 5,
        })
    };
    let pairs = a.split(' ').zip(b.split(' '));
    let difference = pairs.map(|(a, b)| rank(a).cmp(&rank(b)).then_with(|| order(a, b))).find(|order| order.is_ne());
    difference.unwrap_or_else(|| a.len().cmp(&b.len()))
}

impl UseTree {
    pub fn parse(node: Node<'_>, code: &[u8]) -> Option<UseTree> {
        UseTree::parse_nested(node, code, 0)
    }

    fn parse_nested(node: Node<'_>, code: &[u8], depth: usize) -> Option<UseTree> {
        let (list, alias) = match node.kind() {
            _ if depth > MAX_DEPTH => return None,
            "use_list" => (Some(node), None),
            _ => (find_field(node, "list"), find_field(node, "alias")),
        };
        let path = match node.kind() {
            "use_list" => String::new(),
            "scoped_use_list" | "use_as_clause" => join_tokens(find_field(node, "path")?, code),
            _ => join_tokens(node, code),
        };
        let parse_items =
            |list| iter_named_children(list).map(|it| UseTree::parse_nested(it, code, depth + 1)).collect();
        Some(UseTree {
            span: node.span(),
            path: path.split_terminator("::").map(str::to_owned).collect(),
            alias: alias.map(|alias| join_tokens(alias, code)).unwrap_or_default(),
            list: list.map(parse_items).map_or(Some(None), |items: Option<_>| items.map(Some))?,
        })
    }

    pub fn new_leaf(path: &[String], alias: &str) -> UseTree {
        let path = if path.is_empty() { vec!["self".to_owned()] } else { path.to_vec() };
        UseTree { span: Span::default(), path, alias: alias.to_owned(), list: None }
    }

    pub fn get_items(&self) -> &[UseTree] {
        self.list.as_deref().unwrap_or_default()
    }

    /// Calls `visit` with each leaf and its full path, from which a final `self` is omitted.
    pub fn visit_leaves(&self, prefix: &[String], visit: &mut dyn FnMut(&UseTree, &[String])) {
        let path = [prefix, &self.path].concat();
        match &self.list {
            Some(items) => items.iter().for_each(|item| item.visit_leaves(&path, visit)),
            None => visit(self, if self.path == ["self"] { prefix } else { &path }),
        }
    }

    /// Returns the tokens that determine the order, separated by spaces.
    pub fn format_sort_key(&self) -> String {
        let list =
            self.list.as_ref().map(|items| format!("{{ {} }}", items.iter().map(UseTree::format_sort_key).join(" , ")));
        let path = self.path.iter().map(|segment| if segment.is_empty() { "::" } else { segment });
        path.chain(list.as_deref()).join(" ").replace(":: ", "::")
    }

    /// Removes the leaves whose spans satisfy `is_removed`. Returns whether any leaf remains.
    pub fn remove_leaves(&mut self, is_removed: &dyn Fn(Span) -> bool, order: NameOrder) -> bool {
        let Some(items) = &mut self.list else { return !is_removed(self.span) };
        let compare = |a: &UseTree, b: &UseTree| compare_sort_keys(order, &a.format_sort_key(), &b.format_sort_key());
        let (was_sorted, old_len) = (items.is_sorted_by(|a, b| compare(a, b).is_le()), items.len());
        items.retain_mut(|item| item.remove_leaves(is_removed, order));
        if was_sorted {
            items.sort_by(compare);
        }
        if items.len() == 1 && old_len > 1 {
            let only = items.remove(0);
            self.path.extend(only.path.into_iter().filter(|segment| segment != "self" || only.list.is_some()));
            (self.span, self.alias, self.list) = (only.span, only.alias, only.list);
            return true;
        }
        !items.is_empty()
    }

    /// Adds the leaf at `path`, which must start with the first segment of this tree. If `nests` is set, lists share
    /// every common prefix.
    pub fn insert_leaf(&mut self, path: &[String], alias: &str, nests: bool, order: NameOrder) {
        let common_len = self.path.iter().zip(path).take_while(|(a, b)| a == b).count();
        if self.list.is_none() || common_len < self.path.len() {
            let rest = self.path.split_off(common_len);
            let mut item =
                UseTree { span: self.span, alias: std::mem::take(&mut self.alias), list: self.list.take(), path: rest };
            item.path.extend((item.path.is_empty() && item.list.is_none()).then(|| "self".to_owned()));
            self.list = Some(vec![item]);
        }
        let (items, rest) = (self.list.get_or_insert_default(), &path[common_len..]);
        let shares_prefix = |item: &UseTree| nests && !rest.is_empty() && item.path.first() == rest.first();
        let mut item = UseTree::new_leaf(rest, alias);
        if let Some(index) = items.iter().position(shares_prefix) {
            item = items.remove(index);
            item.insert_leaf(rest, alias, nests, order);
        }
        let key = item.format_sort_key();
        items.insert(find_insertion_index(items, |it| compare_sort_keys(order, &it.format_sort_key(), &key)), item);
    }

    /// Formats the tree, of which the first line has `available_width` columns.
    pub fn format_code(&self, indent: &str, available_width: usize, max_width: usize) -> String {
        let path = self.path.join("::");
        let Some(items) = &self.list else {
            return if self.alias.is_empty() { path } else { format!("{path} as {}", self.alias) };
        };
        let prefix = if self.path.is_empty() { path } else { path + "::" };
        let item_indent = format!("{indent}{INDENT}");
        let line_width = max_width.saturating_sub(measure_width(&item_indent) + 1);
        let texts: Vec<String> =
            items.iter().map(|item| item.format_code(&item_indent, line_width, max_width)).collect();
        let has_nested_list = items.iter().any(|item| item.list.is_some());
        // rustfmt subtracts the width of the braces twice.
        if !has_nested_list && measure_width(&prefix) + measure_width(texts.join(", ")) + 4 <= available_width {
            return format!("{prefix}{{{}}}", texts.join(", "));
        }
        let (mut lines, mut column, mut has_wrapped) = (String::new(), 0, false);
        for (index, text) in texts.iter().enumerate() {
            let width = measure_width(text) + usize::from(has_wrapped || index + 1 < texts.len());
            let is_isolated = has_nested_list && index > 0 && (text.contains("::") || texts[index - 1].contains("::"));
            if index == 0 || is_isolated || column + 1 + width > line_width {
                lines += &format!("\n{item_indent}{text},");
                (column, has_wrapped) = (measure_width(text) + 1, index > 0);
            } else {
                lines += &format!(" {text},");
                column += 1 + width;
            }
        }
        format!("{prefix}{{{lines}\n{indent}}}")
    }
}
