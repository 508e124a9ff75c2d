//! Extracts `Facts` in a single tree traversal that matches the rules and passes the matches to the collectors.

use ast_find_source::{Span, is_identifier_byte};
use ast_find_syntax::{CandidateOffsets, KindFlag, Node, RuleGroup, Tree};
use rustc_hash::FxHashSet;

use crate::adapter::get_adapter;
use crate::aliases;
use crate::calls::CallCollector;
use crate::defs::DefCollector;
use crate::facts::{ExtractOptions, Facts, Resolution, Root};
use crate::imports::ImportCollector;
use crate::loaders::{self, LoaderCollector};
use crate::nesting::find_innermost_containers;
use crate::paths::PathParser;
use crate::refs::RefCollector;
use crate::scopes::Scopes;

impl Facts {
    pub fn extract(tree: &Tree, source: &[u8], options: ExtractOptions) -> Facts {
        let rules = &tree.grammar.rules;
        let (language, adapter) = (tree.grammar.language, get_adapter(tree.grammar.language));
        let loader_syntax = if options.imports { adapter.loader_syntax } else { None };
        let mut loaders = loader_syntax.map(|syntax| LoaderCollector::new(language, syntax, source));
        let may_call_loader = loaders.is_some() && loaders::may_call_loader(tree, source);
        let needs_calls = options.calls || may_call_loader;
        let needs_resolution = needs_calls || options.refs;
        let mut paths = PathParser::new(tree.grammar, source);
        let mut refs = RefCollector::new(language, source);
        let mut defs = DefCollector::new(source);
        let mut imports = ImportCollector::new(tree.grammar.language, source);
        let mut calls = CallCollector::new(tree.grammar, source);
        let mut scopes = Scopes::new(tree, source);
        for node in tree.root().descendants() {
            let flags = rules.get_flags(node.kind_id());
            if flags == 0 {
                continue;
            }
            if needs_resolution {
                scopes.visit_node(node, flags);
            }
            if flags & KindFlag::Decorator.bit() != 0 {
                defs.record_decorators(node);
            }
            if flags & RuleGroup::Definition.bit() != 0 {
                rules.for_each_match(RuleGroup::Definition, node, source, |rule, captures| {
                    defs.add_candidate(rule, captures)
                });
            }
            if flags & KindFlag::FunctionScope.bit() != 0 {
                defs.record_function(node);
            }
            if flags & RuleGroup::Import.bit() != 0 {
                rules.for_each_match(RuleGroup::Import, node, source, |rule, captures| {
                    imports.add_match(rule, captures, &scopes)
                });
            }
            if needs_calls && flags & RuleGroup::NoCall.bit() != 0 {
                calls.record_exclusions(node);
            }
            if needs_resolution && flags & RuleGroup::Chain.bit() != 0 {
                paths.record_chain(node);
            }
            if needs_calls && flags & RuleGroup::Call.bit() != 0 {
                calls.add_calls(node, &paths, &scopes);
            }
            if options.refs {
                refs.visit_node(node, flags, &paths, &scopes);
            }
            if let Some(loaders) = &mut loaders {
                if flags & KindFlag::Comment.bit() != 0 {
                    loaders.add_comment(node);
                } else if may_call_loader && flags & RuleGroup::LoaderAlias.bit() != 0 {
                    rules.for_each_match(RuleGroup::LoaderAlias, node, source, |_, captures| {
                        loaders.add_variable(captures, &scopes)
                    });
                }
            }
        }
        let mut facts = Facts { has_unbalanced_bodies: tree.foldable_bodies.is_none(), ..Facts::default() };
        let mut aliases = imports.write_facts(&mut facts);
        let alias_spans: FxHashSet<Span> = aliases.iter().map(|alias| alias.span).collect();
        defs.write_facts(&mut facts, &alias_spans);
        if needs_resolution {
            if adapter.has_alias_chains {
                aliases::expand_alias_chains(&mut facts.imports, &aliases, tree.grammar.language.names.separator);
            }
            facts.alternative_imports = aliases::find_alternative_imports(&facts.imports, &aliases);
            refs.finalize_names(&facts, &scopes);
            let mut uses = Vec::new();
            for (root, name_use) in calls.iter_roots().chain(refs.iter_roots()) {
                if let Some(name_use) = name_use {
                    uses.push((name_use, &mut root.resolution));
                } else if let Ok(import) = facts.imports.binary_search_by_key(&root.span, |import| import.span) {
                    root.resolution = Resolution::Module { import: import as u32 };
                }
            }
            if let Some(loaders) = &mut loaders {
                loaders.declare_variables(&mut facts, &mut aliases);
            }
            scopes.resolve_uses(uses, &aliases, &facts.imports);
            calls.write_facts(&mut facts);
            refs.write_facts(&mut facts);
        }
        if let Some(loaders) = loaders {
            loaders.write_facts(&mut facts, may_call_loader);
        }
        if !options.calls {
            facts.calls.clear();
        }
        (adapter.complete_facts)(&mut facts, tree, source);
        facts.errors = compute_error_ranges(tree, &facts);
        facts
    }

    /// Returns whether the names at `candidate_offsets` resolve as they would in a full parse: no member in
    /// `tree.dropped` is an import or may declare one of those names.
    pub fn is_resolution_complete(&self, tree: &Tree, source: &[u8], candidate_offsets: &CandidateOffsets) -> bool {
        if tree.dropped.is_empty() {
            return true;
        }
        let paths = self
            .calls
            .iter()
            .map(|call| (call.span, call.root))
            .chain(self.refs.iter().map(|reference| (reference.span, reference.root)));
        let roots: Vec<Root> = paths
            .filter(|(span, root)| !root.span.is_empty() && candidate_offsets.has_offset_in(span.cover(root.span)))
            .map(|(_, root)| root)
            .chain(self.loader_roots.iter().copied())
            .collect();
        let undeclared =
            roots.iter().filter(|root| root.resolution != Resolution::Unknown).map(|root| root.span.slice(source));
        let names: FxHashSet<&[u8]> = undeclared
            .chain(tree.grammar.language.prefilter.import_keywords.iter().map(|identifier| identifier.as_bytes()))
            .collect();
        let may_declare_name =
            |code: &[u8]| code.split(|&byte| !is_identifier_byte(byte)).any(|identifier| names.contains(identifier));
        roots.is_empty() || !tree.dropped.iter().any(|span| may_declare_name(span.slice(source)))
    }
}

/// Returns the start offset and the affected range of each syntax error. An error affects its enclosing function.
/// Errors outside functions are merged into one range, from the first error to the node after the last. Each range is
/// clamped to the enclosing foldable body.
fn compute_error_ranges(tree: &Tree, facts: &Facts) -> Vec<(u32, Span)> {
    let mut errors: Vec<Node<'_>> = tree.errors.iter().map(|&id| tree.node(id)).collect();
    errors.sort_by_key(|error| error.span());
    let (spans, bodies) =
        (|| errors.iter().map(|error| error.span()), tree.foldable_bodies.as_deref().unwrap_or_default());
    let containers = facts.find_enclosing_defs(spans()).into_iter().zip(find_innermost_containers(
        bodies.iter().copied(),
        spans(),
        |_, _| true,
    ));
    let mut error_ranges: Vec<(u32, Span)> = Vec::new();
    let mut previous_containers = None;
    for (error, (def, body)) in errors.iter().zip(containers) {
        let function = def.filter(|&def| !facts.defs[def as usize].form.has_methods());
        let statement = error.parent().filter(|parent| parent.parent().is_some() && !parent.has_flag(KindFlag::Fold));
        let missing_token_parent = if error.span().is_empty() { error.parent() } else { None };
        let context_node = statement.or(error.next_sibling()).or(missing_token_parent);
        let mut affected_range = match function {
            Some(def) => facts.defs[def as usize].span,
            None => context_node.map_or(error.span(), |context_node| context_node.span().cover(error.span())),
        };
        if let Some(body) = body.map(|body| bodies[body as usize]) {
            affected_range = Span::new(affected_range.start.max(body.start), affected_range.end.min(body.end));
        }
        match error_ranges.last_mut() {
            Some((_, previous_range)) if previous_containers == Some((function, body)) => {
                *previous_range = previous_range.cover(affected_range)
            }
            _ => error_ranges.push((error.span().start, affected_range)),
        }
        previous_containers = Some((function, body));
    }
    error_ranges.extend(tree.conflicts.iter().map(|&conflict| (conflict.start, conflict)));
    error_ranges.sort_unstable();
    error_ranges
}
