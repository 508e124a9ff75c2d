//! Rewrites the heredoc command substitutions that the grammar parses as text: an indented `$(`, and backticks.

use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;

use crate::compile_byte_regex;
use crate::repair::RepairedText;

/// Matches the start of a heredoc with an unquoted delimiter, on a line that is not a comment.
static HEREDOC_START: LazyLock<Regex> =
    LazyLock::new(|| compile_byte_regex(r"(?m)^[ \t]*(?:[^#\s](?:.*[^<\n])?)?<<-?[ \t]*([A-Za-z_][\w.-]*).*\n"));
static UNPARSED_SUBSTITUTION: LazyLock<Regex> =
    LazyLock::new(|| compile_byte_regex(r"(?m)\\.|^[ \t]+\$|`(?:[^`\\\n]|\\.)+`"));

pub(super) fn expose_command_substitutions(repaired: &mut RepairedText<'_>) {
    let RepairedText { text, insertions } = repaired;
    // A delimiter with no terminator is the operand of a `<<` shift. Limit failed searches to avoid quadratic time.
    let (mut search_offset, mut unterminated_count) = (0, 0);
    while unterminated_count < 64
        && let Some(opening) = HEREDOC_START.captures_at(text, search_offset)
    {
        let start = opening.get_match().end();
        let lines = text[start..].lines_with_terminator().take_while(|line| line.trim_ascii() != &opening[1]);
        let end = start + lines.map(<[u8]>::len).sum::<usize>();
        if end == text.len() {
            (search_offset, unterminated_count) = (start, unterminated_count + 1);
            continue;
        }
        search_offset = end;
        let substitutions: Vec<_> = UNPARSED_SUBSTITUTION
            .find_iter(&text[start..end])
            .map(|matched| (start + matched.start(), start + matched.end() - 1))
            .collect();
        for (first, last) in substitutions {
            match text[first] {
                b'\\' => {}
                b'`' => {
                    // The space prevents a leading subshell from parsing as `$((` arithmetic expansion.
                    insertions.extend([(first, b"$".to_vec()), (first + 1, b" ".to_vec())]);
                    text.to_mut()[first] = b'(';
                    text.to_mut()[last] = b')';
                    if text[..first].iter().rfind(|byte| !b" \t".contains(byte)) == Some(&b'\n') {
                        insertions.insert(first, b"_$".to_vec());
                    }
                }
                _ => text.to_mut()[last - 1] = b'_',
            }
        }
    }
}
