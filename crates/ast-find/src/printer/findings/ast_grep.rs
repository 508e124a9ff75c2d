//! A finding in the shape of `ast-grep scan --json`. Its texts and positions describe the file with its BOM and its
//! line endings.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use ast_find_engine::project::INPUT_PATH;
use ast_find_engine::rules::{LabelStyle, RuleLanguage, RuleSeverity, Variable};
use ast_find_engine::scan::FileFindings;
use ast_find_engine::{Document, Span};
use bstr::ByteSlice;
use clap::ValueEnum;
use serde::Serialize;
use serde_json::Value;

use super::{format_bare_path, write_json};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum JsonStyle {
    Pretty,
    Stream,
    Compact,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Record<'a> {
    text: Cow<'a, str>,
    range: NodeRange,
    file: Cow<'a, str>,
    lines: String,
    char_count: CharCount,
    #[serde(skip_serializing_if = "Option::is_none")]
    replacement: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    replacement_offsets: Option<Range<usize>>,
    language: Option<RuleLanguage>,
    #[serde(skip_serializing_if = "Option::is_none")]
    meta_variables: Option<MetaVariables<'a>>,
    rule_id: &'a str,
    severity: RuleSeverity,
    note: Option<&'a str>,
    message: &'a str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    labels: Vec<Node<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    metadata: Option<Value>,
}

#[derive(Serialize)]
struct CharCount {
    leading: usize,
    trailing: usize,
}

#[derive(Default, Serialize)]
struct MetaVariables<'a> {
    single: BTreeMap<&'a str, Node<'a>>,
    multi: BTreeMap<&'a str, Vec<Node<'a>>>,
    transformed: BTreeMap<&'a str, &'a str>,
}

/// A metavariable's node, or a label.
#[derive(Serialize)]
struct Node<'a> {
    text: Cow<'a, str>,
    range: NodeRange,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    style: Option<LabelStyle>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct NodeRange {
    byte_offset: Range<usize>,
    start: Position,
    end: Position,
}

/// Both count from 0.
#[derive(Serialize)]
struct Position {
    line: u32,
    column: u32,
}

struct FileView<'a> {
    document: &'a Document,
    bom: &'static str,
}

impl<'a> FileView<'a> {
    fn read_text(&self, span: Span) -> Cow<'a, str> {
        let source = self.document.source();
        if source.to_file_offset(span.end) - source.to_file_offset(span.start) == span.len() {
            return source.slice_lossy(span);
        }
        let (mut text, mut offset) = (String::new(), span.start);
        for (index, line) in span.slice(source.text()).split_str("\n").enumerate() {
            text += if index > 0 { source.get_line_ending(offset - 1) } else { "" };
            text += &line.to_str_lossy();
            offset += line.len() as u32 + 1;
        }
        text.into()
    }

    fn to_file_range(&self, span: Span) -> Range<usize> {
        self.document.to_file_offset(span.start)..self.document.to_file_offset(span.end)
    }

    fn build_node(&self, span: Span) -> Node<'a> {
        let [start, end] = [span.start, span.end].map(|offset| {
            let position = self.document.source().lines().find_position(offset);
            let follows_bom = position.line == 1 && !self.bom.is_empty();
            Position {
                line: self.document.to_reported_line(position.line).1 - 1,
                column: position.column - u32::from(!follows_bom),
            }
        });
        let range = NodeRange { byte_offset: self.to_file_range(span), start, end };
        Node { text: self.read_text(span), range, message: None, style: None }
    }

    /// Returns the text before `span` on its first line, and after it on its last line.
    fn read_margins(&self, span: Span) -> [String; 2] {
        let source = self.document.source();
        let start = source.text()[..span.start as usize].rfind_byte(b'\n').map_or(0, |offset| offset as u32 + 1);
        let end = source.text()[span.end as usize..]
            .find_byte(b'\n')
            .map_or(source.text().len() as u32, |it| span.end + it as u32);
        [
            [if start == 0 { self.bom } else { "" }, &source.slice_lossy(Span::new(start, span.start))].concat(),
            [
                &*source.slice_lossy(Span::new(span.end, end)),
                if source.get_line_ending(end) == "\r\n" { "\r" } else { "" },
            ]
            .concat(),
        ]
    }
}

pub(super) fn write_finding(
    file: &FileFindings<'_>,
    index: usize,
    style: JsonStyle,
    includes_metadata: bool,
    out: &mut Vec<u8>,
) {
    let (document, finding) = (&file.document, &file.findings[index]);
    let (matched, rule) = (&finding.matched, finding.rule);
    let view = FileView { document, bom: if document.source().to_file_offset(0) == 3 { "\u{feff}" } else { "" } };
    let mut variables = MetaVariables::default();
    for (name, variable) in &matched.variables {
        match variable {
            Variable::Single(span) => _ = variables.single.insert(name, view.build_node(*span)),
            Variable::Multiple(spans) => {
                _ = variables.multi.insert(name, spans.iter().map(|it| view.build_node(*it)).collect())
            }
            Variable::Transformed(text) => _ = variables.transformed.insert(name, text),
        }
    }
    let labels = matched.labels.iter();
    let (Node { text, range, .. }, [leading, trailing]) =
        (view.build_node(matched.span), view.read_margins(matched.span));
    let metadata = if includes_metadata { rule.metadata.as_deref() } else { None };
    let record = Record {
        lines: [&leading[..], &text, &trailing].concat(),
        char_count: CharCount { leading: leading.chars().count(), trailing: trailing.chars().count() },
        text,
        range,
        file: if document.path().as_os_str() == INPUT_PATH {
            "STDIN".into()
        } else {
            format_bare_path(document.path())
        },
        replacement: matched.fix.as_ref().map(|fix| &fix.text[..]),
        replacement_offsets: matched.fix.as_ref().map(|fix| view.to_file_range(fix.span)),
        language: RuleLanguage::from_language(finding.language),
        meta_variables: (!matched.variables.is_empty()).then_some(variables),
        rule_id: &rule.id,
        severity: rule.severity,
        note: rule.note.as_deref(),
        message: &matched.message,
        labels: labels
            .map(|it| Node { message: it.message.as_deref(), style: Some(it.style), ..view.build_node(it.span) })
            .collect(),
        metadata: metadata.and_then(|json| serde_json::from_str(json).ok()),
    };
    if style == JsonStyle::Pretty {
        out.push(b'\n');
        serde_json::to_writer_pretty(&mut *out, &record).expect("writing to memory cannot fail");
    } else {
        write_json(&record, out);
    }
    if style == JsonStyle::Stream {
        out.push(b'\n');
    }
}
