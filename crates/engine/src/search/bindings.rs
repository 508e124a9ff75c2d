//! Resolves the name of a matched node across the project.

use ast_find_query::{Field, Kind, Predicate};
use ast_find_resolve::{Binding, Definition, Resolution, Resolver};
use ast_find_source::Span;

use super::lookups::Lookup;
use super::request::ResolverFile;
use super::searched_file::{EvalContext, MatchedNode};

impl<'a> EvalContext<'a, '_> {
    /// Returns the text of the name of a call, reference or definition, and its offset.
    fn get_name(&self, matched_node: &MatchedNode) -> (&[u8], u32) {
        let (facts, index) = (&self.parsed_source.facts, matched_node.index as usize);
        let span = match matched_node.kind {
            Kind::Call => facts.calls[index].name,
            Kind::Def => facts.defs[index].name,
            Kind::Ref => matched_node.span,
            _ => Span::default(),
        };
        (span.slice(self.file.source().text()), span.start)
    }

    fn resolve_name(&self, matched_node: &MatchedNode) -> Option<(&'a Resolver, Binding)> {
        let (name, offset) = self.get_name(matched_node);
        if name.is_empty() {
            return None;
        }
        let ResolverFile { resolver, index } = self.load_resolver_file(offset)?;
        let binding = match matched_node.kind {
            Kind::Def => resolver.resolve_declaration(*index, offset),
            _ => resolver.resolve_use(*index, offset),
        };
        Some((resolver, binding))
    }

    pub fn compute_symbol(&self, matched_node: &MatchedNode) -> Option<String> {
        let (resolver, binding) = self.resolve_name(matched_node)?;
        resolver.format_symbol(&binding)
    }

    pub fn classify_name(&self, matched_node: &MatchedNode) -> Resolution {
        self.resolve_name(matched_node)
            .map_or(Resolution::Unknown, |(resolver, binding)| resolver.classify_binding(&binding))
    }

    /// In a notebook, the line counts within its cell.
    fn find_definition(&self, matched_node: &MatchedNode) -> Option<Definition<'a>> {
        let ((resolver, binding), document) = (self.resolve_name(matched_node)?, &self.file.document);
        let mut definition = resolver.find_definition(&binding)?;
        if document.notebook().is_some() && definition.path == document.absolute_path() {
            definition.line = document.to_reported_line(definition.line).1;
        }
        Some(definition)
    }

    pub fn format_definition(&self, matched_node: &MatchedNode) -> Option<String> {
        let Definition { path, line, .. } = self.find_definition(matched_node)?;
        Some(format!("{}:{line}", self.file.spell_path(path).display()))
    }

    pub fn collect_supertypes(&self, matched_node: &MatchedNode) -> Vec<String> {
        self.resolve_name(matched_node)
            .map(|(resolver, binding)| resolver.collect_supertypes(&binding))
            .unwrap_or_default()
    }

    /// Returns whether the field of `lookup` has the value of its predicate. Resolves only a name that can have it.
    pub(super) fn matches_lookup(&self, matched_node: &MatchedNode, lookup: &Lookup) -> bool {
        let (Predicate { field, value, .. }, language) = (&lookup.source.predicate, self.parsed_source.language);
        let (name, offset) = self.get_name(matched_node);
        if *field != Field::Extends && lookup.get_name_needles(language).is_some_and(|needles| !needles.is_in(name)) {
            return false;
        }
        let is_match = match field {
            Field::Target => return self.compute_symbol(matched_node).is_some_and(|symbol| value.matches(&symbol)),
            Field::Definition if value.as_exact().is_some() => {
                self.find_definition(matched_node).is_some_and(|definition| lookup.is_located_at(definition))
            }
            _ => self.matches_on_demand_field(matched_node, *field, value),
        };
        if !is_match {
            if language.modules.resolver.is_none() {
                lookup.record_unsupported_language(language);
            }
            if lookup.is_reported_name(name) && self.classify_name(matched_node) == Resolution::Unknown {
                lookup.record_unresolved_use(self.file.document.path(), offset);
            }
        }
        is_match
    }
}
