//! Tests of the calls, definitions and references that a grammar does not represent directly.

use crate::imports::search_rows;
use crate::support::TempTree;

#[track_caller]
fn assert_rows(file_name: &str, code: &str, query: &str, fields: &str, expected: &str) {
    assert_eq!(search_rows(&TempTree::new(&[(file_name, code)]), query, fields).join(", "), expected);
}

#[test]
fn finds_names_in_quoted_annotations() {
    let code = r#"
import pandas as pd
from typing import Literal as L
def f(a: "A", b: t.Optional["B"] = "default", *c: "C" | None, d: L["no"], e: "some prose") -> "list[pd.D]":
    g: Annotated["E", "no"] = cast("F", h["no"])
    i: Callable[["G"], "Literal['no']"]
J: TypeAlias = "H"
K = Union["I", Literal["no"]], TypeVar("no", bound="M")
"#;
    let query = "ref(name=/^([A-I]|M|no|default|prose)$/)";
    assert_rows("a.py", code, query, "capture.target", "A, B, C, pandas.D, E, F, G, H, I, M");
    assert_rows("a.py", code, r#"ref(target="pandas.D")"#, "capture.package", "pandas");
}

#[test]
fn keeps_chunk_id_of_identifier_after_quoted_name() {
    let search_last_id =
        |code| TempTree::new(&[(".git", ""), ("a.py", code)]).search_field(r#"ref(name="A")"#, "chunk_id").pop();
    assert_eq!(search_last_id("a: 'A' = A()"), search_last_id("a = A()"));
}

#[test]
fn uses_variable_as_scope_of_wrapped_function() {
    let code = "const Card = React.memo(forwardRef((props) => {\n  const onClick = useCallback(() => f(1), []);\n  f(2);\n}));\n\
        const cast = (() => f(3)) as Handler;\nconst items = list.map(() => f(4));\nconst value = wrap(f(5), () => {});\n\
        class A { save = debounce(function () { f(6) }); }\n";
    assert_rows("a.tsx", code, r#"call(callee="f")"#, "scope", "Card.onClick, Card, cast, , , A.save");
}

#[test]
fn defines_all_python_assignment_targets() {
    let code = "a = b = c = D = 1\n(e, [f, *g]), h.i, j[k] = l\nclass M:\n    n, (o, p) = q\n";
    let expected = "a variable, b variable, c variable, D const, e variable, f variable, g variable, M class, n field, o field, p field";
    assert_rows("a.py", code, "def()", "capture.name capture.form", expected);
}

#[test]
fn resolves_targets_through_casts_and_alternative_aliases() {
    assert_rows("a.ts", "import a from 'x';\n(<T>a).b();", "call()", "capture.target", "x.b");
    let code = "#if A\nusing J = X.Y;\n#else\nusing J = Z.W;\n#endif\nclass C { void M() { J.F(); } }";
    for query in [r#"call(target="X.Y.F")"#, r#"call(target="Z.W.F")"#] {
        assert_rows("a.cs", code, query, "capture.callee", "F");
    }
}

#[test]
fn distinguishes_go_index_from_type_argument() {
    let code = "package p\ntype t int\nfunc f(i int, c C) {\n\ttable[i](x)\n\ttable[c.Key](x)\n\tgeneric[t](x)\n}\n";
    assert_rows("a.go", code, "call()", "capture.callee", "-, -, generic");
}

#[test]
fn infers_go_package_name_from_its_uses() {
    let code = "package p\nimport (\n\t\"k8s.io/api/autoscaling/v2\"\n\t\"x.io/go-foo-bar\"\n\t\"x.io/lib-yaml\"\n)\n\
        func f() {\n\tv2.A()\n\tfoobar.B()\n\tyaml.C()\n}\n";
    let expected = "k8s.io/api/autoscaling/v2.A, x.io/go-foo-bar.B, x.io/lib-yaml.C";
    assert_rows("a.go", code, "call()", "capture.target", expected);
}

#[test]
fn matches_exact_target_under_java_module_import() {
    let code = "import module java.base;\nclass A { Object a = List.of(), b = of(); }";
    assert_rows(
        "A.java",
        code,
        r#"call(target="java.util.List.of")"#,
        "capture.object capture.package",
        "List java.util",
    );
    assert_rows("A.java", code, r#"call(target="org.acme.List.of")"#, "capture.object", "");
}

#[test]
fn parses_final_java_pattern_variable() {
    let code = "class A { void m(Object o) { switch (o) { case final String s -> f(s); default -> {} } } }";
    assert_rows("A.java", code, "call()", "capture.callee", "f");
}

#[cfg(feature = "all-languages")]
mod other_languages {
    use super::assert_rows;

    #[test]
    fn finds_c_imports_and_calls() {
        let code = "#import <a/b.h>\n#import \"c.h\"\nint n = sizeof(f()) + sizeof(int (*)());\n";
        assert_rows("a.c", code, "import()", "capture.module capture.origin", "a/b.h external, c.h local");
        assert_rows("a.c", code, "call()", "capture.callee", "f");
        let code = "auto a = n::T<int>{b}; int c = sizeof(n::g(d, e)); auto p = (P){1};";
        assert_rows("a.cpp", code, "call()", "capture.target", "n::T, n::g");
    }

    #[test]
    fn finds_commands_that_other_commands_run() {
        let code = "sudo -u me env A=1 \"rm\" a\ncommand -v git\n\\ls\ntimeout -s 9 5 curl b\n\
            trap 'kill $p 2>/dev/null; if a; then rm \"x;y\"; fi' EXIT\ntrap - INT\nsh -c 'cd c && make'\n";
        let expected = "sudo, env, rm, command, ls, timeout, curl, trap, kill, a, rm, trap, sh, cd, make";
        assert_rows("a.sh", code, "call()", "capture.callee", expected);
        assert_rows("a.sh", code, r#"call(target="rm", arg="a")"#, "start_line", "1");
    }

    #[test]
    fn separates_calls_from_patterns() {
        let code = "case 1\nin ^(f(1)) | [_a, *_b] then 1\nin {k: c, **d} then c\nin ->(v) { g(v) } => e then e\nend\n\
            /(?<year>.)(?<=x)/ =~ s\nyear\n";
        assert_rows("a.rb", code, "call()", "capture.callee", "f, g, s");
        let code = "switch a { case E.some(1): f()\ncase .other(E.b(2)): g()\ncase h(3): break }\n";
        assert_rows("a.swift", code, "call()", "capture.callee", "f, g, h");
    }

    #[test]
    fn resolves_php_aliases_in_any_letter_case() {
        let code = "<?php\nuse A\\View;\nuse function B\\Render;\nVIEW::make(); new view(); view(); render();\n";
        assert_rows("a.php", code, "call()", "capture.target", "A\\View::make, A\\View, view, B\\Render");
    }

    #[test]
    fn names_lua_calls_with_a_string_index() {
        let code = "local t = require 'm'\nt[\"a\"]()\nt['b'].c()\nt[d]()\n";
        assert_rows("a.lua", code, "call()", "capture.callee capture.target", "require require, a m.a, c m.b.c, - -");
    }

    #[test]
    fn finds_each_scala_parent_constructor_call() {
        let code = "class A extends B(1) with C(2) with D\nclass E extends F with G(3)\n";
        assert_rows("a.scala", code, "call()", "capture.callee", "B, C, G");
    }

    #[test]
    fn finds_declarations_that_a_grammar_misparses() {
        let code = "class P {\n    context(log: Logger)\n    fun draw() { f(1) }\n}\n";
        assert_rows("a.kt", code, "def()", "capture.name", "P, draw");
        let code = "func f() async {\n    if let r = await pending {\n        g(r)\n    }\n}\nfunc after() {}\n";
        assert_rows("a.swift", code, "def()", "capture.name", "f, after");
    }
}
