//! The per-URL error type: a stable error code and a human-readable message.

use serde::{Deserialize, Serialize};

/// Error codes. The variant names are part of the output format.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    InvalidUrl,
    Network,
    Tls,
    Timeout,
    HttpStatus,
    TooManyRedirects,
    RedirectRefused,
    TooLarge,
    UnsupportedMediaType,
    TooComplex,
    InvalidPdf,
    SelectorNoMatch,
    NoText,
    Internal,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct PageError {
    pub code: ErrorCode,
    pub message: String,
}

impl ErrorCode {
    pub fn with_message(self, message: impl Into<String>) -> PageError {
        PageError { code: self, message: message.into() }
    }
}
