//! Tests of pattern matching, and of the diagnostics for patterns that cannot match.

use crate::support::TempTree;

#[track_caller]
fn check_pattern(name: &str, source: &str, pattern: &str, field: &str, expected: &[&str]) {
    let run = TempTree::new(&[(name, source)]).run(&["-p", pattern, "--fields", field]);
    assert_eq!((run.status, run.extract_non_hint_codes()), (0, Vec::new()), "{pattern}: {}", run.stderr);
    assert_eq!(run.extract_field(field), expected, "{pattern} in {source}");
}

#[test]
fn parses_fragment_in_valid_context() {
    for (name, source, pattern, expected) in [
        ("a.go", "func f() { os.Exit(3) }", "os.Exit($A)", "os.Exit(3)"),
        ("a.go", "type T struct { a int }", "type $T struct { $$$ }", "type T struct { a int }"),
        ("A.java", "class A { void f() { g(1); } }", "g($A)", "g(1)"),
        (
            "A.java",
            "class A { public int f(int a) { g(); return a; } }",
            "int $F($P) { $$$ return $X; }",
            "public int f(int a) { g(); return a; }",
        ),
        ("A.cs", "class A { void F() { G(1); } }", "G($A)", "G(1)"),
        (
            "A.cs",
            "class A { public void F() { var a = 1; } }",
            "void $F($$$) { $$$ }",
            "public void F() { var a = 1; }",
        ),
        ("A.cs", "class A { void F() { var a = 1; } }", "var $A = $B", "var a = 1"),
        ("a.js", "class A { m(a) { b } }", "m($A) { $$$ }", "m(a) { b }"),
        ("a.js", "x = { a: 1, b: 2 }", "{ $$$, b: $B }", "{ a: 1, b: 2 }"),
        ("a.tsx", "x = <A b={1}>t</A>", "<A b={$B}>$$$</A>", "<A b={1}>t</A>"),
        ("a.py", "@cache\ndef f(): pass", "@cache", "@cache"),
        ("a.py", "try: a\nexcept E: pass", "except $E: pass", "except E: pass"),
        ("a.rs", "impl A { pub fn f(&self) -> u8 { 1 } }", "fn $F($$$) { $$$ }", "pub fn f(&self) -> u8 { 1 }"),
        ("a.js", "import { a } from 'm'", "import { $$$ } from $M;", "import { a } from 'm'"),
        ("a.go", "import \"m\"", "import $M", "import \"m\""),
        ("a.js", "a = -b", "-$X", "-b"),
    ] {
        check_pattern(name, source, pattern, "text", &[expected]);
    }
}

#[test]
fn matches_every_parse_of_ambiguous_pattern() {
    check_pattern("a.py", "def f(a: Optional[int]): x = Optional[str]", "Optional[$T]", "capture.T", &["int", "str"]);
    check_pattern("a.py", "def f(a: Dict[int, str]): pass", "Dict[$K, $V]", "capture.V", &["str"]);
    check_pattern("a.py", "verify = 1; f(verify=2)", "verify=$V", "capture.V", &["1", "2"]);
    check_pattern("a.ts", "let a: Promise<A> = { a: 1 }", "Promise<$T>", "capture.T", &["A"]);
    check_pattern("a.js", "x = { a: 1 }; y = { b, a: 2 }", "{ a: $V }", "capture.V", &["1"]);
    check_pattern("a.js", "x = { a: 1 }; y = { b, a: 2 }", "a: $V", "capture.V", &["1", "2"]);
    check_pattern("a.ts", "function f(a: any) { try {} catch (e) {} }", "any", "start_col", &["15"]);
    check_pattern("a.ts", "function f(a: any) { try {} catch (e) {} }", "catch ($E) { $$$ }", "capture.E", &["e"]);
    check_pattern(
        "A.java",
        "class A { void f() { try {} catch (E e) {} } }",
        "catch ($T $E) { $$$ }",
        "capture.T",
        &["E"],
    );
    check_pattern("A.java", "class A { private static int a = 1; }", "private static $T $N = $V;", "capture.N", &["a"]);
    check_pattern("a.py", "try: a\nexcept E as e: b\nexcept: c", "except E as $E:", "capture.E", &["e"]);
    check_pattern("a.py", "try: a\nexcept E as e: b\nexcept: c", "except:", "start_line", &["3"]);
    check_pattern("a.rs", "pub fn a(x: u8) {}", "fn $F($$$)", "capture.F", &["a"]);
    check_pattern("a.tsx", "x = <A sx={s}></A>", "sx={$X}", "capture.X", &["s"]);
    check_pattern("a.jsx", "x = <A sx={s}></A>", "<A $$$>", "text", &["<A sx={s}>"]);
    check_pattern(
        "a.go",
        "func f(c context.Context) { context.Context(c) }",
        "context.Context",
        "start_col",
        &["10", "29"],
    );
    check_pattern("a.rs", "fn f() { if let Some(a) = Some(1) {} }", "Some($X)", "capture.X", &["a", "1"]);
    check_pattern("A.java", "class A { int a = 1; void f() { int b = 2; } }", "int $N = $V;", "capture.N", &["a", "b"]);
    check_pattern("A.cs", "class A { int a = 1; void F() { int b = 2; } }", "int $N = $V;", "capture.N", &["a", "b"]);
}

#[test]
fn backtracks_over_list_metavariables() {
    check_pattern("a.js", "f(1, 2, 3)", "f($$$A, $LAST)", "capture.LAST", &["3"]);
    check_pattern("a.js", "f(1, 2, 3); f(1); f()", "f($$$A, $LAST)", "capture.A", &["1, 2", ""]);
    check_pattern("a.py", "go(k=1)", "go($$$A, k=$V, $$$B)", "capture.V", &["1"]);
    check_pattern("a.js", "g(f(1, 2, 3), 2)", "g(f($$$, $X, $$$), $X)", "capture.X", &["2"]);
    check_pattern("a.py", "any(a for a in b)", "any($A)", "capture.A", &["a for a in b"]);
    let constrained = TempTree::new(&[("a.js", "f(a, key, b); f(a)")])
        .search_field("pattern('f($$$, $X, $$$)', $X=/key/)", "capture.X");
    assert_eq!(constrained, ["key"]);
}

#[test]
fn ignores_comments_trailing_commas_and_quote_style() {
    check_pattern("a.py", "f(1, \\\n 2)", "f($A, $B)", "capture.B", &["2"]);
    check_pattern("a.rs", "impl const A for B {}", "impl $T for $U { $$$ }", "capture.U", &["B"]);
    check_pattern("a.js", "f(/* id */ 7,)", "f($A)", "capture.A", &["7"]);
    check_pattern("a.js", "f('a'); f(\"a\"); f('b'); f('a ')", "f(\"a\")", "text", &["f('a')", "f(\"a\")"]);
    check_pattern("a.js", "a == a; a == b; f(a,b) == f( a, /* c */ b, )", "$X == $X", "capture.X", &["a", "f(a,b)"]);
}

#[test]
fn excludes_semantically_different_code() {
    check_pattern("a.js", "let a = 1, b = 2;", "let $A = $B", "text", &[]);
    check_pattern("a.js", "function f() { return 1 }", "return;", "text", &[]);
    check_pattern("a.py", "a[1:2]; a[:2]; a[1:]", "a[$X:]", "text", &["a[1:]"]);
    check_pattern("a.rs", "fn f() { [1; 2]; vec![1; 2]; vec![3, 4]; }", "vec![$A, $B]", "text", &["vec![3, 4]"]);
    check_pattern("a.js", "// foo\n'foo'; a.foo; food", "foo", "start_col", &["10"]);
}

#[test]
fn matches_statement_sequences() {
    check_pattern("a.js", "{ lock(); work(); }", "lock(); work();", "text", &["lock(); work();"]);
    check_pattern(
        "a.go",
        "func f() {\n a()\n lock()\n x()\n y()\n free()\n}",
        "lock()\n$$$B\nfree()",
        "capture.B",
        &["x()\n y()"],
    );
    check_pattern(
        "a.py",
        "def f():\n  a = 1\n  b = 2\n  return b",
        "$X = $V\nreturn $X",
        "text",
        &["b = 2\n  return b"],
    );
    check_pattern("A.java", "class A { void f() { a(); b(); } }", "a(); b();", "text", &["a(); b();"]);
}

#[test]
fn searches_macro_arguments() {
    check_pattern("a.rs", "fn t() { assert!(v.len() > 0); }", "$X.len()", "capture.X", &["v"]);
    check_pattern("a.rs", "fn t() { json!({ \"n\": a.b.len() }); }", "$X.len()", "capture.X", &["a.b"]);
    check_pattern("a.rs", "fn t() { assert_eq!(a + 1, f(b, c)); }", "assert_eq!($A, $B)", "capture.B", &["f(b, c)"]);
}

#[test]
fn combines_patterns_with_other_queries() {
    let tree =
        TempTree::new(&[("a.rs", "fn f() { a.unwrap(); }\n#[test] fn t() { b.unwrap(); }"), ("a.py", "c.unwrap()")]);
    assert_eq!(tree.search_field("and(pattern('$X.unwrap()'), not(test()))", "capture.X"), ["c", "a"]);
    assert_eq!(
        tree.search_field("and(pattern('$X.unwrap()', $X!='c'), call())", "capture"),
        [
            r#"{"callee":"unwrap","prop":"unwrap","object":"a","form":"method","target":"a.unwrap","X":"a"}"#,
            r#"{"callee":"unwrap","prop":"unwrap","object":"b","form":"method","target":"b.unwrap","X":"b"}"#,
        ]
    );
    assert_eq!(tree.search_field("and(def(), has(pattern('b.unwrap()')))", "capture.name"), ["t"]);
    assert_eq!(tree.search_field("node(kind='attribute_item')", "text"), ["#[test]"]);
}

#[test]
fn suggests_correction_for_unmatchable_pattern() {
    let tree = TempTree::new(&[("a.js", "function foo() {}"), ("a.py", "def f(a):\n  pass")]);
    for (pattern, expected_help) in [
        ("foo|bar", "ref(name=/foo|bar/)"),
        ("get.*", "not a regex"),
        (r"\w+", "not a regex"),
        ("[a-z]", "not a regex"),
        ("function $NAME", "function $NAME($$$) { $$$ }"),
        ("foo($A", "try foo($A)"),
        ("bar($x)", "capitals"),
        ("bar($A, ...)", "write $$$"),
        ("bar(4711$)", "single quotes"),
        ("call(callee='a')", "is a query, not a pattern"),
        ("bar = $A", "read as assignment_expression or field_definition or"),
    ] {
        let run = tree.run(&["-p", pattern]);
        assert!(run.stdout.is_empty() && run.stderr.contains(expected_help), "{pattern}: {run:?}");
    }
    assert_eq!(tree.run(&["-p", "def $F($$$):"]).extract_field("capture.F"), ["f"]);
    let rejected_run = tree.run(&["-p", "def $F($$$): $$$", "--lang", "js"]);
    assert_eq!((rejected_run.status, rejected_run.extract_codes()), (2, vec!["bad_pattern".to_owned()]));
    assert!(tree.run(&["node(kind='function_declaraton')"]).stderr.contains("function_declaration"));
}

#[test]
fn prints_pattern_tree_with_explain() {
    let explained = TempTree::new(&[]).run(&["--explain", "--lang", "py", "-p", "f($A)"]).stdout;
    let tree =
        "call\n    function: identifier \"f\"\n    arguments: argument_list\n      \"(\"\n      $A\n      \")\"\n";
    assert_eq!(explained, format!("pattern \"f($A)\"\n\npython: parses files that contain f\n  {tree}"));
}

/// Would not finish if the matcher tried every partition of the items among the list metavariables.
#[test]
fn terminates_with_multiple_list_metavariables_on_long_input() {
    let source = format!("f({}2)", "1, ".repeat(10_000));
    check_pattern("a.js", &source, "f($$$A, 1, $$$B, 1, $$$C, 1, $$$D, 2, $$$E, 1)", "start_col", &[]);
    check_pattern("a.js", &source, "f($$$A, 1, $$$B, 1, $$$C, $X)", "capture.X", &["2"]);
    check_pattern("a.js", &format!("b(); {}", "a();".repeat(10_000)), "a(); $$$; a(); $$$; b();", "start_col", &[]);
}

#[test]
fn preserves_skipped_syntax_or_rejects_rewrite() {
    for (name, source, pattern, template, status_is_ok, expected) in [
        ("a.ts", "a?.foo(1)\n", "$A.foo($B)", "$A.bar($B)", true, "a?.bar(1)\n"),
        ("a.ts", "a?.foo(1)\n", "$A.foo($B)", "foo($A, $B)", false, "a?.foo(1)\n"),
        ("a.js", "f(x => 1)\n", "($A) => 1", "($A, b) => 1", true, "f((x, b) => 1)\n"),
        ("a.rs", "fn f() { foo::<u8>(1); }\n", "foo($A)", "bar($A, 2)", true, "fn f() { bar::<u8>(1, 2); }\n"),
        ("a.go", "var a = *Foo[T](1)\n", "Foo($A)", "Bar($A)", true, "var a = *Bar[T](1)\n"),
    ] {
        let tree = TempTree::new(&[(name, source)]);
        let run = tree.run(&["rewrite", "-p", pattern, "--to", template, "--write"]);
        let after = std::fs::read_to_string(tree.root().join(name)).unwrap();
        assert_eq!((run.status == 0, &after[..]), (status_is_ok, expected), "{template}: {}", run.stderr);
    }
}
