//! Tests of the memory limit of a parse, and that filling the cache respects it.

use crate::support::TempTree;

/// Returns a tree whose only file is mostly a function body that a search for `f` does not parse.
fn create_tree(element_count: usize) -> TempTree {
    TempTree::new(&[("a.js", &format!("function table() {{\n  return [{}];\n}}\nf(1);\n", "1,".repeat(element_count)))])
}

#[test]
fn refuses_a_parse_that_exceeds_the_memory_limit() {
    let tree = create_tree(20_000);
    let run = tree.run(&["node(kind='number')", "--max-parse-memory", "1M"]);
    assert_eq!((run.status, run.extract_non_hint_codes()), (1, vec!["parse_memory_limit".into()]));
    assert!(run.stderr.contains("1 MiB") && run.stderr.contains("--max-parse-memory"));
    for _ in 0..3 {
        let run = tree.run(&["call(callee='f')", "--count", "--max-parse-memory", "1M"]);
        assert_eq!((run.status, &run.stdout[..], &run.stderr[..]), (0, "1\n", ""));
    }
}

#[test]
fn fills_the_cache_only_within_the_memory_budget() {
    for (element_count, expected_parsed_count) in [(70_000, 0), (400_000, 1)] {
        let tree = create_tree(element_count);
        let runs = [(); 3].map(|()| tree.run(&["call(callee='f')", "--count", "--stats"]));
        assert!(runs.iter().all(|run| run.stdout == "1\n" && run.status == 0));
        assert_eq!(runs[2].parse_diagnostics()[0]["parsed"], expected_parsed_count, "{element_count}");
    }
}
