//! The tables of one file, and lookups in them.

use std::hash::BuildHasher;
use std::ops::{Index, IndexMut};

use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use crate::model::{Declaration, DeclarationId, DeclarationKind, Expression, ExpressionId, List, Name, Scope, ScopeId};

/// Everything that other files can know about a file, and each use of a name in it. Does not refer to the source text.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Symbols {
    /// The declared package, in languages that have such a declaration.
    pub package: Name,
    /// The scope that an import of the file sees.
    pub exports: ScopeId,
    /// Whether the file's build constraints exclude a default Linux build.
    pub is_inactive: bool,
    pub(crate) text: String,
    /// The end offset in `text` of each name.
    pub(crate) name_ends: Vec<u32>,
    pub(crate) scopes: Vec<Scope>,
    pub(crate) declarations: Vec<Declaration>,
    pub(crate) expressions: Vec<Expression>,
    pub(crate) expression_lists: Vec<ExpressionId>,
    pub(crate) declaration_lists: Vec<DeclarationId>,
    /// Each named declaration with the hash of its name, sorted by scope and then by these.
    pub(crate) index: Vec<(u16, DeclarationId)>,
    /// For each scope, the end of its range in `index`.
    pub(crate) index_ends: Vec<u32>,
    /// The values whose members a scope imports, sorted by scope.
    pub(crate) wildcards: Vec<(ScopeId, ExpressionId)>,
    /// The start offset of each name in the source, sorted.
    pub(crate) uses: Vec<(u32, ExpressionId)>,
}

#[inline]
fn hash_name(name: &str) -> u16 {
    FxBuildHasher.hash_one(name.as_bytes()) as u16
}

impl Symbols {
    /// Makes the declarations available to lookups by name.
    pub(crate) fn build_index(&mut self) {
        let named = self.iter_declarations().filter(|(_, declaration)| {
            declaration.name != Name::default() && declaration.kind != DeclarationKind::Extension
        });
        let mut entries: Vec<_> = named.map(|(id, named)| (named.scope, hash_name(&self[named.name]), id)).collect();
        entries.sort_unstable();
        let find_end = |scope| entries.partition_point(|entry| entry.0.0 as usize <= scope) as u32;
        self.index_ends = (0..self.scopes.len()).map(find_end).collect();
        self.index = entries.into_iter().map(|(_, hash, id)| (hash, id)).collect();
    }

    #[inline]
    fn get_index_entries(&self, ScopeId(scope): ScopeId) -> &[(u16, DeclarationId)] {
        let get_end = |scope: u32| self.index_ends.get(scope as usize).map_or(0, |&end| end as usize);
        &self.index[get_end(scope.wrapping_sub(1))..get_end(scope)]
    }

    /// Returns the declarations of `name` in `scope`, in source order.
    #[inline]
    pub fn find_declarations<'a>(&'a self, scope: ScopeId, name: &'a str) -> impl Iterator<Item = DeclarationId> + 'a {
        let (entries, hash) = (self.get_index_entries(scope), hash_name(name));
        let same_hash =
            entries[entries.partition_point(|entry| entry.0 < hash)..].iter().take_while(move |entry| entry.0 == hash);
        same_hash.map(|entry| entry.1).filter(move |&id| &self[self[id].name] == name)
    }

    /// Returns the named declarations of `scope`, in no particular order.
    pub fn iter_scope(&self, scope: ScopeId) -> impl Iterator<Item = DeclarationId> + '_ {
        self.get_index_entries(scope).iter().map(|entry| entry.1)
    }

    pub fn iter_declarations(&self) -> impl ExactSizeIterator<Item = (DeclarationId, &Declaration)> {
        self.declarations.iter().enumerate().map(|(index, declaration)| (DeclarationId(index as u32), declaration))
    }

    pub fn iter_expressions(&self) -> impl ExactSizeIterator<Item = (ExpressionId, &Expression)> {
        self.expressions.iter().enumerate().map(|(index, expression)| (ExpressionId(index as u32), expression))
    }

    /// Returns the start offset and the expression of each use of a name, in source order.
    pub fn iter_uses(&self) -> impl Iterator<Item = (u32, ExpressionId)> + '_ {
        self.uses.iter().copied()
    }

    pub fn iter_wildcards(&self, scope: ScopeId) -> impl Iterator<Item = ExpressionId> + '_ {
        let following = &self.wildcards[self.wildcards.partition_point(|entry| entry.0 < scope)..];
        following.iter().take_while(move |entry| entry.0 == scope).map(|entry| entry.1)
    }

    /// Returns the expressions for the name that starts at `offset`. An import has one for each namespace.
    pub fn find_uses(&self, offset: u32) -> impl Iterator<Item = ExpressionId> + '_ {
        let following = &self.uses[self.uses.partition_point(|entry| entry.0 < offset)..];
        following.iter().take_while(move |entry| entry.0 == offset).map(|entry| entry.1)
    }

    /// Returns the approximate memory usage in bytes.
    pub fn estimate_memory(&self) -> usize {
        let tables = [size_of_val(&*self.declarations), size_of_val(&*self.expressions), size_of_val(&*self.scopes)];
        tables.iter().sum::<usize>() + self.text.len() * 2 + (self.uses.len() + self.index.len()) * 12
    }

    pub fn get_expressions(&self, list: List) -> &[ExpressionId] {
        &self.expression_lists[list.start as usize..][..list.len as usize]
    }

    pub fn get_declarations(&self, list: List) -> &[DeclarationId] {
        &self.declaration_lists[list.start as usize..][..list.len as usize]
    }
}

impl Index<Name> for Symbols {
    type Output = str;

    #[inline]
    fn index(&self, Name(index): Name) -> &str {
        let start = index.checked_sub(1).map_or(0, |previous| self.name_ends[previous as usize]);
        &self.text[start as usize..self.name_ends[index as usize] as usize]
    }
}

macro_rules! implement_index {
    ($($id:ty => $table:ident: $element:ty),*) => {$(
        impl Index<$id> for Symbols {
            type Output = $element;

            #[inline]
            fn index(&self, id: $id) -> &$element {
                &self.$table[id.0 as usize]
            }
        }

        impl IndexMut<$id> for Symbols {
            fn index_mut(&mut self, id: $id) -> &mut $element {
                &mut self.$table[id.0 as usize]
            }
        }
    )*};
}

implement_index!(ScopeId => scopes: Scope, DeclarationId => declarations: Declaration, ExpressionId => expressions: Expression);
