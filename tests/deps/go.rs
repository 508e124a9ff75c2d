use super::assert_audit;

#[test]
fn follows_go_mod_tidy() {
    let manifest = "module x.io/m\n\nrequire (\n\ta.io/used v1\n\ta.io/unused v1\n\ta.io/tagged v1\n\ta.io/tool v1\n\
        \ta.io/transitive v1 // indirect\n)\n\nrequire a.io/sdk v1\n\ntool a.io/tool/cmd\n";
    assert_audit(
        &[
            ("go.mod", manifest),
            ("go.sum", "a.io/sdk/s3 v1 h1:x\na.io/used/sub v1/go.mod h1:x\n"),
            (
                "a.go",
                "package m\nimport (\n\"fmt\"\n\"a.io/used/sub\"\n\"a.io/sdk\"\n\"a.io/sdk/s3/types\"\n\"x.io/m/b\"\n)\n",
            ),
            ("b/b_test.go", "package b\nimport \"github.com/o/r/v2/p\"\n"),
            ("tools.go", "//go:build tools\n\npackage m\nimport _ \"a.io/tagged\"\n"),
            ("generate.go", "//go:build ignore\n\npackage main\nimport \"a.io/ignored\"\n"),
            ("testdata/a.go", "package a\nimport \"a.io/sample\"\n"),
            ("_old/a.go", "package a\nimport \"a.io/old\"\n"),
        ],
        "a.io/sdk used, a.io/sdk/s3 undeclared, a.io/tagged used, a.io/tool referenced, a.io/transitive referenced,
         a.io/unused unused, a.io/used used, github.com/o/r/v2 undeclared",
    );
}

#[test]
fn requires_nested_module_unless_workspace_provides_it() {
    let files = [
        ("go.mod", "module x.io/m\n"),
        ("a.go", "package m\nimport \"x.io/m/sub\"\n"),
        ("sub/go.mod", "module x.io/m/sub\n"),
        ("sub/a.go", "package sub\n"),
        ("go.work", "use (\n\t.\n\t./sub\n)\n"),
    ];
    assert_audit(&files[..4], "x.io/m/sub undeclared");
    assert_audit(&files, "");
}

#[cfg(unix)]
#[test]
fn counts_imports_of_linked_files() {
    let tree = crate::support::TempTree::new(&[
        (".git/HEAD", ""),
        ("go.work", "use ./a\nuse ./b\n"),
        ("a/go.mod", "module x.io/a\nrequire a.io/used v1\n"),
        ("b/go.mod", "module x.io/b\nrequire a.io/used v1\n"),
        ("b/b.go", "package b\nimport \"a.io/used\"\n"),
    ]);
    std::os::unix::fs::symlink("../b/b.go", tree.root().join("a/b.go")).unwrap();
    assert_eq!(super::audit_tree(&tree, &[]), "a:a.io/used used, b:a.io/used used");
    assert_eq!(super::audit_tree(&tree, &["a"]), "a:a.io/used used");
}
