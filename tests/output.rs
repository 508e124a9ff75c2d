//! Tests of NDJSON records, the other output formats and exit statuses.

use std::collections::HashSet;
use std::io::Read;
use std::process::Stdio;

use serde_json::json;

use crate::support::{RunOutput, TempTree};

const API: &str = "import axios from 'axios';\nclass Api {\n  load() {\n    é(axios.get(u));\n  }\n}\n";

#[test]
fn emits_documented_record_fields() {
    let mut record = TempTree::new(&[("src/api.js", API)]).run(&["call(prop='get')", "-C1"]).parse_records().remove(0);
    let id = record["chunk_id"].take();
    assert!(id.as_str().is_some_and(|id| id.len() == 32 && id.bytes().all(|digit| digit.is_ascii_hexdigit())));
    let capture = json!({"callee": "get", "prop": "get", "object": "axios", "form": "method", "target": "axios.get", "module": "axios", "package": "axios"});
    let expected = json!({
        "type": "match", "kind": "call", "lang": "javascript", "path": "./src/api.js", "start_line": 4, "end_line": 4,
        "start_col": 7, "end_col": 19, "start_byte": 57, "end_byte": 69, "chunk_id": null, "score": 1.0, "scope": "Api.load",
        "excerpt": "  load() {\n    é(axios.get(u));\n  }", "capture": capture,
    });
    assert_eq!(record, expected);
}

#[test]
fn generates_unique_stable_chunk_ids() {
    let source = "foo(1); foo(2); function g() { foo(1); }";
    let tree = TempTree::new(&[
        ("one/.git/HEAD", ""),
        ("one/src/a.js", source),
        ("two/.git/HEAD", ""),
        ("two/src/a.js", source),
    ]);
    let ids = tree.search_field("call()", "chunk_id");
    assert_eq!(ids.iter().collect::<HashSet<_>>().len(), 6);
    tree.write("two/src/a.js", format!("// moved\nbar();\n{source}"));
    let get_ids_in_subdirectory = |query| {
        RunOutput::from_command(tree.build_command(&[query]).current_dir(tree.root().join("two/src")), b"")
            .extract_field("chunk_id")
    };
    assert_eq!(get_ids_in_subdirectory("call(callee='foo')"), ids[..3]);
    assert_eq!(get_ids_in_subdirectory("and(call(), inside(def()))"), ids[2..3]);
}

#[test]
fn truncates_output_but_matches_full_text() {
    let tree = TempTree::new(&[("a.js", &format!("x = '{0}'; g('{0}', end).f()", "é".repeat(3000)))]);
    let record = tree.run(&["call(object=/end/)"]).parse_records().remove(0);
    let excerpt = record["excerpt"].as_str().unwrap();
    assert!(excerpt.len() <= 2000 && excerpt.contains("'; g('é") && !excerpt.contains('\u{fffd}'));
    assert_eq!((record["capture"]["object"].as_str().unwrap().len(), &record["truncated"]), (999, &json!(true)));
    assert!(tree.run(&["call(callee='g')", "--max-excerpt", "0"]).parse_records()[0].get("truncated").is_none());
}

#[test]
fn groups_text_by_file_and_escapes_control_characters() {
    let tree = TempTree::new(&[("a.js", "a\nf(1)\nb\nc\nd\nf('\x1b[2J')\n"), ("b\x07.js", "f(\n3)")]);
    let text = tree.run(&["call()", "--format", "text", "-C1"]).stdout;
    assert_eq!(text, "./a.js\n1-a\n2:f(1)\n3-b\n--\n5-d\n6:f('\\u{1b}[2J')\n\n./b\\u{7}.js\n1:f(\n2:3)\n");
    assert_eq!(
        tree.run(&["call(arg=/^[13]/)", "--format", "vimgrep"]).stdout,
        "./a.js:2:1:f(1)\n./b\\u{7}.js:1:1:f(\n"
    );
    let colored = tree.run(&["call(arg='1')", "--format", "text", "-C0", "--color", "always"]).stdout;
    assert_eq!(colored, "\x1b[35m./a.js\x1b[0m\n\x1b[32m2\x1b[0m:\x1b[1m\x1b[31mf(1)\x1b[0m\n");
}

#[test]
fn prints_counts_paths_and_selected_fields() {
    let tree = TempTree::new(&[("a.py", "f(); a.g(); b.g()"), ("b.py", "a.g()")]);
    let stdout = |args: &[&str]| tree.run(&[&["call()"], args].concat()).stdout;
    assert_eq!(stdout(&["--count"]), "4\n");
    assert_eq!(stdout(&["-l", "-0"]), "./a.py\0./b.py\0");
    assert_eq!(stdout(&["--count-by", "capture.object", "--format", "text"]), "      2 a\n      1 b\n      1 (none)\n");
    assert!(
        stdout(&["--count-by", "path"]).starts_with(r#"{"type":"count","field":"path","value":"./a.py","count":3}"#)
    );
    let hash = blake3::hash(b"a.g()");
    let expected = format!("{{\"path\":\"b.py\",\"capture\":{{\"callee\":\"g\"}},\"file_hash\":\"{hash}\"}}\n");
    assert_eq!(stdout(&["b.py", "--fields", "path,capture.callee,file_hash"]), expected);
    assert!(tree.run(&["call()", "--fields", "capture.calee"]).stderr.contains("did you mean `capture.callee`"));
}

#[test]
fn stops_at_max_results_and_warns_of_truncation() {
    let tree = TempTree::new(&[]);
    (0..300).for_each(|file| tree.write(format!("{file:03}.js"), "f(); g()"));
    let all_records = tree.run(&["call()"]).parse_records();
    let truncated_run = tree.run(&["call()", "--max-results", "3", "-j4"]);
    assert_eq!(
        (&truncated_run.parse_records()[..], truncated_run.extract_codes()),
        (&all_records[..3], vec!["max_results".to_owned()])
    );
    assert_eq!(tree.run(&["call()", "--max-results", "600"]).stderr, "");
    assert_eq!(
        tree.run(&["call()", "--max-results", "3", "-j1", "--stats"]).parse_diagnostics()[1]["walked"]
            .as_u64()
            .map(|files| files < 40),
        Some(true)
    );
}

#[test]
fn returns_documented_exit_statuses() {
    let tree = TempTree::new(&[("a.js", &"f();\n".repeat(2000))]);
    for (args, status) in [
        (&["call(callee='none')"][..], 0),
        (&["call()", "missing"], 1),
        (&["call("], 2),
        (&["call()", "--bogus"], 2),
        (&["call()", "-g", "a[", "--count"], 2),
        (&["call()", "--fail-on", "match"], 3),
        (&["call()", "--fail-on", "none"], 0),
        (&["def()", "--fail-on", "none"], 3),
        (&["def()", "--fail-on", "none", "missing"], 1),
    ] {
        assert_eq!(tree.run(args).status, status, "{args:?}");
    }
    let mut child = tree.build_command(&["call()"]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
    let closed_pipe = child.wait_with_output().unwrap();
    assert_eq!((closed_pipe.status.code(), closed_pipe.stderr), (Some(0), Vec::new()));
    if let Ok(full_device) = std::fs::File::options().write(true).open("/dev/full") {
        assert_eq!(tree.build_command(&["call()"]).stdout(full_device).output().unwrap().status.code(), Some(1));
    }
}

#[test]
fn reports_warning_or_hint_for_over_escaped_regex() {
    let tree = TempTree::new(&[("a.js", "axios.get(u, {\nheaders: { Authorization: t } })")]);
    let warning_run = tree.run(&[r"call(text=/axios\\.get\\(.*Authorization/)"]);
    assert_eq!(
        (warning_run.parse_records().len(), warning_run.extract_codes()),
        (1, vec!["doubled_backslashes".to_owned()])
    );
    let hint_run = tree.run(&[r"call(text=/axios\\.get/)"]);
    assert!(
        hint_run.stdout.is_empty()
            && hint_run.parse_diagnostics()[0]["message"].as_str().unwrap().contains(r"/axios\.get/")
    );
}

#[test]
fn accepts_long_option_forms() {
    let tree = TempTree::new(&[
        ("src/a.ts", "api.get(); api.getAll(); api.deprecatedLoad(); app.log(); console.log()"),
        ("src/b.js", "import a from 'axios'; import './c'; function handleClick() { axios.get(u, { Authorization }) }"),
        ("c.py", "import requests, requests_mock"),
    ]);
    for (args, matches) in [
        (&["--lang", "ts,js", "--query", "call(prop=/^(get|post)$/)", "--within", "src/"][..], 2),
        (&["--lang", "py", "--query", "import(module=/^requests$/)"], 1),
        (&["--lang", "js", "--query", "def(name=/^handle/)"], 1),
        (&["--lang", "js", "--query", r"call(text=/axios\.get\(.*Authorization/)"], 1),
        (&["--query", "and(call(prop=/log/), not(call(object=/console/)))"], 1),
        (&["--lang", "ts", "--query", "call(prop=/^deprecated/)", "--max-results", "50"], 1),
        (&["--lang", "js", "--query", r"import(module=/^[^\\.\/]/)", "--max-results", "1000"], 1),
        (&["--lang", "js", "outline", "src"], 1),
    ] {
        let run = tree.run(args);
        assert_eq!((run.status, run.parse_records().len(), &run.stderr[..]), (0, matches, ""), "{args:?}");
    }
}

#[test]
fn combines_repeated_patterns_and_rejects_repeated_query_or_template() {
    let tree = TempTree::new(&[("a.js", "a(1); b(2); c(3);")]);
    assert_eq!(tree.run(&["-p", "a($X)", "-p", "b($X)"]).extract_field("capture.X"), ["1", "2"]);
    assert_eq!(tree.run(&["--query", "call()", "--query", "def()"]).status, 2);
    assert_eq!(tree.run(&["rewrite", "-p", "a($X)", "--to", "b", "--to", "c"]).status, 2);
}

#[test]
fn suggests_equivalents_for_ripgrep_and_ast_grep_arguments() {
    let tree = TempTree::new(&[("a.py", "a(1)"), ("go/b.py", "a(2)")]);
    for (args, suggestion) in [
        (&["-p", "a($X)", "-l", "py"][..], "--lang"),
        (&["run", "-p", "a($X)"], "needs no command"),
        (&["call()", "-"], "--files-from"),
        (&["call()", "-A2"], "-C N"),
        (&["-p", "a($X)", "-r", "b($X)"], "ast-find rewrite"),
        (&["rewrite", "-p", "a($X)", "-r", "b($X)", "-U"], "--write"),
    ] {
        let run = tree.run(args);
        assert!(run.status != 0 && run.stderr.contains(suggestion), "{args:?}: {}", run.stderr);
    }
    assert_eq!(tree.run(&["call()", "go"]).extract_field("path"), ["go/b.py"]);
}
