//! Tests searches and rewrites of Jupyter notebooks.

use serde_json::{Value, json};

use crate::support::TempTree;

/// Formats a notebook as Jupyter does, with a Markdown cell before `code_cells`.
fn format_notebook(code_cells: &[&str]) -> String {
    let build_cell = |cell_type: &str, text: &str| {
        let source: Vec<_> = text.split_inclusive('\n').collect();
        json!({"cell_type": cell_type, "metadata": {}, "outputs": [{"text": "f(0)"}], "source": source})
    };
    let cells = code_cells.iter().map(|code| build_cell("code", code));
    let cells: Value = std::iter::once(build_cell("markdown", "f(0)")).chain(cells).collect();
    format!("{:#}\n", json!({"cells": cells, "metadata": {"kernelspec": {"language": "python"}}, "nbformat": 4}))
}

fn rewrite_notebook(text: &str, template: &str) -> String {
    let tree = TempTree::new(&[("a.ipynb", text)]);
    let run = tree.run(&["rewrite", "-p", "f($A)", "--to", template, "--write"]);
    assert_eq!(run.status, 0, "{template}: {}", run.stderr);
    std::fs::read_to_string(tree.root().join("a.ipynb")).unwrap()
}

#[test]
fn reports_cell_and_position_within_cell() {
    let notebook = format_notebook(&[
        "%matplotlib inline\nfrom u import g as f\n!echo it's \\\n  f(0)\nf?",
        "%%bash\nf(0)",
        "",
        "%%time\ndef h():\n    !ls\n    a = !ls\n    return (\"é\"\n      % f(1))",
        "s = \"\"\"\n%a \"\"\"; f(2)",
    ]);
    for text in [format!("\u{feff}{}", notebook.replace('\n', "\r\n")), notebook] {
        let tree = TempTree::new(&[("a.ipynb", &text)]);
        for query in ["call(target=\"u.g\")", "pattern(\"f($A)\")", "call(target=\"u.g\")"] {
            let run = tree.run(&[query, "--lang", "python"]);
            assert_eq!(run.stderr, "");
            let fields = ["cell", "start_line", "start_col"].map(|field| run.extract_field(field));
            assert_eq!(fields, [["5", "6"], ["6", "2"], ["9", "9"]]);
            let record = &run.parse_records()[1];
            let [start, end] = ["start_byte", "end_byte"].map(|field| record[field].as_u64().unwrap() as usize);
            assert_eq!((&text[start..end], &record["excerpt"]), ("f(2)", &json!("s = \"\"\"\n%a \"\"\"; f(2)")));
        }
        let outline = tree.run(&["outline"]);
        assert_eq!(["name", "cell", "start_line"].map(|field| outline.extract_field(field).remove(0)), ["h", "5", "2"]);
        let text_output = tree.run(&["-p", "f(2)", "--format", "text"]).stdout;
        assert_eq!(text_output, "./a.ipynb\ncell 6\n1-s = \"\"\"\n2:%a \"\"\"; f(2)\n");
    }
}

#[test]
fn omits_cell_outside_notebooks() {
    let tree = TempTree::new(&[("a.ipynb", &format_notebook(&["f(1)"])), ("b.py", "f(1)\n")]);
    assert_eq!(tree.run(&["call()"]).extract_field("cell"), ["2", "-"]);
    assert_eq!(tree.search_field("call()", "cell"), ["2", "null"]);
}

#[test]
fn reports_notebook_that_cannot_be_searched() {
    let notebook = format_notebook(&["save(1)"]);
    for (text, code) in
        [(&notebook[..notebook.len() - 9], "syntax_error"), (&notebook.replace("python", "R"), "unknown_language")]
    {
        let tree = TempTree::new(&[("a.ipynb", text)]);
        assert_eq!(tree.run(&["call(callee=\"save\")"]).extract_non_hint_codes(), [code]);
        assert_eq!(tree.search_field("call(callee=\"other\")", "text"), [""; 0]);
    }
}

#[test]
fn rewrites_cells_as_jupyter_would_store_them() {
    let cells = ["f(\"é\\n\")\n%echo f(0)\nif a:\n    f(2)\n    b", "c\nf(3)", "f(4)\nd"];
    let cases = [
        (
            "g($A, \"\\\\\")",
            [
                "g(\"é\\n\", \"\\\\\")\n%echo f(0)\nif a:\n    g(2, \"\\\\\")\n    b",
                "c\ng(3, \"\\\\\")",
                "g(4, \"\\\\\")\nd",
            ],
        ),
        (
            "g()\nh($A)",
            ["g()\nh(\"é\\n\")\n%echo f(0)\nif a:\n    g()\n    h(2)\n    b", "c\ng()\nh(3)", "g()\nh(4)\nd"],
        ),
        ("", ["%echo f(0)\nif a:\n    b", "c", "d"]),
    ];
    for (template, expected) in cases {
        for line_ending in ["\n", "\r\n"] {
            let [before, after] = [cells, expected].map(|cells| format_notebook(&cells).replace('\n', line_ending));
            assert_eq!(rewrite_notebook(&before, template), after, "{template}");
        }
    }
}

#[test]
fn preserves_escapes_and_string_sources() {
    let notebook = r#"{"cells":[{"cell_type":"code","source":"'\ud83d\ude00\/'; f('\u00e9')\r\nf(1)"}]}"#;
    assert_eq!(rewrite_notebook(notebook, "g($A)"), notebook.replace("f(", "g("));
}
