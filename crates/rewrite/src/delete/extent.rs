//! Computes the extent of a deletion: the match, its attached code, one comma, and surrounding whitespace.

use ast_find_source::Span;
use ast_find_syntax::Mark;
use bstr::ByteSlice;

use super::comments::{find_doc_comment_start, is_at_line_start};
use crate::nodes::NodeIndex;

/// Extends `span` to the code that depends on the match: its `export` or `await`, decorators and doc comment.
pub(super) fn extend_to_attached_code(nodes: &NodeIndex<'_>, code: &[u8], span: Span) -> Span {
    let Some(mut node) = nodes.find_by_span(span).last() else { return extend_to_semicolon(code, span) };
    let mut name = node.find_defined_name(code);
    while let Some(parent) = node.parent().filter(|parent| parent.parent().is_some())
        && (parent.span() == node.span() && parent.code_children().count() == 1 || node.has_mark(Mark::Required, code))
    {
        (node, name) = (parent, name.or_else(|| parent.find_defined_name(code)));
    }
    let mut span = node.span();
    while let Some(decorator) = nodes.find_preceding_decorator(span).filter(|_| !node.is_decorator()) {
        span = span.cover(decorator.span());
    }
    let start = name.and_then(|name| find_doc_comment_start(&code[..span.start as usize], name.text(code)));
    extend_to_semicolon(code, Span::new(start.map_or(span.start, |start| start as u32), span.end))
}

fn extend_to_semicolon(code: &[u8], span: Span) -> Span {
    let has_trailing_semicolon = code[span.end as usize..].starts_with(b";") && !span.slice(code).ends_with(b";");
    Span::new(span.start, span.end + u32::from(has_trailing_semicolon))
}

/// Extends `span` to one adjacent comma if `span` is a list item.
pub(super) fn extend_to_comma(nodes: &NodeIndex<'_>, text: &[u8], span: Span) -> Span {
    let (Some(before), Some(after)) = nodes.find_neighbors(span) else { return span };
    let is_blank = |from: u32, to: u32| text[from as usize..to as usize].trim_ascii().is_empty();
    match (before.text(text), after.text(text)) {
        (b"(" | b"[" | b"{" | b"<" | b"," | b"import", b",") if is_blank(span.end, after.span().start) => {
            span.cover(after.span())
        }
        (b",", next)
            if next != b","
                && is_blank(before.span().end.min(span.start), span.start)
                && !span.slice(text).ends_with(b",") =>
        {
            let ends_list = before.parent().is_some_and(|list| list.span().end == span.end) || !after.is_named();
            if ends_list { span.cover(before.span()) } else { span }
        }
        _ => span,
    }
}

/// Extends `span` to the adjacent whitespace. When whole lines are deleted, the longer of the two surrounding runs of
/// blank lines is preserved; at the start or end of a block, the run next to the block delimiter is preserved.
pub(super) fn extend_to_whitespace(text: &[u8], span: Span) -> Span {
    let (before, after) = (&text[..span.start as usize], &text[span.end as usize..]);
    let is_space = |c: char| c == ' ' || c == '\t';
    let (line_before, line_after) = (before.trim_end_with(is_space), after.trim_start_with(is_space));
    let ends_line = matches!(line_after, [] | [b'\n', ..]);
    let (start, end) = (line_before.len(), text.len() - line_after.len());
    match (is_at_line_start(before), ends_line) {
        (true, true) => {}
        (false, _) if ends_line || matches!(line_after, [b')' | b']' | b'>' | b',', ..]) => {
            return Span::from(start..if ends_line { end } else { span.end as usize });
        }
        _ if span.slice(text).starts_with(b",") => return span,
        _ => return Span::from(span.start as usize..end),
    }
    let (code_before, code_after) = (before.trim_ascii_end(), after.trim_ascii_start());
    if line_after.is_empty() {
        return Span::from(code_before.len()..end);
    }
    let count_newlines = |whitespace: &[u8]| memchr::memchr_iter(b'\n', whitespace).count();
    let (whitespace_before, whitespace_after) =
        (&line_before[code_before.len()..], &after[..after.len() - code_after.len()]);
    let keeps_whitespace_before = match (code_before.last(), code_after.first()) {
        (None, _) => true,
        (_, None | Some(b'}' | b')' | b']')) => false,
        (Some(b'{' | b'(' | b'[' | b':'), _) => true,
        _ => count_newlines(whitespace_before) >= count_newlines(whitespace_after),
    };
    if keeps_whitespace_before {
        Span::from(start..span.end as usize + whitespace_after.rfind_byte(b'\n').map_or(0, |offset| offset + 1))
    } else {
        Span::from(code_before.len() + whitespace_before.find_byte(b'\n').map_or(0, |offset| offset + 1)..end + 1)
    }
}
