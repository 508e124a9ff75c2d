//! Operations on lists of edits of one text. Each list is sorted, and its edits do not overlap.

use ast_find_source::Span;

use crate::Edit;

/// Returns `text` with `edits` applied.
pub fn apply_edits(text: &[u8], edits: &[Edit]) -> Vec<u8> {
    let (mut new_text, mut copied_until) = (Vec::with_capacity(text.len()), 0);
    for Edit { span, text: replacement } in edits {
        new_text.extend_from_slice(&text[copied_until..span.start as usize]);
        new_text.extend_from_slice(replacement);
        copied_until = span.end as usize;
    }
    new_text.extend_from_slice(&text[copied_until..]);
    new_text
}

/// Returns the span that the text of each of `edits` has in the edited text.
pub fn compute_new_spans(edits: &[Edit]) -> Vec<Span> {
    let (mut old_end, mut new_end) = (0, 0);
    let to_new_span = |edit: &Edit| {
        let start = new_end + (edit.span.start - old_end);
        (old_end, new_end) = (edit.span.end, start + edit.text.len() as u32);
        Span::new(start, new_end)
    };
    edits.iter().map(to_new_span).collect()
}

/// Returns the edits that are equivalent to applying `first`, which yields `intermediate_text`, and then `second`.
pub fn compose_edits(first: &[Edit], intermediate_text: &[u8], second: &[Edit]) -> Vec<Edit> {
    let first_spans = compute_new_spans(first);
    // Maps an offset in `intermediate_text` that follows exactly `count` of the edits in `first`.
    let to_original_offset = |offset: u32, count: usize| match count.checked_sub(1) {
        Some(previous) => first[previous].span.end + (offset - first_spans[previous].end),
        None => offset,
    };
    let (mut composed, mut first_index, mut second_index) = (Vec::new(), 0, 0);
    loop {
        let next_spans = [first_spans.get(first_index).copied(), second.get(second_index).map(|edit| edit.span)];
        let Some(start) = next_spans.into_iter().flatten().map(|span| span.start).min() else { return composed };
        let (original_start, mut end) = (to_original_offset(start, first_index), start);
        let (mut text, mut copied_until) = (Vec::new(), start);
        loop {
            if let Some(span) = first_spans.get(first_index).filter(|span| span.start <= end) {
                (end, first_index) = (end.max(span.end), first_index + 1);
            } else if let Some(edit) = second.get(second_index).filter(|edit| edit.span.start <= end) {
                text.extend_from_slice(Span::new(copied_until, edit.span.start).slice(intermediate_text));
                text.extend_from_slice(&edit.text);
                (end, copied_until, second_index) = (end.max(edit.span.end), edit.span.end, second_index + 1);
            } else {
                break;
            }
        }
        text.extend_from_slice(Span::new(copied_until, end).slice(intermediate_text));
        composed.push(Edit { span: Span::new(original_start, to_original_offset(end, first_index)), text });
    }
}

/// Maps `offset` from a text with the sorted `from_spans` to the text that has `to_spans` in their place. An offset
/// inside a span maps to the start of its counterpart.
pub fn map_offset(offset: u32, from_spans: &[Span], to_spans: &[Span]) -> u32 {
    match from_spans.partition_point(|span| span.start <= offset).checked_sub(1) {
        Some(index) if offset < from_spans[index].end => to_spans[index].start,
        Some(index) => to_spans[index].end + (offset - from_spans[index].end),
        None => offset,
    }
}
