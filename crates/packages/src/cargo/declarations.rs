//! The names that a Rust file declares with `mod`, `macro_rules!`, `use` and `extern crate`. The whole file is treated
//! as one scope.

use ast_find_semantic::{DefForm, Facts, ImportBase};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq)]
pub enum ModuleBody {
    File,
    /// An inline module, or a macro, which `use` can export by its unqualified name.
    Inline,
}

#[derive(Default)]
pub struct Declarations {
    modules: FxHashMap<String, ModuleBody>,
    uses: Bindings,
    extern_crates: Bindings,
    /// Whether the file has a glob import from `crate`, `super` or `self`.
    pub has_local_glob: bool,
    /// The first segment of each `use a::prelude::*`.
    preludes: Vec<String>,
}

/// Maps each imported name to the first segment of its path.
type Bindings = FxHashMap<String, String>;

impl Declarations {
    pub fn from_facts(facts: &Facts, text: &[u8]) -> Declarations {
        let mut declarations = Declarations::default();
        for form in [DefForm::Macro, DefForm::Module] {
            for def in facts.defs.iter().filter(|def| def.form == form) {
                let name = strip_raw_prefix(&String::from_utf8_lossy(def.name.slice(text))).to_owned();
                let body = if def.signature_end == def.span.end { ModuleBody::File } else { ModuleBody::Inline };
                declarations.modules.insert(name, body);
            }
        }
        let enclosing_defs = facts.find_enclosing_defs(facts.imports.iter().map(|import| import.span));
        for (import, enclosing_def) in facts.imports.iter().zip(enclosing_defs) {
            let (Some(module), Some(name)) = (import.module.as_deref(), import.names.first()) else { continue };
            let (root, local) = (extract_first_segment(module), strip_raw_prefix(&name.local));
            if name.name == "*" {
                // In an inline module such as `tests`, `use super::*` imports only names from the same file.
                let is_same_file = module == "super::*" && enclosing_def.is_some();
                declarations.has_local_glob |= !is_same_file && matches!(root, "crate" | "super" | "self");
                declarations.preludes.extend(module.ends_with("::prelude::*").then(|| root.to_owned()));
            } else if import.base == ImportBase::SearchPath {
                declarations.extern_crates.entry(local.to_owned()).or_insert_with(|| root.to_owned());
            } else if local != root {
                declarations.uses.entry(local.to_owned()).or_insert_with(|| root.to_owned());
            }
        }
        declarations
    }

    pub fn get_module(&self, name: &str) -> Option<ModuleBody> {
        self.modules.get(name).copied()
    }

    /// Returns the crate that `extern crate` binds to `name`.
    pub fn get_extern_crate(&self, name: &str) -> Option<&str> {
        self.extern_crates.get(name).map(String::as_str)
    }

    /// Returns the first path segment of the import that binds `name`.
    pub fn find_import_root(&self, name: &str) -> Option<&str> {
        self.get_extern_crate(name).or_else(|| self.uses.get(name).map(String::as_str))
    }

    /// Returns the crates whose prelude may provide the module `name`, as that of `proptest` provides `prop`. Returns
    /// none if an import starts with `name`, which indicates a crate.
    pub fn find_prelude_crates(&self, name: &str) -> &[String] {
        let is_imported_from = || self.uses.values().chain(&self.preludes).any(|root| root == name);
        if self.preludes.is_empty() || is_imported_from() { &[] } else { &self.preludes }
    }

    pub fn has_declaration(&self, name: &str) -> bool {
        self.get_module(name).is_some() || self.find_import_root(name).is_some()
    }
}

pub fn extract_first_segment(path: &str) -> &str {
    strip_raw_prefix(path.trim_start_matches(':').split(':').next().unwrap_or_default().trim())
}

fn strip_raw_prefix(identifier: &str) -> &str {
    identifier.trim_start_matches("r#")
}
