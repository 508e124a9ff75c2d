//! Markdown serialization: line prefixes, block separators and inline delimiters. Independent of HTML.
//!
//! Separators, markers and delimiters are deferred until text follows. As a result, empty elements produce no output,
//! spaces stay outside emphasis, and a link around several blocks is repeated in each.

use super::{emphasis, escape};

/// Deeper lists and quotes are not indented further, which keeps the output linear in the input.
const MAX_NESTING: usize = 24;
/// The same limit for superscripts and subscripts, whose tags are repeated on each line.
const MAX_SCRIPT_NESTING: usize = 4;

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub enum Separator {
    #[default]
    None,
    Space,
    /// A hard line break inside a paragraph.
    Break,
    /// A newline before a list item.
    Line,
    Paragraph,
}

/// A list item or a block quote.
struct Container {
    first_prefix: String,
    prefix: String,
    started: bool,
}

struct Span {
    open: &'static str,
    close: String,
    written: bool,
}

#[derive(Default)]
pub struct Writer {
    out: String,
    separator: Separator,
    containers: Vec<Container>,
    spans: Vec<Span>,
    heading: Option<usize>,
    /// The offset of the current line's text, after its prefixes.
    line_start: usize,
    /// The opening delimiter and end offset of the last closed span, used to merge adjacent spans of the same kind.
    last_closed: Option<(&'static str, usize)>,
    /// The byte range and content of the last code span, used to merge adjacent code spans.
    last_code: Option<(std::ops::Range<usize>, String)>,
    is_code: bool,
    is_cell: bool,
}

impl Writer {
    /// Creates a writer for a table cell, whose output is a single line.
    pub fn for_cell() -> Self {
        Self { is_cell: true, ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.out.len()
    }

    pub fn finish(mut self) -> String {
        self.out.truncate(self.out.trim_end_matches("\n\n---").len());
        emphasis::replace_placeholders(&self.out)
    }

    pub fn request_separator(&mut self, separator: Separator) {
        let separator =
            if self.heading.is_some() && separator > Separator::Space { Separator::Space } else { separator };
        // The first block of a list item must not make the list loose.
        let opens_item = self.separator == Separator::Line && self.containers.last().is_some_and(|item| !item.started);
        if separator > self.separator && !opens_item {
            self.separator = separator;
        }
    }

    /// Requests a line break. Two consecutive line breaks become a paragraph break.
    pub fn request_line_break(&mut self) {
        self.request_separator(if self.separator == Separator::Break {
            Separator::Paragraph
        } else {
            Separator::Break
        });
    }

    /// Cancels the pending blank line before a list item.
    pub fn tighten_list(&mut self) {
        if self.separator == Separator::Paragraph && self.containers.last().is_none_or(|container| container.started) {
            self.separator = Separator::Line;
        }
    }

    pub fn open_item(&mut self, marker: &str) {
        self.request_separator(Separator::Line);
        self.containers.push(Container {
            prefix: " ".repeat(marker.len()),
            first_prefix: marker.to_owned(),
            started: false,
        });
    }

    pub fn open_quote(&mut self) {
        self.containers.push(Container { first_prefix: "> ".to_owned(), prefix: "> ".to_owned(), started: false });
    }

    /// Closes the innermost container and returns whether it has any content.
    pub fn close_container(&mut self) -> bool {
        let started = self.containers.pop().is_some_and(|container| container.started);
        if started {
            self.request_separator(Separator::Paragraph);
        }
        started
    }

    pub fn is_in_heading(&self) -> bool {
        self.heading.is_some()
    }

    /// Returns false if a heading is not allowed here; `close_heading` must then not be called.
    pub fn open_heading(&mut self, level: usize) -> bool {
        let opens = self.allows_blocks();
        if opens {
            self.heading = Some(level);
        }
        opens
    }

    pub fn close_heading(&mut self) {
        self.heading = None;
    }

    /// Returns false if the span is redundant; `close_span` must then not be called.
    pub fn open_span(&mut self, open: &'static str, close: &str) -> bool {
        let max_depth = if matches!(open, "<sup>" | "<sub>") { MAX_SCRIPT_NESTING } else { 1 };
        let is_nested = self.spans.iter().filter(|span| span.open == open).count() >= max_depth;
        let redundant = is_nested || (open == emphasis::STRONG.0 && self.is_in_heading());
        if !redundant {
            self.spans.push(Span { open, close: close.to_owned(), written: false });
        }
        !redundant
    }

    pub fn close_span(&mut self) {
        if let Some(span) = self.spans.pop().filter(|span| span.written) {
            self.out.push_str(&span.close);
            self.last_closed = span.open.starts_with(emphasis::is_placeholder).then_some((span.open, self.out.len()));
        }
    }

    /// Sets whether `write_text` emits code spans. Returns the previous value.
    pub fn set_code(&mut self, is_code: bool) -> bool {
        std::mem::replace(&mut self.is_code, is_code)
    }

    /// Writes `text` with whitespace collapsed and Markdown syntax escaped.
    pub fn write_text(&mut self, text: &str) {
        if self.is_code {
            return self.write_code_span(text);
        }
        let in_link = self.spans.iter().any(|span| span.open == "[");
        for (index, word) in text.split(char::is_whitespace).enumerate() {
            if index > 0 {
                self.request_separator(Separator::Space);
            }
            if word.contains(|c| !escape::is_invisible(c)) {
                self.flush_pending();
                escape::escape_word(&mut self.out, self.line_start, word, in_link);
            }
        }
    }

    /// Writes `text` with a space on each side.
    pub fn write_separate_text(&mut self, text: &str) {
        if !text.trim().is_empty() {
            self.write_text(&format!(" {text} "));
        }
    }

    /// Writes `text` as a bold paragraph.
    pub fn write_label(&mut self, text: &str) {
        self.request_separator(Separator::Paragraph);
        let opened = self.open_span(emphasis::STRONG.0, emphasis::STRONG.1);
        self.write_text(text);
        if opened {
            self.close_span();
        }
        self.request_separator(Separator::Paragraph);
    }

    pub fn ends_with_digit(&self) -> bool {
        self.separator == Separator::None
            && self.out.trim_end_matches(emphasis::is_placeholder).ends_with(char::is_numeric)
    }

    /// Requests a space if the output ends with a word. A single letter is assumed to be a drop cap.
    pub fn separate_words(&mut self) {
        let ends_word =
            self.out.chars().rev().take(2).filter(|&c| c.is_alphanumeric() || c == '`' || c == ')').count() == 2;
        if (ends_word || self.ends_with_digit()) && !self.is_code {
            self.request_separator(Separator::Space);
        }
    }

    /// Writes inline Markdown without escaping.
    pub fn write_markup(&mut self, markup: &str) {
        self.flush_pending();
        self.out.push_str(markup);
    }

    pub fn write_task_marker(&mut self, checked: bool) {
        if self.containers.last().is_some_and(|item| !item.started && item.prefix != item.first_prefix) {
            self.write_markup(if checked { "[x]" } else { "[ ]" });
            self.request_separator(Separator::Space);
        }
    }

    pub fn write_code_span(&mut self, text: &str) {
        if text.starts_with(char::is_whitespace) {
            self.request_separator(Separator::Space);
        }
        let mut content = crate::html::collapse_whitespace(text);
        if !content.is_empty() {
            self.flush_pending();
            // The backticks of adjacent code spans would parse as one longer delimiter.
            if let Some((range, earlier)) = self.last_code.take().filter(|(range, _)| range.end == self.out.len()) {
                if earlier.len() < 256 {
                    self.out.truncate(range.start);
                    content.insert_str(0, &earlier);
                } else {
                    self.out.push(' ');
                }
            }
            let start = self.out.len();
            let backticks = "`".repeat(count_longest_backtick_run(&content) + 1);
            let pad = if content.starts_with('`') || content.ends_with('`') { " " } else { "" };
            self.out.extend([&backticks, pad, &content, pad, &backticks]);
            self.last_code = Some((start..self.out.len(), content));
        }
        if text.ends_with(char::is_whitespace) {
            self.request_separator(Separator::Space);
        }
    }

    pub fn write_code_block(&mut self, source: &str, info: &str) {
        let source = source.trim_end();
        let first_line = source[..source.len() - source.trim_start().len()].rfind('\n').map_or(0, |offset| offset + 1);
        let source = &source[first_line..];
        if !self.allows_blocks() {
            for line in source.lines() {
                self.request_separator(Separator::Break);
                self.write_code_span(line);
            }
        } else if !source.is_empty() {
            let fence = "`".repeat(count_longest_backtick_run(source).max(2) + 1);
            self.write_block([&format!("{fence}{info}")[..]].into_iter().chain(source.lines()).chain([&fence[..]]));
        }
    }

    pub fn write_rule(&mut self) {
        if !self.out.is_empty() && !self.out.ends_with("\n---") && self.containers.is_empty() && self.allows_blocks() {
            self.write_block(["---"].into_iter());
        }
    }

    pub fn allows_blocks(&self) -> bool {
        !self.is_cell && !self.is_in_heading()
    }

    /// Writes `lines` of Markdown as a separate block.
    pub fn write_block<'l>(&mut self, lines: impl Iterator<Item = &'l str>) {
        self.request_separator(Separator::Paragraph);
        for line in lines {
            self.start_line();
            self.out.push_str(line);
            if line.is_empty() {
                self.out.truncate(self.out.trim_end_matches(' ').len());
            }
            self.separator = Separator::Line;
        }
        self.separator = Separator::Paragraph;
    }

    /// Writes the pending separator, heading marker and opening delimiters.
    fn flush_pending(&mut self) {
        let opens_heading = self.heading.is_some() && (self.separator > Separator::Space || self.out.is_empty());
        if self.separator > Separator::Space || self.out.is_empty() {
            self.start_line();
        } else if self.separator == Separator::Space {
            self.out.push(' ');
        }
        self.separator = Separator::None;
        if opens_heading && let Some(level) = self.heading {
            self.out.extend([&"######"[..level], " "]);
        }
        for span in self.spans.iter_mut().filter(|span| !span.written) {
            span.written = true;
            if self.last_closed.take() == Some((span.open, self.out.len())) {
                self.out.truncate(self.out.len() - span.open.len());
                continue;
            }
            if span.open == "[" && self.out.ends_with('!') {
                self.out.insert(self.out.len() - 1, '\\');
            }
            self.out.push_str(span.open);
        }
    }

    fn start_line(&mut self) {
        for span in self.spans.iter_mut().rev().filter(|span| span.written) {
            self.out.push_str(&span.close);
            span.written = false;
        }
        let depth_limit = self.containers.len().min(MAX_NESTING);
        if !self.out.is_empty() {
            match self.separator {
                _ if self.is_cell => self.out.push_str("<br>"),
                Separator::Break => self.out.push_str("  \n"),
                Separator::Paragraph => {
                    self.out.push('\n');
                    self.out.extend(self.containers[..depth_limit].iter().filter(|c| c.started).map(|c| &c.prefix[..]));
                    self.out.truncate(self.out.trim_end_matches(' ').len());
                    self.out.push('\n');
                }
                _ => self.out.push('\n'),
            }
        }
        for (depth, container) in self.containers.iter_mut().enumerate() {
            if depth < depth_limit {
                self.out.push_str(if container.started { &container.prefix } else { &container.first_prefix });
            }
            container.started = true;
        }
        self.line_start = self.out.len();
    }
}

fn count_longest_backtick_run(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}
