//! Tests of `ast-find rename`.
//!
//! A fixture is one text with a `--- PATH` line before each file. `«old»` marks a name that must be renamed, and
//! `«old→new»` any other expected change.

mod command;
mod ecma;
mod go;
mod java;
mod python;
mod rust;

use crate::support::{RunOutput, TempTree};

struct Fixture<'a> {
    tree: TempTree,
    files: Vec<(&'a str, &'a str)>,
}

/// Replaces each marker in `text` by its old text or, if `new_name` is set, by its new text.
fn expand_markers(text: &str, new_name: Option<&str>) -> String {
    let expand_part = |(index, part): (usize, &'_ str)| match (index % 2, part.split_once('→'), new_name) {
        (0, ..) | (_, None, None) => part.to_owned(),
        (_, Some((old, new)), _) => if new_name.is_some() { new } else { old }.to_owned(),
        (_, None, Some(new_name)) => new_name.to_owned(),
    };
    text.split(['«', '»']).enumerate().map(expand_part).collect()
}

impl Fixture<'_> {
    fn new(text: &str) -> Fixture<'_> {
        let files: Vec<_> = text.split("--- ").skip(1).map(|file| file.split_once('\n').unwrap()).collect();
        let tree = TempTree::new(&[(".git/HEAD", "ref: refs/heads/main\n")]);
        files.iter().for_each(|(path, text)| tree.write(path, expand_markers(text, None)));
        Fixture { tree, files }
    }

    /// Runs `rename --write` with `args`, which are separated by spaces.
    fn run(&self, args: &str) -> RunOutput {
        self.tree.run(&["rename", "--write"].into_iter().chain(args.split(' ')).collect::<Vec<_>>())
    }

    #[track_caller]
    fn assert_contents(&self, new_name: Option<&str>) {
        for (path, text) in &self.files {
            let actual = std::fs::read_to_string(self.tree.root().join(path)).unwrap();
            assert_eq!(actual, expand_markers(text, new_name), "{path}");
        }
    }
}

/// Returns `CODE PATH:LINES` of each diagnostic with the `severity`.
fn summarize_diagnostics(run: &RunOutput, severity: &str) -> Vec<String> {
    let summarize = |record: &serde_json::Value| {
        let path = record["path_or_url"].as_str().unwrap_or_default().rsplit('/').next().unwrap();
        let lines = record["lines"].as_array().into_iter().flatten().map(ToString::to_string).collect::<Vec<_>>();
        format!("{} {path}:{}", record["code"].as_str().unwrap(), lines.join(","))
    };
    run.parse_diagnostics().iter().filter(|record| record["type"] == severity).map(summarize).collect()
}

/// Asserts that `rename SYMBOL NEW_NAME`, given as `args`, makes the marked changes, and that the reverse rename undoes
/// them. Returns the warnings.
#[track_caller]
fn assert_renamed(args: &str, text: &str) -> Vec<String> {
    let (fixture, words) = (Fixture::new(text), args.split(' ').collect::<Vec<_>>());
    let run = fixture.run(args);
    assert_eq!(run.status, 0, "{args}: {}", run.stderr);
    fixture.assert_contents(Some(words[1]));
    let old_name = text.split(['«', '»']).skip(1).step_by(2).find(|marker| !marker.contains('→')).unwrap();
    let new_symbol = words[0].strip_suffix(old_name).map_or(words[0].to_owned(), |prefix| prefix.to_owned() + words[1]);
    let reverse = fixture.run(&[&[&new_symbol, old_name], &words[2..]].concat().join(" "));
    assert_eq!(reverse.status, 0, "the reverse of {args}: {}", reverse.stderr);
    fixture.assert_contents(None);
    summarize_diagnostics(&run, "warning")
}

/// Asserts that `rename` with `args` changes nothing, and reports the errors `expected`, each as `CODE FILE:LINES`.
#[track_caller]
fn assert_refused(args: &str, expected: &[&str], text: &str) {
    let fixture = Fixture::new(text);
    let run = fixture.run(args);
    assert_eq!(summarize_diagnostics(&run, "error"), expected, "{args}: {}", run.stderr);
    assert_eq!(run.status, if expected[0].starts_with("bad_usage") { 2 } else { 1 });
    fixture.assert_contents(None);
}
