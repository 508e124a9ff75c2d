//! Combines the matches of all rules in one file, and applies its suppression comments.

use std::path::{Path, PathBuf};

use ast_find_grammars::Embedding;
use ast_find_project::VisitedFile;
use ast_find_rules::{FileResults, Rule, RuleKind, RuleLanguage, SuppressionTable};
use ast_find_source::{Code, Diagnostic};

use super::finding::{FileFindings, Finding};
use super::query_rules::{QueryRun, find_query_matches};
use super::syntax_rules::SyntaxRules;

/// The state of one traversal.
pub(super) struct FileScanner<'s> {
    pub syntax_rules: SyntaxRules<'s>,
    pub query_runs: Vec<QueryRun<'s>>,
    /// The active rules about suppression comments.
    pub built_in_rules: Vec<&'s Rule>,
}

impl<'s> FileScanner<'s> {
    /// Returns the findings in `file`, if it has any, and adds its warnings to `diagnostics`.
    pub fn scan_file(
        &self,
        file: &mut VisitedFile<'_>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Option<FileFindings<'s>>, Diagnostic> {
        let (SyntaxRules { rules, retains_bytes, .. }, language) = (&self.syntax_rules, self.select_language(file));
        let has_queries = !self.query_runs.is_empty() && self.is_searchable(file, language);
        if language.is_none() && !has_queries {
            return Ok(None);
        }
        let rule_path = self.build_rule_path(file);
        let syntax_results =
            language.map(|language| self.syntax_rules.load_results(file, language, &rule_path)).transpose()?.flatten();
        let query_results = if has_queries {
            find_query_matches(&self.query_runs, file, (&rule_path, *retains_bytes), diagnostics)?
        } else {
            None
        };
        let (document, results, mut findings) = match (syntax_results, query_results) {
            (Some((first, _)), Some((second, _))) if first.source().text() != second.source().text() => {
                return Err(Diagnostic::error(Code::Stale, "the file changed while it was scanned"));
            }
            (Some((_, results)), Some((document, findings))) => (document, results, findings),
            (Some((document, results)), None) => (document, results, Vec::new()),
            (None, Some((document, findings))) if !findings.is_empty() => {
                let suppressions =
                    if language.is_none() { self.syntax_rules.find_suppressions(&document)? } else { Vec::new() };
                (document, FileResults { matches: Vec::new(), suppressions }, findings)
            }
            (None, _) => return Ok(None),
        };
        for matched in results.matches {
            if let Some(rule) = rules.find_rule(matched.rule_hash).filter(|rule| rule.is_active())
                && let RuleKind::Syntax(language) = rule.kind
            {
                findings.push(Finding::new(rule, matched, language.get_language()));
            }
        }
        if !results.suppressions.is_empty() {
            let mut table = SuppressionTable::new(&results.suppressions);
            findings.retain(|Finding { rule, matched, .. }| {
                let unit = matches!(rule.kind, RuleKind::Syntax(_)).then_some(matched.unit);
                !table.suppress_match(&rule.id, unit, document.source().lines().find_line(matched.span.start))
            });
            for &rule in &self.built_in_rules {
                let comments = table.collect_violations(&rule.id).into_iter();
                findings
                    .extend(comments.map(|it| Finding::new(rule, it.build_match(rule), it.language.get_language())));
            }
        }
        Ok((!findings.is_empty()).then(|| FileFindings::new(document, findings)))
    }

    /// Returns the language in which `rule:` sees `file`, if the file is examined for matches or for suppressions.
    fn select_language(&self, file: &VisitedFile<'_>) -> Option<RuleLanguage> {
        let SyntaxRules { rules, files, .. } = self.syntax_rules;
        let detected =
            rules.config().detect_language(file.path()).filter(|it| files.is_language_selected(it.get_language()));
        let is_forced = file.is_explicit() && !files.languages.is_empty();
        let forced = || {
            file.language()
                .filter(|it| is_forced && files.is_language_selected(it))
                .and_then(RuleLanguage::from_language)
        };
        let language = detected.or_else(forced)?;
        let is_queried =
            |run: &QueryRun<'_>| run.query.search.project().files().is_language_selected(language.get_language());
        (file.is_explicit() || rules.is_language_scanned(language) || self.query_runs.iter().any(is_queried))
            .then_some(language)
    }

    /// Returns whether a search can read `file` with the same offsets as the rules in `language`.
    fn is_searchable(&self, file: &VisitedFile<'_>, language: Option<RuleLanguage>) -> bool {
        match file.language() {
            Some(detected) => language.is_none() || !matches!(detected.parsing.embedding, Some(Embedding::Notebook(_))),
            None => file.is_possible_script(),
        }
    }

    /// Returns the path that `files` and `ignores` are tested against.
    fn build_rule_path(&self, file: &VisitedFile<'_>) -> PathBuf {
        let (directory, name) = file.location();
        match directory.strip_prefix(self.syntax_rules.rules.base_directory()) {
            Ok(relative_directory) => relative_directory.join(name),
            Err(_) => file.path().strip_prefix(Path::new(".")).unwrap_or(file.path()).to_owned(),
        }
    }
}
