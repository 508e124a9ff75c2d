//! Helpers for splitting and comparing qualified names, and static name sets. No I/O.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

/// A set of names, built lazily from a whitespace-separated string.
pub struct NameSet {
    text: &'static str,
    set: OnceLock<FxHashSet<&'static str>>,
}

impl NameSet {
    pub const fn new(text: &'static str) -> NameSet {
        NameSet { text, set: OnceLock::new() }
    }

    pub fn contains(&self, name: &str) -> bool {
        self.set.get_or_init(|| self.text.split_ascii_whitespace().collect()).contains(name)
    }
}

/// Returns the first `count` segments of `name`, or all of `name` if it has fewer.
pub fn take_segments(name: &str, separator: char, count: usize) -> &str {
    iter_prefixes(name, separator).nth(count - 1).unwrap_or(name)
}

/// Returns each segment prefix of `name`: `a`, `a.b` and `a.b.c` for `a.b.c`.
pub fn iter_prefixes(name: &str, separator: char) -> impl DoubleEndedIterator<Item = &str> {
    name.match_indices(separator).map(|(offset, _)| &name[..offset]).chain([name])
}

/// Returns whether `name` equals `prefix` or starts with `prefix` followed by `separator`.
pub fn is_within(name: &str, prefix: &str, separator: char) -> bool {
    name.strip_prefix(prefix).is_some_and(|rest| rest.is_empty() || rest.starts_with(separator))
}

/// Returns whether `module` is an explicitly relative or absolute path, rather than a name to look up.
pub fn is_explicit_path(module: &str) -> bool {
    matches!(module.split(['/', '\\']).next(), Some("" | "." | ".."))
}

/// Splits a URL into its host and path. The scheme is optional (`//host/a`).
pub fn split_url(module: &str) -> Option<(&str, &str)> {
    let (scheme, rest) = module.split_once("//")?;
    let is_scheme = |name: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '+');
    if !scheme.is_empty() && !scheme.strip_suffix(':').is_some_and(is_scheme) {
        return None;
    }
    let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
    Some((authority.rsplit('@').next()?, path))
}

/// Returns the words after `name` in the row of `table` that starts with `name`.
pub fn find_row<'t>(table: &'t str, name: &str) -> impl Iterator<Item = &'t str> + use<'t> {
    let mut rows = table.lines().filter_map(|line| line.trim_start().strip_prefix(name)?.strip_prefix(' '));
    rows.next().unwrap_or_default().split_ascii_whitespace()
}
