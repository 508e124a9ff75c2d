//! What an expression evaluates to: the declaration that it names, and its type.

use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

use ast_find_symbols::{DeclarationId, ScopeId};

/// A union with more alternatives is unknown.
const MAX_ALTERNATIVES: usize = 64;

/// Identifies a file within one [`crate::Resolver`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FileIndex(pub(crate) u32);

/// Identifies a declaration within one [`crate::Resolver`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DeclarationRef {
    pub(crate) file: FileIndex,
    pub(crate) id: DeclarationId,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Module {
    Scope(FileIndex, ScopeId),
    /// A Go package, or a Python package without `__init__.py`.
    Directory(Arc<Path>),
}

/// What a name refers to.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Target {
    #[default]
    Unknown,
    Declaration(DeclarationRef),
    Module(Module),
    /// The symbol of something outside the project.
    External(Arc<str>),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Resolved {
    pub target: Target,
    pub value: Value,
}

/// A declared type with its arguments. A parameter without an argument stands for itself.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Type {
    pub declaration: DeclarationRef,
    pub arguments: Values,
}

/// A shared list. An empty one has no reference count, for which all threads would contend.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Values(Option<Arc<[Value]>>);

impl Deref for Values {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        self.0.as_deref().unwrap_or_default()
    }
}

impl FromIterator<Value> for Values {
    fn from_iter<I: IntoIterator<Item = Value>>(values: I) -> Values {
        let mut values = values.into_iter().peekable();
        Values(values.peek().is_some().then(|| values.collect()))
    }
}

/// The values of type parameters, and of the receiver's own type.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Substitution {
    pub bindings: Vec<(DeclarationRef, Value)>,
    pub receiver: Option<Value>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Value {
    #[default]
    Unknown,
    Null,
    Module(Module),
    /// A type itself, as opposed to an instance.
    Class(Type),
    Instance(Type),
    /// The receiver of a member: an instance of the type or of a subtype.
    This(Type),
    /// An instance, without the members of its own type.
    Super(Type),
    /// A function, with the substitution that applies to its signature.
    Function(DeclarationRef, Arc<Substitution>),
    TypeParameter(DeclarationRef),
    /// A module, a type or a function outside the project.
    External(Arc<str>),
    ExternalInstance(Arc<str>),
    Tuple(Arc<[Value]>),
    Union(Arc<[Value]>),
    Intersection(Arc<[Value]>),
}

impl Type {
    pub fn new(declaration: DeclarationRef) -> Type {
        Type { declaration, arguments: Values::default() }
    }
}

impl Resolved {
    pub fn from_value(value: Value) -> Resolved {
        Resolved { target: Target::Unknown, value }
    }

    pub fn is_known(&self) -> bool {
        self.target != Target::Unknown || self.value.is_informative()
    }
}

impl Substitution {
    pub fn find_binding(&self, parameter: DeclarationRef) -> Option<&Value> {
        self.bindings.iter().find(|(bound, _)| *bound == parameter).map(|(_, value)| value)
    }
}

impl Value {
    /// Returns whether the value can have members.
    pub fn is_informative(&self) -> bool {
        !matches!(self, Value::Unknown | Value::Null)
    }

    /// Returns the union of the informative `values`.
    pub fn from_alternatives(values: impl IntoIterator<Item = Value>) -> Value {
        let mut alternatives: Vec<Value> = Vec::new();
        for value in values {
            for alternative in if let Value::Union(nested) = &value { nested } else { std::slice::from_ref(&value) } {
                if alternative.is_informative() && !alternatives.contains(alternative) {
                    alternatives.push(alternative.clone());
                }
            }
            if alternatives.len() > MAX_ALTERNATIVES {
                return Value::Unknown;
            }
        }
        if alternatives.len() > 1 { Value::Union(alternatives.into()) } else { alternatives.pop().unwrap_or_default() }
    }

    /// Returns whether a substitution can change the value. The signature of a function is assumed to be generic.
    pub fn has_type_parameter(&self) -> bool {
        match self {
            Value::TypeParameter(_) | Value::Function(..) => true,
            Value::Tuple(parts) | Value::Union(parts) | Value::Intersection(parts) => {
                parts.iter().any(Value::has_type_parameter)
            }
            other => other.as_type().is_some_and(|class| class.arguments.iter().any(Value::has_type_parameter)),
        }
    }

    pub fn to_class(&self) -> Value {
        match self {
            Value::Instance(class) | Value::This(class) => Value::Class(class.clone()),
            Value::ExternalInstance(symbol) => Value::External(symbol.clone()),
            Value::Union(alternatives) => Value::from_alternatives(alternatives.iter().map(Value::to_class)),
            other => other.clone(),
        }
    }

    pub fn to_instance(&self) -> Value {
        match self {
            Value::Class(class) => Value::Instance(class.clone()),
            Value::External(symbol) => Value::ExternalInstance(symbol.clone()),
            Value::Union(alternatives) => Value::from_alternatives(alternatives.iter().map(Value::to_instance)),
            other => other.clone(),
        }
    }

    pub fn as_type(&self) -> Option<&Type> {
        match self {
            Value::Class(class) | Value::Instance(class) | Value::This(class) | Value::Super(class) => Some(class),
            _ => None,
        }
    }

    /// Returns whether the value has at most `budget` nodes, and subtracts its node count from `budget`.
    fn fits_budget(&self, budget: &mut usize) -> bool {
        let Some(remaining) = budget.checked_sub(1) else { return false };
        *budget = remaining;
        match self {
            Value::Tuple(parts) | Value::Union(parts) | Value::Intersection(parts) => {
                parts.iter().all(|part| part.fits_budget(budget))
            }
            Value::Function(_, substitution) => substitution
                .bindings
                .iter()
                .map(|(_, value)| value)
                .chain(&substitution.receiver)
                .all(|part| part.fits_budget(budget)),
            other => other.as_type().is_none_or(|class| class.arguments.iter().all(|part| part.fits_budget(budget))),
        }
    }

    /// Returns the value, or `Unknown` if it is too large. Nested generic types can otherwise grow exponentially.
    pub fn limit_size(self) -> Value {
        const MAX_NODES: usize = 512;
        if self.fits_budget(&mut { MAX_NODES }) { self } else { Value::Unknown }
    }

    pub fn substitute(&self, substitution: &Substitution) -> Value {
        if substitution.bindings.is_empty() && substitution.receiver.is_none() {
            return self.clone();
        }
        let substitute_all = |values: &[Value]| values.iter().map(|value| value.substitute(substitution)).collect();
        let substitute_type = |class: &Type| Type {
            declaration: class.declaration,
            arguments: class.arguments.iter().map(|value| value.substitute(substitution)).collect(),
        };
        match self {
            Value::TypeParameter(parameter) => substitution.find_binding(*parameter).unwrap_or(self).clone(),
            Value::This(class) => substitution.receiver.clone().unwrap_or_else(|| Value::This(substitute_type(class))),
            Value::Class(class) => Value::Class(substitute_type(class)),
            Value::Instance(class) => Value::Instance(substitute_type(class)),
            Value::Tuple(items) => Value::Tuple(substitute_all(items)),
            Value::Intersection(parts) => Value::Intersection(substitute_all(parts)),
            Value::Union(alternatives) => {
                Value::from_alternatives(alternatives.iter().map(|value| value.substitute(substitution)))
            }
            Value::Function(function, inner) => {
                let updated =
                    inner.bindings.iter().map(|(parameter, value)| (*parameter, value.substitute(substitution)));
                let added =
                    substitution.bindings.iter().filter(|(parameter, _)| inner.find_binding(*parameter).is_none());
                let receiver = inner.receiver.as_ref().map(|receiver| receiver.substitute(substitution));
                let (bindings, receiver) =
                    (updated.chain(added.cloned()).collect(), receiver.or(substitution.receiver.clone()));
                Value::Function(*function, Arc::new(Substitution { bindings, receiver }))
            }
            other => other.clone(),
        }
    }
}
