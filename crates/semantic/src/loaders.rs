//! Finds the imports that have a form: calls of functions that load a module, and imports in comments.

use ast_find_grammars::Language;
use ast_find_source::Span;
use ast_find_syntax::{CaptureName, Captures, KindFlag, Node, Tree};
use bstr::ByteSlice;

use crate::adapter::{LoaderCall, LoaderSyntax};
use crate::facts::{Call, Facts, Import, ImportedName, Resolution};
use crate::scopes::{Alias, BindingRange, Scopes};

/// A longer callee is an expression rather than the path of a loader.
const MAX_CALLEE_BYTES: usize = 256;

pub(crate) struct LoaderCollector<'a> {
    language: &'static Language,
    syntax: &'static LoaderSyntax,
    source: &'a [u8],
    /// The name, value and binding range of each variable that may hold a loader.
    variables: Vec<(Node<'a>, Node<'a>, BindingRange)>,
    /// The imports to add to the facts.
    imports: Vec<Import>,
    /// The number of placeholder imports, which end `Facts::imports` until [`LoaderCollector::write_facts`].
    placeholder_count: usize,
}

/// Returns whether `tree` contains a token without which no call loads a module.
pub(crate) fn may_call_loader(tree: &Tree, source: &[u8]) -> bool {
    let tokens = &tree.grammar.language.prefilter;
    let is_loader_token = |node: Node<'_>| {
        let (span, text) = (node.span(), node.text(source));
        let is_listed = |names: &[&str]| names.iter().any(|name| name.as_bytes() == text);
        let is_in_path = || {
            source[..span.start as usize].ends_with(b".")
                || matches!(source[span.end as usize..].trim_ascii_start(), [b'.', b'a'..=b'z', ..] | [b'?', b'.', ..])
        };
        (node.has_flag(KindFlag::Identifier) || node.has_flag(KindFlag::Member) || !node.is_named())
            && (is_listed(tokens.loader_names) || (is_listed(tokens.import_keywords) && is_in_path()))
    };
    !tokens.loader_names.is_empty() && (0..tree.node_count()).any(|id| is_loader_token(tree.node(id)))
}

impl<'a> LoaderCollector<'a> {
    pub fn new(language: &'static Language, syntax: &'static LoaderSyntax, source: &'a [u8]) -> LoaderCollector<'a> {
        LoaderCollector { language, syntax, source, variables: Vec::new(), imports: Vec::new(), placeholder_count: 0 }
    }

    pub fn add_comment(&mut self, comment: Node<'_>) {
        let text = comment.text(self.source);
        if self.language.prefilter.comment_import_tokens.iter().any(|token| text.contains_str(token)) {
            self.imports.extend((self.syntax.extract_comment_imports)(comment, text));
        }
    }

    pub fn add_variable(&mut self, captures: &Captures<'a>, scopes: &Scopes<'_>) {
        if let (Some(name), Some(value)) = (captures.get(CaptureName::Alias), captures.get(CaptureName::Value))
            && value.span().len() <= MAX_CALLEE_BYTES
        {
            self.variables.push((name, value, scopes.compute_import_range(value.span(), true)));
        }
    }

    /// Declares each variable that holds a loader as an alias of a placeholder import, so that name resolution finds
    /// its calls.
    pub fn declare_variables(&mut self, facts: &mut Facts, aliases: &mut Vec<Alias>) {
        let loader_names = self.language.prefilter.loader_names;
        let names = facts.imports.iter().flat_map(|import| &import.names);
        let renamed: Vec<ImportedName> =
            names.filter(|name| name.local != name.name && loader_names.contains(&&name.name[..])).cloned().collect();
        facts.loader_aliases =
            renamed.iter().map(|name| name.local.clone()).filter(|local| !local.is_empty()).collect();
        for &(name, value, binding_range) in &self.variables {
            let path = value.text(self.source).to_str_lossy();
            let last_segment = path.rsplit(self.language.names.separator).next().unwrap_or_default();
            let exported_name = renamed.iter().find(|it| it.local == last_segment).map_or(last_segment, |it| &it.name);
            let Some(target) = (self.syntax.find_variable_target)(exported_name) else { continue };
            let local = name.text(self.source).to_str_lossy().into_owned();
            if local != target {
                facts.loader_aliases.push(local.clone());
            }
            let resolution = Resolution::Imported { import: facts.imports.len() as u32, name: 0 };
            aliases.push(Alias { span: name.span(), binding_range, resolution });
            let names = vec![ImportedName { name: local.clone(), local, target: target.to_owned() }];
            facts.imports.push(Import::new(value, None, names));
            self.placeholder_count += 1;
        }
    }

    /// Adds the imports that have a form to `facts`, and removes the placeholders.
    pub fn write_facts(mut self, facts: &mut Facts, may_call_loader: bool) {
        let plain_count = facts.imports.len() - self.placeholder_count;
        let call_count = if may_call_loader { facts.calls.len() } else { 0 };
        for index in 0..call_count {
            if let Some(import) = self.build_import(facts, index, &facts.imports[..plain_count]) {
                self.imports.push(import);
                facts.loader_roots.push(facts.calls[index].root);
            }
        }
        if self.imports.is_empty() && self.placeholder_count == 0 {
            return;
        }
        facts.imports.truncate(plain_count);
        self.imports.sort_by_key(|import| import.span);
        let count_preceding = |import: &Import| self.imports.partition_point(|added| added.span < import.span);
        let new_indexes: Vec<u32> =
            facts.imports.iter().enumerate().map(|(index, import)| (index + count_preceding(import)) as u32).collect();
        let call_roots = facts.calls.iter_mut().map(|call| &mut call.root);
        for root in call_roots.chain(facts.refs.iter_mut().map(|reference| &mut reference.root)) {
            if let Resolution::Imported { import, .. } | Resolution::Module { import } = &mut root.resolution {
                match new_indexes.get(*import as usize) {
                    Some(&new_index) => *import = new_index,
                    None => root.resolution = Resolution::Unknown,
                }
            }
        }
        for pair in &mut facts.alternative_imports {
            *pair = (new_indexes[pair.0 as usize], new_indexes[pair.1 as usize]);
        }
        facts.imports.append(&mut self.imports);
        facts.imports.sort_by_key(|import| import.span);
    }

    /// Returns the import of the call at `index`, unless that call or its argument is among `plain_imports`.
    fn build_import(&self, facts: &Facts, index: usize, plain_imports: &[Import]) -> Option<Import> {
        let call = &facts.calls[index];
        let arguments = facts.get_arguments(call);
        let (path, is_local) = self.expand_callee(facts, call, facts.calls.get(index + 1))?;
        let first_argument = *arguments.first()?;
        let (form, module) =
            (self.syntax.classify_call)(&LoaderCall { path: &path, is_local, arguments, source: self.source })?;
        let is_import = |span: Span| plain_imports.binary_search_by_key(&span, |import| import.span).is_ok();
        (!is_import(call.span) && !is_import(first_argument)).then(|| Import {
            span: call.span,
            module,
            base: Default::default(),
            form: Some(form),
            is_type_only: false,
            names: Vec::new(),
            node: call.node,
        })
    }

    /// Returns the path of the callee with its alias expanded, and whether its root is a local name.
    fn expand_callee(&self, facts: &Facts, call: &Call, next_call: Option<&Call>) -> Option<(String, bool)> {
        let join_suffix = |prefix: &str, start: u32| {
            let suffix = Span::new(start, call.name.end.max(start));
            (suffix.len() <= MAX_CALLEE_BYTES)
                .then(|| format!("{prefix}{}", Facts::normalize_path(suffix.slice(self.source).to_str_lossy())))
        };
        // The callee starts with another call, as in `createRequire(url)("a")`.
        if let Some(inner) = next_call.filter(|inner| inner.span.start == call.span.start) {
            let target = (self.syntax.find_result_target)(&inner.name.slice(self.source).to_str_lossy())?;
            return Some((join_suffix(target, inner.span.end)?, false));
        }
        let path = match call.root.resolution {
            Resolution::Imported { import, name } => {
                join_suffix(&facts.imports[import as usize].names[name as usize].target, call.root.span.end)?
            }
            _ => join_suffix("", call.span.start)?,
        };
        Some((path, call.root.resolution == Resolution::Unknown))
    }
}
