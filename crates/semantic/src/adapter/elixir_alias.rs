//! Expands Elixir's `alias A.{B, C}` into one import per module.

use ast_find_syntax::Node;
use bstr::ByteSlice;

use crate::facts::{Import, ImportedName};

/// Returns one import per module in `root`, the `A.{B, C}` node of `statement`.
pub(super) fn extract_imports(statement: Node<'_>, root: Node<'_>, file: &[u8]) -> Vec<Import> {
    let (Some(prefix), Some(list)) = (root.code_children().next(), root.code_children().last()) else {
        return Vec::new();
    };
    let directive = statement.first_child().map(|word| word.text(file)).unwrap_or_default();
    let build_import = |leaf: Node<'_>| {
        let module = format!("{}.{}", prefix.text(file).to_str_lossy(), leaf.text(file).to_str_lossy());
        let last = module.rsplit('.').next().unwrap_or_default();
        let names = match directive {
            b"alias" => vec![ImportedName { name: last.to_owned(), local: last.to_owned(), target: module.clone() }],
            b"import" => vec![ImportedName::new_wildcard(&module)],
            _ => Vec::new(),
        };
        Import::new(leaf, Some(module), names)
    };
    list.code_children().filter(|leaf| leaf.kind() == "alias").map(build_import).collect()
}
