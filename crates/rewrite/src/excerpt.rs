//! Fast path that avoids parsing the whole output when each replacement turns a call into a call, the most common
//! rewrite. It saves about 45% of the time of a preview.
//!
//! A call has higher precedence than any operator, so it parses identically wherever the match was valid, and parsing
//! only the replacements is sufficient. The fast path may reject valid output but never accepts invalid output.

use ast_find_grammars::BodyStyle;
use ast_find_source::{Span, is_identifier_char};
use ast_find_syntax::{KindFlag, Mark, Node};
use bstr::ByteSlice;

use crate::nodes::NodeIndex;
use crate::original::OriginalFile;
use crate::render::{Fragment, RenderOutput, Replacement};
use crate::roles::MAX_ANCESTORS;

/// Builds an output that contains only the replacements, each as a statement. Returns `None` if any match is not a call,
/// or is in a context with rules of its own.
pub(crate) fn build_excerpt(
    original: &OriginalFile<'_>,
    replacements: &[Replacement<'_>],
    output: &RenderOutput,
) -> Option<RenderOutput> {
    let language = original.grammar.language;
    let is_indented = matches!(language.parsing.lexical_rules.as_ref()?.bodies, BodyStyle::Indented { .. });
    if !output.literals.is_empty() {
        return None;
    }
    let (before, after) = language.patterns.contexts.first()?;
    let mut excerpt = RenderOutput { text: before.as_bytes().to_vec(), ..RenderOutput::default() };
    let (mut fragments, mut focus_offsets) = (output.fragments.iter().peekable(), output.focus_offsets.clone());
    focus_offsets.sort_unstable();
    let mut focus_offsets = focus_offsets.into_iter().peekable();
    for &(change, replacement) in &output.changes {
        let is_word_at = |offset: u32| {
            output.text.get(offset as usize).is_some_and(|&byte| !byte.is_ascii() || is_identifier_char(byte.into()))
        };
        let Span { start, end } = change.new;
        let is_delimited = is_word_at(start) && !is_word_at(start.wrapping_sub(1)) && !is_word_at(end);
        if !is_delimited || change.old != replacements[replacement].span || !is_plain_call(original.nodes(), change.old)
        {
            return None;
        }
        let base = excerpt.text.len() as u32;
        let translate_offset = |offset: u32| offset.max(start) - start + base;
        let first = fragments.next();
        for fragment in
            first.into_iter().chain(std::iter::from_fn(|| fragments.next_if(|fragment| fragment.parent.is_some())))
        {
            excerpt.fragments.push(Fragment {
                new: Span::new(translate_offset(fragment.new.start), translate_offset(fragment.new.end)),
                bounds: fragment.bounds.or(Some(fragment.old)),
                ..*fragment
            });
        }
        excerpt.focus_offsets.extend(
            std::iter::from_fn(|| focus_offsets.next_if(|&focus_offset| focus_offset < end)).map(translate_offset),
        );
        excerpt.text.extend_from_slice(change.new.slice(&output.text));
        excerpt.text.extend_from_slice(if is_indented { b"\n" } else { b";\n" });
    }
    excerpt.text.extend_from_slice(after.as_bytes());
    Some(excerpt)
}

/// Returns whether every replacement in the parsed `excerpt` is a call that starts with a name or as its match does.
pub(crate) fn are_all_calls(excerpt: &RenderOutput, old: &NodeIndex<'_>, new: &NodeIndex<'_>) -> bool {
    let is_call = |fragment: &Fragment| {
        let is_unchanged =
            |node: Node<'_>| iter_leftmost_nodes(old, fragment.old).any(|old| old.kind_id() == node.kind_id());
        let is_primary = |node: Node<'_>| node.has_mark(Mark::Postfix, new.text) || node.has_flag(KindFlag::Identifier);
        new.has_mark(fragment.new, Mark::PostfixCall)
            && iter_leftmost_nodes(new, fragment.new).all(|node| is_primary(node) || is_unchanged(node))
    };
    excerpt.fragments.iter().filter(|fragment| fragment.parent.is_none()).all(is_call)
}

fn iter_leftmost_nodes<'t>(nodes: &NodeIndex<'t>, span: Span) -> impl Iterator<Item = Node<'t>> {
    std::iter::successors(nodes.find_by_span(span).last(), |node| node.first_child())
}

fn is_plain_call(nodes: &NodeIndex<'_>, span: Span) -> bool {
    let has_own_rules =
        |node: Node<'_>| node.has_mark(Mark::MacroBody, nodes.text) || node.has_mark(Mark::String, nodes.text);
    // The code that `?.` short-circuits depends on the code after the match, which the excerpt omits.
    nodes.has_mark(span, Mark::PostfixCall)
        && !span.slice(nodes.text).contains_str("?.")
        && !nodes
            .find_innermost(span)
            .ancestors()
            .enumerate()
            .any(|(depth, node)| depth > MAX_ANCESTORS || has_own_rules(node))
}
