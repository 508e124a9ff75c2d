//! Audits each `package.json`.

mod installed;
mod package;
mod references;
pub mod scan;
mod tables;

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use self::installed::{LOCK_FILE_NAMES, LockedPackages, PackageInfo, read_lock_file};
use self::package::Package;
use self::tables::{ALIAS_SCOPES, UNINSTALLED_MODULES, VIRTUAL_MODULES};
use super::manifest::Manifest;
use super::specifier::{Specifier, extract_package, extract_scheme};
use super::{Npm, format_types_package};
use crate::Origin;
use crate::audit::conventions::matches_wildcard;
use crate::audit::ledger::{Ledger, Location, Need, Scope};
use crate::audit::paths::to_relative_path;
use crate::audit::usage::{ImportKind, ImportUse};
use crate::disk::{Disk, get_file_name};
use crate::manifests::iter_entries;
use crate::memo::Memo;
use crate::names::{is_within, take_segments};

const DEPENDENCY_TABLES: [(&str, Scope); 4] = [
    ("dependencies", Scope::Production),
    ("devDependencies", Scope::Development),
    ("peerDependencies", Scope::Optional),
    ("optionalDependencies", Scope::Optional),
];

struct Auditor<'a> {
    npm: &'a Npm,
    disk: &'a Disk,
    ledger: Ledger<'a>,
    /// Indexed like the members of `ledger`.
    packages: Vec<Package>,
    /// The lock file in each member's directory, read on first use.
    lock_files: Vec<OnceCell<Option<LockedPackages>>>,
    /// The packages in `node_modules`, keyed by its parent directory joined with the package name.
    installed: Memo<Option<PackageInfo>>,
    members_by_name: FxHashMap<String, usize>,
    /// The indexes of the files that define aliases or ambient modules.
    alias_files: Vec<usize>,
    /// For each member, the other members that its production code imports.
    imported_members: Vec<BTreeSet<usize>>,
    /// The directories with a `deno.json`, which provides the imports of their files.
    deno_directories: Vec<&'a Path>,
}

pub fn audit_members<'a>(npm: &'a Npm, disk: &'a Disk, ledger: Ledger<'a>) -> Ledger<'a> {
    let (files, (packages, lock_files, members_by_name, imported_members)) = (ledger.files, Default::default());
    let defines_modules =
        |&index: &usize| !files[index].usage.aliases.is_empty() || !files[index].usage.ambient_modules.is_empty();
    let alias_files = (0..files.len()).filter(defines_modules).collect();
    let deno_manifests = ["deno.json", "deno.jsonc"].into_iter().flat_map(|name| ledger.iter_paths_named(name));
    let deno_directories = deno_manifests.filter_map(Path::parent).collect();
    let mut auditor = Auditor {
        npm,
        disk,
        ledger,
        packages,
        lock_files,
        installed: Memo::default(),
        members_by_name,
        alias_files,
        imported_members,
        deno_directories,
    };
    auditor.ledger.iter_paths_named("package.json").for_each(|path| auditor.add_package(path));
    auditor.ledger.assign_files();
    for member in 0..auditor.packages.len() {
        for file in auditor.ledger.members[member].source_files.clone() {
            auditor.record_file(member, file);
        }
    }
    auditor.find_references();
    auditor.ledger
}

impl Auditor<'_> {
    fn add_package(&mut self, path: &Path) {
        let directory = path.parent().unwrap_or(path);
        let scope = self.npm.load_scope(self.disk, directory);
        let Some((manifest, ancestors)) = scope.manifests.split_first() else { return };
        let (json, error) = (manifest.json(), self.disk.manifests.find_error(path));
        let has_dependencies = DEPENDENCY_TABLES.iter().any(|(table, _)| json[table].is_object());
        let is_workspace_member = ancestors.iter().any(|root: &Arc<Manifest>| root.has_member_at(self.disk, directory));
        // Such a file only sets the module type or the entry point of a directory.
        let is_marker = !has_dependencies && !is_workspace_member && !ancestors.is_empty() && json["version"].is_null();
        if is_marker && error.is_none() && !self.ledger.is_fixture_manifest(path) {
            return;
        }
        let is_fixture = if is_workspace_member || self.find_lock_file_name(directory).is_some() {
            self.ledger.to_searched_path(path).contains("fixture")
        } else {
            self.ledger.is_fixture_manifest(path)
        };
        let is_audited = self.ledger.check_manifest(path, error, !is_fixture);
        let member = self.ledger.add_member(path, is_audited);
        for (table, scope) in DEPENDENCY_TABLES {
            for (name, _) in iter_entries(&json[table]) {
                let declaration = member.declare(name, path, name, scope);
                if scope == Scope::Optional {
                    declaration.add_reason(&format!("listed in {table}"), None);
                }
            }
        }
        // A peer that is only in `peerDependenciesMeta` accepts any version.
        for (name, _) in iter_entries(&json["peerDependenciesMeta"]) {
            member.declare(name, path, name, Scope::Optional).add_reason("listed in peerDependenciesMeta", None);
        }
        let package = Package::new(manifest.clone(), is_workspace_member);
        if let Some(name) = package.name().filter(|_| is_audited) {
            self.members_by_name.insert(name.to_owned(), self.packages.len());
        }
        self.packages.push(package);
        self.lock_files.push(OnceCell::new());
        self.imported_members.push(BTreeSet::new());
    }

    fn find_lock_file_name(&self, directory: &Path) -> Option<&'static str> {
        let listing = self.disk.list_directory(directory);
        LOCK_FILE_NAMES.into_iter().find(|name| listing.has_file(name))
    }

    /// Returns the packages of the nearest lock file at or above `member`.
    fn load_lock_file(&self, member: usize) -> Option<&LockedPackages> {
        self.ledger.iter_lineage(member).find_map(|index| {
            let directory = self.packages[index].directory();
            let read = || read_lock_file(&directory.join(self.find_lock_file_name(directory)?));
            self.lock_files[index].get_or_init(read).as_ref()
        })
    }

    fn record_file(&mut self, member: usize, file_index: usize) {
        let (file, package) = (&self.ledger.files[file_index], &self.packages[member]);
        let file_need = OnceCell::new();
        let relative_path = to_relative_path(&file.path, package.directory());
        for import in file.usage.imports.iter().filter(|it| !it.module.starts_with('.')) {
            let need = match *file_need.get_or_init(|| self.packages[member].classify_file(&relative_path)) {
                _ if file.usage.is_standalone || import.is_optional => Need::None,
                _ if matches!(import.kind, ImportKind::Mock | ImportKind::TypesReference) => Need::None,
                Need::Production if import.is_type_only => Need::Development,
                need => need,
            };
            if import.kind != ImportKind::PathReference {
                self.record_import(member, import, (file_index, import.line), need);
            }
        }
    }

    fn record_import(&mut self, member: usize, import: &ImportUse, location: Location, need: Need) {
        let path = &self.ledger.files[location.0].path;
        let Specifier::Bare(specifier) = Specifier::from_module(&import.module) else { return };
        let scope = self.npm.load_scope(self.disk, path.parent().unwrap_or(path));
        let mapped = scope.manifests.iter().take(usize::from(specifier.starts_with('#')));
        let mapped = mapped.filter_map(|manifest| manifest.resolve_subpath_import(specifier)).next();
        let specifier = mapped.as_deref().unwrap_or(specifier);
        // A framework provides virtual modules under its own name, such as `astro:content`.
        let scheme = extract_scheme(specifier);
        let Some(name) = scheme.or_else(|| extract_package(specifier)) else { return };
        let provenance = scope.resolution_cache.get_or_compute(specifier, || scope.resolve(self.disk, specifier));
        let is_package = scheme.is_none() && provenance.origin != Origin::Stdlib && provenance.package.is_some();
        // Electron is the host of its application, and is a development dependency by design.
        let need = match need {
            _ if !is_package => Need::None,
            Need::Production if name == "electron" => Need::Development,
            need => need,
        };
        if need == Need::Production {
            self.imported_members[member].extend(self.members_by_name.get(name));
        }
        let types_name = format_types_package(name);
        let find_declaration = |key: &str| self.ledger.find_declaring_member(member, key);
        let (declaring_member, types_member) = (find_declaration(name), find_declaration(&types_name));
        let is_self_import = self.ledger.iter_lineage(member).any(|index| self.packages[index].name() == Some(name));
        match (declaring_member, types_member) {
            (Some(declaring_member), _) if declaring_member == member => {
                self.ledger.record_use(member, name, location, need);
            }
            (Some(ancestor), _) => {
                self.ledger.record_use(ancestor, name, location, Need::None);
                if need == Need::Production && self.packages[member].is_isolated && !is_self_import {
                    self.ledger.record_undeclared(member, name, location, need);
                }
            }
            (None, Some(types_member)) if !is_package => {
                self.ledger.members[types_member].add_reason(&types_name, &format!("types for {name}"), None);
                if import.kind == ImportKind::TypesReference {
                    self.ledger.record_use(types_member, &types_name, location, Need::None);
                }
            }
            (None, Some(types_member)) if import.is_type_only || self.is_types_only(member, name, path) => {
                self.ledger.record_use(types_member, &types_name, location, Need::None);
            }
            (None, _)
                if need == Need::None || is_self_import || self.is_provided(member, name, specifier, path, need) => {}
            (None, _) => {
                self.ledger.record_undeclared(member, name, location, need);
                if let Some(types_member) = types_member {
                    self.ledger.members[types_member].add_reason(&types_name, &format!("types for {name}"), None);
                }
            }
        }
    }

    /// Returns whether `name`, of which only the `@types` package is declared, has no package of its own.
    fn is_types_only(&self, member: usize, name: &str, importer: &Path) -> bool {
        let is_typescript = get_file_name(importer).rsplit('.').next().is_some_and(|it| it.contains("ts"));
        UNINSTALLED_MODULES.contains(name)
            || (is_typescript && self.load_lock_file(member).is_some_and(|packages| !packages.contains_key(name)))
    }

    /// Returns whether something other than a dependency provides `specifier`, whose package would be `name`.
    fn is_provided(&self, member: usize, name: &str, specifier: &str, importer: &Path, need: Need) -> bool {
        let is_virtual = |row: &str| {
            let mut words = row.split_ascii_whitespace();
            words.next().is_some_and(|host| self.ledger.find_declaring_member(member, host).is_some())
                && words.any(|pattern| matches_wildcard(pattern, specifier))
        };
        let package = &self.packages[member];
        let is_deno_directory =
            |directory: &&Path| importer.starts_with(directory) && !package.directory().starts_with(directory);
        if UNINSTALLED_MODULES.contains(name)
            || VIRTUAL_MODULES.lines().any(is_virtual)
            || package.manifest.json()["browser"].get(specifier).is_some()
            || self.deno_directories.iter().any(is_deno_directory)
        {
            return true;
        }
        let is_locked = self.load_lock_file(member).map(|packages| packages.contains_key(name));
        let is_member = self.members_by_name.contains_key(name);
        if is_locked != Some(true) && !is_member && ALIAS_SCOPES.contains(take_segments(name, '/', 1)) {
            return true;
        }
        // Workspaces map their members to sources for the type checker, and still declare them for publishing.
        let mut keys = self.ledger.members[member].declarations.keys();
        let needs_declaration = is_member
            && need == Need::Production
            && self.ledger.members[member].parent.is_some()
            && (package.is_isolated || keys.any(|key| self.members_by_name.contains_key(key)));
        let is_defined_in = |&index: &usize| {
            let usage = &self.ledger.files[index].usage;
            let is_declared = |pattern: &String| {
                // A declaration for one name usually adds types to a package that lacks them.
                matches_wildcard(pattern, specifier) && *pattern != "*" && is_locked == Some(false) && !is_member
            };
            let is_alias = |alias: &String| is_within(specifier, alias, '/') && is_locked != Some(true);
            self.ledger.owners[index].is_none_or(|owner| self.ledger.iter_lineage(member).any(|it| it == owner))
                && (usage.aliases.iter().any(is_alias) || usage.ambient_modules.iter().any(is_declared))
        };
        // A bundler or a test runner may search a source directory for bare specifiers.
        let is_source_file = || {
            let directory = self.packages[member].directory();
            let roots = ["", "src", "app", "lib", "app/javascript"].map(|root| directory.join(root));
            let resolve = |root: &Path| self.npm.resolve_file(self.disk, &root.join("_.ts"), &format!("./{specifier}"));
            let has_entry = |root: &&std::path::PathBuf| {
                let (listing, first) = (self.disk.list_directory(root), take_segments(specifier, '/', 1));
                listing.has_directory(first) || listing.find_extensions(first).next().is_some()
            };
            roots.iter().filter(has_entry).any(|root| resolve(root).is_some_and(|found| found != importer))
        };
        (!needs_declaration && self.alias_files.iter().any(is_defined_in))
            || (is_locked != Some(true) && !is_member && is_source_file())
    }
}
