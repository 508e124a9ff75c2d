//! The ignore files in effect for a directory, with ripgrep's precedence.
//!
//! `ignore::Walk` is not used: it applies `.gitignore` either only inside a repository or across all repository and
//! project boundaries, and it does not expose a directory's listing.

use std::ffi::OsStr;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ast_find_source::{Code, Diagnostic};
use ignore::gitignore::gitconfig_excludes_path;

use crate::ignore_file::{IgnoreFile, IgnoreFileCache};
use crate::root::find_project_root;
use crate::selection::{Files, TraversalRules};

/// In descending precedence. Within one kind, the innermost file takes precedence.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum IgnoreKind {
    Rgignore,
    Ignore,
    Gitignore,
    GitExclude,
    GitGlobal,
}

impl IgnoreKind {
    fn is_enabled(self, rules: &TraversalRules) -> bool {
        match self {
            IgnoreKind::Rgignore => rules.uses_rgignore,
            IgnoreKind::Ignore => rules.uses_ignore,
            IgnoreKind::Gitignore => rules.uses_gitignore,
            IgnoreKind::GitExclude => rules.uses_git_exclude,
            IgnoreKind::GitGlobal => rules.uses_git_global,
        }
    }
}

/// An ignore file in effect for the current directory.
struct ActiveFile {
    kind: IgnoreKind,
    file: Arc<IgnoreFile>,
    /// The path of the current directory relative to the file's base.
    relative_path: PathBuf,
}

pub(super) struct IgnoreRules<'f> {
    traversal_rules: TraversalRules,
    cache: Option<&'f IgnoreFileCache>,
    /// In descending precedence.
    files: Vec<ActiveFile>,
    is_in_repository: bool,
}

impl<'f> IgnoreRules<'f> {
    pub fn new(files: &'f Files) -> IgnoreRules<'f> {
        let cache = files.resident_tree.as_ref().map(|tree| &tree.ignore_files);
        IgnoreRules { traversal_rules: files.traversal_rules, cache, files: Vec::new(), is_in_repository: false }
    }

    /// Loads the rules that the ancestors of the canonical path `root` contribute to a traversal of `root`.
    pub fn from_ancestors(root: &Path, files: &'f Files, warnings: &mut Vec<Diagnostic>) -> IgnoreRules<'f> {
        // Outside a repository, a `.gitignore` above the project belongs to something else, such as a dotfiles checkout.
        let working_directory = Path::new(".").canonicalize().ok();
        let is_in_project = |directory: &Path| {
            let mut boundaries = find_project_root(root).into_iter().chain(working_directory.as_deref());
            boundaries.any(|boundary| directory.starts_with(boundary) && boundary.parent().is_some())
                && std::env::home_dir().and_then(|home| home.canonicalize().ok()).as_deref() != Some(directory)
        };
        let (mut rules, mut directory) = (IgnoreRules::new(files), PathBuf::new());
        for component in root.parent().into_iter().flat_map(Path::components) {
            directory.push(component);
            rules = rules.enter_directory(component.as_os_str());
            let has_entry = |name: &str| directory.join(name).exists();
            rules.load_files(&directory, has_entry, || is_in_project(&directory), warnings);
        }
        rules = rules.enter_directory(root.file_name().unwrap_or_default());
        rules.files.retain(|active| files.traversal_rules.uses_parent_files || active.kind == IgnoreKind::GitGlobal);
        if !rules.is_in_repository {
            // The user specified `root`, so a file that excludes it, such as a virtual environment's `*`, does not apply.
            rules.files.retain(|ActiveFile { kind, file, relative_path }| {
                *kind != IgnoreKind::Gitignore
                    || !file.matcher.matched_path_or_any_parents(relative_path, true).is_ignore()
            });
        }
        rules
    }

    /// Returns the rules that the subdirectory `name` inherits.
    pub fn enter_directory(&self, name: &OsStr) -> IgnoreRules<'f> {
        let inherit = |active: &ActiveFile| ActiveFile {
            kind: active.kind,
            file: active.file.clone(),
            relative_path: active.relative_path.join(name),
        };
        IgnoreRules { files: self.files.iter().map(inherit).collect(), ..*self }
    }

    /// Adds the ignore files of `directory`, the current directory. `has_entry` tests for a name in `directory`.
    /// Outside a repository, `.gitignore` applies only if `is_in_project` returns `true`.
    pub fn load_files(
        &mut self,
        directory: &Path,
        has_entry: impl Fn(&str) -> bool,
        is_in_project: impl Fn() -> bool,
        warnings: &mut Vec<Diagnostic>,
    ) {
        let mut paths = Vec::new();
        if has_entry(".git") || has_entry(".jj") {
            self.is_in_repository = true;
            self.files.retain(|active| active.kind < IgnoreKind::Gitignore);
            paths.push((IgnoreKind::GitExclude, find_common_git_directory(directory).join("info/exclude")));
            paths.extend(gitconfig_excludes_path().map(|path| (IgnoreKind::GitGlobal, path)));
        }
        for (kind, name) in [
            (IgnoreKind::Rgignore, ".rgignore"),
            (IgnoreKind::Ignore, ".ignore"),
            (IgnoreKind::Gitignore, ".gitignore"),
        ] {
            let uses_git_files =
                || self.is_in_repository || (!self.traversal_rules.requires_repository && is_in_project());
            if has_entry(name) && (kind != IgnoreKind::Gitignore || uses_git_files()) {
                paths.push((kind, directory.join(name)));
            }
        }
        paths.retain(|(kind, _)| kind.is_enabled(&self.traversal_rules));
        for (kind, path) in paths {
            let Some(file) = IgnoreFile::load(&path, self.cache) else { continue };
            warnings.extend(
                file.errors.iter().map(|error| Diagnostic::warning(Code::BadIgnoreFile, error).with_path(&path)),
            );
            if !file.matcher.is_empty() {
                let index = self.files.partition_point(|active| active.kind < kind);
                self.files.insert(index, ActiveFile { kind, file, relative_path: PathBuf::new() });
            }
        }
    }

    /// Returns a hash of everything on which [`IgnoreRules::is_ignored`] depends.
    pub fn compute_fingerprint(&self) -> u64 {
        let mut hasher = std::hash::DefaultHasher::new();
        self.traversal_rules.skips_hidden_directories.hash(&mut hasher);
        self.files.iter().for_each(|it| (it.file.content_hash, it.relative_path.as_os_str()).hash(&mut hasher));
        hasher.finish()
    }

    /// Returns whether the entry `name` of the current directory is ignored.
    pub fn is_ignored(&self, name: &OsStr, is_directory: bool) -> bool {
        let mut matches =
            self.files.iter().map(|it| it.file.matcher.matched(it.relative_path.join(name), is_directory));
        let is_hidden =
            is_directory && self.traversal_rules.skips_hidden_directories && name.as_encoded_bytes().starts_with(b".");
        matches.find(|matched| !matched.is_none()).map_or(is_hidden, |matched| matched.is_ignore())
    }
}

/// Returns the directory that contains `info/exclude`. In a linked worktree or a submodule, `.git` is a file.
fn find_common_git_directory(repository: &Path) -> PathBuf {
    let follow_pointer = |base: &Path, name: &str, prefix: &str| {
        let text = std::fs::read_to_string(Some(base.join(name)).filter(|path| path.is_file())?).ok()?;
        Some(base.join(text.strip_prefix(prefix)?.trim_end()))
    };
    match follow_pointer(repository, ".git", "gitdir: ") {
        Some(git_directory) => follow_pointer(&git_directory, "commondir", "").unwrap_or(git_directory),
        None => repository.join(".git"),
    }
}
