//! The imports of JavaScript and TypeScript. The absolute name of a module is its path from the project root.

use std::path::{Path, PathBuf};

use ast_find_packages::join_path;
use ast_find_project::Project;

use super::{ImportRules, ModuleUse};
use crate::resolver::Resolver;

/// The words that resolution can append to a specifier.
const SUFFIX_WORDS: &str = "index ts tsx js jsx mts mjs cts cjs d json";

pub(super) struct Ecma;

impl ImportRules for Ecma {
    fn locate_files(&self, resolver: &Resolver, module: ModuleUse<'_>) -> Vec<PathBuf> {
        Vec::from_iter(resolver.store.project.packages().resolve_npm_file(module.importer, module.specifier))
    }

    fn has_absolute_name(&self, resolver: &Resolver, module: ModuleUse<'_>, is_match: &dyn Fn(&str) -> bool) -> bool {
        let (Some(directory), Some("." | "..")) = (module.importer.parent(), module.specifier.split('/').next()) else {
            return false;
        };
        let root = resolver.store.find_root(directory);
        let to_name = |path: &Path| Some(path.strip_prefix(&root).ok()?.to_str()?.replace('\\', "/"));
        let Some(written) = to_name(&join_path(directory, module.specifier)) else { return false };
        // A name without a directory would equal the name of a package.
        if written.contains('/') && is_match(&written) {
            return true;
        }
        let is_implied = |word: &str| written.contains(word) || SUFFIX_WORDS.split(' ').any(|suffix| suffix == word);
        let resolved = self.locate_files(resolver, module).pop().and_then(|path| to_name(&path));
        resolved.is_some_and(|name| is_match(&name) && name.split(['/', '.']).all(is_implied))
    }

    fn format_implied_words(&self, _: &Project, importer: &Path) -> String {
        format!("{} {SUFFIX_WORDS}", importer.parent().unwrap_or(importer).display())
    }

    fn find_import_stem(&self, resolver: &Resolver, module: &Path) -> Option<String> {
        resolver.store.project.packages().find_npm_import_stem(module).map(str::to_owned)
    }
}
