//! Reads single values from `<meta>`, `<link>`, JSON-LD and microdata.

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::tree::{NodeIndex, Tree, collapse_whitespace};

/// Parsed JSON needs up to 100 times the memory of its source text.
const MAX_JSON_LD_BYTES: usize = 1 << 20;
const MAX_BYLINE_BYTES: usize = 120;

/// The elements and JSON-LD objects that contain metadata.
pub(super) struct MetadataSource<'t, 'a> {
    pub tree: &'t Tree<'a>,
    pub metas: Vec<NodeIndex>,
    /// The top-level objects of all JSON-LD blocks.
    pub json_ld_objects: Vec<Value>,
}

impl<'t, 'a> MetadataSource<'t, 'a> {
    pub fn new(tree: &'t Tree<'a>) -> Self {
        let blocks = tree.find_elements("script").filter(|&id| tree[id].has_attr_token("type", "application/ld+json"));
        let blocks = blocks.filter_map(|id| Some(tree[tree.children(id).next()?].text));
        let blocks: Vec<Value> = blocks
            .filter(|json| json.len() <= MAX_JSON_LD_BYTES)
            .filter_map(|json| serde_json::from_str(json).ok())
            .collect();
        let json_ld_objects = blocks
            .iter()
            .flat_map(as_slice_of_values)
            .flat_map(|object| as_slice_of_values(object.get("@graph").unwrap_or(object)));
        Self { tree, metas: tree.find_elements("meta").collect(), json_ld_objects: json_ld_objects.cloned().collect() }
    }

    pub fn find_meta(&self, name: &str) -> Option<&'a str> {
        let metas = self.metas.iter().map(|&id| &self.tree[id]);
        let mut named = metas.filter(|meta| meta.has_attr_token("name", name) || meta.has_attr_token("property", name));
        named.find_map(|meta| meta.attr("content").filter(|content| !content.trim().is_empty()))
    }

    /// Returns the declared title, or the `<h1>` text that is its prefix, which excludes the site name.
    pub fn find_title(&self) -> Option<String> {
        let is_permalink = |id: NodeIndex| {
            self.tree[id].tag == "a" && !self.tree.collect_text(id, |_| false).contains(char::is_alphanumeric)
        };
        let headings = self.tree.find_elements("h1").take(8).map(|id| self.tree.collect_text(id, is_permalink));
        let headings: Vec<String> = headings.filter(|heading| !heading.is_empty()).collect();
        let title_element = self
            .tree
            .find_elements("title")
            .next()
            .map(|id| self.tree.collect_text(id, |_| false))
            .filter(|title_element| !title_element.is_empty());
        let Some(declared) = self.find_meta("og:title").map(collapse_whitespace).or(title_element) else {
            return headings.into_iter().next();
        };
        let site = self.find_meta("og:site_name").unwrap_or_default();
        let is_title_prefix = |heading: &String| {
            let rest = declared.strip_prefix(heading.as_str()).unwrap_or_default();
            heading != site
                && rest.starts_with(' ')
                && rest.trim_start().starts_with(['|', '-', '–', '—', '·', '•', '»'])
        };
        headings.into_iter().find(is_title_prefix).or(Some(declared))
    }

    /// Returns the first `<h1>`, or else `<h2>`, whose words mostly overlap those of `title`.
    pub fn find_headline(&self, title: &str) -> Option<NodeIndex> {
        let split_words = |text: &str| -> FxHashSet<String> {
            text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
        };
        let title = split_words(title);
        let matches_title = |&id: &NodeIndex| {
            let heading = split_words(&self.tree.collect_text(id, |_| false));
            let shared = heading.intersection(&title).count();
            shared * 3 > title.len() && shared * 3 >= heading.len() * 2
        };
        ["h1", "h2"].into_iter().find_map(|tag| {
            self.tree.find_elements(tag).take(32).filter(|&id| self.tree[id].end - id < 64).find(matches_title)
        })
    }

    pub fn collect_descriptions(&self) -> Vec<String> {
        let mut descriptions: Vec<&str> =
            ["description", "og:description"].into_iter().filter_map(|name| self.find_meta(name)).collect();
        let mut pending: Vec<&Value> = self.json_ld_objects.iter().collect();
        while let Some(value) = pending.pop() {
            let fields = ["description", "articleBody", "text", "name", "headline"].into_iter();
            descriptions.extend(fields.filter_map(|name| value[name].as_str()));
            let children = ["mainEntity", "itemListElement", "item", "acceptedAnswer"].into_iter();
            pending.extend(children.filter_map(|name| value.get(name)).flat_map(as_slice_of_values));
        }
        descriptions.into_iter().map(str::to_owned).collect()
    }

    pub fn find_byline(&self) -> Option<String> {
        let metas = ["author", "article:author", "dc.creator", "citation_author"].into_iter();
        let author_elements = self.tree.indices().filter(|&id| {
            let node = &self.tree[id];
            node.end - id < 40
                && (node.has_attr_token("rel", "author")
                    || node.has_attr_token("itemprop", "author")
                    || node.classes().any(|class| matches!(class, "byline" | "author" | "author-name" | "p-author")))
        });
        let declared = self.json_ld_objects.iter().filter_map(|object| self.format_authors(object));
        let declared = declared.chain(metas.filter_map(|name| self.find_meta(name).map(collapse_whitespace)));
        let name = declared
            .chain(author_elements.map(|id| self.tree.collect_text(id, |inner| self.tree[inner].tag == "time")))
            .find(|name| (1..=MAX_BYLINE_BYTES).contains(&name.len()) && !name.contains("://"))?;
        Some(["By ", "by ", "BY "].iter().find_map(|word| name.strip_prefix(word)).unwrap_or(&name).to_owned())
    }

    fn format_authors(&self, object: &Value) -> Option<String> {
        let names = as_slice_of_values(object.get("author")?).iter().take(16).filter_map(|author| {
            let referenced =
                || self.json_ld_objects.iter().take(64).find(|other| Some(&other["@id"]) == author.get("@id"));
            author.as_str().or(author["name"].as_str()).or_else(|| referenced()?["name"].as_str())
        });
        Some(collapse_whitespace(&names.collect::<Vec<_>>().join(", ")))
    }
}

/// Returns `value` as a slice: JSON-LD allows a single value wherever it allows an array.
pub(super) fn as_slice_of_values(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}
