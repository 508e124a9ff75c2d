//! Unified diffs of raw file bytes, in the format of `git apply`. Encoding-independent: byte 0x0A ends a line.

use std::ops::Range;
use std::path::{Component, Path};

use bstr::{ByteSlice, ByteVec};
use memchr::{memchr, memchr_iter, memrchr};

use crate::hunks::{Hunk, compute_line_hunks};

const CONTEXT_LINES: usize = 3;

/// The path of a file in a diff.
#[derive(Clone, Copy, Debug)]
pub enum DiffPath<'a> {
    /// A path relative to the directory in which the diff will be applied.
    Relative(&'a Path),
    /// A path relative to the root of a Git working tree. Adds the `diff --git` header, with which git resolves the
    /// path from that root in every working directory.
    InRepository(&'a Path),
}

/// Returns the diff from `old` (`None` for a new file) to `new`; empty if they are equal. Diffs of several files can be
/// concatenated.
pub fn format_unified_diff(path: DiffPath<'_>, old: Option<&[u8]>, new: &[u8]) -> Vec<u8> {
    format_changes(path, old, new, &[Hunk { old: 0..old.map_or(0, <[u8]>::len), new: 0..new.len() }])
}

/// Like [`format_unified_diff`], but compares only `changes`: sorted byte ranges that cover every difference.
pub(crate) fn format_changes(path: DiffPath<'_>, original: Option<&[u8]>, new: &[u8], changes: &[Hunk]) -> Vec<u8> {
    let (DiffPath::Relative(file_path) | DiffPath::InRepository(file_path)) = path;
    let (old_name, new_name) = (format_file_name("a", file_path), format_file_name("b", file_path));
    let names = [old_name.trim_end_with(|c| c == '\t'), new_name.trim_end_with(|c| c == '\t')].join(&b' ');
    let mode: &[u8] = if original.is_none() { b"new file mode 100644\n" } else { b"" };
    let git_header = [b"diff --git ", &names[..], b"\n", mode].concat();
    if original.is_none() && new.is_empty() {
        // Only this header can express an empty new file. The blank line separates it from a diff without a header.
        return [&git_header[..], b"\n"].concat();
    }
    let old = original.unwrap_or_default();
    let changed = compute_changed_lines(old, new, changes);
    if changed.is_empty() {
        return Vec::new();
    }
    let old_name = if original.is_some() { &old_name[..] } else { b"/dev/null" };
    let mut output = if matches!(path, DiffPath::InRepository(_)) { git_header } else { Vec::new() };
    output.extend([b"--- ", old_name, b"\n+++ ", &new_name, b"\n"].concat());
    let (mut old_offset, mut old_line, mut new_line) = (0, 0, 0);
    let is_near =
        |a: &Hunk, b: &Hunk| memchr_iter(b'\n', &old[a.old.end..b.old.start]).nth(2 * CONTEXT_LINES).is_none();
    let mut body = Vec::new();
    for group in changed.chunk_by(is_near) {
        let start = memchr_iter(b'\n', &old[..group[0].old.start]).nth_back(CONTEXT_LINES).map_or(0, |index| index + 1);
        let skipped_count = memchr_iter(b'\n', &old[old_offset..start]).count();
        let (mut context_count, mut removed_count, mut added_count) = (0, 0, 0);
        old_offset = start;
        body.clear();
        for hunk in group {
            context_count += push_lines(&mut body, b' ', &old[old_offset..hunk.old.start]);
            removed_count += push_lines(&mut body, b'-', &old[hunk.old.clone()]);
            added_count += push_lines(&mut body, b'+', &new[hunk.new.clone()]);
            old_offset = hunk.old.end;
        }
        let end = memchr_iter(b'\n', &old[old_offset..])
            .nth(CONTEXT_LINES - 1)
            .map_or(old.len(), |index| old_offset + index + 1);
        context_count += push_lines(&mut body, b' ', &old[old_offset..end]);
        old_offset = end;
        let old_lines = old_line + skipped_count..old_line + skipped_count + context_count + removed_count;
        let new_lines = new_line + skipped_count..new_line + skipped_count + context_count + added_count;
        (old_line, new_line) = (old_lines.end, new_lines.end);
        output.push_str(format!("@@ -{} +{} @@\n", format_line_range(old_lines), format_line_range(new_lines)));
        output.push_str(&body);
    }
    output
}

/// Extends `changes` to whole lines, merges adjacent ranges, and returns the hunks of lines that differ.
fn compute_changed_lines(old: &[u8], new: &[u8], changes: &[Hunk]) -> Vec<Hunk> {
    let mut blocks: Vec<Hunk> = Vec::new();
    for change in changes {
        let previous_end = blocks.last().map_or(0, |block| block.old.end);
        let end = if change.old.end < previous_end {
            previous_end
        } else {
            memchr(b'\n', &old[change.old.end..]).map_or(old.len(), |index| change.old.end + index + 1)
        };
        let new_end = change.new.end + (end - change.old.end);
        let line_feed = old.get(previous_end..change.old.start).and_then(|between| memrchr(b'\n', between));
        match blocks.last_mut() {
            Some(block) if line_feed.is_none() => (block.old.end, block.new.end) = (end, new_end),
            _ => {
                let start = line_feed.map_or(0, |index| previous_end + index + 1);
                blocks.push(Hunk { old: start..end, new: change.new.start - (change.old.start - start)..new_end });
            }
        }
    }
    let shift = |range: Range<usize>, offset: usize| range.start + offset..range.end + offset;
    let mut changed = Vec::with_capacity(blocks.len());
    for block in blocks {
        let block_hunks = compute_line_hunks(&old[block.old.clone()], &new[block.new.clone()]).into_iter();
        changed.extend(
            block_hunks
                .map(|hunk| Hunk { old: shift(hunk.old, block.old.start), new: shift(hunk.new, block.new.start) }),
        );
    }
    changed
}

/// Appends each line of `text` to `output`, preceded by `prefix`. Returns the line count.
fn push_lines(output: &mut Vec<u8>, prefix: u8, text: &[u8]) -> usize {
    let mut count = 0;
    for line in text.lines_with_terminator() {
        output.push(prefix);
        output.push_str(line);
        if !line.ends_with(b"\n") {
            output.push_str("\n\\ No newline at end of file\n");
        }
        count += 1;
    }
    count
}

fn format_line_range(lines: Range<usize>) -> String {
    match lines.len() {
        0 => format!("{},0", lines.start),
        1 => lines.end.to_string(),
        count => format!("{},{count}", lines.start + 1),
    }
}

/// Formats `path` as git does: C-quoted if it contains special characters, else tab-terminated if it contains spaces.
fn format_file_name(prefix: &str, path: &Path) -> Vec<u8> {
    let mut name = Vec::from(prefix);
    for component in
        path.components().filter(|component| matches!(component, Component::Normal(_) | Component::ParentDir))
    {
        name.push(b'/');
        name.push_str(component.as_os_str().as_encoded_bytes());
    }
    if !name.chars().any(|c| c.is_control() || matches!(c, '"' | '\\' | char::REPLACEMENT_CHARACTER)) {
        name.extend(name.contains(&b' ').then_some(b'\t'));
        return name;
    }
    let mut quoted = vec![b'"'];
    for byte in name {
        match byte {
            b'"' | b'\\' => quoted.extend([b'\\', byte]),
            b' '..=b'~' => quoted.push(byte),
            _ => quoted.push_str(format!("\\{byte:03o}")),
        }
    }
    quoted.push(b'"');
    quoted
}
