//! Tests of code that a compiler reads differently than the grammar does, and of the limits of a rewrite.

use crate::rewrite::{check_rewrites, run_rewrite};
use crate::support::TempTree;

const STRUCTURE_ERROR: &str = "!changes_structure";

#[test]
fn keeps_operator_without_operand_from_taking_one() {
    check_rewrites(&[
        ("rs", "fn f() { id(..); }", "id($A) => $A(1)", "fn f() { (..)(1); }"),
        ("rs", "fn f() { id(w += ..); }", "id($A) => $A()", "fn f() { (w += ..)(); }"),
        ("rs", "fn f() { id(return); }", "id($A) => $A - 1", "fn f() { (return) - 1; }"),
        ("rs", "fn f() { while id(return -a) {} }", "id($A) => $A", "fn f() { while (return -a) {} }"),
        (
            "rs",
            "fn f() { match c { _ => id(!{ 1 }(1)), } }",
            "id($A) => $A",
            "fn f() { match c { _ => (!{ 1 }(1)), } }",
        ),
        ("tsx", "v = id(f() << 1, `t`)", "id($A, $B) => $A > $B", "v = (f() << 1) > (`t`)"),
        ("rs", "fn f() { id(w += ..(1)); }", "id($A) => $A.m", "fn f() { (w += ..(1)).m; }"),
        ("rs", "fn f() { id(a && ..); }", "id($A) => $A..1", "fn f() { (a && ..)..1; }"),
        ("rs", "fn f() { match return id(a) {} }", "id($A) => !$A", "fn f() { match return (!a) {} }"),
    ]);
}

#[test]
fn treats_misparsed_prefix_operator_as_the_compiler_does() {
    check_rewrites(&[
        ("js", "id(await `t``q`)", "id($A) => $A.m", "(await `t``q`).m"),
        ("tsx", "v = id(typeof 1!)", "id($A) => new $A(1)", "v = new (typeof 1!)(1)"),
        ("js", "v = id(a)--", "id($A) => [$A]", "!syntax_error"),
        ("java", "class A { int v = id(T.class)--; }", "id($A) => (int) $A", "class A { int v = ((int) T.class)--; }"),
    ]);
}

#[test]
fn rejects_moving_braces_into_or_out_of_format_string() {
    let (plain, format) = (r#"fn f() { x.expect("{b}"); }"#, r#"fn f() { println!("{b}", "{}"); }"#);
    check_rewrites(&[
        ("rs", plain, "$X.expect($M) => $X.unwrap_or_else(|| panic!($M))", STRUCTURE_ERROR),
        ("rs", plain, r#"$X.expect("$M") => panic!("no $M")"#, STRUCTURE_ERROR),
        ("rs", plain, r#"$X.expect($M) => panic!("{}", $M)"#, r#"fn f() { panic!("{}", "{b}"); }"#),
        ("rs", r#"fn f() { x.expect("b"); }"#, "$X.expect($M) => panic!($M)", r#"fn f() { panic!("b"); }"#),
        ("rs", format, "println!($$$A) => log($$$A)", STRUCTURE_ERROR),
        ("rs", format, "println!($$$A) => writeln!(w, $$$A)", r#"fn f() { writeln!(w, "{b}", "{}"); }"#),
        ("rs", format, "println!($$$A) => say!($$$A)", r#"fn f() { say!("{b}", "{}"); }"#),
    ]);
}

#[cfg(feature = "all-languages")]
#[test]
fn rewrites_match_with_reordered_modifiers() {
    let rule = "public static void $F() {} => private static void $F() {}";
    check_rewrites(&[
        ("java", "class A { static public void f() {} }", rule, "class A { private static void f() {} }"),
        (
            "java",
            "class A { public @Test void f() {} }",
            "@Test public void $F() {} => @Test void $F() {}",
            "class A { @Test void f() {} }",
        ),
        (
            "java",
            "class A { static final public int f = 1; }",
            "public static int $F = $V; => public static long $F = $V;",
            "class A { public static final long f = 1; }",
        ),
    ]);
}

#[test]
fn rejects_renaming_uses_of_function_without_its_definition() {
    let rule = "ref(name='old') => new";
    check_rewrites(&[
        ("py", "def old(): ...\nold()\n", rule, STRUCTURE_ERROR),
        ("js", "class old {}\nf(old);\n", "ref(name='old') => fresh", STRUCTURE_ERROR),
        ("py", "def old(): ...\ndef new(): ...\nold()\n", rule, "def old(): ...\ndef new(): ...\nnew()\n"),
    ]);
    let tree = TempTree::new(&[(".git", ""), ("a.py", "import b\nb.old()\n"), ("b.py", "def old(): ...\n")]);
    let run = run_rewrite(&tree, rule, &[]);
    assert!(run.status == 1 && run.stderr.contains("`rename`"), "{run:?}");
    tree.write("b.py", "def old(): ...\ndef new(): ...\n");
    assert_eq!(run_rewrite(&tree, rule, &[]).extract_field("replacements"), ["1"]);
}

#[test]
fn applies_memory_limit_to_parse_of_result() {
    let tree = TempTree::new(&[("a.js", &"f(1);\n".repeat(20))]);
    let (small, large) = ("f($A) => g($A)", format!("f($A) => g($A{})", ", 1".repeat(2000)));
    let flags = ["--max-parse-memory", "1M"];
    assert_eq!(run_rewrite(&tree, small, &flags).status, 0);
    assert_eq!(run_rewrite(&tree, &large, &flags).extract_non_hint_codes(), ["parse_memory_limit"]);
}
