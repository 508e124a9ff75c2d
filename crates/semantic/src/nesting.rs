//! Computes span containment in linear time.

use ast_find_source::Span;

/// Limit on equal spans, such as the names of one declaration, that are tracked as containers. Later ones are ignored.
const MAX_EQUAL_SPANS: usize = 16;

/// Returns, for each span in `inner`, the index of the innermost span in `outer` that contains it. Both inputs must be
/// sorted.
///
/// A span contains an equal span only if `contains_equal(outer_index, inner_index)` returns true.
pub fn find_innermost_containers(
    outer: impl IntoIterator<Item = Span>,
    inner: impl IntoIterator<Item = Span>,
    contains_equal: impl Fn(usize, usize) -> bool,
) -> Vec<Option<u32>> {
    let mut outer = outer.into_iter().enumerate().peekable();
    let mut stack: Vec<(usize, Span)> = Vec::new();
    let find_container = |(index, span): (usize, Span)| {
        let pop_ended_spans = |stack: &mut Vec<(usize, Span)>, next: Span| {
            while stack.pop_if(|(_, last)| last.end <= next.start && !last.contains(next)).is_some() {}
        };
        while let Some((outer_index, next)) = outer.next_if(|(_, candidate)| *candidate <= span) {
            pop_ended_spans(&mut stack, next);
            if stack.iter().rev().nth(MAX_EQUAL_SPANS).is_none_or(|(_, earlier)| *earlier != next) {
                stack.push((outer_index, next));
            }
        }
        pop_ended_spans(&mut stack, span);
        let is_container = |&&(outer_index, container): &&(usize, Span)| {
            container.contains(span) && (container != span || contains_equal(outer_index, index))
        };
        stack.iter().rev().find(is_container).map(|(outer_index, _)| *outer_index as u32)
    };
    inner.into_iter().enumerate().map(find_container).collect()
}
