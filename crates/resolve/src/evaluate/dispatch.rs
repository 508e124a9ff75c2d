//! Determines which functions a call can invoke: constructors, overloads and overriding methods.

use ast_find_symbols::{DeclarationKind, Expression, ExpressionId, Flags, List, ScopeId};

use super::{Evaluator, Key};
use crate::modules::Entity;
use crate::value::{DeclarationRef, FileIndex, Target, Type, Value};

impl Evaluator<'_> {
    /// Returns one representative of the declarations that are the same function to a caller: a function and the
    /// variable that it initializes, signatures with one implementation, and variants for other platforms.
    pub fn canonicalize_declaration(&self, declaration: DeclarationRef) -> DeclarationRef {
        let (store, file) = (self.store, declaration.file);
        let named = store[declaration].variable.map_or(declaration, |id| DeclarationRef { id, file });
        let own = &store[named];
        let is_overload = self.get_semantics(file).has_static_overloads && !own.flags.contains(Flags::INACTIVE);
        if own.kind != DeclarationKind::Function || is_overload || store[file].is_library() {
            return named;
        }
        if own.scope == ScopeId::default()
            && let Some(Entity::Declarations(found)) =
                self.get_system(file).find_ambient_name(store, file, store.get_name(named))
        {
            return found.first().copied().unwrap_or(named);
        }
        let symbols = self.get_symbols(file);
        let variants = symbols
            .find_declarations(own.scope, store.get_name(named))
            .filter(|&id| symbols[id].kind == own.kind && !(symbols[id].flags ^ own.flags).contains(Flags::STATIC));
        let first = variants.min_by_key(|&id| symbols[id].flags.contains(Flags::INACTIVE));
        first.map_or(named, |id| DeclarationRef { id, file })
    }

    /// Returns the class of which `function` is a constructor.
    pub fn find_constructed_class(&self, function: DeclarationRef) -> Option<DeclarationRef> {
        let class =
            self.store.find_owner(function).filter(|&owner| self.store[owner].kind == DeclarationKind::Class)?;
        (self.get_constructor_name(class) == self.store.get_name(function)).then_some(class)
    }

    fn get_constructor_name(&self, class: DeclarationRef) -> &str {
        self.get_semantics(class.file).constructor_name.unwrap_or(self.store.get_name(class))
    }

    /// Returns the constructor, which may be inherited, that a call of `class` with `arguments` in `file` invokes.
    pub fn select_constructor(
        &mut self,
        class: DeclarationRef,
        file: FileIndex,
        arguments: Option<List>,
    ) -> Option<DeclarationRef> {
        let name = self.get_constructor_name(class).to_owned();
        let key = Key { arguments, ..Key::new(&name, file) };
        let constructor = self.find_declared_member(&Value::Instance(Type::new(class)), key)?;
        if let Target::Declaration(found) = self.select_overload(constructor, key).target { Some(found) } else { None }
    }

    /// Returns the type that declares `method`, followed by its supertypes.
    pub fn collect_receiver_types(&mut self, method: DeclarationRef) -> Vec<Target> {
        let Some(mut owner) = self.store.find_owner(method) else { return Vec::new() };
        let mut types = Vec::new();
        if self.store[owner].kind == DeclarationKind::Extension {
            let extended = self.evaluate_value(owner.file, self.store[owner].declared_type);
            types = self.collect_supertypes(owner);
            owner = extended.as_type().map_or(owner, |class| class.declaration);
        }
        types.push(Target::Declaration(owner));
        types.extend(self.collect_supertypes(owner));
        types
    }

    /// Returns whether the member `expression`, which resolves to `base`, can invoke an override of `base` in the type
    /// whose [`Evaluator::collect_receiver_types`] are `receiver_types`.
    pub fn may_dispatch(
        &mut self,
        file: FileIndex,
        expression: ExpressionId,
        base: DeclarationRef,
        receiver_types: &[Target],
    ) -> bool {
        let symbols = self.get_symbols(file);
        let receiver = match symbols[expression] {
            Expression::Member { object, .. } => self.evaluate_value(file, object),
            Expression::Name { scope, .. } => {
                // An implicit receiver is the innermost enclosing type that has `base`.
                let scopes = std::iter::successors(Some(scope), |&scope| symbols[scope].parent);
                let owners =
                    scopes.filter_map(|scope| symbols[scope].owner.filter(|&id| symbols[id].body == Some(scope)));
                let mut classes = owners.map(|id| Type::new(DeclarationRef { file, id }));
                let Some(base_owner) = self.store.find_owner(base) else { return false };
                classes
                    .find(|class| self.find_ancestor(class, base_owner, file).is_some())
                    .map_or(Value::Unknown, Value::This)
            }
            _ => return false,
        };
        let alternatives =
            if let Value::Union(alternatives) = &receiver { alternatives } else { std::slice::from_ref(&receiver) };
        let semantics = self.get_semantics(file);
        alternatives.iter().any(|alternative| match alternative {
            Value::Super(_) => false,
            // `Base.method(self)` is a static call where `Base(...)` constructs, and a method reference elsewhere.
            Value::Class(_) if semantics.calls_construct => false,
            Value::ExternalInstance(symbol) => receiver_types.contains(&Target::External(symbol.clone())),
            other => other.as_type().is_none_or(|class| {
                // A struct forwards the call to the interface that it embeds.
                let is_forwarded = semantics.has_structural_interfaces
                    && self.store[class.declaration].kind != DeclarationKind::Interface
                    && !self.store[class.declaration.file].is_library();
                is_forwarded || receiver_types.contains(&Target::Declaration(class.declaration))
            }),
        })
    }
}
