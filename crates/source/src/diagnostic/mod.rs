//! The one type in which every crate reports a warning or an error to its caller.

mod code;

use std::path::{Path, PathBuf};
use std::{fmt, io};

pub use code::Code;

use crate::Span;

/// Whether a [`Diagnostic`] reports a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The operation completed, but the result may not be what the user intended.
    Warning,
    /// An operation failed.
    Error,
}

/// A request option that a [`Diagnostic`] recommends. Each interface has its own name for the option, or none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RequestOption {
    /// Selects the languages to search.
    Languages,
    /// Disables ignore files.
    NoIgnore,
    /// Follows symbolic links.
    FollowLinks,
    /// Sets the file size limit.
    MaxFileSize,
    /// Sets the memory limit of a parse.
    MaxParseMemory,
    /// Sets the encoding of files without a BOM.
    Encoding,
    /// Prints the compiled plan.
    Explain,
    /// Accepts a change that adds syntax errors.
    AllowSyntaxErrors,
    /// Accepts a rewrite that repeats a capture with a side effect.
    AllowDuplicateEvaluation,
    /// Skips or renames the unresolved uses of a renamed name.
    Unresolved,
    /// Parses a patch as JSON.
    JsonPatch,
}

/// A suggested correction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Help {
    /// The suggestion. Names no command-line flag.
    pub text: String,
    /// The option that implements the suggestion. An interface without that option omits the suggestion.
    pub option: Option<RequestOption>,
}

/// The text in a file that is most similar to a SEARCH text with no match.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClosestMatch {
    /// The first line, from 1.
    pub start_line: u32,
    /// The last line, inclusive.
    pub end_line: u32,
    /// The text of the lines.
    pub text: String,
}

/// Machine-readable values that the message of a rejected change refers to.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ChangeDetails {
    /// The number of the patch block, from 1.
    pub block: Option<usize>,
    /// The line numbers.
    pub lines: Vec<u32>,
    /// The most similar text, if a SEARCH text has no match.
    pub closest: Option<ClosestMatch>,
}

/// A warning or an error. Its text may quote file contents, so it must be escaped for a terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// The typed cause, whose name is part of the output format.
    pub code: Code,
    /// Whether an operation failed.
    pub severity: Severity,
    /// Whether code that may contain a match was not searched. Set by default for the codes that always imply it.
    pub hides_matches: bool,
    /// The file or directory concerned.
    pub path: Option<PathBuf>,
    /// The range concerned in the decoded text of `path`, or in the query text for [`Code::BadQuery`].
    pub span: Option<Span>,
    /// The description, without `path` and `help`.
    pub message: String,
    /// Suggested corrections.
    pub help: Vec<Help>,
    /// Present for some rejected changes.
    pub details: Option<Box<ChangeDetails>>,
}

impl Diagnostic {
    /// Creates a warning.
    pub fn warning(code: Code, message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity: Severity::Warning, ..Diagnostic::error(code, message) }
    }

    /// Creates an error.
    pub fn error(code: Code, message: impl Into<String>) -> Diagnostic {
        let (severity, message) = (Severity::Error, message.into());
        let hides_matches = matches!(code, Code::SyntaxError | Code::AmbiguousEncoding | Code::BinaryFile);
        Diagnostic { code, severity, hides_matches, path: None, span: None, message, help: Vec::new(), details: None }
    }

    /// Creates the error for a failure to read `path`.
    pub fn from_read_error(error: &io::Error, path: &Path) -> Diagnostic {
        let code = if error.kind() == io::ErrorKind::NotFound { Code::NotFound } else { Code::Unreadable };
        Diagnostic::error(code, error.to_string()).with_path(path)
    }

    /// Returns whether `severity` is [`Severity::Error`].
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Sets `path`.
    pub fn with_path(self, path: &Path) -> Diagnostic {
        Diagnostic { path: Some(path.to_owned()), ..self }
    }

    /// Sets `hides_matches`.
    pub fn with_hides_matches(self, hides_matches: bool) -> Diagnostic {
        Diagnostic { hides_matches, ..self }
    }

    /// Sets `span`.
    pub fn with_span(self, span: Span) -> Diagnostic {
        Diagnostic { span: Some(span), ..self }
    }

    /// Appends a suggestion.
    pub fn with_help(mut self, text: impl Into<String>) -> Diagnostic {
        self.help.push(Help { text: text.into(), option: None });
        self
    }

    /// Appends a suggestion to use `option`.
    pub fn with_option_help(mut self, option: RequestOption, text: impl Into<String>) -> Diagnostic {
        self.help.push(Help { text: text.into(), option: Some(option) });
        self
    }

    /// Sets [`ChangeDetails::lines`].
    pub fn with_lines(mut self, lines: Vec<u32>) -> Diagnostic {
        self.details.get_or_insert_default().lines = lines;
        self
    }

    /// Sets [`ChangeDetails::block`], and prefixes the message with the block's `number`.
    pub fn with_block(mut self, number: usize) -> Diagnostic {
        self.details.get_or_insert_default().block = Some(number);
        Diagnostic { message: format!("block {number}: {}", self.message), ..self }
    }

    /// Sets [`ChangeDetails::closest`].
    pub fn with_closest_match(mut self, closest: Option<ClosestMatch>) -> Diagnostic {
        self.details.get_or_insert_default().closest = closest;
        self
    }

    /// Returns `message`, then one `hint:` line per suggestion. `get_option_name` returns the interface's name for an
    /// option, or `None` if the interface lacks the option.
    pub fn format_with_help(&self, get_option_name: impl Fn(RequestOption) -> Option<&'static str>) -> String {
        let format_help = |Help { text, option }: &Help| match option {
            None => Some(format!("\nhint: {text}")),
            Some(option) => Some(format!("\nhint: {text} ({})", get_option_name(*option)?)),
        };
        std::iter::once(self.message.clone()).chain(self.help.iter().filter_map(format_help)).collect()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(path) = &self.path {
            write!(formatter, "{}: ", path.display())?;
        }
        formatter.write_str(&self.message)?;
        self.help.iter().try_for_each(|help| write!(formatter, "\nhint: {}", help.text))
    }
}

impl std::error::Error for Diagnostic {}
