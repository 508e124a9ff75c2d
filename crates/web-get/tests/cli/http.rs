//! Tests of redirects, compression, limits, retries, proxies and protocol errors.

use std::io::Write;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use flate2::{Compression, write::GzEncoder};

use crate::support::{build_command, fetch_paths, run_command, start_server};

const BROTLI_PAGE: &[u8] = b"\x8f\x06\x80\x3c\x70\x3e\x46\x72\x6f\x6d\x20\x62\x72\x6f\x74\x6c\x69\x03";
/// Decompresses to 20 million `a` bytes.
const BROTLI_BOMB: &[u8] =
    b"\xcf\xff\xff\x7f\x00\x24\xc2\xe2\xb1\x40\x72\xef\xff\xf3\x9f\x25\x06\x80\x04\x40\x1c\x16\x80\x2e\x49\x0c";

fn compress_gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn follows_redirects_and_rejects_loops() {
    let origin = start_server(|request| match request.target.as_str() {
        "/old" => request.send_redirect("new/"),
        "/refresh" => request.send_html("<meta http-equiv=refresh content='0; URL=/old'><p>Redirecting"),
        "/new/" => request.send_html("<p>Moved <a href=next>here</a>"),
        "/ping" => request.send_redirect("/pong"),
        "/pong" => request.send_redirect("/ping"),
        _ => request.send_redirect("gopher:elsewhere"),
    });
    let run = fetch_paths(&origin, &["/ping", "/scheme", "/old", "/refresh"], &[]);
    let text = format!("Moved [here]({origin}/new/next)");
    assert_eq!(run.parse_results(), ["too_many_redirects", "redirect_refused", &text, &text]);
    assert_eq!(run.parse_records()[2]["url"], format!("{origin}/old"));
    assert_eq!(run.parse_records()[2]["final_url"], format!("{origin}/new/"));
}

#[test]
fn applies_size_limit_after_decompression() {
    let origin = start_server(|request| {
        let (coding, body) = match request.target.as_str() {
            "/gzip" => ("gzip", compress_gzip(b"<p>From gzip")),
            "/br" => ("br", BROTLI_PAGE.to_vec()),
            "/gzip-bomb" => ("gzip", compress_gzip(&[b'a'; 200_000])),
            "/br-bomb" => ("br", BROTLI_BOMB.to_vec()),
            "/gzip-cut" => ("gzip", compress_gzip(b"<p>Some words that never end")[..25].to_vec()),
            "/br-cut" => ("br", BROTLI_PAGE[..12].to_vec()),
            _ => ("zstd", b"?".to_vec()),
        };
        request.send_response(200, &format!("Content-Type: text/html\r\nContent-Encoding: {coding}\r\n"), body)
    });
    let paths = ["/gzip-bomb", "/gzip-cut", "/br-cut", "/zstd", "/gzip", "/br"];
    let expected = ["too_large", "network", "network", "unsupported_media_type", "From gzip", "From brotli"];
    assert_eq!(fetch_paths(&origin, &paths, &["--max-bytes", "100KB"]).parse_results(), expected);
    assert_eq!(fetch_paths(&origin, &["/br-bomb"], &[]).parse_results(), ["too_large"]);
}

#[test]
fn accepts_body_at_size_limit() {
    let origin = start_server(|request| match request.target.strip_prefix("/unsized/") {
        Some(text) => request.send_and_close(format!("HTTP/1.1 200 OK\r\n\r\n{text}")),
        None => request.send_response(200, "", request.target.clone()),
    });
    let run = fetch_paths(&origin, &["/abc", "/abcd", "/unsized/abcd", "/unsized/abcde"], &["--max-bytes", "4"]);
    assert_eq!(run.parse_results(), ["/abc", "too_large", "abcd", "too_large"]);
}

#[test]
fn applies_timeout_to_whole_request() {
    let origin = start_server(|request| {
        let response_prefix = match request.target.as_str() {
            "/body" => "HTTP/1.1 200 OK\r\n\r\n",
            "/head" => "HTTP/1.1 200 OK\r\nX-Slow: ",
            _ => {
                thread::sleep(Duration::from_millis(200));
                return request.send_redirect("/hops");
            }
        };
        request.stream.write_all(response_prefix.as_bytes())?;
        loop {
            thread::sleep(Duration::from_millis(20));
            request.stream.write_all(b"a")?;
        }
    });
    assert_eq!(
        fetch_paths(&origin, &["/body", "/head", "/hops"], &["--timeout", "0.5"]).parse_results(),
        ["timeout"; 3]
    );
}

#[test]
fn reports_error_for_truncated_response() {
    let origin = start_server(|request| match request.target.as_str() {
        "/silent" => request.send_and_close(""),
        "/sized" => request.send_and_close("HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n<p>Half"),
        "/chunked" => request.send_and_close("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n4\r\nHalf\r\n"),
        "/garbage" => request.send_and_close("not http\r\n\r\n"),
        _ => request.send_html("<p>Whole"),
    });
    let run = fetch_paths(&origin, &["/silent", "/sized", "/chunked", "/garbage", "/"], &["--concurrency", "1"]);
    assert_eq!(run.parse_results(), ["network", "network", "network", "network", "Whole"]);
}

#[test]
fn retries_only_status_429_and_503() {
    static REQUEST_COUNTS: [AtomicUsize; 4] = [const { AtomicUsize::new(0) }; 4];
    let origin = start_server(|request| {
        let index: usize = request.target[1..].parse().unwrap();
        match (index, REQUEST_COUNTS[index].fetch_add(1, Ordering::SeqCst)) {
            (0, 0) => request.send_response(503, "", ""),
            (0, 1) | (1, _) => request.send_response(429, "Retry-After: 0\r\n", "Busy"),
            (0, _) => request.send_html("<p>At last"),
            (2, _) => request.send_response(503, "Retry-After: 3600\r\n", ""),
            _ => request.send_response(500, "", "<p>A fine error page"),
        }
    });
    let run = fetch_paths(&origin, &["/0", "/1", "/2", "/3"], &[]);
    assert_eq!(run.parse_results(), ["At last", "http_status", "http_status", "http_status"]);
    assert_eq!(REQUEST_COUNTS.each_ref().map(|count| count.load(Ordering::SeqCst)), [3, 4, 1, 1]);
    assert_eq!(run.parse_records()[3]["message"], "HTTP 500 Internal Server Error");
}

#[test]
fn uses_proxy_environment_variables() {
    let origin = start_server(|request| request.send_html("<p>Direct"));
    let proxy = start_server(|request| request.send_html(&format!("<p>Proxied {}", request.target)));
    let outcome = |variables: &[(&str, &str)]| {
        run_command(build_command(&[&origin]).envs(variables.iter().copied()), "").parse_results()
    };
    assert_eq!(outcome(&[("http_proxy", &proxy)]), [format!("Proxied {origin}/")]);
    assert_eq!(outcome(&[("HTTPS_PROXY", &proxy)]), ["Direct"]);
    assert_eq!(outcome(&[("ALL_PROXY", &proxy), ("no_proxy", "127.0.0.1")]), ["Direct"]);
    assert_eq!(outcome(&[("http_proxy", "not a proxy")]), ["network"]);
}

#[test]
fn omits_credentials_from_all_output() {
    let origin = start_server(|request| match request.target.as_str() {
        "/page" => request.send_html("<p>Text"),
        _ => request.send_response(404, "", ""),
    });
    let host = origin.trim_start_matches("http://");
    let cases = [
        (format!("http://ann:secret@{host}/page"), format!("{origin}/page")),
        (format!("http://secret@{host}/missing"), format!("{origin}/missing")),
        (format!("http://ann:sec/ret@secret@{host}/"), format!("http://***@{host}/")),
        (format!("ann:secret@{host}/"), format!("***@{host}/")),
        (format!("{origin}/@ann:1"), format!("{origin}/@ann:1")),
    ];
    let input: String = cases.iter().map(|(url, _)| format!("{url}\n")).collect();
    let records = run_command(&mut build_command(&[]), &input).parse_records();
    let urls = records.iter().map(|record| record["url"].as_str().or(record["path_or_url"].as_str()).unwrap());
    assert_eq!(urls.collect::<Vec<_>>(), cases.map(|(_, expected)| expected));
    for format in ["ndjson", "markdown"] {
        let output = run_command(&mut build_command(&["--format", format]), &input);
        assert!(!(output.stdout + &output.stderr).contains("secret"), "{format}");
    }
}

#[test]
fn decodes_stacked_content_codings() {
    let origin = start_server(|request| {
        assert!(request.headers.contains("accept-encoding: gzip, br"));
        let (codings, body): (&[&str], _) = match request.target.as_str() {
            "/two-headers" => (&["gzip", "gzip"], compress_gzip(&compress_gzip(b"<p>Twice"))),
            "/list" => (&["br, GZIP"], compress_gzip(BROTLI_PAGE)),
            "/identity" => (&["identity", "gzip"], compress_gzip(b"<p>Once")),
            "/mismatch" => (&["gzip", "gzip"], compress_gzip(b"<p>Compressed only once")),
            "/bomb" => (&["br", "gzip"], compress_gzip(BROTLI_BOMB)),
            _ => (&["gzip", "zstd"], compress_gzip(b"?")),
        };
        let headers: String = codings.iter().map(|coding| format!("Content-Encoding: {coding}\r\n")).collect();
        request.send_response(200, &format!("Content-Type: text/html\r\n{headers}"), body)
    });
    let paths = ["/two-headers", "/list", "/identity", "/mismatch", "/bomb", "/zstd"];
    let expected = ["Twice", "From brotli", "Once", "network", "too_large", "unsupported_media_type"];
    assert_eq!(fetch_paths(&origin, &paths, &[]).parse_results(), expected);
}
