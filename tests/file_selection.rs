//! Tests of globs, ignore files, and the paths that a traversal must not search or change.

#[cfg(unix)]
mod git_feeds;

use crate::support::TempTree;

fn create_tree(names: &[&str]) -> TempTree {
    TempTree::new(&names.iter().map(|name| (*name, "f(1);\n")).collect::<Vec<_>>())
}

fn list_files(tree: &TempTree, directory: &str, args: &[&str]) -> String {
    let mut command = tree.build_command(&[&["call()", "-l"], args].concat());
    let output = command.current_dir(tree.root().join(directory)).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap().replace('\n', " ")
}

#[test]
fn narrows_with_globs_without_overriding_ignore_files() {
    let tree = create_tree(&[".git/HEAD", "a.js", "src/a.js", "src/api.gen.js", "src/out/b.js"]);
    tree.write(".gitignore", "out/\n*.gen.js\n");
    for glob in ["src/**", "**/src/**", "src/*.js"] {
        assert_eq!(list_files(&tree, "", &["-g", glob]), "./src/a.js ");
    }
    assert_eq!(list_files(&tree, "", &["-g", "*.gen.js"]), "");
    assert_eq!(list_files(&tree, "", &["-g", "*.gen.js", "--no-ignore"]), "./src/api.gen.js ");
}

#[test]
fn applies_directory_globs_to_listed_paths() {
    let tree = create_tree(&["a.js", "vendor/v.js", "vendor/x/w.js", "src/vendor/s.js"]);
    let list =
        format!("a.js\n./vendor/v.js\nvendor/x\n{}\nvendor/gone.js\n", tree.root().join("src/vendor/s.js").display());
    tree.write("list.txt", list);
    for glob in ["!vendor", "!vendor/", "!**/vendor/**"] {
        assert_eq!(list_files(&tree, "", &["--files-from", "list.txt", "-g", glob]), "a.js ", "{glob}");
    }
    assert!(list_files(&tree, "", &["--files-from", "list.txt", "-g", "!/vendor"]).ends_with("/src/vendor/s.js a.js "));
}

#[test]
fn applies_only_the_gitignore_files_of_the_project_outside_a_repository() {
    let tree = create_tree(&["src/a.js", "src/a.gen.js", "src/keep.gen.js", "src/out/b.js", "clone/c.gen.js"]);
    tree.write(".gitignore", "*.gen.js\n/src/out\n");
    tree.write("src/.gitignore", "!keep.gen.js\n");
    tree.write("../.gitignore", "*.js\n");
    tree.write("clone/.git/HEAD", "");
    assert_eq!(list_files(&tree, "", &[]), "./clone/c.gen.js ./src/a.js ./src/keep.gen.js ");
    assert_eq!(list_files(&tree, "", &["src"]), "src/a.js src/keep.gen.js ");
    assert_eq!(list_files(&tree, "..", &["tree/src"]), "tree/src/a.js tree/src/keep.gen.js ");
    tree.write("package.json", "{}");
    assert_eq!(list_files(&tree, "src", &[]), "./a.js ./keep.gen.js ");
}

#[test]
fn searches_a_specified_virtual_environment_that_ignores_itself() {
    let tree = create_tree(&["env/pyvenv.cfg", "env/lib/a.py"]);
    tree.write("env/.gitignore", "*\n");
    assert_eq!(list_files(&tree, "", &[]), "");
    for path in ["env", "env/lib"] {
        assert_eq!(list_files(&tree, "", &[path]), "env/lib/a.py ");
    }
}

#[test]
fn applies_git_excludes_in_repositories_and_linked_worktrees() {
    let tree = create_tree(&["main/a.js", "main/local.js", "main/global.js", "linked/local.js", "plain/global.js"]);
    tree.write("main/.git/info/exclude", "/local.js\n");
    tree.write("main/.git/worktrees/linked/commondir", "../..\n");
    tree.write("linked/.git", "gitdir: ../main/.git/worktrees/linked\n");
    tree.write("../.config/git/ignore", "global.js\n");
    assert_eq!(list_files(&tree, "", &[]), "./main/a.js ./plain/global.js ");
    tree.write("main/.ignore", "!local.js\n");
    assert_eq!(list_files(&tree, "main", &[]), "./a.js ./local.js ");
}

#[test]
fn rewrites_installed_dependencies_only_if_specified() {
    let installed_files = [
        "web/node_modules/x/i.js",
        "py311/bin/tool.py",
        "lib/python3/site-packages/x.py",
        "go/vendor/x/y.js",
        "crates/x/build.py",
    ];
    let markers = ["py311/pyvenv.cfg", "go/vendor/modules.txt", "crates/x/.cargo-checksum.json"];
    let tree = create_tree(&[&installed_files[..], &markers, &["vendor/own.js", "venv/own.py"]].concat());
    let rewrite = |args: &[&str]| tree.run(&[&["rewrite", "-p", "f($A)", "--to", "g($A)"], args].concat());
    for args in [&[][..], &["--no-ignore"], &["-g", "**"]] {
        let run = rewrite(args);
        assert_eq!(run.extract_field("path"), ["./vendor/own.js", "./venv/own.py"]);
        assert_eq!((run.status, run.extract_codes()), (0, vec!["installed_dependency".to_owned(); 5]));
    }
    for path in ["web/node_modules", "web/node_modules/x", "py311", "py311/bin/tool.py"] {
        assert_eq!(rewrite(&[path]).parse_records().len(), 1, "{path}");
    }
    assert_eq!(tree.search_field("call()", "path").len(), 7);
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../web/node_modules/x", tree.root().join("vendor/link")).unwrap();
        std::os::unix::fs::symlink("../py311/bin/tool.py", tree.root().join("vendor/link.py")).unwrap();
        assert_eq!(rewrite(&["--follow", "vendor"]).extract_field("path"), ["vendor/own.js"]);
    }
}

#[test]
fn protects_the_dependencies_of_a_project_inside_a_virtual_environment() {
    let tree =
        create_tree(&["env/pyvenv.cfg", "env/lib/site-packages/x.py", "env/app/a.js", "env/app/node_modules/x.js"]);
    let rewrite = |path: &str| tree.run(&["rewrite", "-p", "f($A)", "--to", "g($A)", path]).extract_field("path");
    assert_eq!(rewrite("env/app"), ["env/app/a.js"]);
    assert_eq!(rewrite("env/lib"), ["env/lib/site-packages/x.py"]);
    tree.write("env/pyproject.toml", "");
    assert_eq!(rewrite("env"), ["env/app/a.js"]);
}

#[test]
fn skips_temporary_files_of_the_writer() {
    let script = "#!/usr/bin/env python3\nf()\n";
    let tree = TempTree::new(&[(".ast-find-a1B2c3.tmp", script), ("own.tmp", script)]);
    assert_eq!(list_files(&tree, "", &[]), "./own.tmp ");
    assert_eq!(tree.run_with_input(&["call()", "-l", "--files-from", "-"], ".ast-find-a1B2c3.tmp").stdout, "");
}

#[test]
fn starts_a_nested_project_only_at_a_git_repository() {
    let plain_ids = create_tree(&[".git/HEAD", "inner/a.js"]).search_field("call()", "chunk_id");
    for marker in [".git", ".hg", ".jj", ".svn"] {
        let tree = create_tree(&[".git/HEAD", &format!("inner/{marker}/x"), "inner/a.js"]);
        assert_eq!(tree.search_field("call()", "chunk_id") == plain_ids, marker != ".git", "{marker}");
    }
}

#[test]
fn ignores_files_that_are_deleted_during_the_traversal() {
    use std::io::Read;
    use std::process::Stdio;

    // The output for `a.js` exceeds a pipe's capacity, so the only worker blocks after the directory is listed.
    let tree = create_tree(&["b.js", "c/d.js", "script", "z.js"]);
    tree.write("a.js", "f();\n".repeat(5_000));
    tree.write("a2.js", "f();\n");
    let mut command = tree.build_command(&["call()", "-j1"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    ["a2.js", "b.js", "script"].iter().for_each(|name| std::fs::remove_file(tree.root().join(name)).unwrap());
    std::fs::remove_dir_all(tree.root().join("c")).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
    assert_eq!(String::from_utf8(output.stdout).unwrap().lines().count(), 5_001);
}
