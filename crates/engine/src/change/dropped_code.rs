//! Detects code that a template would drop: parts of a match that are neither selected by the query nor captured.

use ast_find_query::{Field, Kind, Plan, Predicate, Query};
use ast_find_rewrite::{Reason, Rewriter};
use ast_find_semantic::Call;
use ast_find_source::Span;
use ast_find_syntax::Mark;
use bstr::ByteSlice;

use crate::search::Match;

/// Maximum number of definitions on each side of a match that are checked for sharing its declaration.
const MAX_NAMES_PER_DECLARATION: usize = 64;

/// Returns the reason why rewriting `matched` would drop code. Returns `None` for a pattern match, because a pattern
/// states explicitly which code it matches.
pub(super) fn find_dropped_code(matched: &Match<'_, '_>, plan: &Plan, rewriter: &Rewriter) -> Option<Reason> {
    if matched.iter_pattern_matches().next().is_some() {
        return None;
    }
    let (facts, index, text) = (
        &matched.context.parsed_source.facts,
        matched.matched_node.index as usize,
        matched.context.file.source().text(),
    );
    let predicates_on = |fields: &'static [Field]| {
        collect_positive_predicates(&plan.query).filter(move |candidate| fields.contains(&candidate.field))
    };
    let dropped: Vec<&[u8]> = match matched.kind() {
        Kind::Ref => {
            let node = matched.tree()?.node(matched.matched_node.node);
            let selects_by_value =
                predicates_on(&[Field::Target, Field::Module, Field::Package, Field::Symbol, Field::Definition])
                    .next()
                    .is_some();
            return (selects_by_value && !rewriter.is_deletion() && node.has_mark(Mark::Shorthand, text))
                .then_some(Reason::Shorthand);
        }
        _ if rewriter.uses_variable("MATCH") => return None,
        Kind::Call if rewriter.uses_variable("ARGS") || rewriter.uses_variable("OBJECT") => {
            let call = &facts.calls[index];
            find_extra_call_syntax(call, facts.get_arguments(call), text)
                .filter(|code| !rewriter.contains_text(&code.to_str_lossy()))
                .collect()
        }
        Kind::Import if !rewriter.uses_variable("NAMES") && predicates_on(&[Field::Names]).next().is_some() => {
            let is_requested = |name: &str| {
                predicates_on(&[Field::Names]).any(|candidate| candidate.value.matches(name))
                    || rewriter.contains_text(name)
            };
            let others = facts.imports[index]
                .names
                .iter()
                .filter(|candidate| !is_requested(&candidate.name) && !is_requested(&candidate.local));
            others.map(|other| other.name.as_bytes()).collect()
        }
        Kind::Def if predicates_on(&[Field::Name]).next().is_some() => {
            let adjacent_defs = facts.defs.iter().skip(index.saturating_sub(MAX_NAMES_PER_DECLARATION));
            let same_declaration =
                adjacent_defs.take(2 * MAX_NAMES_PER_DECLARATION).filter(|def| def.span == matched.span());
            let is_requested = |name: &[u8]| {
                predicates_on(&[Field::Name]).any(|candidate| candidate.value.matches(&name.to_str_lossy()))
            };
            same_declaration.map(|def| def.name.slice(text)).filter(|name| !is_requested(name)).collect()
        }
        _ => return None,
    };
    dropped.first().map(|code| Reason::from_dropped_code(code))
}

/// Returns the non-negated predicates of `query` that apply to the matched node itself.
fn collect_positive_predicates(query: &Query) -> Box<dyn Iterator<Item = &Predicate> + '_> {
    match query {
        Query::Select(_, node_predicates) => Box::new(node_predicates.iter().filter(|predicate| !predicate.negated)),
        Query::And(parts) | Query::Or(parts) => Box::new(parts.iter().flat_map(collect_positive_predicates)),
        _ => Box::new(std::iter::empty()),
    }
}

/// Returns the parts of `call` other than its receiver, name and arguments: `?.`, type arguments, a template literal or
/// a class body.
fn find_extra_call_syntax<'t>(call: &Call, arguments: &[Span], text: &'t [u8]) -> impl Iterator<Item = &'t [u8]> {
    let between = |start: u32, end: u32| Span::new(start, end.max(start)).slice(text);
    let arguments_span =
        arguments.iter().copied().reduce(Span::cover).unwrap_or(Span::new(call.span.end, call.span.end));
    let operator = if call.object.is_empty() { &[] } else { between(call.object.end, call.name.start) };
    let head = if call.name.is_empty() { &[] } else { between(call.name.end, arguments_span.start) };
    let rest = if arguments.is_empty() { head } else { between(arguments_span.end, call.span.end) };
    let is_comment = |code: &[u8]| code.starts_with(b"/") || code.starts_with(b"#");
    let fragments = [
        Some(operator)
            .filter(|operator| operator.find_byteset("?&<").is_some() && operator.find_byteset("/#").is_none()),
        head.split(|byte| b"([{".contains(byte)).next().filter(|prefix| prefix.trim_ascii() != b"!"),
        Some(head).filter(|head| head.starts_with(b"[")),
        Some(b"`".as_slice()).filter(|_| head.is_empty() && arguments_span.slice(text).starts_with(b"`")),
        rest.split_once_str(")").map(|(_, after)| after).filter(|after| after.ends_with(b"}")),
    ];
    fragments.into_iter().flatten().map(<[u8]>::trim_ascii).filter(move |code| !code.is_empty() && !is_comment(code))
}
