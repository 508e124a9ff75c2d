//! Human-readable match output: grouped by file like ripgrep, or one match per line for editors.

use std::io::Write;
use std::ops::Range;

use ast_find_engine::{Document, FileMatches, Kind, Match, Span};

use super::record::ExcerptOptions;
use super::{LINE_NUMBER_STYLE, MATCH_STYLE, PATH_STYLE, safe, write_styled};

/// The maximum number of lines printed for one match, such as a class.
const MAX_MATCH_LINES: u32 = 12;

/// Appends `next` to the sorted `spans`, merging it into the last span if they are at most `max_gap` bytes apart.
fn merge_span(spans: &mut Vec<Span>, next: Span, max_gap: u32) {
    match spans.last_mut() {
        Some(last) if next.start <= last.end + max_gap => *last = last.cover(next),
        _ => spans.push(next),
    }
}

/// Renders the matches of `file` in `range`. Starts with an empty line, which the caller strips for the first file.
pub fn render_grouped(
    file: &FileMatches<'_>,
    range: Range<usize>,
    excerpt_options: ExcerptOptions,
    color: bool,
) -> Vec<u8> {
    let source = file.source();
    let (mut blocks, mut highlights) = (Vec::new(), Vec::new());
    for matched in file.iter().take(range.end).skip(range.start) {
        let (mut excerpt_span, _) = matched.compute_excerpt(excerpt_options.context, excerpt_options.max_bytes);
        if matched.end().line - matched.start().line >= MAX_MATCH_LINES {
            excerpt_span.end =
                excerpt_span.end.min(source.lines().get_line_span(1, matched.start().line + MAX_MATCH_LINES - 1).end);
        }
        merge_span(&mut blocks, excerpt_span, 1);
        // Highlight only the first line of a definition: a fully highlighted class would not show where the match
        // starts.
        let first_line = source.lines().get_line_span(1, matched.start().line);
        let end = if matched.kind() == Kind::Def { first_line.end.min(matched.span().end) } else { matched.span().end };
        merge_span(&mut highlights, Span::new(matched.span().start, end), 0);
    }
    let mut out = vec![b'\n'];
    write_styled(&mut out, color, PATH_STYLE, &safe::escape_path(file.path()));
    out.push(b'\n');
    let mut previous_cell = None;
    for (index, &block) in blocks.iter().enumerate() {
        let cell = file.document().find_cell(block.start).map(|(number, _)| number);
        if let Some(number) = cell
            && cell != previous_cell
        {
            write_styled(&mut out, color, PATH_STYLE, &format!("cell {number}"));
            out.push(b'\n');
            previous_cell = cell;
        } else if index > 0 && excerpt_options.context > 0 {
            out.extend_from_slice(b"--\n");
        }
        let last = source.lines().find_line(block.end);
        for line_number in source.lines().find_line(block.start)..=last {
            write_line(&mut out, file.document(), line_number, block, &highlights, color);
        }
    }
    out
}

fn write_line(out: &mut Vec<u8>, document: &Document, line_number: u32, block: Span, highlights: &[Span], color: bool) {
    let source = document.source();
    let full_line = source.lines().get_line_span(line_number, line_number);
    let line = Span::new(full_line.start.max(block.start).min(full_line.end), full_line.end.min(block.end));
    let highlights = &highlights[highlights.partition_point(|span| span.end <= line.start)..];
    let highlights = &highlights[..highlights.partition_point(|span| span.start < line.end.max(line.start + 1))];
    write_styled(out, color, LINE_NUMBER_STYLE, itoa::Buffer::new().format(document.to_reported_line(line_number).1));
    out.push(if highlights.is_empty() { b'-' } else { b':' });
    let write_unstyled = |out: &mut Vec<u8>, from: u32, to: u32| {
        out.extend_from_slice(safe::escape_line(&source.slice_lossy(Span::new(from, to))).as_bytes())
    };
    let ellipsis = |is_truncated: bool| if is_truncated { "…".as_bytes() } else { &[] };
    out.extend_from_slice(ellipsis(line.start > full_line.start));
    let mut written_offset = line.start;
    for span in highlights.iter().map(|span| Span::new(span.start.max(line.start), span.end.min(line.end))) {
        write_unstyled(out, written_offset, span.start);
        write_styled(out, color, MATCH_STYLE, &safe::escape_line(&source.slice_lossy(span)));
        written_offset = span.end;
    }
    write_unstyled(out, written_offset, line.end);
    out.extend_from_slice(ellipsis(line.end < full_line.end));
    out.push(b'\n');
}

/// Writes `path:line:column:text` to `out`, where `text` is the first line of `matched` and `column` counts
/// UTF-8 bytes. For a notebook, the position is in its JSON, which is what an editor opens.
pub fn write_vimgrep_line(path: &str, document: &Document, matched: &Match<'_, '_>, max_bytes: u32, out: &mut Vec<u8>) {
    let source = document.source();
    let (start, (excerpt_span, _)) = (matched.start(), matched.compute_excerpt(0, max_bytes));
    let text = source.slice_lossy(Span::new(
        excerpt_span.start,
        excerpt_span.end.min(source.lines().get_line_span(start.line, start.line).end),
    ));
    let (file, offset) = document.locate_in_file(matched.span().start);
    let line = file.lines().find_line(offset);
    let byte_column = offset - file.lines().get_line_span(line, line).start + 1;
    let _ = writeln!(out, "{path}:{line}:{byte_column}:{}", safe::escape_line(&text));
}
