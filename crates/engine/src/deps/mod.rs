//! The dependency audit and the module graph. The rules of each ecosystem are in [`ast_find_packages::audit`].

mod cycles;
mod digester;
mod graph;
mod inventory;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ast_find_packages::audit::matches_wildcard;
pub use ast_find_packages::audit::{Dependency, Status};
use ast_find_project::{Files, Project, Stats};
use ast_find_source::{Code, Diagnostic};
pub use graph::{Cycle, Edge, Graph};
use inventory::{Inventory, has_manifest_name};

/// A request to audit the dependencies of manifests, to build the module graph, or both.
#[derive(Default)]
pub struct Deps {
    /// The files whose manifests are audited, and whose imports are edges. A manifest stands for its directory.
    pub files: Files,
    /// Whether to compute [`DepsResult::dependencies`].
    pub needs_audit: bool,
    /// Whether to compute [`DepsResult::graph`].
    pub needs_graph: bool,
    /// The number of path components to which the nodes of the graph are cut.
    pub depth: Option<usize>,
    /// The packages to omit from the audit. A `*` matches any text.
    pub ignored_packages: Vec<String>,
}

/// The result of [`Deps::run`]. Paths are spelled like the search paths.
pub struct DepsResult {
    /// One record for each manifest and package, ordered by manifest, then by package without regard to case.
    pub dependencies: Vec<Dependency>,
    /// The imports between files.
    pub graph: Graph,
    /// The warnings, and the errors that did not end the run.
    pub diagnostics: Vec<Diagnostic>,
    /// File counts and times.
    pub stats: Stats,
}

impl Deps {
    /// Runs the request, and calls `report_progress` with the number of files read so far and their total. Fails on an
    /// invalid glob, and if the request is cancelled.
    pub fn run(mut self, report_progress: &(dyn Fn(usize, usize) + Sync)) -> Result<DepsResult, Diagnostic> {
        for path in self.files.paths.iter_mut().filter(|path| has_manifest_name(path) && path.is_file()) {
            *path = path.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new(".")).to_owned();
        }
        // A package can consist of links to the files of another.
        self.files.traversal_rules.visits_file_links = self.needs_audit;
        let project = Arc::new(Project::new(Files { skip_installed_dependencies: true, ..self.files }));
        let mut inventory = Inventory::load(&project, self.needs_audit, report_progress)?;
        let (mut dependencies, mut diagnostics) = (Vec::new(), std::mem::take(&mut inventory.diagnostics));
        let spell = |path: &mut PathBuf| *path = inventory.spell_path(path);
        if self.needs_audit {
            let mut audit = project.packages().audit_dependencies(&inventory.files, &inventory.search_directories);
            let is_ignored = |package: &str| self.ignored_packages.iter().any(|it| matches_wildcard(it, package));
            audit.dependencies.retain(|dependency| !is_ignored(&dependency.package));
            for Dependency { manifest, first_use, reason, .. } in &mut audit.dependencies {
                let others =
                    [first_use.as_mut().map(|(path, _)| path), reason.as_mut().and_then(|(_, path)| path.as_mut())];
                others.into_iter().flatten().chain([manifest]).for_each(spell);
            }
            audit.diagnostics.iter_mut().filter_map(|diagnostic| diagnostic.path.as_mut()).for_each(spell);
            if audit.member_count == 0 && audit.diagnostics.is_empty() {
                diagnostics
                    .push(Diagnostic::warning(Code::Hint, "found no manifest to audit").with_hides_matches(true));
            }
            dependencies = audit.dependencies;
            diagnostics.extend(audit.diagnostics);
        }
        let graph = if self.needs_graph { Graph::build(&project, &inventory, self.depth) } else { Graph::default() };
        for (mut path, error) in project.packages().collect_manifest_errors() {
            let is_reported = inventory.is_reported(&path);
            spell(&mut path);
            if is_reported && diagnostics.iter().all(|diagnostic| diagnostic.path.as_ref() != Some(&path)) {
                let message = format!("cannot read the file, so imports may be resolved incorrectly: {error}");
                diagnostics.push(Diagnostic::warning(Code::BadManifest, message).with_path(&path));
            }
        }
        if project.files().cancellation.is_cancelled() {
            return Err(Diagnostic::error(Code::Interrupted, "the request was cancelled"));
        }
        Ok(DepsResult { dependencies, graph, diagnostics, stats: inventory.stats })
    }
}
