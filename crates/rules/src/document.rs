//! A parsed text in the form that ast-grep's matchers require.

use std::borrow::Cow;
use std::rc::Rc;

use ast_find_syntax::{Grammar, ParseError, Parser, UnrepairedTree};
use ast_grep_core::source::Edit;
use ast_grep_core::{AstGrep, Doc};

use crate::language::RuleLanguage;

/// Replaces each byte that is not UTF-8.
const PLACEHOLDER: char = '\x1a';

/// Some of ast-grep's matchers recurse once for each level of the tree.
const MAX_TREE_DEPTH: usize = 4000;

pub(crate) type RuleRoot = AstGrep<RuleDocument>;
pub(crate) type RuleNode<'r> = ast_grep_core::Node<'r, RuleDocument>;

/// The text of a file as valid UTF-8, with the offsets of the original.
pub struct RuleText(Rc<String>);

/// Unlike ast-grep's own document, shares its text with embedded code and does not validate it for each node.
#[derive(Clone)]
pub(crate) struct RuleDocument {
    text: Rc<String>,
    language: RuleLanguage,
    pub tree: Rc<UnrepairedTree>,
}

impl RuleText {
    /// Copies `bytes`.
    pub fn new(bytes: &[u8]) -> RuleText {
        if let Ok(text) = str::from_utf8(bytes) {
            return RuleText(Rc::new(text.to_owned()));
        }
        let mut text = String::with_capacity(bytes.len());
        for chunk in bytes.utf8_chunks() {
            text += chunk.valid();
            text.extend(chunk.invalid().iter().map(|_| PLACEHOLDER));
        }
        RuleText(Rc::new(text))
    }

    /// Returns whether `replacement`, which a rule built from a text, may stand for bytes that are not UTF-8.
    pub fn has_placeholder(replacement: &str) -> bool {
        replacement.contains(PLACEHOLDER)
    }

    /// Parses the text, or only `range` of it.
    pub(crate) fn parse(
        &self,
        parser: &mut Parser,
        language: RuleLanguage,
        range: Option<tree_sitter::Range>,
    ) -> Result<RuleRoot, ParseError> {
        let grammar = Grammar::from_language(language.get_language()).expect("each language of ast-grep has a grammar");
        let tree = Rc::new(parser.parse_unrepaired(grammar, self.0.as_bytes(), range)?);
        if exceeds_max_depth(tree.root_node()) {
            return Err(ParseError::TooDeep);
        }
        Ok(RuleRoot::doc(RuleDocument { text: self.0.clone(), language, tree }))
    }
}

/// Visits only the children of nodes that have enough descendants to exceed the limit.
fn exceeds_max_depth(root: tree_sitter::Node<'_>) -> bool {
    let (mut pending, mut cursor) = (vec![(root, 0)], root.walk());
    while let Some((node, depth)) = pending.pop() {
        if depth >= MAX_TREE_DEPTH {
            return true;
        }
        if depth + node.descendant_count() > MAX_TREE_DEPTH {
            pending.extend(node.children(&mut cursor).map(|child| (child, depth + 1)));
        }
    }
    false
}

impl RuleDocument {
    pub fn get_text_len(&self) -> usize {
        self.text.len()
    }
}

impl Doc for RuleDocument {
    type Source = String;
    type Lang = RuleLanguage;
    type Node<'r> = tree_sitter::Node<'r>;

    fn get_lang(&self) -> &RuleLanguage {
        &self.language
    }

    fn get_source(&self) -> &String {
        &self.text
    }

    fn do_edit(&mut self, _: &Edit<String>) -> Result<(), String> {
        Err("the document is read-only".to_owned())
    }

    fn root_node(&self) -> tree_sitter::Node<'_> {
        self.tree.root_node()
    }

    fn get_node_text<'a>(&'a self, node: &tree_sitter::Node<'a>) -> Cow<'a, str> {
        Cow::Borrowed(self.text.get(node.byte_range()).unwrap_or_default())
    }
}
