//! Serializes each match as one JSON line. Bypasses serde for speed, since a search may print a million matches.

use std::borrow::Cow;
use std::cell::OnceCell;

use ast_find_engine::{
    CaptureValue, Code, Diagnostic, Field, FileMatches, Kind, Match, Plan, Span, collect_metavariable_names,
    find_closest_match,
};
use json_escape_simd::escape_into;

use super::safe;

pub const MAX_CAPTURE_BYTES: usize = 1000;

#[derive(Clone, Copy, PartialEq)]
enum Column {
    Type,
    Kind,
    Lang,
    Path,
    Cell,
    StartLine,
    EndLine,
    StartCol,
    EndCol,
    StartByte,
    EndByte,
    ChunkId,
    Score,
    Scope,
    Excerpt,
    Capture,
    Text,
    FileHash,
}

/// Each column with the JSON prefix that precedes its value. All but the last two are included by default.
const COLUMNS: [(Column, &str); 18] = [
    (Column::Type, ",\"type\":"),
    (Column::Kind, ",\"kind\":"),
    (Column::Lang, ",\"lang\":"),
    (Column::Path, ",\"path\":"),
    (Column::Cell, ",\"cell\":"),
    (Column::StartLine, ",\"start_line\":"),
    (Column::EndLine, ",\"end_line\":"),
    (Column::StartCol, ",\"start_col\":"),
    (Column::EndCol, ",\"end_col\":"),
    (Column::StartByte, ",\"start_byte\":"),
    (Column::EndByte, ",\"end_byte\":"),
    (Column::ChunkId, ",\"chunk_id\":"),
    (Column::Score, ",\"score\":"),
    (Column::Scope, ",\"scope\":"),
    (Column::Excerpt, ",\"excerpt\":"),
    (Column::Capture, ",\"capture\":"),
    (Column::Text, ",\"text\":"),
    (Column::FileHash, ",\"file_hash\":"),
];

#[derive(Clone, Copy)]
pub struct ExcerptOptions {
    pub context: u32,
    pub max_bytes: u32,
}

/// The columns and captures to include in each record.
pub struct RecordLayout {
    columns: Vec<(Column, &'static str)>,
    /// Whether the user selected no fields, in which case only a match in a notebook has `cell`.
    is_default: bool,
    /// The capture names to include; `None` includes all captures.
    captures: Option<Vec<String>>,
    named_fields: Vec<Field>,
    excerpt_options: ExcerptOptions,
}

fn extract_field_name(prefix: &str) -> &str {
    prefix.trim_matches([',', '"', ':'])
}

impl RecordLayout {
    /// Selects `fields`, or the default columns if `fields` is empty. `callee` is shorthand for `capture.callee`.
    pub fn new(fields: &[String], plan: &Plan, excerpt_options: ExcerptOptions) -> Result<RecordLayout, Diagnostic> {
        if fields.is_empty() {
            return Ok(RecordLayout {
                columns: COLUMNS[..COLUMNS.len() - 2].to_vec(),
                is_default: true,
                captures: None,
                named_fields: Vec::new(),
                excerpt_options,
            });
        }
        let mut keys: Vec<&str> = plan
            .query
            .collect_kinds()
            .into_iter()
            .flat_map(Kind::iter_selectable_fields)
            .map(|field| field.name())
            .collect();
        keys.extend(plan.patterns.iter().flat_map(|pattern| collect_metavariable_names(&pattern.code)));
        let (mut columns, mut captures, mut named_fields) = (Vec::new(), Vec::new(), Vec::new());
        for field in fields.iter().map(|field| field.trim().trim_start_matches('.')) {
            let find_column = |name: &str| COLUMNS.into_iter().find(|(_, prefix)| extract_field_name(prefix) == name);
            let key = field.strip_prefix("capture.").unwrap_or(field);
            let builtin_capture =
                Kind::ALL.into_iter().flat_map(Kind::iter_selectable_fields).find(|capture| capture.matches_name(key));
            let column = find_column(field).or_else(|| {
                captures.push(builtin_capture.map_or(key, |capture| capture.name()).to_owned());
                named_fields.extend(builtin_capture);
                if builtin_capture.is_some() || keys.contains(&key) { find_column("capture") } else { None }
            });
            let column = column.ok_or_else(|| build_unknown_field_error(field, &keys))?;
            if !columns.contains(&column) {
                columns.push(column);
            }
        }
        Ok(RecordLayout {
            columns,
            is_default: false,
            captures: (!fields.iter().any(|field| field == "capture")).then_some(captures),
            named_fields,
            excerpt_options,
        })
    }

    /// Creates a layout with only `field`, the grouping key of `--count-by`.
    pub fn from_count_field(
        field: &str,
        plan: &Plan,
        excerpt_options: ExcerptOptions,
    ) -> Result<RecordLayout, Diagnostic> {
        if field == "capture" {
            return Err(Diagnostic::error(
                Code::BadUsage,
                "counting requires a single capture, such as capture.callee",
            ));
        }
        RecordLayout::new(&[field.to_owned()], plan, excerpt_options)
    }

    /// Returns the captures that the user selected by name, for [`ast_find_engine::Search::with_fields`].
    pub fn iter_named_fields(&self) -> impl Iterator<Item = Field> {
        self.named_fields.iter().copied()
    }

    pub fn needs_source_bytes(&self) -> bool {
        self.columns.iter().any(|(column, _)| *column == Column::FileHash)
    }

    pub fn create_writer<'a, 's>(&'a self, file: &'a FileMatches<'s>) -> RecordWriter<'a, 's> {
        let mut path = Vec::new();
        escape_into(safe::decode_path(file.path()), &mut path);
        RecordWriter {
            layout: self,
            file,
            path,
            hash: OnceCell::new(),
            scope: CachedJson::default(),
            excerpt: CachedJson::default(),
        }
    }
}

fn build_unknown_field_error(field: &str, keys: &[&str]) -> Diagnostic {
    let names: Vec<String> = COLUMNS
        .iter()
        .map(|(_, prefix)| extract_field_name(prefix).to_owned())
        .chain(keys.iter().map(|key| format!("capture.{key}")))
        .collect();
    let help = match find_closest_match(field, names.iter().map(String::as_str)) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("the fields are {}", names.join(", ")),
    };
    Diagnostic::error(Code::BadUsage, format!("unknown record field `{field}`")).with_help(help)
}

/// The JSON-escaped text for the most recent `key`, cached because consecutive matches often share it.
struct CachedJson<Key> {
    key: Option<Key>,
    json: Vec<u8>,
}

impl<Key> Default for CachedJson<Key> {
    fn default() -> Self {
        CachedJson { key: None, json: Vec::new() }
    }
}

impl<Key: PartialEq> CachedJson<Key> {
    fn write<Text: AsRef<str>>(&mut self, key: Key, text: impl FnOnce() -> Text, out: &mut Vec<u8>) {
        if self.key.as_ref() != Some(&key) {
            self.key = Some(key);
            self.json.clear();
            escape_into(text(), &mut self.json);
        }
        out.extend_from_slice(&self.json);
    }
}

/// Writes the records of one file.
pub struct RecordWriter<'a, 's> {
    layout: &'a RecordLayout,
    file: &'a FileMatches<'s>,
    path: Vec<u8>,
    hash: OnceCell<blake3::Hash>,
    scope: CachedJson<(u8, Option<u32>, Span)>,
    excerpt: CachedJson<Span>,
}

pub fn truncate_text(text: &str, max_bytes: usize) -> &str {
    &text[..text.floor_char_boundary(max_bytes)]
}

/// Writes `text` as a JSON string. `text` must contain no characters that require escaping.
fn write_unescaped_string(text: &[u8], out: &mut Vec<u8>) {
    out.push(b'"');
    out.extend_from_slice(text);
    out.push(b'"');
}

fn write_hex(bytes: &[u8], out: &mut Vec<u8>) {
    out.push(b'"');
    out.extend(bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]).map(|digit| b"0123456789abcdef"[digit as usize]));
    out.push(b'"');
}

impl RecordWriter<'_, '_> {
    pub fn write(&mut self, matched: &Match<'_, '_>, out: &mut Vec<u8>) {
        let (start, document) = (out.len(), self.file.document());
        let cell = document.find_cell(matched.span().start).map(|(number, _)| number);
        let number =
            |number: usize, out: &mut Vec<u8>| out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
        let mut truncated = false;
        for &(column, prefix) in &self.layout.columns {
            if column == Column::Cell && cell.is_none() && self.layout.is_default {
                continue;
            }
            out.extend_from_slice(prefix.as_bytes());
            match column {
                Column::Type => out.extend_from_slice(b"\"match\""),
                Column::Kind => write_unescaped_string(matched.kind().name().as_bytes(), out),
                Column::Lang => write_unescaped_string(matched.language().name.as_bytes(), out),
                Column::Path => out.extend_from_slice(&self.path),
                Column::Cell => match cell {
                    Some(cell) => number(cell as usize, out),
                    None => out.extend_from_slice(b"null"),
                },
                Column::StartLine => number(document.to_reported_line(matched.start().line).1 as usize, out),
                Column::EndLine => number(document.to_reported_line(matched.end().line).1 as usize, out),
                Column::StartCol => number(matched.start().column as usize, out),
                Column::EndCol => number(matched.end().column as usize, out),
                Column::StartByte => number(document.to_file_offset(matched.span().start), out),
                Column::EndByte => number(document.to_file_offset(matched.span().end), out),
                Column::ChunkId => write_hex(&matched.compute_chunk_id(), out),
                Column::Score => out.extend_from_slice(b"1.0"),
                Column::Scope => self.scope.write(matched.compute_scope_key(), || matched.format_scope(), out),
                Column::Excerpt => truncated |= self.write_excerpt(matched, out),
                Column::Capture => truncated |= self.write_captures(matched, out),
                Column::Text => escape_into(matched.text(), out),
                Column::FileHash => write_hex(
                    self.hash.get_or_init(|| blake3::hash(self.file.bytes().unwrap_or_default())).as_bytes(),
                    out,
                ),
            }
        }
        out[start] = b'{';
        out.extend_from_slice(if truncated { b",\"truncated\":true}\n" } else { b"}\n" });
    }

    /// Writes the excerpt of `matched` to `out`. Returns whether it was truncated.
    fn write_excerpt(&mut self, matched: &Match<'_, '_>, out: &mut Vec<u8>) -> bool {
        let ExcerptOptions { context, max_bytes } = self.layout.excerpt_options;
        let (span, is_truncated) = matched.compute_excerpt(context, max_bytes);
        match self.file.source().slice_lossy(span) {
            // Lossy decoding expands each invalid UTF-8 byte to three bytes, which can exceed `max_bytes`.
            Cow::Owned(lossy) if lossy.len() > max_bytes as usize => {
                escape_into(truncate_text(&lossy, max_bytes as usize), out);
                true
            }
            text => {
                self.excerpt.write(span, || text, out);
                is_truncated
            }
        }
    }

    /// Writes the selected captures of `matched` to `out`. Returns whether any capture was truncated.
    fn write_captures(&self, matched: &Match<'_, '_>, out: &mut Vec<u8>) -> bool {
        let (mut separator, mut is_truncated) = (b'{', false);
        matched.visit_captures(|key, captured| {
            if self.layout.captures.as_ref().is_some_and(|selected| !selected.iter().any(|name| name == key)) {
                return;
            }
            out.push(std::mem::replace(&mut separator, b','));
            write_unescaped_string(key.as_bytes(), out);
            out.push(b':');
            match captured {
                CaptureValue::Text(text) => {
                    is_truncated |= text.len() > MAX_CAPTURE_BYTES;
                    escape_into(truncate_text(&text, MAX_CAPTURE_BYTES), out);
                }
                CaptureValue::Boolean(is_set) => out.extend_from_slice(if is_set { b"true" } else { b"false" }),
                CaptureValue::List(texts) => {
                    serde_json::to_writer(&mut *out, &texts).expect("writing to memory cannot fail")
                }
            }
        });
        out.extend_from_slice(if separator == b'{' { b"{}" } else { b"}" });
        is_truncated
    }
}
