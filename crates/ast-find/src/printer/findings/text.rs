//! A finding for a terminal: its message, its source line with carets, and the rule's note.

use std::io::Write;

use anstyle::{AnsiColor, Style};
use ast_find_engine::Span;
use ast_find_engine::rules::RuleSeverity;
use ast_find_engine::scan::FileFindings;
use clap::ValueEnum;
use unicode_width::UnicodeWidthStr;

use super::format_bare_path;
use crate::printer::{LINE_NUMBER_STYLE, PATH_STYLE, safe, write_styled};

/// A longer line is truncated around the start of the finding.
const MAX_LINE_BYTES: u32 = 240;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum ReportStyle {
    /// The message, the source line and the note
    Rich,
    /// The message and the note
    Medium,
    /// One line
    Short,
}

pub(super) fn write_finding(
    file: &FileFindings<'_>,
    index: usize,
    report_style: ReportStyle,
    color: bool,
    out: &mut Vec<u8>,
) {
    let (document, finding) = (&file.document, &file.findings[index]);
    let (matched, rule) = (&finding.matched, finding.rule);
    let style = match rule.severity {
        RuleSeverity::Error => AnsiColor::Red,
        RuleSeverity::Warning => AnsiColor::Yellow,
        _ => AnsiColor::Cyan,
    };
    let (style, start) = (style.on_default().bold(), document.source().lines().find_position(matched.span.start));
    let (cell, line) = document.to_reported_line(start.line);
    let cell = cell.map(|cell| format!("cell {cell}:")).unwrap_or_default();
    write_styled(out, color, PATH_STYLE, &safe::escape_line(&format_bare_path(document.path())));
    let _ = write!(out, ":{cell}{line}:{}: ", start.column);
    write_styled(out, color, style, &format!("{}[{}]", rule.severity.name(), safe::escape_line(&rule.id)));
    // Text from the source must not start a line, where it could pose as a finding or as a command to a CI runner.
    let message = Vec::from_iter(matched.message.lines().map(str::trim)).join(" ");
    let _ = writeln!(out, "{}{}", if message.is_empty() { "" } else { ": " }, safe::escape_line(message.trim_end()));
    if report_style == ReportStyle::Rich {
        let described_labels = matched.labels.iter().filter_map(|label| Some((label.span, label.message.as_deref()?)));
        let own_label = described_labels.clone().all(|(span, _)| span != matched.span).then_some((matched.span, ""));
        for label in own_label.into_iter().chain(described_labels) {
            write_label(file, label, style, color, out);
        }
    }
    if report_style != ReportStyle::Short {
        for line in rule.note.iter().chain(&rule.url).flat_map(|text| text.trim_end().lines()) {
            let _ = writeln!(out, "{}", format!("      = {}", safe::escape_line(line)).trim_end());
        }
    }
}

/// Writes the first line of `span`, then carets below it and `message`.
fn write_label(file: &FileFindings<'_>, (span, message): (Span, &str), style: Style, color: bool, out: &mut Vec<u8>) {
    let source = file.document.source();
    let (shown, _) = file.compute_excerpt(Span::new(span.start, span.start), 0, MAX_LINE_BYTES);
    let [start, end] = [span.start, span.end].map(|offset| offset.clamp(shown.start, shown.end));
    let [before, marked, after] = [Span::new(shown.start, start), Span::new(start, end), Span::new(end, shown.end)]
        .map(|part| safe::escape_line(&source.slice_lossy(part)).replace('\t', "    "));
    let line = format!("{:>5}", file.document.to_reported_line(source.lines().find_line(span.start)).1);
    write_styled(out, color, LINE_NUMBER_STYLE, &line);
    let _ = write!(out, " | {before}{marked}{after}\n{} | {}", " ".repeat(line.len()), " ".repeat(before.width()));
    let carets = format!(
        "{}{} {}",
        "^".repeat(marked.width().max(1)),
        if span.end > end { "…" } else { "" },
        safe::escape_line(message)
    );
    write_styled(out, color, style, carets.trim_end());
    out.push(b'\n');
}
