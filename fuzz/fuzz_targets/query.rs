//! Checks that any query parses to a `Plan` or a printable error, and that a value's needles have no false negatives.
#![no_main]

use ast_find_query::{Needle, Plan, Query, Value};

// The last line of `input` is the `text` that predicate values are tested against; the preceding lines are `query`.
libfuzzer_sys::fuzz_target!(|input: &str| {
    let (query, text) = input.rsplit_once('\n').unwrap_or((input, ""));
    let plan = match Plan::parse(query) {
        Ok(plan) => plan,
        Err(error) => return assert!(error.to_string().contains('^')),
    };
    assert!(plan.query.is_selector() && !plan.to_string().is_empty());
    for subquery in plan.query.collect_subqueries() {
        if let Query::Select(_, predicates) | Query::Pattern(_, predicates) | Query::FileWhere(predicates) = subquery {
            predicates.iter().for_each(|predicate| check_needles(&predicate.value, text));
        }
    }
});

fn check_needles(value: &Value, text: &str) {
    for group in [false, true].into_iter().flat_map(|whole_words| value.extract_needles(whole_words)) {
        let has_needle =
            group.iter().any(|needle| (0..=text.len()).any(|offset| is_needle_at(needle, text.as_bytes(), offset)));
        assert!(has_needle || !value.matches(text), "{value} matches {text:?}, which has none of {group:?}");
    }
}

fn is_needle_at(needle: &Needle, text: &[u8], offset: usize) -> bool {
    text[offset..].starts_with(needle.text.as_ref()) && needle.has_boundaries_at(text, offset)
}
