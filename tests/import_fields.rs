//! Tests of `resolved_path`, `type_only`, `distribution`, and the absolute form of `module`.

use crate::support::TempTree;

/// Returns `PATH:LINE` of each match. Asserts that the prefilter, folding and the cache do not change the result.
fn list_locations(tree: &TempTree, query: &str) -> Vec<String> {
    let search = |args: &[&str]| {
        let run = tree.run(&[&[query, "--fields", "path,start_line"], args].concat());
        assert_eq!((run.status, run.extract_non_hint_codes()), (0, Vec::new()), "{query}: {}", run.stderr);
        let pairs = run.extract_field("path").into_iter().zip(run.extract_field("start_line"));
        pairs.map(|(path, line)| format!("{}:{line}", path.trim_start_matches("./"))).collect::<Vec<_>>()
    };
    let expected = search(&["--no-shortcuts"]);
    for args in [&["--no-cache"][..], &[], &[], &[]] {
        assert_eq!(search(args), expected, "{query} {args:?}");
    }
    expected
}

fn list_values(tree: &TempTree, path: &str, field: &str) -> Vec<String> {
    tree.run(&["import()", path, "--fields", field]).extract_field(&format!("capture.{field}"))
}

fn create_python_project() -> TempTree {
    TempTree::new(&[
        ("pyproject.toml", ""),
        ("app/__init__.py", "from . import util\nfrom .shadowed import shadowed\nVERSION = 1\n"),
        ("app/util.py", "def slug(): pass\n"),
        ("app/shadowed.py", "def shadowed(): pass\n"),
        ("app/sub/__init__.py", "def helper(): pass\n"),
        ("app/sub/a.py", "from ..util import slug\nfrom . import helper\ndef f():\n    slug()\n    helper()\n"),
        (
            "main.py",
            "import app.util\nfrom app import util as u\nfrom app import sub, util\nfrom app import VERSION, util\nfrom app import shadowed\nimport os\n",
        ),
    ])
}

#[test]
fn finds_python_dependents_by_path_and_by_module() {
    let tree = create_python_project();
    let dependents = ["app/__init__.py:1", "app/sub/a.py:1", "main.py:1", "main.py:2", "main.py:3", "main.py:4"];
    for query in
        [r#"import(resolved_path="app/util.py")"#, r#"import(module="app.util")"#, r"import(module=/^app\.ut/)"]
    {
        assert_eq!(list_locations(&tree, query), dependents, "{query}");
    }
    assert_eq!(list_locations(&tree, r#"import(module="app.sub")"#), ["app/sub/a.py:2", "main.py:3"]);
    assert_eq!(list_locations(&tree, r#"import(module="app.shadowed")"#), ["app/__init__.py:2"]);
    assert_eq!(list_locations(&tree, r#"call(module="app.util")"#), ["app/sub/a.py:4"]);
    assert_eq!(list_locations(&tree, r#"call(module="app.sub")"#), ["app/sub/a.py:5"]);
    assert_eq!(
        list_values(&tree, "main.py", "resolved_path"),
        ["app/util.py", "app/util.py", "app/sub/__init__.py", "app/__init__.py", "app/__init__.py", "-"]
    );
    assert_eq!(list_values(&tree, "app/sub/a.py", "module"), ["..util", "."]);
}

#[test]
fn adds_import_fields_only_if_named() {
    let tree = create_python_project();
    let capture = &tree.run(&["import()", "main.py"]).parse_records()[0]["capture"];
    assert!(capture.get("resolved_path").is_none() && capture.get("type_only").is_none(), "{capture}");
    let capture = &tree.run(&["import(type_only=false)", "main.py"]).parse_records()[0]["capture"];
    assert_eq!(capture["type_only"], false);
}

#[test]
fn resolves_javascript_specifiers() {
    let imports = "import a from './util';\nimport b from '@/util';\nimport './a.css';\nrequire('.');\nimport c from 'util';\n\
                   import './missing';\n/// <reference path=\"util.ts\" />\n";
    let tree = TempTree::new(&[
        ("package.json", "{}"),
        ("tsconfig.json", r#"{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}"#),
        ("src/util.ts", ""),
        ("src/index.ts", ""),
        ("src/a.css", ""),
        ("src/a.ts", imports),
        ("src/b.vue", "<script>\nimport u from './util';\n</script>\n"),
        ("util.js", ""),
        ("main.js", "require('./util');\n"),
    ]);
    assert_eq!(
        list_values(&tree, "src/a.ts", "resolved_path"),
        ["src/util.ts", "src/util.ts", "src/a.css", "src/index.ts", "-", "-", "src/util.ts"]
    );
    for query in [r#"import(module="src/util")"#, r#"import(module="src/util.ts")"#] {
        assert_eq!(list_locations(&tree, query), ["src/a.ts:1", "src/b.vue:2"], "{query}");
    }
    assert_eq!(list_locations(&tree, r#"import(module="util")"#), ["src/a.ts:5"]);
    assert_eq!(list_locations(&tree, "import(module=/^[^.]/, form!=/./)"), ["src/a.ts:2", "src/a.ts:5"]);
}

#[test]
fn resolves_go_imports_to_directories() {
    let tree = TempTree::new(&[
        ("go.mod", "module x.org/m\nrequire github.com/a/b/v2 v2.0.0\n"),
        ("store/db.go", "package store\n"),
        (
            "cmd/main.go",
            "package main\nimport (\n\"x.org/m/store\"\n\"fmt\"\n\"github.com/a/b/v2/c\"\n\"github.com/c/d\"\n)\n",
        ),
    ]);
    assert_eq!(list_values(&tree, "cmd", "resolved_path"), ["store", "-", "-", "-"]);
    assert_eq!(list_values(&tree, "cmd", "distribution"), ["-", "-", "github.com/a/b/v2", "-"]);
    for path in ["store", "./store/", "store/db.go"] {
        assert_eq!(list_locations(&tree, &format!("import(resolved_path={path:?})")), ["cmd/main.go:3"], "{path}");
    }
}

#[test]
fn resolves_java_static_and_wildcard_imports() {
    let tree = TempTree::new(&[
        ("pom.xml", "<project/>"),
        ("src/a/U.java", "package a;\npublic class U { public static void f() {} public static class N {} }\n"),
        ("src/a/V.java", "package a;\npublic class V {}\n"),
        (
            "src/b/X.java",
            "package b;\nimport a.U;\nimport static a.U.f;\nimport static a.U.*;\nimport a.U.N;\nimport java.util.*;\n",
        ),
        ("src/b/Y.java", "package b;\nimport a.*;\nclass Y { U u; }\n"),
        ("src/b/Z.java", "package b;\nimport a.*;\nclass Z {}\n"),
    ]);
    let dependents = ["src/b/X.java:2", "src/b/X.java:3", "src/b/X.java:4", "src/b/X.java:5", "src/b/Y.java:2"];
    assert_eq!(list_locations(&tree, r#"import(resolved_path="src/a/U.java")"#), dependents);
    assert_eq!(list_locations(&tree, r#"import(resolved_path="src/a/V.java")"#), [""; 0]);
    assert_eq!(list_values(&tree, "src/b", "resolved_path")[4..], ["-", "src/a", "src/a"]);
}

#[test]
fn resolves_rust_use_trees_and_module_declarations() {
    let uses = "use super::{\nutil::{self, f},\nRoot,\n};\nuse json::Value;\nuse std::fmt;\nmod tests {\nuse super::*;\n\
                use super::super::util::*;\n}\n";
    let tree = TempTree::new(&[
        ("Cargo.toml", "[package]\nname = \"my-lib\"\n[dependencies]\njson = { package = \"serde_json\" }\n"),
        ("src/lib.rs", "pub mod util;\nmod a;\npub struct Root;\n"),
        ("src/util/mod.rs", "pub fn f() {}\n"),
        ("src/a.rs", uses),
        ("tests/t.rs", "use my_lib::util::f;\n"),
    ]);
    let util = "src/util/mod.rs";
    assert_eq!(list_values(&tree, "src/a.rs", "resolved_path"), [util, util, "src/lib.rs", "-", "-", "-", util]);
    assert_eq!(list_values(&tree, "src/a.rs", "distribution")[2..5], ["-", "json", "-"]);
    assert_eq!(
        list_locations(&tree, r#"import(resolved_path="src/util/mod.rs")"#),
        ["src/a.rs:2", "src/a.rs:2", "src/a.rs:9", "src/lib.rs:1", "tests/t.rs:1"]
    );
    assert_eq!(list_locations(&tree, r#"import(module="my_lib::util::f")"#), ["src/a.rs:2", "tests/t.rs:1"]);
    assert_eq!(list_locations(&tree, r#"import(module="my_lib::a::*")"#), ["src/a.rs:8"]);
    assert_eq!(list_locations(&tree, r#"import(form="module")"#), ["src/lib.rs:1", "src/lib.rs:2"]);
    assert_eq!(list_values(&tree, "src/lib.rs", "module"), [""; 0]);
}

#[test]
fn recognizes_type_only_imports() {
    let typescript = [
        ("import type A from 'y';", true),
        ("import type { B } from 'y';", true),
        ("import { type C, type D as E } from 'y';", true),
        ("import type * as F from 'y';", true),
        ("export type { G } from 'y';", true),
        ("export type * from 'y';", true),
        ("let h: import('y').H;", true),
        ("let i: typeof import('y');", true),
        ("/** @type {import('y').J} */ let j;", true),
        ("import { type K, l } from 'n';", false),
        ("import m, { type N } from 'n';", false),
        ("import type from 'n';", false),
        ("import { type } from 'n';", false),
        ("import {} from 'n';", false),
        ("const o = <T>import('n');", false),
        ("export * from 'n';", false),
    ];
    let python = "import n\nif TYPE_CHECKING:\n    import y\nelse:\n    import n\nif not t.TYPE_CHECKING:\n    import n\n\
                  else:\n    import y\nif x or TYPE_CHECKING:\n    import n\nelif x and TYPE_CHECKING:\n    import y\n";
    let tree = TempTree::new(&[
        ("a.ts", &typescript.map(|(line, _)| line).join("\n")),
        ("b.py", python),
        ("c.d.ts", "import { A } from 'y';"),
    ]);
    assert_eq!(list_values(&tree, "a.ts", "type_only"), typescript.map(|(_, expected)| expected.to_string()));
    assert_eq!(list_locations(&tree, "import(type_only=true)"), list_locations(&tree, r#"import(module="y")"#));
}

#[test]
fn reads_the_literal_requirements_of_a_setup_script() {
    let script = "REQUIRED = [\n  'PyYAML>=6',  # 'attrs'\n]\nsetup(install_requires=REQUIRED, extras_require={'attrs': [\"Pillow[x]\"]})\n";
    let tree = TempTree::new(&[("setup.py", script), ("a.py", "import yaml, PIL, attr\n")]);
    assert_eq!(list_values(&tree, "a.py", "distribution"), ["PyYAML", "Pillow", "-"]);
}

#[test]
fn names_the_declared_distribution() {
    let requirements = "PyYAML>=6\nPillow\npython-dateutil\ngoogle-cloud-storage\nFlask\nFlask-Login\nprotobuf\n";
    let python = "import yaml\nfrom PIL import Image\nimport dateutil.tz\nfrom google.cloud import storage\n\
                  from flask import login\nimport flask_login\nimport google.protobuf\nimport undeclared\nimport os\n";
    let manifest =
        r#"{"dependencies": {"old": "npm:lodash@3", "@a/b": "1"}, "devDependencies": {"@types/estree": "1"}}"#;
    let tree = TempTree::new(&[
        ("requirements.txt", requirements),
        ("a.py", python),
        ("package.json", manifest),
        (
            "a.ts",
            "import 'old/fp';\nimport '@a/b/c';\nimport type {} from 'estree';\nimport 'undeclared';\nimport 'fs';\n",
        ),
    ]);
    assert_eq!(
        list_values(&tree, "a.py", "distribution"),
        ["PyYAML", "Pillow", "python-dateutil", "google-cloud-storage", "Flask", "Flask-Login", "protobuf", "-", "-"]
    );
    assert_eq!(list_values(&tree, "a.ts", "distribution"), ["old", "@a/b", "@types/estree", "-", "-"]);
    assert_eq!(list_locations(&tree, r#"import(distribution="PyYAML")"#), ["a.py:1"]);
}
