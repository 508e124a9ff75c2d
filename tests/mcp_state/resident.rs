//! Tests that a server that keeps the project in memory answers as a search without any cache does.

use std::time::Duration;

use proptest::prelude::*;
use serde_json::json;

use crate::mcp_client::Server;
use crate::support::{RunOutput, TempTree, create_seeded_config, format_value};

/// The server's root. It has ancestors in the tree, and in the repository.
const ROOT: &str = "repository/outer/root";
const NAME_QUERY: &str = "call(callee='needle')";
const SYMBOL_QUERY: &str = "call(symbol='needle')";
/// Longer than the age from which the cache relies on a file's timestamps.
const STABILITY_DELAY: Duration = Duration::from_millis(110);

struct Fixture {
    server: Server,
    tree: TempTree,
}

impl Fixture {
    /// The default limit applies if `max_watches` is empty.
    fn new(max_watches: &str) -> Fixture {
        let tree = TempTree::new(&[]);
        for name in ["a.py", "b.py", "x/a.py", "x/b.py", "x/y/a.py", "x/y/b.py", "z/a.py", "x/script"] {
            tree.write(format!("{ROOT}/{name}"), "other()\n");
        }
        tree.write(format!("{ROOT}/lib.py"), "def needle(): pass\n");
        tree.write(format!("{ROOT}/x/y/use.py"), "from lib import needle\nneedle()\n");
        let mut command = tree.build_command(&["mcp", "--root", ROOT]);
        let fixture = Fixture { server: Server::start_command(command.env("AST_FIND_MAX_WATCHES", max_watches)), tree };
        fixture.run_script("git init -q ../..");
        fixture
    }

    /// Runs `script` in the root, where `add FILE` appends a match and `commit` commits all files.
    fn try_script(&self, script: &str) -> RunOutput {
        let functions = "add() { printf 'from lib import needle\\nneedle()\\n' >> \"$1\"; }
            commit() { git add -A && git -c user.name=test -c user.email=test@example.com commit -qm test; }";
        let mut command = self.tree.build_program_command("sh");
        command.args(["-ec", &format!("{functions}\n{script}")]).current_dir(self.tree.root().join(ROOT));
        RunOutput::from_command(&mut command, b"")
    }

    fn run_script(&self, script: &str) {
        let output = self.try_script(script);
        assert_eq!(output.status, 0, "{script}: {}", output.stderr);
    }

    /// Makes the server summarize every file, so that it must notice the next change.
    fn warm_up(&mut self) {
        std::thread::sleep(STABILITY_DELAY);
        for _ in 0..3 {
            self.server.call_tool_ok("search", json!({"query": "call(callee='absent')"}));
        }
    }

    /// Asserts that the server and the command line agree on the matches and the number of diagnostics. Returns each
    /// match's path and `chunk_id`.
    fn compare_with_uncached_search(&mut self, query: &str, paths: &[&str], label: &str) -> Vec<String> {
        let mut command = self.tree.build_command(&[&["--no-cache", query], paths].concat());
        let expected = RunOutput::from_command(command.current_dir(self.tree.root().join(ROOT)), b"");
        let mut results = Vec::new();
        for field in ["path", "chunk_id"] {
            let params = json!({"name": "search", "arguments": {"query": query, "paths": paths, "count_by": field}});
            let response = self.server.send_request_and_wait("tools/call", params);
            let text = format_value(&response["result"]["content"][0]["text"]);
            let rows = text.lines().skip(1).filter_map(|line| line.split_once(' '));
            let mut values: Vec<_> =
                rows.flat_map(|(count, value)| vec![value.trim().to_owned(); count.parse().unwrap_or(0)]).collect();
            let mut expected_values = expected.extract_field(field);
            values.sort();
            expected_values.sort();
            assert_eq!(values, expected_values, "{query} in {paths:?} after: {label}");
            let diagnostic_count = text.matches("\nwarning: ").count() + text.matches("\nerror: ").count();
            assert_eq!(diagnostic_count, expected.extract_non_hint_codes().len().min(5), "{text}\nafter: {label}");
            results.extend(values);
        }
        results
    }

    /// Runs each of `scripts`, and asserts that it changes the result of `query`.
    fn check_changes(&mut self, query: &str, scripts: &[&str]) {
        let mut previous = self.compare_with_uncached_search(query, &[], "the start");
        for script in scripts {
            self.warm_up();
            self.run_script(script);
            let current = self.compare_with_uncached_search(query, &[], script);
            assert_ne!(std::mem::replace(&mut previous, current), previous, "no effect: {script}");
        }
    }

    #[cfg(target_os = "linux")]
    fn count_watches(&self) -> usize {
        let descriptors = std::fs::read_dir(format!("/proc/{}/fdinfo", self.server.process_id())).unwrap();
        let texts = descriptors.flatten().filter_map(|entry| std::fs::read_to_string(entry.path()).ok());
        texts.map(|text| text.matches("inotify wd:").count()).sum()
    }
}

#[test]
fn detects_changes_through_links_and_renamed_ancestors() {
    Fixture::new("").check_changes(
        NAME_QUERY,
        &[
            "ln a.py ~/link; add ~/link; rm ~/link",
            "printf '#!/usr/bin/python\\nneedle()\\n' > x/script",
            "mv x/y ~/y; add ~/y/a.py; mv ~/y x/y",
            "mv x ~/x; ln -s ~/x x",
            "rm x; mv ~/x z/x; add z/x/b.py",
            "cp -R ../../outer ../../copy; add ../../copy/root/b.py; cd ../..; mv outer old; mv copy outer",
            "cd ../..; mv outer copy; mv old outer; add outer/root/z/a.py",
            "cd ..; rm -r root; mkdir root; add root/a.py",
        ],
    );
}

#[test]
fn applies_ignore_files_and_repositories_at_any_level() {
    Fixture::new("").check_changes(
        NAME_QUERY,
        &[
            "add a.py; add b.py; add x/a.py; add x/b.py; add z/a.py; : > ~/rules; ln -s ~/rules x/.ignore",
            "echo /b.py > ~/rules",
            "echo root/a.py > ../.gitignore",
            "echo root/b.py > ../.gitignore",
            "mkdir -p ../../.git/info; echo z > ../../.git/info/exclude",
            "mkdir -p ~/.config/git; echo /outer/root/x/y/ > ~/.config/git/ignore",
            "printf '[core]\\nexcludesFile = ~/absent\\n' > ~/.gitconfig",
            // `chunk_id` depends on the project's root, and on files at the same path in other projects.
            "mkdir -p w/.git x/.git; echo 'other()' > w/a.py",
            "rm w/a.py",
            "rm -r ../../.git",
            "touch ../pyproject.toml",
        ],
    );
}

#[cfg(target_os = "linux")]
#[test]
fn detects_change_after_queue_overflow() {
    let mut fixture = Fixture::new("");
    let capacity = std::fs::read_to_string("/proc/sys/fs/inotify/max_queued_events").unwrap();
    fixture.warm_up();
    // Each rename queues two events.
    let paths = ["0.txt", "1.txt"].map(|name| fixture.tree.root().join(ROOT).join(name));
    std::fs::write(&paths[0], "").unwrap();
    for index in 0..capacity.trim().parse::<usize>().unwrap().min(1 << 16) / 2 {
        std::fs::rename(&paths[index % 2], &paths[1 - index % 2]).unwrap();
    }
    fixture.run_script("add x/a.py");
    assert_eq!(fixture.compare_with_uncached_search(NAME_QUERY, &[], "the overflow").len(), 4);
    fixture.check_changes(NAME_QUERY, &["add x/b.py"]);
}

#[cfg(target_os = "linux")]
#[test]
fn watches_within_the_limit_and_releases_watches_of_moved_directories() {
    for (max_watches, expected_counts) in [("", 14..=14), ("8", 8..=9), ("2", 2..=2), ("0", 0..=0)] {
        let mut fixture = Fixture::new(max_watches);
        fixture.warm_up();
        assert!(expected_counts.contains(&fixture.count_watches()), "{max_watches}: {}", fixture.count_watches());
        fixture.check_changes(NAME_QUERY, &["add a.py; add x/y/b.py; add z/a.py; add z/new.py", "mv x z ~"]);
        assert!(fixture.count_watches() <= 4);
    }
}

fn generate_script() -> impl Strategy<Value = String> {
    let directory = || prop::sample::select(&[".", "x", "x/y", "z", "w", "w/x"][..]);
    let file = move || (directory(), "[abc]").prop_map(|(directory, stem)| format!("{directory}/{stem}.py"));
    let templates = [
        "add FILE",
        "echo 'other()' > FILE",
        "echo 'from lib import needle as alias' > FILE; echo 'alias()' >> FILE",
        "add FILE.tmp; mv FILE.tmp FILE",
        "touch -r FILE ~/time; add FILE; touch -r ~/time FILE",
        "rm FILE",
        "mv FILE OTHER",
        "ln -f FILE OTHER",
        "ln -f FILE ~/link; add ~/link",
        "ln -sf ~/link FILE",
        "mkdir -p DIRECTORY/x/y; add DIRECTORY/x/y/a.py",
        "mv DIRECTORY TARGET",
        "mv DIRECTORY ~/moved; mv TARGET DIRECTORY; mv ~/moved TARGET",
        "rm -r DIRECTORY",
        "echo a.py > DIRECTORY/.gitignore",
        "echo x/ > DIRECTORY/.gitignore",
        "commit || true; git checkout -qf first",
        "commit || true; git checkout -qf second",
    ];
    (prop::sample::select(templates.to_vec()), file(), file(), directory(), directory()).prop_map(
        |(template, file, other, directory, target)| {
            let script = template.replace("FILE", &file).replace("OTHER", &other);
            script.replace("DIRECTORY", directory).replace("TARGET", target)
        },
    )
}

#[test]
fn agrees_with_uncached_search_after_random_changes() {
    let step = (prop::collection::vec(generate_script(), 1..4), prop::bool::weighted(0.7), 0..4usize);
    proptest!(create_seeded_config(3), |(steps in prop::collection::vec(step, 12), max_watches in "(10)?")| {
        let mut fixture = Fixture::new(&max_watches);
        fixture.run_script("git checkout -qb first; commit; git checkout -qb second; add a.py; mv z w; add w/a.py; commit");
        for (scripts, is_warm, request_index) in steps {
            if is_warm {
                fixture.warm_up();
            }
            // A script fails if an earlier one removed its paths.
            scripts.iter().for_each(|script| drop(fixture.try_script(script)));
            let has_subdirectory = fixture.tree.root().join(ROOT).join("x").is_dir();
            let (query, paths) = match request_index {
                0 => (SYMBOL_QUERY, &[][..]),
                1 if has_subdirectory => (NAME_QUERY, &["x", "lib.py"][..]),
                _ => (NAME_QUERY, &[][..]),
            };
            fixture.compare_with_uncached_search(query, paths, &scripts.join("\n"));
        }
    });
}

#[test]
fn resolves_through_a_changed_file_whose_symbols_were_retained() {
    let mut fixture = Fixture::new("");
    fixture
        .run_script("echo 'from lib import needle as alias' > a.py; printf 'from a import alias\\nalias()\\n' > b.py");
    fixture.warm_up();
    for _ in 0..3 {
        assert_eq!(fixture.compare_with_uncached_search(SYMBOL_QUERY, &[], "the start").len(), 4);
    }
    fixture.check_changes(SYMBOL_QUERY, &["echo 'from lib import others as alias' > a.py"]);
}
