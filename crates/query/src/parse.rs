//! Parses query text into nested `name(arguments)` terms. Names are validated later, in `check`.

use ast_find_source::Diagnostic;
use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, take_while, take_while1};
use nom::character::complete::{anychar, char, multispace0, none_of, one_of};
use nom::combinator::{consumed, opt, recognize};
use nom::error::{ErrorKind, ParseError};
use nom::multi::many0_count;
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use crate::MAX_QUERY_DEPTH;
use crate::error::build_query_error;

/// A `name(arguments)` expression. Every `&str` is a subslice of the query, so it also serves as an error span.
pub(crate) struct Term<'q> {
    pub source_text: &'q str,
    pub name: &'q str,
    pub arguments: Vec<Argument<'q>>,
}

pub(crate) enum Argument<'q> {
    Term(Term<'q>),
    Predicate(Comparison<'q>),
    Literal(Literal<'q>),
}

pub(crate) struct Comparison<'q> {
    pub field: &'q str,
    pub negated: bool,
    pub value: Literal<'q>,
}

pub(crate) struct Literal<'q> {
    pub source_text: &'q str,
    /// The text between the delimiters, with escape sequences not yet decoded.
    pub body: &'q str,
    /// The regex flags, or `None` for a quoted string.
    pub flags: Option<&'q str>,
}

struct SyntaxError<'q> {
    span: &'q str,
    message: String,
    help: String,
}

impl<'q> ParseError<&'q str> for SyntaxError<'q> {
    fn from_error_kind(input: &'q str, _: ErrorKind) -> Self {
        SyntaxError { span: &input[..0], message: String::new(), help: String::new() }
    }

    fn append(_: &'q str, _: ErrorKind, other: Self) -> Self {
        other
    }
}

type ParseResult<'q, T> = IResult<&'q str, T, SyntaxError<'q>>;

fn report_error<'q, T>(span: &'q str, message: impl Into<String>, help: impl Into<String>) -> ParseResult<'q, T> {
    Err(nom::Err::Failure(SyntaxError { span, message: message.into(), help: help.into() }))
}

pub(crate) fn parse_query(text: &str) -> Result<Term<'_>, Diagnostic> {
    match parse_complete_query(text) {
        Ok((_, term)) => Ok(term),
        Err(nom::Err::Failure(error)) => Err(build_query_error(text, error.span, error.message, error.help)),
        Err(_) => Err(build_not_a_query_error(text)),
    }
}

/// Builds the error for `text` that does not have query syntax, such as an identifier or a code fragment.
pub(crate) fn build_not_a_query_error(text: &str) -> Diagnostic {
    let trimmed = text.trim();
    let help = if trimmed.is_empty() || trimmed.len() > 80 {
        "a query looks like call(callee=\"get\"), import(module=/^react/) or def(name=/^handle/)".to_owned()
    } else if trimmed.chars().all(ast_find_source::is_word_char) {
        format!("write call(callee=\"{trimmed}\"), def(name=\"{trimmed}\") or ref(name=\"{trimmed}\")")
    } else {
        format!("to search for code, use a pattern: -p '{trimmed}' or pattern({trimmed:?})")
    };
    build_query_error(text, trimmed, "this is not a query", help)
}

fn parse_complete_query(input: &str) -> ParseResult<'_, Term<'_>> {
    let (rest, term) = delimited(multispace0, |input| parse_term(input, 1), multispace0).parse(input)?;
    match rest.chars().next() {
        None => Ok((rest, term)),
        Some(')') => report_error(&rest[..1], "unmatched `)`", "remove the `)`"),
        Some(_) => {
            report_error(rest, "unexpected text after the end of the query", "combine queries as and(A, B) or or(A, B)")
        }
    }
}

fn parse_identifier(input: &str) -> ParseResult<'_, &str> {
    take_while1(ast_find_source::is_identifier_char).parse(input)
}

fn expect_symbol<'q>(symbol: char) -> impl Parser<&'q str, Output = char, Error = SyntaxError<'q>> {
    delimited(multispace0, char(symbol), multispace0)
}

fn parse_term(input: &str, depth: usize) -> ParseResult<'_, Term<'_>> {
    let (mut rest, (name, _)) = (parse_identifier, expect_symbol('(')).parse(input)?;
    if depth > MAX_QUERY_DEPTH {
        let message = format!("the query's nesting depth exceeds the limit of {MAX_QUERY_DEPTH}");
        return report_error(name, message, "and(...) and or(...) take any number of queries");
    }
    let mut arguments = Vec::new();
    loop {
        if let Some(after) = rest.strip_prefix(')') {
            return Ok((after, Term { source_text: &input[..input.len() - after.len()], name, arguments }));
        }
        if rest.is_empty() {
            return report_error(rest, format!("unclosed `{name}(`"), "add `)`");
        }
        let (after, argument) = parse_argument(rest, depth)?;
        arguments.push(argument);
        let (after, (_, comma)) = (multispace0, opt(expect_symbol(','))).parse(after)?;
        if comma.is_none() && !after.is_empty() && !after.starts_with(')') {
            return report_error(&after[..0], "expected `,` or `)`", "separate arguments with commas");
        }
        rest = after;
    }
}

fn parse_argument(input: &str, depth: usize) -> ParseResult<'_, Argument<'_>> {
    let parse_nested = |input| parse_term(input, depth + 1);
    let parsed = alt((
        parse_nested.map(Argument::Term),
        parse_comparison.map(Argument::Predicate),
        parse_literal.map(Argument::Literal),
    ))
    .parse(input);
    match parsed {
        Err(nom::Err::Error(_)) => {
            let (_, span) = recognize(opt(is_not(",()"))).parse(input)?;
            let help = "write field=\"text\", field=/regex/ or a query such as call(); for code, use pattern(\"...\")";
            report_error(span, "expected a predicate or a query", help)
        }
        parsed => parsed,
    }
}

fn parse_comparison(input: &str) -> ParseResult<'_, Comparison<'_>> {
    let operators = alt((tag("!="), tag("=="), tag("=~"), tag("~="), tag("="), tag("~"), tag(":")));
    let (rest, (field, operator)) = (parse_identifier, delimited(multispace0, operators, multispace0)).parse(input)?;
    if !matches!(operator, "=" | "!=") {
        return report_error(
            operator,
            format!("`{operator}` is not an operator"),
            "write `=` or `!=`, for a regex too",
        );
    }
    match opt(parse_literal).parse(rest)? {
        (rest, Some(value)) => Ok((rest, Comparison { field, negated: operator == "!=", value })),
        (_, None) => {
            let (_, unquoted) = recognize(opt(is_not(",)"))).parse(rest)?;
            let text = Some(unquoted.trim()).filter(|text| !text.is_empty()).unwrap_or("text");
            let help = format!("write {field}{operator}\"{text}\" or {field}{operator}/{text}/");
            report_error(unquoted, format!("the value of `{field}` must be a quoted string or a /regex/"), help)
        }
    }
}

fn parse_literal(input: &str) -> ParseResult<'_, Literal<'_>> {
    if let Some(word) = ["true", "false"].into_iter().find(|word| input.starts_with(word))
        && let (body, rest) = input.split_at(word.len())
        && rest.trim_start().starts_with([',', ')'])
    {
        return Ok((rest, Literal { source_text: body, body, flags: None }));
    }
    let (rest, (source_text, (body, flags))) = consumed(parse_delimited_text).parse(input)?;
    Ok((rest, Literal { source_text, body, flags }))
}

fn parse_delimited_text(input: &str) -> ParseResult<'_, (&str, Option<&str>)> {
    let (rest, delimiter) = one_of("\"'/").parse(input)?;
    let terminators = ['\\', delimiter];
    let (rest, body) =
        recognize(many0_count(alt((preceded(char('\\'), anychar), none_of(&terminators[..]))))).parse(rest)?;
    let Some(rest) = rest.strip_prefix(delimiter) else {
        return report_error(
            &input[..1],
            format!("unterminated literal starting with `{delimiter}`"),
            format!("add the closing `{delimiter}`"),
        );
    };
    if delimiter != '/' {
        return Ok((rest, (body, None)));
    }
    let (after, flags) = take_while(|c: char| !c.is_whitespace() && c != ',' && c != ')').parse(rest)?;
    if !flags.chars().all(|flag| "imsx".contains(flag)) {
        return report_error(
            flags,
            format!("invalid regex flags `{flags}`"),
            "the flags are i, m, s and x; write a slash as \\/",
        );
    }
    Ok((after, (body, Some(flags))))
}

/// Decodes the escape sequences in the quoted value `body`. Unknown sequences are preserved.
///
/// If `is_code` is set, `\n` and `\t` inside the code's string literals are also preserved.
pub(crate) fn unescape_literal(body: &str, is_code: bool) -> String {
    let mut text = String::with_capacity(body.len());
    let mut open_quote = None;
    let mut chars = body.chars();
    while let Some(mut c) = chars.next() {
        if c == '\\' {
            c = match chars.next().unwrap_or('\\') {
                'n' if open_quote.is_none() => '\n',
                't' if open_quote.is_none() => '\t',
                escaped @ ('"' | '\'' | '\\') => escaped,
                other => {
                    text.push('\\');
                    other
                }
            };
        }
        if is_code && matches!(c, '"' | '\'' | '`') && !text.ends_with('\\') {
            open_quote = if open_quote == Some(c) { None } else { open_quote.or(Some(c)) };
        }
        text.push(c);
    }
    text
}
