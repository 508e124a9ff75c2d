//! Formats the signature of a definition on one line.

use ast_find_source::{Source, Span};
use ast_find_syntax::DefForm;

use crate::facts::Def;

/// Longer signatures are truncated.
const MAX_SIGNATURE_BYTES: usize = 160;

/// Returns the text of `def` before its body, on one line, without decorators and trailing comments.
pub fn format_signature(source: &Source, def: &Def) -> String {
    let text = source.text();
    let decorator_ends = def.decorators.iter().map(|decorator| decorator.end).filter(|&end| end <= def.name.start);
    let mut start = decorator_ends.fold(def.span.start, u32::max);
    // Skip the closing brackets of the last decorator.
    start += text[start as usize..].iter().take_while(|&&byte| byte == b']').count() as u32;
    // Clamp `start` so that skipping a leading annotation never skips the name.
    start = start.min(def.name.start).max(def.span.start);
    let mut end = def.signature_end.max(def.name.end).min(start + 4 * MAX_SIGNATURE_BYTES as u32).max(start);
    if def.form.is_data() || def.form == DefForm::Type {
        let after_name = &text[def.name.end.min(end) as usize..end as usize];
        // Track the bracket depth, because the `=` of a type parameter default does not start the value.
        let (mut depth, [open, close]) = (0, if after_name.starts_with(b"[") { *b"[]" } else { *b"<>" });
        let starts_value = |byte: &u8| {
            depth += i32::from(*byte == open) - i32::from(*byte == close);
            depth <= 0 && b"={\n".contains(byte)
        };
        end = end.min(def.name.end + after_name.iter().position(starts_value).unwrap_or(after_name.len()) as u32);
    }
    let mut head = source.slice_lossy(Span::new(start, end));
    // In `typedef struct { ... } name`, the body precedes the name.
    if (start..def.name.start).contains(&def.signature_end) {
        let [before, name] = [Span::new(start, def.signature_end), def.name].map(|span| source.slice_lossy(span));
        head = format!("{before} {{…}} {name}").into();
    }
    let mut line = String::new();
    for token in head.lines().flat_map(|line| strip_trailing_comment(line).split_whitespace()) {
        if token.starts_with([')', ']']) {
            line.truncate(line.trim_end_matches(',').len());
        } else if !line.is_empty() && !line.ends_with(['(', '[']) {
            line.push(' ');
        }
        line += token;
    }
    line.truncate(line.trim_end_matches([' ', ':', ';', ',', '{']).len());
    // Strip the `=` token that introduces the body.
    line.truncate(line.strip_suffix(" =").filter(|_| def.name.end < end).map_or(line.len(), str::len));
    if line.len() > MAX_SIGNATURE_BYTES {
        line.truncate(line.floor_char_boundary(MAX_SIGNATURE_BYTES));
        line.push('…');
    }
    line
}

fn strip_trailing_comment(line: &str) -> &str {
    let starts_comment = |&offset: &usize| {
        let (before, rest) = line.split_at(offset);
        (before.ends_with([' ', '\t']) && (rest.starts_with("// ") || rest.starts_with("/// ")))
            || (before.ends_with("  ") && rest.starts_with("# "))
    };
    let start = memchr::memchr2_iter(b'/', b'#', line.as_bytes()).find(starts_comment);
    &line[..start.unwrap_or(line.len())]
}
