//! Infers the purpose of each element from its tag, ARIA role, class and id, regardless of its text length.

use crate::extract::text::split_identifier;
use crate::extract::visibility::Visibility;
use crate::html::{Node, NodeIndex, Tree};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hint {
    #[default]
    None,
    /// A photo with its caption and credit.
    Picture,
    /// Article metadata: author, date and tags.
    Byline,
    /// The profile or signature of a forum user.
    UserProfile,
    /// Sections below a product: reviews, FAQs and other offers.
    ProductExtras,
    /// A table of contents.
    TableOfContents,
    Comments,
    /// A menu or a group of buttons, which consists mostly of links.
    Navigation,
    /// The end of a page or post: a footer or a feedback form.
    Footer,
    /// Site-wide elements: banners, dialogs and advertisements.
    SiteChrome,
    Hidden,
    /// Never content, regardless of size. See `Visibility::Ignored`.
    Ignored,
}

impl Hint {
    pub fn is_boilerplate(self) -> bool {
        self >= Self::Comments
    }
}

pub fn compute_hints(tree: &Tree, visibility: &[Visibility]) -> Vec<Hint> {
    let mut hints = vec![Hint::None; tree.indices().len()];
    let mut code_end = 0;
    for id in tree.indices().filter(|&id| !matches!(tree[id].tag, "" | "html" | "body")) {
        let (node, in_code) = (&tree[id], id < code_end);
        hints[id] = if visibility[id] == Visibility::Ignored {
            Hint::Ignored
        } else if visibility[id] == Visibility::Hidden {
            Hint::Hidden
        } else if in_code {
            // Highlighters use class names such as `comment` and `meta`.
            Hint::None
        } else {
            classify_by_role(tree, id).unwrap_or_else(|| classify_by_name(tree, id))
        };
        if matches!(node.tag, "pre" | "code") {
            code_end = code_end.max(node.end);
        }
    }
    hints
}

/// For each node, returns whether it is a block between sibling paragraphs, code blocks or headings.
pub fn find_embedded_blocks(tree: &Tree) -> Vec<bool> {
    let mut is_embedded = vec![false; tree.indices().len()];
    for parent in tree.indices().filter(|&id| tree[id].tag != "body") {
        let is_text = |&id: &NodeIndex| matches!(tree[id].tag, "p" | "pre" | "h1" | "h2" | "h3" | "h4");
        let has_heading = |&id: &NodeIndex| tree.subtree(id).take(5).any(|inner| tree[inner].heading_level().is_some());
        let Some(last) = tree.children(parent).filter(is_text).last() else { continue };
        let first = tree.children(parent).find(|id| is_text(id) || has_heading(id)).unwrap_or(last);
        for child in tree.children(parent) {
            is_embedded[child] = tree[child].is_block && first < child && child < last;
        }
    }
    is_embedded
}

fn classify_by_role(tree: &Tree, id: NodeIndex) -> Option<Hint> {
    let node = &tree[id];
    let is_note = || {
        ["note", "admonition", "callout", "tip", "warning", "caution", "alert"]
            .iter()
            .any(|name| node.class.contains(name))
    };
    let in_content = || {
        tree.ancestors(id).any(|ancestor| {
            matches!(tree[ancestor].tag, "article" | "main" | "section" | "blockquote")
                || tree[ancestor].has_attr_token("role", "main")
        })
    };
    let is_whole_heading = || {
        let parent = &tree[node.parent];
        (parent.heading_level().is_some() || parent.tag == "dt")
            && tree.children(node.parent).take(16).all(|other| other == id || tree[other].text.trim().is_empty())
    };
    let is_only_child = || {
        let is_blank = |other: NodeIndex| tree[other].tag.is_empty() && tree[other].text.trim().is_empty();
        tree[node.parent].tag == "div" && tree.children(node.parent).take(4).all(|other| other == id || is_blank(other))
    };
    match (node.tag, node.attr("role").unwrap_or_default()) {
        ("main" | "mjx-container", _) | (_, "main" | "note" | "doc-footnote" | "doc-endnotes") => Some(Hint::None),
        (_, "navigation" | "banner" | "contentinfo" | "complementary" | "search" | "menu" | "menubar" | "toolbar")
        | (_, "dialog" | "alertdialog" | "tooltip")
        | ("nav" | "dialog" | "search", _) => Some(Hint::SiteChrome),
        // Documentation may show a control inside a sentence.
        ("button" | "label", _) if tree[node.parent].tag == "p" && !tree[id - 1].text.trim().is_empty() => {
            Some(Hint::None)
        }
        ("button", _) if !is_whole_heading() && node.attr("aria-expanded").is_none() => Some(Hint::SiteChrome),
        ("label", _) if !tree[node.parent].class.contains("tab") && tree[node.parent].tag != "li" => {
            Some(Hint::SiteChrome)
        }
        ("details" | "summary", _) if node.class.contains("dropdown") && in_content() => Some(Hint::None),
        ("a", _) if matches!(node.attr("rel"), Some("prev" | "next")) && !is_inside_sentence(tree, node, id) => {
            Some(Hint::Navigation)
        }
        ("a", _) if node.has_attr_token("rel", "sponsored") && (node.end - id > 4 || is_only_child()) => {
            Some(Hint::SiteChrome)
        }
        ("button", _) if is_only_child() && has_no_expanded_content(tree, id) => Some(Hint::SiteChrome),
        // A heading with an anchor id is content, regardless of its class.
        _ if node.heading_level().is_some() && node.attr("id").is_some() && in_content() => Some(Hint::None),
        ("aside", _) if !is_note() => Some(Hint::SiteChrome),
        ("footer", _) if tree[node.parent].tag != "blockquote" => Some(Hint::Footer),
        ("header", _) if !in_content() && !tree.subtree(id).any(|inner| tree[inner].tag == "h1") => {
            Some(Hint::SiteChrome)
        }
        ("noscript", _) => Some(Hint::Hidden),
        ("figcaption", _) => Some(Hint::Picture),
        _ => None,
    }
}

/// Whether no text follows `button` within its grandparent, so a script would load the expanded content.
fn has_no_expanded_content(tree: &Tree, button: NodeIndex) -> bool {
    let outer = tree[tree[button].parent].parent;
    tree[outer].end - tree[button].end < 64
        && (tree[button].end..tree[outer].end).all(|after| tree[after].text.trim().is_empty())
}

fn classify_by_name(tree: &Tree, id: NodeIndex) -> Hint {
    let node = &tree[id];
    // These classes name an article's topics or a page state, not the element's purpose.
    let is_incidental = |class: &&str| {
        ["tag-", "category-", "has-", "no-", "with-", "is-", "not-", "admonition-"]
            .iter()
            .any(|prefix| class.starts_with(prefix))
            || class.contains([':', '['])
            || class.contains("embed")
    };
    let id_name = if is_anchor(tree, id) { None } else { node.attr("id") };
    let classes = node.classes().filter(|class| !is_incidental(class));
    let names = classes.chain(id_name).chain(node.attr("itemprop")).chain(node.custom_name());
    let hint = names.flat_map(split_identifier).map(classify_word).max().unwrap_or_default();
    if hint != Hint::None && is_inside_sentence(tree, node, id) { Hint::None } else { hint }
}

/// Whether the element's id is an anchor derived from its text, as in `<section id="cookies"><h2>Cookies`.
fn is_anchor(tree: &Tree, id: NodeIndex) -> bool {
    let node = &tree[id];
    let is_title = |id: NodeIndex| tree[id].heading_level().is_some() || tree[id].tag == "dt";
    let is_section =
        node.tag == "section" || node.classes().any(|class| class.starts_with("sect") || class == "refsect1");
    !matches!(node.tag, "div" | "section" | "ul" | "form" | "ol" | "table" | "td" | "header")
        || node.attr("id").is_some_and(|name| name.contains('.'))
        || (is_section && tree.subtree(id).take(12).any(is_title) && (node.class.is_empty() || node.tag != "section"))
}

fn is_inside_sentence(tree: &Tree, node: &Node, id: NodeIndex) -> bool {
    let has_words = |text: NodeIndex| tree[text].parent == node.parent && tree[text].text.trim().len() > 12;
    !node.is_block
        && (tree[node.parent].heading_level().is_some()
            || has_words(id - 1)
            || (node.end < tree.indices().end && has_words(node.end)))
}

#[rustfmt::skip]
fn classify_word(word: &[u8]) -> Hint {
    let mut buffer = [0; 16];
    let Some(lower) = buffer.get_mut(..word.len()) else { return Hint::None };
    lower.copy_from_slice(word);
    lower.make_ascii_lowercase();
    match str::from_utf8(lower).unwrap_or_default() {
        "nav" | "navbar" | "navigation" | "navbox" | "subnav" | "topnav" | "sidenav" | "navheader" | "navfooter"
        | "menu" | "submenu" | "megamenu" | "dropdown" | "breadcrumb" | "breadcrumbs" | "pagination" | "pager"
        | "toolbar" | "skip" | "sidebar" | "sphinxsidebar" | "rail" | "share" | "sharing" | "sharedaddy" | "social"
        | "related" | "relatedposts" | "filters" | "facets" | "prev" | "previous" | "prevnext" => Hint::Navigation,
        "masthead" | "topbar" | "copyright" | "noprint" | "cookie" | "cookies" | "consent" | "gdpr"
        | "modal" | "popup" | "popover" | "drawer" | "offcanvas" | "login" | "signin" | "ad" | "ads" | "advert"
        | "advertisement" | "advertising" | "adsense" | "sponsor" | "sponsored" | "promo" | "newsletter" | "subscribe"
        | "subscription" | "signup" | "recommended" | "recommendations" | "recirc" | "trending" | "popular"
        | "reactions" => Hint::SiteChrome,
        "footer" | "feedback" => Hint::Footer,
        "signature" | "profile" | "postprofile" | "statistics" | "edited" => Hint::UserProfile,
        "review" | "reviews" | "testimonial" | "testimonials" | "faq" | "faqs" | "upsell" | "upsells" => Hint::ProductExtras,
        "toc" => Hint::TableOfContents,
        "comment" | "comments" | "commentlist" | "disqus" | "respond" => Hint::Comments,
        "byline" | "author" | "authors" | "bio" | "meta" | "metadata" | "date" | "dateline" | "timestamp" | "published"
        | "tags" | "categories" | "cta" | "disclaimer" | "teaser" => Hint::Byline,
        "caption" | "credit" | "credits" | "gallery" | "slideshow" | "carousel" => Hint::Picture,
        _ => Hint::None,
    }
}
