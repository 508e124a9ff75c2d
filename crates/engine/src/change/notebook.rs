//! Applies the edits of a document's text to its file. For a notebook, converts them to edits of the JSON strings.

use ast_find_edit::{Edit, SplicedFile, splice_edits};
use ast_find_project::{Document, Notebook};
use ast_find_source::{Code, Diagnostic, Source, Span};
use bstr::{ByteSlice, ByteVec};

/// Applies `edits` of [`Document::source`] to `original`, the bytes of the document's file.
pub(super) fn splice_document(
    document: &Document,
    original: &[u8],
    edits: Vec<Edit>,
) -> Result<SplicedFile, Diagnostic> {
    let Some(notebook) = document.notebook() else { return splice_edits(original, document.source(), edits) };
    let new_code = splice_edits(notebook.code(), document.source(), edits)?;
    let to_json_edit = |(old, new): (std::ops::Range<usize>, &[u8])| {
        let line_separator = notebook.find_cell(old.start).and_then(|cell| cell.line_separator.as_deref());
        let span = Span::new(notebook.to_json_offset(old.start), notebook.to_json_offset(old.end));
        Edit { span, text: escape_lines(new, line_separator) }
    };
    let spliced = splice_edits(original, notebook.json(), new_code.iter_changes().map(to_json_edit).collect())?;
    let reparsed = Notebook::parse(Source::decode_with(spliced.bytes().to_vec(), Some(notebook.json().encoding())));
    if reparsed.is_ok_and(|notebook| notebook.code() == new_code.bytes()) {
        return Ok(spliced);
    }
    Err(Diagnostic::error(Code::ChangesStructure, "the new code cannot be stored in the notebook's cells"))
}

/// Returns the error that `build_error` creates for the line of `span`. In a notebook, the message names the cell.
pub(super) fn locate_error(document: &Document, span: Span, build_error: impl FnOnce(u32) -> Diagnostic) -> Diagnostic {
    let (cell, line) = document.to_reported_line(document.source().lines().find_line(span.start));
    let mut error = build_error(line);
    if let Some(cell) = cell {
        error.message.insert_str(0, &format!("cell {cell}, "));
    }
    error
}

/// Escapes `code` for the inside of a JSON string. With `line_separator`, starts another string after each line.
fn escape_lines(code: &[u8], line_separator: Option<&[u8]>) -> Vec<u8> {
    let mut escaped = Vec::with_capacity(code.len());
    for line in code.lines_with_terminator() {
        let literal = serde_json::Value::from(line.to_str_lossy()).to_string();
        escaped.push_str(&literal[1..literal.len() - 1]);
        if let Some(separator) = line_separator
            && line.ends_with(b"\n")
        {
            escaped.extend([b"\"", separator, b"\""].concat());
        }
    }
    escaped
}
