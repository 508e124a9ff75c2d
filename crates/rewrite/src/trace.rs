//! Locates each token of a pattern in the matched code.

use ast_find_pattern::PatternMatch;
use ast_find_source::Span;

use crate::nodes::is_separator;
use crate::original::OriginalFile;
use crate::template::Snippet;
use crate::tokens::{TokenClass, TokenSequence};

/// The pattern's tokens in the order of the code, which differs from the pattern's only for modifiers.
pub(crate) struct Trace {
    /// The source span of each token. Empty for an empty list and for a parenthesis that the code omits.
    pub spans: Vec<Span>,
    /// The index of each token in the pattern. Empty if the order is that of the pattern.
    pub order: Vec<usize>,
}

/// Returns `None` if the code does not contain the pattern's tokens.
pub(crate) fn locate_pattern_tokens(
    pattern: &Snippet,
    tokens: &TokenSequence,
    pattern_match: &PatternMatch,
    original: &OriginalFile<'_>,
) -> Option<Trace> {
    let text = &original.code[..pattern_match.span.end as usize];
    let (mut uses, mut unnamed) =
        (pattern_match.occurrences.iter().copied().peekable(), pattern_match.skipped.iter().peekable());
    let (mut spans, mut offset) = (Vec::with_capacity(tokens.tokens.len()), pattern_match.span.start);
    let (mut omitted_closers, mut order) = (Vec::new(), Vec::new());
    'tokens: while spans.len() < tokens.tokens.len() {
        let index = order.get(spans.len()).copied().unwrap_or(spans.len());
        let token = &tokens.tokens[index];
        if omitted_closers.pop_if(|closer| *closer == index).is_some() {
            spans.push(Span::new(offset, offset));
            continue;
        }
        let (lexeme, is_placeholder) = match token.class {
            TokenClass::Placeholder(index) => (pattern.placeholder_text(&pattern.placeholders[index]), true),
            _ => (&token.text[..], false),
        };
        let next_use = uses.peek().copied().filter(|_| is_placeholder);
        let span = loop {
            let rest = text.get(offset as usize..)?;
            if let Some(capture_span) = next_use.filter(|capture_span| capture_span.start <= offset) {
                uses.next();
                break if capture_span.is_empty() {
                    Span::new(offset, offset)
                } else {
                    Some(capture_span).filter(|_| capture_span.start == offset)?
                };
            }
            // At the end of the match, only omitted parentheses can remain.
            let first = rest.first().copied().unwrap_or_default();
            // A placeholder occurs literally in the code where it is plain text, as in a string.
            let matches_at_offset =
                rest.get(..lexeme.len()).is_some_and(|code| code.eq_ignore_ascii_case(lexeme.as_bytes()))
                    || token.is_quote() && b"\"'".contains(&first);
            let is_captured =
                uses.peek().is_some_and(|capture_span| capture_span.start == offset && !capture_span.is_empty());
            if let Some(code) = unnamed.next_if(|code| code.start <= offset) {
                offset = offset.max(code.end);
            } else if let Some(comment) = original.load_comments().find_containing(offset) {
                offset = comment.end;
            } else if matches_at_offset && !is_captured {
                break Span::new(offset, offset + lexeme.len() as u32);
            } else if first.is_ascii_whitespace() || is_separator(first) || rest.starts_with(b"\\\n") {
                offset += 1;
            } else if lexeme == "(" {
                omitted_closers.push(tokens.match_brackets().1[index]?);
                break Span::new(offset, offset);
            } else {
                order.extend(order.len()..tokens.tokens.len());
                move_modifier_to_front(&mut order[spans.len()..], tokens, rest)?;
                continue 'tokens;
            }
        };
        offset = span.end;
        spans.push(span);
    }
    Some(Trace { spans, order })
}

/// Finds the keyword or annotation that `code` starts with among those that start `order`, and moves it to the front.
fn move_modifier_to_front(order: &mut [usize], tokens: &TokenSequence, code: &[u8]) -> Option<()> {
    let get_token =
        |position: usize| order.get(position).map(|&index| &tokens.tokens[index]).filter(|it| !it.is_literal);
    let mut start = 0;
    loop {
        let prefix_len = usize::from(get_token(start)?.text == "@");
        let word = get_token(start + prefix_len).filter(|token| token.class == TokenClass::Word)?;
        let rest = code.strip_prefix(&b"@"[..prefix_len]).and_then(|rest| rest.strip_prefix(word.text.as_bytes()));
        let len = prefix_len + 1;
        if start > 0 && rest.is_some_and(|rest| rest.first().is_some_and(u8::is_ascii_whitespace)) {
            order[..start + len].rotate_right(len);
            return Some(());
        }
        start += len;
    }
}
