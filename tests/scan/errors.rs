//! Invalid rules and configurations, and files that cannot be checked.

use super::{NO_EVAL_RULE, create_project};
use crate::support::TempTree;

/// Returns the message of the error, which must have `code` and `path`.
fn expect_refusal(tree: &TempTree, code: &str, path: &str) -> String {
    let run = tree.run(&["scan"]);
    let error = &run.parse_diagnostics()[0];
    assert_eq!((run.status, &run.stdout[..], error["code"].as_str()), (2, "", Some(code)), "{}", run.stderr);
    assert!(error["path_or_url"].as_str().unwrap().ends_with(path), "{error}");
    error["message"].as_str().unwrap().to_owned()
}

#[test]
fn names_the_line_and_the_cause_of_a_bad_rule() {
    // Each rule starts on line 7 of its file.
    let cases = [
        ("language: js\nrule:\n  all:\n    - kind: number\n    - has:\n        kind: nmber", 12, "nmber"),
        ("language: js\nrule:\n  kind: number\n  regex: '('\nmessage: m", 10, "unclosed group"),
        ("language: js\nrule:\n  kind: number\n  has:\n    field: nme\n    kind: number", 11, "nme"),
        ("language: js\nrule:\n  kind: number\n  paterns: a\nmessage: m", 10, "paterns"),
        ("language: js\nrule:\n  kind: number\n  matches: absent", 10, "absent"),
        ("language: js\nrule: {kind: number}\nfix: $B\nmessage: m", 9, "`B`"),
        ("language: js\nmesage: m\nrule: {kind: number}", 8, "mesage"),
        ("language: js\nrule: {kind: number}\nseverity: fatal\nmessage: m", 9, "fatal"),
        ("language: js\nrule: {kind: number}\nfiles: ['[']", 9, "glob"),
        ("language: js\nrule: {regex: a}", 8, "kind"),
        ("language: js\nrule: a: b", 8, "mapping"),
        ("language: js\nrule: {kind: number}\nid: no-eval", 9, "also used"),
        ("message: m\nlanguage: cobol\nrule: {kind: a}", 8, "cobol"),
        ("message: m\nlanguage: dart\nrule: {kind: a}", 8, "`Dart` is not supported"),
        ("message: m\nquery: call(calee=\"a\")", 8, "calee"),
        ("message: m\nquery: call()\nfix: $B", 9, "$B"),
        ("message: m\nquery: call()\nlanguage: cobol", 9, "cobol"),
        ("language: js\nquery: call()\nrule: {kind: number}", 8, "not both"),
    ];
    for (rule, line, cause) in cases {
        let message =
            expect_refusal(&create_project(&format!("{NO_EVAL_RULE}---\n{rule}\n"), &[]), "bad_rule", "all.yml");
        assert!(message.starts_with(&format!("line {line}: ")) && message.contains(cause), "{rule}: {message}");
    }
}

#[test]
fn runs_the_other_rules_if_an_unsupported_one_is_off() {
    let tree =
        create_project(&format!("{NO_EVAL_RULE}---\nid: d\nlanguage: dart\nrule: {{kind: a}}"), &[("a.py", "eval(a)")]);
    assert_eq!(tree.run(&["scan", "--off=d"]).extract_field("rule_id"), ["no-eval"]);
    expect_refusal(&tree, "bad_rule", "all.yml");
}

#[test]
fn refuses_rules_past_the_limits() {
    let build_utils = |count, format_util: fn(usize) -> String| {
        let utils: String = (1..count).map(|index| format!("  u{index}: {}\n", format_util(index - 1))).collect();
        format!("utils:\n  u0: {{kind: number}}\n{utils}rule: {{matches: u{}}}", count - 1)
    };
    let aliases: String = (1..30).map(|index| format!("  a{index}: &a{index} [*a{0}, *a{0}]\n", index - 1)).collect();
    let cases = [
        (build_utils(2000, |index| format!("{{matches: u{index}}}")), "256 deep"),
        (build_utils(40, |index| format!("{{any: [{{matches: u{index}}}, {{matches: u{index}}}]}}")), "100000"),
        (format!("rule: {}{{kind: number}}{}", "{not: ".repeat(100), "}".repeat(100)), "limit"),
        (format!("rule: {{kind: number}}\nmetadata:\n  a0: &a0 [1]\n{aliases}"), "limit"),
        (format!("rule: {{pattern: '{}'}}", "[".repeat(20_000)), "16 KiB"),
        (
            "utils: {u: {nthChild: {position: 1, ofRule: {matches: u}}}}\nrule: {kind: number, matches: u}".into(),
            "itself",
        ),
    ];
    for (rule, cause) in cases {
        let message = expect_refusal(&create_project(&format!("language: js\n{rule}"), &[]), "bad_rule", "all.yml");
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn refuses_a_bad_configuration() {
    let cases = [
        (
            "ruleDirs: [rules]\ncustomLanguages:\n  mojo: {libraryPath: m.so}",
            "sgconfig.yml",
            "line 2: `customLanguages`",
        ),
        ("ruleDirs: [rules]\nlanguageGlobs: {cobol: ['*.c']}", "sgconfig.yml", "line 2: unknown language `cobol`"),
        ("\nruleDirs: rules", "sgconfig.yml", "line 2: "),
        ("ruleDirs: [absent]", "absent", "cannot read"),
    ];
    for (config, path, start) in cases {
        let message = expect_refusal(&create_project(NO_EVAL_RULE, &[("sgconfig.yml", config)]), "bad_config", path);
        assert!(message.starts_with(start), "{message}");
    }
    assert_eq!(TempTree::new(&[]).run(&["scan"]).extract_codes(), ["bad_config"]);
}

#[test]
fn fails_if_a_file_cannot_be_checked() {
    let tree = create_project(NO_EVAL_RULE, &[("a.py", "pass  # twenty bytes")]);
    assert_eq!(tree.run(&["scan"]).status, 0);
    let run = tree.run(&["scan", "--max-filesize", "10", "--write-baseline", "known.json"]);
    assert_eq!((run.status, run.extract_codes()), (1, vec!["file_too_large".into()]));
    assert!(!tree.root().join("known.json").exists());

    let tree = create_project("id: q\nseverity: error\nquery: call(callee=\"eval\")", &[("a.py", "def f(: eval")]);
    assert_eq!([tree.run(&["scan"]).status, tree.run(&["scan", "--warning"]).status], [1, 0]);
}

#[test]
fn refuses_a_tree_that_would_overflow_the_stack() {
    let rule = "language: js\nrule: {kind: program, has: {regex: ^x$, stopBy: {kind: number}}}";
    let nest_arrays = |depth| format!("{}x{}", "[".repeat(depth), "]".repeat(depth));
    let run = create_project(rule, &[("a.js", &nest_arrays(30_000)), ("b.js", &nest_arrays(500))]).run(&["scan"]);
    assert_eq!((run.status, run.extract_codes()), (1, vec!["too_deeply_nested".into()]));
    assert_eq!(run.extract_field("path"), ["./b.js"]);
}
