//! Converts `f[T](x)`, which the grammar parses as a conversion to a generic type, into a call node.

use ast_find_source::Span;

use crate::{Node, NodeId, Tree};

pub(super) fn correct_generic_calls(tree: &mut Tree) {
    let conversion = tree.grammar.kinds.find_id("type_conversion_expression", true);
    for mut id in 0..tree.node_count() {
        if Some(tree.node(id).kind_id()) != conversion || !is_generic(tree.node(id)) {
            continue;
        }
        // In `*f[T](x)`, the `*` was parsed as part of a pointer type.
        while let Some(pointer) = tree.node(id).first_child().filter(|first| first.kind() == "pointer_type") {
            let (pointer, star) = (pointer.id(), pointer.collect_child_ids()[0]);
            tree.hoist_prefix(id, pointer);
            tree.set_kind(id, "unary_expression");
            tree.set_field(star, "operator");
            tree.set_field(pointer, "operand");
            id = pointer;
        }
        convert_to_call(tree, id);
    }
}

fn is_generic(conversion: Node<'_>) -> bool {
    let mut types = std::iter::successors(conversion.first_child(), |pointer| pointer.children().last());
    types.find(|node| node.kind() != "pointer_type").is_some_and(|node| node.kind() == "generic_type")
}

/// Converts the node `call` to a `call_expression`, reusing its `generic_type` node as the argument list.
fn convert_to_call(tree: &mut Tree, call: NodeId) {
    let children = tree.node(call).collect_child_ids();
    let [list, first, ..] = children[..] else { return };
    let mut call_children = tree.node(list).collect_child_ids();
    let function = call_children[0];
    if let [package, .., name] = tree.node(function).collect_child_ids()[..] {
        tree.set_kind(function, "selector_expression");
        tree.set_field(package, "operand");
        tree.set_field(name, "field");
    }
    tree.set_field(function, "function");
    children.iter().for_each(|&child| tree.set_field(child, ""));
    tree.set_kind(list, "argument_list");
    tree.set_field(list, "arguments");
    tree.set_span(list, Span::new(tree.node(first).span().start, tree.node(call).span().end));
    tree.set_children(list, &children[1..]);
    call_children.push(list);
    tree.set_kind(call, "call_expression");
    tree.set_children(call, &call_children);
}
