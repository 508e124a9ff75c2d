//! Baselines and fingerprints.

use super::{NO_EVAL_RULE, create_project, format_findings};
use crate::support::TempTree;

const CODE: &str = "def first():\n    eval('a' + b)\n\ndef second():\n    eval('a' + b)\n";

fn create_baseline(rules: &str, code: &str) -> TempTree {
    let tree = create_project(rules, &[("m.py", code)]);
    let run = tree.run(&["scan", "--write-baseline", "known.json"]);
    assert_eq!((run.status, &run.stdout[..]), (0, ""));
    tree
}

fn list_new_findings(tree: &TempTree) -> Vec<String> {
    let run = tree.run(&["scan", "--baseline", "known.json"]);
    assert_eq!(run.status, if run.stdout.is_empty() { 0 } else { 3 }, "{}", run.stderr);
    format_findings(&run)
}

#[test]
fn survives_a_move_reformatting_and_other_edits() {
    let tree = create_baseline(NO_EVAL_RULE, CODE);
    let fingerprints = tree.run(&["scan"]).extract_field("fingerprint");
    assert_ne!(fingerprints[0], fingerprints[1]);
    std::fs::remove_file(tree.root().join("m.py")).unwrap();
    tree.write(
        "src/new.py",
        format!("import os\n{}", CODE.replace("'a' + b", "\n\"a\"+b\n").replace("first", "renamed")),
    );
    assert!(list_new_findings(&tree).is_empty());
    assert_eq!(tree.run(&["scan"]).extract_field("fingerprint"), fingerprints);
    tree.write("a.py", "eval('a' + b)");
    assert_eq!(list_new_findings(&tree), ["a.py:1 no-eval"]);
}

#[test]
fn reports_the_new_copy() {
    let tree = create_baseline(NO_EVAL_RULE, CODE);
    tree.write("a.py", CODE);
    assert_eq!(list_new_findings(&tree), ["a.py:2 no-eval", "a.py:5 no-eval"]);
    tree.write("a.py", "");
    tree.write("m.py", format!("def zeroth():\n    eval('a' + b)\n{CODE}"));
    assert_eq!(list_new_findings(&tree), ["m.py:2 no-eval"]);
    tree.write("m.py", CODE.replacen("+ b", "+ c", 1));
    assert_eq!(list_new_findings(&tree), ["m.py:2 no-eval"]);
}

#[test]
fn survives_an_edit_inside_a_long_match() {
    let rule = "id: f\nseverity: error\nquery: def(form=\"function\")";
    let code = "def load():\n    a()\n    b()\n";
    let tree = create_baseline(rule, code);
    tree.write("m.py", code.replace("a()", "other(1)\n    more()") + &code.replace("load", "save"));
    assert_eq!(list_new_findings(&tree), ["m.py:5 f"]);
}

#[test]
fn refuses_a_missing_or_unknown_baseline() {
    let tree = create_project(NO_EVAL_RULE, &[("new.json", r#"{"version":2}"#), ("cut.json", r#"{"version":1,"#)]);
    for name in ["new.json", "cut.json", "absent.json"] {
        let run = tree.run(&["scan", "--baseline", name]);
        assert_eq!((run.status, run.extract_codes()), (2, vec!["bad_baseline".into()]));
    }
}
