//! Reparses expressions that the C and C++ grammars misparse as function declarations.

use ast_find_source::Span;

use super::c_macros::EXPRESSIONS;
use super::fragment::FragmentParser;
use crate::{Node, ParseError};

pub(super) fn reparse_declarators(fragments: &mut FragmentParser<'_>, is_cpp: bool) -> Result<(), ParseError> {
    let kind = fragments.tree.grammar.kinds.find_id("function_declarator", true);
    for id in 0..fragments.tree.node_count() {
        let declarator = fragments.tree.node(id);
        let is_declared = |parent: &Node<'_>| Some(declarator.kind_id()) == kind && parent.kind() == "declaration";
        let Some(declaration) = declarator.parent().filter(is_declared) else { continue };
        let Some(list) = declarator.children().find(|child| child.kind() == "parameter_list") else { continue };
        let is_local =
            declaration.ancestors().any(|ancestor| matches!(ancestor.kind(), "compound_statement" | "preproc_arg"));
        if is_local && declaration.first_child().is_some_and(|first| first.kind() == "macro_type_specifier") {
            // `for_each(item) use(item);`
            let (span, head) = (declarator.span(), declaration.collect_child_ids()[0]);
            for (old, span) in [(head, fragments.tree.node(head).span()), (id, span)] {
                if let Some(&[call]) = fragments.parse_span(span, [], EXPRESSIONS)?.as_deref() {
                    fragments.tree.replace_node(old, call);
                }
            }
        } else if is_cpp && has_call_argument(list, is_local) {
            // `std::string name(read());`
            let (Span { start, end }, list, list_children) = (list.span(), list.id(), list.collect_child_ids());
            if let Some(arguments) = fragments.parse_span(Span::new(start + 1, end - 1), [], EXPRESSIONS)? {
                let (new_list, variable) = (
                    fragments.tree.add_leaf("argument_list", Span::new(start, end)),
                    fragments.tree.add_leaf("init_declarator", fragments.tree.node(id).span()),
                );
                fragments.tree.set_children(
                    new_list,
                    &[&list_children[..1], &arguments, &list_children[list_children.len() - 1..]].concat(),
                );
                fragments.tree.replace_node(list, new_list);
                fragments.tree.set_children(variable, &fragments.tree.node(id).collect_child_ids());
                fragments.tree.replace_node(id, variable);
            }
        }
    }
    Ok(())
}

/// Returns whether a parameter in `list` is a name followed by parentheses, and no parameter has a primitive type.
/// Unless `is_local` is set, `T (*f)(U)` is treated as a function pointer parameter.
fn has_call_argument(list: Node<'_>, is_local: bool) -> bool {
    let is_call_like = |child: Node<'_>| {
        child.first_child().is_some_and(|first| first.kind() == "parameter_list")
            || (is_local && (child.kind().contains("function_") || child.kind().contains("parenthesized_")))
    };
    let iter_parameter_children = || list.children().flat_map(Node::children);
    iter_parameter_children().any(is_call_like)
        && !iter_parameter_children().any(|child| child.kind() == "primitive_type")
}
