//! Extracts the variables captured by a Rust format string, such as `a` and `width` in `println!("{a:width$}")`.

use std::sync::LazyLock;

use ast_find_source::Span;
use regex::bytes::Regex;

use crate::{Node, NodeId, Tree, compile_byte_regex};

static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
    compile_byte_regex(r"\{\{|\{([A-Za-z_]\w*)?\d*(?::[^{}.]*?([A-Za-z_]\w*\$)?(?:\.([A-Za-z_]\w*\$)?)?[\w?*]*)?\}")
});

/// Returns the minimum number of arguments before the format string of macro `name`, or `None` for an unknown macro.
fn count_leading_arguments(name: &[u8]) -> Option<usize> {
    Some(match name.strip_prefix(b"debug_").unwrap_or(name) {
        b"format" | b"format_args" | b"print" | b"println" | b"eprint" | b"eprintln" | b"panic" | b"unreachable"
        | b"todo" | b"unimplemented" | b"anyhow" | b"bail" | b"trace" | b"debug" | b"info" | b"warn" | b"error" => 0,
        b"write" | b"writeln" | b"assert" | b"ensure" => 1,
        b"assert_eq" | b"assert_ne" => 2,
        _ => return None,
    })
}

fn find_format_string<'t>(invocation: Node<'t>, file: &[u8]) -> Option<Node<'t>> {
    let name = invocation.first_child()?.text(file).rsplit(|&byte| byte == b':').next()?;
    let (leading_count, mut comma_count) = (count_leading_arguments(name)?, 0);
    invocation.children().last()?.children().find(|child| {
        comma_count += usize::from(child.kind() == ",");
        comma_count >= leading_count && child.kind().ends_with("string_literal")
    })
}

pub(super) fn is_format_argument(node: Node<'_>, file: &[u8]) -> Option<bool> {
    let arguments = node.parent().filter(|parent| parent.kind() == "token_tree");
    let Some((arguments, invocation)) = arguments.zip(arguments.and_then(Node::parent)) else { return Some(false) };
    let name = invocation.first_child()?.text(file).rsplit(|&byte| byte == b':').next()?;
    let preceding = arguments.children().take_while(|child| *child != node);
    let (index, leading_count) =
        (preceding.filter(|child| child.kind() == ",").count(), count_leading_arguments(name)?);
    match find_format_string(invocation, file) {
        Some(format_string) => Some(format_string == node),
        // A placeholder for several arguments may include the format string.
        None if index < leading_count => None,
        None => Some(index == leading_count),
    }
}

/// Adds the captured variables of each format string as children of its `string_content` nodes.
pub(super) fn inject_format_variables(tree: &mut Tree, file: &[u8]) {
    let kind = tree.grammar.kinds.find_id("macro_invocation", true);
    let invocations = tree.root().descendants().filter(|node| Some(node.kind_id()) == kind);
    let segments = invocations.filter_map(|invocation| find_format_string(invocation, file)).flat_map(Node::children);
    let texts = segments.filter(|segment| segment.kind() == "string_content" && segment.text(file).contains(&b'{'));
    for (id, span) in texts.map(|text| (text.id(), text.span())).collect::<Vec<_>>() {
        let mut names: Vec<NodeId> = Vec::new();
        for placeholder in PLACEHOLDER.captures_iter(span.slice(file)) {
            for name in placeholder.iter().skip(1).flatten() {
                let len = name.len() - usize::from(name.as_bytes().ends_with(b"$"));
                let start = span.start as usize + name.start();
                names.push(tree.add_leaf("identifier", Span::from(start..start + len)));
            }
        }
        tree.set_children(id, &names);
    }
}
