//! Finds the callers of a definition where names are not resolved, using only names and imports.
//!
//! Each definition has a qualified path: its file path followed by its enclosing scopes and its name. An import target
//! is a suffix of a qualified path, so a call is attributed to the definitions that share the longest suffix with its
//! target.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use ast_find_grammars::{LANGUAGES, Language};
use ast_find_project::{Event, Files, Project};
use ast_find_query::{Field, Kind, Plan, Predicate, Query, Value};
use ast_find_semantic::CallForm;
use ast_find_source::{Code, Diagnostic};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Caller;
use super::callee::Callee;
use super::occurrences::{CallBinding, Occurrence, build_qualified_path, collect_occurrences};
use crate::search::{CompiledPlan, Search};

/// Batch size that keeps the generated regexes below the regex size limit.
const NAMES_PER_SEARCH: usize = 128;
const MAX_NAME_BYTES: usize = 150;

fn compute_common_suffix_len(target: &[String], qualified_path: &[String]) -> usize {
    target.iter().rev().zip(qualified_path.iter().rev()).take_while(|(a, b)| a == b).count()
}

fn is_matched_by_name(callee: &Callee, language: &Language) -> bool {
    callee.language.can_import(language) && !callee.is_resolvable_from(language)
}

/// Returns the callers of each of `callees` in `files`, the most certain first.
pub(super) fn find_callers(
    callees: &[&Callee],
    files: &Files,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Vec<Vec<Caller>>, Diagnostic> {
    let is_searched = |language: &&Language| callees.iter().any(|callee| is_matched_by_name(callee, language));
    let languages: Vec<_> = LANGUAGES.iter().copied().filter(is_searched).collect();
    let searched = callees.iter().filter(|callee| languages.iter().any(|it| is_matched_by_name(callee, it)));
    let names: Vec<&str> =
        searched.map(|callee| &*callee.name).filter(|name| name.len() <= MAX_NAME_BYTES).sorted().dedup().collect();
    let project = Arc::new(Project::new(Files { languages, ..files.clone() }));
    let mut occurrences: FxHashMap<String, Vec<(&Language, Occurrence)>> = FxHashMap::default();
    for names in names.chunks(NAMES_PER_SEARCH) {
        let compiled = CompiledPlan::new(build_callers_plan(names)?, &[])?;
        Search::from_compiled_plan(Arc::new(compiled), project.clone()).run_with(
            |file, emitter| _ = emitter.emit(collect_occurrences(&file), 256 * file.len()),
            |event| {
                match event {
                    Event::Found(file_occurrences) => file_occurrences
                        .into_iter()
                        .filter(|(name, _)| names.contains(&name.as_str()))
                        .for_each(|(name, occurrence)| occurrences.entry(name).or_default().push(occurrence)),
                    Event::Diagnostic(diagnostic) if diagnostic.is_error() => diagnostics.push(diagnostic),
                    Event::Diagnostic(_) => {}
                }
                ControlFlow::Continue(())
            },
        )?;
    }
    let select = |callee: &&Callee| select_callers(callee, occurrences.get(&callee.name).map_or(&[], Vec::as_slice));
    Ok(callees.iter().map(select).collect())
}

/// Builds the plan that selects the definitions of, and the calls to, each of `names`.
fn build_callers_plan(names: &[&str]) -> Result<Plan, Diagnostic> {
    let match_regex = |field: Field, regex: String| {
        let value = Value::from_regex(&regex, "").map_err(|message| Diagnostic::error(Code::InternalError, message))?;
        Ok::<_, Diagnostic>(Predicate { field, negated: false, value })
    };
    let names = names.iter().map(|name| regex::escape(name)).join("|");
    let name = match_regex(Field::Name, format!("^({names})$"))?;
    let target = match_regex(Field::Target, format!(r"(?-u:\b)({names})$"))?;
    let is_not_method =
        Predicate { field: Field::Form, negated: true, value: Value::from_exact(CallForm::Method.name()) };
    Ok(Plan::from_query(Query::Or(vec![
        Query::Select(Kind::Call, vec![Predicate { field: Field::Callee, ..name.clone() }]),
        Query::Select(Kind::Def, vec![name]),
        Query::Select(Kind::Call, vec![is_not_method, target]),
    ])))
}

fn select_callers(callee: &Callee, occurrences: &[(&Language, Occurrence)]) -> Vec<Caller> {
    let related_occurrences = || {
        let related = occurrences.iter().filter(|(language, _)| is_matched_by_name(callee, language));
        related.map(|(_, occurrence)| occurrence)
    };
    let candidate_paths = related_occurrences().filter_map(|occurrence| {
        if let Occurrence::Def { qualified_path } = occurrence { Some(&qualified_path[..]) } else { None }
    });
    let candidate_paths: Vec<_> = candidate_paths.collect();
    let qualified_path = build_qualified_path(&callee.file, &callee.scope, &callee.name);
    // Ranks the uncertainty that a call in `file` refers to `callee`. `None` means that it refers to another definition.
    let rank_call = |file: &Path, binding: &CallBinding| match binding {
        CallBinding::Imported { target, is_external, has_receiver } => {
            let suffix_len = compute_common_suffix_len(target, &qualified_path);
            let has_better_candidate =
                candidate_paths.iter().any(|candidate| compute_common_suffix_len(target, candidate) > suffix_len);
            let is_plausible = !is_external && (*has_receiver || !callee.is_method);
            (!has_better_candidate && (suffix_len > 1 || is_plausible)).then_some(u8::from(suffix_len <= 1))
        }
        CallBinding::Declared => (file == callee.file).then_some(0),
        CallBinding::Unqualified => Some(u8::from(file.parent() != callee.file.parent())),
        CallBinding::Receiver if callee.is_method => Some(u8::from(file != callee.file)),
        CallBinding::Receiver => Some(2),
    };
    let calls = related_occurrences().filter_map(|occurrence| {
        let Occurrence::Call { file, span, caller, binding } = occurrence else { return None };
        if callee.contains(file, *span) { None } else { Some((rank_call(file, binding)?, caller)) }
    });
    calls.sorted_by_key(|(rank, _)| *rank).map(|(_, caller)| caller.clone()).collect()
}
