//! Resolves an import to the files that it loads, and a relative module to its absolute name. Only [`get_rules`]
//! branches on the language.

mod ecma;
mod go;
mod java;
mod python;
mod rust;

use std::path::{Path, PathBuf};

use ast_find_grammars::{self as grammars, Language};
use ast_find_project::Project;

use crate::modules::Entity;
use crate::resolver::Resolver;
use crate::value::Module;

/// A module that a file refers to.
#[derive(Clone, Copy)]
pub struct ModuleUse<'a> {
    /// The absolute path of the file.
    pub importer: &'a Path,
    /// The language of the code.
    pub language: &'static Language,
    /// The module as written.
    pub specifier: &'a str,
    /// The members that are imported from the module.
    pub names: &'a [&'a str],
    /// Whether `specifier` is relative to the file or to one of its modules.
    pub is_relative: bool,
    /// The modules within the file that enclose the use, outermost first.
    pub enclosing_modules: &'a [&'a str],
}

impl<'a> ModuleUse<'a> {
    /// Describes a use of `specifier` at the top level of `importer`, without members.
    pub fn new(importer: &'a Path, language: &'static Language, specifier: &'a str) -> ModuleUse<'a> {
        ModuleUse { importer, language, specifier, names: &[], is_relative: false, enclosing_modules: &[] }
    }
}

/// The methods have a default for the languages without relative modules.
trait ImportRules {
    fn locate_files(&self, resolver: &Resolver, module: ModuleUse<'_>) -> Vec<PathBuf>;

    fn has_absolute_name(
        &self,
        _resolver: &Resolver,
        _module: ModuleUse<'_>,
        _is_match: &dyn Fn(&str) -> bool,
    ) -> bool {
        false
    }

    fn format_implied_words(&self, _project: &Project, _importer: &Path) -> String {
        String::new()
    }

    fn find_import_stem(&self, _resolver: &Resolver, _module: &Path) -> Option<String> {
        None
    }
}

fn get_rules(language: &Language) -> Option<&'static dyn ImportRules> {
    Some(match language.modules.resolver? {
        grammars::Resolver::Ecma => &ecma::Ecma,
        grammars::Resolver::Go => &go::Go,
        grammars::Resolver::Java => &java::Java,
        grammars::Resolver::Python => &python::Python,
        grammars::Resolver::Rust => &rust::Rust,
    })
}

/// Returns a text with the words that the location of `importer` can add to the name of a relative module.
pub fn format_implied_words(project: &Project, importer: &Path, language: &Language) -> String {
    get_rules(language).map(|rules| rules.format_implied_words(project, importer)).unwrap_or_default()
}

impl Entity {
    fn into_module(self) -> Option<Module> {
        if let Entity::Module(module) = self { Some(module) } else { None }
    }
}

impl Resolver {
    /// Returns the absolute paths of the project's files and package directories that the import `module` depends on.
    /// The first is the one that represents the import best.
    pub fn locate_imported_files(&self, module: ModuleUse<'_>) -> Vec<PathBuf> {
        get_rules(module.language).map(|rules| rules.locate_files(self, module)).unwrap_or_default()
    }

    /// Returns whether `is_match` accepts an absolute name of the relative `module`, or of a submodule among its names.
    /// Each word of such a name occurs in `module` or in [`format_implied_words`].
    pub fn has_absolute_name(&self, module: ModuleUse<'_>, is_match: &dyn Fn(&str) -> bool) -> bool {
        get_rules(module.language).is_some_and(|rules| rules.has_absolute_name(self, module, is_match))
    }

    /// Returns a text that every import of the file `module` contains, if one is known.
    pub fn find_import_stem(&self, module: &Path, language: &Language) -> Option<String> {
        get_rules(language)?.find_import_stem(self, module)
    }

    /// Returns the project's module `specifier`, without reading the importer of `module`.
    fn find_module(&self, module: ModuleUse<'_>, specifier: &str) -> Option<Module> {
        let importer = self.store.add_unread_file(module.importer, module.language);
        self.systems.get(module.language).resolve_specifier(&self.store, importer, specifier)?.into_module()
    }

    fn get_module_path(&self, module: &Module) -> PathBuf {
        match module {
            Module::Scope(file, _) => self.store[*file].path.clone(),
            Module::Directory(directory) => directory.to_path_buf(),
        }
    }
}
