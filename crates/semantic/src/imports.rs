//! Collects imports: one per module, with the imported names from all matching rules.

use ast_find_grammars::Language;
use ast_find_source::Span;
use ast_find_syntax::{CaptureName, CaptureRole, Captures, ImportBase, ImportBinding, Node, NodeId, Rule};
use bstr::ByteSlice;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::adapter::get_adapter;
use crate::facts::{Facts, Import, ImportedName, Resolution};
use crate::scopes::{Alias, BindingRange, Scopes};

pub(crate) struct ImportCollector<'a> {
    language: &'static Language,
    source: &'a [u8],
    pending: Vec<PendingImport>,
    /// Indexes into `pending`, keyed by the id of the module node and of the statement node.
    index_by_node: FxHashMap<NodeId, usize>,
    /// Statements that import several modules. Each of their imports uses the span of its `@item`.
    multi_module_statements: FxHashSet<NodeId>,
    /// Matches that declare names. Deferred, because they may precede the match that creates their import.
    name_matches: Vec<(NodeId, &'a Rule, Captures<'a>, BindingRange)>,
    namespace: String,
    /// Whether a further namespace declaration is ignored rather than appended to `namespace`.
    is_namespace_complete: bool,
}

struct PendingImport {
    import: Import,
    item: Option<(Span, NodeId)>,
    /// The span and binding range of each entry of `import.names`.
    bindings: Vec<(Span, BindingRange)>,
}

impl<'a> ImportCollector<'a> {
    pub fn new(language: &'static Language, source: &'a [u8]) -> ImportCollector<'a> {
        let (pending, index_by_node, multi_module_statements, name_matches, namespace) = Default::default();
        ImportCollector {
            language,
            source,
            pending,
            index_by_node,
            multi_module_statements,
            name_matches,
            namespace,
            is_namespace_complete: false,
        }
    }

    pub fn add_match(&mut self, rule: &'a Rule, captures: &Captures<'a>, scopes: &Scopes<'_>) {
        let Some(statement) = captures.get(CaptureName::Subject) else { return };
        if rule.role == CaptureRole::Namespace {
            return self.add_namespace(statement, rule);
        }
        let (module, binding_range) =
            (captures.get(CaptureName::Module), scopes.compute_import_range(statement.span(), rule.settings.hoisted));
        let binding_range = if rule.settings.conditional { binding_range.into_conditional() } else { binding_range };
        if let (CaptureRole::ImportTree, Some(tree_root)) = (rule.role, module) {
            for import in (get_adapter(self.language).expand_import_tree)(statement, tree_root, self.source) {
                self.pending.push(PendingImport {
                    bindings: vec![(Span::default(), binding_range); import.names.len()],
                    import,
                    item: None,
                });
            }
            return;
        }
        let key = module.unwrap_or(statement).id();
        if rule.role == CaptureRole::Import && !self.index_by_node.contains_key(&key) {
            if self.index_by_node.insert(statement.id(), self.pending.len()).is_some() {
                self.multi_module_statements.insert(statement.id());
            }
            self.index_by_node.insert(key, self.pending.len());
            let is_bracketed = module.is_some_and(|module| module.text(self.source).starts_with(b"<"));
            let base =
                if rule.settings.angle_quotes && is_bracketed { ImportBase::SearchPath } else { rule.settings.base };
            let module =
                module.map(|module| self.extract_module_text(rule, module, captures.get(CaptureName::ModuleEnd)));
            let statement_span = statement.span();
            let span = if rule.settings.alias_only {
                Span::new(statement_span.start, statement_span.start)
            } else {
                statement_span
            };
            let form = rule.settings.import_form;
            let is_type_only = (get_adapter(self.language).is_type_only)(statement, self.source);
            self.pending.push(PendingImport {
                import: Import { span, base, form, is_type_only, ..Import::new(statement, module, Vec::new()) },
                item: captures.get(CaptureName::Item).map(|item| (item.span(), item.id())),
                bindings: Vec::new(),
            });
        }
        self.name_matches.push((key, rule, *captures, binding_range));
    }

    fn add_namespace(&mut self, name: Node<'_>, rule: &Rule) {
        if self.is_namespace_complete {
            return;
        }
        self.is_namespace_complete = !rule.settings.clause;
        if !self.namespace.is_empty() {
            self.namespace.push_str(self.language.names.separator);
        }
        self.namespace.extend(name.text(self.source).chars().filter(|&c| c != '`' && !c.is_whitespace()));
    }

    fn extract_module_text(&self, rule: &Rule, module: Node<'_>, end: Option<Node<'_>>) -> String {
        let span = end.map_or(module.span(), |end| module.span().cover(end.span()));
        let inner = match span.slice(self.source) {
            [b'<', .., b'>'] if rule.settings.angle_quotes => Span::new(span.start + 1, span.end - 1),
            _ => strip_quotes(span, self.source),
        };
        let text = inner.slice(self.source).to_str_lossy();
        if inner == span { text.replace("\\\n", "").split_whitespace().collect() } else { text.into_owned() }
    }

    fn build_imported_name(&self, module: &str, rule: &Rule, captures: &Captures<'_>) -> Option<(ImportedName, Span)> {
        let span = |capture_name| captures.get(capture_name).map(|node| strip_quotes(node.span(), self.source));
        let text = |capture_name| span(capture_name).map(|span| span.slice(self.source).to_str_lossy().into_owned());
        let separator = self.language.names.separator;
        let new_name = |name: &str, local: &str, target: &str| ImportedName {
            name: name.into(),
            local: local.into(),
            target: target.into(),
        };
        let name = match (text(CaptureName::Member), text(CaptureName::Alias), rule.settings.binds) {
            (Some(member), _, ImportBinding::ReExport) => new_name(&member, "", ""),
            (Some(member), alias, _) => {
                let qualifier =
                    text(CaptureName::Object).filter(|qualifier| rule.settings.default_export != Some(qualifier));
                let module =
                    &qualifier.map_or(module.to_owned(), |qualifier| format!("{module}{separator}{qualifier}"));
                let delimiter = if module.ends_with(separator) { "" } else { separator };
                let is_default_export = rule.settings.default_export == Some(&member[..]);
                let target = if is_default_export { module.to_owned() } else { format!("{module}{delimiter}{member}") };
                new_name(&member, alias.as_ref().unwrap_or(&member), &target)
            }
            (None, Some(alias), _) => new_name(&alias, &alias, module),
            (None, None, ImportBinding::FirstSegment) => {
                let first_segment = module.split(separator).next().unwrap_or(module);
                new_name(module, first_segment, first_segment)
            }
            (None, None, ImportBinding::LastSegment) => {
                let last_segment = (get_adapter(self.language).derive_default_alias)(module, separator, self.source);
                new_name(&last_segment, &last_segment, module)
            }
            (None, None, ImportBinding::Wildcard) => {
                ImportedName::new_wildcard(module.trim_end_matches('*').trim_end_matches(separator))
            }
            (None, None, ImportBinding::Captured | ImportBinding::ReExport) => return None,
        };
        Some((name, span(CaptureName::Alias).or(span(CaptureName::Member)).unwrap_or_default()))
    }

    pub fn write_facts(mut self, facts: &mut Facts) -> Vec<Alias> {
        for (key, rule, captures, binding_range) in &self.name_matches {
            let Some(&index) = self.index_by_node.get(key) else { continue };
            let Some(module) = &self.pending[index].import.module else { continue };
            if let Some((name, span)) = self.build_imported_name(module, rule, captures) {
                self.pending[index].import.names.push(name);
                self.pending[index].bindings.push((span, *binding_range));
            }
        }
        for PendingImport { import, item, .. } in &mut self.pending {
            if let Some(item) = *item
                && self.multi_module_statements.contains(&import.node)
            {
                (import.span, import.node) = item;
            }
        }
        facts.namespace = self.namespace;
        self.pending.sort_by_key(|pending| pending.import.span);
        let mut aliases = Vec::new();
        for (index, PendingImport { import, bindings, .. }) in self.pending.into_iter().enumerate() {
            let declared = bindings.into_iter().enumerate().filter(|(name, _)| !import.names[*name].local.is_empty());
            aliases.extend(declared.map(|(name, (span, binding_range))| Alias {
                span,
                binding_range,
                resolution: Resolution::Imported { import: index as u32, name: name as u32 },
            }));
            facts.imports.push(import);
        }
        aliases
    }
}

pub(crate) fn strip_quotes(span: Span, source: &[u8]) -> Span {
    match span.slice(source) {
        [open @ (b'"' | b'\'' | b'`'), .., close] if open == close => Span::new(span.start + 1, span.end - 1),
        _ => span,
    }
}
