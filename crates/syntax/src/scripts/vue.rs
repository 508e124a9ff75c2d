//! Finds the scripts, directives and interpolations of a Vue single-file component.

use ast_find_source::Span;
use bstr::ByteSlice;

use super::layout::{Region, RegionKind, Shorthand};
use super::lexer::{iter_keyword_offsets, iter_top_level_offsets};
use super::markup::{Markup, is_member_path};
use super::tags::{Attribute, Tag, TagKind, find_raw_text, read_tag, starts_tag};

const STATEMENT_KEYWORDS: [&str; 11] =
    ["if", "for", "while", "do", "switch", "try", "throw", "return", "const", "let", "var"];

pub(super) fn scan_vue(file: &[u8]) -> Markup<'_> {
    let (mut markup, mut offset) = (Markup::new(file, true), 0);
    // The depth of the element with `v-pre`, and the end of a `<textarea>`, which contains no tags.
    let (mut verbatim_depth, mut text_end) = (None, 0);
    while let Some(start) = file[offset..].find_byteset("<{").map(|index| offset + index) {
        offset = start + 1;
        if file[start..].starts_with(b"{{") && markup.depth() > 0 && verbatim_depth.is_none() {
            let Some((code, _)) = file[start + 2..].split_once_str("}}") else {
                markup.unsearched.push(Span::from(start..file.len()));
                verbatim_depth = Some(1);
                continue;
            };
            markup.push_code(RegionKind::Expression, code);
            offset = start + code.len() + 4;
        } else if start >= text_end && starts_tag(&file[start..]) {
            let Some(tag) = read_tag(&file[start..], start) else {
                markup.unsearched.push(Span::from(start..file.len()));
                break;
            };
            offset = tag.span.end as usize;
            if let Some(content) = push_block(&mut markup, &tag) {
                offset = content.end as usize;
                continue;
            }
            if tag.name.slice(file) == b"textarea" {
                text_end = find_raw_text(file, &tag).map_or(0, |content| content.end as usize);
            }
            if verbatim_depth.is_none() && tag.find_value(file, "v-pre").is_some() {
                verbatim_depth = Some(markup.depth() + 1);
            }
            let attributes = if verbatim_depth.is_none() { &tag.attributes[..] } else { &[] };
            let name = tag.name.slice(file);
            if name.contains(&b'-') && tag.kind != TagKind::End {
                markup.push_implied_name(name, &convert_to_camel_case(&[b"-", name].concat()));
            }
            markup.push_element_tag(&tag, |markup| {
                attributes.iter().for_each(|attribute| push_directive(markup, attribute))
            });
            verbatim_depth = verbatim_depth.filter(|&depth| markup.depth() >= depth);
        }
    }
    markup
}

/// If `tag` starts an element whose content is not a template, adds the code in that content and returns its span.
fn push_block(markup: &mut Markup<'_>, tag: &Tag) -> Option<Span> {
    let (file, name) = (markup.file, tag.name.slice(markup.file));
    let is_root_block = markup.depth() == 0 && (name != b"template" || markup.is_foreign_template(tag));
    if tag.kind != TagKind::Start || !(is_root_block || matches!(name, b"script" | b"style")) {
        return None;
    }
    let content = find_raw_text(file, tag).unwrap_or_else(|| markup.find_block_content(name, tag.span.end));
    match &name.to_ascii_lowercase()[..] {
        b"script" => markup.push_script(tag, content),
        b"template" => markup.unsearched.push(content),
        b"style" => push_style_bindings(markup, content.slice(file)),
        _ => {}
    }
    Some(content)
}

/// Adds the expression in each `v-bind(expression)` or `v-bind("expression")` of a style sheet.
fn push_style_bindings(markup: &mut Markup<'_>, style: &[u8]) {
    for call in style.split_str("v-bind").skip(1).filter(|rest| rest.starts_with(b"(")) {
        let Some(end) = iter_top_level_offsets(call).nth(1) else { continue };
        match call[1..end].trim_ascii() {
            [b'"', code @ .., b'"'] | [b'\'', code @ .., b'\''] | code => {
                markup.push_code(RegionKind::Expression, code)
            }
        }
    }
}

fn push_directive(markup: &mut Markup<'_>, attribute: &Attribute) {
    let name = attribute.name.slice(markup.file);
    let (directive, argument): (&[u8], &[u8]) = match name {
        [b':' | b'.', argument @ ..] => (b"bind", argument),
        [b'@', argument @ ..] => (b"on", argument),
        [b'#', argument @ ..] => (b"slot", argument),
        b"slot-scope" => (b"slot", b""),
        [b'v', b'-', rest @ ..] => rest.split_once_str(":").unwrap_or((rest, b"")),
        b"ref" => {
            return attribute
                .value
                .iter()
                .for_each(|value| markup.push_implied_name(value.slice(markup.file), value.slice(markup.file)));
        }
        _ => return,
    };
    if name.starts_with(b"v-") {
        let spelling = &name[..name.find_byteset(":.").unwrap_or(name.len())];
        markup.push_implied_name(spelling, &convert_to_camel_case(spelling));
    }
    if let Some((dynamic_argument, _)) = argument.strip_prefix(b"[").and_then(|rest| rest.rsplit_once_str("]")) {
        markup.push_code(RegionKind::Expression, dynamic_argument);
    }
    let Some(value) = attribute.value.map(|value| value.slice(markup.file)) else {
        let variable = argument.split_str(".").next().unwrap_or_default();
        if directive == b"bind" && is_member_path(variable) {
            let shorthand =
                Shorthand::Directive { attribute_end: attribute.name.end, value_prefix: "=\"", value_suffix: "\"" };
            markup.push_code(RegionKind::Shorthand(shorthand), variable);
        } else if directive == b"bind" && variable.contains(&b'-') {
            markup.push_implied_name(variable, &convert_to_camel_case(variable));
        }
        return;
    };
    match directive {
        b"for" => push_loop(markup, value),
        b"slot" => markup.push_code(RegionKind::Parameters, value),
        b"on" if !argument.is_empty() => markup.push_code(RegionKind::Handler, value),
        _ => markup.push_code(RegionKind::Expression, value),
    }
}

fn convert_to_camel_case(kebab_case: &[u8]) -> Vec<u8> {
    let mut words = kebab_case.split_str("-");
    let mut name = words.next().unwrap_or_default().to_vec();
    for (first, rest) in words.filter_map(<[u8]>::split_first) {
        name.push(first.to_ascii_uppercase());
        name.extend_from_slice(rest);
    }
    name
}

/// Adds the two sides of `item in items` or `(item, index) of items`.
fn push_loop(markup: &mut Markup<'_>, value: &[u8]) {
    let Some(keyword) = iter_keyword_offsets(value, "in").chain(iter_keyword_offsets(value, "of")).min() else {
        return markup.unsearched.push(markup.locate_slice(value));
    };
    match value[..keyword].trim_ascii() {
        [b'(', variables @ .., b')'] | variables => markup.push_code(RegionKind::Parameters, variables),
    }
    markup.push_code(RegionKind::Expression, value[keyword + 2..].trim_ascii_start());
}

impl Region {
    /// Fails with the reason if the host would interpret the code `new` differently from the code `old` of this region.
    pub fn check_new_code(&self, old: &[u8], new: &[u8]) -> Result<(), &'static str> {
        if self.kind == RegionKind::Handler && needs_semicolon(old, new) {
            return Err(
                "Vue reads an event handler without a semicolon as one expression; end the statements with `;`",
            );
        }
        Ok(())
    }
}

/// Returns whether the `new` handler has no semicolon, and has a statement or a line that the `old` handler lacks.
fn needs_semicolon(old: &[u8], new: &[u8]) -> bool {
    let starts_statement = |code: &[u8]| {
        let first_word = code.trim_ascii_start().split(|byte| b" \n({".contains(byte)).next().unwrap_or_default();
        STATEMENT_KEYWORDS.iter().any(|keyword| keyword.as_bytes() == first_word)
    };
    let has_new_line = new.lines().count() > old.lines().count();
    !new.contains(&b';') && (has_new_line || (starts_statement(new) && !starts_statement(old)))
}
