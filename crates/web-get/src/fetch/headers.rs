//! Parses the `Content-Type`, `Location` and `Refresh` response headers as browsers do.

use data_url::mime::Mime;
use encoding_rs::mem::decode_latin1;
use percent_encoding::{AsciiSet, percent_encode};
use ureq::http::{HeaderMap, HeaderName, HeaderValue, header};
use url::Url;

#[derive(Default)]
pub struct ContentType {
    /// In lower case, without parameters.
    pub media_type: Option<String>,
    pub charset: Option<String>,
}

/// Implements "extract a MIME type" of the Fetch standard: the last valid value wins, and a value without a charset
/// inherits that of the first value in its run of equal types.
pub fn parse_content_type(headers: &HeaderMap) -> ContentType {
    let (mut content_type, mut inherited_charset) = (ContentType::default(), None);
    for mime in split_list(&combine_values(headers, header::CONTENT_TYPE)).filter_map(|item| item.parse::<Mime>().ok())
    {
        if mime.matches("*", "*") {
            continue;
        }
        let media_type = Some(format!("{}/{}", mime.type_, mime.subtype));
        let charset = mime.get_parameter("charset").map(str::to_owned);
        if media_type != content_type.media_type {
            inherited_charset.clone_from(&charset);
        }
        content_type = ContentType { media_type, charset: charset.or_else(|| inherited_charset.clone()) };
    }
    content_type
}

/// Returns the value of the `Refresh` header, which the HTML standard decodes as Latin-1.
pub fn decode_refresh(headers: &HeaderMap) -> Option<String> {
    headers.get(header::REFRESH).map(|value| decode_latin1(value.as_bytes()).into_owned())
}

/// Resolves `location` against `base`. Non-ASCII bytes are percent-encoded, so the server gets back the same bytes.
pub fn resolve_location(base: &Url, location: &HeaderValue) -> Result<Url, url::ParseError> {
    base.join(&percent_encode(location.as_bytes(), &AsciiSet::EMPTY).to_string())
}

fn combine_values(headers: &HeaderMap, name: HeaderName) -> String {
    headers.get_all(name).iter().map(|value| decode_latin1(value.as_bytes())).collect::<Vec<_>>().join(", ")
}

/// Splits `list` at each comma outside a quoted string.
fn split_list(list: &str) -> impl Iterator<Item = &str> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    list.split(move |c| {
        is_quoted ^= c == '"' && !is_escaped;
        is_escaped = is_quoted && c == '\\' && !is_escaped;
        c == ',' && !is_quoted
    })
}
