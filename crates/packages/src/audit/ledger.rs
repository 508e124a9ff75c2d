//! The declarations and the uses of one ecosystem's packages, for each workspace member.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ast_find_grammars::Ecosystem;
use ast_find_source::{Code, Diagnostic};
use rustc_hash::FxHashMap;

use super::paths::{is_below_test_directory, is_fixture_path, to_relative_path};
use super::report::{Audit, Dependency, Status};
use super::usage::AuditFile;
use crate::disk::get_file_name;

/// In ascending order of reach.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Scope {
    Development,
    /// Installed on request, or by the package's consumer.
    Optional,
    Production,
}

/// How much a use requires of the manifest.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    /// The use counts if the package is declared, and is no finding if it is not.
    None,
    Development,
    Production,
}

/// An index into [`Ledger::files`], and a line.
pub type Location = (usize, u32);

#[derive(Default)]
struct Uses {
    /// The first line in each file.
    lines: BTreeMap<usize, u32>,
    first_production_use: Option<Location>,
}

pub struct Declaration {
    /// Each manifest that declares the package, with its spelling of the name.
    pub spellings: Vec<(PathBuf, String)>,
    pub scope: Scope,
    uses: Uses,
    reason: Option<(String, Option<PathBuf>)>,
}

/// A directory with a manifest.
pub struct Member {
    pub directory: PathBuf,
    /// The manifest in which an undeclared package is missing.
    pub manifest: PathBuf,
    /// The nearest member in an ancestor directory.
    pub parent: Option<usize>,
    /// False for a fixture and for a manifest that cannot be read. Such a member has no records.
    pub is_audited: bool,
    /// Keyed by the normalized name.
    pub declarations: FxHashMap<String, Declaration>,
    /// The indexes of the ecosystem's source files for which this is the nearest member.
    pub source_files: Vec<usize>,
    undeclared: BTreeMap<String, Uses>,
}

pub struct Ledger<'a> {
    ecosystem: Ecosystem,
    pub files: &'a [AuditFile],
    search_directories: &'a [PathBuf],
    pub members: Vec<Member>,
    /// The nearest member of each file.
    pub owners: Vec<Option<usize>>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Uses {
    fn add(&mut self, (file, line): Location) {
        self.lines.entry(file).and_modify(|first| *first = line.min(*first)).or_insert(line);
    }

    fn first(&self) -> Option<Location> {
        self.lines.first_key_value().map(|(&file, &line)| (file, line))
    }
}

impl Declaration {
    pub fn is_imported(&self) -> bool {
        !self.uses.lines.is_empty()
    }

    pub fn is_needed(&self) -> bool {
        self.is_imported() || self.reason.is_some()
    }

    /// Records why the package is needed without an import, unless there is an earlier reason.
    pub fn add_reason(&mut self, reason: &str, path: Option<&Path>) {
        self.reason.get_or_insert_with(|| (reason.to_owned(), path.map(Path::to_owned)));
    }
}

impl Member {
    pub fn declare(&mut self, key: &str, manifest: &Path, name: &str, scope: Scope) -> &mut Declaration {
        let create = || Declaration { spellings: Vec::new(), scope, uses: Uses::default(), reason: None };
        let declaration = self.declarations.entry(key.to_owned()).or_insert_with(create);
        if declaration.spellings.iter().all(|(path, _)| path != manifest) {
            declaration.spellings.push((manifest.to_owned(), name.to_owned()));
        }
        if scope > declaration.scope {
            declaration.scope = scope;
        }
        declaration
    }

    /// Calls [`Declaration::add_reason`] if `key` is declared.
    pub fn add_reason(&mut self, key: &str, reason: &str, path: Option<&Path>) {
        if let Some(declaration) = self.declarations.get_mut(key) {
            declaration.add_reason(reason, path);
        }
    }

    /// Returns the sorted keys of the declarations for which there is no evidence yet.
    pub fn collect_unneeded_keys(&self) -> Vec<String> {
        let unneeded = self.declarations.iter().filter(|(_, declaration)| !declaration.is_needed());
        let mut keys: Vec<String> = unneeded.map(|(key, _)| key.clone()).collect();
        keys.sort_unstable();
        keys
    }
}

impl<'a> Ledger<'a> {
    pub fn new(ecosystem: Ecosystem, files: &'a [AuditFile], search_directories: &'a [PathBuf]) -> Ledger<'a> {
        let (members, owners, diagnostics) = Default::default();
        Ledger { ecosystem, files, search_directories, members, owners, diagnostics }
    }

    pub fn iter_paths_named(&self, name: &'a str) -> impl Iterator<Item = &'a Path> + use<'a> {
        let has_name = move |path: &&Path| {
            path.as_os_str().as_encoded_bytes().ends_with(name.as_bytes()) && get_file_name(path) == name
        };
        self.files.iter().map(|file| file.path.as_path()).filter(has_name)
    }

    /// Returns `path` relative to the innermost search directory that contains it, or an empty string.
    pub fn to_searched_path(&self, path: &Path) -> String {
        let directory = self.search_directories.iter().filter(|directory| path.starts_with(directory)).max();
        directory.map(|directory| to_relative_path(path, directory)).unwrap_or_default()
    }

    /// Returns whether `manifest` is sample input or a template, judging by its location.
    pub fn is_fixture_manifest(&self, manifest: &Path) -> bool {
        let path = self.to_searched_path(manifest);
        is_fixture_path(&path) || is_below_test_directory(&path)
    }

    pub fn add_member(&mut self, manifest: &Path, is_audited: bool) -> &mut Member {
        let (declarations, source_files, undeclared) = Default::default();
        let (directory, manifest) = (manifest.parent().unwrap_or(manifest).to_owned(), manifest.to_owned());
        let index = self.members.len();
        self.members.push(Member {
            directory,
            manifest,
            parent: None,
            is_audited,
            declarations,
            source_files,
            undeclared,
        });
        &mut self.members[index]
    }

    /// Reports that `manifest` cannot be read because of `error`, unless it is not audited anyway. Returns whether the
    /// manifest is audited.
    pub fn check_manifest(&mut self, manifest: &Path, error: Option<String>, is_audited: bool) -> bool {
        let Some(error) = error else { return is_audited };
        if is_audited && self.files.iter().any(|file| file.is_selected && file.path == manifest) {
            let message = format!("not audited: cannot read the manifest: {error}");
            self.diagnostics.push(Diagnostic::error(Code::BadManifest, message).with_path(manifest));
        }
        false
    }

    /// Links each member to its parent, and each file to its member. Must follow the last [`Ledger::add_member`].
    pub fn assign_files(&mut self) {
        if self.members.is_empty() {
            return;
        }
        let indexes: FxHashMap<_, usize> =
            self.members.iter().enumerate().map(|(index, it)| (it.directory.clone().into_os_string(), index)).collect();
        let find_member = |path: &Path| path.ancestors().skip(1).find_map(|it| indexes.get(it.as_os_str()).copied());
        self.members.iter_mut().for_each(|member| member.parent = find_member(&member.directory));
        let (mut directory, mut owner) = (None, None);
        for (index, file) in self.files.iter().enumerate() {
            let parent = file.path.parent().map(Path::as_os_str);
            if parent != directory {
                (directory, owner) = (parent, find_member(&file.path));
            }
            self.owners.push(owner);
            if let Some(owner) = owner
                && file.usage.ecosystem() == Some(self.ecosystem)
            {
                self.members[owner].source_files.push(index);
            }
        }
    }

    /// Returns `member` and its ancestors, nearest first.
    pub fn iter_lineage(&self, member: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(member), |&index| self.members[index].parent)
    }

    /// Returns the nearest of `member` and its ancestors that declares `key`.
    pub fn find_declaring_member(&self, member: usize, key: &str) -> Option<usize> {
        self.iter_lineage(member).find(|&index| self.members[index].declarations.contains_key(key))
    }

    /// Records a use of the package that `member` declares as `key`.
    pub fn record_use(&mut self, member: usize, key: &str, location: Location, need: Need) {
        let Some(Declaration { uses, .. }) = self.members[member].declarations.get_mut(key) else { return };
        uses.add(location);
        if need == Need::Production && self.files[location.0].is_selected {
            uses.first_production_use = uses.first_production_use.into_iter().chain([location]).min();
        }
    }

    pub fn record_undeclared(&mut self, member: usize, name: &str, location: Location, need: Need) {
        let file = &self.files[location.0];
        // The imports of a linked file may be resolved from its target.
        if need != Need::None && file.is_selected && !file.path.is_symlink() {
            self.members[member].undeclared.entry(name.to_owned()).or_default().add(location);
        }
    }

    /// Adds the records of each audited member that has a selected manifest or source file.
    pub fn write_report(self, audit: &mut Audit) {
        let mut is_selected = vec![false; self.members.len()];
        for (file, &owner) in self.files.iter().zip(&self.owners).filter(|(file, _)| file.is_selected) {
            if let Some(owner) = owner.filter(|&owner| !is_selected[owner]) {
                is_selected[owner] = file.usage.ecosystem() == Some(self.ecosystem)
                    || file.path.as_os_str() == self.members[owner].manifest.as_os_str();
            }
        }
        let members =
            self.members.iter().zip(is_selected).filter(|(member, is_selected)| member.is_audited && *is_selected);
        for (member, _) in members {
            audit.member_count += 1;
            self.write_member(member, audit);
        }
        audit.diagnostics.extend(self.diagnostics);
    }

    fn write_member(&self, member: &Member, audit: &mut Audit) {
        let mut add_record = |manifest: &Path, package: &str, status, uses: &Uses, reason| {
            let first_use = if status == Status::Misplaced { uses.first_production_use } else { uses.first() };
            audit.dependencies.push(Dependency {
                manifest: manifest.to_owned(),
                package: package.to_owned(),
                status,
                file_count: uses.lines.len(),
                first_use: first_use.map(|(file, line)| (self.files[file].path.clone(), line)),
                reason,
            });
        };
        for declaration @ Declaration { spellings, scope, uses, reason } in member.declarations.values() {
            let (status, reason) = match reason {
                _ if *scope == Scope::Development && uses.first_production_use.is_some() => (Status::Misplaced, None),
                _ if declaration.is_imported() => (Status::Used, None),
                Some(reason) => (Status::Referenced, Some(reason)),
                None => (Status::Unused, None),
            };
            for (manifest, name) in spellings.iter().filter(|(_, name)| !member.undeclared.contains_key(name)) {
                add_record(manifest, name, status, uses, reason.cloned());
            }
        }
        for (name, uses) in &member.undeclared {
            add_record(&member.manifest, name, Status::Undeclared, uses, None);
        }
    }
}
