//! Tests of file lists, hits and excludes that come from Git, with the real `git`.

use crate::support::{RunOutput, TempTree};

const QUOTED_NAMES: [&str; 3] = ["a\t\"b\\.js", "plain.js", "é.js"];

fn run_git(tree: &TempTree, args: &[&str]) -> String {
    let output = RunOutput::from_command(tree.build_program_command("git").args(args), b"");
    assert_eq!(output.status, 0, "{}", output.stderr);
    output.stdout
}

/// In the file at `index` of `QUOTED_NAMES`, `hit` is on line `2 + index`.
fn create_repository() -> TempTree {
    let tree = TempTree::new(&[]);
    for (index, name) in QUOTED_NAMES.iter().enumerate() {
        tree.write(name, format!("function f() {{\n{}hit();\nx();\nx();\nx();\n}}\n", "x();\n".repeat(index)));
    }
    run_git(&tree, &["init", "-q"]);
    run_git(&tree, &["add", "."]);
    tree
}

#[test]
fn searches_paths_that_git_quotes() {
    let tree = create_repository();
    let list = run_git(&tree, &["diff", "--cached", "--name-only", "--diff-filter=d"]);
    let run = tree.run_with_input(&["def()", "--files-from", "-"], list);
    assert_eq!((run.status, run.extract_field("path")), (0, QUOTED_NAMES.map(str::to_owned).to_vec()));

    tree.write("\"literal\"", "#!/usr/bin/env node\nfunction f() {}\n");
    assert_eq!(tree.run_with_input(&["def()", "--files-from", "-"], "\"literal\"\n").parse_records().len(), 1);
}

#[test]
fn assigns_git_grep_hits_to_their_files() {
    let tree = create_repository();
    let list_hits = |flags: &[&str]| {
        let run = tree.run_with_input(&["context"], run_git(&tree, &[&["grep", "-n"], flags, &["hit"]].concat()));
        std::iter::zip(run.extract_field("path"), run.extract_field("hits")).collect::<Vec<_>>()
    };
    let expected: Vec<_> =
        QUOTED_NAMES.iter().zip(2..).map(|(name, line)| (name.to_string(), format!("[{line}]"))).collect();
    for flags in [&[][..], &["--heading"], &["--heading", "--break"], &["--heading", "-C1", "-p", "--color=always"]] {
        assert_eq!(list_hits(flags), expected, "{flags:?}");
    }
    std::fs::remove_file(tree.root().join("plain.js")).unwrap();
    assert_eq!(list_hits(&["--heading", "--cached"]), [expected[0].clone(), expected[2].clone()]);
}

#[test]
fn anchors_global_excludes_at_the_repository_root() {
    let names = ["out/a.js", "sub/out/a.js", "sub/private/a.js", "sub/after.js"];
    let tree = TempTree::new(&names.map(|name| (name, "f();\n")));
    // A line that is not UTF-8 does not end the file.
    tree.write("../.config/git/ignore", b"/out\n/sub/private\n# caf\xe9\nafter.js\n");
    run_git(&tree, &["init", "-q"]);
    assert_eq!(run_git(&tree, &["ls-files", "--others", "--exclude-standard"]), "sub/out/a.js\n");
    for (directory, path, expected) in
        [("", ".", "./sub/out/a.js\n"), ("sub", ".", "./out/a.js\n"), ("..", "tree", "tree/sub/out/a.js\n")]
    {
        let mut command = tree.build_command(&["call()", "-l", path]);
        assert_eq!(RunOutput::from_command(command.current_dir(tree.root().join(directory)), b"").stdout, expected);
    }
}

#[test]
fn finds_the_project_root_among_many_paths() {
    let tree = TempTree::new(&[("z/pkg/a.py", "def f(): pass\n")]);
    let paths: Vec<_> = (0..20).map(|index| format!("d{index}")).chain(["z".to_owned()]).collect();
    paths.iter().for_each(|path| tree.write(format!("{path}/empty.py"), ""));
    let mut command = tree.build_command(&["def()", "--fields", "symbol"]);
    let run = RunOutput::from_command(command.args(paths.iter().map(|path| tree.root().join(path))), b"");
    assert_eq!(run.extract_field("capture.symbol"), ["pkg.a.f"]);
}
