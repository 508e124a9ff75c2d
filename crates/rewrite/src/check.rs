//! Syntax validation of a change: finds the syntax errors that the new text has and the original text does not.

use ast_find_grammars::Language;
use ast_find_source::{Code, Diagnostic, LineIndex, RequestOption, Span};
use ast_find_syntax::{Grammar, ParseError, ParseMode, Parser, Tree, find_undetected_errors, split_by_language};
use bstr::ByteSlice;

const MAX_QUOTED_CHARS: usize = 120;

/// A span of the old text and the span that replaces it in the new text.
#[derive(Clone, Copy, Debug)]
pub struct Change {
    pub old: Span,
    pub new: Span,
}

/// A syntax error introduced by a change.
#[derive(Clone, Debug)]
pub struct SyntaxError {
    /// The index of the change that overlaps the error's lines, or else of the nearest change.
    pub change: usize,
    /// The 1-based line number in the new text.
    pub line: u32,
    pub code: String,
}

impl From<&SyntaxError> for Diagnostic {
    fn from(SyntaxError { line, code, .. }: &SyntaxError) -> Diagnostic {
        Diagnostic::error(Code::SyntaxError, format!("the result would have a syntax error at line {line}: {code}"))
            .with_lines(vec![*line])
            .with_help("correct the new code")
            .with_option_help(RequestOption::AllowSyntaxErrors, "allow syntax errors for a multi-step change")
    }
}

impl Change {
    /// Returns the change that spans from the first to the last byte in which `old` and `new` differ.
    pub fn from_diff(old: &[u8], new: &[u8]) -> Change {
        let prefix_len = old.iter().zip(new).take_while(|(a, b)| a == b).count();
        let suffix_len =
            old[prefix_len..].iter().rev().zip(new[prefix_len..].iter().rev()).take_while(|(a, b)| a == b).count();
        Change {
            old: Span::from(prefix_len..old.len() - suffix_len),
            new: Span::from(prefix_len..new.len() - suffix_len),
        }
    }
}

/// Returns the syntax errors that `new` has and `old` does not, parsing both without folding. `changes` must be sorted
/// and non-empty.
///
/// An existing error can mask others, so errors distant from `changes` are reported only if the error count has
/// increased.
pub fn find_new_syntax_errors(
    parser: &mut Parser,
    language: &'static Language,
    (old, new): (&[u8], &[u8]),
    changes: &[Change],
) -> Result<Vec<SyntaxError>, ParseError> {
    let after = find_file_syntax_errors(parser, language, new)?;
    if after.is_empty() {
        return Ok(Vec::new());
    }
    let before = find_file_syntax_errors(parser, language, old)?;
    let (old_lines, lines) = (LineIndex::new(old), LineIndex::new(new));
    let expand_to_lines =
        |lines: &LineIndex, span: Span| lines.get_line_span(lines.find_line(span.start), lines.find_line(span.end));
    let had_error = |span: Span| {
        let span = expand_to_lines(&old_lines, span).cover(span);
        before.get(before.partition_point(|error| error.end < span.start)).is_some_and(|error| error.start <= span.end)
    };
    let mut ranked: Vec<_> = (after.iter())
        .map(|&error| {
            let error_lines = expand_to_lines(&lines, error).cover(error);
            let next = changes.partition_point(|change| change.new.end < error.start);
            let overlaps_error_lines = |index: &usize| {
                changes
                    .get(*index)
                    .is_some_and(|Change { new, .. }| new.start <= error_lines.end && error_lines.start <= new.end)
            };
            match [next, next.saturating_sub(1)].into_iter().find(overlaps_error_lines) {
                Some(index) => (had_error(changes[index].old), false, index, error),
                None => {
                    let Change { old, new } =
                        next.checked_sub(1).map_or(Change::from_diff(&[], &[]), |position| changes[position]);
                    let start = error.start - new.end + old.end;
                    let is_nearer = |after: &Change| after.new.start.saturating_sub(error.end) < error.start - new.end;
                    let nearest = if changes.get(next).is_some_and(is_nearer) { next } else { next.saturating_sub(1) };
                    (had_error(Span::new(start, start)), true, nearest, error)
                }
            }
        })
        .collect();
    ranked.sort_unstable();
    let new_error_count = ranked.iter().filter(|(is_old, is_distant, ..)| !is_old && !is_distant).count();
    ranked.truncate(new_error_count.max(after.len().saturating_sub(before.len())));
    let build_error = |(_, is_distant, change, error): (bool, bool, usize, Span)| {
        // An error span can start long before its cause, so clamp the offset to the start of the change.
        let position = if is_distant { error.start } else { error.start.max(changes[change].new.start) };
        let line = lines.find_line(position).min(lines.line_count());
        let span = lines.get_line_span(line, line);
        let quote_start =
            if span.len() > MAX_QUOTED_CHARS { position.saturating_sub(MAX_QUOTED_CHARS as u32 / 2) } else { 0 };
        let quote_start = quote_start.clamp(span.start, span.end);
        let code = Span::new(quote_start, span.end).slice(new).trim_ascii().chars().take(MAX_QUOTED_CHARS).collect();
        SyntaxError { change, line, code }
    };
    Ok(ranked.into_iter().map(build_error).collect())
}

/// Returns the sorted spans of the syntax errors in `file`, omitting errors nested in another error.
fn find_file_syntax_errors(
    parser: &mut Parser,
    language: &'static Language,
    file: &[u8],
) -> Result<Vec<Span>, ParseError> {
    let mut error_spans = Vec::new();
    for code in split_by_language(language, file) {
        let Some(grammar) = Grammar::from_language(code.language) else { continue };
        error_spans
            .extend(collect_syntax_errors(&parser.parse(grammar, &code.text, ParseMode::Code, None)?, &code.text));
    }
    error_spans.sort_unstable();
    error_spans.dedup_by(|inner, outer| outer.contains(*inner));
    Ok(error_spans)
}

pub(crate) fn collect_syntax_errors(tree: &Tree, text: &[u8]) -> Vec<Span> {
    let mut error_spans: Vec<Span> = tree.errors().chain(find_undetected_errors(tree, text)).collect();
    error_spans.sort_unstable();
    error_spans
}
