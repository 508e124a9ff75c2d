//! The executables and the peer dependencies of packages, from a lock file or from `node_modules`.

use std::borrow::Cow;
use std::fs;
use std::path::Path;

use ast_find_source::Source;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::npm::specifier::extract_versioned_package;

pub const LOCK_FILE_NAMES: [&str; 5] =
    ["pnpm-lock.yaml", "package-lock.json", "npm-shrinkwrap.json", "yarn.lock", "bun.lock"];

#[derive(Clone, Default)]
pub struct PackageInfo {
    pub executables: Vec<String>,
    /// Whether the package has an executable whose name the lock file omits.
    pub has_unnamed_executable: bool,
    pub peers: Vec<String>,
}

/// The packages of a lock file by name, with their versions merged.
pub type LockedPackages = FxHashMap<String, PackageInfo>;

type Keys<'a> = FxHashMap<Cow<'a, str>, IgnoredAny>;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Metadata<'a> {
    bin: serde_json::Value,
    #[serde(borrow)]
    peer_dependencies: Keys<'a>,
    #[serde(borrow)]
    peer_dependencies_meta: Keys<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct NpmLock<'a> {
    #[serde(borrow)]
    packages: FxHashMap<Cow<'a, str>, Metadata<'a>>,
    /// The packages of lock file version 1.
    #[serde(borrow)]
    dependencies: Keys<'a>,
}

impl PackageInfo {
    pub fn from_manifest(json: &serde_json::Value) -> PackageInfo {
        let mut info = PackageInfo::default();
        info.add_metadata(Metadata::deserialize(json).unwrap_or_default());
        info
    }

    /// Reads the manifest of `package` in the `node_modules` of `directory`.
    pub fn read_installed(directory: &Path, package: &str) -> Option<PackageInfo> {
        let text = read_text(&directory.join("node_modules").join(package).join("package.json"))?;
        let mut info = PackageInfo::default();
        info.add_metadata(serde_json::from_str(&text).ok()?);
        Some(info)
    }

    fn add_metadata(&mut self, metadata: Metadata<'_>) {
        self.executables.extend(metadata.bin.as_object().into_iter().flat_map(|bin| bin.keys().cloned()));
        let peers = metadata.peer_dependencies.into_keys().chain(metadata.peer_dependencies_meta.into_keys());
        self.peers.extend(peers.map(Cow::into_owned));
    }
}

/// Reads a file that may exceed the size limit of a manifest.
fn read_text(path: &Path) -> Option<String> {
    let bytes = path.is_file().then(|| fs::read(path).ok())??;
    Some(String::from_utf8_lossy(Source::decode(bytes).text()).into_owned())
}

/// Reads the lock file at `path`. Returns `None` if it is invalid.
pub fn read_lock_file(path: &Path) -> Option<LockedPackages> {
    let (text, mut packages) = (read_text(path)?, LockedPackages::default());
    if path.extension().is_some_and(|extension| extension == "json") {
        let lock: NpmLock<'_> = serde_json::from_str(&text).ok()?;
        packages.extend(lock.dependencies.into_keys().map(|name| (name.into_owned(), PackageInfo::default())));
        for (location, metadata) in lock.packages {
            if let Some((_, name)) = location.rsplit_once("node_modules/") {
                packages.entry(name.to_owned()).or_default().add_metadata(metadata);
            }
        }
    } else if path.ends_with("bun.lock") {
        // Each package is one line: `"key": ["name@version", "", { metadata }, "hash"],`.
        for (_, entry) in text.lines().filter_map(|line| line.split_once(": [\"")) {
            let Some(name) = extract_versioned_package(entry) else { continue };
            let object = entry.find('{').zip(entry.rfind('}')).and_then(|(start, end)| entry.get(start..=end));
            let metadata = object.and_then(|object| serde_json::from_str(object).ok());
            packages.entry(name.to_owned()).or_default().add_metadata(metadata.unwrap_or_default());
        }
    } else {
        add_indented_entries(&text, if path.ends_with("yarn.lock") { 0 } else { 2 }, &mut packages);
    }
    Some(packages)
}

/// Adds the packages of a pnpm or Yarn lock file, whose keys are at `package_indent`. Both tools write a fixed layout,
/// which is many times faster to read by line than as YAML.
fn add_indented_entries(text: &str, package_indent: usize, packages: &mut LockedPackages) {
    let (mut package, mut section) = (None, "");
    for line in text.lines() {
        let content = line.trim_ascii_start();
        // A formatter may have converted the YAML to JSON, with one more level and with tabs.
        let indent = line.len() - content.len();
        let indent = if line.starts_with('\t') { 2 * indent - 2 } else { indent };
        let key = || content.trim_start_matches(['"', '\'']).split(['"', '\'', ':']).next().unwrap_or_default();
        match indent.checked_sub(package_indent) {
            Some(0) if !content.is_empty() => {
                package = extract_versioned_package(key()).map(|name| packages.entry(name.to_owned()).or_default());
                if let Some(package) = &mut package {
                    package.peers.extend(list_resolved_peers(key()).map(str::to_owned));
                }
            }
            Some(2) => {
                section = content.trim_start_matches('"');
                if section.starts_with("hasBin")
                    && let Some(package) = &mut package
                {
                    package.has_unnamed_executable = true;
                }
            }
            Some(4) => match &mut package {
                Some(package) if section.starts_with("peerDependencies") => package.peers.push(key().to_owned()),
                Some(package) if section == "bin:" => package.executables.push(key().to_owned()),
                _ => {}
            },
            _ => {}
        }
    }
}

/// Returns `b` and `c` for pnpm's key `a@1(b@1(d@1))(c@1)`. They include the peers of the dependencies of `a`.
fn list_resolved_peers(key: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    key.match_indices(['(', ')']).filter_map(move |(offset, bracket)| {
        depth += if bracket == "(" { 1 } else { -1 };
        if bracket == "(" && depth == 1 { extract_versioned_package(&key[offset + 1..]) } else { None }
    })
}
