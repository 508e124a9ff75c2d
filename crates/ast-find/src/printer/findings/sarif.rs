//! A SARIF 2.1.0 log, written in three parts so that its results are streamed.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

use ast_find_engine::rules::{Rule, RuleSet, RuleSeverity};
use ast_find_engine::scan::FileFindings;
use ast_find_engine::{Diagnostic, Document, Span};
use serde_json::{Value, json};

use super::{format_hex, write_json};
use crate::printer::record::MAX_CAPTURE_BYTES;

const SCHEMA_URI: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

fn get_level(severity: RuleSeverity) -> &'static str {
    match severity {
        RuleSeverity::Error => "error",
        RuleSeverity::Warning => "warning",
        _ => "note",
    }
}

/// Escapes the two forms that a viewer interprets in plain text: `[text](target)` and `{0}`.
fn escape_message(text: &str) -> String {
    let starts_placeholder = |rest: &str| rest.split_once('}').is_some_and(|(it, _)| it.parse::<usize>().is_ok());
    let mut text = text.to_owned();
    if text.contains("](") {
        text = text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    }
    if text.split('{').skip(1).any(starts_placeholder) { text.replace('{', "{{").replace('}', "}}") } else { text }
}

/// Percent-encodes `path` as a relative reference, or as a `file:` URI if it is absolute.
fn format_uri(path: &Path) -> String {
    let path = path.strip_prefix(".").unwrap_or(path);
    let mut uri = String::from(match (path.is_absolute(), cfg!(windows)) {
        (true, true) => "file:///",
        (true, false) => "file://",
        (false, _) => "",
    });
    for &byte in path.as_os_str().as_encoded_bytes() {
        match char::from(byte) {
            c if std::path::is_separator(c) => uri.push('/'),
            c if c.is_ascii_alphanumeric() || "-._~".contains(c) || (c == ':' && cfg!(windows)) => uri.push(c),
            _ => _ = write!(uri, "%{byte:02X}"),
        }
    }
    uri
}

fn build_rule(rule: &Rule) -> Value {
    let mut descriptor = json!({"id": rule.id, "defaultConfiguration": {"level": get_level(rule.severity)}});
    if !rule.message.is_empty() {
        descriptor["shortDescription"] = json!({"text": rule.message});
    }
    if let Some(note) = &rule.note {
        descriptor["help"] = json!({"text": note, "markdown": note});
    }
    if let Some(url) =
        rule.url.as_ref().filter(|url| url.contains("://") && url.bytes().all(|it| it.is_ascii_graphic()))
    {
        descriptor["helpUri"] = json!(url);
    }
    descriptor
}

fn build_region(document: &Document, span: Span) -> Value {
    let [start, end] = [span.start, span.end].map(|offset| {
        let (source, offset) = document.locate_in_file(offset);
        source.lines().find_position(offset)
    });
    let byte_offset = document.to_file_offset(span.start);
    json!({
        "startLine": start.line,
        "startColumn": start.column,
        "endLine": end.line,
        "endColumn": end.column,
        "byteOffset": byte_offset,
        "byteLength": document.to_file_offset(span.end) - byte_offset,
    })
}

pub(super) fn render_header(rules: &RuleSet) -> Vec<u8> {
    // A rule file may repeat an ID, and the descriptors must be unique.
    let descriptors: BTreeMap<_, _> = rules.iter_active_rules().map(|(_, rule)| (&rule.id, build_rule(rule))).collect();
    let driver = json!({"name": "ast-find", "version": env!("CARGO_PKG_VERSION"), "rules": Vec::from_iter(descriptors.values())});
    let run_start = format!(r#"{{"tool":{{"driver":{driver}}},"columnKind":"unicodeCodePoints","results":["#);
    format!(r#"{{"$schema":"{SCHEMA_URI}","version":"2.1.0","runs":[{run_start}"#).into()
}

pub(super) fn write_result(file: &FileFindings<'_>, index: usize, out: &mut Vec<u8>) {
    let (document, finding) = (&file.document, &file.findings[index]);
    let (matched, rule, artifact) = (&finding.matched, finding.rule, json!({"uri": format_uri(document.path())}));
    let (mut region, snippet) = (build_region(document, matched.span), document.source().slice_lossy(matched.span));
    // A snippet must be the whole text of its region.
    if snippet.len() <= MAX_CAPTURE_BYTES {
        region["snippet"] = json!({"text": snippet});
    }
    let mut result = json!({
        "ruleId": rule.id,
        "level": get_level(rule.severity),
        "message": {"text": escape_message(if matched.message.is_empty() { &rule.id } else { &matched.message })},
        "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": region}}],
        "partialFingerprints": {"astFind/v1": format_hex(file.compute_fingerprint(index))},
    });
    if let Some(fix) = &matched.fix {
        let replacement =
            json!({"deletedRegion": build_region(document, fix.span), "insertedContent": {"text": fix.text}});
        result["fixes"] = json!([{"artifactChanges": [{"artifactLocation": artifact, "replacements": [replacement]}]}]);
    }
    out.push(b'\n');
    write_json(&result, out);
}

pub(super) fn render_footer(errors: &[Diagnostic]) -> Vec<u8> {
    let build_notification = |error: &Diagnostic| {
        let locations =
            error.path.iter().map(|path| json!({"physicalLocation": {"artifactLocation": {"uri": format_uri(path)}}}));
        json!({"level": "error", "message": {"text": escape_message(&error.message)}, "locations": Value::from_iter(locations)})
    };
    let notifications = Value::from_iter(errors.iter().map(build_notification));
    let invocation = json!({"executionSuccessful": errors.is_empty(), "toolExecutionNotifications": notifications});
    format!("\n],\"invocations\":[{invocation}]}}]}}\n").into()
}
