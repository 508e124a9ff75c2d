//! Recognizes the directories into which package managers install dependencies.

use std::path::Path;

/// Directory names that only package managers use.
const NAMES: [&str; 18] = [
    ".eggs",
    ".luarocks",
    ".nox",
    ".pixi",
    ".pnpm-store",
    ".terraform",
    ".tox",
    ".venv",
    ".yarn",
    "__pypackages__",
    "bower_components",
    "dist-packages",
    "elm-stuff",
    "jspm_packages",
    "lua_modules",
    "node_modules",
    "site-packages",
    "vcpkg_installed",
];

/// Files that identify their directory: a virtual environment, a Conda environment, a Cargo or Hex package.
const MARKERS: [&str; 5] = ["pyvenv.cfg", "conda-meta", ".cargo-checksum.json", ".cargo-ok", "hex_metadata.config"];

/// Directory names that projects also use for their own code, each with the relative paths that identify an installation.
const AMBIGUOUS_NAMES: [(&str, &[&str]); 9] = [
    (
        "vendor",
        &["modules.txt", "composer/installed.json", "../go.mod", "../Cargo.toml", "../composer.json", "../Gemfile"],
    ),
    ("bundle", &["ruby"]),
    ("gems", &["../specifications"]),
    ("deps", &["../mix.exs"]),
    ("_deps", &["../CMakeCache.txt"]),
    ("dependencies", &["../soldeer.lock"]),
    ("Pods", &["Manifest.lock", "../Podfile"]),
    ("Carthage", &["Checkouts"]),
    (".build", &["checkouts"]),
];

/// Returns whether `directory` contains installed dependencies. `has_entry` tests for a name in `directory`.
pub(super) fn is_install_directory(directory: &Path, has_entry: impl Fn(&str) -> bool) -> bool {
    let Some(name) = directory.file_name() else { return false };
    let has_evidence = |paths: &[&str]| paths.iter().any(|path| directory.join(path).exists());
    NAMES.iter().any(|known| name.eq_ignore_ascii_case(known))
        || MARKERS.into_iter().any(has_entry)
        || AMBIGUOUS_NAMES.iter().any(|(known, paths)| name == *known && has_evidence(paths))
}

/// Returns whether the install directory `inner` belongs to the layout of the enclosing install directory `outer`.
pub(super) fn is_nested_install_directory(inner: &Path, outer: &Path) -> bool {
    inner.file_name() == outer.file_name() || ["site-packages", "gems"].iter().any(|name| inner.ends_with(name))
}

/// Returns the innermost install directory among `path` and its lexical ancestors.
pub(super) fn find_install_directory(path: &Path) -> Option<&Path> {
    path.ancestors().find(|ancestor| is_install_directory(ancestor, |name| ancestor.join(name).exists()))
}
