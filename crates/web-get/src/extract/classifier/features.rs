//! Dense features of a block: its text, its position, its ancestors and the page as a whole.
//! Changing a feature requires retraining the model.

use super::blocks::{Block, TextStats, compute_ratio};
use super::model::Model;
use super::overlap::{Overlap, compute_overlaps};
use super::page::{Page, REGIONS};
use super::tokens;
use crate::extract::text;
use crate::html::{Genre, NodeIndex};

/// Text features are computed from at most this many characters.
const MAX_SAMPLE_CHARS: usize = 400;
/// The number of blocks on each side that are summarized together.
const WINDOW_SIZES: [usize; 2] = [5, 25];
const TAG_GROUPS: [&[&str]; 5] = [&["p"], &["li", "dd", "dt"], &["td", "th"], &["pre"], &["div"]];

/// Scores of the linear name model along the path from the root to an element.
#[derive(Clone, Copy, Default)]
struct NameScore {
    own: f32,
    sum: f32,
    min: f32,
    max: f32,
}

pub struct FeatureExtractor<'p, 'a> {
    page: &'p Page<'p, 'a>,
    /// Indexed by node.
    name_scores: Vec<NameScore>,
    /// Indexed by block.
    text_scores: Vec<f32>,
    /// Indexed by block.
    overlaps: Vec<Overlap>,
    subtree_means: SubtreeMeans,
    /// For each block index and for the end, the statistics of all preceding blocks.
    prefix_stats: Vec<TextStats>,
    /// The index of the first block of the headline.
    headline_index: usize,
    /// The element with the most prose in paragraphs of its own.
    densest_element: NodeIndex,
    page_features: Vec<f32>,
}

/// Per-block values averaged over each subtree, weighted by block length. Indexed by node.
struct SubtreeMeans {
    kept_by_rules: Vec<f32>,
    name_score: Vec<f32>,
    text_score: Vec<f32>,
    title_overlap: Vec<f32>,
    description_overlap: Vec<f32>,
    earlier_overlap: Vec<f32>,
}

impl<'p, 'a> FeatureExtractor<'p, 'a> {
    pub fn new(page: &'p Page<'p, 'a>, model: &Model) -> Self {
        let Page { tree, blocks, metadata, .. } = page;
        let name_scores = score_names(page, model);
        let text_scores: Vec<f32> = blocks.iter().map(|block| score_text(block, model)).collect();
        let overlaps = compute_overlaps(blocks, metadata);
        let subtree_means = SubtreeMeans {
            kept_by_rules: page.average_by_subtree(|index| page.rule_labels[index].is_kept.into()),
            name_score: page.average_by_subtree(|index| name_scores[blocks[index].element].sum),
            text_score: page.average_by_subtree(|index| text_scores[index]),
            title_overlap: page.average_by_subtree(|index| overlaps[index].title),
            description_overlap: page.average_by_subtree(|index| overlaps[index].descriptions),
            earlier_overlap: page.average_by_subtree(|index| overlaps[index].earlier_blocks),
        };
        let mut prefix_stats = vec![TextStats::default()];
        for (index, block) in blocks.iter().enumerate() {
            prefix_stats.push(prefix_stats[index]);
            prefix_stats[index + 1].add(&block.stats);
        }
        let densest_element = tree.indices().max_by_key(|&id| page.elements[id].paragraph_bytes).unwrap_or(0);
        Self {
            page,
            page_features: compute_page_features(page, densest_element, &subtree_means),
            name_scores,
            text_scores,
            overlaps,
            subtree_means,
            prefix_stats,
            headline_index: blocks.partition_point(|block| block.nodes.start < page.headline),
            densest_element,
        }
    }

    /// Appends the features of the block at `index` to `row`.
    pub fn append_features(&self, index: usize, row: &mut Vec<f32>) {
        let label = self.page.rule_labels[index];
        row.extend([label.is_kept.into(), label.is_in_root.into(), f32::from(label.hint as u8)]);
        row.extend(&self.page_features);
        self.append_text_features(index, row);
        self.append_markup_features(index, row);
        self.append_position_features(index, row);
        self.append_neighbor_features(index, row);
        self.append_ancestor_features(index, row);
    }

    fn append_text_features(&self, index: usize, row: &mut Vec<f32>) {
        let block = &self.page.blocks[index];
        let [mut char_count, mut digit_count, mut uppercase_count, mut punctuation_count] = [0; 4];
        for c in block.text.chars().take(MAX_SAMPLE_CHARS).filter(|c| !c.is_whitespace()) {
            char_count += 1;
            digit_count += u32::from(c.is_ascii_digit());
            uppercase_count += u32::from(c.is_uppercase());
            punctuation_count += u32::from(matches!(c, '.' | ',' | '。' | '，' | '、'));
        }
        row.extend([
            self.text_scores[index],
            block.stats.bytes as f32,
            block.stats.link_density(),
            compute_ratio(block.stats.code_bytes, block.stats.bytes),
            compute_ratio(block.bold_bytes, block.stats.bytes),
            compute_ratio(block.italic_bytes, block.stats.bytes),
            compute_ratio(digit_count, char_count),
            compute_ratio(uppercase_count, char_count),
            compute_ratio(punctuation_count, char_count),
            self.overlaps[index].title,
            self.overlaps[index].descriptions,
            self.overlaps[index].earlier_blocks,
            self.overlaps[index].later_blocks,
            self.text_scores[index] - self.subtree_means.text_score[0],
            block.stats.price_count as f32,
            self.page.duplicates.get_stats(index).block_count as f32,
            self.page.duplicates.ranks[index] as f32,
            text::ends_sentence(&block.text).into(),
            text::is_truncated(&block.text).into(),
            block.text.ends_with('?').into(),
        ]);
    }

    fn append_markup_features(&self, index: usize, row: &mut Vec<f32>) {
        let block = &self.page.blocks[index];
        let (element, container) = (&self.page.elements[block.element], &self.page.tree[block.container]);
        let name_score = self.name_scores[block.element];
        row.extend((0..REGIONS.len()).map(|bit| f32::from((element.regions >> bit) & 1)));
        row.extend(TAG_GROUPS.map(|tags| f32::from(tags.contains(&container.tag))));
        row.extend([
            container.heading_level().unwrap_or(7) as f32,
            container.class.is_empty().into(),
            element.is_hidden.into(),
            element.is_article_body.into(),
            element.depth.into(),
            element.peer_count as f32,
            name_score.sum,
            name_score.sum - self.subtree_means.name_score[0],
            name_score.min,
            name_score.max,
            self.name_scores[block.container].own,
        ]);
    }

    fn append_position_features(&self, index: usize, row: &mut Vec<f32>) {
        let Page { tree, blocks, stats, elements, .. } = self.page;
        let (block, total) = (&blocks[index], &stats[0]);
        let (preceding, before_headline) = (&self.prefix_stats[index], &self.prefix_stats[self.headline_index]);
        let headline_ancestor = elements[block.element].headline_ancestor;
        let prose_since_headline = preceding.prose_bytes as f32 - before_headline.prose_bytes as f32;
        let dense_range = tree.subtree(self.densest_element);
        let section_start = index - self.page.sections.ranks[index];
        row.extend([
            compute_ratio(preceding.block_count, total.block_count),
            compute_ratio(preceding.prose_bytes, total.prose_bytes),
            index as f32 - self.headline_index as f32,
            prose_since_headline,
            preceding.heading_count as f32 - before_headline.heading_count as f32,
            compute_ratio(stats[headline_ancestor].bytes, total.bytes),
            compute_ratio(stats[headline_ancestor].prose_bytes, total.prose_bytes),
            f32::from(elements[block.element].depth - elements[headline_ancestor].depth),
            f32::from(block.element >= dense_range.start) + f32::from(block.element >= dense_range.end),
            preceding.price_count as f32 - before_headline.price_count as f32,
            preceding.link_bytes as f32 - before_headline.link_bytes as f32,
            self.page.templates.ranks[index] as f32,
            (index - section_start) as f32,
            self.text_scores[section_start],
            tree[blocks[section_start].container].heading_level().unwrap_or(7) as f32,
        ]);
    }

    fn append_neighbor_features(&self, index: usize, row: &mut Vec<f32>) {
        let blocks = &self.page.blocks;
        for neighbor in [index.wrapping_sub(1), index + 1] {
            row.extend(blocks.get(neighbor).map_or([-1.0; 4], |block| {
                let node_distance =
                    block.nodes.start.max(blocks[index].nodes.start) - block.nodes.end.min(blocks[index].nodes.end);
                [block.stats.bytes as f32, block.stats.link_density(), self.text_scores[neighbor], node_distance as f32]
            }));
        }
        let get_windows =
            |size: usize| [(index.saturating_sub(size), index), (index + 1, blocks.len().min(index + 1 + size))];
        for (start, end) in WINDOW_SIZES.into_iter().flat_map(get_windows) {
            let (start, end) = (&self.prefix_stats[start], &self.prefix_stats[end]);
            row.push((end.prose_bytes - start.prose_bytes) as f32);
            row.push((end.price_count - start.price_count) as f32);
            row.push(compute_ratio(end.link_bytes - start.link_bytes, end.bytes - start.bytes));
        }
        for grouping in [&self.page.templates, &self.page.sections] {
            self.append_stats(grouping.get_stats(index), row);
        }
    }

    fn append_ancestor_features(&self, index: usize, row: &mut Vec<f32>) {
        let Page { blocks, stats, elements, .. } = self.page;
        let [first, second, third] = self.page.find_branches(&blocks[index]);
        for id in [first, second, third, elements[blocks[index].element].item] {
            self.append_stats(&stats[id], row);
            row.extend([
                compute_ratio(stats[id].image_count, stats[id].block_count),
                compute_ratio(stats[id].control_count, stats[id].block_count),
                compute_ratio(stats[id].price_count, stats[id].block_count),
                compute_ratio(stats[id].heading_count, stats[id].block_count),
                compute_ratio(elements[id].paragraph_bytes, elements[self.densest_element].paragraph_bytes),
                elements[id].peer_count as f32,
                self.name_scores[id].sum,
                self.subtree_means.kept_by_rules[id],
                self.subtree_means.name_score[id],
                self.subtree_means.text_score[id],
                self.subtree_means.title_overlap[id],
                self.subtree_means.description_overlap[id],
                self.subtree_means.earlier_overlap[id],
            ]);
        }
    }

    fn append_stats(&self, stats: &TextStats, row: &mut Vec<f32>) {
        let total = &self.page.stats[0];
        row.extend([
            stats.block_count as f32,
            stats.link_density(),
            compute_ratio(stats.bytes, stats.block_count),
            compute_ratio(stats.bytes, total.bytes),
            compute_ratio(stats.prose_bytes, total.prose_bytes),
        ]);
    }
}

fn compute_page_features(page: &Page, densest_element: NodeIndex, means: &SubtreeMeans) -> Vec<f32> {
    let total = &page.stats[0];
    let genres = [Genre::Article, Genre::Discussion, Genre::Product, Genre::Documentation];
    let mut features = Vec::from(genres.map(|genre| f32::from(page.metadata.genre == genre)));
    let main_blocks = page.blocks.iter().filter(|block| page.elements[block.element].regions & 1 != 0);
    features.extend([
        page.is_article.into(),
        means.kept_by_rules[0],
        means.name_score[0],
        means.text_score[0],
        means.title_overlap[0],
        means.description_overlap[0],
        total.prose_bytes as f32,
        compute_ratio(total.prose_bytes, total.bytes),
        compute_ratio(total.code_bytes, total.bytes),
        compute_ratio(total.price_count, total.block_count),
        compute_ratio(page.elements[densest_element].paragraph_bytes, total.prose_bytes),
        compute_ratio(main_blocks.map(|block| block.stats.bytes).sum(), total.bytes),
    ]);
    features
}

fn score_text(block: &Block, model: &Model) -> f32 {
    let mut sum = 0.0;
    tokens::visit_text_tokens(block, |token| sum += model.text_weights.get(token).unwrap_or(&0.0)) * sum
}

fn score_names(page: &Page, model: &Model) -> Vec<NameScore> {
    let mut scores = vec![NameScore::default(); page.stats.len()];
    for id in page.iterate_elements() {
        let mut sum = 0.0;
        let own =
            tokens::visit_name_tokens(page, id, |token| sum += model.name_weights.get(token).unwrap_or(&0.0)) * sum;
        let parent = scores[page.tree[id].parent];
        scores[id] = NameScore { own, sum: parent.sum + own, min: parent.min.min(own), max: parent.max.max(own) };
    }
    scores
}
