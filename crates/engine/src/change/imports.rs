//! Adds the import changes to the edits of a document.

use ast_find_edit::Edit;
use ast_find_imports::{ChangedFile, ImportEditor};
use ast_find_project::{Document, Project};
use ast_find_source::Diagnostic;
use ast_find_syntax::Parser;

use super::notebook::locate_error;

/// Returns `edits`, which change [`Document::source`], combined with the import changes that `editor` makes for them.
/// `templates` has each template that produced edits, with its number of replacements.
pub(crate) fn edit_document_imports(
    editor: &ImportEditor,
    project: &Project,
    document: &Document,
    edits: Vec<Edit>,
    templates: &[(&str, usize)],
) -> Result<Vec<Edit>, Diagnostic> {
    let mut parser = Parser::new(project.files().cancellation.clone());
    parser.set_memory_limit(project.files().max_parse_memory);
    let (absolute_path, host, text) = (document.absolute_path(), document.language(), document.source().text());
    let file = ChangedFile { absolute_path, host, text, edits, templates };
    editor.edit_imports(file, project.packages(), &mut parser).map_err(|error| match error.span {
        Some(span) => locate_error(document, span, |line| {
            Diagnostic { message: format!("line {line}: {}", error.message), ..error }.with_lines(vec![line])
        }),
        None => error,
    })
}
