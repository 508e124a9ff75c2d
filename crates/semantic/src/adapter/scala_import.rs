//! Expands a Scala `import` or `export`, whose paths are flat in the tree, into one fully qualified import per name.

use ast_find_syntax::Node;
use bstr::ByteSlice;

use crate::facts::{Import, ImportedName};

pub(super) fn extract_imports(statement: Node<'_>, file: &[u8]) -> Vec<Import> {
    let get_text = |node: Node<'_>| node.text(file).to_str_lossy().into_owned();
    let mut entries = Vec::new();
    let mut prefix = String::new();
    let mut parts = statement.code_children().skip(1).filter(|part| part.is_named()).peekable();
    while let Some(part) = parts.next() {
        if parts.peek().is_some() && part.next_sibling().is_some_and(|next| next.text(file) == b".") {
            prefix += &(get_text(part) + ".");
            continue;
        }
        let path = std::mem::take(&mut prefix);
        let path = path.strip_prefix("_root_.").unwrap_or(&path);
        let is_list = part.kind() == "namespace_selectors";
        let selectors =
            if is_list { part.code_children().filter(|child| child.is_named()).collect() } else { vec![part] };
        for selector in selectors {
            let get_field_text =
                |field_name| selector.children().find(|child| child.field() == Some(field_name)).map(get_text);
            let name = get_field_text("name").unwrap_or_else(|| get_text(selector));
            let (module, local) = (format!("{path}{name}"), get_field_text("alias").unwrap_or(name.clone()));
            let imported = match (&name[..], &local[..]) {
                ("_" | "*" | "given", _) => ImportedName::new_wildcard(path.trim_end_matches('.')),
                // `A => _` excludes `A` from the wildcard in the same selector list.
                (_, "_") => continue,
                _ => ImportedName { name, local, target: module.clone() },
            };
            entries.push((selector, module, imported));
        }
    }
    super::build_imports(statement, entries)
}
