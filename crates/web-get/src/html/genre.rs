//! Detects the page type from schema.org types, Open Graph, microformats, the generator name and the URL.

use serde_json::Value;
use url::Url;

use super::metadata_source::{MetadataSource, as_slice_of_values};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Genre {
    /// A news article or a blog post.
    Article,
    Discussion,
    Product,
    /// Documentation, identified by its metadata or URL.
    Documentation,
    /// Listings and unidentified pages, which may also be documentation.
    Other,
}

const DOCUMENTATION_SEGMENTS: &[&str] = &["doc", "docs", "documentation", "manual", "reference", "wiki"];
/// Substrings of documentation generator names. `doc` matches Docusaurus, MkDocs, DocBook and rustdoc.
const DOCUMENTATION_GENERATORS: &[&str] =
    &["doc", "doxygen", "sphinx", "starlight", "vitepress", "vuepress", "antora", "gitbook", "mintlify", "mediawiki"];
const FORUM_SEGMENTS: &[&str] = &["threads", "discussions", "viewtopic.php", "showthread.php"];
const FORUM_SUBDOMAINS: &[&str] = &["forum", "forums"];
const NEWS_SEGMENTS: &[&str] = &["news", "blog", "article", "articles", "story"];
const ARTICLE_CLASSES: &[&str] = &["hentry", "h-entry", "article-body", "article-content", "post-body", "post-content"];

impl Genre {
    pub(super) fn from_metadata(source: &MetadataSource, url: &Url, canonical: Option<&Url>) -> Self {
        let types = collect_schema_types(source);
        let count_types = |names: &[&str]| types.iter().filter(|name| names.contains(name)).count();
        let declares_article = types.iter().any(|name| name.ends_with("Article") || name.ends_with("Posting"));
        let open_graph = source.find_meta("og:type").unwrap_or_default().to_ascii_lowercase();
        let path_segments = || url.path().split('/');
        let has_segment = |names: &[&str]| path_segments().any(|segment| names.contains(&segment));
        let generator = source.find_meta("generator").unwrap_or_default().to_ascii_lowercase();
        let subdomain = canonical.unwrap_or(url).domain().and_then(|domain| domain.split('.').next());
        let is_documentation_site = DOCUMENTATION_GENERATORS.iter().any(|name| generator.contains(name))
            || subdomain.is_some_and(|name| DOCUMENTATION_SEGMENTS.contains(&name));

        if count_types(&["DiscussionForumPosting", "QAPage"]) > 0 {
            Self::Discussion
        } else if count_types(&["TechArticle", "APIReference"]) > 0
            || has_segment(DOCUMENTATION_SEGMENTS)
            || is_documentation_site
        {
            Self::Documentation
        } else if has_segment(FORUM_SEGMENTS)
            || subdomain.is_some_and(|name| FORUM_SUBDOMAINS.contains(&name))
            || has_signed_posts(source)
        {
            Self::Discussion
        } else if (open_graph.contains("product") && !open_graph.contains("group"))
            || (count_types(&["Product", "ProductGroup"]) == 1 && !declares_article)
        {
            Self::Product
        } else if declares_article
            || path_segments().rev().skip(1).any(|segment| NEWS_SEGMENTS.contains(&segment))
            || path_segments().any(|segment| matches!(segment.parse(), Ok(1995..=2099)))
            || has_publication_date(source)
            || (1..=2).contains(&count_classes(source, ARTICLE_CLASSES))
            || count_classes(source, &["byline"]) > 0
            // Documentation also uses `og:type=article`, but rarely shows a date or an author.
            || (open_graph == "article" && has_date_or_author(source))
        {
            Self::Article
        } else {
            Self::Other
        }
    }
}

fn collect_schema_types<'s>(source: &'s MetadataSource) -> Vec<&'s str> {
    let linked = source.json_ld_objects.iter().flat_map(|object| [object, &object["mainEntity"]]);
    let linked = linked.flat_map(|object| as_slice_of_values(&object["@type"])).filter_map(Value::as_str);
    let microdata = source.tree.indices().filter_map(|id| source.tree[id].attr("itemtype")?.rsplit('/').next());
    linked.chain(microdata).collect()
}

/// Counts the elements that have a class ending in one of `suffixes`.
fn count_classes(source: &MetadataSource, suffixes: &[&str]) -> usize {
    let matches = |class: &str| suffixes.iter().any(|suffix| class.ends_with(suffix));
    source.tree.indices().filter(|&id| source.tree[id].classes().any(matches)).count()
}

fn has_signed_posts(source: &MetadataSource) -> bool {
    count_classes(source, &["post"]) >= 3 && count_classes(source, &["signature"]) >= 2
}

fn has_publication_date(source: &MetadataSource) -> bool {
    let names =
        source.metas.iter().flat_map(|&id| ["name", "property", "itemprop"].map(|key| source.tree[id].attr(key)));
    names.flatten().map(str::to_ascii_lowercase).any(|name| {
        ["publish", "pubdate", "posted"].iter().any(|word| name.contains(word)) && !name.ends_with("publisher")
    })
}

fn has_date_or_author(source: &MetadataSource) -> bool {
    source.tree.find_elements("time").next().is_some() || count_classes(source, &["date", "author"]) > 0
}
