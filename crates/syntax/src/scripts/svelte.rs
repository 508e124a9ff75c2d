//! Finds the scripts, expressions, blocks and directives of a Svelte component.

use ast_find_source::Span;
use bstr::ByteSlice;

use super::layout::{RegionKind, Shorthand};
use super::lexer::{CodeBytes, is_name_byte, iter_keyword_offsets, iter_top_level_offsets};
use super::markup::{Markup, Piece, is_member_path};
use super::tags::{Attribute, Tag, TagKind, extract_tag_name, find_raw_text, read_tag, starts_tag};

/// The element name under which a block such as `{#if}` is tracked.
const BLOCK: &[u8] = b"#";
const RUNES: [&str; 7] = ["$state", "$derived", "$effect", "$props", "$bindable", "$inspect", "$host"];

pub(super) fn scan_svelte(file: &[u8]) -> Markup<'_> {
    let (mut markup, mut offset, mut text_end) = (Markup::new(file, false), 0, 0);
    // After an unclosed brace only scripts are located, because each further attempt could scan the whole file.
    let mut reads_braces = true;
    while let Some(start) = file[offset..].find_byteset("<{").map(|index| offset + index) {
        let rest = &file[start..];
        let end = match rest[0] {
            b'{' if reads_braces => read_braces(rest).map(|content| {
                push_template_tag(&mut markup, content);
                start + content.len() + 2
            }),
            b'<' if start >= text_end && starts_tag(rest) => push_tag(&mut markup, start, reads_braces, &mut text_end),
            _ => Some(start + 1),
        };
        offset = end.unwrap_or(start + 1);
        if end.is_none() {
            markup.unsearched.push(Span::from(start..file.len()));
            if !std::mem::take(&mut reads_braces) {
                break;
            }
        }
    }
    push_store_names(&mut markup);
    markup
}

/// Records each `$name` in the code, which is the value of the store `name`.
fn push_store_names(markup: &mut Markup<'_>) {
    let file = markup.file;
    let regions = markup.pieces.iter().filter_map(|piece| match piece {
        Piece::Code(region) => Some(region.span.slice(file)),
        Piece::CloseScopes(_) => None,
    });
    let words = regions.flat_map(|code| code.split(|&byte| !is_name_byte(byte)));
    let is_store = |word: &&[u8]| {
        matches!(word, [b'$', first, ..] if *first != b'$') && !RUNES.iter().any(|rune| rune.as_bytes() == *word)
    };
    for word in words.filter(is_store).collect::<Vec<_>>() {
        markup.push_implied_name(word, &word[1..]);
    }
}

/// Adds the code of the tag at `start`, and returns the offset at which markup continues. Sets `text_end` to the end
/// of a `<textarea>`, which contains no tags.
fn push_tag(markup: &mut Markup<'_>, start: usize, reads_braces: bool, text_end: &mut usize) -> Option<usize> {
    let (file, rest) = (markup.file, &markup.file[start..]);
    let name = extract_tag_name(rest);
    if matches!(name, b"script" | b"style" | b"") || !reads_braces {
        let tag = read_tag(rest, start)?;
        let Some(content) = find_raw_text(file, &tag) else { return Some(tag.span.end as usize) };
        if name == b"script" {
            markup.push_script(&tag, content);
        }
        return Some(content.end as usize);
    }
    let (tag, expressions) = read_tag_with_braces(rest, start)?;
    if markup.depth() == 0 && markup.is_foreign_template(&tag) {
        let content = markup.find_block_content(name, tag.span.end);
        markup.unsearched.push(content);
        return Some(content.end as usize);
    }
    if name == b"textarea" && tag.kind == TagKind::Start {
        *text_end = markup.find_block_content(name, tag.span.end).end as usize;
    }
    markup.push_element_tag(&tag, |markup| {
        let mut remaining = &expressions[..];
        for attribute in &tag.attributes {
            let end = attribute.value.unwrap_or(attribute.name).end;
            let count = remaining.partition_point(|code| markup.locate_slice(code).start < end);
            push_attribute(markup, attribute, &remaining[..count]);
            remaining = &remaining[count..];
        }
    });
    Some(tag.span.end as usize)
}

/// Returns the text between the `{` at the start of `text` and its `}`.
fn read_braces(text: &[u8]) -> Option<&[u8]> {
    let content = &text[1..];
    // The slash of `{/if}` does not start a regex.
    let len = if matches!(content.trim_ascii_start(), [b'/', rest @ ..] if is_block_end(rest)) {
        content.find_byte(b'}')?
    } else {
        CodeBytes::new(text).skip(1).find(|&(_, depth)| depth == 0).filter(|&(end, _)| text[end] == b'}')?.0 - 1
    };
    Some(&content[..len])
}

fn is_block_end(after_slash: &[u8]) -> bool {
    let (name, rest) = split_word(after_slash);
    matches!(name, b"if" | b"each" | b"await" | b"key" | b"snippet") && matches!(rest, [] | [b'}', ..])
}

/// Reads the tag at the start of `text` with its braces masked, since they may contain quotes and `>`. Also returns
/// the content of each pair of braces.
fn read_tag_with_braces(text: &[u8], offset: usize) -> Option<(Tag, Vec<&[u8]>)> {
    let (mut masked, mut expressions, mut open_quote) = (Vec::new(), Vec::new(), None);
    loop {
        let byte = *text.get(masked.len())?;
        match byte {
            b'{' => {
                let code = read_braces(&text[masked.len()..])?;
                masked.resize(masked.len() + code.len() + 2, b'_');
                expressions.push(code);
                continue;
            }
            b'"' | b'\'' if open_quote.is_none() && masked.trim_ascii_end().ends_with(b"=") => open_quote = Some(byte),
            _ if open_quote == Some(byte) => open_quote = None,
            _ => {}
        }
        masked.push(byte);
        if byte == b'>' && open_quote.is_none() {
            return Some((read_tag(&masked, offset)?, expressions));
        }
    }
}

fn push_attribute(markup: &mut Markup<'_>, attribute: &Attribute, expressions: &[&[u8]]) {
    let name = attribute.name.slice(markup.file);
    if name.starts_with(b"{") {
        for code in expressions {
            match code.trim_ascii_start() {
                [b'.' | b'@', ..] => push_template_tag(markup, code),
                _ => markup.push_code(RegionKind::Shorthand(Shorthand::Braced), code),
            }
        }
        return;
    }
    let (directive, argument) = name.split_once_str(":").unwrap_or_default();
    let variable = argument.split_str("|").next().filter(|variable| is_member_path(variable));
    match (directive, variable, attribute.value) {
        (b"use" | b"transition" | b"in" | b"out" | b"animate", Some(variable), _) => {
            markup.push_code(RegionKind::Expression, variable)
        }
        (b"bind" | b"class" | b"style" | b"let", Some(variable), None) => {
            let shorthand =
                Shorthand::Directive { attribute_end: attribute.name.end, value_prefix: "={", value_suffix: "}" };
            markup.push_code(RegionKind::Shorthand(shorthand), variable)
        }
        _ => {}
    }
    let kind = if directive == b"let" { RegionKind::Parameters } else { RegionKind::Expression };
    expressions.iter().for_each(|code| markup.push_code(kind, code));
}

/// Splits `text` after its first word, and removes the whitespace around that word.
fn split_word(text: &[u8]) -> (&[u8], &[u8]) {
    let text = text.trim_ascii_start();
    let (word, rest) = text.split_at(text.iter().take_while(|&&byte| is_name_byte(byte)).count());
    (word, rest.trim_ascii_start())
}

/// Adds the code in `content`, the text between a pair of braces.
fn push_template_tag(markup: &mut Markup<'_>, content: &[u8]) {
    let (sigil, (keyword, rest)) = match content.trim_ascii_start() {
        [b'/', rest @ ..] if is_block_end(rest) => return markup.close_element(BLOCK),
        [sigil @ (b'#' | b':' | b'@'), rest @ ..] => (*sigil, split_word(rest)),
        _ => (b' ', split_word(content)),
    };
    if sigil == b':' {
        markup.close_element(BLOCK);
    }
    if matches!(sigil, b'#' | b':') {
        markup.open_element(BLOCK);
    }
    match (sigil, keyword) {
        (b'#', b"each") => push_loop(markup, rest),
        (b'#', b"await") => push_await(markup, rest),
        (b'#', b"snippet") => markup.push_code(RegionKind::Signature, rest),
        (b':', b"else") => markup.push_code(RegionKind::Expression, split_word(rest).1),
        (b':', _) => markup.push_code(RegionKind::Parameters, rest),
        (b'@' | b' ', b"const" | b"let") => push_declaration(markup, rest),
        (b' ', _) => markup.push_code(RegionKind::Expression, content),
        _ => markup.push_code(RegionKind::Expression, rest),
    }
}

/// Adds the parts of `items as item, index (key)`.
fn push_loop(markup: &mut Markup<'_>, header: &[u8]) {
    let Some(keyword) = iter_keyword_offsets(header, "as").last() else {
        return markup.push_code(RegionKind::Expression, header);
    };
    markup.push_code(RegionKind::Expression, header[..keyword].trim_ascii_end());
    let rest = header[keyword + 2..].trim_ascii();
    let key_start = iter_top_level_offsets(rest).find(|&offset| rest[offset] == b'(').unwrap_or(rest.len());
    markup.push_code(RegionKind::Parameters, rest[..key_start].trim_ascii_end());
    match &rest[key_start..] {
        [b'(', key @ .., b')'] | key => markup.push_code(RegionKind::Expression, key),
    }
}

/// Adds the parts of `promise`, `promise then value` or `promise catch error`.
fn push_await(markup: &mut Markup<'_>, header: &[u8]) {
    let keyword = iter_keyword_offsets(header, "then").chain(iter_keyword_offsets(header, "catch")).min();
    let (promise, rest) = header.split_at(keyword.unwrap_or(header.len()));
    markup.push_code(RegionKind::Expression, promise.trim_ascii_end());
    markup.push_code(RegionKind::Parameters, split_word(rest).1);
}

/// Adds the parts of `name = value`.
fn push_declaration(markup: &mut Markup<'_>, declaration: &[u8]) {
    let equals_sign = iter_top_level_offsets(declaration).find(|&offset| declaration[offset] == b'=');
    let (variables, value) = declaration.split_at(equals_sign.unwrap_or(declaration.len()));
    if variables.ends_with(b" ") {
        markup.push_code(RegionKind::Parameters, variables.trim_ascii_end());
        markup.push_code(RegionKind::Expression, value.get(1..).unwrap_or(value).trim_ascii_start());
    } else {
        // No filler fits between the two sides, so parse them as a parameter with a default value.
        markup.push_code(RegionKind::Parameters, declaration);
    }
}
