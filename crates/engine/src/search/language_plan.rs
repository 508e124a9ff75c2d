//! A plan compiled for one language, when the first file in that language is encountered.

use ast_find_grammars::Language;
use ast_find_pattern::{Pattern, PatternError};
use ast_find_query::{Kind, Needle, Plan};
use ast_find_semantic::{Anchors, Demand, ExtractOptions, Facts};
use ast_find_source::is_word_byte;
use ast_find_syntax::{CandidateOffsets, Grammar, ParseMode};

use super::lookups::Lookups;
use super::module_predicates::ModuleLiterals;
use super::needles::NeedleSet;
use super::pattern_set::PatternSet;
use super::prefilter::{Prefilter, PrefilterBuilder};

pub(crate) struct LanguagePlan {
    pub language: &'static Language,
    /// One result per pattern in the plan. Empty if the language has no grammar.
    pub patterns: Vec<Result<Pattern, PatternError>>,
    pub(super) pattern_set: PatternSet,
    pub(super) prefilter: Prefilter,
    parse_mode: ParseMode,
    pub extract_options: ExtractOptions,
    /// Whether bodies that contain no anchor can be omitted from the parse.
    can_fold: bool,
    anchors: Option<AnchorSearchers>,
}

#[derive(Clone, Copy)]
pub(super) struct CompileOptions {
    /// Whether the user selected the language.
    pub is_explicit_language: bool,
    pub is_optimized: bool,
    pub needs_tree: bool,
    /// Whether a pattern that does not parse is matched by its tokens.
    pub accepts_fragments: bool,
    pub has_shared_variables: bool,
    pub module_literals: ModuleLiterals,
}

struct AnchorSearchers {
    in_code: NeedleSet,
    anywhere: NeedleSet,
    imported: NeedleSet,
    stops_early: bool,
}

/// Returns whether evaluating `plan` requires the syntax tree in addition to the facts.
pub(super) fn is_tree_required(plan: &Plan) -> bool {
    [Kind::Ref, Kind::Pattern, Kind::Node].into_iter().any(|kind| plan.references_kind(kind))
}

impl LanguagePlan {
    pub(super) fn new(
        plan: &Plan,
        lookups: &Lookups,
        language: &'static Language,
        options: CompileOptions,
    ) -> LanguagePlan {
        let CompileOptions {
            is_explicit_language,
            is_optimized,
            needs_tree,
            accepts_fragments,
            has_shared_variables,
            module_literals,
        } = options;
        let compile_pattern = if accepts_fragments { Pattern::compile_fragment } else { Pattern::compile };
        let compile = |text: &ast_find_query::PatternText| {
            let reject_ambiguous = |pattern: Pattern| {
                (is_explicit_language || !pattern.is_ambiguous()).then_some(pattern).ok_or(PatternError::Ambiguous)
            };
            Some(compile_pattern(Grammar::from_language(language)?, &text.code).and_then(reject_ambiguous))
        };
        let patterns: Vec<_> = plan.patterns.iter().filter_map(compile).collect();
        let builder = PrefilterBuilder { language, patterns: &patterns, lookups, module_literals };
        let extract_options = ExtractOptions {
            calls: plan.references_kind(Kind::Call),
            refs: plan.references_kind(Kind::Ref),
            imports: plan.references_kind(Kind::Import),
        };
        let parse_mode = match needs_tree {
            _ if !is_optimized || plan.references_kind(Kind::Node) => ParseMode::Full,
            true => ParseMode::Code,
            false => ParseMode::Facts,
        };
        let anchors = builder.build_anchors(&plan.query).map(|literals| AnchorSearchers {
            in_code: NeedleSet::new(literals.in_code),
            anywhere: NeedleSet::new(literals.anywhere),
            imported: NeedleSet::new(literals.imported),
            // Name resolution can depend on a later declaration in the file.
            stops_early: !extract_options.calls && !needs_tree,
        });
        LanguagePlan {
            language,
            prefilter: if is_optimized { builder.build_prefilter(&plan.query) } else { Prefilter::ALWAYS },
            can_fold: parse_mode != ParseMode::Full
                && anchors.is_some()
                && !has_shared_variables
                && language.parsing.lexical_rules.is_some()
                && !patterns.iter().flatten().any(Pattern::depends_on_bodies),
            pattern_set: PatternSet::new(language, &patterns),
            patterns,
            parse_mode,
            extract_options,
            anchors,
        }
    }

    /// Returns the part of a file that the plan requires.
    pub fn build_demand(&self) -> Demand<'_> {
        let (mode, options) = (self.parse_mode, self.extract_options);
        match &self.anchors {
            Some(anchors) if self.can_fold => Demand::Candidates { mode, options, anchors },
            _ => Demand::Everything { mode, options },
        }
    }

    /// Returns the offsets in `text` of the anchors and of their aliases in `facts`, or `None` if a match could be at
    /// any offset.
    pub fn find_candidate_offsets(&self, text: &[u8], facts: &Facts) -> Option<CandidateOffsets> {
        self.anchors.as_ref().map(|anchors| anchors.find_candidate_offsets(text, &anchors.collect_aliases(facts)))
    }
}

impl Anchors for AnchorSearchers {
    fn find_candidate_offsets(&self, text: &[u8], aliases: &[String]) -> CandidateOffsets {
        let mut in_code = self.in_code.find_offsets(text);
        if !aliases.is_empty() {
            in_code.extend(
                NeedleSet::new(aliases.iter().map(|alias| build_word_needle(alias)).collect()).find_offsets(text),
            );
            in_code.sort_unstable();
        }
        let anywhere = self.anywhere.find_offsets(text);
        CandidateOffsets { in_code, anywhere, allows_truncation: self.stops_early, ..CandidateOffsets::default() }
    }

    fn collect_aliases(&self, facts: &Facts) -> Vec<String> {
        if self.imported.needles.is_empty() {
            return Vec::new();
        }
        let contains_anchor = |text: &str| self.imported.is_in(text.as_bytes());
        let names = facts.imports.iter().flat_map(|import| {
            let is_in_module = import.module.as_deref().is_some_and(contains_anchor);
            import
                .names
                .iter()
                .filter(move |name| (is_in_module || contains_anchor(&name.target)) && !contains_anchor(&name.local))
        });
        names.filter(|name| !name.local.is_empty()).map(|name| name.local.clone()).collect()
    }

    /// Returns each `ALIAS` in `ANCHOR as ALIAS` in `text`.
    fn guess_aliases(&self, text: &[u8]) -> Vec<String> {
        let offsets = self.imported.find_offsets(text).into_iter();
        let word_len = |text: &[u8]| text.iter().take_while(|&&byte| is_word_byte(byte)).count();
        let aliases = offsets.filter_map(|offset| {
            let from_name = &text[offset as usize..];
            let after = from_name[word_len(from_name)..].strip_prefix(b" as ")?;
            str::from_utf8(&after[..word_len(after)]).ok().filter(|alias| !alias.is_empty())
        });
        aliases.map(str::to_owned).collect()
    }
}

fn build_word_needle(word: &str) -> Needle {
    Needle { text: word.to_owned(), starts_word: true, ends_word: true }
}
