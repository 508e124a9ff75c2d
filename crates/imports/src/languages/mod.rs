//! The import syntax and the formatting conventions of each language.

mod ecma;
mod go;
mod java;
mod python;
mod rust;

use ast_find_grammars::{Language, Resolver};

use crate::syntax::ImportSyntax;

/// Returns `None` if the imports of `language` cannot be edited, or if it only hosts other code.
pub fn find_syntax(language: &Language) -> Option<&'static dyn ImportSyntax> {
    language.grammar?;
    Some(match language.modules.resolver? {
        Resolver::Ecma => &ecma::Ecma,
        Resolver::Go => &go::Go,
        Resolver::Java => &java::Java,
        Resolver::Python => &python::Python,
        Resolver::Rust => &rust::Rust,
    })
}
