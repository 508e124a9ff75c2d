//! Fetches one URL and dispatches the response body to the converter for its media type.

use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

use scraper::Selector;
use url::Url;

use crate::charset::Charset;
use crate::error::{ErrorCode, PageError};
use crate::fetch::{Client, Response};
use crate::html::{self, Metadata, Syntax, Tree};
use crate::media::{self, Media};
use crate::{extract, markdown, pdf, refresh};

#[derive(Clone)]
pub struct Options {
    pub selector: Option<Selector>,
    pub keep_images: bool,
    /// Timeout for parsing, measured from the end of the download.
    pub timeout: Duration,
}

pub struct Document {
    pub final_url: Url,
    pub media_type: String,
    pub content: Content,
}

#[derive(Default)]
pub struct Content {
    pub title: Option<String>,
    /// The title as a Markdown heading, if `text` does not start with it.
    pub headline: Option<String>,
    pub byline: Option<String>,
    pub canonical_url: Option<String>,
    pub text: String,
    pub links: Vec<String>,
}

enum Conversion {
    Content(Content),
    /// The page only redirects to this URL with a `Refresh` header or its `<meta>` equivalent.
    Refresh(Url),
}

/// Fetches and converts `url`. A panic is caught and returned as `ErrorCode::Internal`, so the batch continues.
pub fn fetch_document(client: &Client, url: &str, options: &Options) -> Result<Document, PageError> {
    panic::catch_unwind(AssertUnwindSafe(|| fetch_and_convert(client, url, options))).unwrap_or_else(|_| {
        Err(ErrorCode::Internal.with_message("internal error: panic while converting the page; please report the URL"))
    })
}

fn fetch_and_convert(client: &Client, url: &str, options: &Options) -> Result<Document, PageError> {
    let mut session = client.start_session();
    let mut response = session.fetch(url)?;
    loop {
        let (media, media_type) = media::detect_media_type(response.media_type.as_deref(), &response.body)?;
        match convert_response(media, &response, options)? {
            Conversion::Refresh(target) => response = session.follow_redirect(target)?,
            Conversion::Content(content) if content.text.trim().is_empty() => {
                return Err(build_no_text_error(media, options));
            }
            Conversion::Content(content) => {
                return Ok(Document { media_type: media_type.to_owned(), final_url: response.url, content });
            }
        }
    }
}

fn convert_response(media: Media, response: &Response, options: &Options) -> Result<Conversion, PageError> {
    // JSON is UTF-8 by definition (RFC 8259).
    let charset_label = response.charset.as_deref().or(matches!(media, Media::Json).then_some("utf-8"));
    let charset = || Charset::from_body(&response.body, charset_label);
    let content = match media {
        Media::Html(syntax) => return convert_html(response, charset(), syntax, options),
        Media::Text | Media::Json => {
            if let Some(target) = refresh::find_text_redirect(response) {
                return Ok(Conversion::Refresh(target));
            }
            Content { text: charset().encoding.decode(&response.body).0.into_owned(), ..Content::default() }
        }
        Media::Pdf => {
            let pdf::PdfContent { title, author, markdown, links } = pdf::convert_pdf(&response.body, options.timeout)?;
            Content { title, byline: author, text: markdown, links, ..Content::default() }
        }
    };
    Ok(Conversion::Content(content))
}

fn convert_html(
    response: &Response,
    charset: Charset,
    syntax: Syntax,
    options: &Options,
) -> Result<Conversion, PageError> {
    let dom = html::parse_html(&response.body, charset, syntax, options.timeout)?;
    let tree = Tree::new(&dom);
    let metadata = Metadata::from_tree(&tree, &response.url);
    if let Some(target) = refresh::find_html_redirect(response, &tree, &metadata.base) {
        return Ok(Conversion::Refresh(target));
    }
    let selection = match &options.selector {
        Some(selector) => extract::select_elements(&tree, tree.find_outermost(dom.select(selector)))
            .ok_or_else(|| ErrorCode::SelectorNoMatch.with_message("no element matches --selector"))?,
        None => extract::select_main_content(&tree, &metadata, extract::Model::get_embedded(), options.keep_images),
    };
    let markdown::Markdown { text, links } =
        markdown::render_selection(&tree, &selection, &metadata.base, options.keep_images)?;
    let is_missing = |heading: &String| {
        options.selector.is_none()
            && !text.lines().take(5).any(|line| line.starts_with("# ") || line.ends_with(heading))
    };
    Ok(Conversion::Content(Content {
        headline: metadata.title.as_deref().map(markdown::render_heading).filter(is_missing),
        title: metadata.title,
        byline: metadata.byline,
        canonical_url: metadata.canonical.map(String::from),
        text,
        links,
    }))
}

fn build_no_text_error(media: Media, options: &Options) -> PageError {
    ErrorCode::NoText.with_message(match media {
        Media::Html(_) if options.selector.is_some() => "the elements that match --selector contain no text",
        Media::Html(_) => "the page has no text; it may need JavaScript, which web-get does not run",
        Media::Pdf => "the PDF has no text; it may contain only scanned images",
        Media::Text | Media::Json => "the response body is empty",
    })
}
