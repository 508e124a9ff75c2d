//! A monotone formula over literals, which holds wherever a rule matches.

use serde::{Deserialize, Serialize};

/// Shorter literals occur nearly everywhere.
const MIN_LITERAL_BYTES: usize = 2;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Literal {
    pub text: Vec<u8>,
    /// Whether ASCII letters match in either case.
    pub ignores_case: bool,
    /// Whether the text is a whole token, and so not a part of a longer identifier.
    pub is_word: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Condition<L> {
    #[default]
    Always,
    /// The literal occurs in the matched node.
    InNode(L),
    InFile(L),
    All(Vec<Condition<L>>),
    Any(Vec<Condition<L>>),
}

pub(super) fn is_ascii_identifier(text: &[u8]) -> bool {
    text.first().is_some_and(|first| !first.is_ascii_digit())
        && text.iter().all(|&it| it.is_ascii_alphanumeric() || it == b'_')
}

impl Condition<Literal> {
    pub fn from_literal(literal: Literal) -> Condition<Literal> {
        if literal.text.len() < MIN_LITERAL_BYTES { Condition::Always } else { Condition::InNode(literal) }
    }
}

impl<L: Ord> Condition<L> {
    pub fn from_all(parts: impl IntoIterator<Item = Condition<L>>) -> Condition<L> {
        let mut flat_parts = Vec::new();
        for part in parts {
            match part {
                Condition::Always => {}
                Condition::All(inner) => flat_parts.extend(inner),
                part => flat_parts.push(part),
            }
        }
        if flat_parts.is_empty() { Condition::Always } else { Condition::join_parts(flat_parts, Condition::All) }
    }

    pub fn from_any(parts: impl IntoIterator<Item = Condition<L>>) -> Condition<L> {
        let mut flat_parts = Vec::new();
        for part in parts {
            match part {
                Condition::Always => return Condition::Always,
                Condition::Any(inner) => flat_parts.extend(inner),
                part => flat_parts.push(part),
            }
        }
        Condition::join_parts(flat_parts, Condition::Any)
    }

    fn join_parts(mut parts: Vec<Condition<L>>, join: fn(Vec<Condition<L>>) -> Condition<L>) -> Condition<L> {
        parts.sort();
        parts.dedup();
        if parts.len() == 1 { parts.remove(0) } else { join(parts) }
    }

    /// Returns the condition for another node in the same file.
    pub fn widen_to_file(self) -> Condition<L> {
        match self {
            Condition::InNode(literal) => Condition::InFile(literal),
            Condition::All(parts) => Condition::from_all(parts.into_iter().map(Condition::widen_to_file)),
            Condition::Any(parts) => Condition::from_any(parts.into_iter().map(Condition::widen_to_file)),
            condition => condition,
        }
    }

    pub fn map_literals<M>(&self, convert: &mut impl FnMut(&L) -> M) -> Condition<M> {
        match self {
            Condition::Always => Condition::Always,
            Condition::InNode(literal) => Condition::InNode(convert(literal)),
            Condition::InFile(literal) => Condition::InFile(convert(literal)),
            Condition::All(parts) => Condition::All(parts.iter().map(|part| part.map_literals(convert)).collect()),
            Condition::Any(parts) => Condition::Any(parts.iter().map(|part| part.map_literals(convert)).collect()),
        }
    }
}
