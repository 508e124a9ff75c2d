//! Sparse features for the linear models: the words in element names and in block text.

use super::blocks::{Block, compute_ratio};
use super::page::Page;
use crate::extract::text::split_identifier;
use crate::html::NodeIndex;

const MAX_NAME_TOKENS: usize = 32;
const MAX_TEXT_TOKENS: usize = 40;
const MAX_PREFIXED_TOKENS: usize = 6;
const NAME_ATTRIBUTES: [&str; 6] = ["id", "role", "itemprop", "rel", "data-testid", "aria-label"];

/// Normalizes words into tokens and passes them to `visit`.
struct TokenWriter<Visit> {
    visit: Visit,
    buffer: String,
    token_count: usize,
}

impl<Visit: FnMut(&str)> TokenWriter<Visit> {
    fn new(visit: Visit) -> Self {
        Self { visit, buffer: String::new(), token_count: 0 }
    }

    /// Writes each of `words` in lower case after `prefix`. All numbers become the same token.
    fn write_tokens<'w>(&mut self, prefix: &str, words: impl Iterator<Item = &'w str>) {
        for word in words {
            self.buffer.clear();
            self.buffer.extend([prefix, if word.starts_with(|c: char| c.is_ascii_digit()) { "0" } else { word }]);
            self.buffer.make_ascii_lowercase();
            (self.visit)(&self.buffer);
            self.token_count += 1;
        }
    }

    /// Returns the value per token that gives the token vector unit length.
    fn compute_token_value(&self) -> f32 {
        (self.token_count.max(1) as f32).sqrt().recip()
    }
}

/// Calls `visit` with the words of the names of element `id`, of its title (`#word`) and of its link path (`/word`).
/// Returns the value of each token, which is low for an element that contains most of the page.
pub fn visit_name_tokens(page: &Page, id: NodeIndex, visit: impl FnMut(&str)) -> f32 {
    let node = &page.tree[id];
    // Utility classes with variants or arbitrary values describe only style.
    let classes = node.classes().filter(|class| !class.contains([':', '[']));
    let names = [node.tag].into_iter().chain(NAME_ATTRIBUTES.iter().filter_map(|name| node.attr(name))).chain(classes);
    let name_words = names.flat_map(split_identifier).filter_map(|word| str::from_utf8(word).ok());
    let title = page.elements[id].title_block.map_or("", |index| &page.blocks[index].text);
    let directory = node.attr("href").map_or("", extract_directory);
    let mut writer = TokenWriter::new(visit);
    writer.write_tokens("", name_words.take(MAX_NAME_TOKENS));
    writer.write_tokens("#", split_words(title).take(MAX_PREFIXED_TOKENS));
    writer.write_tokens("/", split_words(directory).take(MAX_PREFIXED_TOKENS));
    writer.compute_token_value() * (1.0 - compute_ratio(page.stats[id].bytes, page.stats[0].bytes))
}

/// Returns the path of `href` without its last segment.
fn extract_directory(href: &str) -> &str {
    let href = href.split('?').next().unwrap_or_default();
    let path = href.split_once("//").map_or(href, |(_, rest)| rest.trim_start_matches(|c| c != '/'));
    path.trim_end_matches('/').rsplit_once('/').map_or("", |(directory, _)| directory)
}

/// Calls `visit` with each of the first words of `block`. Returns the value of each token.
pub fn visit_text_tokens(block: &Block, visit: impl FnMut(&str)) -> f32 {
    let mut writer = TokenWriter::new(visit);
    writer.write_tokens("", split_words(&block.text).take(MAX_TEXT_TOKENS));
    writer.compute_token_value()
}

pub fn split_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}
