//! The output formats of `scan`.

use serde_json::{Value, json};

use super::{NO_EVAL_RULE, create_project};

#[test]
fn prints_a_match_record_with_the_fields_of_its_rule() {
    let tree = create_project(NO_EVAL_RULE, &[("a.py", "class A:\n    def f(): eval(é)\n")]);
    let mut finding = tree.run(&["scan"]).parse_records().remove(0);
    let mut expected = tree.run(&["-p", "eval($A)"]).parse_records().remove(0);
    for (field, value) in
        [("type", "finding"), ("kind", "node"), ("rule_id", "no-eval"), ("severity", "error"), ("message", "eval of é")]
    {
        expected[field] = value.into();
    }
    assert_eq!(finding.as_object_mut().unwrap().remove("fingerprint").unwrap().as_str().unwrap().len(), 32);
    expected["chunk_id"] = finding["chunk_id"].clone();
    assert_eq!(finding, expected);
    assert_eq!(
        tree.run(&["scan", "--fields", "scope,capture.A"]).stdout,
        "{\"scope\":\"A.f\",\"capture\":{\"A\":\"é\"}}\n"
    );
}

#[test]
fn prints_the_json_of_ast_grep() {
    let tree = create_project(&format!("{NO_EVAL_RULE}fix: f($A)"), &[("a.py", "\u{feff}é = eval(\r\nb) \r\n")]);
    let build_range = |start: [u32; 3], end: [u32; 3]| {
        let [start_position, end_position] =
            [start, end].map(|[_, line, column]| json!({"line": line, "column": column}));
        json!({"byteOffset": {"start": start[0], "end": end[0]}, "start": start_position, "end": end_position})
    };
    let range = build_range([8, 0, 5], [17, 1, 2]);
    let expected = json!({
        "text": "eval(\r\nb)", "range": range, "file": "a.py", "lines": "\u{feff}é = eval(\r\nb) \r",
        "charCount": {"leading": 5, "trailing": 2}, "replacement": "f(b)", "replacementOffsets": {"start": 8, "end": 17},
        "language": "Python",
        "metaVariables": {"single": {"A": {"text": "b", "range": build_range([15, 1, 0], [16, 1, 1])}}, "multi": {}, "transformed": {}},
        "ruleId": "no-eval", "severity": "error", "note": null, "message": "eval of b",
        "labels": [{"text": "eval(\r\nb)", "range": range, "style": "primary"}],
    });
    assert_eq!(tree.run(&["scan", "--json=stream"]).stdout, format!("{expected}\n"));
    tree.write("b.py", "eval(a); eval(b)");
    let records = tree.run(&["scan", "--json=stream"]).parse_records();
    for flag in ["--json", "--json=compact"] {
        assert_eq!(serde_json::from_str::<Vec<Value>>(&tree.run(&["scan", flag]).stdout).unwrap(), records);
        assert_eq!(tree.run(&["scan", flag, "--off"]).stdout, "[]\n");
    }
}

#[test]
fn keeps_source_text_as_text() {
    let tree = create_project(NO_EVAL_RULE, &[("a, b.py", "eval('''%\n::error::\x1b[2J [a](b) {0}''')")]);
    let print_format = |format| tree.run(&["scan", "--format", format]).stdout;
    let annotation =
        "::error file=a%2C b.py,line=1,endLine=2,title=no-eval::eval of '''%25%0A::error::\\u{1b}[2J [a](b) {0}'''\n";
    assert_eq!(print_format("github"), annotation);
    assert!(print_format("text").lines().all(|line| !line.contains('\x1b') && !line.trim_start().starts_with("::")));
    let result = &serde_json::from_str::<Value>(&print_format("sarif")).unwrap()["runs"][0]["results"][0];
    assert_eq!(result["message"]["text"], "eval of '''%\n::error::\x1b\\[2J \\[a\\](b) {{0}}'''");
    assert_eq!(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "a%2C%20b.py");
}

#[test]
fn records_an_incomplete_scan_in_sarif() {
    let run = create_project(NO_EVAL_RULE, &[]).run(&["scan", "--format", "sarif", "absent.py"]);
    let log = &serde_json::from_str::<Value>(&run.stdout).unwrap()["runs"][0];
    assert_eq!(
        (run.status, &log["results"], &log["invocations"][0]["executionSuccessful"]),
        (1, &json!([]), &json!(false))
    );
}

#[test]
fn aligns_carets_with_wide_characters_and_tabs() {
    let tree = create_project(&format!("{NO_EVAL_RULE}note: Parse it."), &[("a.py", "if x:\n\t漢 = eval(a)\n")]);
    let expected =
        "a.py:2:6: error[no-eval]: eval of a\n    2 |     漢 = eval(a)\n      |          ^^^^^^^\n      = Parse it.\n";
    assert_eq!(tree.run(&["scan", "--format", "text"]).stdout, expected);
}
