//! A tree exactly as tree-sitter produces it, which is what ast-grep's rules describe.

use crate::arena::ArenaTree;
use crate::source_map::SourceMap;
use crate::{Grammar, ParseError, ParseMode, Parser, Tree};

/// A tree without folds, repairs or corrections.
pub struct UnrepairedTree {
    pub(crate) grammar: &'static Grammar,
    pub(crate) tree: ArenaTree,
}

impl UnrepairedTree {
    pub fn root_node(&self) -> tree_sitter::Node<'_> {
        self.tree.root_node()
    }

    /// Converts the tree of `file`. Parses `file` again only if its language has a separate grammar for rules.
    pub fn to_flat_tree(&self, parser: &mut Parser, file: &[u8]) -> Result<Tree, ParseError> {
        if self.grammar.language.parsing.rule_grammar.is_some() {
            return parser.parse(self.grammar, file, ParseMode::Facts, None);
        }
        let mut tree = Tree::new(self.grammar);
        tree.append_subtree(self.root_node(), file, SourceMap::default());
        Ok(tree)
    }
}
