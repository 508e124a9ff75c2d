//! Module specifiers, and the compiler options that affect imports.

use std::path::{Component, Path, PathBuf};

use ast_find_packages::{is_repository_root, join_path};
use bstr::ByteSlice;
use itertools::Itertools;

use crate::environment::{Environment, read_source};
use crate::statement::Statement;

const EXTENSIONS: [&str; 8] = [".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs"];

/// Removes the parts of `specifier` that do not affect which module it names.
pub(super) fn normalize_specifier(specifier: &str) -> &str {
    if !specifier.starts_with('.') {
        return specifier.strip_prefix("node:").unwrap_or(specifier);
    }
    let stem = EXTENSIONS.iter().find_map(|extension| specifier.strip_suffix(extension)).unwrap_or(specifier);
    stem.strip_suffix("/index").unwrap_or(stem)
}

fn find_module_file(directory: &Path, specifier: &str) -> Option<PathBuf> {
    let stem = normalize_specifier(specifier);
    let files =
        ["", "/index"].into_iter().cartesian_product(EXTENSIONS).map(|(index, it)| format!("{stem}{index}{it}"));
    std::iter::once(specifier.to_owned()).chain(files).map(|it| join_path(directory, &it)).find(|path| path.is_file())
}

/// Respells a relative specifier that names a file from the working directory, but none from the importing file.
/// Returns `None` if the specifier names the importing file itself.
pub(super) fn rebase_specifier(request: &Statement, environment: &Environment<'_>) -> Option<Statement> {
    let (mut request, directory) = (request.clone(), environment.directory());
    if !request.module.starts_with('.') {
        return Some(request);
    }
    if let Some(path) = find_module_file(directory, &request.module) {
        return (path != environment.path).then_some(request);
    }
    let base = Path::new(".").canonicalize().unwrap_or_default();
    let Some(path) = find_module_file(&base, &request.module) else { return Some(request) };
    let target = join_path(&base, &request.module);
    let parent = target.parent().unwrap_or(&target);
    let common_count = directory.components().zip(parent.components()).take_while(|(a, b)| a == b).count();
    let parents = directory.components().skip(common_count).map(|_| Component::ParentDir);
    let relative =
        parents.chain(target.components().skip(common_count)).map(|it| it.as_os_str().to_string_lossy()).join("/");
    request.module = if relative.starts_with("../") { relative } else { format!("./{relative}") };
    request.bindings[0].module.clone_from(&request.module);
    (path != environment.path).then_some(request)
}

/// Returns whether the nearest `tsconfig.json` that sets `jsx` selects the runtime that needs no import.
pub(super) fn has_automatic_jsx_runtime(environment: &Environment<'_>) -> bool {
    let directories =
        environment.directory().ancestors().take_while_inclusive(|directory| !is_repository_root(directory));
    let mut sources = directories.filter_map(|directory| read_source(&directory.join("tsconfig.json")));
    let nearest = sources.find(|source| source.text().contains_str("\"jsx\""));
    nearest.is_some_and(|source| source.text().contains_str("\"react-jsx"))
}
