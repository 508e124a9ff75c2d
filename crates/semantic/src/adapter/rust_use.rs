//! Expands a Rust `use` tree into one import per leaf.

use ast_find_syntax::Node;
use bstr::ByteSlice;

use crate::facts::{Import, ImportedName};

pub(super) fn extract_imports(statement: Node<'_>, root: Node<'_>, file: &[u8]) -> Vec<Import> {
    let join_tokens = |node: Node<'_>| -> String {
        let tokens = node.descendants().filter(|token| token.first_child().is_none() && !token.is_trivia());
        tokens.map(|token| token.text(file).to_str_lossy()).collect()
    };
    let mut imports = Vec::new();
    // The traversal reuses one `path` buffer; each `pending` entry stores the length of its prefix in `path`.
    let mut path = String::new();
    let mut pending = vec![(root, 0)];
    while let Some((node, prefix_len)) = pending.pop() {
        path.truncate(prefix_len);
        let mut children = node.code_children();
        let (leaf, alias) = match node.kind() {
            "use_list" => {
                let items: Vec<_> = children.filter(|item| item.is_named() && !item.is_error()).collect();
                pending.extend(items.into_iter().rev().map(|item| (item, prefix_len)));
                continue;
            }
            "scoped_use_list" => {
                for child in children {
                    if child.kind() == "use_list" {
                        pending.push((child, path.len()));
                    } else {
                        path += &join_tokens(child);
                    }
                }
                continue;
            }
            "use_as_clause" => (children.next().unwrap_or(node), children.last().map(join_tokens)),
            _ => (node, None),
        };
        path += &join_tokens(leaf);
        let module = path.strip_suffix("::self").unwrap_or(&path).to_owned();
        let (parent, last) = module.rsplit_once("::").unwrap_or(("", &module));
        let name = if last == "*" {
            ImportedName::new_wildcard(parent)
        } else {
            let target = module.trim_start_matches("::").to_owned();
            ImportedName { name: last.to_owned(), local: alias.unwrap_or_else(|| last.to_owned()), target }
        };
        imports.push(Import::new(if node == root { statement } else { node }, Some(module), vec![name]));
    }
    imports
}
