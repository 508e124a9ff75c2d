//! Lists the distributions that may provide a Python module. Only installed metadata records that mapping, so this uses
//! naming conventions and a table of exceptions.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::requirements::normalize_requirement;
use crate::names::iter_prefixes;

/// Prefixes and suffixes that a distribution adds to the name of its module.
const AFFIXES: [(&str, &str); 15] = [
    ("python_", ""),
    ("py", ""),
    ("py_", ""),
    ("", "_python"),
    ("", "_py"),
    ("", "py"),
    ("", "_binary"),
    ("django_", ""),
    ("", "_sdk"),
    ("", "_slim"),
    ("", "_lite"),
    ("", "_cpu"),
    ("", "_gpu"),
    ("", "_ng"),
    ("", "lib"),
];

/// Each line has a module, then the distributions that provide it.
const EXCEPTION_TABLE: &str = include_str!("distributions.txt");

static EXCEPTIONS: LazyLock<FxHashMap<&str, &str>> =
    LazyLock::new(|| EXCEPTION_TABLE.lines().filter_map(|line| line.split_once(' ')).collect());

/// Returns the distributions that provide `module` under another name, the most common first.
pub fn find_exceptions(module: &str) -> impl Iterator<Item = &'static str> + use<> {
    EXCEPTIONS.get(module).copied().unwrap_or_default().split_ascii_whitespace()
}

/// Returns the top-level modules, other than `name` itself, that the distribution with that normalized name may provide.
pub fn list_modules(name: &str) -> Vec<String> {
    let is_provider =
        |distribution: &str| distribution.len() == name.len() && normalize_requirement(distribution) == name;
    let exceptions = EXCEPTIONS.iter().filter(|(_, row)| row.split(' ').any(is_provider)).map(|(module, _)| *module);
    let stems = AFFIXES.iter().filter(|(prefix, suffix)| prefix.len() + suffix.len() > 2);
    let stems = stems.filter_map(|(prefix, suffix)| name.strip_prefix(prefix)?.strip_suffix(suffix));
    exceptions.chain(stems).map(str::to_owned).collect()
}

/// Returns the normalized names of the distributions that may provide the members `names` of `module`, in descending
/// precedence.
pub fn list_candidates(module: &str, names: &[&str]) -> Vec<String> {
    let members: Vec<String> = names.iter().map(|name| format!("{module}.{name}")).collect();
    let mut candidates = Vec::new();
    // A longer path counts only for a namespace package such as `google`, which is not a distribution itself.
    for path in iter_prefixes(module, '.').chain(members.iter().map(String::as_str)) {
        let name = normalize_requirement(path);
        candidates.push(name.clone());
        candidates.extend(find_exceptions(path).map(normalize_requirement));
        if !path.contains('.') {
            candidates.extend(AFFIXES.iter().map(|(prefix, suffix)| format!("{prefix}{name}{suffix}")));
        }
    }
    candidates
}
