//! Tests that each known gap of a language is closed, or reported by the searches that it affects.

use serde_json::json;

use crate::support::TempTree;

fn format_notebook(code: &str) -> String {
    json!({"nbformat": 4, "cells": [{"cell_type": "code", "source": code}]}).to_string()
}

/// Asserts that `query` gets the warning `code`, with and without the cache, and that it gets none for another name.
#[track_caller]
fn assert_reported(name: &str, text: &str, query: &str, code: &str) {
    let tree = TempTree::new(&[(name, &format!("{text}\n"))]);
    for _ in 0..3 {
        assert_eq!(tree.run(&[query]).extract_non_hint_codes(), [code], "{text}");
    }
    let other_query = query.replace("save", "other").replace("Save", "Other");
    assert_eq!(tree.run(&[&other_query]).extract_non_hint_codes(), [""; 0], "{text}");
}

#[test]
fn reports_framework_expressions_in_html() {
    for markup in [
        r#"<a (click)="save()">a</a>"#,
        r#"<a [title]="save()" *ngIf="b">a</a>"#,
        r#"<a [title]="b">{{ save() }}</a>"#,
        "<a #b [c]=d></a>\n@if (save()) {\n}",
        r#"<a x-data="{ b: save() }"></a>"#,
        r#"<a @click.prevent="save()"></a><script>b()</script>"#,
        r#"<a ng-click="save()"></a>"#,
    ] {
        assert_reported("a.html", markup, "call(callee='save')", "syntax_error");
    }
    let tree = TempTree::new(&[("a.html", r#"<a title="save()" x-ref="save">{{ save() }}</a>"#)]);
    assert_eq!(tree.search_field("call(callee='save')", "text"), [""; 0]);
}

#[test]
fn reports_python_code_in_notebook_magics() {
    for code in ["%time save()", "a = %timeit -o save()", "%%timeit save()\nb", "!ls {save()}"] {
        assert_reported("a.ipynb", &format_notebook(code), "call(callee='save')", "syntax_error");
    }
    let tree = TempTree::new(&[("a.ipynb", &format_notebook("%time save(1)\nsave(2)\n!save"))]);
    assert_eq!(tree.run(&["rewrite", "-p", "save($A)", "--to", "store($A)"]).status, 1);
}

#[test]
fn reports_style_blocks_to_css_search() {
    let page = "<style>a { color: var(--b) }</style><script>c()</script>";
    let tree = TempTree::new(&[("a.html", page), ("b.vue", page), ("c.svelte", page)]);
    assert_eq!(tree.run(&["call(callee='var')", "--lang", "css"]).extract_non_hint_codes(), ["syntax_error"; 3]);
    assert_eq!(tree.run(&["call(callee='rgb')", "--lang", "css"]).extract_non_hint_codes(), [""; 0]);
}

#[test]
fn reports_ambiguous_syntax_to_search_by_name() {
    let call = "call(callee='save')";
    for (name, text, query) in [
        ("a.scala", "object A { def f = b.save }", call),
        ("a.go", "package a\nfunc f() { save[i](1) }", call),
        ("a.go", "package a\nimport \"b.org/save\"\nfunc f() { c.D() }", "call(target='b.org/save.D')"),
        ("a.rs", "fn f() { matches!(a, Save(_)); }", "call(callee='Save')"),
        ("a.rs", "fn f() { stringify!(save(1)); }", call),
        ("A.cs", "class A {\n#if B\nvoid Save(int c)\n#else\nvoid D()\n#endif\n{ E(); }\n}", "def(name='Save')"),
    ] {
        assert_reported(name, text, query, "ambiguous_syntax");
    }
    let tree = TempTree::new(&[
        ("a.scala", "import b.save\nobject A { def f = b.save(1) }\n"),
        ("a.go", "package a\nfunc save[T any](t T) {}\nfunc f() { save[i](1) }\n"),
        ("a.rs", "fn f() { matches!(save(1), B(c) if save(c)); }\n"),
    ]);
    assert_eq!(tree.search_field(call, "text").len(), 4);
}

#[test]
fn finds_commands_in_arguments_of_eval_ssh_and_find() {
    let script = "eval \"rm a; ls\"\neval rm b\neval \"$rm\"\nssh -p 22 host rm c\nssh host 'cd d && rm e'\nssh rm\n\
        find . -name rm -exec ls {} \\; -execdir rm -f {} +\n";
    let texts = TempTree::new(&[("a.sh", script)]).search_field("call(callee='rm')", "text");
    assert_eq!(texts, ["rm a", "rm b", "rm c", "rm e", "rm -f {}"]);
}

#[test]
fn finds_names_in_triple_quoted_annotation() {
    let code = "def f():\n    '''User is in a docstring, which is long enough to fold'''\n    def g(a: '''\n        \
        list[User]\n    ''') -> \"\"\"User\"\"\":\n        return '''User'''\n";
    assert_eq!(TempTree::new(&[("a.py", code)]).search_field("ref(name='User')", "start_line"), ["4", "5"]);
}

#[test]
fn matches_haskell_operator_sections() {
    let tree = TempTree::new(&[("a.hs", "a = map (+ 1) b\nc = map (1 +) b\n")]);
    assert_eq!(tree.search_field("pattern('($$$)')", "text"), ["(+ 1)", "(1 +)"]);
}

#[test]
fn matches_repeated_list_variable_in_long_list_within_step_limit() {
    let half = "1, ".repeat(8_000);
    let tree = TempTree::new(&[("a.js", &format!("[{half}{half}];\n[{half}{half}1];\n[{half}2, {half}/* c */ 2];\n"))]);
    assert_eq!(tree.search_field("pattern('[$$$A, $$$A]')", "start_line"), ["1", "3"]);
}
