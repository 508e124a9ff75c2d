//! Checks the documentation against the binary: the output of each `console` block, and the language table.
//!
//! `UPDATE_DOCS=1` regenerates the pages instead.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{BINARY, RunOutput, TempTree, get_repository_root};

fn list_doc_pages() -> Vec<PathBuf> {
    let manual = fs::read_dir(get_repository_root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    manual
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .chain([get_repository_root().join("README.md")])
        .collect()
}

fn assert_page_content(page: &Path, expected_text: &str) {
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(page, expected_text).unwrap();
    }
    let text = fs::read_to_string(page).unwrap();
    assert_eq!(
        text.lines().zip(expected_text.lines()).find(|(actual_line, expected_line)| actual_line != expected_line),
        None,
        "{page:?}"
    );
    assert_eq!(text.len(), expected_text.len(), "{page:?}");
}

/// Runs the commands of `block` in `tree` and returns each command followed by its output.
fn run_console_block(tree: &TempTree, block: &str) -> String {
    let directories = [Path::new(BINARY).parent().unwrap().to_owned()];
    let path =
        std::env::join_paths(directories.into_iter().chain(std::env::split_paths(&std::env::var_os("PATH").unwrap())))
            .unwrap();
    let mut lines = block.lines();
    let mut transcript = String::new();
    while let Some(first) = lines.find_map(|line| line.strip_prefix("$ ")) {
        let mut command = first.to_owned();
        if first.contains("<<'EOF'") {
            command
                .extend(lines.by_ref().take_while(|line| *line != "EOF").chain(["EOF"]).flat_map(|line| ["\n", line]));
        }
        let run = RunOutput::from_command(
            tree.build_program_command("bash").env("PATH", &path).args(["-o", "pipefail", "-c", &command]),
            b"",
        );
        assert_eq!(run.status, 0, "{command}: {}", run.stderr);
        transcript += &format!("$ {command}\n{}{}", run.stdout, run.stderr);
    }
    transcript
}

#[test]
fn verifies_console_example_output() {
    if TempTree::new(&[]).build_program_command("jq").arg("--version").output().is_err()
        && std::env::var_os("CI").is_none()
    {
        return eprintln!("skipped: the examples require jq");
    }
    for page in list_doc_pages() {
        let tree = TempTree::new(&[]);
        assert!(
            tree.build_program_command("cp")
                .arg("-R")
                .arg(get_repository_root().join("docs/example/."))
                .arg(".")
                .status()
                .unwrap()
                .success()
        );
        let text = fs::read_to_string(&page).unwrap();
        let mut segments = text.split("```console\n");
        let mut expected_text = segments.next().unwrap().to_owned();
        for (block, after) in segments.map(|segment| segment.split_once("```\n").unwrap()) {
            expected_text += &format!("```console\n{}```\n{after}", run_console_block(&tree, block));
        }
        assert_page_content(&page, &expected_text);
    }
}

#[test]
fn verifies_relative_link_targets_exist() {
    for page in list_doc_pages() {
        let text = fs::read_to_string(&page).unwrap();
        let prose = text.split("```").step_by(2).flat_map(|outside| outside.split('`').step_by(2));
        for link in prose.flat_map(|prose| prose.split("](").skip(1)).filter(|link| !link.starts_with("http")) {
            let file = link.split([')', '#']).next().unwrap();
            assert!(page.parent().unwrap().join(file).exists(), "{page:?} links to {file}");
        }
    }
}

#[cfg(feature = "all-languages")]
#[test]
fn verifies_language_table_matches_binary() {
    let row = |language: &serde_json::Value| {
        let list = |key: &str| {
            language[key].as_array().unwrap().iter().map(crate::support::format_value).collect::<Vec<_>>().join(", ")
        };
        format!("| {} | {} | {} |\n", language["name"].as_str().unwrap(), list("extensions"), list("supports"))
    };
    let rows: String = TempTree::new(&[]).run(&["languages"]).parse_records().iter().map(row).collect();
    let (page, table_header) =
        (get_repository_root().join("docs/languages.md"), "| Language | Extensions | Supports |\n|---|---|---|\n");
    let text = fs::read_to_string(&page).unwrap();
    let (before, rest) = text.split_once(table_header).unwrap();
    assert_page_content(&page, &format!("{before}{table_header}{rows}\n{}", rest.split_once("\n\n").unwrap().1));
}
