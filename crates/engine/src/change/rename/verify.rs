//! Detects conflicts: resolves the new name again with the edits applied, and requires that the occurrences are connected
//! exactly as before. A capture, a duplicate declaration and an accidental override each join two components.

use std::sync::Arc;

use ast_find_project::Project;
use ast_find_resolve::naming::{NameToken, TokenRole};
use ast_find_resolve::{ComponentId, FileIndex, NameGraph, Resolver, Site};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Analysis;
use super::edits::FilePlan;
use super::sources::{NamePlan, SourceFile, Sources};
use crate::change::notebook::splice_document;

/// An occurrence of the new name in the edited text.
struct MovedToken {
    token: NameToken,
    /// The offset in the original text.
    old_offset: u32,
    is_renamed: bool,
}

/// Returns the properties of `name` by which a language can decide what it declares or who can see it.
fn classify_spelling(name: &str) -> [bool; 3] {
    [name.starts_with(char::is_uppercase), name.starts_with(char::is_lowercase), name.starts_with("__")]
}

/// Returns the occurrences of the new name in `source` after `plan` is applied.
fn move_tokens(source: &SourceFile, plan: Option<&FilePlan<'_>>, new_name_len: usize) -> Vec<MovedToken> {
    let (mut moved, mut shift, mut existing) = (Vec::new(), 0_i64, source.tokens[1].iter().peekable());
    let move_token = |token: &NameToken, offset: i64, is_renamed| MovedToken {
        token: NameToken { offset: offset as u32, ..token.clone() },
        old_offset: token.offset,
        is_renamed,
    };
    for (plan, rename) in plan.into_iter().flat_map(|plan| plan.renames.iter().map(move |rename| (plan, rename))) {
        while let Some(token) = existing.next_if(|token| token.offset < rename.token.offset) {
            moved.push(move_token(token, i64::from(token.offset) + shift, false));
        }
        let edit = plan.build_edit(rename);
        let name_start = if rename.renames_key { 0 } else { edit.text.len() - new_name_len };
        moved.push(move_token(rename.token, i64::from(edit.span.start) + shift + name_start as i64, true));
        shift += edit.text.len() as i64 - edit.span.len() as i64;
    }
    moved.extend(existing.map(|token| move_token(token, i64::from(token.offset) + shift, false)));
    moved
}

/// Returns the sites, in terms of `resolver`, whose meaning the edits in `plans` would change.
pub(super) fn find_conflicts(
    project: &Arc<Project>,
    resolver: &Resolver,
    name_plan: &Arc<NamePlan>,
    sources: &Sources,
    analysis: &Analysis<'_>,
    plans: &[FilePlan<'_>],
) -> Vec<Site> {
    let [old_name, new_name] = &name_plan.names;
    let is_in_code = |source: &SourceFile| source.tokens[1].iter().any(|token| token.role != TokenRole::Unrelated);
    if !sources.files.iter().any(is_in_code) && classify_spelling(old_name) == classify_spelling(new_name) {
        return Vec::new();
    }
    let edited_resolver = Resolver::with_plan(project.clone(), name_plan.clone());
    for plan in plans {
        let (document, edits) = (&plan.source.document, plan.renames.iter().map(|it| plan.build_edit(it)).collect());
        // `FilePlan::build_change` reports the same error.
        let Ok(spliced) = splice_document(document, document.bytes().unwrap_or_default(), edits) else {
            return Vec::new();
        };
        edited_resolver.override_file(document.absolute_path(), spliced.into_bytes(), document.language());
    }
    let load_edited = |file: FileIndex| edited_resolver.load_file(resolver.get_path(file));
    let plans: FxHashMap<_, _> = plans.iter().map(|plan| (plan.source.file, plan)).collect();
    let (mut old_links, mut edited_links, mut files) = (Vec::new(), Vec::new(), Vec::new());
    for source in &sources.files {
        let moved = move_tokens(source, plans.get(&source.file).copied(), new_name.len());
        let Some(edited_file) = (!moved.is_empty()).then(|| load_edited(source.file)).flatten() else { continue };
        let move_callee = |token: &NameToken| match (&token.role, plans.get(&source.file)) {
            (&TokenRole::Argument(Some(offset)), Some(plan)) => {
                let edits = plan.renames.iter().map(|it| plan.build_edit(it)).take_while(|it| it.span.end <= offset);
                let offset = edits.fold(offset, |offset, it| offset + it.text.len() as u32 - it.span.len() as u32);
                NameToken { role: TokenRole::Argument(Some(offset)), ..token.clone() }
            }
            _ => token.clone(),
        };
        let tokens = moved.iter().map(|it| move_callee(&it.token)).collect();
        old_links.push(resolver.collect_links(source.file, new_name, source.tokens[1].clone(), b""));
        edited_links.push(edited_resolver.collect_links(edited_file, new_name, tokens, b""));
        files.push((source.file, edited_file, moved));
    }
    let mut existing_graph = NameGraph::new(resolver, new_name, old_links);
    let mut edited_graph = NameGraph::new(&edited_resolver, new_name, edited_links);
    if analysis.graph.has_member(&analysis.selection) {
        let type_files: Vec<_> = sources.files.iter().map(|it| it.file).chain(analysis.type_files.clone()).collect();
        existing_graph.link_types(&type_files);
        edited_graph.link_types(&type_files.into_iter().filter_map(load_edited).collect::<Vec<_>>());
    }
    let mut moves = Vec::new();
    for (file, edited_file, moved) in files {
        for (MovedToken { token, old_offset, is_renamed }, is_member) in
            moved.iter().flat_map(|it| [(it, true), (it, false)])
        {
            let site = Site { file, offset: *old_offset, is_member };
            let before = match is_renamed {
                true => analysis.graph.find_component(site).filter(|it| analysis.selection.contains(it)),
                false => existing_graph.find_component(site),
            };
            let after = edited_graph.find_component(Site { file: edited_file, offset: token.offset, is_member });
            moves.extend(before.map(|before| SiteMove { site, is_renamed: *is_renamed, before, after }));
        }
    }
    compare_components(&moves)
}

/// The component of a site before and after the edits.
struct SiteMove {
    site: Site,
    is_renamed: bool,
    before: ComponentId,
    after: Option<ComponentId>,
}

/// Returns the existing sites that join a renamed one, or else the sites that leave their component.
fn compare_components(moves: &[SiteMove]) -> Vec<Site> {
    let renamed: FxHashSet<_> = moves.iter().filter(|it| it.is_renamed).filter_map(|it| it.after).collect();
    let has_joined = |it: &&SiteMove| !it.is_renamed && it.after.is_some_and(|after| renamed.contains(&after));
    let joined: Vec<_> = moves.iter().filter(has_joined).map(|it| it.site).collect();
    let mut destinations = FxHashMap::default();
    let has_left = |it: &&SiteMove| *destinations.entry((it.is_renamed, it.before)).or_insert(it.after) != it.after;
    if joined.is_empty() { moves.iter().filter(has_left).map(|it| it.site).collect() } else { joined }
}
