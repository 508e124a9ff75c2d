//! Verifies that the new tree is the original tree with the template's tree substituted at each match.
//!
//! - A replacement is one unit of the new tree, under the same ancestors as its match.
//! - A capture is one unit of the new tree, under the same parent as its placeholder.
//! - Code is not parsed as text, and text stays inside its string or comment.
//! - The rules of `changes.scm` add the cases in which a compiler is stricter than the grammar.

mod ancestors;
mod restrictions;

use ancestors::AncestorComparator;
use ast_find_source::Span;
use ast_find_syntax::{Mark, Node, needs_parentheses};
use bstr::ByteSlice;
pub(crate) use restrictions::find_unportable_code;

use crate::nodes::NodeIndex;
use crate::original::OriginalFile;
use crate::render::{Fragment, RenderOutput, Replacement};
use crate::roles::{Position, find_enclosing_string, iter_interpolations};
use crate::steps::{Capture, Step};

/// The maximum number of links inspected, counting from the end of an optional chain.
const MAX_CHAIN_LINKS: usize = 64;

pub(crate) struct Verifier<'a, 't> {
    pub replacements: &'a [Replacement<'a>],
    pub output: &'a RenderOutput,
    pub old: &'a NodeIndex<'a>,
    pub new: &'a NodeIndex<'t>,
}

impl<'a, 't> Verifier<'a, 't> {
    /// Returns, for each fragment of the output, whether its role in the new tree is wrong.
    ///
    /// A misparsed fragment also changes the ancestors of its neighbors. If `defers_ancestors` is set, ancestors are
    /// therefore compared only if no fragment fails another check.
    pub fn find_misparsed_fragments(&self, defers_ancestors: bool) -> Vec<bool> {
        if defers_ancestors {
            let misparsed = self.verify_fragments(None);
            if misparsed.contains(&true) {
                return misparsed;
            }
        }
        self.verify_fragments(Some(AncestorComparator::default()))
    }

    fn verify_fragments(&self, mut comparator: Option<AncestorComparator>) -> Vec<bool> {
        let fragments = &self.output.fragments;
        let mut misparsed: Vec<_> =
            fragments.iter().map(|fragment| !self.verify_fragment(fragment, comparator.as_mut())).collect();
        for index in restrictions::find_restricted_fragments(fragments, self.old, self.new) {
            misparsed[index] = true;
        }
        misparsed
    }

    /// Returns whether a `?.` in `fragment` short-circuited the code after `fragment`, and no longer does.
    pub fn loses_guard(&self, fragment: &Fragment) -> bool {
        // A grammar that nests the rest of the chain inside the `?.` has no node for a prefix of the chain.
        let was_chain_prefix = || {
            matches!(self.old.text.get(fragment.old.end as usize), Some(b'.' | b'[' | b'('))
                && self.old.find_unit(fragment.old, true).is_none()
                && fragment.old.slice(self.old.text).contains_str("?.")
                && self.new.find_unit(fragment.new, true).is_some()
        };
        (guards_following_code(self.old, fragment.old) || was_chain_prefix())
            && !guards_following_code(self.new, fragment.new)
    }

    /// Returns whether the text at `span` is inside one comment, or inside one string and outside its interpolations.
    pub fn is_literal_text(&self, span: Span) -> bool {
        let (node, text) = (self.new.find_innermost(span), self.new.text);
        let is_markup_text = |offset: u32| {
            let span = Span::new(offset, offset + 1);
            span.slice(text) == b" " || self.new.find_innermost(span).has_mark(Mark::MarkupText, text)
        };
        let string = node.ancestors().take(3).find(|node| node.has_mark(Mark::String, text));
        node.is_trivia()
            || string.is_some_and(|string| iter_interpolations(string, span, text).next().is_none())
            || (is_markup_text(span.start) && is_markup_text(span.end - 1))
    }

    /// Returns whether `fragment` is a list of several items, which parentheses would turn into one item.
    pub fn is_multi_item_list(&self, fragment: &Fragment) -> bool {
        self.get_capture(fragment).is_some_and(|capture| capture.is_list)
            && self.old.find_unit(fragment.old, false).is_none()
    }

    fn get_capture(&self, fragment: &Fragment) -> Option<&'a Capture> {
        match &self.replacements[fragment.id.replacement].steps[fragment.id.step?] {
            Step::Capture(capture) => Some(capture),
            _ => None,
        }
    }

    fn verify_fragment(&self, fragment: &Fragment, comparator: Option<&mut AncestorComparator>) -> bool {
        let (capture, old_nodes) = (self.get_capture(fragment), self.old.find_unit(fragment.old, true));
        let is_list = capture.is_none_or(|capture| capture.is_list || self.old.has_mark(capture.span, Mark::Words));
        let is_qualifiable = capture.is_none() && self.old.has_mark(fragment.old, Mark::Qualifiable);
        let new_nodes = self.new.find_unit(fragment.new, is_list && !fragment.is_grouped);
        let (Some(old_nodes), Some(new_nodes)) = (&old_nodes, &new_nodes) else {
            let is_token =
                |node: Node<'_>| node.first_child().is_none() || node.has_mark(Mark::Expandable, self.new.text);
            return match old_nodes {
                _ if fragment.is_grouped => false,
                _ if capture.is_some_and(|capture| capture.is_in_token)
                    && is_token(self.new.find_innermost(fragment.new)) =>
                {
                    true
                }
                // A fragment that was not a unit in the original (for example, in invalid code) cannot be verified.
                None => new_nodes.is_some() || !capture.is_some_and(|capture| capture.was_text),
                Some(_) => is_qualifiable && self.is_qualified_name(fragment.new),
            };
        };
        let (Some(old_extent), Some(new_extent)) = (compute_extent(old_nodes), compute_extent(new_nodes)) else {
            return true;
        };
        let is_valid_node = if fragment.is_grouped {
            self.new.has_mark(fragment.new, Mark::Group) && !is_argument_list(self.new, fragment.new)
        } else {
            self.preserves_node(fragment, old_extent, new_extent, is_qualifiable)
                && (new_nodes.len() == 1 || !self.new.has_mark(new_nodes[new_nodes.len() - 1].span(), Mark::Sole))
                && (new_nodes.len() == 1 || capture.is_some() || !self.follows_decorator(old_nodes[0]))
        };
        // In an interpolation, the items of a list would form one tuple or comma expression.
        let is_interpolation = |node: Node<'_>| {
            node.has_mark(Mark::Interpolation, self.new.text) || node.has_mark(Mark::MarkupExpression, self.new.text)
        };
        let merges_items = capture.is_some_and(|capture| capture.is_list)
            && old_nodes.len() > 1
            && new_nodes[0].parent().is_some_and(is_interpolation);
        is_valid_node
            && !merges_items
            && self.preserves_special_arguments(capture, old_nodes[0], new_extent)
            && self.preserves_role(fragment, old_extent, new_extent, new_nodes[0])
            && match capture {
                Some(capture) => self.has_template_parent(fragment, capture, new_extent),
                None => comparator.is_none_or(|comparator| {
                    comparator.are_equal((self.old, old_extent), (self.new, new_extent), fragment.bounds)
                }),
            }
    }

    /// Returns whether the compiler parses `fragment`, which has no added parentheses, as the grammar does.
    fn preserves_node(&self, fragment: &Fragment, old_extent: Span, new_extent: Span, is_qualifiable: bool) -> bool {
        let was_ambiguous = |new: Node<'_>| {
            self.old.find_by_span(old_extent).any(|old| {
                needs_parentheses(old, self.old.text)
                    && describe_operators(old, self.old.text).eq(describe_operators(new, self.new.text))
            })
        };
        let is_ambiguous = |new: Node<'_>| needs_parentheses(new, self.new.text) && !was_ambiguous(new);
        let is_postfix = || self.new.has_mark(new_extent, Mark::Postfix);
        let was_value = match fragment.id.step {
            Some(_) => true,
            None => self.replacements[fragment.id.replacement].properties.is_braced_value,
        };
        let became_block = was_value
            && self.new.has_mark(new_extent, Mark::Block)
            && !self.old.has_mark(old_extent, Mark::Block)
            && new_extent.slice(self.new.text).starts_with(b"{");
        let became_arguments = is_argument_list(self.new, new_extent)
            && !is_argument_list(self.old, old_extent)
            && !self.output.text[..new_extent.start as usize].last().is_some_and(|byte| byte.is_ascii_alphanumeric());
        let gains_guard = guards_following_code(self.new, new_extent) && !guards_following_code(self.old, old_extent);
        let is_ambiguous = self.new.find_by_span(new_extent).any(is_ambiguous) && !(is_qualifiable && is_postfix());
        // An operator such as `..` is an expression by itself, unless an operand follows it.
        let find_innermost_named = |nodes: &NodeIndex<'_>, span| {
            nodes.find_innermost(span).ancestors().find(|node| node.is_named()).map(|it| (it.kind_id(), it.span()))
        };
        let is_token = self.old.find_by_span(old_extent).any(|node| !node.is_named());
        let gains_operand = is_token
            && find_innermost_named(self.old, old_extent)
                .zip(find_innermost_named(self.new, new_extent))
                .is_some_and(|(old, new)| old.0 == new.0 && old.1 == old_extent && new.1 != new_extent);
        !(is_ambiguous
            || gains_operand
            || became_block
            || became_arguments
            || gains_guard
            || self.merges_tokens(fragment))
    }

    /// Returns whether the first character of `fragment` and the preceding character form one token for the compiler.
    /// The grammar's lexer splits such a token where it is not expected.
    fn merges_tokens(&self, fragment: &Fragment) -> bool {
        let get_pair =
            |text: &[u8], start: u32| Some([*text.get(start.checked_sub(1)? as usize)?, *text.get(start as usize)?]);
        let Some(pair) = get_pair(self.new.text, fragment.new.start) else { return false };
        let is_token = || {
            str::from_utf8(&pair)
                .is_ok_and(|token| self.new.root().tree().grammar.kinds.find_id(token, false).is_some())
        };
        pair.iter().all(|byte| b"+-*/&|<^!".contains(byte))
            && get_pair(self.old.text, fragment.old.start) != Some(pair)
            && (&pair == b"/*" || is_token())
    }

    /// Returns whether `span` ends with the name of a call and starts with that call's receiver.
    fn is_qualified_name(&self, span: Span) -> bool {
        let call = self.new.find_innermost(span);
        let is_name = |child: Node<'_>| child.span().end == span.end && child.is_named();
        call.span().start == span.start
            && !call.is_error()
            && call.has_mark(Mark::Effect, self.new.text)
            && call.children().any(is_name)
    }

    /// Returns whether `node` is a statement with a decorator, which would apply only to the first of several statements.
    fn follows_decorator(&self, node: Node<'_>) -> bool {
        let decorator = self.old.find_preceding_decorator(node.span());
        let is_sibling =
            |decorator: Node<'_>| decorator.parent().is_some_and(|parent| parent.span().end > node.span().end + 1);
        !node.is_decorator() && decorator.is_some_and(is_sibling) && self.old.has_mark(node.span(), Mark::Effect)
    }

    /// Returns whether a named or spread argument is still one. It is not an expression, although a grammar may parse
    /// it as one outside an argument list.
    fn preserves_special_arguments(&self, capture: Option<&Capture>, old: Node<'_>, new_extent: Span) -> bool {
        let Some(capture) = capture else { return true };
        if self.old.has_mark(capture.span, Mark::Words) {
            let has_assignment = |nodes: &NodeIndex<'_>, span| {
                nodes
                    .find_starting_in(span)
                    .iter()
                    .take(4)
                    .any(|node| node.span().start == span.start && node.has_mark(Mark::Argument, nodes.text))
            };
            return !has_assignment(self.old, old.span()) || has_assignment(self.new, new_extent);
        }
        let is_in_list = |node: Node<'_>| {
            let is_delimiter = |child: Node<'_>| matches!(child.text(self.new.text), b"," | b"(" | b"[" | b"{");
            node.field() == Some("arguments")
                || node
                    .parent()
                    .is_some_and(|parent| parent.children().any(is_delimiter) || parent.field() == Some("arguments"))
        };
        capture.is_list
            || !self.old.has_mark(old.span(), Mark::Argument)
            || (self.new.has_mark(new_extent, Mark::Argument) && self.new.find_by_span(new_extent).any(is_in_list))
    }

    /// Returns whether `fragment` is code or markup as intended, and not the text of a string.
    fn preserves_role(&self, fragment: &Fragment, old_extent: Span, new_extent: Span, first: Node<'_>) -> bool {
        let is_text =
            |nodes: &NodeIndex<'_>, span| find_enclosing_string(nodes.find_innermost(span), span, nodes.text).is_some();
        let position = match self.get_capture(fragment) {
            Some(capture) => capture.position,
            None => self.replacements[fragment.id.replacement].position,
        };
        (!is_text(self.new, new_extent) || is_text(self.old, old_extent))
            && (Position::from_node(first, self.new.text) == position
                || first.has_mark(Mark::MarkupElement, self.new.text))
    }

    /// Returns whether the parent of the capture in the new tree corresponds to that of its placeholder.
    fn has_template_parent(&self, fragment: &Fragment, capture: &Capture, new_extent: Span) -> bool {
        let (Some(expected), Some(whole)) = (capture.template_parent, fragment.parent) else { return true };
        let whole = &self.output.fragments[whole];
        // In another position, such as a type annotation, the whole template may have a different tree.
        let root_kind = self.replacements[whole.id.replacement].properties.root_kind;
        let has_template_root = self.new.find_by_span(whole.new).any(|node| Some(node.kind_id()) == root_kind);
        let Some(parent) = ancestors::iter_ancestors(self.new, new_extent).next() else {
            return !expected.has_operator;
        };
        let is_in_replacement = parent.span().start >= whole.new.start && parent.span().end <= whole.new.end + 1;
        // Without its parent, the capture has become a statement, and the rest of the template another one.
        let is_split = expected.has_operator && !is_in_replacement && self.new.find_unit(whole.new, true).is_some();
        !is_split && (!has_template_root || expected.matches(parent))
    }
}

/// Verifies that the span of each of `sites` starts and ends at token boundaries of the file's own tree, outside
/// comments. Returns the indexes of those that do not.
pub(crate) fn find_stale_sites(original: &OriginalFile<'_>, sites: &[usize]) -> Vec<usize> {
    let mut stale_sites = Vec::new();
    for &site in sites.iter().filter(|&&site| original.file.sites[site].pattern.is_none()) {
        let (nodes, span) = (original.nodes(), original.file.sites[site].span);
        let is_in_file = !span.is_empty() && span.end as usize <= original.code.len();
        let is_at_boundaries = || {
            let first = nodes.find_innermost(Span::new(span.start, span.start + 1));
            let last = nodes.find_innermost(Span::new(span.end - 1, span.end));
            first.ancestors().any(|node| node.span().start == span.start)
                && last.ancestors().any(|node| node.span().end == span.end)
        };
        stale_sites.extend((!is_in_file || !is_at_boundaries()).then_some(site));
    }
    stale_sites
}

fn compute_extent(nodes: &[Node<'_>]) -> Option<Span> {
    Some(nodes.first()?.span().cover(nodes.last()?.span()))
}

fn is_argument_list(nodes: &NodeIndex<'_>, span: Span) -> bool {
    nodes.find_by_span(span).last().is_some_and(|node| {
        node.field() == Some("arguments") && node.parent().is_some_and(|parent| parent.span().start < span.start)
    })
}

/// Returns the kinds and operators of `node` and its parent, which determine whether `node` needs parentheses.
fn describe_operators<'t>(node: Node<'t>, text: &'t [u8]) -> impl Iterator<Item = (u16, Option<&'t [u8]>)> {
    let find_operator = |node: Node<'t>| node.children().find(|child| child.field() == Some("operator"));
    node.ancestors().take(2).map(move |node| (node.kind_id(), find_operator(node).map(|operator| operator.text(text))))
}

/// Returns whether a `?.` in the node at `span` also short-circuits the code after it, such as `.c` in `a?.b.c`.
fn guards_following_code(nodes: &NodeIndex<'_>, span: Span) -> bool {
    let Some(node) = nodes.find_by_span(span).last() else { return false };
    let is_link = |link: &Node<'_>| link.has_mark(Mark::Postfix, nodes.text);
    let is_guard = |link: Node<'_>| link.has_mark(Mark::PostfixGuard, nodes.text);
    let links = std::iter::successors(Some(node), |link| link.first_child()).take(MAX_CHAIN_LINKS);
    node.parent().is_some_and(|parent| parent.first_child() == Some(node) && is_link(&parent) && !is_guard(parent))
        && links.take_while(is_link).any(is_guard)
}
