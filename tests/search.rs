//! Tests of query evaluation.

use crate::support::TempTree;

/// Asserts that the `field` values of the matches of `query` in `source` equal `expected`.
#[track_caller]
fn check_query(name: &str, source: &str, query: &str, field: &str, expected: &[&str]) {
    assert_eq!(TempTree::new(&[(name, source)]).search_field(query, field), expected, "{query} in {source}");
}

#[test]
fn evaluates_boolean_operators_on_same_node() {
    check_query("a.js", "a.get().then()", "and(call(prop=/get/), call(prop=/then/))", "text", &[]);
    let logs = "console.log(1); app.log(2); log(3)";
    check_query("a.js", logs, "and(call(prop=/log/), not(call(object=/console/)))", "text", &["app.log(2)"]);
    check_query("a.js", logs, "call(object!=/console/)", "text", &["app.log(2)", "log(3)"]);
    check_query(
        "a.js",
        logs,
        "and(call(), or(call(arg='1'), not(call(form='method'))))",
        "text",
        &["console.log(1)", "log(3)"],
    );
    check_query("a.js", "require('a')", "or(import(), call(), call(callee=/req/))", "kind", &["call", "import"]);
    check_query("a.js", "require('a')", "and(or(import(), call()), not(import()))", "kind", &["call"]);
}

#[test]
fn reports_one_import_per_module() {
    let source = r#"import a from "axios"; require("./b"); export * from "c""#;
    check_query("a.js", source, r"import(module=/^[^\\.\/]/)", "capture.module", &["axios", "c"]);
    check_query("a.py", "import os, sys as s\nfrom . import x", "import()", "capture.module", &["os", "sys", "."]);
    check_query("a.rs", "use std::{fs, io::Read as R};", "import()", "capture.module", &["std::fs", "std::io::Read"]);
    check_query(
        "a.rs",
        "use std::{fs, io::Read as R};",
        "import(module='std::io::Read', names='R')",
        "text",
        &["io::Read as R"],
    );
    check_query("a.js", "require(name); import(`./${x}`); import(`y`)", "import()", "capture.module", &["-", "-", "y"]);
    check_query("a.ts", "import { a as b, c } from 'm'", "import(names='a')", "capture.names", &[r#"["a","c"]"#]);
}

#[test]
fn finds_calls_misparsed_by_grammar() {
    check_query("a.py", "d.get(1)", "call(prop='get')", "capture.callee", &["get"]);
    check_query("a.rs", "fn t() { assert!(foo(1)); }", "call(callee='foo')", "text", &["foo(1)"]);
    check_query("a.ts", "async function t() { await load<Row>(1); }", "call(callee='load')", "text", &["load<Row>(1)"]);
    let operands = "x = a + f<T>(1) * -f<U>(2).b; y = a < f<T>(3) || typeof f<T>(4) ? a as B : a ?? f<T>(5)";
    check_query("a.ts", operands, "call(callee='f')", "text", &["f<T>(1)", "f<U>(2)", "f<T>(3)", "f<T>(4)", "f<T>(5)"]);
    check_query("a.py", "def f[T = int, U = str](): g()", "or(def(), call())", "kind", &["def", "call"]);
    let tagged = "styled.div<P>`a`; styled(X)<{ f: () => A<B> }>`b`; for (i = 0; i<n; ) g(x=>`c`); h(`a<${k()}>`)";
    check_query("a.tsx", tagged, "call()", "capture.callee", &["div", "-", "styled", "g", "h", "k"]);
    check_query("a.ts", "interface Src<in out V> { get(): V }", "def()", "capture.name", &["Src", "get"]);
    check_query("a.go", "var n = foo[int](1)", "call(callee='foo')", "text", &["foo[int](1)"]);
    check_query("a.tsx", "const x = <a>Q&A {foo(1)}</a>", "call(callee='foo')", "text", &["foo(1)"]);
}

#[test]
fn matches_qualified_name_when_callee_has_separator() {
    let source = "axios.get(1); axios\n  ?.get(2); get(3); my.axios.get(4); f().get(5)";
    check_query("a.js", source, "call(callee='axios.get')", "start_line", &["1", "1"]);
    check_query("a.js", source, r"call(callee=/axios\.(get|post)$/, arg='4')", "text", &["my.axios.get(4)"]);
    check_query("a.js", source, "call(callee='f().get')", "text", &["f().get(5)"]);
    check_query(
        "a.rs",
        "fn f() { fs::read(p); Vec::<u8>::new(); }",
        "call(callee=/^(fs::read|Vec::new)$/)",
        "capture.callee",
        &["read", "new"],
    );
}

#[test]
fn resolves_target_aliases_unless_shadowed() {
    for (name, source, target, expected) in [
        ("a.js", "import ax from 'axios'; ax.get(1); function f(ax) { ax.get(2) }", "axios.get", "ax.get(1)"),
        (
            "a.js",
            "const { get: g } = require('axios');\nfunction f() {\n  g(1);\n}\n{ g(2); let [g] = x }",
            "axios.get",
            "g(1)",
        ),
        ("a.js", "let fs; try { fs = require('node:fs') } catch {} fs.open(1)", "fs.open", "fs.open(1)"),
        ("a.js", "import a from 'a'; a(1); function f() { a(2); if (x) { var a } }", "a", "a(1)"),
        ("a.py", "from a.b import tr as _\ndef f():\n  _(1)\ndef g():\n  _(2)\n  for _ in x: pass", "a.b.tr", "_(1)"),
        ("a.py", "from a import f\nclass C:\n  def f(self): f(1)\n  f(2)", "a.f", "f(1)"),
        ("b.py", "from a import f\nf = f(1)\nf(2)", "a.f", "f(1)"),
        ("a.py", "def g():\n  import a as b\n  b.f(1)\ndef h():\n  b.f(2)", "a.f", "b.f(1)"),
        ("a.py", "try: import fast as j\nexcept E: import json as j\nj.f(1)\ndef g(j): j.f(2)", "json.f", "j.f(1)"),
        ("a.py", "import a as j\nj.f(2)\nimport b as j\nj.f(1)", "b.f", "j.f(1)"),
        ("A.java", "class A { void f() { Thread.sleep(1); } }", "java.lang.Thread.sleep", "Thread.sleep(1)"),
        ("a.py", "from os.path import *\njoin(1)", "os.path.join", "join(1)"),
        (
            "a.go",
            "package a\nimport u \"net/url\"\nfunc f() { u := u.Parse(1); u.Parse(2) }",
            "net/url.Parse",
            "u.Parse(1)",
        ),
        (
            "A.java",
            "import static a.B.f; class A { void g(int f) { f(1); } class C { void f(int i) { f(2); } } }",
            "a.B.f",
            "f(1)",
        ),
        ("a.rs", "use std::fs as f; fn g(f: T) { f::read(1); f.read(2); }", "std::fs::read", "f::read(1)"),
        (
            "a.rs",
            "use std::fs as f;\nfn g() {\n  use h::open;\n  use f::File as h;\n  open(1);\n}",
            "std::fs::File::open",
            "open(1)",
        ),
        ("a.rs", "fn g() { use a::b; use b::c; c(1) } fn h() { use b::c; c(2) }", "a::b::c", "c(1)"),
        ("a.rs", "use a::b; use ::b::c; use b::E::*; fn g() { c(2); V(1) }", "a::b::E::V", "V(1)"),
        ("a.rs", "use log::log; use log::info; use x::y; use y::x; fn g() { info!(1) }", "log::info", "info!(1)"),
        ("a.rs", "use a::f; fn g() { if let Some(f) = x { f(2) } else { f(1) } }", "a::f", "f(1)"),
        (
            "a.cs",
            "using System.IO; class A { void G() { File.Open(1); } void H(X File) { File.Open(2); } }",
            "System.IO.File.Open",
            "File.Open(1)",
        ),
    ] {
        check_query(name, source, &format!("call(target='{target}')"), "text", &[expected]);
    }
    check_query(
        "a.ts",
        "import * as p from '@s/x/y'; p.f(); q.f()",
        "call(package='@s/x')",
        "capture.module",
        &["@s/x/y"],
    );
}

#[test]
fn finds_references_outside_comments_and_strings() {
    let source = "import { Box as B } from 'ui';\n// B\nlet a: B = <B x='B' />;\nfunction f(B) { return o.B }\nclass C extends B {}";
    check_query("a.tsx", source, "ref(name='B')", "start_line", &["1", "3", "3", "4", "5"]);
    check_query("a.tsx", source, "ref(target='ui.Box')", "start_line", &["1", "1", "3", "3", "5"]);
    check_query("a.py", "import os\nx = os.sep", "ref(target='os.sep')", "text", &["sep"]);
}

#[test]
fn evaluates_inside_has_and_file_predicates() {
    let source = "import a\ndef f():\n  g(h())\ndef k():\n  h()\nh()\n";
    check_query("a.py", source, "and(call(callee='h'), inside(def()))", "scope", &["f", "k"]);
    check_query("a.py", source, "and(call(), not(inside(or(call(), def(name='k')))))", "start_line", &["3", "6"]);
    check_query("a.py", source, "and(def(), not(has(call(callee='g'))))", "capture.name", &["k"]);
    check_query("a.py", source, "and(call(), has(call()))", "text", &["g(h())"]);
    check_query(
        "a.py",
        source,
        "and(def(name='k'), file(import(module='a')), file(path=/^a\\./))",
        "capture.name",
        &["k"],
    );
    check_query("a.py", source, "and(def(), not(file(call(callee='g'))))", "capture.name", &[]);
    check_query("a.py", "h()", "and(call(), inside(node(kind='expression_statement')))", "text", &["h()"]);
    check_query("a.py", "h()", "and(call(), inside(node(kind='call')))", "text", &[]);
}

#[test]
fn detects_test_code_by_path_or_attribute() {
    let call = "f()";
    let tree = TempTree::new(&[
        ("latest/a.js", call),
        ("a.test.ts", call),
        ("tests/a.py", call),
        ("contest.py", call),
        ("a_test.go", "package a\nvar _ = f()"),
        ("A.java", "class A { @Test void t() { f(); } }"),
        ("A.cs", "class A { [Fact] void T() { f(); } }"),
        ("lib.rs", "fn a() { f(1) }\n#[cfg(test)]\nmod t { fn b() { f(2) } }\n#[cfg(not(test))] fn c() { f(3) }"),
    ]);
    assert_eq!(
        tree.search_field("and(call(), not(test()))", "path"),
        ["./contest.py", "./latest/a.js", "./lib.rs", "./lib.rs"]
    );
    assert_eq!(tree.search_field("and(call(), test())", "path").len(), 6);
}

#[test]
fn matches_decorator_by_name_or_text() {
    let python = "@app.route('/')\n@cached\ndef a(): pass\ndef b(): pass";
    for value in ["'app.route'", "'cached'", "'@cached'", r"/^app\.route\('\/'/"] {
        check_query("a.py", python, &format!("def(decorator={value})"), "capture.name", &["a"]);
    }
    check_query(
        "a.ts",
        "@A() export class C { @A() m() {} n(@A() p) {} @A f = 1 }",
        "def(decorator='A')",
        "capture.name",
        &["C", "m", "f"],
    );
    check_query(
        "a.rs",
        "#[inline]\n// c\n#[a]\npub fn a() {}\nfn b() {}",
        "def(decorator='inline')",
        "capture.name",
        &["a"],
    );
    check_query(
        "A.java",
        "class A { public @Override void a() {} void b(@Override int x) {} }",
        "def(decorator='Override')",
        "capture.name",
        &["a"],
    );
    check_query("A.cs", "class A { [X, Y(1)] void M() {} }", "def(decorator='Y')", "capture.name", &["M"]);
}
