//! The modules of JavaScript and TypeScript.

use super::{Entity, ModuleSystem, Semantics, format_relative_path, load_module};
use crate::store::Store;
use crate::value::FileIndex;

pub(super) struct Ecma;

impl ModuleSystem for Ecma {
    fn semantics(&self) -> &'static Semantics {
        &Semantics {
            prelude: "globalThis",
            root_type: "Object",
            tuple_type: "Array",
            constructor_name: Some("constructor"),
            has_open_globals: true,
            ..Semantics::DEFAULT
        }
    }

    fn resolve_specifier(&self, store: &Store, file: FileIndex, specifier: &str) -> Option<Entity> {
        match store.project.packages().resolve_npm_file(&store[file].path, specifier) {
            Some(path) => load_module(store, &path),
            None if specifier.starts_with(['.', '/', '#', '~']) || specifier.starts_with("@/") => None,
            None => Some(Entity::External(specifier.strip_prefix("node:").unwrap_or(specifier).to_owned())),
        }
    }

    fn format_symbol_prefix(&self, store: &Store, file: FileIndex) -> String {
        format_relative_path(&store[file].path, &store.find_root(store[file].directory()), "/") + "#"
    }
}
