//! Evaluates every `query:` on one load of a file. Only the file's facts are cached, so no result can be stale.

use std::path::Path;
use std::sync::LazyLock;

use ast_find_project::{Document, Files, VisitedFile};
use ast_find_query::Plan;
use ast_find_rules::{Label, LabelStyle, QueryRule, Rule, RuleKind, RuleMatch, RuleSet, RuleSeverity, Variable};
use ast_find_source::{Diagnostic, Severity};
use regex::{Captures, Regex};
use serde_json::Value;

use super::finding::Finding;
use crate::change::{ImportEditor, Rewrite};
use crate::languages::parse_languages;
use crate::search::{CaptureValue, Match, Search, SharedPlan, SharedRun};

static VARIABLE_REGEX: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\$(?:\$\$)?([A-Z_][A-Z0-9_]*)").expect("the regex is valid"));

/// The requests of one rule with `query:`.
pub(super) struct CompiledQuery {
    pub rule_index: usize,
    pub search: Search,
    pub rewrite: Option<Rewrite>,
}

/// A query during one traversal.
pub(super) struct QueryRun<'s> {
    pub rule: &'s Rule,
    pub config: &'s QueryRule,
    pub query: &'s CompiledQuery,
    pub run: SharedRun<'s>,
}

impl CompiledQuery {
    /// Compiles the active rules that have a query.
    pub fn compile_all(rules: &RuleSet, files: &Files, is_optimized: bool) -> Result<Vec<CompiledQuery>, Diagnostic> {
        let queries = rules.iter_active_rules().filter_map(|(index, rule)| match &rule.kind {
            RuleKind::Query(config) => CompiledQuery::new(rules, index, config, files, is_optimized).transpose(),
            _ => None,
        });
        queries.collect()
    }

    /// Compiles the rule at `rule_index` for `files`. Returns `None` if `files` selects none of the rule's languages.
    pub fn new(
        rules: &RuleSet,
        rule_index: usize,
        config: &QueryRule,
        files: &Files,
        is_optimized: bool,
    ) -> Result<Option<CompiledQuery>, Diagnostic> {
        let locate = |key: &'static str| {
            move |error: Diagnostic| Diagnostic {
                help: error.help,
                ..rules.build_rule_error(rule_index, key, &error.message)
            }
        };
        let mut languages = parse_languages(config.language.as_slice()).map_err(locate("language"))?;
        languages.retain(|language| files.is_language_selected(language));
        if config.language.is_some() && languages.is_empty() {
            return Ok(None);
        }
        if files.input.is_some() {
            languages.clone_from(&files.languages);
        }
        let (plan, files) = (Plan::parse(&config.query)?, Files { languages, ..files.clone() });
        let search = if is_optimized {
            Search::new(plan.clone(), files.clone())
        } else {
            Search::new_unoptimized(plan.clone(), files.clone())
        };
        let search = search.and_then(|search| search.check_patterns().map(|()| search)).map_err(locate("query"))?;
        let mut rewrite =
            config.fix.as_ref().map(|fix| Rewrite::new(plan, fix, files)).transpose().map_err(locate("fix"))?;
        if let Some(rewrite) = &mut rewrite
            && !config.imports.is_empty()
        {
            rewrite.imports = Some(ImportEditor::new(&config.imports, false).map_err(locate("imports"))?);
        }
        Ok(Some(CompiledQuery { rule_index, search, rewrite }))
    }

    /// If `is_fixing` is set, the matches have what a rewrite requires.
    pub fn begin_run<'s>(&'s self, rules: &'s RuleSet, is_fixing: bool) -> QueryRun<'s> {
        let rule = &rules.rules()[self.rule_index];
        let RuleKind::Query(config) = &rule.kind else { unreachable!("only a rule with `query:` is compiled") };
        let search = match &self.rewrite {
            Some(rewrite) if is_fixing => rewrite.search(),
            _ => &self.search,
        };
        QueryRun { rule, config, query: self, run: SharedRun::new(search) }
    }
}

/// Returns the file and the matches of the `runs` whose globs select `rule_path`, unless no run needs the file.
pub(super) fn find_query_matches<'s>(
    runs: &[QueryRun<'s>],
    file: &mut VisitedFile<'_>,
    (rule_path, retains_bytes): (&Path, bool),
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Option<(Document, Vec<Finding<'s>>)>, Diagnostic> {
    let runs: Vec<_> = runs.iter().filter(|run| run.rule.applies_to(rule_path)).collect();
    let plan = SharedPlan::new(runs.iter().map(|it| &it.run), file.location(), file.language(), retains_bytes);
    let Some(mut document) = (if runs.is_empty() { None } else { file.load_document(&plan)? }) else { return Ok(None) };
    let mut findings = Vec::new();
    for (index, QueryRun { rule, run, .. }) in runs.into_iter().enumerate() {
        if !document.parsed_sources().iter().any(|source| plan.is_admitted(index, source.language)) {
            continue;
        }
        let mut rule_diagnostics = Vec::from_iter(document.encoding_warning().cloned());
        let matches = run.evaluate_document(document, &mut rule_diagnostics);
        let admitted_matches = matches.iter().filter(|matched| plan.is_admitted(index, matched.language()));
        findings.extend(admitted_matches.map(|matched| convert_match(rule, &matched)));
        document = matches.into_document();
        for mut diagnostic in rule_diagnostics {
            // Code that was not searched must not let a gate pass.
            if diagnostic.hides_matches && rule.severity == RuleSeverity::Error {
                diagnostic.severity = Severity::Error;
            }
            if !diagnostics.contains(&diagnostic) {
                diagnostics.push(diagnostic);
            }
        }
    }
    Ok(Some((document, findings)))
}

pub(super) fn convert_match<'s>(rule: &'s Rule, matched: &Match<'_, '_>) -> Finding<'s> {
    let mut captures = Vec::new();
    matched.visit_captures(|name, value| {
        let value = match value {
            CaptureValue::Text(text) => Value::from(text),
            CaptureValue::List(texts) => Value::from(texts),
            CaptureValue::Boolean(is_set) => Value::from(is_set),
        };
        captures.push((name.to_owned(), value));
    });
    let expand_variable =
        |groups: &Captures<'_>| match captures.iter().rfind(|(name, _)| name.eq_ignore_ascii_case(&groups[1])) {
            Some((_, Value::Array(items))) => items.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(", "),
            Some((_, Value::String(text))) => text.clone(),
            Some((_, value)) => value.to_string(),
            None if &groups[1] == "MATCH" => matched.text().into_owned(),
            None => groups[0].to_owned(),
        };
    let message = if rule.message.contains('$') {
        VARIABLE_REGEX.replace_all(&rule.message, expand_variable).into_owned()
    } else {
        rule.message.clone()
    };
    let variables =
        matched.collect_variables().into_iter().map(|(name, span)| (name.to_owned(), Variable::Single(span)));
    let rule_match = RuleMatch {
        rule_hash: rule.hash,
        span: matched.span(),
        message,
        scope: matched.format_scope(),
        variables: variables.collect(),
        labels: vec![Label { span: matched.span(), style: LabelStyle::Primary, message: None }],
        ..RuleMatch::default()
    };
    Finding {
        kind: matched.kind(),
        captures,
        chunk_id: Some(matched.compute_chunk_id()),
        ..Finding::new(rule, rule_match, matched.language())
    }
}
