//! Resolves JavaScript and TypeScript imports from the specifier syntax, path aliases and manifests.

pub mod audit;
mod files;
mod manifest;
mod specifier;
mod tsconfig;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use ast_find_semantic::ImportBase;
use rustc_hash::FxHashSet;

pub use self::files::find_import_stem;
use self::manifest::Manifest;
use self::specifier::Specifier;
pub use self::specifier::extract_package;
use self::tsconfig::{AliasMatch, Aliases};
use crate::disk::Disk;
use crate::memo::Memo;
use crate::{Importer, Origin, Provenance, Resolve};

const CONFIG_FILE_NAMES: [&str; 3] = ["tsconfig.json", "jsconfig.json", "tsconfig.base.json"];

#[derive(Default)]
pub struct Npm {
    scopes: Memo<Arc<Scope>>,
}

/// The resolution state shared by all directories under one manifest or configuration file.
#[derive(Default)]
struct Scope {
    /// The enclosing manifests, nearest first.
    manifests: Vec<Arc<Manifest>>,
    config: Option<PathBuf>,
    aliases: OnceLock<Vec<Aliases>>,
    resolution_cache: Memo<Provenance>,
    /// The project file for each bare specifier.
    files: Memo<Option<PathBuf>>,
}

pub struct NpmResolver<'a> {
    npm: &'a Npm,
    disk: &'a Disk,
    directory: PathBuf,
    scope: OnceLock<Arc<Scope>>,
    /// The values of the file's `/// <reference path>` directives.
    referenced_paths: FxHashSet<String>,
    /// The values of the file's `/// <reference types>` directives, except modules that it also imports.
    referenced_types: FxHashSet<String>,
}

impl Npm {
    pub fn create_resolver<'a>(&'a self, disk: &'a Disk, file: &Importer) -> NpmResolver<'a> {
        let mut referenced_types = file.collect_modules(ImportBase::SearchPath);
        if !referenced_types.is_empty() {
            referenced_types = &referenced_types - &file.collect_modules(ImportBase::Default);
        }
        NpmResolver {
            npm: self,
            disk,
            directory: file.directory.to_owned(),
            scope: OnceLock::new(),
            referenced_paths: file.collect_modules(ImportBase::Directory),
            referenced_types,
        }
    }

    fn load_scope(&self, disk: &Disk, directory: &Path) -> Arc<Scope> {
        self.scopes.get_or_compute(directory, || {
            let parent_scope =
                disk.find_parent_in_project(directory).map(|it| self.load_scope(disk, it)).unwrap_or_default();
            let manifest = Manifest::read_from_directory(disk, directory).map(Arc::new);
            let config = CONFIG_FILE_NAMES.iter().map(|it| directory.join(it)).find(|it| it.is_file());
            if manifest.is_none() && config.is_none() {
                return parent_scope;
            }
            let manifests = manifest.into_iter().chain(parent_scope.manifests.iter().cloned()).collect();
            Arc::new(Scope { manifests, config: config.or_else(|| parent_scope.config.clone()), ..Scope::default() })
        })
    }
}

impl NpmResolver<'_> {
    /// Returns the provenance of the package in the bare specifier `module`, if a manifest declares that package.
    pub fn find_declared_package(&self, module: &str) -> Option<Provenance> {
        self.load_scope().find_declared_package(self.disk, extract_package(module)?)
    }

    fn load_scope(&self) -> &Scope {
        self.scope.get_or_init(|| self.npm.load_scope(self.disk, &self.directory))
    }
}

impl Resolve for NpmResolver<'_> {
    fn resolve(&self, module: &str) -> Provenance {
        match Specifier::from_module(module) {
            Specifier::Resolved(provenance) => provenance,
            Specifier::Bare(_) if self.referenced_paths.contains(module) => Provenance::RELATIVE,
            Specifier::Bare(name) if self.referenced_types.contains(module) => {
                self.load_scope().resolve_types(self.disk, name)
            }
            Specifier::Bare(name) => {
                let scope = self.load_scope();
                scope.resolution_cache.get_or_compute(name, || scope.resolve(self.disk, name))
            }
        }
    }

    fn find_distribution(&self, module: &str, _names: &[&str]) -> Option<String> {
        let (Specifier::Bare(name), Provenance { package: Some(package), origin: Origin::External | Origin::Local }) =
            (Specifier::from_module(module), self.resolve(module))
        else {
            return None;
        };
        // The key of a dependency differs from its package if it is an `npm:` alias.
        let (written, scope) = (extract_package(name).unwrap_or(&package), self.load_scope());
        let candidates = match self.referenced_types.contains(module) {
            true => [&package, written],
            false => [written, &package],
        };
        let is_declared = |key: &&str| scope.manifests.iter().any(|manifest| manifest.find_dependency(key).is_some());
        let types_package = format_types_package(written);
        candidates.into_iter().chain([&*types_package]).find(is_declared).map(str::to_owned)
    }
}

fn format_types_package(package: &str) -> String {
    format!("@types/{}", package.trim_start_matches('@').replace('/', "__"))
}

impl Scope {
    fn resolve(&self, disk: &Disk, module: &str) -> Provenance {
        if module.starts_with('#') {
            let target = self.manifests.iter().find_map(|it| it.resolve_subpath_import(module));
            return match target.as_deref().map(Specifier::from_module) {
                Some(Specifier::Bare(name)) => self.resolve_name(disk, name),
                Some(Specifier::Resolved(it)) if it.origin != Origin::Relative => it,
                _ => Provenance::from_origin(Origin::Local),
            };
        }
        self.resolve_name(disk, module)
    }

    fn resolve_name(&self, disk: &Disk, module: &str) -> Provenance {
        // A framework provides virtual modules under its own name, such as `astro:content`.
        if let Some(scheme) = specifier::extract_scheme(module) {
            let fallback = if scheme == "astro" {
                Provenance::new_external(scheme)
            } else {
                Provenance::from_origin(Origin::Local)
            };
            return self.find_declared_package(disk, scheme).unwrap_or(fallback);
        }
        let Some(package) = specifier::find_builtin(module).or_else(|| extract_package(module)) else {
            return Provenance::from_origin(Origin::Local);
        };
        let alias = self
            .load_aliases(disk)
            .iter()
            .map(|aliases| aliases.match_module(disk, module))
            .max()
            .unwrap_or(AliasMatch::None);
        if let Some(name) = specifier::find_builtin(module) {
            return if alias == AliasMatch::Source {
                Provenance::from_origin(Origin::Local)
            } else {
                Provenance::new_stdlib(name)
            };
        }
        match (self.find_declared_package(disk, package), alias) {
            (Some(declared), _) if declared.origin == Origin::Local => declared,
            (_, AliasMatch::Source) | (None, AliasMatch::PatternOnly) => Provenance::from_origin(Origin::Local),
            (Some(declared), _) => declared,
            (None, AliasMatch::None) if package == "bun" => Provenance::new_stdlib(package),
            (None, AliasMatch::None) => Provenance::new_external(package),
        }
    }

    fn find_declared_package(&self, disk: &Disk, package: &str) -> Option<Provenance> {
        for manifest in &self.manifests {
            if let Some(range) = manifest.find_dependency(package) {
                return Some(self.classify_dependency(disk, package, range));
            }
            if manifest.has_name(package) {
                return Some(Provenance::new_local(package));
            }
        }
        self.find_member(disk, package).map(|_| Provenance::new_local(package))
    }

    /// Returns the provenance of `package`, which a manifest declares with `range`.
    fn classify_dependency(&self, disk: &Disk, package: &str, range: &str) -> Provenance {
        let find_catalog_entry =
            |catalog: &str| self.manifests.iter().find_map(|it| it.find_catalog_entry(catalog.trim(), package));
        let range = range.strip_prefix("catalog:").and_then(find_catalog_entry).unwrap_or(range);
        if specifier::is_local_dependency(range)
            || self.manifests.iter().any(|it| it.links_member(disk, package, range))
        {
            return Provenance::new_local(package);
        }
        Provenance::new_external(
            range.strip_prefix("npm:").and_then(specifier::extract_versioned_package).unwrap_or(package),
        )
    }

    /// Resolves `/// <reference types="name" />`, which prefers the `@types` package of `name`.
    fn resolve_types(&self, disk: &Disk, name: &str) -> Provenance {
        let package = extract_package(name).unwrap_or(name);
        let types_package = format_types_package(package);
        let fallback = if package == "node" { &types_package } else { package };
        let declared = [&types_package, package].into_iter().find_map(|it| self.find_declared_package(disk, it));
        declared.unwrap_or_else(|| Provenance::new_external(fallback))
    }

    fn find_member(&self, disk: &Disk, package: &str) -> Option<&Path> {
        self.manifests.iter().find_map(|manifest| manifest.find_member(disk, package))
    }

    fn load_aliases(&self, disk: &Disk) -> &[Aliases] {
        let member = |package: &str| self.find_member(disk, package).map(Path::to_owned);
        self.aliases.get_or_init(|| {
            self.config.iter().flat_map(|config| Aliases::read_configs(disk, config, &member)).collect()
        })
    }
}
