//! Decodes the paths that Git prints.

/// Decodes a name that Git has put in double quotes with C escapes, as it does by default for a name that is not ASCII.
/// Returns `None` if `text` has another form.
pub fn unquote_git_path(text: &[u8]) -> Option<Vec<u8>> {
    let (mut rest, mut name) = (text.strip_prefix(b"\"")?.strip_suffix(b"\"")?, Vec::new());
    loop {
        let (byte, length) = match *rest {
            [] => return Some(name),
            [b'\\', high @ b'0'..=b'3', middle @ b'0'..=b'7', low @ b'0'..=b'7', ..] => {
                ((high - b'0') * 64 + (middle - b'0') * 8 + (low - b'0'), 4)
            }
            [b'\\', letter, ..] => {
                (b"\x07\x08\t\n\x0b\x0c\r\"\\"[b"abtnvfr\"\\".iter().position(|&it| it == letter)?], 2)
            }
            [b'\\' | b'"', ..] => return None,
            [byte, ..] => (byte, 1),
        };
        name.push(byte);
        rest = &rest[length..];
    }
}
