//! Tests that rewrites that would parse but change semantics are corrected or rejected.

use crate::rewrite::check_rewrites;

#[test]
fn preserves_semantics_of_retained_code() {
    let merge = "if ($A) { if ($B) { $$$C } } => if ($A && $B) { $$$C }";
    let rename = "call(callee='foo') => bar($ARGS)";
    check_rewrites(&[
        ("js", "if (a) { if (b) { x() } }", merge, "if (a && b) { x() }"),
        ("js", "if (a) { if (b) { x() } } else { z() }", merge, "!drops_code"),
        ("js", "if (a) { if (b) { x() } else { z() } }", merge, "!drops_code"),
        ("js", "x = get(a?.b).c", "get($A) => $A", "x = (a?.b).c"),
        ("js", "x = a?.b.foo(1).c", "$A.foo($B) => $A.bar($B)", "x = a?.b.bar(1).c"),
        ("js", "x = a?.b.has(1)", "$A.has($B) => has($A, $B)", "!changes_structure"),
        ("js", "x = a.has?.(1)", "$A.has($B) => has($A, $B)", "!changes_structure"),
        ("java", "class A { B b = new foo(1) { int x; }; }", "call(callee='foo') => new Bar($ARGS)", "!drops_code"),
        ("ts", "foo<T>(1)", rename, "!drops_code"),
        ("rs", "fn f() { foo::<u8>(1); }", rename, "!drops_code"),
        ("go", "package p\nvar x = foo[int](1)\n", rename, "!drops_code"),
        ("js", "foo`a`", rename, "!drops_code"),
        ("js", "a?.foo(1)", "call(prop='foo') => $OBJECT.bar($ARGS)", "!drops_code"),
        ("js", "a?.foo(1)", "call(prop='foo') => $OBJECT?.bar($ARGS)", "a?.bar(1)"),
        ("js", "foo(`a`); foo (); foo(() => {})", rename, "bar(`a`); bar(); bar(() => {})"),
        ("py", "def f():\n    foo(\n        a,\n    )\n", rename, "def f():\n    bar(\n        a,\n    )\n"),
        ("js", "import {foo} from 'x'; o = {foo}", "ref(target='x.foo') => bar", "!changes_structure"),
        ("py", "with a:\n    # why\n    b()\n", "with a:\n    $$$B => $$$B", "# why\nb()\n"),
        (
            "js",
            "xs.each((x) => { f(x); });",
            "$X.each(($A) => { $$$B }) ==> for ($A of $X) { $$$B }",
            "for (x of xs) { f(x); }",
        ),
        (
            "js",
            "const g = () => { f(); };",
            "const $F = () => { $$$B } ==> function $F() { $$$B }",
            "function g() { f(); }",
        ),
    ]);
}

#[test]
fn rejects_code_accepted_by_grammar_but_not_compiler() {
    let invalid = "!syntax_error";
    check_rewrites(&[
        ("js", "export default function f() {}", "function $F() {} ==> const $F = () => {}", invalid),
        ("js", "if (x) var z = 1;", "var $A = $B => const $A = $B", invalid),
        ("js", "merge(a, b);", "merge($A, $B) => {...$A, ...$B}", "({...a, ...b});"),
        ("py", "f(a, b=1)\n", "f($A, $B) => f($B, $A)", invalid),
        ("py", "f(t=1)\n", "f($$$A) => f($$$A, t=5)", invalid),
        ("py", "f(*a, b=1, **c)\n", "f($$$A) => f($$$A, t=5)", "f(*a, b=1, **c, t=5)\n"),
        ("py", "def f(a=1): pass\n", "def f($$$A): pass => def f($$$A, b): pass", invalid),
        ("py", "del d[3]\n", "d[$A] => d.get($A)", invalid),
        ("go", "package p\nvar x = g(a, xs...)\n", "g($$$A) => g($$$A, z)", invalid),
        ("go", "package p\nvar g = 1\n", "var $A = $B => $A := $B", invalid),
    ]);
}

#[test]
fn respects_significant_commas_and_keywords() {
    check_rewrites(&[
        ("js", "[, a] = e; [b,] = e", "[$A] = $E => $A = $E[0]", "[, a] = e; b = e[0]"),
        ("js", "f([a,,b], [c, d])", "[$A, $B] => pair($A, $B)", "f([a,,b], pair(c, d))"),
        ("js", "[, a] = e; [b] = e; [,, c] = e", "[, $A] = $E => $A = $E[1]", "a = e[1]; [b] = e; [,, c] = e"),
        ("js", "f([, a,, b,,])", "f([$$$A]) => g([$$$A])", "g([, a,, b,,])"),
        ("py", "d[1,], d[2], d[(3,)]\n", "d[$K] => d.get($K)", "d[1,], d.get(2), d.get((3,))\n"),
        ("py", "d[1,], d[2]\n", "d[$K,] => e[$K,]", "e[1,], d[2]\n"),
        (
            "rs",
            "fn f() { let (a,) = t; let (b) = t; }",
            "let ($A) = $E; => let $A = $E;",
            "fn f() { let (a,) = t; let b = t; }",
        ),
        ("py", "x = f(1), f(1, 2)\n", "f($A, $$$B) => ($A, $$$B)", "x = (1,), (1, 2)\n"),
        ("py", "x = f(), f(1)\n", "f($$$A) => ($$$A, 0)", "x = (0,), (1, 0)\n"),
        (
            "py",
            "def g(): yield from a; yield b\n",
            "yield $A => yield str($A)",
            "def g(): yield from a; yield str(b)\n",
        ),
        (
            "js",
            "function* g() { yield* a; yield b }",
            "yield $A => yield f($A)",
            "function* g() { yield* a; yield f(b) }",
        ),
        ("rs", "fn f() { let mut x = a; }", "let $A = $B; => let Some($A) = $B else { return };", "!drops_code"),
        ("py", "'{}'.format(*a)\n", "'{}'.format($A) => f'{$A}'", "!syntax_error"),
        (
            "py",
            "@b\n@a\n@c\ndef f(): pass\n",
            "@a\ndef $F(): $$$B => @z\ndef $F(): $$$B",
            "@b\n@z\n@c\ndef f(): pass\n",
        ),
        ("go", "func f() { x = a/get(p) }", "get($A) => *$A", "func f() { x = a/(*p) }"),
        ("js", "a?.f(1)", "$A.f($B) => f($A.g, $B)", "!changes_structure"),
        ("js", "a?.f(1)", "$A.f($B) => h($A.g($B), 2)", "h(a?.g(1), 2)"),
        ("js", "f(async x => x)", "($A) => $B ==> ($A, i) => $B", "f(async (x, i) => x)"),
    ]);
}

#[test]
#[cfg(feature = "all-languages")]
fn preserves_semantics_of_quotes_heredocs_and_call_variants() {
    check_rewrites(&[
        ("rb", "f('a')\nf(\"b\")\n", "f(\"$A\") => g(\"$A\")", "g('a')\ng(\"b\")\n"),
        ("rb", "f('a')\n", "f(\"$A\") => f(\"#{pre}$A\")", "f(\"#{pre}a\")\n"),
        ("rb", "f('a')\n", r#"f("$A") => f("$A\n")"#, "f(\"a\\n\")\n"),
        ("rb", "f('#{a}')\n", r#"f("$A") => f("$A\n")"#, "f(\"\\#{a}\\n\")\n"),
        ("rb", "f('\\n', \"b\")\n", r#"f("$A", "$B") => f("$B", "$A")"#, "f(\"b\", \"\\\\n\")\n"),
        ("php", "<?php f('a'); f(\"b\");", "f(\"$A\") => g(\"$A\")", "<?php g('a'); g(\"b\");"),
        ("php", "<?php f('a'); f(\"a\");", "f('a') => g('a')", "<?php g('a'); g(\"a\");"),
        ("php", "<?php f('a');", "f(\"$A\") => f(\"$dir/$A\")", "<?php f(\"$dir/a\");"),
        ("php", "<?php f('$a');", "f(\"$A\") => f(\"$dir/$A\")", r#"<?php f("$dir/\$a");"#),
        (
            "php",
            "<?php [, $a] = e(); list(, $b) = e();",
            "list($A) = $E => $A = $E[0]",
            "<?php [, $a] = e(); list(, $b) = e();",
        ),
        ("rb", "f(<<~T)\n  text\nT\n", "f($A) => ", "!changes_structure"),
        ("rb", "f(<<~T)\n  text\nT\n", "f($A) => g(1)", "!changes_structure"),
        ("rb", "f(<<~T)\n  text\nT\n", "f($A) => g($A, $A)", "!changes_structure"),
        ("rb", "f(<<~T)\n  text\nT\n", "f($A) => g(\n  $A\n)", "!syntax_error"),
        ("rb", "f(<<~T, <<~T)\n  a\nT\n  b\nT\n", "f($A, $B) => f($B, $A)", "!changes_structure"),
        ("rb", "f(<<~T, 1)\n  text\nT\n", "f($A, $B) => g($B, $A)", "g(1, <<~T)\n  text\nT\n"),
        ("rb", "def f\n  g(<<~T)\n    text\n  T\nend\nh\n", "def(name='f') => ", "h\n"),
        ("rb", "a.f 1, 2\na.f(1, 2)\n", "$A.f($B, $C) => $A.g($C, $B)", "a.g(2, 1)\na.g(2, 1)\n"),
        ("rb", "f (1 + 2) * 3\nf 1 do\nend\n", "f($A) => g($A)", "g((1 + 2) * 3)\ng(1) do\nend\n"),
        ("rb", "f 1, 2\n", "f($$$A) => f($$$A, 3)", "f(1, 2, 3)\n"),
        ("rb", "a&.f(1)\n", "$A.f($B) => $A.g($B)", "a&.g(1)\n"),
        ("rb", "a&.f(1)\n", "$A.f($B) => $A.g($B).h", "!changes_structure"),
        ("rb", "e { |a,| a }\n", "e { |$A| $B } => g { |$A| $B }", "e { |a,| a }\n"),
        ("php", "<?php $a?->f(1);", "$A->f($B) => $A->g($B)", "<?php $a?->g(1);"),
        ("php", "<?php $a?->f(1);", "$A->f($B) => f($A, $B)", "!drops_code"),
        ("c", "int f() { return a/get(p); }", "get($A) => *$A", "int f() { return a/(*p); }"),
    ]);
}

#[test]
fn renames_identifiers_in_rust_format_strings() {
    check_rewrites(&[
        (
            "rs",
            r#"fn f() { println!("{a} {{a}} a {:a$.a$} {a:>4?}", a); }"#,
            "a => b",
            r#"fn f() { println!("{b} {{a}} a {:b$.b$} {b:>4?}", b); }"#,
        ),
        (
            "rs",
            r#"fn f() { assert_eq!(g("{a}"), "{a}", "{a}"); }"#,
            "ref(name='a') => b",
            r#"fn f() { assert_eq!(g("{a}"), "{a}", "{b}"); }"#,
        ),
        ("rs", r#"fn f() { log::info!("{a}"); }"#, "a => self.a", "!changes_structure"),
        ("rs", r#"fn f() { print!("{a}"); }"#, r#"print!("$A") => info!("$A")"#, r#"fn f() { info!("{a}"); }"#),
    ]);
}

#[test]
#[cfg(feature = "all-languages")]
fn keeps_trailing_block_attached_to_call() {
    check_rewrites(&[
        ("rb", "x = h.fetch(k) { 0 }\n", "$H.fetch($K) => $H.fetch($K).to_i", "x = h.fetch(k) { 0 }.to_i\n"),
        ("rb", "x = c.fetch(k) { 0 }\n", "c.fetch($K) => parse(s.get($K))", "x = parse(s.get(k) { 0 })\n"),
        ("rb", "x = h.fetch(k) { 0 }\n", "$H.fetch($K) => $H[$K]", "!drops_code"),
        ("rb", "h.fetch k do\n  0\nend\n", "$H.fetch($K) => $H.get($K).to_i", "h.get(k) do\n  0\nend.to_i\n"),
        (
            "kt",
            "val x = launch(io) { w() }\n",
            "launch($A) => launch($A).join()",
            "val x = launch(io) { w() }.join()\n",
        ),
        (
            "kt",
            "val x = f(\"a\\n\", \"$b\")\n",
            "f(\"$A\", \"$$$B\") => g(\"$$$B\", \"$A\")",
            "val x = g(\"$b\", \"a\\n\")\n",
        ),
        (
            "java",
            "class A { B b = new B(1) { }; }",
            "new B($A) => wrap(new C($A))",
            "class A { B b = wrap(new C(1) { }); }",
        ),
    ]);
}
