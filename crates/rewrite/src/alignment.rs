//! Aligns a template with its pattern, so that a match's formatting can be preserved where the two agree. The alignment
//! is independent of any particular match.

use crate::tokens::{Token, TokenClass, TokenSequence};

/// The correspondence between the tokens and gaps of a pattern and a template. Gap `n` precedes token `n`.
pub(crate) struct Alignment {
    pub pattern: TokenSequence,
    pub template: TokenSequence,
    /// For each template token, the index of the corresponding pattern token.
    pub template_to_pattern: Vec<Option<usize>>,
    /// For each pattern token, the index of the corresponding template token.
    pub pattern_to_template: Vec<Option<usize>>,
    /// For each template gap, the index of the corresponding pattern gap.
    pub source_gaps: Vec<Option<usize>>,
    /// For each template gap, the token index of the innermost enclosing opening bracket.
    pub enclosing_openers: Vec<Option<usize>>,
    pub pattern_enclosing_openers: Vec<Option<usize>>,
    /// For each opening bracket of the pattern, the token index of its closing bracket.
    pub pattern_closers: Vec<Option<usize>>,
    /// Whether the template contains line breaks that the pattern does not.
    pub adds_lines: bool,
    /// Whether the match's quotes can be preserved because the template adds nothing that depends on the quote style.
    pub preserves_quotes: bool,
}

/// The criterion by which a template gap corresponds to a pattern gap.
#[derive(Clone, Copy, PartialEq)]
enum GapRelation {
    BetweenSameTokens,
    BeforeCloser,
    AfterOpener,
    BeforeSameToken,
    AfterSameToken,
    SameSeparator,
}

impl GapRelation {
    /// All relations, in descending priority.
    const ALL: [GapRelation; 6] = [
        GapRelation::BetweenSameTokens,
        GapRelation::BeforeCloser,
        GapRelation::AfterOpener,
        GapRelation::BeforeSameToken,
        GapRelation::AfterSameToken,
        GapRelation::SameSeparator,
    ];
}

impl Alignment {
    pub fn new(pattern: TokenSequence, template: TokenSequence, quote_sensitive_chars: &[char]) -> Alignment {
        let ((enclosing_openers, closers), (pattern_enclosing_openers, pattern_closers)) =
            (template.match_brackets(), pattern.match_brackets());
        let mut alignment = Alignment {
            template_to_pattern: vec![None; template.tokens.len()],
            pattern_to_template: vec![None; pattern.tokens.len()],
            source_gaps: vec![None; template.gaps.len()],
            adds_lines: false,
            preserves_quotes: false,
            pattern,
            template,
            enclosing_openers,
            pattern_enclosing_openers,
            pattern_closers,
        };
        alignment.align_tokens();
        alignment.align_brackets(&closers);
        alignment.align_gaps();
        let Alignment { template, pattern, template_to_pattern, .. } = &alignment;
        let repeats_pattern_gap = |gap| {
            alignment.is_between_same_tokens(gap)
                && alignment.source_gaps[gap].map(|old| &pattern.gaps[old]) == Some(&template.gaps[gap])
        };
        let adds_lines =
            (1..template.tokens.len()).any(|gap| template.gaps[gap].contains_char('\n') && !repeats_pattern_gap(gap));
        let preserves_quotes = template.tokens.iter().zip(template_to_pattern).all(|(token, old)| {
            let is_quoted = token.is_literal && !token.is_comment;
            let depends_on_quotes = (token.is_literal && matches!(token.class, TokenClass::Placeholder(_)))
                || (is_quoted && token.text.contains(quote_sensitive_chars))
                || (token.is_interpolated && !quote_sensitive_chars.is_empty());
            old.is_some() || !(token.is_quote() || depends_on_quotes)
        });
        Alignment { adds_lines, preserves_quotes, ..alignment }
    }

    /// Returns whether the template gap `gap` lies between two tokens that are also adjacent in the pattern.
    pub fn is_between_same_tokens(&self, gap: usize) -> bool {
        let (before, after) = (self.template_to_pattern.get(gap.wrapping_sub(1)), self.template_to_pattern.get(gap));
        matches!((before, after), (Some(Some(before)), Some(Some(after))) if before + 1 == *after)
    }

    /// Returns whether the template token at index `token` is the first on its line.
    pub fn is_first_on_line(&self, token: usize) -> bool {
        token == 0 || self.template.gaps[token].contains_char('\n')
    }

    /// Returns the index of the parameter list's opening parenthesis if the template converts the pattern's `function`
    /// or `x =>` to `(x) =>`.
    pub fn find_arrow_parameters(&self) -> Option<usize> {
        let first = self.pattern.tokens.first()?;
        (first.text == "function" && self.pattern_to_template[0].is_none()
            || matches!(first.class, TokenClass::Placeholder(_)))
        .then_some(())?;
        let is_arrow = |window: &[Token]| window.iter().map(|token| &token.text[..]).eq([")", "=", ">"]);
        self.enclosing_openers[self.template.tokens.windows(3).position(is_arrow)?]
    }

    /// Returns the index of the closing bracket that encloses the template gap `gap`.
    pub fn find_enclosing_closer(&self, gap: usize) -> Option<usize> {
        let tokens = &self.template.tokens;
        (gap..tokens.len()).find(|&index| {
            tokens[index].is_closing_bracket() && self.enclosing_openers[index] == self.enclosing_openers[gap]
        })
    }

    /// Returns whether the template gap `gap` and the pattern gap `old` are in corresponding brackets, or both at the
    /// top level.
    pub fn are_in_same_brackets(&self, gap: usize, old: usize) -> bool {
        match self.enclosing_openers[gap] {
            Some(opener) => {
                self.template_to_pattern[opener].is_some()
                    && self.template_to_pattern[opener] == self.pattern_enclosing_openers[old]
            }
            None => self.pattern_enclosing_openers[old].is_none(),
        }
    }

    fn link_tokens(&mut self, new: usize, old: usize) {
        (self.template_to_pattern[new], self.pattern_to_template[old]) = (Some(old), Some(new));
    }

    /// Aligns all tokens except brackets by weighted longest common subsequence. A placeholder has weight 2.
    fn align_tokens(&mut self) {
        let (new, old) = (&self.template.tokens, &self.pattern.tokens);
        let weight = |a: &Token, b: &Token| match (a.class, b.class) {
            _ if a.text != b.text || a.is_comment => 0,
            (TokenClass::Placeholder(_), TokenClass::Placeholder(_)) => 2,
            (TokenClass::Word, TokenClass::Word) | (TokenClass::Punctuation, TokenClass::Punctuation) => {
                u16::from(a.is_literal == b.is_literal)
            }
            _ => 0,
        };
        let mut scores = vec![vec![0u16; old.len() + 1]; new.len() + 1];
        for (a, b) in (0..new.len()).rev().flat_map(|a| (0..old.len()).rev().map(move |b| (a, b))) {
            scores[a][b] =
                (scores[a + 1][b + 1] + weight(&new[a], &old[b])).max(scores[a + 1][b]).max(scores[a][b + 1]);
        }
        let (mut a, mut b) = (0, 0);
        while a < new.len() && b < old.len() {
            let gain = weight(&new[a], &old[b]);
            if gain > 0 && scores[a][b] == scores[a + 1][b + 1] + gain {
                (self.template_to_pattern[a], self.pattern_to_template[b]) = (Some(b), Some(a));
                (a, b) = (a + 1, b + 1);
            } else if scores[a][b] == scores[a + 1][b] {
                a += 1;
            } else {
                b += 1;
            }
        }
    }

    /// Aligns each bracket pair by its preceding token, or else by its contents, or else with the first unpaired one.
    fn align_brackets(&mut self, closers: &[Option<usize>]) {
        for old in 0..self.pattern.tokens.len() {
            let Some(old_closer) = self.pattern_closers[old] else { continue };
            let is_unpaired = |new: &usize| {
                let (a, b) = (self.template.tokens.get(*new), &self.pattern.tokens[old]);
                a.is_some_and(|a| a.class == b.class && a.text == b.text)
                    && self.template_to_pattern[*new].is_none()
                    && closers[*new].is_some()
            };
            let by_preceding_token =
                old.checked_sub(1).and_then(|before| self.pattern_to_template[before]).map(|before| before + 1);
            let enclosed_tokens =
                (old + 1..old_closer).filter(|&item| self.pattern_enclosing_openers[item] == Some(old));
            let content_openers: Vec<_> = enclosed_tokens
                .filter_map(|item| self.pattern_to_template[item])
                .map(|new| self.enclosing_openers[new])
                .collect();
            let in_same_brackets = (0..self.template.tokens.len()).filter(|&new| self.are_in_same_brackets(new, old));
            let by_content =
                content_openers.iter().flatten().copied().filter(|&new| self.are_in_same_brackets(new, old));
            let by_content = by_content.chain(content_openers.iter().flatten().copied());
            let is_moved_out = |new: &usize| !content_openers.is_empty() && closers[*new] == Some(new + 1);
            let candidates = by_preceding_token.into_iter().chain(by_content).chain(in_same_brackets);
            let mut candidates = candidates.filter(|new| *new < closers.len() && !is_moved_out(new));
            if let Some((new, closer)) = candidates.find(is_unpaired).and_then(|new| Some((new, closers[new]?))) {
                self.link_tokens(new, old);
                self.link_tokens(closer, old_closer);
            }
        }
    }

    /// Aligns gaps in `GapRelation` priority order. Each pattern gap is assigned at most once.
    fn align_gaps(&mut self) {
        let (new, old) = (&self.template.tokens, &self.pattern.tokens);
        let is_inner = |gap: &usize| (1..old.len()).contains(gap);
        let before_same = |gap: usize| self.template_to_pattern[gap].filter(is_inner);
        let after_same = |gap: usize| self.template_to_pattern[gap - 1].map(|token| token + 1).filter(is_inner);
        let is_non_empty = |gap: usize| !(new[gap - 1].is_opening_bracket() && new[gap].is_closing_bracket());
        // Spacing around an operator may be invalid around a keyword, so the token categories must agree.
        let is_same_category =
            |a: &Token, b: &Token| (a.class == TokenClass::Punctuation) == (b.class == TokenClass::Punctuation);
        let is_interchangeable = |gap: usize, pattern_gap: &usize| {
            !old[pattern_gap - 1].is_opening_bracket()
                && !old[*pattern_gap].is_closing_bracket()
                && is_same_category(&new[gap - 1], &old[pattern_gap - 1])
                && is_same_category(&new[gap], &old[*pattern_gap])
        };
        let (mut source_gaps, mut assigned) = (vec![None; new.len() + 1], vec![false; old.len() + 1]);
        for relation in GapRelation::ALL {
            for gap in (1..new.len()).filter(|&gap| !self.template.gaps[gap].is_literal) {
                let is_compatible = |pattern_gap: &usize| {
                    let same_separators =
                        self.template.gaps[gap].iter_separators().eq(self.pattern.gaps[*pattern_gap].iter_separators());
                    !assigned[*pattern_gap]
                        && !self.pattern.gaps[*pattern_gap].is_literal
                        && same_separators
                        && (relation == GapRelation::BetweenSameTokens || self.are_in_same_brackets(gap, *pattern_gap))
                };
                let candidate = match relation {
                    _ if source_gaps[gap].is_some() => None,
                    GapRelation::BetweenSameTokens => before_same(gap).filter(|_| self.is_between_same_tokens(gap)),
                    GapRelation::BeforeCloser => {
                        before_same(gap).filter(|_| new[gap].is_closing_bracket() && is_non_empty(gap))
                    }
                    GapRelation::AfterOpener => {
                        after_same(gap).filter(|_| new[gap - 1].is_opening_bracket() && is_non_empty(gap))
                    }
                    GapRelation::BeforeSameToken => before_same(gap).filter(|pattern_gap| {
                        is_interchangeable(gap, pattern_gap) && !self.template.gaps[gap].contains_char(',')
                    }),
                    GapRelation::AfterSameToken => {
                        after_same(gap).filter(|pattern_gap| is_interchangeable(gap, pattern_gap))
                    }
                    GapRelation::SameSeparator => (1..old.len())
                        .filter(|pattern_gap| {
                            self.template.gaps[gap].iter_separators().next().is_some()
                                && !old[*pattern_gap].is_closing_bracket()
                        })
                        .find(is_compatible),
                };
                if let Some(pattern_gap) = candidate.filter(is_compatible) {
                    (source_gaps[gap], assigned[pattern_gap]) = (Some(pattern_gap), true);
                }
            }
        }
        self.source_gaps = source_gaps;
    }
}
