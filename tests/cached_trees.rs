//! Differential tests of patterns: a cached tree, whole or filtered, and the shared candidate search change no result.

use crate::support::{RunOutput, TempTree, get_repository_root};

/// Each query matches in the fixtures. Together they cover anchored, unanchored, sequence and mixed queries.
const QUERIES: [&str; 7] = [
    "pattern('$F($A, $B)')",
    "pattern('$X.get($$$)')",
    "pattern('$A; return $B')",
    "pattern('if ($A) { $$$ }')",
    "and(pattern('$F($$$)'), inside(def(form='method')))",
    "and(call(), inside(pattern('$F($$$)')))",
    "or(pattern('return $A'), pattern('$X.get($$$)'), pattern('$F()'), call(callee='get'))",
];

const EXTRA_FILES: [(&str, &str); 5] = [
    (
        "macros.rs",
        "fn f() {\n    assert_eq!(cache.get(first_key_of_the_table), vec![other.get(1); 4], \"{name}\");\n}\n",
    ),
    ("broken.py", "def f(:\n    cache.get(1)\n\ndef g():\n    value = cache.get(2)\n    return value\n"),
    ("unbalanced.js", "function f() {\n  if (a) {\n    cache.get(1);\n}\nfunction g() {\n  return cache.get(2);\n}\n"),
    ("conflict.js", "<<<<<<< a\ncache.get(1);\n=======\ncache.get(2);\n>>>>>>> b\nf();\nreturn 1;\n"),
    ("macro.c", "#define GET(x) cache.get(x) +\nint f() { if (a) { g(); } return cache.get(1); }\n"),
];

fn copy_fixtures() -> TempTree {
    let tree = TempTree::new(&EXTRA_FILES);
    for entry in std::fs::read_dir(get_repository_root().join("tests/fixtures")).unwrap() {
        let path = entry.unwrap().path();
        tree.write(path.file_name().unwrap(), std::fs::read(&path).unwrap());
    }
    tree
}

fn count_parsed_files(tree: &TempTree, args: &[&str]) -> u64 {
    let run = tree.run(&[args, &["--stats"]].concat());
    assert!(!run.stdout.is_empty(), "{args:?}: {}", run.stderr);
    run.parse_diagnostics().last().unwrap()["parsed"].as_u64().unwrap()
}

#[track_caller]
fn assert_same_records(query: &str, actual: &RunOutput, expected: &RunOutput) {
    assert_eq!(actual.stdout.lines().zip(expected.stdout.lines()).find(|(a, b)| a != b), None, "{query}");
    assert_eq!(actual.stdout.len(), expected.stdout.len(), "{query}");
}

#[test]
fn returns_same_matches_from_cached_trees_in_all_languages() {
    let tree = copy_fixtures();
    tree.run(&["index"]);
    for query in QUERIES {
        let (cached, uncached) = (tree.run(&[query]), tree.run(&[query, "--no-cache"]));
        assert!(!cached.stdout.is_empty(), "{query}");
        assert_same_records(query, &cached, &tree.run(&[query, "--no-shortcuts"]));
        assert_eq!(cached, uncached, "{query}");
    }
}

#[test]
fn parses_nothing_for_new_pattern_after_other_searches() {
    let tree = TempTree::new(&[
        ("a.py", "def f(items):\n    items.append(g(1, 2))\n"),
        ("page.html", "<p>text</p><script>items.append(g(3, 4))</script>"),
    ]);
    (0..2).for_each(|_| drop(tree.run(&["call()"])));
    for query in ["pattern('$X.append($A)')", "pattern('$F($A, $B)')", "and(pattern('g($$$)'), inside(call()))"] {
        assert_eq!(count_parsed_files(&tree, &[query]), 0, "{query}");
    }
    tree.write_preserving_mtime("a.py", "def f(items):\n    items.append(g(1) +2)\n");
    assert_eq!(tree.search_field("pattern('$F($A, $B)')", "capture.A"), ["3"]);
}

#[test]
fn previews_same_rewrite_from_cached_trees() {
    let tree = copy_fixtures();
    tree.run(&["index"]);
    for (query, template) in [("pattern('$X.get($A)')", "$X[$A]"), ("call(callee='get')", "fetch($ARGS)")] {
        let args = ["rewrite", query, "--to", template, "--skip-refused", "--format=diff"];
        let cached = tree.run(&args);
        assert!(cached.stdout.contains("macros.rs"), "{}", cached.stderr);
        assert_eq!(cached, tree.run(&[&args[..], &["--no-cache"]].concat()));
    }
}

#[test]
fn keeps_type_parameter_default_in_outline_signature() {
    let tree = TempTree::new(&[("a.py", "type A[T = list[int]] = set[T]\n")]);
    assert_eq!(tree.run(&["outline"]).extract_field("signature"), ["type A[T = list[int]]"]);
}

#[test]
fn matches_each_of_many_patterns() {
    let calls: String = (0..40).map(|index| format!("self.m{index}(other.m{}(x{index}))\n", index + 20)).collect();
    let tree = TempTree::new(&[("a.py", &calls)]);
    let patterns = (0..30).flat_map(|index| [format!("self.m{index}($A)"), format!("$X.m{index}($B)")]);
    let query = format!("or({})", patterns.map(|code| format!("pattern('{code}')")).collect::<Vec<_>>().join(", "));
    let expected = tree.run(&[&query, "--no-shortcuts"]);
    assert_eq!(expected.parse_records().len(), 40);
    assert_eq!(expected.parse_records()[0]["capture"].as_object().unwrap().len(), 3);
    (0..3).for_each(|_| assert_eq!(tree.run(&[&query]), expected));
}
