//! Tests of C, C++, Kotlin, Scala, Swift, Solidity and PHP behavior that the snapshots do not cover.

use crate::support::{TempTree, get_repository_root};

fn load_fixture(name: &str) -> TempTree {
    TempTree::new(&[(name, &std::fs::read_to_string(get_repository_root().join("tests/fixtures").join(name)).unwrap())])
}

/// Checks each (pattern, expected start lines) pair in `rows` against the fixture `name`.
#[track_caller]
fn check_patterns(name: &str, rows: &[(&str, &str)]) {
    let tree = load_fixture(name);
    let lines = |pattern| tree.run(&["-p", pattern, name]).extract_field("start_line").join(" ");
    let results: Vec<_> = rows.iter().map(|&(code, expected)| (code, expected, lines(code))).collect();
    assert_eq!(results.into_iter().filter(|(_, expected, actual)| expected != actual).collect::<Vec<_>>(), []);
}

#[test]
fn matches_c_patterns() {
    check_patterns(
        "c.c",
        &[
            ("malloc($A)", "30"),
            ("$A->visit($$$);", "32"),
            ("$T *$X = malloc($$$);", "30"),
            ("void $F(void) { $$$ }", "27"),
            ("return $X", "38 41"),
            ("struct $S { $$$ }", "8"),
            ("# include <stdio.h>", "1"),
            ("#include $H", "1 2 3"),
            ("#define LIMIT $V", "5"),
        ],
    );
}

#[test]
fn matches_cpp_patterns() {
    check_patterns(
        "cpp.cpp",
        &[
            ("std::make_unique<$T>($$$)", "44"),
            ("new $T($$$)", "40"),
            ("$A.c_str()", "42"),
            ("void $F($$$) { $$$ }", "39"),
            ("class $C { $$$ };", "17"),
            ("namespace $N { $$$ }", "8"),
            ("using namespace $N;", "6"),
            ("auto $X = $V;", "37 40 45"),
        ],
    );
}

#[test]
fn matches_kotlin_patterns() {
    check_patterns(
        "kotlin.kt",
        &[
            ("println($A)", "23"),
            ("$A.fold($B) { $$$ }", "39"),
            ("val $A = File($$$)", "37"),
            ("fun $F($$$) = $E", "26 30"),
            ("class $C { $$$ }", "16 18"),
            ("import java.io.File", "3"),
        ],
    );
}

#[test]
fn matches_scala_patterns() {
    check_patterns(
        "scala.scala",
        &[
            ("println($A)", "26"),
            ("$A.foreach { $$$ }", "26"),
            ("new Box($$$)", "29"),
            ("def $F($$$) = { $$$ }", "22"),
            ("object $O { $$$ }", "20"),
            ("import java.io.$C", "3"),
            ("import $$$", "3 4 5 6"),
        ],
    );
}

#[test]
fn matches_swift_patterns() {
    check_patterns(
        "swift.swift",
        &[
            ("print($A)", "32"),
            ("$A.contains($B)", "35"),
            ("self.$M()", "36"),
            ("Point(x: $X, y: $Y)", "30"),
            ("func $F($$$) { $$$ }", "29 44"),
            ("init($$$) { $$$ }", "25"),
            ("class $C { $$$ }", "20"),
            ("import Foundation", "1"),
        ],
    );
}

#[test]
fn matches_solidity_patterns() {
    check_patterns(
        "solidity.sol",
        &[
            ("require($$$);", "27"),
            ("Math.max($A, $B)", "16"),
            ("msg.sender == $A", "27"),
            ("$A.call{value: $V}($$$)", "36"),
            ("emit $E($$$)", "38"),
            ("if ($C) revert $E($$$);", "39"),
            ("function $F($$$) onlyOwner { $$$ }", "34"),
            ("modifier $M($$$) { $$$ }", "26"),
            ("contract $C { $$$ }", "19"),
            ("import $M;", "3"),
            ("import {$$$} from $M;", "5"),
        ],
    );
}

#[test]
fn matches_php_patterns() {
    check_patterns(
        "php.php",
        &[
            ("strlen($A)", "34"),
            ("$this->$M()", "34"),
            ("$C::find($$$)", "31"),
            ("$A = new $C($$$);", "29"),
            ("function $F($$$) { $$$ }", "24 26 38"),
            ("class $C extends Base { $$$ }", "18"),
            ("use Monolog\\Logger;", "4"),
            ("require_once $F", "7"),
        ],
    );
}

#[test]
fn detects_c_or_cpp_from_header_content() {
    let tree = TempTree::new(&[
        ("a.h", "/* no class here::x */\nint new(int class) {\n  switch(class&MASK) {\n  }\n}\n"),
        ("b.h", "namespace n {\nclass B {\n public:\n  int get() const;\n};\n}\n"),
    ]);
    assert_eq!(tree.search_field("def()", "capture.name"), ["new", "n", "B", "get"]);
    for language in ["c", "cpp"] {
        assert_eq!(tree.run(&["def(form=/function|method/)", "--lang", language]).extract_field("lang"), ["c", "cpp"]);
    }
}

#[test]
fn derives_origin_from_include_delimiters() {
    let tree = TempTree::new(&[("a.c", "#include <zlib.h>\n#include \"own.h\"\n")]);
    assert_eq!(tree.search_field("import()", "capture.module"), ["zlib.h", "own.h"]);
    assert_eq!(tree.search_field("import()", "capture.origin"), ["external", "local"]);
}

#[test]
fn excludes_local_in_ifdef_from_definitions() {
    let tree = TempTree::new(&[("a.c", "void f(void) {\n#ifdef A\n  int local;\n#endif\n}\n")]);
    assert_eq!(tree.search_field("def()", "capture.name"), ["f"]);
}

#[test]
fn distinguishes_global_name_from_same_named_alias() {
    let tree = TempTree::new(&[
        ("a.cpp", "using a::b::f;\nvoid g() { f(); ::f(); x::y::z::f(); }"),
        ("b.php", "<?php use A\\Error; new Error(); new \\Error();"),
    ]);
    assert_eq!(tree.search_field("call()", "capture.target"), ["a::b::f", "f", "x::y::z::f", "A\\Error", "Error"]);
    assert_eq!(tree.search_field("ref(target='x::y::z::f')", "capture.name"), ["f"]);
    assert_eq!(tree.search_field("import()", "lang"), ["php"]);
}

#[test]
fn matches_any_statement_with_metavariable() {
    let tree = TempTree::new(&[
        ("a.c", "int f() { if (a) return 1; }"),
        ("b.sol", "function f() { for (uint i; i < n; i++) { g(); } }"),
    ]);
    assert_eq!(tree.search_field("pattern('if ($C) $S')", "capture.S"), ["return 1;"]);
    assert_eq!(tree.search_field("pattern('for ($A; $B; $C) { $$$ }')", "capture.B"), ["i < n"]);
}

#[test]
fn distinguishes_php_superglobal_from_metavariable() {
    let tree = TempTree::new(&[("a.php", "<?php $_GET['a']; $row['b'];")]);
    assert_eq!(tree.search_field("pattern('$_GET[$K]')", "capture.K"), ["'a'"]);
}

#[test]
fn applies_solidity_and_swift_operator_precedence() {
    let tree = TempTree::new(&[
        ("a.sol", "function f() { x = a && b.c == d[0] + e.f * 2; }"),
        ("b.swift", "let x = a == nil && b + f(1) == 2\n"),
    ]);
    assert_eq!(tree.search_field("pattern('$A == $B')", "capture.A"), ["b.c", "a", "b + f(1)"]);
    assert_eq!(tree.search_field("pattern('$A == $B')", "capture.B"), ["d[0] + e.f * 2", "nil", "2"]);
}

#[test]
fn includes_trailing_block_in_call_arguments() {
    let tree = TempTree::new(&[
        ("a.scala", "val x = xs.fold(0) { inner() }\n"),
        ("b.swift", "let x = try a.run(1) { inner() }\nlet y = A.B<T>(1)\n"),
    ]);
    assert_eq!(tree.search_field("call()", "capture.callee"), ["fold", "inner", "run", "inner", "B"]);
    assert_eq!(tree.search_field("call(arg=/inner/)", "capture.callee"), ["fold", "run"]);
}

#[test]
fn distinguishes_kotlin_declaration_from_expression() {
    let class = "public abstract class A {\n  public companion object {\n    const val X = 1\n  }\n}\n";
    let functions = "@R(a)\nprivate fun W.x() {\n  a()\n  (b as C).d()\n}\nfun g() {}\n";
    let tree = TempTree::new(&[("a.kt", class), ("b.kt", functions)]);
    assert_eq!(tree.search_field("def()", "capture.name"), ["A", "X", "x", "g"]);
    assert_eq!(tree.search_field("call(callee='d')", "capture.object"), ["(b as C)"]);
}

#[test]
fn filters_by_decorator_argument_and_test_predicate() {
    for (name, query, field, expected) in [
        ("cpp.cpp", "def(decorator='nodiscard')", "capture.name", "area"),
        ("kotlin.kt", "and(call(form='method'), test())", "capture.callee", "toDouble"),
        ("scala.scala", "def(decorator='deprecated')", "capture.name", "Box"),
        ("swift.swift", "def(decorator='Published')", "capture.name", "label"),
        ("swift.swift", "call(arg='at: origin')", "capture.callee", "draw"),
        ("solidity.sol", "def(decorator='onlyOwner')", "capture.name", "pay"),
        ("solidity.sol", "call(arg='token')", "capture.callee", "safeTransfer"),
        ("php.php", "and(def(), test())", "capture.name", "area"),
    ] {
        assert_eq!(load_fixture(name).search_field(query, field), [expected], "{query}");
    }
}

const MACROS: &str = r#"#define NEW(t) malloc(sizeof(t))
#define SWAP(a, b) do { \
    void *t = malloc(1); /* one */ /* two */ \
    use(a, #b, x_ ## b); \
  } while (0)
#define EACH(i) for (i = malloc(2); i; i = next(i))
#define LIST(X) X(a, malloc(3)) X(b, 2) \
   X(c, )
#define ARG(ap) take(ap, struct x *, malloc(4))
#define OPEN if (malloc(5)) {
#define ATTR __attribute__((malloc(free), aligned(8)))
#define LOG(f, ...) malloc(f, ##__VA_ARGS__) // malloc(0) http://x/
#define MID /* a */ 1 /\
   malloc(6 /* b
   */)
#define TEXT "malloc(0) /* x"
#define LOCKED LOCK \
   malloc(n);
#define OWN(malloc) malloc(7)
#define LOCAL f_t malloc = g; malloc(9);
#define ALIAS typedef int number
#define USING using size = int
#pragma malloc(0)
"#;

#[test]
fn searches_c_macro_bodies() {
    for name in ["a.c", "a.cpp"] {
        let tree = TempTree::new(&[(name, &format!("{MACROS}#define EMPTY \nint f(void) {{ return malloc(8); }}\n"))]);
        let scopes = "NEW SWAP EACH LIST ARG OPEN LOG MID LOCKED";
        assert_eq!(tree.search_field("call(callee='malloc')", "scope").join(" "), format!("{scopes} OWN LOCAL f"));
        assert_eq!(tree.search_field("call(target='malloc')", "scope").join(" "), format!("{scopes} f"));
        assert_eq!(tree.search_field("ref(name='b')", "start_line").join(" "), "4 4 7");
        assert_eq!(tree.run(&["-p", "use($A, $B, $C);"]).extract_field("scope"), ["SWAP"]);
        for query in ["call()", "def()", "ref(name='malloc')", "call(callee='next')"] {
            let baseline = tree.run(&[query, "--no-shortcuts"]);
            (0..3).for_each(|_| assert_eq!(tree.run(&[query]), baseline, "{query}"));
        }
    }
}

#[test]
fn reports_syntax_error_for_unparsable_c_macro() {
    let tree = TempTree::new(&[("a.c", "#define HALF outer(1,\n#define OPEN if (ready) {\n#define N other(1)\n")]);
    assert_eq!(tree.run(&["call(callee='outer')"]).extract_non_hint_codes(), ["syntax_error"]);
    assert_eq!(tree.run(&["-p", "if (ready) { $$$ }"]).extract_non_hint_codes(), ["syntax_error"]);
    assert_eq!(tree.search_field("ref(name='ready')", "scope"), ["OPEN"]);
    assert_eq!(tree.search_field("call(callee='other')", "scope"), ["N"]);
}

#[test]
fn rewrites_c_macro_body_or_rejects_unsafe_change() {
    let before = "#define A(x) f(x)\n#define B(x) g(x, \\\n  2); \\\n  h(#x);\nint z;\n";
    let rewrite = |pattern, template| {
        let tree = TempTree::new(&[("a.c", before)]);
        let status = tree.run(&["rewrite", "-p", pattern, "--to", template, "--write"]).status;
        (status, std::fs::read_to_string(tree.root().join("a.c")).unwrap())
    };
    assert_eq!(rewrite("f($A)", "$A * 2"), (0, before.replace("f(x)", "((x) * 2)")));
    assert_eq!(rewrite("g($A, $B)", "k($B, $A)"), (0, before.replace("g(x, \\\n  2)", "k(2, \\\n  x)")));
    assert_eq!(rewrite("h($A)", "h(1, $A)"), (0, before.replace("h(#x)", "h(1, #x)")));
    for (pattern, template) in
        [("f($A)", "f(\n$A)"), ("h($A);", "a();\nb();"), ("h($A);", ""), ("g($$$A);", "g(); // c")]
    {
        assert_eq!(rewrite(pattern, template), (1, before.to_owned()), "{template}");
    }
}

#[test]
fn handles_many_directives_in_one_syntax_error() {
    let source = format!("void g() {{ h(); }}\nf({}", ".*$rK\0(f(y#k($#,a ) (".repeat(10_000));
    assert_eq!(TempTree::new(&[("a.cpp", &source)]).run(&["call()"]).extract_field("capture.callee"), ["h"]);
}

#[test]
fn ignores_php_case_except_in_variables_properties_and_constants() {
    let source =
        "<?php\nStrLen($a);\n$a->Len(NULL);\nFUNCTION Len() {}\nconst Len = 1;\n$Len = $a->Len;\nIF (A) NEW Foo();\n";
    let tree = TempTree::new(&[("a.php", source)]);
    for (query, lines) in [
        ("call(callee='strlen')", "2"),
        ("call(callee=/^strlen$/)", ""),
        ("or(call(target='foo'), call(prop='len'))", "3 7"),
        ("def(name='len')", "4"),
        ("ref(name='len')", "3"),
        ("pattern('$X->len(null)')", "3"),
        ("pattern('$X->len')", ""),
        ("pattern('if ($C) new foo();')", "7"),
        ("pattern('if (a) $S;')", ""),
    ] {
        for _cached in 0..3 {
            assert_eq!(tree.run(&[query]).extract_field("start_line").join(" "), lines, "{query}");
        }
    }
    let run = tree.run(&["rewrite", "-p", "strlen($A)", "--to", "mb_strlen($A)", "--format=diff"]);
    assert!(run.stdout.contains("\n+mb_strlen($a);\n"), "{}", run.stderr);
}

#[test]
fn reports_syntax_error_for_unnamed_macro() {
    assert_eq!(
        TempTree::new(&[("a.c", "#define // a\n  g(x) y\n")]).run(&["call()"]).extract_non_hint_codes(),
        ["syntax_error"]
    );
}

#[test]
fn matches_pattern_in_statement_and_type_positions() {
    let csharp =
        "class A { async Task F(S.Web.C c) {\nif (x) { a(); } else { }\nawait G();\nreturn x;\nthrow new X();\n} }";
    let cpp = "b::opt<int> g(b::opt<int> a) {\nreturn b::opt<int>(sizeof(char *) + sizeof(T));\n}";
    for (name, source, pattern, lines) in [
        ("a.cs", csharp, "if ($C) { $$$ }", "2"),
        ("a.cs", csharp, "if ($C) { $$$ } else { $$$ }", "2"),
        ("a.cs", csharp, "await $F($$$);", "3"),
        ("a.cs", csharp, "return $X;", "4"),
        ("a.cs", csharp, "throw new X($$$)", "5"),
        ("a.cs", csharp, "S.Web.C", "1"),
        ("a.cs", "class A { void F() {\nC.Log(x);\nf(y);\n} }", "C.Log($A); f($B);", "2"),
        ("a.cs", "[Old(1)]\nclass A { int a = 1; void F() {\nint b = 2;\n} }", "[Old($A)]", "1"),
        ("a.cs", "[Old(1)]\nclass A { int a = 1; void F() {\nint b = 2;\n} }", "int $A = $B;", "2 3"),
        ("a.cs", "using S;\nclass A { public A(int a) { } }", "using S;", "1"),
        ("a.cs", "using S;\nclass A { public A(int a) { } }", "public $C($$$) { $$$ }", "2"),
        ("a.kt", "fun f() {\na.b = a.b\n}", "$A.b", "2 2"),
        ("a.java", "import a.B;\nclass A { a.B b; }", "a.B", "1 2"),
        ("a.kt", "import a.B\nval b: a.B = a.B()\n", "a.B", "1 2 2"),
        ("a.py", "import a.b\na.b.f()\n", "a.b", "1 2"),
        ("a.rs", "fn f(a: usize) {\nusize::MAX; }", "usize", "1 2"),
        ("a.tsx", "import { a } from 'a'\nimport b from 'b'", "import { $$$ } from $M", "1"),
        ("a.tsx", "import { a } from 'a'\nimport b from 'b'", "import $A from $M", "1 2"),
        ("a.ts", "class C {\n@A() @B() f() {}\n@B() @A() g() {}\n@B() h() {}\n}", "@A() $F() { $$$ }", "2 3"),
        ("a.py", "@a\n@b\ndef f(): pass\n@b\n@a\ndef g(): pass\n@b\ndef h(): pass", "@a\ndef $F(): $$$", "1 4"),
        ("a.lua", "return #a", "#$A", "1"),
        ("a.cpp", cpp, "b::opt<$T>", "1 1 2"),
        ("a.cpp", cpp, "sizeof($T)", "2 2"),
        ("a.cpp", cpp, "sizeof(char *) + $_", "2"),
    ] {
        assert_eq!(
            TempTree::new(&[(name, source)]).run(&["-p", pattern]).extract_field("start_line").join(" "),
            lines,
            "{pattern}"
        );
    }
}
