//! The uses of the names in a file, and the imports that they refer to.

use ast_find_semantic::{DefForm, Resolution};
use ast_find_source::Span;
use ast_find_syntax::{KindFlag, Node};
use bstr::ByteSlice;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::file::File;
use crate::lines::{contains_word, iter_word_offsets};
use crate::statement::{Binding, Statement};
use crate::syntax::ImportSyntax;

#[derive(Clone, Copy)]
pub struct Use<'f> {
    pub offset: u32,
    pub node: Node<'f>,
    pub target: Target<'f>,
}

#[derive(Clone, Copy)]
pub enum Target<'f> {
    /// A declaration in the file, or an import that cannot be edited.
    Local,
    /// A global, a builtin, or a name from a wildcard import.
    Undeclared,
    Import(&'f Statement),
}

pub struct UseIndex<'f> {
    pub file: &'f File,
    syntax: &'static dyn ImportSyntax,
    uses_by_name: FxHashMap<&'f [u8], Vec<Use<'f>>>,
}

/// Returns whether the name at `start` follows a dot that is not part of a range or a spread.
pub fn is_member_name(code: &[u8], start: usize) -> bool {
    code[..start].ends_with(b".") && !code[..start].ends_with(b"..")
}

impl<'f> UseIndex<'f> {
    pub fn new(file: &'f File, syntax: &'static dyn ImportSyntax) -> UseIndex<'f> {
        let (facts, code) = (file.load_facts(), file.code());
        let mut uses_by_name: FxHashMap<_, Vec<_>> = FxHashMap::default();
        let definitions = facts.defs.iter().filter(|def| !def.form.is_data() && def.form != DefForm::Impl);
        let defined_names: FxHashSet<_> = definitions.map(|def| def.name.slice(code)).collect();
        let is_defined = |name: Span| defined_names.contains(name.slice(code));
        for reference in &facts.refs {
            let (span, node) = (reference.span, file.tree.node(reference.node));
            let is_name = reference.is_quoted || node.has_flag(KindFlag::Identifier);
            if reference.root.span != span
                || !is_name
                || is_member_name(code, span.start as usize)
                || !syntax.can_refer_to_import(node, code)
            {
                continue;
            }
            let target = match reference.root.resolution {
                Resolution::Imported { import, .. } => {
                    file.find_statement(facts.imports[import as usize].span.start).map_or(Target::Local, Target::Import)
                }
                Resolution::Unknown if syntax.ignores_variables(node, code) && !is_defined(span) => Target::Undeclared,
                Resolution::Unknown => Target::Local,
                Resolution::Unbound | Resolution::ModuleName => Target::Undeclared,
                Resolution::Module { .. } | Resolution::Grouped { .. } => continue,
            };
            // Only the first segment of a path, as in Rust's `use a::b`, is a use in an import statement.
            let is_declaration = file.find_statement(span.start).is_some_and(|statement| {
                !code[span.end as usize..].starts_with(b"::")
                    || matches!(target, Target::Import(it) if it.node == statement.node)
            });
            if !is_declaration {
                uses_by_name.entry(span.slice(code)).or_default().push(Use { offset: span.start, node, target });
            }
        }
        UseIndex { file, syntax, uses_by_name }
    }

    pub fn get_uses(&self, name: &str) -> &[Use<'f>] {
        self.uses_by_name.get(name.as_bytes()).map_or(&[], Vec::as_slice)
    }

    /// Returns the offsets of the uses of `binding`. Imports of one name in one scope share their uses.
    pub fn collect_binding_uses(&self, statement: &Statement, binding: &Binding) -> Vec<u32> {
        let scope = self.file.get_scope_span(self.file.tree.node(statement.scope));
        let is_own_use = |name_use: &&Use<'_>| match name_use.target {
            Target::Import(other) => other.scope == statement.scope,
            Target::Undeclared => scope.contains(Span::new(name_use.offset, name_use.offset)),
            // The definition of that name may be in another scope.
            Target::Local => {
                self.syntax.ignores_variables(name_use.node, self.file.code()) && scope.contains(name_use.node.span())
            }
        };
        let offsets = self.get_uses(&binding.local).iter().filter(is_own_use).map(|name_use| name_use.offset);
        self.syntax.select_own_uses(self.file, binding, offsets.collect())
    }
}

/// Returns whether code that the tree does not represent may use `name`: markup, a notebook's magic, or a syntax error.
pub fn has_unparsed_use(file: &File, name: &str) -> bool {
    let (text, layout) = (&file.text[..], &file.layout);
    if file.tree.errors().chain(layout.unsearched.iter().copied()).any(|span| contains_word(span.slice(text), name)) {
        return true;
    }
    // A Svelte store is used as `$name`, and a Vue directive as `v-name`.
    let is_masked = |start: usize| !file.code()[start..].starts_with(name.as_bytes());
    let fold_name = |name: &[u8]| name.replace("-", "").to_ascii_lowercase();
    let mut markup_words = text.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'-');
    !layout.regions.is_empty()
        && (iter_word_offsets(text, name).any(is_masked)
            || contains_word(text, &format!("${name}"))
            || markup_words.any(|word| word.contains(&b'-') && fold_name(word) == fold_name(name.as_bytes())))
}
