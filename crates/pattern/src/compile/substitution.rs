//! Enumerates the ways to replace a pattern's metavariables with code that the grammar accepts.

use crate::text::{Occurrence, PatternText};

/// Maximum number of metavariables for which all combinations of substitutions are tried.
const MAX_COMBINED_VARIABLES: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Substitution {
    /// The metavariable is omitted, along with one adjacent separator.
    Gap,
    Placeholder {
        prefix: &'static str,
        suffix: &'static str,
    },
}

impl Substitution {
    pub const IDENTIFIER: Substitution = Substitution::Placeholder { prefix: "", suffix: "" };
    const STRING: Substitution = Substitution::Placeholder { prefix: "\"", suffix: "\"" };
}

/// Returns the choices of one substitution per occurrence, in priority order. `suffix` is the language's
/// `placeholder_suffix`.
pub(super) fn enumerate_substitutions(text: &PatternText, suffix: &'static str) -> Vec<Vec<Substitution>> {
    let mut choices = vec![vec![Substitution::IDENTIFIER; text.occurrences.len()]];
    add_combinations(&mut choices, text, Substitution::Gap, is_list_element);
    if !suffix.is_empty() {
        add_combinations(&mut choices, text, Substitution::Placeholder { prefix: "", suffix }, is_standalone);
    }
    add_combinations(&mut choices, text, Substitution::STRING, may_require_string);
    choices
}

/// Adds the choices that apply `substitution` to a subset of the eligible occurrences: first to all variadic ones, then
/// to the other subsets in order of size.
fn add_combinations(
    choices: &mut Vec<Vec<Substitution>>,
    text: &PatternText,
    substitution: Substitution,
    is_eligible: fn(&PatternText, &Occurrence) -> bool,
) {
    let occurrences = &text.occurrences;
    let eligible: Vec<_> = (0..occurrences.len()).filter(|&index| is_eligible(text, &occurrences[index])).collect();
    let mut masks: Vec<u32> = (1..1 << eligible.len().min(MAX_COMBINED_VARIABLES)).collect();
    masks.sort_by_key(|mask| mask.count_ones());
    for mask in std::iter::once(None).chain(masks.into_iter().map(Some)) {
        let mut choice = vec![Substitution::IDENTIFIER; occurrences.len()];
        for (ordinal, &index) in eligible.iter().enumerate() {
            let is_selected = match mask {
                Some(mask) if ordinal < MAX_COMBINED_VARIABLES => mask >> ordinal & 1 == 1,
                _ => occurrences[index].is_list,
            };
            if is_selected {
                choice[index] = substitution;
            }
        }
        if !choices.contains(&choice) {
            choices.push(choice);
        }
    }
}

fn is_list_element(text: &PatternText, occurrence: &Occurrence) -> bool {
    let (before, after) = text.split_around(occurrence);
    let (before, after) = (before.trim_end(), after.trim_start());
    let opens = before.ends_with(['(', '{', '[', '<', ',', ';', '}']);
    let closes = after.starts_with([')', '}', ']', '>', ',', ';']);
    if occurrence.is_list {
        opens || closes || (before.ends_with('>') && after.starts_with('<'))
    } else {
        opens && closes
    }
}

/// Returns whether `occurrence` may be the first or last element of a list that has no brackets.
pub(super) fn may_be_at_list_edge(text: &PatternText, occurrence: &Occurrence) -> bool {
    let (before, after) = text.split_around(occurrence);
    before.trim_end().ends_with([',', ':']) || after.trim_start().starts_with(',')
}

/// Returns whether `occurrence` is surrounded by whitespace and not adjacent to `,`, `=` or `.`.
fn is_standalone(text: &PatternText, occurrence: &Occurrence) -> bool {
    let (before, after) = text.split_around(occurrence);
    before.chars().next_back().is_none_or(char::is_whitespace)
        && after.chars().next().is_none_or(char::is_whitespace)
        && !before.trim_end_matches(' ').ends_with([',', '=', '.'])
        && !after.trim_start_matches(' ').starts_with([',', '=', '.'])
}

/// Returns whether `occurrence` is positioned like `$M` in `import a from $M` or `$V` in `<a b=$V />`.
fn may_require_string(text: &PatternText, occurrence: &Occurrence) -> bool {
    let (before, after) = text.split_around(occurrence);
    !occurrence.is_list && (after.trim_end_matches(';').is_empty() || before.ends_with('='))
}
