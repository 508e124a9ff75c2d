//! Linearizes the supertypes and extensions of a type in the order in which members are looked up.

use std::sync::Arc;

use ast_find_symbols::DeclarationKind;

use super::Evaluator;
use crate::results::MemoKey;
use crate::value::{DeclarationRef, FileIndex, Resolved, Type, Value};

/// Embedded types are not deduplicated, so their number is limited.
const MAX_ANCESTORS: usize = 2048;

impl Evaluator<'_> {
    /// Returns an instance of `class`, then of each extension and supertype, in terms of the parameters of `class`.
    /// `file` determines which extensions of foreign types are visible.
    pub(super) fn collect_ancestors(&mut self, class: DeclarationRef, file: FileIndex) -> Arc<[Value]> {
        let context = self.find_extension_context(file);
        let key = MemoKey::Ancestors(class.id, context);
        let compute = |evaluator: &mut Self| {
            Resolved::from_value(Value::Intersection(evaluator.linearize(class, context).into()))
        };
        match &self.memoize(class.file, key, compute).value {
            Value::Intersection(ancestors) => ancestors.clone(),
            _ => Arc::default(),
        }
    }

    fn linearize(&mut self, class: DeclarationRef, context: Option<FileIndex>) -> Vec<Value> {
        let own_type = Type { declaration: class, arguments: self.store.collect_identity_arguments(class) };
        let extensions = self.collect_extensions(&own_type, context);
        let (mut ancestors, mut supertypes) = (vec![Value::Instance(own_type.clone())], Vec::new());
        for declared in std::iter::once(&own_type).chain(&extensions) {
            let (file, substitution) = (declared.declaration.file, self.build_substitution(declared));
            for supertype in self.evaluate_list(file, self.store[declared.declaration].supertypes) {
                match self.unwrap_module(file, supertype).to_instance().substitute(&substitution) {
                    Value::Intersection(parts) => supertypes.extend(parts.iter().cloned()),
                    supertype => supertypes.push(supertype),
                }
            }
        }
        ancestors.extend(extensions.into_iter().map(Value::Instance));
        let mut inherited: Vec<(usize, Value)> = Vec::new();
        for supertype in supertypes {
            let Some(parent) = supertype.as_type() else {
                inherited.push((0, supertype));
                continue;
            };
            let (substitution, mut depth) = (self.build_substitution(parent), 0);
            for ancestor in self.collect_ancestors(parent.declaration, context.unwrap_or(class.file)).iter() {
                let declaration = ancestor.as_type().map(|ancestor| ancestor.declaration);
                let is_extension =
                    declaration.is_some_and(|found| self.store[found].kind == DeclarationKind::Extension);
                // An extension of a trait object does not apply to the types that implement the trait.
                if is_extension
                    && context.is_some()
                    && self.store[parent.declaration].kind == DeclarationKind::Interface
                {
                    continue;
                }
                depth += usize::from(!is_extension);
                // A common ancestor comes after all its subtypes, as in Python's method resolution order.
                if !self.get_semantics(class.file).prefers_shallow_members {
                    inherited.retain(|(_, earlier)| {
                        declaration.is_none() || earlier.as_type().map(|found| found.declaration) != declaration
                    });
                }
                inherited.push((depth, ancestor.substitute(&substitution).limit_size()));
            }
        }
        let semantics = self.get_semantics(class.file);
        if semantics.prefers_shallow_members {
            inherited.sort_by_key(|(depth, _)| *depth);
            inherited.truncate(MAX_ANCESTORS);
        } else if semantics.has_implicit_receiver {
            // A method of a superclass takes precedence over a default method of an interface.
            inherited.sort_by_key(|(_, ancestor)| {
                ancestor.as_type().is_none_or(|found| self.store[found.declaration].kind != DeclarationKind::Class)
            });
        }
        ancestors.extend(inherited.into_iter().map(|(_, ancestor)| ancestor));
        ancestors
    }

    /// Returns `class` viewed as its ancestor `ancestor`.
    pub(super) fn find_ancestor(&mut self, class: &Type, ancestor: DeclarationRef, file: FileIndex) -> Option<Type> {
        if class.declaration == ancestor {
            return Some(class.clone());
        }
        let ancestors = self.collect_ancestors(class.declaration, file);
        let found =
            ancestors.iter().find(|found| found.as_type().is_some_and(|found| found.declaration == ancestor))?;
        found.substitute(&self.build_substitution(class)).as_type().cloned()
    }
}
