//! Token-efficient match output: the file path, then one line per match.

use std::fmt::Write;
use std::ops::Range;

use ast_find_engine::{CaptureValue, Field, FileMatches, Match, Source, Span};

use super::page::{format_path, truncate_end};
use crate::printer::record::ExcerptOptions;
use crate::printer::{format_line_range, safe, text};

const MAX_CODE_BYTES: usize = 130;
/// The truncation limit for the text that precedes a match on its line, when the row is too long.
const MAX_PREFIX_BYTES: usize = 40;
const MAX_SCOPE_BYTES: usize = 40;
const MAX_FIELD_BYTES: usize = 300;
/// The excerpt size, large enough to fill a row even with deep indentation.
const WINDOW_BYTES: u32 = 2000;

/// Renders the matches in `range` with the values of `fields`. If `context` is nonzero, prints full numbered lines in
/// the CLI's text format instead.
pub fn render_matches(file: &FileMatches<'_>, range: Range<usize>, context: u32, fields: &[Field]) -> String {
    let mut out = format_path(file.path()) + "\n";
    if context > 0 {
        let grouped = text::render_grouped(file, range, ExcerptOptions { context, max_bytes: 2 * WINDOW_BYTES }, false);
        return out + String::from_utf8_lossy(&grouped).splitn(3, '\n').last().unwrap_or_default();
    }
    for matched in file.iter().take(range.end).skip(range.start) {
        let [(cell, start_line), (_, end_line)] =
            [matched.start(), matched.end()].map(|position| file.document().to_reported_line(position.line));
        let lines = format_line_range(cell, start_line, end_line);
        let _ = write!(out, "{lines}: {}", safe::escape_line(&format_match_code(file.source(), &matched)));
        if !fields.is_empty() {
            write_fields(&matched, fields, &mut out);
        }
        let _ = match &matched.format_scope()[..] {
            "" => writeln!(out),
            scope => writeln!(out, "  [in {}]", safe::escape_line(&truncate_start(scope, MAX_SCOPE_BYTES))),
        };
    }
    out
}

fn write_fields(matched: &Match<'_, '_>, fields: &[Field], out: &mut String) {
    matched.visit_captures(|name, value| {
        if fields.iter().any(|field| field.name() == name) {
            let text = match value {
                CaptureValue::Text(text) => text,
                CaptureValue::Boolean(is_set) => is_set.to_string().into(),
                CaptureValue::List(texts) => texts.join(",").into(),
            };
            let _ = write!(out, "  {name}={}", safe::escape_line(&truncate_end(&text, MAX_FIELD_BYTES)));
        }
    });
}

/// Joins the lines of `matched` into one. Preserves spaces within a line, so that the text can be reused in an edit.
fn format_match_code(source: &Source, matched: &Match<'_, '_>) -> String {
    let ((excerpt_span, _), start) = (matched.compute_excerpt(0, WINDOW_BYTES), matched.span().start);
    let (prefix, rest) = (
        source.slice_lossy(Span::new(excerpt_span.start, start)),
        source.slice_lossy(Span::new(start, excerpt_span.end)),
    );
    let lines: Vec<&str> = rest.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let rest = lines.join(" ⏎ ");
    let max_prefix_bytes = MAX_CODE_BYTES.saturating_sub(rest.len()).max(MAX_PREFIX_BYTES);
    let prefix = truncate_start(prefix.trim_start(), max_prefix_bytes);
    format!("{prefix}{}", truncate_end(&rest, (MAX_CODE_BYTES + '…'.len_utf8()).saturating_sub(prefix.len())))
}

fn truncate_start(text: &str, max_bytes: usize) -> String {
    match text.len().checked_sub(max_bytes) {
        Some(excess @ 1..) => format!("…{}", &text[text.ceil_char_boundary(excess)..]),
        _ => text.to_owned(),
    }
}
