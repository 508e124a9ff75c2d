//! Finds the redirect that a `Refresh` header or a `<meta http-equiv="refresh">` declares.

use url::Url;

use crate::fetch::Response;
use crate::html::Tree;

/// A document with more text than this is content, even if it declares a refresh.
const MAX_REDIRECT_TEXT_BYTES: usize = 400;
/// A longer delay, as for a session timeout, is not a redirect.
const MAX_DELAY_SECONDS: u32 = 5;

struct Refresh {
    delay_seconds: u32,
    target: Url,
}

/// Returns the target of an HTML page that only redirects. The first valid declaration applies, and the header is first.
pub fn find_html_redirect(response: &Response, tree: &Tree, base: &Url) -> Option<Url> {
    let metas = tree.find_elements("meta").map(|id| &tree[id]);
    let mut values = metas.filter(|meta| meta.has_attr_token("http-equiv", "refresh"));
    let refresh = parse_header(response)
        .or_else(|| values.find_map(|meta| parse_refresh(meta.attr("content")?, &response.url, base)))?;
    refresh.into_redirect(&response.url, tree.collect_text(0, |_| false).len())
}

/// Returns the target of a plain text or empty response that only redirects.
pub fn find_text_redirect(response: &Response) -> Option<Url> {
    parse_header(response)?.into_redirect(&response.url, response.body.len())
}

impl Refresh {
    fn into_redirect(self, url: &Url, text_bytes: usize) -> Option<Url> {
        let is_reload = self.target[..url::Position::AfterQuery] == url[..url::Position::AfterQuery];
        let is_redirect =
            !is_reload && self.delay_seconds <= MAX_DELAY_SECONDS && text_bytes <= MAX_REDIRECT_TEXT_BYTES;
        is_redirect.then_some(self.target)
    }
}

fn parse_header(response: &Response) -> Option<Refresh> {
    parse_refresh(response.refresh.as_deref()?, &response.url, &response.url)
}

/// Parses `value` by the "shared declarative refresh steps" of the HTML standard. The default target is `url`.
fn parse_refresh(value: &str, url: &Url, base: &Url) -> Option<Refresh> {
    let value = value.trim_ascii_start();
    let rest = value.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let delay = &value[..value.len() - rest.len()];
    if delay.is_empty() || rest.starts_with(|c: char| !c.is_ascii_whitespace() && !matches!(c, ';' | ',')) {
        return None;
    }
    let integer_part = delay.split('.').next().unwrap_or_default();
    let delay_seconds = if integer_part.is_empty() { 0 } else { integer_part.parse().unwrap_or(u32::MAX) };
    let rest = rest.trim_ascii_start();
    let rest = rest.strip_prefix([';', ',']).unwrap_or(rest).trim_ascii_start();
    let href = match rest.split_once('=') {
        Some((key, href)) if key.trim_ascii_end().eq_ignore_ascii_case("url") => href.trim_ascii_start(),
        _ => rest,
    };
    let href = match href.chars().next() {
        Some(quote @ ('"' | '\'')) => href.split(quote).nth(1).unwrap_or_default(),
        _ => href,
    };
    let target = if rest.is_empty() { url.clone() } else { base.join(href).ok()? };
    Some(Refresh { delay_seconds, target })
}
