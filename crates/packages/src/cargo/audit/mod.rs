//! Audits each `Cargo.toml`.

pub mod crate_usage;
mod lexer;
mod references;
mod targets;

use std::cell::OnceCell;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use self::crate_usage::{Context, CrateUsage, PathRoot};
use self::targets::{Role, assign_roles};
use super::Cargo;
use super::manifest::Manifest;
use crate::audit::ledger::{Ledger, Need, Scope};
use crate::disk::Disk;
use crate::names::NameSet;

/// Crates that code often names only by path. Without a lock file, such a name is otherwise taken for a module that a
/// glob import provides.
static COMMON_CRATES: NameSet = NameSet::new(
    "anyhow async_trait base64 bincode bitflags bytes cfg_if chrono clap dirs env_logger futures futures_util hex hyper
     itertools lazy_static libc log memchr num_cpus once_cell rand rayon regex reqwest serde serde_json serde_yaml
     tempfile thiserror tokio toml tracing tracing_subscriber uuid",
);

struct Auditor<'a> {
    disk: &'a Disk,
    ledger: Ledger<'a>,
    /// Indexed like the members of `ledger`.
    manifests: Vec<Arc<Manifest>>,
    /// For each member, the crates that its `Cargo.lock` or a manifest at or below it names, by their name in code.
    known_crates: Vec<OnceCell<FxHashMap<String, String>>>,
    /// For each member, the crates that its macros name.
    template_roots: Vec<FxHashSet<&'a str>>,
    /// The names that any file binds, and that a glob import may therefore provide.
    bound_names: FxHashSet<&'a str>,
}

/// The names that are in scope in all files of a package.
struct PackageScope<'a> {
    member: usize,
    /// The package's own library, and the aliases of crates.
    global_names: FxHashSet<&'a str>,
    /// The names that any file of the package binds.
    bound_names: FxHashSet<&'a str>,
    /// All names that start a path in the package.
    roots: FxHashSet<&'a str>,
}

fn to_crate_name(package: &str) -> String {
    package.replace('-', "_")
}

pub fn audit_members<'a>(cargo: &Cargo, disk: &'a Disk, mut ledger: Ledger<'a>) -> Ledger<'a> {
    let paths = ledger.iter_paths_named("Cargo.toml");
    let manifests: Vec<_> = paths.filter_map(|path| add_package(cargo, disk, &mut ledger, path)).collect();
    if manifests.is_empty() {
        return ledger;
    }
    ledger.assign_files();
    let usages =
        ledger.files.iter().enumerate().filter_map(|(index, it)| Some((index, it.usage.crate_usage.as_ref()?)));
    let indexes = usages.clone().map(|(index, _)| (ledger.files[index].path.as_os_str(), index)).collect();
    let bound_names = usages.flat_map(|(_, usage)| &usage.bound_names).map(String::as_str).collect();
    let (known_crates, template_roots) = manifests.iter().map(|_| Default::default()).unzip();
    let mut auditor = Auditor { disk, ledger, manifests, known_crates, template_roots, bound_names };
    for member in 0..auditor.manifests.len() {
        if auditor.manifests[member].is_package() {
            let roles = assign_roles(&auditor.ledger, member, auditor.manifests[member].toml(), &indexes);
            auditor.record_package(member, &roles);
        }
    }
    auditor.find_references();
    auditor.ledger
}

fn add_package(cargo: &Cargo, disk: &Disk, ledger: &mut Ledger<'_>, path: &Path) -> Option<Arc<Manifest>> {
    let manifest = cargo.find_manifest(disk, path.parent()?)?;
    let is_audited = !ledger.is_fixture_manifest(path)
        || (manifest.is_workspace_member(disk) && !ledger.to_searched_path(path).contains("fixture"));
    let is_audited = ledger.check_manifest(path, disk.manifests.find_error(path), is_audited);
    let member = ledger.add_member(path, is_audited);
    for (table, name, _) in manifest.iter_dependencies() {
        let scope = if table == "dependencies" { Scope::Production } else { Scope::Development };
        member.declare(&to_crate_name(name), path, name, scope);
    }
    Some(manifest)
}

impl<'a> Auditor<'a> {
    fn load_known_crates(&self, member: usize) -> &FxHashMap<String, String> {
        let root = self.manifests[member].workspace_directory();
        let root =
            self.ledger.iter_lineage(member).find(|&it| self.ledger.members[it].directory == root).unwrap_or(member);
        self.known_crates[root].get_or_init(|| {
            let lock_path = self.ledger.members[root].directory.join("Cargo.lock");
            let lock_text = self.disk.manifests.read_text(&lock_path).unwrap_or_default();
            let locked = lock_text.lines().filter_map(|line| line.strip_prefix("name = \"")?.strip_suffix('"'));
            let declared = self.manifests.iter().flat_map(|manifest| {
                let shared = crate::manifests::iter_entries(&manifest.toml()["workspace"]["dependencies"]);
                let names =
                    manifest.iter_dependencies().map(|(_, name, _)| name).chain(shared.map(|(name, _)| &**name));
                names.chain(manifest.toml()["package"]["name"].as_str())
            });
            locked.chain(declared).map(|name| (to_crate_name(name), name.to_owned())).collect()
        })
    }

    fn record_package(&mut self, member: usize, roles: &FxHashMap<usize, Role>) {
        let (files, manifest) = (self.ledger.files, self.manifests[member].clone());
        let usages =
            || roles.iter().filter_map(|(&file, &role)| Some((file, role, files[file].usage.crate_usage.as_deref()?)));
        let library = manifest.describe_package().map(|(name, _)| name).unwrap_or_default();
        let aliases = usages().flat_map(|(.., usage)| &usage.crate_aliases).map(String::as_str);
        let mut scope = PackageScope {
            member,
            global_names: aliases.chain([&*library]).collect(),
            bound_names: usages().flat_map(|(.., usage)| &usage.bound_names).map(String::as_str).collect(),
            roots: usages().flat_map(|(.., usage)| &usage.roots).map(|root| &*root.name).collect(),
        };
        // In the 2015 edition, the path of an import starts at the crate root.
        let edition = &manifest.toml()["package"]["edition"];
        if edition.is_null() || edition == "2015" {
            scope.global_names.extend(&scope.bound_names);
        }
        let mut keys: FxHashMap<&str, Option<String>> = FxHashMap::default();
        for (file, role, usage) in usages() {
            for root in &usage.roots {
                let need = match (role, root.context) {
                    (Role::Unreachable, _) | (_, Context::Template) => Need::None,
                    _ if usage.bound_names.contains(&root.name) => Need::None,
                    (Role::Production, Context::Unconditional) => Need::Production,
                    _ => Need::Development,
                };
                if root.context == Context::Template {
                    self.template_roots[member].insert(&root.name);
                }
                let is_crate = || need != Need::None && self.is_crate(&scope, usage, root);
                match keys.entry(&root.name).or_insert_with(|| self.find_key(&scope, &root.name)) {
                    Some(key) => {
                        let is_development = self.ledger.members[member].declarations[key].scope == Scope::Development;
                        let need = if is_development && !is_crate() { Need::None } else { need };
                        self.ledger.record_use(member, key, (file, root.line), need);
                    }
                    None if is_crate() => {
                        let name = self.load_known_crates(member).get(&root.name).unwrap_or(&root.name).clone();
                        self.ledger.record_undeclared(member, &name, (file, root.line), need);
                    }
                    None => {}
                }
            }
        }
    }

    /// Returns the key of the dependency whose library is `name`.
    fn find_key(&self, scope: &PackageScope<'_>, name: &str) -> Option<String> {
        let (manifest, declarations) = (&self.manifests[scope.member], &self.ledger.members[scope.member].declarations);
        if declarations.contains_key(name) {
            return Some(name.to_owned());
        }
        let unnamed_keys = || declarations.keys().filter(|key| !scope.roots.contains(key.as_str()));
        if name.starts_with(char::is_uppercase) || unnamed_keys().next().is_none() {
            return None;
        }
        let library = manifest.find_crate_by_library_name(self.disk, name).and_then(|found| found.package);
        let key = library.and_then(|package| Some(to_crate_name(manifest.find_dependency_key(&package, name)?)));
        // Only the registry knows the name of a library that differs from its package in another way.
        let is_similar = |key: &&String| {
            let (key, name) = (key.replace('_', ""), name.replace('_', ""));
            name.len() > 1 && (key.starts_with(&name) || key.ends_with(&name) || name.starts_with(&key))
        };
        let find_similar = || {
            let is_other = scope.bound_names.contains(name)
                || COMMON_CRATES.contains(name)
                || self.load_known_crates(scope.member).contains_key(name);
            if is_other { None } else { unnamed_keys().filter(is_similar).min().cloned() }
        };
        key.filter(|key| !scope.roots.contains(key.as_str())).or_else(find_similar)
    }

    /// Returns whether `root`, which its file does not bind, is certain to name a crate.
    fn is_crate(&self, scope: &PackageScope<'_>, usage: &CrateUsage, root: &PathRoot) -> bool {
        let name = &*root.name;
        if !name.starts_with(|c: char| c.is_ascii_lowercase()) || scope.global_names.contains(name) {
            return false;
        }
        let declarations = &self.ledger.members[scope.member].declarations;
        let is_known = COMMON_CRATES.contains(name) || self.load_known_crates(scope.member).contains_key(name);
        let may_provide = |(source, is_prelude): &(String, bool)| {
            let is_external = declarations.contains_key(source) || matches!(&**source, "std" | "core" | "alloc");
            let is_obvious = root.is_import || *is_prelude || COMMON_CRATES.contains(name);
            if is_external {
                !is_known || !is_obvious || (self.bound_names.contains(name) && !root.is_import)
            } else {
                !is_known || scope.bound_names.contains(name)
            }
        };
        let is_generated = root.may_be_generated || root.context == Context::MacroArgument;
        // Code that is included or expanded in another file shares that file's scope.
        let is_inherited = !root.is_import && scope.bound_names.contains(name);
        let is_certain = if is_known {
            !(is_inherited && root.context == Context::MacroArgument)
        } else {
            !is_generated && !is_inherited
        };
        is_certain && !usage.globs.iter().any(may_provide)
    }
}
