//! Creates small projects in temporary directories and checks how their imports resolve.

mod compiled;
mod manifests;
mod other_ecosystems;
mod scripting;

use std::fs;
use std::path::Path;

use ast_find_packages::{Ecosystem, Origin, Packages};
use ast_find_semantic::{Demand, Facts, analyze};
use ast_find_source::Source;
use ast_find_syntax::{Grammar, Parser};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tempfile::TempDir;

/// Writes the files in `tree` to a temporary directory. Each file starts with `--- path`, followed by its content on
/// the same or the next line; `encode` transforms the content.
fn create_project(tree: &str, encode: impl Fn(&str) -> String) -> TempDir {
    let root = TempDir::new().unwrap();
    for file in tree.split("--- ").skip(1) {
        let (path, text) = file.split_once([' ', '\n']).unwrap_or((file, ""));
        let path = root.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, encode(text)).unwrap();
    }
    root
}

/// Returns the facts of `text`, or no facts if `file_name` has no grammar.
fn extract_facts(file_name: &str, text: &[u8]) -> Facts {
    let grammar = ast_find_grammars::detect_by_file_name(file_name.as_bytes()).and_then(Grammar::from_language);
    grammar
        .map(|grammar| analyze(&mut Parser::default(), grammar, text, &Demand::ALL_FACTS).unwrap().facts)
        .unwrap_or_default()
}

/// Asserts each `file module origin package` line of `expected`, then again in reverse order with a BOM and CRLF.
#[track_caller]
fn assert_resolutions(ecosystem: Ecosystem, tree: &str, expected: &str) {
    let mut rows: Vec<Vec<_>> = expected.trim().lines().map(|text| text.split_whitespace().collect()).collect();
    for root in [
        create_project(tree, str::to_owned),
        create_project(tree, |text| format!("\u{feff}{}", text.replace('\n', "\r\n"))),
    ] {
        let packages = Packages::default();
        for row in &rows {
            let path = root.path().join(row[0]);
            let source = Source::decode(fs::read(&path).unwrap());
            let facts = extract_facts(row[0], source.text());
            let actual = packages.create_resolver(ecosystem, &path, &facts, source.text()).resolve(row[1]);
            assert_eq!([row[0], row[1], actual.origin.as_str(), actual.package.as_deref().unwrap_or("-")], row[..]);
        }
        rows.reverse();
    }
}

const ECOSYSTEMS: [Ecosystem; 15] = [
    Ecosystem::Npm,
    Ecosystem::Python,
    Ecosystem::Go,
    Ecosystem::Cargo,
    Ecosystem::Jvm,
    Ecosystem::Dotnet,
    Ecosystem::C,
    Ecosystem::Elixir,
    Ecosystem::Haskell,
    Ecosystem::Lua,
    Ecosystem::Path,
    Ecosystem::Php,
    Ecosystem::Ruby,
    Ecosystem::Solidity,
    Ecosystem::Swift,
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn resolves_arbitrary_input_identically_across_threads(
        text in r#"(use |mod |package |namespace |module |require |extern crate |[a-cé{}\[\]":;,.*=<>/()\n ]){0,40}"#,
        modules in prop::collection::vec(r"(npm:|node:|::|[a-cAé@#~!?*<>:./\\]){0,8}", 16),
    ) {
        let manifests = "package.json tsconfig.json pnpm-workspace.yaml pyproject.toml setup.cfg go.mod go.work \
                         Cargo.toml a.csproj a.sln composer.json mix.exs remappings.txt .git";
        let root = create_project(&manifests.split(' ').map(|it| format!("--- {it}\n")).collect::<String>(), |_| text.clone());
        let file = root.path().join("a/b.css");
        let facts = extract_facts("a.rs", text.as_bytes());
        let resolve_all = |packages: &Packages| -> Vec<_> {
            let files = ECOSYSTEMS.map(|it| packages.create_resolver(it, &file, &facts, text.as_bytes()));
            files.iter().flat_map(|file| modules.iter().map(|it| file.resolve(it))).collect()
        };
        let (expected, shared) = (resolve_all(&Packages::default()), Packages::default());
        for provenance in &expected {
            prop_assert!(provenance.origin != Origin::Relative || provenance.package.is_none());
            prop_assert_ne!(provenance.package.as_deref(), Some(""));
        }
        std::thread::scope(|scope| {
            scope.spawn(|| assert_eq!(resolve_all(&shared), expected));
            assert_eq!(resolve_all(&shared), expected);
        });
    }
}

#[test]
fn normalizes_dot_segments_in_importer_path() {
    let root = create_project("--- a/go.mod module x.io/a\n--- b/go.mod module x.io/b\n", str::to_owned);
    let (packages, go) = (Packages::default(), Ecosystem::Go);
    let origin = |path: &Path| packages.create_resolver(go, path, &Facts::default(), b"").resolve("x.io/a").origin;
    assert_eq!(origin(&root.path().join("a/../main.go")), Origin::External);
    assert_eq!(origin(&root.path().join("b/../a/./main.go")), Origin::Local);
}
