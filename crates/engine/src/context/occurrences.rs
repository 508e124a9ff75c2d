//! Collects the definitions and calls of one file, for comparison with a callee by name.

use std::path::{Path, PathBuf};

use ast_find_grammars::Language;
use ast_find_packages::Origin;
use ast_find_query::{Field, Kind};
use ast_find_semantic::Resolution;
use ast_find_source::Span;
use itertools::Itertools;

use super::{Caller, Evidence, strip_dot_prefix};
use crate::search::{FileMatches, Match};

/// A definition of, or a call to, one of the searched names.
pub(super) enum Occurrence {
    Def { qualified_path: Vec<String> },
    Call { file: PathBuf, span: Span, caller: Caller, binding: CallBinding },
}

pub(super) enum CallBinding {
    Imported {
        target: Vec<String>,
        is_external: bool,
        has_receiver: bool,
    },
    /// An unqualified name declared in the calling file.
    Declared,
    Unqualified,
    Receiver,
}

fn normalize_segments<'a>(segments: impl Iterator<Item = &'a str>) -> impl Iterator<Item = String> {
    segments.filter(|segment| !segment.is_empty()).dedup().map(|segment| segment.replace('-', "_"))
}

pub(super) fn build_qualified_path(file: &Path, scope: &str, name: &str) -> Vec<String> {
    let module = file.with_extension("");
    let segments = module.iter().filter_map(|segment| segment.to_str()).chain(scope.split('.'));
    normalize_segments(segments).chain([name.to_owned()]).collect()
}

/// Returns the occurrences in `file`, each paired with its name.
pub(super) fn collect_occurrences(file: &FileMatches<'_>) -> Vec<(String, (&'static Language, Occurrence))> {
    let absolute_path = file.document().absolute_path();
    let to_occurrence = |(matched, is_test): (Match<'_, '_>, bool)| {
        if matched.kind() == Kind::Def {
            let name = matched.compute_field(Field::Name)?.into_owned();
            let qualified_path = build_qualified_path(absolute_path, &matched.format_scope(), &name);
            return Some((name, (matched.language(), Occurrence::Def { qualified_path })));
        }
        let (name, binding) = classify_call(&matched, absolute_path)?;
        let caller = Caller {
            path: strip_dot_prefix(file.path()),
            line: matched.find_name_line(),
            scope: matched.format_scope(),
            is_test,
            evidence: Evidence::NameOnly,
            is_reference: false,
        };
        let call = Occurrence::Call { file: absolute_path.to_owned(), span: matched.span(), caller, binding };
        Some((name, (matched.language(), call)))
    };
    file.iter().zip(file.classify_test_code()).filter_map(to_occurrence).collect()
}

/// Returns the name that `call` resolves to, and how the name is bound.
fn classify_call(call: &Match<'_, '_>, file: &Path) -> Option<(String, CallBinding)> {
    let (callee, resolved) =
        (call.compute_field(Field::Callee)?.into_owned(), call.context.resolve_target(call.matched_node));
    let Some((target, module)) =
        resolved.as_ref().and_then(|resolved| Some((&resolved.target, resolved.module.as_ref()?)))
    else {
        let is_declared = call
            .context
            .get_path_root(call.matched_node)
            .is_some_and(|(root, _)| root.resolution == Resolution::Unknown);
        let binding = match call.compute_field(Field::Object) {
            Some(_) => CallBinding::Receiver,
            None if is_declared => CallBinding::Declared,
            None => CallBinding::Unqualified,
        };
        return Some((callee, binding));
    };
    let is_external = call
        .context
        .resolve_provenance(module)
        .is_some_and(|provenance| matches!(provenance.origin, Origin::Stdlib | Origin::External));
    let (directory, rest) = split_relative_target(file, target);
    let mut segments: Vec<&str> =
        directory.iter().filter_map(|segment| segment.to_str()).chain(rest.split(['.', '/', ':', '\\'])).collect();
    let name = segments.pop()?.to_owned();
    let target = normalize_segments(segments.into_iter()).chain([name.clone()]).collect();
    Some((
        name,
        CallBinding::Imported { target, is_external, has_receiver: call.compute_field(Field::Object).is_some() },
    ))
}

/// Splits a relative `target`, such as `../a` or `..a`, into its base directory and the remaining text.
fn split_relative_target<'a>(file: &'a Path, target: &'a str) -> (&'a Path, &'a str) {
    let rest = target.trim_start_matches(['.', '/']);
    let dots = &target[..target.len() - rest.len()];
    let levels = if dots.contains('/') { 1 + dots.matches("..").count() } else { dots.len() };
    (file.ancestors().nth(levels).filter(|_| levels > 0).unwrap_or(Path::new("")), rest)
}
