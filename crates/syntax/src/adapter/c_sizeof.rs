//! Normalizes `sizeof(int)` to the tree structure of `sizeof(name)`, because syntax alone cannot identify a type name.

use crate::{NodeId, Tree};

pub(super) fn normalize_sizeof(tree: &mut Tree) {
    let kind = tree.grammar.kinds.find_id("sizeof_expression", true);
    for id in 0..tree.node_count() {
        if Some(tree.node(id).kind_id()) != kind {
            continue;
        }
        let children = tree.node(id).collect_child_ids();
        let [keyword, open, operand, close] = children[..] else { continue };
        if tree.node(open).kind() == "(" {
            let group =
                tree.add_leaf("parenthesized_expression", tree.node(open).span().cover(tree.node(close).span()));
            tree.set_field(operand, "");
            convert_function_type(tree, operand);
            tree.set_field(group, "value");
            tree.set_children(group, &children[1..]);
            tree.set_children(id, &[keyword, group]);
        }
    }
}

/// Converts `operand` to a call if it is `f()`, which parses as a function type. A function type has no size.
fn convert_function_type(tree: &mut Tree, operand: NodeId) {
    let [function, declarator] = tree.node(operand).collect_child_ids()[..] else { return };
    let [parameters] = tree.node(declarator).collect_child_ids()[..] else { return };
    if tree.node(parameters).kind() != "parameter_list" || !tree.node(function).kind().ends_with("identifier") {
        return;
    }
    if tree.node(function).kind() == "type_identifier" {
        tree.set_kind(function, "identifier");
    }
    tree.set_field(function, "function");
    tree.set_kind(parameters, "argument_list");
    tree.set_field(parameters, "arguments");
    tree.set_kind(operand, "call_expression");
    tree.set_children(operand, &[function, parameters]);
}
