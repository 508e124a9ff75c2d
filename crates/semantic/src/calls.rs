//! Collects calls and their arguments.

use ast_find_source::Span;
use ast_find_syntax::{CallForm, CaptureName, CaptureRole, Captures, Grammar, Node, NodeId, Rule, RuleGroup, Rules};
use rustc_hash::FxHashSet;

use crate::facts::{Call, Facts, Resolution, Root};
use crate::nesting::find_innermost_containers;
use crate::paths::{AccessPath, PathParser};
use crate::scopes::{NameUse, Scopes};

/// The namespace in which an `@index` is looked up.
const VARIABLE_NAMESPACE: &str = "variable";

pub(crate) struct CallCollector<'a> {
    rules: &'a Rules,
    source: &'a [u8],
    calls: Vec<(Call, Option<NameUse>)>,
    /// The index into `calls` of each call that has an `@index`, and the use of that name and its root.
    indexes: Vec<(usize, NameUse, Root)>,
    arguments: Vec<Span>,
    /// Nodes captured by `@no-call`. `excluded_spans` contains the spans captured by `@no-call.within`.
    excluded_nodes: FxHashSet<NodeId>,
    excluded_spans: Vec<Span>,
    /// Identifiers without an argument list, which are calls only if the name is unbound.
    identifier_calls: FxHashSet<NodeId>,
}

impl<'a> CallCollector<'a> {
    pub fn new(grammar: &'a Grammar, source: &'a [u8]) -> CallCollector<'a> {
        let (calls, indexes, arguments, excluded_nodes, excluded_spans, identifier_calls) = Default::default();
        CallCollector {
            rules: &grammar.rules,
            source,
            calls,
            indexes,
            arguments,
            excluded_nodes,
            excluded_spans,
            identifier_calls,
        }
    }

    pub fn record_exclusions(&mut self, node: Node<'_>) {
        self.rules.for_each_match(RuleGroup::NoCall, node, self.source, |rule, captures| {
            let subject = captures.get(CaptureName::Subject);
            if rule.role == (CaptureRole::NoCall { includes_descendants: true }) {
                self.excluded_spans.extend(subject.map(Node::span));
            } else {
                self.excluded_nodes.extend(subject.map(Node::id));
            }
        });
    }

    /// Returns the function of the curried application `callee`. Appends its arguments in reverse order.
    fn uncurry_callee<'t>(&mut self, mut callee: Node<'t>) -> Node<'t> {
        while let Some((rule, captures)) = self.rules.find_first_match(RuleGroup::Call, callee, self.source)
            && rule.settings.curried
            && let Some(inner) = captures.get(CaptureName::Callee)
        {
            self.excluded_nodes.insert(callee.id());
            self.arguments.extend(captures.get(CaptureName::Argument).map(Node::span));
            if let Some(argument_list) = captures.get(CaptureName::Arguments) {
                let start_index = self.arguments.len();
                split_arguments(argument_list, false, self.source, &mut self.arguments);
                self.arguments[start_index..].reverse();
            }
            callee = inner;
        }
        callee
    }

    pub fn add_calls(&mut self, node: Node<'_>, paths: &PathParser<'_>, scopes: &Scopes<'_>) {
        let Some((rule, captures)) = self.rules.find_first_match(RuleGroup::Call, node, self.source) else { return };
        if !rule.settings.repeated {
            return self.add_call(rule, &captures, paths, scopes);
        }
        self.rules.for_each_match(RuleGroup::Call, node, self.source, |rule, captures| {
            self.add_call(rule, captures, paths, scopes)
        });
    }

    fn add_call(&mut self, rule: &Rule, captures: &Captures<'_>, paths: &PathParser<'_>, scopes: &Scopes<'_>) {
        let (CaptureRole::Call(form), Some(node)) = (rule.role, captures.get(CaptureName::Subject)) else { return };
        if self.excluded_nodes.contains(&node.id()) {
            return;
        }
        if rule.settings.undeclared {
            self.identifier_calls.insert(node.id());
        }
        let first_argument = self.arguments.len() as u32;
        let mut path = match captures.get(CaptureName::Callee) {
            Some(callee) if rule.settings.curried => {
                let function = self.uncurry_callee(callee);
                self.arguments[first_argument as usize..].reverse();
                paths.parse_access_path(function)
            }
            Some(callee) => paths.parse_access_path(callee),
            None => {
                let object = captures.get(CaptureName::Object);
                AccessPath {
                    object,
                    name: captures.get(CaptureName::Name),
                    is_member: object.is_some(),
                    ..AccessPath::default()
                }
            }
        };
        if path.namespace.is_empty() {
            path.namespace = rule.settings.namespace;
        }
        let (mut span, mut object) = (node.span(), path.object.map(Node::span));
        object = object.map(|object| path.object_end.map_or(object, |end| object.cover(end.span())));
        if let Some(receiver) = paths.get_chain_receiver(span.start) {
            span = span.cover(receiver);
            object = Some(object.map_or(receiver, |object| object.cover(receiver)));
        }
        let has_receiver = object.is_some() && !path.is_qualified;
        let form = form.unwrap_or(if has_receiver { CallForm::Method } else { CallForm::Function });
        if let Some(qualifier) =
            object.as_mut().filter(|span| path.is_qualified && span.slice(self.source).ends_with(b"."))
        {
            qualifier.end -= 1;
        }
        if let Some(first_node) = captures.get(CaptureName::Argument) {
            let following_siblings = std::iter::successors(first_node.next_sibling(), |node| node.next_sibling());
            let same_field_siblings = following_siblings
                .filter(|node| first_node.field_id() != 0 && node.field_id() == first_node.field_id());
            self.arguments.extend(std::iter::once(first_node).chain(same_field_siblings).map(Node::span));
        }
        if let Some(argument_list) = captures.get(CaptureName::Arguments) {
            if rule.settings.repeated {
                span = span.cover(argument_list.span());
            }
            split_arguments(argument_list, argument_list == node, self.source, &mut self.arguments);
            // An infix call is its own argument list, so remove the function name from the arguments.
            if argument_list == node
                && let Some(name) = path.name
            {
                self.arguments.extract_if(first_argument as usize.., |span| span.contains(name.span())).for_each(drop);
            }
        }
        let (name, arguments) = (
            path.name.map(|name| paths.strip_backticks(name)).unwrap_or_default(),
            first_argument..self.arguments.len() as u32,
        );
        let (root, name_use) = paths.compute_root(path, scopes);
        if let Some(index) = captures.get(CaptureName::Index) {
            let name_use = scopes.create_name_use(index.span(), VARIABLE_NAMESPACE);
            self.indexes.push((self.calls.len(), name_use, Root::default()));
        }
        self.calls.push((
            Call { span, name, object: object.unwrap_or_default(), form, root, node: node.id(), arguments },
            name_use,
        ));
    }

    /// Returns each root and its use, if the root is a name.
    pub fn iter_roots(&mut self) -> impl Iterator<Item = (&mut Root, Option<NameUse>)> {
        let indexes = self.indexes.iter_mut().map(|(_, name_use, root)| (root, Some(*name_use)));
        self.calls.iter_mut().map(|(call, name_use)| (&mut call.root, *name_use)).chain(indexes)
    }

    pub fn write_facts(mut self, facts: &mut Facts) {
        // `table[i](x)` calls an element, which has no name, if `i` is a variable.
        for (index, ..) in self.indexes.iter().filter(|(.., root)| root.resolution == Resolution::Unknown) {
            let call = &mut self.calls[*index].0;
            (call.name, call.object, call.root) = Default::default();
            call.form = CallForm::Function;
        }
        facts.calls = self.calls.into_iter().map(|(call, _)| call).collect();
        facts
            .calls
            .retain(|call| call.root.resolution == Resolution::Unbound || !self.identifier_calls.contains(&call.node));
        facts.calls.sort_by_key(|call| call.span);
        self.excluded_spans.sort();
        let mut enclosing_exclusions =
            find_innermost_containers(self.excluded_spans, facts.calls.iter().map(|call| call.span), |_, _| true)
                .into_iter();
        facts.calls.retain(|_| enclosing_exclusions.next().flatten().is_none());
        facts.arguments = self.arguments;
    }
}

/// Appends the spans of the arguments in `argument_list` to `arguments`. A bracketed list is split at commas; otherwise
/// each named child is an argument. If `is_call_node` is set, the list starts at the opening parenthesis.
fn split_arguments(argument_list: Node<'_>, is_call_node: bool, source: &[u8], arguments: &mut Vec<Span>) {
    let is_punctuation = |node: Node<'_>, tokens: &[u8]| {
        !node.is_named() && matches!(node.text(source), [token] if tokens.contains(token))
    };
    let is_call_node = is_call_node && argument_list.children().any(|child| is_punctuation(child, b"("));
    let mut children =
        argument_list.code_children().skip_while(|child| is_call_node && !is_punctuation(*child, b"(")).peekable();
    if children.next_if(|first_child| is_punctuation(*first_child, b"([{")).is_none() {
        return arguments.extend(children.filter(|child| child.is_named()).map(Node::span));
    }
    let mut current: Option<Span> = None;
    while let Some(child) = children.next() {
        if is_call_node && is_punctuation(child, b")") {
            return arguments.extend(current);
        } else if is_punctuation(child, b",") || children.peek().is_none() {
            arguments.extend(current.take());
        } else {
            current = Some(current.map_or(child.span(), |span| span.cover(child.span())));
        }
    }
}
