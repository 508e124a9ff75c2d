//! The packages of Go: all files of a directory share their top-level names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ast_find_packages::Memo;
use ast_find_symbols::{DeclarationKind, Expression, Namespaces, ScopeId};
use rustc_hash::FxHashMap;

use super::{Entity, ModuleSystem, Semantics, format_relative_path, sort_by_proximity};
use crate::store::{File, FileList, Store};
use crate::value::{DeclarationRef, FileIndex, Module};

/// File name suffixes that exclude a file from a default Linux build.
const OTHER_PLATFORMS: &str = "aix android darwin dragonfly freebsd illumos ios js netbsd openbsd plan9 solaris wasip1 \
    windows zos 386 arm arm64 loong64 mips mipsle mips64 mips64le ppc64 ppc64le riscv64 s390x wasm";

#[derive(Default)]
pub(super) struct Go {
    file_lists: Memo<Arc<FileList>>,
    packages: Memo<Arc<Package>>,
    /// The path and the directory of each module in a project.
    modules: Memo<Arc<[(String, PathBuf)]>>,
    project_files: Memo<Arc<FileList>>,
    /// For each project root, the interfaces by the names of their methods.
    interfaces: Memo<Arc<DeclarationTable>>,
}

type DeclarationTable = FxHashMap<Box<str>, Vec<DeclarationRef>>;

/// The declarations of one directory, by name.
#[derive(Default)]
struct Package {
    names: DeclarationTable,
    extensions: DeclarationTable,
}

fn is_inactive(file: &File) -> bool {
    let stem = file.path.file_stem().unwrap_or_default().to_string_lossy();
    let mut suffixes = stem.trim_end_matches("_test").split('_').skip(1).collect::<Vec<_>>().into_iter().rev().take(2);
    let is_other_platform = |suffix: &str| OTHER_PLATFORMS.split_whitespace().any(|platform| platform == suffix);
    let last = suffixes.next().unwrap_or_default();
    file.symbols.is_inactive
        || is_other_platform(last)
        || (last == "amd64" && suffixes.next().is_some_and(is_other_platform))
}

fn get_package_name(file: &File) -> &str {
    &file.symbols[file.symbols.package]
}

impl Go {
    fn load_package(&self, store: &Store, directory: &Path) -> Arc<Package> {
        let list = self
            .file_lists
            .get_or_compute(directory, || FileList::new(store.project.packages().list_files(directory, ".go")));
        store.preload_files(&list);
        self.packages.get_or_compute(directory, || {
            let mut files: Vec<_> = list.paths.iter().filter_map(|path| store.load_file(path)).collect();
            // Lookups take the first declaration, so the files of a default Linux build come first.
            files.sort_by_cached_key(|&file| is_inactive(&store[file]));
            let mut package = Package::default();
            for file in files {
                let symbols = &store[file].symbols;
                for (id, declaration) in
                    symbols.iter_declarations().filter(|(_, found)| found.scope == ScopeId::default())
                {
                    let table = match declaration.kind {
                        DeclarationKind::Import => continue,
                        DeclarationKind::Extension => &mut package.extensions,
                        _ => &mut package.names,
                    };
                    table.entry(symbols[declaration.name].into()).or_default().push(DeclarationRef { file, id });
                }
            }
            Arc::new(package)
        })
    }

    fn find_name(
        &self,
        store: &Store,
        directory: &Path,
        name: &str,
        is_visible: impl Fn(&File) -> bool,
    ) -> Option<Entity> {
        let package = self.load_package(store, directory);
        let declaration = package.names.get(name)?.iter().find(|declaration| is_visible(&store[declaration.file]))?;
        Some(Entity::Declarations(vec![*declaration]))
    }

    /// Returns the directories of the project's modules whose path is a prefix of `import_path`, each joined with the
    /// rest of `import_path`.
    fn find_in_modules(&self, store: &Store, root: &Path, import_path: &str) -> Vec<PathBuf> {
        let modules = self.modules.get_or_compute(root, || {
            let mut directories: Vec<_> =
                store.list_files(root, "go").iter().filter_map(|path| Some(path.parent()?.to_owned())).collect();
            directories.dedup();
            let mut modules: Vec<_> =
                directories.iter().filter_map(|directory| store.project.packages().find_go_module(directory)).collect();
            modules.sort();
            modules.dedup();
            modules.into()
        });
        modules.iter().filter_map(|module| join_import_path(module, import_path)).collect()
    }
}

fn join_import_path((module_path, directory): &(String, PathBuf), import_path: &str) -> Option<PathBuf> {
    match import_path.strip_prefix(module_path)? {
        "" => Some(directory.clone()),
        rest => Some(directory.join(rest.strip_prefix('/')?)),
    }
}

impl ModuleSystem for Go {
    fn semantics(&self) -> &'static Semantics {
        &Semantics {
            prelude: "builtin",
            prefers_shallow_members: true,
            has_structural_interfaces: true,
            ..Semantics::DEFAULT
        }
    }

    fn resolve_specifier(&self, store: &Store, file: FileIndex, specifier: &str) -> Option<Entity> {
        let (directory, packages) = (store[file].directory(), store.project.packages());
        let (own_module, root) = (packages.find_go_module(directory), store.find_root(directory));
        let is_package = |candidate: &PathBuf| !packages.list_files(candidate, ".go").is_empty();
        let mut candidates = match &own_module {
            Some(module) => Vec::from_iter(join_import_path(module, specifier)),
            // Without `go.mod`, import paths are relative to the source root, as in GOPATH.
            None => vec![root.join(specifier)],
        };
        if !candidates.iter().any(is_package) && packages.is_local_go_package(directory, specifier) {
            candidates = self.find_in_modules(store, &root, specifier);
            sort_by_proximity(&mut candidates, directory);
            if own_module.is_none() {
                // The leading segments can be the import path of the root itself.
                candidates.extend(specifier.match_indices('/').map(|(offset, _)| root.join(&specifier[offset + 1..])));
            }
        }
        Some(match candidates.into_iter().find(is_package) {
            Some(package) => Entity::Module(Module::Directory(package.into())),
            None => Entity::External(specifier.to_owned()),
        })
    }

    fn format_symbol_prefix(&self, store: &Store, file: FileIndex) -> String {
        let (file, name) = (&store[file], get_package_name(&store[file]));
        match self.format_directory_symbol(store, file.directory()) {
            path if path.is_empty() => format!("{name}."),
            path if name.ends_with("_test") => path + "_test.",
            path => path + ".",
        }
    }

    fn format_directory_symbol(&self, store: &Store, directory: &Path) -> String {
        let module = store.project.packages().find_go_module(directory);
        let (path, base) = module.unwrap_or_else(|| (String::new(), store.find_root(directory).to_path_buf()));
        format!("{path}/{}", format_relative_path(directory, &base, "/")).trim_matches('/').to_owned()
    }

    fn find_ambient_name(&self, store: &Store, file: FileIndex, name: &str) -> Option<Entity> {
        self.find_name(store, store[file].directory(), name, |other| {
            get_package_name(other) == get_package_name(&store[file])
        })
    }

    /// Finds an imported package of the project whose name differs from the last segment of its path.
    fn find_remaining_name(&self, store: &Store, file: FileIndex, name: &str, _: Namespaces) -> Option<Entity> {
        let symbols = &store[file].symbols;
        symbols.iter_scope(ScopeId::default()).find_map(|id| {
            let Expression::Module(specifier) = symbols[symbols[id].value] else { return None };
            let entity = self.resolve_specifier(store, file, &symbols[specifier])?;
            let Entity::Module(Module::Directory(directory)) = &entity else { return None };
            let package = self.load_package(store, directory);
            package
                .names
                .values()
                .flatten()
                .any(|member| get_package_name(&store[member.file]) == name)
                .then_some(entity)
        })
    }

    fn find_interfaces(&self, store: &Store, file: FileIndex, method_name: &str) -> Vec<DeclarationRef> {
        let root = store.find_root(store[file].directory());
        let list = self.project_files.get_or_compute(&*root, || FileList::new(store.list_files(&root, "go")));
        store.preload_files(&list);
        let interfaces = self.interfaces.get_or_compute(&*root, || {
            let mut interfaces = DeclarationTable::default();
            for file in list.paths.iter().filter_map(|path| store.load_file(path)) {
                let symbols = &store[file].symbols;
                for id in
                    symbols.iter_scope(ScopeId::default()).filter(|&id| symbols[id].kind == DeclarationKind::Interface)
                {
                    // A type that satisfies the interface has all of its methods, so one of them suffices as the key.
                    let method = symbols[id].body.and_then(|body| symbols.iter_scope(body).next());
                    let key = method.map_or("", |method| &symbols[symbols[method].name]);
                    interfaces.entry(key.into()).or_default().push(DeclarationRef { file, id });
                }
            }
            Arc::new(interfaces)
        });
        interfaces.get(method_name).cloned().unwrap_or_default()
    }

    fn find_in_module(&self, store: &Store, _: FileIndex, module: &Module, name: &str) -> Option<Entity> {
        let Module::Directory(directory) = module else { return None };
        self.find_name(store, directory, name, |other| {
            get_package_name(other) != "main" && !get_package_name(other).ends_with("_test")
        })
    }

    fn find_extensions(&self, store: &Store, file: FileIndex, type_name: &str) -> Vec<DeclarationRef> {
        if store[file].is_library() {
            return Vec::new();
        }
        self.load_package(store, store[file].directory()).extensions.get(type_name).cloned().unwrap_or_default()
    }
}
