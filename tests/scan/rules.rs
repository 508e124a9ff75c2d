//! What rules match, in which files, and with which cache.

use super::{NO_EVAL_RULE, create_project, format_findings, scan_tree};

#[test]
fn prefilter_admits_matches_that_lack_parts_of_their_rule() {
    let cases = [
        ("rule: {pattern: {context: 'absent(1)', strictness: signature}}", "f(2)"),
        ("rule: {pattern: {context: 'const a = 1', strictness: ast}}", "let a = 1"),
        ("rule: {kind: number, not: {regex: absent}}", "1"),
        ("rule: {any: [{pattern: absent()}, {kind: number}]}", "1"),
        ("rule: {kind: number, inside: {pattern: outer($$$), stopBy: end}}", "outer([1])"),
        ("rule: {kind: number, follows: {regex: before, stopBy: end}}", "[before, 1]"),
        ("rule: {kind: number, inside: {kind: array, stopBy: {regex: absent}}}", "[1]"),
        ("rule: {any: [{pattern: f($A)}, {pattern: g($B)}]}\nconstraints: {A: {regex: absent}}", "g(1)"),
        ("rule: {pattern: f($$$A)}\nconstraints: {A: {regex: absent}}", "f(1)"),
        ("rule: {kind: identifier, regex: '(?i)^token(absent)?$'}", "TOKEN"),
        ("utils: {u: {any: [{regex: ^leaf$}, {has: {matches: u}}]}}\nrule: {kind: array, matches: u}", "[f(leaf)]"),
        ("rule: {kind: string_fragment, regex: ^word$}", r"'\nword'"),
        ("rule: {kind: identifier, regex: ord$}", "word"),
        ("rule: {kind: ERROR}", "f(1) }"),
    ];
    for (rule, code) in cases {
        let tree = create_project(&format!("id: r\nlanguage: js\n{rule}"), &[("a.js", code)]);
        assert_eq!(scan_tree(&tree, &[]), ["a.js:1 r"], "{rule}");
    }
}

#[test]
fn parses_no_file_that_lacks_a_keyword_or_a_whole_identifier() {
    let rules = format!("{NO_EVAL_RULE}---\nid: f\nlanguage: python\nrule: {{kind: finally_clause}}");
    let tree = create_project(&rules, &[("a.py", "a = medieval(evaluate(1))"), ("b.py", "try: a\nfinally: b")]);
    assert_eq!(tree.run(&["scan", "--stats"]).parse_diagnostics()[0]["parsed"], 1);
    assert_eq!(scan_tree(&tree, &[]), ["b.py:2 f"]);
}

#[test]
fn uses_global_utilities_with_arguments() {
    let rule = "id: r\nlanguage: js\nrule: {kind: call_expression, matches: {calls: {NAME: {regex: ^run$}}}}";
    let util = "id: calls\nlanguage: js\narguments: [NAME]\nrule: {has: {field: function, matches: NAME}}";
    let tree = create_project(rule, &[("a.js", "stop()\nrun()"), ("utils/u.yml", util)]);
    tree.write("sgconfig.yml", "ruleDirs: [rules]\nutilDirs: [utils]");
    assert_eq!(scan_tree(&tree, &[]), ["a.js:2 r"]);
    tree.write("utils/u.yml", util.replace("function", "arguments"));
    assert!(scan_tree(&tree, &[]).is_empty());
}

#[test]
fn selects_the_files_that_ast_grep_selects() {
    let rules = format!("{NO_EVAL_RULE}ignores: ['vendor/**']");
    let names = [".a.py", ".hidden/a.py", ".kept/a.py", "a.bzl", "a.txt", "ignored.py", "rg.py", "vendor/a.py"];
    let tree = create_project(&rules, &names.map(|name| (name, "eval(x)")));
    tree.write(".gitignore", "ignored.py\n!.kept");
    tree.write(".rgignore", "rg.py");
    let list_paths = |args| Vec::from_iter(scan_tree(&tree, args).iter().map(|it| it.replace(":1 no-eval", "")));
    assert_eq!(list_paths(&[]), [".a.py", "a.bzl", "ignored.py", "rg.py"]);
    tree.write(".git/HEAD", "");
    assert_eq!(list_paths(&[]), [".a.py", ".kept/a.py", "a.bzl", "rg.py"]);
    assert_eq!(list_paths(&["--hidden"]), [".a.py", ".hidden/a.py", ".kept/a.py", "a.bzl", "rg.py"]);
    assert_eq!(list_paths(&["vendor/a.py", "a.txt", "ignored.py"]), ["ignored.py"]);
    tree.write("sgconfig.yml", "ruleDirs: [rules]\nlanguageGlobs: {python: ['*.txt']}\nnoIgnore: [vcs]");
    assert_eq!(list_paths(&[]), [".a.py", "a.bzl", "a.txt", "ignored.py", "rg.py"]);
}

#[cfg(feature = "all-languages")]
#[test]
fn matches_embedded_code_and_php() {
    let rules = "id: js\nlanguage: js\nrule: {pattern: alert($A)}\n---\nid: css\nlanguage: css\nrule: {kind: important}\n\
                 ---\nid: php\nlanguage: php\nrule: {pattern: var_dump($A)}";
    let page = "<p>alert(0)</p>\n<script>alert(1)</script>\n<script lang=ts>alert(2)</script>";
    let files = [("a.html", page), ("b.js", "css`a { b: c !important }`"), ("c.php", "<?php\nvar_dump($a);")];
    let tree = create_project(rules, &files);
    assert_eq!(scan_tree(&tree, &[]), ["a.html:2 js", "c.php:2 php"]);
    let injection = "{hostLanguage: js, rule: {pattern: 'css`$CONTENT`'}, injected: css}";
    tree.write("sgconfig.yml", format!("ruleDirs: [rules]\nlanguageInjections: [{injection}]"));
    assert_eq!(scan_tree(&tree, &[]), ["a.html:2 js", "b.js:1 css", "c.php:2 php"]);
}

#[test]
fn applies_suppression_comments() {
    let code = "import os\neval(a)  # ast-grep-ignore\n# ast-find-ignore: other, no-eval because\neval(b)\n\
                eval(c)  # ast-grep-ignore: other\neval('# ast-grep-ignore')\n";
    let files = [("a.py", code), ("b.py", "# ast-grep-ignore\n\neval(a)\n"), ("c.py", "pass  # ast-find-ignore")];
    let tree = create_project(NO_EVAL_RULE, &files);
    let expected = ["a.py:5 no-eval", "a.py:5 unused-suppression", "a.py:6 no-eval", "c.py:1 unused-suppression"];
    assert_eq!(scan_tree(&tree, &[]), expected);
    assert_eq!(scan_tree(&tree, &["--filter", "eval"]), ["a.py:5 no-eval", "a.py:6 no-eval"]);
    assert_eq!(scan_tree(&tree, &["--error=no-suppress-all", "b.py"]), ["b.py:1 no-suppress-all"]);
}

#[test]
fn overrides_severities() {
    let tree = create_project(NO_EVAL_RULE, &[("a.py", "eval(a)")]);
    let cases: [(&[&str], _, &[&str]); 5] = [
        (&[], 3, &["error"]),
        (&["--warning"], 0, &["warning"]),
        (&["--off", "--info=no-eval"], 0, &["info"]),
        (&["--off=no-eval"], 0, &[]),
        (&["--hint", "--min-severity", "info"], 0, &[]),
    ];
    for (args, status, severities) in cases {
        let run = tree.run(&[&["scan"], args].concat());
        assert_eq!(run.status, status, "{args:?}");
        assert_eq!(run.extract_field("severity"), severities, "{args:?}");
    }
}

#[test]
fn parses_only_for_new_content_or_a_new_rule() {
    let tree = create_project(NO_EVAL_RULE, &[("a.py", "eval(a)"), ("b.py", "exec(b)"), ("c.py", "pass")]);
    let count_work = || {
        let run = tree.run(&["scan", "--stats"]);
        (run.parse_diagnostics()[0]["parsed"].as_u64().unwrap(), run.extract_field("message").join(", "))
    };
    assert_eq!(count_work(), (1, "eval of a".into()));
    assert_eq!(count_work(), (0, "eval of a".into()));
    tree.write("rules/new.yml", NO_EVAL_RULE.replace("eval", "exec"));
    assert_eq!(count_work(), (1, "eval of a, exec of b".into()));
    tree.write_preserving_mtime("a.py", "eval(z)");
    assert_eq!(count_work(), (1, "eval of z, exec of b".into()));
    tree.write_preserving_mtime("rules/new.yml", NO_EVAL_RULE.replace("eval", "exit"));
    assert_eq!(count_work(), (0, "eval of z".into()));
}

#[test]
fn runs_queries_on_one_parse_and_never_stale() {
    let rules = "id: get\nmessage: $CALLEE in $$$MATCH\nquery: call(symbol=\"requests.get\")\n---\n\
                 id: print\nlanguage: python\nignores: [http_*]\nquery: pattern(\"print($A)\")";
    let code = "from http_client import fetch\nprint(fetch(1))\nfetch(2)  # ast-find-ignore: get\n";
    let client = "from requests import get as fetch\nprint(0)";
    let tree = create_project(rules, &[("a.py", code), ("http_client.py", client), ("b.js", "print(1)")]);
    assert_eq!(scan_tree(&tree, &[]), ["a.py:2 print", "a.py:2 get"]);
    assert_eq!(tree.run(&["scan", "--filter", "get"]).extract_field("message"), ["fetch in fetch(1)"]);
    tree.write("http_client.py", "def fetch(url): pass");
    assert_eq!(scan_tree(&tree, &[]), ["a.py:2 print", "a.py:3 unused-suppression"]);
}

#[test]
fn suppresses_queries_in_files_that_ast_grep_lacks() {
    let script = "#!/usr/bin/env python\neval(a)  # ast-find-ignore\neval(b)\n";
    assert_eq!(scan_tree(&create_project("id: q\nquery: call()", &[("tool", script)]), &[]), ["tool:3 q"]);
}

#[test]
fn gives_the_same_findings_in_any_encoding() {
    let rules = format!("{NO_EVAL_RULE}---\nid: todo\nlanguage: python\nrule: {{kind: comment, regex: TODO$}}\n");
    let code = "# é TODO\neval(a)\n";
    let to_utf16 = |text: &str| Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes));
    let to_crlf = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes();
    let latin1 = Vec::from_iter(code.chars().map(|c| c as u8));
    for (rules, code) in
        [(to_utf16(&rules), to_utf16(code)), (to_crlf(&rules), to_crlf(code)), (rules.clone().into(), latin1)]
    {
        let tree = create_project("", &[]);
        tree.write("rules/all.yml", rules);
        tree.write("a.py", code);
        assert_eq!(scan_tree(&tree, &[]), ["a.py:1 todo", "a.py:2 no-eval"]);
    }
}

#[test]
fn scans_standard_input_in_the_language_of_the_first_rule() {
    let run = create_project("", &[]).run_with_input(&["scan", "--stdin", "--inline-rules", NO_EVAL_RULE], "\neval(a)");
    assert_eq!((run.status, format_findings(&run)), (3, vec!["<stdin>:2 no-eval".into()]));
}
