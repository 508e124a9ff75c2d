//! Parses the output of `rg -n`, `rg --vimgrep`, `rg --heading`, `rg --json`, `grep -rn`, `git grep -n` and
//! ast-find itself.
//!
//! A path may contain colons and matched text may resemble a row, so a row is accepted only if its file exists.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use ast_find_project::unquote_git_path;
use ast_find_source::Source;
use bstr::ByteSlice;
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::Hits;

/// Upper bound on the length of a row's path prefix.
const MAX_PREFIX_BYTES: usize = 4096;
/// Maximum number of `path:line:` split positions tried per row.
const MAX_SPLITS: usize = 4;

struct PathResolver<'a> {
    base_directories: Vec<&'a Path>,
    resolved_paths: FxHashMap<Vec<u8>, Option<PathBuf>>,
}

/// Parses the hits in `output`. `paths` are grep's path arguments: a row's path may be relative to any directory in
/// `paths`, and a row without a path refers to the last file in `paths`. Context rows and other text are skipped.
pub fn parse_hits(output: Vec<u8>, paths: &[PathBuf]) -> Hits {
    let (files, directories): (Vec<&Path>, Vec<&Path>) =
        paths.iter().map(PathBuf::as_path).partition(|path| path.is_file());
    let base_directories =
        directories.into_iter().chain(files.iter().filter_map(|file| file.parent())).chain([Path::new("")]).collect();
    let mut resolver = PathResolver { base_directories, resolved_paths: FxHashMap::default() };
    let mut current_file = files.last().map(|file| file.to_path_buf());
    let (mut hits, mut has_headings) = (Hits::new(), false);
    for row in Source::decode(output).text().lines().map(strip_ansi_escapes) {
        let hit = resolver
            .parse_json_hit(&row)
            .or_else(|| resolver.parse_text_hit(&row))
            .or_else(|| Some((current_file.clone()?, parse_line_number(&row)?)));
        match hit {
            Some((path, line)) => hits.entry(path).or_default().push(line),
            // `git grep --heading` prints no empty line before a heading.
            None => match resolver.resolve_file(&row) {
                Some(file) => (current_file, has_headings) = (Some(file), true),
                // The hits below the heading of a missing file do not belong to the previous file.
                None if has_headings && !is_context_row(&row) => current_file = None,
                None => {}
            },
        }
    }
    for lines in hits.values_mut() {
        lines.sort_unstable();
        lines.dedup();
    }
    hits
}

/// Returns whether `row` can occur between the hits below one heading: a separator, or a numbered line.
fn is_context_row(row: &[u8]) -> bool {
    let digits = row.iter().take_while(|byte| byte.is_ascii_digit()).count();
    row.is_empty() || row == b"--" || (digits > 0 && row.get(digits).is_some_and(|byte| b"-=:".contains(byte)))
}

/// Parses the line number `N` from `text` that starts with `N:`.
fn parse_line_number(text: &[u8]) -> Option<u32> {
    let digits = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let number = text[..digits].to_str().ok()?.parse().ok();
    number.filter(|&line| text.get(digits) == Some(&b':') && (1..u32::MAX).contains(&line))
}

fn strip_ansi_escapes(row: &[u8]) -> Cow<'_, [u8]> {
    let mut segments = row.split_str("\x1b[");
    let first = segments.next().unwrap_or_default();
    if first.len() == row.len() {
        return Cow::Borrowed(row);
    }
    let escape_len =
        |segment: &[u8]| segment.iter().position(u8::is_ascii_alphabetic).map_or(segment.len(), |end| end + 1);
    Cow::Owned(bstr::concat(std::iter::once(first).chain(segments.map(|segment| &segment[escape_len(segment)..]))))
}

impl PathResolver<'_> {
    fn resolve_file(&mut self, name: &[u8]) -> Option<PathBuf> {
        if let Some(resolved_paths) = self.resolved_paths.get(name) {
            return resolved_paths.clone();
        }
        if name.len() >= MAX_PREFIX_BYTES {
            return None;
        }
        let find_file = |name: &[u8]| {
            let path = name.to_path().ok()?;
            self.base_directories.iter().map(|base| super::strip_dot_prefix(&base.join(path))).find(|it| it.is_file())
        };
        let file = find_file(name).or_else(|| find_file(&unquote_git_path(name)?));
        self.resolved_paths.insert(name.to_vec(), file.clone());
        file
    }

    fn parse_text_hit(&mut self, row: &[u8]) -> Option<(PathBuf, u32)> {
        let prefix = &row[..row.len().min(MAX_PREFIX_BYTES)];
        let ends =
            memchr::memchr2_iter(b':', 0, prefix).filter_map(|end| Some((end, parse_line_number(&row[end + 1..])?)));
        ends.take(MAX_SPLITS).find_map(|(end, line)| Some((self.resolve_file(&row[..end])?, line)))
    }

    fn parse_json_hit(&mut self, row: &[u8]) -> Option<(PathBuf, u32)> {
        let record: Value = serde_json::from_slice(row.starts_with(b"{").then_some(row)?).ok()?;
        let get_field = |ripgrep_pointer: &str, native_key: &str| {
            record.pointer(ripgrep_pointer).or(record.get(native_key)).filter(|_| record["type"] == "match")
        };
        let line = get_field("/data/line_number", "start_line")?
            .as_u64()
            .filter(|line| (1..u32::MAX.into()).contains(line))?;
        Some((self.resolve_file(get_field("/data/path/text", "path")?.as_str()?.as_bytes())?, line as u32))
    }
}
