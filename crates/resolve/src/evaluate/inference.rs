//! Infers type arguments by matching declared types against the types of actual values.

use ast_find_symbols::{Expression, ExpressionId, protocol};

use super::Evaluator;
use super::calls::{Call, Signature};
use crate::value::{DeclarationRef, FileIndex, Substitution, Type, Value, Values};

/// Recursive types are matched only to this depth.
const MAX_MATCH_DEPTH: u32 = 6;

impl Evaluator<'_> {
    /// Binds the type parameters of `generic`, a function or a class, for `call`. If `pending_index` is set, that
    /// argument's own type is being inferred, so it and later anonymous functions are not examined.
    pub(super) fn infer_type_arguments(
        &mut self,
        generic: DeclarationRef,
        signature: Option<&Signature>,
        call: Call,
        pending_index: Option<usize>,
    ) -> Substitution {
        let (symbols, explicit) = (self.get_symbols(call.file), self.evaluate_list(call.file, call.type_arguments));
        let bindings =
            self.store.iter_type_parameters(generic).zip(explicit).filter(|(_, value)| value.is_informative());
        let mut inferred = Substitution { bindings: bindings.collect(), receiver: None };
        for (index, &argument) in symbols.get_expressions(call.arguments).iter().enumerate() {
            let is_pending = pending_index
                .is_some_and(|pending| index >= pending && matches!(symbols[argument], Expression::Declaration(_)));
            if let (false, Some(signature)) = (is_pending, signature)
                && let Some(pattern) = self.compute_parameter_type(signature, index).filter(Value::has_type_parameter)
            {
                let actual = self.evaluate_value(call.file, argument);
                self.match_types(call.file, &pattern, &actual, &mut inferred, 0);
            }
        }
        // In a language that lists them, other parameters belong to the caller and must stay as they are.
        if !self.get_semantics(call.file).binds_late {
            inferred.bindings.retain(|(bound, _)| self.store.iter_type_parameters(generic).any(|own| own == *bound));
        }
        for parameter in self.store.iter_type_parameters(generic) {
            if inferred.find_binding(parameter).is_none() {
                let declaration = &self.store[parameter];
                let fallback = if declaration.value.is_known() { declaration.value } else { declaration.declared_type };
                let fallback = self.evaluate_value(parameter.file, fallback);
                inferred.bindings.push((parameter, fallback));
            }
        }
        inferred
    }

    /// Adds to `inferred` the bindings under which `pattern` describes `actual`.
    fn match_types(
        &mut self,
        file: FileIndex,
        pattern: &Value,
        actual: &Value,
        inferred: &mut Substitution,
        depth: u32,
    ) -> Option<()> {
        if depth > MAX_MATCH_DEPTH || !actual.is_informative() || !pattern.has_type_parameter() {
            return None;
        }
        let pairs: Vec<(Value, Value)> = match (pattern, actual) {
            (Value::TypeParameter(parameter), _) => {
                if inferred.find_binding(*parameter).is_none() {
                    inferred.bindings.push((*parameter, actual.clone()));
                }
                return None;
            }
            (Value::Union(alternatives), _) => {
                // In `T | Promise<T>`, the more specific alternative binds first.
                let (bare, structured): (Vec<_>, Vec<_>) =
                    alternatives.iter().partition(|found| matches!(found, Value::TypeParameter(_)));
                structured.into_iter().chain(bare).map(|alternative| (alternative.clone(), actual.clone())).collect()
            }
            (_, Value::Union(alternatives)) => {
                alternatives.iter().map(|alternative| (pattern.clone(), alternative.clone())).collect()
            }
            (Value::Tuple(patterns), Value::Tuple(items)) => {
                patterns.iter().cloned().zip(items.iter().cloned()).collect()
            }
            (Value::Function(..), _) | (_, Value::Function(..)) => {
                let (function, substitution) = self.find_signature(file, pattern)?;
                let expected_result = self.compute_return_type(function).substitute(&substitution);
                if !expected_result.has_type_parameter() {
                    return None;
                }
                vec![(expected_result, self.call_value(actual, Call::without_arguments(file)))]
            }
            (Value::Instance(expected), _) => match self.view_as_ancestor(file, actual, expected.declaration) {
                Some(found) => expected.arguments.iter().cloned().zip(found.arguments.iter().cloned()).collect(),
                None => vec![(
                    self.find_protocol(file, pattern, protocol::ELEMENT)?,
                    self.find_protocol(file, actual, protocol::ELEMENT)?,
                )],
            },
            _ => return None,
        };
        for (pattern, actual) in pairs {
            self.match_types(file, &pattern, &actual, inferred, depth + 1);
        }
        None
    }

    fn view_as_ancestor(&mut self, file: FileIndex, value: &Value, ancestor: DeclarationRef) -> Option<Type> {
        let class = match value {
            Value::Tuple(items) => self.convert_tuple_to_type(file, items)?,
            other => other.as_type()?.clone(),
        };
        self.find_ancestor(&class, ancestor, file)
    }

    /// Fills in the unknown last argument of `declared`, as in `Vec<_>`, from the elements of `initializer`.
    pub(super) fn refine_type(&mut self, file: FileIndex, declared: Value, initializer: ExpressionId) -> Value {
        match declared {
            Value::Unknown => self.evaluate_value(file, initializer),
            Value::Instance(class) if class.arguments.last() == Some(&Value::Unknown) => {
                let initializer = self.evaluate_value(file, initializer);
                let arguments = match self.find_protocol(file, &initializer, protocol::ELEMENT) {
                    Some(Value::Tuple(items)) if items.len() == class.arguments.len() && items.len() > 1 => {
                        items.iter().cloned().collect()
                    }
                    Some(element) if class.arguments.len() == 1 => Values::from_iter([element]),
                    _ => class.arguments,
                };
                Value::Instance(Type { arguments, ..class })
            }
            other => other,
        }
    }
}
