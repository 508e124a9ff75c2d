//! The input of a rewrite: the matches in one file.

use std::borrow::Cow;

use ast_find_grammars::Language;
use ast_find_pattern::PatternMatch;
use ast_find_source::{CancellationToken, Source, Span};
use ast_find_syntax::{Parser, Tree, split_by_language};

use crate::Reason;

const BRANCH_KEYWORDS: [&str; 9] =
    ["else", "elif", "elsif", "elseif", "catch", "except", "rescue", "finally", "ensure"];

/// The matches in one language of one file.
pub struct File<'a> {
    pub source: &'a Source,
    /// The language of the file. Differs from `language`, that of the matches, for a `<script>` block.
    pub host: &'static Language,
    pub language: &'static Language,
    /// The tree that the patterns matched in.
    pub tree: Option<&'a Tree>,
    /// The matches, sorted by span.
    pub sites: Vec<Site<'a>>,
    pub allow_syntax_errors: bool,
    /// Whether the template may repeat a capture that has a side effect.
    pub allow_duplicate_evaluation: bool,
    /// The memory limit of each parse, in bytes.
    pub max_parse_memory: u64,
    /// Cancels a running parse.
    pub cancellation: CancellationToken,
}

pub struct Site<'a> {
    pub span: Span,
    /// The values captured by the query, keyed by uppercase name.
    pub captures: Vec<(&'a str, Value<'a>)>,
    /// The index of the pattern that matched, and the match details.
    pub pattern: Option<(usize, &'a PatternMatch)>,
    /// Whether the caller has determined that the template only restates the match.
    pub is_identity: bool,
    /// The reason that the site cannot be rewritten, if the caller has already determined one.
    pub rejection: Option<Reason>,
}

impl Site<'_> {
    /// Returns the spans of matched code that the pattern does not name.
    pub(crate) fn unnamed_spans(&self) -> &[Span] {
        self.pattern.map_or(&[], |(_, pattern_match)| &pattern_match.skipped)
    }

    /// Finds a clause such as `else` that the pattern does not name. Such a clause is valid only on its original
    /// statement.
    pub(crate) fn find_unnamed_branch(&self, code: &[u8]) -> Option<Span> {
        let first_word = |span: &Span| span.slice(code).split(|byte| !byte.is_ascii_lowercase()).next();
        let is_branch = |span: &Span| BRANCH_KEYWORDS.iter().any(|word| first_word(span) == Some(word.as_bytes()));
        self.unnamed_spans().iter().copied().find(is_branch)
    }
}

#[derive(Clone, Copy)]
pub enum Value<'a> {
    Code(Span),
    /// A span of zero or more list items.
    List(Span),
    /// Computed text that does not occur verbatim in the file.
    Text(&'a str),
}

impl Value<'_> {
    pub(crate) fn span(self) -> Option<Span> {
        match self {
            Value::Code(span) | Value::List(span) => Some(span),
            Value::Text(_) => None,
        }
    }
}

impl File<'_> {
    pub(crate) fn create_parser(&self) -> Parser {
        let mut parser = Parser::new(self.cancellation.clone());
        parser.set_memory_limit(self.max_parse_memory);
        parser
    }

    /// Returns `text`, a version of the file, with all code that is not in `self.language` replaced by whitespace.
    pub(crate) fn extract_language_code<'t>(&self, text: &'t [u8]) -> Cow<'t, [u8]> {
        let code = split_by_language(self.host, text).into_iter().find(|code| code.language == self.language);
        code.map_or(Cow::Borrowed(text), |code| code.text)
    }
}
