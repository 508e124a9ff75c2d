//! The levels of detail of a parse.

/// The level of detail that the caller requires in the tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ParseMode {
    /// Calls, imports and definitions.
    Facts,
    /// All tokens except comments.
    Code,
    /// A full parse with all optimizations disabled.
    Full,
}
