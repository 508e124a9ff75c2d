//! Locates the expressions of client-side frameworks in an HTML document. They are reported, not searched.

use ast_find_source::Span;
use bstr::ByteSlice;

/// The prefixes of the attributes of Alpine, Vue, AngularJS, htmx and Knockout whose values are code.
const CODE_PREFIXES: [&str; 9] = ["x-", "@", ":", "v-", "ng-", "data-ng-", "hx-on", "data-hx-on", "data-bind"];
/// The attributes with such a prefix whose values are names or CSS classes.
const TEXT_PREFIXES: [&str; 6] = ["x-ref", "x-transition", "x-teleport", "x-webkit-", "x-ms-", "x-moz-"];
/// The prefixes of the attributes that show that the document's text has interpolations.
const INTERPOLATING_PREFIXES: [&str; 3] = ["v-", "ng-", "data-ng-"];
const BLOCK_KEYWORDS: [&str; 7] = ["@if", "@else if", "@for", "@switch", "@case", "@defer", "@let"];

fn has_any_prefix(text: &[u8], prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| text.starts_with(prefix.as_bytes()))
}

fn is_angular_attribute(name: &[u8]) -> bool {
    matches!(name, [b'(', _, .., b')'] | [b'[', _, .., b']'] | [b'*', b'a'..=b'z', ..])
}

pub(super) fn is_code_attribute(name: &[u8]) -> bool {
    is_angular_attribute(name) || (has_any_prefix(name, &CODE_PREFIXES) && !has_any_prefix(name, &TEXT_PREFIXES))
}

/// Returns whether the attribute `name` belongs to a framework that evaluates `{{ }}` in the browser. Without one, the
/// braces are likely those of a server-side template.
pub(super) fn implies_interpolations(name: &[u8]) -> bool {
    is_angular_attribute(name) || has_any_prefix(name, &INTERPOLATING_PREFIXES)
}

/// Returns the span of each `{{ }}` in `file`, and of the first line of each of Angular's blocks, such as `@if (a) {`.
pub(super) fn find_interpolations(file: &[u8]) -> Vec<Span> {
    let (mut spans, mut offset) = (Vec::new(), 0);
    while let Some(start) = file[offset..].find_byteset("{@").map(|index| offset + index) {
        let rest = &file[start..];
        let terminator = match rest {
            [b'{', b'{', ..] => Some("}}"),
            _ => has_any_prefix(rest, &BLOCK_KEYWORDS).then_some("\n"),
        };
        offset = start + terminator.map_or(1, |terminator| rest.find(terminator).unwrap_or(rest.len()));
        spans.extend(terminator.map(|_| Span::from(start..offset)));
    }
    spans
}
