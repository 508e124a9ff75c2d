//! Tests of arguments, URL lists, records, output order and memory use.

use std::io::{BufRead, BufReader, Write};
use std::sync::Barrier;

use serde_json::json;

use crate::support::{build_command, convert_pages, fetch_paths, run_command, start_server};

fn start_echo_server() -> String {
    start_server(|request| request.send_html(&format!("<p>{}", &request.target[1..])))
}

#[test]
fn prints_all_document_fields() {
    let origin = start_server(|request| {
        request.send_html(
            "<title>Tides | Almanac</title><meta name=author content='A. Writer'><link rel=canonical href=/tides>\
             <nav><a href=/>Home</a></nav><main><h1>Tides<a href=#tides>¶</a></h1><p>See the <a href=moon>moon</a>.",
        )
    });
    let run = fetch_paths(&origin, &["/a/b"], &[]);
    let text = format!("# Tides\n\nSee the [moon]({origin}/a/moon).");
    let expected = json!({
        "type": "document", "url": format!("{origin}/a/b"), "final_url": format!("{origin}/a/b"), "title": "Tides",
        "byline": "A. Writer", "text_md": text, "word_count": 4, "links": [format!("{origin}/a/moon")],
        "canonical_url": format!("{origin}/tides"), "media_type": "text/html",
        "hash": blake3::hash(text.as_bytes()).to_string(),
    });
    assert_eq!((run.parse_records(), run.status, run.stderr.as_str()), (vec![expected], 0, ""));
}

#[test]
fn reports_errors_in_input_order_and_exits_with_1() {
    let origin = start_echo_server();
    let run = run_command(
        &mut build_command(&["gopher:x", &format!("{origin}/a"), "no scheme", "http://", &format!("{origin}/b")]),
        "",
    );
    assert_eq!(run.parse_results(), ["invalid_url", "a", "invalid_url", "invalid_url", "b"]);
    assert_eq!((run.parse_records()[2]["path_or_url"].as_str(), run.status), (Some("no scheme"), 1));
}

#[test]
fn fetches_concurrently_and_preserves_input_order() {
    // The response to the first request is blocked until the fourth request arrives.
    let barrier = Barrier::new(2);
    let origin = start_server(move |request| {
        if matches!(request.target.as_str(), "/first" | "/fourth") {
            barrier.wait();
        }
        request.send_html(&format!("<p>{}", request.target))
    });
    let paths = ["/first", "/second", "/third", "/fourth"];
    assert_eq!(fetch_paths(&origin, &paths, &["--concurrency", "2"]).parse_results(), paths);
}

#[test]
fn accepts_bom_crlf_and_blank_lines_in_url_list() {
    let list = format!("\u{feff}{0}/a\r\n\r\n  \r\n  {0}/b \r{0}/a", start_echo_server());
    let utf16: Vec<u8> = list.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [list.as_bytes(), &utf16] {
        assert_eq!(run_command(&mut build_command(&[]), bytes).parse_results(), ["a", "b", "a"]);
    }
    assert_eq!(run_command(&mut build_command(&[]), b"caf\xe9\n").parse_results(), ["invalid_url"]);
}

#[test]
fn writes_errors_to_stderr_in_markdown_format() {
    let run =
        convert_pages(&["<title>One</title><p>Text", "", "<title>Two</title><h1>Two</h1>"], &["--format", "markdown"]);
    assert_eq!((run.stdout.as_str(), run.status), ("# One\n\nText\n\n---\n\n# Two\n", 1));
    assert!(run.stderr.contains("/1: the page has no text"), "{}", run.stderr);
}

#[test]
fn exits_with_2_on_usage_error() {
    for args in [["--selector", "a["], ["--concurrency", "0"], ["--timeout", "0"], ["--max-bytes", "lots"]] {
        let run = run_command(&mut build_command(&args), "");
        assert!(run.status == 2 && run.stderr.contains(args[0]), "{args:?}: {}", run.stderr);
    }
}

#[test]
fn omits_hidden_flags_from_man_page_and_completions() {
    for artifact in ["man", "bash", "zsh", "fish"] {
        let text = run_command(&mut build_command(&["--generate", artifact]), "").stdout.replace('\\', "");
        assert!(text.contains("keep-images") && !text.contains("pdf-worker"), "{artifact}");
    }
}

#[test]
fn exits_silently_on_broken_pipe() {
    let mut child = build_command(&[]).spawn().unwrap();
    drop(child.stdout.take());
    let mut stdin = child.stdin.take().unwrap();
    writeln!(stdin, "{}/a", start_echo_server()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[cfg(target_os = "linux")]
#[test]
fn uses_constant_memory_for_ten_thousand_urls() {
    let origin = start_server(|request| request.send_html(&format!("<p>{} {}", request.target, "a".repeat(2000))));
    let mut child = build_command(&[]).spawn().unwrap();
    let (mut stdin, mut records) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    let mut peak_kib_after = |thousands: usize| -> usize {
        for _ in 0..thousands * 10 {
            (0..100).for_each(|index| writeln!(stdin, "{origin}/{index}").unwrap());
            assert_eq!(records.by_ref().take(100).flatten().filter(|line| line.contains("text_md")).count(), 100);
        }
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        status.split_whitespace().skip_while(|word| *word != "VmHWM:").nth(1).unwrap().parse().unwrap()
    };
    let (early, late) = (peak_kib_after(1), peak_kib_after(9));
    // Retaining the last 9,000 pages would take 18 MB.
    assert!(late < early + 4096, "{early} KiB grew to {late} KiB");
    drop(stdin);
    assert!(child.wait().unwrap().success());
}
