//! The packages of Java. A package is an external path until one of its members is found in the project.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ast_find_packages::Memo;
use ast_find_symbols::{DeclarationKind, Namespaces, ScopeId};
use rustc_hash::FxHashMap;

use super::{Entity, ModuleSystem, Semantics, sort_by_proximity};
use crate::store::Store;
use crate::value::{DeclarationRef, FileIndex};

#[derive(Default)]
pub(super) struct Java {
    /// For each project root, the files by their name without the extension.
    files_by_stem: Memo<Arc<FxHashMap<String, Vec<PathBuf>>>>,
}

/// Returns the top-level type `name` of the file at `path`, if that file declares `package`.
fn find_type_in_file(store: &Store, path: &Path, package: &str, name: &str) -> Option<Entity> {
    let file = store.load_file(path)?;
    let symbols = &store[file].symbols;
    let id =
        symbols.find_declarations(ScopeId::default(), name).find(|&id| symbols[id].kind != DeclarationKind::Import)?;
    (&symbols[symbols.package] == package).then(|| Entity::Declarations(vec![DeclarationRef { file, id }]))
}

impl Java {
    fn find_type(&self, store: &Store, file: FileIndex, package: &str, name: &str) -> Option<Entity> {
        if store[file].is_library() {
            return None;
        }
        let root = store.find_root(store[file].directory());
        let files_by_stem = self.files_by_stem.get_or_compute(&*root, || {
            let mut files_by_stem: FxHashMap<String, Vec<PathBuf>> = FxHashMap::default();
            for path in store.list_files(&root, "java") {
                files_by_stem
                    .entry(path.file_stem().unwrap_or_default().to_string_lossy().into_owned())
                    .or_default()
                    .push(path);
            }
            Arc::new(files_by_stem)
        });
        let mut candidates = files_by_stem.get(name)?.clone();
        sort_by_proximity(&mut candidates, &store[file].path);
        // The conventional location is tried first, because each other candidate costs a parse.
        let package_directory: PathBuf = package.split('.').collect();
        candidates.sort_by_key(|path| !path.parent().is_some_and(|directory| directory.ends_with(&package_directory)));
        candidates.iter().find_map(|path| find_type_in_file(store, path, package, name))
    }
}

impl ModuleSystem for Java {
    fn semantics(&self) -> &'static Semantics {
        &Semantics {
            prelude: "java.lang",
            root_type: "Object",
            constructor_name: None,
            has_implicit_receiver: true,
            has_static_overloads: true,
            ..Semantics::DEFAULT
        }
    }

    fn resolve_specifier(&self, _: &Store, _: FileIndex, specifier: &str) -> Option<Entity> {
        Some(Entity::External(specifier.to_owned()))
    }

    fn format_symbol_prefix(&self, store: &Store, file: FileIndex) -> String {
        match &store[file].symbols[store[file].symbols.package] {
            "" => String::new(),
            package => format!("{package}."),
        }
    }

    fn find_ambient_name(&self, store: &Store, file: FileIndex, name: &str) -> Option<Entity> {
        self.find_type(store, file, &store[file].symbols[store[file].symbols.package], name)
    }

    /// Finds a type that is declared in the file of another type, or else takes a lowercase `name` as a package.
    fn find_remaining_name(
        &self,
        store: &Store,
        file: FileIndex,
        name: &str,
        namespaces: Namespaces,
    ) -> Option<Entity> {
        let package = &store[file].symbols[store[file].symbols.package];
        if !name.starts_with(char::is_uppercase) {
            let is_package = namespaces == Namespaces::TYPE
                || matches!(name, "java" | "javax" | "com" | "org")
                || package.split('.').next() == Some(name);
            return is_package.then(|| Entity::External(name.to_owned()));
        }
        // A test is in the package of the code that it tests.
        let directory = store[file].directory();
        let main_directory: PathBuf =
            directory.iter().map(|segment| if segment == "test" { "main".as_ref() } else { segment }).collect();
        let directories = std::iter::once(directory).chain((main_directory != directory).then_some(&*main_directory));
        let mut siblings = directories.flat_map(|it| store.project.packages().list_files(it, ".java"));
        siblings.find_map(|path| find_type_in_file(store, &path, package, name))
    }

    fn find_in_external(&self, store: &Store, file: FileIndex, path: &str, name: &str) -> Option<Entity> {
        self.find_type(store, file, path, name)
    }
}
