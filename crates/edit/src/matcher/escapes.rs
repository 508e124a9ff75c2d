//! Generates unescaped variants of a block that has one extra level of backslash escaping.

use bstr::ByteSlice;

use crate::Block;

/// The escape characters that each variant decodes: first all, then quotes, whitespace and backslashes separately.
const ESCAPE_SETS: [&[u8]; 4] = [b"nrt\"'`$\\", b"\"'`", b"nrt", b"\\"];

pub(super) fn generate_unescaped_variants(block: &Block) -> Vec<Block> {
    let is_one_line = |text: &[u8]| !text.trim_ascii_end().contains(&b'\n');
    let mut variants: Vec<Block> = Vec::new();
    for escape_set in ESCAPE_SETS {
        let mut search = unescape_text(&block.search, escape_set, true);
        if search == block.search || variants.iter().any(|variant| variant.search == search) {
            continue;
        }
        let had_escaped_lines = search.lines().count() > block.search.lines().count();
        let mut replace = match (had_escaped_lines, is_one_line(&block.replace)) {
            // Literal line feeds indicate that REPLACE, unlike SEARCH, was not escaped.
            (true, false) if is_one_line(&block.search) => block.replace.clone(),
            _ => unescape_text(&block.replace, escape_set, had_escaped_lines),
        };
        // A trailing `\n` escape and the line feed appended by the patch format represent the same line ending.
        if block.by_lines && block.search.ends_with(b"\\n\n") && search.ends_with(b"\n\n") {
            search.pop();
            replace.truncate(replace.len() - usize::from(replace.ends_with(b"\n\n")));
        }
        if !search.is_empty() {
            variants.push(Block { search, replace, ..block.clone() });
        }
    }
    variants
}

/// Decodes the escapes in `escape_set`. Unless `in_strings` is set, keeps `\n` and `\r` inside string literals.
fn unescape_text(text: &[u8], escape_set: &[u8], in_strings: bool) -> Vec<u8> {
    let mut output = Vec::with_capacity(text.len());
    let mut bytes = text.iter().copied().peekable();
    let mut quote = None;
    while let Some(mut byte) = bytes.next() {
        let should_decode =
            |next: &u8| escape_set.contains(next) && (in_strings || quote.is_none() || !b"nr".contains(next));
        if byte == b'\\' {
            byte = match bytes.next_if(should_decode) {
                Some(b'n') => b'\n',
                Some(b'r') => b'\r',
                Some(b't') => b'\t',
                other => other.unwrap_or(byte),
            };
        }
        match byte {
            b'\n' => quote = None,
            b'"' | b'\'' if quote.is_none() => quote = Some(byte),
            _ if quote == Some(byte) && output.last() != Some(&b'\\') => quote = None,
            _ => {}
        }
        output.push(byte);
    }
    output.replace("\r\n", "\n")
}
