//! Infers the name of an imported Go package, which is declared in the package's own source.

use std::borrow::Cow;

use ast_find_source::is_identifier_byte;
use bstr::ByteSlice;

/// Returns the conventional name for `module`: its last segment without a version or a `go` affix. If `file` never
/// uses that name, returns another spelling that it does use, since an unused import does not compile.
pub fn derive_go_package_name<'m>(module: &'m str, file: &[u8]) -> Cow<'m, str> {
    let is_version =
        |segment: &str| segment.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok_and(|n| n > 1));
    let last = module.rsplit('/').next().unwrap_or(module);
    let base = module.rsplit('/').find(|segment| !is_version(segment)).unwrap_or(module);
    let stem = base.strip_prefix("go-").or(base.strip_prefix("go.")).unwrap_or(base);
    let conventional = stem.split(['.', '-']).next().unwrap_or(stem);
    if conventional == last || is_qualifier(conventional, file) {
        return conventional.into();
    }
    let joined = [stem, base].into_iter().flat_map(|name| ["", "_"].map(|joiner| name.replace(['.', '-'], joiner)));
    let versioned = is_version(last).then(|| format!("{conventional}{}", &last[1..]));
    let parts = std::iter::once(last).chain(stem.rsplit(['.', '-'])).map(str::to_owned);
    let is_other_import = |name: &str| {
        [format!("/{name}\""), format!("\"{name}\"")].iter().any(|end| name != last && file.contains_str(end))
    };
    let mut candidates = joined.chain(versioned).chain(parts);
    candidates.find(|name| is_qualifier(name, file) && !is_other_import(name)).map_or(conventional.into(), Cow::Owned)
}

/// Returns whether `file` contains `name`, a dot and an exported name.
pub(super) fn is_qualifier(name: &str, file: &[u8]) -> bool {
    !name.is_empty()
        && file.find_iter(name).any(|start| {
            let continues_name = file[..start].last().is_some_and(|&byte| is_identifier_byte(byte) || byte == b'/');
            !continues_name && matches!(file[start + name.len()..], [b'.', b'A'..=b'Z', ..])
        })
}
