//! A finding as a workflow command of GitHub Actions, which annotates its lines.

use std::io::Write;

use ast_find_engine::rules::RuleSeverity;
use ast_find_engine::scan::FileFindings;

use super::format_bare_path;
use crate::printer::safe;

/// Escapes the text of a command. A line break in it would let source code start a command of its own.
fn escape_data(text: &str) -> String {
    safe::escape_line(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")).into_owned()
}

fn escape_property(text: &str) -> String {
    escape_data(text).replace(':', "%3A").replace(',', "%2C")
}

/// Writes nothing for a hint, as ast-grep does.
pub(super) fn write_annotation(file: &FileFindings<'_>, index: usize, out: &mut Vec<u8>) {
    let (document, finding) = (&file.document, &file.findings[index]);
    let command = match finding.rule.severity {
        RuleSeverity::Error => "error",
        RuleSeverity::Warning => "warning",
        RuleSeverity::Info => "notice",
        RuleSeverity::Hint | RuleSeverity::Off => return,
    };
    let [line, end_line] = [finding.matched.span.start, finding.matched.span.end].map(|offset| {
        let (source, offset) = document.locate_in_file(offset);
        source.lines().find_line(offset)
    });
    let (path, title) = (escape_property(&format_bare_path(document.path())), escape_property(&finding.rule.id));
    let message = escape_data(&finding.matched.message);
    let _ = writeln!(out, "::{command} file={path},line={line},endLine={end_line},title={title}::{message}");
}
