//! Expands a PHP `use` statement into one fully qualified import per name.

use ast_find_syntax::Node;
use bstr::ByteSlice;

use crate::facts::{Import, ImportedName};

pub(super) fn extract_imports(statement: Node<'_>, file: &[u8]) -> Vec<Import> {
    let get_text = |node: Node<'_>| node.text(file).to_str_lossy().trim_start_matches('\\').to_owned();
    let prefix = statement.children().find(|child| child.kind() == "namespace_name");
    let prefix = prefix.map(|prefix| get_text(prefix) + "\\").unwrap_or_default();
    let clauses =
        statement.find_body().unwrap_or(statement).children().filter(|child| child.kind() == "namespace_use_clause");
    let entries = clauses.filter_map(|clause| {
        let mut parts = clause.code_children().filter(|part| part.is_named()).map(get_text);
        let module = format!("{prefix}{}", parts.next()?);
        let name = module.rsplit('\\').next()?.to_owned();
        let imported = ImportedName { local: parts.next().unwrap_or(name.clone()), name, target: module.clone() };
        Some((clause, module, imported))
    });
    super::build_imports(statement, entries.collect())
}
