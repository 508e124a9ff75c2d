//! Decides which of the occurrences that do not resolve may refer to the selected declarations.

use std::path::Path;

use ast_find_symbols::{DeclarationKind, Expression, ExpressionId, Flags, Namespaces, ScopeId, ScopeKind};

use super::links::Unbound;
use super::{NameGraph, Selection, Site};
use crate::callers::{is_import_or_export, is_visible_to_other_files};
use crate::value::{DeclarationRef, FileIndex, Module, Value};

/// The globals whose members are the top-level names of scripts.
const GLOBAL_OBJECTS: [&str; 4] = ["window.", "globalThis.", "self.", "global."];

/// The words in the names of modules among which `cfg` attributes select one.
const PLATFORM_MODULES: [&str; 12] = [
    "android",
    "darwin",
    "fallback",
    "linux",
    "macos",
    "posix",
    "unix",
    "unsupported",
    "wasi",
    "wasm",
    "win",
    "windows",
];

/// Returns the name by which an import refers to the module at `path`.
fn get_module_name(path: &Path) -> &str {
    let stem = path.file_stem().unwrap_or_default();
    let name = if stem == "__init__" || stem == "index" { path.parent().and_then(Path::file_name) } else { Some(stem) };
    name.and_then(|name| name.to_str()).unwrap_or_default()
}

impl NameGraph<'_> {
    /// Returns the occurrences outside `selection` that may refer to one of its declarations.
    pub fn collect_unresolved(&self, selection: &Selection) -> Vec<Site> {
        let selected: Vec<_> = self.iter_selected(selection).collect();
        let unbound = self.iter_unbound().filter(|(site, unbound)| {
            selected.iter().any(|&it| self.is_accessible(it, site.file) && self.may_refer_to(*site, unbound, it))
        });
        let mut sites: Vec<Site> = unbound.map(|(site, _)| *site).collect();
        for conformance in self.conformances.iter().filter(|it| !it.requires_escape) {
            let members = conformance.members.map(|member| self.resolver.locate_declaration(member));
            if members.iter().any(|&site| self.is_selected(selection, site)) {
                sites.extend(members);
            }
        }
        // The implementation of a trait that does not resolve may be that of a selected one.
        let is_trait_member = |it: &DeclarationRef| {
            self.has_implementation_blocks(it.file)
                && self
                    .find_member_type(*it)
                    .is_some_and(|owner| self.resolver.store[owner].kind == DeclarationKind::Interface)
        };
        if selected.iter().any(is_trait_member) {
            let implementations = self.types.iter().filter(|info| {
                self.has_implementation_blocks(info.class.file) && info.external.iter().any(String::is_empty)
            });
            sites.extend(implementations.map(|info| self.resolver.locate_declaration(info.members[0])));
        }
        let is_item = |it: &&DeclarationRef| self.resolver.store[**it].kind != DeclarationKind::Import;
        let variants = selected.iter().filter(is_item).flat_map(|&it| self.iter_platform_variants(it));
        sites.extend(variants.map(|variant| self.resolver.locate_declaration(variant)));
        sites.retain(|&site| !self.is_selected(selection, site));
        sites
    }

    /// Returns the members of unknown receivers, which refer to `selection` only if a module is passed as a value.
    pub fn collect_unlikely(&self, selection: &Selection) -> Vec<Site> {
        let exported = self.iter_selected(selection).find(|&it| self.is_member_of_module_value(it));
        let members = self.iter_unbound().filter(|(site, unbound)| {
            matches!(unbound, Unbound::Member { .. }) && exported.is_some_and(|it| self.is_accessible(it, site.file))
        });
        members.map(|(site, _)| *site).filter(|&site| !self.is_selected(selection, site)).collect()
    }

    fn is_accessible(&self, declaration: DeclarationRef, file: FileIndex) -> bool {
        let store = &self.resolver.store;
        let is_private = self.find_token(declaration).is_some_and(|token| token.is_private)
            || self.resolver.create_evaluator().is_local(declaration);
        let is_package_private = (self.resolver.get_naming_rules(file).is_package_private)(&self.name);
        declaration.file == file
            || (self.resolver.is_same_family(declaration.file, file)
                && !is_private
                && (!is_package_private || store[file].directory() == store[declaration.file].directory()))
    }

    /// Returns whether `declaration` is a top-level name of a module that is itself a value.
    fn is_member_of_module_value(&self, declaration: DeclarationRef) -> bool {
        let (store, semantics) = (&self.resolver.store, self.resolver.get_semantics(declaration.file));
        (semantics.binds_late || semantics.has_open_globals)
            && is_visible_to_other_files(&store[declaration.file].symbols, &store[declaration])
    }

    fn may_refer_to(&self, site: Site, unbound: &Unbound, declaration: DeclarationRef) -> bool {
        let (store, semantics) = (&self.resolver.store, self.resolver.get_semantics(site.file));
        let (symbols, own) = (&store[declaration.file].symbols, &store[declaration]);
        let is_in_namespace = symbols[own.scope].kind == ScopeKind::Module && symbols[own.scope].owner.is_some();
        let is_member = self.resolver.is_member(declaration) && !is_import_or_export(symbols, own);
        let is_visible = is_visible_to_other_files(symbols, own);
        let has_namespace = |namespaces: &Namespaces| own.namespaces.intersects(*namespaces);
        match unbound {
            Unbound::Other => false,
            Unbound::Unknown => true,
            Unbound::Placeholder => own.kind == DeclarationKind::Variable && (!is_member || site.is_member),
            Unbound::Name(namespaces) => {
                has_namespace(namespaces)
                    && (!is_member || semantics.has_implicit_receiver || own.kind == DeclarationKind::Variant)
            }
            Unbound::Qualified(namespaces) => has_namespace(namespaces) && (is_member || is_visible),
            Unbound::Argument => {
                let is_field = own.kind == DeclarationKind::Variable && !own.flags.contains(Flags::ASSIGNED);
                let owner_kind = store.find_owner(declaration).map(|owner| store[owner].kind);
                let is_property = owner_kind == Some(DeclarationKind::Interface);
                (is_member && (is_property || (is_field && semantics.binds_late)))
                    || (own.kind == DeclarationKind::Parameter && semantics.binds_late)
            }
            Unbound::Member { namespaces, argument_count } if is_member => {
                has_namespace(namespaces) && argument_count.is_none_or(|count| self.accepts_count(declaration, count))
            }
            Unbound::Member { .. } => {
                // In a function that is assigned to `exports`, `this` is the module.
                let is_assigned_export = site.file == declaration.file
                    && own.kind == DeclarationKind::Variable
                    && is_import_or_export(symbols, own);
                self.is_member_of_module_value(declaration)
                    && (is_in_namespace || is_assigned_export || self.may_hold_module(site.file, declaration))
            }
            Unbound::ExternalMember(symbol) => {
                let owner = symbol.strip_suffix(self.name.as_str()).unwrap_or_default().trim_end_matches(['.', ':']);
                let mut types = self.types.iter().filter(|info| info.members.contains(&declaration));
                // A trait of the project can be implemented for any type.
                let is_extended = |info: &super::TypeInfo| {
                    let extension = &store[info.class];
                    extension.kind == DeclarationKind::Extension
                        && info.related.len() > 1
                        && self.is_external_type(info.class.file, extension.declared_type)
                };
                types.any(|info| info.external.iter().any(|it| it == owner) || is_extended(info))
                    || self.has_type_name(declaration, owner)
            }
            Unbound::External(symbol) => {
                let path = GLOBAL_OBJECTS.iter().find_map(|it| symbol.strip_prefix(it)).unwrap_or(symbol);
                match path.strip_suffix(self.name.as_str()) {
                    Some("") if semantics.has_open_globals => {
                        // The expressions of a template can use the members of its component.
                        let is_template = store[site.file].path.extension().is_some_and(|it| it == "vue");
                        let is_same_file = site.file == declaration.file && !site.is_member && !is_member;
                        self.is_global(declaration) || is_in_namespace || is_same_file || (is_template && is_member)
                    }
                    // The import may be of a project's module, which is found through a search path.
                    Some(module) => {
                        let (module, own_name) =
                            (module.trim_end_matches('.'), get_module_name(&store[declaration.file].path));
                        (self.is_member_of_module_value(declaration)
                            && module.rsplit(['.', '/']).next() == Some(own_name))
                            || self.has_type_name(declaration, module)
                    }
                    None => false,
                }
            }
        }
    }

    /// Returns whether the external `symbol` ends with the name of a type that has `member`. Without a compiler, a global,
    /// a JSDoc type that is not imported and an import through a search path all seem to be external.
    fn has_type_name(&self, member: DeclarationRef, symbol: &str) -> bool {
        let (store, semantics) = (&self.resolver.store, self.resolver.get_semantics(member.file));
        let has_name = |class: DeclarationRef| {
            let named = store[class].variable.map_or(class, |id| DeclarationRef { id, ..class });
            symbol.rsplit('.').next() == Some(store.get_name(named))
        };
        (semantics.binds_late || semantics.has_open_globals)
            && self.types.iter().any(|info| info.members.contains(&member) && has_name(info.class))
    }

    /// Returns the declarations that may replace `declaration` on another platform, from a sibling module.
    fn iter_platform_variants(&self, declaration: DeclarationRef) -> impl Iterator<Item = DeclarationRef> {
        let split_symbol = |it: DeclarationRef| -> Vec<String> {
            self.resolver.create_evaluator().format_symbol(it).split("::").map(str::to_owned).collect()
        };
        let own_segments =
            if self.has_implementation_blocks(declaration.file) { split_symbol(declaration) } else { Vec::new() };
        let is_platform = |segment: &String| segment.split('_').any(|word| PLATFORM_MODULES.contains(&word));
        self.declarations.iter().copied().filter(move |&other| {
            if own_segments.is_empty()
                || !self.has_implementation_blocks(other.file)
                || self.resolver.store[other].kind != self.resolver.store[declaration].kind
            {
                return false;
            }
            let segments = split_symbol(other);
            let differences: Vec<_> = segments.iter().zip(&own_segments).filter(|(one, own)| one != own).collect();
            segments.len() == own_segments.len()
                && matches!(differences[..], [(one, own)] if is_platform(one) || is_platform(own))
        })
    }

    fn is_external_type(&self, file: FileIndex, expression: ExpressionId) -> bool {
        let value = self.resolver.create_evaluator().evaluate_value(file, expression);
        value.as_type().is_none_or(|class| self.resolver.store[class.declaration.file].is_library())
    }

    /// Returns whether `declaration` is at the top level of a file that neither imports nor exports.
    fn is_global(&self, declaration: DeclarationRef) -> bool {
        let (symbols, own) = (&self.resolver.store[declaration.file].symbols, &self.resolver.store[declaration]);
        let is_script = || {
            symbols.iter_scope(symbols.exports).next().is_none()
                && !symbols.iter_expressions().any(|(_, it)| matches!(it, Expression::Module(_)))
        };
        let is_ambient = self.find_token(declaration).is_some_and(|token| token.constraint.is_some());
        is_ambient || (own.scope == ScopeId::default() && is_script())
    }

    /// Returns whether a value in `file` is likely to be the module of `declaration`: no member has the name, or `file`
    /// binds that module to a name.
    fn may_hold_module(&self, file: FileIndex, declaration: DeclarationRef) -> bool {
        let (store, mut evaluator) = (&self.resolver.store, self.resolver.create_evaluator());
        let is_other_member = |it: &DeclarationRef| {
            self.resolver.is_member(*it) && !is_import_or_export(&store[it.file].symbols, &store[*it])
        };
        let library = &store[store.load_library(file)].symbols;
        let is_described = library.iter_declarations().any(|(_, it)| library[it.name] == self.name);
        let mut imports = store[file].symbols.iter_declarations().filter(|(_, it)| it.kind == DeclarationKind::Import);
        let is_module = |value| matches!(value, Value::Module(Module::Scope(found, _)) if found == declaration.file);
        (!is_described && !self.declarations.iter().any(is_other_member))
            || imports.any(|(id, _)| is_module(evaluator.resolve_declaration(DeclarationRef { file, id }).value))
    }

    /// Returns `false` only if the compiler rejects a call of `function` with `count` arguments.
    fn accepts_count(&self, function: DeclarationRef, count: usize) -> bool {
        let (store, semantics) = (&self.resolver.store, self.resolver.get_semantics(function.file));
        let parameter_count = store.iter_parameters(function).len();
        let is_variadic = store.iter_parameters(function).any(|it| store[it].flags.contains(Flags::VARIADIC));
        // A path passes the receiver as an argument, and one call can yield several arguments.
        let may_differ = match (semantics.has_static_overloads, semantics.has_structural_interfaces) {
            (true, _) => count == parameter_count + 1 && !semantics.has_implicit_receiver,
            (_, true) => count == 1 && parameter_count > 1,
            _ => true,
        };
        store[function].kind != DeclarationKind::Function || count == parameter_count || is_variadic || may_differ
    }
}
