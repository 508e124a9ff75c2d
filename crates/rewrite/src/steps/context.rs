//! Read-only queries on the gaps of one match: their contents, and where the template can accommodate them.

use ast_find_source::Span;
use ast_find_syntax::Mark;
use bstr::ByteSlice;

use crate::alignment::Alignment;
use crate::indent::STYLE_LOOKAHEAD_BYTES;
use crate::original::OriginalFile;
use crate::roles::Position;
use crate::template::Snippet;
use crate::tokens::{Token, TokenClass, TokenSequence};
use crate::{Reason, Site, Value};

/// One match, with the alignment for its combination of empty lists.
pub(crate) struct MatchContext<'a, 'v> {
    pub original: &'a OriginalFile<'a>,
    pub alignment: &'a Alignment,
    pub template: &'a Snippet,
    pub site: &'v Site<'a>,
    /// The source span of each pattern token in `alignment`.
    pub spans: &'v [Span],
    /// The value of each template placeholder.
    pub values: &'v [Value<'a>],
    pub site_position: Position,
}

impl<'a> MatchContext<'a, '_> {
    /// Returns the reason, if any, that the template would change the meaning of an unnamed branch or an optional
    /// chain.
    pub fn check_semantics(&self) -> Option<Reason> {
        let Alignment { template, pattern, .. } = self.alignment;
        let count_branch_keywords = |text: &TokenSequence| {
            text.tokens.iter().filter(|token| !token.is_literal && matches!(&token.text[..], "if" | "try")).count()
        };
        if let Some(branch) = self.site.find_unnamed_branch(self.original.code)
            && !pattern.tokens.is_empty()
            && count_branch_keywords(template) != count_branch_keywords(pattern)
        {
            return Some(Reason::from_dropped_code(self.slice_code(branch)));
        }
        (1..self.spans.len()).any(|old| self.loses_guard(old)).then_some(Reason::LosesGuard)
    }

    pub fn has_empty_value(&self) -> bool {
        self.values.iter().any(|value| value.span().is_some_and(Span::is_empty))
    }

    /// Returns whether the match gap `old` contains a `?.`, `?->` or `&.` operator that would short-circuit different
    /// code after the rewrite.
    fn loses_guard(&self, old: usize) -> bool {
        let Alignment { template, pattern, pattern_to_template, source_gaps, enclosing_openers, .. } = self.alignment;
        let is_guard = |operator: &Span| {
            matches!(self.original.code[operator.start as usize..], [b'?' | b'&', b'.', ..] | [b'?', b'-', b'>', ..])
        };
        let (Some(operator), Some(gap)) = (
            self.find_unnamed_code(old).find(is_guard),
            source_gaps.iter().position(|candidate| *candidate == Some(old)),
        ) else {
            return false;
        };
        let ends_chain = |index: &usize| {
            enclosing_openers[*index] == enclosing_openers[gap]
                && (template.gaps[*index].contains_char(',') || template.tokens[*index].is_closing_bracket())
        };
        let chain = gap..(gap + 1..template.tokens.len()).find(ends_chain).unwrap_or(template.tokens.len());
        let is_misplaced = |(token, template_index): (usize, &Option<usize>)| {
            let is_placeholder = matches!(pattern.tokens[token].class, TokenClass::Placeholder(_));
            template_index.is_some_and(|template_index| {
                if token < old { is_placeholder && template_index >= gap } else { !chain.contains(&template_index) }
            })
        };
        // Ruby's `&.` short-circuits one call, not the rest of the chain.
        let count_member_accesses = |tokens: &[Token]| tokens.iter().filter(|token| token.text == ".").count();
        pattern_to_template.iter().enumerate().any(is_misplaced)
            || self.slice_code(operator) == b"&"
                && count_member_accesses(&template.tokens[chain.clone()])
                    > count_member_accesses(&pattern.tokens[old..])
    }

    pub fn compute_gap_span(&self, gap: usize) -> Span {
        let start = gap.checked_sub(1).map_or(self.site.span.start, |before| self.spans[before].end);
        Span::new(start, self.spans.get(gap).map_or(self.site.span.end, |after| after.start))
    }

    pub fn slice_code(&self, span: Span) -> &'a [u8] {
        span.slice(self.original.code)
    }

    pub fn find_unnamed_code(&self, gap: usize) -> impl Iterator<Item = Span> {
        let gap = self.compute_gap_span(gap);
        self.site.unnamed_spans().iter().copied().filter(move |code| gap.contains(*code))
    }

    pub fn find_comments(&self, gap: usize) -> &'a [Span] {
        self.original.load_comments().find_starting_in(self.compute_gap_span(gap))
    }

    pub fn has_code_or_comments(&self, gap: usize) -> bool {
        !self.compute_gap_span(gap).is_empty()
            && (self.find_unnamed_code(gap).next().is_some() || !self.find_comments(gap).is_empty())
    }

    /// Returns whether `gap` contains `separator`, a comma or a semicolon, outside comments.
    pub fn has_separator(&self, gap: usize, separator: u8) -> bool {
        let span = self.compute_gap_span(gap);
        let mut offsets = memchr::memchr_iter(separator, self.slice_code(span));
        offsets.any(|offset| self.original.load_comments().find_containing(span.start + offset as u32).is_none())
    }

    /// Splits `gap` before its last line break. Returns `None` unless only whitespace follows that line break.
    pub fn split_gap(&self, gap: usize) -> Option<(Span, Span)> {
        let span = self.compute_gap_span(gap);
        let offset = span.start + self.slice_code(span).rfind_byte(b'\n')? as u32;
        let tail = Span::new(offset, span.end);
        self.slice_code(tail).trim_ascii().is_empty().then_some((Span::new(span.start, offset), tail))
    }

    /// Returns the template token indexes at which to insert leading modifiers such as `async` and trailing clauses
    /// such as `else`.
    pub fn find_boundary_insertion_points(&self) -> Option<(usize, usize)> {
        let Alignment { template, pattern, pattern_to_template, .. } = self.alignment;
        let is_word = |class: TokenClass| class == TokenClass::Word;
        let first = match *pattern_to_template.first()? {
            Some(first) if template.tokens[..first].iter().all(|token| is_word(token.class)) => 0,
            Some(first) => first,
            None if is_word(pattern.tokens[0].class) && is_word(template.tokens.first()?.class) => 0,
            None => return None,
        };
        let is_async = self.find_unnamed_code(0).any(|code| self.slice_code(code) == b"async");
        let leading = self.alignment.find_arrow_parameters().filter(|_| is_async).unwrap_or(first);
        Some((leading, self.alignment.find_enclosing_closer(first).unwrap_or(template.tokens.len())))
    }

    /// Returns `Some` if the match is a call with a block that the pattern does not name. The inner value is the
    /// template token index after that call, or `None` if the template omits the call.
    pub fn find_block_insertion_point(&self) -> Option<Option<usize>> {
        let Alignment { template, pattern, pattern_to_template, .. } = self.alignment;
        let last = pattern.tokens.last()?;
        self.original.nodes().has_mark(self.site.span, Mark::BlockReceiver).then_some(())?;
        self.find_unnamed_code(self.spans.len()).next()?;
        let template_index = pattern_to_template[pattern.tokens.len() - 1];
        let find_index_after_closer =
            |index| self.alignment.find_enclosing_closer(index).map_or(template.tokens.len(), |closer| closer + 1);
        match last.class {
            // `f $A` accepts a trailing block in the same way as `f($A)`.
            TokenClass::Close
                if template_index.is_none()
                    && template
                        .tokens
                        .last()
                        .is_some_and(|candidate| matches!(candidate.class, TokenClass::Placeholder(_))) =>
            {
                None
            }
            TokenClass::Close | TokenClass::Placeholder(_) => Some(template_index.map(find_index_after_closer)),
            _ => None,
        }
    }

    /// Returns the comment that directly precedes the pattern placeholder `token` on its line, with trailing spaces.
    pub fn find_leading_comment(&self, token: usize) -> Option<Span> {
        let (first, gap) = (self.find_comments(token).first()?, self.compute_gap_span(token));
        let comments = Span::new(first.start, gap.end);
        let is_adjacent =
            self.slice_code(Span::new(self.find_comments(token).last()?.end, gap.end)).iter().all(|&byte| byte == b' ');
        let is_placeholder = matches!(self.alignment.pattern.tokens.get(token)?.class, TokenClass::Placeholder(_));
        let is_only_content = self.find_comments(token).len() == 1 && self.find_unnamed_code(token).next().is_none();
        (is_placeholder && is_adjacent && is_only_content && !self.slice_code(comments).contains(&b'\n'))
            .then_some(comments)
    }

    /// Returns the comments before the pattern token `token` if they start on a separate line.
    pub fn find_comment_lines_above(&self, token: usize) -> Option<Span> {
        let (gap, first) = (self.compute_gap_span(token), self.find_comments(token).first()?);
        let starts_line = self.slice_code(Span::new(gap.start, first.start)).contains(&b'\n');
        (starts_line && self.find_unnamed_code(token).next().is_none()).then_some(Span::new(first.start, gap.end))
    }

    /// Returns the comment that directly follows the pattern placeholder `token`, if more code follows on that line.
    pub fn find_trailing_comment(&self, token: usize) -> Option<Span> {
        let (gap, [comment]) = (self.compute_gap_span(token + 1), self.find_comments(token + 1)) else { return None };
        let is_adjacent = self.slice_code(Span::new(gap.start, comment.start)).trim_ascii().is_empty();
        let is_inline = token + 1 < self.spans.len() && !self.slice_code(gap).contains(&b'\n');
        (is_adjacent && is_inline && self.find_unnamed_code(token + 1).next().is_none())
            .then(|| Span::new(gap.start, comment.end))
    }

    /// Returns the line break and indentation that precede each item, if `gap` is in brackets that have one item or
    /// statement per line.
    pub fn find_item_line_break(&self, gap: usize) -> Option<Span> {
        let opener = self.alignment.template_to_pattern[self.alignment.enclosing_openers[gap]?]?;
        let (closer, item_break) = (self.alignment.pattern_closers[opener]?, self.split_gap(opener + 1)?.1);
        let inside = self.slice_code(Span::new(item_break.end, self.spans[closer].start));
        let has_item_per_line = || {
            let next_item = [b",", self.slice_code(item_break)].concat();
            self.split_gap(closer).is_some() && self.has_separator(closer, b',')
                || inside[..inside.len().min(STYLE_LOOKAHEAD_BYTES)].contains_str(next_item)
        };
        let is_block =
            self.alignment.pattern.tokens[opener].text == "{" && self.alignment.template.gaps[gap].contains_char(';');
        (closer > opener + 1 && (is_block || has_item_per_line())).then_some(item_break)
    }

    /// Returns whether the match gap `old` is emitted instead of the template gap `gap`.
    pub fn should_reuse_gap(&self, gap: usize, old: usize) -> bool {
        let Alignment { template, pattern, template_to_pattern, pattern_to_template, .. } = self.alignment;
        let (template_gap, is_between_same_tokens) = (&template.gaps[gap], self.alignment.is_between_same_tokens(gap));
        let is_same = *template_gap == pattern.gaps[old];
        if self.find_leading_comment(old).is_some()
            && template_to_pattern[gap] != Some(old)
            && self.is_used_in_template(old)
        {
            return false;
        }
        if self.has_code_or_comments(old) {
            return true;
        }
        // The space in `puts a` must not be reused before a call's opening parenthesis.
        if template.tokens[gap].class == (TokenClass::Open { is_postfix: true }) && template_to_pattern[gap].is_none() {
            return false;
        }
        if self.slice_code(self.compute_gap_span(old)).contains(&b'\n') {
            return is_same || !template_gap.contains_char('\n');
        }
        let is_appended_to = template.tokens[gap].is_closing_bracket()
            && pattern_to_template[old - 1]
                .is_some_and(|last| last + 1 < gap && template.gaps[last + 1].contains_char(','));
        let was_empty = pattern.tokens[old - 1].is_opening_bracket()
            && pattern.tokens[old].is_closing_bracket()
            && !is_between_same_tokens;
        is_same
            && !was_empty
            && !is_appended_to
            && (!template_gap.contains_char('\n') || is_between_same_tokens && !self.alignment.adds_lines)
    }

    fn is_used_in_template(&self, old: usize) -> bool {
        let name = &self.alignment.pattern.tokens[old].text;
        let mut tokens = self.alignment.template.tokens.iter();
        tokens.any(|token| matches!(token.class, TokenClass::Placeholder(_)) && token.text == *name)
    }

    pub fn is_gap_reused(&self, old: usize) -> bool {
        self.alignment
            .source_gaps
            .iter()
            .position(|heir| *heir == Some(old))
            .is_some_and(|gap| self.should_reuse_gap(gap, old))
    }
}
