//! Prints documents and errors, and defines the output record format.

use std::borrow::Cow;
use std::io::{self, IsTerminal, Write};

use serde::Serialize;
use url::Url;

use crate::document::Document;
use crate::error::{ErrorCode, PageError};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    /// One JSON record per line, including errors
    Ndjson,
    /// Only the Markdown, with errors on standard error
    Markdown,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Record<'a> {
    Document {
        url: &'a str,
        final_url: &'a str,
        title: Option<&'a str>,
        byline: Option<&'a str>,
        text_md: &'a str,
        word_count: usize,
        links: &'a [String],
        canonical_url: Option<&'a str>,
        media_type: &'a str,
        hash: String,
    },
    Error {
        code: ErrorCode,
        message: &'a str,
        path_or_url: &'a str,
    },
}

impl<'a> Record<'a> {
    fn new(url: &'a str, result: &'a Result<Document, PageError>) -> Self {
        match result {
            Ok(Document { final_url, media_type, content }) => Self::Document {
                url,
                final_url: final_url.as_str(),
                title: content.title.as_deref(),
                byline: content.byline.as_deref(),
                text_md: &content.text,
                word_count: content.text.split_whitespace().filter(|word| word.contains(char::is_alphanumeric)).count(),
                links: &content.links,
                canonical_url: content.canonical_url.as_deref(),
                media_type,
                hash: blake3::hash(content.text.as_bytes()).to_string(),
            },
            Err(PageError { code, message }) => Self::Error { code: *code, message, path_or_url: url },
        }
    }
}

pub struct Printer {
    format: Format,
    is_terminal: bool,
    has_documents: bool,
    has_errors: bool,
}

impl Printer {
    pub fn new(format: Format) -> Self {
        Self { format, is_terminal: io::stdout().is_terminal(), has_documents: false, has_errors: false }
    }

    pub fn has_errors(&self) -> bool {
        self.has_errors
    }

    pub fn print_result(&mut self, url: &str, result: &Result<Document, PageError>) -> io::Result<()> {
        let url = &remove_credentials(url);
        self.has_errors |= result.is_err();
        let text = match (self.format, result) {
            (Format::Ndjson, _) => serde_json::to_string(&Record::new(url, result))? + "\n",
            (Format::Markdown, Ok(document)) => self.format_markdown(document),
            (Format::Markdown, Err(error)) => {
                print_error(&format!("{url}: {}", error.message));
                return Ok(());
            }
        };
        let text = if self.is_terminal { replace_control_chars(&text) } else { Cow::from(&text) };
        io::stdout().write_all(text.as_bytes())
    }

    fn format_markdown(&mut self, Document { content, .. }: &Document) -> String {
        let separator = if std::mem::replace(&mut self.has_documents, true) { "\n---\n\n" } else { "" };
        let heading = content.headline.as_ref().map(|headline| format!("{headline}\n\n")).unwrap_or_default();
        let end = if content.text.ends_with('\n') { "" } else { "\n" };
        format!("{separator}{heading}{}{end}", content.text)
    }
}

/// Writes `message` to standard error. A write error is ignored, because it cannot be reported.
pub fn print_error(message: &str) {
    let _ = writeln!(io::stderr(), "web-get: {}", replace_control_chars(message));
}

/// Returns `input` without its user name and password, and otherwise unchanged if it has neither.
fn remove_credentials(input: &str) -> String {
    if let Ok(mut url) = Url::parse(input)
        && url.has_host()
    {
        if url.username().is_empty() && url.password().is_none() {
            return input.to_owned();
        }
        // Both calls succeed on a URL with credentials.
        let _ = (url.set_username(""), url.set_password(None));
        return url.into();
    }
    // An invalid URL may have an unescaped `/` or `@` in its password, so mask everything up to the last `@`.
    let (scheme, rest) = input.split_at(input.find("://").map_or(0, |offset| offset + "://".len()));
    match rest.rsplit_once('@') {
        Some((credentials, location)) if !scheme.is_empty() || credentials.contains(':') => {
            format!("{scheme}***@{location}")
        }
        _ => input.to_owned(),
    }
}

/// Replaces control characters, to prevent terminal escape injection.
fn replace_control_chars(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| c.is_control() && !matches!(c, '\n' | '\t');
    if text.contains(is_unsafe) {
        text.replace("\r\n", "\n").replace(is_unsafe, "\u{fffd}").into()
    } else {
        text.into()
    }
}
