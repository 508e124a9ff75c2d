//! Reads a Python project's source roots and requirements from the manifests in one directory.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::requirements::{Group, Requirements, normalize_requirement};
use super::setup_script::extract_requirements;
use crate::disk::{self, Disk};
use crate::manifests::{as_elements, iter_entries, iter_strings};

const PROJECT_MARKERS: [&str; 6] =
    ["pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "Pipfile", "manage.py"];

/// The tables of a Pipfile that are not package categories.
const PIPFILE_SETTINGS: [&str; 4] = ["source", "requires", "scripts", "pipenv"];

#[derive(Default)]
pub struct Project {
    /// The directories containing the top-level modules of the project, its workspace members and path dependencies.
    pub roots: Vec<PathBuf>,
    local_names: FxHashSet<String>,
    required: FxHashMap<String, String>,
}

impl Project {
    pub fn read_from_directory(disk: &Disk, directory: &Path) -> Option<Project> {
        if !disk.is_repository(directory) && !PROJECT_MARKERS.iter().any(|marker| directory.join(marker).is_file()) {
            return None;
        }
        let mut project = Project::default();
        let pyproject = project.add_sources(disk, directory);
        let requirements = read_requirements(disk, directory, &pyproject);
        for requirement in requirements.entries {
            project.required.entry(normalize_requirement(&requirement.name)).or_insert(requirement.name);
        }
        for member in find_members(disk, directory, &pyproject).iter().chain(&requirements.directories) {
            project.add_sources(disk, member);
        }
        project.roots.sort_unstable();
        project.roots.dedup();
        Some(project)
    }

    pub fn has_local_name(&self, top_level_name: &str) -> bool {
        !self.local_names.is_empty() && self.local_names.contains(&normalize_requirement(top_level_name))
    }

    /// Returns whether a requirement provides `top_level_name`. Compares names only, so `dateutil` matches
    /// `python-dateutil` but `PIL` does not match `Pillow`.
    pub fn has_requirement(&self, top_level_name: &str) -> bool {
        let top_level_name = normalize_requirement(top_level_name);
        // The `py` prefix is unreliable in general: `pytest` does not provide `test`, nor `pymongo` `mongo`.
        let prefix =
            if matches!(top_level_name.as_str(), "yaml" | "jwt" | "serial" | "zmq") { "py" } else { "python_" };
        self.required.contains_key(&top_level_name) || self.required.contains_key(&format!("{prefix}{top_level_name}"))
    }

    /// Returns the requirement with the normalized `name`, as the manifest spells it.
    pub fn find_requirement(&self, name: &str) -> Option<&str> {
        self.required.get(name).map(String::as_str)
    }

    /// Adds the project names and source roots declared in `directory`. Returns its parsed `pyproject.toml`.
    fn add_sources(&mut self, disk: &Disk, directory: &Path) -> Value {
        let pyproject = disk.manifests.read_toml(&directory.join("pyproject.toml")).unwrap_or_default();
        let setup = disk.manifests.read_ini(&directory.join("setup.cfg")).unwrap_or_default();
        let tool = &pyproject["tool"];
        let names = [&pyproject["project"]["name"], &tool["poetry"]["name"]].into_iter().flat_map(iter_strings);
        self.local_names.extend(names.chain(iter_option_lines(&setup["metadata"]["name"])).map(normalize_requirement));

        let lists = [
            &tool["setuptools"]["package-dir"][""],
            &tool["setuptools"]["packages"]["find"]["where"],
            &tool["pdm"]["build"]["package-dir"],
            &tool["maturin"]["python-source"],
            &tool["uv"]["build-backend"]["module-root"],
            &tool["pytest"]["pythonpath"],
            &tool["pytest"]["ini_options"]["pythonpath"],
        ];
        let packages =
            [&tool["hatch"]["build"]["targets"]["wheel"]["packages"], &tool["scikit-build"]["wheel"]["packages"]];
        let listing = disk.list_directory(directory);
        let conventional_roots = ["src", "lib", "python"].into_iter().filter(|it| {
            listing.has_directory(it) && (*it == "src" || !directory.join(it).join("__init__.py").exists())
        });
        let roots = (lists.into_iter().flat_map(iter_strings))
            .chain(as_elements(&tool["poetry"]["packages"]).iter().filter_map(|it| it["from"].as_str()))
            .chain(packages.into_iter().flat_map(iter_strings).filter_map(|it| Some(it.rsplit_once('/')?.0)))
            .chain(iter_option_lines(&setup["options.packages.find"]["where"]))
            .chain(
                iter_option_lines(&setup["options"]["package_dir"]).filter_map(|it| Some(it.strip_prefix('=')?.trim())),
            )
            .chain(conventional_roots)
            .chain(["."]);
        self.roots.extend(roots.map(|it| disk::join_path(directory, it)));
        pyproject
    }
}

pub fn read_requirements(disk: &Disk, directory: &Path, pyproject: &Value) -> Requirements {
    let mut requirements = Requirements::default();
    let (project, tool) = (&pyproject["project"], &pyproject["tool"]);
    let groups = [&pyproject["dependency-groups"], &tool["pdm"]["dev-dependencies"]].into_iter().flat_map(iter_entries);
    let development_lists = groups.map(|(_, list)| list).chain([&tool["uv"]["dev-dependencies"]]);
    // A metadata hook of Hatch fills in the versions of the requirements that it lists.
    let hooks = ["uv-dynamic-versioning", "custom"].map(|name| &tool["hatch"]["metadata"]["hooks"][name]).into_iter();
    let lists = std::iter::once((Group::Main, &project["dependencies"]))
        .chain(iter_extras(&project["optional-dependencies"]))
        .chain(hooks.clone().map(|hook| (Group::Main, &hook["dependencies"])))
        .chain(hooks.flat_map(|hook| iter_extras(&hook["optional-dependencies"])))
        .chain(development_lists.map(|list| (Group::Development, list)));
    for (group, list) in lists {
        requirements.begin_section(directory.join("pyproject.toml"), group);
        iter_strings(list).for_each(|specifier| requirements.add_specifier(directory, specifier));
    }

    let setup = disk.manifests.read_ini(&directory.join("setup.cfg")).unwrap_or_default();
    let mut listed_files: Vec<_> = iter_strings(&tool["setuptools"]["dynamic"]["dependencies"]["file"]).collect();
    let options = [
        (Group::Main, &setup["options"]["install_requires"]),
        (Group::Development, &setup["options"]["tests_require"]),
    ];
    for (group, option) in options.into_iter().chain(iter_extras(&setup["options.extras_require"])) {
        requirements.begin_section(directory.join("setup.cfg"), group);
        for line in iter_option_lines(option) {
            match line.strip_prefix("file:") {
                Some(paths) => listed_files.extend(paths.split(',').map(str::trim)),
                None => requirements.add_specifier(directory, line),
            }
        }
    }

    let pipfile = disk.manifests.read_toml(&directory.join("Pipfile")).unwrap_or_default();
    let categories = iter_entries(&pipfile).filter(|(name, _)| !PIPFILE_SETTINGS.contains(&name.as_str()));
    let categories = categories.map(|(name, table)| ("Pipfile", name == "packages", table));
    for (manifest, is_main, table) in categories.chain(iter_poetry_tables(&tool["poetry"])) {
        for (name, source) in iter_entries(table).filter(|(name, _)| *name != "python") {
            let group = if is_main { Group::Main } else { Group::Development };
            let extra =
                iter_entries(&tool["poetry"]["extras"]).find(|(_, names)| iter_strings(names).any(|it| it == name));
            requirements
                .begin_section(directory.join(manifest), extra.map_or(group, |(extra, _)| Group::Extra(extra.clone())));
            requirements
                .add_name(&format!("{name}[{}]", iter_strings(&source["extras"]).collect::<Vec<_>>().join(",")));
            requirements.directories.extend(source["path"].as_str().map(|path| disk::join_path(directory, path)));
        }
    }

    let setup_script = disk.manifests.read_text(&directory.join("setup.py")).unwrap_or_default();
    let keywords = [
        ("install_requires", Group::Main),
        ("extras_require", Group::Extra(String::new())),
        ("tests_require", Group::Development),
    ];
    for (keyword, group) in keywords {
        requirements.begin_section(directory.join("setup.py"), group);
        extract_requirements(&setup_script, keyword)
            .into_iter()
            .for_each(|requirement| requirements.add_name(requirement));
    }
    requirements.add_files(disk, directory, listed_files.iter().map(|path| disk::join_path(directory, path)).collect());
    requirements
}

fn iter_extras(table: &Value) -> impl Iterator<Item = (Group, &Value)> {
    iter_entries(table).map(|(name, list)| (Group::Extra(name.clone()), list))
}

/// Returns each table of dependencies in `poetry`, after the name of its manifest and whether it is the main one.
fn iter_poetry_tables(poetry: &Value) -> impl Iterator<Item = (&'static str, bool, &Value)> {
    let groups = iter_entries(&poetry["group"]).map(|(name, group)| (name == "main", &group["dependencies"]));
    let tables = groups.chain([(true, &poetry["dependencies"]), (false, &poetry["dev-dependencies"])]);
    tables.map(|(is_main, table)| ("pyproject.toml", is_main, table))
}

fn find_members(disk: &Disk, directory: &Path, pyproject: &Value) -> Vec<PathBuf> {
    let uv = &pyproject["tool"]["uv"];
    let excluded = iter_strings(&uv["workspace"]["exclude"]).map(|it| format!("!{it}"));
    let patterns: Vec<_> = iter_strings(&uv["workspace"]["members"]).map(str::to_owned).chain(excluded).collect();
    let paths = iter_entries(&uv["sources"]).filter_map(|(_, it)| it["path"].as_str());
    paths.map(|it| disk::join_path(directory, it)).chain(disk.expand_patterns(directory, &patterns)).collect()
}

/// Returns the trimmed, non-empty lines of a `setup.cfg` option.
fn iter_option_lines(option: &Value) -> impl Iterator<Item = &str> {
    iter_strings(option).flat_map(str::lines).map(str::trim).filter(|line| !line.is_empty())
}
