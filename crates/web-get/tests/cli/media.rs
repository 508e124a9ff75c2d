//! Tests of charset detection, text passthrough and PDF conversion.

use encoding_rs::{Encoding, GBK, KOI8_R, SHIFT_JIS, UTF_8, WINDOWS_1251, WINDOWS_1252};

use crate::support::convert_bodies;

#[test]
fn detects_charset_in_html_standard_order() {
    let russian = "Съешь же ещё этих мягких французских булок, да выпей чаю";
    let late_meta = format!("<!--{}--><meta charset=koi8-r>", " ".repeat(20_000));
    let cases: [(&str, &str, &'static Encoding, &str); 8] = [
        ("text/html; charset=ISO-8859-1", "", WINDOWS_1252, "“café”"),
        ("text/html", "<meta charset=Shift_JIS>", SHIFT_JIS, "日本語"),
        ("text/html", "<meta http-equiv=Content-Type content='text/html; charset=gb2312'>", GBK, "中文"),
        ("text/html", &late_meta, KOI8_R, "я"),
        ("TEXT/HTML; Charset=\"windows-1251\"", "<meta charset=utf-8>", WINDOWS_1251, russian),
        ("text/html; charset=koi8-r", "\u{feff}", UTF_8, russian),
        ("text/html; charset=nonsense", "<meta charset=utf-16>", UTF_8, russian),
        ("text/html", "", WINDOWS_1251, russian),
    ];
    let pages = cases.map(|(_, head, encoding, text)| encoding.encode(&format!("{head}<p>{text}")).0.into_owned());
    let bodies: Vec<_> = cases.iter().zip(&pages).map(|(case, page)| (case.0, page.as_slice())).collect();
    assert_eq!(convert_bodies(&bodies, &[]).parse_results(), cases.map(|case| case.3));
}

#[test]
fn passes_text_through_and_rejects_binary_data() {
    let cases: [(&str, &[u8], &str); 8] = [
        ("text/plain", b"a <b> *c*\n  d\n", "a <b> *c*\n  d\n"),
        ("text/markdown", b"\xef\xbb\xbf# Title", "# Title"),
        ("application/problem+json", b"{\"a\": 1}", "{\"a\": 1}"),
        ("text/plain; charset=latin1", b"caf\xe9", "café"),
        ("", b"<!DOCTYPE html><p>Sniffed", "Sniffed"),
        ("image/png", b"\x89PNG", "unsupported_media_type"),
        ("application/octet-stream", b"\0\x01", "unsupported_media_type"),
        ("text/plain", b" \n", "no_text"),
    ];
    assert_eq!(convert_bodies(&cases.map(|case| (case.0, case.1)), &[]).parse_results(), cases.map(|case| case.2));
}

/// Builds a one-page PDF with the font `/F` and a form XObject `/X` whose content is `form`.
fn build_pdf(content: &str, form: &str) -> Vec<u8> {
    let stream = |keys: &str, data: &str| format!("<<{keys}/Length {}>>stream\n{data}\nendstream", data.len());
    let objects = [
        "<</Type/Catalog/Pages 2 0 R>>".to_owned(),
        "<</Type/Pages/Kids[3 0 R]/Count 1/Resources<</Font<</F 4 0 R>>/XObject<</X 6 0 R>>>>>>".to_owned(),
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 5 0 R>>".to_owned(),
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>".to_owned(),
        stream("", content),
        stream("/Subtype/Form", form),
        "<</Title(A report)/Author(A. Writer)>>".to_owned(),
    ];
    let (mut file, mut table) = ("%PDF-1.4\n".to_owned(), "xref\n0 8\n0000000000 65535 f \n".to_owned());
    for (index, object) in objects.iter().enumerate() {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{} 0 obj\n{object}\nendobj\n", index + 1);
    }
    format!("{file}{table}trailer\n<</Size 8/Root 1 0 R/Info 7 0 R>>\nstartxref\n{}\n%%EOF\n", file.len()).into_bytes()
}

#[test]
fn converts_pdf_text_to_paragraphs() {
    let content = "/Odd cs BT /F 20 Tf 72 700 Td (Results) Tj /F 10 Tf 0 -30 Td 12 TL \
                   [(The)-300(first line runs on to the margin and is hyphen-)] TJ (ated there.) ' ET /X Do";
    let file = build_pdf(content, "BT\n% A comment\n\n  /F 10 Tf 72 500 Td (In a form) Tj ET\0");
    let record = &convert_bodies(&[("application/octet-stream", &file)], &[]).parse_records()[0];
    let text = "## Results\n\nThe first line runs on to the margin and is hyphenated there.\n\nIn a form";
    let fields = ["text_md", "title", "byline", "media_type"].map(|name| record[name].as_str().unwrap());
    assert_eq!(fields, [text, "A report", "A. Writer", "application/pdf"]);
}

#[test]
fn continues_batch_after_corrupt_pdf() {
    let valid = build_pdf("BT /F 10 Tf (Fine) Tj ET", "");
    let (panics, blank) = (build_pdf("BT (No font was set) Tj ET", ""), build_pdf("", ""));
    let malformed = build_pdf("BT /F 10 Tf (Half) Tj } (and the rest) Tj ET", "");
    let bodies = [&valid[..200], &malformed, b"%PDF-1.7 nonsense", &panics, &blank, &valid]
        .map(|body| ("application/pdf", body));
    let run = convert_bodies(&bodies, &[]);
    assert_eq!(run.parse_results(), ["invalid_pdf", "invalid_pdf", "invalid_pdf", "invalid_pdf", "no_text", "Fine"]);
    assert_eq!(run.stderr, "");
}

#[test]
fn terminates_pdf_worker_after_timeout() {
    let recursive = build_pdf("/X Do", &"/X Do ".repeat(20));
    assert_eq!(
        convert_bodies(&[("application/pdf", &recursive)], &["--timeout", "500ms"]).parse_results(),
        ["timeout"]
    );
}

#[test]
fn replaces_only_invalid_bytes_in_undeclared_utf8() {
    let body = ["café 日本語 ".as_bytes(), b"\xff", " naïve".as_bytes()].concat();
    let bodies = ["text/html", "text/plain", "application/json"].map(|media_type| (media_type, body.as_slice()));
    assert_eq!(convert_bodies(&bodies, &[]).parse_results(), ["café 日本語 \u{fffd} naïve"; 3]);
}

#[test]
fn uses_encoding_of_xml_declaration() {
    let body = KOI8_R.encode("<?xml version='1.0' encoding='KOI8-R'?><html><p>я</p></html>").0;
    assert_eq!(convert_bodies(&[("application/xhtml+xml", &body)], &[]).parse_results(), ["я"]);
}
