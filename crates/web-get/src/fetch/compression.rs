//! Decodes `Content-Encoding`. ureq's decoder applies only the first of several codings.

use std::io::Read;

use ureq::http::{HeaderMap, header};

use crate::error::{ErrorCode, PageError};

pub const ACCEPT_ENCODING: &str = "gzip, br";
const MAX_CODINGS: usize = 4;
const BROTLI_BUFFER_BYTES: usize = 8192;

#[derive(Clone, Copy, Debug)]
pub enum Coding {
    Gzip,
    Brotli,
}

/// Returns the codings of all `Content-Encoding` headers, in the order that the server applied them.
pub fn parse_codings(headers: &HeaderMap) -> Result<Vec<Coding>, PageError> {
    let values = headers.get_all(header::CONTENT_ENCODING).iter().filter_map(|value| value.to_str().ok());
    let mut codings = Vec::new();
    for name in values.flat_map(|value| value.split(',')) {
        match name.trim().to_ascii_lowercase().as_str() {
            "gzip" | "x-gzip" => codings.push(Coding::Gzip),
            "br" => codings.push(Coding::Brotli),
            name @ ("deflate" | "zstd" | "compress" | "x-compress") => {
                let message = format!("unsupported Content-Encoding {name}; expected gzip or br");
                return Err(ErrorCode::UnsupportedMediaType.with_message(message));
            }
            // Like browsers, ignore `identity` and values that are not codings, such as `none` or `utf-8`.
            _ => {}
        }
    }
    if codings.len() > MAX_CODINGS {
        let message = format!("Content-Encoding lists {} codings; the limit is {MAX_CODINGS}", codings.len());
        return Err(ErrorCode::UnsupportedMediaType.with_message(message));
    }
    Ok(codings)
}

/// Decompresses `body`. Stops after `max_bytes + 1` bytes, so that the caller can detect an oversized result.
pub fn decompress_body(body: &[u8], coding: Coding, max_bytes: u64) -> Result<Vec<u8>, PageError> {
    let decoder: Box<dyn Read> = match coding {
        _ if body.is_empty() => return Ok(Vec::new()),
        Coding::Gzip => Box::new(flate2::bufread::MultiGzDecoder::new(body)),
        Coding::Brotli => Box::new(brotli_decompressor::Decompressor::new(body, BROTLI_BUFFER_BYTES)),
    };
    let mut decoded = Vec::new();
    match decoder.take(max_bytes.saturating_add(1)).read_to_end(&mut decoded) {
        Ok(_) => Ok(decoded),
        Err(error) => Err(ErrorCode::Network.with_message(format!("{coding:?} decompression failed: {error}"))),
    }
}
