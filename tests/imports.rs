//! Tests of imports and their origins. Each search must agree with folding, with the cache and with neither.

use crate::support::TempTree;

/// Returns one row of space-separated `fields` per match of `query`. Asserts that all load paths print the same.
#[track_caller]
pub fn search_rows(tree: &TempTree, query: &str, fields: &str) -> Vec<String> {
    let expected = tree.run(&[query, "--no-shortcuts"]);
    assert_eq!((expected.status, expected.extract_non_hint_codes()), (0, Vec::new()), "{query}: {}", expected.stderr);
    assert_eq!(tree.run(&[query, "--no-cache"]).stdout, expected.stdout, "folded: {query}");
    assert_eq!(tree.run(&["index"]).status, 0);
    assert_eq!(tree.run(&[query]).stdout, expected.stdout, "cached: {query}");
    let columns: Vec<_> = fields.split(' ').map(|field| expected.extract_field(field)).collect();
    (0..columns[0].len())
        .map(|row| columns.iter().map(|column| &column[row][..]).collect::<Vec<_>>().join(" "))
        .collect()
}

#[test]
fn resolves_origins_from_declarations_after_the_last_import() {
    let function = |name: &str| format!("fn {name}() {{\n    let unused = [1, 2, 3, 4, 5, 6, 7, 8, 9];\n}}\n");
    let rust = [
        "use log::write;\nuse shout;\n",
        &function("first"),
        "fn caller() {\n    write();\n}\n",
        &function("second"),
        "mod log;\nmacro_rules! shout {\n    () => {};\n}\n",
        &function("third"),
    ];
    let csharp = "using Shop.Models;\nclass A {\n    int a;\n}\nclass B {\n    int b;\n}\nnamespace Shop.Pages {\n}\n";
    let tree = TempTree::new(&[("a.cs", csharp), ("b.rs", &rust.concat())]);
    assert_eq!(search_rows(&tree, "import()", "capture.origin"), ["local", "relative", "relative"]);
    assert_eq!(search_rows(&tree, r#"call(callee="write")"#, "capture.package"), ["-"]);
}

/// A function whose body is long enough to fold.
const FILLER: &str = "function filler() {\n  return [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16];\n}\n";

/// Asserts the `form module` rows of each snippet, which follows `header` in a function of its own file.
#[track_caller]
fn assert_javascript_imports(header: &str, cases: &[(&str, &str)]) {
    let tree = TempTree::new(&[]);
    for (index, (snippet, _)) in cases.iter().enumerate() {
        let function = format!("function run(parameter) {{\n  {snippet}\n}}\n");
        tree.write(format!("{index:02}.js"), [header, "\n", FILLER, FILLER, &function, FILLER].concat());
    }
    let expected: Vec<_> = cases.iter().flat_map(|(_, rows)| rows.split_terminator(", ")).collect();
    assert_eq!(search_rows(&tree, "import(form=/./)", "capture.form capture.module"), expected);
}

#[test]
fn finds_resolved_and_mocked_modules() {
    assert_javascript_imports(
        "",
        &[
            ("require.resolve('a', { paths });", "resolve a"),
            ("import.meta.resolve(`b`);", "resolve b"),
            ("require.resolve('c' + suffix); require.resolve(`${c}`);", "resolve -, resolve -"),
            ("module.require('d');", "runtime d"),
            ("jest.mock('e', () => jest.requireActual(\"f\"));", "mock e, mock f"),
            ("vi\n.doMock('g'); vi.unmock('h'); parameter.mock.module('i');", "mock g, mock h, mock i"),
            ("vi.mock(import('j')); Promise.resolve('k'); server.mock('l'); jest.fn('m');", ""),
        ],
    );
    assert_javascript_imports(
        "import { vi as v } from 'vitest';\nimport { jest } from '@jest/globals';",
        &[("v.mock('a'); jest.unstable_mockModule('b');", "mock a, mock b"), ("(v => v.mock('c'))();", "")],
    );
}

#[test]
fn finds_calls_of_created_require_functions() {
    assert_javascript_imports(
        "import Module, { createRequire as create } from 'node:module';\nconst load = create(import.meta.url);",
        &[
            ("load('a'); load.resolve('b'); load(parameter);", "runtime a, resolve b, runtime -"),
            ("let local;\n  local = Module.createRequire(parameter);\n  local('c');", "runtime c"),
            ("Module.createRequire(parameter)('d');", "runtime d"),
            ("const require = create(parameter);\n  require('e'); require.resolve('f');", "resolve f"),
            ("const load = parameter;\n  load('g');", ""),
        ],
    );
}

#[test]
fn keeps_targets_in_files_with_loader_calls() {
    let code = "jest.mock('a');\nconst load = createRequire(url);\nconst fs = require('fs');\nfs.open(load('b'));\n";
    let tree = TempTree::new(&[("a.js", code)]);
    let rows = search_rows(&tree, "and(call(), file(import()))", "capture.target");
    assert_eq!(rows, ["jest.mock", "createRequire", "require", "fs.open", "-"]);
}

#[test]
fn finds_imports_in_comments() {
    assert_javascript_imports(
        "",
        &[
            ("/** @type {import('a').A} */\n  let a;", "comment a"),
            (
                "/**\n   * @param {{ b: Array<typeof import(\"b\")> }} b\n   * @type import('c').C\n   */",
                "comment b, comment c",
            ),
            (
                "/**\n   * @import {\n   *   D,\n   * } from 'd'\n   * @import * as e from 'e'\n   */",
                "comment d, comment e",
            ),
            ("/**\n   * Call import('f').\n   * @example\n   * await import('g')\n   */\n  // @type {import('h')}", ""),
        ],
    );
    let directives = "// A comment that precedes the directives.\n/// <reference types=\"node\" />\n\
        /// <reference types='vite/client' resolution-mode='import'/>\n/// <reference types=\"jest\" />\n\
        /// <reference path=\"globals.d.ts\" />\n/// <reference lib=\"dom\" />\n/* @jsxImportSource preact */\n";
    let tree = TempTree::new(&[("package.json", r#"{"devDependencies": {"@types/jest": "1"}}"#), ("a.ts", directives)]);
    assert_eq!(
        search_rows(&tree, "import()", "start_line capture.origin capture.package"),
        ["2 external @types/node", "3 external vite", "4 external @types/jest", "5 relative -", "7 external preact"]
    );
}

#[test]
fn finds_dynamic_python_imports() {
    let code = r#"
import importlib as il, importlib.util, pytest
from importlib import import_module as load
def filler():
    return [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16]
def first(name):
    il.import_module("a.b"); il.import_module(name); il.import_module(f"a.{name}")
def second():
    load(name='c'); load(".e", package="d"); load(".f", __package__)
def third(load, loader):
    load("parameter"); loader.import_module("method")
def fourth():
    pytest.importorskip("g"); importlib.util.find_spec("h")
    alias = il.import_module
    alias("i")
"#;
    let tree = TempTree::new(&[("a.py", code), ("b.py", "def f():\n    __import__('j')\n")]);
    assert_eq!(
        search_rows(&tree, "import(form=/./)", "capture.form capture.module").join(", "),
        "runtime a.b, runtime -, runtime -, runtime c, runtime d.e, runtime .f, runtime g, resolve h, runtime i, runtime j"
    );
}

#[test]
fn attributes_references_in_imports_to_the_imported_package() {
    let tree = TempTree::new(&[
        ("A.java", "import java.util.List;\nimport org.junit.Test;\nclass A { Object a = new org.acme.B(); }"),
        ("b.rs", "use std::{collections::{hash_map::Entry as E}, io::{self, Write}};\n"),
    ]);
    assert_eq!(
        search_rows(&tree, "ref(package=/./)", "capture.target capture.package"),
        [
            "java.util.List java.util",
            "org.junit.Test org.junit",
            "org.acme.B org.acme",
            "std::collections std",
            "std::collections::hash_map std",
            "std::collections::hash_map::Entry std",
            "std::collections::hash_map::Entry std",
            "std::io std",
            "std::io::Write std",
        ]
    );
}

#[test]
fn finds_crates_in_attributes_and_unparsed_macros() {
    let code = r#"
#[derive(Debug, thiserror::Error)]
#[cfg_attr(feature = "a::b", derive(::schemars::JsonSchema))]
#[allow(clippy::all)]
#[rustfmt::skip]
struct A {
    #[serde(with = "humantime_serde", rename = "c::d", skip_serializing_if = "extra::is_zero")]
    a: u8,
}
macro_rules! m { ($($t:ty),*) => { $(impl num::Zero for $t { type T = $crate::inner::T; })* } }
"#;
    let tree = TempTree::new(&[("a.rs", code)]);
    let rows = search_rows(&tree, "ref(package=/./)", "capture.package");
    assert_eq!(rows, ["thiserror", "schemars", "humantime_serde", "extra", "num"]);
}
