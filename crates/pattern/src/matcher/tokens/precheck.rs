//! Quick tests that some code cannot have the tokens of a pattern. Each may admit too much.

use ast_find_source::is_word_byte;
use ast_find_syntax::Node;

/// A longer chain of first children is admitted without being examined.
const MAX_SPINE_LEN: usize = 32;

/// Returns whether the first and last bytes of `code` allow it to have the tokens of `pattern`.
#[inline]
pub(crate) fn has_compatible_edges(pattern: &[u8], code: &[u8], allows_final_semicolon: bool) -> bool {
    let has_other_start =
        pattern.first().is_none_or(|first| !matches!(first, b'$' | b'\'' | b'"') && code.first() != Some(first));
    let has_other_end = matches!(pattern.last(), Some(b')' | b']' | b'}'))
        && code.last() != pattern.last()
        && !(allows_final_semicolon && code.last() == Some(&b';'));
    !has_other_start && !has_other_end
}

/// Returns whether a metavariable can bind to `first` or to a descendant at its start, given that `rest` follows the
/// metavariable in the pattern. `file` ends where the match must end.
pub(super) fn may_bind_first_node(first: Node<'_>, file: &[u8], rest: &[u8]) -> bool {
    std::iter::successors(Some(first), |node| node.first_child()).enumerate().any(|(depth, node)| {
        // The matcher skips a blank node, and a `$` in the code can equal the metavariable's own text.
        let is_undecided = depth >= MAX_SPINE_LEN
            || node.is_trivia()
            || node.span().is_empty()
            || file.get(node.span().start as usize).is_none_or(|&byte| byte == b'$' || byte.is_ascii_whitespace());
        is_undecided || may_start_with(file.get(node.span().end as usize..).unwrap_or_default(), rest)
    })
}

/// Compares `code` with `pattern` up to the first byte that the matcher may skip or substitute in either of them.
fn may_start_with(code: &[u8], pattern: &[u8]) -> bool {
    let mut code = code.iter().filter(|byte| !byte.is_ascii_whitespace());
    let is_exact = |byte: u8| is_word_byte(byte) || matches!(byte, b'=' | b'(' | b'[' | b'.' | b':' | b'+' | b'*');
    for &expected in pattern.iter().filter(|byte| !byte.is_ascii_whitespace()).take_while(|&&byte| is_exact(byte)) {
        match code.next() {
            Some(&actual) if actual == expected => {}
            actual => return actual.is_some_and(|&byte| !is_exact(byte)),
        }
    }
    true
}
