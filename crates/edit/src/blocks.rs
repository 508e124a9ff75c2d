//! Applies all blocks for one file. Each block is matched against the original content.

use ast_find_source::{Code, ContentKind, Diagnostic, Encoding, Source, Span};
use bstr::ByteSlice;

use crate::elision;
use crate::matcher::{BlockMatch, Matcher};
use crate::{Block, Edit, Pass, SplicedFile, splice_edits};

/// The line range that a block matched in the original file, and the pass that accepted the match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    /// The [`Block::number`].
    pub block: usize,
    pub pass: Pass,
    pub start_line: u32,
    pub end_line: u32,
}

/// The result of applying all blocks to a file.
#[derive(Debug)]
pub struct AppliedBlocks {
    pub spliced: SplicedFile,
    /// One entry per replacement, in file order.
    pub placements: Vec<Placement>,
}

/// Applies `blocks` to the bytes in `original`, which is `None` if the file does not exist. Ignores [`Block::path`].
///
/// Returns an error for every failing block, so that the caller can correct all of them in one retry.
pub fn apply_blocks(original: Option<&[u8]>, blocks: &[Block]) -> Result<AppliedBlocks, Vec<Diagnostic>> {
    apply_blocks_with(original, None, blocks)
}

/// Like [`apply_blocks`], but a new file or one without a BOM is in `default_encoding`.
pub fn apply_blocks_with(
    original: Option<&[u8]>,
    default_encoding: Option<&'static Encoding>,
    blocks: &[Block],
) -> Result<AppliedBlocks, Vec<Diagnostic>> {
    let source = Source::decode_with(original.unwrap_or_default().to_vec(), default_encoding);
    let Some(original) = original else { return create_file(&source, blocks).map_err(|error| vec![error]) };
    let fail = |code, message: &str| Err(vec![Diagnostic::error(code, message)]);
    match source.classify_content() {
        ContentKind::Text => {}
        ContentKind::WideText => {
            return fail(Code::NotText, "the file appears to be UTF-16 without a BOM; convert it to UTF-8");
        }
        ContentKind::Binary => return fail(Code::NotText, "the file is binary; only text can be edited"),
    }
    if let Some(offset) = source.find_malformed_offset() {
        let (line, encoding) = (source.lines().find_line(offset), source.encoding().name());
        return fail(
            Code::AmbiguousEncoding,
            &format!("line {line} is not valid {encoding}; specify the file's encoding"),
        );
    }
    let matcher = Matcher::new(&source);
    let (mut matches, mut errors) = (Vec::new(), Vec::new());
    for block in blocks {
        match elision::check_no_elision(block).and_then(|()| matcher.find_matches(block)) {
            Ok(block_matches) => matches.extend(block_matches.into_iter().map(|block_match| (block, block_match))),
            Err(error) => errors.push(error.with_block(block.number)),
        }
    }
    matches.sort_by_key(|(_, block_match)| block_match.edit.span);
    let placements: Vec<_> =
        matches.iter().map(|(block, block_match)| compute_placement(&source, block, block_match)).collect();
    let conflicts = |a: Span, b: Span| a == b || a.overlaps(b);
    if let Some(index) = matches.windows(2).position(|pair| conflicts(pair[0].1.edit.span, pair[1].1.edit.span)) {
        let (first, second) = (placements[index], placements[index + 1]);
        let message = format!(
            "overlaps block {} at line {}; every block is matched against the original file, so merge the blocks",
            first.block, second.start_line
        );
        let lines = vec![first.start_line, second.start_line];
        errors.push(Diagnostic::error(Code::Overlap, message).with_lines(lines).with_block(second.block));
    }
    if !errors.is_empty() {
        return Err(errors);
    }
    let last_block_is_line_based = matches.last().is_some_and(|(block, _)| block.by_lines && !block.search.is_empty());
    let mut edits: Vec<_> = matches.into_iter().map(|(_, block_match)| block_match.edit).collect();
    if last_block_is_line_based && !source.text().ends_with(b"\n") {
        preserve_missing_final_newline(source.text(), &mut edits);
    }
    let spliced = splice_edits(original, &source, edits).map_err(|error| vec![error])?;
    if spliced.bytes() == original {
        return fail(Code::NoChange, "the patch would change nothing; send a REPLACE that differs from SEARCH");
    }
    Ok(AppliedBlocks { spliced, placements })
}

fn create_file(empty_source: &Source, blocks: &[Block]) -> Result<AppliedBlocks, Diagnostic> {
    match blocks {
        [block] if block.search.is_empty() => {
            let end_line = block.replace.lines().count().max(1) as u32;
            let placement = Placement { block: block.number, pass: Pass::Exact, start_line: 1, end_line };
            let bytes = empty_source.encode_text(&block.replace).ok_or_else(|| {
                let encoding = empty_source.encoding().name();
                Diagnostic::error(
                    Code::Encoding,
                    format!("{encoding} cannot represent the new text; use escape sequences"),
                )
            })?;
            Ok(AppliedBlocks { spliced: SplicedFile::from_new_file(bytes.into_owned()), placements: vec![placement] })
        }
        _ if blocks.iter().any(|block| block.search.is_empty()) => Err(Diagnostic::error(
            Code::Overlap,
            "a new file requires exactly one block; merge the blocks for this path",
        )),
        _ => Err(Diagnostic::error(
            Code::FileNotFound,
            "no such file; check the path, or send an empty SEARCH to create it",
        )),
    }
}

fn compute_placement(source: &Source, block: &Block, block_match: &BlockMatch) -> Placement {
    let Span { start, end } = block_match.edit.span;
    let [start_line, end_line] =
        [start, end.saturating_sub(1).max(start)].map(|offset| source.lines().find_line(offset));
    Placement { block: block.number, pass: block_match.pass, start_line, end_line }
}

/// Adjusts `edits` so that a `text` without a final line feed does not gain one, even if its last lines are deleted.
fn preserve_missing_final_newline(text: &[u8], edits: &mut Vec<Edit>) {
    let mut end = text.len() as u32;
    for edit in edits.iter_mut().rev() {
        if edit.span.end != end {
            break;
        }
        if !edit.text.is_empty() {
            edit.text.pop_if(|last| *last == b'\n');
            return;
        }
        end = edit.span.start;
    }
    if text[..end as usize].ends_with(b"\n") {
        edits.push(Edit { span: Span::new(end - 1, end), text: Vec::new() });
    }
}
