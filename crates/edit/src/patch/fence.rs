//! Parses the text after a Markdown code fence: a language, a path and attributes.

use bstr::ByteSlice;

/// Attributes whose value is the path, as in `title="a.py"`.
const PATH_ATTRIBUTES: [&str; 6] = ["title", "file", "filename", "path", "filepath", "name"];
/// Attributes that have no value. Any other word is part of the path.
const FLAG_ATTRIBUTES: [&str; 7] = ["showLineNumbers", "linenums", "copy", "diff", "ignore", "no_run", "twoslash"];

/// A path as it occurs in a patch.
#[derive(Clone, Copy)]
pub(super) struct PathText<'a> {
    pub text: &'a [u8],
    /// Whether quotes delimit the path, so that it cannot include words of a sentence.
    pub is_quoted: bool,
}

#[derive(Default)]
pub(super) struct FenceInfo<'a> {
    pub language: Option<&'a [u8]>,
    pub path: Option<PathText<'a>>,
}

pub(super) fn is_path_like(text: &[u8]) -> bool {
    text.find_byteset("./").is_some() && !text.ends_with(b".") && text.find_byteset("=\"").is_none()
}

impl<'a> FenceInfo<'a> {
    /// Returns `None` if `line` is not a code fence. The path follows the language after a space or a colon.
    pub fn parse(line: &'a [u8]) -> Option<FenceInfo<'a>> {
        let fence_char = ['`', '~'].into_iter().find(|&c| line.starts_with(&[c as u8; 3]))?;
        let info = line.trim_start_with(|c| c == fence_char).trim_ascii();
        let (first_word, rest) = info.split_at(info.find_byteset(" \t:{").unwrap_or(info.len()));
        if is_path_like(first_word) || first_word.contains(&b'=') {
            return Some(FenceInfo { language: None, path: extract_path(info) });
        }
        let path = extract_path(rest.strip_prefix(b":").unwrap_or(rest).trim_ascii());
        Some(FenceInfo { language: Some(first_word).filter(|word| !word.is_empty()), path })
    }
}

/// Returns the value of a path attribute in `text`, or else `text` without its trailing attributes.
fn extract_path(text: &[u8]) -> Option<PathText<'_>> {
    let attribute_value = text.find_iter("=").find_map(|offset| {
        let name = text[..offset].rsplit(|byte| b" \t{".contains(byte)).next()?;
        let value = &text[offset + 1..];
        let is_path = PATH_ATTRIBUTES.iter().any(|attribute| attribute.as_bytes().eq_ignore_ascii_case(name));
        let bare_value = || Some(PathText { text: value.fields().next()?, is_quoted: false });
        if is_path { parse_quoted(value).or_else(bare_value) } else { None }
    });
    let is_attribute = |word: &&[u8]| {
        let has_value = word.split_once_str("=").is_some_and(|(name, value)| {
            name.iter().all(|&byte| byte.is_ascii_alphabetic() || byte == b'_') && !is_path_like(value)
        });
        let is_line_range = word.starts_with(b"{") && word.ends_with(b"}");
        has_value || is_line_range || FLAG_ATTRIBUTES.iter().any(|flag| flag.as_bytes() == *word)
    };
    let mut bare_text = text;
    while let Some(word) = bare_text.rsplit(u8::is_ascii_whitespace).next().filter(is_attribute) {
        bare_text = bare_text[..bare_text.len() - word.len()].trim_ascii_end();
    }
    let path = attribute_value.or_else(|| parse_quoted(text)).unwrap_or(PathText { text: bare_text, is_quoted: false });
    (!path.text.is_empty()).then_some(path)
}

fn parse_quoted(text: &[u8]) -> Option<PathText<'_>> {
    let (quote, rest) = text.split_first().filter(|(quote, _)| b"\"'`".contains(quote))?;
    Some(PathText { text: &rest[..rest.find_byte(*quote)?], is_quoted: true })
}
