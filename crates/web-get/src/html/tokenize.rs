//! Feeds tokens from html5gum to an html5ever token sink.
//! html5ever's own tokenizer takes quadratic time in the number of attributes of a tag.

use std::convert::Infallible;

use html5ever::tendril::StrTendril;
use html5ever::tokenizer::states::RawKind;
use html5ever::tokenizer::{Doctype, Tag, TagKind, Token, TokenSink, TokenSinkResult};
use html5ever::{Attribute, LocalName, QualName, ns};
use html5gum::emitters::callback::{Callback, CallbackEmitter, CallbackEvent};
use html5gum::{Emitter, ForwardingEmitter, Span, State, Tokenizer};

/// Further attributes of an element are ignored.
const MAX_ATTRIBUTES: usize = 256;
const EVENTS_BETWEEN_CHECKPOINTS: usize = 256;

#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    Html,
    /// HTML with self-closing tags, CDATA sections and namespace prefixes.
    Xhtml,
}

/// A point at which the caller can stop parsing.
pub enum Event {
    /// A `<meta>` element declares this encoding label.
    Encoding(StrTendril),
    /// Emitted periodically, so that the caller can check its limits.
    Checkpoint,
}

/// Returns an iterator that sends the tokens of `text` to `sink` as it advances.
pub fn tokenize_html(text: &str, syntax: Syntax, sink: &impl TokenSink) -> impl Iterator<Item = Event> {
    let converter = TokenConverter {
        sink,
        syntax,
        tag: create_tag(TagKind::StartTag, LocalName::default()),
        accepts_value: false,
        next_state: None,
        event_count: 0,
        root_attribute_count: 0,
        is_in_noscript: false,
    };
    let tokenizer = Tokenizer::new_with_emitter(text, SinkEmitter(CallbackEmitter::new(converter)));
    tokenizer.map(|result: Result<Event, Infallible>| result.unwrap_or_else(|never| match never {}))
}

struct TokenConverter<'s, Sink> {
    sink: &'s Sink,
    syntax: Syntax,
    /// The start tag being read.
    tag: Tag,
    /// Whether the current attribute was added to `tag`.
    accepts_value: bool,
    next_state: Option<State>,
    event_count: usize,
    /// The attributes of repeated `<html>` and `<body>` tags are merged, so they share one limit.
    root_attribute_count: usize,
    is_in_noscript: bool,
}

impl<Sink: TokenSink> TokenConverter<'_, Sink> {
    fn send_token(&mut self, token: Token) -> Option<Event> {
        self.next_state = match self.sink.process_token(token, 1) {
            TokenSinkResult::EncodingIndicator(label) => return Some(Event::Encoding(label)),
            TokenSinkResult::Plaintext => Some(State::PlainText),
            TokenSinkResult::RawData(RawKind::Rcdata) => Some(State::RcData),
            TokenSinkResult::RawData(RawKind::Rawtext) => Some(State::RawText),
            TokenSinkResult::RawData(_) => Some(State::ScriptData),
            TokenSinkResult::Continue | TokenSinkResult::Script(_) => None,
        };
        None
    }

    fn send_start_tag(&mut self, self_closing: bool) -> Option<Event> {
        let name = self.tag.name.clone();
        let mut attrs = std::mem::take(&mut self.tag.attrs);
        if matches!(&*name, "html" | "body") {
            attrs.truncate(MAX_ATTRIBUTES - self.root_attribute_count);
            self.root_attribute_count += attrs.len();
        }
        self.is_in_noscript |= &*name == "noscript";
        // A browser that runs scripts skips to `</noscript>`, so an unclosed frame must not consume the rest of the page.
        let is_fallback_frame = self.is_in_noscript && &*name == "iframe";
        // The HTML parser treats `</br>` as another line break, and ignores the end tags of other void elements.
        let needs_end_tag = is_fallback_frame || (self_closing && self.syntax == Syntax::Xhtml && &*name != "br");
        let tag =
            Tag { attrs, self_closing: self_closing && !needs_end_tag, ..create_tag(TagKind::StartTag, name.clone()) };
        let event = self.send_token(Token::TagToken(tag));
        if needs_end_tag {
            self.send_token(Token::TagToken(create_tag(TagKind::EndTag, name)));
        }
        event
    }

    fn parse_tag_name(&self, name: &[u8]) -> LocalName {
        let name = decode_utf8(name);
        match name.split_once(':') {
            Some((_, local_name)) if self.syntax == Syntax::Xhtml => local_name.into(),
            _ => name.into(),
        }
    }
}

impl<Sink: TokenSink> Callback<Event, ()> for TokenConverter<'_, Sink> {
    fn handle_event(&mut self, event: CallbackEvent<'_>, _: Span<()>) -> Option<Event> {
        self.event_count += 1;
        match event {
            CallbackEvent::OpenStartTag { name } => self.tag = create_tag(TagKind::StartTag, self.parse_tag_name(name)),
            CallbackEvent::AttributeName { name } => {
                let (name, attrs) = (decode_utf8(name), &mut self.tag.attrs);
                self.accepts_value = attrs.len() < MAX_ATTRIBUTES && attrs.iter().all(|attr| &*attr.name.local != name);
                if self.accepts_value {
                    attrs.push(Attribute { name: QualName::new(None, ns!(), name.into()), value: StrTendril::new() });
                }
            }
            CallbackEvent::AttributeValue { value } if self.accepts_value => {
                self.tag.attrs.last_mut()?.value.push_slice(decode_utf8(value));
            }
            CallbackEvent::CloseStartTag { self_closing } => {
                if let Some(event) = self.send_start_tag(self_closing) {
                    return Some(event);
                }
            }
            CallbackEvent::EndTag { name } => {
                self.is_in_noscript &= name != b"noscript";
                self.send_token(Token::TagToken(create_tag(TagKind::EndTag, self.parse_tag_name(name))));
            }
            CallbackEvent::String { value } => {
                for text in decode_utf8(value).split('\0') {
                    self.send_token(Token::CharacterTokens(text.into()));
                }
            }
            CallbackEvent::Comment { value } => _ = self.send_token(Token::CommentToken(decode_utf8(value).into())),
            CallbackEvent::Doctype { name, public_identifier, system_identifier, force_quirks } => {
                let [name, public_id, system_id] =
                    [Some(name), public_identifier, system_identifier].map(|bytes| Some(decode_utf8(bytes?).into()));
                self.send_token(Token::DoctypeToken(Doctype { name, public_id, system_id, force_quirks }));
            }
            _ => {}
        }
        self.event_count.is_multiple_of(EVENTS_BETWEEN_CHECKPOINTS).then_some(Event::Checkpoint)
    }
}

/// Lets the tree builder control the tokenizer state, as the HTML standard requires.
struct SinkEmitter<'s, Sink: TokenSink>(CallbackEmitter<TokenConverter<'s, Sink>, Event>);

impl<Sink: TokenSink> ForwardingEmitter for SinkEmitter<'_, Sink> {
    type Token = Event;

    fn inner(&mut self) -> &mut impl Emitter<Token = Event> {
        &mut self.0
    }

    fn should_emit_errors(&mut self) -> bool {
        false
    }

    fn emit_eof(&mut self) {
        self.0.emit_eof();
        self.0.callback_mut().send_token(Token::EOFToken);
        self.0.callback_mut().sink.end();
    }

    fn emit_current_tag(&mut self) -> Option<State> {
        self.0.emit_current_tag().or(self.0.callback_mut().next_state.take())
    }

    /// Determines whether a CDATA section is text.
    fn adjusted_current_node_present_but_not_in_html_namespace(&mut self) -> bool {
        let converter = self.0.callback_mut();
        converter.syntax == Syntax::Xhtml || converter.sink.adjusted_current_node_present_but_not_in_html_namespace()
    }
}

fn create_tag(kind: TagKind, name: LocalName) -> Tag {
    Tag { kind, name, self_closing: false, attrs: Vec::new(), had_duplicate_attributes: false }
}

fn decode_utf8(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).expect("the tokenizer splits UTF-8 input only at ASCII characters")
}
