//! Renders a file's outline as text or NDJSON.

use std::io::Write;
use std::path::Path;

use ast_find_engine::OutlineEntry;
use serde::Serialize;

use super::{LINE_NUMBER_STYLE, PATH_STYLE, format_line_range, safe, write_styled};

/// The maximum indentation level; deeper entries are clamped to it.
const MAX_INDENT: u32 = 32;

#[derive(Serialize)]
#[serde(tag = "type", rename = "outline")]
struct Record<'a> {
    lang: &'a str,
    path: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    cell: Option<u32>,
    start_line: u32,
    end_line: u32,
    depth: u32,
    scope: &'a str,
    form: &'a str,
    name: &'a str,
    signature: &'a str,
}

pub fn render_records(path: &Path, entries: &[OutlineEntry]) -> Vec<u8> {
    let (mut out, path) = (Vec::new(), safe::decode_path(path));
    for entry in entries {
        let OutlineEntry { language, ref name, ref scope, form, ref signature, depth, cell, start_line, end_line } =
            *entry;
        let (lang, path, form) = (language.name, &*path, form.name());
        let record = Record { lang, path, cell, start_line, end_line, depth, scope, form, name, signature };
        let _ = serde_json::to_writer(&mut out, &record);
        out.push(b'\n');
    }
    out
}

/// Renders `path`, then one line per entry with its line range and signature, indented by depth.
pub fn render_text(path: &Path, entries: &[OutlineEntry], color: bool) -> Vec<u8> {
    let mut out = Vec::new();
    if !entries.is_empty() {
        write_styled(&mut out, color, PATH_STYLE, &safe::escape_path(path));
        out.push(b'\n');
    }
    for OutlineEntry { cell, start_line, end_line, depth, signature, .. } in entries {
        out.resize(out.len() + 1 + *depth.min(&MAX_INDENT) as usize, b' ');
        let lines = format_line_range(*cell, *start_line, *end_line);
        write_styled(&mut out, color, LINE_NUMBER_STYLE, &lines);
        let _ = writeln!(out, " {}", safe::escape_line(signature));
    }
    out
}
