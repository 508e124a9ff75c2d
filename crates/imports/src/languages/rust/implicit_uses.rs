//! The uses of a Rust import that are not references to its name: trait methods, patterns and child modules.

use std::path::Path;

use ast_find_syntax::{KindFlag, Node};
use bstr::ByteSlice;
use itertools::Itertools;

use crate::environment::{list_directory, read_source};
use crate::lines::{contains_word, iter_word_offsets};
use crate::statement::{Statement, find_field, read_text};
use crate::syntax::UnusedBinding;

/// The traits of the standard library whose methods are not named after them, with the prefixes of those names.
const STANDARD_TRAITS: [(&str, &[&str]); 12] = [
    ("Any", &["type_id"]),
    ("BuildHasher", &["build_hasher", "hash_one"]),
    ("BufRead", &["lines", "read_line", "read_until", "fill_buf", "consume", "split", "skip_until"]),
    ("Debug", &["fmt"]),
    ("Display", &["fmt"]),
    ("Error", &["source", "description", "cause"]),
    ("FromIterator", &["from_iter"]),
    ("Future", &["poll"]),
    ("Hasher", &["finish", "write"]),
    ("Read", &["read", "bytes", "chain", "take", "by_ref"]),
    ("Seek", &["seek", "rewind", "stream_position"]),
    ("Write", &["write", "flush", "by_ref"]),
];
/// The modules of the standard library with traits that are named after their method, such as `BorrowMut`.
const TRAIT_MODULES: [&str; 7] = ["borrow", "convert", "hash", "io", "ops", "str", "task"];
const MAX_MODULE_DEPTH: usize = 16;

pub(super) fn has_implicit_use(context: &UnusedBinding<'_>) -> bool {
    may_provide_method(context) || has_unresolved_use(context) || is_used_by_child_file(context)
}

/// Returns whether the binding may be a trait whose methods the file still calls.
fn may_provide_method(&UnusedBinding { file, binding, old_file, old_uses, .. }: &UnusedBinding<'_>) -> bool {
    let calls_method = |prefix: &str| {
        [".", "::"].iter().any(|operator| file.text.contains_str(format!("{operator}{prefix}")))
            || (prefix == "write" && ["write!", "writeln!"].iter().any(|it| file.text.contains_str(it)))
    };
    if !binding.member.starts_with(char::is_uppercase) {
        return false;
    }
    if ["std::", "core::", "alloc::"].iter().any(|root| binding.module.starts_with(root))
        && !binding.member.ends_with("Ext")
    {
        let methods =
            STANDARD_TRAITS.iter().filter(|(name, _)| *name == binding.member).flat_map(|(_, methods)| *methods);
        let eponym =
            binding.member.chars().flat_map(|c| [c.is_uppercase().then_some('_'), Some(c.to_ascii_lowercase())]);
        let eponym: String = eponym.flatten().skip(1).collect();
        let is_trait = |module: &str| TRAIT_MODULES.contains(&module) && !binding.member.starts_with("Range");
        let calls_eponym =
            binding.module.rsplit("::").next().is_some_and(is_trait) && calls_method(&format!("{eponym}("));
        return calls_eponym || methods.copied().any(calls_method);
    }
    let names: Vec<Node<'_>> = old_file.find_tokens(old_uses.iter().copied().sorted()).collect();
    let is_bound = |node: Node<'_>| {
        let parent = node.parent().map_or("", Node::kind);
        node.field() == Some("trait")
            || matches!(parent, "trait_bounds" | "bounded_type")
            || (parent == "qualified_type" && node.field() == Some("alias"))
    };
    let is_in_bound =
        |name: &Node<'_>| name.ancestors().take_while(|it| it.span().start == name.span().start).any(is_bound);
    // In `Name::method(value)`, the name may be a trait.
    let paths = names.iter().filter_map(|name| name.parent()).filter(|parent| parent.kind() == "scoped_identifier");
    let mut methods = paths.filter_map(|path| Some(read_text(find_field(path, "name")?, old_file.code()))).unique();
    let is_called = |method: String| ["(", "::<"].iter().any(|next| file.text.contains_str(format!(".{method}{next}")));
    binding.member.ends_with("Ext") || names.iter().any(is_in_bound) || methods.any(is_called)
}

/// Returns whether the name occurs as a pattern, which may be a constant, or in a path through this module.
fn has_unresolved_use(&UnusedBinding { file, statement, binding, .. }: &UnusedBinding<'_>) -> bool {
    let (name, scope) = (&binding.local[..], file.get_scope_span(file.tree.node(statement.scope)));
    let is_reexported = |other: &Statement| {
        let is_relative = |module: &str| module.split("::").all(|it| matches!(it, "self" | "super" | "crate"));
        let mut bindings = other.bindings.iter();
        other.node != statement.node && bindings.any(|it| it.member == name && is_relative(&it.module))
    };
    let is_use = |start: usize| {
        let (before, node) = (&file.text[..start], file.find_node(start as u32));
        let is_pattern =
            || node.ancestors().take(2).any(|it| it.kind().ends_with("pattern") || it.field() == Some("pattern"));
        node.has_flag(KindFlag::Identifier)
            && scope.contains(node.span())
            && !statement.span.contains(node.span())
            && (["super::", "self::"].iter().any(|prefix| before.ends_with(prefix.as_bytes()))
                || (before.ends_with(b"crate::") && file.find_statement(start as u32).is_none())
                || (name.starts_with(char::is_uppercase) && !before.ends_with(b"::") && is_pattern()))
    };
    file.statements.iter().any(is_reexported) || iter_word_offsets(&file.text, name).any(is_use)
}

/// Returns whether the file of a child module, to which a private import is visible, may use the name.
fn is_used_by_child_file(&UnusedBinding { file, environment, binding, .. }: &UnusedBinding<'_>) -> bool {
    let is_declaration = |node: &Node<'_>| node.kind() == "mod_item" && find_field(*node, "body").is_none();
    let mut modules = file.tree.root().children().filter(is_declaration).filter_map(|node| find_field(node, "name"));
    let directories = [environment.path.with_extension(""), environment.directory().to_owned()];
    modules.any(|module| {
        let name = read_text(module, file.code());
        let mut paths = directories.iter().flat_map(|it| [it.join(format!("{name}.rs")), it.join(&name)]);
        paths.any(|path| uses_parent_name(&path, &binding.local, &binding.module, 0))
    })
}

fn uses_parent_name(path: &Path, name: &str, module: &str, depth: usize) -> bool {
    if path.is_dir() {
        return depth < MAX_MODULE_DEPTH
            && list_directory(path).any(|entry| uses_parent_name(&entry, name, module, depth + 1));
    }
    let source = path.extension().filter(|extension| *extension == "rs").and_then(|_| read_source(path));
    source.is_some_and(|source| {
        let statements: Vec<&[u8]> = source.text().split_str(";").collect();
        let imports_itself =
            statements.iter().any(|it| it.contains_str(format!("use {module}::")) && contains_word(it, name));
        let is_inherited = |statement: &&[u8]| {
            let is_listed = statement.contains_str("super::{") || statement.contains_str("crate::{");
            ["super::", "crate::"].iter().any(|root| {
                statement.contains_str(format!("{root}*")) || contains_word(statement, &format!("{root}{name}"))
            }) || (is_listed && (contains_word(statement, name) || statement.contains(&b'*')))
        };
        !imports_itself && contains_word(source.text(), name) && statements.iter().any(is_inherited)
    })
}
