//! Finds the declarations that the `symbol` of a rename names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ast_find_project::Project;
use ast_find_query::Value;
use ast_find_resolve::{Candidate, NameGraph, Resolver, Site};
use ast_find_source::{Code, Diagnostic};
use itertools::Itertools;

use super::sources::Sources;

const MAX_LISTED_CANDIDATES: usize = 20;

pub(super) struct Subject {
    /// The declared name.
    pub name: String,
    text: String,
    /// The canonical path and the line, if `text` is `PATH:LINE`.
    location: Option<(PathBuf, u32)>,
}

/// Retains the candidates with the lowest value of `rank`.
fn retain_best<T, K: Ord>(candidates: &mut Vec<T>, rank: impl Fn(&T) -> K) {
    let best_rank = candidates.iter().map(&rank).min();
    candidates.retain(|candidate| Some(rank(candidate)) == best_rank);
}

fn format_list(items: impl Iterator<Item = String>) -> String {
    items.unique().take(MAX_LISTED_CANDIDATES).join(", ")
}

/// Splits `PATH:LINE`. Returns `None` for a symbol.
pub(super) fn parse_location(text: &str) -> Option<(&Path, u32)> {
    let (path, line) = text.rsplit_once(':')?;
    Some((Path::new(path), line.parse().ok()?))
}

impl Subject {
    /// Reads the file if `text` is `PATH:LINE`.
    pub fn parse(text: &str, project: &Arc<Project>) -> Result<Subject, Diagnostic> {
        let Some((path, line)) = parse_location(text) else {
            let segment = text.rsplit(['.', ':', '/']).next().unwrap_or(text);
            // `#` follows a file name, and is also part of a private or a raw identifier.
            let is_file_name = !segment.starts_with('#') && !segment.starts_with("r#");
            let name = match segment.split_once('#') {
                Some((_, name)) if is_file_name => name,
                _ => segment,
            };
            if name.is_empty() {
                return Err(Diagnostic::error(Code::BadUsage, format!("{text:?} is neither a symbol nor PATH:LINE")));
            }
            return Ok(Subject { name: name.to_owned(), text: text.to_owned(), location: None });
        };
        let absolute_path = path.canonicalize().map_err(|error| Diagnostic::from_read_error(&error, path))?;
        let resolver = Resolver::new(project.clone());
        let file = resolver.load_file(&absolute_path).ok_or_else(|| {
            Diagnostic::error(Code::NoResolution, "the file has no code in a language with resolution").with_path(path)
        })?;
        let mut candidates = resolver.collect_candidates(file, |_, declared_line| declared_line == line);
        retain_best(&mut candidates, |candidate| candidate.rank);
        match candidates.iter().map(|candidate| &candidate.name).all_equal_value() {
            Ok(name) => {
                Ok(Subject { name: name.clone(), text: text.to_owned(), location: Some((absolute_path, line)) })
            }
            Err(_) if candidates.is_empty() => {
                Err(Diagnostic::error(Code::NotFound, format!("line {line} declares no name")).with_path(path))
            }
            Err(_) => Err(Diagnostic::error(Code::AmbiguousSymbol, format!("line {line} declares several names"))
                .with_path(path)
                .with_help(format!(
                    "use one of {}",
                    format_list(
                        candidates
                            .iter()
                            .map(|it| resolver.format_candidate_symbol(it).unwrap_or_else(|| it.name.clone()))
                    )
                ))),
        }
    }

    /// Returns at least one site.
    pub fn select_declarations(
        &self,
        resolver: &Resolver,
        sources: &Sources,
        graph: &NameGraph<'_>,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Vec<Site>, Diagnostic> {
        let collect_in = |file, line: Option<u32>| {
            resolver
                .collect_candidates(file, |name, declared| name == self.name && line.is_none_or(|it| it == declared))
        };
        if let Some((path, line)) = &self.location {
            let file = resolver.load_file(path).filter(|&file| sources.find(file).is_some()).ok_or_else(|| {
                Diagnostic::error(Code::UnselectedFile, "the file of the declaration is not selected").with_path(path)
            })?;
            let mut candidates = collect_in(file, Some(*line));
            retain_best(&mut candidates, |candidate| candidate.rank);
            let sites = candidates.into_iter().map(|candidate| candidate.site).collect_vec();
            return if sites.is_empty() { Err(self.build_not_found_error("")) } else { Ok(sites) };
        }
        let value = Value::from_exact(&self.text);
        let all = sources.files.iter().flat_map(|source| collect_in(source.file, None));
        let (mut matches, others): (Vec<_>, Vec<_>) = all
            .filter_map(|candidate| Some((resolver.format_candidate_symbol(&candidate)?, candidate)))
            .partition(|(symbol, _)| value.matches_symbol(symbol));
        retain_best(&mut matches, |(symbol, it)| {
            let is_selected = sources.find(it.site.file).is_some_and(|source| source.is_selected);
            (*symbol != self.text, !is_selected, it.rank > 1)
        });
        let Some((best_symbol, best)) = matches.iter().min_by_key(|(_, it)| it.rank) else {
            return Err(self.build_not_found_error(&format_list(others.into_iter().map(|(symbol, _)| symbol))));
        };
        let is_connected = |it: &Candidate| graph.find_component(it.site) == graph.find_component(best.site);
        let format_location = |it: &Candidate| {
            let path = sources.find(it.site.file).map_or(Path::new(""), |source| source.document.path());
            format!("{}:{}", path.display(), it.line)
        };
        if matches
            .iter()
            .any(|(symbol, it)| (symbol != best_symbol || it.site.file != best.site.file) && !is_connected(it))
        {
            let list = format_list(matches.iter().map(|(symbol, it)| format!("{symbol} ({})", format_location(it))));
            let message = format!("`{}` matches {} declarations: {list}", self.text, matches.len());
            return Err(
                Diagnostic::error(Code::AmbiguousSymbol, message).with_help("use a longer suffix, or PATH:LINE")
            );
        }
        for (_, other) in matches.iter().filter(|(_, it)| it.rank != best.rank && !is_connected(it)) {
            let message = format!("the variable at {} has the same symbol, and keeps its name", format_location(other));
            warnings.push(Diagnostic::warning(Code::Hint, message).with_help("to rename it, use that PATH:LINE"));
        }
        Ok(matches.iter().filter(|(_, it)| it.rank == best.rank).map(|(_, it)| it.site).collect())
    }

    /// `suggestions` lists the symbols with the same last segment.
    fn build_not_found_error(&self, suggestions: &str) -> Diagnostic {
        let error = Diagnostic::error(Code::NotFound, format!("the project declares no symbol `{}`", self.text));
        error.with_help(match suggestions {
            "" => "a module, a package and a name from a dependency cannot be renamed".to_owned(),
            _ => format!("did you mean {suggestions}?"),
        })
    }
}
