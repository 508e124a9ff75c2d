//! Reads requirement specifiers and pip's requirements files.

use std::path::{Path, PathBuf};

use ast_find_source::is_word_char;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::disk::{self, Disk};
use crate::names::is_explicit_path;

const ARCHIVE_EXTENSIONS: [&str; 3] = [".whl", ".zip", ".tar.gz"];
/// Bounds the includes that a cycle of symbolic links can generate.
const MAX_FILE_COUNT: usize = 256;

#[derive(Default)]
pub struct Requirements {
    /// The packages that are installed from a registry, a URL or an archive: each name as written, by its normal form.
    pub names: FxHashMap<String, String>,
    /// The projects that are installed from a directory.
    pub directories: Vec<PathBuf>,
}

impl Requirements {
    /// Adds the requirements files of the project in `root`, and the files that they include with `-r`.
    pub fn add_files(&mut self, disk: &Disk, root: &Path) {
        let list_files = |directory: &Path, infix: &str| -> Vec<PathBuf> {
            let listing = disk.list_directory(directory);
            let names = listing.filter_files_by_suffix(&[".txt", ".in"]).filter(|name| name.contains(infix));
            names.map(|name| directory.join(name)).collect()
        };
        let mut pending = list_files(root, "requirements");
        if disk.list_directory(root).has_directory("requirements") {
            pending.extend(list_files(&root.join("requirements"), ""));
        }
        pending.retain(|path| !disk::get_file_name(path).contains("constraints"));
        let mut visited = FxHashSet::default();
        while let Some(path) = pending.pop() {
            if visited.len() == MAX_FILE_COUNT || !visited.insert(path.clone()) {
                continue;
            }
            let text = disk.manifests.read_text(&path).unwrap_or_default().replace("\\\n", "");
            for line in text.lines().map(strip_comment) {
                match strip_option(line, "-r", "--requirement") {
                    Some(included) => pending.push(disk::join_path(path.parent().unwrap_or(root), included)),
                    // pip resolves a path from its working directory, not from the requirements file.
                    None => self.add_specifier(root, line),
                }
            }
        }
    }

    /// Adds the package whose name starts `requirement`.
    pub fn add_name(&mut self, requirement: &str) {
        let name = requirement.trim_start().split(|c: char| !is_word_char(c) && !matches!(c, '-' | '.')).next();
        self.names.entry(normalize_requirement(requirement)).or_insert_with(|| name.unwrap_or_default().to_owned());
    }

    /// Adds one requirement: a name with a version, a URL, or a path relative to `root`.
    pub fn add_specifier(&mut self, root: &Path, specifier: &str) {
        let editable = strip_option(specifier, "-e", "--editable");
        let specifier = editable.unwrap_or(specifier).split(';').next().unwrap_or_default().trim();
        // Remove options such as `--hash`.
        let specifier = specifier.split(" --").next().unwrap_or_default().trim_end();
        if specifier.is_empty() || specifier.starts_with('-') {
            return;
        }
        let (name, location) = match specifier.split_once('@') {
            Some((name, location)) if !name.contains([':', '/']) => (name, location.trim()),
            _ => (specifier.split_once("egg=").map_or("", |(_, name)| name), specifier),
        };
        let location = location.split(['#', '[']).next().unwrap_or_default();
        let is_archive = ARCHIVE_EXTENSIONS.iter().any(|extension| location.ends_with(extension));
        let is_url = location.contains(':');
        let is_path = editable.is_some() || location.contains('/') || is_explicit_path(location);
        if !is_archive && (location.starts_with("file:") || (is_path && !is_url)) {
            let path = location.trim_start_matches("file://").trim_start_matches("file:");
            // PDM and Hatch have a variable for the project directory.
            let path = ["/${PROJECT_ROOT}/", "{root:uri}/"].iter().find_map(|it| path.strip_prefix(it)).unwrap_or(path);
            self.directories.push(disk::join_path(root, path));
        } else if !name.is_empty() {
            self.add_name(name);
        } else if !is_url && !is_archive {
            self.add_name(specifier);
        }
    }
}

/// Returns the package name at the start of `requirement`, lowercased and with `-` and `.` replaced by `_`.
pub fn normalize_requirement(requirement: &str) -> String {
    let characters = requirement.trim_start().chars().map(|c| if matches!(c, '-' | '.') { '_' } else { c });
    characters.take_while(|&c| is_word_char(c)).map(|c| c.to_ascii_lowercase()).collect()
}

/// Removes a comment, which starts with a `#` at the start of `line` or after whitespace.
fn strip_comment(line: &str) -> &str {
    let mut hashes = line.match_indices('#').map(|(offset, _)| &line[..offset]);
    hashes.find(|before| before.is_empty() || before.ends_with([' ', '\t'])).unwrap_or(line).trim()
}

/// Returns the value of the option `short` or `long` if `line` starts with it.
fn strip_option<'a>(line: &'a str, short: &str, long: &str) -> Option<&'a str> {
    let value = line.strip_prefix(long).or_else(|| line.strip_prefix(short))?;
    Some(value.trim_start_matches([' ', '\t', '=']).trim_matches(['"', '\'']))
}
