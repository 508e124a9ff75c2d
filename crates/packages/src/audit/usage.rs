//! What one file contributes to the audit and to the module graph. Depends only on the file's name and content.

use std::path::PathBuf;

use ast_find_grammars::{Ecosystem, LANGUAGES, Language};
use serde::{Deserialize, Serialize};

use super::words::Words;
use crate::cargo::audit::crate_usage::CrateUsage;

/// A file of the audited directory tree.
pub struct AuditFile {
    /// The absolute path.
    pub path: PathBuf,
    /// Whether the user selected the file. Another file can show that a package is used, but causes no finding.
    pub is_selected: bool,
    /// Empty if the file was not read.
    pub usage: FileUsage,
}

#[derive(Default, Serialize, Deserialize)]
pub struct FileUsage {
    /// The index of the language of `imports`.
    pub(crate) language_index: Option<u8>,
    pub imports: Vec<ImportUse>,
    /// The lines of the imports whose module is computed at run time.
    pub computed_import_lines: Vec<u32>,
    /// The message for the first syntax error that may hide an import.
    pub syntax_error: Option<String>,
    /// Whether the file is outside the build, or has dependencies of its own, so that no manifest must provide for it.
    pub(crate) is_standalone: bool,
    pub(crate) words: Words,
    /// The module names that a bundler's configuration or an import map defines.
    pub(crate) aliases: Vec<String>,
    /// The names in `declare module "name"`, and those that a bundler is told to leave external.
    pub(crate) ambient_modules: Vec<String>,
    pub(crate) crate_usage: Option<Box<CrateUsage>>,
}

#[derive(Serialize, Deserialize)]
pub struct ImportUse {
    /// The specifier as written.
    pub module: String,
    /// The imported members, in a language where a member can be a module.
    pub names: Vec<String>,
    /// The modules within the file that contain the import, outermost first.
    pub enclosing_modules: Vec<String>,
    pub line: u32,
    pub kind: ImportKind,
    pub is_type_only: bool,
    /// Whether the code handles the absence of the module.
    pub(crate) is_optional: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum ImportKind {
    /// The language's import syntax, `require`, or a type in a documentation comment.
    Static,
    /// The declaration of a submodule.
    Declaration,
    /// A call that loads or locates a module by name.
    Dynamic,
    Mock,
    /// `/// <reference path>`, whose specifier is relative even without `./`.
    PathReference,
    /// `/// <reference types>`.
    TypesReference,
}

impl FileUsage {
    /// Returns the language of the file's imports.
    pub fn language(&self) -> Option<&'static Language> {
        LANGUAGES.get(usize::from(self.language_index?)).copied()
    }

    pub(crate) fn ecosystem(&self) -> Option<Ecosystem> {
        self.language()?.modules.ecosystem
    }
}
