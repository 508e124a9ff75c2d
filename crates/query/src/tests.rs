use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{Plan, Value};

fn format_parse_error(query: &str) -> String {
    Plan::parse(query).expect_err(query).to_string()
}

#[test]
fn reports_error_span_and_help() {
    assert_eq!(
        format_parse_error("call(calee=\"é\")"),
        "`call` has no field `calee`\n  call(calee=\"é\")\n       ^^^^^\nhint: did you mean `callee`? \
         `call` has callee, prop, object, form, target, module, package, symbol, definition, resolution, arg, text"
    );
    for (query, help) in [
        ("call(name=/x/)", "`name` is a field of `def`; did you mean `callee`?"),
        ("not(call())", "and(call(), not(call()))"),
        ("or(call(), not(def()))", "add a selector"),
        ("and(call(), import())", "file(import())"),
        ("and(call(), not(def()))", "not(inside(def(...)))"),
        ("call(callee=get)", "callee=\"get\""),
        ("call(\"get\")", "call(callee=\"get\")"),
        ("call(callee=/(/)", "invalid regex: unclosed group"),
        ("import(module=/a/b/)", "write a slash as \\/"),
        ("def(form=\"func\")", "one of function, method"),
        ("class(name=/x/)", "def(form=\"class\")"),
        ("cal()", "did you mean `call`?"),
        ("call(", "add `)`"),
        ("call() def()", "and(A, B)"),
        ("console.log($A)", "-p 'console.log($A)'"),
        ("fetch", "call(callee=\"fetch\")"),
        ("pattern('f($A)', $B=/x/)", "no variable `$B`"),
        (&"not(".repeat(5000), "limit of 64"),
        (&" ".repeat(70_000), "limit of 65536"),
    ] {
        assert!(format_parse_error(query).contains(help), "{}", format_parse_error(query));
    }
}

#[test]
fn displays_normalized_plan() {
    let plan =
        Plan::parse(r#" and(not(test()), pattern('f("\n")\n$A', $A != 'it\'s'), call(code=/a\\(/i,),) "#).unwrap();
    let expected = "and\n  call text=/a\\(/is\n  pattern \"f(\\\"\\\\n\\\")\\n$A\" $A!=\"it's\"\n  not\n    test\n";
    assert_eq!(plan.to_string(), expected);
    assert_eq!(plan.warnings.len(), 1);
}

#[test]
fn extracts_whole_word_needles_from_anchored_regex() {
    let groups = Value::from_regex("^(get|post)$", "").unwrap().extract_needles(true);
    let words: Vec<_> = groups[0].iter().map(|needle| (&needle.text[..], needle.is_word())).collect();
    assert_eq!(words, [("get", true), ("post", true)]);
}

fn generate_concatenation(fragments: &'static [&'static str], max_count: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(fragments), 0..max_count).prop_map(|fragments| fragments.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn returns_plan_or_error_for_arbitrary_input(query in generate_concatenation(&[
        "call(", "and(", "or(", "not(", "file(", "has(", "pattern(", "test()", "def()", ")", ")", ",", "callee", "text",
        "$A", "=", "!=", "=/a/", "='b'", "/", "\"", "'", "\\", "é", "\n", " ", "i", "[", "\u{0}",
    ], 12)) {
        match Plan::parse(&query) {
            Ok(plan) => prop_assert!(plan.query.is_selector()),
            Err(error) => prop_assert!(error.to_string().contains('^')),
        }
    }

    #[test]
    fn finds_needle_of_every_group_in_matching_text(
        regex in generate_concatenation(&["a", "b", "ab", "é", "\\.", ".", "^", "$", "|", "*", "?", "+", "(a|b)", "(^a|b$)", "[ab]", "\\b", "(?-u:\\b)"], 6),
        flags in prop::sample::select(&["", "i", "m"][..]),
        texts in prop::collection::vec(generate_concatenation(&["a", "b", "A", "é", "É", ".", "\n"], 5), 24),
    ) {
        let Ok(value) = Value::from_regex(&regex, flags) else { return Ok(()) };
        for text in texts.iter().filter(|text| value.matches(text)) {
            for group in value.extract_needles(true) {
                let contains_needle = |needle: &crate::Needle| text.char_indices().any(|(offset, _)| {
                    text[offset..].starts_with(&needle.text) && needle.has_boundaries_at(text.as_bytes(), offset)
                });
                prop_assert!(group.iter().any(contains_needle), "{text:?} lacks {group:?}");
            }
        }
    }
}
