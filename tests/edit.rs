//! Tests that `ast-find edit` applies a patch correctly and atomically, or rejects it.

use std::process::{Command, Stdio};

use proptest::prelude::*;
use serde_json::json;

use crate::support::{RunOutput, TempTree, create_seeded_config};

fn format_block(path: &str, search: &str, replace: &str) -> String {
    let lines = |text: &str| if text.is_empty() { String::new() } else { format!("{text}\n") };
    format!("{path}\n<<<<<<< SEARCH\n{}=======\n{}>>>>>>> REPLACE\n", lines(search), lines(replace))
}

fn read_bytes(tree: &TempTree, name: &str) -> Vec<u8> {
    std::fs::read(tree.root().join(name)).unwrap()
}

fn read_text(tree: &TempTree, name: &str) -> String {
    String::from_utf8(read_bytes(tree, name)).unwrap()
}

fn run_edit(tree: &TempTree, patch: &str, flags: &[&str]) -> RunOutput {
    tree.run_with_input(&[&["edit"], flags].concat(), patch)
}

/// Each case is (file name, content, SEARCH, REPLACE, expected content or `!` followed by the error code).
#[test]
fn applies_or_rejects_edits_in_both_patch_formats() {
    let cases = [
        ("a.js", "if (a) {\n  keep();\n}", "if (a) {\n  other();\n}", "x", "!no_match"),
        (
            "a.js",
            "function f() {\n  a();\n}\nx();\nif (q) {\n}",
            "function f() {\n\n  a();\n}",
            "function f() {}",
            "function f() {}\nx();\nif (q) {\n}",
        ),
        ("a.js", "n++\nn++", "n++", "n--", "!ambiguous_match"),
        ("a.txt", "a\nx=1\na\nx=1\nb\nx=1", "x=1", "x=2", "!ambiguous_match"),
        ("a.py", "a  = 1\na =  1", "a = 1", "a = 2", "!ambiguous_match"),
        ("a.py", "max = 10", "x = 1", "x = 2", "!splits_token"),
        ("a.py", "s = \"a—b\"\nk = 1 \nj = 2", "k = 1\nj = 2", "k = 3\nj = 4", "s = \"a—b\"\nk = 3\nj = 4"),
        ("a.py", "def f():\n\ta()\n\tb()", "a()\nb()", "a()\nc()", "def f():\n\ta()\n\tc()"),
        ("a.py", "def f():\n    a()\n    b()", "a()\nb()", "a()\nc()", "def f():\n    a()\n    c()"),
        ("a.py", "t = 1", "t = 1", "t = \"$&-$$\"", "t = \"$&-$$\""),
        ("a.js", "a();\nb();", "a();\\nb();", "a();\\nc();", "a();\nc();"),
        ("a.txt", "a\r\nb\nc\n", "b", "B", "a\r\nB\nc\n"),
        ("a.js", "f(1);\n", "f(1);", "f(1;", "!syntax_error"),
        ("a.js", "let = = ;\nf(1);\n", "f(1);", "f(2);", "let = = ;\nf(2);\n"),
        ("a.js", "f(1;\n", "f(1;", "f(1);", "f(1);\n"),
        ("a.py", "def f():\n    a()\n    b()\n", "    b()", "      b()", "!syntax_error"),
        ("a.py", "def f():\n    a()\n", "def f():\n    a()", "def f():\na()", "!syntax_error"),
        ("a.vue", "<script>\nf(1)\n</script>\n", "f(1)", "f(1", "!syntax_error"),
    ];
    for (name, before, search, replace, expected) in cases {
        let json = json!({"path": name, "edits": [{"oldText": search, "newText": replace}]}).to_string();
        for (patch, flags) in [(format_block(name, search, replace), &[][..]), (json, &["--json"])] {
            let tree = TempTree::new(&[(name, before)]);
            let (run, after) = (run_edit(&tree, &patch, flags), read_text(&tree, name));
            let actual =
                if run.status == 1 && after == before { format!("!{}", run.extract_codes().join(" ")) } else { after };
            assert_eq!(actual, expected, "{patch}");
        }
    }
}

#[test]
fn reports_match_details_in_edit_and_error_records() {
    let tree = TempTree::new(&[("a.js", "n++\nn++\nif (a) {\n  keep();\n}\n")]);
    let rejected_run = run_edit(
        &tree,
        &(format_block("a.js", "n++", "n--") + &format_block("a.js", "if (a) {\n  other();\n}", "x")),
        &[],
    );
    let [ambiguous_error, no_match_error] = &rejected_run.parse_diagnostics()[..] else {
        panic!("{}", rejected_run.stderr)
    };
    assert_eq!(
        [&ambiguous_error["lines"], &ambiguous_error["block"], &ambiguous_error["path_or_url"]],
        [&json!([1, 2]), &json!(1), &json!("a.js")]
    );
    assert!(no_match_error["closest"]["text"].as_str().unwrap().contains("keep()"));

    let successful_run = run_edit(&tree, &format_block("a.js", "if (a) {\nkeep();\n}", "if (a) {\nkept();\n}"), &[]);
    assert_eq!(
        [successful_run.extract_field("written"), successful_run.extract_field("replacements")],
        [["true"], ["1"]]
    );
    assert_ne!(successful_run.extract_field("pass"), ["exact"]);
}

#[test]
fn applies_patch_atomically() {
    let tree = TempTree::new(&[("a.txt", "a\nb"), ("b.txt", "Title\n=======\nbody\n")]);
    let valid_blocks =
        format_block("a.txt", "b", "B") + &format_block("./a.txt", "a", "A") + &format_block("new/c.py", "", "c = 1");
    for (invalid_block, code) in [
        (format_block("b.txt", "absent", "x"), "no_match"),
        (format_block("b.txt", "Title\n=======\nbody", "Title\n=======\ntext"), "ambiguous_patch"),
        ("b.txt\n<<<<<<< SEARCH\nbody\n".to_owned(), "truncated_patch"),
        (format_block("../out.txt", "", "x"), "outside_root"),
        (format_block("absent.txt", "a", "b"), "file_not_found"),
        (format_block("broken.py", "", "def f(:"), "syntax_error"),
    ] {
        let run = run_edit(&tree, &(valid_blocks.clone() + &invalid_block), &[]);
        assert_eq!((run.status, run.extract_codes(), &run.stdout[..]), (1, vec![code.to_owned()], ""));
        assert_eq!((read_text(&tree, "a.txt"), tree.root().join("new").exists()), ("a\nb".to_owned(), false));
    }
    assert_eq!(run_edit(&tree, &valid_blocks, &[]).extract_field("replacements"), ["2", "1"]);
    assert_eq!([read_text(&tree, "a.txt"), read_text(&tree, "new/c.py")], ["A\nB", "c = 1\n"]);
    assert_eq!(run_edit(&tree, &format_block("broken.py", "", "def f(:"), &["--allow-syntax-errors"]).status, 0);
}

#[test]
fn rejects_file_with_unexpected_hash() {
    let tree = TempTree::new(&[("src/a.py", "f(1)\n")]);
    let edit_with_hash =
        |hash: &str, patch: &str| run_edit(&tree, patch, &["--root", "src", "--expect", &format!("./a.py={hash}")]);
    let original_hash = &tree.search_field("call()", "file_hash")[0];
    let first = edit_with_hash(original_hash, &format_block("a.py", "f(1)", "f(2)"));
    assert_eq!(edit_with_hash(original_hash, &format_block("a.py", "f(2)", "f(3)")).extract_codes(), ["stale"]);
    assert_eq!(edit_with_hash(&first.extract_field("file_hash")[0], &format_block("a.py", "f(2)", "f(4)")).status, 0);
    assert_eq!(edit_with_hash("12", "").status, 2);
    assert_eq!(read_text(&tree, "src/a.py"), "f(4)\n");
}

#[cfg(unix)]
#[test]
fn preserves_permissions_links_and_non_utf8_bytes() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let tree = TempTree::new(&[("../outside.txt", "a\n")]);
    let path = |name: &str| tree.root().join(name);
    tree.write("run.txt", b"caf\xe9\na\n");
    std::fs::set_permissions(path("run.txt"), PermissionsExt::from_mode(0o755)).unwrap();
    symlink("run.txt", path("link.txt")).unwrap();
    symlink("../outside.txt", path("out.txt")).unwrap();
    assert_eq!(run_edit(&tree, &format_block("link.txt", "a", "b"), &[]).status, 0);
    std::fs::hard_link(path("run.txt"), path("twin.txt")).unwrap();
    assert_eq!(run_edit(&tree, &format_block("twin.txt", "b", "c"), &[]).status, 0);
    assert_eq!([read_bytes(&tree, "run.txt"), read_bytes(&tree, "twin.txt")], [b"caf\xe9\nb\n", b"caf\xe9\nc\n"]);
    assert_eq!(path("run.txt").metadata().unwrap().permissions().mode() & 0o777, 0o755);
    assert!(path("link.txt").is_symlink());
    assert_eq!(run_edit(&tree, &format_block("out.txt", "a", "b"), &[]).extract_codes(), ["outside_root"]);
}

#[test]
fn rewrites_only_selected_hard_links() {
    let tree = TempTree::new(&[("../store.js", "f(1);\n")]);
    for name in ["a.js", "b.js"] {
        std::fs::hard_link(tree.root().join("../store.js"), tree.root().join(name)).unwrap();
    }
    assert_eq!(tree.run(&["rewrite", "-p", "f($A)", "--to", "g($A)", "--write"]).status, 0);
    assert_eq!(["../store.js", "a.js", "b.js"].map(|name| read_text(&tree, name)), ["f(1);\n", "g(1);\n", "g(1);\n"]);
}

#[test]
fn rejects_fence_language_that_names_another_file() {
    let tree = TempTree::new(&[("a.txt", "a\nb\n"), ("configure", "b\n")]);
    let build_patch = |fence| format_block("a.txt", "a", "A") + &format_block(fence, "b", "B");
    assert_eq!(run_edit(&tree, &build_patch("```configure"), &[]).extract_codes(), ["missing_path"]);
    assert_eq!(run_edit(&tree, &build_patch("```text"), &[]).extract_field("replacements"), ["2"]);
}

#[test]
fn prints_diffs_that_apply_in_any_enclosing_directory_of_repository() {
    let patch = format_block("app/m.py", "f(1)", "f(2)")
        + &format_block("app/__init__.py", "", "")
        + &format_block("`new file.py`", "", "x = 1");
    let edit = (&["edit", "--dry-run"][..], "app", ["f(2)\n", "", "x = 1\n"].map(Some));
    let rewrite = |path| ["rewrite", "-p", "f(1)", "--to", "f(2)", path];
    let rewritten = [Some("f(2)\n"), None, None];
    let cases = [
        edit,
        (&rewrite("app"), "app", rewritten),
        (&rewrite("../app/app"), "lib", rewritten),
        (&rewrite("app/app"), ".", rewritten),
    ];
    for ((args, run_directory, expected), apply_directory) in cases.iter().flat_map(|case| [(case, "."), (case, "app")])
    {
        let tree = TempTree::new(&[("app/m.py", "f(1)\n"), ("app/app/m.py", "f(1)\n"), ("lib/m.py", "")]);
        let run_in = |directory: &str, mut command: Command, input: &str| {
            let run = RunOutput::from_command(command.current_dir(tree.root().join(directory)), input.as_bytes());
            assert_eq!(run.status, 0, "{args:?} {input}{}", run.stderr);
            run.stdout
        };
        let build_git_command = |subcommand| {
            let mut command = tree.build_program_command("git");
            command.arg(subcommand);
            command
        };
        run_in(".", build_git_command("init"), "");
        let diff = run_in(run_directory, tree.build_command(&[args, &["--format", "diff"][..]].concat()), &patch);
        run_in(apply_directory, build_git_command("apply"), &diff);
        let actual = ["app/app/m.py", "app/app/__init__.py", "app/new file.py"]
            .map(|name| std::fs::read_to_string(tree.root().join(name)).ok());
        assert_eq!(&actual.each_ref().map(Option::as_deref), expected, "{diff}");
        assert_eq!(read_text(&tree, "app/m.py"), "f(1)\n");
    }
}

#[test]
fn applies_concurrent_edits_or_reports_stale() {
    let lines: String = (0..6).map(|number| format!("old{number}\n")).collect();
    for _ in 0..8 {
        let tree = &TempTree::new(&[("a.txt", &lines)]);
        let runs: Vec<RunOutput> = std::thread::scope(|scope| {
            let start = |n| {
                scope.spawn(move || run_edit(tree, &format_block("a.txt", &format!("old{n}"), &format!("new{n}")), &[]))
            };
            (0..6).map(start).collect::<Vec<_>>().into_iter().map(|thread| thread.join().unwrap()).collect()
        });
        assert!(runs.iter().any(|run| run.status == 0));
        for (run, line) in runs.iter().zip(read_text(tree, "a.txt").lines()) {
            assert_eq!(run.extract_codes(), if line.starts_with("new") { &[][..] } else { &["stale"] });
        }
    }
}

#[test]
fn keeps_file_writes_atomic_when_killed() {
    let [old, new] = ["old", "new"].map(|word| format!("{word}\n{}", "filler\n".repeat(2000)));
    let names: Vec<_> = (0..200).map(|number| format!("{number:03}.txt")).collect();
    for polled_index in [0, 100] {
        let tree = TempTree::new(&names.iter().map(|name| (&name[..], &old[..])).collect::<Vec<_>>());
        tree.write("patch", names.iter().map(|name| format_block(name, "old", "new")).collect::<String>());
        let mut child = tree.build_command(&["edit", "patch"]).stdout(Stdio::null()).spawn().unwrap();
        while read_text(&tree, &names[polled_index]) == old && child.try_wait().unwrap().is_none() {}
        child.kill().unwrap();
        child.wait().unwrap();
        assert_eq!(read_text(&tree, &names[polled_index]), new);
        assert!(names.iter().all(|name| [&old, &new].contains(&&read_text(&tree, name))));
    }
}

proptest! {
    #![proptest_config(create_seeded_config(24))]

    #[test]
    fn changes_only_matched_text_and_previews_equivalent_diff(
        lines in prop::collection::vec(("[a-zé \t]{0,6}", prop::sample::select(vec!["\n", "\r\n"])), 1..12),
        line_index in any::<prop::sample::Index>(),
        omit_final_newline in any::<bool>(),
    ) {
        let marker = format!("<{}>", line_index.index(lines.len()));
        let before: String = lines.iter().enumerate().map(|(n, (text, ending))| format!("{text}<{n}>{ending}")).collect();
        let before = if omit_final_newline { before.trim_end() } else { &before };
        let tree = TempTree::new(&[("a.txt", before), ("b.txt", before)]);
        let patch = |path| json!({"path": path, "edits": [{"oldText": marker, "newText": "NEW"}]}).to_string();
        let diff = run_edit(&tree, &patch("a.txt"), &["--json", "--dry-run", "--format", "diff"]).stdout;
        prop_assert_eq!(read_text(&tree, "a.txt"), before);
        prop_assert_eq!(RunOutput::from_command(tree.build_program_command("git").arg("apply"), diff.as_bytes()).status, 0);
        prop_assert_eq!(run_edit(&tree, &patch("b.txt"), &["--json"]).status, 0);
        prop_assert_eq!([read_text(&tree, "a.txt"), read_text(&tree, "b.txt")], [(); 2].map(|()| before.replace(&marker, "NEW")));
    }
}

#[test]
fn edits_and_creates_files_in_the_specified_encoding() {
    let tree = TempTree::new(&[]);
    tree.write("a.py", b"s = '\x95\x5c'\n");
    let patch = format_block("a.py", "s = '表'", "s = '能'") + &format_block("b.txt", "", "表");
    assert_eq!(run_edit(&tree, &patch, &["--encoding", "shift_jis"]).status, 0);
    assert_eq!([read_bytes(&tree, "a.py"), read_bytes(&tree, "b.txt")], [&b"s = '\x94\x5c'\n"[..], b"\x95\x5c\n"]);
    let run = run_edit(&tree, &format_block("c.txt", "", "表"), &["--encoding", "latin1"]);
    assert_eq!(run.extract_codes(), ["encoding"]);
}

#[test]
fn finds_file_whose_name_has_another_normalization() {
    let decomposed = "re\u{301}sume\u{301}/cafe\u{301}.txt";
    let tree = TempTree::new(&[(decomposed, "a\n")]);
    assert_eq!(run_edit(&tree, &format_block("r\u{e9}sum\u{e9}/caf\u{e9}.txt", "a", "b"), &[]).status, 0);
    assert_eq!(read_text(&tree, decomposed), "b\n");
}

#[cfg(target_os = "linux")]
#[test]
fn overwrites_file_that_is_a_mount_point() {
    let tree = TempTree::new(&[("source.txt", "a\n"), ("mounted.txt", "")]);
    let run_in_namespace = |script: &str, input: &str| {
        let mut command = tree.build_program_command("sh");
        let script = format!("unshare -rm sh -c 'mount --bind source.txt mounted.txt && {script}' \"$0\"");
        RunOutput::from_command(command.args(["-c", &script, crate::support::BINARY]), input.as_bytes())
    };
    if run_in_namespace("true", "").status != 0 {
        return eprintln!("skipped: cannot create a mount namespace");
    }
    let run = run_in_namespace("\"$0\" edit", &format_block("mounted.txt", "a", "b"));
    assert_eq!((run.status, &read_text(&tree, "source.txt")[..]), (0, "b\n"), "{}", run.stderr);
}
