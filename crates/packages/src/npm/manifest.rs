//! One `package.json` and the workspace that it defines. Independent of manifests in ancestor directories.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use js_semver::{Range, Version};
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::specifier::find_best_match;
use crate::disk::{Disk, join_path};
use crate::manifests;

const DEPENDENCY_TABLES: [&str; 4] = ["dependencies", "devDependencies", "optionalDependencies", "peerDependencies"];
/// The first major version of pnpm that links a workspace member only for the `workspace:` protocol.
const FIRST_UNLINKED_PNPM_VERSION: u32 = 9;

pub struct Manifest {
    directory: PathBuf,
    json: Value,
    /// The content of `pnpm-workspace.yaml`, if that file exists.
    pnpm_workspace: Option<Value>,
    members: OnceLock<FxHashMap<String, Member>>,
}

struct Member {
    directory: PathBuf,
    version: Option<Version>,
}

impl Manifest {
    pub fn read_from_directory(disk: &Disk, directory: &Path) -> Option<Manifest> {
        let json = disk.manifests.read_json(&directory.join("package.json"));
        let pnpm_workspace = disk.manifests.read_yaml(&directory.join("pnpm-workspace.yaml"));
        (json.is_some() || pnpm_workspace.is_some()).then(|| Manifest {
            directory: directory.to_owned(),
            json: json.unwrap_or_default(),
            pnpm_workspace,
            members: OnceLock::new(),
        })
    }

    pub fn directory(&self) -> &Path {
        &self.directory
    }

    pub fn json(&self) -> &Value {
        &self.json
    }

    /// Returns whether the workspace that this manifest defines has a named member in `directory`.
    pub fn has_member_at(&self, disk: &Disk, directory: &Path) -> bool {
        self.load_members(disk).values().any(|member| member.directory.as_os_str() == directory.as_os_str())
    }

    /// Returns the directory of `package` if it is this package, or a dependency that is declared by its path.
    pub fn find_linked_directory(&self, package: &str) -> Option<PathBuf> {
        if self.has_name(package) {
            return Some(self.directory.clone());
        }
        let range = self.find_dependency(package)?;
        let path = ["file:", "link:", "portal:"].iter().find_map(|protocol| range.strip_prefix(protocol));
        Some(join_path(&self.directory, path.or_else(|| range.starts_with('.').then_some(range))?))
    }

    pub fn has_name(&self, package: &str) -> bool {
        self.json["name"] == package
    }

    /// Returns the version range, path or alias with which the manifest declares `package`.
    pub fn find_dependency(&self, package: &str) -> Option<&str> {
        DEPENDENCY_TABLES.iter().find_map(|table| self.json[table][package].as_str())
    }

    /// Returns the entry for `package` in the pnpm or Bun `catalog`. An empty name selects the default catalog.
    pub fn find_catalog_entry(&self, catalog: &str, package: &str) -> Option<&str> {
        let catalog = if catalog.is_empty() { "default" } else { catalog };
        self.pnpm_workspace.iter().chain([&self.json["workspaces"], &self.json]).find_map(|workspace| {
            let has_default = catalog == "default" && workspace["catalog"].is_object();
            let entries = if has_default { &workspace["catalog"] } else { &workspace["catalogs"][catalog] };
            entries[package].as_str()
        })
    }

    /// Returns the target that the `imports` field maps `module` (a `#name` specifier) to.
    pub fn resolve_subpath_import(&self, module: &str) -> Option<String> {
        let (mut target, wildcard_text) = find_best_match(&self.json["imports"], module)?;
        while !target.is_string() {
            let preferred = ["node", "import", "require", "default"].iter().find_map(|condition| target.get(condition));
            target = preferred.or_else(|| target.get(0)).or_else(|| Some(manifests::iter_entries(target).next()?.1))?;
        }
        Some(target.as_str()?.replace('*', wildcard_text))
    }

    /// Returns the directory of the workspace member named `package`.
    pub fn find_member(&self, disk: &Disk, package: &str) -> Option<&Path> {
        self.load_members(disk).get(package).map(|member| &*member.directory)
    }

    /// Returns whether the package manager satisfies a dependency on `package` at `range` with a workspace member.
    pub fn links_member(&self, disk: &Disk, package: &str, range: &str) -> bool {
        let Some(member) = self.load_members(disk).get(package) else { return false };
        let is_satisfied = |version| Range::parse(range).is_ok_and(|range| range.satisfies(version));
        matches!(range, "" | "*") || (member.version.as_ref().is_some_and(is_satisfied) && self.links_by_version(disk))
    }

    fn links_by_version(&self, disk: &Disk) -> bool {
        let Some(workspace) = &self.pnpm_workspace else { return true };
        let npmrc = disk.manifests.read_text(&self.directory.join(".npmrc")).unwrap_or_default();
        let in_npmrc = npmrc.lines().find_map(|line| line.trim().strip_prefix("link-workspace-packages"));
        let parse_major_version =
            || self.json["packageManager"].as_str()?.strip_prefix("pnpm@")?.split('.').next()?.parse::<u32>().ok();
        match workspace["linkWorkspacePackages"].as_str().or(in_npmrc) {
            Some(setting) => !setting.ends_with("false"),
            None => parse_major_version().is_some_and(|major| major < FIRST_UNLINKED_PNPM_VERSION),
        }
    }

    fn load_members(&self, disk: &Disk) -> &FxHashMap<String, Member> {
        let read_member = |directory: PathBuf| {
            let json = disk.manifests.read_json(&directory.join("package.json"))?;
            let version = json["version"].as_str().and_then(|version| Version::parse(version).ok());
            Some((json["name"].as_str()?.to_owned(), Member { directory, version }))
        };
        self.members.get_or_init(|| {
            let lerna = disk.manifests.read_json(&self.directory.join("lerna.json")).unwrap_or_default();
            let workspaces = [&self.json["workspaces"], &lerna].into_iter().chain(&self.pnpm_workspace);
            let lists =
                std::iter::once(&self.json["workspaces"]).chain(workspaces.map(|workspace| &workspace["packages"]));
            let patterns: Vec<_> = lists.flat_map(manifests::iter_strings).collect();
            disk.expand_patterns(&self.directory, &patterns).into_iter().filter_map(read_member).collect()
        })
    }
}
