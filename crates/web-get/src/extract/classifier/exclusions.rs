//! Blocks that are never main content, whatever probability the model assigns to them.

use super::page::Page;
use crate::extract::rules::Hint;
use crate::extract::text::split_identifier;
use crate::html::Genre;

/// A term that occurs this often in a thread belongs to the post template, not to one post.
const MIN_FIELD_OCCURRENCES: u32 = 3;

/// Whether the block at `index` is a hidden paragraph, part of a forum user's profile or signature, or a product review.
pub fn is_excluded(page: &Page, index: usize) -> bool {
    let label = page.rule_labels[index];
    page.elements[page.blocks[index].element].is_hidden_paragraph
        || match page.metadata.genre {
            Genre::Discussion => (label.hint == Hint::UserProfile && !label.is_kept) || is_profile_field(page, index),
            Genre::Product => !label.is_kept && is_in_review(page, index),
            _ => false,
        }
}

/// Whether the block is the term or the value of a field that repeats across posts, as in `<dt>Joined<dd>2019`.
fn is_profile_field(page: &Page, index: usize) -> bool {
    let get_tag = |index: usize| page.tree[page.blocks[index].container].tag;
    let term_index = if get_tag(index) == "dd" { index.saturating_sub(1) } else { index };
    let stats = &page.blocks[index].stats;
    let list = page.tree[page.blocks[term_index].container].parent;
    // Some forums also mark up quotations, code blocks and attached images as description lists.
    stats.prose_bytes + stats.code_bytes == 0
        && page.stats[list].image_count == 0
        && get_tag(term_index) == "dt"
        && page.duplicates.get_stats(term_index).block_count >= MIN_FIELD_OCCURRENCES
}

/// Whether the block is in one of several sibling reviews. A single such element may also contain the description.
fn is_in_review(page: &Page, index: usize) -> bool {
    let item = &page.tree[page.elements[page.blocks[index].element].item];
    item.has_attr_token("itemprop", "review")
        || split_identifier(item.class).any(|word| word.eq_ignore_ascii_case(b"review"))
}
