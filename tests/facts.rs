//! Snapshot tests of the facts of each file in `tests/fixtures`, so that grammar upgrades produce a readable diff.

use crate::support::{TempTree, format_value, get_repository_root};

#[test]
fn matches_facts_snapshot_for_each_fixture() {
    for fixture in std::fs::read_dir(get_repository_root().join("tests/fixtures")).unwrap() {
        let path = fixture.unwrap().path();
        let name = path.file_name().unwrap().to_str().unwrap();
        let tree = TempTree::new(&[(name, &std::fs::read_to_string(&path).unwrap())]);
        let run = tree.run(&["or(import(), def(), call())", name]);
        if run.extract_codes() == ["unknown_language"] && !cfg!(feature = "all-languages") {
            continue;
        }
        assert_eq!((run.status, run.extract_non_hint_codes()), (0, Vec::new()), "{name}: {}", run.stderr);
        let mut rows = String::new();
        for record in run.parse_records() {
            let lines = format!("{}-{}", record["start_line"], record["end_line"]);
            let captures = record["capture"].as_object().unwrap().iter().filter(|(key, _)| *key != "prop");
            let captures: String =
                captures.map(|(key, value)| format!(" {key}={}", format_value(value).replace('\n', "⏎"))).collect();
            let scope = Some(format_value(&record["scope"]))
                .filter(|scope| !scope.is_empty())
                .map(|scope| format!("  in {scope}"));
            rows +=
                &format!("{lines:<7} {:<6}{captures}{}\n", format_value(&record["kind"]), scope.unwrap_or_default());
        }
        insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true, snapshot_path => get_repository_root().join("tests/snapshots") }, {
            insta::assert_snapshot!(name, rows);
        });
    }
}
