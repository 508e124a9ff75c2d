//! Computes the field values of a match, for both predicates and captures.

use std::borrow::Cow;

use ast_find_packages::Provenance;
use ast_find_query::{Field, Kind, Predicate, Value};
use ast_find_semantic::{Call, Facts, Resolution, ResolvedPath, Root};
use ast_find_source::Span;
use bstr::ByteSlice;

use super::lookups::Lookup;
use super::searched_file::{EvalContext, MatchedNode};
use super::test_code::strip_decorator_sigils;

/// A longer receiver is an expression rather than a qualified name, and only its suffix is examined.
const MAX_RECEIVER_BYTES: u32 = 512;

impl<'a> EvalContext<'a, '_> {
    fn get_span_text(&self, span: Span) -> Option<Cow<'a, str>> {
        (!span.is_empty()).then(|| self.file.source().slice_lossy(span))
    }

    /// Returns the root of a call's or reference's qualified path, and the end offset of its name.
    pub fn get_path_root(&self, matched_node: &MatchedNode) -> Option<(Root, u32)> {
        let (facts, index) = (&self.parsed_source.facts, matched_node.index as usize);
        match matched_node.kind {
            Kind::Call => Some((facts.calls[index].root, facts.calls[index].name.end)),
            Kind::Ref => Some((facts.refs[index].root, matched_node.span.end)),
            _ => None,
        }
    }

    pub fn resolve_target(&self, matched_node: &MatchedNode) -> Option<ResolvedPath<'a>> {
        let (facts, language) = (&self.parsed_source.facts, self.parsed_source.language);
        let (root, end) = self.get_path_root(matched_node)?;
        let resolved = facts.resolve_path(language, self.file.source(), root, end)?;
        if root.resolution != Resolution::Unbound {
            return Some(resolved);
        }
        let mut prefixes = self.file.compiled.exact_targets.iter().filter_map(|target| {
            Some((target, target.strip_suffix(&*resolved.target)?.strip_suffix(language.names.separator)?))
        });
        let wildcard_resolution = prefixes.find_map(|(target, prefix)| {
            if resolved.target.starts_with(char::is_uppercase) && facts.may_import_package(language, prefix) {
                let (target, module) = (Cow::Owned(target.clone()), Some(Cow::Owned(prefix.to_owned())));
                return Some(ResolvedPath { target, module, is_inferred: true });
            }
            let (_, module) = facts
                .iter_wildcard_imports()
                .chain(language.modules.prelude.map(|module| (module, module)))
                .find(|(wildcard_prefix, _)| *wildcard_prefix == prefix)?;
            Some(ResolvedPath {
                target: Cow::Owned(target.clone()),
                module: Some(Cow::Borrowed(module)),
                is_inferred: false,
            })
        });
        Some(wildcard_resolution.unwrap_or(resolved))
    }

    /// Returns the result of [`EvalContext::resolve_target`], then the resolution under each alternative import.
    fn resolve_all_targets(&self, matched_node: &MatchedNode) -> impl Iterator<Item = ResolvedPath<'a>> {
        let (facts, language, source) = (&self.parsed_source.facts, self.parsed_source.language, self.file.source());
        let alternatives = self.get_path_root(matched_node).into_iter().flat_map(move |(root, end)| {
            facts
                .iter_alternative_roots(root)
                .filter_map(move |alternative| facts.resolve_path(language, source, alternative, end))
        });
        self.resolve_target(matched_node).into_iter().chain(alternatives)
    }

    pub fn resolve_provenance(&self, module: &str) -> Option<Provenance> {
        Some(self.load_import_resolver()?.resolve(module))
    }

    /// Returns whether `value` matches `target`, with or without the optional module prefix. An exact `value` is also
    /// compared with the absolute name of a relative `target`.
    fn matches_target(&self, target: &str, value: &Value) -> bool {
        let prefix = self.parsed_source.language.modules.optional_module_prefix;
        let absolute_name =
            || target.starts_with('.').then(|| self.load_import_resolver()?.qualify_relative_name(target)).flatten();
        value.matches(target)
            || (!prefix.is_empty() && target.strip_prefix(prefix).is_some_and(|stripped| value.matches(stripped)))
            || value.as_exact().is_some_and(|exact| absolute_name().is_some_and(|name| name == exact))
    }

    /// Returns the value of a single-valued `field`. `resolved` is the result of [`EvalContext::resolve_target`],
    /// passed in because several fields share it.
    pub fn compute_field(
        &self,
        matched_node: &MatchedNode,
        field: Field,
        resolved: Option<&ResolvedPath<'a>>,
    ) -> Option<Cow<'a, str>> {
        let (facts, index) = (&self.parsed_source.facts, matched_node.index as usize);
        let resolve_provenance = || match matched_node.kind {
            Kind::Import => self.resolve_provenance(facts.imports[index].module.as_deref()?),
            _ => self.resolve_provenance(resolved?.specifier()?),
        };
        match (matched_node.kind, field) {
            (_, Field::Text) | (Kind::Ref, Field::Name) => self.get_span_text(matched_node.span),
            (Kind::Call, Field::Callee) => self.get_span_text(facts.calls[index].name),
            (Kind::Call, Field::Prop) if !facts.calls[index].object.is_empty() => {
                self.get_span_text(facts.calls[index].name)
            }
            (Kind::Call, Field::Object) => self.get_span_text(facts.calls[index].object),
            (Kind::Call, Field::Form) => Some(facts.calls[index].form.name().into()),
            (Kind::Def, Field::Name) => self.get_span_text(facts.defs[index].name),
            (Kind::Def, Field::Form) => Some(facts.defs[index].form.name().into()),
            (Kind::Node, Field::Kind) => Some(self.parsed_source.tree.as_ref()?.node(matched_node.node).kind().into()),
            (Kind::Import, Field::Module) => facts.imports[index].module.as_deref().map(Cow::Borrowed),
            (Kind::Import, Field::Form) => Some(facts.imports[index].form?.name().into()),
            (_, Field::Module) => resolved?.module.clone(),
            (_, Field::Target) => Some(resolved?.target.clone()),
            (_, Field::Package) => resolve_provenance()?.package.map(Cow::Owned),
            (_, Field::Origin) => Some(resolve_provenance()?.origin.as_str().into()),
            _ => None,
        }
    }

    /// `lookup` is the search's lookup for the predicate, passed in because all nodes share it.
    pub(super) fn evaluate_predicate(
        &self,
        matched_node: &MatchedNode,
        Predicate { field, negated, value }: &Predicate,
        lookup: Option<&Lookup>,
    ) -> bool {
        let (facts, index) = (&self.parsed_source.facts, matched_node.index as usize);
        let case_insensitive_value =
            if self.is_case_insensitive(matched_node, *field) { value.as_exact() } else { None };
        let matches_ignoring_case =
            |name: &str| case_insensitive_value.is_some_and(|exact| exact.eq_ignore_ascii_case(name));
        let matches = match field {
            _ if field.is_on_demand() => lookup.is_none() && self.matches_on_demand_field(matched_node, *field, value),
            Field::Arg => facts
                .get_arguments(&facts.calls[index])
                .iter()
                .any(|&span| value.matches(&self.file.source().slice_lossy(span))),
            Field::Names => {
                let mut names = facts.imports[index].names.iter().flat_map(|name| [&name.name, &name.local]);
                names.any(|name| !name.is_empty() && value.matches(name))
            }
            Field::Decorator => facts.defs[index].decorators.iter().any(|&span| self.matches_decorator(span, value)),
            Field::Callee if value.is_qualified_name() => self
                .build_qualified_callee(&facts.calls[index])
                .is_some_and(|qualified_name| value.matches(&qualified_name) || matches_ignoring_case(&qualified_name)),
            Field::Target => self.resolve_all_targets(matched_node).any(|resolved| {
                self.matches_target(&resolved.target, value) || matches_ignoring_case(&resolved.target)
            }),
            Field::Module => {
                let matches_module =
                    |module: &str| value.matches(module) || self.matches_absolute_module(matched_node, module, value);
                match matched_node.kind {
                    Kind::Import => facts.imports[index].module.as_deref().is_some_and(matches_module),
                    _ => self
                        .resolve_all_targets(matched_node)
                        .any(|it| it.module.as_deref().is_some_and(matches_module)),
                }
            }
            Field::Package if matched_node.kind != Kind::Import => {
                self.resolve_all_targets(matched_node).any(|resolved| {
                    self.compute_field(matched_node, *field, Some(&resolved)).is_some_and(|text| value.matches(&text))
                })
            }
            _ => self
                .compute_field(matched_node, *field, None)
                .is_some_and(|text| value.matches(&text) || matches_ignoring_case(&text)),
        };
        (matches || lookup.is_some_and(|lookup| self.matches_lookup(matched_node, lookup))) != *negated
    }

    /// Returns whether `field` of `matched_node` is a case-insensitive name.
    fn is_case_insensitive(&self, matched_node: &MatchedNode, field: Field) -> bool {
        self.parsed_source.language.is_case_insensitive()
            && match (matched_node.kind, field) {
                (Kind::Call, Field::Callee | Field::Prop | Field::Target) => true,
                (Kind::Def, Field::Name) => !self.parsed_source.facts.defs[matched_node.index as usize].form.is_data(),
                (Kind::Ref, Field::Name | Field::Target) => self
                    .parsed_source
                    .tree
                    .as_ref()
                    .is_some_and(|tree| tree.node(matched_node.node).is_case_insensitive()),
                _ => false,
            }
    }

    /// Returns the receiver and name of `call`, joined by only their separator.
    fn build_qualified_callee(&self, call: &Call) -> Option<Cow<'a, str>> {
        if call.object.is_empty() || call.name.is_empty() {
            return self.get_span_text(call.name);
        }
        let start = call.object.start.max(call.object.end.saturating_sub(MAX_RECEIVER_BYTES));
        let object = self.get_span_text(Span::new(start, call.object.end))?;
        if !object.contains(['(', '[', '"', '\'', '`']) {
            return self.get_span_text(Span::new(start, call.name.end.max(start))).map(Facts::normalize_path);
        }
        Some(
            object
                + Facts::normalize_path(
                    self.get_span_text(Span::new(call.object.end, call.name.end.max(call.object.end)))?,
                ),
        )
    }

    /// Returns whether `value` matches the decorator's name, its text without sigils, or its full text.
    fn matches_decorator(&self, span: Span, value: &Value) -> bool {
        let stripped = strip_decorator_sigils(self.file.source(), span);
        let name = stripped.split(['(', '=']).next().unwrap_or_default().trim_end();
        value.matches(name) || value.matches(&stripped) || value.matches(&self.file.source().slice_lossy(span))
    }

    /// Evaluates a `file(...)` predicate. `path` is tested against the printed path, with and without `./`, and against
    /// the project-relative path.
    pub fn evaluate_file_predicate(&self, Predicate { field, negated, value }: &Predicate) -> bool {
        let source = self.file.source();
        let matches = if *field == Field::Path {
            let printed = self.file.document.path().to_string_lossy();
            [&printed, printed.trim_start_matches("./"), &self.file.document.convention_path().to_str_lossy()]
                .iter()
                .any(|path| value.matches(path))
        } else {
            value.matches(&source.slice_lossy(Span::from(0..source.text().len())))
        };
        matches != *negated
    }
}
