//! Tests of `scan` and `test`. The expected results of `rule:` are those of ast-grep 0.51.1.

mod baseline;
mod errors;
mod fixes;
mod formats;
mod rule_tests;
mod rules;

use crate::support::{RunOutput, TempTree};

const NO_EVAL_RULE: &str =
    "id: no-eval\nlanguage: python\nseverity: error\nmessage: eval of $A\nrule: {pattern: eval($A)}\n";

/// Creates a project whose one rule file contains `rules`.
fn create_project(rules: &str, files: &[(&str, &str)]) -> TempTree {
    let config = ("sgconfig.yml", "ruleDirs: [rules]\ntestConfigs: [{testDir: tests}]\n");
    TempTree::new(&[&[config, ("rules/all.yml", rules)], files].concat())
}

/// Returns `path:line rule` for each finding of `run`.
fn format_findings(run: &RunOutput) -> Vec<String> {
    let [paths, lines, ids] = ["path", "start_line", "rule_id"].map(|field| run.extract_field(field));
    (0..ids.len())
        .map(|index| format!("{}:{} {}", paths[index].trim_start_matches("./"), lines[index], ids[index]))
        .collect()
}

/// Returns the findings of a scan. Asserts that they are the same without shortcuts and with a full cache.
fn scan_tree(tree: &TempTree, args: &[&str]) -> Vec<String> {
    let expected = tree.run(&[&["scan", "--no-shortcuts"], args].concat());
    assert!([0, 3].contains(&expected.status) && expected.stderr.is_empty(), "{expected:?}");
    for _ in 0..2 {
        assert_eq!(tree.run(&[&["scan"], args].concat()), expected);
    }
    format_findings(&expected)
}

fn read_file(tree: &TempTree, name: &str) -> String {
    std::fs::read_to_string(tree.root().join(name)).unwrap()
}
