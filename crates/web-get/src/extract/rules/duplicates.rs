//! Omits text that occurs twice in the markup but is displayed once.

use rustc_hash::FxHashSet;

use super::RuleContext;
use super::hints::Hint;
use super::measure::Measures;
use crate::html::NodeIndex;

/// Omits repeated paragraphs, as in slideshows and responsive layouts.
pub fn omit_repeated_paragraphs(page: &mut RuleContext, measures: &Measures, root: NodeIndex) {
    let is_paragraph = |&id: &NodeIndex| {
        let measure = measures[id];
        matches!(page.tree[id].tag, "div" | "figcaption")
            && measure.code == 0
            && measure.own_prose == measure.text.max(1)
    };
    let mut seen = FxHashSet::default();
    let repeated: Vec<NodeIndex> =
        page.walk_kept(root).filter(is_paragraph).filter(|&id| !seen.insert(page.collect_text(id))).collect();
    for id in repeated {
        page.omitted[id] = true;
    }
}

/// Omits the copy of a code block that exists for a copy button or a dark theme.
pub fn omit_duplicate_code_blocks(page: &mut RuleContext, root: NodeIndex) {
    let tree = page.tree;
    let is_alternate = |code_block: NodeIndex| {
        [code_block].into_iter().chain(tree.ancestors(code_block).take(2)).any(|id| {
            page.hints[id] == Hint::Hidden
                || tree[id].class.contains("dark")
                || tree[id].has_attr_token("data-theme", "dark")
        })
    };
    let in_code_block = |id: NodeIndex| id != root && tree[tree[id].parent].tag == "pre";
    let parts = tree.walk(root, |id| page.omitted[id] || in_code_block(id));
    let parts: Vec<NodeIndex> = parts.filter(|&id| tree[id].tag == "pre" || !tree[id].text.trim().is_empty()).collect();
    let adjacent_pairs = parts.windows(2).filter(|pair| pair.iter().all(|&id| tree[id].tag == "pre"));
    let alternates: Vec<NodeIndex> = adjacent_pairs
        .filter_map(|pair| {
            let alternate = [pair[1], pair[0]].into_iter().find(|&id| is_alternate(id))?;
            (page.collect_text(pair[0]) == page.collect_text(pair[1])).then_some(alternate)
        })
        .collect();
    for id in alternates {
        page.omitted[id] = true;
    }
}
