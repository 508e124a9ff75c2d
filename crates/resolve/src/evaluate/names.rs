//! Looks up a name through scopes, wildcard imports, the package and the standard library.

use std::sync::Arc;

use ast_find_symbols::{
    DeclarationKind, Expression, ExpressionId, Flags, Namespaces, ScopeId, ScopeKind, Symbols, Visibility,
};

use super::{Evaluator, Key};
use crate::value::{DeclarationRef, FileIndex, Module, Resolved, Target, Type, Value};

/// The offset at which a lookup sees the final state of a scope.
pub(super) const END_OF_SCOPE: u32 = u32::MAX - 1;

/// The scopes that a lookup through wildcard imports has searched. Wildcard imports can form cycles.
pub(super) type VisitedScopes = Vec<(FileIndex, ScopeId)>;

fn find_path_root(symbols: &Symbols, mut path: ExpressionId) -> ExpressionId {
    while let Expression::Member { object, .. } = symbols[path] {
        path = object;
    }
    path
}

/// Returns whether the wildcard import of `path` sees private items, because it imports from an enclosing module.
fn is_enclosing_module(symbols: &Symbols, path: ExpressionId) -> bool {
    match symbols[path] {
        Expression::Name { name, .. } | Expression::Member { name, .. } => &symbols[name] == "super",
        Expression::Module(specifier) => &symbols[specifier] == "crate",
        _ => false,
    }
}

impl Evaluator<'_> {
    /// Resolves the name `expression`, which is at `offset` in `scope`.
    pub(super) fn find_name(
        &mut self,
        key: Key<'_>,
        scope: ScopeId,
        mut offset: u32,
        expression: ExpressionId,
    ) -> Option<Resolved> {
        let (symbols, semantics, system) =
            (self.get_symbols(key.file), self.get_semantics(key.file), self.get_system(key.file));
        let scopes = || std::iter::successors(Some(scope), |&scope| symbols[scope].parent);
        let to_instance =
            |scope: ScopeId| Some(Value::This(Type::new(DeclarationRef { file: key.file, id: symbols[scope].owner? })));
        let (mut is_in_function, mut has_broken_import) = (false, false);
        for scope in scopes() {
            let found = match symbols[scope].kind {
                ScopeKind::Members if semantics.has_implicit_receiver => {
                    self.find_declared_member(&to_instance(scope)?, key)
                }
                ScopeKind::Members if is_in_function => None,
                kind => {
                    let is_hoisted =
                        semantics.binds_late && (kind == ScopeKind::Function || key.namespaces == Namespaces::TYPE);
                    let found = self.find_in_scope(key.file, scope, offset, key);
                    found.or_else(|| {
                        if is_hoisted { self.find_in_scope(key.file, scope, END_OF_SCOPE, key) } else { None }
                    })
                }
            };
            match found {
                Some(found) if found.is_known() => return Some(found),
                // An import that has nothing in this namespace hides nothing.
                Some(_) => has_broken_import = true,
                None => {}
            }
            let is_top_level = symbols[scope].parent.is_none() && !self.store[key.file].is_library();
            if is_top_level
                && key.namespaces.contains(Namespaces::TYPE)
                && let Some(found) = system
                    .find_ambient_name(self.store, key.file, key.name)
                    .and_then(|entity| self.resolve_entity(entity, key))
            {
                return Some(found);
            }
            // The root of a wildcard import sees only earlier wildcard imports, so that they cannot depend on each other.
            let wildcards =
                symbols.iter_wildcards(scope).take_while(|&path| find_path_root(symbols, path) != expression);
            if let Some(found) = self.find_in_wildcards(key.file, wildcards, key, &mut vec![(key.file, scope)]) {
                return Some(found);
            }
            if symbols[scope].kind == ScopeKind::Function {
                is_in_function = true;
                offset = if semantics.binds_late { END_OF_SCOPE } else { offset };
            }
        }
        if has_broken_import {
            return None;
        }
        if let Some(found) = self.find_global(key) {
            return Some(found);
        }
        // A forward reference in an annotation, or a variable that a loop assigns later.
        if semantics.binds_late
            && let Some(found) = self.find_in_scope(key.file, ScopeId::default(), END_OF_SCOPE, key)
        {
            return Some(found);
        }
        if let Some(entity) = system.find_remaining_name(self.store, key.file, key.name, key.namespaces) {
            return self.resolve_entity(entity, key);
        }
        self.find_external_name(
            key,
            scopes().filter(|&scope| symbols[scope].kind == ScopeKind::Members).filter_map(to_instance).collect(),
        )
    }

    /// Attributes a name that the project does not declare to its only possible external source: a supertype of one of
    /// `enclosing_types`, or a wildcard import.
    fn find_external_name(&mut self, key: Key<'_>, enclosing_types: Vec<Value>) -> Option<Resolved> {
        let mut sources = Vec::new();
        if self.get_semantics(key.file).has_implicit_receiver && key.namespaces != Namespaces::TYPE {
            sources.extend(enclosing_types.iter().filter_map(|class| self.find_member(class, key)).take(1));
        }
        for path in self.get_symbols(key.file).iter_wildcards(ScopeId::default()) {
            if let Expression::Member { .. } | Expression::Module(_) = self.get_symbols(key.file)[path]
                && let module @ Value::External(_) = self.evaluate_value(key.file, path)
            {
                sources.extend(self.find_member(&module, key));
            }
        }
        if sources.len() == 1 { sources.pop() } else { None }
    }

    fn find_global(&mut self, key: Key<'_>) -> Option<Resolved> {
        let semantics = self.get_semantics(key.file);
        match self.find_in_library_module(key.file, semantics.prelude, key.name) {
            Some(declaration) => Some(self.resolve_declaration(declaration)),
            None => semantics.has_open_globals.then(|| self.resolve_external(key.file, key.name.into())),
        }
    }

    /// Resolves the declarations of `key` in `scope` that can be in effect at `offset`.
    pub(super) fn find_in_scope(
        &mut self,
        file: FileIndex,
        scope: ScopeId,
        offset: u32,
        key: Key<'_>,
    ) -> Option<Resolved> {
        let symbols = self.get_symbols(file);
        let mut ids: Vec<_> = symbols
            .find_declarations(scope, key.name)
            .filter(|&id| symbols[id].namespaces.intersects(key.namespaces))
            .collect();
        let mut candidates: Vec<DeclarationRef> = Vec::new();
        while let Some(id) = ids.pop() {
            let is_definite = match symbols[id].visibility {
                Visibility::Within { start, definite_end, end } if (start..end).contains(&offset) => {
                    offset < definite_end
                }
                Visibility::Except { start, end } if !(start..end).contains(&offset) => false,
                Visibility::Everywhere => false,
                _ => continue,
            };
            candidates.push(DeclarationRef { file, id });
            if is_definite && !symbols[id].flags.contains(Flags::ASSIGNED) && symbols[scope].kind != ScopeKind::Members
            {
                break;
            }
        }
        candidates.reverse();
        let found = self.select_declaration(candidates, key)?;
        // An assignment of an unknown value keeps the type that an earlier declaration of the variable states.
        match ids.iter().find(|&&id| {
            symbols[id].declared_type.is_known()
                && matches!(symbols[id].kind, DeclarationKind::Variable | DeclarationKind::Parameter)
        }) {
            Some(&id) if !found.value.is_informative() && self.get_semantics(file).binds_late => {
                Some(Resolved { value: self.evaluate_value(file, symbols[id].declared_type), ..found })
            }
            _ => Some(found),
        }
    }

    fn find_in_wildcards(
        &mut self,
        file: FileIndex,
        wildcards: impl Iterator<Item = ExpressionId>,
        key: Key<'_>,
        visited: &mut VisitedScopes,
    ) -> Option<Resolved> {
        for path in wildcards {
            let found = match self.evaluate_value(file, path) {
                Value::Module(module) => {
                    let is_hidden =
                        |declaration: DeclarationRef| self.store[declaration].flags.contains(Flags::PRIVATE);
                    let has_only_private = match module {
                        Module::Scope(owner, scope) if !is_enclosing_module(self.get_symbols(file), path) => {
                            let mut ids = self.get_symbols(owner).find_declarations(scope, key.name).peekable();
                            ids.peek().is_some() && ids.all(|id| is_hidden(DeclarationRef { file: owner, id }))
                        }
                        _ => false,
                    };
                    if has_only_private {
                        None
                    } else {
                        self.run_nested(|evaluator| evaluator.find_in_module(&module, key, visited))
                    }
                }
                Value::External(path) => self.find_described_member(&path, key),
                other => self.find_declared_member(&other, key),
            };
            if found.as_ref().is_some_and(Resolved::is_known) {
                return found;
            }
        }
        None
    }

    /// Returns the member `name` of `module`, as seen from `file`, if that member is a module.
    pub fn find_module_member(&mut self, file: FileIndex, module: &Module, name: &str) -> Option<Module> {
        let key = Key { namespaces: Namespaces::TYPE, ..Key::new(name, file) };
        if let Value::Module(member) = self.find_in_module(module, key, &mut Vec::new())?.value {
            Some(member)
        } else {
            None
        }
    }

    pub(super) fn find_in_module(
        &mut self,
        module: &Module,
        key: Key<'_>,
        visited: &mut VisitedScopes,
    ) -> Option<Resolved> {
        let system = self.get_system(key.file);
        let find_submodule = |evaluator: &mut Self| {
            let entity = if key.name.starts_with('@') {
                None
            } else {
                system.find_in_module(evaluator.store, key.file, module, key.name)
            };
            evaluator.resolve_entity(entity?, key)
        };
        let &Module::Scope(file, scope) = module else { return find_submodule(self) };
        if visited.contains(&(file, scope)) {
            return None;
        }
        visited.push((file, scope));
        // In a package, `from . import a` means the submodule and not the name that it declares.
        if file == key.file
            && let Some(submodule) = find_submodule(self)
        {
            return Some(submodule);
        }
        let declared = self.find_in_scope(file, scope, END_OF_SCOPE, key).filter(Resolved::is_known);
        let found = declared
            .or_else(|| self.find_in_wildcards(file, self.get_symbols(file).iter_wildcards(scope), key, visited));
        found.or_else(|| find_submodule(self))
    }

    /// Finds a member of the external `path` that the project or the library description declares.
    pub(super) fn find_described_member(&mut self, path: &str, key: Key<'_>) -> Option<Resolved> {
        match self.get_system(key.file).find_in_external(self.store, key.file, path, key.name) {
            Some(entity) => self.resolve_entity(entity, key),
            None => self
                .find_in_library_module(key.file, path, key.name)
                .map(|_| self.resolve_external_member(key.file, path, key.name)),
        }
    }

    fn find_in_library_module(&self, file: FileIndex, module: &str, name: &str) -> Option<DeclarationRef> {
        let file = self.store.load_library(file);
        let symbols = self.get_symbols(file);
        let mut scopes = symbols.find_declarations(ScopeId::default(), module).filter_map(|id| symbols[id].body);
        scopes.find_map(|scope| symbols.find_declarations(scope, name).next()).map(|id| DeclarationRef { file, id })
    }

    pub(super) fn find_library_declaration(&self, file: FileIndex, symbol: &str) -> Option<DeclarationRef> {
        let (module, name) = symbol.rsplit_once(self.store[file].language.names.separator)?;
        self.find_in_library_module(file, module, name)
    }

    pub(super) fn resolve_external_member(&mut self, file: FileIndex, path: &str, name: &str) -> Resolved {
        self.resolve_external(file, [path, name].join(self.store[file].language.names.separator).into())
    }

    /// Returns the external `symbol`, with its type if the library description has it.
    pub(super) fn resolve_external(&mut self, file: FileIndex, symbol: Arc<str>) -> Resolved {
        let described =
            self.find_library_declaration(file, &symbol).map(|declaration| self.resolve_declaration(declaration).value);
        Resolved {
            value: described.unwrap_or_else(|| Value::External(symbol.clone())),
            target: Target::External(symbol),
        }
    }

    /// Finds the type `name` in any module of the library description.
    pub(super) fn find_standard_type(&mut self, file: FileIndex, name: &str) -> Option<Resolved> {
        let file = self.store.load_library(file);
        let symbols = self.get_symbols(file);
        let mut scopes = symbols.iter_wildcards(ScopeId::default()).filter_map(|module| match symbols[module] {
            Expression::Namespace(scope) => Some(scope),
            _ => None,
        });
        let id = scopes.find_map(|scope| symbols.find_declarations(scope, name).next())?;
        Some(self.resolve_declaration(DeclarationRef { file, id }))
    }
}
