//! The literals that every match of a regex contains.

use regex_syntax::hir::{Class, Hir, HirKind, Look};

use super::condition::{Condition, Literal, is_ascii_identifier};

const MAX_CLASS_CHARS: usize = 4;
/// The limit on the strings that a concatenation is expanded to.
const MAX_PRODUCT_LEN: usize = 32;

enum Analysis {
    /// Each match is one of the strings. If `ignores_case` is set, it may differ in the case of ASCII letters.
    Strings {
        strings: Vec<Vec<u8>>,
        ignores_case: bool,
    },
    Requires(Condition<Literal>),
}

/// `regex` is tested against the text of a node. If `has_whole_words` is set, a node whose text is one word is a whole
/// token.
pub(super) fn derive_regex_condition(regex: &str, has_whole_words: bool) -> Condition<Literal> {
    let Ok(hir) = regex_syntax::parse(regex) else { return Condition::Always };
    let properties = hir.properties();
    let is_anchored =
        properties.look_set_prefix().contains(Look::Start) && properties.look_set_suffix().contains(Look::End);
    match analyze_hir(&hir) {
        analysis @ Analysis::Strings { .. } if has_whole_words && is_anchored => analysis
            .into_condition()
            .map_literals(&mut |literal| Literal { is_word: is_ascii_identifier(&literal.text), ..literal.clone() }),
        analysis => analysis.into_condition(),
    }
}

impl Analysis {
    fn from_string(string: &[u8]) -> Analysis {
        Analysis::Strings { strings: vec![string.to_vec()], ignores_case: false }
    }

    fn into_condition(self) -> Condition<Literal> {
        match self {
            Analysis::Strings { strings, ignores_case } => Condition::from_any(
                strings.into_iter().map(|text| Condition::from_literal(Literal { text, ignores_case, is_word: false })),
            ),
            Analysis::Requires(condition) => condition,
        }
    }
}

fn analyze_hir(hir: &Hir) -> Analysis {
    match hir.kind() {
        HirKind::Empty | HirKind::Look(_) => Analysis::from_string(b""),
        HirKind::Literal(literal) => Analysis::from_string(&literal.0),
        HirKind::Class(class) => analyze_class(class),
        HirKind::Capture(capture) => analyze_hir(&capture.sub),
        HirKind::Repetition(repetition) => match (repetition.min, repetition.max) {
            (0, Some(1)) => analyze_alternatives(vec![analyze_hir(&repetition.sub), Analysis::from_string(b"")]),
            (0, _) => Analysis::Requires(Condition::Always),
            _ => Analysis::Requires(analyze_hir(&repetition.sub).into_condition()),
        },
        HirKind::Alternation(alternatives) => analyze_alternatives(alternatives.iter().map(analyze_hir).collect()),
        HirKind::Concat(parts) => analyze_concatenation(parts),
    }
}

fn analyze_class(class: &Class) -> Analysis {
    let max_count = 2 * MAX_CLASS_CHARS + 1;
    let mut strings: Vec<Vec<u8>> = match class {
        Class::Unicode(class) => {
            class.iter().flat_map(|it| it.start()..=it.end()).take(max_count).map(|c| c.to_string().into()).collect()
        }
        Class::Bytes(class) => {
            class.iter().flat_map(|it| it.start()..=it.end()).take(max_count).map(|it| vec![it]).collect()
        }
    };
    let mut lowercase_strings: Vec<_> = strings.iter().map(|string| string.to_ascii_lowercase()).collect();
    lowercase_strings.sort();
    lowercase_strings.dedup();
    let ignores_case = lowercase_strings.len() < strings.len();
    if ignores_case {
        strings = lowercase_strings;
    }
    if strings.len() > MAX_CLASS_CHARS {
        Analysis::Requires(Condition::Always)
    } else {
        Analysis::Strings { strings, ignores_case }
    }
}

fn analyze_alternatives(alternatives: Vec<Analysis>) -> Analysis {
    let (mut all_strings, mut any_ignores_case) = (Vec::new(), false);
    for alternative in &alternatives {
        let Analysis::Strings { strings, ignores_case } = alternative else {
            return Analysis::Requires(Condition::from_any(alternatives.into_iter().map(Analysis::into_condition)));
        };
        all_strings.extend_from_slice(strings);
        any_ignores_case |= ignores_case;
    }
    Analysis::Strings { strings: all_strings, ignores_case: any_ignores_case }
}

fn analyze_concatenation(parts: &[Hir]) -> Analysis {
    let (mut conditions, mut run) = (Vec::new(), Analysis::from_string(b""));
    for part in parts.iter().map(analyze_hir) {
        match (&mut run, &part) {
            (
                Analysis::Strings { strings, ignores_case },
                Analysis::Strings { strings: suffixes, ignores_case: is_folded },
            ) if strings.len().min(suffixes.len()) == 1 || strings.len() * suffixes.len() <= MAX_PRODUCT_LEN => {
                *strings = strings
                    .iter()
                    .flat_map(|string| suffixes.iter().map(move |it| [&string[..], it].concat()))
                    .collect();
                *ignores_case |= is_folded;
            }
            _ => conditions.push(std::mem::replace(&mut run, part).into_condition()),
        }
    }
    if conditions.is_empty() {
        return run;
    }
    conditions.push(run.into_condition());
    Analysis::Requires(Condition::from_all(conditions))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::derive_regex_condition;
    use crate::prefilter::Prefilter;

    fn admits_text(regex: &str, text: &str) -> bool {
        let condition = derive_regex_condition(regex, false);
        !Prefilter::new([(0, &condition)].into_iter()).find_candidates(text.as_bytes(), true).is_empty()
    }

    #[test]
    fn rejects_text_without_required_literals() {
        assert!(!admits_text(r"^get\w+(Sync|Async)$", "getFile"));
        assert!(!admits_text("(?i)secret", "SECRE"));
        assert!(admits_text("(?i)secret", "ſECRET"));
    }

    fn generate_regex() -> impl Strategy<Value = String> {
        let atoms = vec!["a", "ab", "Ks", "é", "[ab]", "[aB]", "[a-kA-K]", ".", r"\b", "$", "(?i:ks)", "(?i-u:ab)"];
        prop::sample::select(atoms).prop_map(str::to_owned).prop_recursive(3, 12, 3, |inner| {
            let operator = prop::sample::select(vec!["?", "*", "+", "{2}", "{0}"]);
            prop_oneof![
                prop::collection::vec(inner.clone(), 2..4).prop_map(|parts| parts.concat()),
                prop::collection::vec(inner.clone(), 2..4).prop_map(|parts| format!("({})", parts.join("|"))),
                (inner, operator).prop_map(|(part, operator)| format!("(?:{part}){operator}")),
            ]
        })
    }

    proptest! {
        #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]
        #[test]
        fn admits_each_match(regex in generate_regex(), text in "(a|b|B|ab|Ks|kS|\u{212a}ſ|é| ){40}") {
            for matched in regex::Regex::new(&regex).unwrap().find_iter(&text).take(6) {
                prop_assert!(admits_text(&regex, matched.as_str()), "{:?}", matched.as_str());
            }
        }
    }
}
