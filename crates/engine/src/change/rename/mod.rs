//! Renames a declaration and all its uses.
//!
//! `sources` finds every occurrence of the old and the new name in the project, and `subject` the declarations to rename.
//! A [`NameGraph`] relates the occurrences to each other. `edits` then changes those that are connected to the subject,
//! `checks` reports what may depend on the old name, and `verify` requires that every name keeps its meaning.

mod checks;
mod edits;
mod report;
mod sources;
mod subject;
mod verify;

use std::sync::Arc;

use ast_find_project::{Files, Project};
use ast_find_resolve::naming::get_naming_rules;
use ast_find_resolve::{FileIndex, NameGraph, Resolver, Selection, Site};
use ast_find_source::{Code, Diagnostic};
use rustc_hash::FxHashSet;

use self::report::Report;
use self::sources::{NamePlan, Sources};
use self::subject::Subject;
use super::ChangeSet;

/// A request to rename a declaration and its uses in the whole project.
pub struct Rename {
    /// A symbol, a unique suffix of one, or `PATH:LINE` of a declared name.
    pub symbol: String,
    /// The new name, without a qualifier.
    pub new_name: String,
    /// The files that may change. An occurrence to rename in another file of their project is an error.
    pub files: Files,
    /// What to do with occurrences that may refer to the declaration. `None` makes them errors, as well as each
    /// uncertain reason for which code outside the project may depend on the name.
    pub unresolved: Option<UnresolvedPolicy>,
    /// Accept an occurrence in code with a syntax error.
    pub allow_syntax_errors: bool,
}

/// The value of [`Rename::unresolved`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnresolvedPolicy {
    /// Leave the occurrences unchanged.
    Skip,
    /// Rename the occurrences too.
    Rename,
}

/// The result of [`Rename::run`].
#[derive(Debug)]
pub struct RenameResult {
    /// The change set, or all errors.
    pub changes: Result<ChangeSet, Vec<Diagnostic>>,
    /// Warnings, including the occurrences in strings and comments.
    pub warnings: Vec<Diagnostic>,
}

/// The occurrences of the old name, and those among them to rename.
struct Analysis<'r> {
    graph: NameGraph<'r>,
    selection: Selection,
    /// The occurrences that may refer to the subject. [`UnresolvedPolicy::Rename`] adds them to `selection`.
    unresolved: Vec<Site>,
    /// The files that declare subtypes or pass on values of the types that have the subject as a member.
    type_files: Vec<FileIndex>,
}

impl Rename {
    /// Computes the changes without writing any file. Fails if the request is invalid or names no single declaration.
    pub fn run(&self) -> Result<RenameResult, Diagnostic> {
        let project = Arc::new(Project::new(Files { skip_installed_dependencies: true, ..self.files.clone() }));
        let subject = Subject::parse(&self.symbol, &project)?;
        if subject.name == self.new_name || self.new_name.is_empty() {
            let message = format!("the new name must be neither empty nor `{}`", subject.name);
            return Err(Diagnostic::error(Code::BadUsage, message));
        }
        let plan = Arc::new(NamePlan::new([&subject.name, &self.new_name]));
        let resolver = Resolver::with_plan(project.clone(), plan.clone());
        let (mut sources, links) = Sources::load(&project, &resolver, &plan)?;
        self.check_cancellation()?;
        let mut warnings = std::mem::take(&mut sources.warnings);
        if !sources.errors.is_empty() {
            return Ok(RenameResult { changes: Err(sources.errors), warnings });
        }
        let graph = NameGraph::new(&resolver, &subject.name, links);
        let seeds = subject.select_declarations(&resolver, &sources, &graph, &mut warnings)?;
        let language = resolver.get_language(seeds[0].file);
        let rules = get_naming_rules(language).expect("a declaration is in a language with resolution");
        if let Err(reason) = rules.check_new_name(&subject.name, &self.new_name, seeds[0].is_member) {
            let message = format!("cannot use {:?} as a name in {}: {reason}", self.new_name, language.name);
            return Err(Diagnostic::error(Code::BadUsage, message));
        }
        let analysis = self.analyze(graph, seeds, &project, &resolver);
        let mut report = Report { resolver: &resolver, sources: &sources, errors: Vec::new(), warnings };
        self.report_unresolved(&analysis, &subject.name, rules, &mut report);
        self.report_constraints(&analysis, &subject.name, rules, &project, &mut report);
        self.report_entry_points(&analysis, &subject.name, rules, &project, &mut report);
        self.report_files(&analysis, &subject.name, language.modules.resolver, &mut report);
        let plans = edits::plan_edits(&sources, &analysis, [&subject.name, &self.new_name]);
        let conflicts = verify::find_conflicts(&project, &resolver, &plan, &sources, &analysis, &plans);
        report.add_at_sites(conflicts, |_| {
            let message = format!("`{}` would conflict with another declaration or use of that name", self.new_name);
            Diagnostic::error(Code::NameConflict, message)
        });
        self.check_cancellation()?;
        let Report { mut errors, warnings, .. } = report;
        let changes = plans.iter().filter_map(|plan| plan.build_change().map_err(|error| errors.push(error)).ok());
        let files = changes.collect();
        Ok(RenameResult { changes: if errors.is_empty() { Ok(ChangeSet { files }) } else { Err(errors) }, warnings })
    }

    /// Returns the path in `symbol`, if that is `PATH:LINE`.
    pub fn find_symbol_path(&self) -> Option<&std::path::Path> {
        subject::parse_location(&self.symbol).map(|(path, _)| path)
    }

    fn check_cancellation(&self) -> Result<(), Diagnostic> {
        match self.files.cancellation.is_cancelled() {
            true => Err(Diagnostic::error(Code::Interrupted, "the rename was cancelled before completion")),
            false => Ok(()),
        }
    }

    /// Extends the selection from `seeds` until neither a related type nor an unresolved occurrence adds to it.
    fn analyze<'r>(
        &self,
        graph: NameGraph<'r>,
        mut seeds: Vec<Site>,
        project: &Project,
        resolver: &Resolver,
    ) -> Analysis<'r> {
        let select = |graph: &NameGraph<'_>, seeds: &[Site]| -> Selection {
            seeds.iter().filter_map(|&site| graph.find_component(site)).collect()
        };
        let (selection, mut searched_words) = (select(&graph, &seeds), FxHashSet::default());
        let mut analysis = Analysis { graph, selection, unresolved: Vec::new(), type_files: Vec::new() };
        loop {
            let Analysis { graph, selection, unresolved, type_files } = &mut analysis;
            *selection = select(graph, &seeds);
            if graph.has_member(selection) {
                graph.link_types(type_files);
                *selection = select(graph, &seeds);
            }
            let mut words = graph.collect_type_words(selection);
            words.retain(|word| searched_words.insert(word.clone()));
            let found_files = sources::load_type_files(project, resolver, &words);
            if !found_files.is_empty() {
                type_files.extend(found_files);
                continue;
            }
            let found_sites = graph.collect_unresolved(selection);
            unresolved.extend(&found_sites);
            if found_sites.is_empty() || self.unresolved != Some(UnresolvedPolicy::Rename) {
                return analysis;
            }
            seeds.extend(found_sites);
        }
    }
}
