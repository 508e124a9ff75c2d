//! Matches one rule at one node. Recursion depth is bounded by the rule's depth, not the tree's.

use crate::byte_regex::compile_byte_regex;
use crate::rules::{
    CaptureName, CaptureRole, Mark, MarkSettings, NodeMatcher, Predicate, QueryPattern, Rule, RuleGroup, Rules,
    TextMatcher,
};
use crate::tree::{Node, NodeId, Tree};

#[derive(Clone, Copy)]
pub struct Captures<'t> {
    tree: &'t Tree,
    /// Bit mask of the entries of `nodes` that are set, indexed by `CaptureName`.
    filled_mask: u32,
    nodes: [NodeId; CaptureName::COUNT],
}

/// Callback invoked for each partial match. Returns `true` to stop backtracking.
type Continuation<'a, 't> = &'a mut dyn FnMut(&mut Captures<'t>) -> bool;

impl<'t> Captures<'t> {
    #[inline]
    pub fn get(&self, capture_name: CaptureName) -> Option<Node<'t>> {
        (self.filled_mask & 1 << capture_name as u32 != 0).then(|| self.tree.node(self.nodes[capture_name as usize]))
    }

    fn record_node(&mut self, mut capture_mask: u32, node: Node<'t>) {
        self.filled_mask |= capture_mask;
        while capture_mask != 0 {
            self.nodes[capture_mask.trailing_zeros() as usize] = node.id();
            capture_mask &= capture_mask - 1;
        }
    }
}

impl Rules {
    /// Calls `on_match` for every match of every rule of `group` at `node`.
    pub fn for_each_match<'r, 't>(
        &'r self,
        group: RuleGroup,
        node: Node<'t>,
        source: &[u8],
        mut on_match: impl FnMut(&'r Rule, &Captures<'t>),
    ) {
        for rule in self.iter_group_rules(node.kind_id(), group) {
            rule.find_match(node, source, &mut |captures| {
                on_match(rule, captures);
                false
            });
        }
    }

    /// Passes the subject and settings of each match of a `mark` rule rooted at `root` to `accept`, and returns the
    /// settings of the first match that is accepted.
    #[inline]
    pub(crate) fn find_mark_match<'t>(
        &self,
        mark: Mark,
        root: Node<'t>,
        source: &[u8],
        mut accept: impl FnMut(Node<'t>, &MarkSettings) -> bool,
    ) -> Option<&MarkSettings> {
        if !self.has_mark_rules(root.kind_id(), mark) {
            return None;
        }
        let is_accepted = |rule: &&Rule| {
            let mut accept_captures = |captures: &Captures<'t>| {
                captures.get(CaptureName::Subject).is_some_and(|subject| accept(subject, &rule.settings.mark))
            };
            rule.role == CaptureRole::Mark(mark) && rule.find_match(root, source, &mut accept_captures).is_some()
        };
        self.iter_group_rules(root.kind_id(), RuleGroup::Mark).find(is_accepted).map(|rule| &rule.settings.mark)
    }

    /// Returns the first match of a rule of `group` at `node`.
    pub fn find_first_match<'t>(
        &self,
        group: RuleGroup,
        node: Node<'t>,
        source: &[u8],
    ) -> Option<(&Rule, Captures<'t>)> {
        self.iter_group_rules(node.kind_id(), group)
            .find_map(|rule| Some((rule, rule.find_match(node, source, &mut |_| true)?)))
    }
}

impl Rule {
    /// Passes each match of the rule at `node` to `accept`, and returns the first match that is accepted.
    fn find_match<'t>(
        &self,
        node: Node<'t>,
        source: &[u8],
        accept: &mut dyn FnMut(&Captures<'t>) -> bool,
    ) -> Option<Captures<'t>> {
        let mut captures = Captures { tree: node.tree(), filled_mask: 0, nodes: [0; CaptureName::COUNT] };
        let mut continuation = |captures: &mut Captures<'t>| {
            captures.get(CaptureName::Subject).is_some()
                && self.predicates.iter().all(|predicate| predicate.evaluate_predicate(captures, source))
                && accept(captures)
        };
        match_pattern(&self.pattern, node, &mut captures, &mut continuation).then_some(captures)
    }
}

/// Fast pre-check for [`match_pattern`]: compares only the field and the kind of `node`.
fn may_match(pattern: &QueryPattern, node: Node<'_>) -> bool {
    (pattern.field_id == 0 || pattern.field_id == node.field_id())
        && match pattern.matcher {
            NodeMatcher::Node { kind: Some(kind), .. } => kind == node.kind_id(),
            NodeMatcher::Node { kind: None, .. } => node.is_named() && !node.is_trivia() && !node.is_error(),
            _ => !node.is_trivia(),
        }
}

fn match_pattern<'t>(
    pattern: &QueryPattern,
    node: Node<'t>,
    captures: &mut Captures<'t>,
    continuation: Continuation<'_, 't>,
) -> bool {
    if !may_match(pattern, node) {
        return false;
    }
    let saved_mask = captures.filled_mask;
    captures.record_node(pattern.capture_mask, node);
    let stopped = match &pattern.matcher {
        NodeMatcher::Any => continuation(captures),
        NodeMatcher::Alternatives(patterns) => {
            patterns.iter().any(|pattern| match_pattern(pattern, node, captures, continuation))
        }
        NodeMatcher::Node { children, absent_fields, anchored_end, .. } => {
            absent_fields.iter().all(|&field_id| node.children().all(|child| child.field_id() != field_id))
                && match_siblings(children, *anchored_end, node.first_child(), captures, continuation)
        }
    };
    if !stopped {
        captures.filled_mask = saved_mask;
    }
    stopped
}

fn match_siblings<'t>(
    patterns: &[QueryPattern],
    anchored_end: bool,
    first_node: Option<Node<'t>>,
    captures: &mut Captures<'t>,
    continuation: Continuation<'_, 't>,
) -> bool {
    let mut siblings = std::iter::successors(first_node, |node| node.next_sibling());
    let is_significant = |node: Node<'_>| node.is_named() && !node.is_trivia();
    let Some((pattern, remaining_patterns)) = patterns.split_first() else {
        return !(anchored_end && siblings.any(is_significant)) && continuation(captures);
    };
    let mut has_matched = false;
    for node in siblings {
        let mut match_remaining = |captures: &mut Captures<'t>| {
            has_matched = true;
            match_siblings(remaining_patterns, anchored_end, node.next_sibling(), captures, continuation)
        };
        if may_match(pattern, node) && match_pattern(pattern, node, captures, &mut match_remaining) {
            return true;
        }
        if pattern.anchored && is_significant(node) {
            break;
        }
    }
    pattern.optional
        && !has_matched
        && match_siblings(remaining_patterns, anchored_end, first_node, captures, continuation)
}

impl Predicate {
    fn evaluate_predicate(&self, captures: &Captures<'_>, source: &[u8]) -> bool {
        let Some(text) = captures.get(self.capture_name).map(|node| node.text(source)) else { return true };
        let is_match = match &self.matcher {
            TextMatcher::OneOf(values) => values.iter().any(|value| value.as_bytes() == text),
            TextMatcher::Regex(regex_source, regex) => {
                regex.get_or_init(|| compile_byte_regex(regex_source)).is_match(text)
            }
            TextMatcher::UpperCase => {
                text.iter().any(u8::is_ascii_uppercase) && !text.iter().any(u8::is_ascii_lowercase)
            }
        };
        is_match != self.negated
    }
}
