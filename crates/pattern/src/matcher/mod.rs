//! Searches a tree for a pattern. Recursion depth depends on the size of the pattern, not of the tree.
//!
//! Matching backtracks: each step takes a continuation, which matches the remainder of the pattern.

mod bindings;
mod fingerprint;
mod lists;
mod optional;
mod structure;
mod tokens;
mod variants;

use std::cell::OnceCell;

use ast_find_grammars::NodeRole;
use ast_find_source::{CancellationToken, Code, Diagnostic, Span};
use ast_find_syntax::{Node, NodeId, Tree};
use bindings::Binding;
use fingerprint::Fingerprints;
use lists::ListCache;
use rustc_hash::FxHashSet;
use tokens::IndentPair;
pub(crate) use tokens::has_compatible_edges;

use crate::Pattern;
use crate::parse::Parse;
use crate::roles::RoleTable;
use crate::text::{PatternText, VariableMask, compute_variable_mask};

/// The step limit for one pattern and file is `BASE_STEP_LIMIT` plus `STEPS_PER_BYTE` for each byte of the file.
const BASE_STEP_LIMIT: u64 = 10_000_000;
const STEPS_PER_BYTE: u64 = 100;

/// Called after a partial match succeeds. Returns whether the remainder of the pattern matches.
type Continuation<'a, 'm> = &'a mut dyn FnMut(&mut Matcher<'m>) -> bool;

/// Returns whether the metavariable with the given index may bind to the given span.
pub type Constraint<'a> = &'a dyn Fn(usize, Span) -> bool;

/// Metavariables are identified by their index in [`Pattern::variables`].
#[derive(Clone, Default)]
pub struct MatchOptions<'a> {
    /// The metavariables that `constraint` may reject.
    pub constrained_variables: &'a [usize],
    pub constraint: Option<Constraint<'a>>,
    /// The metavariables that other patterns also use. A node yields one match for each combination of their values.
    pub shared_variables: &'a [usize],
    pub cancellation: CancellationToken,
}

#[derive(Clone, Debug)]
pub struct PatternMatch {
    pub span: Span,
    /// The matched node, or the first node of a matched sequence.
    pub node: NodeId,
    /// Captured spans, in the order of [`Pattern::variables`]. An empty variadic capture has an empty span.
    pub captures: Vec<Span>,
    /// The span matched by each metavariable occurrence, including `$_` and `$$$`, in pattern order.
    pub occurrences: Vec<Span>,
    /// Spans of matched code that the pattern omits, such as `async` or a return type. Excludes comments, commas and
    /// trailing semicolons.
    pub skipped: Vec<Span>,
    /// A hash of the tokens of each of [`MatchOptions::shared_variables`]. `None` if the name is text in a string.
    pub shared_values: Vec<Option<u64>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MatchError {
    #[error(
        "matching exceeded the limit of {0} steps for this file size; use fewer `$$$` or repeated variables in one list"
    )]
    StepLimit(u64),
    #[error("cancelled")]
    Cancelled,
}

impl From<MatchError> for Diagnostic {
    fn from(error: MatchError) -> Diagnostic {
        let code = if error == MatchError::Cancelled { Code::Interrupted } else { Code::MatchLimit };
        Diagnostic::error(code, error.to_string())
    }
}

/// Limits the work on one file, and checks for cancellation.
pub struct StepBudget {
    limit: u64,
    step_count: u64,
    cancellation: CancellationToken,
}

impl StepBudget {
    pub fn new(file_len: usize, cancellation: CancellationToken) -> StepBudget {
        StepBudget { limit: BASE_STEP_LIMIT + STEPS_PER_BYTE * file_len as u64, step_count: 0, cancellation }
    }

    /// Counts `step_count` steps. After one failure, every later call fails too.
    pub fn consume(&mut self, step_count: usize) -> Result<(), MatchError> {
        self.step_count += step_count as u64;
        match self.cancellation.is_cancelled() {
            true => Err(MatchError::Cancelled),
            false if self.step_count > self.limit => Err(MatchError::StepLimit(self.limit)),
            false => Ok(()),
        }
    }
}

struct Matcher<'m> {
    pattern: &'m Pattern,
    text: &'m PatternText,
    roles: &'m RoleTable,
    tree: &'m Tree,
    file: &'m [u8],
    options: &'m MatchOptions<'m>,
    /// The repeated and shared metavariables, whose values can affect the rest of a match.
    joined_variables: VariableMask,
    budget: StepBudget,
    /// Identifies the parse being matched.
    parse_id: u64,
    /// The node at which the pattern is being matched.
    candidate: NodeId,
    bindings: Vec<Option<Binding>>,
    occurrences: Vec<Span>,
    skipped: Vec<Span>,
    indents: Vec<IndentPair>,
    /// End offset of the last node of the matched sequence.
    sequence_end: u32,
    fingerprints: Fingerprints<'m>,
    lists: ListCache,
    /// The nodes that are calls according to the file's facts.
    call_nodes: OnceCell<FxHashSet<NodeId>>,
    matches: Vec<PatternMatch>,
}

impl Pattern {
    /// Returns all matches, including nested ones, sorted by span.
    pub fn find_matches(
        &self,
        tree: &Tree,
        file: &[u8],
        options: &MatchOptions<'_>,
    ) -> Result<Vec<PatternMatch>, MatchError> {
        let candidates: Vec<_> = tree.root().descendants().filter(|node| Pattern::is_candidate(*node)).collect();
        self.find_matches_at(&candidates, file, options)
    }

    /// Returns whether any pattern can match at `node`.
    #[inline]
    pub fn is_candidate(node: Node<'_>) -> bool {
        node.is_named() && !node.is_trivia() && node.parent().is_some()
    }

    /// Like [`Pattern::find_matches`], but only for the matches that start at `candidates`, which are in preorder.
    pub fn find_matches_at(
        &self,
        candidates: &[Node<'_>],
        file: &[u8],
        options: &MatchOptions<'_>,
    ) -> Result<Vec<PatternMatch>, MatchError> {
        let Some(first) = candidates.first() else { return Ok(Vec::new()) };
        let mut matcher = Matcher::new(self, first.tree(), file, options);
        matcher.match_candidates(candidates)?;
        let mut matches = matcher.matches;
        matches.sort_by_key(|found| found.span);
        if options.shared_variables.is_empty() {
            matches.dedup_by_key(|found| found.span);
        } else {
            let mut seen = FxHashSet::default();
            matches.retain(|found| seen.insert((found.span, found.shared_values.clone())));
        }
        Ok(matches)
    }
}

impl<'m> Matcher<'m> {
    fn new(pattern: &'m Pattern, tree: &'m Tree, file: &'m [u8], options: &'m MatchOptions<'m>) -> Matcher<'m> {
        let shared_masks = options.shared_variables.iter().copied().map(compute_variable_mask);
        Matcher {
            pattern,
            text: &pattern.text,
            roles: pattern.roles,
            tree,
            file,
            options,
            joined_variables: shared_masks.fold(pattern.text.repeated_variables, |joined, mask| joined | mask),
            budget: StepBudget::new(file.len(), options.cancellation.clone()),
            parse_id: 0,
            candidate: 0,
            bindings: vec![None; pattern.text.variables.len()],
            occurrences: Vec::new(),
            skipped: Vec::new(),
            indents: Vec::new(),
            sequence_end: 0,
            fingerprints: Fingerprints::new(tree, file, pattern.roles),
            lists: ListCache::default(),
            call_nodes: OnceCell::new(),
            matches: Vec::new(),
        }
    }

    /// Matches each candidate against the primary parse, the alternative parses and the tokens, in order of precedence.
    fn match_candidates(&mut self, candidates: &[Node<'m>]) -> Result<(), MatchError> {
        let (pattern, roles) = (self.pattern, self.roles);
        if let Some(parse) = &pattern.primary_parse {
            candidates.iter().try_for_each(|node| self.match_parse(parse, *node))?;
        }
        for &node in candidates {
            for index in roles.iter_alternative_contexts(node.kind_id()) {
                if let Some(parse) = pattern.get_alternative_parse(index) {
                    self.parse_id = index as u64 + 1;
                    self.match_parse(parse, node)?;
                }
            }
        }
        if pattern.has_literal_code() {
            self.match_candidate_tokens(candidates)?;
        }
        Ok(())
    }

    fn match_parse(&mut self, parse: &'m Parse, node: Node<'m>) -> Result<(), MatchError> {
        let start = node.span().start;
        match &parse.roots[..] {
            [root] if self.may_match_root(root, node) => {
                self.collect_matches(node, &mut |matcher, accept| matcher.match_node(root, node, accept), |_| {
                    node.span()
                })
            }
            [_] => Ok(()),
            roots => self.collect_matches(
                node,
                &mut |matcher, accept| matcher.match_sequence(roots, node, accept),
                |matcher| Span::new(start, matcher.sequence_end),
            ),
        }
    }

    /// Matches the pattern's tokens at the candidates that no parse matched.
    fn match_candidate_tokens(&mut self, candidates: &[Node<'m>]) -> Result<(), MatchError> {
        let (text, roles, roots) =
            (self.text, self.roles, self.pattern.primary_parse.as_ref().map(|parse| &parse.roots[..]));
        // A trailing `$$$` could extend a match over the rest of each ancestor, such as a command's redirections.
        let is_open_ended =
            text.occurrences.last().is_some_and(|last| last.is_list && last.range.end == text.code.len());
        let compute_key = |span: Span| (span.start, if is_open_ended { 0 } else { span.end });
        let matched: FxHashSet<_> = self.matches.iter().map(|found| compute_key(found.span)).collect();
        for &node in candidates {
            let is_eligible = match roots {
                Some(_) => {
                    roles.has_role(node, NodeRole::Construct)
                        && !(self.pattern.is_unnamed_call && roles.has_role(node, NodeRole::Signature))
                }
                // Invalid code must not match the text of a string.
                None => node.first_child().is_some() && !roles.has_role(node, NodeRole::StringContent),
            };
            if is_eligible && !matched.contains(&compute_key(node.span())) && !roles.has_role(node, NodeRole::Misparsed)
            {
                self.collect_matches(node, &mut |matcher, accept| matcher.match_root_tokens(node, accept), |_| {
                    node.span()
                })?;
            }
        }
        Ok(())
    }

    /// Records the first match that `search` finds or, if there are shared metavariables, one for each distinct value.
    fn collect_matches(
        &mut self,
        node: Node<'m>,
        search: &mut dyn FnMut(&mut Matcher<'m>, Continuation<'_, 'm>) -> bool,
        compute_span: impl Fn(&Matcher<'m>) -> Span,
    ) -> Result<(), MatchError> {
        let (mut seen_values, shared_variables) = (FxHashSet::default(), self.options.shared_variables);
        self.candidate = node.id();
        let is_complete = search(self, &mut |matcher| {
            let compute_value = |&variable: &usize| Some(matcher.fingerprint_binding(matcher.bindings[variable]?).hash);
            let shared_values: Vec<_> = shared_variables.iter().map(compute_value).collect();
            if shared_variables.is_empty() || seen_values.insert(shared_values.clone()) {
                matcher.matches.push(PatternMatch {
                    span: compute_span(matcher),
                    node: node.id(),
                    captures: matcher
                        .bindings
                        .iter()
                        .map(|bound| bound.map(|code| code.span).unwrap_or_default())
                        .collect(),
                    occurrences: matcher.occurrences.clone(),
                    skipped: matcher.collect_skipped_spans(),
                    shared_values,
                });
                // Enumeration can yield many matches per node, so the limit must also bound their memory.
                matcher.take_steps(shared_variables.len() * 50);
            }
            shared_variables.is_empty()
        });
        if is_complete {
            self.bindings.fill(None);
            self.occurrences.clear();
            self.skipped.clear();
            self.indents.clear();
        } else if !seen_values.is_empty() {
            // The recorded matches were reported to the search as failures, which does not hold for another node.
            self.lists.clear_failures();
        }
        self.budget.consume(0)
    }

    fn collect_skipped_spans(&self) -> Vec<Span> {
        let mut spans = self.skipped.clone();
        spans.sort_unstable();
        spans
    }

    /// Returns false if the search must stop. `collect_matches` then reports the reason.
    fn take_steps(&mut self, step_count: usize) -> bool {
        self.budget.consume(step_count).is_ok()
    }

    /// Records `code` in `skipped` and calls `continuation`. Removes the record if matching fails.
    fn continue_after_skipping(&mut self, code: Span, continuation: Continuation<'_, 'm>) -> bool {
        let skipped_count = self.skipped.len();
        self.skipped.extend((!code.is_empty()).then_some(code));
        let matched = continuation(self);
        if !matched {
            self.skipped.truncate(skipped_count);
        }
        matched
    }

    fn next_significant_node(&self, start: Option<Node<'m>>) -> Option<Node<'m>> {
        std::iter::successors(start, |node| node.next_sibling())
            .find(|node| !crate::nodes::is_insignificant(*node, self.file, self.roles))
    }
}
