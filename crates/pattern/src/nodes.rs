//! Properties of syntax nodes and tokens that apply equally to a pattern and to the searched code.

use ast_find_grammars::NodeRole;
use ast_find_source::Span;
use ast_find_syntax::{KindFlag, Node};

use crate::roles::RoleTable;

/// Returns whether `node` is ignored in both pattern and source: a separator, trailing semicolon, comment or missing
/// token.
pub(crate) fn is_insignificant(node: Node<'_>, file: &[u8], roles: &RoleTable) -> bool {
    if node.is_trivia() || node.span().is_empty() {
        return true;
    }
    let uses_separators = |parent: Node<'_>| {
        (parent.has_flag(KindFlag::Fold) && !roles.has_role(parent, NodeRole::TokenTree))
            || roles.has_role(parent, NodeRole::List)
    };
    !node.is_named()
        && match node.text(file) {
            b"," => !is_elision(node),
            b";" => node.next_sibling().is_none() || node.parent().is_some_and(uses_separators),
            _ => false,
        }
}

/// Returns whether `comma` marks an omitted element, like the first and third commas in `[, a, , b]`.
fn is_elision(comma: Node<'_>) -> bool {
    let mut before = std::iter::successors(comma.find_previous_token(), |token| token.find_previous_token());
    before.find(|token| !token.is_trivia()).is_some_and(|token| matches!(token.kind(), "[" | "(" | ","))
}

/// Returns whether the only comma of `node` follows its only element, as in `(a,)` and `d[a,]`. The kind of `node` must
/// be one of the language's tuple kinds.
pub(crate) fn is_singleton_tuple(node: Node<'_>) -> bool {
    let mut from_comma = node.code_children().skip_while(|child| child.kind() != ",");
    from_comma.next().is_some() && from_comma.all(|child| !child.is_named())
}

/// Returns the content span of a string literal whose quotes are not nodes, as in Kotlin.
pub(crate) fn find_unquoted_span(node: Node<'_>, file: &[u8]) -> Option<Span> {
    let (Span { start, end }, text) = (node.span(), node.text(file));
    (matches!(text, [b'"', .., b'"'])
        && !text.starts_with(b"\"\"\"")
        && node.children().all(|child| child.span().start > start))
    .then(|| Span::new(start + 1, end - 1))
}

/// Returns whether `node` is a token or contains code that none of its children covers.
pub(crate) fn is_atom(node: Node<'_>, file: &[u8], roles: &RoleTable) -> bool {
    let is_literal = roles.has_role(node, NodeRole::StringContent);
    // Outside a literal, a grammar may hide a separator or a line continuation.
    let is_significant = |byte: &u8| (!byte.is_ascii_whitespace() && !b";,\\".contains(byte)) || is_literal;
    let is_code =
        |start: u32, gap_end: u32| start < gap_end && file[start as usize..gap_end as usize].iter().any(is_significant);
    // A trailing comment is a child of its block but is outside the block's span.
    let is_code_after = |before: Option<Node<'_>>, gap_end: u32| {
        let last_descendants = std::iter::successors(before, |descendant| descendant.children().last());
        is_code(before.map_or(node.span().start, |before| before.span().end), gap_end)
            && last_descendants.map(|descendant| descendant.span().end).all(|end| is_code(end, gap_end))
    };
    let mut before = None;
    node.first_child().is_none()
        || node.children().any(|child| is_code_after(before.replace(child), child.span().start.min(node.span().end)))
        || is_code_after(before, node.span().end)
}

/// Returns whether `node` is a modifier or annotation, whose order among its siblings is insignificant.
pub(crate) fn is_modifier(node: Node<'_>, roles: &RoleTable) -> bool {
    roles.has_role(node, NodeRole::Modifier)
        || node.parent().is_some_and(|parent| roles.has_role(parent, NodeRole::ModifierList))
}

/// Returns whether `node` opens or closes a string literal, like `'`, `"""` and `f"`.
pub(crate) fn is_string_delimiter(node: Node<'_>, file: &[u8]) -> bool {
    let text = node.text(file);
    let is_at_edge = |parent: Node<'_>| {
        parent.span() != node.span()
            && (parent.span().start == node.span().start || parent.span().end == node.span().end)
    };
    matches!(text.last(), Some(b'"' | b'\''))
        && matches!(
            &text[text.iter().take_while(|byte| byte.is_ascii_alphabetic()).count()..],
            b"\"" | b"'" | b"\"\"\"" | b"'''"
        )
        && node.parent().is_some_and(is_at_edge)
}

/// Maps both quote characters to the same byte.
pub(crate) fn normalize_quote(byte: &u8) -> u8 {
    if *byte == b'\'' { b'"' } else { *byte }
}

/// Returns whether `node` is the string delimiter `token` in either quote style.
pub(crate) fn is_same_delimiter(token: &[u8], node: Node<'_>, file: &[u8]) -> bool {
    token.iter().map(normalize_quote).eq(node.text(file).iter().map(normalize_quote)) && is_string_delimiter(node, file)
}
