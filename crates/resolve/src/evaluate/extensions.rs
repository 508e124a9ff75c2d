//! Decides which extensions apply to a type: Go's methods, and Rust's `impl` blocks.

use std::sync::Arc;

use ast_find_symbols::{DeclarationKind, ExpressionId, Flags, Namespaces, ScopeKind};

use super::names::END_OF_SCOPE;
use super::{Evaluator, Key};
use crate::value::{DeclarationRef, FileIndex, Resolved, Substitution, Target, Type, Value};

impl Evaluator<'_> {
    /// Returns the extensions of `class`, those without supertypes first.
    pub(super) fn collect_extensions(&mut self, class: &Type, context: Option<FileIndex>) -> Vec<Type> {
        let (declaration, system) = (class.declaration, self.get_system(class.declaration.file));
        let (name, symbols) = (self.store.get_name(declaration), self.get_symbols(declaration.file));
        if name.is_empty() {
            return Vec::new();
        }
        let mut candidates = system.find_extensions(self.store, declaration.file, name);
        if context.is_some() && context != self.find_extension_context(declaration.file) {
            candidates.extend(context.into_iter().flat_map(|file| system.find_extensions(self.store, file, name)));
        }
        let scope = self.store[declaration].scope;
        if context.is_some() && symbols[scope].kind != ScopeKind::Module {
            let local = symbols
                .iter_declarations()
                .filter(|(_, other)| other.kind == DeclarationKind::Extension && other.scope == scope);
            candidates.extend(local.map(|(id, _)| DeclarationRef { id, ..declaration }));
        }
        candidates.sort_by_key(|&extension| {
            !self.get_symbols(extension.file).get_expressions(self.store[extension].supertypes).is_empty()
        });
        candidates.into_iter().filter_map(|extension| self.match_extension(extension, class)).collect()
    }

    /// Returns `extension` with its parameters bound, if it extends `class`.
    fn match_extension(&mut self, extension: DeclarationRef, class: &Type) -> Option<Type> {
        let extended = self.evaluate_value(extension.file, self.store[extension].declared_type);
        let extended = extended.as_type().filter(|extended| extended.declaration == class.declaration)?;
        let pairs = extended.arguments.iter().zip(class.arguments.iter());
        let bindings = pairs.filter_map(|(pattern, actual)| {
            if let Value::TypeParameter(parameter) = pattern { Some((*parameter, actual.clone())) } else { None }
        });
        let substitution = Substitution { bindings: bindings.collect(), receiver: None };
        let arguments = self
            .store
            .iter_type_parameters(extension)
            .map(|parameter| Value::TypeParameter(parameter).substitute(&substitution));
        Some(Type { declaration: extension, arguments: arguments.collect() })
    }

    /// Returns whether `owner`, an ancestor of `class`, provides members to the lookup `key` in `class`.
    pub(super) fn is_applicable_owner(&mut self, owner: DeclarationRef, class: &Type, key: Key<'_>) -> bool {
        let file = key.file;
        let (store, is_extension) = (self.store, self.store[owner].kind == DeclarationKind::Extension);
        if !store[class.declaration.file].is_library() || store[owner.file].is_library() {
            return !is_extension || self.accepts_type_arguments(owner, class);
        }
        // A library type has the members of a project trait only through an extension, where that trait is in scope.
        let ancestors = self.collect_ancestors(class.declaration, file);
        ancestors.iter().filter_map(Value::as_type).any(|extension| {
            store[extension.declaration].kind == DeclarationKind::Extension
                && self.find_ancestor(extension, owner, file).is_some()
                && self.accepts_type_arguments(extension.declaration, class)
                && self.is_in_scope(extension.declaration, key)
        })
    }

    /// Returns the project trait that `extension` implements.
    fn find_implemented_trait(&mut self, extension: DeclarationRef) -> Option<DeclarationRef> {
        let implemented = self.evaluate_list(extension.file, self.store[extension].supertypes);
        Some(implemented.first()?.as_type()?.declaration).filter(|it| !self.store[it.file].is_library())
    }

    /// Returns whether the trait that `extension` implements is imported or being implemented where `key` occurs.
    fn is_in_scope(&mut self, extension: DeclarationRef, key: Key<'_>) -> bool {
        let (Some(interface), Some(scope)) = (self.find_implemented_trait(extension), key.scope) else { return true };
        let (symbols, expected) = (self.get_symbols(key.file), Target::Declaration(interface));
        let name = Key { namespaces: Namespaces::TYPE, ..Key::new(self.store.get_name(interface), key.file) };
        self.find_name(name, scope, END_OF_SCOPE, ExpressionId::UNKNOWN).is_some_and(|found| found.target == expected)
            || std::iter::successors(Some(scope), |&scope| symbols[scope].parent).any(|scope| {
                let to_reference = |id| DeclarationRef { file: key.file, id };
                let item = symbols[scope].owner.and_then(|id| self.store.find_owner(to_reference(id)));
                let mut anonymous_imports = symbols.find_declarations(scope, "_").map(to_reference);
                item.is_some_and(|item| self.find_implemented_trait(item) == Some(interface))
                    || anonymous_imports.any(|import| self.resolve_declaration(import).target == expected)
            })
    }

    /// An extension for particular type arguments, such as `Box<dyn Query>`, does not apply to other arguments.
    fn accepts_type_arguments(&mut self, owner: DeclarationRef, class: &Type) -> bool {
        let extended = self.evaluate_value(owner.file, self.store[owner].declared_type);
        let Some(extended) = extended.as_type().filter(|it| it.declaration == class.declaration) else { return true };
        // A library type has many unrelated uses, so an unknown argument is no evidence for the extension.
        let accepts_unknown = !self.store[class.declaration.file].is_library();
        extended.arguments.iter().enumerate().all(|(index, pattern)| {
            match (pattern, class.arguments.get(index).unwrap_or(&Value::Unknown)) {
                (Value::Unknown, _) => true,
                (Value::TypeParameter(parameter), actual) => {
                    accepts_unknown || self.satisfies_bounds(actual, *parameter, owner.file)
                }
                (_, Value::Unknown | Value::TypeParameter(_)) => accepts_unknown,
                (Value::Instance(expected), Value::Instance(actual) | Value::This(actual)) => {
                    expected.declaration == actual.declaration
                }
                (Value::Intersection(parts), actual) => parts.first() == Some(actual) || pattern == actual,
                (pattern, Value::Intersection(parts)) => parts.first() == Some(pattern),
                (pattern, actual) => std::mem::discriminant(pattern) == std::mem::discriminant(actual),
            }
        })
    }

    /// Returns whether `actual` is known to have each bound of `parameter` that is a project trait or a generic library
    /// trait. The other bounds, such as `Clone`, are assumed to hold.
    fn satisfies_bounds(&mut self, actual: &Value, parameter: DeclarationRef, file: FileIndex) -> bool {
        self.collect_bounds(parameter).iter().all(|bound| {
            let Some(bound) = bound.as_type() else {
                return !matches!(bound, Value::Function(..)) || matches!(actual, Value::Function(..));
            };
            let is_checked = !self.store[bound.declaration.file].is_library()
                || self.store.iter_type_parameters(bound.declaration).next().is_some();
            let known_types = match actual {
                Value::TypeParameter(parameter) => self.collect_bounds(*parameter),
                Value::Intersection(parts) => parts.to_vec(),
                other => vec![other.clone()],
            };
            let mut classes = known_types.iter().filter_map(Value::as_type);
            !is_checked || classes.any(|class| self.find_ancestor(class, bound.declaration, file).is_some())
        })
    }

    pub(super) fn collect_bounds(&mut self, parameter: DeclarationRef) -> Vec<Value> {
        match self.evaluate_value(parameter.file, self.store[parameter].declared_type) {
            Value::Intersection(parts) => parts.to_vec(),
            single => vec![single],
        }
    }

    /// Returns the blanket implementation for `receiver` of `found`, if that is an abstract member of a trait.
    pub(super) fn find_blanket_override(
        &mut self,
        receiver: &Value,
        found: &Resolved,
        key: Key<'_>,
    ) -> Option<Resolved> {
        let (Target::Declaration(member), Value::Instance(class)) = (&found.target, receiver) else { return None };
        let is_concrete = self.store[class.declaration].kind == DeclarationKind::Class;
        let interface = self.store.find_owner(*member)?;
        let needs_implementation = is_concrete && self.store[*member].flags.contains(Flags::ABSTRACT);
        needs_implementation.then(|| self.find_blanket_member(receiver, key, Some(interface)))?
    }

    /// Finds a member that an extension of all types with some bounds provides to `object`. The extension must
    /// implement `interface` if that is set, or else a trait that is in scope.
    pub(super) fn find_blanket_member(
        &mut self,
        object: &Value,
        key: Key<'_>,
        interface: Option<DeclarationRef>,
    ) -> Option<Resolved> {
        // Associated types are arguments of an extension's supertypes, so looking for one here would form a cycle.
        if key.namespaces == Namespaces::TYPE {
            return None;
        }
        let store = self.store;
        let context = self.find_extension_context(key.file)?;
        self.collect_blanket_extensions(context, key.name).iter().find_map(|&extension| {
            let parameter =
                store.iter_type_parameters(extension).find(|&it| store[it].name == store[extension].name)?;
            let found = self.find_in_type(&Type::new(extension), object, key, 0)?;
            let is_project_member = matches!(found.target, Target::Declaration(it) if !store[it.file].is_library());
            let is_visible = match interface {
                Some(_) => self.find_implemented_trait(extension) == interface,
                None => self.is_in_scope(extension, key),
            };
            (is_project_member && is_visible && self.satisfies_bounds(object, parameter, key.file)).then_some(found)
        })
    }

    /// Returns the blanket extensions in the package of `context` that declare or inherit a member `name`.
    fn collect_blanket_extensions(&mut self, context: FileIndex, name: &str) -> Arc<[DeclarationRef]> {
        let (store, initial_read_count) = (self.store, self.provisional_read_count);
        if let Some(extensions) = store[context].blanket_extensions.get(name) {
            return extensions;
        }
        let mut extensions = self.get_system(context).find_extensions(store, context, "");
        extensions.retain(|&extension| {
            self.collect_ancestors(extension, context).iter().filter_map(Value::as_type).any(|owner| {
                let (symbols, body) = (&store[owner.declaration.file].symbols, store[owner.declaration].body);
                body.is_some_and(|body| symbols.find_declarations(body, name).next().is_some())
            })
        });
        if self.provisional_read_count != initial_read_count {
            return extensions.into();
        }
        store[context].blanket_extensions.get_or_compute(name, || extensions.into())
    }

    /// Returns the extension in which `class` implements `interface`, or else `class` if it is a project type and
    /// `interface` otherwise.
    pub(super) fn find_implementation(&mut self, file: FileIndex, class: Value, interface: Value) -> Value {
        let (Some(implementer), Some(required)) = (class.as_type(), interface.as_type()) else {
            return if let Value::TypeParameter(_) = class { class } else { interface.to_class() };
        };
        for ancestor in self.collect_ancestors(implementer.declaration, file).iter().filter_map(Value::as_type) {
            let (extension, declaration) = (ancestor.declaration, &self.store[ancestor.declaration]);
            if declaration.kind == DeclarationKind::Extension && self.accepts_type_arguments(extension, implementer) {
                let implemented = self.evaluate_list(extension.file, declaration.supertypes);
                if implemented.iter().filter_map(Value::as_type).any(|it| it.declaration == required.declaration) {
                    return Value::Class(ancestor.clone()).substitute(&self.build_substitution(implementer));
                }
            }
        }
        if self.store[implementer.declaration.file].is_library() { interface.to_class() } else { class }
    }
}
