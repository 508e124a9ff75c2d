//! Classifies code as test code, by the conventions in the language table.

use std::borrow::Cow;
use std::sync::{LazyLock, OnceLock};

use ast_find_grammars::LANGUAGES;
use ast_find_project::{Document, ParsedSource};
use ast_find_query::Kind;
use ast_find_source::{Source, Span};
use ast_find_syntax::compile_byte_regex;
use regex::bytes::Regex;

use super::searched_file::{EvalContext, MatchedNode};

/// Indexed by `Language::find_index`.
static CONVENTIONS: LazyLock<Vec<Conventions>> = LazyLock::new(|| {
    let tests = LANGUAGES.iter().map(|language| &language.tests);
    let regexes = tests.map(|tests| [tests.paths, tests.decorators, tests.prologue].map(LazyRegex::new));
    regexes.map(|[paths, decorators, prologue]| Conventions { paths, decorators, prologue }).collect()
});

struct Conventions {
    paths: LazyRegex,
    decorators: LazyRegex,
    prologue: LazyRegex,
}

/// A regex that is compiled on first use. An empty `source` matches nothing.
struct LazyRegex {
    source: &'static str,
    compiled: OnceLock<Regex>,
}

impl LazyRegex {
    fn new(source: &'static str) -> LazyRegex {
        LazyRegex { source, compiled: OnceLock::new() }
    }

    fn is_match(&self, text: &[u8]) -> bool {
        !self.source.is_empty() && self.compiled.get_or_init(|| compile_byte_regex(self.source)).is_match(text)
    }
}

/// Returns the decorator without sigils: `app.route("/")` for `@app.route("/")`, and `test` for `#[test]`.
pub(super) fn strip_decorator_sigils(source: &Source, span: Span) -> Cow<'_, str> {
    let (open, close) = match span.slice(source.text()) {
        [b'#', b'[', .., b']'] => (2, 1),
        [b'@', ..] => (1, 0),
        _ => (0, 0),
    };
    source.slice_lossy(Span::new(span.start + open, span.end - close))
}

/// Returns, for each index in `defs`, whether that definition is test code. `None` is the top level of the file.
pub(crate) fn classify_test_defs(document: &Document, parsed_source: &ParsedSource, defs: &[Option<u32>]) -> Vec<bool> {
    let (conventions, source) = (&CONVENTIONS[parsed_source.language.find_index()], document.source());
    if conventions.paths.is_match(document.convention_path()) || conventions.prologue.is_match(source.text()) {
        return vec![true; defs.len()];
    }
    let mut is_test: Vec<bool> = Vec::with_capacity(parsed_source.facts.defs.len());
    for def in &parsed_source.facts.defs {
        let is_test_decorator =
            |&span: &Span| conventions.decorators.is_match(strip_decorator_sigils(source, span).as_bytes());
        let is_marked = def.decorators.iter().any(is_test_decorator)
            || conventions.prologue.is_match(&source.text()[def.signature_end as usize..def.span.end as usize]);
        is_test.push(is_marked || def.parent.is_some_and(|parent| is_test[parent as usize]));
    }
    defs.iter().map(|def| def.is_some_and(|def| is_test[def as usize])).collect()
}

impl EvalContext<'_, '_> {
    /// Returns, for each of the sorted `matched_nodes`, whether the node is in test code.
    pub fn classify_test_code(&self, matched_nodes: &[MatchedNode]) -> Vec<bool> {
        let spans = matched_nodes.iter().map(|matched_node| matched_node.span);
        let select_def = |(matched_node, enclosing_def): (&MatchedNode, Option<u32>)| {
            if matched_node.kind == Kind::Def { Some(matched_node.index) } else { enclosing_def }
        };
        let enclosing_defs = self.parsed_source.facts.find_enclosing_defs(spans);
        let defs: Vec<_> = matched_nodes.iter().zip(enclosing_defs).map(select_def).collect();
        classify_test_defs(&self.file.document, self.parsed_source, &defs)
    }
}
