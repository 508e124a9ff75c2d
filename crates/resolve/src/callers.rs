//! Finds the uses of a set of definitions in one file, under any name.
//!
//! A use is examined only if it has one of the set's names. Each file reports the other names under which it exports a
//! definition, so that the caller can add them to the set and search the files that contain them.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::path::PathBuf;

use ast_find_grammars::Language;
use ast_find_symbols::{
    Declaration, DeclarationId, DeclarationKind, Expression, ExpressionId, Flags, List, ScopeId, ScopeKind, Symbols,
    protocol,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::evaluate::Evaluator;
use crate::resolver::Resolver;
use crate::value::{DeclarationRef, FileIndex, Resolved, Target, Value};

/// The names of the exports that an importer can bind to any name.
const MODULE_EXPORTS: [&str; 2] = ["default", protocol::EXPORT];

/// The definitions whose uses are requested. Each has the index that was passed to [`Resolver::add_callee`].
#[derive(Default)]
pub struct CalleeSet {
    entries: FxHashMap<DeclarationRef, Vec<Entry>>,
    /// The names under which a definition can be used in any file.
    pub names: FxHashSet<String>,
    /// The absolute path and the language of each file whose default export is a definition.
    pub default_exporters: BTreeMap<PathBuf, &'static Language>,
    /// The names of constructors, which a file can use only if it also names a class.
    constructor_names: FxHashSet<String>,
    /// The top-level names around the definitions in scripts, which other scripts can use as globals.
    global_names: FxHashSet<String>,
    /// The files that declare a class or a constructor of the set.
    class_files: FxHashSet<FileIndex>,
}

/// A reason for which a use of a declaration counts for the definition `callee_index`.
struct Entry {
    callee_index: usize,
    /// If the declaration is an overridden method: the types that can have the definition as their method.
    receiver_types: Option<Vec<Target>>,
}

/// A use of a definition in a [`CalleeSet`].
pub struct CalleeUse {
    /// The index of the definition.
    pub callee_index: usize,
    /// The start offset of the name.
    pub offset: u32,
    /// The symbol of the overridden method that the name resolves to, if it does not resolve to the definition.
    pub overridden_symbol: Option<String>,
    /// Whether the name refers to a class, and therefore uses the definition only if it is called.
    pub is_class: bool,
}

/// The result of [`Resolver::find_callee_uses`].
#[derive(Default)]
pub struct FileUses {
    /// The uses in source order, without those that only import or export a definition.
    pub uses: Vec<CalleeUse>,
    /// The sorted offsets of the names in [`CalleeSet::names`] that resolve to anything.
    pub resolved_offsets: Vec<u32>,
    /// The offset and text of the other occurrences of those names.
    pub unresolved_names: Vec<(u32, String)>,
    /// The names under which other files can use a definition, and that are not in [`CalleeSet::names`].
    pub exported_names: Vec<String>,
    /// Whether a definition is the file's default export.
    pub has_default_export: bool,
}

/// Returns the name that `expression` ends with. A module has the name of the value that replaces it.
pub(crate) fn find_last_name(symbols: &Symbols, mut expression: ExpressionId) -> Option<&str> {
    loop {
        match symbols[expression] {
            Expression::Name { name, .. } | Expression::Member { name, .. } => return Some(&symbols[name]),
            Expression::Module(_) => return Some(protocol::EXPORT),
            Expression::Declaration(id) => return Some(&symbols[symbols[symbols[id].variable.unwrap_or(id)].name]),
            Expression::Fallback(inner, _) | Expression::Type { path: inner, .. } => expression = inner,
            _ => return None,
        }
    }
}

/// Returns whether `declaration` is in a scope that contains only the exports of the file.
pub(crate) fn is_export(symbols: &Symbols, declaration: &Declaration) -> bool {
    declaration.scope == symbols.exports && symbols.exports != ScopeId::default()
}

fn is_module_export(symbols: &Symbols, declaration: &Declaration) -> bool {
    is_export(symbols, declaration) && MODULE_EXPORTS.contains(&&symbols[declaration.name])
}

/// Returns whether `declaration` is a member of the object literal that is the file's export.
pub(crate) fn is_exported_member(symbols: &Symbols, declaration: &Declaration) -> bool {
    let object = symbols[declaration.scope].owner.filter(|&id| symbols[id].kind == DeclarationKind::Object);
    object.and_then(|id| symbols[id].variable).is_some_and(|id| is_module_export(symbols, &symbols[id]))
}

/// Returns whether the alias `declaration` only imports or exports its value.
pub(crate) fn is_import_or_export(symbols: &Symbols, declaration: &Declaration) -> bool {
    declaration.kind == DeclarationKind::Import
        || is_export(symbols, declaration)
        || is_exported_member(symbols, declaration)
}

pub(crate) fn is_visible_to_other_files(symbols: &Symbols, declaration: &Declaration) -> bool {
    let is_unexported = declaration.scope == ScopeId::default() && symbols.exports != ScopeId::default();
    (symbols[declaration.scope].kind == ScopeKind::Module && !is_unexported) || is_exported_member(symbols, declaration)
}

impl Resolver {
    /// Adds the definition whose name starts at `offset` in `file` to `callees`. Returns `false` if the file has no
    /// such declaration.
    pub fn add_callee(&self, callees: &mut CalleeSet, callee_index: usize, file: FileIndex, offset: u32) -> bool {
        let (symbols, mut evaluator) = (&self.store[file].symbols, self.create_evaluator());
        let find_module_export = || {
            let id = symbols
                .find_declarations(symbols.exports, protocol::EXPORT)
                .find(|&id| symbols[id].offset == offset)?;
            Some(DeclarationRef { file, id })
        };
        let Some(declared) = self.resolve_declaration(file, offset).declaration().or_else(find_module_export) else {
            return false;
        };
        // A named function expression is called through the variable that it initializes.
        let declared = match symbols[symbols[declared.id].value] {
            Expression::Declaration(function) if symbols[declared.id].kind == DeclarationKind::Variable => {
                DeclarationRef { id: symbols[function].variable.unwrap_or(declared.id), file }
            }
            _ => declared,
        };
        // The uses of an alias resolve to its value.
        let resolved = match evaluator.resolve_declaration(declared).target {
            Target::Declaration(target) => target,
            _ => declared,
        };
        let class = evaluator.find_constructed_class(declared);
        let named_definition = evaluator.canonicalize_declaration(class.unwrap_or(declared));
        if !is_module_export(&self.store[named_definition.file].symbols, &self.store[named_definition]) {
            callees.names.insert(self.store.get_name(named_definition).to_owned());
        } else {
            callees.default_exporters.insert(self.store[file].path.clone(), self.store[file].language);
        }
        callees.constructor_names.extend(class.map(|_| self.store.get_name(declared).to_owned()));
        if class.is_some() || self.store[declared].kind == DeclarationKind::Class {
            callees.class_files.insert(file);
        }
        if self.systems.get(self.store[file].language).semantics().has_open_globals
            && symbols.iter_scope(symbols.exports).next().is_none()
        {
            let outermost = std::iter::successors(Some(named_definition), |&it| self.store.find_owner(it)).last();
            let names = outermost.map(|it| self.store.get_name(evaluator.canonicalize_declaration(it)).to_owned());
            callees.global_names.extend(names);
        }
        let direct_entry = Entry { callee_index, receiver_types: None };
        callees.entries.entry(evaluator.canonicalize_declaration(resolved)).or_default().push(direct_entry);
        let named = evaluator.canonicalize_declaration(declared);
        if self.store[named].kind == DeclarationKind::Class
            || symbols[symbols[declared.id].scope].kind == ScopeKind::Module
        {
            return true;
        }
        for base in evaluator.collect_overridden(named) {
            let entry = Entry { callee_index, receiver_types: Some(evaluator.collect_receiver_types(named)) };
            callees.entries.entry(evaluator.canonicalize_declaration(base)).or_default().push(entry);
        }
        true
    }

    /// Finds the uses of `callees` in `file`. Set `imports_default_export` if `file` imports one of
    /// [`CalleeSet::default_exporters`].
    pub fn find_callee_uses(&self, callees: &CalleeSet, file: FileIndex, imports_default_export: bool) -> FileUses {
        let mut finder = UseFinder {
            resolver: self,
            callees,
            file,
            symbols: &self.store[file].symbols,
            local_names: callees.constructor_names.iter().map(String::as_str).collect(),
            forwarded_values: FxHashSet::default(),
            result: FileUses::default(),
        };
        if imports_default_export {
            finder.local_names.extend(MODULE_EXPORTS);
        }
        finder.collect_aliases();
        finder.collect_uses();
        finder.result
    }

    /// Returns the indexes of the `callees` that a call of the module `specifier` itself invokes.
    pub fn find_module_callees(&self, callees: &CalleeSet, file: FileIndex, specifier: &str) -> Vec<usize> {
        let symbols = &self.store[file].symbols;
        let is_module = |(_, expression): &(_, &Expression)| matches!(expression, Expression::Module(name) if &symbols[*name] == specifier);
        let Some((module, _)) = symbols.iter_expressions().find(is_module) else { return Vec::new() };
        let mut evaluator = self.create_evaluator();
        let Target::Declaration(target) = evaluator.evaluate(file, module).target else { return Vec::new() };
        callees.collect_entries(&mut evaluator, target, file, None).iter().map(|entry| entry.callee_index).collect()
    }
}

impl CalleeSet {
    /// Returns the entries of `target` and, if it is a class, of the constructor for `arguments` in `file`.
    fn collect_entries(
        &self,
        evaluator: &mut Evaluator<'_>,
        target: DeclarationRef,
        file: FileIndex,
        arguments: Option<List>,
    ) -> Vec<&Entry> {
        let class = match evaluator.resolve_declaration(target).value {
            Value::Class(class) if !self.constructor_names.is_empty() => Some(class.declaration),
            _ => None,
        };
        let constructor = class.and_then(|class| evaluator.select_constructor(class, file, arguments));
        let declarations = std::iter::once(target).chain(constructor);
        declarations
            .filter_map(|found| self.entries.get(&evaluator.canonicalize_declaration(found)))
            .flatten()
            .collect()
    }
}

struct UseFinder<'a> {
    resolver: &'a Resolver,
    callees: &'a CalleeSet,
    file: FileIndex,
    symbols: &'a Symbols,
    /// The names that can refer to a definition in this file only.
    local_names: FxHashSet<&'a str>,
    /// The expressions that an import or an export gives another name.
    forwarded_values: FxHashSet<ExpressionId>,
    result: FileUses,
}

impl<'a> UseFinder<'a> {
    fn is_candidate_name(&self, name: &str) -> bool {
        self.callees.names.contains(name) || self.local_names.contains(name)
    }

    /// Finds the aliases of the definitions, and the subclasses that inherit a constructor among them.
    fn collect_aliases(&mut self) {
        let (symbols, mut by_source_name) = (self.symbols, FxHashMap::<&str, Vec<DeclarationId>>::default());
        for (id, declaration) in symbols.iter_declarations() {
            let sources = if declaration.kind == DeclarationKind::Import || declaration.flags.contains(Flags::ALIAS) {
                if is_import_or_export(symbols, declaration) {
                    self.forwarded_values.insert(declaration.value);
                }
                std::slice::from_ref(&declaration.value)
            } else if declaration.kind == DeclarationKind::Class && !self.callees.constructor_names.is_empty() {
                symbols.get_expressions(declaration.supertypes)
            } else {
                continue;
            };
            for name in sources.iter().filter_map(|&source| find_last_name(symbols, source)) {
                by_source_name.entry(name).or_default().push(id);
            }
        }
        let candidates = by_source_name.extract_if(|name, _| self.is_candidate_name(name));
        let mut pending: Vec<DeclarationId> = candidates.flat_map(|(_, ids)| ids).collect();
        while let Some(id) = pending.pop() {
            let (declaration, name) = (&symbols[id], &symbols[symbols[id].name]);
            if is_module_export(symbols, declaration) {
                self.result.has_default_export |= self.is_callee_alias(id);
            } else if !name.is_empty() && !self.callees.names.contains(name) && self.is_callee_alias(id) {
                if is_visible_to_other_files(symbols, declaration) {
                    self.result.exported_names.push(name.to_owned());
                }
                self.local_names.insert(name);
                pending.extend(by_source_name.remove(name).into_iter().flatten());
            }
        }
    }

    fn is_callee_alias(&self, id: DeclarationId) -> bool {
        let mut evaluator = self.resolver.create_evaluator();
        match evaluator.resolve_declaration(DeclarationRef { file: self.file, id }).target {
            Target::Declaration(target) => {
                !self.callees.collect_entries(&mut evaluator, target, self.file, None).is_empty()
            }
            _ => false,
        }
    }

    fn collect_uses(&mut self) {
        let (symbols, file) = (self.symbols, self.file);
        let arguments_by_callee = LazyCell::new(|| {
            let calls = symbols.iter_expressions().filter_map(|(_, expression)| match *expression {
                Expression::Call { callee, arguments, .. } => Some((callee, arguments)),
                _ => None,
            });
            calls.collect::<FxHashMap<_, _>>()
        });
        let members_by_object = LazyCell::new(|| {
            let members = symbols.iter_expressions().filter_map(|(id, expression)| match *expression {
                Expression::Member { object, .. } => Some((object, id)),
                _ => None,
            });
            members.collect::<FxHashMap<_, _>>()
        });
        for (offset, expression) in symbols.iter_uses() {
            let (name, is_candidate) = match symbols[expression] {
                // In the file of a class, a variable such as `cls` can hold the class.
                Expression::Name { name, arguments: Some(_), .. } if self.callees.class_files.contains(&file) => {
                    (&symbols[name], true)
                }
                Expression::Name { name, .. } | Expression::Member { name, .. } => {
                    (&symbols[name], self.is_candidate_name(&symbols[name]))
                }
                // A keyword that calls a constructor.
                Expression::NamedClassOf(_) | Expression::Declaration(_) => ("", !self.callees.class_files.is_empty()),
                _ => continue,
            };
            if !is_candidate || self.forwarded_values.contains(&expression) {
                continue;
            }
            let mut evaluator = self.resolver.create_evaluator();
            let Resolved { target, value } = evaluator.evaluate(file, expression);
            if self.callees.names.contains(name) {
                let is_unresolved = match &target {
                    Target::External(symbol) => {
                        symbol.split('.').next().is_some_and(|root| self.callees.global_names.contains(root))
                    }
                    other => *other == Target::Unknown,
                };
                match is_unresolved {
                    true => self.result.unresolved_names.push((offset, name.to_owned())),
                    false => self.result.resolved_offsets.push(offset),
                }
            }
            let Target::Declaration(target) = target else { continue };
            // An assignment that declares a member also names it.
            if target.file == file && symbols[target.id].offset == offset {
                continue;
            }
            let (target, arguments) = match &value {
                Value::Class(class) => {
                    let named = if evaluator.is_local(target) { class.declaration } else { target };
                    (named, arguments_by_callee.get(&expression).copied())
                }
                _ => (target, None),
            };
            let entries = self.callees.collect_entries(&mut evaluator, target, file, arguments);
            // `f.bind` and `f.call` pass the function on, but `f.option` only uses it as a namespace.
            if !entries.is_empty()
                && matches!(value, Value::Function(..) | Value::Module(_))
                && let Some(&member) = members_by_object.get(&expression)
                && !matches!(evaluator.evaluate(file, member).target, Target::Declaration(it) if self.resolver.store[it.file].is_library())
            {
                continue;
            }
            for entry in entries {
                let overridden_symbol = match &entry.receiver_types {
                    Some(types) if !evaluator.may_dispatch(file, expression, target, types) => continue,
                    Some(_) => Some(evaluator.format_symbol(target)),
                    None => None,
                };
                let is_class = matches!(value, Value::Class(_));
                self.result.uses.push(CalleeUse {
                    callee_index: entry.callee_index,
                    offset,
                    overridden_symbol,
                    is_class,
                });
            }
        }
    }
}
