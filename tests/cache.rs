//! Tests that the cache avoids parsing and never changes a result.

use std::fs;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use crate::support::{BINARY, RunOutput, TempTree};

const QUERIES: [&str; 3] = ["call(callee='old')", "call(callee='new')", "or(call(), def(), import())"];
/// Longer than the interval during which the cache treats a file's timestamps as unstable.
const TIMESTAMP_STABILITY_DELAY: Duration = Duration::from_millis(150);

fn create_project(file_count: usize) -> TempTree {
    let tree = TempTree::new(&[]);
    let body =
        "def handler(request):\n    \"\"\"Answers one request, at some length.\"\"\"\n    return lib.old(request)\n";
    (0..file_count).for_each(|file| {
        tree.write(format!("part{}/file{file}.py", file % 4), format!("import lib\n{}", body.repeat(4)))
    });
    tree
}

fn create_indexed_project(file_count: usize) -> TempTree {
    let tree = create_project(file_count);
    std::thread::sleep(TIMESTAMP_STABILITY_DELAY);
    assert_eq!(tree.run(&["index"]).parse_records()[0]["parsed"], file_count);
    tree
}

fn list_cache_files(tree: &TempTree) -> Vec<PathBuf> {
    fs::read_dir(tree.cache_directory().join("facts")).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn get_cache_size(tree: &TempTree) -> u64 {
    tree.run(&["cache", "info"]).parse_records()[0]["bytes"].as_u64().unwrap()
}

fn get_parsed_count(run: &RunOutput) -> u64 {
    run.parse_diagnostics().last().unwrap()["parsed"].as_u64().unwrap()
}

#[track_caller]
fn assert_results_match_uncached(tree: &TempTree) {
    for query in QUERIES {
        assert_eq!(tree.run(&[query]), tree.run(&[query, "--no-cache"]));
    }
}

#[test]
fn skips_parsing_from_third_search_in_any_directory() {
    let tree = create_project(8);
    let runs = [0; 3].map(|_| get_parsed_count(&tree.run(&["call()", "--stats"])));
    assert_eq!(runs, [8, 8, 0]);
    for query in ["call(target='lib.old')", "and(def(), has(call()), not(test()))", "import(origin='external')"] {
        assert_eq!(get_parsed_count(&tree.run(&[query, "--stats", "part1"])), 0);
    }
    assert_eq!(
        get_parsed_count(&RunOutput::from_command(
            tree.build_command(&["def()", "--stats", ".."]).current_dir(tree.root().join("part2")),
            b""
        )),
        0
    );
    assert_eq!(get_parsed_count(&tree.run(&["call()", "--stats", "--no-cache"])), 8);
    assert_eq!(fs::read_dir(tree.root()).unwrap().count(), 4);
}

#[test]
fn reparses_and_appends_only_changed_file() {
    let tree = create_indexed_project(40);
    let before: Vec<_> = list_cache_files(&tree).into_iter().map(|path| (fs::read(&path).unwrap(), path)).collect();
    tree.write("part0/file0.py", "new()");
    assert_eq!(get_parsed_count(&tree.run(&["call()", "--stats"])), 1);
    let appended_sizes = before
        .iter()
        .filter(|(bytes, _)| bytes.len() > 8)
        .map(|(bytes, path)| fs::read(path).unwrap().strip_prefix(&bytes[..]).unwrap().len());
    assert!((1..200).contains(&appended_sizes.sum::<usize>()));
    // Rewrite identical content, as switching to another branch and back does.
    tree.write("part1/file1.py", fs::read(tree.root().join("part1/file1.py")).unwrap());
    assert_eq!(get_parsed_count(&tree.run(&["call()", "--stats"])), 0);
}

#[test]
fn detects_edits_that_preserve_size_and_mtime() {
    let tree = create_indexed_project(4);
    for (from, to) in [("old", "new"), ("new", "old")].repeat(3) {
        let text = fs::read_to_string(tree.root().join("part0/file0.py")).unwrap();
        tree.write_preserving_mtime("part0/file0.py", text.replace(from, to));
        assert_results_match_uncached(&tree);
    }
    fs::rename(tree.root().join("part0/file0.py"), tree.root().join("part1/file1.py")).unwrap();
    fs::rename(tree.root().join("part2"), tree.root().join("part0")).unwrap();
    fs::remove_dir_all(tree.root().join("part3")).unwrap();
    assert_results_match_uncached(&tree);
    assert_eq!(tree.run(&["call()", "--lang", "js", "part1/file1.py"]).extract_field("lang")[0], "javascript");
}

/// Cache entries depend on the binary, because it embeds the grammars and query files.
#[test]
fn creates_separate_entries_per_binary() {
    let tree = create_indexed_project(4);
    let copy = tree.cache_directory().join("other-build");
    // Use `cp`: a write descriptor opened in this process could be inherited by a child of another test thread.
    assert!(tree.build_program_command("cp").arg(BINARY).arg(&copy).status().unwrap().success());
    let runs = [0; 2].map(|_| {
        get_parsed_count(&RunOutput::from_command(tree.build_program_command(&copy).args(["call()", "--stats"]), b""))
    });
    assert_eq!(runs, [4, 0]);
}

#[test]
fn ignores_and_rebuilds_corrupt_cache() {
    let tree = create_indexed_project(8);
    let corruptions: [fn(&mut Vec<u8>, usize); 4] = [
        |bytes, offset| bytes.truncate(offset),
        |bytes, offset| bytes[offset..].fill(0),
        |bytes, offset| bytes[offset] ^= 0x10,
        |bytes, offset| bytes.extend_from_within(..offset),
    ];
    for (corrupt, fifth) in corruptions.iter().flat_map(|corrupt| [0, 1, 4].map(|fifth| (corrupt, fifth))) {
        for path in list_cache_files(&tree) {
            let mut bytes = fs::read(&path).unwrap();
            if !bytes.is_empty() {
                let offset = bytes.len() * fifth / 5;
                corrupt(&mut bytes, offset);
                fs::write(path, bytes).unwrap();
            }
        }
        assert_results_match_uncached(&tree);
        assert_eq!(get_parsed_count(&tree.run(&["call()", "--stats"])), 0);
    }
}

#[test]
fn tolerates_concurrent_and_killed_processes() {
    let tree = create_project(120);
    let expected = tree.run(&[QUERIES[2]]);
    for millis in [5, 20, 60, 120] {
        let mut child = tree.build_command(&["index"]).stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(Duration::from_millis(millis));
        child.kill().and_then(|()| child.wait()).unwrap();
    }
    assert_eq!(tree.run(&[QUERIES[2]]), expected);
    tree.run(&["cache", "clear"]);
    tree.run(&[QUERIES[0]]);
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| assert_eq!(tree.run(&[QUERIES[2]]), expected));
        }
    });
    assert_eq!(tree.run(&[QUERIES[2]]), expected);
}

#[cfg(unix)]
#[test]
fn returns_same_results_with_unwritable_cache() {
    use std::os::unix::fs::PermissionsExt;

    let tree = create_project(40);
    let expected = tree.run(&["call()", "--no-cache"]);
    // Limit the file size to one block to simulate a full disk.
    let run_with_file_size_limit = || {
        RunOutput::from_command(
            tree.build_program_command("sh").args(["-c", "trap '' XFSZ; ulimit -f 1; exec \"$0\" 'call()'", BINARY]),
            b"",
        )
    };
    (0..3).for_each(|_| assert_eq!(run_with_file_size_limit(), expected));
    fs::set_permissions(tree.cache_directory().join("facts"), fs::Permissions::from_mode(0o500)).unwrap();
    (0..2).for_each(|_| assert_eq!(tree.run(&["call()"]), expected));
    fs::set_permissions(tree.cache_directory().join("facts"), fs::Permissions::from_mode(0o700)).unwrap();
    fs::remove_dir_all(tree.cache_directory())
        .and_then(|()| fs::write(tree.cache_directory(), "not a directory"))
        .unwrap();
    assert_eq!(tree.run(&["call()"]), expected);
    assert_eq!(tree.run(&["index"]).status, 1);
}

#[cfg(unix)]
#[test]
fn enforces_cache_permissions_and_size_limit_and_clears_entries() {
    use std::os::unix::fs::PermissionsExt;

    let tree = create_indexed_project(40);
    for path in
        list_cache_files(&tree).into_iter().chain([tree.cache_directory(), tree.cache_directory().join("facts")])
    {
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0, "{path:?}");
    }
    let (cache_size, source_size) =
        (get_cache_size(&tree), 40 * tree.root().join("part0/file0.py").metadata().unwrap().len());
    // The table of node shapes dominates in files this small.
    assert!(0 < cache_size && cache_size < 2 * source_size);
    fs::write(tree.cache_directory().join("keep.bin"), "not ours").unwrap();
    assert_eq!(tree.run(&["cache", "clear"]).parse_records()[0]["files"], 0);
    assert!(tree.cache_directory().join("keep.bin").exists());
    for directory in ["part0", "part1", "part2", "part3"] {
        RunOutput::from_command(
            tree.build_command(&["index", directory]).env("AST_FIND_CACHE_MAX_BYTES", (cache_size * 2 / 3).to_string()),
            b"",
        );
        assert!(get_cache_size(&tree) <= cache_size * 2 / 3);
    }
    assert_eq!(get_parsed_count(&tree.run(&["call()", "--stats", "part3"])), 0);
}
