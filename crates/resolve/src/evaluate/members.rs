//! Looks up a member of a value.

use ast_find_symbols::{DeclarationKind, Flags, Namespaces, protocol};

use super::{Evaluator, Key};
use crate::value::{DeclarationRef, FileIndex, Resolved, Substitution, Target, Type, Value, Values};

const MAX_DEREFERENCES: usize = 8;

impl Evaluator<'_> {
    /// Returns the value of the synthetic member `name` of `object`.
    pub(super) fn find_protocol(&mut self, file: FileIndex, object: &Value, name: &str) -> Option<Value> {
        self.find_member(object, Key::new(name, file)).map(|found| found.value).filter(Value::is_informative)
    }

    /// Finds a declared member of `object`, or else attributes it to a type outside the project.
    pub(super) fn find_member(&mut self, object: &Value, key: Key<'_>) -> Option<Resolved> {
        let is_protocol = key.name.starts_with('@');
        match object {
            Value::Union(alternatives) => return self.find_in_union(alternatives, key),
            Value::External(path) if key.name == "default" => {
                return Some(self.resolve_external(key.file, path.clone()));
            }
            Value::External(path) if !is_protocol => {
                return self
                    .find_described_member(path, key)
                    .or_else(|| Some(self.resolve_external_member(key.file, path, key.name)));
            }
            // Indexing a generic function or class supplies its type arguments.
            Value::Function(..) | Value::Class(_) if key.name == protocol::INDEX => {
                return Some(Resolved::from_value(object.clone()));
            }
            _ => {}
        }
        let mut receiver = object.clone();
        for _ in 0..MAX_DEREFERENCES {
            let found = self.find_declared_member(&receiver, key).or_else(|| self.find_implicit_member(&receiver, key));
            if let Some(found) = found {
                return self.find_blanket_override(&receiver, &found, key).or(Some(found));
            }
            match self.find_declared_member(&receiver, Key::new(protocol::DEREF, key.file)) {
                Some(found) => receiver = found.value,
                None => break,
            }
        }
        if is_protocol {
            return (key.name == protocol::AWAIT).then(|| Resolved::from_value(object.clone()));
        }
        let owner = self.find_external_owner(&receiver, key.file)?;
        let target = self.resolve_external_member(key.file, &owner, key.name).target;
        // The member of an instance has no known type, but the member of a type may be a nested type.
        let value = match (&receiver, &target) {
            (Value::Class(_), Target::External(symbol)) => Value::External(symbol.clone()),
            _ => Value::Unknown,
        };
        Some(Resolved { target, value })
    }

    /// The member has a definition only if all alternatives that have the member agree.
    fn find_in_union(&mut self, alternatives: &[Value], key: Key<'_>) -> Option<Resolved> {
        let members: Vec<_> =
            alternatives.iter().filter_map(|alternative| self.find_member(alternative, key)).collect();
        let first = members.first()?.target.clone();
        let target = if members.iter().all(|member| member.target == first) { first } else { Target::Unknown };
        Some(Resolved { target, value: Value::from_alternatives(members.into_iter().map(|member| member.value)) })
    }

    /// Returns the symbol of the only type outside the project from which `object` can inherit undeclared members.
    fn find_external_owner(&mut self, object: &Value, file: FileIndex) -> Option<String> {
        let class = match object {
            Value::ExternalInstance(symbol) => return Some(symbol.to_string()),
            Value::Tuple(_) => {
                return Some(self.get_semantics(file).tuple_type.to_owned()).filter(|name| !name.is_empty());
            }
            Value::TypeParameter(parameter) => {
                let bound = self.evaluate_value(parameter.file, self.store[*parameter].declared_type);
                return self.run_nested(|evaluator| evaluator.find_external_owner(&bound, file));
            }
            other => other.as_type()?.declaration,
        };
        // A type with extensions has its members declared in the project, whatever external traits it implements.
        let is_library = self.store[class.file].is_library();
        if !is_library && self.find_extension_context(file).is_some() {
            return None;
        }
        let ancestors = self.collect_ancestors(class, file);
        let mut external = ancestors
            .iter()
            .filter_map(|ancestor| if let Value::ExternalInstance(symbol) = ancestor { Some(symbol) } else { None });
        if let Some(first) = external.next().filter(|_| !is_library) {
            return external.all(|other| other == first).then(|| first.to_string());
        }
        let library_type =
            ancestors.iter().filter_map(Value::as_type).find(|it| self.store[it.declaration.file].is_library());
        library_type.map(|found| self.format_symbol(found.declaration))
    }

    /// Finds a member that a blanket extension or the root of the type hierarchy provides.
    fn find_implicit_member(&mut self, object: &Value, key: Key<'_>) -> Option<Resolved> {
        if !object.is_informative() || matches!(object, Value::Module(_)) || key.name.starts_with('@') {
            return None;
        }
        if let Some(found) = self.find_blanket_member(object, key, None) {
            return Some(found);
        }
        let is_function = matches!(object, Value::Function(..)) && self.get_semantics(key.file).has_open_globals;
        let root = self.find_standard_type(
            key.file,
            if is_function { "Function" } else { self.get_semantics(key.file).root_type },
        )?;
        self.find_in_type(root.value.as_type()?, object, key, 0)
    }

    /// Finds a member that the project or the library description declares for `object`.
    pub(super) fn find_declared_member(&mut self, object: &Value, key: Key<'_>) -> Option<Resolved> {
        match object {
            Value::Module(module) => self.find_in_module(module, key, &mut Vec::new()),
            Value::Instance(class) | Value::This(class) | Value::Class(class) => {
                self.find_in_type(class, object, key, 0)
            }
            Value::Super(class) => self.find_in_type(class, &Value::This(class.clone()), key, 1),
            Value::Function(function, _) if self.store[*function].body.is_some() => {
                self.find_in_type(&Type::new(*function), &Value::Class(Type::new(*function)), key, 0)
            }
            Value::Tuple(items) => match key.name.parse::<usize>() {
                Ok(index) => items.get(index).cloned().map(Resolved::from_value),
                Err(_) => {
                    let class = self.convert_tuple_to_type(key.file, items)?;
                    self.find_in_type(&class, &Value::Instance(class.clone()), key, 0)
                }
            },
            Value::TypeParameter(parameter) => self.collect_bounds(*parameter).iter().find_map(|bound| match bound {
                Value::Instance(class) => self.find_in_type(class, object, key, 0),
                other => self.run_nested(|evaluator| evaluator.find_declared_member(other, key)),
            }),
            Value::Intersection(parts) => parts.iter().find_map(|part| self.find_declared_member(part, key)),
            Value::Union(alternatives) => self.find_in_union(alternatives, key),
            _ => None,
        }
    }

    pub(super) fn convert_tuple_to_type(&mut self, file: FileIndex, items: &[Value]) -> Option<Type> {
        let declaration =
            self.find_standard_type(file, self.get_semantics(file).tuple_type)?.value.as_type()?.declaration;
        Some(Type { declaration, arguments: Values::from_iter([Value::from_alternatives(items.iter().cloned())]) })
    }

    /// Returns the declarations of `key` directly in `owner`. Prefers static members if `is_static` is set.
    pub(super) fn collect_own_members(
        &self,
        owner: DeclarationRef,
        key: Key<'_>,
        is_static: bool,
    ) -> Vec<DeclarationRef> {
        let symbols = self.get_symbols(owner.file);
        let ids = self.store[owner].body.into_iter().flat_map(|body| symbols.find_declarations(body, key.name));
        let mut members: Vec<_> = ids
            .filter(|&id| symbols[id].namespaces.intersects(key.namespaces))
            .map(|id| DeclarationRef { id, ..owner })
            .collect();
        let has_expected_side =
            |member: &DeclarationRef| self.store[*member].flags.contains(Flags::STATIC) == is_static;
        if members.iter().any(has_expected_side) || (!is_static && self.store[owner].kind != DeclarationKind::Object) {
            members.retain(has_expected_side);
        }
        members
    }

    /// Searches `class` and its ancestors, except the first `skip_count`, for a member of `receiver`.
    pub(super) fn find_in_type(
        &mut self,
        class: &Type,
        receiver: &Value,
        key: Key<'_>,
        skip_count: usize,
    ) -> Option<Resolved> {
        let (is_static, semantics) = (matches!(receiver, Value::Class(_)), self.get_semantics(key.file));
        // Reading a type's own members first avoids a cycle when its supertypes name one of those members.
        let own_type = Value::Instance(Type::new(class.declaration));
        let has_own_type = key.namespaces == Namespaces::TYPE
            && !self.collect_own_members(class.declaration, key, is_static).is_empty();
        let ancestors =
            if has_own_type { [own_type].into() } else { self.collect_ancestors(class.declaration, key.file) };
        let mut owners: Vec<(&Type, Vec<DeclarationRef>)> = Vec::new();
        for owner in ancestors.iter().skip(skip_count).filter_map(Value::as_type) {
            let members = self.collect_own_members(owner.declaration, key, is_static);
            if members.is_empty() {
                continue;
            }
            let is_inherited = owner.declaration != class.declaration;
            let is_hidden = semantics.has_implicit_receiver
                && is_inherited
                && members.iter().all(|&member| self.store[member].flags.contains(Flags::PRIVATE));
            if is_hidden || !self.is_applicable_owner(owner.declaration, class, key) {
                continue;
            }
            let is_assigned = members.iter().all(|&member| self.store[member].flags.contains(Flags::ASSIGNED));
            owners.push((owner, members));
            let may_be_overloaded = semantics.has_static_overloads && key.arguments.is_some();
            if !is_assigned && !may_be_overloaded {
                break;
            }
        }
        let (owner, members) = match owners.len() {
            0 | 1 => owners.pop()?,
            _ => match self.select_owner(&owners, key) {
                Some(index) => owners.swap_remove(index),
                None => return Some(Resolved::default()),
            },
        };
        let is_applicable = || members.iter().any(|&member| self.accepts_argument_count(member, key));
        if semantics.has_implicit_receiver && !is_applicable() {
            return None;
        }
        let mut found = self.select_declaration(members, key)?;
        if !found.value.is_informative() && !semantics.has_static_overloads {
            let assigned = owners.into_iter().filter_map(|(_, members)| self.select_declaration(members, key));
            found.value = Value::from_alternatives(assigned.map(|found| found.value));
        }
        let to_receiver = Substitution { receiver: Some(receiver.to_instance()), ..self.build_substitution(class) };
        found.value = found.value.substitute(&self.build_substitution(owner)).substitute(&to_receiver);
        Some(found)
    }

    /// Returns the index of the entry in `owners` whose members apply, or `None` if that is ambiguous.
    fn select_owner(&mut self, owners: &[(&Type, Vec<DeclarationRef>)], key: Key<'_>) -> Option<usize> {
        let store = self.store;
        if !self.get_semantics(key.file).has_static_overloads {
            // An assignment to an inherited field declares nothing new.
            let is_declared = |members: &[DeclarationRef]| {
                members
                    .iter()
                    .any(|&member| !store[member].flags.contains(Flags::ASSIGNED) && !store[member.file].is_library())
            };
            return Some(owners.iter().position(|(_, members)| is_declared(members)).unwrap_or(0));
        }
        let is_extension = |owner: &Type| store[owner.declaration].kind == DeclarationKind::Extension;
        let is_inherent = |owner: &Type| {
            store[owner.declaration.file].symbols.get_expressions(store[owner.declaration].supertypes).is_empty()
        };
        let first = owners[0].0;
        let is_candidate = |owner: &Type| {
            !is_extension(first)
                || (is_extension(owner)
                    && is_inherent(owner) == is_inherent(first)
                    && !store[owner.declaration].flags.contains(Flags::INACTIVE))
        };
        let functions: Vec<_> =
            owners.iter().filter(|(owner, _)| is_candidate(owner)).flat_map(|(_, members)| members).copied().collect();
        if functions.len() < 2 || store[first.declaration.file].is_library() {
            return Some(owners.iter().position(|(owner, _)| is_candidate(owner)).unwrap_or(0));
        }
        let best_fits = self.find_best_fits(&functions, key);
        // Equal fits in a class hierarchy are overrides, of which the first wins.
        if is_extension(first) && best_fits.len() != 1 {
            return None;
        }
        Some(
            best_fits
                .first()
                .and_then(|best| owners.iter().position(|(_, members)| members.contains(best)))
                .unwrap_or(0),
        )
    }
}
