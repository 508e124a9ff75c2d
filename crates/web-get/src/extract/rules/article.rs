//! Finds the body of an article by structure: many sibling paragraphs shortly after the headline.

use super::RuleContext;
use super::measure::Measures;
use crate::html::NodeIndex;

/// Consecutive prose of this length is longer than a teaser or a product feature.
const MIN_ARTICLE_RUN_BYTES: usize = 600;

/// The element with the most prose in its own paragraphs, and the length of that prose.
#[derive(Clone, Copy)]
pub struct ArticleBody {
    pub id: NodeIndex,
    pub prose: usize,
}

/// Comments and teasers can be longer than the article, but each has its own container and follows it.
pub fn find_article_body(page: &RuleContext, measures: &Measures, top: NodeIndex) -> ArticleBody {
    let (tree, kept) = (page.tree, page.walk_kept(top).collect::<Vec<NodeIndex>>());
    let mut paragraph_prose = vec![0; page.omitted.len()];
    for &id in kept.iter().filter(|&&id| measures[id].own_prose > 0) {
        let is_larger = |&ancestor: &NodeIndex| {
            measures[ancestor].text > measures[id].text && !is_text_level_tag(tree[ancestor].tag)
        };
        // Text outside <p> elements is split into paragraphs by <br>.
        let has_breaks = !is_text_level_tag(tree[id].tag) && tree.children(id).any(|child| tree[child].tag == "br");
        let container = if has_breaks { Some(id) } else { tree.ancestors(id).find(is_larger) };
        paragraph_prose[container.unwrap_or(top).max(top)] += measures[id].own_prose;
    }
    let headline = page.headline.unwrap_or(top);
    let (mut best, mut best_score, mut since_headline) = (top, 0, 0);
    for &id in &kept {
        let score = if tree[id].end <= headline {
            paragraph_prose[id] / 2
        } else {
            paragraph_prose[id].saturating_sub(since_headline)
        };
        if score > best_score {
            (best, best_score) = (id, score);
        }
        since_headline += if id > headline { measures[id].own_prose } else { 0 };
    }
    ArticleBody { id: best, prose: paragraph_prose[best] }
}

/// Whether the prose is spread over many small containers, as on a listing page.
pub fn is_prose_fragmented(page: &RuleContext) -> bool {
    let measures = page.compute_measures();
    let body = find_article_body(page, &measures, 0);
    let headings = page.walk_kept(0).filter(|&id| page.tree[id].heading_level().is_some()).count();
    let is_fragmented = headings * MIN_ARTICLE_RUN_BYTES > measures[0].prose || measures[0].link * 5 > measures[0].text;
    body.prose < MIN_ARTICLE_RUN_BYTES && body.prose * 4 < measures[0].prose && is_fragmented
}

/// Whether `tag` is always part of a text, and so cannot be the content root.
pub fn is_text_level_tag(tag: &str) -> bool {
    matches!(tag, "" | "p" | "pre" | "code" | "ul" | "ol" | "dl" | "blockquote")
}
