//! Resolves each occurrence of a name in one file to the declarations that it finds directly.

use std::sync::Arc;

use ast_find_symbols::naming::{NameToken, TokenRole};
use ast_find_symbols::{
    DeclarationId, DeclarationKind, Expression, ExpressionId, Flags, Namespaces, ScopeId, ScopeKind, Symbols, protocol,
};
use rustc_hash::FxHashMap;

use super::Site;
use crate::callers::{find_last_name, is_exported_member, is_import_or_export};
use crate::evaluate::Trace;
use crate::resolver::Resolver;
use crate::value::{DeclarationRef, FileIndex, Target, Value};

/// The part of a [`super::NameGraph`] that one file contributes.
pub struct FileLinks {
    pub(super) file: FileIndex,
    pub(super) tokens: Vec<NameToken>,
    pub(super) sites: Vec<Site>,
    pub(super) declarations: Vec<DeclarationRef>,
    pub(super) uses: Vec<(Site, DeclarationRef)>,
    pub(super) links: Vec<(Site, Site)>,
    /// Each key of an exported object literal that has the name of its value, with the declaration of that value.
    pub(super) exported_members: Vec<(Site, Site)>,
    pub(super) unbound: Vec<(Site, Unbound)>,
    /// The texts in the file on which an implicit interface with the name depends.
    pub(super) markers: Vec<&'static str>,
}

/// What is known about a use that does not resolve to a declaration of the project.
#[derive(Clone)]
pub(super) enum Unbound {
    /// It is a module, or a name from a library description.
    Other,
    /// It is the name `symbol` of an external module, or a global if `symbol` has no qualifier.
    External(Arc<str>),
    /// It is attributed to the external type at the start of `symbol`.
    ExternalMember(Arc<str>),
    Name(Namespaces),
    /// It follows a path that does not resolve, which may name a module.
    Qualified(Namespaces),
    /// It follows a value of an unknown type.
    Member {
        namespaces: Namespaces,
        argument_count: Option<usize>,
    },
    /// It names an argument of an unknown callee.
    Argument,
    /// It may be a variable in a format string.
    Placeholder,
    Unknown,
}

/// Parts of the names of external types that have the members of another type.
const FORWARDING_TYPES: [&str; 6] = ["Draft", "Mock", "Partial", "Proxy", "Readonly", "Required"];
const ANY_MEMBER: Unbound = Unbound::Member { namespaces: Namespaces::all(), argument_count: None };

/// The result of resolving one use.
struct Outcome {
    is_member: bool,
    declarations: Vec<DeclarationRef>,
    unbound: Option<Unbound>,
}

impl Outcome {
    fn from_unbound(is_member: bool, unbound: Unbound) -> Outcome {
        Outcome { is_member, declarations: Vec::new(), unbound: Some(unbound) }
    }

    /// Of several readings of one use, the one with the lowest rank applies.
    fn rank(&self) -> u8 {
        match &self.unbound {
            None => u8::from(!self.is_member),
            Some(Unbound::Other | Unbound::External(_) | Unbound::ExternalMember(_)) => 2,
            Some(_) => 3 + u8::from(!self.is_member),
        }
    }
}

struct FileLinker<'a> {
    resolver: &'a Resolver,
    name: &'a str,
    file: FileIndex,
    symbols: &'a Symbols,
}

impl Resolver {
    /// Resolves `tokens`, which are all occurrences of `name` in `code`, the text of `file`, in source order.
    pub fn collect_links(&self, file: FileIndex, name: &str, tokens: Vec<NameToken>, code: &[u8]) -> FileLinks {
        let symbols = &self.store[file].symbols;
        let linker = FileLinker { resolver: self, name, file, symbols };
        let (sites, declarations, uses, links, exported_members, unbound) = Default::default();
        let markers = self.get_naming_rules(file).collect_markers(name, code);
        let mut result = FileLinks {
            file,
            tokens: Vec::new(),
            sites,
            declarations,
            uses,
            links,
            exported_members,
            unbound,
            markers,
        };
        let mut declared_sites = FxHashMap::<u32, Vec<Site>>::default();
        for (id, declaration) in symbols.iter_declarations() {
            if &symbols[declaration.name] == name && declaration.kind != DeclarationKind::Extension {
                let site = self.locate_declaration(DeclarationRef { file, id });
                declared_sites.entry(site.offset).or_default().push(site);
                result.declarations.push(DeclarationRef { file, id });
                result.sites.push(site);
                linker.link_declaration(id, site, &mut result);
            }
        }
        for token in &tokens {
            // The declaration of a quoted key starts at the quote.
            let quoted = (token.role == TokenRole::Key).then(|| token.offset.saturating_sub(1));
            let declared = declared_sites.get(&token.offset).or_else(|| declared_sites.get(&quoted?));
            linker.link_token(token, declared.map_or(&[], Vec::as_slice), &mut result);
        }
        // A private name is lexically scoped, so with one declaration the receiver does not matter.
        if name.starts_with('#')
            && let Some(&first) = result.declarations.first()
            && result.declarations.iter().all(|&it| self.store[it].scope == self.store[first].scope)
        {
            result.uses.extend(result.unbound.drain(..).map(|(site, _)| (site, first)));
        }
        FileLinks { tokens, ..result }
    }
}

impl FileLinker<'_> {
    fn to_reference(&self, id: DeclarationId) -> DeclarationRef {
        DeclarationRef { file: self.file, id }
    }

    /// Links a declaration that only repeats the name of its value.
    fn link_declaration(&self, id: DeclarationId, site: Site, result: &mut FileLinks) {
        let (resolver, symbols, declaration) = (self.resolver, self.symbols, &self.symbols[id]);
        let mut evaluator = resolver.create_evaluator();
        let function = match symbols[declaration.value] {
            Expression::Declaration(function) => function,
            _ => id,
        };
        let variable = symbols[function].variable.map(|variable| self.to_reference(variable));
        let is_named_like_class = resolver.get_semantics(self.file).constructor_name.is_none();
        let class = if is_named_like_class { evaluator.find_constructed_class(self.to_reference(id)) } else { None };
        let mut values = Vec::from_iter(variable.or(class));
        if is_import_or_export(symbols, declaration) {
            match find_last_name(symbols, declaration.value) {
                Some("default" | protocol::EXPORT) => {
                    if let Target::Declaration(target) = evaluator.evaluate(self.file, declaration.value).target {
                        values.push(evaluator.canonicalize_declaration(target));
                    }
                }
                Some(name) if name == self.name => {
                    values.extend(evaluator.trace_expression(self.file, declaration.value).declarations);
                }
                _ => {}
            }
        }
        values.retain(|&value| resolver.store.get_name(value) == self.name && !resolver.store[value.file].is_library());
        let is_conditional = is_exported_member(symbols, declaration) && declaration.flags.contains(Flags::ALIAS);
        let links = if is_conditional { &mut result.exported_members } else { &mut result.links };
        links.extend(values.into_iter().map(|value| (site, resolver.locate_declaration(value))));
    }

    fn link_token(&self, token: &NameToken, declared_sites: &[Site], result: &mut FileLinks) {
        let to_site = |is_member| Site { file: self.file, offset: token.offset, is_member };
        let mut outcomes = self.resolve_token(token, !declared_sites.is_empty());
        let best_rank = outcomes.iter().map(Outcome::rank).min();
        outcomes.retain(|outcome| token.is_shorthand || Some(outcome.rank()) == best_rank);
        let mut sites: Vec<Site> = declared_sites.iter().map(|site| to_site(site.is_member)).collect();
        result.links.extend(declared_sites.iter().copied().zip(sites.iter().copied()));
        for Outcome { is_member, declarations, unbound } in outcomes {
            sites.push(to_site(is_member));
            result.uses.extend(declarations.into_iter().map(|declaration| (to_site(is_member), declaration)));
            result.unbound.extend(unbound.map(|unbound| (to_site(is_member), unbound)));
        }
        let is_import = |it: &DeclarationRef| {
            self.symbols[it.id].offset == token.offset && self.symbols[it.id].kind == DeclarationKind::Import
        };
        if !token.is_shorthand || result.declarations.iter().any(is_import) {
            result.links.extend(sites.windows(2).map(|pair| (pair[0], pair[1])));
        }
        result.sites.extend(sites);
    }

    fn resolve_token(&self, token: &NameToken, is_declaration: bool) -> Vec<Outcome> {
        let (is_member, fallback) = match &token.role {
            TokenRole::Unrelated => return Vec::new(),
            TokenRole::Member => return vec![Outcome::from_unbound(true, ANY_MEMBER)],
            TokenRole::Unknown => return vec![Outcome::from_unbound(false, Unbound::Unknown)],
            TokenRole::Placeholder => (false, Some(Unbound::Placeholder)),
            TokenRole::Argument(_) => (true, Some(Unbound::Argument)),
            TokenRole::Key => (true, Some(ANY_MEMBER)),
            TokenRole::Text => (false, None),
            TokenRole::Code | TokenRole::Path(_) => (false, Some(Unbound::Unknown)),
        };
        let uses = self.symbols.find_uses(token.offset);
        let mut outcomes: Vec<_> = uses.filter_map(|expression| self.resolve_use(expression, is_declaration)).collect();
        let is_bound = outcomes.iter().any(|outcome| outcome.unbound.is_none());
        match &token.role {
            _ if is_declaration => {}
            // The symbols read the tokens of a macro as separate names.
            TokenRole::Path(qualifiers) if !outcomes.iter().any(|outcome| outcome.is_member) => {
                let is_decided = qualifiers.is_empty() && outcomes.iter().any(|outcome| outcome.rank() <= 2);
                if !is_decided {
                    outcomes = vec![self.resolve_path(token.offset, qualifiers)];
                }
            }
            TokenRole::Argument(callee_offset) if !is_bound => {
                let outcome = callee_offset.and_then(|offset| self.resolve_argument(offset));
                outcomes = vec![outcome.unwrap_or_else(|| Outcome::from_unbound(true, Unbound::Argument))];
            }
            TokenRole::Key if !is_bound && outcomes.iter().all(|outcome| !outcome.is_member) => outcomes.clear(),
            _ => {}
        }
        if outcomes.is_empty() && !is_declaration {
            outcomes.extend(fallback.map(|unbound| Outcome::from_unbound(is_member, unbound)));
        }
        outcomes
    }

    /// Returns `None` if `expression` is the value of an alias with another name.
    fn resolve_use(&self, expression: ExpressionId, is_declaration: bool) -> Option<Outcome> {
        let (symbols, mut evaluator) = (self.symbols, self.resolver.create_evaluator());
        match symbols[expression] {
            Expression::Unknown => (!is_declaration).then(|| Outcome::from_unbound(true, ANY_MEMBER)),
            Expression::Module(specifier) => {
                symbols[specifier].ends_with(self.name).then(|| Outcome::from_unbound(false, Unbound::Other))
            }
            Expression::Name { name, namespaces, .. } if &symbols[name] == self.name => {
                let trace = evaluator.trace_expression(self.file, expression);
                Some(self.convert_trace(trace, false, Unbound::Name(namespaces), Unbound::External))
            }
            Expression::Member { name, object, namespaces, arguments, .. } if &symbols[name] == self.name => {
                if let Some(module) = self.find_imported_module(object) {
                    let trace = evaluator.trace_member(self.file, &module, self.name);
                    return Some(self.convert_trace(trace, true, Unbound::Qualified(namespaces), Unbound::External));
                }
                let receiver = evaluator.evaluate_value(self.file, object);
                let argument_count = arguments.map(|list| symbols.get_expressions(list).len());
                let is_qualifier = matches!(receiver, Value::Module(_) | Value::External(_))
                    || (receiver == Value::Unknown && self.is_module_path(object));
                let mut trace = evaluator.trace_expression(self.file, expression);
                if matches!(trace.target, Target::External(_)) && self.may_be_project_type(&receiver) {
                    trace.target = Target::Unknown;
                }
                Some(match is_qualifier {
                    true => self.convert_trace(trace, true, Unbound::Qualified(namespaces), Unbound::External),
                    false => {
                        let unresolved = Unbound::Member { namespaces, argument_count };
                        self.convert_trace(trace, true, unresolved, Unbound::ExternalMember)
                    }
                })
            }
            // The key in a composite literal is a field, unless the type is indexed.
            Expression::Fallback(field, variable) => match symbols[field] {
                Expression::Member { object, .. } if matches!(symbols[variable], Expression::Name { .. }) => {
                    let literal_type = evaluator.evaluate_value(self.file, object);
                    let is_indexed = evaluator.is_indexed(self.file, &literal_type);
                    let is_value = |it: &DeclarationRef| self.resolver.store[*it].kind == DeclarationKind::Variable;
                    let may_be_index = literal_type.as_type().is_none()
                        && evaluator.trace_expression(self.file, variable).declarations.iter().any(is_value);
                    match may_be_index {
                        true => Some(Outcome::from_unbound(true, Unbound::Placeholder)),
                        false => self.resolve_use(if is_indexed { variable } else { field }, false),
                    }
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// Returns the module if `object` is `import("m")` in a type, where it is not a promise.
    fn find_imported_module(&self, object: ExpressionId) -> Option<Value> {
        let Expression::Type { arguments, .. } = self.symbols[object] else { return None };
        let &[module] = self.symbols.get_expressions(arguments) else { return None };
        let is_module = matches!(self.symbols[module], Expression::Module(_));
        (is_module && !matches!(self.name, "then" | "catch" | "finally"))
            .then(|| self.resolver.create_evaluator().evaluate_value(self.file, module))
    }

    /// Returns whether an undescribed member of `receiver`, whose type is external, may still be one of the project.
    fn may_be_project_type(&self, receiver: &Value) -> bool {
        let semantics = self.resolver.get_semantics(self.file);
        match receiver {
            // Such a type can have the members of its argument, which is not recorded.
            Value::ExternalInstance(symbol) if semantics.has_implementation_blocks => !symbol.starts_with("std::"),
            Value::ExternalInstance(symbol) => {
                !semantics.has_static_overloads && FORWARDING_TYPES.iter().any(|part| symbol.contains(part))
            }
            Value::Union(alternatives) => alternatives.iter().any(|it| self.may_be_project_type(it)),
            Value::Class(_) => false,
            // A standard type that lacks the member is a supertype, or was inferred from one of several values.
            other => other.as_type().is_some_and(|class| self.resolver.store[class.declaration.file].is_library()),
        }
    }

    /// Returns whether `path` consists of names, of which the first is an import or is not declared.
    fn is_module_path(&self, mut path: ExpressionId) -> bool {
        while let Expression::Member { object, namespaces, .. } = self.symbols[path] {
            if !namespaces.contains(Namespaces::TYPE) {
                return false;
            }
            path = object;
        }
        let mut evaluator = self.resolver.create_evaluator();
        let is_import = |found: &DeclarationRef| self.resolver.store[*found].kind == DeclarationKind::Import;
        match self.symbols[path] {
            Expression::Name { .. } => {
                let Trace { declarations, target } = evaluator.trace_expression(self.file, path);
                declarations.iter().all(is_import) && target == Target::Unknown
            }
            other => matches!(other, Expression::Module(_)),
        }
    }

    fn convert_trace(
        &self,
        Trace { mut declarations, target }: Trace,
        is_member: bool,
        unresolved: Unbound,
        to_external: fn(Arc<str>) -> Unbound,
    ) -> Outcome {
        let declaration_count = declarations.len();
        declarations.retain(|declaration| !self.resolver.store[declaration.file].is_library());
        let unbound = match target {
            _ if declarations.len() < declaration_count => Some(Unbound::Other),
            _ if !declarations.is_empty() => None,
            Target::Unknown => Some(unresolved),
            Target::External(symbol) => Some(to_external(symbol)),
            Target::Module(_) | Target::Declaration(_) => Some(Unbound::Other),
        };
        Outcome { is_member, declarations, unbound }
    }

    fn resolve_path(&self, offset: u32, qualifiers: &[String]) -> Outcome {
        let symbols = self.symbols;
        let scope_of_use = symbols.find_uses(offset).find_map(|expression| match symbols[expression] {
            Expression::Name { scope, .. } => Some(scope),
            _ => None,
        });
        // An attribute or a comment is in the scope of the declaration that follows it.
        let find_next_scope = || {
            let following = symbols.iter_declarations().map(|(_, it)| it).filter(|it| it.offset > offset);
            following.min_by_key(|it| it.offset).map(|it| it.scope)
        };
        let mut scope = scope_of_use.or_else(find_next_scope).unwrap_or_default();
        let has_implicit_receiver = self.resolver.get_semantics(self.file).has_implicit_receiver;
        while symbols[scope].kind == ScopeKind::Members && !has_implicit_receiver {
            scope = symbols[scope].parent.unwrap_or_default();
        }
        let scope = if scope == symbols.exports { ScopeId::default() } else { scope };
        let trace = self.resolver.create_evaluator().trace_path(self.file, scope, qualifiers, self.name);
        self.convert_trace(trace, !qualifiers.is_empty(), Unbound::Unknown, Unbound::External)
    }

    /// Resolves the name of an argument to a parameter, or to a field if the callee is a class without a constructor.
    fn resolve_argument(&self, callee_offset: u32) -> Option<Outcome> {
        let (store, mut evaluator) = (&self.resolver.store, self.resolver.create_evaluator());
        let callee = evaluator.evaluate_value(self.file, self.symbols.find_uses(callee_offset).next()?);
        let function = match &callee {
            Value::Function(function, _) => Some(*function),
            Value::Class(class) => evaluator.select_constructor(class.declaration, self.file, None),
            _ => return None,
        };
        let parameters = function.into_iter().flat_map(|function| store.iter_parameters(function));
        let mut declarations: Vec<_> = parameters.filter(|&it| store.get_name(it) == self.name).collect();
        if declarations.is_empty() && matches!(callee, Value::Class(_)) {
            declarations = evaluator.trace_member(self.file, &callee, self.name).declarations;
            declarations.retain(|&it| store[it].kind == DeclarationKind::Variable && !store[it.file].is_library());
        }
        (!declarations.is_empty()).then_some(Outcome { is_member: true, declarations, unbound: None })
    }
}
