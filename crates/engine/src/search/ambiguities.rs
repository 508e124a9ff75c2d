//! Reports the ambiguous syntax that affects a search for a name. A search without a name, such as `call()`, would
//! report most files, so it reports none.

use ast_find_packages::Origin;
use ast_find_query::Kind;
use ast_find_semantic::{Ambiguity, AmbiguousFact, find_ambiguities};
use ast_find_source::{Code, Diagnostic, Span};

use super::searched_file::{EvalContext, MatchedNode};

impl EvalContext<'_, '_> {
    /// Returns a warning for the first ambiguity that may hide a match, or that concerns one of `matched_nodes`.
    pub(super) fn find_ambiguity_warning(&self, matched_nodes: &[MatchedNode]) -> Option<Diagnostic> {
        let (predicates, facts, source) =
            (&self.file.compiled.name_predicates, &self.parsed_source.facts, self.file.source());
        if predicates.is_empty() {
            return None;
        }
        let is_selected = |fact, name: Span| {
            let text = source.slice_lossy(name);
            let mut values = predicates.iter().filter(|(other, _)| *other == fact).map(|(_, it)| &it.value);
            if fact != AmbiguousFact::Module {
                return values.any(|value| value.matches(&text));
            }
            let is_member = |target: &str| target.strip_prefix(&*text).is_some_and(|rest| rest.starts_with('.'));
            // The resolver reads the name of a package in the project.
            values.any(|value| value.matches(&text) || value.as_exact().is_some_and(is_member))
                && self.resolve_provenance(&text).is_none_or(|found| found.origin == Origin::External)
        };
        let ambiguities = find_ambiguities(self.parsed_source.language, facts, source.text(), &is_selected);
        let matched_names = std::cell::LazyCell::new(|| {
            let nodes = matched_nodes.iter().filter(|node| node.source_index == self.source_index);
            let names = nodes.filter_map(|node| match node.kind {
                Kind::Call => Some(facts.calls[node.index as usize].name),
                Kind::Def => Some(facts.defs[node.index as usize].name),
                _ => None,
            });
            names.collect::<rustc_hash::FxHashSet<_>>()
        });
        let Ambiguity { name, hides_matches, description, .. } =
            ambiguities.into_iter().find(|it| it.hides_matches || matched_names.contains(&it.name))?;
        let (line, text) = (source.lines().find_line(name.start), source.slice_lossy(name));
        let warning = Diagnostic::warning(Code::AmbiguousSyntax, format!("line {line}: `{text}` {description}"));
        Some(warning.with_hides_matches(hides_matches).with_path(self.file.document.path()).with_span(name))
    }
}
