//! Extracts source text and its language from syntax-highlighted markup.

use crate::html::{Node, NodeIndex, Tree};

/// Longer prefixes come first. `highlight-source-` is GitHub's and `highlight-` is Sphinx's.
const LANGUAGE_PREFIXES: &[&str] =
    &["language-", "lang-", "highlight-source-", "highlight-text-", "highlight-", "brush:", "src-"];
/// Language names that are recognized as a class without a prefix.
const LANGUAGES: &str = "bash c cpp csharp css diff elixir go haskell html java javascript js json jsx kotlin lua perl \
                         php python r ruby rust scala sh shell sql swift toml ts tsx typescript xml yaml";
const NOT_LANGUAGES: &[&str] = &["default", "none", "plain", "plaintext", "undefined", "auto", "wrapper", "container"];

/// Returns the text of the code element `root`, with line breaks as a browser renders them.
pub fn extract_source(tree: &Tree, root: NodeIndex, omitted: &[bool]) -> String {
    let mut source = String::new();
    append_source(tree, root, omitted, &mut source);
    source.retain(|c| matches!(c, '\n' | '\t') || !super::escape::is_invisible(c));
    source.replace('\u{a0}', " ")
}

fn append_source(tree: &Tree, id: NodeIndex, omitted: &[bool], source: &mut String) {
    let node = &tree[id];
    source.push_str(if node.tag == "br" { "\n" } else { node.text });
    // Set after an element that is styled as a line, which a newline character may or may not follow.
    let mut line_ended = false;
    for child in tree.children(id).filter(|&child| !omitted[child]) {
        let is_line = is_line(&tree[child]);
        let starts_with_break = tree[child].text.starts_with('\n') || tree[child].tag == "br";
        let mid_line = !source.is_empty() && !source.ends_with('\n');
        if (line_ended && !starts_with_break) || (tree[child].is_block && mid_line) {
            source.push('\n');
        }
        let before = source.len();
        append_source(tree, child, omitted, source);
        add_diff_markers(&tree[child], source, before);
        add_script_marker(tree, child, source, before);
        line_ended = is_line && !source[before..].ends_with('\n');
    }
}

/// Rewrites `source[start..]` as `^31` or `_(i+1)` if node `id` is a superscript or subscript.
fn add_script_marker(tree: &Tree, id: NodeIndex, source: &mut String, start: usize) {
    let marker = match tree[id].tag {
        "sup" => '^',
        "sub" => '_',
        _ => return,
    };
    let script = source[start..].trim_end();
    if script.is_empty() {
        return;
    }
    let mut following_text = (tree[id].end..tree[tree[id].parent].end).map(|next| tree[next].text).take(4);
    let precedes_word =
        following_text.find(|text| !text.is_empty()).is_some_and(|text| text.starts_with(char::is_alphanumeric));
    if precedes_word || !script.trim_start_matches(['-', '−']).chars().all(char::is_alphanumeric) {
        source.insert(start + script.len(), ')');
        source.insert(start, '(');
    }
    source.insert(start, marker);
}

/// Adds diff markers to `source[start..]` if `node` is styled as a deletion or as an added line.
fn add_diff_markers(node: &Node, source: &mut String, start: usize) {
    let is_diff_line = is_line(node) && node.classes().any(|class| matches!(class, "diff" | "ec-line"));
    let sign = node.classes().find_map(|class| match class {
        _ if !is_diff_line => None,
        "remove" | "del" => Some('-'),
        "add" | "ins" => Some('+'),
        _ => None,
    });
    match sign {
        Some(sign) if !source[start..].starts_with(sign) => source.insert(start, sign),
        None if node.tag == "del" && !source[start..].starts_with('-') && source.len() > start => {
            source.insert_str(start + source[start..].trim_end().len(), "-]");
            source.insert_str(start, "[-");
        }
        _ => {}
    }
}

fn is_line(node: &Node) -> bool {
    (node.is_block && node.tag != "td")
        || node.classes().any(|class| matches!(class, "line" | "code-line" | "token-line"))
}

/// Whether a `<code>` element outside `<pre>` is rendered as a block.
pub fn is_block_code(tree: &Tree, id: NodeIndex) -> bool {
    let breaks = tree.subtree(id).any(|inner| tree[inner].tag == "br" || is_line(&tree[inner]));
    let spans_lines = || tree.subtree(id).any(|inner| tree[inner].text.trim().contains('\n'));
    let parent = tree[id].parent;
    let is_only_child = || {
        tree.children(parent)
            .all(|child| child == id || (tree[child].tag.is_empty() && tree[child].text.trim().is_empty()))
    };
    (breaks || (tree[parent].tag == "div" && spans_lines())) && is_only_child()
}

/// Formats the info string of a code fence. Its first word is the language, so a `title` requires one.
pub fn format_info_string(language: Option<String>, title: Option<&str>) -> String {
    let Some(title) = title else { return language.unwrap_or_default() };
    let title = title.replace(['`', '"', '\\'], "'");
    format!("{} title=\"{title}\"", language.as_deref().unwrap_or("text"))
}

/// Returns the language declared on `block`, on its `<code>` descendant, or on a nearby ancestor.
pub fn detect_language(tree: &Tree, block: NodeIndex) -> Option<String> {
    let inner = tree.subtree(block).take(8).filter(|&id| tree[id].tag == "code");
    let own = inner.chain([block]).map(|id| &tree[id]).find_map(|node| {
        let bare = || node.classes().find(|class| LANGUAGES.split_whitespace().any(|name| name == *class));
        // GitHub writes `<pre lang>`; elsewhere `lang` is a human language.
        let attribute = || node.attr("lang").filter(|name| !name.starts_with("en"));
        find_declared_language(node).or_else(bare).or_else(attribute)
    });
    // A line-number table adds five elements between a block and its wrapper.
    let search_limit = if tree.ancestors(block).take(3).any(|id| tree[id].tag == "td") { 8 } else { 3 };
    let wrappers = tree.ancestors(block).take(search_limit).map(|id| &tree[id]);
    let mut wrappers = wrappers.take_while(|node| !matches!(node.tag, "body" | "main" | "article" | "section"));
    let name = own.or_else(|| wrappers.find_map(find_declared_language))?.to_ascii_lowercase();
    let name = name.split([',', ';', ':', '{']).next()?.trim_end_matches("-basic");
    let is_plain_word = name.chars().all(|c| c.is_ascii_alphanumeric() || "+#-_.".contains(c));
    (is_plain_word && !NOT_LANGUAGES.contains(&name)).then(|| name.to_owned())
}

fn find_declared_language<'a>(node: &Node<'a>) -> Option<&'a str> {
    let attribute =
        ["data-language", "data-lang", "data-code-language", "language"].iter().find_map(|name| node.attr(name));
    let prefixed = || {
        let mut names =
            node.classes().filter_map(|class| LANGUAGE_PREFIXES.iter().find_map(|prefix| class.strip_prefix(prefix)));
        names.find(|name| !name.is_empty())
    };
    // `brush: js` is SyntaxHighlighter's, `sourceCode haskell` is Pandoc's.
    let after_marker = || node.classes().skip_while(|class| !matches!(*class, "brush:" | "sourceCode")).nth(1);
    attribute.filter(|name| !name.is_empty()).or_else(prefixed).or_else(after_marker)
}
