//! Derives the literals that a query requires: `Prefilter` selects the files to parse, and `AnchorLiterals` the bodies.
//!
//! Both may produce false positives, never false negatives.

use std::fmt;

use ast_find_grammars::Language;
use ast_find_packages::has_relative_names;
use ast_find_pattern::{Pattern, PatternError};
use ast_find_query::{Field, Kind, Needle, Predicate, Query};
use itertools::Itertools;

use super::lookups::Lookups;
use super::module_predicates::{ModuleLiterals, selects_module_declarations};
use super::needles::NeedleSet;

/// A disjunction of more parts keeps one literal of each conjunction, so that it takes one search of the text.
const MAX_EXACT_ALTERNATIVES: usize = 8;

/// A condition on the literals in a file. An empty `AllOf` is always true, and an empty `AnyOf` is always false.
pub(super) enum Prefilter {
    Needles(NeedleSet),
    AllOf(Vec<Prefilter>),
    AnyOf(Vec<Prefilter>),
}

/// A set of needles such that every node relevant to the query contains at least one needle.
#[derive(Clone, Default)]
pub(super) struct AnchorLiterals {
    pub in_code: Vec<Needle>,
    /// Needles that may also occur in a comment or docstring.
    pub anywhere: Vec<Needle>,
    /// Needles that may occur in an import instead. The aliases declared by that import then become anchors too.
    pub imported: Vec<Needle>,
}

pub(super) struct PrefilterBuilder<'a> {
    pub language: &'static Language,
    pub patterns: &'a [Result<Pattern, PatternError>],
    pub lookups: &'a Lookups,
    pub module_literals: ModuleLiterals,
}

impl Prefilter {
    pub const ALWAYS: Prefilter = Prefilter::AllOf(Vec::new());
    const NEVER: Prefilter = Prefilter::AnyOf(Vec::new());

    pub fn evaluate_with(&self, test: &impl Fn(&NeedleSet) -> bool) -> bool {
        match self {
            Prefilter::Needles(needles) => test(needles),
            Prefilter::AllOf(prefilters) => prefilters.iter().all(|prefilter| prefilter.evaluate_with(test)),
            Prefilter::AnyOf(prefilters) => prefilters.iter().any(|prefilter| prefilter.evaluate_with(test)),
        }
    }

    fn from_conjunction(prefilters: impl IntoIterator<Item = Prefilter>) -> Prefilter {
        let flat = prefilters
            .into_iter()
            .flat_map(|prefilter| if let Prefilter::AllOf(inner) = prefilter { inner } else { vec![prefilter] });
        flat.exactly_one().unwrap_or_else(|remaining| Prefilter::AllOf(remaining.collect()))
    }

    fn from_disjunction(prefilters: impl IntoIterator<Item = Prefilter>) -> Prefilter {
        let (mut needles, mut others, mut ignores_case) = (Vec::new(), Vec::new(), false);
        let prefilters = prefilters.into_iter().collect_vec();
        let is_approximate = prefilters.len() > MAX_EXACT_ALTERNATIVES;
        for prefilter in prefilters {
            let prefilter = match prefilter {
                Prefilter::AllOf(mut parts) if is_approximate && !parts.is_empty() => parts.swap_remove(0),
                other => other,
            };
            match prefilter {
                Prefilter::Needles(needle_set) => {
                    ignores_case |= needle_set.ignores_case;
                    needles.extend(needle_set.needles);
                }
                other => others.push(other),
            }
        }
        others.extend(
            (!needles.is_empty()).then(|| Prefilter::Needles(NeedleSet::new(needles).with_ignore_case(ignores_case))),
        );
        others.into_iter().exactly_one().unwrap_or_else(|remaining| Prefilter::AnyOf(remaining.collect()))
    }
}

impl fmt::Display for Prefilter {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Prefilter::Needles(needles) => needles.fmt(formatter),
            Prefilter::AllOf(prefilters) if prefilters.is_empty() => formatter.write_str("anything"),
            Prefilter::AllOf(prefilters) => write!(formatter, "({})", prefilters.iter().join(" and ")),
            Prefilter::AnyOf(prefilters) => write!(formatter, "({})", prefilters.iter().join(" or ")),
        }
    }
}

impl AnchorLiterals {
    fn merge_anchors(mut self, other: AnchorLiterals) -> AnchorLiterals {
        self.in_code.extend(other.in_code);
        self.anywhere.extend(other.anywhere);
        self.imported.extend(other.imported);
        self
    }

    /// Returns a heuristic score that is higher for needles that occur less often.
    fn estimate_rarity(&self) -> usize {
        self.in_code.iter().chain(&self.anywhere).map(Needle::estimate_rarity).min().unwrap_or(usize::MAX)
    }
}

/// Returns the field and required needle groups of each non-negated predicate.
fn extract_predicate_needles(predicates: &[Predicate]) -> impl Iterator<Item = (Field, Vec<Vec<Needle>>)> {
    predicates.iter().filter(|predicate| !predicate.negated).filter_map(|Predicate { field, value, .. }| {
        let whole_words = match field {
            Field::Form | Field::Origin | Field::Package | Field::Kind | Field::Path => return None,
            field if field.is_on_demand() => return None,
            Field::Text | Field::Object | Field::Arg => false,
            _ => true,
        };
        Some((*field, value.extract_needles(whole_words)))
    })
}

/// Returns the needles that every match of `pattern` contains, longest first.
pub(super) fn extract_pattern_needles(pattern: &Pattern) -> Vec<Needle> {
    let needles = pattern.collect_required_tokens().into_iter().flat_map(|token| {
        let is_operator = !token.text.is_empty()
            && token.text.bytes().all(|byte| byte.is_ascii_punctuation() && !b"\"'".contains(&byte));
        let operator = is_operator.then(|| Needle::from_substring(token.text));
        Needle::split_words(token.text, token.is_name, token.is_name).into_iter().chain(operator)
    });
    let needles: Vec<_> = needles.collect();
    // A single punctuation character occurs in nearly every file, so use it only if there is no other needle.
    let is_punctuation = |needle: &Needle| matches!(needle.text.as_bytes(), [token] if token.is_ascii_punctuation());
    let has_selective_needle = !needles.iter().all(is_punctuation);
    let needles = needles.into_iter().filter(|needle| !(has_selective_needle && is_punctuation(needle)));
    needles.sorted_by_key(|needle| (std::cmp::Reverse(needle.text.len()), needle.clone())).dedup().collect()
}

impl PrefilterBuilder<'_> {
    /// Returns the anchors of which every import that `predicates` can select contains one.
    fn build_import_anchors(&self, predicates: &[Predicate]) -> Option<AnchorLiterals> {
        let tokens = &self.language.prefilter;
        let declaration_keywords = if selects_module_declarations(predicates) { tokens.root_keywords } else { &[] };
        let words = tokens.import_keywords.iter().chain(tokens.loader_names).chain(declaration_keywords);
        (!tokens.import_keywords.is_empty()).then(|| AnchorLiterals {
            in_code: words.flat_map(|word| Needle::split_words(word, true, true)).collect(),
            anywhere: tokens.comment_import_tokens.iter().map(|token| Needle::from_substring(token)).collect(),
            imported: Vec::new(),
        })
    }

    /// Returns only whole words, which the cache's word filter can test.
    fn build_import_needles(&self, predicates: &[Predicate]) -> Option<Vec<Needle>> {
        let AnchorLiterals { in_code, anywhere, .. } = self.build_import_anchors(predicates)?;
        Some(anywhere.iter().flat_map(|token| Needle::split_words(&token.text, true, true)).chain(in_code).collect())
    }

    pub fn build_prefilter(&self, query: &Query) -> Prefilter {
        let require_any =
            |needles| Prefilter::Needles(NeedleSet::new(needles).with_ignore_case(self.language.is_case_insensitive()));
        let from_predicate = |predicate: &Predicate| {
            // With a relative or implicit import, only the last segment of an exact target must occur in the file.
            let may_omit_prefix =
                predicate.value.as_exact().filter(|_| predicate.field == Field::Target).is_some_and(|target| {
                    self.language.modules.ecosystem.is_some_and(has_relative_names)
                        || self.language.modules.prelude.is_some_and(|module| target.starts_with(module))
                });
            let groups = extract_predicate_needles(std::slice::from_ref(predicate))
                .flat_map(|(_, groups)| groups.into_iter().rev());
            let group_count = match (predicate.field, self.module_literals) {
                (Field::Module, ModuleLiterals::None) => 0,
                (Field::Module, ModuleLiterals::Last) => 1,
                _ if may_omit_prefix => 1,
                _ => usize::MAX,
            };
            let mut required: Vec<_> = groups.take(group_count).map(require_any).collect();
            let keyword = self.language.prefilter.module_import_keyword;
            if predicate.field == Field::Target
                && predicate.value.as_exact().is_some()
                && !keyword.is_empty()
                && required.len() > 1
            {
                let prefix = Prefilter::from_conjunction(required.split_off(1));
                required.push(Prefilter::AnyOf(vec![prefix, require_any(Needle::split_words(keyword, true, true))]));
            }
            required
        };
        let from_predicates =
            |predicates: &[Predicate]| predicates.iter().flat_map(from_predicate).collect_vec().into_iter();
        // A lookup matches under any alias. A `target` also matches by the imports of the file alone.
        let from_selector_predicate = |kind: Kind, predicate: &Predicate| {
            let by_text = Prefilter::from_conjunction(from_predicate(predicate));
            let Some(lookup) = self.lookups.find_lookup(kind, predicate, self.language) else { return by_text };
            match lookup.get_file_needles(self.language) {
                Some(set) if !predicate.negated => {
                    let by_target = (predicate.field == Field::Target).then_some(by_text);
                    Prefilter::from_disjunction(by_target.into_iter().chain([require_any(set.needles.clone())]))
                }
                _ => Prefilter::ALWAYS,
            }
        };
        match query {
            Query::Select(kind, _) if *kind != Kind::Node && self.language.queries.is_empty() => Prefilter::NEVER,
            Query::Select(kind, predicates) => Prefilter::from_conjunction(
                (predicates.iter().map(|predicate| from_selector_predicate(*kind, predicate)))
                    .chain(self.build_import_needles(predicates).filter(|_| *kind == Kind::Import).map(require_any)),
            ),
            Query::Pattern(index, predicates) => match self.patterns.get(*index) {
                Some(Ok(pattern)) => Prefilter::from_conjunction(
                    extract_pattern_needles(pattern)
                        .into_iter()
                        .map(|needle| require_any(vec![needle]))
                        .chain(from_predicates(predicates)),
                ),
                _ => Prefilter::NEVER,
            },
            Query::FileWhere(predicates) => Prefilter::from_conjunction(from_predicates(predicates)),
            Query::And(parts) => Prefilter::from_conjunction(parts.iter().map(|part| self.build_prefilter(part))),
            Query::Or(parts) => Prefilter::from_disjunction(parts.iter().map(|part| self.build_prefilter(part))),
            Query::Inside(inner) | Query::Has(inner) | Query::File(inner) => self.build_prefilter(inner),
            Query::Not(_) | Query::Test => Prefilter::ALWAYS,
        }
    }

    /// Returns anchors for the matches of `query` and of its `has` and `file` subqueries. Ancestors of a match need no
    /// anchor.
    pub fn build_anchors(&self, query: &Query) -> Option<AnchorLiterals> {
        let searched = query.collect_subqueries().into_iter().filter_map(|part| match part {
            Query::Has(inner) | Query::File(inner) => Some(&**inner),
            _ => None,
        });
        searched.chain([query]).try_fold(AnchorLiterals::default(), |merged, query| {
            Some(merged.merge_anchors(self.build_match_anchors(query)?))
        })
    }

    fn build_match_anchors(&self, query: &Query) -> Option<AnchorLiterals> {
        let in_code = |needles| AnchorLiterals { in_code: needles, ..AnchorLiterals::default() };
        let from_predicates = |predicates| {
            extract_predicate_needles(predicates).filter_map(|(field, mut groups)| match field {
                Field::Text | Field::Object | Field::Arg | Field::Decorator => {
                    let candidates =
                        groups.into_iter().map(|anywhere| AnchorLiterals { anywhere, ..AnchorLiterals::default() });
                    candidates.max_by_key(AnchorLiterals::estimate_rarity)
                }
                Field::Module if self.module_literals == ModuleLiterals::None => None,
                // With a wildcard import, only the last segment of a target must occur in the call.
                Field::Target | Field::Module => {
                    groups.pop().map(|last| AnchorLiterals { imported: last.clone(), ..in_code(last) })
                }
                _ => groups.pop().map(in_code),
            })
        };
        let from_selector_predicate = |kind: Kind, predicate| {
            let by_text = from_predicates(std::slice::from_ref(predicate)).next();
            let Some(lookup) = self.lookups.find_lookup(kind, predicate, self.language) else { return by_text };
            let by_name = in_code(lookup.get_name_needles(self.language)?.needles.clone());
            match predicate.field {
                _ if predicate.negated => None,
                Field::Extends => None,
                Field::Target => Some(by_text?.merge_anchors(by_name)),
                _ => Some(by_name),
            }
        };
        match query {
            Query::Select(Kind::Import, predicates) => self.build_import_anchors(predicates),
            // `chunk_id` counts preceding equal names, so the anchor must be the name rather than its qualified path.
            Query::Select(Kind::Ref, predicates) => {
                let constrains_name = |predicate: &&Predicate| match predicate.field {
                    Field::Target => predicate.value.as_exact().is_some(),
                    field => field != Field::Module,
                };
                let name_predicates = predicates.iter().filter(constrains_name);
                let anchors = name_predicates.filter_map(|predicate| from_selector_predicate(Kind::Ref, predicate));
                anchors.max_by_key(AnchorLiterals::estimate_rarity)
            }
            Query::Select(kind, predicates) => {
                let anchors = predicates.iter().filter_map(|predicate| from_selector_predicate(*kind, predicate));
                anchors.max_by_key(AnchorLiterals::estimate_rarity).or_else(|| {
                    // Call tokens are unselective, but still exclude data tables from the parse.
                    let call_tokens = self
                        .language
                        .prefilter
                        .call_tokens
                        .iter()
                        .map(|token| Needle::from_substring(token))
                        .collect::<Vec<_>>();
                    (*kind == Kind::Call && !call_tokens.is_empty()).then(|| in_code(call_tokens))
                })
            }
            Query::Pattern(index, predicates) => match self.patterns.get(*index) {
                Some(Ok(pattern)) => {
                    let tokens = extract_pattern_needles(pattern).into_iter().map(|needle| in_code(vec![needle]));
                    tokens.chain(from_predicates(predicates)).max_by_key(AnchorLiterals::estimate_rarity)
                }
                _ => Some(AnchorLiterals::default()),
            },
            Query::And(parts) => parts
                .iter()
                .filter_map(|part| self.build_match_anchors(part))
                .max_by_key(AnchorLiterals::estimate_rarity),
            Query::Or(parts) => parts.iter().try_fold(AnchorLiterals::default(), |merged, part| {
                Some(merged.merge_anchors(self.build_match_anchors(part)?))
            }),
            Query::Has(inner) => self.build_match_anchors(inner),
            _ => None,
        }
    }
}
