//! Checks that any grep output parses to sorted line numbers in existing files, and that definition lookup succeeds.
#![no_main]

use std::path::PathBuf;
use std::sync::LazyLock;

use ast_find_engine::context::{Context, parse_hits};
use ast_find_fuzz::{PYTHON_SOURCE, select_files, write_temp_file};

static FIXTURE_PATHS: LazyLock<[PathBuf; 3]> =
    LazyLock::new(|| ["a.py", "b:1:c.py", "d-2-e.py"].map(|name| write_temp_file(name, PYTHON_SOURCE.as_bytes())));

libfuzzer_sys::fuzz_target!(|output: &[u8]| {
    let directory = FIXTURE_PATHS[0].parent().unwrap();
    let base_path = if output.len().is_multiple_of(2) { directory } else { &FIXTURE_PATHS[0] };
    let mut hits = parse_hits(output.to_vec(), &[base_path.to_owned()]);
    for (path, lines) in &hits {
        assert!(path.is_file() && lines[0] > 0 && lines.is_sorted_by(|a, b| a < b), "{path:?} {lines:?}");
    }
    hits.retain(|path, _| FIXTURE_PATHS.contains(path));
    if !hits.is_empty() {
        let result = Context { hits, files: select_files(directory) }.run(|containers| 0..containers.len()).unwrap();
        assert!(result.diagnostics.is_empty(), "{:?}", result.diagnostics);
        for container in result.containers {
            // Only `end_line` is checked: a hit on a decorator precedes the definition's start line.
            assert!(container.hits.last().is_some_and(|&last| last <= container.end_line));
        }
    }
});
