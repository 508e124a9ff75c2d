//! Finds the bindings that had uses before a change and have none after it.

use rustc_hash::FxHashMap;

use crate::environment::Environment;
use crate::file::File;
use crate::statement::{Binding, Statement, find_field, read_text};
use crate::syntax::{ImportSyntax, UnusedBinding};
use crate::uses::{UseIndex, has_unparsed_use};

/// Identifies a binding across versions of a file: the name of its scope, its module, its member, its alias and
/// whether it is partial.
pub type BindingKey = ([String; 4], bool);

pub fn compute_key(file: &File, statement: &Statement, binding: &Binding) -> BindingKey {
    let scopes = file.tree.node(statement.scope).ancestors().filter(|scope| scope.parent().is_some());
    let mut names =
        scopes.map(|scope| find_field(scope, "name").map(|it| read_text(it, file.code())).unwrap_or_default());
    let scope_name = names.by_ref().map(|name| name + "/").collect();
    ([scope_name, binding.module.clone(), binding.member.clone(), binding.alias.clone()], binding.is_partial)
}

fn iter_bindings(file: &File) -> impl Iterator<Item = (&Statement, &Binding)> {
    file.statements.iter().flat_map(|statement| statement.bindings.iter().map(move |binding| (statement, binding)))
}

/// The uses of each binding before the changes.
pub struct OldUses<'f> {
    file: &'f File,
    /// Has no entry for a key that an unused binding has.
    offsets: FxHashMap<BindingKey, Vec<u32>>,
}

impl<'f> OldUses<'f> {
    pub fn new(file: &'f File, syntax: &'static dyn ImportSyntax) -> OldUses<'f> {
        let (index, mut offsets) = (UseIndex::new(file, syntax), FxHashMap::<_, Vec<u32>>::default());
        let mut unused = Vec::new();
        for (statement, binding) in iter_bindings(file) {
            match (compute_key(file, statement, binding), index.collect_binding_uses(statement, binding)) {
                (key, uses) if uses.is_empty() => unused.push(key),
                (key, uses) => offsets.entry(key).or_default().extend(uses),
            }
        }
        unused.iter().for_each(|key| drop(offsets.remove(key)));
        OldUses { file, offsets }
    }
}

/// Returns whether `binding` may be removed once no identifier refers to it.
pub fn is_removable(
    old_uses: &OldUses<'_>,
    file: &File,
    syntax: &dyn ImportSyntax,
    environment: &Environment<'_>,
    statement: &Statement,
    binding: &Binding,
) -> bool {
    let Some(offsets) = old_uses.offsets.get(&compute_key(file, statement, binding)) else { return false };
    let context = UnusedBinding { file, environment, statement, binding, old_file: old_uses.file, old_uses: offsets };
    !statement.is_fixed && !has_unparsed_use(file, &binding.local) && !syntax.has_implicit_use(&context)
}

/// Returns the keys of the bindings that the changes have left unused.
pub fn find_unused_bindings(
    old_uses: &OldUses<'_>,
    uses: &UseIndex<'_>,
    syntax: &dyn ImportSyntax,
    environment: &Environment<'_>,
) -> Vec<BindingKey> {
    let (file, mut is_unused_by_key) = (uses.file, FxHashMap::default());
    for (statement, binding) in iter_bindings(file) {
        let is_unused = uses.collect_binding_uses(statement, binding).is_empty()
            && is_removable(old_uses, file, syntax, environment, statement, binding);
        *is_unused_by_key.entry(compute_key(file, statement, binding)).or_insert(true) &= is_unused;
    }
    is_unused_by_key.into_iter().filter_map(|(key, is_unused)| is_unused.then_some(key)).collect()
}
