//! Chooses the position of a new statement: its group, and its index in that group.

use std::cmp::{Ordering, Reverse};

use ast_find_edit::Edit;
use ast_find_source::Span;
use ast_find_syntax::Node;
use bstr::ByteSlice;
use itertools::Itertools;

use crate::file::File;
use crate::lines::{
    extend_to_comments, extend_to_directives, find_line_start, find_trailing_end, get_indent, insert_text,
    replace_span, starts_line,
};
use crate::ordering::{count_common_segments, find_insertion_index, is_sorted};
use crate::section::{are_consecutive, are_in_one_group, split_into_groups};
use crate::statement::Statement;

/// How a file arranges its imports.
pub struct Arrangement<'a> {
    /// Returns the rank of a statement's category, such as the standard library.
    pub categorize: &'a dyn Fn(&Statement) -> u8,
    /// The order within a group.
    pub compare: &'a dyn Fn(&Statement, &Statement) -> Ordering,
    /// Whether each category has its own group in a file that has only one category so far.
    pub separates_by_default: bool,
    /// Whether a statement is appended to its category in a group that is not sorted.
    pub appends_if_unsorted: bool,
}

enum Position<'s> {
    Before(&'s Statement),
    After(&'s Statement),
}

/// Inserts `text`, the code of `new`, among `statements`. Returns `None` if there are no statements.
pub fn insert_statement(
    file: &File,
    statements: &[&Statement],
    new: &Statement,
    text: &str,
    arrangement: &Arrangement<'_>,
) -> Option<Edit> {
    let (category, categorize) = ((arrangement.categorize)(new), arrangement.categorize);
    // An import that follows other code is there for a reason, so it attracts only imports from its own package.
    let leading_count = 1 + statements.windows(2).take_while(|pair| are_consecutive(file, pair[0], pair[1])).count();
    let (leading, later) = statements.split_at_checked(leading_count)?;
    let is_related = |statement: &&Statement| count_common_segments(&statement.module, &new.module) > 0;
    let is_later = later.iter().any(is_related) && !leading.iter().any(is_related);
    let groups = split_into_groups(file, if is_later { later } else { leading });
    let (position, is_new_group) = match select_group(&groups, new, arrangement) {
        Some(group) => (find_position(group, new, arrangement), false),
        None => {
            let is_pure = groups.iter().all(|group| group.iter().map(|it| categorize(it)).all_equal());
            let is_lower = |group: &&Vec<&Statement>| group.iter().any(|it| categorize(it) < category);
            match groups.iter().rfind(is_lower) {
                group if !is_pure || (groups.len() == 1 && !arrangement.separates_by_default) => {
                    (find_position(group.unwrap_or(&groups[0]), new, arrangement), false)
                }
                Some(group) => (Position::After(group[group.len() - 1]), true),
                None => (Position::Before(groups[0][0]), true),
            }
        }
    };
    Some(insert_at_position(file, &position, text.as_bytes(), is_new_group))
}

/// Returns the group with the most similar statement of the category of `new`.
fn select_group<'g, 's>(
    groups: &'g [Vec<&'s Statement>],
    new: &Statement,
    Arrangement { categorize, compare, .. }: &Arrangement<'_>,
) -> Option<&'g Vec<&'s Statement>> {
    let category = categorize(new);
    let members = groups.iter().flat_map(|group| group.iter().map(move |&statement| (statement, group)));
    let peers: Vec<_> = members.filter(|(statement, _)| categorize(statement) == category).collect();
    let candidates = if is_sorted(&peers, |a, b| compare(a.0, b.0)) {
        let index = peers.partition_point(|(statement, _)| compare(statement, new).is_le());
        &peers[index.saturating_sub(1)..peers.len().min(index + 1)]
    } else {
        &peers[..]
    };
    let best = candidates.iter().min_by_key(|(peer, _)| Reverse(count_common_segments(&peer.module, &new.module)));
    best.map(|(_, group)| *group)
}

fn find_position<'s>(group: &[&'s Statement], new: &Statement, arrangement: &Arrangement<'_>) -> Position<'s> {
    let Arrangement { categorize, compare, .. } = arrangement;
    let last_peer = group.iter().rfind(|statement| categorize(statement) == categorize(new));
    if let Some(last_peer) = last_peer
        && arrangement.appends_if_unsorted
        && !is_sorted(group, |a, b| compare(a, b))
    {
        return Position::After(last_peer);
    }
    match find_insertion_index(group, |statement| compare(statement, new)).checked_sub(1) {
        Some(previous) => Position::After(group[previous]),
        None => Position::Before(group[0]),
    }
}

fn insert_at_position(file: &File, position: &Position<'_>, code: &[u8], is_new_group: bool) -> Edit {
    let (text, blank_line) = (&file.text[..], if is_new_group { &b"\n"[..] } else { b"" });
    match *position {
        Position::Before(next) => {
            let indent = get_indent(text, next.span.start);
            // A comment above a group is its heading.
            let start = match is_new_group {
                true => extend_to_comments(file, next.span.start, false),
                false => extend_to_directives(file, next.span.start),
            };
            insert_text(start, [&indent_lines(code, &indent), &b"\n"[..], blank_line, indent.as_bytes()].concat())
        }
        Position::After(previous) => {
            let indent = get_indent(text, previous.span.start);
            let line = [b"\n", blank_line, indent.as_bytes(), &indent_lines(code, &indent)].concat();
            match find_trailing_end(file, previous.span.end) {
                Some(line_end) => insert_text(line_end, line),
                None => {
                    let rest = &text[previous.span.end as usize..];
                    let separator_len = rest.iter().take_while(|byte| b" \t;".contains(byte)).count() as u32;
                    let separator = Span::new(previous.span.end, previous.span.end + separator_len);
                    replace_span(separator, [&line, &b"\n"[..], indent.as_bytes()].concat())
                }
            }
        }
    }
}

fn indent_lines(code: &[u8], indent: &str) -> Vec<u8> {
    code.replace("\n", format!("\n{indent}"))
}

/// Inserts `code` as the first import within `bounds`: before `next`, the first statement after the prologue, and with
/// `blank_line_count` blank lines after it.
pub fn insert_first_statement(
    file: &File,
    bounds: Span,
    next: Option<Node<'_>>,
    code: &str,
    blank_line_count: usize,
) -> Edit {
    let text = &file.text[..];
    let start = next.map_or(bounds.end, |next| extend_to_comments(file, next.span().start, true));
    let before = Span::new(bounds.start, start).slice(text).trim_ascii_end();
    let indent = if next.is_some() { get_indent(text, start) } else { String::new() };
    let code = [indent.as_bytes(), &indent_lines(code.as_bytes(), &indent)].concat();
    let gap_start = match before {
        [] if starts_line(text, start) => find_line_start(text, start).max(bounds.start),
        _ => bounds.start + before.len() as u32,
    };
    let leading = match before {
        [] if starts_line(text, start) => "",
        [] => "\n",
        _ => "\n\n",
    };
    let trailing = "\n".repeat(if next.is_some() { blank_line_count + 1 } else { 1 }) + &indent;
    replace_span(Span::new(gap_start, start), [leading.as_bytes(), &code, trailing.as_bytes()].concat())
}

/// Sorts each group in which only statements that satisfy `is_edited` are out of order.
pub fn restore_order(
    file: &File,
    is_edited: &dyn Fn(&Statement) -> bool,
    compare: &dyn Fn(&Statement, &Statement) -> Ordering,
) -> Vec<Edit> {
    let (text, mut edits) = (&file.text[..], Vec::new());
    for group in file.statements.chunk_by(|a, b| are_in_one_group(file, a, b)) {
        let others: Vec<_> = group.iter().filter(|statement| !is_edited(statement)).collect();
        if is_sorted(group, compare) || !is_sorted(&others, |a, b| compare(a, b)) {
            continue;
        }
        // A statement moves with its comments, but the heading of the group stays.
        let find_extent = |(index, Statement { span, .. }): (usize, &Statement)| {
            let start = if index == 0 {
                extend_to_directives(file, span.start)
            } else {
                extend_to_comments(file, span.start, false)
            };
            starts_line(text, start).then_some(Span::new(start, find_trailing_end(file, span.end)?))
        };
        let Some(extents) = group.iter().enumerate().map(find_extent).collect::<Option<Vec<_>>>() else { continue };
        let sorted = group.iter().zip(&extents).sorted_by(|a, b| compare(a.0, b.0)).map(|(_, extent)| extent);
        let moves = extents.iter().zip(sorted).filter(|(old, new)| old != new);
        edits.extend(moves.map(|(&old, new)| replace_span(old, new.slice(text))));
    }
    edits
}
