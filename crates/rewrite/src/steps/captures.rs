//! Adapts a capture to the role of its placeholder, so that code remains code and text keeps its value.

use ast_find_source::{Span, is_word_char};
use ast_find_syntax::{Escapes, Mark, Node, is_format_argument};
use bstr::ByteSlice;

use super::{Capture, MatchContext, Step};
use crate::Reason;
use crate::roles::{Position, find_enclosing_string, iter_interpolations};
use crate::strings::{StringStyle, collapse_line_breaks, convert_text, escape_text, has_open_escape};
use crate::template_tree::{Role, Slot};
use crate::tokens::TokenClass;

/// The role of a capture in the original file.
enum Origin<'t> {
    /// One or more nodes, or a span that is not a unit.
    Nodes(Position),
    /// Contents of this string literal.
    String(Node<'t>, StringStyle),
}

impl<'a> MatchContext<'a, '_> {
    /// Returns the steps that write `capture` at the template token `token`, whose position is `slot`.
    pub(super) fn adapt_capture(&self, token: usize, slot: &Slot, capture: Capture) -> Result<Vec<Step<'a>>, Reason> {
        let verbatim = || Ok(vec![Step::Capture(Capture { is_text: true, ..capture })]);
        if capture.span.is_empty() {
            return verbatim();
        }
        let (origin, text) = (self.find_origin(capture.span), self.slice_code(capture.span));
        if text.find_byteset("{}").is_some() && self.changes_format_role(slot, &origin, capture.span) {
            return Err(Reason::ChangesFormat);
        }
        let position = match (&slot.role, &origin) {
            (Role::Comment, _) => return Ok(vec![Step::Literal(text.to_vec())]),
            (Role::String(style), _) => {
                return self.write_in_string(token, &self.resolve_style(token, style), &origin, capture);
            }
            (Role::Identifier | Role::Token | Role::Inherited | Role::Node(Position::Code), Origin::String(..))
                if self.is_site_in_string() =>
            {
                return verbatim();
            }
            (Role::Identifier, Origin::String(..)) if !text.chars().all(|c| is_word_char(c) || c == '.') => {
                return Err(Reason::ChangesRole);
            }
            (Role::Identifier, _) => return verbatim(),
            (Role::Token, _) => Position::Code,
            (Role::Inherited, _) => self.site_position,
            (Role::Node(position), _) => *position,
        };
        let is_in_token = matches!(slot.role, Role::Token);
        let template_parent = if is_in_token || position != Position::Code { None } else { capture.template_parent };
        let capture = Capture { position, is_in_token, template_parent, ..capture };
        match (origin, position) {
            (Origin::String(_, style), Position::MarkupChild | Position::MarkupValue) => {
                let quote = (position == Position::MarkupValue).then_some(b'"');
                let is_trimmed = quote.is_none() && text.trim_ascii() != text && self.template.code.contains('\n');
                let has_interpolation = self
                    .original
                    .nodes()
                    .find_starting_in(capture.span)
                    .iter()
                    .any(|node| node.has_mark(Mark::Interpolation, self.original.code));
                let contents = convert_text(text, &style, &StringStyle::new(Escapes::Entities, quote));
                match contents {
                    Some(contents) if !is_trimmed && !has_interpolation => {
                        Ok(enclose_literal(contents, if quote.is_some() { "\"" } else { "" }))
                    }
                    _ => Err(Reason::ChangesQuotes),
                }
            }
            (Origin::String(..), Position::Code) if text.contains(&b'\\') => Err(Reason::ChangesQuotes),
            (Origin::String(..), Position::Code) => {
                Ok(vec![Step::Capture(Capture { was_text: true, is_enclosed: false, ..capture })])
            }
            (Origin::Nodes(old_position), _) if old_position == position => Ok(vec![Step::Capture(capture)]),
            (Origin::Nodes(old_position), _) => {
                self.convert_markup(old_position, Capture { is_enclosed: false, ..capture })
            }
        }
    }

    /// Returns the step that writes computed `text` at the template token `token`.
    pub(super) fn adapt_text(&self, token: usize, slot: &Slot, text: &'a str) -> Result<Step<'a>, Reason> {
        let Role::String(style) = &slot.role else { return Ok(Step::Text(text)) };
        escape_text(text.as_bytes(), &self.resolve_style(token, style)).map(Step::Literal).ok_or(Reason::ChangesQuotes)
    }

    /// Returns the quote that replaces the template's own quotes, if those would end an enclosing string.
    pub(super) fn find_alternate_quote(&self) -> Option<&'static str> {
        let template = &self.alignment.template;
        let mut quotes = template.tokens.iter().filter(|token| token.is_quote()).map(|token| token.text.as_bytes()[0]);
        let quote = quotes.next()?;
        let is_in_capture = |(slot, value): (&Slot, &crate::Value<'_>)| {
            slot.excluded_quote == Some(quote)
                && value.span().is_some_and(|span| self.slice_code(span).contains(&quote))
        };
        let site_node = || self.original.nodes().find_innermost(self.site.span);
        let is_excluded = template.slots.iter().zip(self.values).any(is_in_capture)
            || (!self.alignment.preserves_quotes
                && crate::roles::find_excluded_quote(site_node(), self.original.code) == Some(quote));
        (is_excluded && quotes.all(|other| other == quote)).then_some(if quote == b'"' { "'" } else { "\"" })
    }

    /// Returns the quote that is written for the template token `token`.
    pub(super) fn resolve_quote(&self, token: usize) -> &'a str {
        let old = self.alignment.template_to_pattern[token].filter(|_| self.alignment.preserves_quotes);
        match (self.find_alternate_quote(), old.map(|old| self.slice_code(self.spans[old]))) {
            (Some(quote), _) => quote,
            (None, Some(b"'")) => "'",
            (None, Some(b"\"")) => "\"",
            _ => &self.alignment.template.tokens[token].text,
        }
    }

    /// Returns the style of the string that is written around the template token `token`.
    fn resolve_style(&self, token: usize, style: &StringStyle) -> StringStyle {
        let template = &self.alignment.template;
        let is_opener = |index: &usize| {
            template.tokens[*index].is_quote() && template.tokens[*index].text.bytes().next() == style.quote
        };
        let quote = (0..token).rfind(is_opener).map_or(style.quote, |opener| self.resolve_quote(opener).bytes().next());
        if self.site_position == Position::MarkupValue && !self.needs_braces() {
            return StringStyle::new(Escapes::Entities, quote);
        }
        StringStyle { quote, ..style.clone() }
    }

    /// Returns whether the template is code that replaces a part of a markup element.
    pub(super) fn needs_braces(&self) -> bool {
        let template = &self.alignment.template;
        if self.site_position == Position::Code
            || !template.properties.is_valid
            || template.properties.is_markup_element
        {
            return false;
        }
        let is_text_site =
            self.original.nodes().find_innermost(self.site.span).has_mark(Mark::MarkupText, self.original.code);
        let is_call = template.tokens.iter().any(|token| token.class == TokenClass::Open { is_postfix: true });
        match &template.tokens[..] {
            [only] if matches!(only.class, TokenClass::Placeholder(_)) => false,
            [first, ..] if first.text == "{" => false,
            [first, ..] if first.is_quote() && template.properties.is_string => {
                self.site_position == Position::MarkupChild && !is_text_site
            }
            _ => !is_text_site || is_call,
        }
    }

    /// Returns whether a string with braces at `span` would become a format string, or cease to be one.
    fn changes_format_role(&self, slot: &Slot, origin: &Origin<'a>, span: Span) -> bool {
        let (nodes, code) = (self.original.nodes(), self.original.code);
        let items = match origin {
            Origin::String(string, _) => vec![*string],
            Origin::Nodes(_) => nodes.find_unit(span, true).unwrap_or_default(),
        };
        // The items after the first are formatted, so they are plain strings on both sides.
        let compared = if slot.is_format == Some(true) { &items[..items.len().min(1)] } else { &items[..] };
        compared.iter().any(|&item| {
            let was_format = match item.parent() {
                Some(parent) if self.site.span.contains(parent.span()) => is_format_argument(item, code),
                _ => None,
            };
            was_format.zip(slot.is_format).is_some_and(|(old, new)| old != new)
                && item.has_mark(Mark::String, code)
                && item.text(code).find_byteset("{}").is_some()
                && !matches!(slot.role, Role::Comment)
        })
    }

    fn is_site_in_string(&self) -> bool {
        let span = self.site.span;
        find_enclosing_string(self.original.nodes().find_innermost(span), span, self.original.code).is_some()
    }

    fn find_origin(&self, span: Span) -> Origin<'a> {
        let (nodes, code) = (self.original.nodes(), self.original.code);
        let innermost = nodes.find_innermost(span);
        let is_quoted_in_pattern = || {
            self.alignment.pattern.tokens.iter().zip(self.spans).any(|(token, old)| token.is_literal && *old == span)
        };
        // In `"$A"`, the capture may be exactly one interpolation.
        let outermost = nodes.find_by_span(span).next();
        let string = match outermost.and_then(Node::parent) {
            Some(parent) if is_quoted_in_pattern() => find_enclosing_string(parent, span, code),
            _ => find_enclosing_string(innermost, span, code),
        };
        if let Some((string, style)) = string.and_then(|string| Some((string, StringStyle::from_node(string, code)?))) {
            return Origin::String(string, style);
        }
        let is_content = innermost.has_mark(Mark::MarkupText, code)
            || (outermost.is_none() && innermost.has_mark(Mark::MarkupElement, code));
        let is_attribute_list = innermost.first_child().is_some_and(|first| !first.is_named());
        Origin::Nodes(match outermost {
            Some(node) => Position::from_node(node, code),
            None if is_content && !is_attribute_list => Position::MarkupChild,
            None => Position::Code,
        })
    }

    /// Returns the steps that write `capture` inside a string of the style `target`.
    fn write_in_string(
        &self,
        token: usize,
        target: &StringStyle,
        origin: &Origin<'_>,
        capture: Capture,
    ) -> Result<Vec<Step<'a>>, Reason> {
        let (span, code, text) = (capture.span, self.original.code, self.slice_code(capture.span));
        let mut steps = Vec::new();
        match origin {
            Origin::String(string, source) => {
                let mut start = span.start;
                for interpolation in iter_interpolations(*string, span, code) {
                    if !source.is_equivalent(target) && !source.has_same_interpolation(target) {
                        return Err(Reason::ChangesQuotes);
                    }
                    let before =
                        convert_text(Span::new(start, interpolation.start.max(start)).slice(code), source, target);
                    steps.extend([Step::Literal(before.ok_or(Reason::ChangesQuotes)?), Step::Source(interpolation)]);
                    start = interpolation.end.min(span.end);
                }
                let rest = convert_text(Span::new(start, span.end).slice(code), source, target);
                steps.push(Step::Literal(rest.ok_or(Reason::ChangesQuotes)?));
            }
            Origin::Nodes(Position::Code) if !target.syntax.sigils.is_empty() && self.is_expandable(span) => {
                let is_one_expansion = self.original.nodes().has_mark(span, Mark::Interpolation);
                if !is_one_expansion && text.find_byteset("\"'\\").is_some() {
                    return Err(Reason::ChangesQuotes);
                }
                steps.push(Step::Capture(Capture { is_text: true, ..capture }));
            }
            Origin::Nodes(Position::Code) => {
                steps.push(Step::Literal(escape_text(text, target).ok_or(Reason::ChangesQuotes)?))
            }
            Origin::Nodes(_) => steps.push(Step::Literal(self.convert_markup_text(span, target)?)),
        }
        // The template's next character must not extend a variable name or an escape sequence.
        let template = &self.alignment.template;
        let next = template
            .tokens
            .get(token + 1)
            .filter(|next| next.class == TokenClass::Word && template.gaps[token + 1].text.is_empty());
        let is_extended = |next: u8| match &steps[..] {
            [.., Step::Literal(contents)] if !contents.is_empty() => has_open_escape(contents, next),
            _ => text.trim_end_with(|c| c.is_alphanumeric() || c == '_').ends_with(b"$"),
        };
        if next.is_some_and(|next| is_extended(next.text.as_bytes()[0])) {
            Err(Reason::ChangesQuotes)
        } else {
            Ok(steps)
        }
    }

    fn is_expandable(&self, span: Span) -> bool {
        let nodes = self.original.nodes();
        nodes
            .find_unit(span, true)
            .is_some_and(|items| items.iter().all(|item| nodes.has_mark(item.span(), Mark::Expandable)))
    }

    /// Returns the contents of a `target` string with the value of the markup text or attribute string at `span`.
    fn convert_markup_text(&self, span: Span, target: &StringStyle) -> Result<Vec<u8>, Reason> {
        let (nodes, code) = (self.original.nodes(), self.original.code);
        let source = StringStyle::new(Escapes::Entities, None);
        let converted = if nodes.has_mark(span, Mark::String) {
            convert_text(Span::new(span.start + 1, span.end - 1).slice(code), &source, target)
        } else if nodes.find_starting_in(span).iter().all(|node| node.has_mark(Mark::MarkupText, code)) {
            convert_text(&collapse_line_breaks(span.slice(code)), &source, target)
        } else {
            return Err(Reason::ChangesRole);
        };
        converted.ok_or(Reason::ChangesQuotes)
    }

    /// Returns the steps that move `capture` between code, the contents of an element and the value of an attribute.
    fn convert_markup(&self, old_position: Position, capture: Capture) -> Result<Vec<Step<'a>>, Reason> {
        let (nodes, span, text) = (self.original.nodes(), capture.span, self.slice_code(capture.span));
        let (is_child, to_code) = (capture.position == Position::MarkupChild, capture.position == Position::Code);
        let in_braces =
            |steps: Vec<Step<'a>>| std::iter::once(Step::Text("{")).chain(steps).chain([Step::Text("}")]).collect();
        let is_portable_string = nodes.has_mark(span, Mark::String)
            && !is_child
            && !text.starts_with(b"`")
            && !text.starts_with(b"/")
            && text.find_byteset("\\&\n").is_none();
        let as_code = Capture { position: Position::Code, template_parent: None, ..capture };
        if is_portable_string || (nodes.has_mark(span, Mark::MarkupElement) && (is_child || to_code)) {
            Ok(vec![Step::Capture(capture)])
        } else if old_position == Position::Code {
            let is_single = nodes.find_unit(span, false).is_some();
            if is_single { Ok(in_braces(vec![Step::Capture(as_code)])) } else { Err(Reason::ChangesRole) }
        } else if nodes.has_mark(span, Mark::MarkupExpression) {
            let children: Vec<_> = nodes.find_innermost(span).children().collect();
            match children[..] {
                _ if !to_code => Ok(vec![Step::Capture(capture)]),
                [_, inner, _] if !inner.is_trivia() => {
                    Ok(vec![Step::Capture(Capture { span: inner.span(), is_list: false, ..capture })])
                }
                _ => Err(Reason::ChangesRole),
            }
        } else {
            let string = enclose_literal(
                self.convert_markup_text(span, &StringStyle::new(Escapes::Backslash, Some(b'"')))?,
                "\"",
            );
            Ok(if to_code { string } else { in_braces(string) })
        }
    }
}

fn enclose_literal(contents: Vec<u8>, quote: &str) -> Vec<Step<'_>> {
    vec![Step::Text(quote), Step::Literal(contents), Step::Text(quote)]
}
