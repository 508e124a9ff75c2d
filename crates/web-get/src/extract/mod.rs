//! Selects the nodes of a page to render. Nothing here is specific to one site.
//!
//! `rules` finds one contiguous text, which suits articles and documentation. `classifier` scores each text block with
//! a trained model, which suits forums, shops and listings. The scores also determine which result is used.

mod classifier;
mod rules;
mod selection;
mod text;
mod visibility;

use crate::html::{Genre, Metadata, NodeIndex, Tree};
pub use classifier::{Model, Page};
pub use selection::Selection;

/// The training data has almost no pages with less text than this, so the classifier is not used on them.
const MIN_CLASSIFIED_BYTES: u32 = 1500;
/// Limits the classification time. No page of the training data is nearly as long.
const MAX_CLASSIFIED_BLOCKS: usize = 20_000;

/// Selects the visible content of `roots`. Returns `None` if `roots` is empty.
pub fn select_elements(tree: &Tree, roots: Vec<NodeIndex>) -> Option<Selection> {
    (!roots.is_empty()).then(|| Selection::from_roots(roots, &visibility::classify_nodes(tree)))
}

pub fn select_main_content(tree: &Tree, metadata: &Metadata, model: &Model, keep_images: bool) -> Selection {
    let visibility = visibility::classify_nodes(tree);
    let rule_output = rules::apply_rules(tree, metadata, &visibility, keep_images);
    if metadata.genre == Genre::Documentation || rule_output.is_article || rule_output.selection.roots.is_empty() {
        return rule_output.selection;
    }
    let page = Page::new(tree, metadata, &visibility, &rule_output);
    if page.stats[0].bytes < MIN_CLASSIFIED_BYTES || page.blocks.len() > MAX_CLASSIFIED_BLOCKS {
        return rule_output.selection;
    }
    let prediction = classifier::classify_blocks(&page, model);
    if prediction.estimate_gain_over_rules() < get_min_gain(&page) {
        return rule_output.selection;
    }
    prediction.build_selection(&visibility, keep_images)
}

/// Builds the classifier's input, for training.
pub fn build_page<'p, 'a>(tree: &'p Tree<'a>, metadata: &'p Metadata) -> Page<'p, 'a> {
    let visibility = visibility::classify_nodes(tree);
    Page::new(tree, metadata, &visibility, &rules::apply_rules(tree, metadata, &visibility, false))
}

/// Returns the gain in expected F1 that the classifier needs to override the rules, which leave no gaps in a text.
fn get_min_gain(page: &Page) -> f32 {
    let total = &page.stats[0];
    // More than 2% code suggests documentation without metadata.
    let is_technical = page.metadata.genre != Genre::Discussion && total.code_bytes * 50 > total.bytes;
    if is_technical { 0.15 } else { 0.005 }
}
