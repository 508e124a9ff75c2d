//! Builds a change set from a search and a template. Each file is rewritten and checked on the worker that searched it.

use std::ops::ControlFlow;

use ast_find_edit::{Edit, SplicedFile};
use ast_find_project::{Document, Event, Files};
use ast_find_query::{Field, Kind, Plan};
use ast_find_rewrite::{File, Outcome, RewriteError, Rewriter, Site};
use ast_find_source::{Code, Diagnostic, RequestOption, Severity};
use rustc_hash::FxHashSet;

use super::embedded::fit_edits_to_host;
use super::imports::edit_document_imports;
use super::notebook::{locate_error, splice_document};
use super::renamed_uses::find_renamed_use;
use super::sites::{CaptureValues, collect_bound_names};
use super::{ChangeSet, FileChange, ImportEditor};
use crate::search::{FileMatches, Search};
use crate::summary::Summary;

/// Maximum number of attempts to rewrite a file without its rejected matches, before the entire file is skipped.
const MAX_RETRIES: usize = 8;

/// A request to replace each match of a plan with a template.
pub struct Rewrite {
    search: Search,
    rewriter: Rewriter,
    /// The import changes for each changed file.
    pub imports: Option<ImportEditor>,
    /// Accept a result with syntax errors that the original does not have, and a file whose syntax errors may hide a
    /// match.
    pub allow_syntax_errors: bool,
    /// Accept a template that repeats a capture with a side effect.
    pub allow_duplicate_evaluation: bool,
    /// Skip rejected matches with a warning and rewrite the remaining matches.
    pub skip_refused: bool,
}

/// The result of [`Rewrite::run`].
#[derive(Debug)]
pub struct RewriteResult {
    /// The change set, or all errors. A file that could not be searched is an error, because it may contain a match.
    pub changes: Result<ChangeSet, Vec<Diagnostic>>,
    /// Warnings, including skipped matches.
    pub warnings: Vec<Diagnostic>,
    /// The totals of the search.
    pub summary: Summary,
}

/// The result of rewriting one file.
#[derive(Default)]
struct FileReport {
    change: Option<FileChange>,
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
}

impl Rewrite {
    /// Validates the request without reading any file. Fails if `template` uses an unbound variable.
    pub fn new(plan: Plan, template: &str, files: Files) -> Result<Rewrite, Diagnostic> {
        let patterns: Vec<_> = plan.patterns.iter().map(|pattern| &pattern.code[..]).collect();
        let rewriter = Rewriter::new(template, &patterns, collect_bound_names(&plan, &plan.query))
            .map_err(|error| Diagnostic::error(Code::BadTemplate, error.to_string()))?;
        let may_rename = rewriter.is_identifier() && plan.query.collect_kinds().contains(&Kind::Ref);
        let search = Search::new_with_trees(plan, Files { skip_installed_dependencies: true, ..files })?
            .with_source_bytes()
            .with_fields(may_rename.then_some(Field::Definition));
        Ok(Rewrite {
            search,
            rewriter,
            imports: None,
            allow_syntax_errors: false,
            allow_duplicate_evaluation: false,
            skip_refused: false,
        })
    }

    /// Computes the changes without writing any file. Fails in the same cases as [`Search::run`].
    pub fn run(&self) -> Result<RewriteResult, Diagnostic> {
        let (mut files, mut errors, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
        let summary = self.search.run_with(
            |file, emitter| {
                if file.document().encoding_warning().is_none() {
                    let _ = emitter.emit(self.rewrite_file(&file), 0);
                }
            },
            |event| {
                match event {
                    Event::Found(report) => {
                        files.extend(report.change);
                        errors.extend(report.errors);
                        warnings.extend(report.warnings);
                    }
                    Event::Diagnostic(diagnostic) if diagnostic.is_error() => errors.push(diagnostic),
                    Event::Diagnostic(diagnostic) if diagnostic.code == Code::AmbiguousEncoding => {
                        errors.push(Diagnostic { severity: Severity::Error, ..diagnostic });
                    }
                    Event::Diagnostic(diagnostic) if self.may_hide_match(&diagnostic) => {
                        errors.push(reject_unparsed_code(diagnostic));
                    }
                    Event::Diagnostic(diagnostic) => warnings.push(diagnostic),
                }
                ControlFlow::Continue(())
            },
        )?;
        if self.skip_refused {
            let as_warning = |error: Diagnostic| Diagnostic { severity: Severity::Warning, ..error };
            warnings.extend(errors.drain(..).map(as_warning));
        }
        if self.search.project().files().cancellation.is_cancelled() {
            errors.push(Diagnostic::error(Code::Interrupted, "the search was cancelled before completion"));
        }
        let changes = if errors.is_empty() { Ok(ChangeSet { files }) } else { Err(errors) };
        Ok(RewriteResult { changes, warnings, summary })
    }

    fn may_hide_match(&self, warning: &Diagnostic) -> bool {
        warning.code == Code::SyntaxError && !self.allow_syntax_errors
    }

    pub(crate) fn search(&self) -> &Search {
        &self.search
    }

    /// Returns the sorted edits for `matched`, without import changes, and the errors and warnings.
    pub(crate) fn compute_edits(&self, matched: &FileMatches<'_>) -> (Vec<ast_find_edit::Edit>, Vec<Diagnostic>) {
        let (FileReport { errors, warnings, .. }, mut edits, _) = self.rewrite_matches(matched);
        edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
        (edits, [errors, warnings].concat())
    }

    /// Returns the diagnostics, the edits and the number of replacements.
    fn rewrite_matches(&self, matched: &FileMatches<'_>) -> (FileReport, Vec<ast_find_edit::Edit>, usize) {
        let (mut report, mut edits, mut replacements) = (FileReport::default(), Vec::new(), 0);
        let (matches, path, source): (Vec<_>, _, _) = (matched.iter().collect(), matched.path(), matched.source());
        let mut languages: Vec<_> =
            matched.document().parsed_sources().iter().map(|parsed_source| parsed_source.language).collect();
        languages.retain(|language| matches.iter().any(|matched| matched.language() == *language));
        for language in languages {
            let mut language_matches: Vec<_> =
                matches.iter().filter(|matched| matched.language() == language).collect();
            language_matches.dedup_by_key(|matched| matched.span());
            let texts: Vec<_> =
                language_matches.iter().map(|matched| CaptureValues::from_match(matched, &self.rewriter)).collect();
            let sites = language_matches.iter().zip(&texts).map(|(matched, texts)| {
                let site = texts.build_site(matched, self.search.plan(), &self.rewriter);
                let renamed_use =
                    find_renamed_use(matched, &self.rewriter, self.search.project(), self.imports.as_ref());
                Site { rejection: renamed_use.or(site.rejection), ..site }
            });
            let file = File {
                source,
                host: matched.document().language(),
                language,
                tree: language_matches[0].tree(),
                sites: sites.collect(),
                allow_syntax_errors: self.allow_syntax_errors,
                allow_duplicate_evaluation: self.allow_duplicate_evaluation,
                max_parse_memory: self.search.project().files().max_parse_memory,
                cancellation: self.search.project().files().cancellation.clone(),
            };
            let outcome = self.rewrite_with_retries(matched.document(), &file, &mut report.errors);
            for site in outcome.overlapped {
                let line = language_matches[site].start().line;
                let message = format!("line {line}: skipped a match that overlaps an earlier match");
                report.warnings.push(Diagnostic::warning(Code::OverlappingMatch, message).with_path(path));
            }
            replacements += outcome.replacement_count;
            edits.extend(outcome.edits);
        }
        (report, edits, replacements)
    }

    fn rewrite_file(&self, matched: &FileMatches<'_>) -> FileReport {
        let ((mut report, edits, replacements), path) = (self.rewrite_matches(matched), matched.path());
        let original = matched.bytes().unwrap_or_default();
        match (!edits.is_empty()).then(|| self.splice_with_imports(matched.document(), original, edits, replacements)) {
            Some(Ok(spliced)) => {
                let (target, path, original) = (path.to_owned(), path.to_owned(), Some(original.to_vec()));
                report.change =
                    Some(FileChange { target, path, replacements, placements: Vec::new(), original, spliced });
            }
            Some(Err(error)) => report.errors.push(error),
            None => {}
        }
        report.errors.iter_mut().for_each(|error| error.path = Some(path.to_owned()));
        report
    }

    fn splice_with_imports(
        &self,
        document: &Document,
        original: &[u8],
        mut edits: Vec<Edit>,
        replacement_count: usize,
    ) -> Result<SplicedFile, Diagnostic> {
        if let Some(editor) = &self.imports {
            let templates = [(self.rewriter.code(), replacement_count)];
            edits = edit_document_imports(editor, self.search.project(), document, edits, &templates)?;
        }
        splice_document(document, original, edits)
    }

    fn rewrite_with_retries(&self, document: &Document, file: &File<'_>, errors: &mut Vec<Diagnostic>) -> Outcome {
        let mut skipped = FxHashSet::default();
        for _ in 0..MAX_RETRIES {
            match self.rewriter.rewrite_file(file, &skipped) {
                Ok(outcome) => match fit_edits_to_host(document, file.language, outcome.edits) {
                    Ok(edits) => return Outcome { edits, ..outcome },
                    Err(host_errors) => {
                        for error in host_errors {
                            errors.push(locate_error(document, error.span, |line| error.to_diagnostic(line)));
                            skipped.extend(
                                (0..file.sites.len()).filter(|&site| file.sites[site].span.overlaps(error.span)),
                            );
                        }
                    }
                },
                Err(RewriteError::Parse(error)) => {
                    errors.push(error.into());
                    return Outcome::default();
                }
                Err(RewriteError::Rejected(rejected_sites)) => {
                    for ast_find_rewrite::SiteError { site, reason } in rejected_sites {
                        let span = file.sites[site].span;
                        errors.push(locate_error(document, span, |line| reason.to_diagnostic(span, line)));
                        skipped.insert(site);
                    }
                }
            }
            if !self.skip_refused {
                return Outcome::default();
            }
        }
        let message = format!("skipped all matches in the file: errors remain after {MAX_RETRIES} attempts");
        errors.push(Diagnostic::error(Code::SyntaxError, message));
        Outcome::default()
    }
}

/// Converts the `warning` about code that does not parse to an error, because a match there would remain unchanged.
fn reject_unparsed_code(warning: Diagnostic) -> Diagnostic {
    Diagnostic { severity: Severity::Error, ..warning }
        .with_help("correct or exclude the file")
        .with_option_help(RequestOption::AllowSyntaxErrors, "rewrite only the code that parses")
}
