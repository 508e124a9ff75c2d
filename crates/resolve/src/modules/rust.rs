//! The crates and modules of Rust. All files of a Cargo package are loaded together, because an `impl` can be in any.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ast_find_packages::{CargoCrate, Memo, join_path};
use ast_find_symbols::{DeclarationKind, Expression, Namespaces, ScopeId, ScopeKind};
use rustc_hash::FxHashMap;

use super::{Entity, ModuleSystem, Semantics, load_module};
use crate::store::{FileList, Store};
use crate::value::{DeclarationRef, FileIndex, Module};

/// Bounds the walk to the crate root, because `#[path]` attributes can form a cycle.
const MAX_MODULE_DEPTH: usize = 64;

const STANDARD_MACROS: &str = "assert assert_eq assert_ne cfg column compile_error concat dbg debug_assert debug_assert_eq \
    debug_assert_ne env eprint eprintln file format format_args include include_bytes include_str line matches module_path \
    option_env panic print println stringify thread_local todo unimplemented unreachable vec write writeln";

#[derive(Default)]
pub(super) struct Rust {
    package_directories: Memo<Arc<Path>>,
    file_lists: Memo<Arc<FileList>>,
    packages: Memo<Arc<Package>>,
}

#[derive(Default)]
struct Package {
    first_file: Option<FileIndex>,
    /// The `mod` item that declares each file. A crate root has none.
    parents: FxHashMap<FileIndex, DeclarationRef>,
    /// The `impl` blocks by the name of their type. Blanket implementations have the empty name.
    extensions: FxHashMap<Box<str>, Vec<DeclarationRef>>,
}

/// Returns the file of the `mod` item with `specifier` in the file at `path`.
fn find_module_file(store: &Store, path: &Path, specifier: &str) -> Option<PathBuf> {
    let directory = path.parent()?;
    if let Some(explicit_path) = specifier.strip_prefix('=') {
        return Some(join_path(directory, explicit_path));
    }
    let (name, stem) = (specifier.strip_prefix("./")?.trim_start_matches("r#"), path.file_stem()?.to_str()?);
    // A crate root with any name keeps its modules beside it, as `mod.rs` does.
    let nested_first = [format!("{stem}/{name}"), name.to_owned()];
    let bases = &nested_first[usize::from(matches!(stem, "mod" | "lib" | "main"))..];
    let mut candidates = bases.iter().flat_map(|base| [format!("{base}.rs"), format!("{base}/mod.rs")]);
    candidates
        .find(|candidate| store.project.packages().has_file(directory, candidate))
        .map(|found| directory.join(found))
}

impl Rust {
    fn find_package_directory(&self, store: &Store, directory: &Path) -> Arc<Path> {
        self.package_directories.get_or_compute(directory, || {
            store
                .project
                .packages()
                .find_cargo_package(directory)
                .map_or_else(|| store.find_root(directory), |(_, found)| found.into())
        })
    }

    fn load_package(&self, store: &Store, file: FileIndex) -> Arc<Package> {
        if store[file].is_library() {
            return Arc::default();
        }
        let directory = self.find_package_directory(store, store[file].directory());
        let list = self.file_lists.get_or_compute(&*directory, || {
            let mut paths = store.list_files(&directory, "rs");
            paths.retain(|path| {
                path.parent().is_some_and(|parent| self.find_package_directory(store, parent) == directory)
            });
            FileList::new(paths)
        });
        store.preload_files(&list);
        self.packages.get_or_compute(&*directory, || {
            let mut package = Package::default();
            list.paths.iter().filter_map(|path| store.load_file(path)).for_each(|file| package.add_file(store, file));
            Arc::new(package)
        })
    }

    /// Returns the `mod` items from `file` up to its crate root.
    fn collect_parents(&self, store: &Store, file: FileIndex) -> Vec<DeclarationRef> {
        let package = self.load_package(store, file);
        let parents = std::iter::successors(package.parents.get(&file), |parent| package.parents.get(&parent.file));
        parents.copied().take(MAX_MODULE_DEPTH).collect()
    }
}

impl Package {
    fn add_file(&mut self, store: &Store, file: FileIndex) {
        let symbols = &store[file].symbols;
        self.first_file.get_or_insert(file);
        for (id, declaration) in symbols.iter_declarations() {
            let item = DeclarationRef { file, id };
            match (declaration.kind, symbols[declaration.value]) {
                (DeclarationKind::Module, Expression::Module(specifier)) => {
                    let child = find_module_file(store, &store[file].path, &symbols[specifier])
                        .and_then(|path| store.load_file(&path));
                    // If a library and a binary declare the same file, the library's path is its symbol.
                    if let Some(child) =
                        child.filter(|child| !self.parents.contains_key(child) || store[file].path.ends_with("lib.rs"))
                    {
                        self.parents.insert(child, item);
                    }
                }
                // An `impl` inside a function is omitted, because function bodies may be folded.
                (DeclarationKind::Extension, _) if symbols[declaration.scope].kind == ScopeKind::Module => {
                    let is_blanket =
                        store.iter_type_parameters(item).any(|parameter| store[parameter].name == declaration.name);
                    self.extensions
                        .entry(if is_blanket { "" } else { &symbols[declaration.name] }.into())
                        .or_default()
                        .push(item);
                }
                _ => {}
            }
        }
    }
}

impl ModuleSystem for Rust {
    fn semantics(&self) -> &'static Semantics {
        &Semantics {
            prelude: "std::prelude",
            root_type: "AnyValue",
            has_static_overloads: true,
            has_implementation_blocks: true,
            ..Semantics::DEFAULT
        }
    }

    fn resolve_specifier(&self, store: &Store, file: FileIndex, specifier: &str) -> Option<Entity> {
        let module = match specifier {
            "crate" => Module::Scope(
                self.collect_parents(store, file).last().map_or(file, |parent| parent.file),
                ScopeId::default(),
            ),
            "super" => {
                let parent = *self.load_package(store, file).parents.get(&file)?;
                Module::Scope(parent.file, store[parent].scope)
            }
            _ if specifier.starts_with(['.', '=']) => {
                return load_module(store, &find_module_file(store, &store[file].path, specifier)?);
            }
            name => return self.find_ambient_name(store, file, name).or(Some(Entity::External(name.to_owned()))),
        };
        Some(Entity::Module(module))
    }

    fn format_symbol_prefix(&self, store: &Store, file: FileIndex) -> String {
        let parents = self.collect_parents(store, file);
        let root = &store[parents.last().map_or(file, |parent| parent.file)];
        let stem = root.path.file_stem().unwrap_or_default().to_string_lossy();
        let crate_name = match store.project.packages().find_cargo_package(root.directory()) {
            Some((name, directory)) if root.directory() == directory.join("src") || stem == "lib" => name,
            None if matches!(&*stem, "lib" | "main") => "crate".to_owned(),
            _ if stem == "main" => root.directory().file_name().unwrap_or_default().to_string_lossy().replace('-', "_"),
            _ => stem.replace('-', "_"),
        };
        let modules =
            parents.iter().flat_map(|&parent| std::iter::successors(Some(parent), |&item| store.find_owner(item)));
        let names: Vec<&str> = modules.map(|module| store.get_name(module)).chain([&*crate_name]).collect();
        names.iter().rev().flat_map(|name| [name, "::"]).collect()
    }

    fn find_ambient_name(&self, store: &Store, file: FileIndex, name: &str) -> Option<Entity> {
        match store.project.packages().find_cargo_crate(store[file].directory(), name) {
            Some(CargoCrate::Local(root)) => load_module(store, &root),
            _ if matches!(name, "std" | "core" | "alloc") => Some(Entity::External("std".to_owned())),
            Some(CargoCrate::External) => Some(Entity::External(name.to_owned())),
            None => None,
        }
    }

    /// Finds a macro of the standard library. Macros are the only names in the method namespace.
    fn find_remaining_name(&self, _: &Store, _: FileIndex, name: &str, namespaces: Namespaces) -> Option<Entity> {
        let is_standard = namespaces == Namespaces::METHOD && STANDARD_MACROS.split_whitespace().any(|it| it == name);
        is_standard.then(|| Entity::External(format!("std::{name}")))
    }

    fn find_extension_context(&self, store: &Store, file: FileIndex) -> Option<FileIndex> {
        self.load_package(store, file).first_file
    }

    fn find_extensions(&self, store: &Store, file: FileIndex, type_name: &str) -> Vec<DeclarationRef> {
        self.load_package(store, file).extensions.get(type_name).cloned().unwrap_or_default()
    }
}
