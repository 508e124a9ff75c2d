//! Tests of `ast-find mcp` over raw JSON-RPC.

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::mcp_client::Server;
use crate::support::{TempTree, create_seeded_config, format_value};

fn read_text(tree: &TempTree, name: &str) -> String {
    std::fs::read_to_string(tree.root().join(name)).unwrap()
}

fn build_edit_arguments(path: &str, old: &str, new: &str) -> Value {
    json!({"path": path, "edits": [{"oldText": old, "newText": new}]})
}

const API: &str =
    "import axios from 'axios';\n\nclass Api {\n  load(id) {\n    return axios.get(\n      id);\n  }\n}\n";

#[test]
fn lists_compact_tool_schemas_with_valid_examples() {
    let tree = TempTree::new(&[("a.js", API)]);
    let mut server = Server::start(&tree, &[]);
    let tools = server.list_tools();
    insta::assert_snapshot!(serde_json::to_string_pretty(&tools).unwrap());
    assert!(json!(tools).to_string().len() < 1100 * tools.len());
    for example in format_value(&tools[0]["description"]).lines().rev().take(4) {
        server.call_tool_ok("search", json!({"query": example}));
    }
}

#[test]
fn resolves_symbols_anew_for_each_request() {
    let tree = TempTree::new(&[
        ("lib.py", "def f(): pass\n"),
        ("compat.py", "g = 1\n"),
        ("use.py", "from compat import g\ng()\n"),
    ]);
    let mut server = Server::start(&tree, &[]);
    let arguments = json!({"query": "call(symbol='lib.f')", "fields": "symbol,definition"});
    assert!(server.call_tool_ok("search", arguments.clone()).starts_with("0 matches"));
    tree.write("compat.py", "from lib import f as g\n");
    assert!(server.call_tool_ok("search", arguments).ends_with("use.py\n2: g()  symbol=lib.f  definition=./lib.py:1"));
    assert!(server.call_tool_ok("search", json!({"query": "call()", "count_by": "symbol"})).ends_with("1 lib.f"));
    server.assert_tool_error("search", json!({"query": "call(definition='../lib.py:1')"}), "outside");
    server.assert_tool_error("search", json!({"query": "call()", "fields": "chunk_id"}), "only the fields of a query");
}

#[test]
fn formats_compact_tool_results() {
    let tree = TempTree::new(&[("src/api.js", API), ("use.js", "new Api().load(1); // \x1b[2J\n")]);
    let mut server = Server::start(&tree, &[]);
    let results = [
        server.call_tool_ok("search", json!({"query": "call(form='method')"})),
        server.call_tool_ok(
            "search",
            json!({"pattern": "axios.get($A)", "path": tree.root(), "context": 1, "lang": null}),
        ),
        server.call_tool_ok("search", json!({"query": "call()", "count_by": "form"})),
        server.call_tool_ok("search", json!({"query": "call()", "limit": 1, "offset": 1})),
        server.call_tool_ok("search", json!({"query": "call()", "offset": u64::MAX})),
        server.call_tool_ok("search", json!({"query": "call()", "lang": "go"})),
        server.call_tool_ok("outline", json!({})),
        server.call_tool_ok("context", json!({"hits": "src/api.js:4"})),
        server.call_tool_ok("rewrite", json!({"pattern": "$X.load($A)", "to": "$X.fetch($A)"})),
        server.call_tool_ok(
            "edit",
            build_edit_arguments("src/api.js", "class Api {\nload(id) {", "class Api {\nfetch(id) {"),
        ),
    ];
    insta::assert_snapshot!(results.join("\n=====\n"));
}

#[test]
fn paginates_without_gaps_or_duplicates() {
    let tree = TempTree::new(&[]);
    proptest!(create_seeded_config(3), |(sizes in prop::collection::vec(1..150usize, 2..5), width in 0..300usize)| {
        let directory = format!("{sizes:?}{width}");
        let mut names = Vec::new();
        for (file, &size) in sizes.iter().enumerate() {
            let start = names.len();
            names.extend((0..size).map(|line| format!("n{file}_{line}")));
            let function = |name: &String| format!("function {name}() {{ f('{}'); }}\n\n\n", "é".repeat(width));
            tree.write(format!("{directory}/{file}.js"), names[start..].iter().map(function).collect::<String>());
        }
        let mut server = Server::start(&tree, &["--root", &directory]);
        let hits: Vec<String> = sizes.iter().enumerate().flat_map(|(file, &size)| (0..size).map(move |line| format!("{file}.js:{}", 3 * line + 1))).collect();
        names.sort();
        for (tool, arguments) in [
            ("search", json!({"query": "def()"})),
            ("search", json!({"query": "def()", "context": 1})),
            ("outline", json!({})),
            ("context", json!({"hits": hits})),
        ] {
            let text = server.fetch_all_pages(tool, arguments).concat();
            let mut actual: Vec<_> = text.split("function ").skip(1).map(|rest| rest.split('(').next().unwrap()).collect();
            actual.sort();
            prop_assert_eq!(actual, names.iter().collect::<Vec<_>>());
        }
        let preview = server.fetch_all_pages("rewrite", json!({"pattern": "f($A)", "to": "g($A)"})).concat();
        prop_assert_eq!(preview.matches("\n+function").count(), names.len());
    });
}

#[test]
fn limits_result_size_with_long_lines_and_many_warnings() {
    let tree = TempTree::new(&[("a.js", &"f(1);".repeat(5000))]);
    (0..200).for_each(|number| tree.write(format!("b{number}.js"), "f(1 ++ ) (\n"));
    let mut server = Server::start(&tree, &[]);
    let text = server.call_tool_ok("search", json!({"query": "call(callee='f')"}));
    assert!(text.len() < 20_000 && text.contains("195 more diagnostics") && text.lines().count() > 100, "{text}");
    assert!(server.call_tool_ok("search", json!({"query": "call()", "context": u32::MAX})).len() < 20_000);
    assert!(server.call_tool_ok("rewrite", json!({"pattern": "f(1)", "to": "g(1)", "paths": "a.js"})).len() < 20_000);
}

#[test]
fn returns_help_for_invalid_requests_and_keeps_serving() {
    let tree = TempTree::new(&[("a.js", API)]);
    let mut server = Server::start(&tree, &[]);
    server.assert_tool_error("search", json!({"query": "call(calee='get')"}), "`callee`");
    server.assert_tool_error("search", json!({"query": "and(".repeat(100_000)}), "error: ");
    server.assert_tool_error("search", json!({"pattern": "get.*"}), "not a regex");
    server.assert_tool_error("search", json!({}), "give `query`");
    server.assert_tool_error("search", json!({"query": "call()", "directory": "src"}), "unknown field `directory`");
    server.assert_tool_error("search", json!({"query": "call()", "offset": -1}), "offset: ");
    server.assert_tool_error("search", json!({"query": "call()", "lang": "pyton"}), "`python`");
    server.assert_tool_error("search", json!({"query": "call()", "paths": ["absent"]}), "error: absent: ");
    server.assert_tool_error("context", json!({"hits": "absent.js:1"}), "src/app.js:12");
    server.assert_tool_error("rewrite", json!({"pattern": "f($A)", "to": "g($B)"}), "$B");
    server.assert_tool_error("edit", json!({}), "oldText");
    server.assert_tool_error("edit", build_edit_arguments("a.js", "id);", "id;"), "`allow_syntax_errors`");
    assert_eq!(server.send_request_and_wait("tools/call", json!({"name": "absent"}))["error"]["code"], -32602);
    for line in ["not JSON", "[]", "{}", r#"{"jsonrpc":"2.0","id":"x","method":"tools/call","params":7}"#] {
        server.send_line(line);
    }
    assert!(server.call_tool_ok("search", json!({"query": "call()"})).starts_with("1 match • 1 file"));
}

#[test]
fn exits_successfully_on_eof_and_fails_on_missing_root() {
    let tree = TempTree::new(&[]);
    let run = tree.run(&["mcp"]);
    assert_eq!((run.status, &run.stdout[..], &run.stderr[..]), (0, "", ""));
    let run = tree.run(&["mcp", "--root", "absent"]);
    assert_eq!((run.status, &run.stdout[..], run.stderr.contains("absent")), (1, "", true));
}

#[cfg(unix)]
#[test]
fn rejects_paths_outside_root() {
    let secret = "function f() { secret(); }\n";
    let tree = TempTree::new(&[("root/a.js", "f();\n"), ("root-other/s.js", secret)]);
    std::os::unix::fs::symlink("../root-other", tree.root().join("root/directory")).unwrap();
    std::os::unix::fs::symlink("../root-other/s.js", tree.root().join("root/link.js")).unwrap();
    let mut server = Server::start(&tree, &["--root", "root"]);
    let absolute = tree.root().join("root-other/s.js");
    for path in ["../root-other/s.js", "directory/s.js", "link.js", absolute.to_str().unwrap()] {
        let rewrite = json!({"pattern": "secret()", "to": "x()", "write": true, "paths": [path]});
        server.assert_tool_error("search", json!({"query": "call()", "paths": [path]}), "outside the root");
        server.assert_tool_error("outline", json!({"paths": [path]}), "outside the root");
        server.assert_tool_error("context", json!({"hits": format!("{path}:1")}), "outside the root");
        server.assert_tool_error("rewrite", rewrite, "outside the root");
        server.assert_tool_error("edit", build_edit_arguments(path, "secret", "x"), "outside the root");
    }
    server.assert_tool_error("edit", build_edit_arguments("directory/new.js", "", "x();"), "outside the root");
    assert!(!server.call_tool_ok("search", json!({"query": "call()", "globs": ["../**", "**"]})).contains("secret"));
    server.call_tool_ok("rewrite", json!({"pattern": "secret()", "to": "x()", "write": true}));
    assert_eq!(read_text(&tree, "root-other/s.js"), secret);
}

#[test]
fn omits_write_tools_in_read_only_mode() {
    let tree = TempTree::new(&[("a.js", "f();\n")]);
    let mut server = Server::start(&tree, &["--read-only"]);
    assert_eq!(
        server.list_tools().iter().map(|tool| format_value(&tool["name"])).collect::<Vec<_>>(),
        ["search", "outline", "context", "deps"]
    );
    let response = server.send_request_and_wait(
        "tools/call",
        json!({"name": "edit", "arguments": build_edit_arguments("a.js", "f", "g")}),
    );
    assert_eq!((&response["error"]["code"], &read_text(&tree, "a.js")[..]), (&json!(-32602), "f();\n"));
}

#[test]
fn rejects_write_to_stale_file() {
    let (before, after) = ("function f() { g(1); }\n", "function f() { g(1); h(); }\n");
    let rewrite = json!({"pattern": "g($A)", "to": "k($A)", "write": true});
    for (tool, arguments) in [
        ("search", json!({"query": "call()"})),
        ("outline", json!({})),
        ("context", json!({"hits": "./a.js:1"})),
        ("rewrite", json!({"pattern": "g($A)", "to": "k($A)"})),
    ] {
        let tree = TempTree::new(&[("a.js", before)]);
        let mut server = Server::start(&tree, &[]);
        server.call_tool_ok(tool, arguments.clone());
        tree.write_preserving_mtime("a.js", after);
        server.assert_tool_error("edit", build_edit_arguments("./a.js", "g(1)", "g(2)"), "has changed since");
        server.assert_tool_error("rewrite", rewrite.clone(), "has changed since");
        assert_eq!(read_text(&tree, "a.js"), after);

        server.call_tool_ok(tool, arguments);
        tree.write("a.js", after);
        server.call_tool_ok("edit", build_edit_arguments("a.js", "g(1)", "g(2)"));
        server.call_tool_ok("rewrite", rewrite.clone());
        server.call_tool_ok("edit", build_edit_arguments("a.js", "k(2)", "k(3)"));
        assert_eq!(read_text(&tree, "a.js"), "function f() { k(3); h(); }\n");
    }
}

#[test]
fn refreshes_hash_of_non_source_file_on_outline() {
    let tree = TempTree::new(&[("notes.txt", "a\nb\n")]);
    let mut server = Server::start(&tree, &[]);
    server.call_tool_ok("edit", build_edit_arguments("notes.txt", "a", "A"));
    tree.write("notes.txt", "A\nb\nc\n");
    server.assert_tool_error("edit", build_edit_arguments("notes.txt", "b", "B"), "outline");
    server.call_tool_ok("outline", json!({"paths": "notes.txt"}));
    server.call_tool_ok("edit", build_edit_arguments("notes.txt", "b", "B"));
    std::fs::remove_file(tree.root().join("notes.txt")).unwrap();
    server.call_tool_ok("edit", build_edit_arguments("notes.txt", "", "new\n"));
    assert_eq!(read_text(&tree, "notes.txt"), "new\n");
}

#[test]
fn detects_changed_sources_manifests_and_ignore_files() {
    let tree = TempTree::new(&[("go.mod", "module a.com/x\n"), ("a.go", "package a\nimport \"b.com/y/p\"\n")]);
    let mut server = Server::start(&tree, &[]);
    let mut count = || server.call_tool_ok("search", json!({"query": "import(origin='external')"}))[..1].to_owned();
    assert_eq!([count(), count(), count()], ["1", "1", "1"]);
    tree.write_preserving_mtime("a.go", "package a\nimport \"a.com/x/p\"\n");
    assert_eq!(count(), "0");
    tree.write_preserving_mtime("go.mod", "module c.com/z\n");
    assert_eq!(count(), "1");
    tree.write("b.go", "package a\nimport \"d.com/w\"\n");
    assert_eq!(count(), "2");
    tree.write(".ignore", "a.go\n");
    assert_eq!(count(), "1");
}

#[test]
fn aborts_cancelled_rewrite_without_writing() {
    let tree = TempTree::new(&[("a.js", "f(1);\n"), ("big.js", &"f(1, [2, 3]);\n".repeat(1_000_000))]);
    let mut server = Server::start(&tree, &[]);
    let arguments = json!({"pattern": "f($$$A)", "to": "g($$$A)", "write": true});
    let id = server.send_request("tools/call", json!({"name": "rewrite", "arguments": arguments}));
    server.send_request_and_wait("ping", json!({}));
    server.send_line(json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": id}}));
    // This search blocks until the rewrite releases the tool lock.
    assert_eq!(
        server.call_tool_ok("search", json!({"query": "call()", "paths": "a.js"})),
        "1 match • 1 file\na.js\n1: f(1);"
    );
}

#[test]
fn enriches_only_search_command_output() {
    let tree = TempTree::new(&[("src/a b.js", "function f() {\n  g();\n}\n"), ("c.js", "function h() {\n}\n")]);
    let (row, row_without_path) = ("src/a b.js:2:  g();", "2:  g();");
    let mut server = Server::start(&tree, &["--hosted"]);
    for (command, output, is_enriched) in [
        ("rg -n 'a << b; node'", row, true),
        ("LC_ALL=C /usr/bin/grep -rn g . 2>&1|head", row, true),
        ("git grep -n python", row, true),
        ("find . -name '*.js' -exec grep -Hn g {} +", row, true),
        ("(cd src; grep -n g a\\ b.js 2>c.js)", row_without_path, true),
        ("cat \"src/a b.js\" | grep -n g", row_without_path, true),
        ("tail -n 2 'src/a b.js' | grep -n g", row_without_path, false),
        ("grep -hn g 'src/a b.js' c.js", row_without_path, false),
        ("echo grep", row, false),
        ("cd src && python3.12 find.py | grep g", row, false),
        ("timeout 5 node -e 'rg'", row, false),
        ("grep g <<'END'\ng\nEND", row, false),
    ] {
        let text = server.call_tool_ok("enrich", json!({"command": command, "output": output}));
        assert_eq!(
            (text.contains("▶ src/a b.js:1-3 [fn f]"), text.is_empty()),
            (is_enriched, !is_enriched),
            "{command}"
        );
    }
}
