//! Groups Python manifests into members, and reads their declarations.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use ast_find_source::{Code, Diagnostic};
use rustc_hash::FxHashSet;
use serde_json::Value;

use super::tables::DEVELOPMENT_GROUPS;
use crate::audit::ledger::{Ledger, Scope};
use crate::audit::paths::{is_development_path, is_manifest_name, to_relative_path};
use crate::audit::words::{WordSource, Words};
use crate::disk::{Disk, get_file_name};
use crate::manifests::{iter_entries, iter_strings, visit_strings};
use crate::python::project::read_requirements;
use crate::python::requirements::{Group, Requirement, normalize_requirement};

/// The tables of `pyproject.toml` that list packages without using them.
const PACKAGE_TABLES: [&str; 4] = ["uv", "poetry", "pdm", "pixi"];

pub struct Package {
    /// The normalized name of the distribution, or an empty string.
    pub name: String,
    /// Whether the package is built as a distribution, and so cannot rely on the requirements of an ancestor.
    pub is_isolated: bool,
    pub requirements: Vec<Requirement>,
    /// The names that the environment of a build or of a tool provides, and that have no record.
    pub provided_names: FxHashSet<String>,
    pyproject: Value,
    setup: Value,
}

fn is_development_name(name: &str) -> bool {
    name.to_ascii_lowercase().split(['-', '_', '.', '/']).any(|word| DEVELOPMENT_GROUPS.contains(word))
}

fn classify_requirement(requirement: &Requirement, directory: &Path) -> Scope {
    match &requirement.group {
        Group::Main => Scope::Production,
        Group::Development => Scope::Development,
        Group::Extra(name) if matches!(&**name, "dev" | "test" | "tests" | "testing" | "docs" | "doc" | "lint") => {
            Scope::Development
        }
        Group::Extra(_) => Scope::Optional,
        Group::File if is_development_name(&to_relative_path(&requirement.manifest, directory)) => Scope::Development,
        Group::File => Scope::Production,
    }
}

/// Returns the manifest of `directory` that defines a project, as opposed to a list of requirements.
fn find_project_manifest(disk: &Disk, directory: &Path, pyproject: &Value, setup: &Value) -> Option<PathBuf> {
    let tables = [&pyproject["project"], &pyproject["tool"]["poetry"], &pyproject["dependency-groups"]];
    let is_unreadable = disk.manifests.find_error(&directory.join("pyproject.toml")).is_some();
    let script = disk.manifests.read_text(&directory.join("setup.py")).unwrap_or_default();
    let candidates = [
        ("pyproject.toml", is_unreadable || tables[..2].iter().any(|table| table.is_object())),
        ("setup.cfg", setup["options"]["install_requires"].is_string()),
        ("setup.py", script.contains("setuptools") || script.contains("distutils")),
        ("setup.cfg", setup["options"].is_object()),
        ("Pipfile", disk.has_file(directory, "Pipfile")),
        ("pyproject.toml", tables[2].is_object() || pyproject["tool"]["uv"].is_object()),
    ];
    candidates.into_iter().find(|(_, is_project)| *is_project).map(|(name, _)| directory.join(name))
}

/// Returns the directories that have a Python manifest, each after its ancestors.
fn collect_directories<'a>(ledger: &Ledger<'a>) -> BTreeSet<&'a Path> {
    let find_directory = |path: &'a Path| {
        let (name, directory) = (get_file_name(path), path.parent()?);
        if name.ends_with(".txt") || name.ends_with(".in") {
            let is_in_requirements = directory.ends_with("requirements");
            return if is_in_requirements {
                directory.parent()
            } else {
                name.contains("requirements").then_some(directory)
            };
        }
        (is_manifest_name(name) && !matches!(name, "package.json" | "go.mod" | "go.work" | "Cargo.toml"))
            .then_some(directory)
    };
    ledger.files.iter().filter_map(|file| find_directory(&file.path)).collect()
}

/// Adds a member to `ledger` for each Python project, and returns their packages in the same order.
pub fn add_members(disk: &Disk, ledger: &mut Ledger<'_>) -> Vec<Package> {
    let mut packages: Vec<Package> = Vec::new();
    for directory in collect_directories(ledger) {
        let pyproject = disk.manifests.read_toml(&directory.join("pyproject.toml")).unwrap_or_default();
        let setup = disk.manifests.read_ini(&directory.join("setup.cfg")).unwrap_or_default();
        let mut requirements = read_requirements(disk, directory, &pyproject).entries;
        let project_manifest = find_project_manifest(disk, directory, &pyproject, &setup);
        // A compiled file repeats the declarations of its source, and adds their transitive requirements.
        if requirements.iter().any(|requirement| !requirement.is_compiled) {
            requirements.retain(|requirement| !requirement.is_compiled);
        }
        let is_fixture = ledger.is_fixture_manifest(&directory.join("_"));
        let parent = ledger.members.iter().rposition(|member| directory.starts_with(&member.directory));
        if let Some(parent) = parent.filter(|_| project_manifest.is_none() && !is_fixture) {
            let relative_path = to_relative_path(&directory.join("_"), &ledger.members[parent].directory);
            let has_code =
                || ledger.files.iter().any(|it| it.usage.language_index.is_some() && it.path.starts_with(directory));
            let is_development = is_development_path(&relative_path);
            if (is_development && relative_path.matches('/').count() == 1)
                || relative_path.starts_with('.')
                || !has_code()
            {
                let own_files = requirements.into_iter().filter(|it| it.manifest.starts_with(directory));
                let group = if is_development { Group::Development } else { Group::File };
                packages[parent].requirements.extend(own_files.map(|it| Requirement { group: group.clone(), ..it }));
                continue;
            }
        }
        let rank = |path: &&PathBuf| (is_development_name(&to_relative_path(path, directory)), path.as_os_str().len());
        let own_files = requirements.iter().map(|it| &it.manifest).filter(|path| path.starts_with(directory));
        let default_file = Some(directory.join("requirements.txt")).filter(|path| path.is_file());
        let Some(manifest) = project_manifest.clone().or(own_files.min_by_key(rank).cloned()).or(default_file) else {
            continue;
        };
        let errors = [&manifest, &directory.join("Pipfile")].map(|path| disk.manifests.find_error(path));
        let mut is_audited = ledger.check_manifest(&manifest, errors.into_iter().flatten().next(), !is_fixture);
        let has_requirements = requirements.iter().any(|it| classify_requirement(it, directory) == Scope::Production);
        if is_audited && !has_requirements && has_computed_requirements(disk, directory, &pyproject) {
            let message = "not audited: the requirements are computed when the package is built";
            ledger.diagnostics.push(Diagnostic::warning(Code::NotAudited, message).with_path(&manifest));
            is_audited = false;
        }
        ledger.add_member(&manifest, is_audited);
        let names = [&pyproject["project"]["name"], &pyproject["tool"]["poetry"]["name"], &setup["metadata"]["name"]];
        let name = names.into_iter().find_map(Value::as_str).map(normalize_requirement).unwrap_or_default();
        let provided_names = collect_provided_names(disk, directory, &pyproject);
        let is_isolated = !name.is_empty() && (has_requirements || pyproject["project"]["dependencies"].is_array());
        packages.push(Package { name, is_isolated, requirements, provided_names, pyproject, setup });
    }
    for (member, package) in ledger.members.iter_mut().zip(&packages) {
        for requirement in &package.requirements {
            let (key, scope) =
                (normalize_requirement(&requirement.name), classify_requirement(requirement, &member.directory));
            // A project requires itself to combine its extras.
            if key != package.name && !key.is_empty() {
                let is_inherited = !requirement.manifest.starts_with(&member.directory);
                let declaration = member.declare(&key, &requirement.manifest, &requirement.name, scope);
                declaration.spellings.retain(|(manifest, _)| !is_inherited || *manifest != requirement.manifest);
            }
        }
    }
    packages
}

fn has_computed_requirements(disk: &Disk, directory: &Path, pyproject: &Value) -> bool {
    let script = disk.manifests.read_text(&directory.join("setup.py")).unwrap_or_default();
    let mut values = script.split("install_requires").skip(1).map(|it| it.trim_start_matches([' ', '=']));
    let is_dynamic = iter_strings(&pyproject["project"]["dynamic"]).any(|field| field == "dependencies");
    (is_dynamic && pyproject["tool"]["poetry"].is_null()) || values.any(|value| !value.starts_with('['))
}

fn collect_provided_names(disk: &Disk, directory: &Path, pyproject: &Value) -> FxHashSet<String> {
    let mut names = FxHashSet::default();
    let mut add_lines = |text: &str| {
        // A line of tox may start with a condition, and one of Conda with a dash.
        let specifiers =
            text.lines().map(|line| line.rsplit(": ").next().unwrap_or(line).trim_start_matches([' ', '-']));
        names.extend(specifiers.map(normalize_requirement));
    };
    visit_strings(&pyproject["build-system"]["requires"], false, &mut add_lines);
    visit_strings(&pyproject["tool"]["hatch"]["envs"], false, &mut add_lines);
    visit_strings(&pyproject["tool"]["hatch"]["metadata"], false, &mut add_lines);
    visit_strings(&pyproject["tool"]["pixi"], true, &mut add_lines);
    let tox = disk.manifests.read_ini(&directory.join("tox.ini")).unwrap_or_default();
    iter_entries(&tox).flat_map(|(_, section)| iter_strings(&section["deps"])).for_each(&mut add_lines);
    for name in ["environment.yml", "environment.yaml"] {
        add_lines(&disk.manifests.read_text(&directory.join(name)).unwrap_or_default());
    }
    // A script that computes a part of its requirements still spells their names in strings.
    let script = disk.manifests.read_text(&directory.join("setup.py")).unwrap_or_default();
    script.split(['"', '\'']).filter(|text| !text.contains('\n')).for_each(&mut add_lines);
    names
}

impl Package {
    /// Returns whether the development environment of this package installs the members below it.
    pub fn is_workspace_root(&self) -> bool {
        self.pyproject["tool"]["uv"]["workspace"].is_object()
    }

    /// Returns the words of the entry points and of the tool configurations in the manifests.
    pub fn collect_words(&self) -> Words {
        let mut words = Words::new(WordSource::Config);
        let mut add_tokens = |text: &str| words.add_tokens(text.as_bytes());
        let Package { pyproject, setup, .. } = self;
        for table in ["scripts", "gui-scripts", "entry-points"] {
            visit_strings(&pyproject["project"][table], table == "entry-points", &mut add_tokens);
        }
        visit_strings(&pyproject["build-system"], false, &mut add_tokens);
        for (tool, settings) in iter_entries(&pyproject["tool"]) {
            add_tokens(tool);
            if PACKAGE_TABLES.contains(&tool.as_str()) {
                ["scripts", "plugins", "tasks"]
                    .iter()
                    .for_each(|it| visit_strings(&settings[it], true, &mut add_tokens));
            } else if tool == "mypy" {
                // The overrides name the modules that lack types, and often outlive their imports.
                visit_strings(&settings["plugins"], false, &mut add_tokens);
            } else if !matches!(&**tool, "ruff" | "isort") {
                visit_strings(settings, true, &mut add_tokens);
            }
        }
        for (section, options) in iter_entries(setup) {
            if !matches!(&**section, "metadata" | "options" | "options.extras_require") {
                add_tokens(section);
                visit_strings(options, false, &mut add_tokens);
            }
        }
        words
    }
}
