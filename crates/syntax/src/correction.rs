//! Applies the correction rules of the query files to a parsed tree.

use ast_find_source::Span;

use crate::rules::{CaptureName, CaptureRole, RuleGroup};
use crate::tree::Tree;

/// Corrects misparsed nodes and returns the sorted spans of those that cannot be corrected. Children have higher IDs
/// than their parents, so iterating in reverse hoists a prefix operator through an entire chain.
pub(crate) fn correct_tree(tree: &mut Tree, file: &[u8]) -> Vec<Span> {
    let mut misparsed = Vec::new();
    let rules = &tree.grammar.rules;
    if !rules.has_any_flag(RuleGroup::Correction.bit()) {
        return misparsed;
    }
    for mut outer in (0..tree.node_count()).rev() {
        while rules.get_flags(tree.node(outer).kind_id()) & RuleGroup::Correction.bit() != 0
            && let Some((rule, captures)) = rules.find_first_match(RuleGroup::Correction, tree.node(outer), file)
            && let Some(subject) = captures.get(CaptureName::Subject)
        {
            let edge_children = [tree.node(outer).first_child(), tree.node(outer).children().last()];
            let is_operand = edge_children.iter().flatten().any(|end| end.span() == subject.span());
            let (can_hoist, subject) = (is_operand && subject.children().nth(1).is_some(), subject.id());
            match rule.role {
                CaptureRole::MisboundOperator if can_hoist => {
                    tree.hoist_prefix(outer, subject);
                    outer = subject;
                    continue;
                }
                CaptureRole::CallSuffix => tree.merge_trailer(outer, subject),
                CaptureRole::Misparse => {
                    tree.errors.push(subject);
                    misparsed.push(tree.node(subject).span());
                }
                _ => {}
            }
            break;
        }
    }
    misparsed.sort_unstable();
    misparsed
}
