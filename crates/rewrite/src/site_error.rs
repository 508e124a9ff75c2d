//! Errors that prevent a match from being rewritten, independent of the output format.

use ast_find_source::{Code, Diagnostic, RequestOption, Span};
use ast_find_syntax::ParseError;
use bstr::ByteSlice;

use crate::SyntaxError;

const MAX_QUOTED_CHARS: usize = 60;
const USE_EDIT_HELP: &str = "change this match with `edit`";

pub enum RewriteError {
    Rejected(Vec<SiteError>),
    Parse(ParseError),
}

impl From<ParseError> for RewriteError {
    fn from(error: ParseError) -> RewriteError {
        RewriteError::Parse(error)
    }
}

#[derive(Clone, Debug)]
pub struct SiteError {
    /// An index into [`crate::File::sites`].
    pub site: usize,
    pub reason: Reason,
}

#[derive(Clone, Debug)]
pub enum Reason {
    /// The rewrite would drop this code, which the pattern does not name.
    DropsCode(String),
    DropsComment(String),
    MissingCapture(String),
    /// The result parses, but the replacement is not one syntactic unit at the position of the match.
    ChangesStructure,
    /// Deleting the match would change the meaning of the surrounding code.
    RequiredByContext,
    /// The matched identifier is also a shorthand property key or an exported name.
    Shorthand,
    /// Code after an optional chain would be evaluated even when the chain short-circuits.
    LosesGuard,
    /// A heredoc opener would be dropped, duplicated or moved without its body.
    SplitsHeredoc,
    /// Text would move to a quote style that interprets its escapes or interpolations differently.
    ChangesQuotes,
    /// A string with braces would become a format string, or cease to be one.
    ChangesFormat,
    /// Text would become code, or markup would become text.
    ChangesRole,
    /// The result would be valid only in a more recent version of the language than the file requires.
    Unportable,
    /// The template repeats this capture, which may have a side effect.
    DuplicatesSideEffect(String),
    /// This `return`, `yield` or `await` would belong to a function of the template.
    CapturesExit(String),
    /// The match is a use of this name, whose declaration would not be renamed.
    RenamesOnlyUse(String),
    /// The match does not correspond to a node of the file's tree.
    StaleSite,
    /// The pattern's tokens were not found in the match.
    Untraceable,
    TooLarge,
    Syntax(SyntaxError),
}

fn truncate_code(code: &[u8]) -> String {
    code.trim_ascii().chars().take(MAX_QUOTED_CHARS).collect()
}

impl Reason {
    pub fn from_dropped_code(code: &[u8]) -> Reason {
        Reason::DropsCode(truncate_code(code))
    }

    pub(crate) fn from_dropped_comment(comment: &[u8]) -> Reason {
        Reason::DropsComment(truncate_code(comment))
    }

    pub(crate) fn from_duplicated_code(code: &[u8]) -> Reason {
        Reason::DuplicatesSideEffect(truncate_code(code))
    }

    pub(crate) fn from_captured_exit(code: &[u8]) -> Reason {
        Reason::CapturesExit(truncate_code(code))
    }

    /// Returns the diagnostic for the match at `span`, which starts on `line`.
    pub fn to_diagnostic(&self, span: Span, line: u32) -> Diagnostic {
        let diagnostic = Diagnostic::from(self).with_span(span).with_lines(vec![line]);
        Diagnostic { message: format!("line {line}: {}", diagnostic.message), ..diagnostic }
    }
}

impl From<&Reason> for Diagnostic {
    fn from(reason: &Reason) -> Diagnostic {
        let structure_error = |message: &str, help| Diagnostic::error(Code::ChangesStructure, message).with_help(help);
        match reason {
            Reason::DropsCode(code) => {
                let message = format!("the template would drop `{code}`, which the query does not capture");
                Diagnostic::error(Code::DropsCode, message)
                    .with_help("rewrite such matches first, with a pattern that includes this code")
            }
            Reason::DropsComment(comment) => {
                Diagnostic::error(Code::DropsComment, format!("the template would drop the comment `{comment}`"))
                    .with_help("move it outside the match")
            }
            Reason::MissingCapture(name) => {
                Diagnostic::error(Code::MissingCapture, format!("this match does not capture `${name}`"))
                    .with_help("restrict the query to matches that do")
            }
            Reason::ChangesStructure => structure_error(
                "the result would parse with a different structure than the template, even in parentheses",
                "enclose multiple statements in a block, and end a line comment with a newline",
            ),
            Reason::RequiredByContext => structure_error(
                "deleting this match would change the meaning of the surrounding code",
                "match the whole statement, or specify a non-empty template",
            ),
            Reason::Shorthand => structure_error(
                "this identifier is also a property key or an exported name, which would be renamed too",
                "expand the shorthand first, as in `{a: a}` or `export {a as a}`",
            ),
            Reason::LosesGuard => {
                structure_error("a `?.` in the match would no longer short-circuit the same code", USE_EDIT_HELP)
            }
            Reason::SplitsHeredoc => {
                structure_error("a heredoc in the match would be separated from its body", USE_EDIT_HELP)
            }
            Reason::ChangesQuotes => structure_error(
                "the template's quote style would change the meaning of the string's contents",
                USE_EDIT_HELP,
            ),
            Reason::ChangesFormat => structure_error(
                "a string with braces would change between a format string and a plain string",
                "pass a plain string as an argument, as in `panic!(\"{}\", $A)`",
            ),
            Reason::ChangesRole => structure_error(
                "a capture would change between code, markup and text",
                "match the text and the code with separate patterns",
            ),
            Reason::Unportable => structure_error(
                "the code inside a string's interpolation would contain that string's quote, a backslash or a line break",
                USE_EDIT_HELP,
            ),
            Reason::DuplicatesSideEffect(code) => {
                let message =
                    format!("the template would evaluate `{code}` more than once, and it may have a side effect");
                Diagnostic::error(Code::DuplicatesSideEffect, message)
                    .with_help("use each variable only once")
                    .with_option_help(RequestOption::AllowDuplicateEvaluation, "allow duplicate evaluation")
            }
            Reason::CapturesExit(code) => {
                structure_error(&format!("`{code}` would move into a function of the template"), USE_EDIT_HELP)
            }
            Reason::RenamesOnlyUse(name) => structure_error(
                &format!("this use of `{name}` would be renamed, but not its declaration"),
                "use `rename`, or rewrite the name as a pattern, which also matches declarations",
            ),
            Reason::StaleSite => Diagnostic::error(Code::Stale, "the match is not a node of the file's syntax tree")
                .with_help("clear the cache and try again"),
            Reason::Untraceable => {
                let message = "cannot locate the pattern's tokens in the match, so the template might drop code";
                Diagnostic::error(Code::DropsCode, message).with_help(USE_EDIT_HELP)
            }
            Reason::TooLarge => {
                Diagnostic::error(Code::ResultTooLarge, "nested matches would make the file over 16 times as large")
                    .with_help("use each variable only once")
            }
            Reason::Syntax(error) => error.into(),
        }
    }
}
