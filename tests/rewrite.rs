//! Tests of `ast-find rewrite` edge cases: the expected output or error for each match.

mod compiler_rules;
mod imports;

use crate::support::{RunOutput, TempTree};

/// (file extension, source, `PATTERN => TEMPLATE`, expected source or `!` followed by the error code).
pub type Case<'a> = (&'a str, &'a str, &'a str, &'a str);

pub fn run_rewrite(tree: &TempTree, rule: &str, flags: &[&str]) -> RunOutput {
    let (query, template) = rule.split_once(" ==> ").or(rule.split_once(" => ")).unwrap();
    let is_query = ["call(", "import(", "def(", "ref(", "and(", "or("].iter().any(|kind| query.starts_with(kind));
    tree.run(&[&["rewrite", if is_query { "--query" } else { "-p" }, query, "--to", template], flags].concat())
}

pub fn read_bytes(tree: &TempTree, name: &str) -> Vec<u8> {
    std::fs::read(tree.root().join(name)).unwrap()
}

pub fn check_rewrites(cases: &[Case<'_>]) {
    let mut failures = String::new();
    for &(extension, before, rule, expected) in cases {
        let name = format!("a.{extension}");
        let tree = TempTree::new(&[(&name, before)]);
        let run = run_rewrite(&tree, rule, &["--write"]);
        let after = String::from_utf8(read_bytes(&tree, &name)).unwrap();
        let actual = if run.status != 0 && after == before {
            format!("!{}", run.extract_non_hint_codes().join(" "))
        } else {
            after
        };
        if actual != expected {
            failures +=
                &format!("{rule:?} on {before:?}\n  expected {expected:?}\n  actual   {actual:?}\n  {}\n", run.stderr);
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn expands_metavariables_and_dollar_escapes() {
    check_rewrites(&[
        ("js", "foo(1)", "foo($A) => bar($B)", "!bad_template"),
        ("js", "foo(1)", "foo($A) => $$($A, $el, '$$5', `$${x}`, $$A)", "$(1, $el, '$5', `${x}`, $A)"),
        ("js", "foo(1, 2)", "foo($$$) => bar($$$)", "bar(1, 2)"),
        ("js", "foo(1, 2)", "foo($_, $_) => bar($_)", "!bad_template"),
        ("js", "foo(a)", "foo($A) => get_$A($A_old, $AAsync, '$A!')", "get_a(a_old, aAsync, 'a!')"),
        ("js", "foo(a + b)", "foo($A) => log('sum $A', `${$A * 2}`)", "log('sum a + b', `${(a + b) * 2}`)"),
        ("js", "x = foo(1)", "foo($A) => await $MATCH", "x = await foo(1)"),
        ("js", "a.b.get(1, 2)", "call(prop='get') => fetch($OBJECT, '$CALLEE', $ARGS)", "fetch(a.b, 'get', 1, 2)"),
        ("js", "a.get()", "call(prop='get') => get($OBJECT, $$$ARGS)", "get(a)"),
        ("js", "f(f(1))", "call(callee='f') => g($MATCH)", "g(f(g(f(1))))"),
        ("js", "get(1)", "call(callee='get') => $OBJECT.fetch()", "!missing_capture"),
        ("js", "get(1)", "call(callee='get') => $NAME()", "!bad_template"),
        ("js", "a(1); b(2);", "or(pattern('a($X)'), pattern('b($X)')) => c($X)", "c(1); c(2);"),
        ("js", "a(1); b(2);", "or(pattern('a($X)'), pattern('b($Y)')) => c($X)", "!bad_template"),
        ("js", "x = require('a')", "import(module='a') => load('$MODULE')", "x = load('a')"),
        ("js", "import x from 'a';", "import(module='a') => import x from 'b'", "import x from 'b';"),
        ("py", "import a, b\n", "import(module='a') => c", "import c, b\n"),
        ("py", "from a import b, c\n", "import(module='a') => from z import $NAMES", "from z import b, c\n"),
        ("py", "from a import b as c\n", "import(module='a') => from z import $NAMES", "!missing_capture"),
        ("py", "x = old + f(old)  # old\n", "ref(name='old') => new", "x = new + f(new)  # old\n"),
    ]);
}

#[test]
fn preserves_code_omitted_from_pattern() {
    check_rewrites(&[
        ("js", "let a = 1, b = 2;", "let $A = $B => const $A = $B", "let a = 1, b = 2;"),
        ("js", "let a = 1;\nlet b = 2\n", "let $A = $B => const $A = $B", "const a = 1;\nconst b = 2\n"),
        ("js", "let a = 1;", "let $A = $B => const $A = $B;", "const a = 1;"),
        ("js", "foo(1);", "foo($A) => bar($A);", "bar(1);"),
        ("js", "foo(1);", "foo($A); => bar($A)", "bar(1);"),
        ("js", "async function f() {}", "function $F() {} => function $F(x) {}", "async function f(x) {}"),
        ("js", "async function f() {}", "function $F() {} => async function $F(x) {}", "async function f(x) {}"),
        ("js", "async function f() {}", "function $F() {} ==> const $F = () => {}", "const f = async () => {}"),
        ("ts", "function f(): T {}", "function $F() {} ==> const $F = () => {}", "!drops_code"),
        (
            "ts",
            "function f<T>(a: T): T { g() }",
            "function $F($A) { $$$B } => function $F($A, b) { $$$B }",
            "function f<T>(a: T, b): T { g() }",
        ),
        ("ts", "foo<T>(1); foo?.(2);", "foo($A) => bar($A)", "bar<T>(1); bar?.(2);"),
        ("ts", "foo<T>(1);", "foo($A) => $A + 1", "!drops_code"),
        ("js", "if (a) { b() } else { c() }", "if ($C) { $$$B } => if (!$C) { $$$B }", "if (!a) { b() } else { c() }"),
        ("py", "if a:\n    if b:\n        c()\nelse:\n    d()\n", "if a: $$$B => $$$B", "!drops_code"),
        ("rs", "pub fn f() -> u8 { 1 }", "fn $F() { $$$B } => async fn $F() { $$$B }", "pub async fn f() -> u8 { 1 }"),
    ]);
}

#[test]
fn inserts_only_required_parentheses() {
    check_rewrites(&[
        ("js", "dbl(a + b)", "dbl($A) => $A * 2", "(a + b) * 2"),
        ("js", "dbl(a * b); dbl(f(x)); dbl((a + b));", "dbl($A) => $A * 2", "a * b * 2; f(x) * 2; (a + b) * 2;"),
        ("js", "add(a, b) * 2", "add($A, $B) => $A + $B", "(a + b) * 2"),
        ("js", "add(a, b) + 2; 2 + add(a, b);", "add($A, $B) => $A + $B", "a + b + 2; 2 + (a + b);"),
        ("js", "x * add(a * b, c)", "add($A, $B) => $A + $B", "x * (a * b + c)"),
        ("js", "sub(sub(a, b), sub(c, d))", "sub($A, $B) => $A - $B", "a - b - (c - d)"),
        ("js", "neg(-x); neg(x);", "neg($A) => -$A", "-(-x); -x;"),
        ("js", "x = str(1)", "str($A) => $A.toString()", "x = (1).toString()"),
        ("js", "x = make(f())", "make($A) => new $A()", "x = new (f())()"),
        ("js", "x = lazy({a: 1})", "lazy($A) ==> () => $A", "x = () => ({a: 1})"),
        ("js", "x = () => box(1)", "box($A) => {value: $A}", "x = () => ({value: 1})"),
        ("js", "run(function () {});", "run($A) => $A()", "(function () {})();"),
        ("js", "x = either(a || b, c)", "either($A, $B) => $A ?? $B", "x = (a || b) ?? c"),
        ("js", "x = pow(-a, b)", "pow($A, $B) => $A ** $B", "x = (-a) ** b"),
        ("js", "x = foo(1).bar", "foo($A) => await foo($A)", "x = (await foo(1)).bar"),
        ("js", "a\ndbl(b + c)\n", "dbl($A) => $A * 2", "a\n;(b + c) * 2\n"),
        ("js", "if (x) foo(1);\n", "foo($A) => a();\nb($A)", "!changes_structure"),
        ("js", "foo(1); baz();\n", "foo($A) => bar($A) // note", "!changes_structure"),
        ("js", "foo(1);\n", "foo($A) => bar($A); // note", "bar(1); // note\n"),
        ("js", "x = neg(a = b); y = neg(() => c);", "neg($A) => -$A", "x = -(a = b); y = -(() => c);"),
        ("py", "x = dbl(lambda: a)\n", "dbl($A) => 2 * $A", "x = 2 * (lambda: a)\n"),
        ("py", "x = copy(a or b)\n", "copy($A) => {**$A}", "x = {**(a or b)}\n"),
        (
            "go",
            "package p\nfunc f() { if ok(T{}) {} }\n",
            "ok($A) => x == $A",
            "package p\nfunc f() { if x == (T{}) {} }\n",
        ),
        ("ts", "x = len(a as B)", "len($A) => $A.length", "x = (a as B).length"),
        ("py", "eq(a < b, c)\n", "eq($A, $B) => $A == $B", "(a < b) == c\n"),
        ("py", "eq(a, b) == c\n", "eq($A, $B) => $A == $B", "(a == b) == c\n"),
        ("py", "no(a or b)\nno(a == b)\n", "no($A) => not $A", "not (a or b)\nnot a == b\n"),
        ("py", "x = a, b\n", "x = $A => f($A)", "f((a, b))\n"),
        ("py", "f(x for x in y)\n", "f($A) => g($A)", "g(x for x in y)\n"),
        ("py", "f(x for x in y)\n", "f($$$A) => f($$$A, 0)", "f((x for x in y), 0)\n"),
        ("py", "f(a +\n  b)\n", "f($A) => x = $A", "x = (a +\n  b)\n"),
        ("py", "f(a := 1)\n", "f($A) => x = $A", "x = (a := 1)\n"),
        ("py", "if x: foo(1)\n", "foo($A) => a()\nb($A)", "!changes_structure"),
        ("go", "package p\nfunc f() { x = m(a+b) }\n", "m($A) => $A * 2", "package p\nfunc f() { x = (a+b) * 2 }\n"),
        ("rs", "fn f() { len(&a); len(a as B); }", "len($A) => $A.len()", "fn f() { (&a).len(); (a as B).len(); }"),
        ("rs", "fn f() { eq(a < b, c); }", "eq($A, $B) => $A == $B", "fn f() { (a < b) == c; }"),
        ("rs", "fn f() { if eq(a, S { b }) {} }", "eq($A, $B) => $A == $B", "fn f() { if (a == S { b }) {} }"),
        ("rs", "fn f() { assert!(dbl(a + b) > 0); }", "dbl($A) => $A * 2", "fn f() { assert!((a + b) * 2 > 0); }"),
        ("java", "class A { int x = len((B) a); }", "len($A) => $A.size()", "class A { int x = ((B) a).size(); }"),
        (
            "cs",
            "class A { bool x = !Nil(a ?? b); }",
            "Nil($A) => $A == null",
            "class A { bool x = !((a ?? b) == null); }",
        ),
    ]);
}

#[test]
fn handles_lists_nested_matches_and_comments() {
    check_rewrites(&[
        ("js", "foo(); foo(1,);", "foo($$$A) => foo($$$A, z)", "foo(z); foo(1, z);"),
        ("js", "foo(); foo(1);", "foo($$$A) => foo(y, $$$A, z)", "foo(y, z); foo(y, 1, z);"),
        ("js", "foo(); foo(1);", "foo($$$A) => foo(y, $$$A)", "foo(y); foo(y, 1);"),
        ("js", "foo(z); foo(1, z, 2);", "foo($$$A, z, $$$B) => foo($$$A, $$$B)", "foo(); foo(1, 2);"),
        ("js", "foo(foo(1))", "foo($A) => bar($A)", "bar(bar(1))"),
        ("js", "if (a) {} else if (b) {}", "if ($C) {} => if (!$C) {}", "if (!a) {} else if (!b) {}"),
        (
            "js",
            "if (a) {\n  // why\n  b();\n}",
            "if ($C) { $$$B } => if (!$C) {} else { $$$B }",
            "if (!a) {} else {\n  // why\n  b();\n}",
        ),
        ("py", "f(k=1)\nf(*a)\n", "f($A) => g(0, $A)", "g(0, k=1)\ng(0, *a)\n"),
        ("py", "f(k=1)\n", "f($A) => x = $A", "!changes_structure"),
        ("py", "f(*a)\n", "f($A) => $A * 2", "!changes_structure"),
        ("js", "a.x(1).x(2)", "$O.x($A) => x($O, $A)", "x(x(a, 1), 2)"),
        ("js", "foo(1, foo(2, 3))", "foo($A, $B) => bar($A)", "bar(1)"),
        ("js", "put(/* id */ 7)", "put($A) => set($A)", "set(/* id */ 7)"),
        ("js", "put(/* id */ 7 /* ms */)", "put($A) => x = $A", "x = /* id */ 7 /* ms */"),
        ("js", "put(/* id */ 7, b)", "put($A, $B) => put($B, $A)", "put(b, /* id */ 7)"),
        ("js", "put(\n  7, // id\n)", "put($A) => x = $A", "!drops_comment"),
        ("js", "a\n  // why\n  .old(1)", "$O.old($A) => $O.fresh($A)", "a\n  // why\n  .fresh(1)"),
        ("js", "foo(1);", "foo($A) => bar($A", "!syntax_error"),
        ("js", "foo(1);\nlet = = ;\n", "foo($A) => bar($A)", "bar(1);\nlet = = ;\n"),
        ("js", "function g() {\n  let = = ;\n}\nfunction f() {\n  foo(1);\n}\n", "foo($A) => bar($A", "!syntax_error"),
        (
            "html",
            "<p>foo(1)</p><script>\n  foo(a + b)\n</script>",
            "foo($A) => $A * 2",
            "<p>foo(1)</p><script>\n  (a + b) * 2\n</script>",
        ),
    ]);
}

#[test]
fn preserves_layout_and_indentation() {
    check_rewrites(&[
        ("py", "def f():\n\tfoo(1)\n", "foo($A) => a()\nb($A)", "def f():\n\ta()\n\tb(1)\n"),
        ("py", "def f():\n\tfoo(1)\n", "foo($A) => if x:\n    b($A)", "def f():\n\tif x:\n\t\tb(1)\n"),
        (
            "js",
            "function f() {\n  foo(1);\n}\n",
            "foo($A); => if (x) {\n\tb($A);\n}",
            "function f() {\n  if (x) {\n    b(1);\n  }\n}\n",
        ),
        (
            "py",
            "def f():\n    foo('''a\n  b''', [\n        1,\n    ])\n",
            "foo($$$A) => if x:\n    foo($$$A)",
            "def f():\n    if x:\n        foo('''a\n  b''', [\n            1,\n        ])\n",
        ),
        (
            "js",
            "{\r\n  foo(`a\r\n b`);\r\n}\r\n",
            "foo($A) => bar(\n  $A\n)",
            "{\r\n  bar(\r\n    `a\r\n b`\r\n  );\r\n}\r\n",
        ),
        ("py", "def f():\n    foo(1)\n", "foo($A) => bar('''x\ny''', $A)", "def f():\n    bar('''x\ny''', 1)\n"),
        (
            "py",
            "def f():\n  with a:\n    b()\n\n    c('''\n    s''')\n",
            "with a:\n    $$$B => $$$B",
            "def f():\n  b()\n\n  c('''\n    s''')\n",
        ),
        (
            "py",
            "def f():\n  a()\n  b()\n",
            "def $F():\n    $$$B => def $F():\n    log()\n    $$$B",
            "def f():\n  log()\n  a()\n  b()\n",
        ),
        (
            "py",
            "def f(): a()\n",
            "def $F():\n    $$$B => def $F():\n    log()\n    $$$B",
            "def f():\n    log()\n    a()\n",
        ),
        ("py", "foo(\n    a,  # one\n    b,\n)\n", "foo($A, $B) => bar($A, $B)", "bar(\n    a,  # one\n    b,\n)\n"),
        ("py", "foo(\n    a,\n    b,\n)\n", "foo($A, $B) => foo($B, $A)", "foo(\n    b,\n    a,\n)\n"),
        ("py", "foo(\n    a,  # one\n)\n", "foo($$$A) => foo($$$A, z)", "foo(\n    a,  # one\n    z,\n)\n"),
        ("py", "foo(\n    a,  # one\n    z,\n)\n", "foo($$$A, z) => foo($$$A)", "foo(\n    a,  # one\n)\n"),
        ("py", "foo(\n    a,\n)\n", "foo($$$A) => foo(y, $$$A)", "foo(\n    y,\n    a,\n)\n"),
        ("py", "x = foo(\n    a,\n)\n", "foo($A) => ($A + 1) * 2", "x = (a + 1) * 2\n"),
        ("js", "foo(\n  a,\n  b\n);", "foo($$$A) => foo($$$A, z)", "foo(\n  a,\n  b,\n  z\n);"),
        ("js", "foo(\n  a,\n  z\n);", "foo($$$A, z) => foo($$$A)", "foo(\n  a\n);"),
        (
            "js",
            "function f() {\n  a();\n}\nfunction g() {}",
            "function $F() { $$$B } => function $F() { log(); $$$B }",
            "function f() {\n  log();\n  a();\n}\nfunction g() { log(); }",
        ),
        ("js", "a();\nb();\n", "a(); b(); => b(); a();", "b();\na();\n"),
        ("py", "@d\ndef f(): pass\n", "def f(): $$$B => @e\ndef f(): $$$B", "@d\n@e\ndef f(): pass\n"),
        ("js", "x = a+b", "$A + $B => $A instanceof $B", "x = a instanceof b"),
        ("js", "load('a')", "load(\"a\") => load(\"b\")", "load('b')"),
        ("js", "load('a')", "load(\"a\") => load(\"it's\")", "load(\"it's\")"),
    ]);
}

#[test]
fn deletes_match_and_separators_with_empty_template() {
    check_rewrites(&[
        ("js", "a();\n  log(1);\nb();\n", "log($$$) => ", "a();\nb();\n"),
        ("js", "a();\n\nlog(1);\nlog(log(2));\n\nb();\n", "log($$$) => ", "a();\n\nb();\n"),
        ("js", "{\n  log(1);\n\n  a();\n\n  log(2);\n}\n", "log($$$) => ", "{\n  a();\n}\n"),
        ("js", "log(0);\n\na(); log(1); b(); log(2); // c\nlog(3)", "log($$$) => ", "a(); b(); // c"),
        ("js", "f(log(1), a, log(2), b, log(3))", "log($$$) => ", "f(a, b)"),
        ("js", "if (x) log(1);\nb();\n", "log($$$) => ", "!changes_structure"),
        ("js", "x = log(1);\nb();\n", "log($$$) => ", "!changes_structure"),
        ("js", "x = {a: log(1), b};\n", "log($$$) => ", "!syntax_error"),
        ("py", "def f():\n    log(1)\n    a()\n    log(2)\n\n\nb()\n", "log($$$) => ", "def f():\n    a()\n\n\nb()\n"),
        ("py", "def f():\n    log(1)\nb()\n", "log($$$) => ", "!syntax_error"),
        ("py", "@old\ndef f(): pass\n", "@old => ", "def f(): pass\n"),
        ("py", "import a, b\nimport a\n", "import(module='a') => ", "import b\n"),
        ("rs", "fn f() {\n    #[cfg(x)]\n    log(1);\n    b();\n}\n", "log($$$) => ", "fn f() {\n    b();\n}\n"),
    ]);
}

#[test]
fn deletes_attached_modifiers_decorators_and_doc_comments() {
    let old = "def(name='old') => ";
    check_rewrites(&[
        ("js", "export function old() {}\nfunction f() {}\n", old, "function f() {}\n"),
        ("js", "export default function old() {}\nf();\n", old, "f();\n"),
        ("js", "export const old = 1;\nconst a = 2;\n", "const old = $A => ", "const a = 2;\n"),
        ("js", "// Notes\n/** Does it. */\nexport async function old() {}\nf();\n", old, "// Notes\nf();\n"),
        ("js", "/* Licence */\nfunction old() {}\nf();\n", old, "/* Licence */\nf();\n"),
        ("ts", "export declare function old(): void;\nlet a;\n", old, "let a;\n"),
        ("ts", "class A {\n  @Get()\n  @Log\n  old() {}\n  f() {}\n}\n", old, "class A {\n  f() {}\n}\n"),
        ("py", "@a\n@b\ndef old(): pass\n\n\ndef f(): pass\n", old, "def f(): pass\n"),
        ("rs", "/// Does it.\n#[test]\nfn old() {}\nfn f() {}\n", old, "fn f() {}\n"),
        ("rs", "#[cfg(unix)]\nuse a::B;\nuse c::D;\n", "import(module='a::B') => ", "use c::D;\n"),
        (
            "go",
            "package p\n\n// Notes\n// old does it.\n//go:noinline\nfunc old() {}\n",
            old,
            "package p\n\n// Notes\n",
        ),
        ("go", "package p\n\nconst old = 1\n\ntype T int\n", old, "package p\n\ntype T int\n"),
        ("java", "class A {\n  @B\n  void old() {}\n  void f() {}\n}\n", old, "class A {\n  void f() {}\n}\n"),
        ("java", "class A { @B @Old void f() {} }", "@Old => ", "class A { @B void f() {} }"),
        ("js", "const fs = require('fs');\nf();\n", "import(module='fs') => ", "f();\n"),
        ("js", "await log(1);\nnext();\n", "log($$$) => ", "next();\n"),
        ("rs", "fn f() {\n    log(1).await?;\n    g();\n}\n", "log($$$) => ", "fn f() {\n    g();\n}\n"),
        ("go", "package p\nfunc f() {\n\tdefer log()\n\tg()\n}\n", "log($$$) => ", "package p\nfunc f() {\n\tg()\n}\n"),
    ]);
}

#[test]
fn rejects_deletion_of_required_code() {
    let (log, structure_error) = ("log($$$) => ", "!changes_structure");
    check_rewrites(&[
        ("js", "function f() {\n  return log(1);\n}\n", log, structure_error),
        ("js", "log(1) + 2;\n", log, structure_error),
        ("js", "log(1)[0];\n", log, structure_error),
        ("py", "raise log(1)\n", log, structure_error),
        ("py", "y = (log(), 2)\n", log, structure_error),
        ("js", "if (D) { x() } else { y() }\nz()\n", "if (D) { $$$ } => ", "!drops_code"),
        ("py", "if D:\n    x()\nelif E:\n    y()\n", "if D: $$$ => ", "!drops_code"),
        ("js", "if (D) { x() }\nz()\n", "if (D) { $$$ } => ", "z()\n"),
        ("py", "from a import b, c\n", "import(names='b') => ", "!drops_code"),
        ("js", "import {b, c} from 'a';\nf();\n", "import(names=/^[bc]$/) => ", "f();\n"),
        ("java", "class A { int old, b; }", "def(name='old') => ", "!drops_code"),
    ]);
}

#[test]
fn applies_common_migrations() {
    check_rewrites(&[
        ("js", "var a = x && x.y;\n", "$A && $A.$B => $A?.$B", "var a = x?.y;\n"),
        ("js", "if (s.indexOf(t) !== -1) {}\n", "$S.indexOf($T) !== -1 => $S.includes($T)", "if (s.includes(t)) {}\n"),
        ("js", "const a = require('a');\n", "const $A = require($M) => import $A from $M", "import a from 'a';\n"),
        (
            "js",
            "f(function (a) {\n  g(a);\n});\n",
            "f(function ($$$P) { $$$B }) ==> f(($$$P) => { $$$B })",
            "f((a) => {\n  g(a);\n});\n",
        ),
        (
            "tsx",
            "x = <Old a={1}>\n  b\n</Old>;\n",
            "<Old $$$P>$$$C</Old> => <New $$$P>$$$C</New>",
            "x = <New a={1}>\n  b\n</New>;\n",
        ),
        ("ts", "let a: Array<b | c>;\n", "let $N: Array<$T> => let $N: $T[]", "let a: (b | c)[];\n"),
        (
            "py",
            "self.assertEqual(a or b, c)\n",
            "self.assertEqual($A, $B) => assert $A == $B",
            "assert (a or b) == c\n",
        ),
        ("py", "A = Optional[int]\n", "Optional[$T] => $T | None", "A = int | None\n"),
        ("py", "if not d.has_key(k): pass\n", "$D.has_key($K) => $K in $D", "if not k in d: pass\n"),
        (
            "go",
            "package p\nfunc f() {\n\treturn errors.Wrap(err, \"x\")\n}\n",
            "errors.Wrap($E, $M) => fmt.Errorf($M+\": %w\", $E)",
            "package p\nfunc f() {\n\treturn fmt.Errorf(\"x\"+\": %w\", err)\n}\n",
        ),
        (
            "go",
            "package p\nfunc f() {\n\tif err != nil {\n\t\tt.Fatal(err)\n\t}\n}\n",
            "if $E != nil { t.Fatal($E) } => require.NoError(t, $E)",
            "package p\nfunc f() {\n\trequire.NoError(t, err)\n}\n",
        ),
        (
            "rs",
            "fn f() {\n    a.b()\n        .unwrap();\n}\n",
            "$A.unwrap() => $A.expect(\"x\")",
            "fn f() {\n    a.b()\n        .expect(\"x\");\n}\n",
        ),
        ("rs", "fn f() { let x = r#try!(a + b); }", "r#try!($A) => $A?", "fn f() { let x = (a + b)?; }"),
        (
            "java",
            "class A { void f() { assertEquals(1, a.b()); } }",
            "assertEquals($E, $A) => assertThat($A).isEqualTo($E)",
            "class A { void f() { assertThat(a.b()).isEqualTo(1); } }",
        ),
        (
            "java",
            "class A { boolean b = !(x.size() == 0); }",
            "$A.size() == 0 => $A.isEmpty()",
            "class A { boolean b = !(x.isEmpty()); }",
        ),
        (
            "cs",
            "class A { void F() { var x = G().Result.Y; } }",
            "$T.Result => await $T",
            "class A { void F() { var x = (await G()).Y; } }",
        ),
    ]);
}

#[cfg(feature = "all-languages")]
#[test]
fn rewrites_optional_languages() {
    check_rewrites(&[
        ("php", "<?php\nfoo($a + $b);\n", "foo($A) => $this->bar($A * 2)", "<?php\n$this->bar(($a + $b) * 2);\n"),
        ("rb", "foo(a + b)\n", "foo($A) => $A.abs", "(a + b).abs\n"),
        ("c", "int f() { return dbl(a + b); }", "dbl($A) => $A * 2", "int f() { return (a + b) * 2; }"),
        ("kt", "val x = len(a ?: b)\n", "len($A) => $A.size", "val x = (a ?: b).size\n"),
        ("lua", "x = len(a .. b)\n", "len($A) => #$A", "x = #(a .. b)\n"),
        ("sh", "foo a b\n", "foo $$$A => bar $$$A \"$$HOME\"", "bar a b \"$HOME\"\n"),
        ("yaml", "a:\n  b: 1\n", "b: $V => c: $V\nd: 2", "a:\n  c: 1\n  d: 2\n"),
        ("json", r#"{"a": 1, "b": 2}"#, r#""a": $V => "#, r#"{"b": 2}"#),
    ]);
}

#[test]
fn preserves_comments_in_call_arguments() {
    let tree = TempTree::new(&[("a.py", "get(\n    u,  # why\n    h,  # last\n)\nget(  # none\n)\nget(1,)\n")]);
    assert_eq!(tree.run(&["rewrite", "call(callee='get')", "--to", "web.get($ARGS)", "--write"]).status, 0);
    let expected = "web.get(\n    u,  # why\n    h,  # last\n)\nweb.get(  # none\n)\nweb.get(1)\n";
    assert_eq!(std::fs::read_to_string(tree.root().join("a.py")).unwrap(), expected);
}
