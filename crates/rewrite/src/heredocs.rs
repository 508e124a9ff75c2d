//! Validation of heredocs whose body is not a child of its opener. Such a body starts on the line after its opener and
//! is associated with the opener only by order.

use ast_find_source::Span;
use bstr::ByteSlice;

use crate::original::OriginalFile;
use crate::steps::{Capture, Step};

/// Returns whether replacing the match at `site` with `steps` would separate a heredoc opener from its body.
pub(crate) fn would_split_heredoc(original: &OriginalFile<'_>, site: Span, steps: &[Step<'_>]) -> bool {
    if !site.slice(original.code).contains_str("<<") {
        return false;
    }
    let (openers, bodies) = original.load_heredocs();
    let copied_spans = steps.iter().filter_map(|step| match *step {
        Step::Source(span) | Step::Capture(Capture { span, .. }) => Some(span),
        _ => None,
    });
    let is_balanced = |span: Span| openers.find_starting_in(span).len() == bodies.find_starting_in(span).len();
    let collect_sorted_parts = |span: Span| {
        let mut parts = [openers.find_starting_in(span), bodies.find_starting_in(span)].concat();
        parts.sort_unstable();
        parts
    };
    !(is_balanced(site) && copied_spans.clone().all(is_balanced)
        || copied_spans.flat_map(collect_sorted_parts).eq(collect_sorted_parts(site)))
}
