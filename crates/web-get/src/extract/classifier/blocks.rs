//! Splits a page into text blocks, the unit of classification, and computes text statistics for each subtree.

use std::ops::Range;

use crate::extract::text;
use crate::html::{NodeIndex, Tree};

/// Consecutive text nodes that a browser renders as one paragraph, or a whole code block.
pub struct Block {
    /// The deepest element that contains all of the text.
    pub element: NodeIndex,
    /// The nearest block-level ancestor of the text.
    pub container: NodeIndex,
    /// From the first text node to the last.
    pub nodes: Range<NodeIndex>,
    /// The text nodes, joined with spaces.
    pub text: String,
    pub stats: TextStats,
    pub bold_bytes: u32,
    pub italic_bytes: u32,
}

/// Counts over a block or a subtree.
#[derive(Clone, Copy, Default)]
pub struct TextStats {
    pub bytes: u32,
    pub link_bytes: u32,
    pub prose_bytes: u32,
    pub code_bytes: u32,
    pub block_count: u32,
    pub heading_count: u32,
    pub price_count: u32,
    pub image_count: u32,
    pub control_count: u32,
}

impl TextStats {
    pub fn add(&mut self, other: &Self) {
        self.bytes += other.bytes;
        self.link_bytes += other.link_bytes;
        self.prose_bytes += other.prose_bytes;
        self.code_bytes += other.code_bytes;
        self.block_count += other.block_count;
        self.heading_count += other.heading_count;
        self.price_count += other.price_count;
        self.image_count += other.image_count;
        self.control_count += other.control_count;
    }

    pub fn link_density(&self) -> f32 {
        compute_ratio(self.link_bytes, self.bytes)
    }
}

/// Returns `part / total`, or 0 if both are 0.
pub fn compute_ratio(part: u32, total: u32) -> f32 {
    part as f32 / total.max(1) as f32
}

/// Inline formatting that a node inherits from its ancestors.
#[derive(Clone, Copy, Default)]
struct InlineState {
    container: NodeIndex,
    is_preformatted: bool,
    is_code: bool,
    is_link: bool,
    is_bold: bool,
    is_italic: bool,
}

/// Returns the blocks in document order, excluding the subtrees marked in `omitted`.
pub fn split_blocks(tree: &Tree, omitted: &[bool]) -> Vec<Block> {
    let mut states = vec![InlineState::default(); omitted.len()];
    let mut blocks: Vec<Block> = Vec::new();
    // Two line breaks end a block, as does one block-level element.
    let mut break_count = 0;
    for id in tree.walk(0, |id| omitted[id]).skip(1) {
        let node = &tree[id];
        let mut state = states[node.parent];
        let is_control = matches!(node.tag, "button" | "label") && !tree.is_mid_sentence(id);
        if (node.is_block || is_control) && !state.is_preformatted {
            state.container = id;
            break_count = 2;
        }
        match node.tag {
            "pre" => (state.is_preformatted, state.is_code) = (true, true),
            "code" => state.is_code = true,
            "a" => state.is_link |= node.attr("href").is_some(),
            "b" | "strong" => state.is_bold = true,
            "i" | "em" => state.is_italic = true,
            "br" if !state.is_code => break_count += 1,
            _ => {}
        }
        states[id] = state;
        if node.text.trim().is_empty() {
            continue;
        }
        match blocks.last_mut() {
            Some(block) if block.container == state.container && break_count < 2 => {
                block.append_text(tree, id, state);
            }
            _ => {
                let mut block = Block {
                    element: node.parent,
                    container: state.container,
                    nodes: id..id,
                    text: String::new(),
                    stats: TextStats::default(),
                    bold_bytes: 0,
                    italic_bytes: 0,
                };
                block.append_text(tree, id, state);
                blocks.push(block);
            }
        }
        break_count = 0;
    }
    for block in &mut blocks {
        block.finish(tree);
    }
    blocks
}

impl Block {
    fn append_text(&mut self, tree: &Tree, id: NodeIndex, state: InlineState) {
        let text = tree[id].text;
        let bytes = text::count_text_bytes(text) as u32;
        self.stats.bytes += bytes;
        self.stats.link_bytes += bytes * u32::from(state.is_link && !state.is_preformatted);
        self.stats.code_bytes += bytes * u32::from(state.is_code);
        self.bold_bytes += bytes * u32::from(state.is_bold);
        self.italic_bytes += bytes * u32::from(state.is_italic);
        self.text.extend([if self.text.is_empty() { "" } else { " " }, text.trim()]);
        self.nodes.end = id + 1;
        while tree[self.element].end <= id {
            self.element = tree[self.element].parent;
        }
    }

    fn finish(&mut self, tree: &Tree) {
        let container = &tree[self.container];
        let is_heading = container.heading_level().is_some();
        let (text_bytes, link_bytes) = (self.stats.bytes as usize, self.stats.link_bytes as usize);
        let is_prose = !is_heading && text::is_prose(text_bytes, link_bytes, text::ends_sentence(&self.text));
        if is_prose || container.tag == "pre" {
            self.stats.prose_bytes = self.stats.bytes - self.stats.link_bytes;
        }
        self.stats.block_count = 1;
        self.stats.heading_count = is_heading.into();
        self.stats.price_count = (!is_prose && self.text.contains(['$', '€', '£', '¥', '₹'])).into();
    }
}

/// Returns the statistics of each node's subtree.
pub fn compute_subtree_stats(tree: &Tree, blocks: &[Block]) -> Vec<TextStats> {
    let mut stats = vec![TextStats::default(); tree.indices().len()];
    for block in blocks {
        stats[block.element].add(&block.stats);
    }
    for id in tree.indices().skip(1).rev() {
        let node = &tree[id];
        stats[id].image_count += u32::from(node.tag == "img");
        stats[id].control_count += u32::from(matches!(node.tag, "input" | "button" | "select" | "textarea"));
        let subtree_stats = stats[id];
        stats[node.parent].add(&subtree_stats);
    }
    stats
}
