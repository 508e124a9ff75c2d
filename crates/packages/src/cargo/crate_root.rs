//! The root file of a crate, whose declarations are visible in the crate's other files.

use std::sync::OnceLock;

use ast_find_semantic::{Demand, analyze};
use ast_find_syntax::{Grammar, Parser};

use super::declarations::Declarations;

/// Parsed only if a lookup's name occurs in the text, which is rare.
pub struct CrateRoot {
    text: String,
    has_extern_crate: bool,
    declarations: OnceLock<Declarations>,
}

impl CrateRoot {
    pub fn new(text: String) -> CrateRoot {
        CrateRoot { has_extern_crate: text.contains("extern crate"), text, declarations: OnceLock::new() }
    }

    /// Returns the crate that `extern crate` binds to `name`.
    pub fn find_extern_crate(&self, name: &str) -> Option<&str> {
        (self.has_extern_crate && self.text.contains(name)).then(|| self.load_declarations().get_extern_crate(name))?
    }

    pub fn has_declaration(&self, name: &str) -> bool {
        self.text.contains(name) && self.load_declarations().has_declaration(name)
    }

    fn load_declarations(&self) -> &Declarations {
        let parse = || {
            let grammar = Grammar::from_language(ast_find_grammars::detect_by_file_name(b"lib.rs")?)?;
            let analysis = analyze(&mut Parser::default(), grammar, self.text.as_bytes(), &Demand::Outline).ok()?;
            Some(Declarations::from_facts(&analysis.facts, self.text.as_bytes()))
        };
        self.declarations.get_or_init(|| parse().unwrap_or_default())
    }
}
