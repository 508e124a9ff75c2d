//! Generates parser input from a pattern by substituting its metavariables.

use std::ops::Range;

use ast_find_source::Span;

use super::Context;
use super::substitution::Substitution;
use crate::text::PatternText;

/// Parser input generated from the pattern for one context and one choice of substitutions.
pub(super) struct CandidateSource {
    pub text: String,
    /// The part of `text` that is not context.
    pub fragment: Span,
    /// The span of each metavariable occurrence in `text`. The span is empty for a gap.
    pub placeholders: Vec<Span>,
    /// Each range of the pattern that was copied, with its start offset in `text`.
    copied_ranges: Vec<(usize, Range<usize>)>,
}

impl CandidateSource {
    pub fn new(pattern: &PatternText, substitutions: &[Substitution], placeholder: &str, context: Context) -> Self {
        let (code, mut text) = (&pattern.code, context.0.to_owned());
        let (mut placeholders, mut copied_ranges, mut copied_end) = (Vec::new(), Vec::new(), 0);
        for (occurrence, substitution) in pattern.occurrences.iter().zip(substitutions) {
            copied_ranges.push((text.len(), copied_end..occurrence.range.start));
            text += &code[copied_end..occurrence.range.start];
            copied_end = occurrence.range.end;
            let (start, after) = (text.len(), code[copied_end..].trim_start());
            if let Substitution::Placeholder { prefix, suffix } = substitution {
                let name = if pattern.get_name(occurrence).is_empty() { "_" } else { pattern.get_name(occurrence) };
                // If `placeholder` starts with a quote, emit a string literal, unless already inside a string.
                let is_string = placeholder.starts_with('"') && text.matches('"').count().is_multiple_of(2);
                let quote = if is_string { "\"" } else { "" };
                text.extend([prefix, quote, placeholder.trim_start_matches('"'), name, quote, suffix]);
            } else if after.starts_with([',', ';']) {
                copied_end = code.len() - after.len() + 1;
            } else if text.trim_end().ends_with(',') {
                let comma = text.trim_end().len() - 1;
                text.replace_range(comma..=comma, " ");
            }
            placeholders.push(Span::from(start..text.len()));
        }
        copied_ranges.push((text.len(), copied_end..code.len()));
        text += &code[copied_end..];
        let (before, fragment) = text.split_at(context.0.len());
        let fragment = Span::from(text.len() - fragment.trim_start().len()..before.len() + fragment.trim_end().len());
        CandidateSource { text: text + context.1, fragment, placeholders, copied_ranges }
    }

    /// Returns the range of the pattern from which `span` was generated, without the gaps at its edges.
    pub fn map_to_pattern(&self, span: Span) -> Range<usize> {
        let map_offset = |offset: u32, (start, range): &(usize, Range<usize>)| {
            (range.start + (offset as usize).saturating_sub(*start)).min(range.end)
        };
        let ranges = &self.copied_ranges;
        let first = ranges.iter().rfind(|(start, _)| *start <= span.start as usize).unwrap_or(&ranges[0]);
        let last = ranges.iter().find(|(start, range)| span.end as usize <= start + range.len());
        let start = map_offset(span.start, first);
        start..map_offset(span.end, last.unwrap_or(&ranges[ranges.len() - 1])).max(start)
    }
}
