//! Tests of the `outline` and `context` subcommands.

use crate::support::TempTree;

fn create_project() -> TempTree {
    TempTree::new(&[
        ("app/util.py", "def slug(text):\n    # 2024-01-02-x\n    return slug(text[1:])\n\nLIMIT = 1\n"),
        ("app/other.py", "def slug(a): pass\nslug(1)\n"),
        (
            "app/views.py",
            "from .util import slug as s\nclass V:\n    def get(self):\n        s(1)  # slug(2)\n        slugs('slug(3)')\n",
        ),
        ("app/wrong.py", "from app.other import slug\nimport ext\nslug(1)\next.slug(2)\n"),
        ("a_test.py", "from app import util\ndef test_it():\n    util.slug(1)\n"),
        ("latest/run.py", "from app.util import slug\nslug(1)\n"),
    ])
}

#[test]
fn lists_resolved_callers_with_tests_last() {
    let rows =
        "app/util.py:1:def slug(text):\napp/util.py:2:    # 2024-01-02-x\napp/util.py-3-  x:1:\napp/views.py:5:slugs\n";
    let expected = "\
── AST context (2 containers, deduplicated) ────────────────────────────

▶ app/util.py:1-3 [fn slug] (grep hits: [1, 2])
  │
  │ Called from:
  │   ← get (app/views.py:4)
  │   ← module level (latest/run.py:2)
  │   ← test_it (a_test.py:3)
  │
    def slug(text):
        # 2024-01-02-x
        return slug(text[1:])

▶ app/views.py:3-5 [method get] (grep hits: [5])
        def get(self):
            s(1)  # slug(2)
            slugs('slug(3)')

";
    assert_eq!(create_project().run_with_input(&["context", "--format", "text"], rows).stdout, expected);
}

#[test]
fn parses_all_grep_output_formats() {
    let tree = create_project();
    let ripgrep_json = r#"{"type":"match","data":{"path":{"text":"app/util.py"},"line_number":3}}"#;
    for (args, rows) in [
        (&[][..], "./app/util.py:3:5:text\r\n"),
        (&[], ripgrep_json),
        (&[], "app/util.py\n2-context\n3:text\n"),
        (&[], "\x1b[35mapp/util.py\x1b[0m:\x1b[32m3\x1b[0m:text"),
        (&[], &tree.run(&["call(arg=/text/)"]).stdout),
        (&["app/util.py"], "3:text"),
        (&["app"], "util.py:3: text"),
    ] {
        let run = tree.run_with_input(&[&["context"], args].concat(), rows);
        assert_eq!(
            [run.extract_field("path"), run.extract_field("hits"), run.extract_field("callers")],
            [["app/util.py"], ["[3]"], ["[]"]],
            "{rows}"
        );
    }
    let unmatched_run = tree.run_with_input(&["context"], "3:text\ngone.py:1:x");
    assert_eq!(
        (unmatched_run.status, &unmatched_run.stdout[..], unmatched_run.extract_codes()),
        (0, "", vec!["hint".to_owned()])
    );
}

#[test]
fn finds_callers_in_each_language() {
    for (file, definition, caller, calls) in [
        (
            "lib/a.ts",
            "export function go() {}",
            "b.js",
            "import { go as g } from './lib/a.js'; import { go } from 'x';\nfunction m() { g() }\ngo()",
        ),
        ("a.tsx", "export const Hi = () => <b />", "b.tsx", "import { Hi } from './a'\nconst m = () => <Hi></Hi>"),
        (
            "my-a.b.ts",
            "export default async function go() {}",
            "b.ts",
            "import x from './my-a.b'; import y from './c/my-a.b'\nx()\ny()",
        ),
        ("a/index.js", "module.exports = go\nfunction go() {}", "b.js", "const x = require('./a')\nx()\nx.y()"),
        ("a.js", "export default go\nfunction go() {}", "b.js", "import go from './a.js'\ngo()"),
        (
            "p/a.go",
            "package p; func Go() {}",
            "q/b.go",
            "package q; import \"m/p\"\nfunc m() { p.Go() }\nfunc n() { Go() }",
        ),
        ("p/a.go", "package p; func Go() {}", "b.go", "package b; import \"m/p\"\nfunc m() { p.Go() }"),
        (
            "src/a.rs",
            "impl A { fn new() {} }",
            "src/b.rs",
            "use crate::a::A;\nfn m() { A::new(); }\nfn n() { std::vec::Vec::new(); }",
        ),
        ("A.java", "class A { void go() {} }", "B.java", "class B {\nvoid m(A a) { a.go(); } }"),
        ("a.py", "class A:\n  def __init__(self): pass", "b.py", "from a import A\ndef m(): A()"),
    ] {
        let tree = TempTree::new(&[(file, definition), (caller, calls)]);
        let record = tree
            .run_with_input(&["context"], format!("{file}:{}:x", definition.lines().count()))
            .parse_records()
            .remove(0);
        let callers: Vec<_> = record["callers"]
            .as_array()
            .unwrap()
            .iter()
            .map(|entry| (entry["path"].as_str(), entry["line"].as_u64()))
            .collect();
        assert_eq!(callers, [(Some(caller), Some(2))], "{record}");
    }
}

#[test]
fn enforces_max_chars_and_reports_omitted_count() {
    let function = |n: usize| format!("def f{n}():\n{}", "    step()\n".repeat(40));
    let tree = TempTree::new(&[("a.py", &(0..20).map(function).collect::<String>())]);
    let rows: String = (0..20).map(|n| format!("a.py:{}:x\n", 41 * n + 2)).collect();
    for max_chars in [30, 120, 260, 1000, 3000] {
        let run = tree.run_with_input(&["context", "--format", "text", "--max-chars", &max_chars.to_string()], &rows);
        let shown_count = run.stdout.matches('▶').count();
        assert!(
            run.stdout.chars().count() <= max_chars
                && (run.stdout.clone() + &run.stderr).contains(&format!("{} more", 20 - shown_count))
        );
        assert!(
            shown_count == 0
                || run.stdout.contains(&format!("({shown_count} containers"))
                    && run.stdout.contains("\n            ...\n")
        );
    }
}

#[test]
fn prints_nested_signatures_with_line_ranges() {
    let tree = TempTree::new(&[
        (
            "a.py",
            "LIMIT = 10\n@register\nclass A(B):\n    x = 1\n    def f(\n        self,  # why\n        n: int,\n    ) -> str:\n        def inner(): pass\n",
        ),
        ("a.rs", "impl<T> S<T> {\n    #[inline]\n    pub fn new() -> Self {\n        S\n    }\n}\n"),
        ("b.ts", "export const f = async (a: A): Promise<B> => {\n};\ntype T<A = 1> = { a: 1 };\n"),
    ]);
    let expected = "\
./a.py
 1 LIMIT
 3-9 class A(B)
  5-9 def f(self, n: int) -> str
./a.rs
 1-6 impl<T> S<T>
  3-5 pub fn new() -> Self
./b.ts
 1-2 const f = async (a: A): Promise<B> =>
 3 type T<A = 1>
";
    assert_eq!(tree.run(&["outline", "--format", "text"]).stdout, expected);
    assert_eq!(tree.run(&["outline", "--all", "a.py"]).extract_field("scope"), ["", "", "A", "A", "A.f"]);
}

#[test]
fn distinguishes_imported_function_from_same_named_method() {
    let tree = TempTree::new(&[
        ("app/__init__.py", ""),
        ("app/core.py", "class App:\n    def url(self): pass\ndef url(): pass\n"),
        ("app/use.py", "from app import url, current\nurl()\ncurrent.url()\n"),
    ]);
    let run = tree.run_with_input(&["context"], "app/core.py:2:");
    assert_eq!([run.extract_field("callers.0.line"), run.extract_field("callers.1.line")], [["3"], ["-"]]);
    assert_eq!(tree.run_with_input(&["context"], "app/use.py:1:").extract_codes(), ["hint"]);
}
