//! Collects references: identifiers, and the names in strings that contain code.

use ast_find_grammars::Language;
use ast_find_source::{Span, is_identifier_byte};
use ast_find_syntax::{CaptureName, Captures, DefForm, KindFlag, Node, RuleGroup};
use bstr::ByteSlice;
use rustc_hash::FxHashSet;

use crate::adapter::get_adapter;
use crate::facts::{Facts, Ref, Resolution, Root};
use crate::nesting::find_innermost_containers;
use crate::paths::PathParser;
use crate::scopes::{NameUse, Scopes};

/// Bounds the memory of deeply nested import groups. A group with a longer prefix keeps its parent's.
const MAX_PREFIX_BYTES: usize = 512;
/// Maximum number of enclosing token lists that are searched for an unparsed import group.
const MAX_GROUP_DEPTH: usize = 4;

pub(crate) struct RefCollector<'a> {
    language: &'static Language,
    source: &'a [u8],
    refs: Vec<(Ref, Option<NameUse>)>,
    /// Each string literal, with a use in its scope.
    strings: Vec<(Node<'a>, NameUse)>,
    /// The span and qualifying path of each import group, in source order.
    groups: Vec<(Span, String)>,
    /// Indexes into `groups` of the groups that enclose the most recent one, and of that one.
    open_groups: Vec<usize>,
    module_names: FxHashSet<Span>,
}

impl<'a> RefCollector<'a> {
    pub fn new(language: &'static Language, source: &'a [u8]) -> RefCollector<'a> {
        let (refs, strings, groups, open_groups, module_names) = Default::default();
        RefCollector { language, source, refs, strings, groups, open_groups, module_names }
    }

    pub fn visit_node(&mut self, node: Node<'a>, flags: u32, paths: &PathParser<'_>, scopes: &Scopes<'_>) {
        if flags & (KindFlag::Identifier.bit() | KindFlag::Member.bit()) != 0 {
            self.add_identifier(node, paths, scopes);
        } else if flags & KindFlag::String.bit() != 0 {
            self.strings.push((node, scopes.create_name_use(node.span(), "")));
        } else if flags & RuleGroup::ImportGroup.bit() != 0 {
            let rules = &node.tree().grammar.rules;
            rules.for_each_match(RuleGroup::ImportGroup, node, self.source, |_, captures| self.add_group(captures));
        }
    }

    fn add_identifier(&mut self, node: Node<'_>, paths: &PathParser<'_>, scopes: &Scopes<'_>) {
        let is_token = node.parent().is_some_and(|parent| parent.has_flag(KindFlag::TokenList));
        let (root, name_use) = is_token
            .then(|| self.find_token_root(node))
            .flatten()
            .unwrap_or_else(|| paths.compute_root(paths.find_enclosing_path(node), scopes));
        self.refs.push((Ref { span: paths.strip_backticks(node), root, node: node.id(), is_quoted: false }, name_use));
    }

    /// Returns the root of an unparsed path that ends in `token`, or `None` if `token` is its own root.
    fn find_token_root(&self, token: Node<'_>) -> Option<(Root, Option<NameUse>)> {
        let separator = self.language.names.separator.as_bytes();
        let text_before = |node: Node<'_>| &self.source[..node.span().start as usize];
        let Some(qualifier) = text_before(token).trim_ascii_end().strip_suffix(separator) else {
            // A template variable or a member of an import group is not the name of a module.
            let mut lists = token.ancestors().skip(1).take(MAX_GROUP_DEPTH);
            let is_fragment =
                text_before(token).ends_with(b"#") || lists.any(|list| text_before(list).ends_with(separator));
            let is_qualifier = self.source[token.span().end as usize..].starts_with(separator);
            return (is_fragment && is_qualifier).then(Default::default);
        };
        match self.refs.last() {
            Some((previous, name_use)) if previous.span.end as usize == qualifier.trim_ascii_end().len() => {
                Some((previous.root, *name_use))
            }
            _ => qualifier.last().is_some_and(|&byte| is_identifier_byte(byte) || byte == b'>').then(Default::default),
        }
    }

    fn add_group(&mut self, captures: &Captures<'_>) {
        let (Some(group), Some(module)) = (captures.get(CaptureName::Subject), captures.get(CaptureName::Module))
        else {
            return;
        };
        while self.open_groups.pop_if(|index| !self.groups[*index].0.contains(group.span())).is_some() {}
        let separator = self.language.names.separator;
        let path: String = module.text(self.source).chars().filter(|c| !c.is_whitespace()).collect();
        let prefix = match self.open_groups.last().map(|&index| &self.groups[index].1) {
            Some(outer) if outer.len() > MAX_PREFIX_BYTES => return,
            Some(outer) => [outer, separator, &path].concat(),
            None => path.trim_start_matches(separator).to_owned(),
        };
        self.open_groups.push(self.groups.len());
        self.groups.push((group.span(), prefix));
    }

    /// Adds the names in strings and removes declared names. Requires the imports and definitions of `facts`.
    pub fn finalize_names(&mut self, facts: &Facts, scopes: &Scopes<'_>) {
        let (identifier_count, find_quoted_code) = (self.refs.len(), get_adapter(self.language).find_quoted_code);
        for (string, name_use) in std::mem::take(&mut self.strings) {
            if let Some(code) = find_quoted_code(string, self.source, &facts.imports) {
                self.add_quoted_names(string, code.span, name_use);
                self.module_names.extend(code.is_module.then_some(code.span));
            }
        }
        if self.refs.len() > identifier_count {
            self.refs.sort_by_key(|(reference, _)| reference.span);
        }
        if !self.refs.is_empty() {
            let def_names = facts.defs.iter().filter(|def| def.form != DefForm::Impl).map(|def| def.name);
            let declared: FxHashSet<Span> = scopes.iter_declared_spans().chain(def_names).collect();
            self.refs.retain(|(reference, _)| !declared.contains(&reference.span) && !reference.span.is_empty());
        }
    }

    /// Adds the names of the paths in `code`, outside nested strings. Adds none if `code` is prose.
    fn add_quoted_names(&mut self, string: Node<'_>, code: Span, name_use: NameUse) {
        let (first_index, end) = (self.refs.len(), code.end as usize);
        let (mut offset, mut previous): (_, Option<(Span, Span)>) = (code.start as usize, None);
        while offset < end {
            let rest = &self.source[offset..end];
            let len = rest.iter().take_while(|&&byte| is_identifier_byte(byte)).count();
            let span = Span::from(offset..offset + len);
            offset += match rest[0] {
                quote @ (b'"' | b'\'') => rest[1..].find_byte(quote).map_or(rest.len(), |distance| distance + 2),
                _ => len.max(1),
            };
            if len == 0 || rest[0].is_ascii_digit() {
                continue;
            }
            let gap = previous.map(|(name, _)| Span::new(name.end, span.start).slice(self.source).trim_ascii());
            if gap == Some(b"") {
                return self.refs.truncate(first_index);
            }
            let root_span = match previous {
                Some((_, root_span)) if gap == Some(self.language.names.separator.as_bytes()) => root_span,
                _ => span,
            };
            previous = Some((span, root_span));
            let root = Root { span: root_span, resolution: Resolution::Unknown };
            self.refs
                .push((Ref { span, root, node: string.id(), is_quoted: true }, Some(name_use.with_span(root_span))));
        }
    }

    /// Returns each root and its use, if the root is a name.
    pub fn iter_roots(&mut self) -> impl Iterator<Item = (&mut Root, Option<NameUse>)> {
        self.refs.iter_mut().map(|(reference, name_use)| (&mut reference.root, *name_use))
    }

    pub fn write_facts(self, facts: &mut Facts) {
        facts.refs = self.refs.into_iter().map(|(reference, _)| reference).collect();
        let spans = facts.refs.iter().map(|reference| reference.span);
        let enclosing_groups = find_innermost_containers(self.groups.iter().map(|(span, _)| *span), spans, |_, _| true);
        for (Ref { span, root, .. }, group) in facts.refs.iter_mut().zip(enclosing_groups) {
            let is_own_alias = matches!(root.resolution, Resolution::Imported { import, .. }
                if root.span == *span
                    && facts.imports[import as usize].span.contains(*span)
                    && !self.source[span.end as usize..].starts_with(self.language.names.separator.as_bytes()));
            match group {
                Some(group) if !is_own_alias && !root.span.is_empty() => {
                    root.resolution = Resolution::Grouped { group }
                }
                _ if root.resolution == Resolution::Unbound && self.module_names.contains(span) => {
                    root.resolution = Resolution::ModuleName;
                }
                _ => {}
            }
        }
        facts.group_prefixes = self.groups.into_iter().map(|(_, prefix)| prefix).collect();
    }
}
