//! Tests block matching and replacement.

use ast_find_edit::{apply_blocks, read_patch};
use ast_find_source::{ClosestMatch, Code};

use crate::{apply_patch, build_aider_patch, build_json_patch, describe_outcome};

/// Asserts each `[file, SEARCH, REPLACE, expected outcome]` row for every patch format in `formats`.
fn assert_outcomes(formats: &[fn(&str, &str) -> String], rows: &[[&str; 4]]) {
    let mut failures = Vec::new();
    for (patch, file, expected) in
        rows.iter().flat_map(|row| formats.iter().map(|build_patch| (build_patch(row[1], row[2]), row[0], row[3])))
    {
        let actual = describe_outcome(file, &patch);
        if actual != expected {
            failures.push(format!("{file:?} with {patch:?} returned {actual:?}, expected {expected:?}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn rejects_missing_ambiguous_and_invalid_matches() {
    assert_outcomes(
        &[build_aider_patch, build_json_patch],
        &[
            ["if (a) {\n  keep();\n}", "if (a) {\n  other();\n}", "x", "no_match"],
            ["n++\nn++", "n++", "n--", "ambiguous_match [1, 2]"],
            ["a\nx=1\na\nx=1\nb\nx=1", "x=1", "x=2", "ambiguous_match [2, 4, 6]"],
            ["a  = 1\na =  1", "a = 1", "a = 2", "ambiguous_match [1, 2]"],
            ["a\na\na\n", "a\na", "b", "ambiguous_match [1, 2]"],
            ["f()\nif a:\n  f()\n", "f()", "g()", "ambiguous_match [1, 3]"],
            ["max = 10", "x = 1", "x = 2", "splits_token"],
            ["x = 1.5", "x = 1", "x = 2", "splits_token"],
            ["x == 1", "x =", "y =", "splits_token"],
            ["größe = 1", "e = 1", "e = 2", "splits_token"],
            ["  if (a) return;\n", "    return;", "    log();\n    return;", "no_match"],
            ["    # f(5)\n    f(10)\n", "    f(5)", "    f(30)", "no_match"],
            ["a = b c", "a = bc", "x", "no_match"],
            ["a\n", "a", "a", "no_change"],
            ["a\n", "", "b", "file_exists"],
            ["\0\0\x01a\n", "a", "b", "not_text"],
        ],
    );
    assert_outcomes(&[build_aider_patch], &[["# a = 1 here\na  = 1\n", "a = 1", "a = 2", "ambiguous_match [1, 2]"]]);
}

#[test]
fn replaces_exact_matches_literally() {
    assert_outcomes(
        &[build_aider_patch, build_json_patch],
        &[
            ["t = 1", "t = 1", "t = \"$&-$$\"", "exact: t = \"$&-$$\""],
            ["max = 10\nx = 1\n", "x = 1", "x = 2", "exact: max = 10\nx = 2\n"],
            ["f(a, b);\n", "a, b", "b, a", "exact: f(b, a);\n"],
            ["a\r\nb\nc\n", "b", "B", "exact: a\r\nB\nc\n"],
            ["a\r\nb\nc\r\n", "a\nb\nc", "A\nB\nC", "exact: A\r\nB\nC\r\n"],
            ["\u{feff}a\r\nb", "b", "b\nc", "exact: \u{feff}a\r\nb\r\nc"],
            ["a\rb\r", "a", "a\nx", "exact: a\rx\rb\r"],
            ["这是中文\n", "中文", "汉字", "exact: 这是汉字\n"],
        ],
    );
    assert_outcomes(
        &[build_aider_patch],
        &[
            ["a\nb\nc\n", "b", "", "exact: a\nc\n"],
            ["a\nb", "b", "", "exact: a"],
            ["x = 1 + y\nx = 1\n", "x = 1", "x = 2", "exact: x = 1 + y\nx = 2\n"],
            ["", "", "a", "exact: a\n"],
        ],
    );
    assert_outcomes(
        &[build_json_patch],
        &[
            ["def f():\n    a()\n", "a()", "a()\n    b()", "exact: def f():\n    a()\n    b()\n"],
            ["def f():\n    a()\n", "a()", "a()\n\nb()", "exact: def f():\n    a()\n\nb()\n"],
            ["if a:\n    b\n", "b", "b\nelse:\n    c", "exact: if a:\n    b\nelse:\n    c\n"],
        ],
    );
}

#[test]
fn corrects_drift_in_replacement() {
    assert_outcomes(
        &[build_aider_patch, build_json_patch],
        &[
            ["s = \"a—b\"\nk = 1 \nj = 2", "k = 1\nj = 2", "k = 3\nj = 4", "trimmed_lines: s = \"a—b\"\nk = 3\nj = 4"],
            ["k = 1 \nj = 2\n", "k = 1\nj = 2", "k = 1\nj = 4", "trimmed_lines: k = 1 \nj = 4\n"],
            ["def f():\n\ta()\n\tb()", "a()\nb()", "a()\nc()", "indentation: def f():\n\ta()\n\tc()"],
            ["def f():\n    a()\n    b()", "a()\nb()", "a()\nc()", "indentation: def f():\n    a()\n    c()"],
            ["f:\n    a()\n", "a()", "a()\nb()", "indentation: f:\n    a()\n    b()\n"],
            ["f:\n\ta()\n", "a()", "if x:\n    a()", "indentation: f:\n\tif x:\n\t\ta()\n"],
            [
                "f:\n\tif a:\n\t\tb\n",
                "  if a:\n    b",
                "  if a:\n    if c:\n      b",
                "indentation: f:\n\tif a:\n\t\tif c:\n\t\t\tb\n",
            ],
            ["a\nb\n", "    a\n    b", "    a\n    if c:\n        b", "indentation: a\nif c:\n    b\n"],
            ["f:\n  if a:\n    b\n  c\n", "if a:\nb\nc", "if a:\nB\nc", "indentation: f:\n  if a:\n    B\n  c\n"],
            ["a   = f(1,  2)\n", "a = f(1, 2)", "a = g(1, 2)", "whitespace: a   = g(1,  2)\n"],
            [
                "function f() {\n  a();\n}\nx();\nif (q) {\n}",
                "function f() {\n\n  a();\n}",
                "function f() {\n  b();\n}",
                "blank_lines: function f() {\n  b();\n}\nx();\nif (q) {\n}",
            ],
            ["a\n\nb\n", "a\nb", "a\nc", "blank_lines: a\n\nc\n"],
            ["a\n\nb\n", "a\nb", "a\n\nc", "blank_lines: a\n\nc\n"],
            ["f(\"a-b\")\n", "f(“a–b”)", "f(“a–b”, “c”)", "typography: f(\"a-b\", \"c\")\n"],
            ["it’s\u{a0}a—b\n", "it's a-b", "it's a-c", "typography: it’s\u{a0}a—c\n"],
            ["a();\nb();", "a();\\nb();", "a();\\nc();", "escapes: a();\nc();"],
            ["p(\"a\")\n", r#"p(\"a\")"#, r#"p(\"b\n\")"#, "escapes: p(\"b\\n\")\n"],
            ["p(\"a\\n\")\n", r#"p(\"a\\n\")"#, r#"p(\"b\\n\")"#, "escapes: p(\"b\\n\")\n"],
        ],
    );
    assert_outcomes(&[build_aider_patch], &[["f:\n  a\n  b\n", "a", "", "indentation: f:\n  b\n"]]);
    assert_outcomes(
        &[build_json_patch],
        &[["f:\n  a \n  b\n", "a\n  b", "a\n  c\n  d", "indentation: f:\n  a \n  c\n  d\n"]],
    );
}

#[test]
fn preserves_file_encoding() {
    let apply_to_bytes = |file: &[u8], search, replace| {
        apply_patch(file, &build_aider_patch(search, replace))
            .map(|applied| applied.spliced.into_bytes())
            .map_err(|error| error.code)
    };
    assert_eq!(apply_to_bytes(b"caf\xe9\nb\n", "b", "c"), Ok(b"caf\xe9\nc\n".into()));
    assert_eq!(apply_to_bytes(b"caf\xe9\nb\n", "b", "é"), Err(Code::Encoding));
    assert_eq!(apply_to_bytes(b"caf\xe9 = 1\n", "café = 1", "thé = 1"), Ok(b"th\xe9 = 1\n".into()));
    assert_eq!(apply_to_bytes(b"caf\xe9 = 1\n", "caf\u{fffd} = 1", "caf\u{fffd} = 2"), Ok(b"caf\xe9 = 2\n".into()));
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    assert_eq!(apply_to_bytes(&utf16("\u{feff}😀\r\nb\r\n"), "b", "é\nc"), Ok(utf16("\u{feff}😀\r\né\r\nc\r\n")));
}

#[test]
fn matches_blocks_against_original_in_any_order() {
    assert_eq!(describe_outcome("a\nb", &(build_aider_patch("b", "a") + &build_aider_patch("a", "b"))), "exact: b\na");
    assert_eq!(describe_outcome("x\na\nb", &(build_aider_patch("b", "") + &build_aider_patch("a", ""))), "exact: x");
    assert_eq!(
        describe_outcome("a\nb\nc\n", &(build_aider_patch("a\nb", "x") + &build_aider_patch("b\nc", "y"))),
        "overlap [1, 2]"
    );
    let replace_all_patch = r#"{"path": "f", "oldText": "a", "newText": "b", "replaceAll": true}"#;
    assert_eq!(describe_outcome("a(a, max)\n  a\n", replace_all_patch), "exact: b(b, max)\n  b\n");

    let blocks = read_patch(
        (build_aider_patch("x", "1") + &build_aider_patch("a", "2") + &build_aider_patch("y", "3")).as_bytes(),
    )
    .unwrap();
    let errors = apply_blocks(Some(b"a\n"), &blocks).unwrap_err();
    assert_eq!(errors.iter().map(|error| error.details.as_ref()?.block).collect::<Vec<_>>(), [Some(1), Some(3)]);
    assert_eq!(apply_blocks(None, &blocks).unwrap_err()[0].code, Code::FileNotFound);
    let created = apply_blocks(None, &read_patch(build_aider_patch("", "a").as_bytes()).unwrap()).unwrap();
    assert_eq!(created.spliced.bytes(), b"a\n");
}

#[test]
fn reports_closest_text_on_no_match() {
    let file: String = (0..5000).map(|n| format!("if (a{n}) {{\n  keep();\n}}\n")).collect();
    let error = apply_patch(file, &build_aider_patch("if (a4000) {\n  other();\n}", "x")).unwrap_err();
    let text = "if (a4000) {\n  keep();\n}".to_owned();
    assert!(error.message.ends_with(&text));
    assert_eq!(
        error.details.as_ref().unwrap().closest,
        Some(ClosestMatch { start_line: 12001, end_line: 12003, text })
    );
}
