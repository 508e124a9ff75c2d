//! Semantic analysis: converts a parsed `Term` to a `Plan` and rejects invalid queries.

use std::ops::Range;

use ast_find_source::{Code, Diagnostic};

use crate::error::build_query_error;
use crate::parse::{Argument, Comparison, Literal, Term, build_not_a_query_error, parse_query, unescape_literal};
use crate::{
    Field, Kind, MAX_QUERY_BYTES, PatternText, Plan, Predicate, Query, SymbolLookup, Value, find_closest_match,
};

const OPERATORS: [&str; 7] = ["and", "or", "not", "inside", "has", "file", "test"];

impl Plan {
    /// Parses and validates the query `text`.
    pub fn parse(text: &str) -> Result<Plan, Diagnostic> {
        if text.len() > MAX_QUERY_BYTES {
            let message = format!("the query length exceeds the limit of {MAX_QUERY_BYTES} bytes");
            return Err(build_query_error(text, &text[..0], message, "split the query into several searches"));
        }
        check_query(text, &parse_query(text)?)
    }
}

type CheckResult<T> = Result<T, Diagnostic>;

struct Checker<'q> {
    text: &'q str,
    patterns: Vec<PatternText>,
    warnings: Vec<Diagnostic>,
    hints: Vec<String>,
    lookups: Vec<SymbolLookup>,
    /// The range in `text` of the current term, or of the outermost `and` that has only `and` terms down to it.
    conjunction_range: Range<usize>,
}

fn check_query(text: &str, term: &Term<'_>) -> CheckResult<Plan> {
    let (patterns, warnings, hints, lookups, conjunction_range) = Default::default();
    let mut checker = Checker { text, patterns, warnings, hints, lookups, conjunction_range };
    let query = checker.check_selector(term)?;
    let Checker { patterns, warnings, hints, lookups, .. } = checker;
    Ok(Plan { patterns, warnings, hints, lookups, ..Plan::from_query(query) })
}

impl Checker<'_> {
    fn report_error<T>(&self, span: &str, message: impl Into<String>, help: impl Into<String>) -> CheckResult<T> {
        Err(build_query_error(self.text, span, message, help))
    }

    fn check_selector(&mut self, term: &Term<'_>) -> CheckResult<Query> {
        let query = self.check_term(term)?;
        if query.is_selector() {
            return Ok(query);
        }
        let help = format!("add a selector, as in and(call(), {})", abbreviate_term(term));
        self.report_error(term.source_text, format!("`{}` is a filter, and the query has no selector", term.name), help)
    }

    /// Returns the range of `slice`, which must be a part of `self.text`.
    fn locate_slice(&self, slice: &str) -> Range<usize> {
        let start = slice.as_ptr().addr() - self.text.as_ptr().addr();
        start..start + slice.len()
    }

    fn check_term(&mut self, term: &Term<'_>) -> CheckResult<Query> {
        self.check_conjunct(term, self.locate_slice(term.source_text))
    }

    fn check_conjunct(&mut self, term: &Term<'_>, conjunction_range: Range<usize>) -> CheckResult<Query> {
        self.conjunction_range = conjunction_range;
        Ok(match term.name {
            "and" => self.check_conjunction(term)?,
            "or" => Query::Or(
                self.collect_subterms(term)?
                    .into_iter()
                    .map(|part| self.check_term(part))
                    .collect::<CheckResult<_>>()?,
            ),
            "not" => Query::Not(Box::new(self.check_term(self.get_single_subterm(term)?)?)),
            "inside" => Query::Inside(Box::new(self.check_selector(self.get_single_subterm(term)?)?)),
            "has" => Query::Has(Box::new(self.check_selector(self.get_single_subterm(term)?)?)),
            "file" => self.check_file(term)?,
            "test" if term.arguments.is_empty() => Query::Test,
            "test" => {
                return self.report_error(term.source_text, "`test` takes no arguments", "write and(QUERY, test())");
            }
            "pattern" => self.check_pattern(term)?,
            name => match Kind::ALL.into_iter().find(|kind| kind.name() == name) {
                Some(kind) => Query::Select(kind, self.check_predicates(term.name, Some(kind), &term.arguments)?),
                None => return Err(self.build_unknown_query_error(term)),
            },
        })
    }

    fn build_unknown_query_error(&self, term: &Term<'_>) -> Diagnostic {
        let names = || Kind::ALL.map(Kind::name).into_iter().chain(OPERATORS);
        let help = if Kind::Def.get_allowed_values(Field::Form).is_some_and(|forms| forms.contains(&term.name)) {
            format!("write def(form=\"{}\")", term.name)
        } else if let Some(name) = find_closest_match(term.name, names()) {
            format!("did you mean `{name}`?")
        } else if term.source_text == self.text.trim() && !term.source_text.contains('=') {
            return build_not_a_query_error(self.text);
        } else {
            format!("valid queries: {}", names().collect::<Vec<_>>().join(", "))
        };
        build_query_error(self.text, term.name, format!("unknown query `{}`", term.name), help)
    }

    fn collect_subterms<'t, 'q>(&self, term: &'t Term<'q>) -> CheckResult<Vec<&'t Term<'q>>> {
        let help = format!("write {}(call(callee=\"name\"))", term.name);
        let as_term = |argument: &'t Argument<'q>| match argument {
            Argument::Term(inner) => Ok(inner),
            other => self.report_error(
                locate_argument(other),
                format!("the arguments of `{}` must be queries", term.name),
                &help,
            ),
        };
        if term.arguments.is_empty() {
            return self.report_error(term.source_text, format!("`{}` requires a query argument", term.name), help);
        }
        term.arguments.iter().map(as_term).collect()
    }

    fn get_single_subterm<'t, 'q>(&self, term: &'t Term<'q>) -> CheckResult<&'t Term<'q>> {
        let terms = self.collect_subterms(term)?;
        let Some(extra) = terms.get(1) else { return Ok(terms[0]) };
        let help = format!("write {0}(or(A, B)) or {0}(and(A, B))", term.name);
        self.report_error(extra.source_text, format!("`{}` takes 1 query, got {}", term.name, terms.len()), help)
    }

    fn check_conjunction(&mut self, term: &Term<'_>) -> CheckResult<Query> {
        let (mut parts, range) = (Vec::new(), self.conjunction_range.clone());
        for part in self.collect_subterms(term)? {
            parts.push((self.check_conjunct(part, range.clone())?, part));
        }
        // Sort calls, imports and definitions first: the first part sets the record kind, and they have the most
        // fields.
        parts.sort_by_key(|(query, _)| query.collect_kinds().into_iter().max().map_or(u8::MAX, |kind| kind as u8));
        let precedes = |a: &Term<'_>, b: &Term<'_>| a.source_text.as_ptr() < b.source_text.as_ptr();
        let (primary, primary_term) = &parts[0];
        for (query, part) in &parts[1..] {
            let (tested, negated) = if let Query::Not(inner) = query { (&**inner, true) } else { (query, false) };
            let (primary_kinds, tested_kinds) = (primary.collect_kinds(), tested.collect_kinds());
            if primary_kinds.is_empty()
                || tested_kinds.is_empty()
                || primary_kinds.iter().any(|a| tested_kinds.iter().any(|&b| a.is_compatible_with(b)))
            {
                continue;
            }
            let (a, b) = (primary_kinds[0].name(), tested_kinds[0].name());
            let message = format!("`and` tests one node, and no node is both `{a}` and `{b}`");
            let (conflicting_term, help) = if negated {
                (part, format!("write not(file({b}(...))), not(inside({b}(...))) or not(has({b}(...)))"))
            } else {
                let later = if precedes(primary_term, part) { part } else { primary_term };
                let text = abbreviate_term(later);
                (later, format!("write file({text}) for the same file, or inside(...) or has(...) for nesting"))
            };
            return self.report_error(conflicting_term.source_text, message, help);
        }
        Ok(Query::And(parts.into_iter().map(|(query, _)| query).collect()))
    }

    fn check_file(&mut self, term: &Term<'_>) -> CheckResult<Query> {
        if let Some(Argument::Predicate(_)) = term.arguments.first() {
            return Ok(Query::FileWhere(self.check_predicates("file", None, &term.arguments)?));
        }
        let inner = self.get_single_subterm(term)?;
        if inner.name == "not" {
            return self.report_error(
                inner.source_text,
                "the argument of `file` must be a selector, got `not`",
                "write not(file(...))",
            );
        }
        Ok(Query::File(Box::new(self.check_selector(inner)?)))
    }

    fn check_pattern(&mut self, term: &Term<'_>) -> CheckResult<Query> {
        let (code, rest) = match term.arguments.split_first() {
            Some((Argument::Literal(Literal { body, flags: None, .. }), rest)) => (unescape_literal(body, true), rest),
            first => {
                let span = first.map_or(term.source_text, |(argument, _)| locate_argument(argument));
                let help = "write pattern(\"console.log($A)\"); for a regex, use text=/.../";
                return self.report_error(span, "the first argument of `pattern` must be quoted code", help);
            }
        };
        let (mut constraints, mut predicates) = (Vec::new(), Vec::new());
        for argument in rest {
            match argument {
                Argument::Predicate(comparison) if comparison.field.starts_with('$') => {
                    let field = comparison.field.trim_start_matches('$').to_owned();
                    let tokens = || code.split(|c: char| !ast_find_source::is_identifier_char(c));
                    if !tokens().any(|token| token.starts_with('$') && token.trim_start_matches('$') == field) {
                        let message = format!("the pattern has no variable `{}`", comparison.field);
                        return self.report_error(
                            comparison.field,
                            message,
                            "use a variable that occurs in the pattern",
                        );
                    }
                    let value = self.check_value(&comparison.value, Field::Text)?;
                    constraints.push(Predicate { field, negated: comparison.negated, value });
                }
                _ => predicates.extend(self.check_predicates(
                    "pattern",
                    Some(Kind::Pattern),
                    std::slice::from_ref(argument),
                )?),
            }
        }
        self.patterns.push(PatternText { code, constraints });
        Ok(Query::Pattern(self.patterns.len() - 1, predicates))
    }

    /// Checks each of `arguments` as a predicate of the query `owner`. `kind` is `None` for `file(...)` predicates.
    fn check_predicates(
        &mut self,
        owner: &str,
        kind: Option<Kind>,
        arguments: &[Argument<'_>],
    ) -> CheckResult<Vec<Predicate>> {
        let fields = kind.map_or(&[Field::Path, Field::Text][..], Kind::fields);
        let check_argument = |argument: &Argument<'_>| match argument {
            Argument::Predicate(comparison) => self.check_predicate(owner, kind, fields, comparison),
            Argument::Literal(literal) => {
                let help = format!("write {owner}({}={})", fields[0].name(), literal.source_text);
                self.report_error(
                    literal.source_text,
                    format!("missing field name before {}", literal.source_text),
                    help,
                )
            }
            Argument::Term(inner) => {
                let filter = if OPERATORS.contains(&inner.name) {
                    abbreviate_term(inner)
                } else {
                    format!("has({})", abbreviate_term(inner))
                };
                self.report_error(
                    inner.source_text,
                    format!("the arguments of `{owner}` must be predicates"),
                    format!("write and({owner}(...), {filter})"),
                )
            }
        };
        arguments.iter().map(check_argument).collect()
    }

    fn check_predicate(
        &mut self,
        owner: &str,
        kind: Option<Kind>,
        fields: &[Field],
        comparison: &Comparison<'_>,
    ) -> CheckResult<Predicate> {
        let Some(field) = fields.iter().copied().find(|field| field.matches_name(comparison.field)) else {
            return self.report_error(
                comparison.field,
                format!("`{owner}` has no field `{}`", comparison.field),
                suggest_field(owner, fields, comparison.field),
            );
        };
        let value = self.check_value(&comparison.value, field)?;
        if let Some(values) = kind.and_then(|kind| kind.get_allowed_values(field))
            && !values.iter().any(|candidate| value.matches(candidate))
        {
            let help = format!("`{}` is one of {}", field.name(), values.join(", "));
            return self.report_error(
                comparison.value.source_text,
                format!("invalid value for field `{}` of `{owner}`", field.name()),
                help,
            );
        }
        let predicate = Predicate { field, negated: comparison.negated, value };
        if let (Some(kind), Field::Symbol | Field::Definition | Field::Extends | Field::Target) = (kind, field) {
            let before = self.conjunction_range.start..self.locate_slice(comparison.field).start;
            let after = self.locate_slice(comparison.value.source_text).end..self.conjunction_range.end;
            let surrounding_text = [before, after].map(|range| self.text[range].to_owned());
            self.lookups.push(SymbolLookup { kind, predicate: predicate.clone(), surrounding_text });
        }
        Ok(predicate)
    }

    fn check_value(&mut self, literal: &Literal<'_>, field: Field) -> CheckResult<Value> {
        let Literal { source_text, body, flags } = *literal;
        let Some(flags) = flags else {
            if [".*", ".+", "|", "^", "\\."].iter().any(|token| body.contains(token)) || body.starts_with('/') {
                let regex = body.trim_matches('/');
                self.hints.push(format!("{source_text} is exact text; as a regex it is /{regex}/"));
            } else if matches!(field, Field::Text | Field::Path) {
                self.hints.push(format!(
                    "{}={source_text} must equal the whole text; a /regex/ matches a part",
                    field.name()
                ));
            }
            return Ok(Value::from_exact(unescape_literal(body, false)));
        };
        let flags = if field == Field::Text && !flags.contains('s') { format!("{flags}s") } else { flags.to_owned() };
        let unescaped = body.replace("\\\\", "\\");
        match Value::from_regex(body, &flags) {
            Ok(value) => {
                if unescaped != body {
                    self.hints
                        .push(format!("in {source_text}, `\\\\` matches a backslash; did you mean /{unescaped}/?"));
                } else if field == Field::Callee && !value.is_qualified_name() && body.contains('.') {
                    self.hints.push("`callee` is the last segment; to match a qualified name, use `\\.`".into());
                }
                Ok(value)
            }
            Err(reason) => {
                let Ok(value) = Value::from_regex(&unescaped, &flags) else {
                    let help = "escape punctuation with a backslash, as in \\( and \\/, or give exact text in quotes";
                    return self.report_error(source_text, format!("invalid regex: {reason}"), help);
                };
                let message = format!("{source_text} is invalid with its doubled backslashes; parsed as /{unescaped}/");
                self.warnings.push(Diagnostic::warning(Code::DoubledBackslashes, message));
                Ok(value)
            }
        }
    }
}

fn suggest_field(owner: &str, fields: &[Field], field_name: &str) -> String {
    let names: Vec<_> = fields.iter().map(|field| field.name()).collect();
    let field_list = format!("`{owner}` has {}", names.join(", "));
    let has_field = |kind: &Kind| kind.fields().iter().any(|field| field.matches_name(field_name));
    if matches!(field_name, "path" | "file") && owner != "file" {
        format!("write and({owner}(...), file(path=...))")
    } else if let Some(kind) = Kind::ALL.into_iter().find(has_field) {
        format!("`{field_name}` is a field of `{}`; did you mean `{}`? {field_list}", kind.name(), names[0])
    } else if let Some(name) = find_closest_match(field_name, names.iter().copied()) {
        format!("did you mean `{name}`? {field_list}")
    } else {
        field_list
    }
}

fn locate_argument<'q>(argument: &Argument<'q>) -> &'q str {
    match argument {
        Argument::Term(term) => term.source_text,
        Argument::Predicate(comparison) => comparison.field,
        Argument::Literal(literal) => literal.source_text,
    }
}

fn abbreviate_term(term: &Term<'_>) -> String {
    if term.source_text.len() <= 60 { term.source_text.to_owned() } else { format!("{}(...)", term.name) }
}
