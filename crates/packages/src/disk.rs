//! Ecosystem-independent directory listings and path helpers. A missing or unreadable directory is treated as empty.

use std::borrow::Cow;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use globset::Glob;

use crate::manifests::Manifests;
use crate::memo::Memo;
use crate::repository::is_repository_root;

/// The maximum number of directory levels that `**` matches in a workspace pattern.
const MAX_GLOBSTAR_DEPTH: usize = 4;

#[derive(Default)]
pub struct Disk {
    pub manifests: Manifests,
    listings: Memo<Arc<Listing>>,
    repository_roots: Memo<bool>,
}

/// The sorted entry names of one directory.
#[derive(Default)]
pub struct Listing {
    pub files: Vec<String>,
    pub directories: Vec<String>,
}

impl Listing {
    fn from_directory(directory: &Path) -> Listing {
        let mut listing = Listing::default();
        for entry in fs::read_dir(directory).into_iter().flatten().flatten() {
            let (Ok(kind), Ok(name)) = (entry.file_type(), entry.file_name().into_string()) else { continue };
            let is_directory = kind.is_dir() || kind.is_symlink() && entry.path().is_dir();
            if is_directory { listing.directories.push(name) } else { listing.files.push(name) }
        }
        listing.files.sort_unstable();
        listing.directories.sort_unstable();
        listing
    }

    pub fn has_file(&self, name: &str) -> bool {
        self.files.binary_search_by(|entry| entry.as_str().cmp(name)).is_ok()
    }

    pub fn has_directory(&self, name: &str) -> bool {
        self.directories.binary_search_by(|entry| entry.as_str().cmp(name)).is_ok()
    }

    /// Returns the suffix after `stem.` of each file name that has that prefix.
    pub fn find_extensions<'a>(&'a self, stem: &'a str) -> impl Iterator<Item = &'a str> {
        let start_index = self.files.partition_point(|name| name.as_str() < stem);
        self.files[start_index..]
            .iter()
            .map_while(move |name| name.strip_prefix(stem))
            .filter_map(|name| name.strip_prefix('.'))
    }

    pub fn filter_files_by_suffix<'a>(&'a self, suffixes: &'a [&str]) -> impl Iterator<Item = &'a String> {
        self.files.iter().filter(|name| suffixes.iter().any(|suffix| name.ends_with(suffix)))
    }

    /// Returns the subdirectories that can contain project code, excluding hidden and package installation directories.
    pub fn iter_source_directories(&self) -> impl Iterator<Item = &String> {
        self.directories.iter().filter(|name| !name.starts_with('.') && !is_install_directory(name))
    }
}

impl Disk {
    pub fn list_directory(&self, directory: &Path) -> Arc<Listing> {
        self.listings.get_or_compute(directory, || Arc::new(Listing::from_directory(directory)))
    }

    /// Returns whether the `/`-separated `path` is a file under `root`. Cached listings avoid most system calls.
    pub fn has_file(&self, root: &Path, path: &str) -> bool {
        let mut directory = Cow::Borrowed(root);
        let mut segments = path.split('/');
        let name = segments.next_back().unwrap_or(path);
        for segment in segments {
            if !self.list_directory(&directory).has_directory(segment) {
                return false;
            }
            directory.to_mut().push(segment);
        }
        self.list_directory(&directory).has_file(name)
    }

    /// Returns the parent of `directory`, or `None` at the root of a repository or of an installed package.
    pub fn find_parent_in_project<'a>(&self, directory: &'a Path) -> Option<&'a Path> {
        let parent = directory.parent().filter(|parent| !is_install_directory(get_file_name(parent)))?;
        (!self.is_repository(directory)).then_some(parent)
    }

    /// Returns `directory` and its ancestors, up to the project root.
    pub fn iter_project_ancestors<'a>(&'a self, directory: &'a Path) -> impl Iterator<Item = &'a Path> {
        std::iter::successors(Some(directory), |ancestor| self.find_parent_in_project(ancestor))
    }

    pub fn is_repository(&self, directory: &Path) -> bool {
        self.repository_roots.get_or_compute(directory, || is_repository_root(directory))
    }

    /// Returns the directories under `root` that match `patterns`. A pattern with a leading `!` excludes its matches.
    pub fn expand_patterns<S: AsRef<str>>(&self, root: &Path, patterns: &[S]) -> Vec<PathBuf> {
        let (mut included, mut excluded) = (Vec::new(), Vec::new());
        for pattern in patterns.iter().map(AsRef::as_ref) {
            match pattern.strip_prefix('!') {
                Some(pattern) => excluded.extend(self.expand_pattern(root, pattern)),
                None => included.extend(self.expand_pattern(root, pattern)),
            }
        }
        excluded.sort_unstable();
        included.retain(|path| excluded.binary_search(path).is_err());
        included
    }

    fn expand_pattern(&self, root: &Path, pattern: &str) -> Vec<PathBuf> {
        let children = |directories: &[PathBuf]| -> Vec<PathBuf> {
            let list_children = |it: &PathBuf| {
                self.list_directory(it).iter_source_directories().map(|name| it.join(name)).collect::<Vec<_>>()
            };
            directories.iter().flat_map(list_children).collect()
        };
        let mut directories = vec![root.to_owned()];
        for segment in pattern.split('/') {
            if segment == "**" {
                let mut level = directories.clone();
                for _ in 0..MAX_GLOBSTAR_DEPTH {
                    level = children(&level);
                    level.retain(|it| !matches!(get_file_name(it), "src" | "dist"));
                    directories.extend_from_slice(&level);
                }
                directories.sort_unstable();
                directories.dedup();
            } else if segment == "*" {
                directories = children(&directories);
            } else if segment.contains(['*', '?', '[', '{']) {
                let Ok(glob) = Glob::new(segment).map(|it| it.compile_matcher()) else { return Vec::new() };
                directories = children(&directories);
                directories.retain(|it| glob.is_match(get_file_name(it)));
            } else {
                directories = directories.iter().map(|it| join_path(it, segment)).collect();
            }
        }
        directories
    }
}

pub fn is_install_directory(directory_name: &str) -> bool {
    matches!(directory_name, "node_modules" | "site-packages" | "dist-packages")
}

pub fn get_file_name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or("")
}

/// Removes `.` and `..` lexically, so that `Path::ancestors` yields the enclosing directories.
pub fn normalize_path(path: &Path) -> Cow<'_, Path> {
    if !path.as_os_str().as_encoded_bytes().windows(2).any(|pair| matches!(pair, [b'/' | b'\\', b'.'])) {
        return Cow::Borrowed(path);
    }
    let mut normalized = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir { _ = normalized.pop() } else { normalized.push(component) }
    }
    Cow::Owned(normalized)
}

/// Joins `directory` and `relative`, a manifest path with `/` or `\` separators, and normalizes the result.
pub fn join_path(directory: &Path, relative: &str) -> PathBuf {
    normalize_path(&directory.join(relative.replace('\\', "/"))).components().collect()
}
