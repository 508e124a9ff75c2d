//! Name resolution: resolves each name to an import, a local declaration, or no binding in this file.
//!
//! Each binding is visible in one source span, so a single sweep with one stack per name resolves all uses.

use ast_find_source::{Span, is_word_byte};
use ast_find_syntax::{CaptureName, CaptureRole, KindFlag, Node, NodeId, RuleGroup, Rules, Tree, Visibility};
use rustc_hash::FxHashMap;

use crate::facts::{Import, Resolution};

/// Maximum number of inapplicable bindings, such as those of other namespaces, that one lookup skips.
const MAX_SKIPPED_BINDINGS: usize = 64;
/// Names in this namespace, such as C++'s `::close`, are never shadowed by a declaration or an import.
const GLOBAL_NAMESPACE: &str = "global";

/// A name declared by an import.
pub(crate) struct Alias {
    /// Empty if the name does not appear in the source.
    pub span: Span,
    pub binding_range: BindingRange,
    pub resolution: Resolution,
}

pub(crate) struct Scopes<'a> {
    rules: &'a Rules,
    source: &'a [u8],
    /// The scopes that enclose the current node, outermost (the file scope) first.
    stack: Vec<Scope>,
    /// For each node id, the 1-based index into `declarations` that applies to its names, or 0 for none.
    declaration_by_node: Vec<u32>,
    declarations: Vec<Declaration>,
    locals: Vec<(Span, BindingRange, &'static str)>,
}

#[derive(Clone, Copy)]
struct Scope {
    node: NodeId,
    span: Span,
    body_start: u32,
    is_class: bool,
    /// Stack index of the nearest scope that receives hoisted names, which may be this scope.
    function_index: usize,
    function_depth: u32,
    /// End offset of the outermost open conditional branch in this scope.
    branch_end: u32,
}

#[derive(Clone, Copy)]
struct Declaration {
    visibility: Visibility,
    /// Offset at which the new binding takes effect.
    visible_from: u32,
    value: Option<Span>,
    restricted_span: Option<Span>,
    namespace: &'static str,
}

/// The source ranges in which a declaration is visible.
#[derive(Clone, Copy, Default)]
pub(crate) struct BindingRange {
    /// Visible throughout this span, unless an import in the same scope also declares the name.
    pub hoisted: Span,
    /// Visible in this span, overriding earlier bindings. Empty if the declaration is conditional.
    after_declaration: Span,
    depth: u32,
    /// For a declaration in a class body, the only function depth at which it is visible.
    required_function_depth: Option<u32>,
}

impl BindingRange {
    pub fn into_conditional(self) -> BindingRange {
        BindingRange { after_declaration: Span::default(), ..self }
    }

    pub fn is_conditional(self) -> bool {
        self.after_declaration.is_empty()
    }
}

#[derive(Clone, Copy)]
pub(crate) struct NameUse {
    span: Span,
    namespace: &'static str,
    function_depth: u32,
}

impl NameUse {
    /// Returns a use of the name at `span` in the same scope and namespace.
    pub fn with_span(self, span: Span) -> NameUse {
        NameUse { span, ..self }
    }
}

struct Binding<'a> {
    name: &'a [u8],
    visible_span: Span,
    /// Tie-breaker for bindings with the same start offset: the greater value shadows the lesser.
    precedence: (u32, bool, i64),
    required_function_depth: Option<u32>,
    namespace: &'static str,
    resolution: Resolution,
}

impl<'a> Scopes<'a> {
    pub fn new(tree: &'a Tree, source: &'a [u8]) -> Scopes<'a> {
        let span = Span::new(0, u32::MAX);
        let file_scope = Scope {
            node: 0,
            span,
            body_start: 0,
            is_class: false,
            function_index: 0,
            function_depth: 0,
            branch_end: 0,
        };
        let declaration_by_node = vec![0; tree.node_count() as usize];
        Scopes {
            rules: &tree.grammar.rules,
            source,
            stack: vec![file_scope],
            declaration_by_node,
            declarations: Vec::new(),
            locals: Vec::new(),
        }
    }

    fn innermost_scope(&self) -> &Scope {
        &self.stack[self.stack.len() - 1]
    }

    /// Updates the scopes and declarations for `node`. Call in source order for each node with nonzero `flags`.
    pub fn visit_node(&mut self, node: Node<'_>, flags: u32) {
        let span = node.span();
        while self.stack.pop_if(|scope| scope.span.end <= span.start).is_some() {}
        if flags & (KindFlag::Scope.bit() | KindFlag::FunctionScope.bit() | KindFlag::ClassScope.bit()) != 0 {
            self.enter_scope(node);
        }
        if flags & KindFlag::Branch.bit() != 0
            && let Some(scope) = self.stack.last_mut()
        {
            scope.branch_end = scope.branch_end.max(span.end);
        }
        let (rules, source) = (self.rules, self.source);
        if flags & RuleGroup::LocalDefinition.bit() != 0 {
            rules.for_each_match(RuleGroup::LocalDefinition, node, source, |rule, captures| {
                let (CaptureRole::LocalDefinition(visibility), Some(subject)) =
                    (rule.role, captures.get(CaptureName::Subject))
                else {
                    return;
                };
                let [value, body] = [CaptureName::Value, CaptureName::Body]
                    .map(|capture_name| captures.get(capture_name).map(Node::span));
                let visible_from = match (value, visibility) {
                    (Some(value), _) => value.end,
                    (None, Visibility::OuterScope) => node.find_body().map_or(span.end, |body| body.span().start),
                    (None, _) => span.end,
                };
                let restricted_span = body.map(|body| Span::new(value.map_or(body.start, |value| value.end), body.end));
                self.declarations.push(Declaration {
                    visibility,
                    visible_from,
                    value,
                    restricted_span,
                    namespace: rule.settings.namespace,
                });
                self.declaration_by_node[subject.id() as usize] = self.declarations.len() as u32;
                if rule.settings.named_groups {
                    for name in find_group_names(subject.span(), source) {
                        self.declare_local(subject, name, self.declarations[self.declarations.len() - 1]);
                    }
                }
            });
        }
        let declaration_number = self.declaration_by_node[node.id() as usize];
        if declaration_number == 0 {
            return;
        }
        if node.has_flag(KindFlag::Identifier) {
            self.declare_local(node, node.span(), self.declarations[declaration_number as usize - 1]);
        } else {
            rules.for_each_match(RuleGroup::BindingPattern, node, source, |_, captures| {
                if let Some(subpattern) = captures.get(CaptureName::Subject) {
                    self.declaration_by_node[subpattern.id() as usize] = declaration_number;
                }
            });
        }
    }

    fn enter_scope(&mut self, node: Node<'_>) {
        let (parent_scope, span) = (*self.innermost_scope(), node.span());
        let (is_function, is_class) = (node.has_flag(KindFlag::FunctionScope), node.has_flag(KindFlag::ClassScope));
        self.stack.push(Scope {
            node: node.id(),
            span,
            body_start: if is_function && let Some(body) = node.find_body() { body.span().start } else { span.start },
            is_class,
            function_index: if is_function || is_class { self.stack.len() } else { parent_scope.function_index },
            function_depth: parent_scope.function_depth + u32::from(is_function),
            branch_end: 0,
        });
    }

    fn declare_local(&mut self, node: Node<'_>, name: Span, declaration: Declaration) {
        let Declaration { visibility, visible_from, value, restricted_span, namespace } = declaration;
        let innermost_index = self.stack.len() - 1;
        let is_own_scope = innermost_index > 0 && node.parent().map(Node::id) == Some(self.innermost_scope().node);
        let scope_index = match visibility {
            Visibility::EntireFunction => self.innermost_scope().function_index,
            Visibility::OuterScope if is_own_scope => innermost_index - 1,
            _ => innermost_index,
        };
        let mut binding_range = self.compute_range_in_scope(scope_index, visible_from);
        match visibility {
            Visibility::AfterDeclaration => {
                binding_range.hoisted =
                    restricted_span.unwrap_or(Span::new(visible_from, binding_range.hoisted.end.max(visible_from)))
            }
            Visibility::EntireFunction if binding_range.required_function_depth.is_none() => {
                binding_range.hoisted.start = self.stack[scope_index].body_start
            }
            _ => {}
        }
        match (visibility, value) {
            (Visibility::EntireScope, Some(value)) => binding_range.hoisted.end = value.start,
            (Visibility::AfterDeclaration | Visibility::EntireScope, _) => {
                binding_range.after_declaration = Span::default()
            }
            _ => {}
        }
        self.locals.push((name, binding_range, namespace));
    }

    /// Returns the binding range of the import statement at `span`.
    pub fn compute_import_range(&self, span: Span, hoisted: bool) -> BindingRange {
        let scope_index = if hoisted { self.innermost_scope().function_index } else { self.stack.len() - 1 };
        let mut binding_range = self.compute_range_in_scope(scope_index, span.end);
        binding_range.hoisted.start =
            binding_range.hoisted.start.max(self.stack[scope_index].body_start.min(span.start));
        binding_range
    }

    fn compute_range_in_scope(&self, scope_index: usize, visible_from: u32) -> BindingRange {
        let scope = &self.stack[scope_index];
        let after_declaration = Span::new(visible_from, scope.span.end.max(visible_from));
        BindingRange {
            hoisted: if scope.is_class { after_declaration } else { scope.span },
            after_declaration: if visible_from <= scope.branch_end { Span::default() } else { after_declaration },
            depth: scope_index as u32,
            required_function_depth: scope.is_class.then_some(scope.function_depth),
        }
    }

    pub fn create_name_use(&self, span: Span, namespace: &'static str) -> NameUse {
        NameUse { span, namespace, function_depth: self.innermost_scope().function_depth }
    }

    /// Returns the name spans of all parameter and local variable declarations.
    pub fn iter_declared_spans(&self) -> impl Iterator<Item = Span> {
        self.locals.iter().map(|(span, ..)| *span)
    }

    fn collect_bindings<'b>(&'b self, aliases: &[Alias], imports: &'b [Import]) -> Vec<Binding<'b>> {
        let mut bindings = Vec::new();
        let mut add_bindings = |name: &'b [u8], binding_range: BindingRange, namespace, resolution, order: usize| {
            let is_import = resolution != Resolution::Unknown;
            for visible_span in
                [binding_range.hoisted, binding_range.after_declaration].into_iter().filter(|span| !span.is_empty())
            {
                let precedence = (binding_range.depth, is_import, -(order as i64));
                bindings.push(Binding {
                    name,
                    visible_span,
                    precedence,
                    required_function_depth: binding_range.required_function_depth,
                    namespace,
                    resolution,
                });
            }
        };
        // In `const a = require("a")`, `a` is both a local and an alias. The alias uses the local's binding range.
        let mut alias_ranges: FxHashMap<Span, Option<BindingRange>> =
            aliases.iter().map(|alias| (alias.span, None)).collect();
        for &(span, binding_range, namespace) in &self.locals {
            match alias_ranges.get_mut(&span) {
                Some(alias_range) => *alias_range = Some(binding_range),
                None => add_bindings(span.slice(self.source), binding_range, namespace, Resolution::Unknown, 0),
            }
        }
        for (order, alias) in aliases.iter().enumerate() {
            if let Resolution::Imported { import, name } = alias.resolution {
                let name = imports[import as usize].names[name as usize].local.as_bytes();
                add_bindings(
                    name,
                    alias_ranges[&alias.span].unwrap_or(alias.binding_range),
                    "",
                    alias.resolution,
                    order,
                );
            }
        }
        bindings
    }

    pub fn resolve_uses(&self, mut uses: Vec<(NameUse, &mut Resolution)>, aliases: &[Alias], imports: &[Import]) {
        let mut stacks: FxHashMap<&[u8], Vec<&Binding<'_>>> =
            uses.iter().map(|(name_use, _)| (name_use.span.slice(self.source), Vec::new())).collect();
        let mut bindings = self.collect_bindings(aliases, imports);
        bindings.retain(|binding| stacks.contains_key(binding.name));
        bindings.sort_by_key(|binding| (binding.visible_span.start, binding.precedence));
        uses.sort_by_key(|(name_use, _)| name_use.span.start);
        let mut pending_bindings = bindings.iter().peekable();
        for (name_use, resolution) in uses {
            while let Some(binding) =
                pending_bindings.next_if(|binding| binding.visible_span.start <= name_use.span.start)
            {
                stacks.entry(binding.name).or_default().push(binding);
            }
            let stack = stacks.entry(name_use.span.slice(self.source)).or_default();
            while stack.pop_if(|binding| binding.visible_span.end <= name_use.span.start).is_some() {}
            let is_visible = |binding: &&&Binding<'_>| {
                binding.visible_span.contains(name_use.span)
                    && name_use.namespace != GLOBAL_NAMESPACE
                    && binding.required_function_depth.is_none_or(|depth| depth == name_use.function_depth)
                    && (binding.namespace.is_empty()
                        || name_use.namespace.is_empty()
                        || binding.namespace == name_use.namespace)
            };
            *resolution = match stack.iter().rev().take(MAX_SKIPPED_BINDINGS).find(is_visible) {
                Some(binding) => binding.resolution,
                None if stack.len() > MAX_SKIPPED_BINDINGS => stack[0].resolution,
                None => Resolution::Unbound,
            };
        }
    }
}

/// Returns the span of each `name` in `(?<name>` in the regex at `span`.
fn find_group_names(span: Span, source: &[u8]) -> impl Iterator<Item = Span> {
    let regex = span.slice(source);
    memchr::memmem::find_iter(regex, "(?<").filter_map(move |offset| {
        let start = offset + "(?<".len();
        let end = start + regex[start..].iter().position(|&byte| !is_word_byte(byte))?;
        (regex[end] == b'>').then(|| Span::new(span.start + start as u32, span.start + end as u32))
    })
}
