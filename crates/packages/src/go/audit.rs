//! Audits each `go.mod`, by the rules of `go mod tidy`.

use std::cell::LazyCell;
use std::path::Path;

use bstr::ByteSlice;
use rustc_hash::FxHashSet;

use super::{STDLIB_ROOTS, infer_module_path, parse_directives, parse_first_argument};
use crate::audit::ledger::{Ledger, Need, Scope};
use crate::audit::paths::to_relative_path;
use crate::disk::{Disk, join_path};
use crate::names::{is_explicit_path, is_within, iter_prefixes, take_segments};

#[derive(Default)]
struct Module {
    path: String,
    /// The modules that `replace` directives name.
    replaced: Vec<String>,
    /// The directories that `ignore` directives name, in lower case.
    ignored: Vec<String>,
}

/// Returns whether the build constraint of `text` requires the tag `ignore`, the only one that `go mod tidy` omits.
pub fn has_ignore_constraint(text: &[u8]) -> bool {
    let header = text.lines().take_while(|line| !line.starts_with(b"package "));
    let mut constraints =
        header.filter_map(|line| line.strip_prefix(b"//go:build ").or(line.strip_prefix(b"// +build ")));
    constraints.any(|tags| !tags.contains_str("||") && tags.fields().any(|tag| tag == b"ignore"))
}

/// Returns whether the go command skips the file at `relative_path`.
fn is_skipped_path(relative_path: &str) -> bool {
    relative_path.split('/').any(|name| name.starts_with(['.', '_']) || name == "testdata")
}

pub fn audit_members<'a>(disk: &Disk, mut ledger: Ledger<'a>) -> Ledger<'a> {
    let modules: Vec<Module> =
        ledger.iter_paths_named("go.mod").map(|path| add_module(disk, &mut ledger, path)).collect();
    ledger.assign_files();
    for member in 0..modules.len() {
        if ledger.members[member].is_audited {
            record_uses(disk, &mut ledger, &modules, member);
        }
    }
    ledger
}

fn add_module(disk: &Disk, ledger: &mut Ledger<'_>, manifest: &Path) -> Module {
    let (text, mut module) = (disk.manifests.read_text(manifest).unwrap_or_default(), Module::default());
    let has_module_directive = parse_directives(&text).any(|(keyword, _)| keyword == "module");
    // An empty `go.mod` only excludes its directory from the enclosing module.
    let is_audited = !ledger.to_searched_path(manifest).contains("testdata/") && text.contains("module");
    let error = disk.manifests.find_error(manifest);
    let is_audited =
        ledger.check_manifest(manifest, error.clone(), is_audited || error.is_some()) && has_module_directive;
    let member = ledger.add_member(manifest, is_audited);
    let mut tools = Vec::new();
    for (keyword, arguments) in parse_directives(&text) {
        let path = parse_first_argument(arguments);
        match keyword {
            "module" => module.path = path.to_owned(),
            "require" => _ = member.declare(path, manifest, path, Scope::Production),
            "replace" => module.replaced.push(path.to_owned()),
            "ignore" => module.ignored.push(path.trim_start_matches("./").to_ascii_lowercase()),
            "tool" => tools.push(path),
            _ => {}
        }
    }
    for tool in tools {
        if let Some(path) = iter_prefixes(tool, '/').rev().find(|prefix| member.declarations.contains_key(*prefix)) {
            member.add_reason(path, "provides a tool", None);
        }
    }
    for (requirement, comment) in text.lines().filter_map(|line| line.split_once("//")) {
        if comment.trim_start().starts_with("indirect") {
            let requirement = requirement.trim_start();
            member.add_reason(
                parse_first_argument(requirement.strip_prefix("require ").unwrap_or(requirement)),
                "indirect",
                None,
            );
        }
    }
    module
}

/// Returns the modules whose content, and not only whose `go.mod`, has a checksum in `text`, the content of `go.sum`.
fn parse_checksums(text: &str) -> FxHashSet<&str> {
    text.lines().filter(|line| !line.contains("/go.mod ")).filter_map(|line| Some(line.split_once(' ')?.0)).collect()
}

/// Returns whether a `go.work` at or above `directory` lists `member_directory`.
fn is_in_workspace(disk: &Disk, directory: &Path, member_directory: &Path) -> bool {
    disk.iter_project_ancestors(directory).any(|ancestor| {
        let text = disk.manifests.read_text(&ancestor.join("go.work")).unwrap_or_default();
        let mut members = parse_directives(&text).filter(|(keyword, _)| *keyword == "use");
        members.any(|(_, path)| join_path(ancestor, parse_first_argument(path)) == member_directory)
    })
}

fn record_uses(disk: &Disk, ledger: &mut Ledger<'_>, modules: &[Module], member: usize) {
    let (module, directory) = (&modules[member], ledger.members[member].directory.clone());
    let checksum_text = LazyCell::new(|| disk.manifests.read_text(&directory.join("go.sum")).unwrap_or_default());
    let checksums = LazyCell::new(|| parse_checksums(&checksum_text));
    let local_modules: FxHashSet<&str> =
        modules.iter().zip(&ledger.members).filter(|(_, it)| it.is_audited).map(|(it, _)| &*it.path).collect();
    let mut own_packages = FxHashSet::default();
    for file_index in ledger.members[member].source_files.clone() {
        let file = &ledger.files[file_index];
        let relative_path = to_relative_path(&file.path, &directory);
        let is_built = !file.usage.is_standalone
            && !is_skipped_path(&relative_path)
            && !module.ignored.iter().any(|ignored| is_within(&relative_path, ignored, '/'));
        for import in &file.usage.imports {
            let (path, location) = (&*import.module, (file_index, import.line));
            let is_required = |prefix: &str| ledger.members[member].declarations.contains_key(prefix);
            let is_listed = |prefix: &&str| is_required(prefix) || *prefix == module.path;
            let listed = iter_prefixes(path, '/').rev().find(is_listed);
            if is_explicit_path(path) || (listed.is_none() && STDLIB_ROOTS.contains(take_segments(path, '/', 1))) {
                continue;
            }
            // A module with a longer path provides the package, as `a/b/v2` does for `a/b`.
            let longer_prefixes = iter_prefixes(path, '/').rev().take_while(|&prefix| Some(prefix) != listed);
            let is_known = |prefix: &&str| local_modules.contains(prefix) || checksums.contains(prefix);
            let has_host = take_segments(path, '/', 1).contains('.');
            let missing = { longer_prefixes }.find(is_known);
            let missing = missing.or_else(|| (listed.is_none() && has_host).then(|| infer_module_path(path)));
            match (missing, listed) {
                (None, Some(listed)) if listed == module.path => own_packages.extend(is_built.then_some(path)),
                (None, Some(listed)) if is_built => ledger.record_use(member, listed, location, Need::Production),
                (None, Some(listed)) => ledger.members[member].add_reason(listed, "imported by", Some(&file.path)),
                (Some(missing), _) if is_built => {
                    // A workspace provides its members to each other without a requirement.
                    let is_provided = !module.replaced.iter().any(|replaced| replaced == missing)
                        && !checksums.contains(missing)
                        && modules.iter().zip(&ledger.members).any(|(other, other_member)| {
                            other.path == missing && is_in_workspace(disk, &directory, &other_member.directory)
                        });
                    if !is_provided {
                        ledger.record_undeclared(member, missing, location, Need::Production);
                    }
                }
                _ => {}
            }
        }
    }
    let unneeded = ledger.members[member].collect_unneeded_keys();
    let is_missing = |path: &&str| {
        let package_directory = directory.join(path[module.path.len()..].trim_start_matches('/'));
        !ledger.members[member]
            .source_files
            .iter()
            .any(|&it| ledger.files[it].path.parent() == Some(&package_directory))
    };
    // Generated code that is absent or ignored may import any module that was ever built.
    if !unneeded.is_empty()
        && let Some(package) = own_packages.into_iter().filter(is_missing).min()
    {
        for key in unneeded.iter().filter(|key| checksums.contains(key.as_str())) {
            ledger.members[member].add_reason(
                key,
                &format!("may be imported by the generated package {package}"),
                None,
            );
        }
    }
}
