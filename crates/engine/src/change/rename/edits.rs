//! Converts the selected occurrences to edits. A shorthand such as `{ name }` is expanded if only its key or its
//! variable is renamed, and restored if a rename makes both names equal.

use ast_find_edit::Edit;
use ast_find_resolve::Site;
use ast_find_resolve::naming::NameToken;
use ast_find_source::{Diagnostic, Span};

use super::Analysis;
use super::sources::{SourceFile, Sources};
use crate::change::FileChange;
use crate::change::embedded::fit_edits_to_host;
use crate::change::notebook::{locate_error, splice_document};

/// The occurrences to rename in one file.
pub(super) struct FilePlan<'a> {
    pub source: &'a SourceFile,
    /// The old name, then the new name.
    names: [&'a str; 2],
    /// In source order.
    pub renames: Vec<TokenRename<'a>>,
}

/// At least one of the flags is set. They differ only for a shorthand.
pub(super) struct TokenRename<'a> {
    pub token: &'a NameToken,
    pub renames_key: bool,
    pub renames_variable: bool,
}

pub(super) fn plan_edits<'a>(sources: &'a Sources, analysis: &Analysis<'_>, names: [&'a str; 2]) -> Vec<FilePlan<'a>> {
    let plan_file = |source: &'a SourceFile| {
        let plan_token = |token: &'a NameToken| {
            let find_state = |is_member| {
                let component =
                    analysis.graph.find_component(Site { file: source.file, offset: token.offset, is_member });
                component.map(|component| analysis.selection.contains(&component))
            };
            let (key, variable) = (find_state(true), find_state(false));
            let (renames_key, renames_variable) = (key.or(variable)?, variable.or(key)?);
            // Markup can spell a name differently.
            let is_name = source.document.source().text()[token.offset as usize..].starts_with(names[0].as_bytes());
            (is_name && (renames_key || renames_variable)).then_some(TokenRename {
                token,
                renames_key,
                renames_variable,
            })
        };
        FilePlan { source, names, renames: source.tokens[0].iter().filter_map(plan_token).collect() }
    };
    sources.files.iter().map(plan_file).filter(|plan| !plan.renames.is_empty()).collect()
}

impl FilePlan<'_> {
    /// Returns the edit for `rename`, which restores no shorthand.
    pub fn build_edit(&self, &TokenRename { token, renames_key, renames_variable }: &TokenRename<'_>) -> Edit {
        let (text, end) = (self.source.document.source().text(), token.offset + self.names[0].len() as u32);
        let [key, variable] = [renames_key, renames_variable].map(|is_renamed| self.names[usize::from(is_renamed)]);
        if key == variable {
            return Edit { span: Span::new(token.offset, end), text: key.into() };
        }
        let modifiers = Span::new(token.pattern_start, token.offset).slice(text);
        let text = [key.as_bytes(), b": ", modifiers, variable.as_bytes()].concat();
        Edit { span: Span::new(token.pattern_start, end), text }
    }

    /// Returns the edit for `rename` if it makes the key and the value of a pair equal.
    fn restore_shorthand(&self, rename: &TokenRename<'_>) -> Option<Edit> {
        let (text, (key, value)) = (self.source.document.source().text(), rename.token.pair?);
        let other = if key.start == rename.token.offset { value } else { key };
        let modifiers = Span::new(key.end + 2, value.start).slice(text);
        (other.slice(text) == self.names[1].as_bytes())
            .then(|| Edit { span: key.cover(value), text: [modifiers, self.names[1].as_bytes()].concat() })
    }

    pub fn build_change(&self) -> Result<FileChange, Diagnostic> {
        let (document, code) = (&self.source.document, self.source.get_code());
        let (path, original) = (document.path(), document.bytes().unwrap_or_default());
        let edits = self.renames.iter().map(|it| self.restore_shorthand(it).unwrap_or_else(|| self.build_edit(it)));
        let (in_code, in_markup): (Vec<_>, Vec<_>) = edits.partition(|edit| code.layout.is_user_code(edit.span));
        let in_code = fit_edits_to_host(document, code.language, in_code).map_err(|errors| {
            locate_error(document, errors[0].span, |line| errors[0].to_diagnostic(line)).with_path(path)
        })?;
        let spliced = splice_document(document, original, [in_code, in_markup].concat());
        Ok(FileChange {
            path: path.to_owned(),
            replacements: self.renames.len(),
            placements: Vec::new(),
            target: path.to_owned(),
            original: Some(original.to_vec()),
            spliced: spliced.map_err(|error| error.with_path(path))?,
        })
    }
}
