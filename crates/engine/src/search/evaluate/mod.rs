//! Evaluates a query on one file. Operates on sorted node sets, so a nesting operator takes a single pass. The same
//! evaluator handles both cached and freshly parsed facts.

mod join;

use std::cell::LazyCell;

use ast_find_query::{Field, Kind, Predicate, Query};
use ast_find_semantic::{CallForm, DefForm, ImportForm, find_innermost_containers};
use ast_find_source::Span;
use ast_find_syntax::NodeId;
use itertools::Itertools;

use super::module_predicates::selects_module_declarations;
use super::searched_file::{EvalContext, MatchedNode, SearchedFile};

pub(super) fn evaluate_query(file: &SearchedFile<'_>) -> Vec<MatchedNode> {
    let mut matched_nodes: Vec<MatchedNode> =
        file.iter_contexts().flat_map(|context| context.select_scope(&file.compiled.plan().query)).collect();
    matched_nodes.sort();
    matched_nodes
}

/// Returns a rank that is higher for a predicate that should be evaluated later, on fewer nodes. 0 reads no other file.
fn rank_predicate(predicate: &Predicate) -> u8 {
    match predicate.field {
        // These report the nodes that they cannot resolve, which must have passed all other predicates.
        Field::Symbol | Field::Definition => 2,
        field => u8::from(field == Field::Target || field.is_on_demand()),
    }
}

fn rank_query(query: &Query) -> u8 {
    query.predicates().iter().map(rank_predicate).chain(query.children().iter().map(rank_query)).max().unwrap_or(0)
}

const RANKS: std::ops::RangeInclusive<u8> = 0..=2;

impl EvalContext<'_, '_> {
    /// Returns all nodes of `kind` in source order.
    pub fn collect_nodes(&self, kind: Kind) -> Vec<MatchedNode> {
        let facts = &self.parsed_source.facts;
        let to_matched_node = |(index, (span, node)): (usize, (Span, NodeId))| MatchedNode {
            span,
            kind,
            index: index as u32,
            node,
            source_index: self.source_index,
        };
        match kind {
            Kind::Call => {
                let calls = facts.calls.iter().enumerate().filter(|(_, call)| call.form != CallForm::Tag);
                calls.map(|(index, call)| to_matched_node((index, (call.span, call.node)))).collect()
            }
            Kind::Import => {
                let imports = facts.imports.iter().map(|import| (import.span, import.node)).enumerate();
                imports.filter(|(_, (span, _))| !span.is_empty()).map(to_matched_node).collect()
            }
            Kind::Ref => facts
                .refs
                .iter()
                .map(|reference| (reference.span, reference.node))
                .enumerate()
                .map(to_matched_node)
                .collect(),
            Kind::Def => {
                let defs = facts.defs.iter().enumerate().filter(|(_, def)| def.form != DefForm::Impl);
                defs.map(|(index, def)| to_matched_node((index, (def.span, def.node)))).collect()
            }
            Kind::Node => {
                let nodes = self.parsed_source.tree.iter().flat_map(|tree| tree.root().descendants());
                let nodes = nodes.filter(|node| node.is_named() && !node.span().is_empty());
                let nodes =
                    nodes.filter(|node| self.parsed_source.layout.is_user_code(node.span()) || node.parent().is_none());
                let mut matched_nodes: Vec<_> =
                    nodes.map(|node| to_matched_node((node.id() as usize, (node.span(), node.id())))).collect();
                matched_nodes.sort();
                matched_nodes
            }
            Kind::Pattern => Vec::new(),
        }
    }

    /// Returns the matches of `query`, whose metavariables are independent of any enclosing query.
    fn select_scope(&self, query: &Query) -> Vec<MatchedNode> {
        if !self.file.compiled.shared_variables.is_used_in(query) {
            return self.select_nodes(query);
        }
        self.file.unwrap_or_record(join::select_joined_nodes(*self, query))
    }

    /// Returns the nodes that a selector of `kind` tests against `predicates`.
    fn collect_candidates(&self, kind: Kind, predicates: &[Predicate]) -> Vec<MatchedNode> {
        let mut matched_nodes = self.collect_nodes(kind);
        if kind == Kind::Import && !selects_module_declarations(predicates) {
            matched_nodes.retain(|matched_node| self.get_import(matched_node).form != Some(ImportForm::Module));
        }
        matched_nodes
    }

    fn select_nodes(&self, query: &Query) -> Vec<MatchedNode> {
        match query {
            Query::Select(kind, predicates) => {
                self.filter_by_predicates(self.collect_candidates(*kind, predicates), predicates)
            }
            Query::Pattern(index, predicates) => {
                let matched_nodes = self.find_pattern_matches(*index).iter().map(|pattern_match| MatchedNode {
                    span: pattern_match.span,
                    kind: Kind::Pattern,
                    index: 0,
                    node: pattern_match.node,
                    source_index: self.source_index,
                });
                self.filter_by_predicates(matched_nodes.dedup_by(|a, b| a.span == b.span).collect(), predicates)
            }
            Query::And(parts) => match &parts[0] {
                Query::Select(kind, predicates) => {
                    self.filter_by_conjunction(self.collect_candidates(*kind, predicates), predicates, &parts[1..])
                }
                first => self.filter_by_conjunction(self.select_nodes(first), &[], &parts[1..]),
            },
            Query::Or(parts) => MatchedNode::merge(parts.iter().flat_map(|part| self.select_nodes(part)).collect()),
            _ => unreachable!("`query` must be a selector in a validated plan"),
        }
    }

    fn filter_by_predicates(&self, matched_nodes: Vec<MatchedNode>, predicates: &[Predicate]) -> Vec<MatchedNode> {
        self.filter_by_conjunction(matched_nodes, predicates, &[])
    }

    /// Applies `predicates` and `parts`, the cheapest first. With any predicate, all nodes must have the same kind.
    fn filter_by_conjunction(
        &self,
        mut matched_nodes: Vec<MatchedNode>,
        predicates: &[Predicate],
        parts: &[Query],
    ) -> Vec<MatchedNode> {
        for rank in RANKS {
            for predicate in predicates.iter().filter(|predicate| rank_predicate(predicate) == rank) {
                let Some(&MatchedNode { kind, .. }) = matched_nodes.first() else { return matched_nodes };
                let lookup = self.file.compiled.lookups.find_lookup(kind, predicate, self.parsed_source.language);
                matched_nodes.retain(|matched_node| self.evaluate_predicate(matched_node, predicate, lookup));
            }
            for part in parts.iter().filter(|part| rank_query(part) == rank) {
                matched_nodes = self.filter_nodes(part, matched_nodes);
            }
        }
        matched_nodes
    }

    /// Returns the elements of `matched_nodes` that satisfy `query`.
    fn filter_nodes(&self, query: &Query, mut matched_nodes: Vec<MatchedNode>) -> Vec<MatchedNode> {
        if matched_nodes.is_empty() {
            return matched_nodes;
        }
        let retain_by_mask = |mut matched_nodes: Vec<MatchedNode>, mask: Vec<bool>| {
            let mut mask = mask.into_iter();
            matched_nodes.retain(|_| mask.next() == Some(true));
            matched_nodes
        };
        match query {
            Query::Select(kind, predicates) if matched_nodes.iter().all(|node| node.kind == *kind) => {
                return self.filter_by_predicates(matched_nodes, predicates);
            }
            Query::Select(..) | Query::Pattern(..) => {
                let selected = LazyCell::new(|| self.select_nodes(query));
                matched_nodes.retain(|matched_node| match query {
                    Query::Select(kind, predicates) if *kind == matched_node.kind => {
                        !self.filter_by_predicates(vec![*matched_node], predicates).is_empty()
                    }
                    Query::Select(kind, _) if !kind.is_compatible_with(matched_node.kind) => false,
                    _ => selected.binary_search_by_key(&matched_node.span, |other| other.span).is_ok(),
                });
            }
            Query::And(parts) => return self.filter_by_conjunction(matched_nodes, &[], parts),
            Query::Or(parts) => {
                let passed: Vec<_> = parts.iter().map(|part| self.filter_nodes(part, matched_nodes.clone())).collect();
                matched_nodes
                    .retain(|matched_node| passed.iter().any(|passed| passed.binary_search(matched_node).is_ok()));
            }
            Query::Not(inner) => {
                let passed = self.filter_nodes(inner, matched_nodes.clone());
                matched_nodes.retain(|matched_node| passed.binary_search(matched_node).is_err());
            }
            Query::Inside(inner) => {
                let outer = self.select_nodes(inner);
                let enclosing_nodes = find_innermost_containers(
                    outer.iter().map(|matched_node| matched_node.span),
                    matched_nodes.iter().map(|matched_node| matched_node.span),
                    |outer_index, inner_index| self.is_ancestor(&outer[outer_index], &matched_nodes[inner_index]),
                );
                return retain_by_mask(matched_nodes, enclosing_nodes.iter().map(Option::is_some).collect());
            }
            Query::Has(inner) => {
                let inner = self.select_nodes(inner);
                matched_nodes.retain(|matched_node| {
                    let following_nodes = &inner[inner.partition_point(|other| other.span < matched_node.span)..];
                    let mut starting_inside =
                        following_nodes.iter().take_while(|other| other.span.start < matched_node.span.end);
                    starting_inside.any(|other| {
                        matched_node.span.contains(other.span)
                            && (matched_node.span != other.span || self.is_ancestor(matched_node, other))
                    })
                });
            }
            Query::File(inner) if self.file.iter_contexts().any(|context| !context.select_scope(inner).is_empty()) => {}
            Query::FileWhere(predicates)
                if predicates.iter().all(|predicate| self.evaluate_file_predicate(predicate)) => {}
            Query::File(_) | Query::FileWhere(_) => matched_nodes.clear(),
            Query::Test => {
                let mask = self.classify_test_code(&matched_nodes);
                return retain_by_mask(matched_nodes, mask);
            }
        }
        matched_nodes
    }

    /// Returns whether `outer` is an ancestor of `inner`, given equal spans. Such pairs occur only with a syntax tree,
    /// for example a statement that consists of one call.
    fn is_ancestor(&self, outer: &MatchedNode, inner: &MatchedNode) -> bool {
        self.parsed_source.tree.as_ref().is_some_and(|tree| {
            let ancestors = tree.node(inner.node).ancestors().skip(1);
            ancestors.take_while(|node| node.span() == inner.span).any(|node| node.id() == outer.node)
        })
    }
}
