//! Parses the arguments of Rust macros, which the grammar represents as token trees.
//!
//! A token group is parsed as an expression list or a block. If both fail, each call chain in the group is parsed
//! separately. Nested macros are excluded from each attempt and parsed later, which keeps the total time linear.

use ast_find_source::Span;
use rustc_hash::FxHashMap;

use super::fragment::{FragmentContext, FragmentParser};
use crate::repair::RepairedText;
use crate::source_map::MappedText;
use crate::text_parser::TextParser;
use crate::{CandidateOffsets, Node, NodeId, ParseError, ParseMode, Tree};

/// After this many enclosing groups fail to parse, only call chains are parsed.
const MAX_RETRIES: u32 = 8;

const EXPRESSIONS: FragmentContext = ("[", "];");
const BLOCK: FragmentContext = ("{", "}");

struct MacroInjector<'a> {
    parser: &'a mut TextParser,
    tree: &'a mut Tree,
    file: &'a [u8],
    /// Groups to parse, each with the number of enclosing groups that failed to parse.
    pending: Vec<(NodeId, u32)>,
}

pub(super) fn inject_macro_arguments(
    parser: &mut TextParser,
    tree: &mut Tree,
    file: &[u8],
    mode: ParseMode,
    candidates: Option<&CandidateOffsets>,
) -> Result<(), ParseError> {
    let mut injector = MacroInjector { parser, tree, file, pending: Vec::new() };
    injector.queue_macros_from(0);
    while let Some((id, failure_count)) = injector.pending.pop() {
        let group = injector.tree.node(id);
        let should_parse = mode != ParseMode::Facts
            || failure_count > 0
            || candidates.is_none_or(|candidates| candidates.has_offset_in(group.parent().unwrap_or(group).span()));
        let may_contain_facts = || group.children().any(|token| is_group(token) || matches!(token.kind(), ";" | "<"));
        let has_tokens = group.children().nth(2).is_some();
        if should_parse && has_tokens && (mode != ParseMode::Facts || may_contain_facts()) {
            injector.parse_group(id, failure_count, None)?;
        } else if should_parse
            && !has_tokens
            && matches!(group.text(file), [b'(' | b'[', inside @ ..] if inside.contains(&b'('))
        {
            injector.parse_folded_group(id)?;
        }
    }
    Ok(())
}

fn is_group(token: Node<'_>) -> bool {
    matches!(token.kind(), "token_tree" | "token_repetition")
}

impl MacroInjector<'_> {
    fn queue_macros_from(&mut self, first: NodeId) {
        let group_kind = self.tree.grammar.kinds.find_id("token_tree", true);
        let groups = (first..self.tree.node_count())
            .map(|id| self.tree.node(id))
            .filter(|node| Some(node.kind_id()) == group_kind);
        let is_code = |group: &Node<'_>| {
            group.parent().is_some_and(|parent| matches!(parent.kind(), "macro_invocation" | "macro_rule"))
        };
        self.pending.extend(groups.filter(is_code).map(|group| (group.id(), 0)));
    }

    /// Parses the folded group `id` as an expression list. On failure, restores its tokens and calls `parse_group`.
    fn parse_folded_group(&mut self, id: NodeId) -> Result<(), ParseError> {
        let (span, brackets, first_new_id) =
            (self.tree.node(id).span(), self.tree.node(id).collect_child_ids(), self.tree.node_count());
        if let Some(code) = self.parse_span(Span::new(span.start + 1, span.end - 1), &[], EXPRESSIONS, 0)? {
            self.tree.set_children(id, &[&brackets[..1], &code, &brackets[1..]].concat());
            self.queue_macros_from(first_new_id);
            return Ok(());
        }
        let mut invocation = MappedText::default();
        invocation.push_text(b"m!", span.start - 2);
        invocation.copy_span(self.file, span);
        invocation.push_text(b";", span.end);
        let parsed = self.parser.parse_with_repairs(self.tree.grammar, RepairedText::new(&invocation.text))?;
        let root_id = self.tree.append_subtree(parsed.root_node(), self.file, invocation.source_map());
        let tokens =
            self.tree.node(root_id).descendants().find(|node| node.span() == span).map(Node::collect_child_ids);
        let Some(tokens) = tokens.filter(|tokens| tokens.len() > 2) else { return Ok(()) };
        self.tree.set_children(id, &tokens);
        self.parse_group(id, 0, Some(EXPRESSIONS))
    }

    /// The whole text of the group is known not to parse in `failed_context`.
    fn parse_group(
        &mut self,
        id: NodeId,
        failure_count: u32,
        failed_context: Option<FragmentContext>,
    ) -> Result<(), ParseError> {
        let group = self.tree.node(id);
        let tokens = group.collect_child_ids();
        let (open, close) = (tokens[0], tokens[tokens.len() - 1]);
        if failure_count < MAX_RETRIES && group.kind() != "token_repetition" {
            let inside = Span::new(self.tree.node(open).span().end, self.tree.node(close).span().start);
            let nested = find_nested_macros(group);
            let contexts = match self.tree.node(open).kind() {
                "{" => [BLOCK, EXPRESSIONS],
                _ => [EXPRESSIONS, BLOCK],
            };
            for context in contexts {
                if let Some(nested) = &nested
                    && !(failed_context == Some(context) && nested.is_empty())
                    && may_parse_in(self.tree.node(id), context)
                    && let Some(code) = self.parse_span(inside, nested, context, 0)?
                {
                    self.tree.set_children(id, &[&[open], &code[..], &[close]].concat());
                    return Ok(());
                }
            }
        }
        self.parse_call_chains(id, failure_count + 1)
    }

    fn parse_call_chains(&mut self, id: NodeId, failure_count: u32) -> Result<(), ParseError> {
        let tokens: Vec<NodeId> = self.tree.node(id).code_children().map(Node::id).collect();
        let mut children = Vec::new();
        let mut index = 0;
        while index < tokens.len() {
            let (len, has_call) = measure_call_chain(self.tree, self.file, &tokens, index);
            let chain = &tokens[index..index + len];
            let groups: Vec<NodeId> = chain.iter().copied().filter(|&token| is_group(self.tree.node(token))).collect();
            let span = self.tree.node(chain[0]).span().cover(self.tree.node(chain[len - 1]).span());
            match if has_call { self.parse_span(span, &groups, EXPRESSIONS, failure_count)? } else { None } {
                Some(code) => children.extend(code),
                None => {
                    children.extend(chain);
                    let is_attribute = index > 0 && self.tree.node(tokens[index - 1]).kind() == "#";
                    if !is_attribute {
                        self.pending.extend(groups.into_iter().map(|group| (group, failure_count)));
                    }
                }
            }
            index += len;
        }
        self.tree.set_children(id, &children);
        Ok(())
    }

    /// Parses `span` and returns its nodes. Each of `deferred_groups` is parsed as empty, then has its tokens restored
    /// and is queued in `pending`.
    fn parse_span(
        &mut self,
        span: Span,
        deferred_groups: &[NodeId],
        context: FragmentContext,
        failure_count: u32,
    ) -> Result<Option<Vec<NodeId>>, ParseError> {
        let mut deferred_by_span: FxHashMap<Span, NodeId> = FxHashMap::default();
        let mut placeholders = Vec::new();
        for &group in deferred_groups {
            let group_span = self.tree.node(group).span();
            let text = group_span.slice(self.file);
            // An index expression must not be empty.
            let open = if text[0] == b'[' && text.len() > 2 { b"[0" } else { &text[..1] };
            placeholders.push((group_span, open, &text[text.len() - 1..]));
            deferred_by_span.insert(group_span, group);
        }
        let root_id = self.tree.node_count();
        let mut fragments = FragmentParser { parser: self.parser, tree: self.tree, file: self.file };
        let Some(code) = fragments.parse_span(span, placeholders, context)? else { return Ok(None) };
        for id in (root_id + 1..self.tree.node_count()).rev() {
            if let Some(group) = deferred_by_span.remove(&self.tree.node(id).span()) {
                self.tree.set_children(id, &self.tree.node(group).collect_child_ids());
                self.pending.push((id, failure_count));
            }
        }
        Ok(Some(code))
    }
}

/// Returns `false` if the separators directly in `group` are invalid in `context`, which spares a failing parse.
fn may_parse_in(group: Node<'_>, context: FragmentContext) -> bool {
    let count_tokens = |kinds: &[&str]| group.children().filter(|token| kinds.contains(&token.kind())).count();
    let has_valid_separators = if context == EXPRESSIONS {
        count_tokens(&[";"]) < 2
    } else {
        count_tokens(&[","]) == 0 || count_tokens(&["<", "<<", "|", "where"]) > 0
    };
    has_valid_separators && count_tokens(&["=>"]) == 0
}

/// Returns the sorted argument groups of the macros directly nested in `group`, or `None` if `group` contains a
/// repetition, which never parses.
fn find_nested_macros(group: Node<'_>) -> Option<Vec<NodeId>> {
    let mut nested = Vec::new();
    let mut stack = vec![group];
    while let Some(group) = stack.pop() {
        let mut previous_kinds = ["", ""];
        for token in group.code_children() {
            match (previous_kinds, token.kind()) {
                (_, "token_repetition") => return None,
                (["identifier", "!"], "token_tree") => nested.push(token),
                (_, "token_tree") => stack.push(token),
                _ => {}
            }
            previous_kinds = [previous_kinds[1], token.kind()];
        }
    }
    nested.sort_by_key(|token| token.span());
    Some(nested.into_iter().map(Node::id).collect())
}

/// Returns the token count (at least 1) of a chain such as `a::b(c).d::<E>(f)?` at `start`, and whether the chain
/// contains a call.
fn measure_call_chain(tree: &Tree, file: &[u8], tokens: &[NodeId], start: usize) -> (usize, bool) {
    let kind = |index: usize| tokens.get(index).map_or("", |&token| tree.node(token).kind());
    let text = |index: usize| tokens.get(index).map_or(&[][..], |&token| tree.node(token).text(file));
    let is_name =
        |index| matches!(kind(index), "identifier" | "metavariable" | "self" | "super" | "crate" | "primitive_type");
    let is_parenthesised = |index| kind(index) == "token_tree" && text(index).starts_with(b"(");
    let is_declaration = start > 0 && matches!(text(start - 1), b"fn" | b"struct" | b"macro");
    let starts_chain =
        is_name(start) || kind(start).ends_with("_literal") || (is_parenthesised(start) && kind(start + 1) == ".");
    if !starts_chain || is_declaration || matches!(text(start), b"Fn" | b"FnMut" | b"FnOnce") {
        return (1, false);
    }
    let (mut end, mut has_call) = (start + 1, false);
    loop {
        end += match (kind(end), kind(end + 1)) {
            ("!", "token_tree") => 2,
            ("token_tree", _) if !text(end).starts_with(b"{") => 1,
            ("?", _) => 1,
            ("::", "<") => {
                let mut depth = 0;
                let closes_type_arguments = |index: &usize| {
                    depth += [("<", 1), ("<<", 2), (">", -1), (">>", -2)]
                        .iter()
                        .find(|(operator, _)| *operator == kind(*index))
                        .map_or(0, |(_, step)| *step);
                    depth <= 0
                };
                (end + 1..tokens.len().min(end + 64)).find(closes_type_arguments).map_or(1, |last| last + 1 - end)
            }
            ("." | "::", next)
                if is_name(end + 1) || matches!(next, "integer_literal" | "await" | "default" | "union") =>
            {
                2
            }
            _ => break,
        };
        has_call |= is_parenthesised(end - 1) || kind(end - 2) == "!";
    }
    // A chain followed by `=>` or `=` is a pattern, not a call.
    (end - start, has_call && !matches!(kind(end), "=>" | "="))
}
