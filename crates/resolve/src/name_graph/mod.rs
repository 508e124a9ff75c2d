//! Partitions the occurrences of one name into components, each of which can be renamed only as a whole.
//!
//! `links` connects each use to the declarations that it finds, `variants` connects the declarations of one entity, and
//! `hierarchy` connects the members that override or implement each other. For selected components, `unresolved` lists
//! the other occurrences that may belong to them, and `constraints` and `conversions` the reasons for which their
//! name must stay.

mod constraints;
mod conversions;
mod hierarchy;
mod links;
mod unresolved;
mod variants;

use std::path::Path;

use ast_find_grammars::Language;
use ast_find_symbols::naming::{NameToken, NamingRules, get_naming_rules};
use ast_find_symbols::{DeclarationKind, Expression, Flags, ScopeKind};
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::hierarchy::TypeWord;
use self::hierarchy::{Conformance, TypeInfo};
pub use self::links::FileLinks;
use self::links::Unbound;
use crate::modules::Semantics;
use crate::resolver::Resolver;
use crate::value::{DeclarationRef, FileIndex};

/// One meaning of an occurrence. The shorthand `{ name }` has two: the member and the variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    /// The file that contains the occurrence.
    pub file: FileIndex,
    /// The start offset of the name.
    pub offset: u32,
    /// Whether the name declares a member or follows a receiver.
    pub is_member: bool,
}

/// Identifies a component until [`NameGraph::link_types`] is called again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ComponentId(usize);

/// The components to rename.
pub type Selection = FxHashSet<ComponentId>;

/// A declaration that can be the subject of a rename.
pub struct Candidate {
    /// The declared name.
    pub name: String,
    /// The position of the name.
    pub site: Site,
    /// `None` for a local variable or an import, which has no symbol.
    declaration: Option<DeclarationRef>,
    /// The line of the name, from 1.
    pub line: u32,
    /// Among declarations that a user can mean, the lowest rank wins: a function or a type, a variable, an alias.
    pub rank: u8,
}

/// The occurrences of one name in a project.
pub struct NameGraph<'r> {
    resolver: &'r Resolver,
    name: String,
    files: FxHashMap<FileIndex, FileLinks>,
    /// The declarations of the name in `files`, and those that their uses find elsewhere.
    declarations: Vec<DeclarationRef>,
    /// The declarations that some use finds.
    used_sites: FxHashSet<Site>,
    indexes: FxHashMap<Site, usize>,
    /// A disjoint-set forest over the values of `indexes`.
    parents: Vec<usize>,
    types: Vec<TypeInfo>,
    /// The pairs of types that have the same members, without evidence that one is used as the other.
    conformances: Vec<Conformance>,
}

impl Resolver {
    /// Makes `bytes` the content of the file at the absolute `path`. Must precede every other use of that file.
    pub fn override_file(&self, path: &Path, bytes: Vec<u8>, language: &'static Language) -> Option<FileIndex> {
        self.store.override_file(path, bytes, language)
    }

    /// Returns the absolute path of `file`.
    pub fn get_path(&self, file: FileIndex) -> &Path {
        &self.store[file].path
    }

    /// Returns the language of the code in `file`.
    pub fn get_language(&self, file: FileIndex) -> &'static Language {
        self.store[file].language
    }

    /// Returns the declarations of `file` whose name and line satisfy `is_match`.
    pub fn collect_candidates(&self, file: FileIndex, is_match: impl Fn(&str, u32) -> bool) -> Vec<Candidate> {
        let (symbols, evaluator) = (&self.store[file].symbols, self.create_evaluator());
        let mut candidates = Vec::new();
        for (id, declaration) in symbols.iter_declarations() {
            let (name, reference) = (&symbols[declaration.name], DeclarationRef { file, id });
            let is_implicit = name.is_empty() || name.starts_with('@') || matches!(name, "self" | "super" | "Self");
            if is_implicit || !is_match(name, declaration.line) {
                continue;
            }
            let is_local = evaluator.is_local(reference);
            let rank = match declaration.kind {
                DeclarationKind::Extension | DeclarationKind::Narrowing => continue,
                DeclarationKind::Parameter | DeclarationKind::TypeParameter => 5,
                DeclarationKind::Import => 4,
                _ if is_local => 3,
                _ if declaration.flags.contains(Flags::ALIAS) => 2,
                DeclarationKind::Variable => 1,
                _ => 0,
            };
            let is_function_name = matches!(symbols[declaration.value], Expression::Declaration(_));
            let has_symbol = rank < 3 || (rank == 3 && is_function_name);

            let site = self.locate_declaration(reference);
            candidates.push(Candidate {
                name: name.to_owned(),
                site,
                declaration: has_symbol.then_some(reference),
                line: declaration.line,
                rank,
            });
        }
        candidates
    }

    /// Returns the symbol of `candidate`, which can require other files.
    pub fn format_candidate_symbol(&self, candidate: &Candidate) -> Option<String> {
        candidate.declaration.map(|declaration| self.create_evaluator().format_symbol(declaration))
    }

    /// Returns whether the code of one of the files can refer to that of the other.
    fn is_same_family(&self, first: FileIndex, second: FileIndex) -> bool {
        self.store[first].language.modules.resolver == self.store[second].language.modules.resolver
    }

    fn is_member(&self, declaration: DeclarationRef) -> bool {
        self.store[declaration.file].symbols[self.store[declaration].scope].kind == ScopeKind::Members
    }

    fn locate_declaration(&self, declaration: DeclarationRef) -> Site {
        Site { file: declaration.file, offset: self.store[declaration].offset, is_member: self.is_member(declaration) }
    }

    fn get_semantics(&self, file: FileIndex) -> &'static Semantics {
        self.systems.get(self.store[file].language).semantics()
    }

    fn get_naming_rules(&self, file: FileIndex) -> &'static NamingRules {
        get_naming_rules(self.store[file].language).expect("only languages with a resolver have symbols")
    }
}

impl<'r> NameGraph<'r> {
    /// Joins the links of each file that contains `name`. Members are related only after [`NameGraph::link_types`].
    pub fn new(resolver: &'r Resolver, name: &str, files: Vec<FileLinks>) -> NameGraph<'r> {
        let (declarations, used_sites, indexes, parents, types, conformances) = Default::default();
        let name = name.to_owned();
        let mut graph = NameGraph {
            resolver,
            name,
            files: FxHashMap::default(),
            declarations,
            used_sites,
            indexes,
            parents,
            types,
            conformances,
        };
        let mut seen = FxHashSet::default();
        for links in &files {
            links.sites.iter().for_each(|&site| _ = graph.intern_site(site));
            let found = links.uses.iter().map(|&(_, declaration)| declaration);
            graph.declarations.extend(links.declarations.iter().copied().chain(found).filter(|&it| seen.insert(it)));
            links.links.iter().for_each(|&(first, second)| graph.link_sites(first, second));
            for &(site, declaration) in &links.uses {
                let declared_site = resolver.locate_declaration(declaration);
                graph.link_sites(site, declared_site);
                graph.used_sites.extend((site != declared_site).then_some(declared_site));
            }
        }
        for &(export, value) in files.iter().flat_map(|links| &links.exported_members) {
            if graph.used_sites.contains(&export) {
                graph.link_sites(export, value);
            }
        }
        graph.files = files.into_iter().map(|links| (links.file, links)).collect();
        graph.link_variants();
        graph
    }

    /// Returns `None` if `site` is not an occurrence in code.
    pub fn find_component(&self, site: Site) -> Option<ComponentId> {
        self.indexes.get(&site).map(|&index| ComponentId(self.find_root(index)))
    }

    /// Returns whether `site` is in one of the components of `selection`.
    pub fn is_selected(&self, selection: &Selection, site: Site) -> bool {
        self.find_component(site).is_some_and(|component| selection.contains(&component))
    }

    /// Returns every site, in no particular order.
    pub fn iter_sites(&self) -> impl Iterator<Item = Site> {
        self.indexes.keys().copied()
    }

    /// Returns whether `selection` contains the declaration of a member.
    pub fn has_member(&self, selection: &Selection) -> bool {
        self.iter_selected(selection).any(|declaration| self.resolver.is_member(declaration))
    }

    fn is_used(&self, selection: &Selection) -> bool {
        self.used_sites.iter().any(|&site| self.is_selected(selection, site))
    }

    fn iter_selected(&self, selection: &Selection) -> impl Iterator<Item = DeclarationRef> {
        let is_selected = |it: &DeclarationRef| self.is_selected(selection, self.resolver.locate_declaration(*it));
        self.declarations.iter().copied().filter(is_selected)
    }

    fn iter_unbound(&self) -> impl Iterator<Item = &(Site, Unbound)> {
        self.files.values().flat_map(|links| &links.unbound)
    }

    fn find_token(&self, declaration: DeclarationRef) -> Option<&NameToken> {
        let (tokens, offset) = (&self.files.get(&declaration.file)?.tokens, self.resolver.store[declaration].offset);
        tokens.binary_search_by_key(&offset, |token| token.offset).ok().map(|index| &tokens[index])
    }

    fn intern_site(&mut self, site: Site) -> usize {
        *self.indexes.entry(site).or_insert_with(|| {
            self.parents.push(self.parents.len());
            self.parents.len() - 1
        })
    }

    fn find_root(&self, mut index: usize) -> usize {
        while self.parents[index] != index {
            index = self.parents[index];
        }
        index
    }

    fn link_sites(&mut self, first: Site, second: Site) {
        let indexes = [first, second].map(|site| self.intern_site(site));
        let roots = indexes.map(|index| self.find_root(index));
        for index in roots.into_iter().chain(indexes) {
            self.parents[index] = roots[0].min(roots[1]);
        }
    }

    fn link_declarations(&mut self, first: DeclarationRef, second: DeclarationRef) {
        self.link_sites(self.resolver.locate_declaration(first), self.resolver.locate_declaration(second));
    }
}
