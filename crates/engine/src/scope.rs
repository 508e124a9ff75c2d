//! Formats the `scope` of a record: the names of its enclosing definitions.

use ast_find_semantic::Facts;
use ast_find_source::{Source, Span};

/// A longer scope name is truncated to its innermost segments.
const MAX_SCOPE_BYTES: usize = 1000;

/// Returns the definition that is the scope of code at `span`, given the innermost enclosing definition `def`. A
/// variable is a scope only for a function that its initializer wraps.
pub(crate) fn find_scope_def(facts: &Facts, def: Option<u32>, span: Span) -> Option<u32> {
    let is_scope = |index: &u32| {
        let def = &facts.defs[*index as usize];
        !def.form.is_data() || def.wrapped_functions.contains(span)
    };
    std::iter::successors(def, |&def| facts.defs[def as usize].parent).find(is_scope)
}

/// Joins the names of the definitions enclosing `def`, the name of `def`, and `last` with dots.
pub(crate) fn format_scope_name(facts: &Facts, source: &Source, def: Option<u32>, last: Span) -> String {
    let defs = facts.iter_enclosing_defs(def);
    let innermost_first =
        std::iter::once(last).chain(defs.flat_map(|def| [def.name, def.owner])).filter(|span| !span.is_empty());
    let mut bytes = 0;
    let is_within_limit = |span: &Span| {
        bytes += span.len() + 1;
        bytes <= MAX_SCOPE_BYTES
    };
    let mut names: Vec<_> = innermost_first.take_while(is_within_limit).map(|span| source.slice_lossy(span)).collect();
    names.reverse();
    names.join(".")
}
