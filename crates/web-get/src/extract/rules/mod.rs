//! Rule-based extraction of one contiguous text, such as an article or a documentation page.
//!
//! `hints` classifies elements by name, `measure` computes text lengths, and `boilerplate` omits menus and sidebars.
//! `root` then finds the element that contains the content, and `prune` omits the remaining boilerplate inside it.

mod article;
mod boilerplate;
mod duplicates;
mod edges;
mod hints;
mod measure;
mod prune;
mod root;

use super::selection::Selection;
use super::visibility::Visibility;
use crate::html::{Genre, Metadata, NodeIndex, Tree};
pub use hints::Hint;
use measure::Measures;
use prune::Pruner;

/// Prefixes of the text that a client-rendered page displays until its scripts have run.
const PLACEHOLDERS: &[&str] =
    &["loading", "please wait", "just a moment", "please enable javascript", "you need to enable javascript"];
const MAX_PLACEHOLDER_BYTES: usize = 60;

pub struct RuleOutput {
    pub selection: Selection,
    /// Whether the page declares an article and the selection consists mostly of prose.
    pub is_article: bool,
    hints: Vec<Hint>,
}

/// The result of the rules for one node, which the classifier uses as features.
#[derive(Clone, Copy, Default)]
pub struct RuleLabel {
    pub is_kept: bool,
    pub is_in_root: bool,
    /// The strongest hint of the node and its ancestors.
    pub hint: Hint,
}

impl RuleOutput {
    /// Returns the label of each node.
    pub fn compute_labels(&self, tree: &Tree) -> Vec<RuleLabel> {
        let mut labels = vec![RuleLabel::default(); self.hints.len()];
        for id in tree.indices() {
            let (parent, is_root) = (labels[tree[id].parent], self.selection.roots.contains(&id));
            labels[id] = RuleLabel {
                is_kept: (parent.is_kept || is_root) && !self.selection.omitted[id],
                is_in_root: parent.is_in_root || is_root,
                hint: parent.hint.max(self.hints[id]),
            };
        }
        labels
    }
}

pub fn apply_rules(tree: &Tree, metadata: &Metadata, visibility: &[Visibility], keep_images: bool) -> RuleOutput {
    let hints = hints::compute_hints(tree, visibility);
    let omitted = hints.iter().map(|&hint| hint == Hint::Ignored).collect();
    let is_embedded = hints::find_embedded_blocks(tree);
    let mut page =
        RuleContext { tree, hints, is_embedded, omitted, genre: metadata.genre, headline: metadata.headline };
    boilerplate::omit_hinted_elements(&mut page);
    if page.genre == Genre::Article {
        // Content management systems also declare listings and landing pages as articles.
        if article::is_prose_fragmented(&page) {
            page.genre = Genre::Other;
        } else {
            boilerplate::omit_teasers(&mut page);
        }
    }
    let measures = page.compute_measures();
    if measures[0].text < MAX_PLACEHOLDER_BYTES && page.is_loading_placeholder() {
        return page.into_output(Vec::new());
    }
    if measures[0].text == 0 {
        // All text was classified as boilerplate, so keep the whole page.
        return RuleOutput {
            selection: Selection::from_roots(vec![0], visibility),
            is_article: false,
            hints: page.hints,
        };
    }
    let root = root::find_root(&page, &measures);
    Pruner { root, measures: &measures, keep_images }.prune_root(&mut page);
    let keeps_headline = page.genre != Genre::Article || measures[root].code > 0;
    let heading = if keeps_headline { page.find_preceding_heading(root) } else { None };
    let is_article = page.genre == Genre::Article && measures[root].prose * 10 > measures[root].text * 8;
    RuleOutput { is_article, ..page.into_output(heading.into_iter().chain([root]).collect()) }
}

/// The state that the rules share and update.
struct RuleContext<'p, 'a> {
    tree: &'p Tree<'a>,
    hints: Vec<Hint>,
    is_embedded: Vec<bool>,
    omitted: Vec<bool>,
    genre: Genre,
    headline: Option<NodeIndex>,
}

impl RuleContext<'_, '_> {
    fn into_output(self, roots: Vec<NodeIndex>) -> RuleOutput {
        RuleOutput { selection: Selection { roots, omitted: self.omitted }, is_article: false, hints: self.hints }
    }

    fn compute_measures(&self) -> Measures {
        Measures::new(self.tree, &self.omitted)
    }

    fn walk_kept(&self, root: NodeIndex) -> impl Iterator<Item = NodeIndex> {
        self.tree.walk(root, |id| self.omitted[id])
    }

    fn collect_text(&self, id: NodeIndex) -> String {
        self.tree.collect_text(id, |inner| self.omitted[inner])
    }

    fn iterate_kept_children(&self, id: NodeIndex) -> impl Iterator<Item = NodeIndex> {
        self.tree.children(id).filter(|&child| !self.omitted[child])
    }

    /// Whether `id` is the headline or, if no heading matches the title, any `<h1>`.
    fn is_title(&self, id: NodeIndex) -> bool {
        self.headline.map_or(self.tree[id].tag == "h1", |headline| headline == id)
    }

    fn is_loading_placeholder(&self) -> bool {
        let text = self.collect_text(0).to_lowercase();
        PLACEHOLDERS.iter().any(|start| text.starts_with(start))
            && self.tree.indices().any(|id| self.tree[id].tag == "script")
    }

    fn may_be_documentation(&self) -> bool {
        matches!(self.genre, Genre::Documentation | Genre::Other)
    }

    fn contains_headline(&self, id: NodeIndex) -> bool {
        self.headline.is_some_and(|headline| self.tree.subtree(id).contains(&headline))
    }

    fn is_main(&self, id: NodeIndex) -> bool {
        self.tree[id].tag == "main" || self.tree[id].has_attr_token("role", "main")
    }

    fn find_largest_main(&self, measures: &Measures) -> Option<NodeIndex> {
        self.walk_kept(0).filter(|&id| self.is_main(id)).max_by_key(|&id| (measures[id].text, id))
    }

    /// Returns the last `<h1>` before `root`, unless `root` contains one.
    fn find_preceding_heading(&self, root: NodeIndex) -> Option<NodeIndex> {
        let headings =
            self.walk_kept(0).take_while(|&id| id < self.tree[root].end).filter(|&id| self.tree[id].tag == "h1");
        headings.last().filter(|&id| self.tree[id].end <= root)
    }
}
