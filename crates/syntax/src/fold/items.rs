//! Lexical detection of the boundaries between members of a file or class.

use ast_find_grammars::LexicalRules;
use ast_find_source::is_identifier_byte;

use super::literal::{find_block_comment_end, find_line_comments_end};

/// Keywords that continue a statement after a closing brace in at least one language.
const CONTINUATION_KEYWORDS: [&[u8]; 18] = [
    b"else",
    b"catch",
    b"finally",
    b"while",
    b"as",
    b"in",
    b"is",
    b"instanceof",
    b"satisfies",
    b"of",
    b"from",
    b"extends",
    b"implements",
    b"where",
    b"with",
    b"and",
    b"or",
    b"switch",
];
/// Maximum number of bytes scanned backwards from an opening brace.
const MAX_HEADER_BYTES: usize = 240;

/// Returns whether the brace that follows `before` opens a member list. The brace of a function or statement instead
/// follows a parenthesis on the same or the previous line.
pub(super) fn is_member_list_header(before: &[u8]) -> bool {
    !iter_header_reversed(before).any(|byte| b")=".contains(byte))
}

/// Returns whether the brace after `before` may open a function body, not an assigned value or a conditional type.
pub(super) fn is_function_header(before: &[u8]) -> bool {
    iter_header_reversed(before).any(|&byte| byte == b')') && !matches!(before.last(), Some(b'=' | b'?' | b'<' | b'&'))
}

fn iter_header_reversed(before: &[u8]) -> impl Iterator<Item = &u8> {
    before.trim_ascii_end().iter().rev().take(MAX_HEADER_BYTES).take_while(|&&byte| byte != b'\n')
}

/// Returns the end offset of the statement whose last brace ends at `brace_end`, or `None` if it may continue.
pub(super) fn find_statement_end(text: &[u8], brace_end: usize, lexical_rules: &LexicalRules) -> Option<usize> {
    let end = brace_end + usize::from(text.get(brace_end) == Some(&b';'));
    let mut next = text[end..].strip_prefix(b"\n")?.trim_ascii_start();
    loop {
        let offset = text.len() - next.len();
        let comment_end = match lexical_rules.block_comments_nest {
            _ if next.starts_with(lexical_rules.line_comment.as_bytes()) => {
                find_line_comments_end(text, offset, lexical_rules.line_comment)
            }
            Some(allows_nesting) if next.starts_with(b"/*") => find_block_comment_end(text, offset, allows_nesting)?,
            _ => break,
        };
        next = text[comment_end..].trim_ascii_start();
    }
    let word = &next[..next.iter().take_while(|&&byte| is_identifier_byte(byte)).count()];
    let starts_new_statement = match next.first() {
        None | Some(b'}' | b'@' | b'#') => true,
        // `[` starts an attribute, except in languages with optional semicolons.
        Some(b'[') => lexical_rules.regex_after.is_none(),
        _ => !word.is_empty() && !CONTINUATION_KEYWORDS.contains(&word),
    };
    starts_new_statement.then_some(end)
}
