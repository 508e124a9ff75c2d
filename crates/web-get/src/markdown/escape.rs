//! Escapes Markdown syntax in text, with a minimal number of backslashes.

use url::Url;

/// Control characters, soft hyphens and zero-width spaces.
pub fn is_invisible(c: char) -> bool {
    c.is_control() || matches!(c, '\u{ad}' | '\u{200b}' | '\u{feff}')
}

/// Appends the escaped `word` to `out`, whose last line starts at offset `line_start`. Assumes any text may follow.
pub fn escape_word(out: &mut String, line_start: usize, word: &str, in_link: bool) {
    for (offset, c) in word.char_indices().filter(|&(_, c)| !is_invisible(c)) {
        if c.is_ascii_punctuation() && is_markup(&out[line_start..], c, &word[offset + 1..], in_link) {
            out.push('\\');
        }
        out.push(c);
    }
}

fn is_markup(line: &str, c: char, rest: &str, in_link: bool) -> bool {
    let next = rest.chars().next();
    match c {
        '*' | '`' => true,
        '\\' => !next.is_some_and(char::is_alphanumeric),
        '_' => !(line.ends_with(char::is_alphanumeric) && next.is_some_and(char::is_alphanumeric)),
        '~' => line.ends_with(|c| c != ' ') || !next.is_some_and(|next| next.is_alphanumeric() || next == '/'),
        '<' => !next.is_some_and(|next| matches!(next, '=' | '<' | '-') || next.is_ascii_digit()),
        '&' => rest.bytes().take(32).find(|&b| !b.is_ascii_alphanumeric() && b != b'#') == Some(b';'),
        '[' => in_link || line.is_empty(),
        ']' => in_link,
        '(' => line.ends_with(']'),
        '#' => line.is_empty() || (line.starts_with('#') && line.ends_with(' ') && next.is_none_or(|next| next == '#')),
        '>' | '=' => line.is_empty(),
        '+' => line.is_empty() && next.is_none(),
        // This also covers the delimiter row of a table.
        '-' => line.len() <= 3 && line.bytes().all(|b| b"|: ".contains(&b)) && !next.is_some_and(char::is_alphanumeric),
        '.' | ')' => next.is_none() && (1..=9).contains(&line.len()) && line.bytes().all(|b| b.is_ascii_digit()),
        _ => false,
    }
}

/// Escapes `text` for use as the alt text of an image.
pub fn escape_alt_text(text: &str) -> String {
    let mut out = String::new();
    escape_word(&mut out, 0, &crate::html::collapse_whitespace(text), true);
    out
}

/// Escapes `url` for use as a link destination.
pub fn escape_destination(url: &Url) -> String {
    url.as_str().replace('(', "%28").replace(')', "%29").replace(' ', "%20").replace('\\', "%5C")
}
