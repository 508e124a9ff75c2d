//! Implements the empty template: deletes each match with its semicolon or comma, and any lines left empty.

mod comments;
mod extent;

use ast_find_source::Span;
use ast_find_syntax::{Mark, Node};
use comments::extend_to_directives;
pub use comments::{is_file_header, is_next_line_directive};
use extent::{extend_to_attached_code, extend_to_comma, extend_to_whitespace};

use crate::check::collect_syntax_errors;
use crate::nodes::NodeIndex;
use crate::original::OriginalFile;
use crate::{Change, Reason, RewriteError, SiteError, heredocs};

/// Keywords whose meaning changes if their operand is deleted, although the result may still parse.
const KEYWORDS_WITH_OPERAND: [&str; 9] =
    ["return", "raise", "throw", "yield", "break", "next", "exit", "default", "from"];

pub(crate) struct Deletion {
    pub text: Vec<u8>,
    /// Each change, paired with the index of the first site that it deletes.
    pub changes: Vec<(Change, usize)>,
    pub deleted_count: usize,
    pub has_syntax_errors: bool,
    /// Errors for sites that the surrounding code requires, such as the statement after `if (x)`.
    pub structure_errors: Vec<SiteError>,
}

/// Deletes the given `sites`, which are indexes into `original.file.sites`.
pub(crate) fn delete_sites(original: &OriginalFile<'_>, sites: &[usize]) -> Result<Deletion, RewriteError> {
    let (old, code) = (original.source.text(), original.code);
    let nodes = original.nodes();
    // Matches separated only by whitespace or a comma are merged into one deletion.
    let (mut groups, mut deleted_count) = (Vec::<(Span, usize)>::new(), 0);
    let compute_extent = |&site: &usize| (extend_to_attached_code(nodes, code, original.file.sites[site].span), site);
    let mut extents: Vec<_> = sites.iter().map(compute_extent).collect();
    extents.sort_unstable();
    let mut site_errors = Vec::new();
    for (span, site) in extents {
        if groups.last().is_some_and(|(last, _)| span.start < last.end) {
            continue;
        }
        let branch = original.file.sites[site].find_unnamed_branch(code);
        site_errors
            .extend(branch.map(|branch| SiteError { site, reason: Reason::from_dropped_code(branch.slice(code)) }));
        site_errors.extend(
            heredocs::would_split_heredoc(original, span, &[])
                .then_some(SiteError { site, reason: Reason::SplitsHeredoc }),
        );
        match groups.last_mut() {
            Some((last, _)) if matches!(old[last.end as usize..span.start as usize].trim_ascii(), b"" | b",") => {
                last.end = span.end
            }
            _ => groups.push((span, site)),
        }
        deleted_count += 1;
    }
    if !site_errors.is_empty() {
        return Err(RewriteError::Rejected(site_errors));
    }
    let (mut text, mut changes, mut copied_until) = (Vec::with_capacity(old.len()), Vec::new(), 0);
    for &(span, site) in &groups {
        let deleted_span = extend_to_whitespace(old, extend_to_directives(code, extend_to_comma(nodes, old, span)));
        let deleted_span = Span::new(deleted_span.start.max(copied_until), deleted_span.end.max(copied_until));
        text.extend_from_slice(Span::new(copied_until, deleted_span.start).slice(old));
        changes.push((Change { old: deleted_span, new: Span::from(text.len()..text.len()) }, site));
        copied_until = deleted_span.end;
    }
    text.extend_from_slice(&old[copied_until as usize..]);

    let focus_offsets = changes.iter().flat_map(|(change, _)| {
        let (before, after) = text.split_at(change.new.start as usize);
        [before.trim_ascii_end().len().saturating_sub(1), text.len() - after.trim_ascii_start().len()]
            .map(|offset| offset as u32)
    });
    let new_code = original.file.extract_language_code(&text);
    let tree = original.parse_with_focus(&new_code, focus_offsets.collect())?;
    let new_nodes = NodeIndex::new(&tree, &new_code);
    let is_required = |span: Span, change: &Change| {
        let (old, new) = (nodes.find_neighbors(change.old), new_nodes.find_neighbors(change.new));
        let is_on_same_line = |from: u32, to: u32| !code[from as usize..to.max(from) as usize].contains(&b'\n');
        let before = old.0.filter(|token| is_on_same_line(token.span().end, span.start));
        let after = old.1.filter(|node| is_on_same_line(span.end, node.span().start));
        let is_regrouped = |old: Option<Node<'_>>, new: Option<Node<'_>>| {
            old.is_some() && find_first_token_parent_kind(old) != find_first_token_parent_kind(new)
        };
        count_common_ancestors(&new_nodes, change.new) > count_common_ancestors(nodes, span)
            || before.is_some_and(|token| {
                !token.is_named() && KEYWORDS_WITH_OPERAND.iter().any(|keyword| keyword.as_bytes() == token.text(code))
            })
            || nodes.has_mark(span, Mark::Operand)
            || is_regrouped(before, new.0)
            || is_regrouped(after, new.1)
    };
    let structure_errors = groups.iter().zip(&changes).filter(|((span, _), (change, _))| is_required(*span, change));
    let structure_errors =
        structure_errors.map(|(&(_, site), _)| SiteError { site, reason: Reason::RequiredByContext }).collect();
    let has_syntax_errors = !collect_syntax_errors(&tree, &new_code).is_empty();
    Ok(Deletion { text, changes, deleted_count, has_syntax_errors, structure_errors })
}

/// Returns the parent kind of the first token of `node` if that token is an operator or keyword. This distinguishes,
/// for example, a binary `+` from a unary `+`.
fn find_first_token_parent_kind(node: Option<Node<'_>>) -> Option<&'static str> {
    let first = std::iter::successors(node, |node| node.first_child()).last()?;
    (!first.is_named()).then_some(first.parent()?.kind())
}

/// Counts the non-root nodes that contain both the code before `span` and the code after `span`.
fn count_common_ancestors(nodes: &NodeIndex<'_>, span: Span) -> usize {
    let (Some(before), Some(after)) = nodes.find_neighbors(span) else { return 0 };
    after.ancestors().filter(|node| node.parent().is_some() && node.span().start <= before.span().start).count()
}
