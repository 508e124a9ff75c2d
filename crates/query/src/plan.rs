//! The validated representation of a query.

use ast_find_source::Diagnostic;

use crate::{Field, Kind, Value};

#[derive(Clone, Debug)]
pub struct Plan {
    pub query: Query,
    /// The source of each `pattern(...)`. Compiled later, because compilation requires a grammar.
    pub patterns: Vec<PatternText>,
    /// Warnings about input that was interpreted differently from how it was written.
    pub warnings: Vec<Diagnostic>,
    /// Likely causes to report if the search has no matches.
    pub hints: Vec<String>,
    /// The predicates in the query text that test what a name resolves to. A `target` predicate that is not listed
    /// here, as in a plan from [`Plan::from_query`], is not tested against the symbol.
    pub lookups: Vec<SymbolLookup>,
}

/// A predicate on `symbol`, `definition`, `extends` or `target`.
#[derive(Clone, Debug)]
pub struct SymbolLookup {
    pub kind: Kind,
    pub predicate: Predicate,
    /// The text before and after the predicate, within its selector and the `and` queries directly around it.
    pub surrounding_text: [String; 2],
}

#[derive(Clone, Debug)]
pub enum Query {
    Select(Kind, Vec<Predicate>),
    /// An index into [`Plan::patterns`], and predicates on the entire match.
    Pattern(usize, Vec<Predicate>),
    /// A conjunction. If any part is a selector, the first part is a selector and determines the match kind.
    And(Vec<Query>),
    Or(Vec<Query>),
    Not(Box<Query>),
    Inside(Box<Query>),
    Has(Box<Query>),
    File(Box<Query>),
    FileWhere(Vec<Predicate>),
    Test,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Predicate<Subject = Field> {
    pub field: Subject,
    /// Set for `!=`, the exact negation of `=`: also true when the field is absent.
    pub negated: bool,
    pub value: Value,
}

#[derive(Clone, Debug)]
pub struct PatternText {
    pub code: String,
    /// Predicates on metavariables. `field` is the variable name without the `$` prefix.
    pub constraints: Vec<Predicate<String>>,
}

impl Plan {
    /// Builds the plan for `pattern("CODE")`, or for an `or` of several patterns. `codes` are not quoted or escaped.
    pub fn from_patterns(codes: &[impl AsRef<str>]) -> Plan {
        let to_pattern_text = |code: &str| PatternText { code: code.to_owned(), constraints: Vec::new() };
        let patterns = codes.iter().map(|code| to_pattern_text(code.as_ref())).collect();
        let mut alternatives: Vec<_> = (0..codes.len()).map(|index| Query::Pattern(index, Vec::new())).collect();
        let query = if alternatives.len() == 1 { alternatives.remove(0) } else { Query::Or(alternatives) };
        Plan { patterns, ..Plan::from_query(query) }
    }

    /// Builds the plan for `query`, which must be a selector without patterns.
    pub fn from_query(query: Query) -> Plan {
        let (patterns, warnings, hints, lookups) = Default::default();
        Plan { query, patterns, warnings, hints, lookups }
    }

    /// Returns whether any subquery, including a negated subquery, selects nodes of `kind`.
    pub fn references_kind(&self, kind: Kind) -> bool {
        self.query.collect_subqueries().iter().any(|part| match part {
            Query::Select(selected, _) => *selected == kind,
            Query::Pattern(..) => kind == Kind::Pattern,
            _ => false,
        })
    }
}

impl Query {
    /// Returns the node kinds that the query can match. Empty if the query is only a filter.
    pub fn collect_kinds(&self) -> Vec<Kind> {
        match self {
            Query::Select(kind, _) => vec![*kind],
            Query::Pattern(..) => vec![Kind::Pattern],
            Query::And(parts) => parts[0].collect_kinds(),
            Query::Or(parts) if self.is_selector() => parts.iter().flat_map(Query::collect_kinds).collect(),
            _ => Vec::new(),
        }
    }

    /// Returns whether the query selects nodes, as opposed to only filtering another query's matches.
    pub fn is_selector(&self) -> bool {
        match self {
            Query::Select(..) | Query::Pattern(..) => true,
            Query::And(parts) => parts[0].is_selector(),
            Query::Or(parts) => parts.iter().all(Query::is_selector),
            _ => false,
        }
    }

    /// Returns the predicates of the query itself, without those of nested queries.
    pub fn predicates(&self) -> &[Predicate] {
        match self {
            Query::Select(_, predicates) | Query::Pattern(_, predicates) | Query::FileWhere(predicates) => predicates,
            _ => &[],
        }
    }

    pub fn children(&self) -> &[Query] {
        match self {
            Query::And(parts) | Query::Or(parts) => parts,
            Query::Not(inner) | Query::Inside(inner) | Query::Has(inner) | Query::File(inner) => {
                std::slice::from_ref(inner)
            }
            _ => &[],
        }
    }

    /// Returns `self` and all nested queries in pre-order.
    pub fn collect_subqueries(&self) -> Vec<&Query> {
        std::iter::once(self).chain(self.children().iter().flat_map(Query::collect_subqueries)).collect()
    }
}

impl std::fmt::Display for Plan {
    /// Writes one line per subquery, indented by nesting depth.
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let operator = |negated: bool| if negated { "!=" } else { "=" };
        let mut pending = vec![(&self.query, 0)];
        while let Some((query, depth)) = pending.pop() {
            let (name, predicates) = match query {
                Query::Select(kind, predicates) => (kind.name(), &predicates[..]),
                Query::Pattern(_, predicates) => ("pattern", &predicates[..]),
                Query::FileWhere(predicates) => ("file", &predicates[..]),
                Query::And(_) => ("and", &[][..]),
                Query::Or(_) => ("or", &[][..]),
                Query::Not(_) => ("not", &[][..]),
                Query::Inside(_) => ("inside", &[][..]),
                Query::Has(_) => ("has", &[][..]),
                Query::File(_) => ("file", &[][..]),
                Query::Test => ("test", &[][..]),
            };
            write!(formatter, "{:1$}{name}", "", 2 * depth)?;
            if let Query::Pattern(index, _) = query {
                write!(formatter, " {:?}", self.patterns[*index].code)?;
                for Predicate { field, negated, value } in &self.patterns[*index].constraints {
                    write!(formatter, " ${field}{}{value}", operator(*negated))?;
                }
            }
            for Predicate { field, negated, value } in predicates {
                write!(formatter, " {}{}{value}", field.name(), operator(*negated))?;
            }
            writeln!(formatter)?;
            pending.extend(query.children().iter().rev().map(|child| (child, depth + 1)));
        }
        Ok(())
    }
}
