//! Converts the cells of a notebook to one Python program, by masking IPython's magics and shell escapes.

use std::borrow::Cow;
use std::sync::LazyLock;

use ast_find_grammars::Language;
use ast_find_source::Span;
use bstr::ByteSlice;
use regex::bytes::Regex;

use super::LanguageSource;
use super::layout::{Layout, Region, RegionKind};

/// The line that precedes each cell in the text of a notebook. It is not whitespace, so a deletion stops at it.
pub const CELL_SEPARATOR: &[u8] = b"\n\x1e\n";

/// The cell magics that run the rest of their cell as Python.
const PYTHON_CELL_MAGICS: [&str; 8] = ["time", "timeit", "capture", "prun", "debug", "memit", "python", "python3"];

/// The magics that run the rest of their line as Python.
const PYTHON_LINE_MAGICS: [&str; 8] = ["time", "timeit", "prun", "lprun", "mprun", "memit", "debug", "snakeviz"];

/// Matches a statement with IPython's syntax. Group 1 is the target of an assignment such as `files = !ls`.
static MAGIC: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)\A(?:([\w.,\[\] ]+=[ \t]*)[%!]|[%!?]|(?:pip|conda|cd) +[a-z]|[\w.*]+\?\??\s*\z)")
        .expect("a valid regex")
});

pub(super) fn mask_cells(language: &'static Language, file: &[u8]) -> LanguageSource<'static> {
    let (mut text, mut layout, mut end) = (file.to_vec(), Layout::default(), 0);
    for cell in file.split_str(CELL_SEPARATOR).skip(1) {
        text[end + 1] = b' ';
        let start = end + CELL_SEPARATOR.len();
        end = start + cell.len();
        layout.regions.push(Region { span: Span::from(start..end), kind: RegionKind::Cell, decodes_entities: false });
        let magic_name = cell.trim_ascii_start().strip_prefix(b"%%").and_then(|rest| rest.fields().next());
        if magic_name.is_some_and(|name| !PYTHON_CELL_MAGICS.iter().any(|magic| magic.as_bytes() == name)) {
            text[start..end].fill(b' ');
            continue;
        }
        for magic in find_line_magics(cell) {
            let magic = start + magic.start as usize..start + magic.end as usize;
            let code_offset = find_python_code(&file[magic.clone()]);
            layout.unsearched.extend(code_offset.map(|offset| Span::from(magic.start + offset..magic.end)));
            text[magic.clone()].fill(b' ');
            // A block or an assignment needs an expression in place of the magic.
            if file[magic.start - 1] != b'\n' && magic.len() >= 2 {
                (text[magic.start], text[magic.end - 1]) = (b'(', b')');
                layout.placeholders.push(magic.into());
            }
        }
    }
    LanguageSource { language, text: Cow::Owned(text), layout }
}

/// Returns the offset in `magic` from which it may have Python code: the argument of `%time`, or a `{name}` that IPython
/// expands.
fn find_python_code(magic: &[u8]) -> Option<usize> {
    let head = magic.fields().next()?;
    let name = head.strip_prefix(b"%%").or(head.strip_prefix(b"%"));
    let runs_python = PYTHON_LINE_MAGICS.iter().any(|candidate| name == Some(candidate.as_bytes()));
    if runs_python { (magic.trim_ascii_end().len() > head.len()).then_some(head.len()) } else { magic.find_byte(b'{') }
}

fn find_line_magics(cell: &[u8]) -> Vec<Span> {
    let (mut magics, mut offset) = (Vec::new(), 0);
    while offset < cell.len() {
        let statement = cell[offset..].trim_ascii_start();
        let start = cell.len() - statement.len();
        let first_line = statement.lines().next().unwrap_or_default();
        offset = match MAGIC.captures(first_line) {
            Some(captures) => {
                let is_continued = |&line_feed: &usize| statement[..line_feed].ends_with(b"\\");
                let len = statement.find_iter("\n").find(|line_feed| !is_continued(line_feed));
                let end = start + len.unwrap_or(statement.len());
                magics.push(Span::from(start + captures.get(1).map_or(0, |target| target.len())..end));
                end
            }
            None => start + measure_logical_line(statement),
        };
    }
    magics
}

/// Returns the length of `code` up to and including the first line feed outside brackets and literals.
fn measure_logical_line(code: &[u8]) -> usize {
    let (mut offset, mut depth, mut open_quote) = (0, 0_usize, None::<&[u8]>);
    while let Some(&byte) = code.get(offset) {
        let rest = &code[offset..];
        let mut len = 1;
        match (open_quote, byte) {
            (_, b'\\') => len = 2,
            (Some(quote), _) if rest.starts_with(quote) => (open_quote, len) = (None, quote.len()),
            (None | Some([_]), b'\n') if depth == 0 => return offset + 1,
            (Some(_), _) => {}
            (None, b'"' | b'\'') => {
                len = if rest.starts_with(&[byte; 3]) { 3 } else { 1 };
                open_quote = Some(&rest[..len]);
            }
            (None, b'#') => len = rest.find_byte(b'\n').unwrap_or(rest.len()),
            (None, b'(' | b'[' | b'{') => depth += 1,
            (None, b')' | b']' | b'}') => depth = depth.saturating_sub(1),
            _ => {}
        }
        offset += len;
    }
    code.len()
}
