//! Lists and loads the files of a request, and spells their paths as the user spelled the search paths.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use ast_find_packages::audit::{
    AuditFile, FileUsage, is_code_language, is_fixture, is_manifest_name, is_relevant_file, may_have_imports,
};
use ast_find_project::{Event, Files, ListedFile, Project, Stats};
use ast_find_source::{Code, Diagnostic};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::digester::UsageDigester;
use crate::search::PathSpelling;

pub(super) struct Inventory {
    /// Sorted by path.
    pub files: Vec<AuditFile>,
    /// The canonical directory of each search path, or of the file that it names.
    pub search_directories: Vec<PathBuf>,
    /// Indexed like `search_directories`.
    spellings: Vec<PathSpelling>,
    pub diagnostics: Vec<Diagnostic>,
    pub stats: Stats,
}

pub(super) fn has_manifest_name(path: &Path) -> bool {
    path.file_name().and_then(OsStr::to_str).is_some_and(is_manifest_name)
}

/// Returns the outermost directory with a manifest that contains `directory` within its project, or `directory`.
fn find_outermost_manifest<'p>(project: &Project, directory: &'p Path) -> &'p Path {
    let root = project.find_root(directory);
    let has_manifest =
        |ancestor: &&Path| project.packages().list_files(ancestor, "").iter().any(|it| has_manifest_name(it));
    directory
        .ancestors()
        .take_while(|ancestor| ancestor.starts_with(&root))
        .filter(has_manifest)
        .last()
        .unwrap_or(directory)
}

impl Inventory {
    /// Loads the selected files. If `includes_evidence` is set, also loads all other files of their workspaces, since
    /// any of them can use a package. Calls `report_progress` with the number of loaded files and their total.
    pub fn load(
        project: &Project,
        includes_evidence: bool,
        report_progress: &(dyn Fn(usize, usize) + Sync),
    ) -> Result<Inventory, Diagnostic> {
        let selection = project.files();
        let (files, search_directories, spellings, diagnostics, stats) = Default::default();
        let mut inventory = Inventory { files, search_directories, spellings, diagnostics, stats };
        inventory.add_search_directories(selection);
        let mut listed = Vec::new();
        for result in ListedFile::list_all(selection)? {
            match result {
                Ok(file) => listed.push((file.to_absolute_path(), is_language_selected(selection, &file), file)),
                Err(diagnostic) if diagnostic.code == Code::InstalledDependency => {}
                Err(diagnostic) => inventory.diagnostics.push(diagnostic),
            }
        }
        if includes_evidence {
            let known: FxHashSet<&OsStr> = listed.iter().map(|(path, ..)| path.as_os_str()).collect();
            let others = inventory.list_workspace_files(project)?.map(|file| (file.to_absolute_path(), false, file));
            let others: Vec<_> = others.filter(|(path, ..)| !known.contains(path.as_os_str())).collect();
            listed.extend(others);
        }
        listed.sort_by(|(first, ..), (second, ..)| first.as_os_str().cmp(second.as_os_str()));

        let manifest_directories: FxHashSet<PathBuf> = listed
            .iter()
            .filter(|(path, ..)| has_manifest_name(path))
            .filter_map(|it| Some(it.0.parent()?.to_owned()))
            .collect();
        let mut needed = Vec::new();
        for (index, (path, is_selected, file)) in listed.into_iter().enumerate() {
            let has_code = file.language().is_some_and(|it| is_code_language(it) || it.parsing.embedding.is_some());
            let is_next_to_manifest =
                || path.parent().is_some_and(|directory| manifest_directories.contains(directory));
            let is_needed = if includes_evidence {
                has_code || is_relevant_file(&path, is_next_to_manifest)
            } else {
                is_selected && (has_code || may_have_imports(&path))
            };
            if is_needed {
                needed.push((index, file));
            }
            inventory.files.push(AuditFile { path, is_selected, usage: FileUsage::default() });
        }
        let (total_count, mut loaded_count) = (needed.len(), 0);
        inventory.stats = project.load_digests(&UsageDigester::new(), needed, |event| {
            match event {
                Event::Found((index, usage)) => inventory.files[index].usage = usage,
                Event::Diagnostic(diagnostic) => inventory.diagnostics.push(diagnostic),
            }
            loaded_count += 1;
            report_progress(loaded_count, total_count);
            ControlFlow::Continue(())
        });
        inventory.add_file_warnings();
        Ok(inventory)
    }

    fn add_search_directories(&mut self, selection: &Files) {
        let to_directory = |path: &'_ PathBuf| if path.is_dir() { path.clone() } else { path.with_file_name("") };
        for directory in selection.paths.iter().chain(&selection.files_from).map(to_directory).unique() {
            if let Ok(canonical) = Path::new(".").join(&directory).canonicalize() {
                self.spellings.push(PathSpelling::from_paths(&directory.join("_"), &canonical.join("_")));
                self.search_directories.push(canonical);
            }
        }
    }

    /// Lists the files of the workspaces around the search paths, unless the selection covers them.
    fn list_workspace_files(&self, project: &Project) -> Result<impl Iterator<Item = ListedFile> + use<>, Diagnostic> {
        let selection = project.files();
        let is_complete = selection.globs.is_empty()
            && selection.files_from.is_empty()
            && selection.paths.iter().all(|it| it.is_dir());
        let roots: BTreeSet<&Path> =
            self.search_directories.iter().map(|it| find_outermost_manifest(project, it)).collect();
        let is_covered = |root: &&Path| is_complete && self.search_directories.iter().any(|it| it == root);
        let paths = roots.into_iter().filter(|root| !is_covered(root)).map(Path::to_owned).collect();
        let workspaces = Files { paths, files_from: Vec::new(), globs: Vec::new(), ..selection.clone() };
        Ok(ListedFile::list_all(&workspaces)?.into_iter().flatten())
    }

    /// Returns whether a problem in the file at `path` concerns the user: it is searched, and is not a fixture.
    pub fn is_reported(&self, path: &Path) -> bool {
        let directory = self.search_directories.iter().filter(|directory| path.starts_with(directory)).max();
        directory.is_some_and(|directory| !is_fixture(path, directory))
    }

    /// Reports the syntax errors and the computed imports of the selected files.
    fn add_file_warnings(&mut self) {
        let is_reported = |file: &&AuditFile| file.is_selected && self.is_reported(&file.path);
        let mut warnings = Vec::new();
        for file in self.files.iter().filter(|file| file.usage.syntax_error.is_some()).filter(is_reported) {
            let message = file.usage.syntax_error.as_deref().unwrap_or_default().replace("matches", "imports");
            warnings.push(Diagnostic::warning(Code::SyntaxError, message).with_path(&self.spell_path(&file.path)));
        }
        let files = self.files.iter().filter(|file| !file.usage.computed_import_lines.is_empty()).filter(is_reported);
        let files: Vec<&AuditFile> = files.collect();
        if let Some(first) = files.first() {
            let (line, other_count) = (first.usage.computed_import_lines[0], files.len() - 1);
            let others = match other_count {
                0 => String::new(),
                1 => ", as does one other file".to_owned(),
                _ => format!(", as do {other_count} other files"),
            };
            let message =
                format!("line {line} imports a module whose name is computed{others}; such uses are not counted");
            let warning = Diagnostic::warning(Code::ComputedImport, message).with_path(&self.spell_path(&first.path));
            warnings.push(warning.with_help("list them with the query import(module!=/./)"));
        }
        self.diagnostics.extend(warnings);
    }

    /// Spells the canonical `path` from the search path that shares the most with it.
    pub fn spell_path(&self, path: &Path) -> PathBuf {
        let count_shared =
            |index: &usize| self.search_directories[*index].iter().zip(path).take_while(|(a, b)| a == b).count();
        let index = match self.spellings.len() {
            1 => Some(0),
            count => (0..count).rev().max_by_key(count_shared),
        };
        index.map_or_else(|| path.to_owned(), |index| self.spellings[index].spell_path(path))
    }
}

/// Without a language filter, every file is selected.
fn is_language_selected(selection: &Files, file: &ListedFile) -> bool {
    selection.languages.is_empty() || file.language().is_some_and(|language| selection.is_language_selected(language))
}
