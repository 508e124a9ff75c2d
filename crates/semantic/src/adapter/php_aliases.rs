//! Resolves the PHP names whose letter case differs from that of their `use`.

use ast_find_source::Span;
use ast_find_syntax::{Node, Tree};
use rustc_hash::FxHashMap;

use crate::facts::{Facts, Resolution};

/// Classes and functions are separate namespaces, so `view()` does not refer to `use Facades\View`. Constants are
/// case-sensitive.
pub(super) fn resolve_ignoring_case(facts: &mut Facts, tree: &Tree, file: &[u8]) {
    let mut aliases = FxHashMap::default();
    for (index, import) in facts.imports.iter().enumerate() {
        let Some(name) = import.names.first() else { continue };
        let node = tree.node(import.node);
        let declarations = node.ancestors().take(3).chain(node.children());
        let mut tokens =
            declarations.filter(|it| it.kind().starts_with("namespace_use_")).flat_map(|it| it.children().take(2));
        let keyword = tokens.find(|token| matches!(token.kind(), "function" | "const")).map(Node::kind);
        if keyword != Some("const") {
            let key = (name.local.to_ascii_lowercase().into_bytes(), keyword.is_some());
            aliases.entry(key).or_insert(Resolution::Imported { import: index as u32, name: 0 });
        }
    }
    let calls = facts.calls.iter_mut().map(|call| (&mut call.root, Some(call.node)));
    let refs =
        facts.refs.iter_mut().map(|reference| (&mut reference.root, tree.node(reference.node).parent().map(Node::id)));
    for (root, parent) in calls.chain(refs).filter(|(root, _)| root.resolution == Resolution::Unbound) {
        let kind = parent.map_or("", |id| tree.node(id).kind());
        let is_qualifier = is_followed_by_separator(root.span, file);
        let is_function = kind == "function_call_expression" && !is_qualifier;
        let is_class = is_qualifier
            || matches!(kind, "object_creation_expression" | "named_type" | "base_clause" | "class_interface_clause");
        let is_absolute = file[..root.span.start as usize].ends_with(b"\\");
        let is_in_import = parent
            .is_some_and(|id| tree.node(id).ancestors().take(4).any(|it| it.kind().starts_with("namespace_use_")));
        if (is_function || is_class) && !is_absolute && !is_in_import {
            let key = (root.span.slice(file).to_ascii_lowercase(), is_function);
            root.resolution = aliases.get(&key).copied().unwrap_or(Resolution::Unbound);
        }
    }
}

fn is_followed_by_separator(span: Span, file: &[u8]) -> bool {
    matches!(file[span.end as usize..], [b'\\', ..] | [b':', b':', ..])
}
