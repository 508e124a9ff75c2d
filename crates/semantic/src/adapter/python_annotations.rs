//! Recognizes the Python strings that are forward references to types.

use ast_find_source::Span;
use ast_find_syntax::Node;

use super::QuotedCode;
use crate::facts::Import;

/// Maximum number of ancestors of a string that are searched for an annotation.
const MAX_DEPTH: usize = 32;
/// The generic types whose subscript is a type outside an annotation too. A lowercase name could be a variable.
const GENERIC_TYPES: &str = "Annotated AsyncGenerator AsyncIterable AsyncIterator Awaitable Callable ClassVar Collection \
    Coroutine DefaultDict Deque Dict Final FrozenSet Generator Iterable Iterator List Mapping MutableMapping \
    MutableSequence Optional Sequence Set Tuple Type Union";

pub(super) fn find_forward_reference(string: Node<'_>, file: &[u8], imports: &[Import]) -> Option<QuotedCode> {
    let quote_len = match string.text(file) {
        [b'"', b'"', b'"', _, .., b'"', b'"', b'"'] | [b'\'', b'\'', b'\'', _, .., b'\'', b'\'', b'\''] => 3,
        [first @ (b'"' | b'\''), second, .., b'"' | b'\''] if first != second => 1,
        _ => return None,
    };
    let span = Span::new(string.span().start + quote_len, string.span().end - quote_len);
    is_type_position(string, file, imports).then_some(QuotedCode { span, is_module: false })
}

fn is_type_position(string: Node<'_>, file: &[u8], imports: &[Import]) -> bool {
    let get_last_segment = |path: Node<'_>| path.text(file).rsplit(|&byte| byte == b'.').next().unwrap_or_default();
    let get_head =
        |node: Node<'_>| node.first_child().filter(|head| head.span().len() <= 64).map_or(&[][..], get_last_segment);
    // Whether `name` is `special`, or an alias of it as after `from typing import Literal as L`.
    let is_special = |name: &[u8], special: &str| {
        name == special.as_bytes()
            || imports.iter().flat_map(|it| &it.names).any(|it| it.name == special && it.local.as_bytes() == name)
    };
    let mut is_first_argument = true;
    // The name of each enclosing subscript, and whether the string is in its first argument.
    let mut heads: Vec<(&[u8], bool)> = Vec::new();
    let mut ancestors = string.ancestors().zip(string.ancestors().skip(1)).take(MAX_DEPTH);
    let is_in_type = ancestors.find_map(|(node, parent)| {
        let is_first = || parent.children().find(|child| child.is_named() && !child.is_trivia()) == Some(node);
        match parent.kind() {
            "type" | "union_type" | "list" | "tuple" | "parenthesized_expression" => None,
            "binary_operator" if parent.code_children().nth(1).is_some_and(|operator| operator.kind() == "|") => None,
            "type_parameter" => {
                is_first_argument = is_first();
                None
            }
            "subscript" | "generic_type" => {
                let is_first_item = parent.code_children().nth(2) == Some(node);
                let head = get_head(parent);
                heads.push((head, if parent.kind() == "subscript" { is_first_item } else { is_first_argument }));
                GENERIC_TYPES.split(' ').any(|name| name.as_bytes() == head).then_some(true)
            }
            "argument_list" => Some(is_first() && parent.parent().is_some_and(|call| get_head(call) == b"cast")),
            "keyword_argument" => Some(
                matches!(get_head(parent), b"bound" | b"default")
                    && parent.ancestors().nth(2).is_some_and(|call| get_head(call) == b"TypeVar"),
            ),
            "assignment" if node.field() == Some("right") => {
                Some(parent.children().any(|child| child.kind() == "type" && get_last_segment(child) == b"TypeAlias"))
            }
            _ => Some(node.kind() == "type"),
        }
    });
    let is_value =
        |&(head, is_first): &(&[u8], bool)| is_special(head, "Literal") || (!is_first && is_special(head, "Annotated"));
    is_in_type == Some(true) && !heads.iter().any(is_value)
}
