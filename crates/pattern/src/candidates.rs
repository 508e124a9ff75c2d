//! Decides from a node's kind and text alone that a pattern cannot match it. May admit too much, never too little.

use ast_find_grammars::NodeRole;

use crate::Pattern;
use crate::matcher::has_compatible_edges;
use crate::parse::{Parse, PatternKind, PatternNode};

impl Pattern {
    /// Returns whether the pattern is several siblings. A match then starts at a node that may lack its tokens.
    pub fn is_sequence(&self) -> bool {
        self.primary_parse.as_ref().is_some_and(|parse| parse.roots.len() > 1)
    }

    /// Returns whether a match depends on code outside the matched node, other than the kinds and spans of its ancestors
    /// and siblings. Whether a name without arguments is a call depends on the declarations in the file.
    pub fn depends_on_context(&self) -> bool {
        self.is_sequence() || self.roles.has_conditional_selectors(NodeRole::OptionalArguments)
    }

    /// Returns whether a match can start at a node of `kind`, whatever its text.
    pub fn may_match_kind(&self, kind: u16) -> bool {
        self.may_match_tokens(kind)
            || self.roles.iter_alternative_contexts(kind).next().is_some()
            || self.primary_parse.as_ref().is_some_and(|parse| self.may_match_parse(parse, kind))
    }

    /// Returns whether a match can start at a node of `kind` with `text`.
    #[inline]
    pub fn may_match(&self, kind: u16, text: &[u8]) -> bool {
        let may_match_tokens = || {
            self.roles.is_role_used(NodeRole::OptionalPrefix)
                || has_compatible_edges(self.text.code.as_bytes(), text.trim_ascii(), !self.is_parsed())
        };
        self.primary_parse.as_ref().is_some_and(|parse| self.may_match_parse(parse, kind))
            || (self.may_match_tokens(kind) && may_match_tokens())
            || self.roles.iter_alternative_contexts(kind).any(|index| self.get_alternative_parse(index).is_some())
    }

    #[inline]
    fn may_match_tokens(&self, kind: u16) -> bool {
        !self.is_parsed() || self.roles.may_have_role(kind, NodeRole::Construct)
    }

    #[inline]
    fn may_match_parse(&self, parse: &Parse, kind: u16) -> bool {
        match &parse.roots[..] {
            [PatternNode { kind: PatternKind::Node { kind: expected, children, .. }, .. }] => {
                *expected == kind
                    || self.roles.equivalent_kinds.contains(&(*expected, kind))
                    || children.last().is_some_and(|last| last.is_omissible)
            }
            _ => true,
        }
    }
}
