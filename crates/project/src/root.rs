//! Finds the root directory of a project. Paths in a `chunk_id` are relative to that root.

use std::path::Path;

use ast_find_packages::{VERSION_CONTROL_DIRECTORIES, is_repository_root};

const MANIFESTS: [&str; 9] = [
    "package.json",
    "pyproject.toml",
    "setup.py",
    "go.mod",
    "Cargo.toml",
    "pom.xml",
    "settings.gradle",
    "settings.gradle.kts",
    "composer.json",
];

/// Returns the nearest repository root containing `directory`, or else the outermost ancestor with a manifest.
pub(crate) fn find_project_root(directory: &Path) -> Option<&Path> {
    let repository = directory.ancestors().find(|ancestor| is_repository_root(ancestor));
    repository.or_else(|| directory.ancestors().filter(|ancestor| has_manifest(ancestor)).last())
}

/// Returns whether `directory` contains a manifest. Manifests in the home directory are ignored.
fn has_manifest(directory: &Path) -> bool {
    MANIFESTS.iter().any(|name| directory.join(name).exists()) && Some(directory) != std::env::home_dir().as_deref()
}

/// Returns whether `directory` is a project root, given whether its parent directory is in a project. `has_entry` tests
/// for a name in the listing of `directory`, which rules out most directories without a system call.
pub(crate) fn is_project_root(directory: &Path, is_parent_in_project: bool, has_entry: impl Fn(&str) -> bool) -> bool {
    if is_parent_in_project {
        // Stored `chunk_id`s depend on a nested checkout of another system belonging to the enclosing project.
        return has_entry(".git") && is_repository_root(directory);
    }
    (VERSION_CONTROL_DIRECTORIES.into_iter().any(&has_entry) && is_repository_root(directory))
        || (MANIFESTS.into_iter().any(&has_entry) && has_manifest(directory))
}
