//! Selects the character encoding: the BOM, then the HTTP header, then the XML declaration, then detection.
//! The HTML parser applies `<meta charset>`, which overrides only a tentative encoding.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

#[derive(Clone, Copy)]
pub struct Charset {
    pub encoding: &'static Encoding,
    pub is_tentative: bool,
}

impl Charset {
    pub fn from_body(body: &[u8], header_label: Option<&str>) -> Self {
        let from_header = || Encoding::for_label(header_label?.as_bytes());
        match Encoding::for_bom(body).map(|(encoding, _)| encoding).or_else(from_header) {
            Some(encoding) => Self { encoding, is_tentative: false },
            None => {
                Self { encoding: parse_xml_encoding(body).unwrap_or_else(|| detect_encoding(body)), is_tentative: true }
            }
        }
    }
}

fn parse_xml_encoding(body: &[u8]) -> Option<&'static Encoding> {
    let declaration = body.strip_prefix(b"<?xml")?.split(|&byte| byte == b'>').next()?;
    let label = str::from_utf8(declaration).ok()?.split_once("encoding")?.1.split(['"', '\'']).nth(1)?;
    Encoding::for_label(label.as_bytes()).map(Encoding::output_encoding)
}

fn detect_encoding(body: &[u8]) -> &'static Encoding {
    // chardetng rules out UTF-8 at the first invalid byte, however many valid multi-byte characters there are.
    let count_lead_bytes = |text: &str| text.bytes().filter(|&byte| byte >= 0xc0).count();
    let valid_count: usize = body.utf8_chunks().map(|chunk| count_lead_bytes(chunk.valid())).sum();
    if valid_count >= body.utf8_chunks().filter(|chunk| !chunk.invalid().is_empty()).count() {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(body, true);
    detector.guess(None, Utf8Detection::Deny)
}
