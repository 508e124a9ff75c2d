//! The interface between the editor and a language.

use ast_find_edit::Edit;
use ast_find_source::Span;
use ast_find_syntax::Node;

use crate::deletion::delete_statements;
use crate::environment::Environment;
use crate::file::{File, StatementReader};
use crate::section::Section;
use crate::statement::{Binding, Statement};

/// How the new import relates to the names that a file has without it.
#[derive(PartialEq)]
pub enum Availability {
    /// The import is required.
    Missing,
    /// The name is available already, for example through a wildcard.
    Implicit,
    /// The import is required, but an undeclared use of the name probably has the same meaning.
    Equivalent,
}

/// A request is a statement with one binding, whose spans and node are meaningless.
pub trait ImportSyntax: Sync {
    fn get_statement_reader(&self) -> StatementReader;

    /// Returns the names of the files that configure the language's formatters, in order of precedence.
    fn get_settings_file_names(&self) -> &'static [&'static str] {
        &[]
    }

    /// Returns a file that consists of the user's `statement`, which may lack optional parts.
    fn complete_statement(&self, statement: &str) -> String {
        format!("{statement}\n")
    }

    /// Returns `request` as it must be written in `file`, or `None` if it does not apply to `file`.
    fn adapt_request(&self, _file: &File, _environment: &Environment<'_>, request: &Statement) -> Option<Statement> {
        Some(request.clone())
    }

    /// Returns a value that is equal for bindings whose local names refer to the same thing.
    fn identify_target(&self, _environment: &Environment<'_>, binding: &Binding) -> (String, String) {
        (binding.module.clone(), binding.member.clone())
    }

    /// Returns whether `existing`, which has the target and the local name of `request`, makes it redundant.
    fn satisfies_request(&self, existing: &Binding, request: &Binding) -> bool {
        !existing.is_partial || request.is_partial
    }

    fn find_availability(&self, _section: &Section<'_>, _request: &Statement) -> Availability {
        Availability::Missing
    }

    /// Returns whether the identifier `node`, which is not a member, can refer to an import.
    fn can_refer_to_import(&self, _node: Node<'_>, _code: &[u8]) -> bool {
        true
    }

    /// Returns whether the identifier `node` is in a position where no variable can shadow it, as a type is.
    fn ignores_variables(&self, _node: Node<'_>, _code: &[u8]) -> bool {
        false
    }

    /// Returns whether importing `binding` would change the meaning of the identifier `node`, which has its name.
    fn would_capture(&self, _binding: &Binding, _node: Node<'_>, _code: &[u8]) -> bool {
        true
    }

    /// Returns the node whose children are the imports that apply to `node`.
    fn find_module_scope<'t>(&self, node: Node<'t>) -> Node<'t> {
        node.tree().root()
    }

    /// Returns the module whose imports are also visible in the nested module `scope`.
    fn find_inherited_scope<'t>(&self, _file: &'t File, _scope: Node<'t>) -> Option<Node<'t>> {
        None
    }

    /// Returns whether a name can be used only after its import has been executed.
    fn is_executed_in_order(&self, _statement: &Statement) -> bool {
        false
    }

    /// Returns whether `statement` is compiled whenever `node` is.
    fn is_enabled_at(&self, _file: &File, _statement: &Statement, _node: Node<'_>) -> bool {
        true
    }

    /// Returns the offsets in `uses`, which have the local name of `binding`, that depend on `binding`.
    fn select_own_uses(&self, _file: &File, _binding: &Binding, uses: Vec<u32>) -> Vec<u32> {
        uses
    }

    /// Returns whether a binding is needed although no identifier refers to it.
    fn has_implicit_use(&self, _context: &UnusedBinding<'_>) -> bool {
        false
    }

    /// Returns the other file that declares `name` in the scope of the imports.
    fn find_external_declaration(&self, _section: &Section<'_>, _name: &str) -> Option<std::path::PathBuf> {
        None
    }

    /// Returns the edits that add `request`. They may also remove obsolete bindings.
    fn add_import(&self, section: &Section<'_>, request: &Statement) -> Vec<Edit>;

    /// Returns the edits that remove the obsolete bindings of `statement`, which has other bindings too.
    fn remove_bindings(&self, _file: &File, _environment: &Environment<'_>, _statement: &Statement) -> Vec<Edit> {
        Vec::new()
    }

    /// Returns the edits that remove each statement whose bindings are all obsolete.
    fn remove_statements(&self, file: &File) -> Vec<Edit> {
        delete_statements(file, &collect_obsolete_spans(file))
    }

    /// Returns edits that restore the formatter's layout around `edited`, the spans that import edits have produced.
    fn restore_layout(&self, _file: &File, _environment: &Environment<'_>, _edited: &[Span]) -> Vec<Edit> {
        Vec::new()
    }
}

/// A binding that had uses before a change, and has none after it.
pub struct UnusedBinding<'a> {
    pub file: &'a File,
    pub environment: &'a Environment<'a>,
    pub statement: &'a Statement,
    pub binding: &'a Binding,
    pub old_file: &'a File,
    /// The offsets of the uses in `old_file`.
    pub old_uses: &'a [u32],
}

pub fn collect_obsolete_spans(file: &File) -> Vec<Span> {
    file.statements.iter().filter(|statement| statement.is_obsolete()).map(|statement| statement.span).collect()
}

/// Returns whether one of `edited`, the spans that edits have produced, is in `statement`.
pub fn is_edited(statement: &Statement, edited: &[Span]) -> bool {
    edited.iter().any(|edit| edit.start < statement.span.end && statement.span.start < edit.end)
}
