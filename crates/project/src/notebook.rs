//! Extracts the code cells of a Jupyter notebook as one text, with a map from that text to the notebook's JSON.

use ast_find_grammars::Language;
use ast_find_source::{Code, Diagnostic, Source, Span};
use ast_find_syntax::CELL_SEPARATOR;
use bstr::ByteVec;
use serde::Deserialize;
use serde_json::value::RawValue;

#[derive(Deserialize)]
struct NotebookJson<'a> {
    #[serde(borrow)]
    cells: Vec<CellJson<'a>>,
    #[serde(default)]
    metadata: serde_json::Value,
}

#[derive(Deserialize)]
struct CellJson<'a> {
    cell_type: String,
    /// A string, or a list of strings to concatenate.
    #[serde(borrow)]
    source: Option<&'a RawValue>,
}

/// The JSON of a notebook, and the location of its code cells.
pub struct Notebook {
    json: Source,
    cells: Vec<Cell>,
    /// Pairs of an offset in `code` and the offset in `json` of the same character, at each discontinuity.
    segments: Vec<(u32, u32)>,
    /// The code cells, each preceded by `CELL_SEPARATOR`, with their original line endings.
    code: Vec<u8>,
    /// The language in the metadata, in lowercase.
    kernel_language: Option<String>,
}

/// A code cell that has at least one string.
pub struct Cell {
    /// The 1-based index among all cells, including Markdown cells.
    pub number: u32,
    /// The offset of the first character in [`Notebook::code`].
    start: u32,
    /// The text between two strings of the cell's list, or `None` if the cell is one string.
    pub line_separator: Option<Vec<u8>>,
}

impl Notebook {
    /// Parses `json` for a search of code in `kernel`. A notebook that is invalid or in another language yields a
    /// warning if `may_match` accepts its text, and otherwise `None`.
    pub(crate) fn load(
        json: Source,
        kernel: &Language,
        may_match: impl Fn(&[u8]) -> bool,
    ) -> Result<Option<Notebook>, Diagnostic> {
        let notebook = match Notebook::parse(json) {
            Ok(notebook) => notebook,
            Err(invalid) if invalid.0.text().is_empty() || !may_match(invalid.0.text()) => return Ok(None),
            Err(invalid) => {
                let message = format!("skipped: the file is not a notebook in nbformat 4: {}", invalid.1);
                return Err(Diagnostic::warning(Code::SyntaxError, message));
            }
        };
        match notebook.kernel_language.as_deref().filter(|name| !name.contains(kernel.name)) {
            Some(name) if may_match(&notebook.code) => {
                let message = format!("skipped: the notebook's language is {name:?}; only {} is searched", kernel.name);
                Err(Diagnostic::warning(Code::UnknownLanguage, message))
            }
            Some(_) => Ok(None),
            None => Ok((!notebook.cells.is_empty()).then_some(notebook)),
        }
    }

    /// Parses a notebook in nbformat 4. On failure, returns `json` with the error.
    pub fn parse(json: Source) -> Result<Notebook, Box<(Source, serde_json::Error)>> {
        let mut notebook = Notebook {
            json: Source::decode(Vec::new()),
            cells: Vec::new(),
            segments: Vec::new(),
            code: Vec::new(),
            kernel_language: None,
        };
        match notebook.read_cells(json.text()) {
            Ok(()) => Ok(Notebook { json, ..notebook }),
            Err(error) => Err(Box::new((json, error))),
        }
    }

    fn read_cells(&mut self, json: &[u8]) -> serde_json::Result<()> {
        let NotebookJson { cells, metadata } = serde_json::from_slice(json)?;
        let language =
            ["/kernelspec/language", "/language_info/name"].iter().find_map(|key| metadata.pointer(key)?.as_str());
        self.kernel_language = language.filter(|language| !language.is_empty()).map(str::to_ascii_lowercase);
        let locate_value = |value: &RawValue| {
            let start = value.get().as_ptr().addr() - json.as_ptr().addr();
            Span::from(start..start + value.get().len())
        };
        for (cell, number) in cells.iter().zip(1..).filter(|(cell, _)| cell.cell_type == "code") {
            let Some(source) = cell.source else { continue };
            let is_list = source.get().starts_with('[');
            let strings: Vec<&RawValue> = if is_list { serde_json::from_str(source.get())? } else { vec![source] };
            let Some(first) = strings.first() else { continue };
            let line_separator = match strings.get(1) {
                Some(second) => Span::new(locate_value(first).end, locate_value(second).start).slice(json).to_vec(),
                None if is_list => {
                    [b",", Span::new(locate_value(source).start + 1, locate_value(first).start).slice(json)].concat()
                }
                None => Vec::new(),
            };
            self.code.push_str(CELL_SEPARATOR);
            let start = self.code.len() as u32;
            self.cells.push(Cell { number, start, line_separator: is_list.then_some(line_separator) });
            for string in strings {
                self.push_string(string.get(), locate_value(string).start as usize)?;
            }
        }
        Ok(())
    }

    /// Appends the value of the JSON string `literal`, which is at `json_offset`.
    fn push_string(&mut self, literal: &str, json_offset: usize) -> serde_json::Result<()> {
        let value: String = serde_json::from_str(literal)?;
        let mut literal_offset = 1;
        self.segments.push((self.code.len() as u32, (json_offset + literal_offset) as u32));
        for character in value.chars() {
            // The control character of `CELL_SEPARATOR` is not valid Python outside a literal.
            self.code.push_char(if character == '\x1e' { ' ' } else { character });
            let escape_len = match &literal.as_bytes()[literal_offset..] {
                [b'\\', b'u', ..] => Some(6 * character.len_utf16()),
                [b'\\', ..] => Some(2),
                _ => None,
            };
            literal_offset += escape_len.unwrap_or(character.len_utf8());
            self.segments.extend(escape_len.map(|_| (self.code.len() as u32, (json_offset + literal_offset) as u32)));
        }
        Ok(())
    }

    /// Returns the decoded file.
    pub fn json(&self) -> &Source {
        &self.json
    }

    /// Returns the bytes from which [`crate::Document::source`] is decoded.
    pub fn code(&self) -> &[u8] {
        &self.code
    }

    /// Returns the code cells, in the order of the regions of the document's layout.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// Returns the cell that contains `offset` in [`Notebook::code`], or else the nearest preceding cell.
    pub fn find_cell(&self, offset: usize) -> Option<&Cell> {
        self.cells.get(self.cells.partition_point(|cell| cell.start as usize <= offset).saturating_sub(1))
    }

    /// Maps `offset` in [`Notebook::code`] to an offset inside a string of [`Notebook::json`].
    pub fn to_json_offset(&self, offset: usize) -> u32 {
        let segment_count = self.segments.partition_point(|&(start, _)| start as usize <= offset);
        self.segments[..segment_count].last().map_or(0, |&(start, json_offset)| json_offset + (offset as u32 - start))
    }
}
