//! Finds callers by name resolution.
//!
//! Only files that contain the name of a definition are loaded. If one of them exports the definition under another
//! name, the files with that name are searched next, and after a default export the importers of that file.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ast_find_grammars::{LANGUAGES, Language};
use ast_find_project::{Document, Emitter, Event, Files, FixedDemand, LoadPlan, Project};
use ast_find_resolve::{CalleeSet, Resolver};
use ast_find_semantic::Demand;
use ast_find_source::Diagnostic;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Caller;
use super::callee::Callee;
use super::file_callers::{CallerQuery, FileCallers};
use super::word_plan::WordPlan;

struct CallerSearch<'a> {
    query: CallerQuery<'a>,
    diagnostics: &'a mut Vec<Diagnostic>,
}

/// Returns the callers of each of `callees` in `files`, in path order.
pub(super) fn find_callers(
    callees: &[&Callee],
    files: &Files,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Vec<Vec<Caller>>, Diagnostic> {
    let mut callers = vec![Vec::new(); callees.len()];
    let languages = LANGUAGES.iter().copied().filter(|it| callees.iter().any(|callee| callee.is_resolvable_from(it)));
    let files = Files { languages: languages.collect(), ..files.clone() };
    if files.languages.is_empty() {
        return Ok(callers);
    }
    let project = Arc::new(Project::new(files.clone()));
    let resolver = Resolver::new(project.clone());
    let (mut set, mut indexes_by_name) = (CalleeSet::default(), FxHashMap::<&str, Vec<usize>>::default());
    let mut roots = BTreeSet::new();
    for (index, callee) in callees.iter().enumerate().filter(|(_, callee)| callee.language.modules.resolver.is_some()) {
        let file = resolver.load_file(&callee.file);
        if !file.is_some_and(|file| resolver.add_callee(&mut set, index, file, callee.name_offset)) {
            set.names.insert(callee.name.clone());
        }
        indexes_by_name.entry(&callee.name).or_default().push(index);
        if !callee.is_method {
            roots.extend(callee.file.parent().map(|directory| project.find_root(directory)));
        }
    }
    let query = CallerQuery { resolver: &resolver, callees, set, indexes_by_name };
    let mut search = CallerSearch { query, diagnostics };
    roots.retain(|root| !is_fully_selected(&files, root));
    if !roots.is_empty() {
        // A file that is not selected can export a definition under another name.
        let paths = roots.into_iter().collect();
        let whole_project = Files { paths, files_from: Vec::new(), globs: Vec::new(), ..files };
        let diagnostic_count = search.diagnostics.len();
        search.run(&Project::new(whole_project))?;
        search.diagnostics.truncate(diagnostic_count);
    }
    for (index, caller) in search.run(&project)?.into_values().flatten() {
        callers[index].push(caller);
    }
    Ok(callers)
}

pub(crate) fn is_fully_selected(files: &Files, directory: &Path) -> bool {
    files.globs.is_empty()
        && files.paths.iter().any(|path| path.canonicalize().is_ok_and(|it| directory.starts_with(it)))
}

impl CallerSearch<'_> {
    /// Searches `project` until no file exports a definition under a new name. Returns the callers in each file.
    fn run(&mut self, project: &Project) -> Result<BTreeMap<PathBuf, Vec<(usize, Caller)>>, Diagnostic> {
        let mut callers = BTreeMap::new();
        let mut new_names = self.query.set.names.iter().cloned().collect_vec();
        let mut new_exporters = self.query.set.default_exporters.clone().into_iter().collect_vec();
        while !new_names.is_empty() || !new_exporters.is_empty() {
            let mut results = self.search_importers(project, &std::mem::take(&mut new_exporters))?;
            if !new_names.is_empty() {
                let plan = WordPlan::new(new_names.drain(..));
                results.extend(scan_files(project, &plan, self.diagnostics, |it| self.query.search_file(it))?);
            }
            for FileCallers { absolute_path, language, callers: file_callers, exported_names, has_default_export } in
                results
            {
                new_names.extend(exported_names.into_iter().filter(|name| self.query.set.names.insert(name.clone())));
                if has_default_export
                    && self.query.set.default_exporters.insert(absolute_path.clone(), language).is_none()
                {
                    new_exporters.push((absolute_path.clone(), language));
                }
                callers.insert(absolute_path, file_callers);
            }
        }
        Ok(callers)
    }

    /// Searches the files of `project` that import one of `exporters`.
    fn search_importers(
        &mut self,
        project: &Project,
        exporters: &[(PathBuf, &Language)],
    ) -> Result<Vec<FileCallers>, Diagnostic> {
        if exporters.is_empty() {
            return Ok(Vec::new());
        }
        let find_stem = |(path, language): &(PathBuf, &Language)| self.query.resolver.find_import_stem(path, language);
        let stems: Option<Vec<String>> = exporters.iter().map(find_stem).collect();
        let search_importer = |document: &Document| match self.query.imports_default_exporter(document) {
            true => self.query.search_file(document),
            false => None,
        };
        match stems {
            Some(stems) => scan_files(project, &WordPlan::new(stems), self.diagnostics, search_importer),
            None => scan_files(project, &FixedDemand::new(|| Demand::ALL_FACTS), self.diagnostics, search_importer),
        }
    }
}

/// Returns the results of `search` for the files that `plan` selects. Adds each new error to `diagnostics`.
fn scan_files(
    project: &Project,
    plan: &dyn LoadPlan,
    diagnostics: &mut Vec<Diagnostic>,
    search: impl Fn(&Document) -> Option<FileCallers> + Sync,
) -> Result<Vec<FileCallers>, Diagnostic> {
    let mut results = Vec::new();
    let reported_paths: BTreeSet<_> = diagnostics.iter().filter(|it| it.is_error()).map(|it| it.path.clone()).collect();
    let convert = |document: Document, emitter: &mut Emitter<'_, '_, FileCallers>| {
        if let Some(result) = search(&document) {
            let _ = emitter.emit(result, 0);
        }
    };
    project.scan(plan, convert, |event| {
        match event {
            Event::Found(result) => results.push(result),
            Event::Diagnostic(error) if error.is_error() && !reported_paths.contains(&error.path) => {
                diagnostics.push(error)
            }
            Event::Diagnostic(_) => {}
        }
        ControlFlow::Continue(())
    })?;
    Ok(results)
}
