//! Decodes a file's bytes to the normalized text that the other crates use. Language-independent; performs no I/O.
//!
//! The text has no BOM, is transcoded to UTF-8 and uses `\n` line endings, so a file's encoding cannot affect a result. Every
//! [`Span`] indexes that text; [`Source::to_file_offset`] maps an offset back to the bytes on disk.

mod cancellation;
mod diagnostic;
mod encoding;
mod identifier;
mod lines;
mod source;
mod span;
mod varint;

pub use cancellation::CancellationToken;
pub use diagnostic::{ChangeDetails, ClosestMatch, Code, Diagnostic, Help, RequestOption, Severity};
pub use encoding::parse_encoding;
pub use encoding_rs::Encoding;
pub use identifier::{is_identifier_byte, is_identifier_char, is_word_byte, is_word_char};
pub use lines::{LineIndex, Position};
pub use source::{ContentKind, Source};
pub use span::Span;
pub use varint::{VarintReader, write_varint};
