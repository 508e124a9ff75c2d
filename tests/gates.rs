//! Tests that `--fail-on` never passes on code that was not searched, or on a query that cannot match.

use crate::support::TempTree;

#[test]
fn rejects_unknown_node_kinds() {
    let tree = TempTree::new(&[("a.py", "assert f(x)\n")]);
    for args in [
        &["node(kind='assert_statment')"][..],
        &["node(kind=/statment/)"],
        &["node(kind='expression', text='x')", "--lang", "py"],
        &["or(call(), node(kind='assert_statment'))"],
        &["and(call(), not(inside(node(kind='assert_statment'))))"],
        &["node(kind!='assert_statment')"],
        &["node(kind='call_expression')"],
        &["rewrite", "node(kind='assert_statment')", "--to", ""],
    ] {
        let run = tree.run(args);
        assert_eq!((run.status, &run.stdout[..], run.extract_codes()), (2, "", vec!["bad_query".into()]), "{args:?}");
    }
    assert!(tree.run(&["node(kind='assert_statment')"]).stderr.contains(r#"did you mean \"assert_statement\""#));
    for query in ["node(kind='ERROR')", "or(node(kind='lambda'), node(kind='arrow_function'))"] {
        assert_eq!(tree.run(&[query, "--fail-on", "match"]).status, 0, "{query}");
    }
}

#[test]
fn fails_if_unsearched_code_may_contain_a_match() {
    let tree = TempTree::new(&[
        ("broken/a.py", "def f():\n  x = = eval[\n"),
        ("binary/a.js", "eval(1);\0\0\x01\x02\x03"),
        ("wide/a.js", "f\0(\0)\0"),
        ("a.pyx", "eval(1)\n"),
    ]);
    let mut paths = vec!["broken", "binary", "wide", "a.pyx", "missing"];
    #[cfg(unix)]
    {
        tree.write("linked/a.py", "");
        std::os::unix::fs::symlink("../broken", tree.root().join("linked/link")).unwrap();
        paths.push("linked");
    }
    for path in paths {
        for condition in ["match", "none"] {
            let run = tree.run(&["call(callee='eval')", "--fail-on", condition, path]);
            assert_eq!((run.status, &run.parse_diagnostics()[0]["type"]), (1, &"error".into()), "{path} {condition}");
        }
    }
    assert_eq!(tree.run(&["call(callee='eval')", "broken", "binary", "a.pyx"]).status, 0);
    tree.write("broken/b.py", "eval(1)\n");
    assert_eq!(tree.run(&["call(callee='eval')", "--fail-on", "match", "broken"]).status, 3);
}

#[test]
fn passes_if_unsearched_code_cannot_contain_a_match() {
    let tree = TempTree::new(&[("a.py", "x = = 1\n"), ("video.ts", "G@\0\0\x01\x02"), ("README.md", "eval(1)")]);
    let run = tree.run(&["call(callee='eval')", "--fail-on", "match", ".", "README.md"]);
    assert_eq!((run.status, run.extract_non_hint_codes()), (0, vec!["unknown_language".into()]));
}
