//! Compiles a pattern by parsing it with the target language's grammar.
//!
//! Each metavariable is replaced by an identifier. Where an identifier is invalid (`class A { $$$ }` in Java), it is
//! omitted, leaving a gap, or replaced by the language's placeholder statement. The result is parsed in each of the
//! language's contexts until one parse has no errors.

mod builder;
mod candidate;
mod substitution;

use std::sync::OnceLock;

use ast_find_source::is_word_char;
use ast_find_syntax::{Grammar, ParseMode, Parser, RuleGroup};
use candidate::CandidateSource;
use substitution::{Substitution, enumerate_substitutions, may_be_at_list_edge};

use crate::parse::{Parse, PatternKind, PatternNode};
use crate::roles::{AlternativeKind, RoleTable};
use crate::text::PatternText;
use crate::{MAX_PATTERN_BYTES, Pattern, PatternError};

/// The number of choices of substitutions that are tried again with syntax repairs.
const MAX_REPAIRED_CHOICES: usize = 2;

/// The prefix and suffix that wrap a pattern into a complete file.
type Context = (&'static str, &'static str);

impl Pattern {
    /// Compiles a pattern that parses on its own.
    pub fn compile(grammar: &'static Grammar, code: &str) -> Result<Pattern, PatternError> {
        let pattern = Pattern::compile_fragment(grammar, code)?;
        if pattern.is_parsed() { Ok(pattern) } else { Err(PatternError::Syntax) }
    }

    /// Like [`Pattern::compile`], but also accepts code that does not parse on its own. See [`Pattern::is_parsed`].
    pub fn compile_fragment(grammar: &'static Grammar, code: &str) -> Result<Pattern, PatternError> {
        if code.len() > MAX_PATTERN_BYTES {
            return Err(PatternError::TooLong);
        }
        let syntax = &grammar.language.patterns;
        let text = PatternText::new(code, syntax.builtin_variables);
        if text.code.is_empty() {
            return Err(PatternError::Empty);
        }
        let (roles, alternative_parses) = (RoleTable::from_grammar(grammar), Vec::new());
        let mut pattern =
            Pattern { grammar, roles, text, primary_parse: None, alternative_parses, is_unnamed_call: false };
        pattern.primary_parse =
            match pattern.parse_in_contexts(Parser::default().without_repairs(), syntax.contexts, usize::MAX)? {
                None if !grammar.language.parsing.repairs.is_empty() => {
                    pattern.parse_in_contexts(Parser::default(), syntax.contexts, MAX_REPAIRED_CHOICES)?
                }
                parse => parse,
            };
        if pattern.is_parsed() {
            pattern.alternative_parses.resize_with(syntax.alternative_parses.len(), OnceLock::new);
        } else if !pattern.has_literal_code() {
            return Err(PatternError::Syntax);
        }
        pattern.is_unnamed_call = pattern.is_call() && !pattern.has_word_or_operator();
        Ok(pattern)
    }

    pub(crate) fn has_literal_code(&self) -> bool {
        self.text.iter_literal_segments().any(|segment| !segment.trim().is_empty())
    }

    fn is_call(&self) -> bool {
        let roots = self.primary_parse.as_ref().map(|parse| &parse.roots[..]);
        matches!(roots, Some([PatternNode { kind: PatternKind::Node { kind, .. }, .. }])
            if self.grammar.rules.get_flags(*kind) & RuleGroup::Call.bit() != 0)
    }

    fn has_word_or_operator(&self) -> bool {
        let is_operator = |text: &str| text.bytes().all(|byte| b"+-*/%&|^<>=!".contains(&byte));
        self.collect_required_tokens().iter().any(|token| token.text.contains(is_word_char) || is_operator(token.text))
    }

    fn may_parse_as(&self, alternative: &AlternativeKind) -> bool {
        let (code, name) = (&self.text.code, self.grammar.kinds.get_name(alternative.kind));
        let is_unlike_call = self.grammar.language.patterns.call_like_kinds.is_some_and(|kinds| !kinds.contains(&name));
        !(is_unlike_call && self.is_call() && code.ends_with(')'))
            && alternative.required_tokens.is_none_or(|tokens| tokens.split(' ').any(|token| code.contains(token)))
    }

    /// Returns the parse in the alternative context `index`, if it has one of that context's kinds and differs from the
    /// primary parse.
    pub(crate) fn get_alternative_parse(&self, index: usize) -> Option<&Parse> {
        let compute_parse = || {
            // A parse that fails is slow, because the parser recovers from each error.
            self.roles.alternative_kinds.iter().find(|kind| kind.context_index == index && self.may_parse_as(kind))?;
            let (before, after, _) = self.grammar.language.patterns.alternative_parses[index];
            let parse =
                self.parse_in_contexts(Parser::default().without_repairs(), &[(before, after)], usize::MAX).ok()??;
            let [root] = &parse.roots[..] else { return None };
            let has_field = |field| root.children().iter().any(|child: &PatternNode| child.field == Some(field));
            let has_expected_kind = self.roles.alternative_kinds.iter().any(|expected| {
                expected.context_index == index
                    && root.kind_id() == Some(expected.kind)
                    && expected.required_field.is_none_or(has_field)
            });
            let format_tree = |parse: &Parse| parse.format_tree(self.grammar, &self.text);
            (has_expected_kind && format_tree(&parse) != format_tree(self.primary_parse.as_ref()?)).then_some(parse)
        };
        self.alternative_parses.get(index)?.get_or_init(compute_parse).as_ref()
    }

    /// Tries the first `choice_count` choices of substitutions in each of `contexts`.
    fn parse_in_contexts(
        &self,
        mut parser: Parser,
        contexts: &[Context],
        choice_count: usize,
    ) -> Result<Option<Parse>, PatternError> {
        let syntax = &self.grammar.language.patterns;
        for mut substitutions in
            enumerate_substitutions(&self.text, syntax.placeholder_suffix).into_iter().take(choice_count)
        {
            for (placeholder, context) in syntax.placeholders.iter().flat_map(|p| contexts.iter().map(move |c| (p, *c)))
            {
                let mut try_parse = |substitutions: &[Substitution]| {
                    self.parse_candidate(
                        &mut parser,
                        &CandidateSource::new(&self.text, substitutions, placeholder, context),
                    )
                };
                let Some(mut parse) = try_parse(&substitutions)? else { continue };
                // A gap at the edge of a list without brackets, as in `throws $$$, E`, is outside the list's node. So
                // use an identifier wherever one is valid.
                for (index, occurrence) in self.text.occurrences.iter().enumerate() {
                    if substitutions[index] == Substitution::Gap && may_be_at_list_edge(&self.text, occurrence) {
                        substitutions[index] = Substitution::IDENTIFIER;
                        match try_parse(&substitutions)? {
                            Some(better_parse) => parse = better_parse,
                            None => substitutions[index] = Substitution::Gap,
                        }
                    }
                }
                return Ok(Some(parse));
            }
        }
        Ok(None)
    }

    fn parse_candidate(&self, parser: &mut Parser, candidate: &CandidateSource) -> Result<Option<Parse>, PatternError> {
        let source = candidate.text.as_bytes();
        let Ok(tree) = parser.parse(self.grammar, source, ParseMode::Full, None) else { return Ok(None) };
        let is_excluded = |node| self.grammar.rules.find_first_match(RuleGroup::NoPattern, node, source).is_some();
        if tree.has_errors() || tree.root().descendants().any(is_excluded) {
            return Ok(None);
        }
        builder::build_parse(&self.text, self.roles, candidate, tree.root())
    }
}
