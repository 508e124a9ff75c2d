//! Reports the declarations that a lookup finds directly. A rename changes those, and not the ones behind an alias.

use std::cell::RefCell;

use ast_find_symbols::{DeclarationKind, Expression, ExpressionId, Flags, Namespaces, ScopeId, protocol};

use super::names::END_OF_SCOPE;
use super::{Evaluator, Key};
use crate::value::{DeclarationRef, FileIndex, Resolved, Target, Value};

/// The result of one lookup.
#[derive(Default)]
pub(crate) struct Trace {
    /// The declarations with the name, which can be imports, aliases or those of a library description.
    pub declarations: Vec<DeclarationRef>,
    /// What the name finally refers to.
    pub target: Target,
}

impl Evaluator<'_> {
    fn trace_lookup(&mut self, key: Key<'_>, find: impl FnOnce(&mut Self, Key<'_>) -> Option<Resolved>) -> Trace {
        let (store, found) = (self.store, RefCell::default());
        let target = find(self, Key { found: Some(&found), ..key }).unwrap_or_default().target;
        let is_static = self.get_semantics(key.file).has_static_overloads;
        let (mut imports, mut declarations): (Vec<DeclarationRef>, Vec<_>) =
            found.into_inner().into_iter().partition(|&it| store[it].kind == DeclarationKind::Import);
        let is_member = |it: &DeclarationRef| store.find_owner(*it).is_some_and(|owner| store[owner].body.is_some());
        if is_static && declarations.iter().any(is_member) {
            // The search among extensions also visits members that it then rejects.
            declarations.retain(|&it| target == Target::Declaration(it));
        }
        // Where namespaces are separate, a declaration shows that an import of its name is in another namespace.
        if is_static && !declarations.is_empty() {
            imports.clear();
        } else if !declarations.is_empty() || target != Target::Unknown {
            imports.retain(|&import| self.resolve_declaration(import).is_known());
        }
        declarations.extend(imports);
        Trace { declarations, target }
    }

    /// Returns the default unless `expression` is a name or a member.
    pub fn trace_expression(&mut self, file: FileIndex, expression: ExpressionId) -> Trace {
        let symbols = self.get_symbols(file);
        match symbols[expression] {
            Expression::Name { name, namespaces, scope, offset, arguments } => {
                let key = Key { namespaces, arguments, ..Key::new(&symbols[name], file) };
                self.trace_lookup(key, |evaluator, key| evaluator.find_name(key, scope, offset, expression))
            }
            Expression::Member { object, name, namespaces, scope, arguments } => {
                let key = Key { namespaces, arguments, scope: Some(scope), ..Key::new(&symbols[name], file) };
                let object = self.evaluate_value(file, object);
                self.trace_lookup(key, |evaluator, key| evaluator.find_member(&object, key))
            }
            _ => Trace::default(),
        }
    }

    pub fn trace_member(&mut self, file: FileIndex, object: &Value, name: &str) -> Trace {
        self.trace_lookup(Key::new(name, file), |evaluator, key| evaluator.find_member(object, key))
    }

    /// Looks up `name` after the segments `qualifiers`, which start in `scope`.
    pub fn trace_path(&mut self, file: FileIndex, scope: ScopeId, qualifiers: &[String], name: &str) -> Trace {
        let find_name =
            |evaluator: &mut Self, key: Key<'_>| evaluator.find_name(key, scope, END_OF_SCOPE, ExpressionId::UNKNOWN);
        let Some((root, members)) = qualifiers.split_first() else {
            return self.trace_lookup(Key::new(name, file), find_name);
        };
        let to_key = |segment| Key { namespaces: Namespaces::TYPE, ..Key::new(segment, file) };
        let find_module = |evaluator: &mut Self| {
            let specifier = root.trim_start_matches('$');
            let entity = evaluator.get_system(file).resolve_specifier(evaluator.store, file, specifier)?;
            (specifier == "crate").then(|| evaluator.resolve_entity(entity, to_key("")))?
        };
        let mut object = find_name(self, to_key(root)).or_else(|| find_module(self)).unwrap_or_default().value;
        for member in members {
            object = self.find_member(&object, to_key(member)).unwrap_or_default().value;
        }
        self.trace_member(file, &object, name)
    }

    /// Returns whether the keys of a literal of the type `value` are expressions.
    pub fn is_indexed(&mut self, file: FileIndex, value: &Value) -> bool {
        self.find_member(value, Key::new(protocol::INDEX, file)).is_some()
    }

    /// Returns `class`, then its extensions and the types whose members it inherits or implements. Also returns the
    /// symbols of the external types among them, with an empty symbol for a type that does not resolve.
    pub fn collect_related_types(&mut self, class: DeclarationRef) -> (Vec<DeclarationRef>, Vec<String>) {
        let (mut types, mut external_types, mut next_index) = (vec![class], Vec::new(), 0);
        while let Some(&current) = types.get(next_index) {
            next_index += 1;
            let (declaration, symbols) = (&self.store[current], self.get_symbols(current.file));
            let mut values = Vec::new();
            if declaration.kind != DeclarationKind::Extension && !self.store[current.file].is_library() {
                let own_type = crate::value::Type::new(current);
                values.extend(self.collect_extensions(&own_type, None).into_iter().map(Value::Instance));
            }
            let lists = [declaration.supertypes, declaration.interfaces].map(|list| symbols.get_expressions(list));
            for &supertype in lists.concat().iter().filter(|supertype| supertype.is_known()) {
                let value = self.evaluate_value(current.file, supertype);
                values.push(self.unwrap_module(current.file, value).to_instance());
            }
            while let Some(value) = values.pop() {
                match value {
                    Value::Intersection(parts) | Value::Union(parts) => values.extend(parts.iter().cloned()),
                    Value::ExternalInstance(symbol) => external_types.push(symbol.to_string()),
                    other => match other.as_type().map(|found| found.declaration) {
                        Some(found) if types.contains(&found) => {}
                        Some(found) => types.push(found),
                        None => external_types.push(String::new()),
                    },
                }
            }
        }
        let described = types.iter().filter(|found| self.store[found.file].is_library());
        external_types.extend(described.map(|&found| self.format_symbol(found)).collect::<Vec<_>>());
        (types, external_types)
    }

    /// Returns the declarations of `name` directly in `owner`, on the side that `is_static` selects.
    pub fn collect_members(&self, owner: DeclarationRef, name: &str, is_static: bool) -> Vec<DeclarationRef> {
        let mut members = self.collect_own_members(owner, Key::new(name, owner.file), is_static);
        members.retain(|&member| self.store[member].flags.contains(Flags::STATIC) == is_static);
        members
    }

    /// Returns the type whose members every type in the language of `file` has.
    pub fn find_root_type(&mut self, file: FileIndex) -> Option<DeclarationRef> {
        Some(self.find_standard_type(file, self.get_semantics(file).root_type)?.value.as_type()?.declaration)
    }
}
