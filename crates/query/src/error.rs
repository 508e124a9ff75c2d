//! Builds the diagnostic for an invalid query.

use ast_find_source::{Code, Diagnostic, Span};

/// Number of query characters displayed before the error span. Twice as many are displayed from its start.
const CONTEXT_CHARS: usize = 60;

/// Returns an error whose message ends with `query` and carets under `fragment`, which must be a subslice of `query`.
pub(crate) fn build_query_error(
    query: &str,
    fragment: &str,
    message: impl Into<String>,
    help: impl Into<String>,
) -> Diagnostic {
    let start = nom::Offset::offset(query, fragment);
    let replace_control = |c: char| if c.is_control() { ' ' } else { c };
    let before: Vec<char> = query[..start].chars().rev().take(CONTEXT_CHARS).collect();
    let after = query[start..].chars().take(2 * CONTEXT_CHARS);
    let line: String = before.iter().rev().copied().chain(after).map(replace_control).collect();
    let carets = "^".repeat(fragment.chars().count().clamp(1, CONTEXT_CHARS));
    let message = format!("{}\n  {line}\n  {}{carets}", message.into(), " ".repeat(before.len()));
    Diagnostic::error(Code::BadQuery, message).with_span(Span::from(start..start + fragment.len())).with_help(help)
}

/// Returns the candidate most similar to `word`, if its Jaro-Winkler similarity exceeds 0.8.
pub fn find_closest_match<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let scored = candidates.into_iter().map(|candidate| (strsim::jaro_winkler(&word, candidate), candidate));
    scored.filter(|(score, _)| *score > 0.8).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, candidate)| candidate)
}
