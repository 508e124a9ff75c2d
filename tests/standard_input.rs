//! Tests of `--stdin`, and of malformed input to the MCP server.

use serde_json::json;

use crate::support::TempTree;

#[test]
fn searches_and_outlines_only_standard_input() {
    let tree = TempTree::new(&[("a.py", "f(0)\n")]);
    let run = tree.run_with_input(&["call()", "--stdin", "--lang", "py"], "def g():\n  f(1)\n");
    assert_eq!(
        (run.extract_field("path"), run.extract_field("start_line")),
        (vec!["<stdin>".into()], vec!["2".into()])
    );
    assert_eq!(tree.run_with_input(&["outline", "--stdin", "--lang", "ts"], "class A {}").extract_field("name"), ["A"]);
    assert_eq!(tree.run_with_input(&["call()", "--stdin", "--lang", "tsx", "--count"], "<a b={f()} />").stdout, "1\n");
    assert!(!tree.cache_directory().exists());
    for args in [&[][..], &["--lang", "py,js"], &["--lang", "py", "a.py"], &["--lang", "py", "--files-from", "-"]] {
        assert_eq!(tree.run(&[&["call()", "--stdin"], args].concat()).status, 2, "{args:?}");
    }
}

#[test]
fn prints_the_rewritten_input() {
    let tree = TempTree::new(&[]);
    let rewrite = |template: &str, input: &str, flags: &[&str]| {
        let args = [&["rewrite", "-p", "f($A)", "--to", template, "--stdin", "--lang", "js"], flags].concat();
        let run = tree.run_with_input(&args, input);
        (run.status, run.stdout)
    };
    assert_eq!(rewrite("g($A)", "\u{feff}f(1);\r\nh(2)", &[]), (0, "\u{feff}g(1);\r\nh(2)".into()));
    for input in ["h(2)\n", ""] {
        assert_eq!(rewrite("g($A)", input, &[]), (0, input.into()));
    }
    assert!(rewrite("g($A)", "f(1)\n", &["--format", "diff"]).1.ends_with("-f(1)\n+g(1)\n"));
    assert_eq!(rewrite("g($A", "f(1)\n", &[]).1, "");
    assert_eq!(rewrite("g($A)", "f(1);f(2)\n", &["--max-filesize", "4", "--skip-refused"]), (1, String::new()));
    assert_eq!(rewrite("g($A)", "f(1)\n", &["--write"]).0, 2);
}

#[test]
fn answers_malformed_json_rpc_with_a_parse_error() {
    let params =
        json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "t", "version": "0"}});
    let initialize = json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params}).to_string();
    let lines: [&[u8]; 7] = [
        b"not json",
        initialize.as_bytes(),
        b"{\"jsonrpc\":\"2.0\",\"id\":2,",
        b"\r",
        b"\"\xff\"",
        br#"{"jsonrpc":"2.0","id":3,"method":"ping","params":{"a":"\ud800"}}"#,
        b"{\"jsonrpc\":\"2.0\",\"id\":4,\"method\":\"ping\"}\n",
    ];
    let run = TempTree::new(&[]).run_with_input(&["mcp"], lines.join(&b'\n'));
    let mut responses: Vec<_> = run
        .parse_records()
        .iter()
        .map(|response| format!("{} {}", response["id"], response["error"]["code"]))
        .collect();
    responses.sort();
    assert_eq!(responses, ["1 null", "3 -32700", "4 null", "null -32700", "null -32700", "null -32700"]);
}
