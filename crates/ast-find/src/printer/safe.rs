//! Escapes untrusted text for output, to prevent terminal escape injection and name spoofing.

use std::borrow::Cow;
use std::fmt::Write;
use std::path::Path;

/// Escapes bidirectional formatting characters, and control characters that are not in `allowed`.
fn escape_controls<'a>(text: &'a str, allowed: &[char]) -> Cow<'a, str> {
    let is_unsafe = |c: char| {
        c.is_control() && !allowed.contains(&c) || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let is_plain_ascii = text.bytes().fold(true, |is_plain, byte| is_plain & (b' '..=b'~').contains(&byte));
    if is_plain_ascii || !text.contains(is_unsafe) {
        return Cow::Borrowed(text);
    }
    let mut output = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        if is_unsafe(c) { output.extend(c.escape_default()) } else { output.push(c) }
    }
    Cow::Owned(output)
}

pub fn escape_line(text: &str) -> Cow<'_, str> {
    escape_controls(text, &['\t'])
}

pub fn escape_lines(text: &str) -> Cow<'_, str> {
    escape_controls(text, &['\t', '\n'])
}

/// Converts `path` to a string. Invalid UTF-8 bytes become `\xNN`, so that distinct paths remain distinguishable.
pub fn decode_path(path: &Path) -> Cow<'_, str> {
    path.to_str().map(Cow::Borrowed).unwrap_or_else(|| {
        let mut text = String::new();
        for chunk in path.as_os_str().as_encoded_bytes().utf8_chunks() {
            text += chunk.valid();
            for byte in chunk.invalid() {
                let _ = write!(text, "\\x{byte:02X}");
            }
        }
        Cow::Owned(text)
    })
}

pub fn escape_path(path: &Path) -> String {
    escape_line(&decode_path(path)).into_owned()
}

/// Escapes DEL and the C1 control characters in `json`. JSON serializers escape only U+0000 to U+001F.
pub fn escape_json(json: &[u8]) -> Vec<u8> {
    let mut output = String::with_capacity(json.len());
    for c in String::from_utf8_lossy(json).chars() {
        if ('\u{7f}'..='\u{9f}').contains(&c) {
            let _ = write!(output, "\\u{:04x}", c as u32);
        } else {
            output.push(c);
        }
    }
    output.into_bytes()
}
