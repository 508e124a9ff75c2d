//! What differs between languages: how modules map to files, and a few rules of lookup. Only
//! [`ModuleSystems::get`] branches on the language.

mod ecma;
mod go;
mod java;
mod python;
mod rust;

use std::path::{Path, PathBuf};

use ast_find_grammars::{Language, Resolver};

use ast_find_symbols::Namespaces;

use crate::store::Store;
use crate::value::{DeclarationRef, FileIndex, Module};

/// The result of a lookup that a module system performs.
pub(crate) enum Entity {
    Declarations(Vec<DeclarationRef>),
    Module(Module),
    External(String),
}

/// The rules of a language that the evaluator applies.
pub(crate) struct Semantics {
    /// The library module whose names need no import.
    pub prelude: &'static str,
    /// The library type whose members every type has.
    pub root_type: &'static str,
    /// The library type whose members a tuple has.
    pub tuple_type: &'static str,
    /// The name of a constructor, or `None` if it is the name of its class.
    pub constructor_name: Option<&'static str>,
    /// Whether an unqualified name can refer to a member of an enclosing type.
    pub has_implicit_receiver: bool,
    /// Whether a function sees the final value of an outer variable, and not the value at its own position.
    pub binds_late: bool,
    /// Whether the arguments of a call select among functions of the same name in different types.
    pub has_static_overloads: bool,
    /// Whether the member at the least depth wins, as opposed to the first in depth-first order.
    pub prefers_shallow_members: bool,
    /// Whether a type implements each interface whose methods it has.
    pub has_structural_interfaces: bool,
    /// Whether only an extension that names an interface implements it.
    pub has_implementation_blocks: bool,
    /// Whether calling a class without `new` is the usual way to construct it.
    pub calls_construct: bool,
    /// Whether every name that nothing declares is a global of the runtime.
    pub has_open_globals: bool,
}

impl Semantics {
    const DEFAULT: Semantics = Semantics {
        prelude: "",
        root_type: "",
        tuple_type: "",
        constructor_name: Some(""),
        has_implicit_receiver: false,
        binds_late: false,
        has_static_overloads: false,
        prefers_shallow_members: false,
        has_structural_interfaces: false,
        has_implementation_blocks: false,
        calls_construct: false,
        has_open_globals: false,
    };
}

/// In each method, `file` is the file in which the lookup occurs.
pub(crate) trait ModuleSystem: Send + Sync {
    fn semantics(&self) -> &'static Semantics;

    /// Returns `None` if `specifier` belongs to the project but has no file.
    fn resolve_specifier(&self, store: &Store, file: FileIndex, specifier: &str) -> Option<Entity>;

    /// Returns what precedes a top-level name of `file` in its symbol, including the separator.
    fn format_symbol_prefix(&self, store: &Store, file: FileIndex) -> String;

    /// Returns the symbol of the module `directory`.
    fn format_directory_symbol(&self, _store: &Store, directory: &Path) -> String {
        directory.to_string_lossy().into_owned()
    }

    /// Finds a `name` that other files make visible at the top level of `file` without an import.
    fn find_ambient_name(&self, _store: &Store, _file: FileIndex, _name: &str) -> Option<Entity> {
        None
    }

    /// Like [`ModuleSystem::find_ambient_name`], for a more expensive search after all other lookups have failed.
    fn find_remaining_name(
        &self,
        _store: &Store,
        _file: FileIndex,
        _name: &str,
        _namespaces: Namespaces,
    ) -> Option<Entity> {
        None
    }

    /// Finds a member of `module` that is not declared in the module's scope.
    fn find_in_module(&self, _store: &Store, _file: FileIndex, _module: &Module, _name: &str) -> Option<Entity> {
        None
    }

    /// Finds a member of `path`, which was assumed to be external.
    fn find_in_external(&self, _store: &Store, _file: FileIndex, _path: &str, _name: &str) -> Option<Entity> {
        None
    }

    /// Returns the project's structural interfaces that declare `method_name`, or that declare no method if it is empty.
    fn find_interfaces(&self, _store: &Store, _file: FileIndex, _method_name: &str) -> Vec<DeclarationRef> {
        Vec::new()
    }

    /// Returns one file for each set of files that see the same extensions, if they can extend foreign types.
    fn find_extension_context(&self, _store: &Store, _file: FileIndex) -> Option<FileIndex> {
        None
    }

    /// Returns the extensions in the package of `file` for types named `type_name`, or for any type if it is empty.
    fn find_extensions(&self, _store: &Store, _file: FileIndex, _type_name: &str) -> Vec<DeclarationRef> {
        Vec::new()
    }
}

#[derive(Default)]
pub(crate) struct ModuleSystems {
    go: go::Go,
    java: java::Java,
    rust: rust::Rust,
}

impl ModuleSystems {
    /// `language` must have symbols.
    pub fn get(&self, language: &Language) -> &dyn ModuleSystem {
        match language.modules.resolver.expect("only languages with a resolver have symbols") {
            Resolver::Ecma => &ecma::Ecma,
            Resolver::Go => &self.go,
            Resolver::Java => &self.java,
            Resolver::Python => &python::Python,
            Resolver::Rust => &self.rust,
        }
    }
}

fn load_module(store: &Store, path: &Path) -> Option<Entity> {
    let file = store.load_file(path)?;
    Some(Entity::Module(Module::Scope(file, store[file].symbols.exports)))
}

/// Returns the segments of `path` below `base`, joined by `separator`.
fn format_relative_path(path: &Path, base: &Path, separator: &str) -> String {
    let segments: Vec<_> =
        path.strip_prefix(base).unwrap_or(path).iter().map(|segment| segment.to_string_lossy()).collect();
    segments.join(separator)
}

/// Sorts `paths` by descending length of the prefix that they share with `origin`.
fn sort_by_proximity(paths: &mut [PathBuf], origin: &Path) {
    paths.sort_by_key(|path| std::cmp::Reverse(path.iter().zip(origin).take_while(|(a, b)| a == b).count()));
}
