//! The reasons for which a parse is aborted.

use std::time::Duration;

use ast_find_source::{Code, Diagnostic};

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ParseError {
    #[error("parsing exceeded the time limit of {} seconds for this file size", .0.as_secs())]
    TimeLimit(Duration),
    #[error("parsing exceeded the memory limit of {} MiB", .0 >> 20)]
    MemoryLimit(u64),
    #[error("cancelled")]
    Cancelled,
    #[error("nesting of blocks, strings or heredocs exceeds the grammar's maximum depth")]
    TooDeep,
}

impl From<ParseError> for Diagnostic {
    fn from(error: ParseError) -> Diagnostic {
        let code = match error {
            ParseError::TimeLimit(_) => Code::ParseTimeLimit,
            ParseError::MemoryLimit(_) => Code::ParseMemoryLimit,
            ParseError::Cancelled => Code::Interrupted,
            ParseError::TooDeep => Code::TooDeeplyNested,
        };
        Diagnostic::error(code, error.to_string())
    }
}
