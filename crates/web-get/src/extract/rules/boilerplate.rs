//! Omits menus, sidebars and comments. Names can be wrong, so an element that contains the main text is kept.

use super::RuleContext;
use super::hints::Hint;
use super::measure::Measures;
use crate::html::{Genre, NodeIndex};

/// With less prose than this outside comments or teasers, those are the main content.
const MIN_ARTICLE_PROSE_BYTES: usize = 300;
/// With this much prose outside all hinted elements, the main content is not inside one.
const MIN_UNHINTED_PROSE_BYTES: usize = 1000;
const MIN_LANDMARK_TEXT: usize = 200;

/// Properties of a subtree that indicate main content.
#[derive(Clone, Copy, Default)]
struct ContentSignals {
    /// The length of the prose outside hinted descendants.
    unhinted_prose: usize,
    comments: usize,
    /// The text length of the largest element marked as main content.
    landmark: usize,
    has_title: bool,
}

pub fn omit_hinted_elements(page: &mut RuleContext) {
    let measures = page.compute_measures();
    let signals = collect_signals(page, &measures);
    let page_total = signals[0];
    let uncommented = measures[0].prose - page_total.comments;
    if uncommented < MIN_ARTICLE_PROSE_BYTES && page_total.comments > uncommented * 3 && page.genre == Genre::Other {
        page.genre = Genre::Discussion;
    }
    let total = if page.genre == Genre::Discussion { measures[0].prose } else { uncommented };
    let main = page.find_largest_main(&measures);
    for id in page.tree.indices() {
        let (prose, own) = (measures[id].prose, signals[id]);
        let is_marked = (own.landmark > MIN_LANDMARK_TEXT && own.landmark * 5 > total)
            || ((own.has_title || own.landmark > 0) && prose * 10 > total * 4);
        let in_main = main.is_some_and(|main| page.tree.subtree(main).contains(&id));
        let (competing_prose, competing_total) = match main {
            Some(main) if in_main => (signals[main].unhinted_prose, total.min(measures[main].prose)),
            // A main landmark takes precedence over a longer footer.
            _ if page_total.landmark > own.landmark.max(MIN_LANDMARK_TEXT) => (usize::MAX, total),
            _ => (page_total.unhinted_prose, total),
        };
        let dominates = prose > MIN_LANDMARK_TEXT
            && prose * 2 > competing_total
            && prose / 2 > competing_prose
            && (competing_prose < MIN_UNHINTED_PROSE_BYTES || own.unhinted_prose > competing_prose);
        page.omitted[id] |= match page.hints[id] {
            // Elements in documentation are named after their subject, which may be menus or comments.
            Hint::Comments | Hint::Navigation | Hint::Footer | Hint::SiteChrome
                if is_documentation_content(page, &measures, id) =>
            {
                false
            }
            // Code outside a <pre> also has spans with the class `comment`.
            Hint::Comments if page.may_be_documentation() && page.tree[id].tag == "span" && measures[id].link == 0 => {
                false
            }
            Hint::Comments => {
                page.genre != Genre::Discussion && !(is_marked && own.unhinted_prose > page_total.unhinted_prose)
            }
            // A hidden code block is usually an example in an inactive tab.
            Hint::Hidden if measures[id].code * 2 > measures[id].text && page.tree[id].is_block => false,
            Hint::Navigation | Hint::Footer | Hint::SiteChrome
                if (in_main || main.is_none()) && is_prose_or_reference(page, &measures, id) =>
            {
                false
            }
            Hint::UserProfile => page.genre == Genre::Discussion && !dominates && !own.has_title,
            Hint::ProductExtras => page.genre == Genre::Product && !own.has_title && own.landmark == 0,
            Hint::Hidden | Hint::SiteChrome | Hint::Footer | Hint::Navigation => !(is_marked || dominates),
            _ => false,
        };
    }
}

fn is_documentation_content(page: &RuleContext, measures: &Measures, id: NodeIndex) -> bool {
    let tree = page.tree;
    // As in `<section id="cookies"><h2>Cookies`.
    let is_named_after_heading = || {
        let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphabetic(), "");
        let heading = page.walk_kept(id).take(6).find(|&inner| tree[inner].heading_level().is_some());
        tree[id]
            .attr("id")
            .zip(heading)
            .is_some_and(|(name, heading)| letters(name) == letters(&page.collect_text(heading)))
            && page.walk_kept(id).all(|inner| tree[inner].tag != "form")
    };
    let is_embedded = page.is_embedded[id] && page.hints[id] != Hint::Footer;
    page.may_be_documentation()
        && measures[id].link * 2 < measures[id].text
        && (is_embedded || is_named_after_heading())
}

fn is_prose_or_reference(page: &RuleContext, measures: &Measures, id: NodeIndex) -> bool {
    let measure = measures[id];
    let has_table_header = || page.walk_kept(id).take(64).any(|inner| page.tree[inner].tag == "thead");
    // Banners and footers also contain prose, so prose overrides only `Hint::Links`.
    let is_long_prose = page.hints[id] == Hint::Navigation
        && measure.prose > MIN_ARTICLE_PROSE_BYTES
        && measure.prose * 10 > measure.text * 7;
    let is_reference = page.may_be_documentation() && (measure.code > 0 || has_table_header());
    measure.link * 10 < measure.text && (is_long_prose || is_reference)
}

/// Omits groups of three or more similar `<article>` elements, if enough prose remains.
pub fn omit_teasers(page: &mut RuleContext) {
    let tree = page.tree;
    let is_teaser =
        |&id: &NodeIndex| tree[id].tag == "article" && page.walk_kept(id).all(|inner| tree[inner].tag != "h1");
    let mut articles: Vec<NodeIndex> = page.walk_kept(0).filter(is_teaser).collect();
    let kind = |&id: &NodeIndex| tree[id].classes().next();
    articles.sort_by_key(kind);
    let rows = articles.chunk_by(|a, b| kind(a) == kind(b)).filter(|row| row.len() >= 3);
    let mut omitted = page.omitted.clone();
    for &id in rows.flatten() {
        omitted[id] = true;
    }
    if omitted != page.omitted && Measures::new(tree, &omitted)[0].prose >= MIN_ARTICLE_PROSE_BYTES {
        page.omitted = omitted;
    }
}

fn collect_signals(page: &RuleContext, measures: &Measures) -> Vec<ContentSignals> {
    let mut signals = vec![ContentSignals::default(); page.omitted.len()];
    for id in page.walk_kept(0).skip(1).collect::<Vec<NodeIndex>>().into_iter().rev() {
        let (node, own) = (&page.tree[id], &mut signals[id]);
        own.unhinted_prose += measures[id].own_prose;
        own.has_title |= page.is_title(id);
        if page.is_main(id) || node.has_attr_token("itemprop", "articleBody") {
            own.landmark = measures[id].text;
        }
        if page.hints[id] == Hint::Comments && !own.has_title {
            own.comments = measures[id].prose;
        }
        let (own, outer) = (signals[id], &mut signals[node.parent]);
        outer.unhinted_prose += if page.hints[id].is_boilerplate() { 0 } else { own.unhinted_prose };
        outer.comments += own.comments;
        outer.landmark = outer.landmark.max(own.landmark);
        outer.has_title |= own.has_title;
    }
    signals
}
