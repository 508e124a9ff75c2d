//! Tests of `rewrite --import` and `--remove-unused-imports`.

use serde_json::json;

use crate::mcp_client::Server;
use crate::rewrite::read_bytes;
use crate::support::{RunOutput, TempTree};

/// The pattern, the template and the statements to add.
type Migration<'a> = (&'a str, &'a str, &'a [&'a str]);

const PATHLIB: Migration<'_> = ("os.path.basename($A)", "Path($A).name", &["from pathlib import Path"]);
const CONFLICT: &str = "!name_conflict";

fn run_migration(tree: &TempTree, (pattern, template, statements): Migration<'_>, paths: &[&str]) -> RunOutput {
    let mut args = vec!["rewrite", "-p", pattern, "--to", template, "--remove-unused-imports", "--write"];
    args.extend(statements.iter().flat_map(|statement| ["--import", statement]));
    tree.run(&[&args, paths].concat())
}

/// Applies `migration` to each input, saved as `name` beside `other_files`. `!code` expects that error.
fn check_with_files(name: &str, other_files: &[(&str, &str)], migration: Migration<'_>, cases: &[(&str, &str)]) {
    let mut failures = Vec::new();
    for &(input, expected) in cases {
        let tree = TempTree::new(&[other_files, &[(name, input)]].concat());
        let run = run_migration(&tree, migration, &[name]);
        let mut actual = String::from_utf8(read_bytes(&tree, name)).unwrap();
        if run.status != 0 && actual == input {
            actual = format!("!{}", run.extract_non_hint_codes().join(","));
        }
        if actual != expected {
            failures.push(format!("input:    {input:?}\nexpected: {expected:?}\nactual:   {actual:?}\n{}", run.stderr));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn check_migration(name: &str, migration: Migration<'_>, cases: &[(&str, &str)]) {
    check_with_files(name, &[], migration, cases);
}

#[test]
fn places_python_import_in_its_section() {
    let migration = ("old($A)", "Path($A)", PATHLIB.2);
    check_migration(
        "a.py",
        migration,
        &[
            ("old(1)\n", "from pathlib import Path\n\nPath(1)\n"),
            (
                "#!/bin/python\n# coding: utf-8\nold(1)\n",
                "#!/bin/python\n# coding: utf-8\n\nfrom pathlib import Path\n\nPath(1)\n",
            ),
            (
                "\"\"\"Doc.\"\"\"\n\n\n# About f.\ndef f():\n    old(1)\n",
                "\"\"\"Doc.\"\"\"\n\nfrom pathlib import Path\n\n\n# About f.\ndef f():\n    Path(1)\n",
            ),
            (
                "from __future__ import annotations\n\nimport requests\n\nold(1)\n",
                "from __future__ import annotations\n\nfrom pathlib import Path\n\nimport requests\n\nPath(1)\n",
            ),
            (
                "import sys\nfrom re import sub\n\nold(1)\n",
                "import sys\nfrom pathlib import Path\nfrom re import sub\n\nPath(1)\n",
            ),
            (
                "from os import sep\nimport sys\n\nold(1)\n",
                "from os import sep\nfrom pathlib import Path\nimport sys\n\nPath(1)\n",
            ),
            ("from pathlib import PurePath\n\nold(1)\n", "from pathlib import Path, PurePath\n\nPath(1)\n"),
            (
                "from pathlib import PurePath as P\n\nold(1)\n",
                "from pathlib import Path\nfrom pathlib import PurePath as P\n\nPath(1)\n",
            ),
            (
                "from pathlib import (\n    A,  # a\n    Q,\n)\nold(1)\n",
                "from pathlib import (\n    A,  # a\n    Path,\n    Q,\n)\nPath(1)\n",
            ),
            ("from pathlib import Path\nold(1)\n", "from pathlib import Path\nPath(1)\n"),
            ("old(1)\nimport sys\n", "from pathlib import Path\n\nPath(1)\nimport sys\n"),
            (
                "def f():\n    from pathlib import Path\n    old(1)\n",
                "def f():\n    from pathlib import Path\n    Path(1)\n",
            ),
            (
                "from typing import TYPE_CHECKING\n\nif TYPE_CHECKING:\n    from pathlib import Path\n\nold(1)\n",
                "from pathlib import Path\n\nPath(1)\n",
            ),
        ],
    );
    let settings = [("pyproject.toml", "[tool.ruff]\nline-length = 30\n")];
    check_with_files(
        "a.py",
        &settings,
        migration,
        &[("from pathlib import PurePath\nold(1)\n", "from pathlib import (\n    Path,\n    PurePath,\n)\nPath(1)\n")],
    );
}

#[test]
fn removes_only_python_imports_that_became_unused() {
    let migration: Migration<'_> = ("os.f()", "0", &[]);
    check_migration(
        "a.py",
        migration,
        &[
            ("import os\nimport re\n\nos.f()\n", "import re\n\n0\n"),
            ("import re, os  # why\nos.f()\n", "import re  # why\n0\n"),
            ("import os; import re\nos.f()\n", "import re\n0\n"),
            ("# Copyright A\nimport os\n\n\ndef g():\n    os.f()\n", "# Copyright A\n\n\ndef g():\n    0\n"),
            ("def g():\n    import os\n\n    os.f()\n", "def g():\n    0\n"),
            ("if a:\n    import os\nos.f()\n", "if a:\n    pass\n0\n"),
            ("import os\nos.f()\ndef g(os):\n    os.h\n", "0\ndef g(os):\n    os.h\n"),
            ("import os\nimport os.path\nos.f(), os.path.sep\n", "import os.path\n0, os.path.sep\n"),
            ("import os\nos.f()\nx: 'os.T'\n", "import os\n0\nx: 'os.T'\n"),
            ("import os\nos.f()\nf'{os.sep}'\n", "import os\n0\nf'{os.sep}'\n"),
            ("import os\n__all__ = ['os']\nos.f()\n", "import os\n__all__ = ['os']\n0\n"),
            ("import os as os\nos.f()\n", "import os as os\n0\n"),
            ("import os  # noqa: F401\nos.f()\n", "import os  # noqa: F401\n0\n"),
            ("try:\n    import os\nexcept E:\n    pass\nos.f()\n", "try:\n    import os\nexcept E:\n    pass\n0\n"),
        ],
    );
    check_migration(
        "a.py",
        ("f(b, c)", "0", &[]),
        &[("import a\nimport b\n\nimport c\nimport d\nf(b, c)\n", "import a\n\nimport d\n0\n")],
    );
    check_migration("__init__.py", migration, &[("from . import os\nos.f()\n", "from . import os\n0\n")]);
}

#[test]
fn rejects_name_that_would_change_meaning() {
    check_migration(
        "a.py",
        PATHLIB,
        &[
            ("def g(Path):\n    os.path.basename(1)\n", CONFLICT),
            ("class Path: ...\nos.path.basename(1)\n", CONFLICT),
            ("from trio import Path\nos.path.basename(1)\n", CONFLICT),
            ("from trio import Path\nos.path.basename(Path(1))\n", CONFLICT),
            ("from trio import *\nPath(), os.path.basename(1)\n", CONFLICT),
            ("def g():\n    from trio import Path\n    os.path.basename(1)\n", CONFLICT),
            (
                "def g(Path): ...\nos.path.basename(1)\n",
                "from pathlib import Path\n\n\ndef g(Path): ...\nPath(1).name\n",
            ),
        ],
    );
    check_migration(
        "a.ts",
        ("old($A)", "get($A)", &["import { get } from 'x'"]),
        &[("function f(get) { old(1) }\n", CONFLICT), ("old(1)\nconst get = 1\n", CONFLICT)],
    );
    let migration: Migration<'_> = ("old($A)", "log.Print($A)", &["import \"log\""]);
    let input = "package p\n\nfunc f() { old(1) }\n";
    check_with_files("a.go", &[("b.go", "package p\n\nvar log = 1\n")], migration, &[(input, CONFLICT)]);
}

#[test]
fn distinguishes_variable_from_type_macro_or_method_of_same_name() {
    check_migration(
        "a.ts",
        ("T.f()", "g()", &[]),
        &[("import { T } from 'a';\nT.f(), (T): T => 1;\n", "import { T } from 'a';\ng(), (T): T => 1;\n")],
    );
    check_migration(
        "a.rs",
        ("old($A)", "json!($A)", &["use a::json;"]),
        &[("fn f(json: u8) { old(json); }\n", "use a::json;\n\nfn f(json: u8) { json!(json); }\n")],
    );
    check_migration(
        "A.java",
        ("max(2)", "g()", &[]),
        &[(
            "import static a.M.max;\nclass A { int a = max(2); void f(int max) { max(1); } }\n",
            "import static a.M.max;\nclass A { int a = g(); void f(int max) { max(1); } }\n",
        )],
    );
}

#[test]
fn replaces_import_of_same_name_if_no_old_use_remains() {
    check_migration(
        "a.go",
        ("rand.Intn($A)", "rand.IntN($A)", &["import \"math/rand/v2\""]),
        &[
            (
                "package p\n\nimport \"math/rand\"\n\nvar v = rand.Intn(rand.Intn(1))\n",
                "package p\n\nimport \"math/rand/v2\"\n\nvar v = rand.IntN(rand.IntN(1))\n",
            ),
            ("package p\n\nimport \"math/rand\"\n\nvar v = rand.Intn(rand.Int())\n", CONFLICT),
        ],
    );
}

#[test]
fn edits_go_imports_as_goimports_does() {
    let wrap = |imports: &str, call: &str| format!("// Package p.\npackage p\n\n{imports}// F.\nvar F = {call}(r)\n");
    let cases = [
        ("", "import \"io\"\n\n"),
        ("import \"io/ioutil\"\n\n", "import \"io\"\n\n"),
        ("import \"os\"\n\n", "import (\n\t\"io\"\n\t\"os\"\n)\n\n"),
        ("import \"a.com/b\"\n\n", "import (\n\t\"io\"\n\n\t\"a.com/b\"\n)\n\n"),
        ("import (\n\t\"io/ioutil\"\n\n\t\"a.com/b\"\n)\n\n", "import (\n\t\"io\"\n\n\t\"a.com/b\"\n)\n\n"),
        ("import (\n\t\"io\"\n\n\t\"io/ioutil\"\n)\n\n", "import (\n\t\"io\"\n)\n\n"),
        (
            "import (\n\t\"io\"        // a\n\t\"io/ioutil\" // b\n\t_ \"os\"      // c\n)\n\n",
            "import (\n\t\"io\"   // a\n\t_ \"os\" // c\n)\n\n",
        ),
        ("// #include <a.h>\nimport \"C\"\n\n", "// #include <a.h>\nimport \"C\"\n\nimport \"io\"\n\n"),
    ];
    let cases = cases.map(|(old, new)| (wrap(old, "ioutil.ReadAll"), wrap(new, "io.ReadAll")));
    let cases: Vec<_> = cases.iter().map(|(input, expected)| (&input[..], &expected[..])).collect();
    check_migration("a.go", ("ioutil.ReadAll($A)", "io.ReadAll($A)", &["\"io\""]), &cases);
}

#[test]
fn edits_ecma_imports_in_style_of_file() {
    let migration: Migration<'_> = ("old($A)", "get($A)", &["import { get } from \"lib\";"]);
    check_migration(
        "a.jsx",
        ("p()", "0", &[]),
        &[
            ("import p from 'a';\n[p(), ...p];\n", "import p from 'a';\n[0, ...p];\n"),
            ("import p from 'a';\n[p(), <p />];\n", "[0, <p />];\n"),
        ],
    );
    check_migration(
        "a.tsx",
        migration,
        &[
            ("'use client';\nold(1);\n", "'use client';\n\nimport { get } from 'lib';\n\nget(1);\n"),
            (
                "/** Doc. */\nfunction f() { old(1); }\n",
                "import { get } from \"lib\";\n\n/** Doc. */\nfunction f() { get(1); }\n",
            ),
            (
                "// @ts-nocheck\nimport {z} from 'z'\nold(1)\n",
                "// @ts-nocheck\nimport {get} from 'lib'\nimport {z} from 'z'\nget(1)\n",
            ),
            ("import './setup';\nold(1);\n", "import './setup';\nimport { get } from 'lib';\nget(1);\n"),
            ("import { a, old, z } from 'lib';\nold(1);\n", "import { a, get, z } from 'lib';\nget(1);\n"),
            ("import lib from 'lib';\nold(1);\n", "import lib, { get } from 'lib';\nget(1);\n"),
            (
                "import * as lib from 'lib';\nold(1);\n",
                "import * as lib from 'lib';\nimport { get } from 'lib';\nget(1);\n",
            ),
            ("import type { get } from 'lib';\nold(1);\n", "import { get } from 'lib';\nget(1);\n"),
            ("import old, { a } from 'a';\nold(1);\n", "import { a } from 'a';\nimport { get } from 'lib';\nget(1);\n"),
            (
                "import {\n  a, // a\n  old,\n} from 'lib';\nold(1);\n",
                "import {\n  a, // a\n  get,\n} from 'lib';\nget(1);\n",
            ),
            (
                "import { old } from 'a';\nold(1);\nexport { old };\n",
                "import { old } from 'a';\nimport { get } from 'lib';\nget(1);\nexport { old };\n",
            ),
        ],
    );
    check_with_files(
        "a.ts",
        &[(".prettierrc", "{\"printWidth\": 30}")],
        migration,
        &[("import { a, b } from 'lib';\nold(1);\n", "import {\n  a,\n  b,\n  get,\n} from 'lib';\nget(1);\n")],
    );
    check_migration(
        "a.js",
        migration,
        &[
            ("const { old } = require('a');\n\nold(1);\n", "const { get } = require('lib');\n\nget(1);\n"),
            (
                "var a = require('a'), old = require('b');\nold(1);\n",
                "var a = require('a');\nvar { get } = require('lib');\nget(1);\n",
            ),
            (
                "#!/bin/node\nmodule.exports = old(1);\n",
                "#!/bin/node\n\nconst { get } = require(\"lib\");\n\nmodule.exports = get(1);\n",
            ),
        ],
    );
    check_migration(
        "a.jsx",
        ("React.f()", "f()", &[]),
        &[("import React from 'react';\nReact.f(), <p />;\n", "import React from 'react';\nf(), <p />;\n")],
    );
}

#[test]
fn respells_relative_specifier_for_each_directory() {
    let tree = TempTree::new(&[("lib/get.ts", "export const get = old(1);\n"), ("app/a/b.ts", "old(1);\n")]);
    run_migration(&tree, ("old($A)", "get($A)", &["import { get } from './lib/get'"]), &[]);
    assert_eq!(read_bytes(&tree, "app/a/b.ts"), b"import { get } from '../../lib/get';\n\nget(1);\n");
    assert_eq!(read_bytes(&tree, "lib/get.ts"), b"export const get = get(1);\n");
}

#[cfg(feature = "all-languages")]
#[test]
fn edits_imports_of_embedded_code() {
    let migration: Migration<'_> = ("old($A)", "get($A)", &["import { get } from 'lib';"]);
    check_migration(
        "a.vue",
        migration,
        &[
            (
                "<script setup>\nimport { old } from 'a';\n</script>\n<template>{{ old(1) }}</template>\n",
                "<script setup>\nimport { get } from 'lib';\n</script>\n<template>{{ get(1) }}</template>\n",
            ),
            ("<template>{{ old(1) }}</template>\n", "!unsupported_import"),
        ],
    );
    check_migration(
        "a.svelte",
        migration,
        &[
            ("<script>\n\told(1);\n</script>\n", "<script>\n\timport { get } from 'lib';\n\n\tget(1);\n</script>\n"),
            (
                "<script>\n\timport old from 'a';\n\told(1);\n</script>\n{$old}\n",
                "<script>\n\timport old from 'a';\n\timport { get } from 'lib';\n\tget(1);\n</script>\n{$old}\n",
            ),
        ],
    );
    let notebook = |first: &str, second: &str| {
        let cell = |source: &str| format!(r#"{{"cell_type":"code","source":"{source}"}}"#);
        format!(r#"{{"cells":[{},{}],"metadata":{{}},"nbformat":4}}"#, cell(first), cell(second))
    };
    check_migration(
        "a.ipynb",
        PATHLIB,
        &[(&notebook("import os", "os.path.basename(a)"), &notebook("from pathlib import Path", "Path(a).name"))],
    );
    check_migration("a.rb", migration, &[("old(1)\n", "!unsupported_import")]);
}

#[test]
fn edits_java_imports_as_google_java_format_does() {
    let migration: Migration<'_> = ("Arrays.asList($A)", "List.of($A)", &["import java.util.List"]);
    let wrap =
        |imports: &str, call: &str| format!("package p;\n\n{imports}/** A. */\nclass A {{ Object a = {call}(1); }}\n");
    let cases = [
        ("", "import java.util.List;\n\n"),
        ("import java.util.Arrays;\nimport java.util.Set;\n\n", "import java.util.List;\nimport java.util.Set;\n\n"),
        ("import static a.B.c;\n\n", "import static a.B.c;\n\nimport java.util.List;\n\n"),
        ("import java.util.*;\n\n", "import java.util.*;\n\n"),
        (
            "import org.a.B;\n\nimport java.io.File;\n\n",
            "import org.a.B;\n\nimport java.io.File;\nimport java.util.List;\n\n",
        ),
        (
            "import java.util.Arrays;\n\n/** {@link Arrays} */\nclass B {}\n",
            "import java.util.Arrays;\nimport java.util.List;\n\n/** {@link Arrays} */\nclass B {}\n",
        ),
    ];
    let cases = cases.map(|(old, new)| (wrap(old, "Arrays.asList"), wrap(new, "List.of")));
    let cases: Vec<_> = cases.iter().map(|(input, expected)| (&input[..], &expected[..])).collect();
    check_migration("A.java", migration, &cases);
    check_migration(
        "A.java",
        migration,
        &[("import java.awt.List;\nclass A { List a = Arrays.asList(1); }\n", CONFLICT)],
    );
}

#[test]
fn edits_rust_imports_as_rustfmt_does() {
    let migration: Migration<'_> = ("Old::new()", "Rc::new()", &["use std::rc::Rc"]);
    check_migration(
        "a.rs",
        migration,
        &[
            (
                "//! Doc.\n\n/// F.\nfn f() { Old::new() }\n",
                "//! Doc.\n\nuse std::rc::Rc;\n\n/// F.\nfn f() { Rc::new() }\n",
            ),
            ("use std::rc::Weak;\nfn f() { Old::new() }\n", "use std::rc::{Rc, Weak};\nfn f() { Rc::new() }\n"),
            (
                "use std::{fs, io::Read};\nfn f() { Old::new() }\n",
                "use std::{fs, io::Read, rc::Rc};\nfn f() { Rc::new() }\n",
            ),
            (
                "use a::b::C;\nuse a::{A, Old};\nfn f() { Old::new() }\n",
                "use a::b::C;\nuse a::A;\nuse std::rc::Rc;\nfn f() { Rc::new() }\n",
            ),
            (
                "use a::c::D;\nuse a::{b, Old};\nfn f() { Old::new() }\n",
                "use a::b;\nuse a::c::D;\nuse std::rc::Rc;\nfn f() { Rc::new() }\n",
            ),
            ("pub use a::Old;\nfn f() { Old::new() }\n", "use std::rc::Rc;\n\npub use a::Old;\nfn f() { Rc::new() }\n"),
            (
                "mod tests {\n    use a::Old;\n\n    fn f() { Old::new() }\n}\n",
                "mod tests {\n    use std::rc::Rc;\n\n    fn f() { Rc::new() }\n}\n",
            ),
            (
                "fn f() { Old::new() }\nmod t {\n    use super::*;\n    fn f() { Old::new() }\n}\n",
                "use std::rc::Rc;\n\nfn f() { Rc::new() }\nmod t {\n    use super::*;\n    fn f() { Rc::new() }\n}\n",
            ),
        ],
    );
    check_migration(
        "a.rs",
        ("Write::flush($A)", "done($A)", &[]),
        &[
            ("use std::io::Write;\nfn f() { Write::flush(a) }\n", "fn f() { done(a) }\n"),
            (
                "use std::io::Write;\nfn f() { Write::flush(a.write(b)) }\n",
                "use std::io::Write;\nfn f() { done(a.write(b)) }\n",
            ),
        ],
    );
    check_with_files(
        "lib.rs",
        &[("t.rs", "use super::*;\nfn g(_: Old) {}\n")],
        ("Old::new()", "0", &[]),
        &[("use a::Old;\nmod t;\nfn f() { Old::new() }\n", "use a::Old;\nmod t;\nfn f() { 0 }\n")],
    );
}

#[test]
fn keeps_rust_import_that_may_be_a_trait() {
    check_migration(
        "a.rs",
        ("T::f($A)", "g($A)", &[]),
        &[
            ("use a::T;\nfn h() { T::f(x.f()) }\n", "use a::T;\nfn h() { g(x.f()) }\n"),
            ("use a::T;\nfn h() { T::f(x.e()) }\n", "fn h() { g(x.e()) }\n"),
        ],
    );
}

#[test]
fn moves_edited_rust_statements_to_their_sorted_position() {
    check_with_files(
        "a.rs",
        &[("rustfmt.toml", "style_edition = \"2024\"\n")],
        ("f(A, B)", "0", &[]),
        &[(
            "use a::b::C;\nuse a::{A, Y};\nuse a::{B, X};\nfn g() { f(A, B) }\n",
            "use a::X;\nuse a::Y;\nuse a::b::C;\nfn g() { 0 }\n",
        )],
    );
}

#[test]
fn sorts_each_module_of_a_statement_separately() {
    check_migration(
        "a.py",
        ("f()", "g()", &["import sys, abc"]),
        &[("import os\nf()\n", "import abc\nimport os\nimport sys\ng()\n")],
    );
}

#[test]
fn changes_imports_through_mcp_and_reports_changed_lines() {
    let tree = TempTree::new(&[("a.py", "import os\n\nos.path.basename(a)\n")]);
    let (pattern, to, imports) = PATHLIB;
    let arguments =
        json!({"pattern": pattern, "to": to, "imports": imports, "remove_unused_imports": true, "write": true});
    let text = Server::start(&tree, &[]).call_tool_ok("rewrite", arguments);
    let expected = "a.py: 1 replacement\n-import os\n+from pathlib import Path\n-os.path.basename(a)\n+Path(a).name";
    assert!(text.contains(expected), "{text}");
    assert_eq!(read_bytes(&tree, "a.py"), b"from pathlib import Path\n\nPath(a).name\n");
}

#[test]
fn preserves_bom_and_line_endings() {
    check_migration(
        "a.py",
        PATHLIB,
        &[
            (
                "\u{feff}import os\r\n\r\nos.path.basename(a)\r\n",
                "\u{feff}from pathlib import Path\r\n\r\nPath(a).name\r\n",
            ),
            ("\u{feff}os.path.basename(a)\r\n", "\u{feff}from pathlib import Path\r\n\r\nPath(a).name\r\n"),
        ],
    );
}

#[test]
fn rejects_statement_that_is_not_an_import() {
    let tree = TempTree::new(&[("a.py", "old(1)\n")]);
    for statement in ["pathlib.Path", "if a: import b", "#[cfg(a)] use b::C;"] {
        let run = run_migration(&tree, ("old($A)", "new($A)", &[statement]), &[]);
        assert_eq!((run.status, run.extract_codes()), (2, vec!["bad_usage".to_owned()]), "{statement}");
    }
    check_migration("a.py", ("old($A)", "f($A)", &["use a::f;"]), &[("old(1)\n", "!unsupported_import")]);
}
