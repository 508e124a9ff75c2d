//! Tests of the `Authorization`, `Location`, `Refresh` and `Content-Type` headers.

use std::io;

use crate::support::{Request, fetch_paths, start_server};

/// Responds with the request's `Authorization` header in lower case, or `anonymous`.
fn echo_authorization(request: &mut Request) -> io::Result<()> {
    let value = request.headers.lines().find_map(|line| line.strip_prefix("authorization: ")).unwrap_or("anonymous");
    request.send_html(&format!("<p><a href=/x>{value}</a>"))
}

/// Fetches one raw response for each `(status, headers, body)`. Any other path is answered with its own request target.
fn fetch_responses(responses: &[(u16, &[u8], &[u8])]) -> Vec<String> {
    let format_response = |&(status, headers, body): &(u16, &[u8], &[u8])| {
        let status_line = format!("HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Length: {}\r\n", body.len());
        [status_line.as_bytes(), headers, b"\r\n\r\n", body].concat()
    };
    let responses: Vec<Vec<u8>> = responses.iter().map(format_response).collect();
    let paths: Vec<String> = (0..responses.len()).map(|index| format!("/{index}")).collect();
    let origin = start_server(move |request| match request.target[1..].parse::<usize>() {
        Ok(index) => request.send_and_close(&responses[index]),
        Err(_) => request.send_response(200, "Content-Type: text/plain\r\n", request.target.clone()),
    });
    fetch_paths(&origin, &Vec::from_iter(paths.iter().map(String::as_str)), &[]).parse_results()
}

#[test]
fn sends_credentials_only_to_their_origin() {
    let other_origin = start_server(|request| match request.target.clone().split_once("?to=") {
        Some((_, location)) => request.send_redirect(location),
        None => echo_authorization(request),
    });
    let other = other_origin.clone();
    let origin = start_server(move |request| {
        let host = request.headers.lines().find_map(|line| line.strip_prefix("host: ")).unwrap().to_owned();
        match request.target.as_str() {
            "/relative" => request.send_redirect("/"),
            "/absolute" => request.send_redirect(&format!("http://{host}/scheme-relative")),
            "/scheme-relative" => request.send_redirect(&format!("//{host}/")),
            "/refresh" => request.send_response(200, "Refresh: 0; url=/\r\n", ""),
            "/meta" => request.send_html("<meta http-equiv=refresh content='0; url=/'>"),
            "/other-user" => request.send_redirect(&format!("http://bob:x@{host}/")),
            "/round-trip" => request.send_redirect(&format!("{other}/?to=http://{host}/")),
            "/cross-origin" => request.send_redirect(&other),
            "/cross-origin-refresh" => request.send_response(200, &format!("Refresh: 0; url={other}\r\n"), ""),
            _ => echo_authorization(request),
        }
    });
    let authorized = format!("[basic yw5uonnly3jlda==]({origin}/x)");
    let cases = [
        ("/", authorized.clone()),
        ("/relative", authorized.clone()),
        ("/absolute", authorized.clone()),
        ("/refresh", authorized.clone()),
        ("/meta", authorized),
        ("/other-user", format!("[basic ym9iong=]({origin}/x)")),
        ("/round-trip", format!("[anonymous]({origin}/x)")),
        ("/cross-origin", format!("[anonymous]({other_origin}/x)")),
        ("/cross-origin-refresh", format!("[anonymous]({other_origin}/x)")),
    ];
    let run = fetch_paths(&origin.replace("//", "//ann:secret@"), &cases.each_ref().map(|(path, _)| *path), &[]);
    assert_eq!(run.parse_results(), cases.map(|(_, expected)| expected));
    assert!(!run.stdout.contains("secret"));
}

#[test]
fn preserves_bytes_of_location() {
    let results = fetch_responses(&[
        (302, b"Location: /caf\xe9?q=\xff", b""),
        (302, b"Location: /caf\xc3\xa9", b""),
        (302, b"Location: /caf%e9 \xe9", b""),
    ]);
    assert_eq!(results, ["/caf%E9?q=%FF", "/caf%C3%A9", "/caf%e9%20%E9"]);
}

#[test]
fn follows_refresh_of_page_without_content() {
    let long_text = "word ".repeat(100);
    let cases: [(&[u8], &str, &str); 15] = [
        (b"Refresh: 0; url=/new", "", "/new"),
        (b"Refresh: 0;/new", "Redirecting", "/new"),
        (b"Refresh: 1.5 , URL = '/new?a=b'ignored", "<p>Redirecting", "/new?a=b"),
        (b"Refresh: .5 /new", "<p>Redirecting", "/new"),
        (b"Refresh: 0; url=/caf\xe9", "", "/caf%C3%A9"),
        (b"Refresh: 0; url=new", "<html><base href=/base/><meta http-equiv=refresh content='0;url=meta'>", "/new"),
        (b"Refresh: soon", "<html><base href=/base/><meta http-equiv=refresh content='0;url=meta'>", "/base/meta"),
        (b"Refresh: 0x; url=/new", "<p>Invalid", "Invalid"),
        (b"Refresh: -1; url=/new", "<p>Negative", "Negative"),
        (b"Refresh: 0", "<p>Reload", "Reload"),
        (b"Refresh: 0; url=#top", "<p>Fragment", "Fragment"),
        (b"Refresh: 600; url=/logout", "<p>Session", "Session"),
        (b"Refresh: 0; url=/new", &long_text, &long_text),
        (b"Refresh: 0; url=gopher:elsewhere", "", "redirect_refused"),
        (b"Refresh: 0; url=/new\r\nContent-Type: text/html", &long_text, long_text.trim_end()),
    ];
    let results = fetch_responses(&cases.map(|(headers, body, _)| (200, headers, body.as_bytes())));
    assert_eq!(results, cases.map(|(_, _, expected)| expected));
}

#[test]
fn uses_last_valid_content_type() {
    // 0xE9 is `И` in KOI8-R and `й` in windows-1251.
    let cases: [(&[u8], &str); 8] = [
        (b"Content-Type: text/plain\r\nContent-Type: text/html; charset=koi8-r", "И"),
        (b"Content-Type: text/html, text/html; charset=koi8-r", "И"),
        (b"Content-Type: text/html; charset=koi8-r\r\nContent-Type: TEXT/HTML", "И"),
        (b"Content-Type: text/html; charset=koi8-r, text/html; charset=windows-1251", "й"),
        (b"Content-Type: text/html; charset=koi8-r, */*, invalid,", "И"),
        (b"Content-Type: text/html; x=\"\\\", text/plain;\"; charset=\"koi8-r\"", "И"),
        (b"Content-Type: text/html; name=caf\xe9; charset=koi8-r", "И"),
        (b"Content-Type: text/html\r\nContent-Type: text/plain; charset=koi8-r", "<p>И"),
    ];
    let results = fetch_responses(&cases.map(|(headers, _)| (200, headers, &b"<p>\xe9"[..])));
    assert_eq!(results, cases.map(|(_, expected)| expected));
}
