//! Finds the reasons for which the selected declarations must keep their name, or cannot take a new one.

use ast_find_symbols::naming::{NameConstraint, Overriding};
use ast_find_symbols::{DeclarationKind, Flags};

use super::hierarchy::TypeInfo;
use super::links::Unbound;
use super::{NameGraph, Selection, Site};
use crate::callers::{is_export, is_import_or_export};
use crate::value::{DeclarationRef, FileIndex, Value};

fn create_constraint(reason: impl Into<String>, is_certain: bool) -> Option<NameConstraint> {
    Some(NameConstraint { reason: reason.into(), is_certain })
}

impl NameGraph<'_> {
    /// Returns the sites of `selection` whose name code outside the project may depend on.
    pub fn collect_constraints(&self, selection: &Selection) -> Vec<(Site, NameConstraint)> {
        let mut constraints = Vec::new();
        let is_used = self.is_used(selection);
        for declaration in self.iter_selected(selection) {
            let constraint = self.find_constraint(declaration, is_used);
            constraints.extend(constraint.map(|it| (self.resolver.locate_declaration(declaration), it)));
        }
        constraints.extend(self.find_external_implementation(selection));
        for (site, unbound) in self.iter_unbound().filter(|(site, _)| self.is_selected(selection, *site)) {
            let constraint = match unbound {
                Unbound::Other | Unbound::External(_) => {
                    create_constraint("also refers to a module, or to a declaration outside the project", true)
                }
                Unbound::Qualified(_) => {
                    create_constraint("is also imported from a module that does not resolve", false)
                }
                _ => None,
            };
            constraints.extend(constraint.map(|it| (*site, it)));
        }
        constraints
    }

    /// Returns the declarations of `selection` that `new_name` would give another meaning outside the graph, with the
    /// reason for each.
    pub fn collect_conflicts(&self, selection: &Selection, new_name: &str) -> Vec<(Site, String)> {
        let (store, mut conflicts) = (&self.resolver.store, Vec::new());
        for declaration in self.iter_selected(selection) {
            let (site, rules) =
                (self.resolver.locate_declaration(declaration), self.resolver.get_naming_rules(declaration.file));
            let inherited = self.iter_types(declaration).find_map(|info| self.find_described_owner(info, new_name));
            conflicts.extend(inherited.map(|owner| (site, format!("it would override a member of `{owner}`"))));
            if (rules.is_package_private)(new_name) && !(rules.is_package_private)(&self.name) {
                let get_package =
                    |file: FileIndex| (store[file].directory(), &store[file].symbols[store[file].symbols.package]);
                let mut sites = self.iter_sites().filter(|&it| self.is_selected(selection, it));
                if let Some(outside) = sites.find(|it| get_package(it.file) != get_package(site.file)) {
                    conflicts.push((outside, "it would not be exported from its package".to_owned()));
                    break;
                }
            }
            let is_field = site.is_member && store[declaration].kind == DeclarationKind::Variable;
            if is_field && (rules.is_package_private)(new_name) != (rules.is_package_private)(&self.name) {
                conflicts.push((site, "it would change whether reflection and encoders see the field".to_owned()));
            }
        }
        conflicts
    }

    /// Returns a selected method of a structural interface if a type outside the project is likely to implement it.
    fn find_external_implementation(&self, selection: &Selection) -> Option<(Site, NameConstraint)> {
        let is_selected =
            |info: &&TypeInfo| self.is_selected(selection, self.resolver.locate_declaration(info.members[0]));
        let (interfaces, classes): (Vec<_>, Vec<_>) =
            self.types.iter().filter(is_selected).partition(|info| self.is_structural(info));
        let method = interfaces
            .iter()
            .map(|info| info.members[0])
            .find(|&it| self.resolver.store[it].kind == DeclarationKind::Function)?;
        let rules = self.resolver.get_naming_rules(method.file);
        let is_suspect = (classes.is_empty() || rules.is_external_method_name(&self.name))
            && !(rules.is_package_private)(&self.name);
        let constraint = create_constraint("is in an interface that a type outside the project may implement", false)?;
        is_suspect.then_some((self.resolver.locate_declaration(method), constraint))
    }

    fn iter_types(&self, member: DeclarationRef) -> impl Iterator<Item = &TypeInfo> {
        self.types.iter().filter(move |info| info.members.contains(&member))
    }

    /// Returns whether the type has an external supertype whose members are not all known.
    pub(super) fn has_open_base(&self, info: &TypeInfo) -> bool {
        self.find_open_base(info).is_some()
    }

    fn find_open_base<'i>(&self, info: &'i TypeInfo) -> Option<&'i str> {
        let (store, file) = (&self.resolver.store, info.class.file);
        let described_count = info.related.iter().filter(|it| store[it.file].is_library()).count();
        let is_fully_described = self.resolver.get_semantics(file).has_structural_interfaces;
        let len = info.external.len().saturating_sub(if is_fully_described { described_count } else { 0 });
        info.external[..len]
            .iter()
            .map(String::as_str)
            .find(|it| !self.resolver.get_naming_rules(file).is_closed_type(it))
    }

    /// Returns the symbol of a supertype to which the library description gives a member `name`.
    fn find_described_owner(&self, info: &TypeInfo, name: &str) -> Option<String> {
        let (store, mut evaluator) = (&self.resolver.store, self.resolver.create_evaluator());
        let is_method = store[info.members[0]].kind == DeclarationKind::Function;
        if self.has_implementation_blocks(info.class.file)
            || (!is_method && self.resolver.get_semantics(info.class.file).has_implicit_receiver)
        {
            return None;
        }
        let mut owners = info.related.iter().copied().chain(evaluator.find_root_type(info.class.file));
        let owner =
            owners.find(|&it| store[it.file].is_library() && !evaluator.collect_members(it, name, false).is_empty())?;
        Some(evaluator.format_symbol(owner))
    }

    fn find_constraint(&self, declaration: DeclarationRef, is_used: bool) -> Option<NameConstraint> {
        let (store, token) = (&self.resolver.store, self.find_token(declaration));
        let (rules, is_member) =
            (self.resolver.get_naming_rules(declaration.file), self.resolver.is_member(declaration));
        if let Some(constraint) = token.and_then(|token| token.constraint.clone()) {
            return Some(constraint);
        }
        if (rules.is_reserved)(&self.name, is_member) {
            return create_constraint("has a name to which the language gives a meaning", true);
        }
        let owner = store.find_owner(declaration);
        if store[declaration].kind == DeclarationKind::Parameter
            && self.resolver.get_semantics(declaration.file).binds_late
        {
            return create_constraint(
                "is a parameter, which a caller can name through a dictionary or an override",
                false,
            );
        }
        let is_component = store[declaration.file].path.extension().is_some_and(|it| it == "vue" || it == "svelte");
        let is_property = match owner.map(|owner| store[owner].kind) {
            Some(DeclarationKind::Interface | DeclarationKind::Object) => is_member,
            _ => is_export(&store[declaration.file].symbols, &store[declaration]),
        };
        if is_component && is_property {
            return create_constraint(
                "may be a property of the component, which other templates set by its name",
                false,
            );
        }
        let overriding = token.map_or(Overriding::Possible, |token| token.overriding);
        if !is_member || overriding == Overriding::Impossible || (rules.is_package_private)(&self.name) {
            return None;
        }
        if let Some(constraint) = self.iter_types(declaration).find_map(|it| self.find_external_base(it, declaration)) {
            return Some(constraint);
        }
        let overridden = self.resolver.create_evaluator().collect_overridden(declaration);
        let is_static = store[declaration].flags.contains(Flags::STATIC);
        if overriding == Overriding::Declared && !is_static && overridden.iter().all(|it| store[it.file].is_library()) {
            return create_constraint("overrides a member outside the project", true);
        }

        let is_test = rules.find_test_prefix(&self.name).is_some();
        let is_suspect =
            !is_test && (!is_used || overriding == Overriding::Unmarked || rules.is_overridable_name(&self.name));
        match self.iter_types(declaration).find_map(|info| self.find_open_base(info)) {
            Some("") if is_suspect => {
                create_constraint("may override a member of a type that is not in the project", false)
            }
            Some(base) if is_suspect => create_constraint(format!("may override a member of `{base}`"), false),
            _ if !is_used && rules.is_protocol_name(&self.name) => create_constraint(
                "is never called by the project, and has the name of a standard protocol's method",
                false,
            ),
            _ if !is_used
                && owner.is_some_and(|owner| store[owner].kind == DeclarationKind::Object)
                && self.iter_types(declaration).all(|info| info.members.len() == 1)
                && !is_import_or_export(&store[declaration.file].symbols, &store[declaration]) =>
            {
                create_constraint("is a key that the project never names, so other code may read it", false)
            }
            _ => None,
        }
    }

    fn may_take_slice(&self, function: DeclarationRef) -> bool {
        let (store, mut evaluator) = (&self.resolver.store, self.resolver.create_evaluator());
        store.iter_parameters(function).any(|parameter| match evaluator.resolve_declaration(parameter).value {
            Value::Instance(class) => store.get_name(class.declaration) == "slice",
            other => other == Value::Unknown,
        })
    }

    /// Returns a constraint if `member` is known to implement a member outside the project in the type of `info`.
    fn find_external_base(&self, info: &TypeInfo, member: DeclarationRef) -> Option<NameConstraint> {
        let store = &self.resolver.store;
        if self.has_implementation_blocks(member.file) {
            return match info.external.first().map(String::as_str) {
                Some("") => create_constraint("implements a trait that does not resolve", false),
                Some(base) => create_constraint(format!("implements a member of `{base}`, outside the project"), true),
                None if info.related.len() > 1 && info.members.len() == 1 => {
                    create_constraint("implements a member that its trait does not declare", false)
                }
                None => None,
            };
        }
        if let Some(base) = self.find_described_owner(info, &self.name) {
            return create_constraint(format!("overrides a member of `{base}`, outside the project"), true);
        }
        let is_satisfied = |&(name, count): &(&str, Option<usize>)| match (name.strip_prefix('@'), info.shape.get(name))
        {
            (Some(word), _) => self.files.values().any(|links| links.markers.contains(&word)),
            (None, Some(&method)) => {
                let has_count = count.is_none_or(|count| store.iter_parameters(method).len() == count);
                let has_buffer = !matches!(name, "Read" | "Write") || self.may_take_slice(method);
                store[method.file].is_library()
                    || (store[method].kind == DeclarationKind::Function && has_count && has_buffer)
            }
            (None, None) => false,
        };
        let mut interfaces = self.resolver.get_naming_rules(member.file).iter_implicit_interfaces(&self.name);
        let methods = interfaces.find(|it| it.iter().all(is_satisfied))?;
        let names: Vec<_> = methods.iter().map(|(name, _)| *name).filter(|name| !name.starts_with('@')).collect();
        create_constraint(format!("implements a standard interface with the methods {{{}}}", names.join(", ")), false)
    }
}
