//! Evaluates calls, and the types that a call gives to the anonymous functions among its arguments.

use std::sync::Arc;

use ast_find_symbols::{DeclarationKind, Expression, ExpressionId, Flags, List, protocol};

use super::{Evaluator, Key};
use crate::value::{DeclarationRef, FileIndex, Substitution, Type, Value};

/// A function and the substitution that applies to its parameter and return types.
pub(super) type Signature = (DeclarationRef, Arc<Substitution>);

/// The operands of one call expression.
#[derive(Clone, Copy)]
pub(super) struct Call {
    pub file: FileIndex,
    pub arguments: List,
    pub type_arguments: List,
    is_new: bool,
}

impl Call {
    pub fn without_arguments(file: FileIndex) -> Call {
        Call { file, arguments: List::default(), type_arguments: List::default(), is_new: false }
    }
}

impl Evaluator<'_> {
    fn evaluate_callee(&mut self, file: FileIndex, call: ExpressionId) -> Option<(Value, Call)> {
        let Expression::Call { callee, arguments, type_arguments, is_new } = self.get_symbols(file)[call] else {
            return None;
        };
        let callee = self.evaluate_value(file, callee);
        Some((self.unwrap_module(file, callee), Call { file, arguments, type_arguments, is_new }))
    }

    pub(super) fn evaluate_call(&mut self, file: FileIndex, call: ExpressionId) -> Value {
        self.evaluate_callee(file, call).map(|(callee, call)| self.call_value(&callee, call)).unwrap_or_default()
    }

    pub(super) fn compute_return_type(&mut self, function: DeclarationRef) -> Value {
        let declaration = &self.store[function];
        self.evaluate_value(
            function.file,
            if declaration.declared_type.is_known() { declaration.declared_type } else { declaration.value },
        )
    }

    pub(super) fn call_value(&mut self, callee: &Value, call: Call) -> Value {
        match callee {
            Value::Class(class) => self.construct_instance(class, call),
            Value::This(_) if self.find_extension_context(call.file).is_some() => callee.clone(),
            // By convention, only the name of a class is capitalized.
            Value::External(symbol) => {
                let name = symbol.rsplit(['.', ':', '/']).next().unwrap_or_default();
                let is_class = self.get_semantics(call.file).calls_construct && name.starts_with(char::is_uppercase);
                if call.is_new || is_class { callee.to_instance() } else { Value::Unknown }
            }
            Value::Function(function, _) if call.is_new && !self.store[*function].flags.contains(Flags::ABSTRACT) => {
                Value::Instance(Type::new(*function))
            }
            Value::Union(alternatives) => {
                Value::from_alternatives(alternatives.iter().map(|callee| self.call_value(callee, call)))
            }
            other => {
                let Some(signature) = self.find_signature(call.file, other) else { return Value::Unknown };
                let return_type = self.compute_return_type(signature.0).substitute(&signature.1);
                if !return_type.has_type_parameter() {
                    return return_type;
                }
                let inferred = self.infer_type_arguments(signature.0, Some(&signature), call, None);
                return_type.substitute(&inferred)
            }
        }
    }

    fn construct_instance(&mut self, class: &Type, call: Call) -> Value {
        let parameters = self.store.collect_identity_arguments(class.declaration);
        if parameters.is_empty() || !class.arguments.is_empty() {
            return Value::Instance(class.clone());
        }
        let constructor = self.find_constructor(class, call);
        let inferred = self.infer_type_arguments(class.declaration, constructor.as_ref(), call, None);
        Value::Instance(Type { declaration: class.declaration, arguments: parameters }).substitute(&inferred)
    }

    fn find_constructor(&mut self, class: &Type, call: Call) -> Option<Signature> {
        let name = self.get_semantics(call.file).constructor_name.unwrap_or(self.store.get_name(class.declaration));
        let name = if self.store[class.declaration.file].is_library() { protocol::CONSTRUCT } else { name };
        let key = Key { arguments: Some(call.arguments), ..Key::new(name, call.file) };
        let constructor = self.find_declared_member(&Value::Instance(class.clone()), key)?;
        let constructor = self.select_overload(constructor, key);
        self.find_signature(call.file, &constructor.value)
    }

    /// Returns the function that calling `value` invokes.
    pub(super) fn find_signature(&mut self, file: FileIndex, value: &Value) -> Option<Signature> {
        let callable = match value {
            Value::Function(function, substitution) => return Some((*function, substitution.clone())),
            Value::Union(parts) | Value::Intersection(parts) => {
                return parts.iter().find_map(|part| self.find_signature(file, part));
            }
            Value::TypeParameter(parameter) => {
                self.evaluate_value(parameter.file, self.store[*parameter].declared_type)
            }
            Value::Instance(class) | Value::This(class) => {
                let member = self.find_protocol(file, value, protocol::CALL);
                member.or_else(|| self.find_single_abstract_method(file, class))?
            }
            _ => return None,
        };
        self.run_nested(|evaluator| evaluator.find_signature(file, &callable))
    }

    /// Returns the method that a lambda implements if `class` is a functional interface.
    fn find_single_abstract_method(&mut self, file: FileIndex, class: &Type) -> Option<Value> {
        if !self.get_semantics(file).has_implicit_receiver
            || self.store[class.declaration].kind != DeclarationKind::Interface
        {
            return None;
        }
        let ancestors = self.collect_ancestors(class.declaration, file);
        let name = ancestors.iter().filter_map(Value::as_type).find_map(|owner| {
            let symbols = self.get_symbols(owner.declaration.file);
            let mut members = symbols.iter_scope(self.store[owner.declaration].body?);
            members.find(|&id| symbols[id].flags.contains(Flags::ABSTRACT)).map(|id| &symbols[symbols[id].name])
        })?;
        self.find_protocol(file, &Value::Instance(class.clone()), name)
    }

    /// Returns the type of the parameter of `signature` that receives the argument at `index`.
    pub(super) fn compute_parameter_type(
        &mut self,
        (function, substitution): &Signature,
        index: usize,
    ) -> Option<Value> {
        let is_variadic = |parameter: &DeclarationRef| self.store[*parameter].flags.contains(Flags::VARIADIC);
        let parameter = self
            .store
            .iter_parameters(*function)
            .enumerate()
            .find(|(position, found)| *position == index || is_variadic(found))?
            .1;
        let (is_variadic, mut declared_type) =
            (is_variadic(&parameter), self.evaluate_value(function.file, self.store[parameter].declared_type));
        if is_variadic {
            declared_type = self.find_protocol(function.file, &declared_type, protocol::ELEMENT)?;
        }
        // In `fn f<F: Fn(T)>(callback: F)`, the bound has the signature.
        if let Value::TypeParameter(_) = declared_type
            && let Some((bound, inner)) = self.find_signature(function.file, &declared_type)
            && self.get_semantics(function.file).has_static_overloads
        {
            declared_type = Value::Function(bound, inner);
        }
        Some(declared_type.substitute(substitution))
    }

    pub(super) fn infer_argument_type(&mut self, file: FileIndex, call: ExpressionId, index: usize) -> Option<Value> {
        let (callee, call) = self.evaluate_callee(file, call)?;
        let (generic, signature) = match &callee {
            Value::Class(class) => (class.declaration, self.find_constructor(class, call)?),
            other => self.find_signature(file, other).map(|signature| (signature.0, signature))?,
        };
        let expected_type = self.compute_parameter_type(&signature, index)?;
        Some(expected_type.substitute(&self.infer_type_arguments(generic, Some(&signature), call, Some(index))))
    }

    pub(super) fn infer_parameter_type(
        &mut self,
        file: FileIndex,
        expected_type: &Value,
        index: usize,
    ) -> Option<Value> {
        let signature = self.find_signature(file, expected_type)?;
        self.compute_parameter_type(&signature, index)
    }
}
