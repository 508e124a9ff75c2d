//! Detects indentation, shifts lines between indentation levels, and converts a template's indentation to a file's
//! style.

use ast_find_source::Span;
use bstr::ByteSlice;

/// The number of bytes from the start of a match's line that are scanned to detect the local formatting style.
pub(crate) const STYLE_LOOKAHEAD_BYTES: usize = 2048;

/// Returns the span of the spaces and tabs that begin at offset `start` in `text`.
pub(crate) fn find_indent_span(text: &[u8], start: u32) -> Span {
    Span::new(start, start + extract_indent(&text[start as usize..]).len() as u32)
}

pub(crate) fn extract_indent(line: &[u8]) -> &[u8] {
    &line[..line.iter().take_while(|byte| b" \t".contains(byte)).count()]
}

/// Returns a line's `indent` adjusted for the enclosing code moving from indentation `old` to `new`.
pub(crate) fn shift_indent(indent: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    match (indent.strip_prefix(old), new.strip_prefix(old), old.strip_prefix(new)) {
        (Some(extra_indent), ..) => [new, extra_indent].concat(),
        (_, Some(added), _) => [indent, added].concat(),
        (.., Some(removed)) => indent.strip_suffix(removed).unwrap_or(indent).to_vec(),
        _ => indent.to_vec(),
    }
}

/// Returns one level of indentation, inferred from the first indented block in `text`.
pub(crate) fn detect_indent_unit(text: &[u8]) -> Option<&[u8]> {
    let lines = text.lines().filter(|line| !line.trim_ascii().is_empty());
    lines.clone().zip(lines.skip(1)).find_map(|(header, line)| {
        let is_header = matches!(header.trim_ascii_end(), [.., b':' | b'{'] | [.., b' ', b'd', b'o'])
            && header.trim_ascii_start().first().is_some_and(|first| !b"#/*-".contains(first));
        extract_indent(line)
            .strip_prefix(extract_indent(header))
            .filter(|unit| is_header && !unit.is_empty() && unit.len() <= 8)
    })
}

/// Returns one level of indentation, inferred from the code at `indent`, the indentation of a match's line.
pub(crate) fn detect_local_indent_unit(text: &[u8], indent: Span) -> Option<&[u8]> {
    let rest = &text[indent.start as usize..];
    if indent.slice(text).ends_with(b"\t") {
        Some(b"\t")
    } else {
        detect_indent_unit(&rest[..rest.len().min(STYLE_LOOKAHEAD_BYTES)])
    }
}

/// Converts a template's `indent` by replacing each leading `template_unit` with `unit`.
pub(crate) fn convert_indent(mut indent: &[u8], template_unit: &[u8], unit: &[u8]) -> Vec<u8> {
    let mut converted = Vec::new();
    while let Some(rest) = indent.strip_prefix(template_unit).filter(|_| !template_unit.is_empty()) {
        converted.extend_from_slice(unit);
        indent = rest;
    }
    converted.extend_from_slice(indent);
    converted
}
