//! Collects the diagnostics of a rename: one for each cause and file, with the lines concerned.

use std::collections::BTreeMap;

use ast_find_project::Document;
use ast_find_resolve::{Resolver, Site};
use ast_find_source::Diagnostic;
use itertools::Itertools;

use super::sources::Sources;

/// A message names at most this many lines. [`ast_find_source::ChangeDetails::lines`] has all of them.
const MAX_LISTED_LINES: usize = 20;

pub(super) struct Report<'a> {
    pub resolver: &'a Resolver,
    pub sources: &'a Sources,
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
}

impl Report<'_> {
    /// Adds a diagnostic for each file with one of `sites`. `build` receives the number of occurrences in that file.
    pub fn add_at_sites(&mut self, sites: impl IntoIterator<Item = Site>, build: impl Fn(usize) -> Diagnostic) {
        let mut by_path = BTreeMap::new();
        for site in sites {
            by_path.entry(self.resolver.get_path(site.file)).or_insert((site.file, Vec::new())).1.push(site.offset);
        }
        for (path, (file, offsets)) in by_path {
            let offsets = offsets.into_iter().sorted().dedup().collect_vec();
            match self.sources.find(file) {
                Some(source) => self.add_in_document(&source.document, &offsets, build(offsets.len())),
                None => self.add(build(offsets.len()).with_path(path)),
            }
        }
    }

    /// Adds `diagnostic` with the lines of the sorted `offsets`, unless there are none.
    pub fn add_in_document(&mut self, document: &Document, offsets: &[u32], mut diagnostic: Diagnostic) {
        let to_line = |&offset: &u32| document.to_reported_line(document.source().lines().find_line(offset));
        let lines = offsets.iter().map(to_line).dedup().collect_vec();
        let format_line = |&(cell, line): &(Option<u32>, u32)| match cell {
            Some(cell) => format!("{line} of cell {cell}"),
            None => line.to_string(),
        };
        let list = lines.iter().take(MAX_LISTED_LINES).map(format_line).join(", ");
        let prefix = match lines.len() {
            0 => return,
            1 => format!("line {list}: "),
            count if count <= MAX_LISTED_LINES => format!("lines {list}: "),
            count => format!("lines {list} and {} more: ", count - MAX_LISTED_LINES),
        };
        diagnostic.message.insert_str(0, &prefix);
        self.add(diagnostic.with_path(document.path()).with_lines(lines.into_iter().map(|(_, line)| line).collect()));
    }

    pub fn add(&mut self, diagnostic: Diagnostic) {
        let list = if diagnostic.is_error() { &mut self.errors } else { &mut self.warnings };
        if list.last() != Some(&diagnostic) {
            list.push(diagnostic);
        }
    }
}
