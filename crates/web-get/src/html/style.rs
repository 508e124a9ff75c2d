//! Maps elements to the tag that their CSS or ARIA role is equivalent to.

use rustc_hash::FxHashMap;
use scraper::node::Element;
use scraper::{Html, Node};

/// Maps a class name to `sup` or `sub`.
pub struct ScriptClasses<'a>(FxHashMap<&'a str, &'static str>);

impl<'a> ScriptClasses<'a> {
    /// Collects conventional class names, and those that a `<style>` element aligns as superscript or subscript.
    pub fn from_document(dom: &'a Html) -> Self {
        let superscripts = ["sup", "superscript", "align-super"].map(|class| (class, "sup"));
        let subscripts = ["subscript", "align-sub"].map(|class| (class, "sub"));
        let mut classes = FxHashMap::from_iter(superscripts.into_iter().chain(subscripts));
        let is_style = |node: &Node| node.as_element().is_some_and(|element| element.name() == "style");
        let styles = dom.tree.nodes().filter(|node| is_style(node.value()));
        let style_sheets = styles.filter_map(|style| style.first_child()?.value().as_text());
        for rule in style_sheets.flat_map(|style_sheet| style_sheet.split('}')) {
            let Some(tag) = find_script_tag(rule) else { continue };
            let selectors = rule.rsplit('{').nth(1).unwrap_or_default().split(',');
            let class_names =
                selectors.filter_map(|selector| selector.trim().trim_start_matches("span").strip_prefix('.'));
            classes.extend(class_names.map(|class| (class, tag)));
        }
        Self(classes)
    }

    /// Returns `sup` or `sub` if `element` is an inline element that is styled as one.
    pub fn map_element(&self, element: &Element) -> Option<&'static str> {
        if !matches!(element.name(), "span" | "small" | "font") {
            return None;
        }
        let mut classes = find_attribute(element, "class").unwrap_or_default().split_ascii_whitespace();
        let inline_tag =
            find_attribute(element, "style").and_then(|style| find_script_tag(&style.to_ascii_lowercase()));
        inline_tag.or_else(|| classes.find_map(|class| self.0.get(class).copied()))
    }
}

fn find_script_tag(declarations: &str) -> Option<&'static str> {
    ["vertical-align", "font-variant-position"].into_iter().filter(|name| declarations.contains(name)).find_map(
        |name| {
            let value = declarations.rsplit(name).next()?.trim_start().strip_prefix(':')?.trim_start();
            ["sup", "sub"].into_iter().find(|tag| value.starts_with(tag))
        },
    )
}

pub fn find_attribute<'a>(element: &'a Element, name: &str) -> Option<&'a str> {
    element.attrs().find(|(key, _)| *key == name).map(|(_, value)| value)
}

/// Returns the table tag equivalent to the ARIA role of a `<div>` or `<span>`.
pub fn map_aria_table_role<'a>(
    element: &Element,
    ancestors: impl DoubleEndedIterator<Item = &'a str>,
) -> Option<&'static str> {
    let role = matches!(element.name(), "div" | "span").then(|| find_attribute(element, "role"))??;
    let mut nearest_ancestors = ancestors.rev().take(3);
    match role {
        "table" => Some("table"),
        "row" if nearest_ancestors.any(|tag| tag == "table") => Some("tr"),
        "cell" if nearest_ancestors.next() == Some("tr") => Some("td"),
        "columnheader" | "rowheader" if nearest_ancestors.next() == Some("tr") => Some("th"),
        _ => None,
    }
}

/// Whether an element other than `<pre>` preserves line breaks. `pre-wrap` counts only with a `monospace` font.
pub fn is_preformatted(element: &Element) -> bool {
    let style = match element.name() {
        "textarea" => return find_attribute(element, "readonly").is_some(),
        "div" | "code" => find_attribute(element, "style").filter(|style| style.contains("white-space")),
        _ => None,
    };
    style.map(|style| style.replace(' ', "") + ";").is_some_and(|style| {
        (element.name() == "div" || style.contains("display:block"))
            && (style.contains("white-space:pre;") || style.contains("white-space:pre") && style.contains("monospace"))
    })
}
