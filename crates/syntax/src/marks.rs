//! Node properties defined by the query files, used when rewriting code.

use crate::Node;
use crate::rules::{CaptureName, KindFlag, Mark, MarkSettings, RuleGroup};

impl<'t> Node<'t> {
    /// Calls `on_match` with each node (`self` or a descendant) to which a rule rooted at `self` assigns `mark`.
    #[inline]
    pub fn for_each_marked_node(self, mark: Mark, source: &[u8], mut on_match: impl FnMut(Node<'t>, &MarkSettings)) {
        self.tree().grammar.rules.find_mark_match(mark, self, source, |subject, settings| {
            on_match(subject, settings);
            false
        });
    }

    /// Returns the settings of the first rule that assigns `mark` to this node and satisfies `accept`. Rules rooted at
    /// the parent take precedence over rules rooted at this node.
    #[inline]
    pub fn find_mark(
        self,
        mark: Mark,
        source: &[u8],
        accept: impl Fn(&MarkSettings) -> bool,
    ) -> Option<&'static MarkSettings> {
        let rules = &self.tree().grammar.rules;
        let find_at =
            |root| rules.find_mark_match(mark, root, source, |subject, settings| subject == self && accept(settings));
        self.parent().and_then(find_at).or_else(|| find_at(self))
    }

    /// Returns whether a rule rooted at this node or at its parent assigns `mark` to this node.
    #[inline]
    pub fn has_mark(self, mark: Mark, source: &[u8]) -> bool {
        self.find_mark(mark, source, |_| true).is_some()
    }

    /// Returns whether this node is a case-insensitive keyword or name.
    pub fn is_case_insensitive(self) -> bool {
        let language = self.tree().grammar.language;
        let has_case_insensitive_kind = |node: Node<'_>| language.names.case_insensitive_kinds.contains(&node.kind());
        let is_keyword_or_name = || match self.first_child() {
            None => !self.is_named() || self.ancestors().take(2).any(has_case_insensitive_kind),
            Some(only_child) => only_child.span() == self.span() && has_case_insensitive_kind(self),
        };
        language.is_case_insensitive() && is_keyword_or_name()
    }

    pub fn is_decorator(self) -> bool {
        self.has_flag(KindFlag::Decorator)
    }

    /// Returns the name or declarator captured by the first definition rule that matches at this node.
    pub fn find_defined_name(self, source: &[u8]) -> Option<Node<'t>> {
        let (_, captures) = self.tree().grammar.rules.find_first_match(RuleGroup::Definition, self, source)?;
        captures.get(CaptureName::Name).or(captures.get(CaptureName::Declarator))
    }
}
