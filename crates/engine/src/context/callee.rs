//! A definition whose callers are requested.

use std::path::{Path, PathBuf};

use ast_find_grammars::Language;
use ast_find_project::Document;
use ast_find_semantic::{Def, DefForm, Facts};
use ast_find_source::Span;

use crate::scope::format_scope_name;

pub(super) struct Callee {
    /// The name by which code calls the definition. For a constructor, this is the name of its class.
    pub name: String,
    /// The definitions that enclose the one with `name`.
    pub scope: String,
    /// Absolute.
    pub file: PathBuf,
    pub span: Span,
    /// The start offset of the definition's own name.
    pub name_offset: u32,
    pub language: &'static Language,
    /// `false` for a constructor.
    pub is_method: bool,
    /// Whether a use that is not a call counts, as it does for a function and not for a type or a variable.
    pub is_function: bool,
}

impl Callee {
    /// Returns `None` if `def` cannot be called.
    pub fn from_definition(file: &Document, language: &'static Language, facts: &Facts, def: &Def) -> Option<Callee> {
        let source = file.source();
        let own_name = source.slice_lossy(def.name);
        let has_constructor_name = def.form == DefForm::Method && language.names.constructor_name == Some(&own_name);
        let is_constructed = |class: &&Def| {
            class.form.has_methods() && (has_constructor_name || source.slice_lossy(class.name) == own_name)
        };
        let named_def = facts.iter_enclosing_defs(def.parent).next().filter(is_constructed).unwrap_or(def);
        (def.form != DefForm::Impl).then(|| Callee {
            name: source.slice_lossy(named_def.name).into_owned(),
            scope: format_scope_name(facts, source, named_def.parent, named_def.owner),
            file: file.absolute_path().to_owned(),
            span: def.span,
            name_offset: def.name.start,
            language,
            is_method: named_def.form == DefForm::Method,
            is_function: matches!(named_def.form, DefForm::Function | DefForm::Method),
        })
    }

    /// Returns whether `span` of the absolute `file` is inside the definition, so that a call there is recursive.
    pub fn contains(&self, file: &Path, span: Span) -> bool {
        self.span.contains(span) && self.file == file
    }

    /// Returns whether name resolution finds the callers that are written in `language`.
    pub fn is_resolvable_from(&self, language: &Language) -> bool {
        self.language.modules.resolver.is_some() && self.language.modules.resolver == language.modules.resolver
    }
}
