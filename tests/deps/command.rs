use serde_json::json;

use super::audit_tree;
use crate::mcp_client::Server;
use crate::support::TempTree;

fn create_tree() -> TempTree {
    TempTree::new(&[
        (
            "package.json",
            r#"{"scripts": {"a": "tool"}, "dependencies": {"Left": "1", "right": "1", "tool": "1", "zip": "1"}}"#,
        ),
        ("src/a.js", "\nrequire('Left');\nrequire('up');\n"),
        ("lib/b.js", "require('Left');\nrequire('zip');\nrequire('down');\n"),
    ])
}

#[test]
fn prints_records_and_tables() {
    let tree = create_tree();
    assert_eq!(
        tree.run(&["deps"]).stdout.lines().skip(1).take(2).collect::<Vec<_>>(),
        [
            r#"{"type":"dependency","manifest":"./package.json","package":"Left","status":"used","file_count":2,"first_use":"./lib/b.js:1"}"#,
            r#"{"type":"dependency","manifest":"./package.json","package":"right","status":"unused","file_count":0,"first_use":null}"#,
        ]
    );
    let table = "package.json: 2 undeclared, 1 unused, 1 referenced, 2 used\n  undeclared  down   lib/b.js:3\n  \
        undeclared  up     src/a.js:3\n  unused      right\n";
    assert_eq!(tree.run(&["deps", "--format", "text"]).stdout, table);
    assert!(
        tree.run(&["deps", "--fields", "reason,package"])
            .stdout
            .contains(r#"{"reason":"named in ./package.json","package":"tool"}"#)
    );
    assert_eq!(tree.run(&["deps", "--fields", "from"]).status, 2);
    assert!(Server::start(&tree, &[]).call_tool_ok("deps", json!({})).ends_with(table.trim_end()));
}

#[test]
fn counts_uses_outside_the_selection() {
    let tree = create_tree();
    for args in [&["src"][..], &["src/a.js"], &["-g", "!lib"]] {
        assert_eq!(audit_tree(&tree, args), "Left used, right unused, tool referenced, up undeclared, zip used");
    }
    assert_eq!(audit_tree(&tree, &["package.json"]), audit_tree(&tree, &[]));
    assert_eq!(audit_tree(&tree, &["--lang", "py"]), "");
}

#[test]
fn fails_on_selected_findings() {
    let tree = create_tree();
    let get_status = |args: &[&str]| tree.run(&[&["deps", "--fail-on"], args].concat()).status;
    assert_eq!(
        [get_status(&["unused"]), get_status(&["misplaced,cycle"]), get_status(&["misplaced,undeclared"])],
        [3, 0, 3]
    );
    assert_eq!(get_status(&["unused", "--ignore", "r*"]), 0);
    assert_eq!(get_status(&["misplaced", "--max-filesize", "40"]), 1);
}

#[test]
fn reports_what_it_cannot_audit() {
    let tree = TempTree::new(&[
        ("a/package.json", "{"),
        ("a/a.js", "require('left');\n"),
        ("b/package.json", "{}"),
        ("b/a.js", "require(name);\n"),
        ("b/b.js", "import { from 'x';\n"),
        ("c/setup.py", "import setuptools\nsetuptools.setup(install_requires=compute())\n"),
        ("c/a.py", "import yaml\n"),
        ("pom.xml", "<project/>"),
    ]);
    let run = tree.run(&["deps"]);
    assert_eq!((run.status, &*run.stdout), (1, ""));
    assert_eq!(run.extract_codes(), ["syntax_error", "computed_import", "bad_manifest", "not_audited", "not_audited"]);
}

#[test]
fn repeats_from_cache_and_sees_edits() {
    let tree = create_tree();
    tree.write("Cargo.toml", "[package]\nname = 'a'\n[dependencies]\nlog = '1'\n");
    tree.write("src/lib.rs", "fn f() { log::info!(); }\n");
    // A file is cached only once it is older than a tick of the file system's clock.
    std::thread::sleep(std::time::Duration::from_millis(150));
    let runs = [(); 3].map(|()| tree.run(&["deps", "--stats"]));
    assert_eq!(runs[0].stdout, runs[2].stdout);
    assert_eq!(runs.map(|run| run.parse_diagnostics()[0]["parsed"].clone()), [3, 3, 0]);
    tree.write_preserving_mtime("src/lib.rs", "fn f() { Log::info!(); }\n");
    assert!(audit_tree(&tree, &[]).starts_with("log unused"));
}
