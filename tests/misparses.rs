//! Tests that valid code that a grammar rejects or misparses is interpreted as by the compiler, without warnings.

use crate::support::TempTree;

/// A query and the record field to compare.
type FieldQuery = (&'static str, &'static str);

const CALLEES: FieldQuery = ("call()", "capture.callee");
const DEFS: FieldQuery = ("def()", "capture.name");
const MODULES: FieldQuery = ("import()", "capture.module");
const TARGETS: FieldQuery = ("call()", "capture.target");
const REFS: FieldQuery = ("ref()", "text");

/// Each case is (file extension, source, `FieldQuery`, expected values separated by spaces).
#[track_caller]
fn check_queries(cases: &[(&str, &str, FieldQuery, &str)]) {
    let mut failures = Vec::new();
    for &(extension, source, (query, field), expected) in cases {
        let tree = TempTree::new(&[(&format!("a.{extension}"), source)]);
        for flags in [&[][..], &["--no-shortcuts", "--no-cache"]] {
            let run = tree.run(&[&[query, "--fields", field], flags].concat());
            let actual = run.extract_field(field).join(" ");
            if actual != expected || run.status > 1 || !run.extract_non_hint_codes().is_empty() {
                failures.push(format!("{query} {flags:?} in {source:?}: {actual:?}, not {expected:?} {}", run.stderr));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn searches_every_preprocessor_branch() {
    let format_conditional = |a: &str, b: &str, rest: &str| format!("\n#if X\n{a}\n#else\n{b}\n#endif\n{rest}");
    let scopes = (r#"call(callee=/^[gh]$/)"#, "scope");
    check_queries(&[
        ("cs", "#if X\na();\n#elif Y\nb();\n # else\n#if Z\nc();\n#else\nd();\n#endif\n#endif\n", CALLEES, "a b c d"),
        ("cs", &format_conditional("using A;", "using B;", ""), MODULES, "A B"),
        ("cs", &format_conditional("class A {}", "class B {}", ""), DEFS, "A B"),
        ("cs", &format_conditional("a(1);", "a(2);", ""), (r#"pattern("a($A)")"#, "capture.A"), "1 2"),
        ("cs", &format_conditional("class A : I", "class B : J", "{\nint c;\n}"), DEFS, "A B c"),
        (
            "cs",
            &format!("class A {{{}", format_conditional("void E() {", "void F() {", "g();\n}\nvoid G() {\nh();\n}\n}")),
            scopes,
            "A.F A.G",
        ),
        ("cs", &format_conditional("if (a()) {", "if (b()) {", "c(); }"), CALLEES, "a b c"),
        ("cs", &format!("f({}", format_conditional("a()", "b()", ");")), CALLEES, "f a b"),
    ]);
}

#[test]
fn distinguishes_type_arguments_from_comparisons() {
    check_queries(&[
        ("ts", r#"await vi.importActual<typeof import("m")>("m")"#, CALLEES, "importActual"),
        ("ts", r#"f<typeof import("m")>(); g<import("n").t>(x); h<typeof import("o").t, A>()"#, CALLEES, "f g h"),
        ("ts", r#"f<typeof import("m")>(); g<import("n").t>(x)"#, MODULES, "m n"),
        ("ts", r#"declare const d: import("m").a<import("n").b<c>, {}>"#, MODULES, "m n"),
        ("tsx", "styled.div<Props>`a`", REFS, "styled div Props"),
        ("ts", "await sql<Row[]>`a${f<T>`b`}`; x = `a<b>`", ("call()", "text"), "sql<Row[]>`a${f<T>`b`}` f<T>`b`"),
        ("ts", "s.div<Pick<A, 'b'>>`a`", (r#"pattern("Pick<$A, $B>")"#, "capture.A"), "A"),
        ("ts", "s.div<A>`a`; s.p`b`", (r#"pattern("s.$T`$_`")"#, "capture.T"), "div p"),
    ]);
}

#[test]
fn excludes_deconstruction_patterns_from_calls() {
    check_queries(&[
        ("cs", "if (p is P(0, Q(1)) && g()) {} switch (p) { case P(1) when h(): break; }", CALLEES, "g h"),
        ("java", "class A { void f() { switch (s) { case S.E() when g() -> {} case P(S.E()) -> {} } } }", CALLEES, "g"),
        ("java", "class A { boolean b = s instanceof S.P(S.C(var r), int i); }", REFS, "s S P S C var"),
    ]);
}

#[test]
fn applies_java_and_python_operator_precedence() {
    check_queries(&[
        (
            "java",
            "class A { int i = (a.b) - c * d, j = (e) - (int) -c * d; }",
            (r#"pattern("($A) - $_ * d")"#, "capture.A"),
            "a.b e",
        ),
        ("py", "(y := a if b else c)", (r#"pattern("($A := $B)")"#, "capture.B"), "a if b else c"),
        ("py", "with a if b else c as d: e", (r#"pattern("with $A as $B: $$$")"#, "capture.A"), "a if b else c"),
    ]);
}

#[test]
fn parses_rare_and_recent_syntax() {
    check_queries(&[
        ("ts", "interface I { a: string\n in_stock: boolean\n in2: T\n c: T }", DEFS, "I a in_stock in2 c"),
        ("ts", "interface I { abstract: boolean; b: T }\nclass A { accessor() {} }", DEFS, "I abstract b A accessor"),
        ("ts", "abstract class A { static accessor x = 1; abstract override readonly y: T }", DEFS, "A x y"),
        ("js", "class A { accessor x = 1 }", DEFS, "A x"),
        ("js", r#"export { a } from "m" with { type: "json" }; import defer * as b from "n""#, MODULES, "m n"),
        ("ts", r#"export import a = require("m"); import defer * as b from "n""#, MODULES, "m n"),
        ("ts", "function f(using) { using.a(); g(using) }", CALLEES, "a g"),
        ("ts", "for (using r of g()) {}\nfor (; i < unique.length; ) h()", CALLEES, "g h"),
        ("js", r"String.raw`C:\users`", CALLEES, "raw"),
        ("py", "class A[T: int = f(), *U = *X[b]]: pass", CALLEES, "f"),
        ("py", "def d():\n    (r1.\nc())\n    e()\n", CALLEES, "c e"),
        ("go", "package p; const ( A = f(1) ); var ( b int; c = 1 )", DEFS, "A b c"),
        ("java", "import module java.base;", MODULES, "java.base"),
        ("java", "class A { void f(T @N ... a) {} }", REFS, "T N"),
        ("java", "class A { A() { check(); super(); } A(int a) { b(); this(); } }", CALLEES, "check super b this"),
        ("rs", "fn f() { try!(g()); assert!(try!(h())); }", CALLEES, "try g assert try h"),
        ("rs", "fn f() { try!(g()); }", (r#"pattern("try!($A)")"#, "capture.A"), "g()"),
        ("rs", "fn f() where (): T { m!(~ a); g::<-1>(); let S { #[cfg(a)] q, .. } = h(); }", CALLEES, "m g h"),
        ("rs", "type A = Box<dyn 'static + T>;", REFS, "Box T"),
    ]);
}

#[test]
fn matches_equivalent_syntax_variants() {
    let a = |pattern| (pattern, "capture.A");
    check_queries(&[
        (
            "py",
            "def f(x: list[int] | None, y: L[a] | b | c | None): pass",
            a("pattern('$A | None')"),
            "list[int] L[a] | b | c",
        ),
        ("py", "x: list[int] | b | c | None", a("pattern('list[$A] | b | c | None')"), "int"),
        ("py", "x: list[int] | b | None", a("pattern('$_ | $A | None')"), "b"),
        ("tsx", "x = <p>{c && <b />}</p>", a("pattern('{$C && $A}')"), "<b />"),
        ("jsx", "x = <p a={t(1)}>{t(2)}</p>", a("pattern('{t($A)}')"), "1 2"),
        ("js", r"g('a\nb'); g(''); g(`a\n`)", a(r#"pattern('g("$A")')"#), r"a\nb"),
        ("go", r#"func f() { g("a\nb") }"#, a(r#"pattern('g("$A")')"#), r"a\nb"),
        ("rs", r#"fn f() { g("a\nb"); g(b"\n") }"#, a(r#"pattern('g("$A")')"#), r"a\nb"),
        ("java", r#"class A { int a = g("\tb"); }"#, a(r#"pattern('g("$A")')"#), r"\tb"),
        ("rs", "fn f() { foo::<u8>(1); bar::<u8>(2) }", a("pattern('foo($A)')"), "1"),
        ("rs", "fn f() { it.collect::<Vec<_>>() }", a("pattern('$A.collect()')"), "it"),
        ("rs", "fn f() { Vec::<u8>::from(1) }", a("pattern('Vec::from($A)')"), "1"),
        ("go", "func f() { Foo[int](1); Foo[A, B](2); _ = *Foo[T](3).a }", a("pattern('Foo($A)')"), "1 2 3"),
        ("go", "func f() { p.Foo[int](1); p.Foo[int](2, 3); p.Foo[0](4) }", a("pattern('p.Foo($$$A)')"), "1 2, 3"),
        ("cs", "a.Foo<int>(1);", a("pattern('$_.Foo($A)')"), "1"),
        ("ts", "a?.foo(1); b.foo?.(1)", a("pattern('$A.foo($B)')"), "a b"),
        ("js", "a?.foo(1); b.foo(1)", a("pattern('$A?.foo($B)')"), "a"),
        ("js", "f(x => {}); f((y) => {}); f((y, z) => {})", a("pattern('f(($A) => { $$$ })')"), "x y"),
        ("java", "class A { F f = x -> 1; }", a("pattern('($A) -> 1')"), "x"),
    ]);
}

#[test]
fn resolves_target_through_casts_and_non_shadowing_names() {
    check_queries(&[
        ("cs", "Console.Out?.Flush(); A?.B?.C<T>(); A?.D().E();", TARGETS, "Console.Out.Flush A.B.C - A.D"),
        (
            "ts",
            r#"import f from "fs"; (f as any).a(); (f satisfies T).b(); (f.c as () => T).d()"#,
            TARGETS,
            "fs.a fs.b fs.c.d",
        ),
        ("ts", r#"const p = require("path") as P; p.join()"#, TARGETS, "require path.join"),
        ("ts", r#"import * as E from "e"; const f = <E>(a: E) => E.left(a)"#, TARGETS, "e.left"),
        ("js", r#"const { promises: { read } } = require("fs"); read()"#, TARGETS, "require fs.promises.read"),
        ("js", r#"const { read: r } = require("fs").promises; r()"#, TARGETS, "require fs.promises.read"),
        ("go", r#"import "net/url"; func f(cb func(url string)) { url.Parse(s) }"#, TARGETS, "net/url.Parse"),
        ("go", "func f() { v := *Ptr[int](x); w := **p.Ptr[int](x).a }", TARGETS, "Ptr p.Ptr"),
        ("py", "import glob\nx = [glob.a() for glob in glob.glob() if glob.b()]", TARGETS, "- glob.glob -"),
        ("py", "from d import date\ndef g(date) -> date(): date()", TARGETS, "d.date -"),
        ("java", "import m.a; class K { { try (T a = x) { a.f(); } finally { a.g(); } } }", TARGETS, "- m.a.g"),
    ]);
}

#[test]
fn applies_shadowing_for_every_binding_kind() {
    check_queries(&[
        ("rs", "use m::g; fn f() { if let Some(g) = g() && g() { g() } else { g() } }", TARGETS, "m::g - - m::g"),
        ("rs", "fn f() { while let g = x && g() {} match x { _ if let h = x => h() } }", TARGETS, "- -"),
        ("py", "match x:\n case P(q=a) | [*b] as c: a(); b(); c(); q()", TARGETS, "- - - q"),
        ("py", "with x as [a, (b, *c)]: a(); b(); c()", TARGETS, "- - -"),
        ("cs", "void F(params T[] p) { var (a, b) = x; a.G(); p.G(); if (x is { } c) c.G(); }", TARGETS, "- - -"),
        ("cs", "var q = from a in x let b = a join c in y on b.G() equals c.G() select a;", TARGETS, "- -"),
        ("ts", r#"import a from "m"; function f() { using a = g(); a.go() }"#, TARGETS, "g -"),
        ("js", "for (using a of b) a.go()", TARGETS, "-"),
    ]);
}

#[test]
fn excludes_declared_names_from_references() {
    check_queries(&[
        ("ts", "function f<T extends U>() {} type M = { [K in X]: Y extends Z<infer I> ? 1 : 2 }", REFS, "U X Y Z"),
        ("py", "def f[T: U, *V](): pass\nclass A[W]: pass\ntype B[X] = Y", REFS, "U Y"),
        ("go", "func f[T U]() {}", REFS, "U"),
        ("rs", "fn f<'a, T: U, const N: V>() {}", REFS, "U V"),
        ("java", "class A<T extends U> {}", REFS, "U"),
        ("cs", "class A<T> : U {}", REFS, "U"),
        ("py", "A = B = C = 1\nD, e = 1, 2\nclass F:\n    g = h = 1\n    (i, j) = k", DEFS, "A B C D e F g h i j"),
    ]);
}

#[test]
fn detects_rust_test_code_by_cfg_attribute() {
    let in_tests = ("and(call(), test())", "capture.callee");
    check_queries(&[
        ("rs", "//! Helpers.\n#![allow(unused)]\n#![cfg(test)]\nfn f() { a() }", in_tests, "a"),
        ("rs", "mod m {\n#![cfg(test)]\nfn f() { a() } }\nfn g() { b() }", in_tests, "a"),
        ("rs", r#"#[cfg(all(not(miri), feature = "x", test))] fn f() { a() }"#, in_tests, "a"),
        ("rs", "#[cfg(all(unix, not(test)))] fn f() { a() } #[cfg(any(unix, test))] fn g() { b() }", in_tests, ""),
    ]);
}
