//! Splits the path of a call or reference into receiver, name and root.

use ast_find_source::Span;
use ast_find_syntax::{CaptureName, CaptureRole, Grammar, KindFlag, Node, NodeId, RuleGroup, Rules};
use bstr::ByteSlice;
use rustc_hash::FxHashMap;

use crate::facts::{Resolution, Root};
use crate::scopes::{NameUse, Scopes};

/// Paths with more segments get no root, because finding the root of every segment would be quadratic.
const MAX_PATH_SEGMENTS: usize = 32;
/// Maximum number of ancestors of a name that are searched for the path ending in that name.
const MAX_NAME_DEPTH: usize = 8;

pub(crate) struct PathParser<'a> {
    rules: &'a Rules,
    separator: &'static str,
    source: &'a [u8],
    /// Receivers that the grammar parses separately from their access, keyed by the start offset of the access. Each
    /// value is the span of the entire receiver and the node of its last segment.
    chains: FxHashMap<u32, (Span, NodeId)>,
}

/// An expression decomposed as `object.name`.
#[derive(Default)]
pub(crate) struct AccessPath<'t> {
    pub object: Option<Node<'t>>,
    /// The last segment of `object`, if no single node covers the object or `a::b::c` is nested to the right.
    pub object_end: Option<Node<'t>>,
    pub name: Option<Node<'t>>,
    /// `object` is a path qualifier, not a receiver.
    pub is_qualified: bool,
    /// `name` is a member name, even if `object` is `None`.
    pub is_member: bool,
    pub namespace: &'static str,
}

impl<'a> PathParser<'a> {
    pub fn new(grammar: &'a Grammar, source: &'a [u8]) -> PathParser<'a> {
        PathParser {
            rules: &grammar.rules,
            separator: grammar.language.names.separator,
            source,
            chains: FxHashMap::default(),
        }
    }

    /// Returns the longest path that ends in the identifier `name`.
    pub fn find_enclosing_path<'t>(&self, name: Node<'t>) -> AccessPath<'t> {
        let paths = name.ancestors().skip(1).take(MAX_NAME_DEPTH).map(|ancestor| self.parse_access_path(ancestor));
        let longest_path = paths.take_while(|path| path.name == Some(name)).last();
        longest_path.unwrap_or(AccessPath { name: Some(name), ..AccessPath::default() })
    }

    /// Returns the receiver of the access that starts at `offset`, if the grammar parses the two separately.
    pub fn get_chain_receiver(&self, offset: u32) -> Option<Span> {
        self.chains.get(&offset).map(|&(receiver, _)| receiver)
    }

    pub fn parse_access_path<'t>(&self, mut node: Node<'t>) -> AccessPath<'t> {
        let mut path = AccessPath::default();
        while let Some((rule, captures)) = self.rules.find_first_match(RuleGroup::Name, node, self.source) {
            if let CaptureRole::Access { is_path: is_qualified } = rule.role {
                let object = captures.get(CaptureName::Object);
                if path.object.is_some() {
                    path.object_end = object;
                } else {
                    let namespace = if path.namespace.is_empty() { rule.settings.namespace } else { path.namespace };
                    let object_end = captures.get(CaptureName::ObjectEnd);
                    path = AccessPath {
                        object,
                        object_end,
                        is_qualified,
                        is_member: object.is_some() || !is_qualified,
                        namespace,
                        name: None,
                    };
                }
            }
            let Some(next) = captures.get(CaptureName::Inner).or(captures.get(CaptureName::Name)) else { break };
            node = next;
        }
        let is_name =
            [KindFlag::Identifier, KindFlag::Member, KindFlag::Keyword].into_iter().any(|flag| node.has_flag(flag));
        AccessPath { name: (is_name || path.is_member).then_some(node), ..path }
    }

    /// Returns the first node of `path` and the namespace in which that name is resolved.
    fn find_root_node<'t>(&self, mut path: AccessPath<'t>) -> Option<(Node<'t>, &'static str)> {
        let mut namespace = path.namespace;
        for _ in 0..MAX_PATH_SEGMENTS {
            let object = match path.object {
                Some(object) => object,
                None if path.is_member => self.find_chain_receiver(path.name?)?,
                None => return Some((path.name?, namespace)),
            };
            namespace = if path.namespace.is_empty() { namespace } else { path.namespace };
            if self.rules.find_first_match(RuleGroup::Call, object, self.source).is_some() {
                return Some((object, namespace));
            }
            path = self.parse_access_path(object);
        }
        None
    }

    /// Returns the receiver of `name` (`a` in `a?.b`) if the grammar parses the two separately.
    fn find_chain_receiver<'t>(&self, name: Node<'t>) -> Option<Node<'t>> {
        let access =
            name.ancestors().take(MAX_NAME_DEPTH).find(|ancestor| ancestor.span().start < name.span().start)?;
        self.chains.get(&access.span().start).map(|&(_, receiver_id)| name.tree().node(receiver_id))
    }

    /// Returns the span of `name` without the backticks that escape a keyword.
    pub fn strip_backticks(&self, name: Node<'_>) -> Span {
        let is_escaped = name.first_child().is_none() && name.text(self.source).starts_with(b"`");
        if is_escaped { crate::imports::strip_quotes(name.span(), self.source) } else { name.span() }
    }

    pub fn compute_root(&self, path: AccessPath<'_>, scopes: &Scopes<'_>) -> (Root, Option<NameUse>) {
        let Some((node, namespace)) = self.find_root_node(path) else { return Default::default() };
        let mut span = node.span();
        let name_use = node.has_flag(KindFlag::Identifier).then(|| {
            // Some grammars lex an entire path as one token, so keep only its first segment.
            if let Some(segment_len) = node.text(self.source).find(self.separator).filter(|&len| len > 0) {
                span.end = span.start + segment_len as u32;
            }
            scopes.create_name_use(span, namespace)
        });
        (Root { span, resolution: Resolution::Unknown }, name_use)
    }

    pub fn record_chain(&mut self, node: Node<'_>) {
        if let Some((_, captures)) = self.rules.find_first_match(RuleGroup::Chain, node, self.source)
            && let (Some(object), Some(inner)) = (captures.get(CaptureName::Object), captures.get(CaptureName::Inner))
        {
            let receiver_span =
                self.chains.get(&object.span().start).map_or(object.span(), |&(full_span, _)| full_span);
            self.chains.insert(inner.span().start, (receiver_span.cover(object.span()), object.id()));
        }
    }
}
