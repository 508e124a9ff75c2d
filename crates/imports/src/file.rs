//! One version of a changed file, parsed.

use ast_find_grammars::Language;
use ast_find_semantic::{ExtractOptions, Facts};
use ast_find_source::Span;
use ast_find_syntax::{Grammar, KindFlag, Layout, Node, ParseError, ParseMode, Parser, Tree, split_by_language};

use crate::statement::Statement;

/// Returns the import statement that a node is, if any. The second argument is the text of the node's tree.
pub type StatementReader = fn(Node<'_>, &[u8]) -> Option<Statement>;

pub struct File {
    pub host: &'static Language,
    pub text: Vec<u8>,
    /// The text that was parsed, if it differs from `text`. It has the same offsets.
    embedded_code: Option<Vec<u8>>,
    pub layout: Layout,
    pub tree: Tree,
    /// Sorted by span.
    pub statements: Vec<Statement>,
    facts: std::cell::OnceCell<Facts>,
}

impl File {
    /// Parses the last source of `text`, which is its embedded code if it has any. Returns `None` if it has no code.
    pub fn parse(
        parser: &mut Parser,
        host: &'static Language,
        text: Vec<u8>,
        read_statement: StatementReader,
    ) -> Result<Option<File>, ParseError> {
        let Some(source) = split_by_language(host, &text).pop() else { return Ok(None) };
        let Some(grammar) = Grammar::from_language(source.language) else { return Ok(None) };
        let tree = parser.parse(grammar, &source.text, ParseMode::Full, None)?;
        // The arguments of a macro have the meaning that the macro gives them.
        let nodes = tree.root().traverse_descendants(|node| !node.has_flag(KindFlag::TokenList));
        let mut statements: Vec<_> = nodes.filter_map(|node| read_statement(node, &source.text)).collect();
        statements.retain(|it| !it.bindings.is_empty() && !tree.errors().any(|error| it.span.overlaps(error)));
        let layout = source.layout;
        let embedded_code = (!layout.regions.is_empty()).then(|| source.text.into_owned());
        Ok(Some(File { host, text, embedded_code, layout, tree, statements, facts: Default::default() }))
    }

    pub fn code(&self) -> &[u8] {
        self.embedded_code.as_deref().unwrap_or(&self.text)
    }

    pub fn language(&self) -> &'static Language {
        self.tree.grammar.language
    }

    pub fn load_facts(&self) -> &Facts {
        let options = ExtractOptions { calls: false, refs: true, imports: false };
        self.facts.get_or_init(|| Facts::extract(&self.tree, self.code(), options))
    }

    /// Returns the span of the script block or notebook cell at `offset`, or else of the whole text.
    pub fn find_bounds(&self, offset: u32) -> Span {
        match self.layout.find_region_index(offset) {
            Some(index) => self.layout.regions[index].span,
            None => Span::from(0..self.text.len()),
        }
    }

    pub fn get_scope_span(&self, scope: Node<'_>) -> Span {
        if scope.parent().is_none() { Span::from(0..self.text.len()) } else { scope.span() }
    }

    /// Returns the innermost node that contains the byte at `offset`, or else the root.
    pub fn find_node(&self, offset: u32) -> Node<'_> {
        let byte = Span::new(offset, offset + 1);
        let root = self.tree.root();
        std::iter::successors(Some(root), |node| node.children().find(|child| child.span().contains(byte)))
            .last()
            .unwrap_or(root)
    }

    /// Returns the first token that ends after each of the sorted `offsets`, or else the root.
    pub fn find_tokens(&self, offsets: impl Iterator<Item = u32>) -> impl Iterator<Item = Node<'_>> {
        let mut tokens = self.tree.root().descendants().filter(|node| node.first_child().is_none()).peekable();
        offsets.map(move |offset| {
            while tokens.next_if(|token| token.span().end <= offset).is_some() {}
            tokens.peek().copied().unwrap_or(self.tree.root())
        })
    }

    pub fn find_statement(&self, offset: u32) -> Option<&Statement> {
        let count = self.statements.partition_point(|statement| statement.span.start <= offset);
        self.statements[..count].last().filter(|statement| offset < statement.span.end)
    }

    pub fn iter_comments(&self) -> impl Iterator<Item = &[u8]> {
        self.tree.root().descendants().filter(|node| node.has_flag(KindFlag::Comment)).map(|node| node.text(&self.text))
    }
}
