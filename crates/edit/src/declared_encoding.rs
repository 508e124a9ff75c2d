//! Reads the encoding that a file declares for itself.

use bstr::ByteSlice;

/// The length of the prefix in which a browser looks for a declaration.
const MAX_HEADER_BYTES: usize = 1024;

/// Returns whether `text` declares an encoding other than UTF-8: in a `coding:` comment on one of its first two lines,
/// as Python and Ruby read it, in a CSS `@charset` rule, or in an HTML `<meta>` tag.
pub(crate) fn declares_legacy_encoding(text: &[u8]) -> bool {
    let header = text[..text.len().min(MAX_HEADER_BYTES)].to_ascii_lowercase();
    let mut comments = header.lines().take(2).filter(|line| line.trim_ascii_start().starts_with(b"#"));
    let in_comment =
        comments.find_map(|line| line.split_once_str("coding:").or_else(|| line.split_once_str("coding=")));
    let mut tags = header.split_str("<meta").skip(1).filter_map(|tag| tag.split_str(">").next());
    let is_markup = header.trim_ascii_start().starts_with(b"<");
    let in_tag = if is_markup { tags.find_map(|tag| tag.split_once_str("charset=")) } else { None };
    let declaration = in_comment.or(in_tag).map(|(_, rest)| rest).or_else(|| header.strip_prefix(b"@charset"));
    declaration.is_some_and(|rest| {
        let label = rest.trim_start_with(|c| matches!(c, ' ' | '\t' | '"' | '\''));
        label.first().is_some_and(u8::is_ascii_alphanumeric)
            && !label.replace("_", "").replace("-", "").starts_with(b"utf8")
    })
}
