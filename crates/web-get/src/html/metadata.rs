//! The metadata of a page.

use url::Url;

use super::Genre;
use super::metadata_source::MetadataSource;
use super::tree::{NodeIndex, Tree};

pub struct Metadata {
    pub title: Option<String>,
    /// The heading element that matches the title.
    pub headline: Option<NodeIndex>,
    /// Summaries and excerpts of the content, from `<meta>` and JSON-LD.
    pub descriptions: Vec<String>,
    pub byline: Option<String>,
    pub canonical: Option<Url>,
    /// The base URL for relative links.
    pub base: Url,
    pub genre: Genre,
}

impl Metadata {
    pub fn from_tree(tree: &Tree, url: &Url) -> Self {
        let source = MetadataSource::new(tree);
        let base = tree.find_elements("base").find_map(|id| url.join(tree[id].attr("href")?).ok());
        let base = base.filter(|base| !base.cannot_be_a_base()).unwrap_or_else(|| url.clone());
        let mut canonical_links = tree.find_elements("link").filter(|&id| tree[id].has_attr_token("rel", "canonical"));
        let canonical = canonical_links.find_map(|id| tree[id].attr("href")).or_else(|| source.find_meta("og:url"));
        let canonical = canonical.and_then(|href| base.join(href).ok());
        let title = source.find_title();
        Self {
            headline: title.as_deref().and_then(|title| source.find_headline(title)),
            title,
            descriptions: source.collect_descriptions(),
            byline: source.find_byline(),
            genre: Genre::from_metadata(&source, url, canonical.as_ref()),
            canonical,
            base,
        }
    }
}
