//! Collects definitions: one per name node, from the earliest rule that matches it.

use ast_find_source::Span;
use ast_find_syntax::{CaptureName, CaptureRole, Captures, DefForm, KindFlag, Node, NodeId, Rule, RuleGroup};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::facts::{Def, Facts};

/// Maximum number of nested calls, casts and parentheses that are searched for a wrapped function.
const MAX_WRAPPER_DEPTH: u8 = 6;

pub(crate) struct DefCollector<'a> {
    /// The `@wrapper` captures, keyed by the id of the name node.
    wrappers: FxHashMap<NodeId, Node<'a>>,
    source: &'a [u8],
    /// Keyed by the id of the name node.
    candidates: FxHashMap<NodeId, Candidate<'a>>,
    /// Spans of the decorators that precede a node as siblings, keyed by the id of the decorated node.
    leading_decorators: FxHashMap<NodeId, Vec<Span>>,
    /// End offset of the most recent sequence of decorators.
    decorators_end: u32,
    /// End offset of the most recent outermost function.
    function_end: u32,
}

struct Candidate<'a> {
    rule: &'a Rule,
    captures: Captures<'a>,
    name: Node<'a>,
    qualifier: Option<Node<'a>>,
}

impl<'a> DefCollector<'a> {
    pub fn new(source: &'a [u8]) -> DefCollector<'a> {
        DefCollector {
            source,
            candidates: FxHashMap::default(),
            wrappers: FxHashMap::default(),
            leading_decorators: FxHashMap::default(),
            decorators_end: 0,
            function_end: 0,
        }
    }

    pub fn add_candidate(&mut self, rule: &'a Rule, captures: &Captures<'a>) {
        if rule.role == CaptureRole::Wrapper {
            let name_id = captures.get(CaptureName::Name).map(Node::id);
            return self.wrappers.extend(name_id.zip(captures.get(CaptureName::Subject)));
        }
        if let Some(declarator) = captures.get(CaptureName::Declarator) {
            let (name, qualifier) = self.parse_declarator(declarator);
            return self.add_name(rule, captures, name, qualifier);
        }
        let Some(targets) = captures.get(CaptureName::Targets) else {
            return self.add_name(rule, captures, captures.get(CaptureName::Name), None);
        };
        let mut pending = vec![targets];
        while let Some(node) = pending.pop() {
            if node.has_flag(KindFlag::Identifier) {
                self.add_name(rule, captures, Some(node), None);
            }
            node.tree().grammar.rules.for_each_match(RuleGroup::BindingPattern, node, self.source, |_, captures| {
                pending.extend(captures.get(CaptureName::Subject));
            });
        }
    }

    fn add_name(
        &mut self,
        rule: &'a Rule,
        captures: &Captures<'a>,
        name: Option<Node<'a>>,
        qualifier: Option<Node<'a>>,
    ) {
        let Some(name) = name.filter(|name| !name.span().is_empty()) else { return };
        if rule.settings.outside_functions && name.span().start < self.function_end {
            return;
        }
        if self.candidates.get(&name.id()).is_none_or(|existing| rule.rank < existing.rule.rank) {
            self.candidates.insert(name.id(), Candidate { rule, captures: *captures, name, qualifier });
        }
    }

    /// Returns the innermost name of the declarator `node` and the qualifier directly before that name.
    fn parse_declarator(&self, mut node: Node<'a>) -> (Option<Node<'a>>, Option<Node<'a>>) {
        let (rules, mut qualifier) = (&node.tree().grammar.rules, None);
        while let Some((_, captures)) = rules.find_first_match(RuleGroup::Name, node, self.source)
            && let Some(next) = captures.get(CaptureName::Inner).or(captures.get(CaptureName::Name))
        {
            (node, qualifier) = (next, captures.get(CaptureName::Object).or(qualifier));
        }
        (Some(node), qualifier)
    }

    pub fn record_function(&mut self, function: Node<'_>) {
        self.function_end = self.function_end.max(function.span().end);
    }

    pub fn record_decorators(&mut self, first_decorator: Node<'_>) {
        if first_decorator.span().start < self.decorators_end {
            return;
        }
        let mut decorator_spans = Vec::new();
        let siblings = std::iter::successors(Some(first_decorator), |node| node.next_sibling());
        for node in siblings.filter(|node| node.is_named() && !node.is_trivia()) {
            if !node.has_flag(KindFlag::Decorator) {
                self.leading_decorators.insert(node.id(), decorator_spans);
                return;
            }
            decorator_spans.push(node.span());
            self.decorators_end = node.span().end;
        }
    }

    /// Stores the definitions in `facts`. Omits variables whose name is in `aliases`, since they only bind an import.
    pub fn write_facts(self, facts: &mut Facts, aliases: &FxHashSet<Span>) {
        let mut candidates: Vec<_> = self.candidates.values().collect();
        candidates.sort_unstable_by_key(|candidate| candidate.name.span());
        let mut defs: Vec<(Def, bool)> = Vec::with_capacity(candidates.len());
        for candidate in candidates {
            // The definitions in `int a, b` differ only in name. Rebuilding each from scratch would be quadratic.
            let node = candidate.captures.get(CaptureName::Subject).map(Node::id);
            let is_sibling = |(def, _): &&(Def, bool)| {
                let has_same_form =
                    matches!(candidate.rule.role, CaptureRole::Definition { form, .. } if form == def.form);
                Some(def.node) == node
                    && def.form.is_data()
                    && (has_same_form || candidate.rule.settings.upper_case_const)
            };
            let sibling_def = defs.last().filter(is_sibling).map(|(def, _)| {
                (Def { name: strip_name_delimiters(candidate.name, self.source), ..def.clone() }, false)
            });
            defs.extend(sibling_def.or_else(|| self.build_def(candidate)));
            if candidate.rule.settings.upper_case_const
                && let Some((def, _)) = defs.last_mut()
            {
                let name = def.name.slice(self.source);
                let is_upper_case = name.iter().any(u8::is_ascii_uppercase) && !name.iter().any(u8::is_ascii_lowercase);
                def.form = if is_upper_case { DefForm::Const } else { DefForm::Variable };
            }
        }
        self.merge_clauses(&mut defs);
        defs.retain(|(def, _)| !(def.form.is_data() && aliases.contains(&def.name)));
        defs.sort_by_key(|(def, _)| (def.span, def.name));
        let may_be_methods: Vec<bool>;
        (facts.defs, may_be_methods) = defs.into_iter().unzip();
        facts.link_def_parents();
        for index in (0..facts.defs.len()).filter(|&index| may_be_methods[index]) {
            if facts
                .iter_enclosing_defs(facts.defs[index].parent)
                .next()
                .is_some_and(|parent| parent.form.has_methods())
            {
                facts.defs[index].form = DefForm::Method;
            }
        }
    }

    /// Merges adjacent clauses with the same name into the first clause's definition.
    fn merge_clauses(&self, defs: &mut Vec<(Def, bool)>) {
        let clauses = self.candidates.values().filter(|candidate| candidate.rule.settings.clause);
        let nodes: FxHashMap<NodeId, Node<'_>> = clauses
            .filter_map(|clause| clause.captures.get(CaptureName::Subject))
            .map(|node| (node.id(), node))
            .collect();
        if nodes.is_empty() {
            return;
        }
        let clause_key = |def: &Def| Some((nodes.get(&def.node)?.parent()?.id(), def.name.slice(self.source)));
        let next_sibling_span = |def: &Def| {
            let following = std::iter::successors(nodes.get(&def.node)?.next_sibling(), |node| node.next_sibling());
            following.into_iter().find(|node| node.is_named() && !node.is_trivia()).map(Node::span)
        };
        defs.sort_by_cached_key(|(def, _)| (clause_key(def), def.span));
        let mut expected = None;
        defs.dedup_by(|(following, _), (first, _)| {
            let is_adjacent = expected.take().unwrap_or_else(|| next_sibling_span(first)) == Some(following.span);
            let should_merge = is_adjacent && clause_key(first).is_some() && clause_key(first) == clause_key(following);
            if should_merge {
                first.span = first.span.cover(following.span);
                first.form = if first.form.is_data() { following.form } else { first.form };
                expected = Some(next_sibling_span(following));
            }
            should_merge
        });
    }

    fn build_def(&self, &Candidate { rule, captures, name, qualifier }: &Candidate<'_>) -> Option<(Def, bool)> {
        let CaptureRole::Definition { form, or_method } = rule.role else { return None };
        let form = if or_method && qualifier.is_some() { DefForm::Method } else { form };
        let node = captures.get(CaptureName::Subject)?;
        let body_parent = captures.get(CaptureName::Value).unwrap_or(node);
        let body = captures.get(CaptureName::Body).or_else(|| body_parent.find_body());
        let owner = captures
            .get(CaptureName::Owner)
            .or(qualifier)
            .and_then(|owner| owner.descendants().find(|descendant| descendant.has_flag(KindFlag::Identifier)));
        // Some grammars parse the body as a sibling of the header, not as a child.
        let span = body.map_or(node.span(), |body| node.span().cover(body.span()));
        let signature_end = body.map_or(span.end, |body| find_preceding_code_end(body)).max(span.start);
        let def = Def {
            span,
            name: strip_name_delimiters(name, self.source),
            form,
            signature_end,
            owner: owner.map(Node::span).unwrap_or_default(),
            decorators: self.collect_decorators(
                node,
                if rule.settings.decorators_follow { signature_end } else { name.span().start },
            ),
            wrapped_functions: self
                .wrappers
                .get(&name.id())
                .and_then(|&value| self.find_wrapped_functions(value, MAX_WRAPPER_DEPTH))
                .unwrap_or_default(),
            parent: None,
            node: node.id(),
        };
        Some((def, or_method))
    }

    /// Returns the span of the functions that `value` is, or that it passes to a call.
    fn find_wrapped_functions(&self, value: Node<'_>, max_depth: u8) -> Option<Span> {
        if value.has_flag(KindFlag::FunctionScope) {
            return Some(value.span());
        }
        let (rules, max_depth) = (&value.tree().grammar.rules, max_depth.checked_sub(1)?);
        let find_capture = |group, name| rules.find_first_match(group, value, self.source)?.1.get(name);
        if let Some(inner) = find_capture(RuleGroup::Name, CaptureName::Inner) {
            return self.find_wrapped_functions(inner, max_depth);
        }
        let arguments = find_capture(RuleGroup::Call, CaptureName::Arguments)?.children();
        arguments.filter_map(|argument| self.find_wrapped_functions(argument, max_depth)).reduce(Span::cover)
    }

    fn collect_decorators(&self, node: Node<'_>, end: u32) -> Vec<Span> {
        let mut decorators = self.leading_decorators.get(&node.id()).cloned().unwrap_or_default();
        // Decorators inside `node` are its leading children, possibly nested in a modifier list or a group.
        fn collect_nested_decorators(node: Node<'_>, max_depth: u8, decorators: &mut Vec<Span>) {
            if node.has_flag(KindFlag::Decorator) {
                decorators.push(node.span());
            } else if max_depth > 0 {
                node.children().for_each(|child| collect_nested_decorators(child, max_depth - 1, decorators));
            }
        }
        for child in node.code_children().take_while(|child| child.span().end <= end) {
            collect_nested_decorators(child, 2, &mut decorators);
        }
        decorators
    }
}

/// Returns the span of `name` without quotes and without the colon of a symbol or keyword literal.
fn strip_name_delimiters(name: Node<'_>, source: &[u8]) -> Span {
    let span = name.span();
    match span.slice(source) {
        [b':', _, ..] if name.first_child().is_none() => Span::new(span.start + 1, span.end),
        [_, .., b':', b' ' | b'\t' | b'\r' | b'\n'] => Span::new(span.start, span.end - 2),
        _ => crate::imports::strip_quotes(span, source),
    }
}

fn find_preceding_code_end(node: Node<'_>) -> u32 {
    let previous_sibling =
        node.parent().and_then(|parent| parent.code_children().take_while(|child| *child != node).last());
    previous_sibling.map_or(node.span().start, |previous_sibling| previous_sibling.span().end)
}
