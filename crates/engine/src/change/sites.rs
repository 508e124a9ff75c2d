//! The variables that a query binds for a template, and their values at each match.

use std::borrow::Cow;

use ast_find_pattern::collect_metavariable_names;
use ast_find_query::{Field, Kind, Plan, Query};
use ast_find_rewrite::{Rewriter, Site, Value};
use ast_find_semantic::Call;
use ast_find_source::Span;

use super::dropped_code::find_dropped_code;
use crate::search::Match;

/// Template variable for a call's argument list. Not included in output records.
const ARGS: &str = "ARGS";

/// The captures of one match that the template uses: `Ok` for a source span, `Err` for computed text.
pub(super) struct CaptureValues<'a>(Vec<(String, Result<Span, Cow<'a, str>>)>);

/// Returns the variable names that every match of `query` can bind, regardless of which alternative matched.
pub(super) fn collect_bound_names(plan: &Plan, query: &Query) -> Vec<String> {
    match query {
        Query::Select(kind, _) => {
            let fields = kind.iter_captured_fields().map(|field| field.name().to_uppercase());
            fields.chain((*kind == Kind::Call).then(|| ARGS.to_owned())).collect()
        }
        Query::Pattern(index, _) => {
            collect_metavariable_names(&plan.patterns[*index].code).into_iter().map(String::from).collect()
        }
        Query::And(parts) => {
            // The first part determines the match kind, and therefore the available fields.
            let has_pattern = |part: &&Query| part.collect_kinds().contains(&Kind::Pattern);
            let patterns = parts[1..].iter().filter(has_pattern);
            std::iter::once(&parts[0]).chain(patterns).flat_map(|part| collect_bound_names(plan, part)).collect()
        }
        Query::Or(parts) => {
            let names_by_part: Vec<_> = parts.iter().map(|part| collect_bound_names(plan, part)).collect();
            names_by_part[0]
                .iter()
                .filter(|name| names_by_part.iter().all(|names| names.contains(name)))
                .cloned()
                .collect()
        }
        _ => Vec::new(),
    }
}

/// Returns the span from the first argument to the last. Extends the span to the parentheses if a comment precedes or
/// follows the arguments, or if a line break does and `is_parenthesized` (the template contains `($ARGS)`) is set.
fn compute_arguments_span(call: &Call, arguments: &[Span], text: &[u8], is_parenthesized: bool) -> Span {
    let arguments_span = arguments.iter().copied().reduce(Span::cover);
    let close = call.span.end - 1;
    let head = Span::new(
        call.name.end.max(call.span.start),
        arguments_span.map_or(close, |arguments_span| arguments_span.start).max(call.name.end),
    );
    let open = head
        .slice(text)
        .iter()
        .position(|&byte| byte == b'(')
        .filter(|_| text[close as usize] == b')' && !call.name.is_empty());
    let inner_span = open
        .map(|open| Span::new(head.start + open as u32 + 1, close))
        .filter(|inner_span| arguments_span.is_none_or(|arguments_span| inner_span.contains(arguments_span)));
    let has_extra_text = |inner_span: &Span| {
        let margins = arguments_span.map_or([*inner_span; 2], |arguments_span| {
            [Span::new(inner_span.start, arguments_span.start), Span::new(arguments_span.end, inner_span.end)]
        });
        let is_kept = |&byte: &u8| !byte.is_ascii_whitespace() && byte != b',' || is_parenthesized && byte == b'\n';
        margins.iter().flat_map(|margin| margin.slice(text)).any(is_kept)
    };
    inner_span.filter(has_extra_text).or(arguments_span).unwrap_or_default()
}

/// Returns whether `matched` is a call, and the template is that call's callee with `($ARGS)`.
fn restates_call(matched: &Match<'_, '_>, rewriter: &Rewriter) -> bool {
    if matched.kind() != Kind::Call {
        return false;
    }
    let call = &matched.context.parsed_source.facts.calls[matched.matched_node.index as usize];
    let slice = |start: u32, end: u32| Span::new(start, end.max(start)).slice(matched.context.file.source().text());
    let mut qualifiers = vec![slice(call.span.start, call.name.start).to_vec()];
    if !call.object.is_empty() && call.object.start == call.span.start {
        qualifiers.push([b"$OBJECT", slice(call.object.end, call.name.start)].concat());
    }
    let is_template = |qualifier: &[u8], name: &[u8]| {
        [&b"($ARGS)"[..], b"($$$ARGS)"]
            .iter()
            .any(|arguments| rewriter.is_exactly(&[qualifier, name, arguments].concat()))
    };
    let names = [slice(call.name.start, call.name.end), b"$CALLEE", b"$PROP"];
    !call.name.is_empty() && qualifiers.iter().any(|qualifier| names.iter().any(|name| is_template(qualifier, name)))
}

impl<'a> CaptureValues<'a> {
    pub fn from_match(matched: &Match<'a, '_>, rewriter: &Rewriter) -> CaptureValues<'a> {
        let (facts, index, kind) =
            (&matched.context.parsed_source.facts, matched.matched_node.index as usize, matched.kind());
        let value = |field: Field| {
            let span = match (kind, field) {
                (Kind::Call, Field::Callee | Field::Prop) => facts.calls[index].name,
                (Kind::Call, Field::Object) => facts.calls[index].object,
                (Kind::Def, Field::Name) => facts.defs[index].name,
                (Kind::Import, Field::Names) => {
                    // Joining only the imported names would drop any alias.
                    let names = &facts.imports[index].names;
                    let is_unaliased =
                        !names.is_empty() && names.iter().all(|name| name.local.is_empty() || name.local == name.name);
                    let names: Vec<_> = names.iter().map(|name| &name.name[..]).collect();
                    return is_unaliased.then(|| Err(names.join(", ").into()));
                }
                _ => return matched.compute_field(field).map(Err),
            };
            matched.compute_field(field).map(|_| Ok(span))
        };
        let fields = kind.iter_captured_fields().map(|field| (field.name().to_uppercase(), field));
        let used = fields.filter(|(name, _)| rewriter.uses_variable(name));
        let mut values: Vec<_> = used.filter_map(|(name, field)| Some((name, value(field)?))).collect();
        if kind == Kind::Call && rewriter.uses_variable(ARGS) {
            let (call, text) = (&facts.calls[index], matched.context.file.source().text());
            let is_parenthesized = rewriter.contains_text("($ARGS)") || rewriter.contains_text("($$$ARGS)");
            values.push((
                ARGS.to_owned(),
                Ok(compute_arguments_span(call, facts.get_arguments(call), text, is_parenthesized)),
            ));
        }
        CaptureValues(values)
    }

    pub fn build_site<'t>(&'t self, matched: &Match<'t, '_>, plan: &Plan, rewriter: &Rewriter) -> Site<'t> {
        let variables = matched.collect_variables().into_iter().map(|(name, span)| (name, Value::Code(span)));
        let fields = self.0.iter().map(|(name, value)| {
            let code = if name == ARGS { Value::List } else { Value::Code };
            (&name[..], value.as_ref().map_or_else(|text| Value::Text(text), |span| code(*span)))
        });
        let is_identity = restates_call(matched, rewriter);
        Site {
            span: matched.span(),
            captures: variables.chain(fields).collect(),
            pattern: matched.iter_pattern_matches().next(),
            is_identity,
            rejection: if is_identity { None } else { find_dropped_code(matched, plan, rewriter) },
        }
    }
}
