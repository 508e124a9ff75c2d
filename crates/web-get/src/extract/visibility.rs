//! Classifies elements that are not rendered, or that are never content, by their markup alone.

use crate::html::{NodeIndex, Tree};

/// A `<noscript>` with less text than this only asks the reader to enable JavaScript.
const MIN_NOSCRIPT_CONTENT_BYTES: usize = 400;
/// A link with less text than this may be a label or an icon.
const MIN_EXCERPT_BYTES: usize = 60;
/// Classes that documentation generators and syntax highlighters use for permalinks, line numbers and icons.
#[rustfmt::skip]
const DECORATION_CLASSES: &[&str] = &[
    "headerlink", "linenos", "lineno", "linenodiv", "line-number", "line-numbers-rows", "lnt", "rouge-gutter",
    "blob-num", "copybtn", "copy-button", "mw-editsection", "viewcode-link", "material-icons",
    "material-symbols-outlined",
];

const SCREEN_READER_CLASSES: &[&str] =
    &["sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "show-for-sr"];

#[derive(Clone, Copy, PartialEq)]
pub enum Visibility {
    Visible,
    /// A container that is not displayed initially. A script may reveal it, so it can be content.
    Hidden,
    /// Never content: scripts, permalinks, line numbers and hidden inline text.
    Ignored,
}

/// Returns the visibility of each node, without inheritance from its ancestors.
pub fn classify_nodes(tree: &Tree) -> Vec<Visibility> {
    let mut visibility = vec![Visibility::Visible; tree.indices().len()];
    let mut code_end = 0;
    for id in tree.indices().filter(|&id| !matches!(tree[id].tag, "" | "html" | "body")) {
        let (node, is_in_code) = (&tree[id], id < code_end);
        if node.is_non_rendered() || is_decoration(tree, id, is_in_code) || is_fallback_content(tree, id) {
            visibility[id] = Visibility::Ignored;
        } else if is_hidden(tree, id) && !is_expandable(tree, id) {
            let is_container = !is_in_code && tree.subtree(id).take(16).any(|inner| tree[inner].is_block);
            visibility[id] = if is_container { Visibility::Hidden } else { Visibility::Ignored };
        }
        if matches!(node.tag, "pre" | "code") {
            code_end = code_end.max(node.end);
        }
    }
    visibility
}

fn is_decoration(tree: &Tree, id: NodeIndex, is_in_code: bool) -> bool {
    let node = &tree[id];
    let is_permalink = || {
        node.attr("href").is_some_and(|href| href.contains('#'))
            && matches!(&*tree.collect_text(id, |_| false), "¶" | "#" | "§" | "🔗" | "↩" | "↩︎")
    };
    let is_code_decoration = || {
        node.tag == "button"
            || node.classes().any(|class| matches!(class, "ln" | "gutter" | "ttc"))
            || is_code_label(tree, id)
    };
    node.classes().any(|class| DECORATION_CLASSES.contains(&class))
        || (is_in_code && is_code_decoration())
        || (node.tag == "td" && node.classes().any(|class| class == "gutter"))
        || (node.tag == "a" && node.end - id < 12 && is_permalink())
}

/// Whether the element's text is displayed only if scripts or a custom video player are unavailable.
fn is_fallback_content(tree: &Tree, id: NodeIndex) -> bool {
    let node = &tree[id];
    let is_player = |name: &str| name.split('-').any(|word| matches!(word, "player" | "video" | "youtube" | "vimeo"));
    if node.tag == "noscript" {
        !tree.subtree(id).any(|inner| tree[inner].tag == "h1")
            && tree.collect_text(id, |_| false).len() < MIN_NOSCRIPT_CONTENT_BYTES
    } else {
        node.end - id < 12 && node.custom_name().is_some_and(is_player)
    }
}

/// Whether the element is a label or link inside a `<pre>`, as a sibling of its `<code>`.
fn is_code_label(tree: &Tree, id: NodeIndex) -> bool {
    let contains_code = |id: NodeIndex| tree.subtree(id).take(16).any(|inner| tree[inner].tag == "code");
    let (parent, node_count) = (tree[id].parent, tree.subtree(id).len());
    matches!(tree[id].tag, "div" | "a")
        && !tree[id].class.is_empty()
        && node_count < 4
        && tree.children(parent).take(5).count() < 5
        && !contains_code(id)
        && tree.children(parent).any(|sibling| contains_code(sibling) && tree.subtree(sibling).len() > node_count)
}

fn is_hidden(tree: &Tree, id: NodeIndex) -> bool {
    let node = &tree[id];
    let has_hiding_style = node.attr("style").is_some_and(|style| {
        let style = style.to_ascii_lowercase().replace(' ', "");
        style.contains("display:none") || style.contains("visibility:hidden")
    });
    // `hidden md:block` is displayed on a wide screen.
    let is_responsive = || [":", "-block", "-flex"].iter().any(|marker| node.class.contains(marker));
    let has_hiding_class = node.classes().any(|class| {
        SCREEN_READER_CLASSES.contains(&class) || (matches!(class, "hidden" | "hide" | "d-none") && !is_responsive())
    });
    has_hiding_style
        || has_hiding_class
        || node.attr("hidden").is_some_and(|value| value != "until-found")
        || (node.has_attr_token("aria-hidden", "true") && !is_redundant_link(tree, id))
}

/// Whether `id` is a link with a long text, which is displayed but hidden from screen readers as a repeated target.
fn is_redundant_link(tree: &Tree, id: NodeIndex) -> bool {
    tree[id].tag == "a" && tree.children(id).any(|child| tree[child].text.trim().len() >= MIN_EXCERPT_BYTES)
}

/// Whether a hidden element is a tab panel, an accordion section, or the accessible text of a formula or fraction.
fn is_expandable(tree: &Tree, id: NodeIndex) -> bool {
    let node = &tree[id];
    node.has_attr_token("role", "tabpanel")
        || node.has_attr_token("role", "region")
        || ["accordion", "tab-pane", "tabpanel", "tab-content", "faq"].iter().any(|name| node.class.contains(name))
        || tree.children(id).any(|child| tree[child].tag == "math")
        || (node.end == id + 2 && matches!(tree[id + 1].text, "/" | "⁄" | "+"))
        || is_accessible_alternative(tree, id)
        || (node.is_block && follows_question(tree, id))
}

/// Whether `id` is the screen reader text for the `aria-hidden` number beside it, such as a styled price.
fn is_accessible_alternative(tree: &Tree, id: NodeIndex) -> bool {
    let mut siblings = tree.children(tree[id].parent).take(8).filter(|&sibling| !tree[sibling].tag.is_empty());
    let has_digit = |id: NodeIndex| tree.subtree(id).take(16).any(|inner| tree[inner].text.contains(char::is_numeric));
    let is_aria_hidden = |id: NodeIndex| tree[id].has_attr_token("aria-hidden", "true");
    tree[id].classes().any(|class| SCREEN_READER_CLASSES.contains(&class))
        && !is_aria_hidden(id)
        && has_digit(id)
        && siblings.any(|sibling| is_aria_hidden(sibling) && has_digit(sibling))
}

fn follows_question(tree: &Tree, id: NodeIndex) -> bool {
    let mut preceding_text = (tree[id].parent..id).rev().take(16).map(|previous| tree[previous].text.trim());
    preceding_text.find(|text| text.len() > 1).is_some_and(|text| text.ends_with('?'))
}
