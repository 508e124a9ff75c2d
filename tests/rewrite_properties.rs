//! Property tests of rewrite invariants on generated code.

use proptest::prelude::*;

use crate::rewrite::{read_bytes, run_rewrite};
use crate::support::{TempTree, create_seeded_config};

/// Generates nested calls of `f` and `g` with varied whitespace, comments and trailing commas.
fn generate_calls() -> impl Strategy<Value = String> {
    let leaf = prop::sample::select(vec!["a", "1", "'é,)'", "`x\n y`", "b + c", "[d,\n\te]"]).prop_map(String::from);
    let space = || prop::sample::select(vec!["", " ", "\n  ", "\r\n\t", " /* c, */ ", " // c\n"]);
    leaf.prop_recursive(3, 12, 3, move |inner| {
        let items = prop::collection::vec((space(), inner), 0..3);
        (prop::sample::select(vec!["f", "g", "f "]), items, any::<bool>(), space()).prop_map(
            |(name, items, comma, end)| {
                let items: Vec<_> = items.into_iter().map(|(space, item)| format!("{space}{item}")).collect();
                format!("{name}({}{}{end})", items.join(","), if comma && !items.is_empty() { "," } else { "" })
            },
        )
    })
}

/// Generates nested `add`, `sub` and `mul` calls on small integers, as (code, value) pairs.
fn generate_arithmetic() -> impl Strategy<Value = (String, i64)> {
    (1..9i64).prop_map(|number| (number.to_string(), number)).prop_recursive(4, 16, 2, |inner| {
        (0..3, inner.clone(), inner).prop_map(|(operator, (left, a), (right, b))| match operator {
            0 => (format!("add({left}, {right})"), a + b),
            1 => (format!("sub({left}, {right})"), a - b),
            _ => (format!("mul({left}, {right})"), a * b),
        })
    })
}

/// Evaluates the arithmetic expression at the start of `rest`, and advances `rest` past it.
fn evaluate_expression(rest: &mut &str) -> i64 {
    let evaluate_factor = |rest: &mut &str| {
        let (first, after) = rest.split_at(1);
        *rest = after;
        first.parse().unwrap_or_else(|_| {
            let inner = evaluate_expression(rest);
            *rest = &rest[1..];
            inner
        })
    };
    let (mut sum, mut product) = (0, evaluate_factor(rest));
    while let Some((operator @ (" + " | " - " | " * "), after)) = rest.split_at_checked(3) {
        *rest = after;
        match (operator, evaluate_factor(rest)) {
            (" * ", next) => product *= next,
            (_, next) => (sum, product) = (sum + product, if operator == " + " { next } else { -next }),
        }
    }
    sum + product
}

proptest! {
    #![proptest_config(create_seeded_config(12))]

    #[test]
    fn preserves_source_on_identity_and_round_trip_rewrites(lines in prop::collection::vec(generate_calls(), 8)) {
        let text = lines.join(";\n");
        let tree = TempTree::new(&[("a.js", &text)]);
        for pattern in ["f($$$A)", "f($A, $B)", "f( $_,$$$ )", "$F($$$A, $B,)"] {
            let run = run_rewrite(&tree, &format!("{pattern} => {pattern}"), &[]);
            prop_assert_eq!((run.status, &run.stdout[..]), (0, ""), "{}", run.stderr);
        }
        prop_assert_eq!(run_rewrite(&tree, "f($$$A) => h($$$A)", &["--write"]).status, 0);
        prop_assert_eq!(String::from_utf8(read_bytes(&tree, "a.js")).unwrap(), text.replace('f', "h"));
        for rule in ["h($A, $B) => o.k($A, $B)", "o.k($A, $B) => h($A, $B)", "h($$$A) => f($$$A)"] {
            prop_assert_eq!(run_rewrite(&tree, rule, &["--write"]).status, 0);
        }
        prop_assert_eq!(String::from_utf8(read_bytes(&tree, "a.js")).unwrap(), text);
    }

    #[test]
    fn preserves_value_when_replacing_calls_with_operators(sums in prop::collection::vec(generate_arithmetic(), 8)) {
        let tree = TempTree::new(&[("a.py", &sums.iter().map(|(code, _)| format!("{code}\n")).collect::<String>())]);
        for rule in ["sub($A, $B) => $A - $B", "mul($A, $B) => $A * $B", "add($A, $B) => $A + $B"] {
            prop_assert_eq!(run_rewrite(&tree, rule, &["--write"]).status, 0);
        }
        let text = String::from_utf8(read_bytes(&tree, "a.py")).unwrap();
        let values: Vec<_> = text.lines().map(|mut line| evaluate_expression(&mut line)).collect();
        prop_assert_eq!(values, sums.iter().map(|(_, value)| *value).collect::<Vec<_>>(), "{}", text);
    }
}
