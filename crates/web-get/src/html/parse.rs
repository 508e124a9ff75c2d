//! Parses HTML with html5ever, adding limits on depth, node count and time.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

use ego_tree::NodeId;
use encoding_rs::{Encoding, WINDOWS_1252, X_USER_DEFINED};
use html5ever::LocalName;
use html5ever::tokenizer::{Tag, TagKind, Token, TokenSink, TokenSinkResult};
use html5ever::tree_builder::{Tracer, TreeBuilder, TreeBuilderOpts, TreeSink};
use rustc_hash::FxHashMap;
use scraper::{Html, HtmlTreeSink};

use super::compose::compose_document;
use super::tokenize::{Event, Syntax, tokenize_html};
use super::tree::is_block;
use crate::charset::Charset;
use crate::error::{ErrorCode, PageError};

/// The parser scans its open elements for most tags, so unbounded depth would take quadratic time.
const MAX_OPEN_ELEMENTS: usize = 256;
const TAGS_BETWEEN_DEPTH_CHECKS: usize = 32;
const MAX_NODES: usize = 2_000_000;

pub fn parse_html(body: &[u8], charset: Charset, syntax: Syntax, timeout: Duration) -> Result<Html, PageError> {
    let started = Instant::now();
    // With scripting disabled, the content of <noscript> is parsed as markup.
    let options = TreeBuilderOpts { scripting_enabled: false, ..TreeBuilderOpts::default() };
    let sink = DepthLimit::new(TreeBuilder::new(HtmlTreeSink::new(Html::new_document()), options));
    let mut is_tentative = charset.is_tentative;
    for event in tokenize_html(&charset.encoding.decode(body).0, syntax, &sink) {
        if let Event::Encoding(label) = event
            && is_tentative
            && let Some(encoding) = parse_meta_encoding(&label)
        {
            is_tentative = false;
            if encoding != charset.encoding {
                return parse_html(body, Charset { encoding, is_tentative }, syntax, timeout);
            }
        }
        if sink.builder.sink.0.borrow().tree.values().len() > MAX_NODES {
            return Err(ErrorCode::TooComplex.with_message(format!("the page has more than {MAX_NODES} nodes")));
        }
        if started.elapsed() > timeout {
            let message = format!("HTML parsing timed out after {timeout:?}; see --timeout");
            return Err(ErrorCode::Timeout.with_message(message));
        }
    }
    let mut dom = sink.builder.sink.finish();
    compose_document(&mut dom.tree);
    Ok(dom)
}

/// The standard's "change the encoding": a `<meta>` that could be read as ASCII cannot be in UTF-16.
fn parse_meta_encoding(label: &str) -> Option<&'static Encoding> {
    let encoding = Encoding::for_label(label.as_bytes())?;
    Some(if encoding == X_USER_DEFINED { WINDOWS_1252 } else { encoding.output_encoding() })
}

/// A token sink that drops tags beyond `MAX_OPEN_ELEMENTS`. Their text is appended to the deepest open element.
struct DepthLimit {
    builder: TreeBuilder<NodeId, HtmlTreeSink>,
    tags_until_check: Cell<usize>,
    /// The number of dropped start tags without an end tag yet, by tag name.
    dropped_tags: RefCell<FxHashMap<LocalName, usize>>,
    known_too_deep: Cell<bool>,
}

impl DepthLimit {
    fn new(builder: TreeBuilder<NodeId, HtmlTreeSink>) -> Self {
        Self {
            builder,
            tags_until_check: Cell::new(0),
            dropped_tags: RefCell::default(),
            known_too_deep: Cell::new(false),
        }
    }

    fn should_drop_tag(&self, tag: &Tag) -> bool {
        // These elements have no child elements, and some switch the tokenizer state.
        if matches!(&*tag.name, "script" | "style" | "title" | "textarea" | "iframe" | "br" | "hr" | "img" | "meta") {
            return false;
        }
        let mut dropped_tags = self.dropped_tags.borrow_mut();
        if tag.kind == TagKind::EndTag {
            let Some(count @ 1..) = dropped_tags.get_mut(&tag.name) else {
                self.known_too_deep.set(false);
                return false;
            };
            *count -= 1;
            return true;
        }
        if !self.known_too_deep.get() {
            self.known_too_deep.set(self.is_too_deep());
        }
        if self.known_too_deep.get() {
            *dropped_tags.entry(tag.name.clone()).or_default() += 1;
        } else if !dropped_tags.is_empty() {
            dropped_tags.clear();
        }
        self.known_too_deep.get()
    }

    fn is_too_deep(&self) -> bool {
        if let Some(remaining) = self.tags_until_check.get().checked_sub(1) {
            self.tags_until_check.set(remaining);
            return false;
        }
        let open = HandleCount::default();
        self.builder.trace_handles(&open);
        let too_deep = open.0.get() > MAX_OPEN_ELEMENTS;
        self.tags_until_check.set(if too_deep { 0 } else { TAGS_BETWEEN_DEPTH_CHECKS });
        too_deep
    }
}

impl TokenSink for DepthLimit {
    type Handle = NodeId;

    fn process_token(&self, token: Token, line: u64) -> TokenSinkResult<NodeId> {
        match token {
            Token::TagToken(tag) if self.should_drop_tag(&tag) => {
                // Separate the text of adjacent blocks.
                let separator = if is_block(&tag.name) { "\n" } else { "" };
                self.builder.process_token(Token::CharacterTokens(separator.into()), line)
            }
            _ => self.builder.process_token(token, line),
        }
    }

    fn end(&self) {
        self.builder.end();
    }

    fn adjusted_current_node_present_but_not_in_html_namespace(&self) -> bool {
        self.builder.adjusted_current_node_present_but_not_in_html_namespace()
    }
}

#[derive(Default)]
struct HandleCount(Cell<usize>);

impl Tracer for HandleCount {
    type Handle = NodeId;

    fn trace_handle(&self, _: &NodeId) {
        self.0.set(self.0.get() + 1);
    }
}
