//! Chooses between Markdown delimiters and HTML tags for emphasis.
//!
//! GFM recognizes a delimiter only if it is left- or right-flanking, so `**Note:**text` has literal asterisks. That
//! depends on text that is not yet written, so the writer emits placeholders and this module replaces them at the end.
//! The placeholders are control characters, which the writer removes from text.

/// The opening and closing placeholder.
pub type Placeholders = (&'static str, &'static str);

pub const STRONG: Placeholders = ("\u{1}", "\u{2}");
pub const EMPHASIS: Placeholders = ("\u{3}", "\u{4}");
pub const STRIKETHROUGH: Placeholders = ("\u{5}", "\u{6}");

/// The Markdown delimiter and the HTML tag for each placeholder, in order of code point.
const SYNTAX: [(&str, &str); 6] =
    [("**", "<strong>"), ("**", "</strong>"), ("*", "<em>"), ("*", "</em>"), ("~~", "<del>"), ("~~", "</del>")];

pub fn is_placeholder(c: char) -> bool {
    matches!(c, '\u{1}'..='\u{6}')
}

fn is_opener(c: char) -> bool {
    matches!(c, '\u{1}' | '\u{3}' | '\u{5}')
}

/// Replaces each placeholder in `text`. The placeholders must be balanced.
pub fn replace_placeholders(text: &str) -> String {
    let mut placeholders: Vec<(usize, bool)> = Vec::new();
    let mut open_indices = Vec::new();
    for (offset, placeholder) in text.match_indices(is_placeholder) {
        let previous = text[..offset].chars().next_back().unwrap_or(' ');
        let next = text[offset + 1..].chars().next().unwrap_or(' ');
        let is_valid = if placeholder.starts_with(is_opener) {
            // A delimiter run that could also close a span is ambiguous.
            let may_close = (is_placeholder(previous) && !is_opener(previous))
                || (!open_indices.is_empty() && !previous.is_whitespace() && !is_opener(previous));
            open_indices.push(placeholders.len());
            is_flanking(next, previous) && !may_close
        } else {
            let Some(opener_index) = open_indices.pop() else { continue };
            let (_, is_opener_valid) = &mut placeholders[opener_index];
            *is_opener_valid &= is_flanking(previous, next);
            *is_opener_valid
        };
        placeholders.push((offset, is_valid));
    }
    let mut out = String::with_capacity(text.len());
    let mut start = 0;
    for (offset, is_valid) in placeholders {
        let (delimiter, tag) = SYNTAX[usize::from(text.as_bytes()[offset] - 1)];
        out.extend([&text[start..offset], if is_valid { delimiter } else { tag }]);
        start = offset + 1;
    }
    out + &text[start..]
}

/// Whether every GFM parser accepts a delimiter between `inner`, a character of the span, and `outer`.
/// Parsers disagree on whether Unicode symbols are punctuation, so only common punctuation is accepted as `outer`.
fn is_flanking(inner: char, outer: char) -> bool {
    inner.is_alphanumeric()
        || outer.is_whitespace()
        || outer.is_ascii_punctuation()
        || is_placeholder(outer)
        || "–—‘’“”…«»、。，：；！？（）「」『』【】《》".contains(outer)
}
