//! Computes the differing ranges of two sequences. The only module that calls `imara_diff`.

use std::ops::Range;

use bstr::ByteSlice;
use imara_diff::{Algorithm, Diff, InternedInput};

/// A range in the old sequence and the range in the new sequence that replaces it.
#[derive(Clone, Debug)]
pub(crate) struct Hunk {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

/// Returns the ranges that differ between `old` and `new`, as element indices.
pub(crate) fn compute_hunks(old: &[&[u8]], new: &[&[u8]]) -> Vec<Hunk> {
    if let ([old], [new]) = (old, new) {
        return Vec::from_iter((old != new).then_some(Hunk { old: 0..1, new: 0..1 }));
    }
    let mut input = InternedInput::default();
    input.update_before(old.iter().copied());
    input.update_after(new.iter().copied());
    let widen = |range: Range<u32>| range.start as usize..range.end as usize;
    let diff = Diff::compute(Algorithm::Myers, &input);
    diff.hunks().map(|hunk| Hunk { old: widen(hunk.before), new: widen(hunk.after) }).collect()
}

/// Returns the ranges of whole lines that differ between `old` and `new`, as byte offsets.
pub(crate) fn compute_line_hunks(old: &[u8], new: &[u8]) -> Vec<Hunk> {
    let (old_lines, old_starts) = split_lines_with_offsets(old);
    let (new_lines, new_starts) = split_lines_with_offsets(new);
    let mut hunks = compute_hunks(&old_lines, &new_lines);
    for Hunk { old, new } in &mut hunks {
        *old = old_starts[old.start]..old_starts[old.end];
        *new = new_starts[new.start]..new_starts[new.end];
    }
    hunks
}

fn split_lines_with_offsets(text: &[u8]) -> (Vec<&[u8]>, Vec<usize>) {
    let lines: Vec<_> = text.lines_with_terminator().collect();
    let mut starts = vec![0];
    for line in &lines {
        starts.push(starts[starts.len() - 1] + line.len());
    }
    (lines, starts)
}

/// Returns the byte lengths of the common prefix and common suffix of `old` and `new`. The prefix and suffix do not
/// overlap, and neither splits a UTF-8 character.
pub(crate) fn measure_common_affixes(old: &[u8], new: &[u8]) -> (usize, usize) {
    let is_continuation_byte = |text: &[u8], offset: usize| text.get(offset).is_some_and(|byte| byte & 0xc0 == 0x80);
    let mut prefix_len = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    while prefix_len > 0 && (is_continuation_byte(old, prefix_len) || is_continuation_byte(new, prefix_len)) {
        prefix_len -= 1;
    }
    let mut suffix_len =
        old[prefix_len..].iter().rev().zip(new[prefix_len..].iter().rev()).take_while(|(a, b)| a == b).count();
    while suffix_len > 0 && is_continuation_byte(old, old.len() - suffix_len) {
        suffix_len -= 1;
    }
    (prefix_len, suffix_len)
}
