//! Finds the comments that belong to deleted code: its documentation, and the directives that apply to its lines.

use std::sync::LazyLock;

use ast_find_source::Span;
use ast_find_syntax::compile_byte_regex;
use bstr::ByteSlice;
use regex::bytes::Regex;

/// Matches a comment that describes the file, although it has the syntax of a documentation comment.
static FILE_HEADER: LazyLock<Regex> = LazyLock::new(|| {
    compile_byte_regex(concat!(
        r"(?im)copyright|\(c\) *\d|\xC2\xA9|SPDX-|all rights reserved|licen[cs]ed (under|to)|^\W*licen[cs]e\b",
        r"|\b(MIT|BSD|GPL|ISC|Apache|Public) licen[cs]e|under the terms|<reference |<amd-|[@\\]file\b",
        r"|@(licen[cs]e|preserve|fileoverview|overview|module|packageDocumentation|flow|format|generated|typedef)\b",
        r"|@(jsx\w*|\w+-environment|ts-nocheck|ts-check)\b|eslint-(disable|env)\s",
    ))
});

/// Matches a line with only a comment that instructs a tool about the next line or statement.
static NEXT_LINE_DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
    compile_byte_regex(concat!(
        r"(?i)^\s*\{?(//|/\*|#|--)[\s/*@!-]*(",
        r"[\w:@ .-]{0,40}(disable|ignore|suppress)(-for)?[ :-](next|once)\b|NOLINTNEXTLINE|ts-(expect-error|ignore)\b",
        r"|(prettier|biome|dprint|deno-lint|deno-fmt|rome|ast-grep|ast-find|phpstan|pyre)-(ignore|fixme)([^\w-]|$)",
        r"|(istanbul|c8|v8) ignore (if|else)\b|\$Flow(FixMe|Ignore|ExpectedError)|noinspection\b|nolint\b|nosemgrep\b",
        r"|shellcheck (disable|source)=|(lint|phpcs):ignore\b|(psalm|cppcheck)-suppress\b|go:(embed|no|linkname)",
        r")",
    ))
});

/// Matches the rest of a line if it is a comment that instructs a tool about that line.
static SAME_LINE_DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
    compile_byte_regex(concat!(
        r"(?i)^[ \t]*(//|/\*|#|--)[ \t@-]*(",
        r"no(qa|sec|lint|sonar|semgrep|pmd)\b|[\w-]+: ?(ignore|disable|skip|allow|todo|no cover|no branch)",
        r"|[\w -]+-(disable-line|ignore)\b|IWYU pragma|LCOV_EXCL_LINE",
        r")",
    ))
});

/// Returns whether `comment` describes the file as a whole, as a licence does.
pub fn is_file_header(comment: &[u8]) -> bool {
    FILE_HEADER.is_match(comment)
}

/// Returns whether `comment` instructs a tool about the next line or statement.
pub fn is_next_line_directive(comment: &[u8]) -> bool {
    NEXT_LINE_DIRECTIVE.is_match(comment)
}

pub(super) fn is_at_line_start(before: &[u8]) -> bool {
    matches!(before.trim_end_with(|c| c == ' ' || c == '\t'), [] | [.., b'\n'])
}

/// Returns whether `comment`, which starts on a line of its own, ends at the end of that line.
fn ends_line(comment: &[u8]) -> bool {
    let text = comment.trim_ascii().trim_end_with(|c| c == '}');
    !text.trim_start_with(|c| c == '{').starts_with(b"/*") || text.find("*/").is_some_and(|end| end + 2 == text.len())
}

/// Extends `span`, if it is the only code on its lines, to the directives for those lines. Without their code, the
/// directives would apply to other code.
pub(super) fn extend_to_directives(text: &[u8], span: Span) -> Span {
    let (before, after) = (&text[..span.start as usize], &text[span.end as usize..]);
    if !is_at_line_start(before) {
        return span;
    }
    let rest_of_line = after.lines().next().unwrap_or_default();
    let has_directive = SAME_LINE_DIRECTIVE.is_match(rest_of_line) && ends_line(rest_of_line);
    let end = if has_directive { span.end + rest_of_line.len() as u32 } else { span.end };
    let is_comment = |text: &[u8]| ["//", "#", "--"].iter().any(|opener| text.starts_with_str(opener));
    if !rest_of_line.trim_ascii().is_empty() && !has_directive && !is_comment(rest_of_line.trim_ascii()) {
        return span;
    }
    Span::new(find_directives_start(before) as u32, end)
}

/// Returns the start offset of the directives on the lines directly above the end of `before`, or else its length.
fn find_directives_start(mut before: &[u8]) -> usize {
    while let Some(preceding_lines) = before.trim_end_with(|c| c == ' ' || c == '\t').strip_suffix(b"\n") {
        let line = preceding_lines.rsplit_str("\n").next().unwrap_or_default();
        if !NEXT_LINE_DIRECTIVE.is_match(line) || !ends_line(line) {
            break;
        }
        before = &preceding_lines[..preceding_lines.len() - line.trim_ascii_start().len()];
    }
    before.len()
}

/// Returns the start offset of the doc comment for `name`, whose definition follows the text `before`. Other comments
/// are ignored.
pub(super) fn find_doc_comment_start(before: &[u8], name: &[u8]) -> Option<usize> {
    let before = &before[..find_directives_start(before)];
    let preceding_lines = before.trim_end_with(|c| c == ' ' || c == '\t').strip_suffix(b"\n")?;
    let start = if preceding_lines.ends_with(b"*/") {
        let start = preceding_lines.rfind("/*")?;
        let is_doc_comment = matches!(preceding_lines[start..], [b'/', b'*', b'*', next, ..] if next != b'*');
        (is_doc_comment && is_at_line_start(&preceding_lines[..start])).then_some(start)?
    } else {
        find_line_doc_comment_start(preceding_lines, name)?
    };
    (!FILE_HEADER.is_match(&preceding_lines[start..])).then_some(start)
}

fn find_line_doc_comment_start(preceding_lines: &[u8], name: &[u8]) -> Option<usize> {
    let (mut end, mut comment_start) = (preceding_lines.len(), None);
    for line in preceding_lines.rsplit_str("\n") {
        let Some(text) = line.trim_ascii_start().strip_prefix(b"//") else { break };
        if text.starts_with(b"go:generate") || text.starts_with(b"!") || text.starts_with(b"//") {
            break;
        }
        // A Go doc comment starts with `name` and may contain `//go:` directives.
        if text.starts_with(b"/") || text.starts_with(b"go:") || text.fields().next() == Some(name) {
            comment_start = Some(end - text.len() - 2);
        }
        end = end.saturating_sub(line.len() + 1);
    }
    comment_start
}
