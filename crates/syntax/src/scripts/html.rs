//! Finds the scripts, event handlers and `javascript:` URLs of an HTML document.

use std::sync::LazyLock;

use ast_find_source::Span;
use bstr::ByteSlice;
use regex::bytes::Regex;

use super::frameworks;
use super::layout::RegionKind;
use super::lexer::CodeBytes;
use super::markup::Markup;
use super::tags::{Attribute, Tag, find_raw_text, read_tag, starts_tag};

/// Matches the event handler attributes by prefix, and not attributes such as `once` or `online`.
static EVENT_ATTRIBUTE: LazyLock<Regex> = LazyLock::new(|| {
    let prefixes = "abort|after|animation|auxclick|before|begin|blur|cancel|canplay|change|click|close|command|\
        composition|content|context|copy|cuechange|cut|dblclick|drag|drop|durationchange|emptied|encrypted|end|error|\
        finish|focus|form|fullscreen|gotpointer|hashchange|input|invalid|key|languagechange|load|lostpointer|message|\
        mouse|offline|online|orientation|page|paste|pause|play|pointer|popstate|progress|property|ratechange|\
        readystate|rejection|repeat|reset|resize|scroll|search|security|seek|select|show|slotchange|stalled|start|\
        storage|submit|suspend|timeupdate|toggle|touch|transition|unhandled|unload|visibility|volumechange|waiting|\
        webkit|wheel";
    Regex::new(&format!("(?i-u)^on(?:{prefixes})[a-z]*$")).expect("a valid regex")
});
const URL_ATTRIBUTES: [&str; 5] = ["href", "xlink:href", "src", "action", "formaction"];
const URL_SCHEME: &[u8] = b"javascript:";
/// The opening delimiters of server-side template engines.
const TEMPLATE_DELIMITERS: [&str; 8] = ["{{", "{%", "{#", "<%", "<?", "${", "#{", "@"];

/// Iterates over the tags of `file`, each with its element's content if the HTML standard reads that as text.
fn iter_tags(file: &[u8]) -> impl Iterator<Item = (Tag, Option<Span>)> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        let start = file[offset..].find_iter("<").map(|index| offset + index).find(|&it| starts_tag(&file[it..]))?;
        let tag = read_tag(&file[start..], start)?;
        let content = find_raw_text(file, &tag);
        offset = content.unwrap_or(tag.span).end as usize;
        Some((tag, content))
    })
}

/// Returns the content of each `<style>` element in `file`, which is HTML or a component.
pub fn find_style_blocks(file: &[u8]) -> Vec<Span> {
    let styles = iter_tags(file).filter(|(tag, _)| tag.name.slice(file).eq_ignore_ascii_case(b"style"));
    styles.filter_map(|(_, content)| content).filter(|content| !content.slice(file).trim_ascii().is_empty()).collect()
}

pub(super) fn scan_html(file: &[u8]) -> Markup<'_> {
    let (mut markup, mut has_interpolations, mut raw_texts) = (Markup::new(file, true), false, Vec::new());
    for (tag, content) in iter_tags(file) {
        for attribute in &tag.attributes {
            let name = attribute.name.slice(file);
            has_interpolations |= frameworks::implies_interpolations(name);
            match extract_handler(file, attribute) {
                Some(code) if has_template_tag(code) => markup.unsearched.push(markup.locate_slice(code)),
                Some(code) => markup.push_code(RegionKind::Statements, code),
                None if frameworks::is_code_attribute(name) => markup.unsearched.extend(attribute.value),
                None => {}
            }
        }
        raw_texts.extend(content);
        if let Some(content) = content
            && tag.name.slice(file).eq_ignore_ascii_case(b"script")
        {
            markup.push_script(&tag, content);
        }
    }
    if has_interpolations {
        let is_in_raw_text = |span: &Span| {
            let next = raw_texts.get(raw_texts.partition_point(|text: &Span| text.end <= span.start));
            next.is_some_and(|text| text.start <= span.start)
        };
        markup.unsearched.extend(frameworks::find_interpolations(file).into_iter().filter(|it| !is_in_raw_text(it)));
    }
    markup
}

fn extract_handler<'a>(file: &'a [u8], attribute: &Attribute) -> Option<&'a [u8]> {
    let (name, value) = (attribute.name.slice(file), attribute.value?.slice(file));
    if URL_ATTRIBUTES.iter().any(|url_attribute| url_attribute.as_bytes().eq_ignore_ascii_case(name)) {
        let (scheme, code) = value.trim_ascii_start().split_at_checked(URL_SCHEME.len())?;
        return scheme.eq_ignore_ascii_case(URL_SCHEME).then_some(code);
    }
    (name.get(..2)?.eq_ignore_ascii_case(b"on") && EVENT_ATTRIBUTE.is_match(name)).then_some(value)
}

/// Returns whether `code` has a template engine's tag outside its literals, in which case it is not yet JavaScript.
fn has_template_tag(code: &[u8]) -> bool {
    CodeBytes::new(code)
        .any(|(offset, _)| TEMPLATE_DELIMITERS.iter().any(|delimiter| code[offset..].starts_with(delimiter.as_bytes())))
}
