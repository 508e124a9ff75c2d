//! Omits boilerplate inside the content root.

use super::hints::Hint;
use super::measure::{Measure, Measures};
use super::{RuleContext, duplicates, edges};
use crate::html::{Genre, NodeIndex};

/// Promotional phrases. They match only in a short paragraph that has a link.
const PROMOTIONAL_PHRASES: &[&str] = &[
    "subscribe",
    "newsletter",
    "sign up",
    "follow us",
    "follow him",
    "follow her",
    "on twitter at",
    "click here",
    "read more",
];
/// Labels of controls that have no semantic markup. `copy` is excluded, because it may be a function name.
#[rustfmt::skip]
const CONTROL_LABELS: &[&str] = &[
    "copy link", "copy code", "copy page", "copy to clipboard", "copied!", "link copied to clipboard!", "edit this page",
    "edit on github", "edit this page on github", "report an issue", "was this page helpful?", "was this helpful?",
    "on this page", "in this article", "back to top", "skip to content", "skip to main content", "expand description",
    "show more", "show less", "read more", "load more", "advertisement", "toggle word wrap", "copy as markdown",
    "view as markdown", "suggest edits", "ask ai",
];
/// Labels of the source link that API documentation generators add to each item.
const SOURCE_LINK_LABELS: &[&str] = &["source", "[source]", "[src]", "view source"];
const CONTENTS_LABELS: &[&str] = &["on this page", "in this article", "table of contents"];
const MAX_INDEX_PAGE_PROSE: usize = 1500;
const MAX_LABEL_BYTES: usize = 24;
const MAX_CAPTION_BYTES: usize = 400;
const MAX_PROMOTION_BYTES: usize = 200;

pub struct Pruner<'m> {
    pub root: NodeIndex,
    pub measures: &'m Measures,
    pub keep_images: bool,
}

impl Pruner<'_> {
    pub fn prune_root(&self, page: &mut RuleContext) {
        let root_total = self.measures[self.root];
        // Link lists and photo captions are boilerplate in an article, but content in documentation.
        let is_article = page.genre == Genre::Article && root_total.code == 0 && root_total.prose * 2 > root_total.text;
        let is_minor = |id: NodeIndex| {
            self.measures[id].prose * 3 <= root_total.prose && self.measures[id].text * 3 < root_total.text
        };
        let is_boilerplate = |id: NodeIndex| {
            page.tree[id].tag == "form"
                || self.is_control(page, id)
                || (!self.keep_images && page.tree[id].tag == "img" && is_decoration(page, id))
                || (is_article && self.is_article_boilerplate(page, id))
        };
        // A table of contents is kept if the page has little other content.
        let is_index = |id: NodeIndex| {
            self.is_table_of_contents(page, id)
                && (is_minor(id) || root_total.prose - self.measures[id].prose > MAX_INDEX_PAGE_PROSE)
        };
        let boilerplate: Vec<NodeIndex> =
            page.walk_kept(self.root).filter(|&id| is_index(id) || (is_minor(id) && is_boilerplate(id))).collect();
        for id in boilerplate {
            page.omitted[id] = true;
        }
        edges::trim_start(page, self.measures, self.root);
        edges::trim_end(page, self.measures, self.root);
        duplicates::omit_duplicate_code_blocks(page, self.root);
        if is_article {
            duplicates::omit_repeated_paragraphs(page, self.measures, self.root);
            edges::trim_trailing_headings(page, self.root);
        }
    }

    /// Whether `id` is a table of contents of this page. A list of other pages within the text is content.
    fn is_table_of_contents(&self, page: &RuleContext, id: NodeIndex) -> bool {
        let (tree, measure) = (page.tree, self.measures[id]);
        // The list may already be omitted as a <nav>, with only its label remaining.
        let has_contents_label = || {
            let first_text =
                page.walk_kept(id).take(24).map(|inner| tree[inner].text.trim()).find(|text| !text.is_empty());
            first_text.is_some_and(|text| CONTENTS_LABELS.iter().any(|label| text.eq_ignore_ascii_case(label)))
                && tree.subtree(id).take(64).any(|inner| tree[inner].tag == "a")
        };
        let is_only_links = tree[id].is_block && measure.prose == 0 && measure.text - measure.link < MAX_LABEL_BYTES;
        let links_to_other_page = || {
            let first_link = page.walk_kept(id).find_map(|inner| tree[inner].attr("href"));
            page.is_embedded[id] && first_link.is_some_and(|href| !href.contains('#'))
        };
        (page.hints[id] == Hint::TableOfContents
            || ((is_only_links || is_mostly_links(measure)) && has_contents_label()))
            && !links_to_other_page()
    }

    fn is_control(&self, page: &RuleContext, id: NodeIndex) -> bool {
        let (tree, measure) = (page.tree, self.measures[id]);
        // Inside these elements, the label may be a reference to the control in documentation.
        let is_mention = |ancestor: NodeIndex| matches!(tree[ancestor].tag, "p" | "td" | "th" | "li" | "dt" | "code");
        let is_whole_heading = |ancestor: NodeIndex| {
            tree[ancestor].heading_level().is_some() && self.measures[ancestor].text == measure.text
        };
        let is_label = |text: &str| {
            CONTROL_LABELS.contains(&text)
                || (page.may_be_documentation() && tree[id].tag == "a" && SOURCE_LINK_LABELS.contains(&text))
        };
        matches!(tree[id].tag, "a" | "div" | "span" | "summary" | "button")
            && (1..=MAX_LABEL_BYTES).contains(&measure.text)
            && measure.code == 0
            && !tree.ancestors(id).take(2).any(|ancestor| is_mention(ancestor) || is_whole_heading(ancestor))
            && is_label(&page.collect_text(id).to_lowercase())
    }

    /// Whether `id` contains an image and short text, but no paragraph or heading.
    fn is_captioned_photo(&self, page: &RuleContext, id: NodeIndex) -> bool {
        let tree = page.tree;
        let is_text = |inner: NodeIndex| {
            matches!(tree[inner].tag, "table" | "blockquote")
                || tree[inner].heading_level().is_some()
                || (tree[inner].tag == "p" && tree[id].tag != "figure")
        };
        matches!(tree[id].tag, "div" | "figure")
            && self.measures[id].text < MAX_CAPTION_BYTES
            && self.measures[id].own_prose == 0
            && page.walk_kept(id).any(|inner| tree[inner].tag == "img")
            && !page.walk_kept(id).any(is_text)
    }

    fn is_article_boilerplate(&self, page: &RuleContext, id: NodeIndex) -> bool {
        let (node, measure) = (&page.tree[id], self.measures[id]);
        let is_picture = page.hints[id] == Hint::Picture || node.tag == "img" || self.is_captioned_photo(page, id);
        let is_link_list = matches!(node.tag, "div" | "section" | "ul" | "ol" | "p")
            && is_mostly_links(measure)
            && (node.tag != "p" || measure.text - measure.link < 40);
        let is_promotion = || {
            let text = page.collect_text(id).to_lowercase();
            PROMOTIONAL_PHRASES.iter().any(|phrase| text.contains(phrase))
        };
        page.hints[id] == Hint::Byline
            || (is_picture && !self.keep_images)
            || page.is_title(id)
            || (is_link_list
                && !page
                    .tree
                    .ancestors(id)
                    .any(|ancestor| ancestor > self.root && matches!(page.tree[ancestor].tag, "td" | "blockquote")))
            || (node.tag == "p" && measure.link > 0 && measure.text < MAX_PROMOTION_BYTES && is_promotion())
    }
}

/// Whether `image` is part of a text, as opposed to a card or a banner.
fn is_in_text(page: &RuleContext, image: NodeIndex) -> bool {
    let tree = page.tree;
    tree.is_mid_sentence(image)
        || matches!(tree[tree[image].parent].tag, "main" | "article" | "body")
        || tree.ancestors(image).take(3).any(|id| page.is_embedded[id] || matches!(tree[id].tag, "p" | "td"))
}

/// Whether `image` is a thumbnail, banner, avatar or product photo, whose alt text repeats the adjacent text.
fn is_decoration(page: &RuleContext, image: NodeIndex) -> bool {
    let tree = page.tree;
    let link = tree.ancestors(image).take(6).find_map(|ancestor| tree[ancestor].attr("href"));
    let is_image_file =
        |href: &str| [".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp"].iter().any(|end| href.ends_with(end));
    let alt = tree[image].attr("alt").unwrap_or_default().trim();
    let is_in_caption = |ancestor: NodeIndex| {
        alt.contains(' ') && tree[ancestor].end - ancestor < 32 && page.collect_text(ancestor).contains(alt)
    };
    matches!(page.genre, Genre::Product | Genre::Discussion)
        || (page.genre != Genre::Documentation && !is_in_text(page, image))
        || is_image_file(alt)
        || tree.ancestors(image).take(3).any(is_in_caption)
        || tree[image].attr("src").is_some_and(|source| source.contains("avatar"))
        || link.is_some_and(|href| !is_image_file(href))
        || ["avatar", "icon", "logo", "thumb"].iter().any(|word| tree[image].class.contains(word))
}

fn is_mostly_links(measure: Measure) -> bool {
    measure.prose == 0 && measure.link * 10 > measure.text * 7
}
