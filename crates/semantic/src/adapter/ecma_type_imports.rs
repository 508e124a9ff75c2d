//! Recognizes the TypeScript and Flow imports that the compiler erases.

use ast_find_syntax::Node;

pub(super) fn is_type_only(import: Node<'_>, file: &[u8]) -> bool {
    match import.kind() {
        "import_statement" | "export_statement" => {
            let is_ambient = || import.ancestors().any(|ancestor| ancestor.kind() == "ambient_declaration");
            has_type_modifier(import, file) || has_only_type_specifiers(import, file) || is_ambient()
        }
        "call_expression" => {
            let context = import.ancestors().skip(1).find(|ancestor| ancestor.kind() != "member_expression");
            context.is_some_and(|context| context.kind().starts_with("type_") || context.kind().ends_with("_type"))
                && context.is_none_or(|context| context.kind() != "type_assertion")
        }
        // The other imports are types such as `import("m").T`.
        _ => true,
    }
}

/// Returns whether `node` has the keyword `type` or `typeof`.
fn has_type_modifier(node: Node<'_>, file: &[u8]) -> bool {
    // The grammar lacks `export type *`, so a repair has removed that keyword from the tree.
    if node.text(file).strip_prefix(b"export").is_some_and(|rest| rest.trim_ascii_start().starts_with(b"type")) {
        return true;
    }
    let is_name = |child: &Node<'_>| child.field().is_some() || child.kind() == "import_clause";
    node.children().any(|child| matches!(child.text(file), b"type" | b"typeof") && !is_name(&child))
}

fn has_only_type_specifiers(statement: Node<'_>, file: &[u8]) -> bool {
    let is_list = |node: &Node<'_>| matches!(node.kind(), "import_clause" | "named_imports" | "export_clause");
    let mut lists: Vec<_> = statement.children().filter(is_list).collect();
    let mut has_specifier = false;
    while let Some(list) = lists.pop() {
        for child in list.code_children().filter(|child| child.is_named()) {
            if is_list(&child) {
                lists.push(child);
            } else if has_type_modifier(child, file) {
                has_specifier = true;
            } else {
                return false;
            }
        }
    }
    has_specifier
}
