//! Tests of repeated and shared metavariables, and of the matcher's step limit.

use ast_find_engine::pattern::{MatchError, MatchOptions, Pattern};
use ast_find_engine::syntax::{Grammar, ParseMode, Parser};
use proptest::prelude::*;

use crate::support::{TempTree, create_seeded_config};

/// Returns the number of matches. Fails on `match_limit`, which quadratic matching of these inputs would exceed.
#[track_caller]
fn count_matches(source: &str, query: &str) -> usize {
    let run = TempTree::new(&[("a.js", source)]).run(&[query, "--count"]);
    assert_eq!((run.status, run.extract_non_hint_codes()), (0, Vec::new()), "{query}");
    run.stdout.trim().parse().unwrap()
}

#[test]
fn binds_metavariable_to_one_value_across_query() {
    let tree =
        TempTree::new(&[("a.js", "function f(a) { g(b) }\nfunction h(c) { g( c ) }\nfunction k(d, e) { g(e); m(e) }")]);
    for (query, field, expected) in [
        ("and(pattern('function $F($X) { $$$ }'), has(pattern('g($X)')))", "capture.F", &["h"][..]),
        ("and(pattern('function $F($X) { $$$ }'), not(has(pattern('g($X)'))))", "capture.F", &["f"]),
        ("and(pattern('function $F($$$, $X, $$$) { $$$ }'), has(pattern('g($X)')))", "capture.X", &["c", "e"]),
        ("and(pattern('function $F($$$, $X, $$$) { $$$ }'), not(has(pattern('g($X)'))))", "capture.X", &["a", "d"]),
        ("and(pattern('g($X)'), inside(pattern('function $F($$$, $X, $$$) { $$$ }')))", "capture.X", &["c", "e"]),
        ("and(pattern('g($X)'), not(inside(pattern('function $F($$$, $X, $$$) { $$$ }'))))", "capture.X", &["b"]),
        (
            "and(def(), not(has(pattern('n($X)'))), has(pattern('g($X)')), has(pattern('m($X)')))",
            "capture.name",
            &["k"],
        ),
        (
            "and(def(), has(pattern('g($X)')), not(has(or(pattern('m($X)'), pattern('n($X)')))))",
            "capture.name",
            &["f", "h"],
        ),
        ("and(pattern('g($X)'), pattern('$X(e)'))", "capture.X", &[]),
        ("and(pattern('function $F($_) { $$$ }'), has(pattern('g($_)')))", "capture.F", &["f", "h"]),
        ("or(pattern('g($X)'), pattern('m($X)'))", "capture.X", &["b", "c", "e", "e"]),
        ("and(pattern('g($X)'), file(pattern('m($X)')))", "capture.X", &["b", "c", "e"]),
    ] {
        assert_eq!(tree.search_field(query, field), expected, "{query}");
    }
}

#[test]
fn matches_repeated_metavariable_on_long_input_within_step_limit() {
    let names = || (0..8000).map(|index| format!("a{index}"));
    assert_eq!(count_matches(&format!("a + a + {}", names().collect::<Vec<_>>().join(" + ")), "pattern('$A + $A')"), 1);
    let list = "pattern('f($$$, $X, $$$, $X, $$$)')";
    assert_eq!(count_matches(&format!("f({})", names().collect::<Vec<_>>().join(", ")), list), 0);
    assert_eq!(count_matches(&format!("f({}, a7000)", names().collect::<Vec<_>>().join(", ")), list), 1);
    let sequence = "pattern('$X = 1; $$$; use($X);')";
    let assignments = names().map(|name| format!("{name} = 1;")).collect::<Vec<_>>().join("\n");
    assert_eq!(count_matches(&format!("{assignments} use(a5);"), sequence), 1);
    assert_eq!(count_matches(&format!("{} use(a);", "a = 1;".repeat(8000)), sequence), 8000);
    assert_eq!(count_matches(&format!("{} use(b);", "a = 1;".repeat(8000)), sequence), 0);
    let functions = "function f(a) { g(a) }\n".repeat(3000);
    assert_eq!(count_matches(&functions, "and(pattern('g($X)'), inside(pattern('function f($X) { $$$ }')))"), 3000);
}

#[test]
fn reports_file_that_exceeds_step_limit() {
    let source = format!("f({}z)", "abcdefgh, ".repeat(3000));
    let tree = TempTree::new(&[("a.js", &source), ("b.js", "f(z)")]);
    let run = tree.run(&["pattern('f($$$, $$$A, $$$)', $A='z')", "--fields", "text"]);
    assert_eq!((run.status, run.extract_codes()), (1, vec!["match_limit".to_owned()]));
    assert_eq!(run.extract_field("text"), ["f(z)"]);
}

fn find_match_texts(code: &str, source: &str, options: &MatchOptions<'_>) -> Result<Vec<String>, MatchError> {
    let grammar = Grammar::from_language(ast_find_engine::parse_languages(&["javascript"]).unwrap()[0]).unwrap();
    let tree = Parser::default().parse(grammar, source.as_bytes(), ParseMode::Full, None).unwrap();
    let matches = Pattern::compile(grammar, code).unwrap().find_matches(&tree, source.as_bytes(), options)?;
    Ok(matches.iter().map(|found| source[found.span.start as usize..found.span.end as usize].to_owned()).collect())
}

#[test]
fn stops_matching_when_cancelled() {
    let mut options = MatchOptions { constrained_variables: &[0], ..MatchOptions::default() };
    let cancellation = options.cancellation.clone();
    let cancel = |_, _| {
        assert!(!cancellation.is_cancelled(), "matching continued after cancellation");
        cancellation.cancel();
        false
    };
    options.constraint = Some(&cancel);
    assert_eq!(find_match_texts("f($$$, $X, $$$)", "f(a, b, c); f(d)", &options), Err(MatchError::Cancelled));
}

proptest! {
    #![proptest_config(create_seeded_config(64))]

    /// The failure memo and the index of equal code must not change the result.
    #[test]
    fn finds_same_sequences_as_exhaustive_search(calls in prop::collection::vec((0..3u8, 0..12u8), 0..120)) {
        let statements: Vec<_> = calls.iter().map(|(callee, argument)| format!("f{callee}(a{argument});")).collect();
        let find_after = |start: usize, call| (start + 1..calls.len()).find(|&index| calls[index] == call);
        let find_sequence = |start: usize| {
            let (0, argument) = calls[start] else { return None };
            Some(statements[start..=find_after(find_after(start, (1, argument))?, (2, argument))?].concat())
        };
        let expected: Vec<_> = (0..calls.len()).filter_map(find_sequence).collect();
        let actual = find_match_texts("f0($X); $$$; f1($X); $$$; f2($X);", &statements.concat(), &MatchOptions::default());
        prop_assert_eq!(actual, Ok(expected));
    }
}
