//! Selects the predicates for which `ambiguities` reports ambiguous syntax.

use ast_find_query::{Field, Kind, Predicate, Query};
use ast_find_semantic::AmbiguousFact;

/// Returns each predicate of `query` that selects by name, with the kind of fact that has the name.
pub(super) fn collect_name_predicates(query: &Query) -> Vec<(AmbiguousFact, Predicate)> {
    let mut selected = Vec::new();
    for part in query.collect_subqueries() {
        let Query::Select(kind, predicates) = part else { continue };
        selected.extend(predicates.iter().filter(|predicate| !predicate.negated).filter_map(|predicate| {
            let fact = match (kind, predicate.field) {
                (Kind::Call, Field::Callee | Field::Prop) => AmbiguousFact::Call,
                (Kind::Def, Field::Name) => AmbiguousFact::Def,
                (Kind::Call | Kind::Ref, Field::Target | Field::Module | Field::Package) => AmbiguousFact::Module,
                _ => return None,
            };
            Some((fact, predicate.clone()))
        }));
    }
    selected
}
