//! Finds the Python distributions that are needed without an import.

use super::Auditor;
use super::tables::{COMMON_TRANSITIVE, CONVENTIONS, TRANSITIVE_REQUIREMENTS};
use crate::audit::conventions::{Conventions, ReferenceRules};
use crate::disk::get_file_name;
use crate::names::find_row;
use crate::python::distributions::list_modules;
use crate::python::requirements::{Group, Requirement, normalize_requirement};

const MIN_FROZEN_COUNT: usize = 3;

impl Auditor<'_> {
    pub(super) fn find_references(&mut self) {
        self.find_included_requirements();
        let mut installed_names = vec![Vec::new(); self.packages.len()];
        for (member, installed_names) in installed_names.iter_mut().enumerate() {
            for key in self.ledger.members[member].collect_unneeded_keys() {
                let installed = self.load_environment(member).and_then(|it| it.distributions.get(&key));
                installed_names.extend(installed.map(|distribution| (key.clone(), distribution.names.clone())));
                let is_plugin = installed.is_some_and(|distribution| distribution.is_plugin);
                let reason =
                    self.find_reason(member, &key).or(is_plugin.then(|| "registers an entry point".to_owned()));
                if let Some(reason) = reason {
                    self.ledger.members[member].add_reason(&key, &reason, None);
                }
            }
        }
        let list_names = |member: usize, key: &str| {
            let installed = installed_names[member].iter().filter(|(name, _)| name == key);
            installed.flat_map(|(_, names)| names.clone()).chain(list_modules(key)).collect()
        };
        self.ledger.find_references(&ReferenceRules {
            conventions: &Conventions::parse(CONVENTIONS),
            list_names: &list_names,
            collect_manifest_words: &|member| self.packages[member].collect_words(),
            is_evidence: &|path| get_file_name(path) != "setup.py",
        });
    }

    /// Adds a reason to each requirement that another member imports after including its file with `-r`.
    fn find_included_requirements(&mut self) {
        for (index, package) in self.packages.iter().enumerate() {
            for requirement in &package.requirements {
                let (member, key) = (&self.ledger.members[index], normalize_requirement(&requirement.name));
                let is_imported = || member.declarations.get(&key).is_some_and(|it| it.is_imported());
                if !requirement.manifest.starts_with(&member.directory) && is_imported() {
                    let includer = member.manifest.clone();
                    let owners =
                        self.ledger.members.iter_mut().filter(|it| requirement.manifest.starts_with(&it.directory));
                    owners.for_each(|owner| owner.add_reason(&key, "included by", Some(&includer)));
                }
            }
        }
    }

    /// Returns why the manifests of `member` list `key`, if they show that.
    fn find_reason(&self, index: usize, key: &str) -> Option<String> {
        let (member, requirements) = (&self.ledger.members[index], &self.packages[index].requirements);
        let stubbed = key.strip_prefix("types_").or(key.strip_suffix("_stubs"));
        if let Some(name) = stubbed.filter(|name| self.ledger.find_declaring_member(index, name).is_some()) {
            return Some(format!("types for {name}"));
        }
        let is_local = self.packages.iter().any(|package| package.name == key);
        if member.source_files.is_empty() && (is_local || (member.parent.is_some() && self.packages[index].is_isolated))
        {
            return Some("the package has no source files".to_owned());
        }
        // One such package may be a leftover, but several in one file indicate the output of `pip freeze`.
        let is_frozen = |requirement: &Requirement| {
            let pinned = requirements.iter().filter(|it| it.is_pinned && it.manifest == requirement.manifest);
            let names =
                pinned.map(|it| normalize_requirement(&it.name)).filter(|name| COMMON_TRANSITIVE.contains(name));
            let is_unimported = |name: &String| member.declarations.get(name).is_some_and(|it| !it.is_imported());
            COMMON_TRANSITIVE.contains(key) && names.filter(is_unimported).count() >= MIN_FROZEN_COUNT
        };
        requirements.iter().filter(|it| normalize_requirement(&it.name) == key).find_map(|requirement| {
            let find_dependent = || {
                let mut names = member.declarations.keys();
                names.by_ref().filter(|name| find_row(TRANSITIVE_REQUIREMENTS, name).any(|it| it == key)).min()
            };
            match &requirement.group {
                _ if requirement.is_compiled => Some("pinned by a compiled requirements file".to_owned()),
                _ if is_local && !requirement.extras.is_empty() => Some("installs extras of a member".to_owned()),
                Group::Extra(extra) if key.contains(&normalize_requirement(extra)) || is_local => {
                    Some(format!("provides the extra {extra}"))
                }
                _ if requirement.is_constraint => Some("constrains a version".to_owned()),
                _ if requirement.is_pinned => (find_dependent().map(|name| format!("pins a requirement of {name}")))
                    .or_else(|| is_frozen(requirement).then(|| "pins a common transitive requirement".to_owned())),
                _ => None,
            }
        })
    }
}
