//! `ast-find deps`.

mod cargo;
mod command;
mod go;
mod graph;
mod npm;
mod python;

use crate::support::TempTree;

/// Returns each record of an audit with `args` as `DIRECTORY:PACKAGE STATUS`, joined by commas.
fn audit_tree(tree: &TempTree, args: &[&str]) -> String {
    let run = tree.run(&[&["deps"], args].concat());
    assert_eq!(run.status, 0, "{}", run.stderr);
    let format_record = |record: &serde_json::Value| {
        let [manifest, package, status] = ["manifest", "package", "status"].map(|it| record[it].as_str().unwrap());
        let directory = manifest.trim_start_matches("./").rsplit_once('/').map(|(directory, _)| directory);
        format!("{}{package} {status}", directory.map(|it| format!("{it}:")).unwrap_or_default())
    };
    run.parse_records().iter().map(format_record).collect::<Vec<_>>().join(", ")
}

/// Asserts the audit of `files`. Whitespace in `expected` is insignificant.
#[track_caller]
fn assert_audit(files: &[(&str, &str)], expected: &str) {
    assert_eq!(audit_tree(&TempTree::new(files), &[]), expected.split_whitespace().collect::<Vec<_>>().join(" "));
}
