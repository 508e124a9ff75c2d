//! Renders the selected nodes of an HTML tree as GitHub Flavored Markdown.

mod code;
mod emphasis;
mod escape;
mod list;
mod math;
mod table;
mod tabs;
mod writer;

use rustc_hash::{FxHashMap, FxHashSet};
use url::Url;

use crate::error::{ErrorCode, PageError};
use crate::extract::Selection;
use crate::html::{Node, NodeIndex, Tree};
use writer::{Separator, Writer};

/// Table spans and nested links repeat text, so a small page can produce a very large output.
const MAX_OUTPUT_BYTES: usize = 256 << 20;

pub struct Markdown {
    pub text: String,
    /// The distinct http and https targets of the links in `text`, in order.
    pub links: Vec<String>,
}

pub fn render_selection(
    tree: &Tree,
    selection: &Selection,
    base: &Url,
    keep_images: bool,
) -> Result<Markdown, PageError> {
    let (omitted, tabs) = (&selection.omitted, &tabs::find_tabs(tree));
    let mut renderer = Renderer {
        tree,
        omitted,
        tabs,
        base,
        keep_images,
        out: Writer::default(),
        links: Vec::new(),
        allocated_bytes: 0,
    };
    for &root in &selection.roots {
        renderer.out.request_separator(Separator::Paragraph);
        renderer.render_node(root);
    }
    if renderer.exceeds_output_limit() {
        return Err(
            ErrorCode::TooComplex.with_message(format!("the Markdown output exceeds {} MiB", MAX_OUTPUT_BYTES >> 20))
        );
    }
    let mut seen = FxHashSet::default();
    let links = renderer.links.iter().filter(|&link| seen.insert(link)).cloned().collect();
    Ok(Markdown { text: renderer.out.finish(), links })
}

/// Renders plain `text` as a level-1 heading.
pub fn render_heading(text: &str) -> String {
    format!("# {}", render_paragraph(text))
}

/// Renders plain `text` as a paragraph, with Markdown syntax escaped.
pub fn render_paragraph(text: &str) -> String {
    let mut out = Writer::default();
    out.write_text(text);
    out.finish()
}

fn has_any_class(node: &Node, names: &[&str]) -> bool {
    node.classes().any(|class| names.contains(&class))
}

/// Whether `left` and `right` are the parts of a fraction whose bar is drawn with CSS.
fn is_fraction(left: &Node, right: &Node) -> bool {
    has_any_class(left, &["num", "numerator"]) && has_any_class(right, &["den", "denom", "denominator"])
}

/// Whether the adjacent siblings `left` and `right` are separate words, although no whitespace is between them.
fn needs_space_between(tree: &Tree, left: NodeIndex, right: NodeIndex) -> bool {
    let is_inline_container =
        |id: NodeIndex| matches!(tree[id].tag, "span" | "a" | "code" | "time" | "small" | "label" | "button");
    let right_text =
        tree.subtree(right).take(8).map(|id| tree[id].text).find(|text| !text.is_empty()).unwrap_or_default();
    let starts_word = right_text.len() > 1 && right_text.starts_with(|c: char| c.is_uppercase() || c.is_ascii_digit());
    // Editors and animations split words into spans of one class.
    let is_split_word =
        (tree[left].tag, tree[right].tag) == ("span", "span") && tree[left].class == tree[right].class && !starts_word;
    let continues_number = right_text.starts_with(['/', '⁄', '.', ',', '%']);
    tree[left].has_attr_token("role", "tab")
        || (is_inline_container(left) && is_inline_container(right) && !is_split_word && !continues_number)
}

struct Renderer<'r, 'a> {
    tree: &'r Tree<'a>,
    omitted: &'r [bool],
    tabs: &'r FxHashMap<NodeIndex, tabs::TabRole>,
    base: &'r Url,
    keep_images: bool,
    out: Writer,
    links: Vec<String>,
    /// Bytes allocated outside `out`, which count toward `MAX_OUTPUT_BYTES`.
    allocated_bytes: usize,
}

impl Renderer<'_, '_> {
    fn exceeds_output_limit(&self) -> bool {
        self.out.len() + self.allocated_bytes > MAX_OUTPUT_BYTES
    }

    fn render_node(&mut self, id: NodeIndex) {
        let node = &self.tree[id];
        if node.is_block {
            self.out.request_separator(Separator::Paragraph);
        }
        if self.omitted[id] || self.exceeds_output_limit() {
            return;
        }
        match self.tabs.get(&id) {
            Some(tabs::TabRole::TabList) => {}
            Some(tabs::TabRole::Panel(name)) => self.render_panel(id, name),
            None => self.render_element(id),
        }
        if node.is_block {
            self.out.request_separator(Separator::Paragraph);
        }
    }

    fn render_element(&mut self, id: NodeIndex) {
        let node = &self.tree[id];
        match node.tag {
            "" if id != 0 => self.out.write_text(node.text),
            "br" => self.out.request_line_break(),
            "hr" => self.out.write_rule(),
            "a" => self.render_link(id),
            "img" => self.render_image(id),
            "b" | "strong" => self.render_span(id, emphasis::STRONG),
            "i" | "em" => self.render_span(id, emphasis::EMPHASIS),
            "s" | "del" | "strike" => self.render_span(id, emphasis::STRIKETHROUGH),
            // A footnote link needs no superscript, unless it could be read as part of a number.
            "sup" if !self.contains_tag(id, "a") || self.out.ends_with_digit() => {
                self.render_span(id, ("<sup>", "</sup>"))
            }
            "sub" => self.render_span(id, ("<sub>", "</sub>")),
            "q" => self.render_span(id, ("“", "”")),
            "pre" | "xmp" | "listing" | "plaintext" => self.render_code_block(id, None),
            "code" if !self.contains_tag(id, "pre") && code::is_block_code(self.tree, id) => {
                self.render_code_block(id, None)
            }
            "span" if has_any_class(node, &["frac", "sfrac", "fraction"]) && self.out.ends_with_digit() => {
                self.out.request_separator(Separator::Space);
                self.render_children(id);
            }
            "code" | "tt" | "kbd" | "samp" if !self.contains_tag(id, "pre") => self.render_code_span(id),
            "dt" if node.classes().any(|class| class == "sig") => self.out.write_code_span(&self.collect_text(id)),
            "dt" | "summary" if !self.tree.subtree(id).skip(1).any(|inner| self.tree[inner].is_block) => {
                self.render_span(id, emphasis::STRONG);
            }
            "math" => self.render_math(id),
            "span" | "div" if has_any_class(node, &["math", "arithmatex"]) => self.render_math(id),
            "input" => self.render_input(id),
            "ul" | "ol" | "menu" | "dir" => self.render_list(id),
            "li" => _ = self.render_item(id, "- ", None),
            "blockquote" => self.render_quote(id),
            "table" => self.render_table(id),
            _ => match node.heading_level() {
                Some(level) => self.render_heading(id, level),
                None => self.render_children(id),
            },
        }
    }

    /// Renders a tab panel with `name` as the fence title if it is a single code block, or else as a bold label.
    fn render_panel(&mut self, id: NodeIndex, name: &str) {
        let tree = self.tree;
        let in_code_block = |inner: NodeIndex| inner != id && tree[tree[inner].parent].tag == "pre";
        let is_content = |&inner: &NodeIndex| tree[inner].tag == "pre" || !tree[inner].text.trim().is_empty();
        let mut content = tree.walk(id, |inner| self.omitted[inner] || in_code_block(inner)).filter(is_content);
        match (content.next(), content.next()) {
            (None, _) => self.render_element(id),
            (Some(only), None) if tree[only].tag == "pre" && self.out.allows_blocks() => {
                self.render_code_block(only, Some(name));
            }
            _ => {
                self.out.write_label(name);
                self.render_element(id);
            }
        }
    }

    fn render_children(&mut self, id: NodeIndex) {
        let tree = self.tree;
        // Adjacent inline elements, such as a name and its type, are usually separated by external CSS.
        let is_row =
            matches!(tree[id].tag, "div" | "span" | "li" | "a" | "button" | "dt" | "td" | "h2" | "h3" | "h4" | "h5")
                && tree.children(id).all(|child| tree[child].text.trim().is_empty());
        let is_void = |node: &Node| node.tag == "wbr" || (node.tag.is_empty() && node.text.is_empty());
        let mut previous: Option<NodeIndex> = None;
        for child in tree.children(id).filter(|&child| !is_void(&tree[child])) {
            match previous.replace(child) {
                Some(previous) if is_fraction(&tree[previous], &tree[child]) => self.out.write_text("/"),
                Some(previous) if is_row && needs_space_between(tree, previous, child) => self.out.separate_words(),
                _ => {}
            }
            self.render_node(child);
        }
    }

    fn contains_tag(&self, id: NodeIndex, tag: &str) -> bool {
        self.tree.walk(id, |inner| self.omitted[inner]).any(|inner| self.tree[inner].tag == tag)
    }

    fn collect_text(&self, id: NodeIndex) -> String {
        self.tree.collect_text(id, |inner| self.omitted[inner])
    }

    fn render_span(&mut self, id: NodeIndex, (open, close): (&'static str, &str)) {
        let opened = self.out.open_span(open, close);
        self.render_children(id);
        if opened {
            self.out.close_span();
        }
    }

    fn render_heading(&mut self, id: NodeIndex, level: usize) {
        let opened = self.out.open_heading(level);
        self.render_children(id);
        if opened {
            self.out.close_heading();
        }
    }

    fn render_quote(&mut self, id: NodeIndex) {
        self.out.open_quote();
        self.render_children(id);
        self.out.close_container();
    }

    fn render_input(&mut self, id: NodeIndex) {
        let input = &self.tree[id];
        if input.has_attr_token("type", "checkbox") {
            self.out.write_task_marker(input.attr("checked").is_some());
        } else if input.attr("readonly").is_some() && input.attr("type").is_none_or(|kind| kind == "text") {
            self.out.write_code_span(input.attr("value").unwrap_or_default());
        }
    }

    fn render_link(&mut self, id: NodeIndex) {
        let href = self.tree[id].attr("href");
        // Omit a heading's link to its own anchor.
        let href = href.filter(|href| !(href.starts_with('#') && self.out.is_in_heading()));
        let Some(target) = href.and_then(|href| self.resolve_url(href)) else { return self.render_children(id) };
        let before = self.out.len();
        self.render_span(id, ("[", &format!("]({})", escape::escape_destination(&target))));
        if self.out.len() > before && target.scheme().starts_with("http") {
            self.links.push(target.into());
        }
    }

    fn resolve_url(&mut self, href: &str) -> Option<Url> {
        let url = self.base.join(href).ok()?;
        self.allocated_bytes += url.as_str().len();
        matches!(url.scheme(), "http" | "https" | "mailto" | "tel" | "ftp").then_some(url)
    }

    fn render_image(&mut self, id: NodeIndex) {
        let image = &self.tree[id];
        let alt = image.attr("alt").unwrap_or_default();
        // Lazy loaders store the image URL in a data attribute and a placeholder in `src`.
        let sources =
            ["data-src", "data-lazy-src", "data-original", "src"].into_iter().filter_map(|name| image.attr(name));
        let candidates = image.attr("srcset").and_then(|set| set.split_whitespace().next());
        let keep_images = self.keep_images;
        let mut sources = sources.chain(candidates).filter(|source| keep_images && !source.trim().is_empty());
        match sources.find_map(|source| self.resolve_url(source)) {
            Some(source) => self.out.write_markup(&format!(
                "![{}]({})",
                escape::escape_alt_text(alt),
                escape::escape_destination(&source)
            )),
            None => self.out.write_separate_text(alt),
        }
    }

    fn render_code_block(&mut self, id: NodeIndex, title: Option<&str>) {
        let source = code::extract_source(self.tree, id, self.omitted);
        self.out.write_code_block(&source, &code::format_info_string(code::detect_language(self.tree, id), title));
    }

    fn render_code_span(&mut self, id: NodeIndex) {
        // Markdown allows code spans inside links, but not links inside code spans.
        if self.contains_tag(id, "a") {
            let was_code = self.out.set_code(true);
            self.render_children(id);
            self.out.set_code(was_code);
        } else {
            self.out.write_code_span(&code::extract_source(self.tree, id, self.omitted));
        }
    }

    fn render_math(&mut self, id: NodeIndex) {
        match math::convert_formula(self.tree, id) {
            Some(tex) => self.out.write_markup(&format!("${tex}$")),
            None => self.render_children(id),
        }
    }
}
