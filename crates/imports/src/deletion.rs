//! Deletes whole statements, with their comments and the blank lines that become redundant.

use ast_find_edit::Edit;
use ast_find_source::Span;
use ast_find_syntax::KindFlag;
use bstr::ByteSlice;

use crate::file::File;
use crate::lines::{
    extend_to_comments, extend_to_directives, find_line_start, find_trailing_end, has_blank_line, replace_span,
    starts_line,
};
use crate::section::are_in_one_group;

/// Returns the edits that delete the statements at the sorted `spans`.
pub fn delete_statements(file: &File, spans: &[Span]) -> Vec<Edit> {
    let text = &file.text[..];
    let is_blank = |a: Span, b: Span| a.end >= b.start || Span::new(a.end, b.start).slice(text).trim_ascii().is_empty();
    let is_same_line = |a: Span, b: Span| Span::new(a.end, b.start).slice(text).iter().all(|it| b" \t;".contains(it));
    let mut spans = spans.to_vec();
    spans.dedup_by(|next, previous| {
        let is_merged = is_same_line(*previous, *next);
        previous.end = if is_merged { next.end } else { previous.end };
        is_merged
    });
    let (mut line_spans, mut edits) = (Vec::<Span>::new(), Vec::new());
    for span in spans {
        match find_trailing_end(file, span.end) {
            Some(end) if starts_line(text, span.start) => {
                let lines = Span::new(find_line_start(text, find_comments_start(file, span)), end);
                match line_spans.last_mut() {
                    Some(previous) if is_blank(*previous, lines) => previous.end = end,
                    _ => line_spans.push(lines),
                }
            }
            end => edits.push(replace_span(extend_to_separator(text, span, end.is_some()), "")),
        }
    }
    edits.extend(line_spans.into_iter().map(|lines| delete_lines(file, lines)));
    edits
}

/// Returns the start of the comments that are deleted with the statement at `span`. The heading of a group remains as
/// long as the group does.
fn find_comments_start(file: &File, span: Span) -> u32 {
    let (statements, index) = (&file.statements, file.statements.partition_point(|it| it.span.start < span.start));
    let is_continued =
        |index: usize| statements.get(index..index + 2).is_some_and(|pair| are_in_one_group(file, &pair[0], &pair[1]));
    let starts_group = index == 0 || !is_continued(index - 1);
    let is_statement = statements.get(index).is_some_and(|statement| statement.span.start == span.start);
    let mut following = (index..).take_while(|&index| is_continued(index)).map(|index| &statements[index + 1]);
    let next_line = &file.text[find_trailing_end(file, span.end).unwrap_or(span.end) as usize..];
    let precedes_code = !is_continued(index) && next_line.lines().nth(1).is_some_and(|it| it.trim_ascii().len() > 1);
    if is_statement && starts_group && (precedes_code || following.any(|statement| !statement.is_obsolete())) {
        extend_to_directives(file, span.start)
    } else {
        extend_to_comments(file, span.start, false)
    }
}

/// Extends `span`, which shares its line with other code, to the separator after it, or before it if it `ends_line`.
fn extend_to_separator(text: &[u8], span: Span, ends_line: bool) -> Span {
    let has_own_semicolon = span.slice(text).ends_with(b";");
    let is_separator = |byte: &&u8| b" \t".contains(byte) || (**byte == b';' && !has_own_semicolon);
    if ends_line {
        Span::new(
            span.start - text[..span.start as usize].iter().rev().take_while(is_separator).count() as u32,
            span.end,
        )
    } else {
        Span::new(span.start, span.end + text[span.end as usize..].iter().take_while(is_separator).count() as u32)
    }
}

/// Deletes `lines`, which exclude their final line feed. Of the blank lines before and after them, the longer run
/// remains, and neither remains at the start or the end of a block.
fn delete_lines(file: &File, lines: Span) -> Edit {
    let (text, bounds) = (&file.text[..], file.find_bounds(lines.start));
    let before = Span::new(bounds.start, lines.start.max(bounds.start)).slice(text).trim_ascii_end();
    let after = Span::new(lines.end, bounds.end).slice(text).trim_ascii_start();
    let (previous_end, next_start) = (bounds.start + before.len() as u32, bounds.end - after.len() as u32);
    let gap_before = Span::new(previous_end, lines.start.max(previous_end));
    let gap_after = Span::new(lines.end, find_line_start(text, next_start).max(lines.end));
    let count_line_feeds = |gap: Span| gap.slice(text).find_iter("\n").count();
    let is_block_start =
        matches!(before, [.., b'{' | b'(' | b':']) && !file.find_node(previous_end - 1).has_flag(KindFlag::Comment);
    let line_feed_count = if before.is_empty() {
        count_line_feeds(gap_before).min(1)
    } else if is_block_start || matches!(after, [] | [b'}' | b')', ..]) {
        count_line_feeds(gap_after).min(1)
    } else {
        // The deleted lines may include the blank line between two groups.
        let min_count = if has_blank_line(lines.slice(text)) { 2 } else { 1 };
        count_line_feeds(gap_before).max(count_line_feeds(gap_after)).max(min_count)
    };
    replace_span(gap_before.cover(gap_after), "\n".repeat(line_feed_count))
}
