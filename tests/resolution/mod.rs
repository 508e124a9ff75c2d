//! Tests of the fields `symbol`, `definition`, `resolution` and `extends`.

mod fields;
mod fixtures;
mod languages;
mod properties;
mod semantics;

use crate::support::TempTree;

/// Returns `PATH:LINE` of each match of `query`. Asserts that the search without optimizations prints the same.
#[track_caller]
fn find_lines(tree: &TempTree, query: &str) -> Vec<String> {
    let args = [query, "--fields", "path,start_line,chunk_id"];
    let run = tree.run(&[&args[..], &["--no-cache"]].concat());
    assert_eq!(run.status, 0, "{query}: {}", run.stderr);
    assert_eq!(run.stdout, tree.run(&[&args[..], &["--no-shortcuts"]].concat()).stdout, "{query}");
    let paths = run.extract_field("path").into_iter().zip(run.extract_field("start_line"));
    paths.map(|(path, line)| format!("{}:{line}", path.trim_start_matches("./"))).collect()
}
