//! Omits boilerplate at the start and end of the content, identified by position.

use super::RuleContext;
use super::hints::Hint;
use super::measure::Measures;
use crate::html::NodeIndex;

/// More text than this at either end is treated as content.
const MAX_EDGE_BYTES: usize = 400;

/// Omits non-prose before the headline, such as breadcrumbs. Prose is kept, because it may be a warning.
pub fn trim_start(page: &mut RuleContext, measures: &Measures, root: NodeIndex) {
    let Some(headline) = page.walk_kept(root).find(|&id| page.is_title(id)) else { return };
    let mut before = find_outermost(page, root, |id| page.tree[id].end <= headline);
    before.retain(|&id| measures[id].prose * 2 <= measures[id].text);
    omit_if_short(page, measures, root, &before);
}

/// Omits short text after the last footer or feedback form, such as credits and licenses.
pub fn trim_end(page: &mut RuleContext, measures: &Measures, root: NodeIndex) {
    let tree = page.tree;
    let Some(last_heading) = page.walk_kept(root).filter(|&id| tree[id].heading_level().is_some()).last() else {
        return;
    };
    let is_footer = |&id: &NodeIndex| page.hints[id] == Hint::Footer && page.omitted[id] && tree[id].is_block;
    let Some(footer) = (last_heading..tree[root].end).rfind(is_footer) else { return };
    // Ignore the footer of a small component, such as a card or an example.
    let footer_scope = tree
        .ancestors(footer)
        .find(|&ancestor| page.walk_kept(ancestor).any(|id| id < footer && measures[id].own_prose > 0));
    if footer_scope.is_none_or(|ancestor| measures[ancestor].text * 2 < measures[root].text) {
        return;
    }
    let after = find_outermost(page, root, |id| id > footer);
    omit_if_short(page, measures, root, &after);
}

/// Omits trailing headings whose content was omitted, such as "Related stories".
pub fn trim_trailing_headings(page: &mut RuleContext, root: NodeIndex) {
    let tree = page.tree;
    let texts: Vec<NodeIndex> = page.walk_kept(root).filter(|&id| !tree[id].text.trim().is_empty()).collect();
    let heading = |&text: &NodeIndex| {
        tree.ancestors(text)
            .take_while(|&ancestor| ancestor > root)
            .find(|&ancestor| tree[ancestor].heading_level().is_some())
    };
    for id in texts.iter().rev().map_while(heading) {
        page.omitted[id] = true;
    }
}

fn find_outermost(page: &RuleContext, root: NodeIndex, is_match: impl Fn(NodeIndex) -> bool) -> Vec<NodeIndex> {
    page.walk_kept(root).filter(|&id| id != root && is_match(id) && !is_match(page.tree[id].parent)).collect()
}

fn omit_if_short(page: &mut RuleContext, measures: &Measures, root: NodeIndex, edge: &[NodeIndex]) {
    let text: usize = edge.iter().map(|&id| measures[id].text).sum();
    let is_content = |&id: &NodeIndex| measures[id].code > 0;
    if text < MAX_EDGE_BYTES && text * 3 < measures[root].text && !edge.iter().any(is_content) {
        for &id in edge {
            page.omitted[id] = true;
        }
    }
}
