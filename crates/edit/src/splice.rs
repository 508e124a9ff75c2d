//! Applies edits of decoded text to the original file bytes, changing as few bytes as possible.

use std::cell::OnceCell;
use std::collections::HashSet;

use ast_find_source::{Code, Diagnostic, Source, Span};
use bstr::ByteSlice;
use memchr::{memchr, memchr_iter};

use crate::declared_encoding::declares_legacy_encoding;
use crate::diff::{self, DiffPath};
use crate::hunks::{Hunk, compute_line_hunks, measure_common_affixes};

/// Replacement text for a span of a [`Source`]'s text. Uses `\n` line endings, as the decoded text does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub text: Vec<u8>,
}

/// A file's new bytes and the ranges that differ from the original bytes.
#[derive(Debug)]
pub struct SplicedFile {
    bytes: Vec<u8>,
    changes: Vec<Hunk>,
}

impl SplicedFile {
    pub(crate) fn from_new_file(bytes: Vec<u8>) -> SplicedFile {
        SplicedFile { changes: vec![Hunk { old: 0..0, new: 0..bytes.len() }], bytes }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Iterates over the replaced ranges of the original bytes, each with its new bytes.
    pub fn iter_changes(&self) -> impl Iterator<Item = (std::ops::Range<usize>, &[u8])> {
        self.changes.iter().map(|change| (change.old.clone(), &self.bytes[change.new.clone()]))
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    /// Like [`crate::format_unified_diff`], but compares only the changed lines. `original` is the file content before
    /// splicing, or `None` for a new file.
    pub fn format_diff(&self, path: DiffPath<'_>, original: Option<&[u8]>) -> Vec<u8> {
        diff::format_changes(path, original, &self.bytes, &self.changes)
    }
}

/// Applies `edits`, in any order, to the `original` bytes from which `source` was decoded.
///
/// Only differing ranges are replaced, so a line that an edit repeats keeps its bytes and line ending. Insertions at
/// the same offset keep their order. Fails if edits overlap or if the file's encoding may not support the new text.
///
/// # Panics
/// If a span is out of bounds for `source.text()`.
pub fn splice_edits(original: &[u8], source: &Source, mut edits: Vec<Edit>) -> Result<SplicedFile, Diagnostic> {
    edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
    if let Some(pair) = edits.windows(2).find(|pair| pair[1].span.start < pair[0].span.end) {
        let lines: Vec<_> = pair.iter().map(|edit| source.lines().find_line(edit.span.start)).collect();
        let message = format!("the edits at lines {} and {} overlap; merge them into one", lines[0], lines[1]);
        return Err(Diagnostic::error(Code::Overlap, message).with_lines(lines));
    }
    let spliced = SplicedFile { bytes: Vec::with_capacity(original.len() + original.len() / 16), changes: Vec::new() };
    let mut splicer = Splicer { original, source, spliced, original_offset: 0, legacy_chars: OnceCell::new() };
    for edit in &edits {
        splicer.replace_lines(edit)?;
    }
    splicer.spliced.bytes.extend_from_slice(&original[splicer.original_offset..]);
    Ok(splicer.spliced)
}

/// Returns whether `text` is in a legacy encoding, as opposed to UTF-8 with a few invalid bytes.
pub(crate) fn is_legacy_encoding(text: &[u8]) -> bool {
    if text.is_utf8() {
        return false;
    }
    let invalid_count = ByteSlice::utf8_chunks(text).filter(|chunk| !chunk.invalid().is_empty()).count();
    invalid_count > iter_non_ascii_chars(text).count()
}

fn iter_non_ascii_chars(text: &[u8]) -> impl Iterator<Item = char> {
    ByteSlice::utf8_chunks(text).flat_map(|chunk| chunk.valid().chars()).filter(|c| !c.is_ascii())
}

struct Splicer<'a> {
    original: &'a [u8],
    source: &'a Source,
    spliced: SplicedFile,
    /// The number of bytes of `original` already copied or replaced.
    original_offset: usize,
    /// For a file in a legacy encoding, the non-ASCII sequences that are also valid UTF-8. A rewrite may move them.
    legacy_chars: OnceCell<Option<HashSet<char>>>,
}

impl Splicer<'_> {
    fn replace_lines(&mut self, edit: &Edit) -> Result<(), Diagnostic> {
        let (start, old) = (edit.span.start as usize, edit.span.slice(self.source.text()));
        if memchr(b'\n', old).is_none() {
            return self.replace_range(start, old, &edit.text);
        }
        for hunk in compute_line_hunks(old, &edit.text) {
            self.replace_range(start + hunk.old.start, &old[hunk.old], &edit.text[hunk.new])?;
        }
        Ok(())
    }

    fn replace_range(&mut self, start: usize, old: &[u8], new: &[u8]) -> Result<(), Diagnostic> {
        if old == new {
            return Ok(());
        }
        let (prefix_len, suffix_len) = measure_common_affixes(old, new);
        let span = Span::from(start + prefix_len..start + old.len() - suffix_len);
        let new = &new[prefix_len..new.len() - suffix_len];
        self.check_encoding(span, new)?;

        // Clamp, because an incomplete UTF-16 code unit at the end of the file decodes to a whole character.
        let to_file_offset =
            |offset| self.source.to_file_offset(offset).clamp(self.original_offset, self.original.len());
        let replaced = to_file_offset(span.start)..to_file_offset(span.end);
        self.spliced.bytes.extend_from_slice(&self.original[self.original_offset..replaced.start]);
        self.original_offset = replaced.end;

        let new_start = self.spliced.bytes.len();
        let mut line_start = 0;
        for (line_index, line_feed) in memchr_iter(b'\n', new).enumerate() {
            self.push_encoded(&new[line_start..line_feed]);
            self.push_encoded(self.select_line_ending(span, line_index as u32).as_bytes());
            line_start = line_feed + 1;
        }
        self.push_encoded(&new[line_start..]);
        self.spliced.changes.push(Hunk { old: replaced, new: new_start..self.spliced.bytes.len() });
        Ok(())
    }

    /// Returns the line ending of line `line_index` within `span`, or of the nearest preceding terminated line.
    fn select_line_ending(&self, span: Span, line_index: u32) -> &'static str {
        let lines = self.source.lines();
        let line = (lines.find_line(span.start) + line_index).min(lines.find_line(span.end));
        let last_terminated_line = lines.find_line(self.source.text().len() as u32) - 1;
        let line = line.min(last_terminated_line);
        self.source.get_line_ending(lines.get_line_span(line, line).end)
    }

    fn push_encoded(&mut self, text: &[u8]) {
        let encoded = self.source.encode_text(text).expect("`check_encoding` has accepted the text");
        self.spliced.bytes.extend_from_slice(&encoded);
    }

    fn check_encoding(&self, span: Span, new: &[u8]) -> Result<(), Diagnostic> {
        if new.is_ascii() {
            return Ok(());
        }
        let text = self.source.text();
        let legacy_chars = self.legacy_chars.get_or_init(|| {
            // A BOM or an explicit encoding takes precedence over a declaration.
            let is_assumed_utf8 = self.source.encoding() == encoding_rs::UTF_8 && self.source.to_file_offset(0) == 0;
            let is_legacy = is_legacy_encoding(text) || (is_assumed_utf8 && declares_legacy_encoding(text));
            is_legacy.then(|| iter_non_ascii_chars(text).collect())
        });
        let unsupported_char = legacy_chars
            .as_ref()
            .and_then(|existing_chars| iter_non_ascii_chars(new).find(|c| !existing_chars.contains(c)));
        let reason = if let Some(unsupported_char) = unsupported_char {
            format!(
                "the file is not UTF-8 or declares another encoding, so {unsupported_char:?} would be written in the \
                 wrong encoding; use ASCII or an escape sequence, or convert the file to UTF-8 first"
            )
        } else if self.source.encode_text(new).is_none() {
            let encoding = self.source.encoding().name();
            let can_encode = |c: &char| self.source.encode_text(c.to_string().as_bytes()).is_some();
            match iter_non_ascii_chars(new).find(|c| !can_encode(c)) {
                Some(c) => format!("the file is {encoding}, which cannot represent {c:?}; use an escape sequence"),
                None => format!("the file is {encoding} and the new text is not valid UTF-8; send it as UTF-8"),
            }
        } else {
            return Ok(());
        };
        let line = self.source.lines().find_line(span.start);
        Err(Diagnostic::error(Code::Encoding, format!("line {line}: {reason}")).with_lines(vec![line]))
    }
}
