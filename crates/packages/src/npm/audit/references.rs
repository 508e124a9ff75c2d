//! Finds the npm packages that are needed without an import.

use super::Auditor;
use super::installed::PackageInfo;
use super::tables::{CONVENTIONS, EXECUTABLES, PLUGIN_PREFIXES};
use crate::audit::conventions::{Conventions, ReferenceRules};
use crate::audit::ledger::Scope;
use crate::names::find_row;
use crate::npm::specifier::extract_versioned_package;

/// Returns the words by which a script or a configuration can name `package`, judging by its name.
fn list_conventional_names(package: &str) -> Vec<String> {
    let (scope, name) = package.split_once('/').unwrap_or(("", package));
    let mut names: Vec<String> = find_row(EXECUTABLES, package).map(str::to_owned).collect();
    if scope == "@types" {
        // `types` in a tsconfig lists the names without their scope.
        return vec![name.to_owned()];
    }
    if matches!(name, "cli" | "core" | "test" | "dev" | "cmd") {
        let tool = scope.trim_start_matches('@');
        names.extend([tool.to_owned(), format!("{tool}-{name}")]);
    } else if matches!(name, "eslint-plugin" | "eslint-config" | "babel-preset") {
        names.push(scope.to_owned());
    } else if !scope.is_empty() && (scope.contains(name) || name.contains('-')) {
        names.push(name.to_owned());
    }
    names.extend(["-cli", "-bin"].iter().find_map(|suffix| name.strip_suffix(suffix)).map(str::to_owned));
    if let Some(short_name) = PLUGIN_PREFIXES.split_ascii_whitespace().find_map(|prefix| name.strip_prefix(prefix)) {
        names.push(if scope.is_empty() { short_name.to_owned() } else { format!("{scope}/{short_name}") });
    }
    names
}

impl Auditor<'_> {
    /// Returns what is known about `package` as `member` would install it.
    fn find_package_info(&self, member: usize, package: &str) -> Option<PackageInfo> {
        if let Some(&local) = self.members_by_name.get(package) {
            return Some(PackageInfo::from_manifest(self.packages[local].manifest.json()));
        }
        let directories = self.ledger.iter_lineage(member).map(|index| self.packages[index].directory());
        let mut directories = directories.filter(|it| self.disk.list_directory(it).has_directory("node_modules"));
        let installed = directories.find_map(|directory| {
            self.installed.get_or_compute(directory.join(package), || PackageInfo::read_installed(directory, package))
        });
        installed.or_else(|| self.load_lock_file(member)?.get(package).cloned())
    }

    pub(super) fn find_references(&mut self) {
        let mut executables = vec![Vec::new(); self.packages.len()];
        for (member, executables) in executables.iter_mut().enumerate() {
            let keys = self.ledger.members[member].collect_unneeded_keys();
            if self.ledger.members[member].is_audited && !keys.is_empty() {
                self.find_requirements(member, &keys);
                executables
                    .extend(keys.into_iter().filter_map(|key| Some((self.find_package_info(member, &key)?, key))));
            }
        }
        let list_names = |member: usize, key: &str| {
            let infos = executables[member].iter().filter(|(_, name)| name == key);
            let unscoped =
                infos.clone().filter(|(info, _)| info.has_unnamed_executable).filter_map(|_| key.split_once('/'));
            let names =
                infos.flat_map(|(info, _)| info.executables.clone()).chain(unscoped.map(|(_, name)| name.to_owned()));
            // Code computes the key of an alias that selects one of several versions.
            let range = self.packages[member].manifest.find_dependency(key).unwrap_or_default();
            let aliased = range.strip_prefix("npm:").and_then(extract_versioned_package).map(str::to_owned);
            names.chain(aliased).chain(list_conventional_names(key)).collect()
        };
        self.ledger.find_references(&ReferenceRules {
            conventions: &Conventions::parse(CONVENTIONS),
            list_names: &list_names,
            collect_manifest_words: &|member| self.packages[member].collect_words(),
            is_evidence: &|_| true,
        });
        (0..self.packages.len()).for_each(|member| self.find_type_packages(member));
    }

    /// Adds a reason to each of `keys` that another package requires `member` to provide.
    fn find_requirements(&mut self, member: usize, keys: &[String]) {
        let mut reasons = Vec::new();
        let own = &self.ledger.members[member];
        for host in self.ledger.collect_related_keys(member) {
            let peers = self.find_package_info(member, &host).unwrap_or_default().peers;
            reasons.extend(keys.iter().filter(|key| peers.contains(key)).map(|key| (key, format!("peer of {host}"))));
        }
        // The dependencies of a workspace package that is bundled into this one remain external.
        let is_production = |index: usize, key: &str| {
            self.ledger.members[index].declarations.get(key).is_some_and(|it| it.scope == Scope::Production)
        };
        let mut bundled = Vec::from_iter(self.imported_members[member].iter().copied());
        bundled.retain(|&index| self.packages[index].name().is_none_or(|name| !is_production(member, name)));
        let mut visited_count = 0;
        while let Some(&index) = bundled.get(visited_count) {
            visited_count += 1;
            let name = self.packages[index].name().unwrap_or_default();
            let external =
                keys.iter().filter(|key| index != member && is_production(member, key) && is_production(index, key));
            reasons.extend(external.map(|key| (key, format!("dependency of {name}"))));
            let unvisited = Vec::from_iter(self.imported_members[index].iter().filter(|it| !bundled.contains(it)));
            bundled.extend(unvisited);
        }
        let has_descendants = self.ledger.members.iter().any(|other| other.parent == Some(member));
        if own.parent.is_some() && own.source_files.is_empty() && !has_descendants {
            let published = keys.iter().filter(|key| own.declarations[*key].scope == Scope::Production);
            reasons.extend(published.map(|key| (key, "the package has no source files".to_owned())));
        }
        for (key, reason) in reasons {
            self.ledger.members[member].add_reason(key, &reason, None);
        }
    }

    /// Adds a reason to each `@types/x` of `member` whose `x` is needed.
    fn find_type_packages(&mut self, member: usize) {
        for key in self.ledger.members[member].collect_unneeded_keys() {
            let Some(name) = key.strip_prefix("@types/") else { continue };
            let name = name.split_once("__").map_or(name.to_owned(), |(scope, name)| format!("@{scope}/{name}"));
            let needs_package = |index: usize| {
                self.ledger.members[index].declarations.get(&name).is_some_and(|declaration| declaration.is_needed())
                    && self.ledger.are_related(member, index)
            };
            if (0..self.packages.len()).any(needs_package) {
                self.ledger.members[member].add_reason(&key, &format!("types for {name}"), None);
            }
        }
    }
}
