//! Selects the text that a record shows around a match.

use ast_find_project::Document;
use ast_find_source::Span;

/// Returns the span of the lines `first_line` to `last_line` plus `context_lines` on each side, truncated to
/// `max_bytes` around the offset `start`, and whether the span was truncated.
pub(crate) fn compute_excerpt(
    document: &Document,
    start: u32,
    [first_line, last_line]: [u32; 2],
    context_lines: u32,
    max_bytes: u32,
) -> (Span, bool) {
    let source = document.source();
    let lines_span =
        source.lines().get_line_span(first_line.saturating_sub(context_lines), last_line.saturating_add(context_lines));
    let lines_span = match document.find_cell(start) {
        Some((_, cell)) => {
            Span::new(lines_span.start.max(cell.start.min(start)), lines_span.end.min(cell.end.max(start)))
        }
        None => lines_span,
    };
    if lines_span.len() <= max_bytes as usize {
        return (lines_span, false);
    }
    let is_boundary = |offset: &u32| source.text().get(*offset as usize).is_none_or(|byte| byte & 0xc0 != 0x80);
    let excerpt_start = start.saturating_sub(max_bytes / 4).min(lines_span.end - max_bytes).max(lines_span.start);
    let (aligned_start, excerpt_end) =
        ((excerpt_start..start.min(excerpt_start + 4)).find(is_boundary), excerpt_start + max_bytes);
    let excerpt_start = aligned_start.unwrap_or(excerpt_start.min(start));
    (
        Span::new(
            excerpt_start,
            (excerpt_start.max(excerpt_end.saturating_sub(3))..=excerpt_end).rfind(is_boundary).unwrap_or(excerpt_end),
        ),
        true,
    )
}
