//! Runs the tests of a project's rules, and compares or updates their snapshots.

use std::collections::btree_map::Entry;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;

use ast_find_grammars::{LANGUAGES, Language};
use ast_find_project::{Event, Files};
use ast_find_rewrite::{Change, find_new_syntax_errors};
use ast_find_rules::{
    QueryRule, RuleKind, RuleSelection, RuleSet, RuleSeverity, RuleTest, Snapshot, SnapshotFile, TestFiles,
};
use ast_find_source::{Code, Diagnostic};
use ast_find_syntax::Parser;
use regex::Regex;

use super::query_rules::{CompiledQuery, convert_match};
use super::request::{ScanOptions, load_rules};
use crate::languages::parse_languages;

/// The options of [`run_rule_tests`].
#[derive(Default)]
pub struct TestOptions {
    /// The project's configuration. The default is the nearest `sgconfig.yml`.
    pub config_path: Option<PathBuf>,
    /// Replaces the project's `testConfigs`.
    pub test_directory: Option<PathBuf>,
    /// The directory of the snapshots, relative to `test_directory`.
    pub snapshot_directory: Option<PathBuf>,
    /// A regex that the ID of a tested rule must match.
    pub filter: Option<String>,
    /// Also test the rules whose severity is `off`.
    pub includes_off: bool,
    /// Check only whether each sample matches.
    pub skips_snapshots: bool,
    /// Write the snapshots that are missing or differ, instead of failing.
    pub updates_snapshots: bool,
}

/// The result of [`run_rule_tests`].
pub struct TestRun {
    /// The result of each test, in the order of the files.
    pub results: Vec<TestResult>,
    /// Warnings, such as a test without a rule.
    pub warnings: Vec<Diagnostic>,
}

/// The result of the samples for one rule.
pub struct TestResult {
    /// The ID of the rule.
    pub rule_id: String,
    /// The file that contains the samples.
    pub path: PathBuf,
    /// The number of samples.
    pub case_count: usize,
    /// The number of snapshots that were written.
    pub updated_count: usize,
    /// The samples that failed.
    pub failures: Vec<CaseFailure>,
}

/// A sample that failed.
#[expect(missing_docs)]
pub struct CaseFailure {
    pub code: String,
    pub cause: FailureCause,
}

/// Why a sample failed.
pub enum FailureCause {
    /// The rule matches a valid sample.
    Noisy,
    /// The rule does not match an invalid sample.
    Missing,
    /// The result differs from the snapshot, or there is none.
    #[expect(missing_docs)]
    Snapshot { expected: Option<Snapshot>, actual: Snapshot },
    /// The sample cannot be parsed, or its fix is rejected.
    Error(Box<Diagnostic>),
}

/// Runs the tests. Only the cache and the number of threads of `files` apply.
pub fn run_rule_tests(options: &TestOptions, files: &Files) -> Result<TestRun, Diagnostic> {
    let scan_options = ScanOptions { config_path: options.config_path.clone(), ..ScanOptions::default() };
    let (mut rules, _) = load_rules(&scan_options, files)?;
    let overrides = Vec::from_iter(options.includes_off.then_some((RuleSeverity::Hint, None)));
    let mut warnings =
        rules.select_rules(&RuleSelection { filter: options.filter.clone(), overrides, min_severity: None }, false)?;
    let filter =
        options.filter.as_deref().map(|filter| Regex::new(filter).expect("`select_rules` has compiled the filter"));
    let TestFiles { mut tests, mut snapshots } =
        TestFiles::read(rules.config(), options.test_directory.as_deref(), options.snapshot_directory.as_deref())?;
    tests.retain(|test| filter.as_ref().is_none_or(|filter| filter.is_match(&test.id)));
    if tests.is_empty() {
        warnings
            .push(Diagnostic::warning(Code::Hint, "found no test").with_help("list a `testDir` under `testConfigs`"));
    }
    CompiledQuery::compile_all(&rules, files, true)?;
    let mut results = Vec::new();
    for test in &tests {
        let is_tested = |rule: &ast_find_rules::Rule| rule.id == test.id && !matches!(rule.kind, RuleKind::BuiltIn);
        let Some(index) = rules.rules().iter().position(is_tested).filter(|&index| rules.rules()[index].is_active())
        else {
            let cause = if rules.rules().iter().any(is_tested) { "is off" } else { "does not exist" };
            let message = format!("skipped the test: the rule `{}` {cause}", test.id);
            warnings.push(Diagnostic::warning(Code::Hint, message).with_path(&test.path));
            continue;
        };
        let case_count = test.valid.len() + test.invalid.len();
        let mut result = TestResult {
            rule_id: test.id.clone(),
            path: test.path.clone(),
            case_count,
            updated_count: 0,
            failures: Vec::new(),
        };
        for (code, is_valid) in
            test.valid.iter().map(|code| (code, true)).chain(test.invalid.iter().map(|code| (code, false)))
        {
            let expected = snapshots.get(&test.id).and_then(|file| file.snapshots.get(code));
            let cause = match run_sample(&rules, index, test, code) {
                Err(error) if error.code.is_bad_request() => return Err(error),
                Err(error) => FailureCause::Error(Box::new(error)),
                Ok(Some(_)) if is_valid => FailureCause::Noisy,
                Ok(None) if !is_valid => FailureCause::Missing,
                Ok(Some(actual))
                    if !options.skips_snapshots && !expected.is_some_and(|it| it.is_equivalent(&actual)) =>
                {
                    FailureCause::Snapshot { expected: expected.cloned(), actual }
                }
                Ok(_) => continue,
            };
            match cause {
                FailureCause::Snapshot { actual, .. } if options.updates_snapshots => {
                    let file = match snapshots.entry(test.id.clone()) {
                        Entry::Occupied(entry) => entry.into_mut(),
                        Entry::Vacant(entry) => entry.insert(SnapshotFile::from_test(test)?),
                    };
                    file.snapshots.insert(code.clone(), actual);
                    result.updated_count += 1;
                }
                cause => result.failures.push(CaseFailure { code: code.clone(), cause }),
            }
        }
        results.push(result);
    }
    snapshots.retain(|id, _| results.iter().any(|result| result.updated_count > 0 && result.rule_id == *id));
    super::write_generated_files(&Vec::from_iter(snapshots.values().map(|file| (&*file.path, file.format_yaml()))))?;
    Ok(TestRun { results, warnings })
}

/// Returns the snapshot of the first match in `code` of the rule at `index`.
fn run_sample(rules: &RuleSet, index: usize, test: &RuleTest, code: &str) -> Result<Option<Snapshot>, Diagnostic> {
    let RuleKind::Query(config) = &rules.rules()[index].kind else {
        return Ok(rules
            .find_first_match(&mut Parser::default(), index, code)?
            .map(|matched| Snapshot::new(code, &matched)));
    };
    let names = test.language.as_ref().or(config.language.as_ref());
    let mut languages =
        parse_languages(names.map_or(&[][..], std::slice::from_ref)).map_err(|error| error.with_path(&test.path))?;
    if languages.is_empty() {
        languages.extend(
            LANGUAGES.iter().filter(|language| language.modules.resolver.is_some() && is_valid_code(language, code)),
        );
    }
    let mut snapshots = languages.into_iter().map(|language| run_query_sample(rules, index, config, (language, code)));
    snapshots.find_map(Result::transpose).transpose()
}

fn is_valid_code(language: &'static Language, code: &str) -> bool {
    let change = Change::from_diff(b"", code.as_bytes());
    find_new_syntax_errors(&mut Parser::default(), language, (b"", code.as_bytes()), &[change])
        .is_ok_and(|errors| errors.is_empty())
}

fn run_query_sample(
    rules: &RuleSet,
    index: usize,
    config: &QueryRule,
    (language, code): (&'static Language, &str),
) -> Result<Option<Snapshot>, Diagnostic> {
    let files = Files {
        paths: Vec::new(),
        input: Some(Arc::from(code.as_bytes())),
        languages: vec![language],
        ..Files::default()
    };
    let query = match CompiledQuery::new(rules, index, config, &files, true) {
        Ok(Some(query)) => query,
        // The rule is valid, but its pattern or its node kind does not exist in this language.
        Ok(None) | Err(_) => return Ok(None),
    };
    let (mut snapshot, mut error) = (None, None);
    let outcome = query.search.run(|event| {
        match event {
            Event::Found(file) => {
                snapshot = file
                    .iter()
                    .next()
                    .map(|it| Snapshot::new(code, &convert_match(&rules.rules()[index], &it).matched));
            }
            Event::Diagnostic(diagnostic) if diagnostic.is_error() => error = Some(diagnostic),
            Event::Diagnostic(_) => {}
        }
        ControlFlow::Continue(())
    });
    if let Some(error) = error.or(outcome.err()) {
        return Err(error);
    }
    if let Some((snapshot, rewrite)) = snapshot.as_mut().zip(query.rewrite) {
        let changes = rewrite.run()?.changes.map_err(|mut errors| errors.swap_remove(0))?;
        let new_bytes = changes.files().first().map_or(code.as_bytes(), |file| file.new_bytes());
        snapshot.fixed = Some(String::from_utf8_lossy(new_bytes).into_owned());
    }
    Ok(snapshot)
}
