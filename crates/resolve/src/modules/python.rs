//! The modules and packages of Python.

use std::path::{Path, PathBuf};

use super::{Entity, ModuleSystem, Semantics, format_relative_path, load_module, sort_by_proximity};
use crate::store::Store;
use crate::value::{FileIndex, Module};

pub(super) struct Python;

fn find_source_file(store: &Store, directory: &Path, stem: &str) -> Option<PathBuf> {
    let names = ["py", "pyi"].map(|extension| format!("{stem}.{extension}"));
    names.iter().find(|name| store.project.packages().has_file(directory, name)).map(|name| directory.join(name))
}

/// Returns the module at the dotted `path` below `directory`.
fn find_module(store: &Store, directory: &Path, path: &str) -> Option<Entity> {
    let mut location = directory.to_owned();
    location.extend(path.split('.').filter(|segment| !segment.is_empty()));
    let find_plain_module = || find_source_file(store, location.parent()?, location.file_name()?.to_str()?);
    let is_directory = path.is_empty() || store.project.packages().is_directory(&location);
    let initializer = if is_directory { find_source_file(store, &location, "__init__") } else { None };
    match initializer.or_else(|| if path.is_empty() { None } else { find_plain_module() }) {
        Some(source) => load_module(store, &source),
        None => is_directory.then(|| Entity::Module(Module::Directory(location.into()))),
    }
}

/// Returns the dotted name of `path`, a package directory or a module without its extension.
fn format_module_name(store: &Store, path: &Path, directory: &Path) -> String {
    let root = store.find_root(directory);
    let is_package = |directory: &&Path| find_source_file(store, directory, "__init__").is_some();
    let candidates = directory.ancestors().take_while(|ancestor| ancestor.starts_with(&root) || is_package(ancestor));
    let base = match candidates.filter(is_package).last().and_then(Path::parent) {
        Some(parent) => parent.to_owned(),
        None if path.starts_with(root.join("src")) => root.join("src"),
        None => root.to_path_buf(),
    };
    format_relative_path(path, &base, ".")
}

impl ModuleSystem for Python {
    fn semantics(&self) -> &'static Semantics {
        &Semantics {
            prelude: "builtins",
            root_type: "object",
            tuple_type: "tuple",
            constructor_name: Some("__init__"),
            binds_late: true,
            calls_construct: true,
            ..Semantics::DEFAULT
        }
    }

    fn resolve_specifier(&self, store: &Store, file: FileIndex, specifier: &str) -> Option<Entity> {
        let (importer, path) = (&store[file], specifier.trim_start_matches('.'));
        if path.len() < specifier.len() {
            return find_module(store, importer.path.ancestors().nth(specifier.len() - path.len())?, path);
        }
        let root = store.find_root(importer.directory());
        let Some(search_path) = store.project.packages().find_python_search_path(&importer.path, path, &root) else {
            return Some(Entity::External(path.to_owned()));
        };
        let is_namespace = |entity: &Entity| matches!(entity, Entity::Module(Module::Directory(_)));
        let mut modules = search_path.iter().filter_map(|directory| find_module(store, directory, path));
        let first = modules.next();
        if first.as_ref().is_some_and(|entity| !is_namespace(entity)) {
            return first;
        }
        modules.find(|entity| !is_namespace(entity)).or(first).or_else(|| {
            let top_level_name = path.split('.').next()?;
            let mut top_level =
                search_path.iter().filter_map(|directory| find_module(store, directory, top_level_name));
            if top_level.any(|entity| !is_namespace(&entity)) {
                return None;
            }
            // Another member of the workspace provides the package.
            let marker = Path::new(top_level_name).join("__init__.py");
            let mut packages = store.list_files(&root, "py");
            packages.retain(|candidate| candidate.ends_with(&marker));
            sort_by_proximity(&mut packages, &importer.path);
            packages.iter().find_map(|package| find_module(store, package.parent()?.parent()?, path))
        })
    }

    fn format_symbol_prefix(&self, store: &Store, file: FileIndex) -> String {
        let (directory, path) = (store[file].directory(), store[file].path.with_extension(""));
        format_module_name(store, if path.ends_with("__init__") { directory } else { &path }, directory) + "."
    }

    fn format_directory_symbol(&self, store: &Store, directory: &Path) -> String {
        format_module_name(store, directory, directory)
    }

    fn find_in_module(&self, store: &Store, _: FileIndex, module: &Module, name: &str) -> Option<Entity> {
        match module {
            Module::Directory(directory) => find_module(store, directory, name),
            Module::Scope(file, _) if store[*file].path.file_stem()? == "__init__" => {
                find_module(store, store[*file].directory(), name)
            }
            Module::Scope(..) => None,
        }
    }
}
