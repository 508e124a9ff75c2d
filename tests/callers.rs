//! Tests of the callers that `context` lists.

use crate::support::TempTree;

/// Returns each caller of the definition at `location` as `PATH:LINE`, followed by its marks.
fn list_callers(tree: &TempTree, location: &str, args: &[&str]) -> Vec<String> {
    let run = tree.run_with_input(&[&["context"], args].concat(), format!("{location}:x"));
    assert_eq!((run.status, &*run.stderr), (0, ""), "{location}");
    let format_caller = |caller: &serde_json::Value| {
        let mut text = format!("{}:{}", caller["path"].as_str().unwrap(), caller["line"]);
        text.extend((caller["reference"] == true).then_some(" reference"));
        text.extend(caller["via"].as_str().map(|symbol| format!(" via {symbol}")));
        text + if caller["by_name"] == true { " ?" } else { "" }
    };
    run.parse_records()[0]["callers"].as_array().unwrap().iter().map(format_caller).collect()
}

/// Checks each case with an empty cache, while the cache is written, and from the cache.
fn assert_callers(files: &[(&str, &str)], cases: &[(&str, &[&str])]) {
    let tree = TempTree::new(files);
    for _ in 0..3 {
        for (location, expected) in cases {
            assert_eq!(list_callers(&tree, location, &[]), *expected, "{location}");
        }
    }
}

#[test]
fn separates_go_methods_by_receiver_and_follows_interfaces() {
    let store = "package store\ntype DB struct{}\nfunc (d *DB) Set(n int) {}\ntype Flags struct{}\nfunc (f Flags) Set() {}\n\
                 type Setter interface {\n Set(n int)\n}\n";
    let main = "package main\nimport (\"m/store\"; \"x.org/ext\")\nfunc run(d *store.DB, f store.Flags, s store.Setter) {\n\
                s.Set(1)\nd.Set(1)\nf.Set()\nuse(d.Set)\next.Open().Set(1)\next.Set(1)\n}\n";
    assert_callers(
        &[("go.mod", "module m\n"), ("store/db.go", store), ("main.go", main)],
        &[
            ("store/db.go:3", &["main.go:5", "main.go:7 reference", "main.go:4 via m/store.Setter.Set", "main.go:8 ?"]),
            ("store/db.go:5", &["main.go:6", "main.go:8 ?"]),
            ("store/db.go:7", &["main.go:4", "main.go:8 ?"]),
        ],
    );
}

#[test]
fn counts_base_method_calls_only_if_the_receiver_can_be_the_subtype() {
    let classes = "class Base:\n def run(self): pass\n def go(self): self.run()\nclass A(Base):\n def run(self): pass\n\
                   class B(Base):\n def other(self): super().run()\n";
    let uses = "from m import *\ndef f(base: Base, b: B):\n base.run()\n b.run()\n Base.run(base)\n";
    assert_callers(
        &[("m.py", classes), ("u.py", uses)],
        &[
            ("m.py:5", &["m.py:3 via m.Base.run", "u.py:3 via m.Base.run"]),
            ("m.py:2", &["m.py:3", "m.py:7", "u.py:3", "u.py:4", "u.py:5"]),
        ],
    );
}

#[test]
fn follows_rust_traits_and_renamed_exports() {
    let library = "mod a;\npub use a::make as build;\npub trait T { fn go(&self); }\npub struct S;\nimpl T for S {\n\
                   fn go(&self) {}\n}\nfn f(d: &dyn T, s: S) {\nd.go();\ns.go();\n}\n";
    assert_callers(
        &[
            ("Cargo.toml", "[package]\nname = \"k\"\n"),
            ("src/lib.rs", library),
            ("src/a.rs", "pub fn make() {}\n"),
            ("src/main.rs", "use k::build as b;\nfn main() {\nb();\nrun(k::build);\nprintln!(\"{:?}\", b());\n}\n"),
        ],
        &[
            ("src/a.rs:1", &["src/main.rs:3", "src/main.rs:4 reference", "src/main.rs:5"]),
            ("src/lib.rs:6", &["src/lib.rs:10", "src/lib.rs:9 via k::T::go"]),
        ],
    );
}

#[test]
fn selects_java_overloads_and_constructors() {
    let class = "package a;\npublic class U {\nU() { this(1); }\nU(int n) {}\nvoid f() {}\nvoid f(int n) {}\n}\n";
    let uses =
        "package a;\nclass X extends U {\nX() { super(2); }\nvoid g(U u) {\nnew U();\nnew U(1);\nu.f();\nf(1);\n}\n}\n";
    assert_callers(
        &[("a/U.java", class), ("a/X.java", uses), ("a/K.kt", "package a\nfun k(u: U) = u.f()\n")],
        &[
            ("a/U.java:2", &["a/X.java:3", "a/X.java:5", "a/X.java:6"]),
            ("a/U.java:3", &["a/X.java:5"]),
            ("a/U.java:4", &["a/U.java:3", "a/X.java:3", "a/X.java:6"]),
            ("a/U.java:5", &["a/X.java:7", "a/K.kt:2 ?"]),
            ("a/U.java:6", &["a/X.java:8", "a/K.kt:2 ?"]),
        ],
    );
}

#[test]
fn finds_calls_of_an_inherited_constructor() {
    let class = "class A:\n def __init__(self): pass\n @classmethod\n def make(cls): return cls()\n";
    let subclasses = "from a import A\nclass B(A): pass\nclass C(A):\n def __init__(self): super().__init__()\nx: A\n";
    assert_callers(
        &[("a.py", class), ("b.py", subclasses), ("c.py", "from b import B, C\nB()\nC()\n")],
        &[("a.py:2", &["a.py:4", "b.py:4", "c.py:2"])],
    );
}

#[test]
fn follows_default_exports_and_chains_of_renames() {
    assert_callers(
        &[
            ("package.json", "{}"),
            ("tsconfig.json", r#"{"compilerOptions": {"paths": {"@impl": ["./lib/impl.ts"]}}}"#),
            ("lib/impl.ts", "export default function load() {}\n"),
            ("lib/index.ts", "export { default as fetchIt } from './impl';\n"),
            ("lib/all.ts", "export { fetchIt as get } from '.';\n"),
            ("a.ts", "import * as all from './lib/all';\nall.get();\nnew Map().get(1);\nx.y.get();\n"),
            ("b.tsx", "import Anything from '@impl';\nconst b = <Anything />;\nrun({ onLoad: Anything });\n"),
            ("c.vue", "<script setup>\nimport { get as g } from './lib/all';\ng();\n</script>\n"),
            ("cjs/index.js", "module.exports = function () {};\n"),
            ("cjs/sub/d.js", "const f = require('..');\nf();\nrequire('../')(1);\n"),
            ("cjs/e.js", "function go() {}\nmodule.exports = { start: go };\n"),
            ("f.js", "const { start } = require('./cjs/e');\nstart();\n"),
        ],
        &[
            ("lib/impl.ts:1", &["a.ts:2", "b.tsx:2", "b.tsx:3 reference", "c.vue:3"]),
            ("cjs/index.js:1", &["cjs/sub/d.js:2", "cjs/sub/d.js:3"]),
            ("cjs/e.js:1", &["f.js:2"]),
        ],
    );
}

#[test]
fn treats_the_signatures_and_names_of_one_function_as_one() {
    let overloads = "export function f(a: string): void;\nexport function f(a: any) {}\n";
    assert_callers(
        &[
            ("a.ts", overloads),
            ("b.js", "exports.send = function sendIt() {};\n"),
            ("c.ts", "import { f } from './a';\nf('');\nrequire('./b').send();\n"),
            ("go.mod", "module m\n"),
            ("p_linux.go", "package m\nfunc open() {}\nfunc run() { open() }\n"),
            ("p_windows.go", "package m\nfunc open() {}\n"),
        ],
        &[("a.ts:2", &["c.ts:2"]), ("b.js:1", &["c.ts:3"]), ("p_windows.go:2", &["p_linux.go:3"])],
    );
}

#[test]
fn follows_a_rename_outside_the_searched_directory() {
    let tree = TempTree::new(&[
        ("pyproject.toml", ""),
        ("lib/__init__.py", "from .core import make as build\n"),
        ("lib/core.py", "def make(): pass\nmake()\n"),
        ("app/use.py", "import lib\nlib.build()\n"),
    ]);
    assert_eq!(list_callers(&tree, "lib/core.py:1", &["--within", "app"]), ["app/use.py:2"]);
}

#[test]
fn lists_a_global_of_another_script_as_unresolved() {
    assert_callers(
        &[("a.js", "function init() {}\n"), ("m.js", "export function fetch() {}\n"), ("b.js", "init();\nfetch();\n")],
        &[("a.js:1", &["b.js:1 ?"]), ("m.js:1", &[])],
    );
}

#[test]
fn marks_all_callers_in_a_language_without_resolution() {
    assert_callers(
        &[
            ("a.php", "<?php\nclass A {\nfunction __construct() {}\nfunction go() {}\n}\n"),
            ("b.php", "<?php\nnew A();\n$x->go();\n"),
        ],
        &[("a.php:3", &["b.php:2 ?"]), ("a.php:4", &["b.php:3 ?"])],
    );
}

#[test]
fn prints_unresolved_uses_apart() {
    let code = "class A:\n def save(self): pass\nclass B(A):\n def save(self): pass\n\
                def f(a: A, b: B, c):\n a.save()\n run(b.save)\n c.save()\n save()\n";
    let expected = "\
  │
  │ Called from:
  │   ← f (m.py:7) reference
  │   ← f (m.py:6) via m.A.save
  │
  │ Unresolved uses of the name:
  │   ← f (m.py:8) ?
  │
";
    let run = TempTree::new(&[("m.py", code)]).run_with_input(&["context", "--format", "text"], "m.py:4:x");
    assert!(run.stdout.contains(expected), "{}", run.stdout);
}
