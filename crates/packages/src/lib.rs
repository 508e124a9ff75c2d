//! Resolves an import to its package and origin, using the manifests and directories around the importing file.
//!
//! Independent of user queries. Results depend only on the file's path and [`Facts`] and on the file system, not on the
//! search root or on thread scheduling. `docs/packages.md` documents the rules.

pub mod audit;
mod c;
mod cargo;
mod disk;
mod dotnet;
mod elixir;
mod go;
mod haskell;
mod jvm;
mod layout;
mod lua;
mod manifests;
mod memo;
mod names;
mod npm;
mod path;
mod php;
mod project_cache;
mod provenance;
mod python;
mod repository;
mod ruby;
mod solidity;
mod swift;
mod yaml;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub use ast_find_grammars::Ecosystem;
use ast_find_semantic::{Facts, ImportBase};
use disk::Disk;
pub use disk::join_path;
pub use layout::CargoCrate;
pub use memo::Memo;
pub use provenance::{Origin, Provenance};
pub use repository::{VERSION_CONTROL_DIRECTORIES, is_repository_root};
use rustc_hash::FxHashSet;

type ResolverFactory = for<'a> fn(&'a Packages, &Importer) -> Box<dyn Resolve + 'a>;

/// Returns whether, in `ecosystem`, [`ImportResolver::qualify_relative_name`] can return segments that do not occur in
/// the importing file.
pub fn has_relative_names(ecosystem: Ecosystem) -> bool {
    ecosystem == Ecosystem::Python
}

fn get_resolver_factory(ecosystem: Ecosystem) -> ResolverFactory {
    match ecosystem {
        Ecosystem::Npm => |packages, file| Box::new(packages.npm.create_resolver(&packages.disk, file)),
        Ecosystem::Python => |packages, file| Box::new(packages.python.create_resolver(&packages.disk, file.path)),
        Ecosystem::Go => |packages, file| Box::new(packages.go.create_resolver(&packages.disk, file.directory)),
        Ecosystem::Cargo => |packages, file| Box::new(packages.cargo.create_resolver(&packages.disk, file)),
        Ecosystem::Jvm => |packages, file| Box::new(packages.jvm.create_resolver(&packages.disk, file)),
        Ecosystem::Dotnet => |packages, file| Box::new(packages.dotnet.create_resolver(&packages.disk, file)),
        Ecosystem::C => |packages, file| Box::new(packages.c.create_resolver(&packages.disk, file)),
        Ecosystem::Elixir => |packages, file| Box::new(packages.elixir.create_resolver(&packages.disk, file)),
        Ecosystem::Haskell => |packages, file| Box::new(packages.haskell.create_resolver(&packages.disk, file)),
        Ecosystem::Lua => |packages, file| Box::new(packages.lua.create_resolver(&packages.disk, file)),
        Ecosystem::Path => |packages, file| Box::new(path::create_resolver(&packages.npm, &packages.disk, file)),
        Ecosystem::Php => |packages, file| Box::new(packages.php.create_resolver(&packages.disk, file)),
        Ecosystem::Ruby => |packages, file| Box::new(packages.ruby.create_resolver(&packages.disk, file)),
        Ecosystem::Solidity => |packages, file| Box::new(packages.solidity.create_resolver(&packages.disk, file)),
        Ecosystem::Swift => |packages, file| Box::new(packages.swift.create_resolver(&packages.disk, file)),
    }
}

/// A cache of project metadata. Loads lazily and is never invalidated, so create one instance per search.
#[derive(Default)]
pub struct Packages {
    disk: Disk,
    npm: npm::Npm,
    python: python::Python,
    go: go::Go,
    cargo: cargo::Cargo,
    jvm: jvm::Jvm,
    dotnet: dotnet::Dotnet,
    c: c::C,
    elixir: elixir::Elixir,
    haskell: haskell::Haskell,
    lua: lua::Lua,
    php: php::Php,
    ruby: ruby::Ruby,
    solidity: solidity::Solidity,
    swift: swift::Swift,
}

impl Packages {
    /// Returns the error message for each manifest that has failed to load. Such manifests are treated as empty.
    pub fn collect_manifest_errors(&self) -> BTreeMap<PathBuf, String> {
        self.disk.manifests.collect_errors()
    }

    /// Creates a resolver for the imports of `absolute_file`, whose `facts` were extracted from `text`.
    pub fn create_resolver(
        &self,
        ecosystem: Ecosystem,
        absolute_file: &Path,
        facts: &Facts,
        text: &[u8],
    ) -> ImportResolver<'_> {
        let path = disk::normalize_path(absolute_file);
        let directory = path.parent().unwrap_or(&path);
        ImportResolver(get_resolver_factory(ecosystem)(self, &Importer { path: &path, directory, facts, text }))
    }
}

/// Resolves the imports of one file.
pub struct ImportResolver<'a>(Box<dyn Resolve + 'a>);

impl ImportResolver<'_> {
    /// Returns the package and origin of `module`, the specifier as written in the import, without quotes.
    pub fn resolve(&self, module: &str) -> Provenance {
        if module.is_empty() { Provenance::RELATIVE } else { self.0.resolve(module) }
    }

    /// Returns the name under which a manifest declares the dependency that provides `module`. `names` are the imported
    /// members, which identify the dependency if several share a namespace.
    pub fn find_distribution(&self, module: &str, names: &[&str]) -> Option<String> {
        if module.is_empty() { None } else { self.0.find_distribution(module, names) }
    }

    /// Returns the fully qualified form of `name` from a relative import, if the language has such names.
    pub fn qualify_relative_name(&self, name: &str) -> Option<String> {
        self.0.qualify_relative_name(name)
    }
}

/// The importing file.
struct Importer<'a> {
    path: &'a Path,
    directory: &'a Path,
    facts: &'a Facts,
    /// The text to which the spans in `facts` refer.
    text: &'a [u8],
}

impl Importer<'_> {
    /// Returns the modules that the file imports with `base`.
    fn collect_modules(&self, base: ImportBase) -> FxHashSet<String> {
        self.facts
            .imports
            .iter()
            .filter(|import| import.base == base)
            .filter_map(|import| import.module.clone())
            .collect()
    }
}

trait Resolve: Send + Sync {
    fn resolve(&self, module: &str) -> Provenance;

    fn find_distribution(&self, _module: &str, _names: &[&str]) -> Option<String> {
        None
    }

    fn qualify_relative_name(&self, _name: &str) -> Option<String> {
        None
    }
}

impl<F: Fn(&str) -> Provenance + Send + Sync> Resolve for F {
    fn resolve(&self, module: &str) -> Provenance {
        self(module)
    }
}
