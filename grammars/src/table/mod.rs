//! The language table entries, with one module per language family.

#[cfg(feature = "all-languages")]
mod bash;
#[cfg(feature = "all-languages")]
mod c;
#[cfg(feature = "all-languages")]
mod c_header;
#[cfg(feature = "all-languages")]
mod cpp;
mod csharp;
#[cfg(feature = "all-languages")]
mod css;
mod ecma;
#[cfg(feature = "all-languages")]
mod elixir;
mod go;
#[cfg(feature = "all-languages")]
mod haskell;
#[cfg(feature = "all-languages")]
mod html;
mod java;
#[cfg(feature = "all-languages")]
mod json;
#[cfg(feature = "all-languages")]
mod kotlin;
#[cfg(feature = "all-languages")]
mod lua;
#[cfg(feature = "all-languages")]
mod nix;
#[cfg(feature = "all-languages")]
mod php;
mod python;
#[cfg(feature = "all-languages")]
mod ruby;
mod rust;
#[cfg(feature = "all-languages")]
mod scala;
#[cfg(feature = "all-languages")]
mod solidity;
#[cfg(feature = "all-languages")]
mod swift;
#[cfg(feature = "all-languages")]
mod yaml;

use crate::Language;

pub static LANGUAGES: &[&Language] = &[
    &ecma::JAVASCRIPT,
    &ecma::TYPESCRIPT,
    &ecma::TSX,
    &python::PYTHON,
    &go::GO,
    &java::JAVA,
    &rust::RUST,
    &csharp::CSHARP,
    #[cfg(feature = "all-languages")]
    &bash::BASH,
    #[cfg(feature = "all-languages")]
    &c::C,
    #[cfg(feature = "all-languages")]
    &c_header::HEADER,
    #[cfg(feature = "all-languages")]
    &cpp::CPP,
    #[cfg(feature = "all-languages")]
    &css::CSS,
    #[cfg(feature = "all-languages")]
    &elixir::ELIXIR,
    #[cfg(feature = "all-languages")]
    &haskell::HASKELL,
    #[cfg(feature = "all-languages")]
    &html::HTML,
    #[cfg(feature = "all-languages")]
    &json::JSON,
    #[cfg(feature = "all-languages")]
    &kotlin::KOTLIN,
    #[cfg(feature = "all-languages")]
    &lua::LUA,
    #[cfg(feature = "all-languages")]
    &nix::NIX,
    #[cfg(feature = "all-languages")]
    &php::PHP,
    #[cfg(feature = "all-languages")]
    &ruby::RUBY,
    #[cfg(feature = "all-languages")]
    &scala::SCALA,
    #[cfg(feature = "all-languages")]
    &solidity::SOLIDITY,
    #[cfg(feature = "all-languages")]
    &swift::SWIFT,
    #[cfg(feature = "all-languages")]
    &yaml::YAML,
    #[cfg(feature = "all-languages")]
    &html::VUE,
    #[cfg(feature = "all-languages")]
    &html::SVELTE,
    &python::JUPYTER,
];

impl Language {
    /// Returns the index of this language in [`LANGUAGES`].
    pub fn find_index(&self) -> usize {
        LANGUAGES.iter().position(|language| *language == self).expect("every language is in the table")
    }
}
