//! Finds the matches of every `rule:` in a file, and its suppression comments. Caches them by content and rule.

use std::path::Path;

use ast_find_project::{Document, Files, VisitedFile};
use ast_find_rules::{FileResults, RuleLanguage, RuleMatch, RuleSet, RuleText, Suppression};
use ast_find_semantic::{ExtractOptions, Facts};
use ast_find_source::{Diagnostic, RequestOption, Span};
use ast_find_syntax::{ParseError, Parser, UnrepairedTree, split_by_language};
use serde::{Deserialize, Serialize};
use std::hash::BuildHasher;

use crate::scope::{find_scope_def, format_scope_name};

pub(super) struct SyntaxRules<'s> {
    pub rules: &'s RuleSet,
    pub files: &'s Files,
    pub selection_hash: u64,
    pub uses_prefilter: bool,
    pub retains_bytes: bool,
}

/// The cached value of one file.
#[derive(Default, Serialize, Deserialize)]
struct CachedFile {
    /// A hash of the configuration, the language and the path that globs are tested against.
    context_hash: u64,
    /// The rules for which `results` is complete.
    selection_hash: u64,
    /// The hashes of the rules that passed the prefilter, and were run.
    evaluated_rules: Vec<u64>,
    results: FileResults,
}

impl SyntaxRules<'_> {
    /// Returns the file with its results, which may include those of inactive rules, or `None` if there is none.
    pub fn load_results(
        &self,
        file: &mut VisitedFile<'_>,
        language: RuleLanguage,
        rule_path: &Path,
    ) -> Result<Option<(Document, FileResults)>, Diagnostic> {
        let context_hash =
            rustc_hash::FxBuildHasher.hash_one((self.rules.config_hash(), language, rule_path.as_os_str()));
        let read_cached = |file: &mut VisitedFile<'_>| {
            postcard::from_bytes::<CachedFile>(&file.read_value()?).ok().filter(|it| it.context_hash == context_hash)
        };
        let is_complete = |cached: &CachedFile| cached.selection_hash == self.selection_hash;
        let is_empty = |results: &FileResults| results.matches.is_empty() && results.suppressions.is_empty();
        let unmodified = read_cached(file).filter(is_complete);
        if unmodified.as_ref().is_some_and(|cached| is_empty(&cached.results)) {
            return Ok(None);
        }
        let Some(document) = file.read_document(language.get_language(), self.retains_bytes)? else { return Ok(None) };
        // The file may have changed since its metadata was read.
        let cached = match unmodified {
            Some(cached) if file.has_current_value() => cached,
            _ => {
                let mut cached = read_cached(file).unwrap_or(CachedFile { context_hash, ..CachedFile::default() });
                if !is_complete(&cached) {
                    match self.complete_results(&mut cached, file, (language, &document), rule_path) {
                        Err(ParseError::Cancelled) => return Ok(None),
                        result => result.map_err(convert_parse_error)?,
                    }
                }
                file.write_value(|| postcard::to_stdvec(&cached).expect("writing to memory cannot fail"));
                cached
            }
        };
        Ok((!is_empty(&cached.results)).then_some((document, cached.results)))
    }

    /// Runs the candidate rules that `cached` lacks.
    fn complete_results(
        &self,
        cached: &mut CachedFile,
        file: &mut VisitedFile<'_>,
        (language, document): (RuleLanguage, &Document),
        rule_path: &Path,
    ) -> Result<(), ParseError> {
        let is_defined = |hash: &u64| self.rules.find_rule(*hash).is_some();
        cached.evaluated_rules.retain(is_defined);
        cached.results.matches.retain(|matched| is_defined(&matched.rule_hash));
        cached.selection_hash = self.selection_hash;
        let text = document.source().text();
        let mut candidates = self.rules.find_candidates(language, text, self.uses_prefilter);
        let mut new_rules = Vec::new();
        candidates.retain_rules(|index| {
            let rule = &self.rules.rules()[index];
            let is_needed = !cached.evaluated_rules.contains(&rule.hash) && rule.applies_to(rule_path);
            new_rules.extend(is_needed.then_some(rule.hash));
            is_needed
        });
        let lacks_suppressions = candidates.has_suppression_marker() && cached.results.suppressions.is_empty();
        if text.is_empty() || (candidates.is_empty() && !lacks_suppressions) {
            return Ok(());
        }
        file.record_parse();
        let assign_scopes = |parser: &mut Parser, tree: &UnrepairedTree, matches: &mut [RuleMatch]| {
            assign_scopes(parser, tree, document, matches)
        };
        let results = self.rules.match_file(
            &mut self.create_parser(),
            (language, &RuleText::new(text)),
            &candidates,
            &assign_scopes,
        )?;
        cached.evaluated_rules.extend(new_rules);
        cached.results.matches.extend(results.matches);
        cached.results.suppressions = results.suppressions;
        Ok(())
    }

    /// Returns the suppression comments of a file for which ast-grep has no language, such as a notebook.
    pub fn find_suppressions(&self, document: &Document) -> Result<Vec<Suppression>, Diagnostic> {
        let mut suppressions = Vec::new();
        for code in split_by_language(document.language(), document.source().text()) {
            if let Some(language) = RuleLanguage::from_language(code.language)
                && Suppression::has_marker(&code.text)
            {
                let mut candidates = self.rules.find_candidates(language, &code.text, true);
                candidates.retain_rules(|_| false);
                let text = RuleText::new(&code.text);
                let results =
                    self.rules.match_file(&mut self.create_parser(), (language, &text), &candidates, &|_, _, _| {});
                suppressions.extend(results.map_err(convert_parse_error)?.suppressions);
            }
        }
        Ok(suppressions)
    }

    pub fn create_parser(&self) -> Parser {
        let mut parser = Parser::new(self.files.cancellation.clone());
        parser.set_memory_limit(self.files.max_parse_memory);
        parser
    }
}

fn convert_parse_error(error: ParseError) -> Diagnostic {
    match error {
        ParseError::MemoryLimit(_) => {
            Diagnostic::from(error).with_option_help(RequestOption::MaxParseMemory, "raise the limit")
        }
        error => error.into(),
    }
}

fn assign_scopes(parser: &mut Parser, tree: &UnrepairedTree, document: &Document, matches: &mut [RuleMatch]) {
    let source = document.source();
    let Ok(tree) = tree.to_flat_tree(parser, source.text()) else { return };
    let facts = Facts::extract(&tree, source.text(), ExtractOptions::default());
    let enclosing_defs = facts.find_enclosing_defs(matches.iter().map(|matched| matched.span));
    for (matched, def) in matches.iter_mut().zip(enclosing_defs) {
        matched.scope = format_scope_name(&facts, source, find_scope_def(&facts, def, matched.span), Span::default());
    }
}
