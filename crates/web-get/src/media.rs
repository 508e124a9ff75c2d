//! Detects the media type of a response from its `Content-Type` or else from its first bytes.

use encoding_rs::Encoding;

use crate::error::{ErrorCode, PageError};
use crate::html::Syntax;

#[derive(Clone, Copy)]
pub enum Media {
    Html(Syntax),
    Json,
    Pdf,
    Text,
}

/// Returns the content kind and the media type to report. `declared` is in lower case, without parameters.
pub fn detect_media_type<'a>(declared: Option<&'a str>, body: &[u8]) -> Result<(Media, &'a str), PageError> {
    const UNKNOWN: &[&str] = &["", "application/octet-stream", "binary/octet-stream", "application/unknown"];
    const TEXT_SUBTYPES: &[&str] = &["xml", "yaml", "x-yaml", "toml", "javascript", "x-sh", "sql", "markdown"];

    let declared = declared.unwrap_or_default();
    let subtype = declared.rsplit(['/', '+']).next().unwrap_or_default();
    let prefix = &body[..body.len().min(1024)];
    let is_xhtml = declared == "application/xhtml+xml" || encoding_rs::UTF_8.decode(prefix).0.starts_with("<?xml");
    let syntax = if is_xhtml { Syntax::Xhtml } else { Syntax::Html };
    match declared {
        _ if prefix.starts_with(b"%PDF-") => Ok((Media::Pdf, "application/pdf")),
        "application/pdf" | "application/x-pdf" => Ok((Media::Pdf, declared)),
        "text/html" | "application/xhtml+xml" => Ok((Media::Html(syntax), declared)),
        _ if matches!(subtype, "json" | "x-ndjson" | "jsonl") => Ok((Media::Json, declared)),
        _ if declared.starts_with("text/") || TEXT_SUBTYPES.contains(&subtype) => Ok((Media::Text, declared)),
        _ if !UNKNOWN.contains(&declared) => Err(build_unsupported_error(declared)),
        _ if has_html_signature(prefix) => Ok((Media::Html(syntax), "text/html")),
        _ if Encoding::for_bom(prefix).is_none() && prefix.iter().any(is_binary) => {
            Err(build_unsupported_error("binary data"))
        }
        _ => Ok((Media::Text, "text/plain")),
    }
}

fn build_unsupported_error(media_type: &str) -> PageError {
    ErrorCode::UnsupportedMediaType.with_message(format!("cannot convert {media_type}; expected HTML, PDF or text"))
}

fn has_html_signature(prefix: &[u8]) -> bool {
    let prefix = encoding_rs::UTF_8.decode(prefix).0.trim_start().to_ascii_lowercase();
    let first_tag = prefix.strip_prefix('<').and_then(|rest| rest.split([' ', '\n', '\r', '>']).next());
    match first_tag {
        Some("!doctype" | "?xml" | "!--") => prefix.contains("<html") || prefix.starts_with("<!doctype html"),
        Some("html" | "head" | "body" | "title" | "meta" | "script" | "style" | "table" | "div" | "h1" | "p") => true,
        _ => false,
    }
}

/// A "binary data byte" of the MIME Sniffing standard.
fn is_binary(byte: &u8) -> bool {
    matches!(byte, 0..=8 | 0x0b | 0x0e..=0x1a | 0x1c..=0x1f)
}
