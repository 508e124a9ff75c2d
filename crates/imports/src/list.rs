//! Edits a bracketed, comma-separated list of names.

use ast_find_edit::Edit;
use ast_find_source::Span;
use bstr::ByteSlice;

use crate::lines::{
    find_line_end, find_line_start, get_indent, get_line_suffix, insert_text, measure_width, replace_span, starts_line,
};

/// Returns the offset after the comma that follows `item`, if there is one.
fn find_comma_end(text: &[u8], item: Span) -> Option<u32> {
    let mut rest = text[item.end as usize..].trim_ascii_start();
    while let Some((_, after)) = rest.strip_prefix(b"/*").and_then(|comment| comment.split_once_str("*/")) {
        rest = after.trim_ascii_start();
    }
    rest.starts_with(b",").then(|| (text.len() - rest.len() + 1) as u32)
}

/// Returns whether the line of `item` has nothing else but a comma and a comment.
fn has_own_line(text: &[u8], item: Span) -> bool {
    let rest = get_line_suffix(text, item.end).trim_ascii();
    let rest = rest.strip_prefix(b",").unwrap_or(rest).trim_ascii();
    let is_comment =
        rest.starts_with(b"#") || rest.starts_with(b"//") || (rest.starts_with(b"/*") && rest.ends_with(b"*/"));
    starts_line(text, item.start) && (rest.is_empty() || is_comment)
}

pub fn is_vertical(text: &[u8], items: &[Span]) -> bool {
    !items.is_empty() && items.iter().all(|&item| has_own_line(text, item))
}

/// Inserts `new` at `index` among the non-empty `items`, and changes nothing else.
pub fn insert_item(text: &[u8], items: &[Span], index: usize, new: &str) -> Vec<Edit> {
    let neighbor = items[index.saturating_sub(1)];
    let (indent, line_end) = (get_indent(text, neighbor.start), find_line_end(text, neighbor.end));
    match (index, has_own_line(text, neighbor)) {
        (0, true) => vec![insert_text(neighbor.start, format!("{new},\n{indent}"))],
        (0, false) => vec![insert_text(neighbor.start, format!("{new}, "))],
        (_, true) if find_comma_end(text, neighbor).is_some() => {
            vec![insert_text(line_end, format!("\n{indent}{new},"))]
        }
        (_, true) => vec![insert_text(neighbor.end, ","), insert_text(line_end, format!("\n{indent}{new}"))],
        (_, false) => vec![insert_text(neighbor.end, format!(", {new}"))],
    }
}

/// Deletes each of `items` whose flag is set, with its comma. Deletes a comment only with its whole line.
pub fn delete_items(text: &[u8], items: &[(Span, bool)]) -> Vec<Edit> {
    let count_spaces = |offset: u32| text[offset as usize..].iter().take_while(|byte| **byte == b' ').count() as u32;
    let mut spans = Vec::new();
    for &(item, _) in items.iter().filter(|(_, is_deleted)| *is_deleted) {
        let end = find_comma_end(text, item).map_or(item.end, |end| end + count_spaces(end));
        spans.push(match has_own_line(text, item) {
            true => Span::new(find_line_start(text, item.start), end.max(find_line_end(text, item.end) + 1)),
            false => Span::new(item.start, end),
        });
    }
    if let Some(&(last, true)) = items.last()
        && find_comma_end(text, last).is_none()
        && let Some(&(kept, _)) = items.iter().rfind(|(_, is_deleted)| !is_deleted)
        && let Some(comma_end) = find_comma_end(text, kept)
    {
        let spaces_end = comma_end + count_spaces(comma_end);
        let precedes_item = spans.iter().any(|span| span.start == spaces_end);
        spans.push(Span::new(comma_end - 1, if precedes_item { spaces_end } else { comma_end }));
    }
    spans.into_iter().map(|span| replace_span(span, "")).collect()
}

/// Joins `items` with commas into lines of at most `width` columns. The first line starts at `first_column`, and the
/// others with `indent`.
pub fn fill_lines(items: &[String], first_column: usize, indent: &str, width: usize) -> String {
    let (mut text, mut column) = (String::new(), first_column);
    for (index, item) in items.iter().enumerate() {
        let item_width = measure_width(item) + ",".len();
        if index > 0 && column + 1 + item_width > width {
            text += &format!(",\n{indent}");
            column = measure_width(indent);
        } else if index > 0 {
            text += ", ";
            column += 1;
        }
        text += item;
        column += item_width;
    }
    text
}
