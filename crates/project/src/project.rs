//! The entry point: streams the selected files, or loads single files on demand.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::time::Instant;

use ast_find_grammars::{LANGUAGES, Language};
use ast_find_packages::Packages;
use ast_find_semantic::{Demand, ExtractOptions};
use ast_find_source::{Code, Diagnostic};
use ast_find_syntax::ParseMode;
use rustc_hash::FxHashSet;

use crate::cache::Session;
use crate::document::Document;
use crate::file_filter::FileFilter;
use crate::file_table::{FileId, FileTable};
use crate::load_plan::{FixedDemand, LoadPlan};
use crate::loader::Loader;
use crate::pipeline::{self, Emitter, Event};
use crate::read::detect_shebang_language;
use crate::root::find_project_root;
use crate::selection::Files;
use crate::stats::Stats;
use crate::symbol_loader::{SymbolLoader, SymbolPlan};
use crate::sync::lock_ignoring_poison;
use crate::visited_file::{ValueStore, VisitedFile};
use crate::walk::{Job, WalkResult, create_file_job, walk_files};

/// Maximum number of search paths checked to determine whether the directory tree was searched before.
const MAX_MARKED_ROOTS: usize = 16;

const ALL_FACTS: FixedDemand = FixedDemand::new(|| Demand::ALL_FACTS);
const FULL_TREE: FixedDemand = FixedDemand {
    demand: || Demand::Everything {
        mode: ParseMode::Full,
        options: ExtractOptions { calls: true, refs: true, imports: true },
    },
    needs_tree: true,
    retains_source_bytes: false,
};

/// The files of a request. Manifests and the results of [`Project::facts`] are read once, so create a new project to
/// see later changes.
pub struct Project {
    files: Files,
    packages: Packages,
    file_table: FileTable,
    /// The result of [`list_candidate_roots`].
    candidate_roots: OnceLock<FxHashSet<PathBuf>>,
    /// Shared by concurrent operations. The next operation after they end starts a new session.
    session: Mutex<Weak<Session>>,
}

impl Project {
    /// Creates a project. Reads no file.
    pub fn new(files: Files) -> Project {
        let (packages, file_table, candidate_roots, session) = Default::default();
        Project { files, packages, file_table, candidate_roots, session }
    }

    /// Returns the file selection.
    pub fn files(&self) -> &Files {
        &self.files
    }

    /// Returns the package manifests, which are loaded on demand.
    pub fn packages(&self) -> &Packages {
        &self.packages
    }

    /// Returns the ID of the file at `path`, which need not be selected. Equal paths have equal IDs.
    pub fn intern_file(&self, path: &Path) -> FileId {
        self.file_table.intern_path(path)
    }

    /// Returns `file` with its complete facts, from the cache if possible. The result is memoized.
    pub fn facts(&self, file: FileId) -> Result<Arc<Document>, Diagnostic> {
        let entry = self.file_table.get_entry(file);
        entry.facts.get_or_init(|| self.load_single_file(&entry.path, &ALL_FACTS).map(Arc::new)).clone()
    }

    /// Parses `file` in full, and returns it with its trees and facts. The result is not retained.
    pub fn tree(&self, file: FileId) -> Result<Document, Diagnostic> {
        self.load_single_file(&self.file_table.get_entry(file).path, &FULL_TREE)
    }

    /// Creates a loader of symbols that applies this project's cache, encoding and limits.
    pub fn create_symbol_loader(&self, plan: Arc<dyn SymbolPlan>) -> SymbolLoader {
        SymbolLoader::new(&self.files, plan, self.join_session(false))
    }

    /// Returns an upper bound on the number of files that [`Project::scan`] examines. Performs a full traversal.
    pub fn count_files(&self) -> Result<usize, Diagnostic> {
        Ok(walk_files(&self.files)?.flatten().count())
    }

    /// Returns the root of the project that contains the canonical `directory`. Without a repository or a manifest, that
    /// is the outermost search path or working directory that contains `directory`, other than a home or root directory.
    pub fn find_root(&self, directory: &Path) -> PathBuf {
        if let Some(root) = find_project_root(directory) {
            return root.to_owned();
        }
        let roots = self.candidate_roots.get_or_init(|| list_candidate_roots(&self.files));
        directory.ancestors().filter(|ancestor| roots.contains(*ancestor)).last().unwrap_or(directory).to_owned()
    }

    /// Returns the sorted paths of the files below `directory` that no ignore rule excludes, whichever are selected.
    pub fn list_files(&self, directory: &Path) -> Vec<PathBuf> {
        let files = Files {
            paths: vec![directory.to_owned()],
            use_ignore_files: self.files.use_ignore_files,
            skip_installed_dependencies: true,
            resident_tree: self.files.resident_tree.clone(),
            cancellation: self.files.cancellation.clone(),
            ..Files::default()
        };
        walk_files(&files).into_iter().flatten().flatten().map(|job| job.path).collect()
    }

    /// Loads each selected file that `plan` needs, and calls `convert` with it on a worker thread. Calls `receive`
    /// with the emitted values and the diagnostics, in path order. Fails on an invalid glob.
    pub fn scan<T: Send>(
        &self,
        plan: &dyn LoadPlan,
        convert: impl Fn(Document, &mut Emitter<'_, '_, T>) + Sync,
        mut receive: impl FnMut(Event<T>) -> ControlFlow<()> + Send,
    ) -> Result<Stats, Diagnostic> {
        let stats = self.process_files(&self.files, plan, false, &mut receive, |loader, job, emitter| {
            if let Some(document) = loader.load_file(job)? {
                document.encoding_warning().into_iter().for_each(|warning| emitter.emit_diagnostic(warning.clone()));
                convert(document, emitter);
            }
            Ok(())
        })?;
        if !self.files.cancellation.is_cancelled() {
            for (path, error) in self.packages.collect_manifest_errors() {
                let message =
                    format!("cannot read the manifest, so imports may have an incorrect package or origin: {error}");
                let _ = receive(Event::Diagnostic(Diagnostic::warning(Code::BadManifest, message).with_path(&path)));
            }
        }
        Ok(stats)
    }

    /// Like [`Project::scan`], but `visit` decides what to read of each file, and may cache a value in `store`.
    pub fn visit_files<T: Send>(
        &self,
        store: Option<&ValueStore>,
        visit: impl Fn(&mut VisitedFile<'_>, &mut Emitter<'_, '_, T>) -> Result<(), Diagnostic> + Sync,
        mut receive: impl FnMut(Event<T>) -> ControlFlow<()> + Send,
    ) -> Result<Stats, Diagnostic> {
        let session = self.join_session(false);
        self.process_files(&self.files, &ALL_FACTS, false, &mut receive, |loader, job, emitter| {
            VisitedFile::visit_job((job, &self.files), (store, session.clone()), &mut loader.stats, |file| {
                visit(file, emitter)
            })
        })
    }

    /// Like [`Project::scan`], but covers the entire project of each selected path, in any order, and
    /// reports no diagnostic. Parses nothing, so the facts are empty. May visit a file twice.
    pub fn visit_project_files(&self, plan: &dyn LoadPlan, visit: impl Fn(&Document) + Sync) {
        let mut files = Files { languages: Vec::new(), globs: Vec::new(), input: None, ..self.files.clone() };
        let to_directory =
            |path: &PathBuf| if path.is_dir() { path.clone() } else { Path::new(".").join(path).with_file_name("") };
        let directories: BTreeSet<_> = files.paths.iter().chain(&files.files_from).map(to_directory).collect();
        let directories = directories.iter().filter_map(|directory| directory.canonicalize().ok());
        let roots: BTreeSet<_> = directories.map(|directory| self.find_root(&directory)).collect();
        let selected: BTreeSet<_> = files.paths.iter().filter_map(|path| path.canonicalize().ok()).collect();
        let related_languages = if roots.is_subset(&selected) { None } else { self.list_related_languages() };
        // A selected path below a root remains, because the traversal of that root may ignore it.
        files.paths.retain(|path| path.canonicalize().is_ok_and(|path| !roots.contains(&path)));
        files.paths.extend(roots);
        let _ =
            self.process_files(&files, plan, false, &mut |_: Event<()>| ControlFlow::Continue(()), |loader, job, _| {
                let is_unrelated = |(languages, language): (&Vec<_>, &Language)| {
                    language.modules.resolver.is_some() && !languages.contains(&language)
                };
                if related_languages.as_ref().zip(job.language).is_some_and(is_unrelated) {
                    return Ok(());
                }
                loader.skips_parsing = true;
                loader.load_file(job).map(|document| document.iter().for_each(&visit))
            });
    }

    /// Returns the languages that share a resolver with a selected file, or `None` if that can be any language.
    fn list_related_languages(&self) -> Option<Vec<&'static Language>> {
        let mut resolvers = Vec::new();
        for job in walk_files(&self.files).into_iter().flatten().flatten() {
            let language = job.language.or_else(|| detect_shebang_language(&job, &self.files).ok()?);
            match language.map(|language| (language.parsing.embedding, language.modules.resolver)) {
                Some((Some(_), _)) => return None,
                Some((None, Some(resolver))) if !resolvers.contains(&resolver) => resolvers.push(resolver),
                _ => {}
            }
        }
        let is_related = |language: &&Language| language.modules.resolver.is_some_and(|it| resolvers.contains(&it));
        Some(LANGUAGES.iter().copied().filter(is_related).collect())
    }

    /// Writes the facts of every selected file to the cache, and calls `progress` after each file.
    pub fn build_index(&self, mut progress: impl FnMut(Event<()>) + Send) -> Result<Stats, Diagnostic> {
        if let Some(Err(error)) = self.files.cache.as_ref().map(|cache| cache.prepare_directory()) {
            let message = format!("cannot use the cache directory: {error}");
            progress(Event::Diagnostic(Diagnostic::error(Code::CacheUnusable, message)));
            return Ok(Stats::default());
        }
        let mut receive = |event| {
            progress(event);
            ControlFlow::Continue(())
        };
        self.process_files(&self.files, &ALL_FACTS, true, &mut receive, |loader, job, emitter| {
            let loaded = loader.load_file(job);
            let _ = emitter.emit((), 0);
            loaded.map(drop)
        })
    }

    fn load_single_file(&self, path: &Path, plan: &FixedDemand) -> Result<Document, Diagnostic> {
        let is_file = path.metadata().map(|metadata| metadata.is_file());
        let job = create_file_job(&self.files, path, true, is_file, &mut None).transpose()?;
        let mut loader = Loader::new(&self.files, plan, self.join_session(false));
        let document = job.map(|job| loader.load_file(&job)).transpose().map_err(|error| error.with_path(path))?;
        document.flatten().ok_or_else(|| {
            if self.files.cancellation.is_cancelled() {
                Diagnostic::error(Code::Interrupted, "the request was cancelled")
            } else {
                Diagnostic::warning(Code::OtherLanguage, "the file has no code with facts").with_path(path)
            }
        })
    }

    /// Returns the current cache session, or begins one. `force_write` always begins one.
    pub(crate) fn join_session(&self, force_write: bool) -> Option<Arc<Session>> {
        let (files, mut current) = (&self.files, lock_ignoring_poison(&self.session));
        if !force_write && let Some(session) = current.upgrade() {
            return Some(session);
        }
        let roots: Vec<&Path> =
            files.paths.iter().chain(&files.files_from).take(MAX_MARKED_ROOTS).map(|path| &**path).collect();
        let session = files.cache.as_ref()?.begin_session(&roots, force_write)?;
        *current = Arc::downgrade(&session);
        Some(session)
    }

    fn process_files<T: Send>(
        &self,
        files: &Files,
        plan: &dyn LoadPlan,
        forces_cache_write: bool,
        receive: &mut (dyn FnMut(Event<T>) -> ControlFlow<()> + Send),
        work: impl Fn(&mut Loader<'_>, &Job, &mut Emitter<'_, '_, T>) -> Result<(), Diagnostic> + Sync,
    ) -> Result<Stats, Diagnostic> {
        let mut walk = walk_files(files)?;
        let session = self.join_session(forces_cache_write);
        let (mut stats, filter) = (Stats::default(), FileFilter { files, plan });
        let timed_walk = std::iter::from_fn(|| {
            let started = Instant::now();
            let walked = walk.find_next(|directory, entry, summary| {
                filter.exclude_file(directory, &entry.name, entry.language, summary, &mut stats)
            });
            stats.walked.time += started.elapsed();
            walked
        });
        let run_job = |loader: &mut Loader<'_>, walked: WalkResult, emitter: &mut Emitter<'_, '_, T>| {
            let result = walked.and_then(|job| {
                let result = catch_panic(|| {
                    let is_excluded = filter.exclude_job(&job, session.as_ref(), &mut loader.stats);
                    if is_excluded { Ok(()) } else { work(loader, &job, emitter) }
                });
                result.map_err(|error| error.with_path(&job.path))
            });
            if let Err(diagnostic) = result {
                emitter.emit_diagnostic(diagnostic);
            }
        };
        let create_loader = || Loader::new(files, plan, session.clone());
        let get_thread_count = || files.resolve_thread_count();
        for loader in
            pipeline::run_jobs(timed_walk, get_thread_count, &files.cancellation, create_loader, run_job, receive)
        {
            stats += loader.stats;
        }
        stats.walked.files = stats.skipped.files + stats.cached.files + stats.parsed.files;
        Ok(stats)
    }
}

/// Returns the canonical paths that can be the root of a project that has no repository or manifest.
fn list_candidate_roots(files: &Files) -> FxHashSet<PathBuf> {
    // An absolute search path says nothing about the working directory.
    let is_relative = files.paths.iter().chain(&files.files_from).all(|path| path.is_relative());
    let paths = files.paths.iter().map(PathBuf::as_path).chain(is_relative.then_some(Path::new(".")));
    let home = std::env::home_dir();
    let is_too_wide = |path: &Path| path.parent().is_none() || home.as_ref().is_some_and(|it| it.starts_with(path));
    paths
        .filter(|path| path.is_dir())
        .filter_map(|path| path.canonicalize().ok())
        .filter(|it| !is_too_wide(it))
        .collect()
}

/// Calls `work`, and converts a panic to an error.
pub(crate) fn catch_panic<T>(work: impl FnOnce() -> Result<T, Diagnostic>) -> Result<T, Diagnostic> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| Err(convert_panic(&*payload)))
}

fn convert_panic(payload: &(dyn std::any::Any + Send)) -> Diagnostic {
    let formatted = payload.downcast_ref::<String>().map(String::as_str);
    let cause = formatted.or(payload.downcast_ref::<&str>().copied()).unwrap_or("unknown payload");
    Diagnostic::error(Code::InternalError, format!("internal error: panic while searching: {cause}"))
}
