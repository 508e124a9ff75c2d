//! Links the members that override or implement each other, by declaration or by the shape of their types.

use ast_find_source::is_identifier_byte;
use ast_find_symbols::naming::Overriding;
use ast_find_symbols::{DeclarationKind, Expression, Flags, Namespaces, ScopeKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{NameGraph, Selection};
use crate::value::{DeclarationRef, FileIndex, Target, Type, Value};

/// The longest header of a type declaration that [`TypeWord::is_relevant_at`] examines.
const MAX_HEADER_BYTES: usize = 2000;

/// A type that declares or inherits a member with the name.
pub(super) struct TypeInfo {
    pub class: DeclarationRef,
    /// `class`, its extensions and its supertypes.
    pub related: Vec<DeclarationRef>,
    /// The symbols of the supertypes outside the project. An unresolved one is empty.
    pub external: Vec<String>,
    /// The project's declarations of the name that apply to `class`.
    pub members: Vec<DeclarationRef>,
    /// The name of each member, with its declaration.
    pub shape: FxHashMap<Box<str>, DeclarationRef>,
}

/// A type with the members of another, for which it may be substituted.
pub(super) struct Conformance {
    pub class: DeclarationRef,
    pub members: [DeclarationRef; 2],
    /// Whether the members are unrelated unless a value of `class` is passed on. If unset, their relation is unknown.
    pub requires_escape: bool,
}

/// The name of a type whose occurrences can relate further members.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct TypeWord {
    /// The name of the type.
    pub name: String,
    /// Whether only the declarations of its subtypes matter.
    is_supertype: bool,
}

impl TypeWord {
    /// Returns whether the occurrence at `offset` in `text` can matter. May accept too much, never too little.
    pub fn is_relevant_at(&self, text: &[u8], offset: usize) -> bool {
        let before = &text[offset.saturating_sub(MAX_HEADER_BYTES)..offset];
        let after = &text[offset + self.name.len()..];
        let header = before.rsplit(|byte| b";{}:".contains(byte)).next().unwrap_or_default();
        let is_keyword = |word: &[u8]| matches!(word, b"class" | b"extends" | b"implements");
        let qualifier = before.rsplit(|byte| b"\n{;".contains(byte)).next().unwrap_or_default().trim_ascii_start();
        let is_embedded = (qualifier.is_empty() || qualifier.ends_with(b".") || qualifier == b"*")
            && !qualifier.contains(&b' ')
            && after.iter().find(|&&byte| byte != b' ').is_some_and(|byte| b"\n`/[};".contains(byte));
        !self.is_supertype
            || header.split(|&byte| !is_identifier_byte(byte)).any(is_keyword)
            || after.starts_with(b" as ")
            || is_embedded
    }
}

impl NameGraph<'_> {
    /// Links members through the types of the graph's files and of `type_files`.
    pub fn link_types(&mut self, type_files: &[FileIndex]) {
        let store = &self.resolver.store;
        let mut classes: Vec<_> =
            self.declarations.iter().filter_map(|&member| self.find_member_type(member)).collect();
        let files: FxHashSet<FileIndex> = self.files.keys().chain(type_files).copied().collect();
        for &file in &files {
            let symbols = &store[file].symbols;
            let subtypes = symbols.iter_declarations().filter(|(_, it)| {
                matches!(it.kind, DeclarationKind::Class | DeclarationKind::Interface)
                    && [it.supertypes, it.interfaces].iter().any(|&list| !symbols.get_expressions(list).is_empty())
                    && !self.has_implementation_blocks(file)
            });
            classes.extend(subtypes.map(|(id, _)| DeclarationRef { file, id }));
        }
        let mut seen: FxHashSet<_> = self.types.iter().map(|info| info.class).collect();
        for class in classes.into_iter().filter(|&class| seen.insert(class)) {
            let info = self.describe_type(class);
            for (index, &member) in info.members.iter().enumerate() {
                let overrides = |other: &&DeclarationRef| self.may_override(member, **other);
                if let Some(&other) = info.members[..index].iter().find(overrides) {
                    self.link_declarations(member, other);
                }
            }
            self.types.extend((!info.members.is_empty()).then_some(info));
        }
        self.link_conforming_types(&files);
    }

    /// Returns the types whose other occurrences can add to `selection`.
    pub fn collect_type_words(&self, selection: &Selection) -> Vec<TypeWord> {
        let store = &self.resolver.store;
        let is_selected =
            |member: &DeclarationRef| self.is_selected(selection, self.resolver.locate_declaration(*member));
        // A subtype can add the members that a type lacks to conform to an interface.
        let has_interface =
            self.types.iter().any(|info| self.is_structural(info) && info.members.iter().any(is_selected));
        let is_inherited = |member: &DeclarationRef| {
            let is_hidden = self.find_token(*member).is_some_and(|token| token.overriding == Overriding::Impossible);
            (has_interface || is_selected(member)) && !is_hidden && !self.has_implementation_blocks(member.file)
        };
        let supertypes = self.types.iter().filter(|info| info.members.iter().any(is_inherited));
        let undecided = self.conformances.iter().filter(|it| it.requires_escape && it.members.iter().any(is_selected));
        let classes = supertypes.map(|info| (info.class, true)).chain(undecided.map(|it| (it.class, false)));
        let to_word = |(class, is_supertype): (DeclarationRef, bool)| {
            let named = store[class].variable.map_or(class, |id| DeclarationRef { id, ..class });
            let is_type = store[class].kind != DeclarationKind::Object && !store.get_name(named).is_empty();
            is_type.then(|| TypeWord { name: store.get_name(named).to_owned(), is_supertype })
        };
        classes.filter_map(to_word).collect()
    }

    /// Returns whether in the language of `file` only an extension implements an interface.
    pub(super) fn has_implementation_blocks(&self, file: FileIndex) -> bool {
        self.resolver.get_semantics(file).has_implementation_blocks
    }

    /// Returns the type that has `member`, or its extension if that names the implemented interface.
    pub(super) fn find_member_type(&self, member: DeclarationRef) -> Option<DeclarationRef> {
        let store = &self.resolver.store;
        let owner = self.resolver.is_member(member).then(|| store.find_owner(member))??;
        if store[owner].kind != DeclarationKind::Extension || self.has_implementation_blocks(member.file) {
            return Some(owner);
        }
        let extended = self.resolver.create_evaluator().evaluate_value(owner.file, store[owner].declared_type);
        Some(extended.as_type().map_or(owner, |class| class.declaration))
    }

    fn describe_type(&self, class: DeclarationRef) -> TypeInfo {
        let (store, mut evaluator) = (&self.resolver.store, self.resolver.create_evaluator());
        let (mut related, mut external) = evaluator.collect_related_types(class);
        if self.has_implementation_blocks(class.file) {
            // The members of an extension belong to the trait that it names, and never to a supertrait.
            related.truncate(if store[class].kind == DeclarationKind::Extension { 2 } else { 1 });
            if related.last().is_some_and(|it| *it != class && !store[it.file].is_library())
                || store[class].kind != DeclarationKind::Extension
            {
                external.clear();
            }
        }
        let sides = related.iter().flat_map(|&owner| [(owner, false), (owner, true)]);
        let mut members: Vec<_> =
            sides.flat_map(|(owner, is_static)| evaluator.collect_members(owner, &self.name, is_static)).collect();
        if self.resolver.get_semantics(class.file).has_structural_interfaces && !members.is_empty() {
            // An embedded member is hidden, and not overridden.
            members = evaluator.trace_member(class.file, &Value::Instance(Type::new(class)), &self.name).declarations;
        }
        if store[class].kind == DeclarationKind::Object {
            let expected_type = evaluator.evaluate_value(class.file, store[class].expected_type);
            let trace = evaluator.trace_member(class.file, &expected_type, &self.name);
            members.extend(trace.declarations);
            external.extend(matches!(trace.target, Target::External(_)).then(String::new));
        }
        members.retain(|member| !store[member.file].is_library());
        let mut shape = FxHashMap::<Box<str>, _>::default();
        for &owner in related.iter().filter(|_| !members.is_empty()) {
            let symbols = &store[owner.file].symbols;
            for id in store[owner].body.into_iter().flat_map(|body| symbols.iter_scope(body)) {
                shape.entry(symbols[symbols[id].name].into()).or_insert(DeclarationRef { id, ..owner });
            }
        }
        shape.retain(|name, it| !name.starts_with('@') && !store[*it].flags.contains(Flags::STATIC));
        TypeInfo { class, related, external, members, shape }
    }

    fn may_override(&self, first: DeclarationRef, second: DeclarationRef) -> bool {
        let (one, other) = (&self.resolver.store[first], &self.resolver.store[second]);
        let shared = one.namespaces & other.namespaces;
        let is_hidden = self.resolver.get_semantics(first.file).has_implicit_receiver && shared != Namespaces::METHOD;
        !shared.is_empty()
            && !is_hidden
            && !(one.flags ^ other.flags).contains(Flags::STATIC)
            && !self.name.starts_with('#')
    }

    /// Returns whether another type conforms to that of `info` by having its members.
    pub(super) fn is_structural(&self, info: &TypeInfo) -> bool {
        let is_interface = self.resolver.store[info.class].kind == DeclarationKind::Interface;
        (is_interface && !self.resolver.get_semantics(info.class.file).has_static_overloads)
            || self.find_token(info.members[0]).is_some_and(|token| token.is_structural)
    }

    /// Returns whether `member` holds a function, or `None` if that is unknown.
    fn is_function(&self, member: DeclarationRef) -> Option<bool> {
        let value = self.resolver.create_evaluator().resolve_declaration(member).value;
        let is_function = |value: &Value| matches!(value, Value::Function(..));
        match &value {
            Value::Union(alternatives) => Some(alternatives.iter().any(is_function)),
            Value::Unknown | Value::Null | Value::External(_) | Value::ExternalInstance(_) => None,
            other => Some(is_function(other)),
        }
    }

    /// Returns whether the type of `actual` has each member that the type of `expected` requires.
    fn has_required_members(&self, actual: &TypeInfo, expected: &TypeInfo) -> bool {
        let (store, semantics) = (&self.resolver.store, self.resolver.get_semantics(actual.class.file));
        expected.shape.iter().all(|(name, &required)| match actual.shape.get(name) {
            Some(&found) if semantics.has_structural_interfaces => {
                let is_described = store[found.file].is_library() || store[required.file].is_library();
                let count_parameters = |function| store.iter_parameters(function).len();
                is_described
                    || (store[found].kind == store[required].kind
                        && count_parameters(found) == count_parameters(required))
            }
            Some(_) => true,
            None => {
                store[required].flags.contains(Flags::OPTIONAL) || (**name != *self.name && self.has_open_base(actual))
            }
        })
    }

    fn link_conforming_types(&mut self, files: &FxHashSet<FileIndex>) {
        let (mut conformances, mut links) = (Vec::new(), Vec::new());
        let store = &self.resolver.store;
        for expected in self.types.iter().filter(|it| !self.resolver.get_semantics(it.class.file).has_static_overloads)
        {
            let (required, semantics) = (expected.members[0], self.resolver.get_semantics(expected.class.file));
            let is_interface = self.is_structural(expected);
            for actual in
                self.types.iter().filter(|it| self.resolver.is_same_family(it.class.file, expected.class.file))
            {
                let (found, class) = (actual.members[0], actual.class);
                let is_literal = store[class].kind == DeclarationKind::Object;
                let sites = [found, required].map(|member| self.resolver.locate_declaration(member));
                if !(is_interface || is_literal) || self.find_component(sites[0]) == self.find_component(sites[1]) {
                    continue;
                }
                let is_partial = || is_literal && actual.shape.keys().all(|name| expected.shape.contains_key(name));
                let is_typed = || is_literal && self.has_expected_type(class);
                if !(self.has_required_members(actual, expected) || is_partial()) || is_typed() {
                    continue;
                }
                let members = [found, required];
                match members.map(|member| self.is_function(member)) {
                    _ if semantics.has_structural_interfaces => links.push(members),
                    [Some(one), Some(other)] if one != other => {}
                    [Some(true), Some(true)] if store[class].kind == DeclarationKind::Interface => links.push(members),
                    [Some(true), Some(true)] if !is_literal => {
                        conformances.push(Conformance { class, members, requires_escape: true });
                    }
                    _ => conformances.push(Conformance { class, members, requires_escape: false }),
                }
            }
        }
        let undecided: FxHashSet<_> = conformances.iter().filter(|it| it.requires_escape).map(|it| it.class).collect();
        let escaping = self.collect_escaping_types(&undecided, files);
        let is_linked = |it: &mut Conformance| it.requires_escape && escaping.contains(&it.class);
        links.extend(conformances.extract_if(.., is_linked).map(|it| it.members));
        links.into_iter().for_each(|[found, required]| self.link_declarations(found, required));
        self.conformances = conformances;
    }

    /// Returns whether the context of the object `literal` gives it a type that decides what its keys mean.
    fn has_expected_type(&self, literal: DeclarationRef) -> bool {
        let expected_type = self.resolver.store[literal].expected_type;
        match self.resolver.create_evaluator().evaluate_value(literal.file, expected_type) {
            Value::Instance(class) => !self.resolver.store[class.declaration.file].is_library(),
            _ => false,
        }
    }

    /// Returns those of `classes` of which `files` use a value other than as a receiver or to initialize a variable.
    fn collect_escaping_types(
        &self,
        classes: &FxHashSet<DeclarationRef>,
        files: &FxHashSet<FileIndex>,
    ) -> FxHashSet<DeclarationRef> {
        let store = &self.resolver.store;
        // A class expression is itself a value.
        let is_expression = |class: &&DeclarationRef| {
            store.get_name(**class).is_empty()
                || store[class.file].symbols[store[**class].scope].kind != ScopeKind::Module
        };
        let mut escaping: FxHashSet<_> = classes.iter().filter(is_expression).copied().collect();
        let names: FxHashSet<&str> = classes.iter().map(|&class| store.get_name(class)).collect();
        for &file in files {
            let symbols = &store[file].symbols;
            let is_class_name =
                |it: &Expression| matches!(*it, Expression::Name { name, .. } if names.contains(&symbols[name]));
            if !classes.iter().any(|class| class.file == file)
                && !symbols.iter_expressions().any(|(_, it)| is_class_name(it))
            {
                continue;
            }
            let operands = symbols.iter_expressions().filter_map(|(_, expression)| match *expression {
                Expression::Member { object: operand, .. }
                | Expression::Call { callee: operand, .. }
                | Expression::Type { path: operand, .. } => Some(operand),
                _ => None,
            });
            let mut confined: FxHashSet<_> = operands.collect();
            let mut imported = FxHashSet::default();
            for (_, declaration) in symbols.iter_declarations() {
                match declaration.kind {
                    DeclarationKind::Variable
                        if symbols[declaration.scope].kind != ScopeKind::Members
                            && !declaration.declared_type.is_known() =>
                    {
                        _ = confined.insert(declaration.value)
                    }
                    DeclarationKind::Import => _ = imported.insert(declaration.value),
                    _ => {}
                }
            }
            for (id, expression) in symbols.iter_expressions().filter(|(id, _)| !confined.contains(id)) {
                use Expression::{Call, Member, Name, This};
                if matches!(expression, Name { .. } | Member { .. } | Call { .. } | This(_)) {
                    match self.resolver.create_evaluator().evaluate_value(file, id) {
                        Value::Class(_) if imported.contains(&id) => {}
                        Value::Union(alternatives) => escaping
                            .extend(alternatives.iter().filter_map(Value::as_type).map(|class| class.declaration)),
                        value => escaping.extend(value.as_type().map(|class| class.declaration)),
                    }
                }
            }
        }
        escaping
    }
}
