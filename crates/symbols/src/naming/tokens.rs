//! Finds the occurrences of a name in a text, and classifies each by its position in the syntax tree.

use ast_find_source::{Span, is_identifier_byte, is_identifier_char};
use ast_find_syntax::{KindFlag, Node, Tree};
use bstr::ByteSlice;

use super::get_naming_rules;

/// Substrings of the kinds of the nodes that contain text.
const TEXT_KINDS: [&str; 8] = ["string", "text", "regex", "char", "rune", "escape", "bang", "format"];

/// One occurrence of a name.
#[derive(Clone, Debug)]
pub struct NameToken {
    pub offset: u32,
    pub role: TokenRole,
    /// For a declaration: why code outside the project may depend on the name.
    pub constraint: Option<NameConstraint>,
    /// For the declaration of a member: whether it overrides another.
    pub overriding: Overriding,
    /// For the declaration of a member: whether only its own file can use it.
    pub is_private: bool,
    /// For the declaration of a member: whether a type conforms to its owner by having the same members.
    pub is_structural: bool,
    /// Whether the token is both a key and a variable, as in `{ name }`.
    pub is_shorthand: bool,
    /// The start of the pattern that binds the name, which precedes `offset` in `ref name`.
    pub pattern_start: u32,
    /// The key of the `key: value` pair of two names that contains the token, and the span of the value's name. Unset
    /// if the surrounding code avoids the shorthand form.
    pub pair: Option<(Span, Span)>,
}

/// What an occurrence is, as far as the syntax tells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TokenRole {
    /// A name that the symbols should describe.
    Code,
    /// Part of a string or a comment, unless the symbols describe it.
    Text,
    /// A label, a keyword or part of another name.
    Unrelated,
    /// A member of an unknown receiver, unless the symbols describe it.
    Key,
    /// A member of an unknown receiver, whatever the symbols say.
    Member,
    /// Any name, whatever the symbols say.
    Unknown,
    /// A variable, if its string is a format string.
    Placeholder,
    /// The name of an argument, with the offset of the last name in the callee.
    Argument(Option<u32>),
    /// A name that the symbols may omit or misread, with the segments that precede it.
    Path(Vec<String>),
}

/// A reason for which code outside the project may depend on a name.
#[derive(Clone, Debug)]
pub struct NameConstraint {
    /// A clause whose subject is the declaration.
    pub reason: String,
    pub is_certain: bool,
}

/// What a declaration tells about overriding an inherited member.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overriding {
    Impossible,
    Possible,
    /// The code does not mark its overrides.
    Unmarked,
    Declared,
}

/// The input of a language's classification.
pub(super) struct Occurrence<'a> {
    /// The innermost node that contains `span`.
    pub node: Node<'a>,
    pub span: Span,
    pub code: &'a [u8],
    pub is_comment: bool,
}

impl NameToken {
    /// Creates a token with no property of a declaration.
    pub fn new(offset: u32, role: TokenRole) -> NameToken {
        let (constraint, pair, is_private, is_structural, is_shorthand) = Default::default();
        let (overriding, pattern_start) = (Overriding::Possible, offset);
        NameToken { offset, role, constraint, overriding, is_private, is_structural, is_shorthand, pattern_start, pair }
    }

    pub(super) fn constrain(&mut self, reason: impl Into<String>, is_certain: bool) {
        self.constraint = Some(NameConstraint { reason: reason.into(), is_certain });
    }
}

impl<'a> Occurrence<'a> {
    pub fn get_name(&self) -> &'a [u8] {
        self.span.slice(self.code)
    }

    pub fn get_text_before(&self) -> &'a [u8] {
        self.code[..self.span.start as usize].trim_ascii_end()
    }

    pub fn get_text_after(&self) -> &'a [u8] {
        self.code[self.span.end as usize..].trim_ascii_start()
    }

    /// Returns the kind of the ancestor `distance` levels above the node, or an empty string.
    pub fn get_ancestor_kind(&self, distance: usize) -> &'static str {
        self.node.ancestors().nth(distance).map_or("", Node::kind)
    }

    pub fn find_ancestor(&self, kinds: &[&str]) -> Option<Node<'a>> {
        self.node.ancestors().find(|ancestor| kinds.contains(&ancestor.kind()))
    }

    /// Returns the node whose `name` field is the occurrence.
    pub fn find_named_node(&self) -> Option<Node<'a>> {
        if self.node.field() == Some("name") { self.node.parent() } else { None }
    }

    /// Returns the string literal whose entire content is the name.
    pub fn find_exact_string(&self) -> Option<Node<'a>> {
        let quoted = Span::new(self.span.start.checked_sub(1)?, self.span.end + 1);
        self.node.parent().filter(|parent| parent.span() == quoted && parent.kind().contains("string"))
    }

    /// Returns the role of a name that ends a path with `separator`.
    pub fn read_path(&self, separator: &str) -> TokenRole {
        let (mut before, mut qualifiers) = (self.get_text_before(), Vec::new());
        while let Some(rest) = before.strip_suffix(separator.as_bytes()).map(<[u8]>::trim_ascii_end) {
            let start = rest.iter().rposition(|&byte| !is_identifier_byte(byte)).map_or(0, |index| index + 1);
            qualifiers.insert(0, rest[start..].to_str_lossy().into_owned());
            before = rest[..start].trim_ascii_end();
        }
        TokenRole::Path(qualifiers)
    }

    /// Returns [`NameToken::pair`]. `kinds` are those of pairs, and `split_pair` returns the key and the name in one.
    pub fn find_pair(&self, kinds: &[&str], split_pair: fn(Node<'_>) -> Option<(Span, Span)>) -> Option<(Span, Span)> {
        let pair = self.node.ancestors().take(4).find(|ancestor| kinds.contains(&ancestor.kind()))?;
        let (key, value) = split_pair(pair).filter(|&(key, value)| key == self.span || value == self.span)?;
        let is_longhand = |node: Node<'_>| {
            kinds.contains(&node.kind())
                && split_pair(node).is_some_and(|(key, value)| key.slice(self.code) == value.slice(self.code))
        };
        (self.code[key.end as usize..].starts_with(b": ") && !pair.parent()?.children().any(is_longhand))
            .then_some((key, value))
    }
}

/// Returns the offsets in `text` at which `name` is not part of a longer identifier.
pub fn find_name_offsets(text: &[u8], name: &str) -> Vec<u32> {
    let is_separate = |&offset: &usize| {
        let continues_previous = text[..offset].chars().next_back().is_some_and(is_identifier_char);
        (!continues_previous || name.starts_with('#'))
            && !text[offset + name.len()..].chars().next().is_some_and(is_identifier_char)
    };
    memchr::memmem::find_iter(text, name).filter(is_separate).map(|offset| offset as u32).collect()
}

/// Classifies the names of `name_len` bytes at the sorted `offsets` in `code`, from which `tree` was parsed.
pub fn classify_tokens(tree: &Tree, code: &[u8], offsets: &[u32], name_len: usize) -> Vec<NameToken> {
    let find_indexes = |node: Node<'_>| {
        let count_before = |limit: u32| offsets.partition_point(|&offset| offset < limit);
        count_before(node.span().start)..count_before(node.span().end)
    };
    let mut innermost_nodes = vec![tree.root(); offsets.len()];
    for node in tree.root().traverse_descendants(|node| !find_indexes(node).is_empty()) {
        innermost_nodes[find_indexes(node)].fill(node);
    }
    let rules = get_naming_rules(tree.grammar().language);
    let classify = |(&offset, node): (&u32, Node<'_>)| {
        let span = Span::new(offset, offset + name_len as u32);
        let is_comment = node.ancestors().take(3).any(|ancestor| ancestor.has_flag(KindFlag::Comment));
        let role = if is_comment || (node.is_named() && TEXT_KINDS.iter().any(|kind| node.kind().contains(kind))) {
            TokenRole::Text
        } else if node.is_error() || node.first_child().is_some() {
            TokenRole::Unknown
        } else if node.span() == span && node.is_named() {
            TokenRole::Code
        } else {
            TokenRole::Unrelated
        };
        let is_shorthand = node.ancestors().take(2).any(|ancestor| ancestor.kind().starts_with("shorthand_"));
        let mut token = NameToken { is_shorthand, ..NameToken::new(offset, role) };
        if let Some(rules) = rules {
            (rules.classify)(&Occurrence { node, span, code, is_comment }, &mut token);
        }
        token
    };
    offsets.iter().zip(innermost_nodes).map(classify).collect()
}
