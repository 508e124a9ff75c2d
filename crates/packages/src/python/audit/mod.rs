//! Audits the manifests of each Python project.

mod environment;
pub mod guards;
mod members;
mod references;
mod tables;

use std::cell::OnceCell;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use self::environment::{Environment, read_locked_names};
use self::members::{Package, add_members};
use self::tables::{EPONYMOUS, HOST_MODULES, NAMESPACES};
use super::distributions::{find_exceptions, list_candidates};
use super::requirements::normalize_requirement;
use super::{Python, stdlib};
use crate::audit::ledger::{Ledger, Location, Need};
use crate::audit::paths::{is_development_path, is_fixture_path, to_relative_path};
use crate::disk::{Disk, get_file_name};
use crate::names::{find_row, iter_prefixes, take_segments};
use crate::{Origin, Resolve};

/// The uses of one module by one member, as long as no declaration is known to provide it.
type UnmatchedUses = FxHashMap<String, Vec<(Location, Need)>>;

struct Auditor<'a> {
    python: &'a Python,
    disk: &'a Disk,
    ledger: Ledger<'a>,
    /// Indexed like the members of `ledger`, as are the next two.
    packages: Vec<Package>,
    environments: Vec<OnceCell<Option<Environment>>>,
    locked_names: Vec<OnceCell<Option<FxHashMap<String, String>>>>,
    /// The members that provide each module outside their development code, by its dotted name.
    providers: FxHashMap<String, Vec<usize>>,
    /// The names that are importable if some directory that is not a package is on `sys.path`.
    top_level_names: FxHashSet<&'a str>,
}

pub fn audit_members<'a>(python: &'a Python, disk: &'a Disk, mut ledger: Ledger<'a>) -> Ledger<'a> {
    let packages = add_members(disk, &mut ledger);
    ledger.assign_files();
    let (environments, locked_names) = packages.iter().map(|_| Default::default()).unzip();
    let (providers, top_level_names) = Default::default();
    let mut auditor =
        Auditor { python, disk, ledger, packages, environments, locked_names, providers, top_level_names };
    auditor.index_modules();
    let unmatched: Vec<_> = (0..auditor.packages.len()).map(|member| auditor.record_package(member)).collect();
    for (member, unmatched) in unmatched.into_iter().enumerate() {
        auditor.record_unmatched(member, unmatched);
    }
    auditor.find_references();
    auditor.ledger
}

/// Returns the prefix of `module` that identifies its distribution: the top-level name, or more in a namespace.
fn extract_distribution_module(module: &str) -> &str {
    let mut counts = iter_prefixes(module, '.').rev().filter_map(|it| find_row(NAMESPACES, it).next()?.parse().ok());
    take_segments(module, '.', counts.next().unwrap_or(1))
}

/// Returns whether a distribution named `key` plausibly provides the module with the normalized name `module`.
fn is_similar(key: &str, module: &str) -> bool {
    let (squashed_key, squashed_module) = (key.replace('_', ""), module.replace('_', ""));
    let is_significant = |word: &&str| word.len() > 3 && !matches!(*word, "python" | "django" | "flask" | "pytest");
    (module.len() > 2 && key.split('_').filter_map(|word| word.chars().next()).eq(module.chars()))
        || (squashed_module.len() > 2 && squashed_key.contains(&squashed_module))
        || (squashed_key.len() > 3 && squashed_module.contains(&squashed_key))
        || key.split('_').filter(is_significant).any(|word| module.split('_').any(|other| other == word))
}

impl<'a> Auditor<'a> {
    fn index_modules(&mut self) {
        let files = self.ledger.files;
        let initializers = self.ledger.iter_paths_named("__init__.py");
        let regular_packages: FxHashSet<_> = initializers.filter_map(|it| Some(it.parent()?.as_os_str())).collect();
        for (index, member) in self.ledger.members.iter().enumerate() {
            for path in member.source_files.iter().map(|&file| files[file].path.as_path()) {
                let is_package = |directory: &Path| regular_packages.contains(directory.as_os_str());
                let module = if get_file_name(path) == "__init__.py" { path.parent().unwrap_or(path) } else { path };
                if module.parent().is_some_and(is_package) {
                    continue;
                }
                self.top_level_names.insert(take_segments(get_file_name(module), '.', 1));
                let Some(relative_path) = module.strip_prefix(&member.directory).ok().and_then(Path::to_str) else {
                    continue;
                };
                let name = take_segments(relative_path, '.', 1).replace(['/', '\\'], ".");
                let name = ["src.", "lib.", "python."].iter().find_map(|root| name.strip_prefix(root)).unwrap_or(&name);
                if member.is_audited && !is_development_path(&format!("{}/", take_segments(name, '.', 1))) {
                    self.providers.entry(name.to_owned()).or_default().push(index);
                }
            }
        }
    }

    fn load_environment(&self, member: usize) -> Option<&Environment> {
        self.ledger.iter_lineage(member).find_map(|index| {
            self.environments[index]
                .get_or_init(|| Environment::read(self.disk, &self.ledger.members[index].directory))
                .as_ref()
        })
    }

    fn load_locked_names(&self, member: usize) -> Option<&FxHashMap<String, String>> {
        self.ledger.iter_lineage(member).find_map(|index| {
            self.locked_names[index]
                .get_or_init(|| read_locked_names(self.disk, &self.ledger.members[index].directory))
                .as_ref()
        })
    }

    /// Returns whether a distribution with the normalized `name` is known to exist.
    fn is_known_distribution(&self, member: usize, name: &str) -> bool {
        EPONYMOUS.contains(name) || self.load_locked_names(member).is_some_and(|names| names.contains_key(name))
    }

    /// Returns the normalized names of the distributions that may provide `module`, in descending precedence.
    fn list_distributions(&self, member: usize, module: &str) -> Vec<String> {
        let local = iter_prefixes(module, '.').rev().find_map(|prefix| self.providers.get(prefix));
        let mut names: Vec<String> = local.into_iter().flatten().map(|&it| self.packages[it].name.clone()).collect();
        let environment = self.load_environment(member);
        match environment.and_then(|it| iter_prefixes(module, '.').rev().find_map(|prefix| it.providers.get(prefix))) {
            Some(installed) => {
                names.extend(installed.iter().cloned());
                // A distribution without modules may stand for the installed one, as `fastapi` does for `fastapi-slim`.
                names.push(normalize_requirement(take_segments(module, '.', 1)));
            }
            None => {
                let top_level_name = normalize_requirement(take_segments(module, '.', 1));
                let integration = EPONYMOUS.contains(&top_level_name).then(|| format!("django_{top_level_name}"));
                names.extend(list_candidates(module, &[]).into_iter().filter(|it| Some(it) != integration.as_ref()));
            }
        }
        names
    }

    /// Records the uses of declared distributions by the files of `member`, and returns the other uses.
    fn record_package(&mut self, member: usize) -> UnmatchedUses {
        let mut unmatched = UnmatchedUses::default();
        let mut declarations: FxHashMap<String, Vec<(usize, String)>> = FxHashMap::default();
        for file_index in self.ledger.members[member].source_files.clone() {
            let file = &self.ledger.files[file_index];
            let relative_path = to_relative_path(&file.path, &self.ledger.members[member].directory);
            let file_need =
                if file.usage.is_standalone || relative_path.starts_with('.') || is_fixture_path(&relative_path) {
                    Need::None
                } else if is_development_path(&relative_path) || relative_path.ends_with(".ipynb") {
                    Need::Development
                } else {
                    Need::Production
                };
            let resolver = OnceCell::new();
            for import in file.usage.imports.iter().filter(|import| !import.module.starts_with('.')) {
                let (top_level_name, location) = (take_segments(&import.module, '.', 1), (file_index, import.line));
                if stdlib::CURRENT.contains(top_level_name) {
                    // A backport has the name of the module that it replaces.
                    self.ledger.record_use(member, top_level_name, location, Need::None);
                    continue;
                }
                let is_own = self.providers.get(top_level_name).is_some_and(|members| members.contains(&member));
                if is_own && !self.ledger.members[member].declarations.keys().any(|key| key.starts_with(top_level_name))
                {
                    continue;
                }
                let need = match file_need {
                    _ if import.is_optional || is_own => Need::None,
                    // Type checkers bundle this module.
                    _ if import.is_type_only && top_level_name == "typing_extensions" => Need::None,
                    // The extras of `boto3-stubs` provide these.
                    _ if top_level_name.starts_with("mypy_boto3_") => Need::None,
                    Need::Production if import.is_type_only => Need::Development,
                    need => need,
                };
                let names = import.names.iter().map(|name| format!("{}.{name}", import.module));
                for module in names.chain(import.names.is_empty().then(|| import.module.clone())) {
                    let found =
                        declarations.entry(module.clone()).or_insert_with(|| self.find_declarations(member, &module));
                    if self.record_declared(member, found, location, need) {
                        continue;
                    }
                    let resolver = resolver.get_or_init(|| self.python.create_resolver(self.disk, &file.path));
                    if !self.is_local(member, &module, resolver.resolve(&import.module).origin, &file.path) {
                        unmatched.entry(module).or_default().push((location, need));
                    }
                }
            }
        }
        unmatched
    }

    /// Returns each declaration that may provide `module` to `member`, as a member and a key, best first.
    fn find_declarations(&self, member: usize, module: &str) -> Vec<(usize, String)> {
        let names = self.list_distributions(member, module).into_iter();
        let mut found: Vec<_> =
            names.filter_map(|it| Some((self.ledger.find_declaring_member(member, &it)?, it))).collect();
        found.sort_by_key(|(declaring_member, _)| *declaring_member != member);
        found
    }

    /// Records a use of each of `declarations`. Returns whether one of them satisfies `need`.
    fn record_declared(
        &mut self,
        member: usize,
        declarations: &[(usize, String)],
        location: Location,
        need: Need,
    ) -> bool {
        let Some((nearest, _)) = declarations.first() else { return false };
        for (declaring_member, key) in declarations.iter().filter(|(index, _)| index == nearest) {
            let is_only_provider = *declaring_member == member && declarations.iter().all(|(_, other)| other == key);
            self.ledger.record_use(*declaring_member, key, location, if is_only_provider { need } else { Need::None });
        }
        *nearest == member || need != Need::Production || !self.packages[member].is_isolated
    }

    /// Returns whether `member` can import `module`, which has `origin`, without declaring a distribution.
    fn is_local(&self, member: usize, module: &str, origin: Origin, importer: &Path) -> bool {
        let name = take_segments(module, '.', 1);
        if let Some(providers) = iter_prefixes(module, '.').rev().find_map(|prefix| self.providers.get(prefix)) {
            // Another member is a dependency only if it is a distribution.
            let is_own = |&it: &usize| self.ledger.are_related(member, it) && !self.packages[member].is_isolated;
            if providers.iter().any(|it| *it == member || is_own(it)) {
                return true;
            }
            if providers.iter().any(|&it| !self.packages[it].name.is_empty() && self.packages[it].is_isolated) {
                return false;
            }
        }
        let is_known =
            self.is_known_distribution(member, &normalize_requirement(name)) || find_exceptions(name).next().is_some();
        let is_sibling = || {
            let listing = self.disk.list_directory(importer.parent().unwrap_or(importer));
            listing.has_directory(name) || listing.find_extensions(name).next().is_some()
        };
        let is_generated = name.starts_with('_') || name.ends_with("_pb2") || name.ends_with("_pb2_grpc");
        match origin {
            // A directory without `__init__.py`, such as `docker/` or `alembic/`, does not shadow a distribution.
            Origin::Local if is_known => {
                self.top_level_names.contains(name) || normalize_requirement(name) == self.packages[member].name
            }
            Origin::External if is_known => false,
            Origin::External => {
                self.top_level_names.contains(name) || is_generated || HOST_MODULES.contains(name) || is_sibling()
            }
            _ => true,
        }
    }

    /// Attributes each of `unmatched` to a declaration with a similar name, or else records it as undeclared.
    fn record_unmatched(&mut self, member: usize, unmatched: UnmatchedUses) {
        let lineage = self.ledger.iter_lineage(member);
        let unimported: Vec<(usize, String)> = lineage
            .flat_map(|index| {
                self.ledger.members[index].collect_unneeded_keys().into_iter().map(move |key| (index, key))
            })
            .filter(|(_, key)| !key.starts_with("types_") && !key.ends_with("_stubs"))
            .collect();
        let indirect_names = self.collect_indirect_names(member);
        for (module, uses) in unmatched {
            let (candidates, prefix) = (self.list_distributions(member, &module), extract_distribution_module(&module));
            let (name, is_known) = self.name_distribution(member, prefix, &candidates);
            let normalized_prefix = normalize_requirement(prefix);
            let similar = unimported.iter().find(|(_, key)| !is_known && is_similar(key, &normalized_prefix));
            let is_extra = self.packages[member]
                .requirements
                .iter()
                .any(|it| it.extras.iter().any(|extra| candidates.contains(extra)));
            let is_provided =
                |index: usize| candidates.iter().any(|it| self.packages[index].provided_names.contains(it));
            let is_provided = self.ledger.iter_lineage(member).any(is_provided);
            let is_in_script = self.ledger.members[member].manifest.ends_with("setup.py") && is_provided;
            let is_indirect = is_provided || candidates.iter().any(|candidate| indirect_names.contains(candidate));
            // A module that a lock file does not name belongs to a distribution with another name.
            let is_renamed = !is_known
                && self.load_locked_names(member).is_some()
                && indirect_names.iter().any(|key| is_similar(key, &normalized_prefix));
            for (location, need) in uses {
                match similar {
                    Some((index, key)) => self.ledger.record_use(*index, key, location, Need::None),
                    None if is_extra || is_in_script || is_renamed || (is_indirect && need == Need::Development) => {}
                    None => self.ledger.record_undeclared(member, &name, location, need),
                }
            }
        }
    }

    /// Returns the members that `member` requires, transitively, and everything that those declare. A development
    /// environment has them all.
    fn collect_indirect_names(&self, member: usize) -> FxHashSet<String> {
        let (mut names, mut pending) = (FxHashSet::default(), Vec::from_iter(self.ledger.iter_lineage(member)));
        if self.packages[member].is_workspace_root() {
            let members = self.ledger.members.iter().enumerate();
            pending
                .extend(members.filter(|(_, it)| it.is_audited && it.parent == Some(member)).map(|(index, _)| index));
        }
        while let Some(index) = pending.pop() {
            names.insert(self.packages[index].name.clone());
            for key in self.ledger.members[index].declarations.keys() {
                if names.insert(key.clone()) {
                    pending.extend(self.packages.iter().position(|package| package.name == *key));
                }
            }
        }
        names
    }

    /// Returns the name to report for the undeclared `module`, and whether that is known to be a distribution.
    fn name_distribution(&self, member: usize, module: &str, candidates: &[String]) -> (String, bool) {
        let (locked, environment) = (self.load_locked_names(member), self.load_environment(member));
        let find_spelling = |key: &String| {
            let installed = environment.and_then(|it| Some(it.distributions.get(key)?.name.clone()));
            let local = self.packages.iter().any(|package| package.name == *key).then(|| key.replace('_', "-"));
            locked.and_then(|names| names.get(key).cloned()).or(installed).or(local)
        };
        let exception = iter_prefixes(module, '.').rev().find_map(|prefix| find_exceptions(prefix).next());
        match candidates.iter().filter(|key| !key.is_empty()).find_map(find_spelling).or(exception.map(str::to_owned)) {
            Some(name) => (name, true),
            None if module.contains('.') => (module.replace(['.', '_'], "-"), false),
            None => (module.to_owned(), EPONYMOUS.contains(&normalize_requirement(module))),
        }
    }
}
