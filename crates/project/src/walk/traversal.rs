//! The depth-first traversal of one directory tree.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ast_find_source::{Code, Diagnostic, RequestOption};
use ignore::overrides::Override;

use super::ignore_rules::IgnoreRules;
use super::installed::{find_install_directory, is_install_directory, is_nested_install_directory};
use super::{Job, Origin, WalkResult};
use crate::directory::{Directory, join_name};
use crate::listing::{ListedEntry, Listing, is_missing_path_error};
use crate::resident::{FileSummary, ResidentFile, Snapshot, WatchedDirectory};
use crate::root::is_project_root;
use crate::selection::Files;

pub(super) struct Traversal<'f> {
    files: &'f Files,
    globs: Override,
    /// The search path, until its traversal starts.
    root: Option<&'f Path>,
    /// The install directory that the search path is or passes through.
    specified_installation: Option<&'f Path>,
    stack: Vec<OpenDirectory<'f>>,
    /// Diagnostics to yield before the next entry.
    pending_warnings: Vec<Diagnostic>,
}

struct OpenDirectory<'f> {
    /// Prefixed with the search path as specified by the user.
    path: PathBuf,
    directory: Arc<Directory>,
    ignore_rules: IgnoreRules<'f>,
    contents: Contents,
    /// The retained results of `ignore_rules`, if the directory is watched.
    ignored_flags: Option<Arc<[bool]>>,
    next_index: usize,
}

struct Contents {
    watched: Option<Arc<WatchedDirectory>>,
    snapshot: Arc<Snapshot>,
}

impl Contents {
    fn load(path: &Path, watched: Option<Arc<WatchedDirectory>>, follow_links: bool) -> io::Result<Contents> {
        let snapshot = match &watched {
            Some(watched) => watched.load_snapshot()?,
            None => Arc::new(Snapshot::from_listing(Listing::read(path, follow_links)?)),
        };
        Ok(Contents { watched, snapshot })
    }
}

impl<'f> Traversal<'f> {
    pub fn new(files: &'f Files, root: &'f Path, globs: Override) -> Traversal<'f> {
        Traversal {
            files,
            globs,
            root: Some(root),
            specified_installation: None,
            stack: Vec::new(),
            pending_warnings: Vec::new(),
        }
    }

    /// Returns the next job or diagnostic. Creates no job for a file in a watched directory if `exclude_file` is true.
    pub fn find_next(
        &mut self,
        exclude_file: &mut impl FnMut(&Directory, &ListedEntry, Option<&FileSummary>) -> bool,
    ) -> Option<WalkResult> {
        if let Some(root) = self.root.take()
            && let Err(error) = self.open_root(root)
        {
            return Some(Err(Diagnostic::from_read_error(&error, root)));
        }
        while self.pending_warnings.is_empty() {
            let parent = self.stack.last_mut()?;
            let (index, Contents { watched, snapshot }) = (parent.next_index, &parent.contents);
            let Some(entry) = snapshot.listing.entries.get(index) else {
                self.stack.pop();
                continue;
            };
            parent.next_index += 1;
            let is_retained = watched.is_some() && entry.file_type.is_file();
            if !parent.is_selected(index, self.files, &self.globs)
                || (is_retained && exclude_file(&parent.directory, entry, snapshot.get_summary(index)))
            {
                continue;
            }
            if let Some(walk_result) = self.visit_entry(index) {
                return Some(walk_result);
            }
        }
        Some(Err(self.pending_warnings.remove(0)))
    }

    fn open_root(&mut self, root: &'f Path) -> io::Result<()> {
        let directory = Directory::from_path(root)?;
        // Ignored directories are often larger than the project, and would use up the watches.
        let can_watch = self.files.use_ignore_files && !self.files.follow_links;
        let tree = if can_watch { self.files.resident_tree.as_ref() } else { None };
        let watched = tree.and_then(|tree| tree.open_root(&directory.absolute_path));
        let contents = Contents::load(root, watched, self.files.follow_links)?;
        let has_entry = |name: &str| contents.snapshot.listing.contains(name);
        // A project may be inside a virtual environment, or be one, and still have dependencies of its own.
        if self.files.skip_installed_dependencies && !is_project_root(root, false, has_entry) {
            self.specified_installation = find_install_directory(root);
        }
        let mut ignore_rules = IgnoreRules::new(self.files);
        if self.files.use_ignore_files {
            ignore_rules =
                IgnoreRules::from_ancestors(&directory.absolute_path, self.files, &mut self.pending_warnings);
            // A virtual environment's own `.gitignore` excludes all of its files.
            let is_project = || !is_install_directory(root, has_entry);
            ignore_rules.load_files(root, has_entry, is_project, &mut self.pending_warnings);
        }
        self.stack.push(OpenDirectory::new(root.to_owned(), directory, ignore_rules, contents));
        Ok(())
    }

    /// Opens the entry at `index` of the innermost open directory.
    fn open_subdirectory(&mut self, path: &Path, index: usize) -> io::Result<()> {
        let Some(parent) = self.stack.last() else { return Ok(()) };
        let Contents { watched: watched_parent, snapshot } = &parent.contents;
        let entry = &snapshot.listing.entries[index];
        let watched = self.files.resident_tree.as_ref().zip(watched_parent.as_ref());
        let watched =
            watched.and_then(|(tree, watched_parent)| tree.open_subdirectory(watched_parent, snapshot, index));
        let contents = Contents::load(path, watched, self.files.follow_links)?;
        let has_entry = |name: &str| contents.snapshot.listing.contains(name);
        if self.files.skip_installed_dependencies && is_install_directory(path, has_entry) && !self.is_specified(path) {
            self.pending_warnings.push(build_installed_warning(path));
            return Ok(());
        }
        let directory = if entry.is_followed_link {
            Directory::from_path(path)?
        } else {
            parent.directory.create_child(&entry.name, has_entry)
        };
        if self.files.follow_links
            && self.stack.iter().any(|ancestor| ancestor.directory.absolute_path == directory.absolute_path)
        {
            let message = "symbolic link loop: the target is an ancestor directory";
            self.pending_warnings.push(Diagnostic::warning(Code::LinkLoop, message).with_path(path));
            return Ok(());
        }
        let mut ignore_rules = parent.ignore_rules.enter_directory(&entry.name);
        if self.files.use_ignore_files {
            ignore_rules.load_files(path, has_entry, || true, &mut self.pending_warnings);
        }
        self.stack.push(OpenDirectory::new(path.to_owned(), directory, ignore_rules, contents));
        Ok(())
    }

    /// Returns whether `install_directory` is a part of the installation that the user specified.
    fn is_specified(&self, install_directory: &Path) -> bool {
        let root = self.stack.first().map(|root| root.path.as_path());
        self.specified_installation.is_some_and(|installation| {
            Some(installation) == root || is_nested_install_directory(install_directory, installation)
        })
    }

    /// Returns the job or the diagnostic for the entry at `index` of the innermost open directory. Opens a subdirectory.
    fn visit_entry(&mut self, index: usize) -> Option<WalkResult> {
        let (root, parent) = (&self.stack.first()?.directory.absolute_path, self.stack.last()?);
        let Contents { watched, snapshot } = &parent.contents;
        let entry = &snapshot.listing.entries[index];
        let (path, language) = (join_name(&parent.path, &entry.name), entry.language);
        if entry.is_followed_link
            && self.files.skip_installed_dependencies
            && is_link_to_installed_dependency(&path, root)
        {
            return Some(Err(build_installed_warning(&path)));
        }
        if entry.file_type.is_dir() {
            let error = self.open_subdirectory(&path, index).err().filter(|error| !is_missing_path_error(error))?;
            Some(Err(Diagnostic::from_read_error(&error, &path)))
        } else if entry.file_type.is_file() {
            let (directory, origin) = (parent.directory.clone(), Origin::Discovered(self.stack.len()));
            let resident_file =
                watched.clone().map(|directory| ResidentFile { directory, snapshot: snapshot.clone(), index });
            Some(Ok(Job { path, directory, language, origin, duplicate_index: 0, resident_file }))
        } else if entry.file_type.is_symlink() {
            if self.files.traversal_rules.visits_file_links
                && path.canonicalize().is_ok_and(|target| target.starts_with(root) && target.is_file())
            {
                let (directory, origin) = (parent.directory.clone(), Origin::Discovered(self.stack.len()));
                return Some(Ok(Job { path, directory, language, origin, duplicate_index: 0, resident_file: None }));
            }
            diagnose_skipped_link(&path, language.is_some(), root, self.files.follow_links).map(Err)
        } else {
            language.map(|_| Err(Diagnostic::warning(Code::NotAFile, "skipped: not a regular file").with_path(&path)))
        }
    }
}

impl<'f> OpenDirectory<'f> {
    fn new(
        path: PathBuf,
        directory: Directory,
        ignore_rules: IgnoreRules<'f>,
        contents: Contents,
    ) -> OpenDirectory<'f> {
        let is_ignored = |entry: &ListedEntry| ignore_rules.is_ignored(&entry.name, entry.file_type.is_dir());
        let load_flags = || contents.snapshot.load_ignored_flags(ignore_rules.compute_fingerprint(), is_ignored);
        let ignored_flags = contents.watched.is_some().then(load_flags);
        OpenDirectory { path, directory: Arc::new(directory), ignore_rules, contents, ignored_flags, next_index: 0 }
    }

    /// Returns whether the name of the entry at `index` passes the languages, the ignore rules and `globs`.
    fn is_selected(&self, index: usize, files: &Files, globs: &Override) -> bool {
        let entry = &self.contents.snapshot.listing.entries[index];
        let is_directory = entry.file_type.is_dir();
        let is_candidate = files.traversal_rules.visits_all_names
            || entry.language.map_or(entry.may_contain_code, |language| files.should_open_language(language));
        let is_ignored = || match &self.ignored_flags {
            Some(flags) => flags[index],
            None => self.ignore_rules.is_ignored(&entry.name, is_directory),
        };
        is_candidate
            && !entry.is_always_excluded
            && !is_ignored()
            && (globs.is_empty() || !globs.matched(join_name(&self.path, &entry.name), is_directory).is_ignore())
    }
}

/// Returns whether the target of `link` is in an install directory that does not also contain `root`.
fn is_link_to_installed_dependency(link: &Path, root: &Path) -> bool {
    let Ok(target) = link.canonicalize() else { return false };
    find_install_directory(&target).is_some_and(|install_directory| !root.starts_with(install_directory))
}

fn build_installed_warning(path: &Path) -> Diagnostic {
    Diagnostic::warning(Code::InstalledDependency, "skipped: the path holds installed dependencies")
        .with_help("to change them, specify the path as an argument")
        .with_path(path)
}

/// Returns the diagnostic for a symbolic link that was not followed. A link to a target inside `root` needs none,
/// because the target is searched under its own path.
fn diagnose_skipped_link(link: &Path, is_source: bool, root: &Path, follow_links: bool) -> Option<Diagnostic> {
    let message = "skipped: the symbolic link's target is outside the searched directory";
    let warning = match link.canonicalize() {
        Ok(target) if target.starts_with(root) || !(is_source || target.is_dir()) => return None,
        Ok(_) => Diagnostic::warning(Code::LinkNotFollowed, message)
            .with_option_help(RequestOption::FollowLinks, "follow symbolic links")
            .with_hides_matches(true),
        // The link itself was deleted during the traversal.
        Err(_) if !link.is_symlink() => return None,
        Err(error) if follow_links => Diagnostic::from_read_error(&error, link),
        Err(_) if !is_source => return None,
        Err(error) => {
            Diagnostic::warning(Code::LinkNotFollowed, format!("skipped: cannot resolve the symbolic link: {error}"))
        }
    };
    Some(warning.with_path(link))
}
