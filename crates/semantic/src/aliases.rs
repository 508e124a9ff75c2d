//! Relations between the imports of one file: conditional alternatives and alias chains.

use rustc_hash::FxHashMap;

use crate::facts::{Import, Resolution};
use crate::scopes::Alias;

/// Maximum number of aliases followed in a chain. Guarantees termination on cyclic imports.
const MAX_CHAIN_LENGTH: usize = 8;
/// Maximum number of same-name aliases from other scopes that one lookup skips.
const MAX_SKIPPED_ALIASES: usize = 64;

/// Maximum number of conditional imports considered as alternatives for one name.
const MAX_ALTERNATIVES: usize = 8;

/// Returns sorted `(import, alternative)` index pairs, where `alternative` is a conditional import of the same name,
/// such as an import under `except ImportError`.
pub(crate) fn find_alternative_imports(imports: &[Import], aliases: &[Alias]) -> Vec<(u32, u32)> {
    let keyed_aliases = aliases.iter().filter_map(|alias| {
        let Resolution::Imported { import, name } = alias.resolution else { return None };
        Some((
            (&imports[import as usize].names[name as usize].local, alias.binding_range.hoisted),
            import,
            alias.binding_range,
        ))
    });
    let mut conditional_imports: FxHashMap<_, Vec<u32>> = FxHashMap::default();
    for (key, import, _) in keyed_aliases.clone().filter(|(.., binding_range)| binding_range.is_conditional()) {
        conditional_imports.entry(key).or_default().push(import);
    }
    let pairs = keyed_aliases.flat_map(|(key, import, _)| {
        let alternatives = conditional_imports.get(&key).into_iter().flatten().take(MAX_ALTERNATIVES);
        alternatives.filter(move |&&alternative| alternative != import).map(move |&alternative| (import, alternative))
    });
    let mut pairs: Vec<_> = pairs.collect();
    pairs.sort_unstable();
    pairs.dedup();
    pairs
}

/// Expands each import target that starts with another import's alias, such as `fs::File` after `use std::fs`.
pub(crate) fn expand_alias_chains(imports: &mut [Import], aliases: &[Alias], separator: &str) {
    let first_segment_len = |path: &str| path.find(separator).unwrap_or(path.len());
    let mut by_name: FxHashMap<&str, Vec<_>> = FxHashMap::default();
    for alias in aliases {
        let Resolution::Imported { import, name } = alias.resolution else { continue };
        let (import, name) = (&imports[import as usize], &imports[import as usize].names[name as usize]);
        // `use anyhow::anyhow` imports a macro and does not shadow the crate name.
        if name.target[..first_segment_len(&name.target)] != name.local {
            by_name.entry(&name.local).or_default().push((alias.binding_range.hoisted, import, &name.target));
        }
    }
    by_name.values_mut().for_each(|same_name_aliases| same_name_aliases.sort_by_key(|(scope, ..)| *scope));
    let find_source_alias = |import: &Import, path: &str| {
        let is_absolute = import.module.as_ref()?.starts_with(separator);
        if is_absolute {
            return None;
        }
        let same_name_aliases = by_name.get(&path[..first_segment_len(path)])?;
        let preceding =
            &same_name_aliases[..same_name_aliases.partition_point(|(scope, ..)| scope.start <= import.span.start)];
        preceding.iter().rev().take(MAX_SKIPPED_ALIASES).find(|(scope, ..)| scope.contains(import.span))
    };
    let mut expanded_targets = Vec::new();
    for (index, import) in imports.iter().enumerate() {
        for (name_index, name) in import.names.iter().enumerate() {
            let (mut import, mut prefix, mut suffix) = (import, &name.target, String::new());
            for _ in 0..MAX_CHAIN_LENGTH {
                let Some(&(_, preceding, path)) = find_source_alias(import, prefix) else { break };
                suffix.insert_str(0, &prefix[first_segment_len(prefix)..]);
                (import, prefix) = (preceding, path);
            }
            expanded_targets.extend((*prefix != name.target).then(|| (index, name_index, format!("{prefix}{suffix}"))));
        }
    }
    for (index, name_index, target) in expanded_targets {
        imports[index].names[name_index].target = target;
    }
}
