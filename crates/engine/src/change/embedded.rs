//! Fits the edits of embedded code to their host: an attribute, an interpolation, a script block or a notebook cell.

use ast_find_edit::Edit;
use ast_find_grammars::Language;
use ast_find_project::Document;
use ast_find_source::{Code, Diagnostic, Span};
use ast_find_syntax::{Layout, Region, RegionKind, Shorthand, find_entities, split_by_language};

/// An edit that its host would not preserve.
pub(super) struct HostError {
    /// The span whose matches must be skipped.
    pub span: Span,
    reason: &'static str,
}

impl HostError {
    pub fn to_diagnostic(&self, line: u32) -> Diagnostic {
        Diagnostic::error(Code::ChangesStructure, format!("line {line}: {}", self.reason))
            .with_lines(vec![line])
            .with_help("change the template, or change this match with `edit`")
    }
}

/// Returns `edits`, which change the code in `language`, as they must be applied to `document`. Fails unless the host
/// would delimit the new code exactly as it delimits the old code.
pub(super) fn fit_edits_to_host(
    document: &Document,
    language: &Language,
    mut edits: Vec<Edit>,
) -> Result<Vec<Edit>, Vec<HostError>> {
    let (host, text) = (document.language(), document.source().text());
    let parsed_source = document.parsed_sources().iter().find(|parsed_source| parsed_source.language == language);
    let layout = match parsed_source.map(|parsed_source| &parsed_source.layout) {
        Some(layout) if !layout.regions.is_empty() && !edits.is_empty() => layout,
        _ => return Ok(edits),
    };
    edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
    let (mut region_indexes, mut errors) = (Vec::new(), Vec::new());
    for edit in &mut edits {
        let index = layout.find_region_index(edit.span.end).unwrap_or(0);
        let result = confine_edit(edit, &layout.regions[index], text);
        errors.extend(result.err().map(|reason| HostError { span: edit.span, reason }));
        region_indexes.push(index);
    }
    if !errors.is_empty() {
        return Err(errors);
    }
    check_regions_preserved(host, layout, text, &edits, &region_indexes).map_err(|error| vec![error])?;
    let expand = |(edit, index): (Edit, usize)| expand_shorthand(edit, &layout.regions[index], text);
    Ok(edits.into_iter().zip(region_indexes).map(expand).collect())
}

/// Checks `edit` against `region` alone. Restricts a deletion that includes whitespace outside `region`.
fn confine_edit(edit: &mut Edit, region: &Region, text: &[u8]) -> Result<(), &'static str> {
    let Span { start, end } = region.span;
    let inner = Span::new(edit.span.start.clamp(start, end), edit.span.end.clamp(start, end));
    if inner != edit.span {
        if !edit.text.is_empty() || inner.slice(text).trim_ascii() != edit.span.slice(text).trim_ascii() {
            return Err("the change extends past the embedded code");
        }
        // A deleted last line takes the preceding line break, because it has none of its own.
        let kept_len = Span::new(start, inner.start).slice(text).trim_ascii_end().len() as u32;
        edit.span = Span::new(if edit.span.end > end { start + kept_len } else { inner.start }, inner.end);
    }
    if !region.decodes_entities {
        return Ok(());
    }
    let old = edit.span.slice(text);
    let prefix_len = old.iter().zip(&edit.text).take_while(|(a, b)| a == b).count();
    let suffix_len =
        old[prefix_len..].iter().rev().zip(edit.text[prefix_len..].iter().rev()).take_while(|(a, b)| a == b).count();
    let new = &edit.text[prefix_len..edit.text.len() - suffix_len];
    let opening_quote = text[..start as usize].last().filter(|quote| b"\"'".contains(quote));
    if opening_quote.is_some_and(|quote| new.contains(quote)) {
        return Err("the new code contains the quote that delimits its attribute");
    }
    // The parsed text has spaces in place of part of each reference, so a reference cannot be moved reliably.
    let changed = Span::from(prefix_len..old.len() - suffix_len);
    let changes_entity = !edit.text.is_empty() && find_entities(old).any(|entity| entity.overlaps(changed));
    if changes_entity || find_entities(&edit.text).count() > find_entities(old).count() {
        return Err("the change involves a character reference such as `&amp;`");
    }
    Ok(())
}

/// Scans the edited text, and fails at the last changed region up to the first region whose bounds are unexpected.
fn check_regions_preserved(
    host: &'static Language,
    layout: &Layout,
    text: &[u8],
    edits: &[Edit],
    region_indexes: &[usize],
) -> Result<(), HostError> {
    let (mut new_text, mut expected_spans, mut copied_until) = (Vec::with_capacity(text.len()), Vec::new(), 0);
    let mut remaining_edits = edits.iter().zip(region_indexes).peekable();
    for (index, region) in layout.regions.iter().enumerate() {
        new_text.extend_from_slice(Span::new(copied_until, region.span.start).slice(text));
        let start = new_text.len();
        copied_until = region.span.start;
        while let Some((edit, _)) = remaining_edits.next_if(|(_, edit_region)| **edit_region == index) {
            new_text.extend_from_slice(Span::new(copied_until, edit.span.start.max(copied_until)).slice(text));
            new_text.extend_from_slice(&edit.text);
            copied_until = edit.span.end;
        }
        new_text.extend_from_slice(Span::new(copied_until, region.span.end).slice(text));
        copied_until = region.span.end;
        expected_spans.push(Span::from(start..new_text.len()));
        if let Err(reason) = region.check_new_code(region.span.slice(text), &new_text[start..]) {
            return Err(HostError { span: region.span, reason });
        }
    }
    new_text.extend_from_slice(&text[copied_until as usize..]);
    let actual = split_by_language(host, &new_text).pop().map(|source| source.layout.regions).unwrap_or_default();
    let is_preserved =
        |index: &usize| actual.get(*index).map(|region| region.span) == expected_spans.get(*index).copied();
    let Some(mismatch) = (0..actual.len().max(expected_spans.len())).find(|index| !is_preserved(index)) else {
        return Ok(());
    };
    let index = region_indexes[region_indexes.partition_point(|&index| index <= mismatch).saturating_sub(1)];
    let reason = "the new code is not valid at its position in the markup: it is empty, or contains a delimiter";
    Err(HostError { span: layout.regions[index].span, reason })
}

/// Converts a change of the variable in a shorthand attribute to an explicit value, which keeps the attribute's name.
fn expand_shorthand(edit: Edit, region: &Region, text: &[u8]) -> Edit {
    let RegionKind::Shorthand(shorthand) = region.kind else { return edit };
    let Span { start, end } = region.span;
    let value =
        [Span::new(start, edit.span.start).slice(text), &edit.text, Span::new(edit.span.end, end).slice(text)].concat();
    match shorthand {
        Shorthand::Braced => Edit {
            span: Span::new(start - 1, end),
            text: [region.span.slice(text).trim_ascii(), b"={", &value].concat(),
        },
        Shorthand::Directive { attribute_end, value_prefix, value_suffix } => Edit {
            span: Span::new(attribute_end, attribute_end),
            text: [value_prefix.as_bytes(), &value, value_suffix.as_bytes()].concat(),
        },
    }
}
