//! Selects among declarations of one name: conditional definitions, repeated assignments and overloads.

use ast_find_symbols::{DeclarationKind, Flags, Namespaces};

use super::{Evaluator, Key};
use crate::value::{DeclarationRef, Resolved, Target, Type, Value};

/// Only this many assignments contribute to the type of a variable.
const MAX_ASSIGNMENTS: usize = 16;

impl Evaluator<'_> {
    /// `candidates` are in source order.
    pub(super) fn select_declaration(&mut self, mut candidates: Vec<DeclarationRef>, key: Key<'_>) -> Option<Resolved> {
        let store = self.store;
        candidates.retain(|&candidate| store[candidate].namespaces.intersects(key.namespaces));
        let mut prefer = |is_preferred: &dyn Fn(DeclarationRef) -> bool| {
            if candidates.len() > 1 && candidates.iter().any(|&candidate| is_preferred(candidate)) {
                candidates.retain(|&candidate| is_preferred(candidate));
            }
        };
        prefer(&|candidate| !store[candidate].flags.contains(Flags::INACTIVE));
        prefer(&|candidate| store[candidate].kind == DeclarationKind::Narrowing);
        if key.namespaces == Namespaces::TYPE {
            prefer(&|candidate| store[candidate].kind == DeclarationKind::TypeAlias);
        }
        prefer(&|candidate| store[candidate].kind == DeclarationKind::Class);
        prefer(&|candidate| {
            !matches!(
                store[candidate].kind,
                DeclarationKind::Variable | DeclarationKind::Parameter | DeclarationKind::Module
            )
        });
        let first = *candidates.first()?;
        if let Some(found) = key.found {
            found.borrow_mut().extend(&candidates);
        }
        if !matches!(store[first].kind, DeclarationKind::Variable | DeclarationKind::Parameter) || candidates.len() == 1
        {
            let mut results = candidates.iter().map(|&candidate| self.resolve_declaration(candidate));
            return Some(results.find(Resolved::is_known).unwrap_or_default());
        }
        let value = match candidates.iter().find(|&&candidate| store[candidate].declared_type.is_known()) {
            Some(&annotated) => self.resolve_declaration(annotated).value,
            None => Value::from_alternatives(
                candidates.iter().take(MAX_ASSIGNMENTS).map(|&candidate| self.resolve_declaration(candidate).value),
            ),
        };
        let declared = candidates.iter().find(|&&candidate| !store[candidate].flags.contains(Flags::ASSIGNED));
        Some(Resolved { target: Target::Declaration(*declared.unwrap_or(&first)), value })
    }

    /// If `found` is a function with overloads in its scope, returns the one that fits the arguments of `key` best.
    pub(super) fn select_overload(&mut self, found: Resolved, key: Key<'_>) -> Resolved {
        let (Some(_), Value::Function(function, substitution)) = (key.arguments, &found.value) else { return found };
        let (symbols, declaration) = (self.get_symbols(function.file), &self.store[*function]);
        let ids = symbols.find_declarations(declaration.scope, self.store.get_name(*function));
        let overloads: Vec<_> = ids
            .filter(|&id| symbols[id].kind == DeclarationKind::Function)
            .map(|id| DeclarationRef { id, ..*function })
            .collect();
        if overloads.len() < 2 {
            return found;
        }
        let Some(best) = self.find_best_fits(&overloads, key).first().copied() else { return found };
        let target =
            if found.target == Target::Declaration(*function) { Target::Declaration(best) } else { found.target };
        Resolved { target, value: Value::Function(best, substitution.clone()) }
    }

    /// Returns those of `functions` that accept the arguments of `key` with the best score, in their original order.
    pub(super) fn find_best_fits(&mut self, functions: &[DeclarationRef], key: Key<'_>) -> Vec<DeclarationRef> {
        let accepts_count: Vec<_> =
            functions.iter().copied().filter(|&function| self.accepts_argument_count(function, key)).collect();
        if accepts_count.len() < 2 {
            return accepts_count;
        }
        let scores: Vec<_> = accepts_count.iter().map(|&function| self.score_arguments(function, key)).collect();
        let best_score = scores.iter().copied().max().flatten();
        accepts_count
            .into_iter()
            .zip(scores)
            .filter(|(_, score)| *score == best_score)
            .map(|(function, _)| function)
            .collect()
    }

    pub(super) fn accepts_argument_count(&self, function: DeclarationRef, key: Key<'_>) -> bool {
        let Some(arguments) = key.arguments else { return true };
        let (count, flags) = (self.get_symbols(key.file).get_expressions(arguments).len(), || {
            self.store.iter_parameters(function).map(|parameter| self.store[parameter].flags)
        });
        let required_count = flags().filter(|flags| !flags.intersects(Flags::OPTIONAL | Flags::VARIADIC)).count();
        self.store[function].kind != DeclarationKind::Function
            || (count >= required_count
                && (count <= flags().count() || flags().any(|flags| flags.contains(Flags::VARIADIC))))
    }

    /// Returns `None` if an argument certainly does not fit. A higher score is a more specific match.
    pub(super) fn score_arguments(&mut self, function: DeclarationRef, key: Key<'_>) -> Option<u32> {
        let arguments = key.arguments.map_or(&[][..], |list| self.get_symbols(key.file).get_expressions(list));
        let mut score = 1;
        for (parameter, &argument) in self.store.iter_parameters(function).zip(arguments) {
            if self.store[parameter].flags.contains(Flags::VARIADIC) {
                return Some(score - 1);
            }
            let (expected, actual) = (
                self.evaluate_value(function.file, self.store[parameter].declared_type),
                self.evaluate_value(key.file, argument),
            );
            score += 2 * self.score_argument(&expected, &actual, key)?;
        }
        Some(score)
    }

    fn score_argument(&mut self, expected: &Value, actual: &Value, key: Key<'_>) -> Option<u32> {
        let is_nominal = self.get_semantics(key.file).has_static_overloads;
        let is_project_type = |class: &Type| !self.store[class.declaration.file].is_library();
        match (expected, actual) {
            (Value::ExternalInstance(expected), Value::ExternalInstance(actual)) if expected == actual => Some(2),
            (Value::Instance(expected), Value::Instance(actual) | Value::This(actual)) => {
                // Numbers convert to each other, and to nothing else that is final.
                let is_certain = is_nominal
                    && (is_project_type(expected)
                        || self.is_final_library_type(expected)
                        || (self.is_number(expected) && !self.is_number(actual)));
                match self.find_ancestor(actual, expected.declaration, key.file) {
                    Some(_) => Some(1 + u32::from(expected.declaration == actual.declaration)),
                    None => (!is_certain).then_some(0),
                }
            }
            (Value::Instance(expected), Value::ExternalInstance(_)) => {
                (!(is_nominal && is_project_type(expected))).then_some(0)
            }
            (_, Value::Function(actual, _)) => match self.find_signature(key.file, expected) {
                Some((signature, _)) => Some(
                    1 + u32::from(
                        self.store.iter_parameters(signature).len() == self.store.iter_parameters(*actual).len(),
                    ),
                ),
                None => (!(is_nominal && expected.as_type().is_some())).then_some(0),
            },
            _ => Some(0),
        }
    }

    fn is_number(&self, class: &Type) -> bool {
        matches!(
            self.store.get_name(class.declaration),
            "Byte" | "Short" | "Character" | "Integer" | "Long" | "Float" | "Double"
        )
    }

    /// Returns whether no project type can be a subtype of the library type `class`.
    fn is_final_library_type(&self, class: &Type) -> bool {
        matches!(
            self.store.get_name(class.declaration),
            "String" | "Boolean" | "Class" | "Array" | "Optional" | "Vec" | "Option"
        )
    }
}
