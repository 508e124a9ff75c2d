//! Reports a syntax error that may have hidden results.

use ast_find_project::Document;
use ast_find_source::{Code, Diagnostic, Position, RequestOption, Span};

/// Returns the warning for a syntax error at `offset` in `document`.
pub(crate) fn build_syntax_warning(document: &Document, offset: u32) -> Diagnostic {
    let Position { line, column } = document.source().lines().find_position(offset);
    let (cell, line) = document.to_reported_line(line);
    let cell = cell.map(|cell| format!("cell {cell}, ")).unwrap_or_default();
    let message = format!("cannot parse the code at {cell}line {line}, column {column}; matches there may be missing");
    let warning =
        Diagnostic::warning(Code::SyntaxError, message).with_path(document.path()).with_span(Span::new(offset, offset));
    if document.source().has_unknown_encoding() {
        warning.with_option_help(RequestOption::Encoding, "the file is not UTF-8; specify its encoding")
    } else {
        warning
    }
}

/// Returns a warning for the first syntax error in `document` that may have hidden a definition. If `skips_functions`
/// is set, ignores errors that are confined to a function.
pub(crate) fn find_definition_warning(document: &Document, skips_functions: bool) -> Option<Diagnostic> {
    let offset = document.parsed_sources().iter().find_map(|parsed_source| {
        let facts = &parsed_source.facts;
        let offsets = || facts.errors.iter().map(|&(offset, _)| offset);
        let in_function_flags = facts.compute_in_function_flags(offsets().map(|offset| Span::new(offset, offset)));
        let ignores_functions = skips_functions && !facts.has_unbalanced_bodies;
        let mut errors = offsets().zip(in_function_flags);
        errors.find(|&(_, is_in_function)| !(ignores_functions && is_in_function)).map(|(offset, _)| offset)
    })?;
    Some(build_syntax_warning(document, offset))
}
