//! Checks that decoding encoded facts returns the same facts, for every fixture and for seeded mutations of it.

use std::path::Path;

use ast_find_grammars::detect_by_file_name;
use ast_find_semantic::{Call, Demand, ExtractOptions, Facts, analyze};
use ast_find_syntax::{Grammar, Parser, split_by_language};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};

const MUTANTS_PER_FIXTURE: u32 = 48;
/// Insertions that cause missing tokens and zero-width nodes.
const FRAGMENTS: &[&str] = &["", "(", ")", "{", "}", ",", ".", "\"", "\n", "$()", "``", "()", "(,)", "''", "@", "é"];

/// Returns the debug representation of everything in `facts` except node IDs, which are valid only for one tree.
fn format_facts(mut facts: Facts) -> String {
    facts.defs.iter_mut().for_each(|def| def.node = 0);
    facts.imports.iter_mut().for_each(|import| import.node = 0);
    let format_call = |call: &Call| {
        let alternative_roots: Vec<_> = facts.iter_alternative_roots(call.root).collect();
        let arguments = facts.get_arguments(call);
        format!("{:?}\n", (call.span, call.name, call.object, call.form, call.root, alternative_roots, arguments))
    };
    let calls: String = facts.calls.iter().map(format_call).collect();
    let Facts { namespace, defs, imports, errors, has_unbalanced_bodies, .. } = facts;
    format!("{calls}{:?}", (namespace, defs, imports, errors, has_unbalanced_bodies))
}

fn assert_round_trip(file_name: &str, text: &[u8]) {
    let language = detect_by_file_name(file_name.as_bytes()).unwrap();
    for code in split_by_language(language, text) {
        let grammar = Grammar::from_language(code.language).unwrap();
        let facts = analyze(&mut Parser::default(), grammar, &code.text, &Demand::ALL_FACTS).unwrap().facts;
        let decoded =
            Facts::decode(&facts.encode(), text.len(), ExtractOptions { calls: true, refs: false, imports: true })
                .unwrap();
        assert_eq!(format_facts(decoded), format_facts(facts), "{file_name}");
    }
}

#[test]
fn preserves_offsets_after_zero_width_call() {
    assert_round_trip("a.sh", b"echo a\nx=$()\nrm -f a\n");
}

#[test]
fn round_trips_fixtures_and_their_mutants() {
    for fixture in std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures")).unwrap() {
        let path = fixture.unwrap().path();
        let (file_name, text) = (path.file_name().unwrap().to_str().unwrap(), std::fs::read(&path).unwrap());
        assert_round_trip(file_name, &text);
        let config = Config {
            cases: MUTANTS_PER_FIXTURE,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Config::default()
        };
        let mutations = vec((any::<Index>(), 0..8usize, select(FRAGMENTS)), 1..6);
        let result = TestRunner::new(config).run(&mutations, |mutations| {
            let mut mutant = text.clone();
            for (index, deleted_len, fragment) in mutations {
                let start = index.index(mutant.len() + 1);
                mutant.splice(start..mutant.len().min(start + deleted_len), fragment.bytes());
            }
            assert_round_trip(file_name, &mutant);
            Ok(())
        });
        result.unwrap();
    }
}
