//! Finds the supertypes of a type, and the methods that a method overrides or implements.

use ast_find_symbols::{DeclarationKind, Flags, protocol};

use super::{Evaluator, Key};
use crate::value::{DeclarationRef, Target, Type, Value};

impl Evaluator<'_> {
    /// Returns the supertypes of `class` transitively, nearest first. An extension has only those that it adds.
    pub fn collect_supertypes(&mut self, mut class: DeclarationRef) -> Vec<Target> {
        // The name of a class expression is that of its variable.
        if let Value::Class(value) = self.resolve_declaration(class).value
            && self.store[value.declaration].variable == Some(class.id)
        {
            class = value.declaration;
        }
        if self.get_semantics(class.file).has_structural_interfaces {
            return self.collect_satisfied_interfaces(class).into_iter().map(Target::Declaration).collect();
        }
        let (mut supertypes, mut next_index) = (vec![Target::Declaration(class)], 0);
        while let Some(current) = supertypes.get(next_index).cloned() {
            next_index += 1;
            let Target::Declaration(current) = current else { continue };
            let mut related = self.collect_ancestors(current, class.file).to_vec();
            related.extend(self.evaluate_list(current.file, self.store[current].interfaces));
            for value in related {
                let target = match self.unwrap_module(class.file, value).to_instance() {
                    Value::ExternalInstance(symbol) => Target::External(symbol),
                    Value::Instance(found) if self.store[found.declaration].kind != DeclarationKind::Extension => {
                        Target::Declaration(found.declaration)
                    }
                    _ => continue,
                };
                if !supertypes.contains(&target) {
                    supertypes.push(target);
                }
            }
        }
        supertypes.split_off(1)
    }

    /// Returns the declarations of the name of `method` in the supertypes of its owner.
    pub fn collect_overridden(&mut self, method: DeclarationRef) -> Vec<DeclarationRef> {
        let Some(mut owner) = self.store.find_owner(method) else { return Vec::new() };
        let semantics = self.get_semantics(method.file);
        if semantics.has_structural_interfaces && self.store[owner].kind == DeclarationKind::Extension {
            let extended = self.evaluate_value(owner.file, self.store[owner].declared_type);
            owner = extended.as_type().map_or(owner, |class| class.declaration);
        }
        let name = self.store.get_name(method);
        if self.store[method].flags.contains(Flags::STATIC) || semantics.constructor_name == Some(name) {
            return Vec::new();
        }
        let mut overridden = Vec::new();
        for supertype in self.collect_supertypes(owner) {
            let Target::Declaration(supertype) = supertype else { continue };
            let mut candidates = self.collect_own_members(supertype, Key::new(name, method.file), false);
            if semantics.has_implicit_receiver {
                candidates.retain(|&candidate| self.has_same_parameters(candidate, method));
            }
            overridden.extend(candidates);
        }
        overridden
    }

    fn collect_satisfied_interfaces(&mut self, class: DeclarationRef) -> Vec<DeclarationRef> {
        let (methods, library) = (self.collect_methods(class), self.store.load_library(class.file));
        let system = self.get_system(class.file);
        let names = methods.iter().map(|&method| self.store.get_name(method)).chain([""]);
        let mut candidates: Vec<_> =
            names.flat_map(|name| system.find_interfaces(self.store, class.file, name)).collect();
        let described = self.get_symbols(library).iter_declarations();
        let markers = described.filter(|(_, member)| &self.get_symbols(library)[member.name] == protocol::INTERFACE);
        candidates.extend(markers.filter_map(|(id, _)| self.store.find_owner(DeclarationRef { file: library, id })));
        candidates.sort_by_key(|candidate| (&self.store[candidate.file].path, candidate.id));
        candidates.dedup();
        candidates.retain(|&interface| {
            let required = self.collect_methods(interface);
            interface != class && !required.is_empty() && required.iter().all(|&method| self.has_method(class, method))
        });
        candidates
    }

    /// Returns the methods of `class` and of the types that it embeds.
    fn collect_methods(&mut self, class: DeclarationRef) -> Vec<DeclarationRef> {
        let (store, ancestors) = (self.store, self.collect_ancestors(class, class.file));
        let members = ancestors.iter().filter_map(Value::as_type).flat_map(|&Type { declaration: owner, .. }| {
            let ids = store[owner].body.into_iter().flat_map(move |body| store[owner.file].symbols.iter_scope(body));
            ids.map(move |id| DeclarationRef { id, ..owner })
        });
        let is_method = |member: &DeclarationRef| {
            store[*member].kind == DeclarationKind::Function
                || (store[member.file].is_library() && !store.get_name(*member).starts_with('@'))
        };
        members.filter(is_method).collect()
    }

    fn has_method(&mut self, class: DeclarationRef, required: DeclarationRef) -> bool {
        let (name, store) = (self.store.get_name(required), self.store);
        let found = self.find_declared_member(&Value::Instance(Type::new(class)), Key::new(name, class.file));
        let Some(Target::Declaration(actual)) = found.map(|found| found.target) else { return false };
        // An unexported method belongs to its package.
        if !name.starts_with(char::is_uppercase) && store[actual.file].directory() != store[required.file].directory() {
            return false;
        }
        if store[actual.file].is_library() {
            return true;
        }
        let signature = self.resolve_declaration(required).value;
        store[actual].kind == DeclarationKind::Function
            && self.find_signature(class.file, &signature).is_none_or(|(required, _)| {
                self.has_same_parameters(required, actual)
                    && may_be_same_type(&self.compute_return_type(required), &self.compute_return_type(actual))
            })
    }

    fn has_same_parameters(&mut self, first: DeclarationRef, second: DeclarationRef) -> bool {
        let (first, second) = (self.store.iter_parameters(first), self.store.iter_parameters(second));
        first.len() == second.len()
            && first.zip(second).all(|(first, second)| {
                may_be_same_type(&self.resolve_declaration(first).value, &self.resolve_declaration(second).value)
            })
    }
}

/// Returns `false` only if the types certainly differ.
fn may_be_same_type(first: &Value, second: &Value) -> bool {
    let match_all = |first: &[Value], second: &[Value]| first.iter().zip(second).all(|(a, b)| may_be_same_type(a, b));
    match (first, second) {
        (Value::Unknown | Value::TypeParameter(_), _) | (_, Value::Unknown | Value::TypeParameter(_)) => true,
        (Value::Function(..), Value::Function(..)) => true,
        (Value::Tuple(first), Value::Tuple(second)) => first.len() == second.len() && match_all(first, second),
        (Value::Instance(first), Value::Instance(second)) => {
            first.declaration == second.declaration && match_all(&first.arguments, &second.arguments)
        }
        _ => first == second,
    }
}
