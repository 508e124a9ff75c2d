//! Rewrites valid code that a grammar rejects or misparses. The resulting tree preserves all byte offsets.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::OnceLock;

use ast_find_grammars::{Repair, RepairAction};
use ast_find_source::Span;
use bstr::ByteSlice;
use regex::bytes::Regex;
use tree_sitter::{InputEdit, Point};

use crate::byte_regex::compile_byte_regex;

/// Maximum number of bytes on each side of an error that count as part of its line.
const MAX_ERROR_CONTEXT_BYTES: usize = 240;

/// A [`Repair`] whose regex is compiled on first use.
pub(crate) struct CompiledRepair {
    pub repair: &'static Repair,
    regex: OnceLock<Regex>,
}

impl CompiledRepair {
    pub fn new(repair: &'static Repair) -> CompiledRepair {
        CompiledRepair { repair, regex: OnceLock::new() }
    }

    pub fn get_regex(&self) -> &Regex {
        self.regex.get_or_init(|| compile_byte_regex(self.repair.regex))
    }

    fn may_match(&self, text: &[u8]) -> bool {
        let literals = self.repair.literals;
        literals.is_empty() || literals.iter().any(|literal| text.contains_str(literal))
    }
}

/// The syntax errors in a tree-sitter tree.
#[derive(Default)]
pub(crate) struct ErrorSummary {
    /// Spans of the outermost errors, in source order.
    pub spans: Vec<Span>,
    /// Number of error and missing nodes plus their direct children.
    pub cost: u32,
}

impl ErrorSummary {
    pub fn from_root(root: tree_sitter::Node<'_>) -> ErrorSummary {
        let mut errors = ErrorSummary::default();
        let mut cursor = root.walk();
        loop {
            let node = cursor.node();
            if node.is_error() || node.is_missing() {
                let span = Span::from(node.byte_range());
                errors.cost += 1 + node.child_count();
                errors.spans.extend(errors.spans.last().is_none_or(|last| !last.contains(span)).then_some(span));
            }
            if node.has_error() && cursor.goto_first_child() {
                continue;
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return errors;
                }
            }
        }
    }
}

/// Parser input with repairs applied.
#[derive(Clone)]
pub(crate) struct RepairedText<'t> {
    /// The overwritten text, which has the same length as the original.
    pub text: Cow<'t, [u8]>,
    /// Bytes to insert before each offset.
    pub insertions: BTreeMap<usize, Vec<u8>>,
}

impl<'t> RepairedText<'t> {
    pub fn new(text: &'t [u8]) -> RepairedText<'t> {
        RepairedText { text: Cow::Borrowed(text), insertions: BTreeMap::new() }
    }

    /// Applies each of `repairs` where it matches on a line of one of `errors`. Returns whether the input changed.
    pub fn apply_near_errors(&mut self, errors: &[Span], repairs: &[CompiledRepair]) -> bool {
        let text = &self.text;
        let expand_to_lines = |error: &Span| {
            let (start, end) = (error.start as usize, error.end as usize);
            let (min_offset, max_offset) =
                (start.saturating_sub(MAX_ERROR_CONTEXT_BYTES), (end + MAX_ERROR_CONTEXT_BYTES).min(text.len()));
            text[min_offset..start].rfind_byte(b'\n').map_or(min_offset, |offset| min_offset + offset)
                ..text[end..max_offset].find_byte(b'\n').map_or(max_offset, |offset| end + offset)
        };
        let lines: Vec<Range<usize>> = errors.iter().map(expand_to_lines).collect();
        self.apply_repairs(repairs, |matched| {
            let next = lines.partition_point(|line| line.end < matched.start);
            lines.get(next).is_some_and(|line| line.start <= matched.end)
        })
    }

    /// Applies `repairs` at each match that `should_apply` accepts. Returns whether the input changed.
    pub fn apply_repairs(&mut self, repairs: &[CompiledRepair], should_apply: impl Fn(Range<usize>) -> bool) -> bool {
        let mut edits = Vec::new();
        for compiled in repairs.iter().filter(|compiled| compiled.may_match(&self.text)) {
            let (regex, actions) = (compiled.get_regex(), compiled.repair.actions);
            for matched in regex.find_iter(&self.text).filter(|matched| should_apply(matched.range())) {
                let captures = regex.captures_at(&self.text, matched.start());
                let groups = captures.iter().flat_map(|captures| captures.iter().skip(1).zip(actions));
                edits.extend(groups.filter_map(|(group, &action)| Some((group?.range(), action))));
            }
        }
        let mut changed = false;
        for (range, action) in edits {
            changed |= self.apply_action(range, action);
        }
        changed
    }

    /// Applies `action` to the bytes in `range`. Returns whether the input changed.
    fn apply_action(&mut self, range: Range<usize>, action: RepairAction) -> bool {
        if let RepairAction::Insert(text) = action {
            return self.insertions.insert(range.start, text.into()).is_none();
        }
        let bytes = &mut self.text.to_mut()[range];
        let original = bytes.to_vec();
        fill_lines(bytes, if action == RepairAction::Identifier { b'_' } else { b' ' });
        match (action, &mut *bytes) {
            (RepairAction::Comment, [first, second, .., penultimate, last]) => {
                [*first, *second, *penultimate, *last] = *b"/**/";
            }
            (RepairAction::Overwrite(text), bytes) => {
                bytes.iter_mut().zip(text.bytes()).for_each(|(byte, new)| *byte = new);
            }
            _ => {}
        }
        original != bytes
    }

    /// Replaces merge conflict markers with spaces so that both sides parse. Returns the span of each conflict.
    pub fn blank_conflict_markers(&mut self) -> Vec<Span> {
        let (mut conflicts, mut markers, mut start) = (Vec::new(), Vec::new(), 0);
        let mut conflict_start = None;
        for line in self.text.lines_with_terminator() {
            let range = start..start + line.len();
            start = range.end;
            match (line.split(u8::is_ascii_whitespace).next().unwrap_or_default(), conflict_start) {
                (b"<<<<<<<", _) => conflict_start = conflict_start.or(Some(range.start)),
                (b"|||||||" | b"=======", Some(_)) => {}
                (b">>>>>>>", Some(_)) => {
                    conflicts.extend(conflict_start.take().map(|first| Span::from(first..range.end)))
                }
                _ => continue,
            }
            markers.push(range);
        }
        conflicts.extend(conflict_start.map(|first| Span::from(first..start)));
        markers.into_iter().for_each(|marker| fill_lines(&mut self.text.to_mut()[marker], b' '));
        conflicts
    }

    /// Calls `parse` on the repaired text and maps the tree to the original offsets. Inserted tokens get empty spans.
    pub fn parse_with(&self, parse: impl FnOnce(&[u8]) -> Option<tree_sitter::Tree>) -> Option<tree_sitter::Tree> {
        if self.insertions.is_empty() {
            return parse(&self.text);
        }
        let (mut text, mut copied_end) = (Vec::new(), 0);
        for (&offset, inserted) in &self.insertions {
            text.extend_from_slice(&self.text[std::mem::replace(&mut copied_end, offset)..offset]);
            text.extend_from_slice(inserted);
        }
        text.extend_from_slice(&self.text[copied_end..]);
        let mut tree = parse(&text)?;
        // Row and column positions are unused.
        let unused_point = Point::default();
        for (&offset, inserted) in &self.insertions {
            tree.edit(&InputEdit {
                start_byte: offset,
                old_end_byte: offset + inserted.len(),
                new_end_byte: offset,
                start_position: unused_point,
                old_end_position: unused_point,
                new_end_position: unused_point,
            });
        }
        Some(tree)
    }
}

/// Overwrites each byte of `bytes` except line breaks with `filler`.
fn fill_lines(bytes: &mut [u8], filler: u8) {
    bytes.iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = filler);
}
