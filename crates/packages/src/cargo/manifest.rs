//! The crates that a `Cargo.toml` makes available, keyed by the names used in source code.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::crate_root::CrateRoot;
use crate::disk::{self, Disk};
use crate::manifests::{self, iter_entries};
use crate::{Origin, Provenance};

const DEPENDENCY_TABLES: [&str; 5] =
    ["dependencies", "dev-dependencies", "build-dependencies", "dev_dependencies", "build_dependencies"];

pub struct Manifest {
    directory: PathBuf,
    toml: Value,
    /// The workspace root manifest, if different from this manifest.
    workspace: Option<Arc<Manifest>>,
    crates: FxHashMap<String, Provenance>,
    /// The key and the package name of each dependency.
    dependencies: Vec<(String, String)>,
    path_dependencies: Vec<PathBuf>,
    libraries: OnceLock<FxHashMap<String, Provenance>>,
    root: OnceLock<CrateRoot>,
}

impl Manifest {
    /// Reads the `Cargo.toml` in `directory`. `parent` returns the nearest manifest in an ancestor directory.
    pub fn read_from_directory(
        disk: &Disk,
        directory: &Path,
        parent: impl FnOnce() -> Option<Arc<Manifest>>,
    ) -> Option<Manifest> {
        let toml = disk.manifests.read_toml(&directory.join("Cargo.toml"))?;
        let is_root = |toml: &Value| toml["workspace"].is_object();
        let parent = if is_root(&toml) { None } else { parent() };
        let workspace = parent.and_then(|it| if is_root(&it.toml) { Some(it) } else { it.workspace.clone() });
        let (root_directory, root) = workspace.as_ref().map_or((directory, &toml), |it| (&it.directory, &it.toml));

        let mut crates = FxHashMap::from_iter(read_library_entry(&toml));
        let (mut dependencies, mut path_dependencies) = (Vec::new(), Vec::new());
        for (_, name, declared) in iter_dependencies(&toml) {
            let (base, source) = match declared["workspace"] == true {
                true => (root_directory, &root["workspace"]["dependencies"][name]),
                false => (directory, declared),
            };
            let package = source["package"].as_str().unwrap_or(name);
            let patch = || iter_entries(&root["patch"]).find_map(|(_, it)| it[package]["path"].as_str());
            let path = source["path"].as_str().map(|it| disk::join_path(base, it));
            let path = path.or_else(|| Some(disk::join_path(root_directory, patch()?)));
            let origin = if path.is_some() { Origin::Local } else { Origin::External };
            crates.insert(name.replace('-', "_"), Provenance::new(origin, package));
            dependencies.push((name.to_owned(), package.to_owned()));
            path_dependencies.extend(path);
        }
        let (libraries, root) = Default::default();
        Some(Manifest {
            directory: directory.to_owned(),
            toml,
            workspace,
            crates,
            dependencies,
            path_dependencies,
            libraries,
            root,
        })
    }

    pub fn toml(&self) -> &Value {
        &self.toml
    }

    /// Returns the table, the key and the value of each dependency, for all targets.
    pub fn iter_dependencies(&self) -> impl Iterator<Item = (&'static str, &str, &Value)> {
        iter_dependencies(&self.toml)
    }

    /// Returns the directory of the workspace root, or of this manifest if there is none above it.
    pub fn workspace_directory(&self) -> &Path {
        self.workspace.as_ref().map_or(&self.directory, |root| &root.directory)
    }

    /// Returns whether the `members` of the workspace above this manifest include it.
    pub fn is_workspace_member(&self, disk: &Disk) -> bool {
        self.workspace.as_ref().is_some_and(|root| {
            let patterns: Vec<_> = manifests::iter_strings(&root.toml["workspace"]["members"]).collect();
            disk.expand_patterns(&root.directory, &patterns).contains(&self.directory)
        })
    }

    pub fn is_package(&self) -> bool {
        self.toml["package"].is_object()
    }

    pub fn has_name(&self, package: Option<&str>) -> bool {
        self.toml["package"]["name"].as_str() == package
    }

    /// Returns the name of the package's library crate, and the package's directory.
    pub fn describe_package(&self) -> Option<(String, PathBuf)> {
        Some((read_library_entry(&self.toml)?.0, self.directory.clone()))
    }

    pub fn locate_library_root(&self) -> PathBuf {
        disk::join_path(&self.directory, self.toml["lib"]["path"].as_str().unwrap_or("src/lib.rs"))
    }

    pub fn iter_path_dependencies(&self) -> impl Iterator<Item = &Path> {
        self.path_dependencies.iter().map(PathBuf::as_path)
    }

    /// Returns the key under which `package` is declared. Prefers `crate_name` if several keys rename the package.
    pub fn find_dependency_key(&self, package: &str, crate_name: &str) -> Option<&str> {
        let keys = self.dependencies.iter().filter(|(_, declared)| declared == package).map(|(key, _)| key.as_str());
        keys.min_by_key(|key| key.replace('-', "_") != crate_name)
    }

    pub fn get_crate(&self, name: &str) -> Option<&Provenance> {
        self.crates.get(name)
    }

    /// Finds a dependency whose library `name` differs from its package name. Registry dependencies are matched by
    /// normalized name only: `md-5` provides `md5`, and `xml-rs` provides `xml`.
    pub fn find_crate_by_library_name(&self, disk: &Disk, name: &str) -> Option<Provenance> {
        let libraries = self.libraries.get_or_init(|| {
            let mut sorted_crates: Vec<_> = self.crates.iter().collect();
            sorted_crates.sort_unstable_by_key(|(name, _)| *name);
            let inferred = sorted_crates.into_iter().map(|(name, it)| (normalize_crate_name(name), it.clone()));
            let local = self.path_dependencies.iter().filter_map(|it| disk.manifests.read_toml(&it.join("Cargo.toml")));
            inferred.chain(local.filter_map(|it| read_library_entry(&it))).collect()
        });
        libraries.get(name).or_else(|| libraries.get(&name.replace('_', ""))).cloned()
    }

    /// Finds the only dependency whose name is `name` with one more leading segment, as `tiny-bip39` provides `bip39`.
    pub fn find_crate_by_suffix(&self, name: &str) -> Option<Provenance> {
        let mut candidates = self.crates.iter().filter(|(key, it)| {
            it.origin == Origin::External && key.split_once('_').is_some_and(|(_, suffix)| suffix == name)
        });
        let (_, provenance) = candidates.next()?;
        candidates.next().is_none().then(|| provenance.clone())
    }

    /// Returns the crate's root file, reading it on first use.
    pub fn load_root(&self, disk: &Disk) -> &CrateRoot {
        self.root.get_or_init(|| {
            let mut candidates =
                manifests::iter_strings(&self.toml["lib"]["path"]).chain(["src/lib.rs", "src/main.rs"]);
            let text = candidates.find_map(|path| disk.manifests.read_text(&disk::join_path(&self.directory, path)));
            CrateRoot::new(text.unwrap_or_default())
        })
    }
}

fn iter_dependencies(toml: &Value) -> impl Iterator<Item = (&'static str, &str, &Value)> {
    let sections = iter_entries(&toml["target"]).map(|(_, section)| section).chain([toml]);
    let tables = sections.flat_map(|section| DEPENDENCY_TABLES.map(|table| (table, &section[table])));
    tables.flat_map(|(table, entries)| iter_entries(entries).map(move |(name, value)| (table, name.as_str(), value)))
}

fn read_library_entry(toml: &Value) -> Option<(String, Provenance)> {
    let package = toml["package"]["name"].as_str()?;
    Some((toml["lib"]["name"].as_str().unwrap_or(package).replace('-', "_"), Provenance::new_local(package)))
}

fn normalize_crate_name(name: &str) -> String {
    name.to_lowercase().split('_').filter(|segment| !matches!(*segment, "rs" | "rust" | "lib" | "new")).collect()
}
