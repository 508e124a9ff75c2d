//! A finding as one JSON line: a match record with the fields of its rule.

use std::borrow::Cow;

use ast_find_engine::rules::{RuleMatch, Variable};
use ast_find_engine::scan::{FileFindings, Finding};
use ast_find_engine::{Code, Diagnostic, Source, find_closest_match};
use json_escape_simd::escape_into;
use serde_json::Value;

use super::{format_hex, write_json};
use crate::printer::record::{ExcerptOptions, MAX_CAPTURE_BYTES, truncate_text};
use crate::printer::safe;

const DEFAULT_FIELDS: [&str; 20] = [
    "type",
    "rule_id",
    "severity",
    "message",
    "fingerprint",
    "kind",
    "lang",
    "path",
    "cell",
    "start_line",
    "end_line",
    "start_col",
    "end_col",
    "start_byte",
    "end_byte",
    "chunk_id",
    "score",
    "scope",
    "excerpt",
    "capture",
];
const OTHER_FIELDS: [&str; 5] = ["text", "note", "url", "metadata", "replacement"];

/// The fields and captures to include in each record.
pub struct FindingLayout {
    fields: Vec<&'static str>,
    is_default: bool,
    /// `None` includes all captures.
    captures: Option<Vec<String>>,
    excerpt_options: ExcerptOptions,
}

impl FindingLayout {
    /// Selects `names`, or the default fields if there is none.
    pub fn new(names: &[String], excerpt_options: ExcerptOptions) -> Result<FindingLayout, Diagnostic> {
        if names.is_empty() {
            return Ok(FindingLayout {
                fields: DEFAULT_FIELDS.into(),
                is_default: true,
                captures: None,
                excerpt_options,
            });
        }
        let (known_fields, mut fields, mut captures) =
            (DEFAULT_FIELDS.into_iter().chain(OTHER_FIELDS), Vec::new(), Vec::new());
        for name in names.iter().map(|name| name.trim().trim_start_matches('.')) {
            let capture = name.strip_prefix("capture.");
            captures.extend(capture.map(str::to_owned));
            let Some(field) = known_fields.clone().find(|field| *field == capture.map_or(name, |_| "capture")) else {
                let help = match find_closest_match(name, known_fields.clone()) {
                    Some(field) => format!("did you mean `{field}`?"),
                    None => format!("the fields are {}, capture.NAME", Vec::from_iter(known_fields).join(", ")),
                };
                return Err(Diagnostic::error(Code::BadUsage, format!("unknown record field `{name}`")).with_help(help));
            };
            if !fields.contains(&field) {
                fields.push(field);
            }
        }
        let captures = (!names.iter().any(|name| name == "capture")).then_some(captures);
        Ok(FindingLayout { fields, is_default: false, captures, excerpt_options })
    }

    pub(super) fn write_record(&self, file: &FileFindings<'_>, index: usize, out: &mut Vec<u8>) {
        let (document, finding, record_start) = (&file.document, &file.findings[index], out.len());
        let (source, span, rule) = (document.source(), finding.matched.span, finding.rule);
        let [start, end] = [span.start, span.end].map(|offset| source.lines().find_position(offset));
        let (cell, start_line) = document.to_reported_line(start.line);
        let mut is_truncated = false;
        for &field in self.fields.iter().filter(|field| **field != "cell" || cell.is_some() || !self.is_default) {
            [",\"", field, "\":"].iter().for_each(|part| out.extend_from_slice(part.as_bytes()));
            match field {
                "type" => escape_into("finding", out),
                "rule_id" => escape_into(&rule.id, out),
                "severity" => escape_into(rule.severity.name(), out),
                "message" => escape_into(&finding.matched.message, out),
                "fingerprint" => escape_into(format_hex(file.compute_fingerprint(index)), out),
                "kind" => escape_into(finding.kind.name(), out),
                "lang" => escape_into(finding.language.name, out),
                "path" => escape_into(safe::decode_path(document.path()), out),
                "cell" => write_json(&cell, out),
                "start_line" => write_json(&start_line, out),
                "end_line" => write_json(&document.to_reported_line(end.line).1, out),
                "start_col" => write_json(&start.column, out),
                "end_col" => write_json(&end.column, out),
                "start_byte" => write_json(&document.to_file_offset(span.start), out),
                "end_byte" => write_json(&document.to_file_offset(span.end), out),
                "chunk_id" => escape_into(format_hex(file.compute_chunk_id(index)), out),
                "score" => write_json(&1.0, out),
                "scope" => escape_into(&finding.matched.scope, out),
                "excerpt" => {
                    let ExcerptOptions { context, max_bytes } = self.excerpt_options;
                    let (excerpt_span, is_cut) = file.compute_excerpt(span, context, max_bytes);
                    is_truncated |=
                        is_cut | write_truncated(&source.slice_lossy(excerpt_span), max_bytes as usize, out);
                }
                "capture" => is_truncated |= self.write_captures(source, finding, out),
                "text" => escape_into(source.slice_lossy(span), out),
                "note" => write_json(&rule.note, out),
                "url" => write_json(&rule.url, out),
                "metadata" => out.extend_from_slice(rule.metadata.as_deref().unwrap_or("null").as_bytes()),
                "replacement" => write_json(&finding.matched.fix.as_ref().map(|fix| &fix.text), out),
                _ => unreachable!("`new` accepts only known fields"),
            }
        }
        out[record_start] = b'{';
        out.extend_from_slice(if is_truncated { b",\"truncated\":true}\n" } else { b"}\n" });
    }

    /// Returns whether a capture was truncated.
    fn write_captures(&self, source: &Source, finding: &Finding<'_>, out: &mut Vec<u8>) -> bool {
        let (mut separator, mut is_truncated) = (b'{', false);
        let mut write_key = |name: &str, out: &mut Vec<u8>| {
            let is_selected = self.captures.as_ref().is_none_or(|names| names.iter().any(|it| it == name));
            if is_selected {
                out.push(std::mem::replace(&mut separator, b','));
                escape_into(name, out);
                out.push(b':');
            }
            is_selected
        };
        for (name, value) in &finding.captures {
            match value {
                _ if !write_key(name, out) => {}
                Value::String(text) => is_truncated |= write_truncated(text, MAX_CAPTURE_BYTES, out),
                value => write_json(value, out),
            }
        }
        // The captures of a query include its metavariables.
        let variables = if finding.captures.is_empty() { &finding.matched.variables[..] } else { &[] };
        for (name, variable) in variables {
            if name != RuleMatch::RELATED_NODES_NAME && write_key(name, out) {
                let text = match variable {
                    Variable::Single(span) => source.slice_lossy(*span),
                    Variable::Multiple(spans) => {
                        source.slice_lossy(spans.iter().copied().reduce(|a, b| a.cover(b)).unwrap_or_default())
                    }
                    Variable::Transformed(text) => Cow::from(text),
                };
                is_truncated |= write_truncated(&text, MAX_CAPTURE_BYTES, out);
            }
        }
        out.extend_from_slice(if separator == b'{' { b"{}" } else { b"}" });
        is_truncated
    }
}

/// Returns whether `text` exceeds `max_bytes`.
fn write_truncated(text: &str, max_bytes: usize, out: &mut Vec<u8>) -> bool {
    escape_into(truncate_text(text, max_bytes), out);
    text.len() > max_bytes
}
