//! Decodes the character references that represent JavaScript's punctuation, without changing the length of the code.

use std::sync::LazyLock;

use ast_find_source::Span;
use bstr::ByteSlice;
use regex::bytes::Regex;

static ENTITY: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?-u)&#?\w+;").expect("a valid regex"));

const PUNCTUATION_ENTITIES: [(&str, u8); 9] = [
    ("&amp;", b'&'),
    ("&lt;", b'<'),
    ("&gt;", b'>'),
    ("&quot;", b'"'),
    ("&#34;", b'"'),
    ("&#x22;", b'"'),
    ("&apos;", b'\''),
    ("&#39;", b'\''),
    ("&#x27;", b'\''),
];

/// Returns the spans in `text` that have the form of a character reference.
pub fn find_entities(text: &[u8]) -> impl Iterator<Item = Span> {
    ENTITY.find_iter(text).map(|entity| entity.range().into())
}

/// Decodes the references outside string literals in `code`, padding with spaces. Returns the spans of the literals
/// whose quotes are references: their padding is inside the quotes, so their values are wrong.
pub(super) fn decode_entities(code: &mut [u8]) -> Vec<Span> {
    let (mut padded_literals, mut open_quote, mut offset) = (Vec::new(), None, 0);
    // The end of the operator that is being decoded. Its padding must follow its last character.
    let mut operator_end = None;
    while let Some(&byte) = code.get(offset) {
        let entity = PUNCTUATION_ENTITIES.iter().find(|(entity, _)| code[offset..].starts_with(entity.as_bytes()));
        let (mut len, decoded) = match entity {
            Some(&(entity, decoded)) if open_quote.is_none() => (entity.len(), decoded),
            _ => (1, byte),
        };
        let previous_operator_end = operator_end.take();
        match decoded {
            b'\\' if open_quote.is_some() => len = 2,
            b'"' | b'\'' if len > 1 => {
                let Some(content_len) = code[offset + len..].find(&code[offset..offset + len]) else { break };
                let literal = offset..offset + 2 * len + content_len;
                code[literal.start..literal.start + len].fill(b' ');
                code[literal.end - len..literal.end].fill(b' ');
                (code[literal.start], code[literal.end - 1], len) = (decoded, decoded, literal.len());
                padded_literals.push(literal.into());
            }
            b'"' | b'\'' | b'`' if open_quote.is_none() => open_quote = Some(byte),
            _ if open_quote == Some(byte) => open_quote = None,
            b'&' | b'<' | b'>' | b'=' if open_quote.is_none() => {
                let position = previous_operator_end.unwrap_or(offset);
                code[offset..offset + len].fill(b' ');
                (code[position], operator_end) = (decoded, Some(position + 1));
            }
            _ => {}
        }
        offset += len;
    }
    padded_literals
}
