//! The result of extraction.

use super::visibility::Visibility;
use crate::html::NodeIndex;

pub struct Selection {
    /// The subtrees to render, in document order. They do not overlap.
    pub roots: Vec<NodeIndex>,
    /// For each node, whether to skip its subtree.
    pub omitted: Vec<bool>,
}

impl Selection {
    /// Selects `roots` and their visible descendants.
    pub fn from_roots(roots: Vec<NodeIndex>, visibility: &[Visibility]) -> Self {
        let mut omitted: Vec<bool> = visibility.iter().map(|&value| value != Visibility::Visible).collect();
        for &root in &roots {
            omitted[root] = false;
        }
        Self { roots, omitted }
    }
}
