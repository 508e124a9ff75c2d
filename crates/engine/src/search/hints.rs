//! Errors for invalid patterns and node kinds, hints for searches without matches, and the explanation of a plan.

use std::fmt::Write;

use ast_find_grammars::{LANGUAGES, Language};
use ast_find_pattern::{Pattern, PatternError};
use ast_find_query::{Field, Kind, Plan, Query, Value, find_closest_match};
use ast_find_source::{Code, Diagnostic, RequestOption, Severity};
use ast_find_syntax::Grammar;
use itertools::Itertools;

use super::language_plan::LanguagePlan;

/// Suffixes that may complete an incomplete pattern.
const COMPLETIONS: [&str; 9] =
    [")", " { $$$ }", "($$$) { $$$ }", " $$$", ": $$$", "($$$): $$$", " }", "]", "\n$$$\nend"];

fn join_language_names<'a>(language_plans: impl IntoIterator<Item = &'a &'a LanguagePlan>) -> String {
    language_plans.into_iter().map(|plan| plan.language.name).dedup().join(", ")
}

fn find_pattern_error(language_plan: &LanguagePlan, index: usize) -> Option<&PatternError> {
    match &language_plan.patterns[index] {
        Ok(pattern) => (!pattern.is_parsed()).then_some(&PatternError::Syntax),
        Err(error) => Some(error),
    }
}

/// Fails if a pattern of `plan` parses in none of `language_plans`, unless `language_plans` is empty.
pub(super) fn check_patterns(plan: &Plan, language_plans: &[&LanguagePlan]) -> Result<(), Diagnostic> {
    for (index, text) in plan.patterns.iter().enumerate() {
        let errors: Option<Vec<_>> = language_plans.iter().map(|plan| find_pattern_error(plan, index)).collect();
        let Some(error) = errors.into_iter().flatten().min_by_key(|error| **error == PatternError::Ambiguous) else {
            continue;
        };
        let build_error = |message: String| Diagnostic::error(Code::BadPattern, message);
        let languages = join_language_names(language_plans);
        return Err(match error {
            PatternError::Syntax => {
                let error = build_error(format!("{error} as {languages}: {}", text.code));
                match suggest_pattern_fix(&text.code, index, language_plans) {
                    Some(help) => error.with_help(help),
                    None => error
                        .with_help("a pattern is valid code, with $A for one node and $$$ for any number")
                        .with_option_help(RequestOption::Languages, "specify the pattern's language"),
                }
            }
            PatternError::Empty => {
                build_error(error.to_string()).with_help("to find comments, write node(kind=/comment/, text=/TODO/)")
            }
            PatternError::Ambiguous => build_error(format!("{error} in {languages}"))
                .with_option_help(RequestOption::Languages, "to search that language, specify it"),
            PatternError::TooLong => build_error(error.to_string()),
        });
    }
    Ok(())
}

/// `code` is the text of the pattern at `index`.
fn suggest_pattern_fix(code: &str, index: usize, language_plans: &[&LanguagePlan]) -> Option<String> {
    let failed = language_plans.iter().filter(|plan| find_pattern_error(plan, index).is_some());
    let parses = |code: &String| {
        failed
            .clone()
            .filter_map(|plan| Grammar::from_language(plan.language))
            .any(|grammar| Pattern::compile(grammar, code).is_ok_and(|pattern| !pattern.is_ambiguous()))
    };
    let completed = || COMPLETIONS.iter().map(|end| format!("{}{end}", code.trim_end())).find(parses);
    detect_regex_syntax(code).or_else(|| detect_common_mistake(code)).or_else(|| {
        completed().map(|completed_pattern| {
            format!("a pattern must be complete code, including its body and brackets; try {completed_pattern}")
        })
    })
}

/// Returns a hint if `code` uses another tool's syntax or shows signs of shell expansion of `$$`.
fn detect_common_mistake(code: &str) -> Option<String> {
    let is_ellipsis = |element: &str| element.trim() == "...";
    let help = if Plan::parse(code).is_ok() && code.contains('=') {
        "the argument is a query, not a pattern; pass it as the query"
    } else if code.split(['(', ')', ',', '{', '}', ':']).any(is_ellipsis) {
        "for any number of nodes, write $$$ and not ..."
    } else if code.as_bytes().windows(3).any(|bytes| matches!(bytes, [b'0'..=b'9', b'0'..=b'9', b'$'])) {
        "the shell expanded $$; put the pattern in single quotes"
    } else if code.split('$').skip(1).any(|after| after.starts_with(char::is_lowercase)) {
        "a pattern's variables are in capitals: $NAME, not $name"
    } else {
        return None;
    };
    Some(help.to_owned())
}

/// Describes the node kinds that pattern `index` was parsed as, so that a misparsed pattern is not mistaken for absent
/// code.
fn describe_pattern_parse(index: usize, language_plans: &[&LanguagePlan]) -> Option<Diagnostic> {
    let descriptions = language_plans.iter().filter_map(|plan| {
        let kinds = plan.patterns[index].as_ref().ok()?.collect_root_kinds();
        (!kinds.is_empty()).then(|| format!("{} in {}", kinds.join(" or "), plan.language.name))
    });
    let descriptions = descriptions.dedup().take(3).join(", ");
    (!descriptions.is_empty()).then(|| {
        build_hint(format!("the pattern was read as {descriptions}"))
            .with_option_help(RequestOption::Explain, "print the pattern's tree")
    })
}

fn detect_regex_syntax(code: &str) -> Option<String> {
    let is_class = code.starts_with('[') && code.contains('-') && !code.contains(',');
    let has_regex_token =
        [".*", ".+", "\\w", "\\d", "\\s", "\\b", "\\.", "\\(", "|"].iter().any(|token| code.contains(token));
    let is_anchored = code.starts_with('^') || (code.ends_with('$') && !code.ends_with("$$"));
    let is_regex = (is_class || has_regex_token || is_anchored)
        && !code.contains(' ')
        && ast_find_pattern::collect_metavariable_names(code).is_empty();
    is_regex.then(|| format!("a pattern is code, not a regex; write the query ref(name=/{code}/), call(callee=/{code}/) or def(name=/{code}/)"))
}

fn build_hint(message: String) -> Diagnostic {
    Diagnostic::warning(Code::Hint, message)
}

/// Returns the likely causes of an empty result for `plan`, given the plans of the encountered languages.
pub(super) fn build_no_match_hints(plan: &Plan, language_plans: &[&LanguagePlan]) -> Vec<Diagnostic> {
    let mut hints: Vec<Diagnostic> = plan.hints.iter().cloned().map(build_hint).collect();
    for (index, text) in plan.patterns.iter().enumerate() {
        let failed = join_language_names(language_plans.iter().filter(|plan| {
            matches!(plan.patterns[index], Err(PatternError::Syntax)) && !plan.language.queries.is_empty()
        }));
        if !failed.is_empty() {
            let searched = join_language_names(language_plans.iter().filter(|plan| plan.patterns[index].is_ok()));
            hints
                .push(build_hint(format!("the pattern was searched for in {searched}; it does not parse as {failed}")));
        }
        let suggestion = suggest_pattern_fix(&text.code, index, language_plans).map(build_hint);
        hints.extend(suggestion.or_else(|| describe_pattern_parse(index, language_plans)));
    }
    let languages = language_plans.iter().map(|plan| plan.language).collect_vec();
    let unknown_kinds = iter_kind_values(plan).filter_map(|value| diagnose_unknown_kind(value, &languages));
    hints.extend(unknown_kinds.map(|error| Diagnostic { code: Code::Hint, severity: Severity::Warning, ..error }));
    hints
}

/// Returns the value of each `kind` predicate in `plan`.
fn iter_kind_values(plan: &Plan) -> impl Iterator<Item = &Value> {
    let predicates = plan.query.collect_subqueries().into_iter().flat_map(|part| match part {
        Query::Select(Kind::Node, predicates) => &predicates[..],
        _ => &[],
    });
    predicates.filter(|predicate| predicate.field == Field::Kind).map(|predicate| &predicate.value)
}

/// Fails if a node kind in `plan` exists in none of `explicit_languages`, or in no language if that is empty.
pub(super) fn check_node_kinds(plan: &Plan, explicit_languages: &[&'static Language]) -> Result<(), Diagnostic> {
    iter_kind_values(plan).find_map(|value| diagnose_unknown_kind(value, explicit_languages)).map_or(Ok(()), Err)
}

/// Fails if `plan` has node kinds and the encountered `language_plans` have none of them. One known kind suffices,
/// because a query may list a kind for each of several languages.
pub(super) fn check_encountered_node_kinds(plan: &Plan, language_plans: &[&LanguagePlan]) -> Result<(), Diagnostic> {
    let languages = language_plans.iter().map(|plan| plan.language).collect_vec();
    let errors: Option<Vec<_>> = iter_kind_values(plan).map(|value| diagnose_unknown_kind(value, &languages)).collect();
    let error = errors.into_iter().flatten().next();
    error.map_or(Ok(()), |error| Err(error.with_option_help(RequestOption::Languages, "specify the kind's language")))
}

/// Returns an error if `value` matches no node kind in the files of `languages`. An empty list means all languages.
fn diagnose_unknown_kind(value: &Value, languages: &[&'static Language]) -> Option<Diagnostic> {
    let may_occur = |candidate: &&'static Language| {
        languages.is_empty()
            || languages.iter().any(|language| {
                language == candidate
                    || language.parsing.embedding.is_some_and(|embedding| embedding.can_contain(candidate))
                    || candidate.detection.ambiguous_with.is_some_and(|(other, _)| other == *language)
                    || language.detection.ambiguous_with.is_some_and(|(other, _)| other == *candidate)
            })
    };
    let grammars = || LANGUAGES.iter().copied().filter(may_occur).filter_map(Grammar::from_language);
    let kinds = || grammars().flat_map(Grammar::iter_node_kinds);
    if kinds().any(|kind| value.matches(kind)) {
        return None;
    }
    let names = languages.iter().map(|language| language.name).dedup().join(", ");
    let message = format!("no node of {} has the kind {value}", if names.is_empty() { "any language" } else { &names });
    Some(match value.as_exact().and_then(|input| find_closest_match(input, kinds().sorted())) {
        Some(kind) => Diagnostic::error(Code::BadQuery, format!("{message}; did you mean \"{kind}\"?")),
        None => Diagnostic::error(Code::BadQuery, message)
            .with_option_help(RequestOption::Explain, "print the kinds in a pattern's tree"),
    })
}

pub(super) fn explain_plan(plan: &Plan, language_plans: &[&LanguagePlan]) -> String {
    let mut text = plan.to_string();
    for plan in language_plans.iter().filter(|plan| plan.prefilter.evaluate_with(&|_| true)) {
        let _ = writeln!(text, "\n{}: parses files that contain {}", plan.language.dialect, plan.prefilter);
        for line in plan.patterns.iter().flatten().map(Pattern::to_string).collect::<String>().lines() {
            let _ = writeln!(text, "  {line}");
        }
    }
    text
}
