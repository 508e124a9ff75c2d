//! The queries that the resolver answers.

mod spellings;

use std::path::Path;
use std::sync::Arc;

use ast_find_grammars::Language;
use ast_find_project::{Project, SymbolPlan};
use ast_find_semantic::SharedFacts;
use ast_find_source::Span;
use ast_find_symbols::DeclarationKind;

pub use self::spellings::{DEFAULT_EXPORT_NAME, Spelling};
use crate::evaluate::Evaluator;
use crate::modules::ModuleSystems;
use crate::store::Store;
use crate::value::{DeclarationRef, FileIndex, Module, Target};

/// Resolves names in one project. Loads files on demand, and may be shared by threads.
pub struct Resolver {
    pub(crate) store: Store,
    pub(crate) systems: ModuleSystems,
}

/// What a name refers to.
#[derive(Clone, Debug, PartialEq)]
pub struct Binding {
    target: Target,
    /// The file that contains the name.
    file: FileIndex,
}

/// Where the target of a [`Binding`] is declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resolution {
    /// In the project, and not local.
    Project,
    /// Outside the project.
    External,
    /// The target is a parameter or a local variable.
    Local,
    /// The target cannot be determined.
    Unknown,
}

/// The location of a declared name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Definition<'r> {
    /// The absolute path of the file.
    pub path: &'r Path,
    /// The line of the name, from 1.
    pub line: u32,
    /// The offset of the name in the decoded text.
    pub offset: u32,
}

impl Resolution {
    /// Returns the value of the `resolution` field.
    pub fn name(self) -> &'static str {
        match self {
            Resolution::Project => "project",
            Resolution::External => "external",
            Resolution::Local => "local",
            Resolution::Unknown => "unknown",
        }
    }
}

impl Binding {
    /// Returns the target if it is a declaration, as opposed to a module or an undescribed external name.
    pub fn declaration(&self) -> Option<DeclarationRef> {
        if let Target::Declaration(declaration) = self.target { Some(declaration) } else { None }
    }
}

impl Resolver {
    /// Creates a resolver. Reads no file.
    pub fn new(project: Arc<Project>) -> Resolver {
        Resolver::with_plan(project, Arc::new(()))
    }

    /// Creates a resolver that parses files according to `plan`.
    pub fn with_plan(project: Arc<Project>, plan: Arc<dyn SymbolPlan>) -> Resolver {
        Resolver { store: Store::new(project, plan), systems: ModuleSystems::default() }
    }

    /// Returns the sorted spans of the functions of `file` that the plan left unparsed. Their names do not resolve.
    pub fn get_folded_functions(&self, file: FileIndex) -> &[Span] {
        &self.store[file].folded_functions
    }

    /// Removes the facts that the plan requested for `file`, and returns them with the hash of the code.
    pub fn take_shared_facts(&self, file: FileIndex) -> Option<(SharedFacts, u64)> {
        self.store[file].shared_facts.lock().ok()?.take()
    }

    /// Like [`Resolver::load_file`], but returns `None` for a file that has not been loaded yet.
    pub fn find_loaded_file(&self, path: &Path) -> Option<FileIndex> {
        self.store.find_loaded_file(path)
    }

    pub(crate) fn create_evaluator(&self) -> Evaluator<'_> {
        Evaluator::new(&self.store, &self.systems)
    }

    /// Loads the file at the absolute `path`. Returns `None` if it cannot be read or its language has no resolution.
    pub fn load_file(&self, path: &Path) -> Option<FileIndex> {
        self.store.load_file(path)
    }

    /// Like [`Resolver::load_file`], for a file that is not on disk or whose name does not imply `language`.
    pub fn load_bytes(&self, path: &Path, bytes: Vec<u8>, language: &'static Language) -> Option<FileIndex> {
        self.store.load_bytes(path, bytes, language)
    }

    /// Resolves the use of a name that starts at `offset` in `file`.
    pub fn resolve_use(&self, file: FileIndex, offset: u32) -> Binding {
        let mut evaluator = self.create_evaluator();
        let mut targets = self.store[file]
            .symbols
            .find_uses(offset)
            .map(|expression| evaluator.evaluate_borrowed(file, expression).target.clone());
        Binding { target: targets.find(|target| *target != Target::Unknown).unwrap_or_default(), file }
    }

    /// Returns the binding of the declaration whose name starts at `offset` in `file`.
    pub fn resolve_declaration(&self, file: FileIndex, offset: u32) -> Binding {
        let is_match = |declaration: &ast_find_symbols::Declaration| {
            declaration.offset == offset
                && !matches!(declaration.kind, DeclarationKind::Extension | DeclarationKind::Import)
        };
        let symbols = &self.store[file].symbols;
        let named = symbols
            .iter_declarations()
            .filter(|(_, found)| is_match(found))
            .min_by_key(|(_, found)| symbols[found.name].is_empty());
        Binding {
            target: named.map_or(Target::Unknown, |(id, _)| Target::Declaration(DeclarationRef { file, id })),
            file,
        }
    }

    /// Returns the symbols of the supertypes of the type that `binding` refers to, transitively and nearest first.
    pub fn collect_supertypes(&self, binding: &Binding) -> Vec<String> {
        let supertypes = binding.declaration().map(|class| self.create_evaluator().collect_supertypes(class));
        supertypes
            .into_iter()
            .flatten()
            .filter_map(|target| self.format_symbol(&Binding { target, ..*binding }))
            .collect()
    }

    /// Returns the base and interface methods that the method of `binding` overrides or implements.
    pub fn find_overridden(&self, binding: &Binding) -> Vec<Binding> {
        let methods = binding.declaration().map(|method| self.create_evaluator().collect_overridden(method));
        methods
            .into_iter()
            .flatten()
            .map(|method| Binding { target: Target::Declaration(method), ..*binding })
            .collect()
    }

    /// Classifies `binding`.
    pub fn classify_binding(&self, binding: &Binding) -> Resolution {
        match binding.target {
            Target::Unknown => Resolution::Unknown,
            Target::Declaration(declaration) if self.store[declaration.file].is_library() => Resolution::External,
            Target::Declaration(declaration) if self.create_evaluator().is_local(declaration) => Resolution::Local,
            Target::Declaration(_) | Target::Module(_) => Resolution::Project,
            Target::External(_) => Resolution::External,
        }
    }

    /// Returns the qualified name of the target of `binding`, unless it is local or unknown.
    pub fn format_symbol(&self, binding: &Binding) -> Option<String> {
        let mut evaluator = self.create_evaluator();
        match &binding.target {
            Target::Unknown => None,
            Target::Declaration(declaration) => {
                (!evaluator.is_local(*declaration)).then(|| evaluator.format_symbol(*declaration))
            }
            Target::Module(module) => Some(evaluator.format_module_symbol(module, binding.file)),
            Target::External(symbol) => Some(symbol.to_string()),
        }
    }

    /// Returns where the target of `binding` is declared, if that is in the project.
    pub fn find_definition(&self, binding: &Binding) -> Option<Definition<'_>> {
        let (file, line, offset) = match binding.target {
            Target::Declaration(declaration) => {
                let named =
                    self.store[declaration].variable.map_or(declaration, |id| DeclarationRef { id, ..declaration });
                (declaration.file, self.store[named].line, self.store[named].offset)
            }
            Target::Module(Module::Scope(file, _)) => (file, 1, 0),
            _ => return None,
        };
        (!self.store[file].is_library()).then(|| Definition { path: &self.store[file].path, line, offset })
    }
}
