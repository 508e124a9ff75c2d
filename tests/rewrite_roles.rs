//! Tests that a rewrite preserves the role of each capture and the structure of the code around each match.

use crate::rewrite::{check_rewrites, read_bytes, run_rewrite};
use crate::support::TempTree;

const STRUCTURE_ERROR: &str = "!changes_structure";

#[test]
fn converts_between_markup_code_and_text() {
    check_rewrites(&[
        ("tsx", r#"v = <p><M id="a" /></p>;"#, r#"<M id="$A" /> => t("$A")"#, r#"v = <p>{t("a")}</p>;"#),
        ("tsx", r#"v = <M id="a\n" />;"#, r#"<M id="$A" /> => t("$A")"#, r#"v = t("a\\n");"#),
        ("jsx", "v = [h(a), h(<i />)];", "h($A) => <p>$A</p>", "v = [<p>{a}</p>, <p><i /></p>];"),
        ("jsx", r#"v = h("a\n");"#, "h($A) => <p k=$A />", r#"v = <p k={"a\n"} />;"#),
        ("jsx", "v = [<b>{x}</b>, <b>a &amp; b</b>];", "<b>$$$A</b> => f($$$A)", r#"v = [f(x), f("a & b")];"#),
        ("jsx", "v = <b>{x}</b>;", r#"<b>$A</b> => t("$A")"#, STRUCTURE_ERROR),
        ("jsx", "v = <b>{x} y</b>;", "<b>$$$A</b> => f($$$A)", STRUCTURE_ERROR),
        ("jsx", r#"v = t("{a}");"#, r#"t("$A") => <b>$A</b>"#, "v = <b>&#123;a&#125;</b>;"),
        ("jsx", r#"v = t("a\nb");"#, r#"t("$A") => <T id="$A" />"#, STRUCTURE_ERROR),
    ]);
}

#[test]
fn preserves_value_of_string_contents() {
    check_rewrites(&[
        ("js", r#"f("${a} `b` \"c\"")"#, r#"f("$S") => f(`$S`)"#, r#"f(`\${a} \`b\` "c"`)"#),
        ("js", r#"f("$")"#, r#"f("$S") => f(`$S{a}`)"#, STRUCTURE_ERROR),
        ("js", r#"f(g("a"))"#, r#"f($A) => f("$A")"#, r#"f("g(\"a\")")"#),
        ("js", "f('*/')", "f($A) => f(/* $A */)", "!syntax_error"),
        ("py", r#"f("a\nb")"#, r#"f("$S") => f(r"$S")"#, STRUCTURE_ERROR),
        ("py", r#"f(r"\d")"#, r#"f(r"$S") => f("$S")"#, r#"f("\\d")"#),
        ("py", r#"f("{a}")"#, r#"f("$S") => f(f"{p} $S")"#, r#"f(f"{p} {{a}}")"#),
        ("go", "package p\nvar v = f(`\"\\`)\n", "f(`$S`) => f(\"$S\")", "package p\nvar v = f(\"\\\"\\\\\")\n"),
        ("cs", r#"F("{a}");"#, r#"F("$S") => F($$"{P} $S")"#, r#"F($"{P} {{a}}");"#),
        ("cs", r#"F("\"\\");"#, r#"F("$S") => F(@"$S")"#, r#"F(@"""\");"#),
    ]);
}

#[test]
fn keeps_code_inside_python_interpolation() {
    check_rewrites(&[
        ("py", r#"f"{set([1, 2])}""#, "set([$$$A]) => {$$$A}", r#"f"{({1, 2})}""#),
        ("py", r#"f"{mk(a, b)}""#, "mk($$$A) => {'k': [$$$A]}", r#"f"{({'k': [a, b]})}""#),
        ("py", r#"f"{old(1)}""#, r#"old($A) => new($A, "x")"#, r#"f"{new(1, 'x')}""#),
        ("py", r#"s(d["k"])"#, r#"s($A) => f"{$A}""#, r#"f'{d["k"]}'"#),
        ("py", r#"s("\n")"#, r#"s($A) => f"{$A}""#, STRUCTURE_ERROR),
        ("py", "x = f(a, b)", r#"f($$$A) => f"{$$$A}""#, STRUCTURE_ERROR),
        ("py", "x = f(a, b)", "f($$$A) => $$$A + 1", STRUCTURE_ERROR),
    ]);
}

#[test]
fn preserves_structure_of_surrounding_code() {
    let unwrap = "id($A) => $A";
    check_rewrites(&[
        ("js", "a = b\nS(c).f()\n", "S($A) => `${$A}`", "a = b\n;`${c}`.f()\n"),
        ("js", "export default id(function(){})(1);", unwrap, "export default (function(){})(1);"),
        ("js", "for (let i = id(a in b);;);", unwrap, "for (let i = (a in b);;);"),
        ("js", "x = a?.b().c;", "$X.b() => wrap($X.b())", STRUCTURE_ERROR),
        ("cs", "var x = a?.B().C;", "call(prop='B') => G($MATCH)", STRUCTURE_ERROR),
        ("js", "x = a?.b();", "$X.b() => wrap($X.b())", "x = wrap(a?.b());"),
        ("ts", "x = id(a || b!) - 1;", unwrap, "x = (a || b!) - 1;"),
        ("py", "x = n(a) - n(b) < 3", "n($A) => $A + 1", "x = a + 1 - (b + 1) < 3"),
        ("py", "x = id(a ^ b) & c", unwrap, "x = (a ^ b) & c"),
        ("rs", "fn f() { r() == 0 }", "r() => unsafe { s() }", "fn f() { (unsafe { s() }) == 0 }"),
        ("rs", "fn f() { id(match a { _ => 1 }) * b }", unwrap, "fn f() { (match a { _ => 1 }) * b }"),
        ("rs", "fn f() { c(unsafe { u() }, b) }", "c($A, $B) => $A($B)", "fn f() { (unsafe { u() })(b) }"),
        ("rs", "fn f() { id(s.f)(); }", unwrap, "fn f() { (s.f)(); }"),
        ("rs", "fn f() { g(); }", "ref(name='g') => self.g", "fn f() { self.g(); }"),
        ("java", "class A { int x = g(); }", "ref(name='g') => b.g", "class A { int x = b.g(); }"),
        ("java", "class A { void m() { id(x); } }", unwrap, "!syntax_error"),
        ("go", "package p\nvar v = neg(-a)\n", "neg($A) => -$A", "package p\nvar v = -(-a)\n"),
    ]);
}

#[test]
#[cfg(feature = "all-languages")]
fn preserves_structure_in_optional_languages() {
    check_rewrites(&[
        ("c", "int x = at(~i++);", "at($A) => $A[p]", "int x = (~i++)[p];"),
        ("hs", "m = a * foo b\n", "foo $A => $A + 1", "m = a * (b + 1)\n"),
        ("kt", "val x = len(a as B)\n", "len($A) => $A.size", "val x = (a as B).size\n"),
        ("sh", "rm -f a\n", "call(callee='rm') => sudo $MATCH", "sudo rm -f a\n"),
        ("sh", "f a > out\n", "f $A => g $A && h", "{ g a && h; } > out\n"),
        ("sh", "f a &\n", "f $A => g $A; h", "{ g a; h; } &\n"),
        ("sh", "f $x\n", "f $A => f \"$A\"", "f \"$x\"\n"),
        ("sh", "log a > out\n", "log $A => ", STRUCTURE_ERROR),
        ("php", "<?php $x = $a?->b()->c;", "$X?->b() => f($X?->b())", STRUCTURE_ERROR),
    ]);
}

#[test]
#[cfg(feature = "all-languages")]
fn changes_no_byte_on_identity_rewrite() {
    let cases = [("rb", "f 1\n"), ("ex", "f 1\n"), ("lua", "f 'a'\n"), ("js", "f( 1, )\n"), ("kt", "val x = f( 1 )\n")];
    for (extension, source) in cases {
        let rules =
            ["f($A) => f($A)", "f($$$A) => f($$$A)", "call(callee='f') => $MATCH", "call(callee='f') => f($ARGS)"];
        check_rewrites(&rules.map(|rule| (extension, source, rule, source)));
    }
}

#[test]
fn rejects_duplicated_side_effect_unless_allowed() {
    let (double, error) = ("d($A) => $A + $A", "!duplicates_side_effect");
    check_rewrites(&[
        ("js", "d(i++);", double, error),
        ("js", "d([{k: f()}]);", double, error),
        ("js", "d(a.b[1]); d(() => f());", "d($A) => [$A, $A]", "[a.b[1], a.b[1]]; [() => f(), () => f()];"),
        ("js", "f() && f().x;", "$A && $A.x => $A ? $A.x : 0", "f() ? f().x : 0;"),
        ("js", "d(f());", "d($A) => log('$A', $A)", "log('f()', f());"),
        ("py", "d(f())", "d($A) => ($A, $MATCH)", error),
        ("go", "package p\nvar v = d(<-c)\n", double, error),
        ("rs", "fn f() { d(m!()); }", double, error),
    ]);
    let tree = TempTree::new(&[("a.js", "d(i++);")]);
    assert!(run_rewrite(&tree, double, &[]).stderr.contains("--allow-duplicate-evaluation"));
    assert_eq!(run_rewrite(&tree, double, &["--write", "--allow-duplicate-evaluation"]).status, 0);
    assert_eq!(read_bytes(&tree, "a.js"), b"i++ + i++;");
}

#[test]
fn rejects_return_or_yield_moved_into_function() {
    check_rewrites(&[
        ("py", "def g(): f((yield))\n", "f($A) => f(lambda: $A)", STRUCTURE_ERROR),
        ("js", "if (a) { return 1 }", "if ($C) { $$$B } ==> when($C, () => { $$$B })", STRUCTURE_ERROR),
        ("js", "f(await a)", "f($A) ==> f(async () => $A)", "f(async () => await a)"),
    ]);
}

#[test]
fn rejects_renaming_uses_without_their_declaration() {
    let (source, rename) = ("def g(total):\n    return total\n", "ref(name='total') => sum_");
    check_rewrites(&[
        ("py", source, rename, STRUCTURE_ERROR),
        ("js", "{ let total = 1; f(total); }", rename, STRUCTURE_ERROR),
        ("js", "const total = require('t'); total.f();", rename, STRUCTURE_ERROR),
        ("py", source, "total => sum_", "def g(sum_):\n    return sum_\n"),
        ("py", source, "ref(name='total') => int($MATCH)", "def g(total):\n    return int(total)\n"),
        ("py", "x = a.total + total\n", rename, "x = a.sum_ + sum_\n"),
    ]);
}

#[test]
fn deletes_directives_and_preserves_file_headers() {
    let (old, log) = ("def(name='old') => ", "log($$$) => ");
    check_rewrites(&[
        ("js", "/**\n * Copyright A\n */\nfunction old() {}\nf();\n", old, "/**\n * Copyright A\n */\nf();\n"),
        ("ts", "/// <reference path='a' />\nfunction old() {}\nf();\n", old, "/// <reference path='a' />\nf();\n"),
        ("ts", "// @ts-expect-error x\nlog(1);\nf();\n", log, "f();\n"),
        ("js", "// why\n// eslint-disable-next-line x\nlog(1);\nlog(2);\nf();\n", log, "// why\nf();\n"),
        ("js", "// eslint-disable-next-line x\nlog(1); f();\n", log, "// eslint-disable-next-line x\nf();\n"),
        ("js", "/* eslint-disable x */\nlog(1);\nf();\n", log, "/* eslint-disable x */\nf();\n"),
        ("py", "import old  # type: ignore\nimport b\n", "import old => ", "import b\n"),
        ("py", "x = a[log(1):]\n", log, STRUCTURE_ERROR),
    ]);
}

#[test]
fn rejects_non_ascii_text_in_declared_legacy_encoding() {
    let rule = "f($A) => f('é')";
    check_rewrites(&[
        ("py", "#!/bin/python\n# -*- coding: latin-1 -*-\nf(1)\n", rule, "!encoding"),
        ("py", "# coding=UTF-8\nf(1)\n", rule, "# coding=UTF-8\nf('é')\n"),
        ("py", "encoding = 'latin-1'\nf(1)\n", rule, "encoding = 'latin-1'\nf('é')\n"),
        ("html", "<meta charset=\"iso-8859-1\"><script>f(1)</script>", rule, "!encoding"),
    ]);
}

#[test]
fn rejects_run_if_syntax_error_may_hide_match() {
    let tree = TempTree::new(&[("a.js", "foo(1);\n"), ("b.js", "function f() { foo(2 3 ; }\n")]);
    let run = run_rewrite(&tree, "foo($A) => bar($A)", &["--write"]);
    assert_eq!((run.status, run.extract_codes()), (1, vec!["syntax_error".to_owned()]));
    assert_eq!(read_bytes(&tree, "a.js"), b"foo(1);\n");
    assert_eq!(run_rewrite(&tree, "foo($A) => bar($A)", &["--write", "--skip-refused"]).status, 0);
    assert_eq!(read_bytes(&tree, "a.js"), b"bar(1);\n");
}
