use std::borrow::Cow;
use std::string::FromUtf8Error;
use std::sync::OnceLock;

use bstr::ByteSlice;
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use memchr::{memchr, memmem};

use crate::encoding::{OffsetMap, find_punctuation_trail_bytes, is_utf16};
use crate::{LineIndex, Span};

/// The length of the file prefix that is inspected to distinguish text from binary data.
const SNIFFED_BYTES: usize = 8192;

/// A decoded file. If it is read as UTF-8, invalid bytes are preserved.
#[derive(Debug)]
pub struct Source {
    text: Result<String, FromUtf8Error>,
    encoding: &'static Encoding,
    /// Whether a BOM or the user specified `encoding`.
    is_encoding_declared: bool,
    /// Whether decoding a legacy encoding replaced bytes with U+FFFD.
    has_malformed_bytes: bool,
    /// The bytes on disk and their offset map, if they are in a legacy encoding and not ASCII.
    legacy_bytes: Option<Box<(Vec<u8>, OnceLock<OffsetMap>)>>,
    bom_len: usize,
    /// Offsets in `text` of the line feeds that follow a carriage return on disk.
    crlf_endings: Vec<u32>,
    cr_endings: bool,
    lines: OnceLock<LineIndex>,
}

/// The heuristic classification of a file's content.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ContentKind {
    Text,
    /// Text with a high proportion of NUL bytes, such as UTF-16 without a BOM.
    WideText,
    Binary,
}

impl Source {
    /// The maximum file size whose text a [`Span`] can address, allowing for growth during decoding.
    pub const MAX_BYTES: u64 = 1 << 31;

    /// Decodes `bytes` according to their BOM, or else as UTF-8.
    pub fn decode(bytes: Vec<u8>) -> Source {
        Source::decode_with(bytes, None)
    }

    /// Decodes `text` according to its BOM, or else as `default_encoding`, which is from [`crate::parse_encoding`].
    pub fn decode_with(mut text: Vec<u8>, default_encoding: Option<&'static Encoding>) -> Source {
        let declared = Encoding::for_bom(&text).or(default_encoding.map(|encoding| (encoding, 0)));
        let (encoding, bom_len) = declared.unwrap_or((UTF_8, 0));
        let (mut legacy_bytes, mut has_malformed_bytes) = (None, false);
        if encoding == UTF_8 {
            text.drain(..bom_len);
        } else if let (Cow::Owned(decoded), had_errors) = encoding.decode_without_bom_handling(&text[bom_len..]) {
            let bytes = std::mem::replace(&mut text, decoded.into_bytes());
            if !is_utf16(encoding) {
                (legacy_bytes, has_malformed_bytes) = (Some(Box::new((bytes, OnceLock::new()))), had_errors);
            }
        }
        let has_cr = memchr(b'\r', &text).is_some();
        let cr_endings = has_cr && memchr(b'\n', &text).is_none();
        let mut crlf_endings = Vec::new();
        if cr_endings {
            text = text.replace("\r", "\n");
        } else if has_cr {
            crlf_endings
                .extend(memmem::find_iter(&text, "\r\n").enumerate().map(|(index, offset)| (offset - index) as u32));
            text = text.replace("\r\n", "\n");
        }
        Source {
            text: String::from_utf8(text),
            encoding,
            is_encoding_declared: declared.is_some(),
            has_malformed_bytes,
            legacy_bytes,
            bom_len,
            crlf_endings,
            cr_endings,
            lines: OnceLock::new(),
        }
    }

    pub fn text(&self) -> &[u8] {
        self.text.as_ref().map_or_else(FromUtf8Error::as_bytes, String::as_bytes)
    }

    /// Returns the text of `span` for display, with invalid UTF-8 replaced by U+FFFD.
    pub fn slice_lossy(&self, span: Span) -> Cow<'_, str> {
        match self.text.as_ref().ok().and_then(|text| text.get(span.range())) {
            Some(valid) => Cow::Borrowed(valid),
            None => span.slice(self.text()).to_str_lossy(),
        }
    }

    pub fn lines(&self) -> &LineIndex {
        self.lines.get_or_init(|| LineIndex::new(self.text()))
    }

    /// Returns the declared encoding, or else UTF-8, even if the file has invalid bytes.
    pub fn encoding(&self) -> &'static Encoding {
        self.encoding
    }

    /// Returns whether the file is not UTF-8 and has no declared encoding.
    pub fn has_unknown_encoding(&self) -> bool {
        self.text.is_err() && !self.is_encoding_declared
    }

    /// Returns the offset of the first sequence that is invalid in the declared legacy encoding.
    pub fn find_malformed_offset(&self) -> Option<u32> {
        if self.has_malformed_bytes { self.text().find("\u{fffd}").map(|offset| offset as u32) } else { None }
    }

    /// For an unknown encoding, returns the offsets of the ASCII punctuation bytes that would be part of a multibyte
    /// character, as one list for each encoding in which the file is valid.
    pub fn find_punctuation_trail_bytes(&self) -> Vec<Vec<u32>> {
        if self.has_unknown_encoding() { find_punctuation_trail_bytes(self.text()) } else { Vec::new() }
    }

    /// Converts `text` to the file's encoding. Returns `None` if decoding the result would not yield `text`.
    pub fn encode_text<'t>(&self, text: &'t [u8]) -> Option<Cow<'t, [u8]>> {
        if self.encoding == UTF_8 {
            return Some(Cow::Borrowed(text));
        }
        let text = text.to_str().ok()?;
        if is_utf16(self.encoding) {
            let to_bytes = if self.encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
            return Some(text.encode_utf16().flat_map(to_bytes).collect());
        }
        // The encoder substitutes for some characters without an error: Shift_JIS has a backslash for U+00A5.
        let (bytes, _, _) = self.encoding.encode(text);
        (self.encoding.decode_without_bom_handling(&bytes).0 == text).then_some(bytes)
    }

    /// Classifies the file by its first `SNIFFED_BYTES` bytes. An isolated NUL, as in a string literal, counts as text.
    pub fn classify_content(&self) -> ContentKind {
        let head = self.text().get(..SNIFFED_BYTES).unwrap_or(self.text());
        if memchr(0, head).is_none() {
            return ContentKind::Text;
        }
        let is_non_text =
            |c: char| c == char::REPLACEMENT_CHARACTER || (c.is_control() && c != '\0' && !c.is_whitespace());
        let is_text = |text: &[u8]| {
            text.chars().filter(|&c| is_non_text(c)).count() * 50 <= text.len() && !text.contains_str(b"\0\0")
        };
        let is_text_in_encoding =
            |encoding: &'static Encoding| is_text(encoding.decode_without_bom_handling(head).0.as_bytes());
        let is_utf8_text = is_text(head);
        if is_utf8_text && head.iter().filter(|&&byte| byte == 0).count() * 4 <= head.len() {
            ContentKind::Text
        } else if is_utf8_text
            || head.contains_str(b"\n\0") && [UTF_16LE, UTF_16BE].into_iter().any(is_text_in_encoding)
        {
            ContentKind::WideText
        } else {
            ContentKind::Binary
        }
    }

    /// Maps the text `offset` to a byte offset on disk. A line feed maps to the start of its line ending.
    pub fn to_file_offset(&self, offset: u32) -> usize {
        let dropped_crs = self.crlf_endings.partition_point(|&line_feed| line_feed < offset);
        if let Some((bytes, offset_map)) = self.legacy_bytes.as_deref() {
            offset_map
                .get_or_init(|| OffsetMap::new(bytes, self.encoding))
                .to_encoded_offset(offset as usize + dropped_crs)
        } else if is_utf16(self.encoding) {
            self.bom_len + 2 * (self.lines().count_utf16_units_before(offset) as usize + dropped_crs)
        } else {
            self.bom_len + offset as usize + dropped_crs
        }
    }

    /// Returns the on-disk line ending for the line feed at `offset`.
    pub fn get_line_ending(&self, offset: u32) -> &'static str {
        if self.cr_endings {
            "\r"
        } else if self.crlf_endings.binary_search(&offset).is_ok() {
            "\r\n"
        } else {
            "\n"
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn normalizes_encodings_and_maps_file_offsets() {
        let normalized = "é\n😀x\n";
        let utf16 = "\u{feff}é\r\n😀x\n".encode_utf16().flat_map(u16::to_be_bytes).collect();
        let cases: [(Vec<u8>, usize); 5] = [
            (normalized.into(), 7),
            ("\u{feff}é\n😀x\n".into(), 10),
            ("é\r\n😀x\r\n".into(), 8),
            ("é\r😀x\r".into(), 7),
            (utf16, 12),
        ];
        for (bytes, expected_offset) in cases {
            let source = Source::decode(bytes);
            assert_eq!(source.text(), normalized.as_bytes());
            assert_eq!(source.to_file_offset(7), expected_offset);
        }
    }

    #[test]
    fn maps_every_character_offset_in_legacy_encodings() {
        let cases = [
            ("shift_jis", "a表\\ｱソ\r\nb能"),
            ("euc-jp", "ｱa表\r\n示b"),
            ("gb18030", "a😀中\r\né1"),
            ("big5", "功a\r\n許"),
            ("euc-kr", "똠a\r\n한"),
            ("latin1", "é€\r\naé"),
            ("utf-16be", "a😀\r\né"),
        ];
        for (label, text) in cases {
            let encoding = Some(crate::parse_encoding(label).unwrap());
            let encode =
                |text: &str| Source::decode_with(Vec::new(), encoding).encode_text(text.as_bytes()).unwrap().to_vec();
            let source = Source::decode_with(encode(text), encoding);
            let normalized = text.replace('\r', "");
            assert_eq!((source.text(), source.find_malformed_offset()), (normalized.as_bytes(), None));
            for offset in (0..=normalized.len()).filter(|&offset| normalized.is_char_boundary(offset)) {
                let expected_offset = encode(&normalized[..offset].replace('\n', "\r\n")).len();
                assert_eq!(source.to_file_offset(offset as u32), expected_offset, "{label} {offset}");
            }
        }
        let malformed = Source::decode_with(b"a\x95 b".to_vec(), Some(encoding_rs::SHIFT_JIS));
        assert_eq!((malformed.find_malformed_offset(), malformed.to_file_offset(4)), (Some(1), 2));
    }

    #[test]
    fn distinguishes_binary_data_from_text() {
        let classify = |bytes: &[u8]| Source::decode(bytes.to_vec()).classify_content();
        assert_eq!(classify(b"const separator = '\0';"), ContentKind::Text);
        assert_eq!(classify(b"f\0(\0)\0;\0"), ContentKind::WideText);
        for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            for text in ["# привет мир\nf()\n", "x = 'éé'\nf()\n", "# a一二三四五六七八九十\nf()\n"]
            {
                assert_eq!(
                    classify(&Vec::from_iter(text.encode_utf16().flat_map(to_bytes))),
                    ContentKind::WideText,
                    "{text}"
                );
            }
        }
        assert_eq!(classify(b"G@\x11\x10\0B\xf0%\0\x01"), ContentKind::Binary);
    }
}
