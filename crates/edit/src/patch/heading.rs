//! Extracts the file path from the lines before a block. Rejects prose, since a misparsed path could create a file.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::fence::{FenceInfo, PathText, is_path_like};

const LABELS: [&str; 7] = ["file:", "filename:", "file name:", "path:", "file path:", "new file:", "//"];
/// Words allowed in a line that only introduces another block for the same file, such as `And next:`.
const CONNECTIVES: [&str; 8] = ["and", "then", "next", "also", "now", "finally", "second", "third"];

const MISSING_PATH: &str = "missing path; put the file path alone on the line before the block";
const PROSE_PATH: &str = "the line before the block could be prose, so no file is created from it; \
    put the path alone on that line, in backticks";
const CONFLICTING_PATHS: &str = "the code fence and the line before it name different paths; name one path";

/// The lines between the preceding block and a block that can name its file.
#[derive(Default)]
pub(super) struct Heading<'a> {
    /// The last line that is neither blank nor a code fence.
    line: Option<&'a [u8]>,
    /// The content of the code fences after `line`.
    fence: FenceInfo<'a>,
}

impl<'a> Heading<'a> {
    pub fn add_line(&mut self, trimmed: &'a [u8]) {
        match FenceInfo::parse(trimmed) {
            Some(FenceInfo { language: None, path: None }) => {}
            Some(fence) => self.fence = FenceInfo { path: fence.path.or(self.fence.path), ..fence },
            None if trimmed.is_empty() => {}
            None => *self = Heading { line: Some(trimmed), fence: FenceInfo::default() },
        }
    }

    pub fn is_path_only(&self) -> bool {
        self.fence.path.is_some() || self.find_bare_path().is_some()
    }

    fn find_bare_path(&self) -> Option<&'a [u8]> {
        self.line.filter(|line| !line.contains(&b' ') && is_path_like(line))
    }

    fn find_naming_line(&self) -> Option<&'a [u8]> {
        let is_connective =
            |word: &[u8]| CONNECTIVES.iter().any(|connective| connective.as_bytes().eq_ignore_ascii_case(word));
        self.line.filter(|line| !(line.ends_with(b":") && line.fields_with(|c| " ,:".contains(c)).all(is_connective)))
    }

    /// Returns the fence's only word if nothing else names the file. The word could be a language or a file name.
    pub fn find_ambiguous_word(&self) -> Option<PathBuf> {
        let is_unnamed = self.fence.path.is_none() && self.find_naming_line().is_none();
        if is_unnamed { convert_to_path(self.fence.language?) } else { None }
    }

    /// Returns the path in the heading, or `previous` (the preceding block's path) if the heading names none and
    /// contains only `CONNECTIVES`. `creates_file` restricts the paths that are accepted without quotes.
    pub fn resolve_path(&self, previous: Option<&Path>, creates_file: bool) -> Result<PathBuf, &'static str> {
        let path = match (self.fence.path, self.find_naming_line()) {
            (Some(path), _) => match self.find_bare_path().and_then(extract_path) {
                Some(other) if other.text != path.text => return Err(CONFLICTING_PATHS),
                _ => path,
            },
            (None, Some(line)) => extract_path(line).ok_or(MISSING_PATH)?,
            (None, None) => {
                let previous_name = previous.and_then(Path::file_name).unwrap_or_default().as_encoded_bytes();
                let is_other_file = |word: &&[u8]| is_conventional_name(word) && !previous_name.starts_with(word);
                match self.fence.language.filter(is_other_file) {
                    Some(text) => PathText { text, is_quoted: false },
                    None => return previous.map(Path::to_owned).ok_or(MISSING_PATH),
                }
            }
        };
        // Prose that is parsed as the path of an existing file fails later, because there is no such file.
        if creates_file && !path.is_quoted && could_be_prose(path.text) {
            return Err(PROSE_PATH);
        }
        convert_to_path(path.text).ok_or(MISSING_PATH)
    }
}

fn convert_to_path(text: &[u8]) -> Option<PathBuf> {
    text.to_path().ok().map(Path::to_owned)
}

/// Returns whether `word` is a name such as `Makefile` or `Dockerfile`.
fn is_conventional_name(word: &[u8]) -> bool {
    word.ends_with(b"file") && word[0].is_ascii_uppercase()
}

/// Returns whether the unquoted `text` could include a word, a list marker or punctuation that is not part of a path.
fn could_be_prose(text: &[u8]) -> bool {
    let without_drive = if text.get(1..3) == Some(b":\\") { &text[3..] } else { text };
    let is_path_char = |c: char| c.is_alphanumeric() || " ./\\_-+@$#%~&,=()[]{}".contains(c) || is_combining_mark(c);
    let has_markup = !without_drive.chars().all(is_path_char)
        || text.contains_str("](")
        || text.rsplit_str("/").next().is_some_and(|name| name.contains(&b'='))
        || !text.chars().next_back().is_some_and(char::is_alphanumeric);
    let is_capitalized_word =
        text[0].is_ascii_uppercase() && text[1..].iter().all(u8::is_ascii_lowercase) && !is_conventional_name(text);
    // In `docs/release notes.md` the first word ends inside the path; in `src/a.py and b.py` it is a complete path.
    let has_separate_words = text.split_once_str(" ").is_some_and(|(first_word, _)| {
        first_word.rsplit_once_str("/").is_none_or(|(_, name)| name.is_empty() || name.contains(&b'.'))
    });
    has_markup || is_capitalized_word || has_separate_words
}

fn is_combining_mark(c: char) -> bool {
    ('\u{300}'..='\u{36f}').contains(&c)
}

/// Removes a Markdown list marker such as `-` or `1.` from the start of `line`.
fn strip_list_marker(line: &[u8]) -> &[u8] {
    let after_number = line.trim_start_with(|c| c.is_ascii_digit());
    let markers: &[&str] = if after_number.len() < line.len() { &[". ", ") "] } else { &["- ", "* ", "+ "] };
    markers.iter().find_map(|marker| after_number.strip_prefix(marker.as_bytes())).unwrap_or(line)
}

/// Returns the path in `line`, with any label and Markdown formatting removed.
fn extract_path(line: &[u8]) -> Option<PathText<'_>> {
    let hash_count = line.iter().take_while(|&&byte| byte == b'#').count();
    let line = if hash_count > 0 { line[hash_count..].strip_prefix(b" ").unwrap_or(line) } else { line };
    // Without backticks, a list marker could be part of the name, as in `1. Introduction.md`.
    let line = if line.contains(&b'`') { strip_list_marker(line) } else { line };
    let without_emphasis = line.trim_start_with(|c| c == '*');
    let after_label = LABELS.iter().find_map(|label| {
        let (start, rest) = without_emphasis.split_at_checked(label.len())?;
        let rest = rest.trim_start_with(|c| c == '*').strip_prefix(b" ")?;
        start.eq_ignore_ascii_case(label.as_bytes()).then_some(rest)
    });
    let without_label = after_label.unwrap_or(line);
    let candidate = without_label.strip_suffix(b":").unwrap_or(without_label).trim_with(|c| c == '*');
    let ends_with_colon = without_label.ends_with(b":") && candidate.len() + 1 == without_label.len();
    let (text, is_path) = match candidate.split_str("`").collect::<Vec<_>>()[..] {
        [b"", quoted, b""] => (quoted, true),
        [_] if !candidate.contains(&b' ') => (candidate, !ends_with_colon || is_path_like(candidate)),
        // A path with spaces must end with a file name and must not start like a sentence.
        [_] => {
            let starts_sentence =
                candidate.fields().count() > 2 && candidate[0].is_ascii_uppercase() && !candidate.contains(&b'/');
            (candidate, candidate.fields().last().is_some_and(is_path_like) && !starts_sentence && !ends_with_colon)
        }
        [b"In " | b"in ", quoted, _] => (quoted, is_path_like(quoted)),
        _ => return None,
    };
    (is_path && !text.is_empty()).then_some(PathText { text, is_quoted: candidate.contains(&b'`') })
}
