//! Code patterns with metavariables. `compile` parses a pattern for one language; `matcher` searches trees for it.
//!
//! A node matches if it has the structure of one of the pattern's parses. A fragment does not always parse as it does
//! in its real context, so a node also matches if it has the pattern's tokens.

mod candidates;
mod compile;
mod matcher;
mod nodes;
mod parse;
mod roles;
mod text;
mod variables;

use std::fmt;
use std::sync::OnceLock;

use ast_find_grammars::{BodyStyle, NodeRole};
use ast_find_source::is_word_char;
use ast_find_syntax::Grammar;
pub use matcher::{Constraint, MatchError, MatchOptions, PatternMatch, StepBudget};
use parse::{Parse, PatternKind, PatternNode};
use roles::RoleTable;
use text::PatternText;
pub use text::dedent;
pub use variables::{MetavariableOccurrence, collect_metavariable_names, find_metavariables};

/// Maximum pattern length in bytes. Bounds the matcher's recursion depth.
pub const MAX_PATTERN_BYTES: usize = 4096;

/// A pattern compiled for one language.
pub struct Pattern {
    grammar: &'static Grammar,
    roles: &'static RoleTable,
    text: PatternText,
    /// The parse in the first context that accepts the pattern, if any does.
    primary_parse: Option<Parse>,
    /// Parses of the same text as other node kinds, indexed like `PatternSyntax::alternative_parses`. Each is computed
    /// when a tree first has a node that it could match.
    alternative_parses: Vec<OnceLock<Option<Parse>>>,
    /// Whether the pattern is a call that has no word or operator.
    is_unnamed_call: bool,
}

/// A token that every match contains.
pub struct RequiredToken<'p> {
    pub text: &'p str,
    /// Whether the token is an identifier, which must match at word boundaries.
    pub is_name: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PatternError {
    #[error("the pattern is longer than the limit of {MAX_PATTERN_BYTES} bytes")]
    TooLong,
    #[error("the pattern contains no code")]
    Empty,
    #[error("the pattern does not parse")]
    Syntax,
    /// Reported by callers when [`Pattern::is_ambiguous`] returns true.
    #[error("the pattern is only plain text")]
    Ambiguous,
}

impl Pattern {
    /// The metavariable names without dollar signs, in order of first occurrence.
    pub fn variables(&self) -> impl Iterator<Item = &str> {
        self.text.variables.iter().map(String::as_str)
    }

    /// Returns whether the pattern parses on its own. If it does not, it matches only nodes that have its tokens.
    pub fn is_parsed(&self) -> bool {
        self.primary_parse.is_some()
    }

    /// Whether a match can depend on the contents of a body in which none of the pattern's tokens occurs as code.
    pub fn depends_on_bodies(&self) -> bool {
        let (Some(parse), Some(rules)) = (&self.primary_parse, &self.grammar.language.parsing.lexical_rules) else {
            return true;
        };
        let code = &self.text.code;
        let has_body = match rules.bodies {
            BodyStyle::Indented { .. } => parse.has_body || code.contains('\n'),
            _ => code.contains('{'),
        };
        let has_docstring = rules.quotes.iter().any(|quote| quote.is_plain_text && code.contains(quote.open));
        has_body || has_docstring || parse.roots.len() > 1 || self.text.repeated_variables != 0
    }

    /// Returns whether all root nodes have kinds that almost any text parses as in the pattern's language.
    pub fn is_ambiguous(&self) -> bool {
        let (ambiguous_kinds, kinds) = (self.grammar.language.patterns.ambiguous_kinds, &self.grammar.kinds);
        let is_accessor = |node: &PatternNode| node.is_token(".") || node.is_token("[");
        let is_ambiguous = |root: &PatternNode| match root.kind_id() {
            // `a.b` is ambiguous, but `.b` is not.
            Some(kind) => {
                !root.children().first().is_some_and(is_accessor) && ambiguous_kinds.contains(&kinds.get_name(kind))
            }
            None => !ambiguous_kinds.is_empty(),
        };
        self.primary_parse.as_ref().is_some_and(|parse| parse.roots.iter().all(is_ambiguous))
    }

    pub fn collect_required_tokens(&self) -> Vec<RequiredToken<'_>> {
        let Some(parse) = &self.primary_parse else {
            let words = self.text.iter_literal_segments().flat_map(|segment| segment.split(|c| !is_word_char(c)));
            return words.filter(|text| !text.is_empty()).map(|text| RequiredToken { text, is_name: false }).collect();
        };
        let mut tokens = Vec::new();
        for (_, node) in parse.flatten_nodes() {
            let PatternKind::Token { text, is_name, .. } = &node.kind else { continue };
            // A metavariable in the text of a string can also match an interpolation.
            let mut start = 0;
            let builtin_variables = self.grammar.language.patterns.builtin_variables;
            for occurrence in find_metavariables(text).iter().filter(|found| !builtin_variables.contains(&found.name)) {
                tokens.push(RequiredToken { text: &text[start..occurrence.range.start], is_name: false });
                start = occurrence.range.end;
            }
            tokens.push(RequiredToken { text: &text[start..], is_name: *is_name && start == 0 });
        }
        let may_omit_parentheses = self.roles.has_conditional_selectors(NodeRole::OptionalArguments);
        tokens.retain(|token| !(token.text.is_empty() || (may_omit_parentheses && matches!(token.text, "(" | ")"))));
        tokens
    }

    /// Returns the node kinds that the pattern parses as. Empty for a single name or metavariable, and for a sequence.
    pub fn collect_root_kinds(&self) -> Vec<&'static str> {
        let find_root_kind = |parse: &Parse| match parse.roots[..] {
            [PatternNode { kind: PatternKind::Node { kind, .. }, .. }] => Some(self.grammar.kinds.get_name(kind)),
            _ => None,
        };
        self.iter_parses().filter_map(find_root_kind).collect()
    }

    fn iter_parses(&self) -> impl Iterator<Item = &Parse> {
        let alternatives = (0..self.alternative_parses.len()).filter_map(|index| self.get_alternative_parse(index));
        self.primary_parse.iter().chain(alternatives)
    }
}

impl fmt::Display for Pattern {
    /// Formats the tree of each parse with one node per line.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let trees: Vec<_> = self.iter_parses().map(|parse| parse.format_tree(self.grammar, &self.text)).collect();
        if trees.is_empty() {
            return writeln!(formatter, "tokens {:?}", self.text.code);
        }
        formatter.write_str(&trees.join("or\n"))
    }
}
