//! The text of a pattern and the positions of its metavariables.

use std::ops::Range;

use crate::variables::{collect_metavariable_names, find_metavariables};

/// A set of metavariables, with one bit per index. All indexes from 63 share the last bit.
pub(crate) type VariableMask = u64;

pub(crate) struct PatternText {
    /// The dedented pattern.
    pub code: String,
    /// The number of bytes that dedenting removed from each line.
    pub removed_indent: usize,
    /// The names of the capturing metavariables.
    pub variables: Vec<String>,
    /// The metavariables that occur more than once. All occurrences must match the same code.
    pub repeated_variables: VariableMask,
    pub occurrences: Vec<Occurrence>,
}

pub(crate) struct Occurrence {
    pub range: Range<usize>,
    /// An index into `PatternText::variables`, or `None` for `$_` and `$$$`.
    pub variable: Option<usize>,
    pub is_list: bool,
    /// Whether the metavariable also matches an anonymous token, as `$$A` does.
    pub matches_tokens: bool,
}

pub(crate) fn compute_variable_mask(variable: usize) -> VariableMask {
    1 << variable.min(63)
}

impl PatternText {
    /// `builtin_variables` are the names that are not metavariables.
    pub fn new(original: &str, builtin_variables: &[&str]) -> PatternText {
        let code = dedent(original);
        let variables: Vec<_> = collect_metavariable_names(&code).into_iter().map(String::from).collect();
        let occurrences: Vec<_> = find_metavariables(&code)
            .into_iter()
            .filter(|occurrence| !builtin_variables.contains(&occurrence.name))
            .map(|occurrence| Occurrence {
                variable: variables.iter().position(|name| name == occurrence.name),
                is_list: occurrence.is_list(),
                matches_tokens: occurrence.dollar_count == 2,
                range: occurrence.range,
            })
            .collect();
        let (mut seen_variables, mut repeated_variables) = (0, 0);
        for mask in occurrences.iter().filter_map(|occurrence| occurrence.variable).map(compute_variable_mask) {
            repeated_variables |= seen_variables & mask;
            seen_variables |= mask;
        }
        PatternText {
            code,
            removed_indent: measure_common_indent(original),
            variables,
            repeated_variables,
            occurrences,
        }
    }

    /// Returns the name of `occurrence` without dollar signs.
    pub fn get_name(&self, occurrence: &Occurrence) -> &str {
        self.code[occurrence.range.clone()].trim_start_matches('$')
    }

    /// Returns the code before and the code after `occurrence`.
    pub fn split_around(&self, occurrence: &Occurrence) -> (&str, &str) {
        (&self.code[..occurrence.range.start], &self.code[occurrence.range.end..])
    }

    /// Returns the index of the occurrence that starts at `offset`.
    pub fn find_occurrence_at(&self, offset: usize) -> Option<usize> {
        self.occurrences.binary_search_by_key(&offset, |occurrence| occurrence.range.start).ok()
    }

    /// Iterates over the code between the metavariables.
    pub fn iter_literal_segments(&self) -> impl Iterator<Item = &str> {
        let starts = std::iter::once(0).chain(self.occurrences.iter().map(|occurrence| occurrence.range.end));
        let ends = self.occurrences.iter().map(|occurrence| occurrence.range.start).chain([self.code.len()]);
        starts.zip(ends).map(|(start, end)| &self.code[start..end])
    }

    /// Returns the length of the prefix of `pattern` that equals `source`. Ignores the line ending style, and the
    /// indentation that dedenting removed from the lines of a multiline literal.
    pub fn match_prefix(&self, pattern: &[u8], source: &[u8]) -> Option<usize> {
        if pattern.starts_with(source) {
            return Some(source.len());
        }
        let mut remaining = pattern;
        for (index, line) in source.split(|&byte| byte == b'\n').enumerate() {
            let mut line = line.strip_suffix(b"\r").unwrap_or(line);
            if index > 0 {
                remaining = remaining.strip_prefix(b"\n")?;
                line = &line[self.removed_indent.min(measure_indent(line))..];
            }
            remaining = remaining.strip_prefix(line)?;
        }
        Some(pattern.len() - remaining.len())
    }
}

pub(crate) fn measure_indent(line: &[u8]) -> usize {
    line.iter().take_while(|byte| b" \t".contains(byte)).count()
}

fn measure_common_indent(code: &str) -> usize {
    code.lines().filter(|line| !line.trim().is_empty()).map(|line| measure_indent(line.as_bytes())).min().unwrap_or(0)
}

/// Returns `code` without surrounding whitespace and without the indentation common to all lines.
pub fn dedent(code: &str) -> String {
    let common_indent = measure_common_indent(code);
    let lines = code.lines().map(|line| &line[common_indent.min(measure_indent(line.as_bytes()))..]);
    lines.collect::<Vec<_>>().join("\n").trim().to_owned()
}
