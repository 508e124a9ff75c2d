//! The preprocessor's tokens in a `#define`: where it ends, and which brackets pair. Knows no tree.

use std::borrow::Cow;

use ast_find_source::Span;
use bstr::ByteSlice;

use crate::fold::is_word_byte;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Word,
    /// A word that the preprocessor makes, as `a ## b` and `#a` are.
    Made,
    Literal,
    Sign,
}

#[derive(Clone, Copy)]
pub(super) struct Token {
    pub span: Span,
    pub class: Class,
    /// For a bracket that is closed: how many tokens later.
    pub reach: Option<usize>,
}

/// The length of the quoted text at the start of `rest`, if it ends on its line.
fn quoted_len(rest: &[u8]) -> Option<usize> {
    let mut at = 1;
    while *rest.get(at).filter(|&&byte| byte != b'\n')? != rest[0] {
        at += if rest[at] == b'\\' { 2 } else { 1 };
    }
    Some(at + 1)
}

/// The length of the line at the start of `rest`, with those that continue it.
fn line_len(rest: &[u8]) -> usize {
    rest.find_iter("\n").find(|&at| !rest[..at].ends_with(b"\\")).unwrap_or(rest.len())
}

/// The length and the class of what `rest` starts with. Space and comments have no class.
fn lexeme(rest: &[u8]) -> Option<(usize, Option<Class>)> {
    let word = rest.iter().take_while(|&&byte| is_word_byte(byte)).count();
    let in_number = |pair: &&[u8]| {
        is_word_byte(pair[1]) || matches!(pair, [_, b'.' | b'\''] | [b'e' | b'E' | b'p' | b'P', b'-' | b'+'])
    };
    Some(match rest {
        [] => return None,
        [b'\\', b'\n', ..] => (2, None),
        [b'\\' | b' ' | b'\t' | b'\x0b'..=b'\r', ..] => (1, None),
        [b'/', b'/', ..] => (line_len(rest), None),
        [b'/', b'*', inside @ ..] => (inside.find("*/").map_or(rest.len(), |len| len + 4), None),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
            (1 + rest.windows(2).take_while(in_number).count(), Some(Class::Literal))
        }
        _ if matches!(&rest[..word], b"" | b"L" | b"u" | b"U" | b"u8")
            && matches!(rest.get(word), Some(b'"' | b'\'')) =>
        {
            (word + quoted_len(&rest[word..]).unwrap_or_else(|| line_len(&rest[word..])), Some(Class::Literal))
        }
        _ if word > 0 => (word, Some(Class::Word)),
        [b'#', b'#', ..] | [b'-', b'>', ..] | [b':', b':', ..] => (2, Some(Class::Sign)),
        _ => (1, Some(Class::Sign)),
    })
}

/// The lexemes in `span`, without space and comments. A line break that ends a directive is a sign.
pub(super) fn lexemes(file: &[u8], span: Span) -> impl Iterator<Item = Token> {
    let mut at = span.start as usize;
    let all = std::iter::from_fn(move || {
        let (len, class) = lexeme(&file[at..span.end as usize])?;
        at += len;
        Some((Span::from(at - len..at), class))
    });
    all.filter_map(|(span, class)| Some(Token { span, class: class?, reach: None }))
}

/// Makes the grammars end each `#define` at its last token. They would end it at a comment, and run on into the next
/// line after a slash or, in an empty one, after a space.
pub(super) fn delimit_macros(text: &mut Cow<'_, [u8]>) {
    let (finder, mut passed) = (bstr::Finder::new("define"), 0);
    while let Some(start) = finder.find(&text[passed..]).map(|at| passed + at) {
        passed = start + finder.needle().len();
        let mut before = text[..start].iter().rev().filter(|byte| !b" \t".contains(byte));
        if before.next() != Some(&b'#') || before.next().is_some_and(|&byte| byte != b'\n') {
            continue;
        }
        let line = &text[start..start + line_len(&text[start..])];
        passed = start + line.len();
        if !line.contains(&b'/') && !line.last().is_some_and(u8::is_ascii_whitespace) {
            continue;
        }
        let rest = lexemes(text, Span::from(start..text.len())).map(|token| token.span);
        let mut spans: Vec<Span> = Vec::new();
        passed = text.len();
        for span in rest {
            if span.of(text) == b"\n" {
                passed = span.start as usize;
                break;
            }
            spans.push(span);
        }
        // The line is the last of a comment.
        if spans.windows(2).any(|pair| pair[0].cover(pair[1]).of(text) == b"*/")
            || spans.iter().any(|span| matches!(span.of(text), [b'\'', .., b'*', b'/']))
        {
            continue;
        }
        let (text, end) = (text.to_mut(), spans[spans.len() - 1].end as usize);
        spans.windows(2).for_each(|pair| text[pair[0].end as usize..pair[1].start as usize].fill(b' '));
        text[start..end].iter_mut().filter(|byte| **byte == b'/').for_each(|slash| *slash = b'%');
        if end < passed {
            if !text[end].is_ascii_whitespace() {
                text[end..passed].fill(b' ');
            }
            text[end] = b'\n';
        }
    }
}

/// The tokens, and whether every bracket has its partner.
pub(super) fn tokens(file: &[u8], span: Span) -> (Vec<Token>, bool) {
    let (mut tokens, mut open, mut is_balanced) = (Vec::<Token>::new(), Vec::new(), true);
    for mut token in lexemes(file, span) {
        let is_operand = |token: &Token| token.class != Class::Sign;
        let joins = |tokens: &[Token]| match tokens {
            [.., sign] if sign.span.of(file) == b"#" => 1,
            [.., left, sign] if sign.span.of(file) == b"##" && is_operand(left) => 2,
            // GNU's `, ## rest`
            [.., sign] if sign.span.of(file) == b"##" => 1,
            _ => 0,
        };
        while let joined @ 1.. = if is_operand(&token) { joins(&tokens) } else { 0 } {
            let first = tokens[tokens.len() - joined];
            token = Token { span: first.span.cover(token.span), class: Class::Made, reach: None };
            tokens.truncate(tokens.len() - joined);
        }
        match token.span.of(file) {
            b"(" => open.push((tokens.len(), b')')),
            b"[" => open.push((tokens.len(), b']')),
            b"{" => open.push((tokens.len(), b'}')),
            [closer @ (b')' | b']' | b'}')] => match open.pop_if(|(_, wanted)| wanted == closer) {
                Some((at, _)) => tokens[at].reach = Some(tokens.len() - at),
                None => is_balanced = false,
            },
            _ => {}
        }
        tokens.push(token);
    }
    (tokens, is_balanced && open.is_empty())
}

/// The indexes of the tokens outside any closed brackets, and of the opening brackets.
pub(super) fn outermost(tokens: &[Token]) -> impl Iterator<Item = usize> {
    let next = |&at: &usize| Some(at + 1 + tokens.get(at)?.reach.unwrap_or(0));
    std::iter::successors(Some(0), next).take_while(|&at| at < tokens.len())
}

pub(super) fn span_of(tokens: &[Token]) -> Span {
    tokens[0].span.cover(tokens[tokens.len() - 1].span)
}
