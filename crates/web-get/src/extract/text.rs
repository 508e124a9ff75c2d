//! Text predicates shared by the rules and the classifier.

/// Minimum length of prose without final punctuation.
const MIN_UNPUNCTUATED_PROSE_BYTES: usize = 70;
const MIN_SENTENCE_BYTES: usize = 20;

/// Returns the number of non-whitespace bytes, so a CJK character weighs about as much as a short English word.
pub fn count_text_bytes(text: &str) -> usize {
    text.bytes().filter(|byte| !byte.is_ascii_whitespace()).count()
}

/// Whether a paragraph of `text_bytes`, of which `link_bytes` are in links, is running text.
pub fn is_prose(text_bytes: usize, link_bytes: usize, has_sentence: bool) -> bool {
    let min_bytes = if has_sentence { MIN_SENTENCE_BYTES } else { MIN_UNPUNCTUATED_PROSE_BYTES };
    text_bytes >= min_bytes && link_bytes * 10 < text_bytes * 7
}

pub fn ends_sentence(text: &str) -> bool {
    let text = text.trim_end().trim_end_matches(['"', '”', '’', ')', '»']);
    text.ends_with(['.', '!', '?', ':', '。', '！', '？', '।', '؟'])
}

/// Whether `text` ends with an ellipsis, as an excerpt of another page does.
pub fn is_truncated(text: &str) -> bool {
    let text = text.trim_end().trim_end_matches(']');
    text.ends_with("...") || text.ends_with('…')
}

/// Splits `site-footer`, `site_footer` or `siteFooter` into ASCII words.
pub fn split_identifier(name: &str) -> impl Iterator<Item = &[u8]> {
    let words = name.as_bytes().chunk_by(|a, b| {
        a.is_ascii_alphabetic() && b.is_ascii_alphabetic() && !(a.is_ascii_lowercase() && b.is_ascii_uppercase())
    });
    words.filter(|word| word[0].is_ascii_alphabetic())
}
