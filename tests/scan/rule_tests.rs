//! `ast-find test`.

use super::{NO_EVAL_RULE, create_project, read_file};

const SNAPSHOT_PATH: &str = "tests/__snapshots__/no-eval-snapshot.yml";

#[test]
fn reports_each_kind_of_failure() {
    let test = "id: no-eval\nvalid: [a, eval(1)]\ninvalid: [b, eval(2)]";
    let tree = create_project(NO_EVAL_RULE, &[("tests/a.yml", test), ("tests/b.yml", "id: absent")]);
    let run = tree.run(&["test"]);
    let causes =
        ["failures.0.cause", "failures.1.cause", "failures.2.cause"].map(|field| run.extract_field(field).concat());
    assert_eq!((run.status, causes.join(" ")), (3, "noisy missing no_snapshot".into()));
    assert!(run.stderr.contains("`absent` does not exist"));
}

#[test]
fn writes_and_compares_snapshots() {
    let tree =
        create_project(&format!("{NO_EVAL_RULE}fix: f($A)"), &[("tests/a.yml", "id: no-eval\ninvalid: [x = eval(1)]")]);
    assert_eq!(
        [&["test"][..], &["test", "--skip-snapshot-tests"], &["test", "-U"], &["test"]]
            .map(|args| tree.run(args).status),
        [3, 0, 0, 0]
    );
    let expected = "id: no-eval\nsnapshots:\n  x = eval(1):\n    fixed: x = f(1)\n    labels:\n    - source: eval(1)\n      \
                    style: primary\n      start: 4\n      end: 11\n";
    assert_eq!(read_file(&tree, SNAPSHOT_PATH), expected);
    tree.write("rules/all.yml", format!("{NO_EVAL_RULE}fix: g($A)"));
    assert_eq!(tree.run(&["test"]).extract_field("failures.0.cause"), ["wrong_snapshot"]);
}

#[test]
fn tests_a_query_without_a_language() {
    let rule = "id: no-eval\nquery: call(target=\"os.system\")\nfix: run($ARGS)";
    let test = "id: no-eval\nvalid: [system(a)]\ninvalid: [\"from os import system\\nsystem(a)\"]";
    let tree = create_project(rule, &[("tests/a.yml", test)]);
    assert_eq!(tree.run(&["test", "-U"]).status, 0);
    assert!(read_file(&tree, SNAPSHOT_PATH).contains("run(a)"));
}

#[test]
fn writes_no_snapshot_outside_its_directory() {
    let tree =
        create_project(&NO_EVAL_RULE.replace("no-eval", "../x"), &[("tests/a.yml", "id: ../x\ninvalid: [eval(1)]")]);
    let run = tree.run(&["test", "-U"]);
    assert_eq!((run.status, run.extract_codes()), (2, vec!["bad_rule".into()]));
}
