//! How the fields appear in records, predicates, warnings and rewrites.

use serde_json::json;

use super::{find_lines, fixtures};
use crate::support::{TempTree, format_value};

#[test]
fn prints_a_field_only_if_the_request_names_it() {
    let tree = TempTree::new(fixtures::PYTHON);
    let get_capture = |query: &str, fields: &str| {
        tree.run(&[query, "main.py", "--fields", fields]).parse_records()[0]["capture"].take()
    };
    let mut expected = json!({"callee": "save", "prop": "save", "object": "user", "form": "method"});
    assert_eq!(get_capture("call(callee='save')", "capture"), expected);
    assert_eq!(get_capture("call(target='app.models.Base.save')", "capture"), expected);
    expected["symbol"] = json!("app.models.Base.save");
    assert_eq!(get_capture("call(symbol='save')", "capture"), expected);
    assert_eq!(get_capture("call(callee='save')", "capture,capture.symbol"), expected);
    let expected = json!({"definition": "app/models.py:2", "resolution": "project"});
    assert_eq!(get_capture("call(symbol='save')", "definition,resolution"), expected);
}

#[test]
fn counts_by_each_field() {
    let tree = TempTree::new(fixtures::PYTHON);
    let count_by = |query: &str, field: &str| tree.run(&[query, "--count-by", field, "--format", "text"]).stdout;
    assert_eq!(
        count_by("call(callee='save')", "symbol"),
        "      1 app.files.File.save\n      1 app.models.Base.save\n"
    );
    assert_eq!(
        count_by("def(extends=/^app/)", "implements").lines().find(|line| line.contains("Base")),
        Some("      2 app.models.Base")
    );
}

#[test]
fn classifies_each_resolution() {
    let tree = TempTree::new(&[("a.py", "import os\ndef f(g):\n    f(1)\n    os.getcwd()\n    g()\n    g.run()\n")]);
    assert_eq!(tree.search_field("call()", "capture.resolution"), ["project", "external", "local", "unknown"]);
    assert_eq!(tree.search_field("call()", "capture.symbol"), ["a.f", "os.getcwd", "-", "-"]);
    assert_eq!(tree.run(&["call(resolution='global')"]).extract_codes(), ["bad_query"]);
}

#[test]
fn matches_a_suffix_only_after_a_separator() {
    let tree = TempTree::new(fixtures::GO);
    for (predicate, expected_count) in [
        ("symbol='Close'", 2),
        ("symbol='DB.Close'", 1),
        ("symbol='m/store.DB.Close'", 1),
        ("symbol='B.Close'", 0),
        ("symbol='store.DB'", 0),
        ("target='DB.Close'", 0),
        ("symbol!='DB.Close'", 3),
    ] {
        assert_eq!(find_lines(&tree, &format!("call({predicate})")).len(), expected_count, "{predicate}");
    }
}

#[test]
fn spells_a_definition_like_the_path() {
    let tree = TempTree::new(fixtures::JAVA);
    let absolute_root = tree.root().canonicalize().unwrap().display().to_string();
    for (directory, path, expected_path) in [
        ("", ".", "./com/x/User.java"),
        ("", "com/y", "com/x/User.java"),
        ("", "com/y/Main.java", "com/x/User.java"),
        ("com/y", ".", "../x/User.java"),
        ("com/y", "Main.java", "../x/User.java"),
        ("com/x", "../y", "../x/User.java"),
        ("com/x", &absolute_root, &format!("{absolute_root}/com/x/User.java")),
    ] {
        let definition = format!("{expected_path}:3");
        let mut command = tree.build_command(&[&format!("call(object='user', definition={definition:?})"), path]);
        let run = crate::support::RunOutput::from_command(command.current_dir(tree.root().join(directory)), b"");
        assert_eq!(run.extract_field("capture.definition"), [definition], "{path} in {directory}");
    }
    assert_eq!(tree.run(&["call(definition='Missing.java:3')"]).extract_non_hint_codes(), ["not_found"]);
}

#[test]
fn finds_an_alias_that_is_declared_outside_the_searched_paths() {
    let tree = TempTree::new(fixtures::PYTHON);
    tree.write("tools/run.py", "from app.compat import create\ndef run():\n    create()\n");
    for selection in [&["tools"][..], &["tools/run.py"], &["-g", "run.py"], &["tools", "--lang", "py"]] {
        let run = tree.run(&[&["call(symbol='make_user')", "--count"], selection].concat());
        assert_eq!(run.stdout, "1\n", "{selection:?}");
    }
}

#[test]
fn reports_unresolved_uses_with_the_query_that_lists_them() {
    let tree = TempTree::new(fixtures::PYTHON);
    tree.write("any.py", "def f(a, b):\n    a.save()\n    b.save()\n    b.load()\n");
    tree.write("tests/test_any.py", "def test_f(a):\n    a.save()\n");
    for (query, expected_count) in [
        ("call(symbol='Base.save')", 3),
        ("call(symbol=/Base\\.save$/)", 3),
        ("call(definition='app/models.py:2', object='a')", 2),
        ("and(call(symbol='Base.save'), not(test()))", 2),
        ("ref(symbol='Base.save')", 3),
    ] {
        let run = tree.run(&[query]);
        assert_eq!((run.status, run.extract_non_hint_codes()), (0, vec!["unresolved_uses".to_owned()]), "{query}");
        let message = format_value(&run.parse_diagnostics()[0]["message"]);
        assert!(message.starts_with(&format!("{expected_count} ")), "{query}: {message}");
        let (_, listing_query) = message.split_once("list them with ").unwrap();
        assert_eq!(find_lines(&tree, listing_query).len(), expected_count, "{listing_query}");
    }
    assert_eq!(tree.search_field("call(symbol='make_user')", "path"), ["./main.py"]);
}

#[cfg(feature = "all-languages")]
#[test]
fn reports_a_language_without_resolution() {
    let tree = TempTree::new(&[("a.rb", "class A < Base\n  def save; end\nend\nA.new.save\n")]);
    assert_eq!(tree.search_field("call(callee='save')", "capture.resolution"), ["unknown"]);
    assert_eq!(tree.run(&["call(symbol='A.save')"]).extract_non_hint_codes(), ["no_resolution", "unresolved_uses"]);
    assert_eq!(tree.run(&["def(extends='Base')"]).extract_non_hint_codes(), ["no_resolution"]);
    assert_eq!(tree.search_field("call(symbol='A.load')", "path"), [""; 0]);
}

#[cfg(feature = "all-languages")]
#[test]
fn resolves_embedded_code_and_notebooks() {
    let tree = TempTree::new(fixtures::TYPESCRIPT);
    let script = "<script setup lang=\"ts\">\nimport { open as go } from './src';\ngo();\n</script>\n";
    tree.write("App.vue", format!("{script}<template><a @click=\"go()\"/></template>\n"));
    assert_eq!(find_lines(&tree, "call(symbol='connect')"), ["App.vue:3", "App.vue:5", "main.ts:3"]);
    let cells =
        ["x = 1\ny = 2", "z = 3\ndef f(): pass", "f()"].map(|source| json!({"cell_type": "code", "source": source}));
    tree.write("n.ipynb", json!({"cells": cells, "metadata": {}, "nbformat": 4}).to_string());
    assert_eq!(tree.search_field("call(definition='n.ipynb:2')", "capture.definition"), ["./n.ipynb:2"]);
}

#[test]
fn resolves_input_that_has_no_file_extension() {
    let tree = TempTree::new(fixtures::PYTHON);
    let code = "from app import build\nbuild()\n";
    tree.write("script.txt", code);
    tree.write("tool", format!("#!/usr/bin/env python3\n{code}"));
    for selection in [&["--stdin", "--lang", "py"][..], &["script.txt", "--lang", "py"], &["tool"]] {
        let run = tree.run_with_input(&[&["call(symbol='make_user')"], selection].concat(), code);
        assert_eq!(run.extract_field("capture.symbol"), ["app.models.make_user"], "{selection:?}");
    }
}

#[test]
fn rewrites_only_the_uses_of_a_symbol() {
    let tree = TempTree::new(fixtures::PYTHON);
    tree.write("any.py", "def f(a):\n    a.save()\n");
    let run = tree.run(&["rewrite", "call(symbol='Base.save')", "--to", "$OBJECT.store($ARGS)", "--write"]);
    assert_eq!((run.status, run.extract_field("path")), (0, vec!["./main.py".to_owned()]));
    assert_eq!(run.extract_codes(), ["unresolved_uses"]);
    assert!(std::fs::read_to_string(tree.root().join("main.py")).unwrap().ends_with("user.store()\n"));
}
