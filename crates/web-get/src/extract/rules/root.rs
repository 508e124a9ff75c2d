//! Finds the content root by descending into the child that contains nearly all of the prose.

use super::RuleContext;
use super::article::{self, ArticleBody};
use super::measure::Measures;
use crate::html::{Genre, NodeIndex};

/// With this much prose in one element, short surrounding text is treated as boilerplate.
const MIN_BODY_PROSE_BYTES: usize = 500;
/// Ratios are unreliable for less text than this.
const MIN_PAGE_BYTES: usize = 200;

pub fn find_root(page: &RuleContext, measures: &Measures) -> NodeIndex {
    let top = find_main_landmark(page, measures).unwrap_or(0);
    if measures[top].text < MIN_PAGE_BYTES {
        return top;
    }
    let (mut parent, mut root) = (top, top);
    let body = detect_article_body(page, measures, top);
    let contains_body = |id: NodeIndex| body.is_some_and(|body| page.tree.subtree(id).contains(&body.id));
    while let Some(child) = page.iterate_kept_children(parent).max_by_key(|&id| (contains_body(id), measures[id].prose))
    {
        if measures[child].prose == 0 || !can_descend(page, measures, top, body, child) {
            break;
        }
        parent = child;
        // Among wrappers with the same text, the outermost preserves images and `<pre>` or `<ul>` semantics.
        if measures[child].text < measures[root].text {
            root = child;
        }
    }
    root
}

/// Returns the article body if the page is an article according to its metadata or structure.
fn detect_article_body(page: &RuleContext, measures: &Measures, top: NodeIndex) -> Option<ArticleBody> {
    let body = article::find_article_body(page, measures, top);
    let is_article = match page.genre {
        Genre::Article => measures[top].prose >= MIN_BODY_PROSE_BYTES / 2,
        Genre::Other => {
            let in_article = page.tree.ancestors(body.id).chain([body.id]).any(|id| page.tree[id].tag == "article");
            let (page_total, own) = (measures[top], measures[body.id]);
            let is_among_links = (page_total.link - own.link) * 4 > page_total.text - own.text;
            page_total.code == 0
                && body.prose >= MIN_BODY_PROSE_BYTES * 2
                && body.prose * 10 >= page_total.prose * 4
                && (in_article || is_among_links)
        }
        _ => false,
    };
    is_article.then_some(body)
}

fn find_main_landmark(page: &RuleContext, measures: &Measures) -> Option<NodeIndex> {
    let main = page.find_largest_main(measures)?;
    (measures[main].text > 0 && measures[main].prose * 3 >= measures[0].prose).then_some(main)
}

fn can_descend(
    page: &RuleContext,
    measures: &Measures,
    top: NodeIndex,
    body: Option<ArticleBody>,
    child: NodeIndex,
) -> bool {
    let tree = page.tree;
    let is_data_table = tree[child].tag == "table" && page.walk_kept(child).any(|id| tree[id].tag == "th");
    if article::is_text_level_tag(tree[child].tag) || is_data_table {
        return false;
    }
    measures[child].text == measures[tree[child].parent].text
        || match body {
            Some(body) if measures[child].code == 0 => contains_article(page, measures, body, child),
            _ => contains_most_content(page, measures, top, child),
        }
}

fn iterate_siblings(page: &RuleContext, measures: &Measures, child: NodeIndex) -> impl Iterator<Item = NodeIndex> {
    page.iterate_kept_children(page.tree[child].parent).filter(move |&id| id != child && measures[id].text > 0)
}

/// Whether `sibling` is another section, post or paragraph of the same text as `child`.
fn is_peer(page: &RuleContext, measures: &Measures, sibling: NodeIndex, child: NodeIndex) -> bool {
    let (a, b) = (&page.tree[sibling], &page.tree[child]);
    let same_kind =
        a.tag == b.tag && a.classes().next() == b.classes().next() && !(a.tag == "div" && a.class.is_empty());
    measures[sibling].prose > 0 && (same_kind || a.tag == "p" || measures[sibling].code > 0)
}

/// Whether `child` contains the whole article. Its siblings may be long teasers, biographies or comments.
fn contains_article(page: &RuleContext, measures: &Measures, body: ArticleBody, child: NodeIndex) -> bool {
    let (node, prose) = (&page.tree[child], measures[child].prose);
    let continues = |&id: &NodeIndex| is_peer(page, measures, id, child) && measures[id].link * 3 <= measures[id].text;
    let peers: usize = iterate_siblings(page, measures, child).filter(continues).map(|id| measures[id].prose).sum();
    let has_article_marker = page.contains_headline(child) || node.has_attr_token("itemprop", "articleBody");
    let is_self_contained =
        has_article_marker && body.prose >= MIN_BODY_PROSE_BYTES && page.tree.subtree(child).contains(&body.id);
    (peers * 15 < prose || (is_self_contained && node.tag == "article"))
        && (is_self_contained || prose * 10 >= measures[node.parent].prose * 6)
}

/// Whether the siblings of `child` contain only short, unstructured text.
fn contains_most_content(page: &RuleContext, measures: &Measures, top: NodeIndex, child: NodeIndex) -> bool {
    let (tree, inner, parent) = (page.tree, measures[child], page.tree[child].parent);
    let unlinked = |id: NodeIndex| measures[id].text - measures[id].link;
    let is_introduction = |id: NodeIndex| {
        let title = page.walk_kept(id).find(|&id| tree[id].tag == "h1");
        id < child && title.is_some_and(|title| unlinked(id) - unlinked(title) > 30)
    };
    let is_structure = |id: NodeIndex| {
        matches!(tree[id].tag, "h2" | "h3" | "table" | "dl" | "ul" | "ol" | "p") && tree[parent].tag != "body"
    };
    !iterate_siblings(page, measures, child)
        .any(|id| is_peer(page, measures, id, child) || is_introduction(id) || is_structure(id))
        && inner.prose * 100 >= measures[top].prose * 85
        && unlinked(child) * 10 >= unlinked(top) * 7
        && (inner.prose >= MIN_BODY_PROSE_BYTES || inner.text * 2 >= measures[top].text)
}
