//! The request type of a scan.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use ast_find_project::{Emitter, Event, Files, Project, Stats, TraversalRules, ValueStore, VisitedFile};
use ast_find_rules::{
    IgnoreSource, ProjectConfig, RuleFiles, RuleKind, RuleOrigin, RuleSelection, RuleSet, RuleSeverity,
};
use ast_find_source::{Code, Diagnostic, RequestOption};

use super::baseline::BaselineFile;
use super::file::FileScanner;
use super::finding::FileFindings;
use super::query_rules::CompiledQuery;
use super::syntax_rules::SyntaxRules;
use crate::languages::parse_languages;

/// Selects the rules of a [`Scan`].
#[derive(Clone, Default)]
pub struct ScanOptions {
    /// The project's configuration. The default is the nearest `sgconfig.yml`.
    pub config_path: Option<PathBuf>,
    /// The source of the rules.
    pub origin: RuleOrigin,
    /// The filter and the severity overrides.
    pub selection: RuleSelection,
    /// Whether the traversal enters hidden directories.
    pub includes_hidden: bool,
    /// Disables the prefilter and the cache. Every optimization must agree with the results.
    pub is_unoptimized: bool,
}

/// A request to run rules. Names are resolved once, so create a new scan to see later changes.
pub struct Scan {
    pub(super) rules: RuleSet,
    pub(super) project: Project,
    pub(super) queries: Vec<CompiledQuery>,
    store: Option<ValueStore>,
    is_unoptimized: bool,
    visited_count: Arc<AtomicU64>,
    /// Warnings about the rules and the options.
    pub warnings: Vec<Diagnostic>,
}

/// The totals of a completed scan.
#[derive(Default)]
pub struct ScanSummary {
    /// File counts and times.
    pub stats: Stats,
    /// The number of reported findings.
    pub finding_count: u64,
    /// The number of those with the severity `error`.
    pub error_count: u64,
}

/// A converted result, or a file whose findings may belong to a file that has moved.
enum Output<'s, T> {
    Converted(T),
    Deferred(Box<FileFindings<'s>>),
}

#[derive(Default)]
pub(super) struct FindingCounts([AtomicU64; 2]);

impl FindingCounts {
    pub fn record_file(&self, file: &FileFindings<'_>) {
        let error_count = file.findings.iter().filter(|finding| finding.rule.severity == RuleSeverity::Error).count();
        self.0[0].fetch_add(file.findings.len() as u64, Ordering::Relaxed);
        self.0[1].fetch_add(error_count as u64, Ordering::Relaxed);
    }

    pub fn into_summary(self, stats: Stats) -> ScanSummary {
        let [finding_count, error_count] = self.0.map(AtomicU64::into_inner);
        ScanSummary { stats, finding_count, error_count }
    }
}

/// Reads and validates the rules, with the index in the cache of `files` if that is current.
pub(super) fn load_rules(options: &ScanOptions, files: &Files) -> Result<(RuleSet, Option<ValueStore>), Diagnostic> {
    let rule_files = RuleFiles::read(ProjectConfig::load(options.config_path.as_deref())?, &options.origin)?;
    let (directory, key) = (rule_files.base_directory.clone(), rule_files.compute_hash());
    let origin_name = match &options.origin {
        RuleOrigin::Project => options.config_path.as_deref().and_then(std::path::Path::file_name),
        RuleOrigin::File(path) => path.file_name(),
        RuleOrigin::Inline(_) => Some("-".as_ref()),
    };
    let name = directory.join(origin_name.unwrap_or("sgconfig.yml".as_ref()));
    let store = files.cache.as_ref().and_then(|cache| ValueStore::open(cache, name.as_os_str().as_encoded_bytes()));
    let index = store.as_ref().and_then(|store| store.read_directory_value(&directory, key));
    let rules = RuleSet::new(rule_files, index.as_deref(), || files.resolve_thread_count())?;
    if let Some(store) = &store
        && let Some(index) = rules.encode_index()
    {
        store.write_directory_value(&directory, key, &index);
    }
    Ok((rules, store))
}

impl Scan {
    /// Loads the rules. [`Files::input`] without a language is read in the language of the first rule.
    pub fn new(options: &ScanOptions, mut files: Files) -> Result<Scan, Diagnostic> {
        // A resident tree excludes files by what a search needs.
        files.resident_tree = None;
        if options.is_unoptimized {
            files.cache = None;
        }
        let (mut rules, store) = load_rules(options, &files)?;
        let warnings = rules.select_rules(&options.selection, files.input.is_none() && files.languages.is_empty())?;
        if files.input.is_some() && files.languages.is_empty() {
            files.languages = match rules.iter_active_rules().next().map(|(_, rule)| &rule.kind) {
                Some(RuleKind::Syntax(language)) => vec![language.get_language()],
                Some(RuleKind::Query(config)) if config.language.is_some() => {
                    parse_languages(config.language.as_slice())?
                }
                _ => {
                    let error =
                        Diagnostic::error(Code::BadUsage, "the first rule does not name the language of the input");
                    return Err(error.with_option_help(RequestOption::Languages, "specify the language"));
                }
            };
        }
        let queries = CompiledQuery::compile_all(&rules, &files, !options.is_unoptimized)?;
        files.traversal_rules = select_traversal_rules(rules.config(), options.includes_hidden);
        let (project, is_unoptimized) = (Project::new(files), options.is_unoptimized);
        Ok(Scan { rules, project, queries, store, is_unoptimized, visited_count: Arc::default(), warnings })
    }

    /// Returns the rules.
    pub fn rules(&self) -> &RuleSet {
        &self.rules
    }

    /// Returns the counter of the files that the traversal has reached.
    pub fn share_visited_count(&self) -> Arc<AtomicU64> {
        self.visited_count.clone()
    }

    /// Calls `convert` with each file that has findings outside `baseline`, usually on a worker thread. Calls `receive`
    /// with the values that it emits, each with its size in bytes, in path order, and with each diagnostic.
    pub fn run<'s, T: Send>(
        &'s self,
        baseline: Option<&BaselineFile>,
        convert: impl Fn(&FileFindings<'s>, &mut dyn FnMut(T, usize) -> ControlFlow<()>) + Sync,
        mut receive: impl FnMut(Event<T>) -> ControlFlow<()> + Send,
    ) -> Result<ScanSummary, Diagnostic> {
        let (counts, mut deferred_files) = (FindingCounts::default(), Vec::new());
        let report_file = |file: &FileFindings<'s>, emit: &mut dyn FnMut(T, usize) -> ControlFlow<()>| {
            if !file.findings.is_empty() {
                counts.record_file(file);
                convert(file, emit);
            }
        };
        let stats = self.visit_findings(
            &self.create_scanner(false),
            |mut file, emitter| {
                baseline.inspect(|baseline| baseline.remove_known_findings(&mut file));
                if baseline.is_some_and(BaselineFile::has_missing_files) && !file.findings.is_empty() {
                    let _ = emitter.emit(Output::Deferred(Box::new(file)), 0);
                } else {
                    report_file(&file, &mut |value, bytes| emitter.emit(Output::Converted(value), bytes));
                }
            },
            |event| match event {
                Event::Found(Output::Converted(value)) => receive(Event::Found(value)),
                Event::Found(Output::Deferred(file)) => {
                    deferred_files.push(*file);
                    ControlFlow::Continue(())
                }
                Event::Diagnostic(diagnostic) => receive(Event::Diagnostic(diagnostic)),
            },
        )?;
        baseline.inspect(|baseline| baseline.remove_moved_findings(&mut deferred_files));
        deferred_files.iter().for_each(|file| report_file(file, &mut |value, _| receive(Event::Found(value))));
        Ok(counts.into_summary(stats))
    }

    pub(super) fn create_scanner(&self, is_fixing: bool) -> FileScanner<'_> {
        let active_rules = self.rules.iter_active_rules().map(|(_, rule)| rule);
        FileScanner {
            syntax_rules: SyntaxRules {
                rules: &self.rules,
                files: self.project.files(),
                selection_hash: self.rules.compute_selection_hash(),
                uses_prefilter: !self.is_unoptimized,
                retains_bytes: is_fixing,
            },
            query_runs: self.queries.iter().map(|query| query.begin_run(&self.rules, is_fixing)).collect(),
            built_in_rules: active_rules.filter(|rule| matches!(rule.kind, RuleKind::BuiltIn)).collect(),
        }
    }

    /// Calls `visit` on a worker thread with each file that has findings.
    pub(super) fn visit_findings<'s, T: Send>(
        &'s self,
        scanner: &FileScanner<'s>,
        visit: impl Fn(FileFindings<'s>, &mut Emitter<'_, '_, T>) + Sync,
        mut receive: impl FnMut(Event<T>) -> ControlFlow<()> + Send,
    ) -> Result<Stats, Diagnostic> {
        let visit_file = |file: &mut VisitedFile<'_>, emitter: &mut Emitter<'_, '_, T>| {
            self.visited_count.fetch_add(1, Ordering::Relaxed);
            let mut diagnostics = Vec::new();
            let findings = scanner.scan_file(file, &mut diagnostics);
            diagnostics.into_iter().for_each(|diagnostic| emitter.emit_diagnostic(diagnostic));
            match findings {
                // The rules of a project apply to only some of the files that a hook passes.
                Err(diagnostic) if diagnostic.code == Code::UnknownLanguage => Ok(()),
                findings => findings.map(|findings| findings.into_iter().for_each(|findings| visit(findings, emitter))),
            }
        };
        let stats = self.project.visit_files(self.store.as_ref(), visit_file, &mut receive)?;
        let warnings = scanner.query_runs.iter().flat_map(|query| query.run.take_warnings());
        let _ = warnings.map(Event::Diagnostic).try_for_each(receive);
        Ok(stats)
    }
}

/// Returns the conventions of ast-grep's traversal.
fn select_traversal_rules(config: &ProjectConfig, includes_hidden: bool) -> TraversalRules {
    let uses = |source| !config.disabled_ignore_sources.contains(&source);
    TraversalRules {
        uses_rgignore: false,
        uses_ignore: uses(IgnoreSource::Dot),
        uses_gitignore: uses(IgnoreSource::Vcs),
        uses_git_exclude: uses(IgnoreSource::Vcs) && uses(IgnoreSource::Exclude),
        uses_git_global: uses(IgnoreSource::Vcs) && uses(IgnoreSource::Global),
        uses_parent_files: uses(IgnoreSource::Parent),
        requires_repository: true,
        skips_hidden_directories: uses(IgnoreSource::Hidden) && !includes_hidden,
        visits_all_names: true,
        ..TraversalRules::SEARCH
    }
}
