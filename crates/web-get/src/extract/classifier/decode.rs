//! Turns block probabilities into a selection that maximizes the expected F1 score and keeps structures intact.

use std::ops::Range;

use super::exclusions::is_excluded;
use super::page::Page;
use crate::extract::selection::Selection;
use crate::extract::text::count_text_bytes;
use crate::extract::visibility::Visibility;
use crate::html::{Genre, NodeIndex};

/// The cost, in bytes of content, of each switch between kept and dropped blocks.
const TRANSITION_COST: f32 = 0.5;
/// The weight of the template mean in a smoothed probability.
const TEMPLATE_WEIGHT: f32 = 0.7;
/// Shorter blocks, such as prices and labels, legitimately repeat.
const MIN_DUPLICATE_BYTES: u32 = 26;
/// A data table is kept whole if at least this share of its text is kept, and otherwise dropped.
const MIN_TABLE_SHARE: f32 = 0.4;

pub struct Prediction<'p, 'a> {
    page: &'p Page<'p, 'a>,
    /// For each block, the probability that it is main content.
    probabilities: Vec<f32>,
    is_kept: Vec<bool>,
}

impl<'p, 'a> Prediction<'p, 'a> {
    pub fn new(page: &'p Page<'p, 'a>, probabilities: Vec<f32>) -> Self {
        let mut prediction = Self { page, probabilities, is_kept: Vec::new() };
        prediction.smooth_templates();
        prediction.apply_exclusions();
        prediction.discount_duplicates();
        prediction.is_kept = prediction.find_best_path(prediction.find_threshold());
        prediction.complete_tables();
        prediction.keep_headings_and_code();
        prediction
    }

    /// Returns how much higher the expected F1 score of this prediction is than that of the rule-based selection.
    pub fn estimate_gain_over_rules(&self) -> f32 {
        self.estimate_f1(|index| self.is_kept[index]) - self.estimate_f1(|index| self.page.rule_labels[index].is_kept)
    }

    fn get_length(&self, index: usize) -> f32 {
        self.page.blocks[index].stats.bytes as f32
    }

    /// Returns the expected length of the main content in the blocks at `indices`.
    fn estimate_content(&self, indices: impl Iterator<Item = usize>) -> f32 {
        indices.map(|index| self.probabilities[index] * self.get_length(index)).sum()
    }

    fn estimate_f1(&self, is_kept: impl Fn(usize) -> bool) -> f32 {
        let all = 0..self.probabilities.len();
        let kept = || all.clone().filter(|&index| is_kept(index));
        let kept_length: f32 = kept().map(|index| self.get_length(index)).sum();
        2.0 * self.estimate_content(kept()) / (kept_length + self.estimate_content(all.clone())).max(1.0)
    }

    /// Returns the block indices in order of decreasing probability.
    fn rank_blocks(&self) -> Vec<usize> {
        let mut indices: Vec<usize> = (0..self.probabilities.len()).collect();
        indices.sort_by(|&a, &b| self.probabilities[b].total_cmp(&self.probabilities[a]));
        indices
    }

    /// Moves each probability toward the mean of its template, so that a field is classified alike in every item.
    fn smooth_templates(&mut self) {
        let templates = &self.page.templates;
        let mut content = vec![0.0; templates.stats.len()];
        for (index, &template) in templates.indices.iter().enumerate() {
            content[template] += self.probabilities[index] * self.get_length(index);
        }
        for (probability, &template) in self.probabilities.iter_mut().zip(&templates.indices) {
            let mean = content[template] / templates.stats[template].bytes as f32;
            *probability += (mean - *probability) * TEMPLATE_WEIGHT;
        }
    }

    fn apply_exclusions(&mut self) {
        for (index, probability) in self.probabilities.iter_mut().enumerate() {
            if is_excluded(self.page, index) {
                *probability = 0.0;
            }
        }
    }

    /// Lowers the probability of all but the best copy of a text, because responsive layouts repeat content.
    fn discount_duplicates(&mut self) {
        let Page { blocks, duplicates, .. } = self.page;
        let mut is_seen = vec![false; duplicates.stats.len()];
        for index in self.rank_blocks() {
            let stats = &blocks[index].stats;
            let is_repeat = std::mem::replace(&mut is_seen[duplicates.indices[index]], true);
            if is_repeat && stats.bytes >= MIN_DUPLICATE_BYTES && stats.code_bytes == 0 {
                self.probabilities[index] = self.probabilities[index].powi(2);
            }
        }
    }

    /// Returns the probability threshold that maximizes the expected F1 score, which is half of that maximum.
    fn find_threshold(&self) -> f32 {
        let (mut content, mut length) = (0.0, self.estimate_content(0..self.probabilities.len()));
        let half_scores = self.rank_blocks().into_iter().map(|index| {
            content += self.probabilities[index] * self.get_length(index);
            length += self.get_length(index);
            content / length
        });
        half_scores.fold(0.0, f32::max)
    }

    /// Runs the Viterbi algorithm over the two states, kept and dropped.
    fn find_best_path(&self, threshold: f32) -> Vec<bool> {
        // For each block, the score of the best path that keeps it minus that of the best path that drops it.
        let mut margin = -TRANSITION_COST;
        let margins = self.probabilities.iter().enumerate().map(|(index, probability)| {
            let gain = (probability - threshold) * self.get_length(index);
            margin = gain + margin.clamp(-TRANSITION_COST, TRANSITION_COST);
            margin
        });
        let margins: Vec<f32> = margins.collect();
        let mut path = vec![false; margins.len() + 1];
        for (index, margin) in margins.into_iter().enumerate().rev() {
            path[index] = margin > if path[index + 1] { -TRANSITION_COST } else { TRANSITION_COST };
        }
        path.pop();
        path
    }

    fn find_blocks(&self, id: NodeIndex) -> Range<usize> {
        let find_block = |node| self.page.blocks.partition_point(|block| block.nodes.start < node);
        find_block(id)..find_block(self.page.tree[id].end)
    }

    /// Keeps or drops each data table as a whole, because a table with missing cells misstates its data.
    fn complete_tables(&mut self) {
        let Page { tree, stats, .. } = self.page;
        for table in self.page.iterate_elements().filter(|&id| tree[id].tag == "table") {
            let tags = || tree.subtree(table).skip(1).map(|id| tree[id].tag);
            if tags().any(|tag| tag == "table") {
                continue;
            }
            let indices = self.find_blocks(table);
            let cell_count = tags().filter(|tag| matches!(*tag, "td" | "th")).count();
            if indices.len() <= cell_count * 3 / 2 {
                let kept_indices = indices.clone().filter(|&index| self.is_kept[index]);
                let kept_length: f32 = kept_indices.map(|index| self.get_length(index)).sum();
                self.is_kept[indices].fill(kept_length >= stats[table].bytes as f32 * MIN_TABLE_SHARE);
            }
        }
    }

    /// Keeps the headline, a heading directly before kept text, and a code block directly after it.
    fn keep_headings_and_code(&mut self) {
        let Page { tree, blocks, elements, rule_labels, metadata, headline, .. } = self.page;
        for (index, block) in blocks.iter().enumerate().filter(|(_, block)| !elements[block.element].is_hidden) {
            let is_neighbor_kept = |neighbor| rule_labels[index].is_kept && self.is_kept.get(neighbor) == Some(&true);
            self.is_kept[index] |= match tree[block.container].tag {
                _ if block.container == *headline => metadata.genre != Genre::Article,
                "pre" => is_neighbor_kept(index.wrapping_sub(1)),
                _ => block.stats.heading_count > 0 && is_neighbor_kept(index + 1),
            };
        }
    }

    pub fn build_selection(&self, visibility: &[Visibility], keep_images: bool) -> Selection {
        let Page { tree, blocks, elements, .. } = self.page;
        // The total and kept text length of each subtree.
        let mut lengths = vec![(0, 0); visibility.len()];
        for (block, &is_kept) in blocks.iter().zip(&self.is_kept) {
            for id in block.nodes.clone() {
                let length = count_text_bytes(tree[id].text);
                lengths[id] = (length, if is_kept { length } else { 0 });
            }
        }
        for id in tree.indices().skip(1).rev() {
            let ((total, kept), parent) = (lengths[id], &mut lengths[tree[id].parent]);
            *parent = (parent.0 + total, parent.1 + kept);
        }
        let should_omit = |id: NodeIndex| {
            let (node, (total, kept), (parent_total, parent_kept)) = (&tree[id], lengths[id], lengths[tree[id].parent]);
            match (visibility[id], node.tag) {
                (Visibility::Ignored, _) => true,
                (Visibility::Hidden, _) => kept == 0 || elements[id].is_hidden_paragraph,
                (_, "img") if !keep_images => !tree.is_mid_sentence(id) && tree[node.parent].tag != "td",
                // An empty item still counts toward the numbering.
                (_, "li") => false,
                (_, "" | "br") => total > 0 && kept == 0,
                _ if total > 0 => kept == 0,
                _ => parent_kept * 2 < parent_total,
            }
        };
        Selection { roots: vec![0], omitted: tree.indices().map(should_omit).collect() }
    }
}
