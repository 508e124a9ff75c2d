//! Character encodings: labels, offsets in legacy encodings, and bytes whose meaning depends on the encoding.

use encoding_rs::{BIG5, Encoding, GB18030, SHIFT_JIS, UTF_16BE, UTF_16LE};

use crate::{Code, Diagnostic};

/// Common labels that the WHATWG Encoding Standard lacks, each with its standard equivalent.
const LABEL_ALIASES: [(&str, &str); 5] =
    [("latin-1", "latin1"), ("cp932", "shift_jis"), ("cp936", "gbk"), ("cp949", "euc-kr"), ("cp950", "big5")];

/// The encodings in which the second byte of a character can equal an ASCII punctuation character.
const ASCII_TRAIL_ENCODINGS: [&Encoding; 3] = [SHIFT_JIS, GB18030, BIG5];

/// Returns the encoding for a `label` of the WHATWG Encoding Standard. Fails for ISO-2022-JP, in which an edit would
/// have to track the shift state.
pub fn parse_encoding(label: &str) -> Result<&'static Encoding, Diagnostic> {
    let alias = LABEL_ALIASES.iter().find(|(alias, _)| label.eq_ignore_ascii_case(alias));
    let problem = match Encoding::for_label(alias.map_or(label, |(_, standard)| standard).as_bytes()) {
        Some(encoding) if encoding.is_ascii_compatible() || is_utf16(encoding) => return Ok(encoding),
        Some(_) => "unsupported",
        None => "unknown",
    };
    Err(Diagnostic::error(Code::BadUsage, format!("{problem} encoding `{label}`"))
        .with_help("labels include utf-8, utf-16le, windows-1252, latin1, shift_jis, euc-jp, gbk, big5 and euc-kr"))
}

pub(crate) fn is_utf16(encoding: &'static Encoding) -> bool {
    encoding == UTF_16LE || encoding == UTF_16BE
}

/// Maps offsets in decoded text to offsets in the bytes of an ASCII-compatible encoding.
#[derive(Debug)]
pub(crate) struct OffsetMap {
    /// The decoded offset and the encoded offset of the end of each non-ASCII character.
    char_ends: Vec<(u32, u32)>,
}

impl OffsetMap {
    pub fn new(bytes: &[u8], encoding: &'static Encoding) -> OffsetMap {
        let mut decoder = encoding.new_decoder_without_bom_handling();
        let (mut char_ends, mut decoded_len, mut buffer) = (Vec::new(), 0, [0; 32]);
        for end in 1..=bytes.len() {
            let (_, _, output_len, _) = decoder.decode_to_utf8(&bytes[end - 1..end], &mut buffer, end == bytes.len());
            decoded_len += output_len;
            // The ASCII bytes that reveal a malformed sequence are output together with its U+FFFD.
            let ascii_len = buffer[..output_len].iter().rev().take_while(|byte| byte.is_ascii()).count();
            if ascii_len < output_len {
                char_ends.push(((decoded_len - ascii_len) as u32, (end - ascii_len) as u32));
            }
        }
        OffsetMap { char_ends }
    }

    pub fn to_encoded_offset(&self, decoded_offset: usize) -> usize {
        let preceding_count = self.char_ends.partition_point(|&(end, _)| end as usize <= decoded_offset);
        let (decoded_end, encoded_end) = self.char_ends[..preceding_count].last().copied().unwrap_or_default();
        encoded_end as usize + decoded_offset - decoded_end as usize
    }
}

/// Returns, for each multibyte encoding in which `bytes` are valid, the offsets of the ASCII punctuation bytes that are
/// part of a character in that encoding and could delimit a token otherwise. Omits empty and repeated lists.
pub(crate) fn find_punctuation_trail_bytes(bytes: &[u8]) -> Vec<Vec<u32>> {
    let may_delimit_token = |offset: usize| match bytes[offset] {
        // An escape such as `\n` ends no string or comment.
        b'\\' => bytes[offset..]
            .iter()
            .find(|&&byte| byte != b'\\')
            .is_some_and(|&next| next.is_ascii() && !next.is_ascii_alphanumeric()),
        byte => b"@[]^`{|}~".contains(&byte),
    };
    let candidates = (1..bytes.len()).filter(|&offset| !bytes[offset - 1].is_ascii() && may_delimit_token(offset));
    let candidates: Vec<u32> = candidates.map(|offset| offset as u32).collect();
    let mut offset_lists = Vec::new();
    for encoding in ASCII_TRAIL_ENCODINGS {
        if !candidates.is_empty() && encoding.decode_without_bom_handling_and_without_replacement(bytes).is_some() {
            let char_ends = OffsetMap::new(bytes, encoding).char_ends;
            let ends_char = |offset: &u32| char_ends.binary_search_by_key(&(offset + 1), |&(_, end)| end).is_ok();
            let offsets: Vec<u32> = candidates.iter().copied().filter(ends_char).collect();
            if !offsets.is_empty() && !offset_lists.contains(&offsets) {
                offset_lists.push(offsets);
            }
        }
    }
    offset_lists
}
