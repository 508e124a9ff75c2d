//! Tests of `--encoding`, and of files whose parse depends on an undeclared encoding.

use crate::support::{TempTree, format_value};

/// Shift_JIS. The second byte of 表 is 0x5C, a backslash in ASCII.
const SHIFT_JIS_PYTHON: &[u8] = b"def \x95\x5c\x8e\xa6(a):\r\n    f(\"\x95\x5c\", a)  # \x87\x9a\r\n";

#[test]
fn searches_and_outlines_in_the_specified_encoding() {
    let tree = TempTree::new(&[("bom.py", "\u{feff}f('表')\n")]);
    tree.write("a.py", SHIFT_JIS_PYTHON);
    // Later runs use the cache, in which the two encodings must not share entries.
    for _ in 0..3 {
        let run = tree.run(&["call(arg=/表/)", "--encoding", "sjis"]);
        assert_eq!((run.extract_field("path"), &run.stderr[..]), (vec!["./a.py".into(), "./bom.py".into()], ""));
        let record = &run.parse_records()[0];
        assert_eq!(
            (&record["start_byte"], &record["end_byte"], &record["end_col"]),
            (&18.into(), &28.into(), &14.into())
        );
        assert_eq!(tree.run(&["call(arg=/表/)"]).extract_field("path"), ["./bom.py"]);
    }
    assert_eq!(tree.run(&["outline", "--encoding", "Shift_JIS"]).extract_field("name"), ["表示"]);
    for label in ["klingon", "iso-2022-jp"] {
        assert_eq!(tree.run(&["call()", "--encoding", label]).status, 2);
    }
}

#[test]
fn writes_in_the_specified_encoding_or_refuses() {
    let tree = TempTree::new(&[]);
    let rewrite = |original: &[u8], label: &str, template: &str| {
        tree.write("a.py", original);
        let run = tree.run(&["rewrite", "-p", "f($A, $B)", "--to", template, "--write", "--encoding", label]);
        (run.extract_codes().join(" "), std::fs::read(tree.root().join("a.py")).unwrap())
    };
    // The comment's character has two encodings, and keeps the one that the encoder would not choose.
    let expected = b"def \x95\x5c\x8e\xa6(a):\r\n    g(a, '\x83\x5c', \"\x95\x5c\")  # \x87\x9a\r\n";
    assert_eq!(rewrite(SHIFT_JIS_PYTHON, "shift_jis", "g($B, 'ソ', $A)"), (String::new(), expected.into()));
    assert_eq!(rewrite(b"f(1, 2)\n", "latin1", "f($A, $B, '\u{e9}')").1, b"f(1, 2, '\xe9')\n");
    assert_eq!(rewrite(b"f\0(\0a\0,\0b\0)\0", "utf-16le", "f($B,$A)").1, b"f\0(\0b\0,\0a\0)\0");
    for template in ["g($A, $B, 'é')", "g($A, $B, '¥')"] {
        assert_eq!(rewrite(SHIFT_JIS_PYTHON, "shift_jis", template), ("encoding".into(), SHIFT_JIS_PYTHON.into()));
    }
    let malformed = b"f('\x95 ', 2)\n";
    assert_eq!(rewrite(malformed, "shift_jis", "f($B, $A)"), ("ambiguous_encoding".into(), malformed.into()));
}

#[test]
fn reports_undeclared_bytes_that_change_the_parse() {
    let cases: &[(&str, &[u8], &str)] = &[
        #[cfg(feature = "all-languages")]
        ("a.c", b"void m() {\n  // \x95\x5c\r\n  hidden(1);\n}\n", "shift_jis"),
        ("a.py", b"\nx = '\xb3\x5c'; hidden(1) # '\n", "big5"),
        ("a.js", b"\nx = `\x83\x60`; hidden(1); y = `\x83\x60`;\n", "gbk"),
    ];
    for &(name, bytes, label) in cases {
        let tree = TempTree::new(&[]);
        tree.write(name, bytes);
        for _ in 0..3 {
            let run = tree.run(&["call(callee='hidden')"]);
            assert_eq!((run.status, &run.extract_codes()[0][..]), (0, "ambiguous_encoding"), "{name}");
            assert!(run.stderr.contains("line 2") && run.stderr.contains("--encoding"), "{}", run.stderr);
        }
        assert_eq!(tree.run(&["call(callee='hidden')", "--fail-on", "none"]).status, 1);
        assert_eq!(tree.run(&["rewrite", "-p", "hidden($A)", "--to", "g($A)"]).status, 1);
        assert_eq!(tree.run(&["call(callee='absent')"]).extract_non_hint_codes(), [""; 0]);
        let declared = tree.run(&["call(callee='hidden')", "--count", "--encoding", label]);
        assert_eq!((&declared.stdout[..], &declared.stderr[..]), ("1\n", ""));
    }
}

#[test]
fn accepts_undeclared_bytes_that_cannot_change_the_parse() {
    let cases: [&[u8]; 6] = [
        b"# caf\xe9\nf(1)\n",
        b"f('caf\xe9\\n')\n",
        b"f('caf\xe9\\'s')\n",
        b"f('[caf\xe9]|\xe9{')\n",
        b"# \x95\x5c\nf(1)\n",
        b"f('\x95\x5c\x8e\xa6')\n",
    ];
    let tree = TempTree::new(&[]);
    cases.iter().enumerate().for_each(|(index, bytes)| tree.write(format!("{index}.py"), bytes));
    assert_eq!(tree.search_field("call(callee='f')", "path").len(), cases.len());
}

#[test]
fn reports_undeclared_bytes_that_a_non_ascii_query_may_match() {
    let tree = TempTree::new(&[]);
    tree.write("comment.py", b"f(1)  # caf\xe9\n");
    tree.write("other.py", b"g('caf\xe9')\n");
    tree.write("string.py", b"f('caf\xe9')\n");
    // Only a file with a stable fingerprint is skipped by its cached words.
    std::thread::sleep(std::time::Duration::from_millis(150));
    let list_reported_paths = |query: &str| {
        let diagnostics = tree.run(&[query]).parse_diagnostics();
        let warnings = diagnostics.iter().filter(|diagnostic| diagnostic["code"] == "ambiguous_encoding");
        warnings.map(|warning| format_value(&warning["path_or_url"])).collect::<Vec<_>>()
    };
    for _ in 0..3 {
        assert_eq!(list_reported_paths("pattern('f(\"café\")')"), ["./string.py"]);
        assert_eq!(list_reported_paths("call(callee='café')"), ["./other.py", "./string.py"]);
    }
    assert_eq!(list_reported_paths("node(kind='comment', text=/café/)")[0], "./comment.py");
    let arguments = serde_json::json!({"query": "call(arg=/café/)", "encoding": "latin1"});
    let response = crate::mcp_client::Server::start(&tree, &[]).call_tool_ok("search", arguments);
    assert!(response.contains("f('café')") && !response.contains("not UTF-8"), "{response}");
}

#[test]
fn counts_vimgrep_columns_in_bytes() {
    let tree = TempTree::new(&[("a.py", "\u{feff}s = 'é😀'; f(1)\r\n")]);
    assert_eq!(tree.run(&["call()", "--format", "vimgrep"]).stdout, "./a.py:1:15:s = 'é😀'; f(1)\n");
}
