//! Tests of code that a pattern must match although its tree differs from the pattern's, and of similar code that it
//! must not match.

use crate::support::TempTree;

/// Each case has a file name, its source, a pattern, and the expected values of `field`.
#[track_caller]
fn check_cases(field: &str, cases: &[(&str, &str, &str, &[&str])]) {
    let mut failures = Vec::new();
    for &(name, source, pattern, expected) in cases {
        let tree = TempTree::new(&[(name, source)]);
        for flags in [&[][..], &["--no-shortcuts"]] {
            let run = tree.run(&[&["-p", pattern, "--fields", field], flags].concat());
            if run.extract_field(field) != expected || !run.extract_non_hint_codes().is_empty() {
                failures.push(format!(
                    "{pattern:?} {flags:?} in {source:?}: {:?} {}",
                    run.extract_field(field),
                    run.stderr
                ));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn matches_list_metavariables_in_lists_without_brackets() {
    let classes = "class A implements I {}\nfinal class B extends X implements I, J {}\nclass C implements J, I {}\nclass D implements J {}";
    let methods = "class A { void a() throws E {} public void b(int x) throws D, E, F {} void c() throws D {} }";
    check_cases(
        "capture.N",
        &[
            ("A.java", classes, "class $N implements $$$, I, $$$ { $$$ }", &["A", "B", "C"]),
            ("A.java", classes, "class $N implements $$$, I { $$$ }", &["A", "C"]),
            ("A.java", methods, "void $N($$$) throws $$$, E, $$$ { $$$ }", &["a", "b"]),
            ("A.java", methods, "void $N($$$) throws $$$ { $$$ }", &["a", "b", "c"]),
            ("A.java", "interface A extends J, I {}", "interface $N extends $$$, I, $$$ { $$$ }", &["A"]),
            ("a.ts", "export class A implements J, I {}", "class $N implements $$$, I, $$$ { $$$ }", &["A"]),
            ("A.cs", "public class A : J, I {}", "class $N : $$$, I, $$$ { $$$ }", &["A"]),
        ],
    );
}

#[test]
fn matches_supertypes_with_type_arguments() {
    check_cases(
        "capture.N",
        &[
            (
                "A.java",
                "class A extends Base<String> {} class B extends Other<Base> {}",
                "class $N extends Base { $$$ }",
                &["A"],
            ),
            ("A.java", "class A implements I<T> {}", "class $N implements I { $$$ }", &["A"]),
            ("A.java", "class A { Object a = new Box<>(1); }", "new Box($N)", &["1"]),
            ("a.ts", "class A implements I<T> {}", "class $N implements I { $$$ }", &["A"]),
            ("A.cs", "class A : Base<int> {}", "class $N : Base { $$$ }", &["A"]),
        ],
    );
}

#[test]
fn matches_modifiers_in_any_order() {
    let methods = "class A { @Path(\"/a\") public @Get Foo a() {} @Get Foo b() {} }";
    check_cases(
        "capture.N",
        &[
            ("A.java", "class A { @B @C(a = 1, b = 2, c = 3) int d; }", "@C($$$) @B int $N;", &["d"]),
            ("A.java", methods, "@Get @Path($P) $T $N($$$) { $$$ }", &["a"]),
            (
                "A.java",
                "class A { final private static int a = 1; final int b = 2; }",
                "static final int $N = $V;",
                &["a"],
            ),
            (
                "A.cs",
                "class A { [B] [C] static public void F() {} }",
                "[C] [B] public static void $N() { $$$ }",
                &["F"],
            ),
            // The order of decorators determines the result.
            ("a.py", "@b\n@a\ndef f(): pass", "@a\n@b\ndef $N(): $$$", &[]),
        ],
    );
}

#[test]
fn ignores_quote_style_only_where_it_has_no_meaning() {
    check_cases(
        "start_line",
        &[
            ("a.py", "f'x {y}'\nf\"x {y}\"\n'x {y}'", "f\"x {y}\"", &["1", "2"]),
            ("a.py", "rb'x'\nb'x'", "rb\"x\"", &["1"]),
            ("a.py", "def f():\n  '''Doc.'''\ndef g():\n  \"\"\"Doc.\"\"\"", "\"\"\"Doc.\"\"\"", &["2", "4"]),
            ("a.py", "def f():\r\n  '''A\r\n  b.'''\r\n", "  '''A\n  b.'''", &["2"]),
            ("a.js", "f(\"'\")\nf('\"')", "f(\"'\")", &["1"]),
            ("a.js", "f('a')\nf(' a')", "f(' a')", &["2"]),
            ("A.java", "class A { int a = f('a');\nint b = f(\"a\"); }", "f(\"a\")", &["2"]),
        ],
    );
}

#[test]
fn matches_list_metavariable_as_tuple_or_dictionary() {
    check_cases(
        "capture.A",
        &[
            ("a.py", "set((a, b)); set((a,)); set(()); set([a])", "set(($$$A))", &["a, b", "a", ""]),
            ("a.py", "x = a, b\n(c, d) = e\nfor f, g in h: pass", "$A, $B", &["a", "f"]),
            ("a.py", "x = (a, b)\n(c, d) = e", "($A, $B)", &["a", "c"]),
            ("a.py", "f((a,)); f((b))", "f(($A))", &["b"]),
            ("a.py", "x = {a: 1}; x = {a}; x = {a for a in b}", "x = {$$$A}", &["a: 1", "a"]),
            ("a.rs", "fn f() { Some((a, b)); }", "Some(($$$A))", &["a, b"]),
        ],
    );
}

#[test]
fn matches_clauses_and_members() {
    let go =
        "package p\nfunc f() { select { case <-c: return; case v := <-d: g(v) }\nswitch x.(type) { case int: g() } }";
    let types = "let w: any, v: any = 1; function f(x: any, y?: any) { let z = 1 }\ninterface I { p?: any }";
    check_cases(
        "capture.A",
        &[
            ("a.go", go, "case <-$A: $$$", &["c"]),
            ("a.go", go, "case $V := <-$A: $$$", &["d"]),
            ("a.go", go, "case int: $$$A", &["g()"]),
            ("a.jsx", "v = <T id=\"a\" />, w = <T k id={b} />", "<T $$$ id=$A />", &["\"a\"", "{b}"]),
            ("A.java", "class A { A() { super(1); } A(int a) { this(); } }", "super($$$A);", &["1"]),
            ("A.java", "class A { A() { this(2); } }", "this($A)", &["2"]),
            ("A.java", "import a.b.*; import a.C;", "import $A;", &["a.b.*", "a.C"]),
            ("a.ts", types, "$A: any", &["w", "v", "x", "y", "p"]),
            (
                "a.go",
                "package p\nfunc f() { switch x {\ncase 1:\ndefault:\n g()\n} }",
                "switch x { $$$ default: $$$A }",
                &["g()"],
            ),
            ("A.cs", "class A : B { A() : base(1) {} }", "base($A)", &["1"]),
            ("a.js", "f(`a ${b} c`); f(`a b c`); f(`a $A c`)", "`a $A c`", &["${b}", ""]),
            ("a.js", "let a = 1; b = 2", "$A = $B", &["b"]),
            ("A.cs", "class A { void M() { a?.F(); b.F(); c.d?.F(); } }", "$A.F()", &["a", "b", "c.d"]),
            ("A.cs", "class A { bool M() => x is P(1) && P(2); }", "P($A)", &["2"]),
        ],
    );
}

#[test]
fn matches_fragment_that_does_not_parse_by_its_tokens() {
    check_cases(
        "capture.A",
        &[
            ("a.rs", "fn f<T>() where T: Copy, {}", "where $A: Copy,", &["T"]),
            ("A.cs", "class A { object a = from b in c where b > 1 select b; }", "where $A > 1", &["b"]),
            ("a.py", "x = [a for a in b]", "for $A in b", &["a"]),
        ],
    );
    let tree = TempTree::new(&[("a.js", "f('get.*'); /get.*/")]);
    for flags in [&[][..], &["--lang", "js"]] {
        let run = tree.run(&[&["-p", "get.*"], flags].concat());
        assert_eq!((run.status, run.extract_codes()), (2, vec!["bad_pattern".to_owned()]));
    }
}

#[test]
fn excludes_code_with_equal_tokens_and_different_meaning() {
    check_cases(
        "text",
        &[
            ("a.go", "package p\ntype T struct { next *T }", "$A * $B", &[]),
            ("a.go", "package p\ntype I interface { Reset() }", "$F($$$)", &[]),
            ("a.rs", "const F: T = |i| (i, i);", "$F($A, $B)", &[]),
            ("A.java", "enum A { B(1) }", "$F($$$)", &[]),
            ("a.py", "if a:\n  b\n  c", "if a:\n  b\nc", &[]),
            ("a.go", "package p\nvar f = func() (a, b) {}", "func $F($$$) { $$$ }", &[]),
            ("a.py", "x = '.'", "$A.$B", &[]),
            ("a.py", r"f('\n;')", r"f('\n')", &[]),
            ("a.js", "f(a + b)", "f($$$, b)", &[]),
            ("a.js", "{ if (a) return b; }", "{ $$$ return $X; }", &[]),
            ("a.js", "f(a, b)", "(a, b)", &[]),
            ("a.rs", "fn f() { a?.b(); }", "a.b()", &[]),
        ],
    );
}

#[cfg(feature = "all-languages")]
#[test]
fn matches_variants_in_additional_languages() {
    check_cases(
        "capture.A",
        &[
            ("a.swift", "func f() -> E {\n  return .a\n}", "return .$A", &["a"]),
            ("a.kt", "val a = f(B::class, 1)\nval b = g(C::class.java)", "f($A::class, 1)", &["B"]),
            ("a.kt", "val a = f(B::class, 1)\nval b = g(C::class.java)", "g($A::class.java)", &["C"]),
            ("a.kt", "class C { override public fun f() {} }", "public override fun $A() { $$$ }", &["f"]),
            ("a.php", "<?php class C { static public function f() {} }", "public static function $A() { $$$ }", &["f"]),
            ("a.c", "const static int a = 1;", "static const int $A = 1;", &["a"]),
            ("a.scala", "import a.b.C\nimport d.E", "import $A.$B", &["a.b", "d"]),
            ("a.hs", "a, b :: Int\nc = (d :: Int)", "$A :: Int", &["a, b", "d"]),
        ],
    );
    check_cases(
        "text",
        &[
            ("a.rb", "f\nf 1\nf { 2 }\ndef g(f)\n  f\nend", "f($$$)", &["f", "f 1", "f { 2 }"]),
            ("a.rb", "a.f\na.f = 1", "$A.f($$$)", &["a.f"]),
            ("a.rb", "f *a\nb * c", "$A * $B", &["b * c"]),
            ("a.css", "a { font: 11px/12px mono }", "font: 11px/12px mono", &["font: 11px/12px mono"]),
            ("a.json", "[1, 2,]", "[$$$]", &["[1, 2,]"]),
            ("a.yaml", "a: |\n  b\n", "a: |\n  b", &["a: |\n  b\n"]),
            ("a.cpp", "struct A { A() : f(1) { f(2); } };", "$F($A)", &["f(2)"]),
            ("a.sh", "echo a > b", "echo $$$", &["echo a"]),
            ("a.sh", "echo \"$HOME/a\" '$B'", "echo \"$HOME/a\" '$B'", &["echo \"$HOME/a\" '$B'"]),
        ],
    );
}

#[test]
fn rewrites_code_that_matches_as_variant() {
    for (name, source, pattern, template, expected) in [
        ("A.cs", "class A { void M() { a?.F(); } }", "$A.F()", "$A.G()", "class A { void M() { a?.G(); } }"),
        ("a.py", "s = set((a, b))\n", "set(($$$A))", "{$$$A}", "s = {a, b}\n"),
        ("a.ts", "function f(y?: any) {}", "$A: any", "$A: unknown", "function f(y?: unknown) {}"),
        (
            "A.java",
            "class A extends B<T> {}",
            "class $A extends B {}",
            "class $A extends C {}",
            "class A extends C<T> {}",
        ),
    ] {
        let tree = TempTree::new(&[(name, source)]);
        let run = tree.run(&["rewrite", "-p", pattern, "--to", template, "--write"]);
        assert_eq!(std::fs::read_to_string(tree.root().join(name)).unwrap(), expected, "{}", run.stderr);
    }
    if cfg!(feature = "all-languages") {
        let tree = TempTree::new(&[("a.rb", "a.f\na.f 1\na.f { 2 }\n")]);
        let run = tree.run(&["rewrite", "-p", "$A.f($$$B)", "--to", "$A.g($$$B)", "--write"]);
        assert_eq!(
            std::fs::read_to_string(tree.root().join("a.rb")).unwrap(),
            "a.g()\na.g(1)\na.g() { 2 }\n",
            "{}",
            run.stderr
        );
    }
    // A modifier that the pattern omits must be kept, or the rewrite rejected.
    let tree = TempTree::new(&[("A.java", "class A { final private static int X = 1; }")]);
    tree.run(&["rewrite", "-p", "static final int $A = $B;", "--to", "static final long $A = $B;", "--write"]);
    assert!(std::fs::read_to_string(tree.root().join("A.java")).unwrap().contains("private"));
}

#[test]
fn matches_deeply_nested_pattern() {
    let negations = "!".repeat(4000);
    check_cases("capture.A", &[("a.js", &format!("throw {negations}a"), &format!("throw {negations}$A"), &["a"])]);
}
