//! Finds the files that each target of a Cargo package compiles.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::crate_usage::ModuleFile;
use crate::audit::ledger::Ledger;
use crate::disk::{get_file_name, join_path};
use crate::manifests::as_elements;

/// The dependencies that a file needs, in ascending order of strictness.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Role {
    /// No target is known to compile the file.
    Unreachable,
    /// A test, an example, a benchmark, or a module under `#[cfg]`.
    Development,
    BuildScript,
    Production,
}

/// Returns the role of the target that Cargo discovers at `relative_path`.
fn classify_discovered_target(relative_path: &Path, toml: &Value) -> Option<Role> {
    let segments: Vec<&str> = relative_path.iter().filter_map(OsStr::to_str).collect();
    match segments[..] {
        ["src", "lib.rs" | "main.rs"] | ["src", "bin", _] | ["src", "bin", _, "main.rs"] => Some(Role::Production),
        ["build.rs"] if toml["package"]["build"] != false => Some(Role::BuildScript),
        [directory @ ("tests" | "benches" | "examples"), _]
        | [directory @ ("tests" | "benches" | "examples"), _, "main.rs"]
            if toml["package"][format!("auto{directory}")] != false =>
        {
            Some(Role::Development)
        }
        _ => None,
    }
}

/// Returns the candidate paths of `module`, which the file at `path` declares.
fn list_module_paths(path: &Path, module: &ModuleFile) -> Vec<PathBuf> {
    let ModuleFile { directory, name, is_explicit_path, .. } = module;
    let parent = path.parent().unwrap_or(path);
    // The modules of a crate root or of a `#[path]` file are next to it, like those of `mod.rs`.
    let bases = [path.with_extension(""), parent.to_owned()];
    let bases = &bases[usize::from(matches!(get_file_name(path), "mod.rs" | "lib.rs" | "main.rs"))..];
    if *is_explicit_path {
        let nested = bases.iter().map(|base| join_path(base, &format!("{directory}{name}")));
        return std::iter::once(join_path(parent, name)).chain(nested).collect();
    }
    let suffixes = [format!("{directory}{name}.rs"), format!("{directory}{name}/mod.rs")];
    bases.iter().flat_map(|base| suffixes.iter().map(|suffix| join_path(base, suffix))).collect()
}

/// Returns the role of each file that is in the directory of `member` or that one of its targets compiles. `indexes`
/// maps the path of each Rust file to its index in the ledger.
pub fn assign_roles(
    ledger: &Ledger<'_>,
    member: usize,
    toml: &Value,
    indexes: &FxHashMap<&OsStr, usize>,
) -> FxHashMap<usize, Role> {
    let member = &ledger.members[member];
    let mut roles: FxHashMap<usize, Role> = member.source_files.iter().map(|&file| (file, Role::Unreachable)).collect();
    let classify_file = |&file: &usize| {
        Some((file, classify_discovered_target(ledger.files[file].path.strip_prefix(&member.directory).ok()?, toml)?))
    };
    let mut pending: Vec<(usize, Role)> = member.source_files.iter().filter_map(classify_file).collect();
    let tables = ["lib", "bin", "test", "bench", "example"].into_iter().flat_map(|table| {
        let role = if matches!(table, "lib" | "bin") { Role::Production } else { Role::Development };
        as_elements(&toml[table]).iter().map(move |target| (&target["path"], role))
    });
    for (path, role) in tables.chain([(&toml["package"]["build"], Role::BuildScript)]) {
        let file = path.as_str().and_then(|path| indexes.get(join_path(&member.directory, path).as_os_str()));
        if let Some(&file) = file {
            pending.retain(|&(discovered, _)| discovered != file || role == Role::Production);
            pending.push((file, role));
        }
    }
    while let Some((file, role)) = pending.pop() {
        if roles.get(&file).is_some_and(|&assigned| assigned >= role) {
            continue;
        }
        roles.insert(file, role);
        let file = &ledger.files[file];
        for module in file.usage.crate_usage.iter().flat_map(|usage| &usage.modules) {
            let child =
                list_module_paths(&file.path, module).iter().find_map(|it| indexes.get(it.as_os_str()).copied());
            pending.extend(child.map(|child| (child, if module.is_conditional { Role::Development } else { role })));
        }
    }
    roles
}
