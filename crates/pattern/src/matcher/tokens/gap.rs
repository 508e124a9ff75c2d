//! Matches the text between two tokens: whitespace, comments, and the parts of a literal that have no node.

use ast_find_source::Span;
use ast_find_syntax::Node;

use super::layout::Boundary;
use super::{Cursor, Target};
use crate::matcher::Matcher;

impl<'m> Matcher<'m> {
    /// Moves both offsets of `cursor` to the start of the next token. Returns false if the gaps are not equivalent.
    pub(super) fn match_gap(&mut self, target: Target<'m>, cursor: &mut Cursor<'m>) -> bool {
        let is_blank = |node: Node<'m>| {
            node.span().start >= cursor.verbatim_end && node.text(self.file).trim_ascii_start().is_empty()
        };
        while let Some(node) = cursor.next
            && (node.is_trivia() || node.span().is_empty() || is_blank(node))
        {
            cursor.next = target.find_successor(node);
        }
        let gap_end = cursor.next.map_or(target.root.span().end, |node| node.span().start).max(cursor.code_offset);
        if cursor.code_offset < cursor.verbatim_end {
            let verbatim = Span::new(cursor.code_offset, gap_end.min(cursor.verbatim_end));
            let remaining = &target.pattern[cursor.pattern_offset..];
            let code = verbatim.slice(self.file);
            // The pattern is trimmed, but a literal may end with a line break.
            let match_trimmed =
                || self.text.match_prefix(remaining, code.trim_ascii_end()).filter(|len| *len == remaining.len());
            let Some(len) = self.text.match_prefix(remaining, code).or_else(match_trimmed) else { return false };
            (cursor.code_offset, cursor.pattern_offset) = (verbatim.end, cursor.pattern_offset + len);
            if verbatim.end < cursor.verbatim_end {
                return true;
            }
        }
        let token_text =
            cursor.next.map_or(&[][..], |node| Span::new(gap_end, node.span().end.max(gap_end)).slice(self.file));
        let gap_end = gap_end + (token_text.len() - token_text.trim_ascii_start().len()) as u32;
        let code_gap = Span::new(cursor.code_offset, gap_end).slice(self.file);
        // The pattern may repeat the comments of the code.
        let mut comment_words = code_gap.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
        let comments_end = comment_words.try_fold(cursor.pattern_offset, |offset, word| {
            let offset = target.skip_whitespace(offset);
            target.pattern[offset..].starts_with(word).then_some(offset + word.len())
        });
        let pattern_gap = cursor.pattern_offset..target.skip_whitespace(comments_end.unwrap_or(cursor.pattern_offset));
        (cursor.code_offset, cursor.pattern_offset) = (gap_end, pattern_gap.end);
        let (Some(previous), Some(&after)) = (cursor.previous, target.pattern.get(pattern_gap.end)) else {
            return true;
        };
        let pattern_gap = &target.pattern[pattern_gap];
        // `$$$` may include a line break, and a separator that only the code has is followed by another gap.
        if (cursor.follows_list && pattern_gap == b" ") || matches!(token_text.first(), Some(b',' | b';')) {
            return true;
        }
        // The node that a metavariable replaces may start with the whitespace.
        if after == b'$' && token_text.first().is_some_and(u8::is_ascii_whitespace) {
            return true;
        }
        let boundary = Boundary {
            before: target.pattern[(cursor.pattern_offset - pattern_gap.len()).saturating_sub(1)],
            after,
            follows_prefix: !previous.is_named() && previous.parent().and_then(Node::first_child) == Some(previous),
            follows_parentheses: previous.first_child().is_some_and(|first| first.kind() == "("),
            pattern_gap,
            code_gap,
        };
        boundary.is_equivalent(self.tree.grammar.language.patterns.layout, &mut self.indents)
    }
}
