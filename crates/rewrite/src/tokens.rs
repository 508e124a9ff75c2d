//! Splits a pattern or a template into tokens and the gaps between them.
//!
//! Commas and semicolons are part of the gaps, because a match may have more or fewer separators than its pattern.

use std::sync::Arc;

use ast_find_grammars::Language;
use ast_find_source::is_identifier_char;
use ast_find_syntax::{Grammar, ParseError};

use crate::nodes::{Regions, is_separator};
use crate::template::Snippet;
use crate::template_tree::{Slot, SyntaxProperties, TemplateTree};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenClass {
    Word,
    Punctuation,
    /// An opening bracket. `is_postfix` distinguishes a call or subscript bracket from a grouping bracket.
    Open {
        is_postfix: bool,
    },
    Close,
    /// An index into [`Snippet::placeholders`].
    Placeholder(usize),
}

#[derive(Clone)]
pub(crate) struct Token {
    pub class: TokenClass,
    /// The token's text, or the variable name for a placeholder.
    pub text: String,
    /// Whether the token is part of a string or a comment.
    pub is_literal: bool,
    pub is_comment: bool,
    /// Whether the token is code inside a string.
    pub is_interpolated: bool,
}

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Gap {
    pub text: String,
    pub is_literal: bool,
}

/// Tokens and gaps. `gaps[n]` precedes `tokens[n]`, and one more gap follows the last token.
#[derive(Clone)]
pub(crate) struct TokenSequence {
    pub tokens: Vec<Token>,
    pub gaps: Vec<Gap>,
    pub properties: SyntaxProperties,
    /// Indexed like [`Snippet::placeholders`].
    pub slots: Arc<[Slot]>,
}

impl Token {
    pub fn is_quote(&self) -> bool {
        self.class == TokenClass::Punctuation && matches!(&self.text[..], "\"" | "'")
    }

    pub fn is_opening_bracket(&self) -> bool {
        matches!(self.class, TokenClass::Open { .. })
    }

    pub fn is_closing_bracket(&self) -> bool {
        self.class == TokenClass::Close
    }
}

impl Gap {
    pub fn iter_separators(&self) -> impl Iterator<Item = u8> {
        self.text.bytes().filter(|&byte| is_separator(byte))
    }

    pub fn contains_char(&self, character: char) -> bool {
        !self.is_literal && self.text.contains(character)
    }

    /// Merges the gaps `left` and `right` around an empty list. A comma is retained only between two items.
    fn merge_gaps(left: Gap, right: Gap, is_first: bool) -> Gap {
        let find_separator_end = |gap: &Gap| gap.text.rfind([',', ';']).map_or(0, |position| position + 1);
        match (left.contains_char(','), right.contains_char(',')) {
            _ if left.is_literal => Gap { text: left.text + &right.text, ..left },
            (false, true) => left,
            (true, _) => right,
            _ if left.contains_char(';') => Gap {
                text: format!(
                    "{}{}",
                    &left.text[..find_separator_end(&left)],
                    &right.text[find_separator_end(&right)..]
                ),
                ..left
            },
            _ if is_first && !left.contains_char('\n') => left,
            _ if is_first => Gap { text: right.text[find_separator_end(&right)..].to_owned(), ..right },
            _ => right,
        }
    }
}

impl TokenSequence {
    /// Tokenizes `text`. `keeps_comments` is set only for templates, because comments in a pattern match nothing.
    pub fn tokenize_snippet(
        text: &Snippet,
        grammar: &'static Grammar,
        keeps_comments: bool,
    ) -> Result<TokenSequence, ParseError> {
        let parsed = TemplateTree::parse(text, grammar)?;
        let (properties, slots) = (parsed.compute_properties(), parsed.compute_slots(text).into());
        let (start, TemplateTree { tree, code, .. }) = (parsed.span.start, &parsed);
        let (literals, comments) = (Regions::from_literals(tree, code), Regions::from_comments(tree, code));
        let mut sequence = TokenSequence { tokens: Vec::new(), gaps: vec![Gap::default()], properties, slots };
        let (mut placeholders, mut position) = (text.placeholders.iter().enumerate().peekable(), 0);
        while let Some(first) = text.code[position..].chars().next() {
            let offset = start + position as u32;
            // Some grammars count the line break as part of a line comment.
            let is_comment =
                comments.find_containing(offset).is_some_and(|comment| first != '\n' || offset + 1 < comment.end);
            // A placeholder for which a whole string was substituted is not in a string.
            let is_substituted_string = first == '$' && code[offset as usize] == b'"';
            let is_literal = is_comment || (literals.find_containing(offset).is_some() && !is_substituted_string);
            let mut end = position + first.len_utf8();
            let gap = sequence.gaps.last_mut().expect("`gaps` is non-empty");
            let (class, name) = match placeholders.next_if(|(_, placeholder)| placeholder.range.start == position) {
                Some((index, placeholder)) => {
                    end = placeholder.range.end;
                    (TokenClass::Placeholder(index), Some(&placeholder.name[..]))
                }
                None if first.is_ascii_whitespace() || first == ',' || first == ';' => {
                    if keeps_comments || !is_comment {
                        gap.text.push(first);
                        gap.is_literal |= is_literal;
                    }
                    position = end;
                    continue;
                }
                None if is_identifier_char(first) => {
                    let limit = placeholders.peek().map_or(text.code.len(), |(_, placeholder)| placeholder.range.start);
                    end =
                        text.code[position..limit].find(|c| !is_identifier_char(c)).map_or(limit, |len| position + len);
                    (TokenClass::Word, None)
                }
                None if is_literal => (TokenClass::Punctuation, None),
                None if "([{".contains(first) => {
                    let is_operand_end =
                        |token: &Token| token.class != TokenClass::Punctuation || "!>.".contains(&token.text);
                    let before =
                        sequence.tokens.last().filter(|token| !token.is_opening_bracket() && gap.text.is_empty());
                    (TokenClass::Open { is_postfix: first != '{' && before.is_some_and(is_operand_end) }, None)
                }
                None => (if ")]}".contains(first) { TokenClass::Close } else { TokenClass::Punctuation }, None),
            };
            if keeps_comments || !is_comment {
                let text = name.unwrap_or(&text.code[position..end]).to_owned();
                let is_interpolated = !is_literal && parsed.is_in_string(offset);
                sequence.tokens.push(Token { class, text, is_literal, is_comment, is_interpolated });
                sequence.gaps.push(Gap::default());
            }
            position = end;
        }
        Ok(sequence)
    }

    /// Returns a copy whose tokens are those at the indexes in `order`, which moves only keywords and annotations.
    pub fn reorder_tokens(&self, order: &[usize]) -> TokenSequence {
        let mut reordered = self.clone();
        for (position, &index) in order.iter().enumerate() {
            reordered.tokens[position] = self.tokens[index].clone();
            reordered.gaps[position + 1] = self.gaps[index + 1].clone();
        }
        reordered
    }

    /// Returns a copy without the tokens whose entry in `empty` is `true`.
    pub fn remove_empty_tokens(&self, empty: &[bool], language: &Language) -> TokenSequence {
        let mut remaining =
            TokenSequence { tokens: Vec::new(), gaps: vec![self.gaps[0].clone()], slots: self.slots.clone(), ..*self };
        for ((token, after), &is_empty) in self.tokens.iter().zip(&self.gaps[1..]).zip(empty) {
            let gap = match remaining.gaps.pop_if(|_| is_empty) {
                Some(before) => Gap::merge_gaps(
                    before,
                    after.clone(),
                    remaining.tokens.last().is_none_or(Token::is_opening_bracket),
                ),
                None => {
                    remaining.tokens.push(token.clone());
                    after.clone()
                }
            };
            remaining.gaps.push(gap);
        }
        // `($A, $$$B)` must remain a tuple when `$$$B` is empty, so insert a trailing comma.
        for ((_, had_comma), (closer, has_comma)) in
            self.find_grouping_parentheses().into_iter().zip(remaining.find_grouping_parentheses())
        {
            if had_comma
                && !has_comma
                && !remaining.tokens[closer - 1].is_opening_bracket()
                && !language.patterns.tuple_kinds.is_empty()
            {
                remaining.gaps[closer].text.insert(0, ',');
            }
        }
        remaining
    }

    /// Returns, for each pair of grouping (non-call) parentheses, the index of the closing token and whether the pair
    /// directly contains a comma.
    fn find_grouping_parentheses(&self) -> Vec<(usize, bool)> {
        let (enclosing_openers, closers) = self.match_brackets();
        let is_group = |token: &Token| token.class == (TokenClass::Open { is_postfix: false }) && token.text == "(";
        let pairs = self.tokens.iter().zip(closers).enumerate().filter(|(_, (token, _))| is_group(token));
        let has_comma = |opener: usize, closer| {
            (opener + 1..=closer).any(|gap| enclosing_openers[gap] == Some(opener) && self.gaps[gap].contains_char(','))
        };
        pairs.filter_map(|(opener, (_, closer))| Some((closer?, has_comma(opener, closer?)))).collect()
    }

    /// Returns the index of the enclosing opening bracket for each gap, and the index of the matching closing bracket
    /// for each opening bracket.
    pub fn match_brackets(&self) -> (Vec<Option<usize>>, Vec<Option<usize>>) {
        let (mut open, mut enclosing_openers, mut closer) = (Vec::new(), vec![None], vec![None; self.tokens.len()]);
        for (index, token) in self.tokens.iter().enumerate() {
            if token.is_opening_bracket() {
                open.push(index);
            } else if let Some(opener) = open.pop_if(|_| token.is_closing_bracket()) {
                closer[opener] = Some(index);
            }
            enclosing_openers.push(open.last().copied());
        }
        (enclosing_openers, closer)
    }
}
