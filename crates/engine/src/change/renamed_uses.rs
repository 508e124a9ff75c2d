//! Detects a rewrite that renames the uses of a name, but not its declaration, which is not a `ref`.

use std::path::Path;

use ast_find_project::Project;
use ast_find_query::Kind;
use ast_find_rewrite::{Reason, Rewriter};
use ast_find_semantic::{Facts, Resolution};
use bstr::ByteSlice;

use super::ImportEditor;
use crate::search::Match;

/// Returns an error if `matched` is a use that would get a new name, which nothing declares beside its old name.
pub(super) fn find_renamed_use(
    matched: &Match<'_, '_>,
    rewriter: &Rewriter,
    project: &Project,
    imports: Option<&ImportEditor>,
) -> Option<Reason> {
    let (facts, text) = (&matched.context.parsed_source.facts, matched.context.file.source().text());
    let name = matched.span().slice(text);
    if matched.kind() != Kind::Ref || !rewriter.is_identifier() || rewriter.is_exactly(name) {
        return None;
    }
    let new_name = rewriter.code().replace("$MATCH", &name.to_str_lossy()).replace("$NAME", &name.to_str_lossy());
    let reference = &facts.refs[matched.matched_node.index as usize];
    let is_bare = reference.root.span == reference.span;
    let is_definition = facts.defs.iter().any(|def| !def.form.is_data() && def.name.slice(text) == name);
    let is_variable =
        is_bare && !is_definition && is_declared_as_variable(facts, reference.root.resolution, name, text);
    let lacks_new_definition = || {
        if declares_name(facts, text, &new_name) || imports.is_some_and(|editor| editor.mentions_name(&new_name)) {
            return false;
        }
        match matched.context.format_definition(matched.matched_node) {
            Some(location) => location.rsplit_once(':').is_some_and(|(path, _)| {
                !is_declared_in_module(
                    project,
                    Path::new(path),
                    matched.language().modules.module_is_directory,
                    &new_name,
                )
            }),
            None => is_bare && is_definition && matched.language().modules.resolver.is_none(),
        }
    };
    (is_variable || lacks_new_definition()).then(|| Reason::RenamesOnlyUse(name.to_str_lossy().into_owned()))
}

/// Returns whether `name` has a declaration that is not a `ref`: a local, or the target of `name = require(...)`.
fn is_declared_as_variable(facts: &Facts, resolution: Resolution, name: &[u8], text: &[u8]) -> bool {
    let Resolution::Imported { import, .. } = resolution else { return resolution == Resolution::Unknown };
    let before_import = text[..facts.imports[import as usize].span.start as usize].trim_ascii_end();
    before_import.strip_suffix(b"=").is_some_and(|target| target.trim_ascii_end().ends_with(name))
}

fn declares_name(facts: &Facts, text: &[u8], name: &str) -> bool {
    facts.defs.iter().any(|def| def.name.slice(text) == name.as_bytes())
        || facts.imports.iter().flat_map(|import| &import.names).any(|imported| imported.local == name)
}

/// Returns whether the file at `path` declares `name`, or with `module_is_directory`, whether a file beside it does.
fn is_declared_in_module(project: &Project, path: &Path, module_is_directory: bool, name: &str) -> bool {
    let is_declared_in = |path: &Path| {
        project.facts(project.intern_file(path)).is_ok_and(|document| {
            let text = document.source().text();
            document.parsed_sources().iter().any(|source| declares_name(&source.facts, text, name))
        })
    };
    let mut siblings = module_is_directory
        .then(|| Path::new(".").join(path).with_file_name("").read_dir())
        .into_iter()
        .flatten()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    is_declared_in(path) || siblings.any(|sibling| sibling.extension() == path.extension() && is_declared_in(&sibling))
}
