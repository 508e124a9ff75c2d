//! Reads one tag with the HTML standard's tokenizer, and returns the spans of its parts.

use ast_find_source::Span;
use bstr::ByteSlice;
use html5gum::Tokenizer;
use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TagKind {
    Start,
    SelfClosing,
    End,
    /// A comment, a doctype or a processing instruction.
    Other,
}

pub(super) struct Attribute {
    pub name: Span,
    /// The value without its quotes.
    pub value: Option<Span>,
}

pub(super) struct Tag {
    pub kind: TagKind,
    pub span: Span,
    pub name: Span,
    pub attributes: Vec<Attribute>,
}

impl Tag {
    pub fn find_value<'a>(&self, file: &'a [u8], name: &str) -> Option<&'a [u8]> {
        let has_name = |attribute: &&Attribute| attribute.name.slice(file).eq_ignore_ascii_case(name.as_bytes());
        Some(self.attributes.iter().find(has_name)?.value.unwrap_or_default().slice(file))
    }
}

/// Returns whether the tokenizer reads the `<` at the start of `text` as markup.
pub(super) fn starts_tag(text: &[u8]) -> bool {
    matches!(text, [b'<', b'!' | b'?', ..]) || !extract_tag_name(text).is_empty()
}

/// Returns the name of the start or end tag at the start of `text`, in its original case.
pub(super) fn extract_tag_name(text: &[u8]) -> &[u8] {
    let rest = text.strip_prefix(b"</").or(text.strip_prefix(b"<")).unwrap_or_default();
    let has_name = rest.first().is_some_and(u8::is_ascii_alphabetic);
    if has_name { &rest[..rest.find_byteset(" \t\n\r\x0c/>").unwrap_or(rest.len())] } else { &[] }
}

/// Reads the tag at the start of `text`, which is at `offset` in the file. Returns `None` if the tag is not closed.
pub(super) fn read_tag(text: &[u8], offset: usize) -> Option<Tag> {
    let shift = |start: usize, end: usize| Span::from(offset + start..offset + end);
    let mut attributes = Vec::new();
    let emitter = CallbackEmitter::new(|event: CallbackEvent<'_>, span: html5gum::Span<usize>| match event {
        CallbackEvent::AttributeName { .. } => {
            let value = find_attribute_value(text, span.end).map(|(start, end)| shift(start, end));
            attributes.push(Attribute { name: shift(span.start, span.end), value });
            None
        }
        CallbackEvent::CloseStartTag { self_closing: true } => Some((TagKind::SelfClosing, span.end)),
        CallbackEvent::CloseStartTag { self_closing: false } => Some((TagKind::Start, span.end)),
        CallbackEvent::EndTag { .. } => Some((TagKind::End, span.end)),
        CallbackEvent::Comment { .. } | CallbackEvent::Doctype { .. } | CallbackEvent::ProcessingInstruction { .. } => {
            Some((TagKind::Other, span.end))
        }
        _ => None,
    });
    let Ok((kind, len)) = Tokenizer::new_with_emitter(text, emitter).next()?;
    let name_start = if kind == TagKind::End { 2 } else { 1 };
    let name = shift(name_start, name_start + extract_tag_name(text).len());
    Some(Tag { kind, span: shift(0, len.clamp(1, text.len())), name, attributes })
}

/// Returns the range of the value after the attribute name that ends at `name_end`. The tokenizer reports no span for
/// an empty value.
fn find_attribute_value(text: &[u8], name_end: usize) -> Option<(usize, usize)> {
    let value = text.get(name_end..)?.trim_ascii_start().strip_prefix(b"=")?.trim_ascii_start();
    let start = text.len() - value.len();
    match value {
        [quote @ (b'"' | b'\''), rest @ ..] => Some((start + 1, start + 1 + rest.find_byte(*quote)?)),
        _ => Some((start, start + value.find_byteset(" \t\n\r\x0c>")?)),
    }
}

/// Returns the content of the element that `tag` starts, if the HTML standard reads that content as text.
pub(super) fn find_raw_text(file: &[u8], tag: &Tag) -> Option<Span> {
    if tag.kind != TagKind::Start {
        return None;
    }
    html5gum::naive_next_state(&tag.name.slice(file).to_ascii_lowercase())?;
    let mut emitter = CallbackEmitter::new(|event: CallbackEvent<'_>, span: html5gum::Span<usize>| {
        matches!(event, CallbackEvent::EndTag { .. }).then_some(span.end)
    });
    emitter.naively_switch_states(true);
    let element = &file[tag.span.start as usize..];
    let end_tag_end = Tokenizer::new_with_emitter(element, emitter).next().and_then(Result::ok);
    let len = end_tag_end.and_then(|end| element[..end.min(element.len())].rfind("</")).unwrap_or(element.len());
    Some(Span::new(tag.span.end, tag.span.end.max(tag.span.start + len as u32)))
}
