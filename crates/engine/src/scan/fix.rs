//! Combines the fixes of all rules into one change set.

use std::ops::ControlFlow;

use ast_find_edit::{Edit, apply_edits, compute_new_spans};
use ast_find_project::{Document, Event, Files, Project};
use ast_find_rewrite::{Change, find_new_syntax_errors};
use ast_find_rules::{RuleKind, RuleText};
use ast_find_source::{Code, Diagnostic, Severity, Span};
use itertools::Itertools;

use super::file::FileScanner;
use super::finding::{FileFindings, Finding};
use super::request::{FindingCounts, Scan, ScanSummary};
use crate::change::imports::edit_document_imports;
use crate::change::{ChangeSet, FileChange, ImportEditor};

/// Maximum number of attempts to fix a file without its rejected fixes, before the entire file is skipped.
const MAX_ATTEMPTS: usize = 8;

/// The options of [`Scan::compute_fixes`].
#[derive(Clone, Copy, Default)]
pub struct FixOptions {
    /// Accept a result with syntax errors that the original does not have.
    pub allow_syntax_errors: bool,
    /// Skip a rejected fix or file with a warning, and apply the others.
    pub skip_refused: bool,
}

/// The result of [`Scan::compute_fixes`].
pub struct FixResult {
    /// The change set, or all errors. A file that could not be scanned is an error, because it may need a fix.
    pub changes: Result<ChangeSet, Vec<Diagnostic>>,
    /// The totals of all findings.
    pub summary: ScanSummary,
    /// The number of findings with the severity `error` that `changes` does not fix.
    pub unfixed_error_count: u64,
}

enum Output<T> {
    Converted(T),
    Change(Box<FileChange>),
}

/// An edit, and the index of a finding that it fixes.
struct FindingEdit {
    edit: Edit,
    finding_index: usize,
}

struct FileFixer<'a, 's> {
    scan: &'s Scan,
    scanner: &'a FileScanner<'s>,
    options: FixOptions,
    diagnostics: Vec<Diagnostic>,
}

impl Scan {
    /// Computes the changes without writing any file. Like [`Scan::run`] for the findings that they do not fix.
    pub fn compute_fixes<'s, T: Send>(
        &'s mut self,
        options: FixOptions,
        convert: impl Fn(&FileFindings<'s>, &mut dyn FnMut(T, usize) -> ControlFlow<()>) + Sync,
        mut receive: impl FnMut(Event<T>) -> ControlFlow<()> + Send,
    ) -> Result<FixResult, Diagnostic> {
        self.project = Project::new(Files { skip_installed_dependencies: true, ..self.project.files().clone() });
        for rewrite in self.queries.iter_mut().filter_map(|query| query.rewrite.as_mut()) {
            (rewrite.allow_syntax_errors, rewrite.skip_refused) = (options.allow_syntax_errors, options.skip_refused);
        }
        let scan: &'s Scan = self;
        let (scanner, mut files, mut errors) = (scan.create_scanner(true), Vec::new(), Vec::new());
        let (counts, unfixed_counts) = (FindingCounts::default(), FindingCounts::default());
        let stats = scan.visit_findings(
            &scanner,
            |file, emitter| {
                counts.record_file(&file);
                let mut fixer = FileFixer { scan, scanner: &scanner, options, diagnostics: Vec::new() };
                let (file, change) = fixer.fix_file(file);
                fixer
                    .diagnostics
                    .into_iter()
                    .for_each(|it| emitter.emit_diagnostic(it.with_path(file.document.path())));
                change.into_iter().for_each(|change| _ = emitter.emit(Output::Change(Box::new(change)), 0));
                if !file.findings.is_empty() {
                    unfixed_counts.record_file(&file);
                    convert(&file, &mut |value, bytes| emitter.emit(Output::Converted(value), bytes));
                }
            },
            |event| {
                // A closed output must not end the traversal, which would leave the change incomplete.
                match event {
                    Event::Found(Output::Change(change)) => files.push(*change),
                    Event::Found(Output::Converted(value)) => _ = receive(Event::Found(value)),
                    Event::Diagnostic(error) if error.is_error() && !options.skip_refused => errors.push(error),
                    Event::Diagnostic(it) => {
                        _ = receive(Event::Diagnostic(Diagnostic { severity: Severity::Warning, ..it }))
                    }
                }
                ControlFlow::Continue(())
            },
        )?;
        if scan.project.files().cancellation.is_cancelled() {
            errors.push(Diagnostic::error(Code::Interrupted, "the scan was cancelled before completion"));
        }
        Ok(FixResult {
            changes: if errors.is_empty() { Ok(ChangeSet::new(files)) } else { Err(errors) },
            unfixed_error_count: unfixed_counts.into_summary(stats).error_count,
            summary: counts.into_summary(stats),
        })
    }
}

impl<'s> FileFixer<'_, 's> {
    /// Returns the findings that remain, and the change that fixes the others.
    fn fix_file(&mut self, mut file: FileFindings<'s>) -> (FileFindings<'s>, Option<FileChange>) {
        let mut is_fixed = self.select_fixes(&file);
        for _ in 0..MAX_ATTEMPTS {
            let edits;
            (file.document, edits) = self.collect_edits(file.document, &file.findings, &mut is_fixed);
            let rejected = match self.find_rejected_edits(&file, &edits) {
                Ok(rejected) if rejected.is_empty() => {
                    let change =
                        self.build_change(&file, edits, &is_fixed).map_err(|error| self.diagnostics.push(error));
                    if change.is_ok() {
                        file.remove_findings(&is_fixed);
                    }
                    return (file, change.ok().flatten());
                }
                Ok(rejected) => rejected,
                Err(error) => {
                    self.diagnostics.push(error);
                    return (file, None);
                }
            };
            for (index, error) in rejected {
                if std::mem::take(&mut is_fixed[index]) {
                    self.diagnostics.push(describe_error(&file.findings[index], error));
                }
            }
            if !self.options.skip_refused {
                return (file, None);
            }
        }
        let message = format!("skipped all fixes in the file: errors remain after {MAX_ATTEMPTS} attempts");
        self.diagnostics.push(Diagnostic::error(Code::SyntaxError, message));
        (file, None)
    }

    /// Returns for each finding whether it has a fix that overlaps no earlier one. A rewrite handles the nested matches
    /// of one query.
    fn select_fixes<'f>(&mut self, file: &'f FileFindings<'s>) -> Vec<bool> {
        let mut previous: Option<(Span, &Finding<'_>)> = None;
        let select_fix = |finding: &'f Finding<'s>| {
            let Finding { rule, matched, .. } = finding;
            let span = match (&matched.fix, &rule.kind) {
                (Some(fix), _) => fix.span,
                (None, RuleKind::Query(config)) if config.fix.is_some() => matched.span,
                (None, _) => return false,
            };
            match previous {
                Some((earlier_span, earlier)) if span.start < earlier_span.end => {
                    let is_nested_rewrite =
                        matched.fix.is_none() && earlier.rule.hash == rule.hash && earlier_span.contains(span);
                    if !is_nested_rewrite {
                        let line = file.document.source().lines().find_line(matched.span.start);
                        let message = format!(
                            "line {line}: skipped the fix of `{}`, which overlaps a fix of `{}`",
                            rule.id, earlier.rule.id
                        );
                        let warning = Diagnostic::warning(Code::OverlappingMatch, message).with_lines(vec![line]);
                        self.diagnostics.push(warning.with_help("apply the fixes, then scan again"));
                    }
                    is_nested_rewrite
                }
                _ => {
                    previous = Some((span, finding));
                    true
                }
            }
        };
        file.findings.iter().map(select_fix).collect()
    }

    /// Returns `document` and the sorted edits of the findings for which `is_fixed` is set. Unsets it for those that a
    /// rewrite rejects.
    fn collect_edits(
        &mut self,
        mut document: Document,
        findings: &[Finding<'s>],
        is_fixed: &mut [bool],
    ) -> (Document, Vec<FindingEdit>) {
        let mut edits = Vec::new();
        for (finding_index, finding) in findings.iter().enumerate().filter(|(index, _)| is_fixed[*index]) {
            let fix = finding.matched.fix.iter();
            edits.extend(fix.map(|fix| FindingEdit {
                edit: Edit { span: fix.span, text: fix.text.clone().into() },
                finding_index,
            }));
        }
        for run in &self.scanner.query_runs {
            let is_selected = |index: &usize| is_fixed[*index] && findings[*index].rule.hash == run.rule.hash;
            let indexes: Vec<_> = (0..findings.len()).filter(is_selected).collect();
            let (Some(rewrite), [_, ..]) = (&run.query.rewrite, &indexes[..]) else { continue };
            let get_span = |index: &usize| findings[*index].matched.span;
            let mut matches = run.run.evaluate_document(document, &mut Vec::new());
            matches.retain_spans(|span| indexes.binary_search_by_key(&span, get_span).is_ok());
            let (rule_edits, diagnostics) = rewrite.compute_edits(&matches);
            document = matches.into_document();
            self.diagnostics.extend(diagnostics.iter().map(|it| describe_error(&findings[indexes[0]], it.clone())));
            let find_edit = |span: Span| rule_edits.get(rule_edits.partition_point(|edit| edit.span.end <= span.start));
            let is_edited = |span| find_edit(span).is_some_and(|edit| edit.span.overlaps(span));
            indexes.iter().for_each(|index| is_fixed[*index] = is_edited(get_span(index)));
            for edit in rule_edits {
                let position = indexes.partition_point(|index| get_span(index).start < edit.span.start);
                edits.push(FindingEdit { edit, finding_index: indexes[position.min(indexes.len() - 1)] });
            }
        }
        edits.sort_by_key(|it| (it.edit.span.start, it.edit.span.end));
        (document, edits)
    }

    /// Returns the finding and the error of each edit that would damage the file.
    fn find_rejected_edits(
        &self,
        file: &FileFindings<'_>,
        edits: &[FindingEdit],
    ) -> Result<Vec<(usize, Diagnostic)>, Diagnostic> {
        let (source, mut rejected) = (file.document.source(), Vec::new());
        let mut reject = |it: &FindingEdit, code, cause: &str| {
            let line = source.lines().find_line(it.edit.span.start);
            let error = Diagnostic::error(code, format!("line {line}: {cause}")).with_lines(vec![line]);
            rejected.push((it.finding_index, error));
        };
        for (_, later) in
            edits.iter().tuple_windows().filter(|(first, second)| second.edit.span.start < first.edit.span.end)
        {
            reject(later, Code::Overlap, "the edit overlaps that of another rule");
        }
        let has_placeholder = |it: &&FindingEdit| str::from_utf8(&it.edit.text).is_ok_and(RuleText::has_placeholder);
        for it in edits.iter().filter(|it| source.has_unknown_encoding() && has_placeholder(it)) {
            reject(it, Code::Encoding, "the new text would copy bytes that are not UTF-8; specify the encoding");
        }
        if !rejected.is_empty() || edits.is_empty() || self.options.allow_syntax_errors {
            return Ok(rejected);
        }
        let plain_edits: Vec<_> = edits.iter().map(|it| it.edit.clone()).collect();
        let changes =
            plain_edits.iter().zip(compute_new_spans(&plain_edits)).map(|(edit, new)| Change { old: edit.span, new });
        let (changes, new_text) = (Vec::from_iter(changes), apply_edits(source.text(), &plain_edits));
        let mut parser = self.scanner.syntax_rules.create_parser();
        let errors =
            find_new_syntax_errors(&mut parser, file.document.language(), (source.text(), &new_text), &changes)?;
        Ok(errors.iter().map(|error| (edits[error.change].finding_index, error.into())).collect())
    }

    /// Adds the imports of the applied fixes. Returns `None` if the file would not change.
    fn build_change(
        &self,
        file: &FileFindings<'_>,
        edits: Vec<FindingEdit>,
        is_fixed: &[bool],
    ) -> Result<Option<FileChange>, Diagnostic> {
        let mut edits: Vec<_> = edits.into_iter().map(|it| it.edit).collect();
        let fixed_findings =
            || file.findings.iter().zip(is_fixed).filter(|(_, is_fixed)| **is_fixed).map(|(finding, _)| finding);
        let mut templates: Vec<_> =
            fixed_findings().filter_map(|it| Some((&it.matched.fix.as_ref()?.text[..], 1))).collect();
        let mut statements = Vec::new();
        for run in &self.scanner.query_runs {
            let count = fixed_findings().filter(|finding| finding.rule.hash == run.rule.hash).count();
            if count > 0 {
                templates.extend(run.config.fix.as_deref().map(|template| (template, count)));
                statements.extend_from_slice(&run.config.imports);
            }
        }
        if !statements.is_empty() {
            let editor = ImportEditor::new(&Vec::from_iter(statements.into_iter().unique()), false)?;
            edits = edit_document_imports(&editor, &self.scan.project, &file.document, edits, &templates)?;
        }
        FileChange::from_edits(&file.document, edits, fixed_findings().count())
    }
}

fn describe_error(finding: &Finding<'_>, error: Diagnostic) -> Diagnostic {
    Diagnostic { message: format!("the fix of `{}`: {}", finding.rule.id, error.message), ..error }
}
