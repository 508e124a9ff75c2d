//! Parses `#define` bodies, which the C and C++ grammars represent as a single token.
//!
//! A body is parsed as expressions, statements or members. If all three fail, its identifiers and call chains are
//! parsed individually, and the contents of its brackets are parsed recursively.

use ast_find_source::Span;
use bstr::ByteSlice;

use super::c_tokens::{
    Token, TokenKind, compute_covering_span, iter_top_level_indexes, scan_lexemes, tokenize_directive,
};
use super::fragment::{FragmentContext, FragmentParser, SpanPlaceholder};
use crate::{CandidateOffsets, Node, NodeId, ParseError, ParseMode};

pub(super) const EXPRESSIONS: FragmentContext = ("int _[]={", "};");
const STATEMENTS: FragmentContext = ("void _(){", ";}");
const MEMBERS: FragmentContext = ("struct _{", ";};");

/// Maximum nesting depth of brackets that fail to parse. Deeper tokens become a syntax error.
const MAX_DEPTH: u32 = 16;

/// A macro body with a call or definition contains at least one of these tokens.
const FACT_TOKENS: [&str; 6] = ["(", "{", ";", "new", "using", "typedef"];

const STATEMENT_KEYWORDS: &str = "if else for while do switch case default return goto break continue";
const TYPE_KEYWORDS: &str = "void char short int long float double signed unsigned struct union enum const volatile \
                          static extern inline typedef";
const OPERATOR_KEYWORDS: &str = "sizeof defined typeof __typeof __typeof__ decltype alignof _Alignof __alignof__ \
                              _Generic asm __asm __asm__ __volatile__ __extension__";
const CPP_KEYWORDS: &str = "catch try throw noexcept operator template typename class namespace using virtual";
/// Keywords whose parenthesized arguments are not code.
const ATTRIBUTE_KEYWORDS: &str = "__attribute__ __attribute __declspec";

fn is_in_keyword_list(keywords: &str, word: &[u8]) -> bool {
    keywords.split(' ').any(|keyword| keyword.as_bytes() == word)
}

struct MacroBodyParser<'a, 'f> {
    fragments: &'a mut FragmentParser<'f>,
    parameters: Vec<&'f [u8]>,
    is_cpp: bool,
    /// Whether operators or statements were skipped, in which case a pattern may fail to match them.
    has_skipped_tokens: bool,
}

pub(super) fn inject_macro_bodies(
    fragments: &mut FragmentParser<'_>,
    is_cpp: bool,
    mode: ParseMode,
    candidates: Option<&CandidateOffsets>,
) -> Result<(), ParseError> {
    let (file, grammar) = (fragments.file, fragments.tree.grammar);
    let body_kind = grammar.kinds.find_id("preproc_arg", true);
    let mut previous_body_end = 0;
    for id in 0..fragments.tree.node_count() {
        let body = fragments.tree.node(id);
        if Some(body.kind_id()) != body_kind {
            continue;
        }
        let Some(directive) = body.parent() else { continue };
        // An error node can contain many bodies; rescanning from its start for each would take quadratic time.
        if directive.span().start < std::mem::replace(&mut previous_body_end, body.span().end) {
            continue;
        }
        // If a `#define` has no name, the grammars consume a name from the next line.
        if scan_lexemes(file, directive.span()).take(3).any(|token| token.span.slice(file) == b"\n") {
            let directive = directive.id();
            fragments.tree.errors.push(directive);
            continue;
        }
        let may_contain_facts = || FACT_TOKENS.iter().any(|fact_token| body.text(file).contains_str(fact_token));
        if candidates.is_some_and(|candidates| !candidates.has_offset_in(directive.span()))
            || (mode == ParseMode::Facts && !may_contain_facts())
        {
            continue;
        }
        // In an enumerator list, `#define` parses as a generic directive whose body includes the name and parameters.
        let tokenized = tokenize_directive(file, Span::new(directive.span().start, body.span().end));
        let [keyword, name, rest @ ..] = &tokenized.0[..] else { continue };
        if !keyword.span.slice(file).ends_with(b"define") {
            continue;
        }
        let list = rest.first().filter(|open| open.span.start == name.span.end && open.span.slice(file) == b"(");
        let (head, rest) =
            rest.split_at(list.and_then(|open| open.close_distance).map_or(0, |close_distance| close_distance + 1));
        let parameters = head.iter().filter(|token| token.kind == TokenKind::Word).map(|token| token.span.slice(file));
        let mut body =
            MacroBodyParser { fragments, parameters: parameters.collect(), is_cpp, has_skipped_tokens: false };
        let nodes = if tokenized.1 { body.parse_tokens(rest, 0)? } else { body.parse_with_recovery(rest, 0)? };
        if body.has_skipped_tokens {
            fragments.tree.partially_parsed.push(compute_covering_span(rest));
        }
        fragments.tree.set_children(id, &nodes);
    }
    Ok(())
}

/// Returns whether `declarator` follows a type name on a previous line. Such a name is more often a macro than a type.
fn is_after_standalone_name(declarator: Node<'_>, file: &[u8]) -> bool {
    let first = declarator.parent().filter(|parent| parent.kind().ends_with("declaration")).and_then(Node::first_child);
    first.is_some_and(|name| {
        name.kind() == "type_identifier"
            && Span::new(name.span().end, declarator.span().start).slice(file).contains(&b'\n')
    })
}

/// Returns whether `node` is an operation that forms an entire macro body, or a macro parameter used as an operand. In
/// both cases, expansion can change operator grouping.
pub(super) fn is_unsafe_to_expand(node: Node<'_>, file: &[u8]) -> bool {
    let is_operation = |node: Node<'_>| {
        matches!(node.kind(), "binary_expression" | "conditional_expression" | "assignment_expression")
    };
    let Some(parent) = node.parent() else { return false };
    let is_operand = || match parent.kind() {
        "binary_expression" | "unary_expression" | "pointer_expression" | "update_expression" => true,
        "cast_expression" | "conditional_expression" => matches!(node.field(), Some("value" | "condition")),
        "field_expression" | "subscript_expression" => node.field() == Some("argument"),
        _ => false,
    };
    let is_parameter = || {
        let head =
            node.ancestors().filter(|ancestor| ancestor.kind() == "preproc_function_def").flat_map(Node::children);
        let mut parameters = head.filter(|part| part.kind() == "preproc_params").flat_map(Node::children);
        parameters.any(|parameter| parameter.text(file) == node.text(file))
    };
    (parent.kind() == "preproc_arg" && is_operation(node))
        || (node.kind() == "identifier" && is_operand() && is_parameter())
}

impl<'f> MacroBodyParser<'_, 'f> {
    fn get_token_text(&self, token: Option<&Token>) -> &'f [u8] {
        token.map_or(&[], |token| token.span.slice(self.fragments.file))
    }

    fn is_keyword(&self, word: &[u8]) -> bool {
        [STATEMENT_KEYWORDS, TYPE_KEYWORDS, OPERATOR_KEYWORDS, ATTRIBUTE_KEYWORDS]
            .iter()
            .any(|keywords| is_in_keyword_list(keywords, word))
            || (self.is_cpp && is_in_keyword_list(CPP_KEYWORDS, word))
    }

    fn is_name(&self, token: Option<&Token>) -> bool {
        token.is_some_and(|present_token| {
            present_token.kind == TokenKind::Generated
                || (present_token.kind == TokenKind::Word && !self.is_keyword(self.get_token_text(token)))
        })
    }

    fn parse_tokens(&mut self, tokens: &[Token], depth: u32) -> Result<Vec<NodeId>, ParseError> {
        let Some(first) = tokens.first() else { return Ok(Vec::new()) };
        if depth == MAX_DEPTH {
            let rest = self.fragments.tree.add_leaf("ERROR", compute_covering_span(tokens));
            self.fragments.tree.errors.push(rest);
            return Ok(vec![rest]);
        }
        let has_semicolon = || tokens.iter().any(|token| self.get_token_text(Some(token)) == b";");
        let is_statement = is_in_keyword_list(STATEMENT_KEYWORDS, self.get_token_text(Some(first)))
            || (self.get_token_text(Some(first)) == b"{" && has_semicolon())
            || iter_top_level_indexes(tokens).any(|index| self.get_token_text(tokens.get(index)) == b";");
        let contexts = [(EXPRESSIONS, !is_statement), (STATEMENTS, true), (MEMBERS, self.is_cpp)];
        for (context, _) in contexts.into_iter().filter(|(_, is_applicable)| *is_applicable) {
            if let Some(nodes) = self.parse_in_context(tokens, &[], context)? {
                return Ok(nodes);
            }
        }
        self.parse_with_recovery(tokens, depth)
    }

    /// Parses `tokens` in `context`, substituting a number literal for each of `masked_spans`.
    fn parse_in_context(
        &mut self,
        tokens: &[Token],
        masked_spans: &[Span],
        context: FragmentContext,
    ) -> Result<Option<Vec<NodeId>>, ParseError> {
        let is_masked = |span: &Span| {
            let next = masked_spans.partition_point(|masked| masked.end <= span.start);
            masked_spans.get(next).is_some_and(|masked| masked.contains(*span))
        };
        let generated = tokens.iter().filter(|token| token.kind == TokenKind::Generated).map(|token| token.span);
        let generated: Vec<Span> = generated.filter(|span| !is_masked(span)).collect();
        let mut placeholders: Vec<SpanPlaceholder<'_>> =
            generated.iter().map(|&span| (span, &b"_"[..], &b"_"[..])).collect();
        placeholders.extend(masked_spans.iter().map(|&span| (span, &b"1"[..], &b"1"[..])));
        placeholders.sort_unstable();
        let first_new_id = self.fragments.tree.node_count();
        let Some(nodes) = self.fragments.parse_span(compute_covering_span(tokens), placeholders, context)? else {
            return Ok(None);
        };
        let new_nodes = first_new_id..self.fragments.tree.node_count();
        // Reject misparses: `A(x) B(y)` as a function declaration, or `while (x)` as a call.
        let is_misparsed = |node: Node<'_>| {
            node.kind() == "macro_type_specifier"
                || (matches!(node.kind(), "function_declarator" | "init_declarator")
                    && is_after_standalone_name(node, self.fragments.file))
                || (node.kind().ends_with("identifier") && self.is_keyword(node.text(self.fragments.file)))
        };
        if new_nodes.clone().any(|id| is_misparsed(self.fragments.tree.node(id))) {
            return Ok(None);
        }
        for id in new_nodes {
            let node = self.fragments.tree.node(id);
            if node.first_child().is_none() && generated.binary_search(&node.span()).is_ok() {
                self.add_parameters(id);
            }
        }
        Ok(Some(nodes))
    }

    /// Adds the macro parameters in a generated token, such as `get_ ## name`, as children of `word`.
    fn add_parameters(&mut self, word: NodeId) {
        let FragmentParser { tree, file, .. } = self.fragments;
        let parts =
            scan_lexemes(file, tree.node(word).span()).filter(|part| self.parameters.contains(&part.span.slice(file)));
        let parts: Vec<NodeId> = parts.map(|part| tree.add_leaf("identifier", part.span)).collect();
        tree.set_children(word, &parts);
    }

    fn parse_with_recovery(&mut self, tokens: &[Token], depth: u32) -> Result<Vec<NodeId>, ParseError> {
        let (mut nodes, mut index) = (Vec::new(), 0);
        while let Some(token) = tokens.get(index) {
            let (text, next) = (self.get_token_text(Some(token)), tokens.get(index + 1));
            let chain = &tokens[index..index + self.measure_call_chain(tokens, index)];
            if let Some(call) = self.parse_call_chain(chain, depth)? {
                nodes.extend(call);
                index += chain.len();
                continue;
            }
            if let Some(close_distance) = token.close_distance {
                let inside = &tokens[index + 1..index + close_distance];
                nodes.extend(self.parse_tokens(inside, depth + 1)?);
                index += close_distance;
            } else if is_in_keyword_list(ATTRIBUTE_KEYWORDS, text) {
                index += next.and_then(|open| open.close_distance).map_or(0, |close_distance| close_distance + 1);
            } else if self.is_name(Some(token)) {
                let name = self.fragments.tree.add_leaf("identifier", token.span);
                if token.kind == TokenKind::Generated {
                    self.add_parameters(name);
                }
                // The call's closing parenthesis is in another macro.
                if self.get_token_text(next) == b"(" && next.is_some_and(|open| open.close_distance.is_none()) {
                    self.fragments.tree.errors.push(name);
                }
                nodes.push(name);
            } else {
                self.has_skipped_tokens |= !matches!(text, b"," | b";") && !is_in_keyword_list(TYPE_KEYWORDS, text);
            }
            index += 1;
        }
        Ok(nodes)
    }

    /// Splits `list` at top-level commas. A list with an empty argument, which the grammars reject, is not split.
    fn split_arguments<'t>(&self, list: &'t [Token]) -> Vec<&'t [Token]> {
        let commas = iter_top_level_indexes(list).filter(|&index| self.get_token_text(list.get(index)) == b",");
        let mut start = 0;
        let items = commas.chain([list.len()]).map(|end| &list[std::mem::replace(&mut start, end + 1)..end]);
        let items: Vec<_> = items.collect();
        if items.iter().all(|item| !item.is_empty()) {
            items
        } else {
            Vec::from_iter((!list.is_empty()).then_some(list))
        }
    }

    /// Returns the token count of a chain such as `a->b(c)[d].e(f)`, from `start` through its last call. Returns 0 for
    /// a declaration.
    fn measure_call_chain(&self, tokens: &[Token], start: usize) -> usize {
        let text = |index: usize| self.get_token_text(tokens.get(index));
        let skip_group = |index: usize| {
            if text(index) == b"{" { None } else { Some(index + 1 + tokens.get(index)?.close_distance?) }
        };
        let is_member_access =
            |index: usize| matches!(text(index), b"." | b"->") || (self.is_cpp && text(index) == b"::");
        let is_receiver = |end: &usize| text(start) == b"(" && (is_member_access(*end) || text(start + 1) == b"*");
        let head =
            if self.is_name(tokens.get(start)) { Some(start + 1) } else { skip_group(start).filter(is_receiver) };
        let Some(mut end) = head else { return 0 };
        let (first_list, mut call_end) = (end, start);
        while let Some(next) =
            skip_group(end).or((is_member_access(end) && self.is_name(tokens.get(end + 1))).then_some(end + 2))
        {
            call_end = if text(end) == b"(" { next } else { call_end };
            end = next;
        }
        let before = start.checked_sub(1).and_then(|index| tokens.get(index));
        let follows_type = self.is_name(before) || matches!(self.get_token_text(before), b"*" | b"&");
        let has_parameters = || {
            is_in_keyword_list(TYPE_KEYWORDS, text(first_list + 1))
                || (self.is_name(tokens.get(first_list + 1)) && self.is_name(tokens.get(first_list + 2)))
        };
        let is_declaration = is_in_keyword_list(TYPE_KEYWORDS, self.get_token_text(before))
            || (follows_type && (text(end) == b"{" || has_parameters()));
        if is_declaration { 0 } else { call_end - start }
    }

    /// Parses `chain`. If an argument is not an expression (a type, for example), masks the arguments and parses each
    /// separately.
    fn parse_call_chain(&mut self, chain: &[Token], depth: u32) -> Result<Option<Vec<NodeId>>, ParseError> {
        if chain.is_empty() {
            return Ok(None);
        }
        if let Some(nodes) = self.parse_in_context(chain, &[], EXPRESSIONS)? {
            return Ok(Some(nodes));
        }
        let lists = iter_top_level_indexes(chain)
            .filter_map(|open_index| Some(&chain[open_index + 1..open_index + chain[open_index].close_distance?]));
        let items: Vec<&[Token]> = lists.flat_map(|list| self.split_arguments(list)).collect();
        let spans: Vec<Span> = items.iter().map(|item| compute_covering_span(item)).collect();
        let first_new_id = self.fragments.tree.node_count();
        let Some(nodes) = self.parse_in_context(chain, &spans, EXPRESSIONS)? else { return Ok(None) };
        for id in first_new_id..self.fragments.tree.node_count() {
            let Ok(index) = spans.binary_search(&self.fragments.tree.node(id).span()) else { continue };
            let inside = self.parse_tokens(items[index], depth + 1)?;
            let sole_node =
                inside.first().filter(|sole_node| self.fragments.tree.node(**sole_node).span() == spans[index]);
            let argument = sole_node.copied().unwrap_or_else(|| {
                let wrapper = self.fragments.tree.add_leaf("preproc_arg", spans[index]);
                self.fragments.tree.set_children(wrapper, &inside);
                wrapper
            });
            self.fragments.tree.replace_node(id, argument);
        }
        Ok(Some(nodes))
    }
}
