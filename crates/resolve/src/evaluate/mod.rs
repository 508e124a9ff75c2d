//! Evaluates the expressions of [`ast_find_symbols::Symbols`] across files, lazily and with memoization. One algorithm
//! serves all languages.

mod calls;
mod dispatch;
mod extensions;
mod hierarchy;
mod inference;
mod members;
mod names;
mod qualified_name;
mod selection;
mod subtyping;
mod trace;

use std::borrow::Cow;
use std::cell::RefCell;
use std::sync::Arc;

use ast_find_symbols::{
    DeclarationKind, Expression, ExpressionId, Flags, List, Namespaces, ScopeId, Symbols, protocol,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(crate) use self::trace::Trace;
use crate::modules::{Entity, ModuleSystem, ModuleSystems, Semantics};
use crate::results::MemoKey;
use crate::store::Store;
use crate::value::{DeclarationRef, FileIndex, Module, Resolved, Substitution, Target, Type, Value, Values};

/// A deeper chain of dependencies resolves as unknown, which bounds the stack.
const MAX_DEPTH: usize = 256;

/// The state of one query.
pub(crate) struct Evaluator<'r> {
    store: &'r Store,
    systems: &'r ModuleSystems,
    /// The computations that have started and not finished.
    in_progress: SmallVec<[(FileIndex, MemoKey); 16]>,
    /// Results that depend on a computation in progress. They vary with the entry point of a cycle, so they are never
    /// shared with another query.
    provisional: FxHashMap<(FileIndex, MemoKey), Resolved>,
    provisional_read_count: u64,
    depth: usize,
}

/// A lookup of a name or a member.
#[derive(Clone, Copy)]
struct Key<'a> {
    name: &'a str,
    namespaces: Namespaces,
    /// The file that contains the use.
    file: FileIndex,
    /// The arguments in `file`, if the name is called.
    arguments: Option<List>,
    /// The scope of the use in `file`, if the lookup is for a member in the source.
    scope: Option<ScopeId>,
    /// Receives the declarations that the lookup finds, before it follows imports and aliases.
    found: Option<&'a RefCell<Vec<DeclarationRef>>>,
}

impl<'a> Key<'a> {
    fn new(name: &'a str, file: FileIndex) -> Key<'a> {
        Key { name, namespaces: Namespaces::all(), file, arguments: None, scope: None, found: None }
    }
}

impl<'r> Evaluator<'r> {
    pub fn new(store: &'r Store, systems: &'r ModuleSystems) -> Evaluator<'r> {
        Evaluator {
            store,
            systems,
            in_progress: SmallVec::new(),
            provisional: FxHashMap::default(),
            provisional_read_count: 0,
            depth: 0,
        }
    }

    fn get_symbols(&self, file: FileIndex) -> &'r Symbols {
        &self.store[file].symbols
    }

    fn get_system(&self, file: FileIndex) -> &'r dyn ModuleSystem {
        self.systems.get(self.store[file].language)
    }

    fn get_semantics(&self, file: FileIndex) -> &'static Semantics {
        self.get_system(file).semantics()
    }

    fn find_extension_context(&self, file: FileIndex) -> Option<FileIndex> {
        *self.store[file]
            .extension_context
            .get_or_init(|| self.get_system(file).find_extension_context(self.store, file))
    }

    /// Runs `operation` one level deeper, or returns the default at the depth limit.
    fn run_nested<T: Default>(&mut self, operation: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth >= MAX_DEPTH {
            self.provisional_read_count += 1;
            return T::default();
        }
        self.depth += 1;
        let result = operation(self);
        self.depth -= 1;
        result
    }

    fn memoize(
        &mut self,
        file: FileIndex,
        key: MemoKey,
        compute: impl FnOnce(&mut Self) -> Resolved,
    ) -> Cow<'r, Resolved> {
        let store = self.store;
        let slot = store[file].results.get_slot(key, |byte_count| store.record_allocation(byte_count));
        if let Some(result) = slot.get() {
            return Cow::Borrowed(result);
        }
        let provisional = self.provisional.get(&(file, key));
        if provisional.is_some() || self.in_progress.contains(&(file, key)) {
            self.provisional_read_count += 1;
            return Cow::Owned(provisional.cloned().unwrap_or_default());
        }
        self.in_progress.push((file, key));
        let initial_read_count = self.provisional_read_count;
        let result = self.run_nested(compute);
        self.in_progress.pop();
        if self.provisional_read_count == initial_read_count {
            return Cow::Borrowed(slot.get_or_init(|| result));
        }
        self.provisional.insert((file, key), result.clone());
        Cow::Owned(result)
    }

    /// Like [`Evaluator::evaluate`], without copying a memoized result.
    pub fn evaluate_borrowed(&mut self, file: FileIndex, expression: ExpressionId) -> Cow<'r, Resolved> {
        match expression {
            ExpressionId::UNKNOWN => Cow::Owned(Resolved::default()),
            ExpressionId::NULL => Cow::Owned(Resolved::from_value(Value::Null)),
            _ => self.memoize(file, MemoKey::Expression(expression), |evaluator| {
                let Resolved { target, value } = evaluator.compute_expression(file, expression);
                Resolved { target, value: value.limit_size() }
            }),
        }
    }

    pub fn evaluate(&mut self, file: FileIndex, expression: ExpressionId) -> Resolved {
        self.evaluate_borrowed(file, expression).into_owned()
    }

    pub fn evaluate_value(&mut self, file: FileIndex, expression: ExpressionId) -> Value {
        match self.evaluate_borrowed(file, expression) {
            Cow::Borrowed(result) => result.value.clone(),
            Cow::Owned(result) => result.value,
        }
    }

    fn evaluate_list(&mut self, file: FileIndex, list: List) -> Vec<Value> {
        self.get_symbols(file).get_expressions(list).iter().map(|&item| self.evaluate_value(file, item)).collect()
    }

    fn compute_expression(&mut self, file: FileIndex, expression: ExpressionId) -> Resolved {
        let symbols = self.get_symbols(file);
        let to_type = |id| Type {
            declaration: DeclarationRef { file, id },
            arguments: self.store.collect_identity_arguments(DeclarationRef { file, id }),
        };
        let value = match symbols[expression] {
            Expression::Name { name, namespaces, scope, offset, arguments } => {
                let key = Key { name: &symbols[name], namespaces, file, arguments, scope: None, found: None };
                let found = self.find_name(key, scope, offset, expression).unwrap_or_default();
                return self.select_overload(found, key);
            }
            Expression::Member { object, name, namespaces, scope, arguments } => {
                let (object, key) = (
                    self.evaluate_value(file, object),
                    Key { name: &symbols[name], namespaces, file, arguments, scope: Some(scope), found: None },
                );
                let found = self.find_member(&object, key).unwrap_or_default();
                return self.select_overload(found, key);
            }
            Expression::Module(specifier) => {
                let entity = self.get_system(file).resolve_specifier(self.store, file, &symbols[specifier]);
                return entity.and_then(|entity| self.resolve_entity(entity, Key::new("", file))).unwrap_or_default();
            }
            Expression::Namespace(scope) => return self.resolve_module(Module::Scope(file, scope)),
            Expression::Standard(name) => return self.find_standard_type(file, &symbols[name]).unwrap_or_default(),
            Expression::Declaration(id) => return self.resolve_declaration(DeclarationRef { file, id }),
            Expression::Fallback(preferred, alternative) => {
                let first = self.evaluate(file, preferred);
                return if first.value.is_informative()
                    || first.is_known() && matches!(symbols[preferred], Expression::Member { .. })
                {
                    first
                } else {
                    self.evaluate(file, alternative)
                };
            }
            Expression::NamedClassOf(instance) => {
                let instance = self.evaluate_value(file, instance);
                let target = match &instance {
                    Value::ExternalInstance(symbol) => Target::External(symbol.clone()),
                    other => other.as_type().map_or(Target::Unknown, |class| Target::Declaration(class.declaration)),
                };
                // In a trait, `Self` must remain the receiver's type.
                return Resolved {
                    target,
                    value: if let Value::This(_) = instance { instance } else { instance.to_class() },
                };
            }
            Expression::Unknown => Value::Unknown,
            Expression::Null => Value::Null,
            Expression::Call { .. } => self.evaluate_call(file, expression),
            Expression::Type { path, arguments } => self.instantiate_type(file, path, arguments),
            Expression::ClassOf(instance) => self.evaluate_value(file, instance).to_class(),
            Expression::Implementation { class, interface } => {
                let (class, interface) = (self.evaluate_value(file, class), self.evaluate_value(file, interface));
                self.find_implementation(file, class, interface)
            }
            Expression::This(id) => Value::This(to_type(id)),
            Expression::Super(class) => {
                self.evaluate_value(file, class).as_type().cloned().map_or(Value::Unknown, Value::Super)
            }
            Expression::Tuple(items) => Value::Tuple(self.evaluate_list(file, items).into()),
            Expression::Union(alternatives) => Value::from_alternatives(self.evaluate_list(file, alternatives)),
            Expression::Intersection(parts) => Value::Intersection(self.evaluate_list(file, parts).into()),
            Expression::Item { tuple, index } => {
                let tuple = self.evaluate_value(file, tuple);
                self.find_item(file, &tuple, index as usize)
            }
            Expression::Refine(declared, initial) => {
                let declared = self.evaluate_value(file, declared);
                self.refine_type(file, declared, initial)
            }
            Expression::Expected(id) => self.evaluate_value(file, symbols[id].expected_type),
            Expression::Argument { call, index } => {
                self.infer_argument_type(file, call, index as usize).unwrap_or_default()
            }
            Expression::Parameter { function, index } => {
                let expected_type = self.evaluate_value(file, symbols[function].expected_type);
                self.infer_parameter_type(file, &expected_type, index as usize).unwrap_or_default()
            }
            Expression::Destructure { value, constructor, field } => {
                let key = Key { namespaces: Namespaces::FIELD, ..Key::new(&symbols[field], file) };
                let (subject, constructor) = (self.evaluate_value(file, value), self.evaluate_value(file, constructor));
                let substitution = subject.as_type().map(|class| self.build_substitution(class)).unwrap_or_default();
                self.find_declared_member(&constructor, key).unwrap_or_default().value.substitute(&substitution)
            }
        };
        Resolved::from_value(value)
    }

    fn instantiate_type(&mut self, file: FileIndex, path: ExpressionId, arguments: List) -> Value {
        let Resolved { target, value } = self.evaluate(file, path);
        let (value, arguments): (_, Values) =
            (self.unwrap_module(file, value), self.evaluate_list(file, arguments).into_iter().collect());
        let alias = match &target {
            Target::Declaration(declaration) => Some(*declaration),
            Target::External(symbol) => self.find_library_declaration(file, symbol),
            _ => None,
        };
        match (alias.filter(|&alias| self.store[alias].kind == DeclarationKind::TypeAlias), value) {
            (Some(declaration), value) => {
                value.to_instance().substitute(&self.build_substitution(&Type { declaration, arguments }))
            }
            (None, Value::Class(class)) if !arguments.is_empty() => Value::Instance(Type { arguments, ..class }),
            // A JavaScript function can be a constructor.
            (None, Value::Function(function, _)) if self.store[function].body.is_some() => {
                Value::Instance(Type::new(function))
            }
            (None, value) => value.to_instance(),
        }
    }

    fn find_item(&mut self, file: FileIndex, tuple: &Value, index: usize) -> Value {
        match tuple {
            Value::Tuple(items) => items.get(index).cloned().unwrap_or_default(),
            Value::Union(alternatives) => {
                Value::from_alternatives(alternatives.iter().map(|tuple| self.find_item(file, tuple, index)))
            }
            other => self
                .find_protocol(file, other, protocol::INDEX)
                .or_else(|| self.find_protocol(file, other, protocol::ELEMENT))
                .unwrap_or_default(),
        }
    }

    fn build_substitution(&self, class: &Type) -> Substitution {
        let bindings = self.store.iter_type_parameters(class.declaration).zip(class.arguments.iter().cloned());
        Substitution { bindings: bindings.collect(), receiver: None }
    }

    /// Returns `module`, referring to the value that replaces it as a whole if there is one.
    fn resolve_module(&mut self, module: Module) -> Resolved {
        let export = match module {
            Module::Scope(file, scope) => self
                .get_symbols(file)
                .find_declarations(scope, protocol::EXPORT)
                .last()
                .map(|id| DeclarationRef { file, id }),
            Module::Directory(_) => None,
        };
        let target =
            export.map(|export| self.resolve_declaration(export).target).filter(|target| *target != Target::Unknown);
        Resolved { target: target.unwrap_or_else(|| Target::Module(module.clone())), value: Value::Module(module) }
    }

    /// Returns the value that replaces `value` if it is such a module, or else `value`.
    fn unwrap_module(&mut self, file: FileIndex, value: Value) -> Value {
        match value {
            Value::Module(_) => match self.find_protocol(file, &value, protocol::EXPORT) {
                Some(export) => self.run_nested(|evaluator| evaluator.unwrap_module(file, export)),
                None => value,
            },
            other => other,
        }
    }

    fn resolve_entity(&mut self, entity: Entity, key: Key<'_>) -> Option<Resolved> {
        match entity {
            Entity::Declarations(declarations) => self.select_declaration(declarations, key),
            Entity::Module(module) => Some(self.resolve_module(module)),
            Entity::External(symbol) => Some(self.resolve_external(key.file, symbol.into())),
        }
    }

    /// Returns what a use of `declaration` refers to, following imports and aliases.
    pub fn resolve_declaration(&mut self, declaration: DeclarationRef) -> Resolved {
        let compute = |evaluator: &mut Self| evaluator.compute_declaration(declaration);
        self.memoize(declaration.file, MemoKey::Declaration(declaration.id), compute).into_owned()
    }

    fn compute_declaration(&mut self, reference: DeclarationRef) -> Resolved {
        let (declaration, file) = (&self.store[reference], reference.file);
        let value = match declaration.kind {
            DeclarationKind::Import => return self.evaluate(file, declaration.value),
            DeclarationKind::Narrowing => {
                let (original, narrowed) =
                    (self.evaluate(file, declaration.value), self.evaluate_value(file, declaration.declared_type));
                return Resolved {
                    value: if narrowed.is_informative() { narrowed } else { original.value },
                    ..original
                };
            }
            DeclarationKind::Class | DeclarationKind::Interface | DeclarationKind::Variant => {
                Value::Class(Type::new(reference))
            }
            DeclarationKind::Object | DeclarationKind::Extension => Value::Instance(Type::new(reference)),
            DeclarationKind::TypeAlias => self.evaluate_value(file, declaration.declared_type).to_class(),
            DeclarationKind::TypeParameter => Value::TypeParameter(reference),
            DeclarationKind::Function if declaration.flags.contains(Flags::GETTER) => {
                self.compute_return_type(reference)
            }
            DeclarationKind::Function => Value::Function(reference, Arc::default()),
            _ if declaration.declared_type.is_known() => self.evaluate_value(file, declaration.declared_type),
            DeclarationKind::Module | DeclarationKind::Variable | DeclarationKind::Parameter => {
                let initializer = self.evaluate(file, declaration.value);
                if declaration.flags.contains(Flags::ALIAS) && self.is_aliasable(&initializer) {
                    return initializer;
                }
                initializer.value
            }
        };
        Resolved { target: Target::Declaration(reference), value }
    }

    /// Returns whether a variable that is initialized with `initializer` is another name for it, and not a copy.
    fn is_aliasable(&self, initializer: &Resolved) -> bool {
        match initializer.target {
            Target::Unknown => false,
            Target::Declaration(target)
                if matches!(self.store[target].kind, DeclarationKind::Variable | DeclarationKind::Parameter) =>
            {
                !self.is_local(target)
                    && (self.store.find_owner(target).is_none()
                        || matches!(initializer.value, Value::Function(..) | Value::Class(_)))
            }
            Target::Declaration(target) => !self.store[target].flags.contains(Flags::GETTER),
            Target::Module(_) | Target::External(_) => true,
        }
    }
}
