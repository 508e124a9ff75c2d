//! The imports of Java. An import of a member or a nested type depends on the file of its top-level type.

use std::path::{Path, PathBuf};

use ast_find_symbols::{Expression, Namespaces};
use rustc_hash::FxHashSet;

use super::{ImportRules, ModuleUse};
use crate::modules::Entity;
use crate::resolver::Resolver;
use crate::value::Target;

pub(super) struct Java;

/// Returns the files of the types in `package` that the importer of `module` refers to by their simple name.
fn locate_used_types(resolver: &Resolver, module: ModuleUse<'_>, package: &str) -> Vec<PathBuf> {
    let (store, system) = (&resolver.store, resolver.systems.get(module.language));
    let Some(file) = store.load_file(module.importer) else { return Vec::new() };
    let (symbols, mut visited_names, mut paths) = (&store[file].symbols, FxHashSet::default(), Vec::new());
    for (id, expression) in symbols.iter_expressions() {
        if let Expression::Name { name, namespaces, .. } = *expression
            && namespaces.contains(Namespaces::TYPE)
            && !visited_names.contains(&name)
            && let Some(Entity::Declarations(types)) = system.find_in_external(store, file, package, &symbols[name])
            && let Target::Declaration(target) = resolver.create_evaluator().evaluate(file, id).target
            && types.contains(&target)
        {
            visited_names.insert(name);
            paths.push(store[target.file].path.clone());
        }
    }
    paths
}

impl ImportRules for Java {
    fn locate_files(&self, resolver: &Resolver, module: ModuleUse<'_>) -> Vec<PathBuf> {
        let (store, system) = (&resolver.store, resolver.systems.get(module.language));
        let (importer, specifier) = (store.add_unread_file(module.importer, module.language), module.specifier);
        for (offset, _) in specifier.match_indices('.') {
            let name = specifier[offset + 1..].split('.').next().unwrap_or_default();
            if let Some(Entity::Declarations(types)) =
                system.find_in_external(store, importer, &specifier[..offset], name)
            {
                return types.iter().map(|class| store[class.file].path.clone()).collect();
            }
        }
        let Some(package) = specifier.strip_suffix(".*") else { return Vec::new() };
        let mut paths = locate_used_types(resolver, module, package);
        let find_by_convention = || {
            let suffix: PathBuf = package.split('.').collect();
            let sources = store.list_files(&store.find_root(store[importer].directory()), "java");
            let mut directories = sources.iter().filter(|path| path.parent().is_some_and(|it| it.ends_with(&suffix)));
            let declares_package = |path: &&PathBuf| {
                store.load_file(path).is_some_and(|file| &store[file].symbols[store[file].symbols.package] == package)
            };
            directories.find(declares_package)?.parent().map(Path::to_owned)
        };
        let directory = paths.first().and_then(|path| path.parent()).map(Path::to_owned).or_else(find_by_convention);
        paths.splice(0..0, directory);
        paths
    }
}
