//! Adds the parentheses and semicolons that the new text needs to pass verification.
//!
//! A fragment that fails is parenthesized and the file is parsed again. Most files need one parse.

use ast_find_source::{Span, is_identifier_char};
use ast_find_syntax::{Mark, Node, ParseError};
use rustc_hash::FxHashSet;

use crate::check::collect_syntax_errors;
use crate::excerpt::{are_all_calls, build_excerpt};
use crate::nodes::NodeIndex;
use crate::original::OriginalFile;
use crate::render::{Fragment, FragmentId, RenderOutput, Repairs, Replacement, render_file};
use crate::verify::{Verifier, find_unportable_code};
use crate::{Reason, RewriteError, SiteError};

/// The number of rounds in which a fragment is deferred while an enclosing fragment with a shared boundary is suspect.
/// The limit prevents deep nesting from needing one round per level.
const CONSERVATIVE_ROUNDS: usize = 3;
const MAX_ROUNDS: usize = 10;
/// The characters that continue the previous line in a language with optional semicolons.
const CONTINUATION_CHARS: &[u8] = b"([`+-/<";

pub(crate) struct ParenthesizedOutput {
    pub output: RenderOutput,
    pub has_syntax_errors: bool,
    /// Errors for sites that still fail verification after adding parentheses.
    pub structure_errors: Vec<SiteError>,
}

struct Parenthesizer<'a> {
    original: &'a OriginalFile<'a>,
    replacements: &'a [Replacement<'a>],
    /// The language's grouping delimiters, in order of preference.
    delimiters: Vec<(&'static str, &'static str)>,
    repairs: Repairs,
    unfixable: FxHashSet<FragmentId>,
    /// The fragments whose delimiters changed in the current round.
    updated: FxHashSet<FragmentId>,
}

pub(crate) fn render_with_parentheses<'a>(
    original: &'a OriginalFile<'a>,
    replacements: &'a [Replacement<'a>],
) -> Result<ParenthesizedOutput, RewriteError> {
    let preferred = original.nodes().root().find_mark(Mark::GroupDelimiters, original.code, |_| true);
    let delimiters =
        preferred.map(|settings| (settings.open, settings.close)).into_iter().chain([("(", ")")]).collect();
    let (repairs, unfixable, updated) = Default::default();
    let mut parenthesizer = Parenthesizer { original, replacements, delimiters, repairs, unfixable, updated };
    let mut output = parenthesizer.render_output()?;
    if output.text == original.source.text() || parenthesizer.validate_excerpt(&output)? {
        return Ok(ParenthesizedOutput { output, has_syntax_errors: false, structure_errors: Vec::new() });
    }
    let mut round = 0;
    loop {
        let code = original.file.extract_language_code(&output.text);
        let tree = original.parse_with_focus(&code, output.focus_offsets.clone())?;
        let (nodes, error_spans) = (NodeIndex::new(&tree, &code), collect_syntax_errors(&tree, &code));
        let verifier = Verifier { replacements, output: &output, old: original.nodes(), new: &nodes };
        let misparsed = verifier.find_misparsed_fragments(round == 0);
        round += 1;
        if round == MAX_ROUNDS
            || !parenthesizer.update_parentheses(&verifier, &misparsed, &error_spans, round <= CONSERVATIVE_ROUNDS)
        {
            let structure_errors = collect_structure_errors(&verifier, &misparsed);
            return Ok(ParenthesizedOutput { output, has_syntax_errors: !error_spans.is_empty(), structure_errors });
        }
        output = parenthesizer.render_output()?;
    }
}

fn collect_structure_errors(verifier: &Verifier<'_, '_>, misparsed: &[bool]) -> Vec<SiteError> {
    let build_error = |replacement: usize, reason| SiteError { site: verifier.replacements[replacement].site, reason };
    let mut unportable_spans = find_unportable_code(verifier.new);
    // A file that already has such code requires a version that accepts it.
    if !unportable_spans.is_empty() && !find_unportable_code(verifier.old).is_empty() {
        unportable_spans.clear();
    }
    let mut errors = Vec::new();
    for (fragment, &is_misparsed) in verifier.output.fragments.iter().zip(misparsed) {
        if verifier.loses_guard(fragment) {
            errors.push(build_error(fragment.id.replacement, Reason::LosesGuard));
        } else if is_misparsed {
            errors.push(build_error(fragment.id.replacement, Reason::ChangesStructure));
        } else if unportable_spans.iter().any(|span| span.overlaps(fragment.new)) {
            errors.push(build_error(fragment.id.replacement, Reason::Unportable));
        }
    }
    let escaped_literals = verifier.output.literals.iter().filter(|(span, _)| !verifier.is_literal_text(*span));
    errors.extend(escaped_literals.map(|&(_, replacement)| build_error(replacement, Reason::ChangesQuotes)));
    errors
}

/// Returns whether the match at `span` starts a statement that only a line break separates from the previous one.
fn follows_unterminated_statement(nodes: &NodeIndex<'_>, span: Span) -> bool {
    let mut leftmost = nodes.find_innermost(span).ancestors().take_while(|node| node.span().start == span.start);
    let Some(statement) = leftmost.find(|node| node.has_mark(Mark::OptionalSemicolon, nodes.text)) else {
        return false;
    };
    let is_sibling = |node: &Node<'_>| node.parent() == statement.parent();
    let previous = nodes.find_neighbors(span).0.and_then(|token| token.ancestors().find(is_sibling));
    previous.is_some_and(|previous| {
        let text = previous.text(nodes.text);
        let is_terminated =
            text.ends_with(b";") || (text.ends_with(b"}") && previous.has_mark(Mark::Terminated, nodes.text));
        previous.is_named() && previous.field_id() == statement.field_id() && !is_terminated
    })
}

impl Parenthesizer<'_> {
    /// Renders the file, with a semicolon before each replacement that would otherwise continue the previous line.
    fn render_output(&mut self) -> Result<RenderOutput, RewriteError> {
        let output = render_file(self.original, self.replacements, &self.repairs)?;
        let needs_semicolon = |fragment: &&Fragment| {
            fragment.id.step.is_none()
                && fragment.new.slice(&output.text).first().is_some_and(|first| CONTINUATION_CHARS.contains(first))
                && fragment.new.slice(&output.text).get(1).is_none_or(|second| !b"/*".contains(second))
                && fragment.bounds.is_none_or(|bounds| bounds.start < fragment.old.start)
                && follows_unterminated_statement(self.original.nodes(), fragment.old)
        };
        let semicolons =
            output.fragments.iter().filter(needs_semicolon).map(|fragment| fragment.id.replacement).collect();
        if semicolons == self.repairs.semicolons {
            return Ok(output);
        }
        self.repairs.semicolons = semicolons;
        render_file(self.original, self.replacements, &self.repairs)
    }

    fn validate_excerpt(&self, output: &RenderOutput) -> Result<bool, ParseError> {
        let has_no_guard = |excerpt: &RenderOutput| memchr::memmem::find(&excerpt.text, b"?.").is_none();
        let Some(excerpt) = build_excerpt(self.original, self.replacements, output).filter(has_no_guard) else {
            return Ok(false);
        };
        let tree = self.original.parse_with_focus(&excerpt.text, excerpt.focus_offsets.clone())?;
        let (old, new) = (self.original.nodes(), &NodeIndex::new(&tree, &excerpt.text));
        let verifier = Verifier { replacements: self.replacements, output: &excerpt, old, new };
        Ok(collect_syntax_errors(&tree, &excerpt.text).is_empty()
            && are_all_calls(&excerpt, old, new)
            && collect_structure_errors(&verifier, &verifier.find_misparsed_fragments(false)).is_empty())
    }

    /// Parenthesizes suspect fragments and removes parentheses that had no effect. Returns whether anything changed.
    fn update_parentheses(
        &mut self,
        verifier: &Verifier<'_, '_>,
        misparsed: &[bool],
        error_spans: &[Span],
        is_conservative: bool,
    ) -> bool {
        let (output, fragments) = (verifier.output, &verifier.output.fragments);
        self.updated.clear();
        let overlaps_error = |span: Span| {
            // The parser may report the error on the adjacent operator, so include one space on each side.
            let (before, after) = (&output.text[..span.start as usize], &output.text[span.end as usize..]);
            let span = Span::new(
                span.start - u32::from(before.ends_with(b" ")),
                span.end + u32::from(after.starts_with(b" ")),
            );
            let end_index = error_spans.partition_point(|error| error.start <= span.end);
            error_spans[..end_index].iter().rev().take(8).any(|error| error.end >= span.start)
        };
        // Attribute a syntax error to the innermost suspect fragment first, and to enclosing fragments in later rounds.
        let (mut suspect, mut contains_suspect) = (vec![false; fragments.len()], vec![false; fragments.len()]);
        for (index, fragment) in fragments.iter().enumerate().rev() {
            let has_error = overlaps_error(fragment.new);
            let is_compound = || !fragment.new.slice(&output.text).iter().all(|&byte| is_identifier_char(byte.into()));
            let is_cause = misparsed[index] || (has_error && (fragment.id.step.is_none() || is_compound()));
            let has_inner_cause = has_error && contains_suspect[index];
            suspect[index] = is_cause
                && !verifier.is_multi_item_list(fragment)
                && !self.unfixable.contains(&fragment.id)
                && !has_inner_cause;
            if let Some(parent) = fragment.parent {
                contains_suspect[parent] |= suspect[index] || contains_suspect[index];
            }
        }
        let (mut has_changed, mut deferred) = (false, vec![false; fragments.len()]);
        for (index, fragment) in fragments.iter().enumerate() {
            // Defer a fragment that shares a boundary with a parent that also failed verification: parenthesizing the parent may fix both.
            deferred[index] = fragment.parent.is_some_and(|parent| {
                let (outer, inner) = (fragments[parent].new, fragment.new);
                let shares_boundary =
                    if is_conservative { outer.start == inner.start || outer.end == inner.end } else { outer == inner };
                shares_boundary && (suspect[parent] || deferred[parent])
            });
            if suspect[index] && !deferred[index] {
                has_changed = true;
                self.try_next_delimiters(fragment);
            }
        }
        has_changed
    }

    /// Replaces the delimiters that `fragment` was rendered with by the next pair, or removes them if none is left.
    fn try_next_delimiters(&mut self, fragment: &Fragment) {
        let current = if fragment.is_grouped { self.repairs.groups.get(&fragment.id) } else { None };
        // A fragment occurs several times if an enclosing template repeats it.
        if !self.updated.insert(fragment.id) {
            return;
        }
        let next_index = self.delimiters.iter().position(|pair| Some(pair) == current).map_or(0, |index| index + 1);
        if let Some(&next) = self.delimiters.get(next_index) {
            self.repairs.groups.insert(fragment.id, next);
        } else {
            self.repairs.groups.remove(&fragment.id);
            self.unfixable.insert(fragment.id);
        }
    }
}
