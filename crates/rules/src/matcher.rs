//! Runs the candidate rules of a file in one traversal of each tree.

use ast_find_syntax::{ParseError, Parser, UnrepairedTree};
use ast_grep_core::Matcher;
use ast_grep_core::matcher::MatcherExt;
use serde::{Deserialize, Serialize};

use crate::compile::CompiledRule;
use crate::document::{RuleRoot, RuleText};
use crate::language::RuleLanguage;
use crate::prefilter::{Candidates, Condition, has_offset_in};
use crate::rule_match::RuleMatch;
use crate::rule_set::RuleSet;
use crate::suppression::Suppression;

/// Sets [`RuleMatch::scope`] for the matches in one tree.
pub type ScopeAssigner<'a> = dyn Fn(&mut Parser, &UnrepairedTree, &mut [RuleMatch]) + 'a;

/// The matches in a file, including those that are suppressed, and its suppression comments.
#[derive(Default, Serialize, Deserialize)]
#[expect(missing_docs)]
pub struct FileResults {
    pub matches: Vec<RuleMatch>,
    pub suppressions: Vec<Suppression>,
}

/// A candidate rule during a traversal.
struct ActiveRule<'a> {
    hash: u64,
    compiled: &'a CompiledRule,
    condition: &'a Condition<usize>,
    anchors: Option<OffsetCursor>,
}

/// Sorted offsets, which are tested against nodes in preorder.
struct OffsetCursor {
    offsets: Vec<u32>,
    next_index: usize,
}

impl OffsetCursor {
    fn new(mut offsets: Vec<u32>) -> OffsetCursor {
        offsets.sort_unstable();
        offsets.push(u32::MAX);
        OffsetCursor { offsets, next_index: 0 }
    }

    /// Returns the first offset that is at least `start`, which must not decrease between calls.
    fn seek_offset(&mut self, start: u32) -> u32 {
        while self.offsets[self.next_index] < start {
            self.next_index += 1;
        }
        self.offsets[self.next_index]
    }
}

impl RuleSet {
    /// Parses `text`, a file in `language`, and the code embedded in it, and runs `candidates`.
    pub fn match_file(
        &self,
        parser: &mut Parser,
        (language, text): (RuleLanguage, &RuleText),
        candidates: &Candidates<'_>,
        assign_scopes: &ScopeAssigner<'_>,
    ) -> Result<FileResults, ParseError> {
        let (mut results, marker_offsets) = (FileResults::default(), candidates.collect_marker_offsets());
        let mut match_root = |parser: &mut Parser, root: &RuleRoot, unit: u32| {
            let first_index = results.matches.len();
            self.match_tree(root, unit, candidates, &marker_offsets, &mut results);
            if results.matches.len() > first_index {
                assign_scopes(parser, &root.root().get_doc().tree, &mut results.matches[first_index..]);
            }
        };
        let root = text.parse(parser, language, None)?;
        match_root(parser, &root, 0);
        let embedded_code = self.config().injections.find_embedded_code(&root);
        drop(root);
        for ((language, range), unit) in embedded_code.into_iter().zip(1..) {
            let offsets = range.start_byte as u32..range.end_byte as u32;
            let may_match = |&(index, condition): &(usize, _)| {
                self.rules()[index].find_syntax_language() == Some(language)
                    && candidates.is_satisfied(condition, &offsets)
            };
            if has_offset_in(&marker_offsets, &offsets) || candidates.rules.iter().any(may_match) {
                let root = text.parse(parser, language, Some(range))?;
                match_root(parser, &root, unit);
            }
        }
        Ok(results)
    }

    fn match_tree(
        &self,
        root: &RuleRoot,
        unit: u32,
        candidates: &Candidates<'_>,
        marker_offsets: &[u32],
        results: &mut FileResults,
    ) {
        let root_node = root.root().get_inner_node();
        // The kind of an `ERROR` node is outside the range of the others.
        let max_kind = root_node.language().node_kind_count();
        let (mut rules, mut rules_by_kind) = (Vec::new(), vec![Vec::new(); max_kind + 1]);
        for &(index, condition) in &candidates.rules {
            let rule = &self.rules()[index];
            if rule.find_syntax_language() == Some(*root.lang()) {
                let compiled = self.load_matcher(index);
                for kind in compiled.matcher.potential_kinds().iter().flatten() {
                    rules_by_kind[kind.min(max_kind)].push(rules.len());
                }
                let anchors = candidates.collect_anchors(condition).map(OffsetCursor::new);
                rules.push(ActiveRule { hash: rule.hash, compiled, condition, anchors });
            }
        }
        // If every rule has anchors, a subtree without one is skipped.
        let anchor_lists: Option<Vec<&[u32]>> =
            rules.iter().map(|rule| Some(&rule.anchors.as_ref()?.offsets[..])).collect();
        let mut all_anchors = anchor_lists.map(|lists| OffsetCursor::new([&lists.concat(), marker_offsets].concat()));
        let (mut markers, mut cursor) = (OffsetCursor::new(marker_offsets.to_vec()), root_node.walk());
        loop {
            let node = cursor.node();
            let range = node.start_byte() as u32..node.end_byte() as u32;
            if all_anchors.as_mut().is_none_or(|anchors| anchors.seek_offset(range.start) < range.end) {
                if markers.seek_offset(range.start) < range.end {
                    results.suppressions.extend(Suppression::from_node(&root.adopt(node), unit));
                }
                for &index in &rules_by_kind[usize::from(node.kind_id()).min(max_kind)] {
                    let rule = &mut rules[index];
                    if rule.anchors.as_mut().is_none_or(|anchors| anchors.seek_offset(range.start) < range.end)
                        && candidates.is_satisfied(rule.condition, &range)
                        && let Some(matched) = rule.compiled.matcher.match_node(root.adopt(node))
                    {
                        results.matches.push(RuleMatch {
                            rule_hash: rule.hash,
                            unit,
                            depth: cursor.depth(),
                            ..RuleMatch::new(rule.compiled, &matched)
                        });
                    }
                }
                // Counting the children is cheaper than a cursor step that fails.
                if node.child_count() > 0 && cursor.goto_first_child() {
                    continue;
                }
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return;
                }
            }
        }
    }

    /// Returns the first match in `code` of the `rule:` at `index`. Disregards suppressions, as ast-grep's tests do.
    pub fn find_first_match(
        &self,
        parser: &mut Parser,
        index: usize,
        code: &str,
    ) -> Result<Option<RuleMatch>, ParseError> {
        let compiled = self.load_matcher(index);
        let root = RuleText::new(code.as_bytes()).parse(parser, compiled.language, None)?;
        Ok(root.root().find(&compiled.matcher).map(|matched| RuleMatch::new(compiled, &matched)))
    }
}
