//! Lines, indentation and the comments that are attached to a statement.

use ast_find_edit::Edit;
use ast_find_rewrite::{is_file_header, is_next_line_directive};
use ast_find_source::{Span, is_identifier_byte};
use ast_find_syntax::KindFlag;
use bstr::ByteSlice;

use crate::file::File;

pub fn replace_span(span: Span, text: impl Into<Vec<u8>>) -> Edit {
    Edit { span, text: text.into() }
}

pub fn insert_text(offset: u32, text: impl Into<Vec<u8>>) -> Edit {
    replace_span(Span::new(offset, offset), text)
}

pub fn find_line_start(text: &[u8], offset: u32) -> u32 {
    text[..offset as usize].rfind_byte(b'\n').map_or(0, |index| index as u32 + 1)
}

/// Returns the offset of the next line feed, or the length of `text`.
pub fn find_line_end(text: &[u8], offset: u32) -> u32 {
    text[offset as usize..].find_byte(b'\n').map_or(text.len() as u32, |index| offset + index as u32)
}

pub fn get_line_prefix(text: &[u8], offset: u32) -> &[u8] {
    Span::new(find_line_start(text, offset), offset).slice(text)
}

pub fn get_line_suffix(text: &[u8], offset: u32) -> &[u8] {
    Span::new(offset, find_line_end(text, offset)).slice(text)
}

pub fn starts_line(text: &[u8], offset: u32) -> bool {
    matches!(text[..offset as usize].trim_end_with(|c| c == ' ' || c == '\t'), [] | [.., b'\n'])
}

/// Returns the indentation of the line that contains `offset`.
pub fn get_indent(text: &[u8], offset: u32) -> String {
    let line = &text[find_line_start(text, offset) as usize..];
    line.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).map(|&byte| char::from(byte)).collect()
}

/// Returns the number of columns of `line`, in which a tab has four.
pub fn measure_width(line: impl AsRef<[u8]>) -> usize {
    line.as_ref().chars().map(|c| if c == '\t' { 4 } else { 1 }).sum()
}

pub fn has_blank_line(text: &[u8]) -> bool {
    text.lines_with_terminator().skip(1).any(|line| line.ends_with(b"\n") && line.trim_ascii().is_empty())
}

/// Returns the offset of each occurrence of `word` that is not part of a longer identifier.
pub fn iter_word_offsets<'a>(text: &'a [u8], word: &'a str) -> impl Iterator<Item = usize> + 'a {
    let is_boundary = |offset: usize| text.get(offset).is_none_or(|&byte| !is_identifier_byte(byte));
    text.find_iter(word).filter(move |&start| is_boundary(start.wrapping_sub(1)) && is_boundary(start + word.len()))
}

pub fn contains_word(text: &[u8], word: &str) -> bool {
    iter_word_offsets(text, word).next().is_some()
}

fn find_comment(file: &File, offset: u32) -> Option<Span> {
    Some(file.find_node(offset)).filter(|node| node.has_flag(KindFlag::Comment)).map(|node| node.span())
}

/// Returns the end of the line of `offset`, if only comments and semicolons follow `offset` on that line.
pub fn find_trailing_end(file: &File, mut offset: u32) -> Option<u32> {
    let text = &file.text[..file.find_bounds(offset).end as usize];
    loop {
        let rest = &text[offset as usize..];
        offset += rest.iter().take_while(|byte| b" \t;".contains(byte)).count() as u32;
        if text.get(offset as usize).is_none_or(|&byte| byte == b'\n') {
            return Some(offset);
        }
        let comment = find_comment(file, offset)?;
        offset = comment.start + comment.slice(text).trim_ascii_end().len() as u32;
    }
}

/// Returns the comments on the lines directly above the code at `start`, nearest first.
fn iter_leading_comments(file: &File, start: u32) -> impl Iterator<Item = Span> {
    let (text, bounds) = (&file.text[..], file.find_bounds(start));
    let find_previous = move |next: &Span| {
        let end = text[..next.start as usize].trim_ascii_end().len() as u32;
        if end <= bounds.start || has_blank_line(Span::new(end, next.start).slice(text)) {
            return None;
        }
        find_comment(file, end - 1).filter(|comment| starts_line(text, comment.start))
    };
    std::iter::successors(Some(Span::new(start, start)), find_previous).skip(1)
}

/// Returns the start of the tool directives that apply to the statement at `start`, or else `start`.
pub fn extend_to_directives(file: &File, start: u32) -> u32 {
    let directives = iter_leading_comments(file, start).take_while(|it| is_next_line_directive(it.slice(&file.text)));
    directives.last().map_or(start, |comment| comment.start)
}

/// Returns the start of the comments that belong to the statement at `start`, or else `start`. The comments at the top
/// of a file belong to the file, unless they are directives or, if `is_documentable` is set, documentation.
pub fn extend_to_comments(file: &File, start: u32, is_documentable: bool) -> u32 {
    let comments: Vec<Span> = iter_leading_comments(file, start).collect();
    let is_header = |comment: &&Span| {
        let text = comment.slice(&file.text);
        is_file_header(text) || text.starts_with(b"//!") || text.starts_with(b"/*!")
    };
    let Some(first) = comments.last() else { return start };
    let is_at_top = Span::new(file.find_bounds(start).start, first.start).slice(&file.text).trim_ascii().is_empty();
    if !is_at_top && !comments.iter().any(|comment| is_header(&comment)) {
        return first.start;
    }
    let is_attached = |comment: &&Span| {
        let text = comment.slice(&file.text);
        let is_documentation = text.starts_with(b"/**") || text.starts_with(b"///");
        is_next_line_directive(text) || (is_documentable && is_documentation && !is_header(comment))
    };
    comments.iter().take_while(is_attached).last().map_or(start, |comment| comment.start)
}
