//! Links the declarations of one entity: overloads, accessors, repeated assignments, merged declarations, variants for
//! other platforms, and a stub with its implementation.

use std::path::PathBuf;

use ast_find_symbols::{DeclarationKind, Flags, Namespaces, ScopeId, ScopeKind, Visibility};
use rustc_hash::FxHashMap;

use super::NameGraph;
use crate::callers::is_export;
use crate::value::{DeclarationRef, FileIndex, Target};

/// A set of scopes in which one name means one entity.
#[derive(PartialEq, Eq, Hash)]
enum Container {
    Scope(FileIndex, ScopeId),
    /// The extensions of a type that implement no interface.
    Type(DeclarationRef),
    /// The location of a package or a module, and a path within it.
    Path(PathBuf, Vec<String>),
}

impl NameGraph<'_> {
    pub(super) fn link_variants(&mut self) {
        let mut groups = FxHashMap::<Container, Vec<DeclarationRef>>::default();
        for declaration in self.declarations.clone() {
            let own_scope = Container::Scope(declaration.file, self.resolver.store[declaration].scope);
            for container in std::iter::once(own_scope).chain(self.find_shared_container(declaration)) {
                let representatives = groups.entry(container).or_default();
                let variants: Vec<_> =
                    representatives.iter().copied().filter(|&other| self.is_same_entity(declaration, other)).collect();
                let get_namespaces = |it: DeclarationRef| self.resolver.store[it].namespaces;
                if variants.iter().all(|&other| get_namespaces(other) != get_namespaces(declaration)) {
                    representatives.push(declaration);
                }
                variants.into_iter().for_each(|other| self.link_declarations(declaration, other));
            }
        }
    }

    /// Returns the container of `declaration` that spans several scopes or files.
    fn find_shared_container(&self, declaration: DeclarationRef) -> Option<Container> {
        let (store, semantics) = (&self.resolver.store, self.resolver.get_semantics(declaration.file));
        let (file, own) = (&store[declaration.file], &store[declaration]);
        let (symbols, mut evaluator) = (&file.symbols, self.resolver.create_evaluator());
        if semantics.has_implementation_blocks {
            let owner = store.find_owner(declaration).filter(|&it| store[it].kind == DeclarationKind::Extension)?;
            let extended = evaluator.evaluate_value(owner.file, store[owner].declared_type);
            let is_inherent = symbols.get_expressions(store[owner].supertypes).is_empty();
            return is_inherent.then_some(Container::Type(extended.as_type()?.declaration));
        }
        let mut path = Vec::new();
        for current in std::iter::successors(Some(declaration), |&it| store.find_owner(it)) {
            let is_local = matches!(symbols[store[current].scope].kind, ScopeKind::Function | ScopeKind::Block);
            if is_local || store.get_name(current).is_empty() {
                return None;
            }
            path.push(store.get_name(current).to_owned());
        }
        path.push(symbols[symbols.package].to_owned());
        if semantics.has_structural_interfaces {
            return Some(Container::Path(file.directory().to_owned(), path));
        }
        if semantics.has_implicit_receiver {
            let is_top_level_type = own.scope == ScopeId::default() && own.kind != DeclarationKind::Import;
            return is_top_level_type.then(|| Container::Path(file.directory().to_owned(), path));
        }
        let is_unexported = own.scope == ScopeId::default() && symbols.exports != ScopeId::default();
        let stem = file.path.with_extension("");
        let stem = if stem.extension().is_some_and(|it| it == "d") { stem.with_extension("") } else { stem };
        path.extend(is_export(symbols, own).then(String::new));
        (!is_unexported).then_some(Container::Path(stem, path))
    }

    fn is_same_entity(&self, first: DeclarationRef, second: DeclarationRef) -> bool {
        let (store, semantics) = (&self.resolver.store, self.resolver.get_semantics(first.file));
        let (one, other) = (&store[first], &store[second]);
        if !semantics.has_static_overloads {
            return !(one.flags ^ other.flags).contains(Flags::STATIC);
        }
        let is_ordered = |visibility| matches!(visibility, Visibility::Within { .. });
        let is_shadowed =
            one.visibility != other.visibility && (is_ordered(one.visibility) || is_ordered(other.visibility));
        // An import is declared in every namespace, but applies only in those where it resolves.
        let is_effective = |declaration: DeclarationRef| match store[declaration].kind {
            DeclarationKind::Import => match self.resolver.create_evaluator().resolve_declaration(declaration).target {
                Target::Unknown => false,
                Target::External(_) => {
                    store[declaration].namespaces == Namespaces::TYPE && self.name.starts_with(char::is_uppercase)
                }
                _ => true,
            },
            _ => true,
        };
        one.namespaces.intersects(other.namespaces) && !is_shadowed && is_effective(first) && is_effective(second)
    }
}
