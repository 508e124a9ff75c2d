//! Recognizes the strings in Rust attributes that are paths, as in `#[serde(with = "humantime_serde")]`.

use ast_find_source::Span;
use ast_find_syntax::Node;

use super::QuotedCode;

/// Maximum number of ancestors of a string that are searched for its attribute.
const MAX_DEPTH: usize = 6;
const ATTRIBUTES: [&str; 3] = ["serde", "serde_as", "schemars"];
const MODULE_KEYS: [&str; 2] = ["with", "crate"];
const PATH_KEYS: &str = "as default deserialize_as deserialize_with from getter into remote schema_with serialize_as \
    serialize_with skip_serializing_if try_from";

pub(super) fn find_quoted_path(string: Node<'_>, file: &[u8]) -> Option<QuotedCode> {
    let (span, list) = (string.span(), string.parent()?);
    if span.len() < 3 || !string.ancestors().take(MAX_DEPTH).any(|ancestor| ancestor.kind() == "attribute") {
        return None;
    }
    let attribute = find_last_word(&file[..list.span().start as usize]);
    let key = find_last_word(file[..span.start as usize].trim_ascii_end().strip_suffix(b"=")?);
    let is_path = ATTRIBUTES.contains(&attribute) && PATH_KEYS.split(' ').chain(MODULE_KEYS).any(|name| name == key);
    let content = Span::new(span.start + 1, span.end - 1);
    let is_module = MODULE_KEYS.contains(&key) && attribute != "schemars";
    is_path.then_some(QuotedCode { span: content, is_module })
}

fn find_last_word(text: &[u8]) -> &str {
    let word = text.trim_ascii_end().rsplit(|&byte| !ast_find_source::is_word_byte(byte)).next();
    word.and_then(|word| str::from_utf8(word).ok()).unwrap_or_default()
}
