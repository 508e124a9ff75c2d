//! What a virtual environment and a lock file record about the distributions of a project.

use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::disk::Disk;
use crate::python::requirements::normalize_requirement;

const LOCK_FILE_NAMES: [&str; 4] = ["uv.lock", "poetry.lock", "pdm.lock", "pylock.toml"];

#[derive(Default)]
pub struct Environment {
    /// The normalized names of the installed distributions that provide each module or regular package.
    pub providers: FxHashMap<String, Vec<String>>,
    /// The installed distributions by normalized name.
    pub distributions: FxHashMap<String, Distribution>,
}

#[derive(Default)]
pub struct Distribution {
    pub name: String,
    /// Its executables and its top-level modules.
    pub names: Vec<String>,
    /// Whether it registers an entry point other than an executable, through which another package loads it.
    pub is_plugin: bool,
}

fn find_site_packages(disk: &Disk, directory: &Path) -> Option<PathBuf> {
    let listing = disk.list_directory(directory);
    let mut candidates =
        listing.directories.iter().filter(|name| name.contains("env")).map(|name| directory.join(name));
    let environment = candidates.find(|candidate| candidate.join("pyvenv.cfg").is_file())?;
    let versions = disk.list_directory(&environment.join("lib"));
    let libraries = versions.directories.iter().map(|version| environment.join("lib").join(version));
    libraries.chain([environment.join("Lib")]).map(|it| it.join("site-packages")).find(|it| it.is_dir())
}

/// Returns the outermost modules and regular packages among the files in `record`, the content of a `RECORD`.
fn list_modules(record: &str) -> Vec<String> {
    let paths = record.lines().filter_map(|line| line.split(',').next()).filter(|path| !path.starts_with(".."));
    let is_module = |path: &&str| [".py", ".pyi", ".so", ".pyd"].iter().any(|extension| path.ends_with(extension));
    let stems = paths.filter(is_module).filter_map(|path| Some(path.split_once('.')?.0));
    let mut modules: Vec<String> = stems.map(|stem| stem.trim_end_matches("/__init__").replace('/', ".")).collect();
    modules.sort_unstable();
    modules.dedup_by(|inner, outer| crate::names::is_within(inner, outer, '.'));
    modules
}

impl Environment {
    /// Reads the virtual environment in a subdirectory of `directory`.
    pub fn read(disk: &Disk, directory: &Path) -> Option<Environment> {
        let (site_packages, mut environment) = (find_site_packages(disk, directory)?, Environment::default());
        for entry in disk.list_directory(&site_packages).directories.iter().filter(|it| it.ends_with(".dist-info")) {
            let read = |file: &str| fs::read_to_string(site_packages.join(entry).join(file)).unwrap_or_default();
            let name = entry.split('-').next().unwrap_or_default();
            let mut distribution = Distribution { name: name.replace('_', "-"), ..Distribution::default() };
            for module in list_modules(&read("RECORD")) {
                distribution.names.extend((!module.contains('.')).then(|| module.clone()));
                environment.providers.entry(module).or_default().push(normalize_requirement(name));
            }
            let mut is_executable = false;
            for line in read("entry_points.txt").lines() {
                if line.starts_with('[') {
                    is_executable = line.contains("_scripts");
                    distribution.is_plugin |= !is_executable;
                } else if is_executable {
                    distribution.names.extend(line.split_once('=').map(|(name, _)| name.trim().to_owned()));
                }
            }
            environment.distributions.insert(normalize_requirement(name), distribution);
        }
        Some(environment)
    }
}

/// Returns the names in the lock file of `directory` by their normalized form.
pub fn read_locked_names(disk: &Disk, directory: &Path) -> Option<FxHashMap<String, String>> {
    let listing = disk.list_directory(directory);
    let text =
        disk.manifests.read_text(&directory.join(LOCK_FILE_NAMES.iter().find(|name| listing.has_file(name))?))?;
    let starts = memchr::memmem::find_iter(text.as_bytes(), "\nname = \"");
    let names = starts.filter_map(|start| text[start..].split('"').nth(1));
    Some(names.map(|name| (normalize_requirement(name), name.to_owned())).collect())
}
