//! Regex substitutions that turn valid code into code that a grammar parses correctly.

/// A substitution in the parser input. The resulting tree has the offsets of the original text.
pub struct Repair {
    /// A regex over bytes, with Unicode disabled.
    pub regex: &'static str,
    /// One action per capture group of `regex`, in order. A group that does not participate in a match is skipped.
    pub actions: &'static [RepairAction],
    /// Literals of which every match contains one, or none. A text without them does not pay for compiling `regex`.
    pub literals: &'static [&'static str],
}

/// The edit applied to a capture group. Line breaks in the group are preserved unless new text overwrites them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RepairAction {
    /// Overwrites the group with spaces.
    Blank,
    /// Overwrites the group with underscores, which parse as an identifier.
    Identifier,
    /// Overwrites the group with a `/* */` comment, which unlike spaces does not prevent patterns from matching the
    /// surrounding code. A group of fewer than four bytes is overwritten with spaces.
    Comment,
    /// Overwrites the start of the group with this text, and the remainder with spaces.
    Overwrite(&'static str),
    /// Inserts this text before the group.
    Insert(&'static str),
}

impl Repair {
    pub(crate) const fn new(regex: &'static str, actions: &'static [RepairAction]) -> Repair {
        Repair { regex, actions, literals: &[] }
    }

    pub(crate) const fn with_literals(self, literals: &'static [&'static str]) -> Repair {
        Repair { literals, ..self }
    }
}
