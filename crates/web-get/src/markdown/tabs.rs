//! Matches the tabs of a tab list to their panels, so that each panel can be rendered with its label.

use rustc_hash::FxHashMap;

use crate::html::{NodeIndex, Tree};

/// Maximum number of ancestors between a tab list and the element that also contains its panels.
const MAX_WRAPPERS: usize = 4;
/// Maximum distance in nodes from a tab list to its first panel.
const MAX_DISTANCE: usize = 64;

pub enum TabRole {
    TabList,
    /// A panel, with the label of its tab.
    Panel(String),
}

/// Finds the tab lists that have as many panels as tabs, and their panels.
pub fn find_tabs(tree: &Tree) -> FxHashMap<NodeIndex, TabRole> {
    let mut parts = FxHashMap::default();
    let mut next_index = 0;
    for tab_list in tree.indices() {
        let found = || match_aria_tabs(tree, tab_list).or_else(|| match_label_tabs(tree, tab_list));
        let Some((tabs, panels)) = (tab_list >= next_index).then(found).flatten() else { continue };
        next_index = tree[tab_list].end;
        let names: Vec<String> = tabs.iter().map(|&tab| tree.collect_text(tab, |_| false)).collect();
        if tabs.len() == panels.len() && !names.is_empty() && !names.contains(&String::new()) {
            parts.insert(tab_list, TabRole::TabList);
            parts.extend(panels.into_iter().zip(names.into_iter().map(TabRole::Panel)));
        }
    }
    parts
}

fn match_aria_tabs(tree: &Tree, tab_list: NodeIndex) -> Option<(Vec<NodeIndex>, Vec<NodeIndex>)> {
    let has_role = |id: NodeIndex, role| tree[id].has_attr_token("role", role);
    if !has_role(tab_list, "tablist") {
        return None;
    }
    let search_limit = tree[tree.ancestors(tab_list).take(MAX_WRAPPERS).last()?].end;
    let first = (tree[tab_list].end..search_limit).take(MAX_DISTANCE).find(|&id| has_role(id, "tabpanel"))?;
    let is_nested = |id: NodeIndex| id != tab_list && has_role(tree[id].parent, "tab");
    let tabs: Vec<NodeIndex> = tree.walk(tab_list, is_nested).filter(|&id| has_role(id, "tab")).collect();
    let end = tree[tree[first].parent].end;
    let siblings = std::iter::successors(Some(first), |&id| Some(tree[id].end).filter(|&next| next < end));
    let siblings = siblings.take(MAX_DISTANCE * 2).take_while(|&id| !has_role(id, "tablist"));
    let panels = siblings.filter(|&id| has_role(id, "tabpanel")).collect();
    // An accordion may have `role="tablist"`, but contains its panels.
    (!tree.subtree(tab_list).any(|id| has_role(id, "tabpanel"))).then_some((tabs, panels))
}

/// Matches CSS-only tabs: a list of labels for radio buttons, followed by a container of panels.
fn match_label_tabs(tree: &Tree, tab_list: NodeIndex) -> Option<(Vec<NodeIndex>, Vec<NodeIndex>)> {
    if !tree[tab_list].class.contains("tab") {
        return None;
    }
    let is_blank =
        |id: NodeIndex| tree[id].tag == "input" || (tree[id].tag.is_empty() && tree[id].text.trim().is_empty());
    let content = |parent: NodeIndex| tree.children(parent).filter(|&id| !is_blank(id));
    let tabs: Vec<NodeIndex> =
        content(tab_list).map(|id| (tree[id].tag == "label").then_some(id)).collect::<Option<_>>()?;
    let after = tree[tab_list].end..tree[tree[tab_list].parent].end;
    let panels = after.take(MAX_DISTANCE).find(|&id| !is_blank(id))?;
    Some((tabs, content(panels).collect())).filter(|(tabs, _)| !tabs.is_empty())
}
