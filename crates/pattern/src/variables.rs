//! Finds the metavariables `$A`, `$$A` and `$$$A` in pattern text.

use std::ops::Range;

use ast_find_source::is_word_char;

pub struct MetavariableOccurrence<'c> {
    pub range: Range<usize>,
    /// 1 matches a named node, 2 matches any node, and 3 matches a list of nodes.
    pub dollar_count: usize,
    /// Empty for an anonymous `$$$`.
    pub name: &'c str,
}

impl MetavariableOccurrence<'_> {
    pub fn is_list(&self) -> bool {
        self.dollar_count == 3
    }

    pub fn is_capturing(&self) -> bool {
        !self.name.is_empty() && !self.name.starts_with('_')
    }
}

/// Returns the metavariable occurrences in `code`. `$el` and `a$B` are ordinary identifiers, not metavariables.
pub fn find_metavariables(code: &str) -> Vec<MetavariableOccurrence<'_>> {
    let mut occurrences = Vec::new();
    let mut search_offset = 0;
    while let Some(start) = code[search_offset..].find('$').map(|offset| search_offset + offset) {
        let after_dollars = code[start..].trim_start_matches('$');
        let name = after_dollars.split(|c| !is_word_char(c)).next().unwrap_or_default();
        let dollar_count = code.len() - after_dollars.len() - start;
        search_offset = start + dollar_count + name.len();
        let is_upper = name.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_');
        let is_name = is_upper && name.starts_with(|c: char| !c.is_ascii_digit());
        if dollar_count <= 3
            && (is_name || name.is_empty() && dollar_count == 3)
            && !code[..start].ends_with(is_word_char)
        {
            occurrences.push(MetavariableOccurrence { range: start..search_offset, dollar_count, name });
        }
    }
    occurrences
}

/// Returns the distinct names of the capturing metavariables in `code`, without dollar signs. Language-independent.
pub fn collect_metavariable_names(code: &str) -> Vec<&str> {
    let mut names = Vec::new();
    for occurrence in find_metavariables(code).into_iter().filter(MetavariableOccurrence::is_capturing) {
        if !names.contains(&occurrence.name) {
            names.push(occurrence.name);
        }
    }
    names
}
