//! The structure of a page that features are computed from: blocks, their ancestors and their groups.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::blocks::{self, Block, TextStats};
use crate::extract::rules::{RuleLabel, RuleOutput};
use crate::extract::visibility::Visibility;
use crate::html::{Metadata, Node, NodeIndex, Tree};

/// The first block of an element counts as its title if it is shorter than this.
const MAX_TITLE_BYTES: u32 = 60;
/// Tags and ARIA roles that determine the purpose of a subtree. The index is the bit in `ElementInfo::regions`.
pub const REGIONS: [&[&str]; 14] = [
    &["main"],
    &["article"],
    &["nav", "navigation", "menu", "menubar", "toolbar", "search"],
    &["header", "banner"],
    &["footer", "contentinfo"],
    &["aside", "complementary"],
    &["dialog", "alertdialog", "tooltip"],
    &["form"],
    &["figure", "figcaption"],
    &["blockquote"],
    &["li", "dl"],
    &["table"],
    &["details", "tabpanel", "region"],
    &["button", "label", "tab"],
];

#[derive(Clone, Copy, Default)]
pub struct ElementInfo {
    /// Bit set of the `REGIONS` that contain the element.
    pub regions: u16,
    pub is_hidden: bool,
    /// Whether the element is in a hidden container of one block. Larger ones can be collapsed content.
    pub is_hidden_paragraph: bool,
    pub is_article_body: bool,
    pub depth: u16,
    /// The nearest ancestor that contains more blocks than this element.
    pub branch: NodeIndex,
    /// The nearest ancestor that contains the headline, or the element itself if it does.
    pub headline_ancestor: NodeIndex,
    /// The nearest ancestor that has siblings of the same kind, or the element itself if it does; otherwise 0.
    pub item: NodeIndex,
    /// The number of siblings with text that have the same tag and first class, including the element.
    pub peer_count: u32,
    /// The prose in blocks whose `branch` is this element.
    pub paragraph_bytes: u32,
    /// The index of a heading or short label that starts this element and not its parent.
    pub title_block: Option<usize>,
    /// Hash of the tag and first class.
    signature: u64,
    /// Hash of the tags from the root.
    path_hash: u64,
}

/// A partition of the blocks.
pub struct Grouping {
    /// The group index of each block.
    pub indices: Vec<usize>,
    /// For each block, the number of preceding blocks in its group.
    pub ranks: Vec<usize>,
    pub stats: Vec<TextStats>,
}

impl Grouping {
    fn from_keys(blocks: &[Block], mut compute_key: impl FnMut(&Block) -> u64) -> Self {
        let mut index_by_key = FxHashMap::default();
        let mut grouping = Self { indices: Vec::new(), ranks: Vec::new(), stats: Vec::new() };
        for block in blocks {
            let index = *index_by_key.entry(compute_key(block)).or_insert_with(|| {
                grouping.stats.push(TextStats::default());
                grouping.stats.len() - 1
            });
            grouping.ranks.push(grouping.stats[index].block_count as usize);
            grouping.stats[index].add(&block.stats);
            grouping.indices.push(index);
        }
        grouping
    }

    pub fn get_stats(&self, block_index: usize) -> &TextStats {
        &self.stats[self.indices[block_index]]
    }
}

pub struct Page<'p, 'a> {
    pub tree: &'p Tree<'a>,
    pub metadata: &'p Metadata,
    pub blocks: Vec<Block>,
    /// Indexed by block.
    pub rule_labels: Vec<RuleLabel>,
    /// See `RuleOutput::is_article`.
    pub is_article: bool,
    /// Indexed by node.
    pub stats: Vec<TextStats>,
    /// Indexed by node; set only for elements that contain a block.
    pub elements: Vec<ElementInfo>,
    /// The heading that matches the title, or else the first `<h1>`, or else 0.
    pub headline: NodeIndex,
    /// Blocks grouped by identical text.
    pub duplicates: Grouping,
    /// Blocks grouped by tag path and class, such as the same field of every product card.
    pub templates: Grouping,
    /// Blocks grouped by the preceding heading.
    pub sections: Grouping,
}

impl<'p, 'a> Page<'p, 'a> {
    pub fn new(tree: &'p Tree<'a>, metadata: &'p Metadata, visibility: &[Visibility], rules: &RuleOutput) -> Self {
        let omitted: Vec<bool> = visibility.iter().map(|&value| value == Visibility::Ignored).collect();
        let blocks = blocks::split_blocks(tree, &omitted);
        let stats = blocks::compute_subtree_stats(tree, &blocks);
        let find_first_h1 = || tree.indices().find(|&id| tree[id].tag == "h1" && stats[id].bytes > 0);
        let headline = metadata.headline.or_else(find_first_h1).unwrap_or(0);
        let mut elements = describe_elements(tree, visibility, &stats, headline);
        for block in &blocks {
            let is_only_block = stats[block.element].block_count == 1;
            let branch = if is_only_block { elements[block.element].branch } else { block.element };
            elements[branch].paragraph_bytes += block.stats.prose_bytes;
        }
        for (index, block) in blocks.iter().enumerate().filter(|(_, block)| block.stats.bytes < MAX_TITLE_BYTES) {
            let previous_node = index.checked_sub(1).map_or(0, |previous| blocks[previous].nodes.end);
            let outermost = tree.ancestors(block.nodes.start).take_while(|&id| id >= previous_node.max(1)).last();
            if let Some(id) = outermost.filter(|&id| stats[id].block_count > 1) {
                elements[id].title_block = Some(index);
            }
        }
        let duplicates = Grouping::from_keys(&blocks, |block| FxBuildHasher.hash_one(&block.text));
        let templates = Grouping::from_keys(&blocks, |block| {
            let (container, parent) = (&elements[block.container], &elements[tree[block.container].parent]);
            FxBuildHasher.hash_one((container.path_hash, container.signature, parent.signature))
        });
        let mut section_index = 0;
        let sections = Grouping::from_keys(&blocks, |block| {
            section_index += u64::from(block.stats.heading_count);
            section_index
        });
        let node_labels = rules.compute_labels(tree);
        let rule_labels = blocks.iter().map(|block| node_labels[block.nodes.start]).collect();
        Self {
            tree,
            metadata,
            rule_labels,
            is_article: rules.is_article,
            blocks,
            stats,
            elements,
            headline,
            duplicates,
            templates,
            sections,
        }
    }

    /// Iterates over the elements that contain a block, in document order.
    pub fn iterate_elements(&self) -> impl Iterator<Item = NodeIndex> {
        self.tree.walk(0, |id| self.stats[id].block_count == 0).skip(1)
    }

    /// For each node, returns the mean of `get_value(block_index)` over its subtree, weighted by block length.
    pub fn average_by_subtree(&self, get_value: impl Fn(usize) -> f32) -> Vec<f32> {
        let mut sums = vec![0.0; self.stats.len()];
        for (index, block) in self.blocks.iter().enumerate() {
            sums[block.element] += get_value(index) * block.stats.bytes as f32;
        }
        for id in self.tree.indices().skip(1).rev() {
            sums[self.tree[id].parent] += sums[id];
        }
        sums.iter().zip(&self.stats).map(|(sum, stats)| sum / stats.bytes.max(1) as f32).collect()
    }

    /// Returns the ancestors of `block` that contain progressively more blocks, padded with the document node.
    pub fn find_branches<const COUNT: usize>(&self, block: &Block) -> [NodeIndex; COUNT] {
        let mut id = block.element;
        std::array::from_fn(|level| {
            if level > 0 || self.stats[id].block_count == 1 {
                id = self.elements[id].branch;
            }
            id
        })
    }
}

fn describe_elements(
    tree: &Tree,
    visibility: &[Visibility],
    stats: &[TextStats],
    headline: NodeIndex,
) -> Vec<ElementInfo> {
    let mut elements = vec![ElementInfo::default(); stats.len()];
    let iterate_elements = || tree.walk(0, |id| stats[id].block_count == 0).skip(1);
    let mut peer_counts: FxHashMap<(NodeIndex, u64), u32> = FxHashMap::default();
    for id in iterate_elements() {
        let first_class = tree[id].classes().next().unwrap_or_default();
        // Digits usually make a class unique to one item.
        let class_prefix = first_class.split(|c: char| c.is_ascii_digit()).next();
        elements[id].signature = FxBuildHasher.hash_one((tree[id].tag, class_prefix));
        *peer_counts.entry((tree[id].parent, elements[id].signature)).or_default() += 1;
    }
    for id in iterate_elements() {
        let node = &tree[id];
        let (parent, signature) = (elements[node.parent], elements[id].signature);
        let peer_count = peer_counts[&(node.parent, signature)];
        let is_wrapped = stats[node.parent].block_count == stats[id].block_count;
        elements[id] = ElementInfo {
            regions: parent.regions | compute_region_bits(node),
            is_hidden: parent.is_hidden || visibility[id] == Visibility::Hidden,
            is_hidden_paragraph: parent.is_hidden_paragraph
                || (visibility[id] == Visibility::Hidden && stats[id].block_count == 1),
            is_article_body: parent.is_article_body || node.has_attr_token("itemprop", "articleBody"),
            depth: parent.depth + 1,
            branch: if is_wrapped { parent.branch } else { node.parent },
            headline_ancestor: if tree.subtree(id).contains(&headline) { id } else { parent.headline_ancestor },
            item: if peer_count >= 3 && stats[id].block_count > 1 { id } else { parent.item },
            peer_count: if is_wrapped { parent.peer_count } else { peer_count },
            paragraph_bytes: 0,
            title_block: None,
            signature,
            path_hash: FxBuildHasher.hash_one((parent.path_hash, node.tag)),
        };
    }
    elements
}

fn compute_region_bits(node: &Node) -> u16 {
    let role = node.attr("role").unwrap_or_default();
    let matches = REGIONS.iter().map(|names| names.contains(&node.tag) || names.contains(&role));
    matches.enumerate().map(|(bit, is_match)| u16::from(is_match) << bit).sum()
}
