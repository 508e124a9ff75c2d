//! The imports of Python. In `from package import name`, `name` can be a submodule.

use std::path::{Path, PathBuf};

use ast_find_project::Project;

use super::{ImportRules, ModuleUse};
use crate::resolver::Resolver;
use crate::value::Module;

pub(super) struct Python;

/// Returns the submodule that `from module import name` loads, unless `package` binds `name` to something else.
fn find_submodule(resolver: &Resolver, module: ModuleUse<'_>, package: &Module, name: &str) -> Option<Module> {
    let delimiter = if module.specifier.ends_with('.') { "" } else { "." };
    let submodule = resolver.find_module(module, &[module.specifier, delimiter, name].concat())?;
    let is_own_package = resolver.get_module_path(package) == module.importer;
    let importer = resolver.store.add_unread_file(module.importer, module.language);
    let is_bound =
        || resolver.create_evaluator().find_module_member(importer, package, name).as_ref() == Some(&submodule);
    (is_own_package || is_bound()).then_some(submodule)
}

/// Returns the absolute form of the specifier of `module`.
fn qualify_specifier(resolver: &Resolver, module: ModuleUse<'_>) -> Option<String> {
    let path = module.specifier.trim_start_matches('.');
    let level = module.specifier.len() - path.len();
    if level == 0 {
        return Some(path.to_owned());
    }
    let system = resolver.systems.get(module.language);
    let package = system.format_directory_symbol(&resolver.store, module.importer.ancestors().nth(level)?);
    Some(format!("{package}.{path}").trim_matches('.').to_owned())
}

impl ImportRules for Python {
    fn locate_files(&self, resolver: &Resolver, module: ModuleUse<'_>) -> Vec<PathBuf> {
        let Some(package) = resolver.find_module(module, module.specifier) else { return Vec::new() };
        let names = module.names;
        let mut modules: Vec<_> =
            names.iter().filter_map(|name| find_submodule(resolver, module, &package, name)).collect();
        if modules.len() < names.len().max(1) {
            modules.insert(0, package);
        }
        modules.iter().map(|found| resolver.get_module_path(found)).collect()
    }

    fn has_absolute_name(&self, resolver: &Resolver, module: ModuleUse<'_>, is_match: &dyn Fn(&str) -> bool) -> bool {
        let Some(absolute_name) = qualify_specifier(resolver, module) else { return false };
        let is_matching_submodule = |name: &&str| {
            is_match(format!("{absolute_name}.{name}").trim_start_matches('.'))
                && (resolver.find_module(module, module.specifier))
                    .is_some_and(|package| find_submodule(resolver, module, &package, name).is_some())
        };
        (!absolute_name.is_empty() && is_match(&absolute_name)) || module.names.iter().any(is_matching_submodule)
    }

    fn format_implied_words(&self, _: &Project, importer: &Path) -> String {
        importer.parent().unwrap_or(importer).display().to_string()
    }
}
