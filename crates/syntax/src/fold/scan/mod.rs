//! A single-pass lexical scanner that matches brackets and tracks indentation to propose folds.
//!
//! Ambiguous input, such as an apostrophe in JSX text, prevents folding of all enclosing bodies.

mod brackets;
mod indentation;

use ast_find_grammars::{BodyStyle, LexicalRules, Quote};
use ast_find_source::{Span, is_identifier_byte};

use super::literal::{self, StringEnd, find_last_token};
use super::{CandidateOffsets, Fold, FoldSet, contains_any_offset, items};

/// Minimum length of a folded comment or docstring. Shorter ones do not justify a source map segment.
const MIN_COMMENT_BYTES: usize = 32;
/// Scanning stops after this many errors, because each error may require rescanning a line.
const MAX_SCAN_ERRORS: usize = 256;

#[derive(Default)]
pub(crate) struct FoldOptions<'a> {
    /// If `None`, no body is folded.
    pub candidates: Option<&'a CandidateOffsets>,
    pub fold_docstrings: bool,
    /// Truncate the input at the first top-level body after the last candidate offset.
    pub may_truncate: bool,
    /// Drop members that contain no candidate offset.
    pub may_drop: bool,
    /// Sorted start offsets of folds that failed verification in an earlier parse.
    pub rejected: &'a [u32],
    /// List all bodies, nested ones too, instead of folds to apply.
    pub list_all_bodies: bool,
}

/// An unclosed bracket, string interpolation or indented body.
struct Scope {
    start: usize,
    kind: ScopeKind,
    foldable: bool,
    /// Whether a candidate offset in the scope prevents all folds inside it.
    is_indivisible: bool,
    /// `Some` for the body of a class or similar container outside any function.
    members: Option<MemberList>,
    /// The value of `Scanner::blocker_count` when the scope was opened.
    blocker_count: usize,
}

#[derive(Clone, Copy, Default)]
struct MemberList {
    indent: usize,
    /// End offset of the most recent member, and the value of `Scanner::blocker_count` at that offset.
    last_end: Option<(usize, usize)>,
}

#[derive(Clone, Copy)]
enum ScopeKind {
    Bracket { closing_byte: u8, is_macro: bool },
    Interpolation(&'static Quote),
    Indented { header_indent: usize },
}

struct Scanner<'a> {
    text: &'a [u8],
    lexical_rules: &'static LexicalRules,
    options: &'a FoldOptions<'a>,
    scopes: Vec<Scope>,
    top_level: MemberList,
    folds: Vec<Fold>,
    dropped: Vec<Span>,
    /// The offsets of `CandidateOffsets::in_code` that are not yet consumed.
    remaining_candidates: &'a [u32],
    last_candidate: Option<u32>,
    /// Number of candidate offsets and scan errors so far. Each prevents folding of the enclosing scopes.
    blocker_count: usize,
    error_count: usize,
    macro_depth: usize,
    /// Span of the most recent sequence of consecutive comments.
    last_comments: Span,
    /// Offset of the `(` that was closed most recently.
    last_parenthesis: usize,
    /// For a header line whose body has not started: its indentation, and whether it declares a class.
    pending_header: Option<(usize, bool)>,
    truncated_after: Option<u32>,
}

pub(crate) fn scan_folds(text: &[u8], lexical_rules: &'static LexicalRules, options: &FoldOptions<'_>) -> FoldSet {
    let mut scanner = Scanner {
        text,
        lexical_rules,
        options,
        scopes: Vec::new(),
        top_level: MemberList::default(),
        folds: Vec::new(),
        dropped: Vec::new(),
        remaining_candidates: options.candidates.map_or(&[], |candidates| &candidates.in_code),
        last_candidate: None,
        blocker_count: 0,
        error_count: 0,
        macro_depth: 0,
        last_comments: Span::default(),
        last_parenthesis: 0,
        pending_header: None,
        truncated_after: None,
    };
    scanner.scan_text();
    let is_balanced = scanner.error_count == 0 && scanner.scopes.is_empty();
    FoldSet { folds: scanner.folds, dropped: scanner.dropped, truncated_after: scanner.truncated_after, is_balanced }
}

impl<'a> Scanner<'a> {
    fn scan_text(&mut self) {
        let is_indented = matches!(self.lexical_rules.bodies, BodyStyle::Indented { .. });
        let mut is_stop_byte = [false; 256];
        let openers = self.lexical_rules.quotes.iter().map(|quote| quote.open).chain([self.lexical_rules.line_comment]);
        let punctuation: &[u8] = if is_indented { b"(){}[]\n\\" } else { b"(){}[]/" };
        for byte in openers.map(|opener| opener.as_bytes()[0]).chain(punctuation.iter().copied()) {
            is_stop_byte[byte as usize] = true;
        }
        let text = self.text;
        let mut offset =
            if text.starts_with(b"#!") && !text.starts_with(b"#![") { literal::find_line_end(text, 0) } else { 0 };
        if is_indented {
            self.start_line(offset);
        }
        while let Some(skipped_len) =
            text.get(offset..).and_then(|rest| rest.iter().position(|&byte| is_stop_byte[byte as usize]))
        {
            offset = self.scan_token(offset + skipped_len);
            if self.truncated_after.is_some() || self.error_count > MAX_SCAN_ERRORS {
                return;
            }
        }
        self.close_indented_bodies(0, text.len());
    }

    /// Scans the token at `offset` and returns the offset at which to resume.
    fn scan_token(&mut self, offset: usize) -> usize {
        let rest = &self.text[offset..];
        match rest[0] {
            b'(' => self.open_bracket(offset, b')'),
            b'[' => self.open_bracket(offset, b']'),
            b'{' => self.open_bracket(offset, b'}'),
            b')' | b']' | b'}' => return self.close_bracket(offset),
            b'\\' => return offset + 2,
            b'\n' => self.start_line(offset + 1),
            _ if rest.starts_with(self.lexical_rules.line_comment.as_bytes()) => {
                let (end, marker) = (
                    literal::find_line_comments_end(self.text, offset, self.lexical_rules.line_comment),
                    self.lexical_rules.line_comment,
                );
                return self.scan_comment(offset, end, marker, " ");
            }
            b'/' => return self.scan_slash(offset),
            b'\'' if self.lexical_rules.lifetimes_and_macros && !literal::is_char_literal_start(self.text, offset) => {}
            _ => return self.scan_string(offset),
        }
        offset + 1
    }

    fn record_scan_error(&mut self, offset: usize) -> usize {
        self.error_count += 1;
        self.blocker_count += 1;
        offset + 1
    }

    /// Returns the text before `offset` without trailing whitespace and comments.
    fn slice_code_before(&self, offset: usize) -> &'a [u8] {
        let before = self.text[..offset].trim_ascii_end();
        let is_comment =
            (self.last_comments.start as usize + 1..=self.last_comments.end as usize).contains(&before.len());
        if is_comment { self.text[..self.last_comments.start as usize].trim_ascii_end() } else { before }
    }

    fn consume_candidates(&mut self, end: usize, blocks_folding: bool) {
        while let Some((&candidate, remaining)) =
            self.remaining_candidates.split_first().filter(|(candidate, _)| (**candidate as usize) < end)
        {
            self.remaining_candidates = remaining;
            if blocks_folding {
                self.blocker_count += 1;
                self.last_candidate = Some(candidate);
            }
        }
    }

    fn is_foldable(&self, span: Span) -> bool {
        self.options.rejected.binary_search(&span.start).is_err()
            && !self.options.candidates.is_some_and(|candidates| contains_any_offset(span, &candidates.anywhere))
    }

    fn fold_comment_or_docstring(&mut self, span: Span, should_fold: bool, open: &'static str, close: &'static str) {
        self.consume_candidates(span.start as usize, true);
        self.consume_candidates(span.end as usize, false);
        if should_fold && span.len() >= MIN_COMMENT_BYTES && self.is_foldable(span) {
            self.folds.push(Fold { span, open, close });
        }
    }

    fn scan_comment(&mut self, start: usize, end: usize, open: &'static str, close: &'static str) -> usize {
        self.last_comments = Span::from(self.slice_code_before(start).len()..end);
        self.fold_comment_or_docstring(Span::from(start..end), !self.options.list_all_bodies, open, close);
        end
    }

    fn scan_slash(&mut self, offset: usize) -> usize {
        if let (Some(allows_nesting), Some(b'*')) = (self.lexical_rules.block_comments_nest, self.text.get(offset + 1))
        {
            let Some(end) = literal::find_block_comment_end(self.text, offset, allows_nesting) else {
                return self.record_scan_error(offset);
            };
            // Preserve a newline in the comment, because it can terminate a statement.
            let open = if self.text[offset..end].contains(&b'\n') { "/*\n" } else { "/* " };
            return self.scan_comment(offset, end, open, "*/");
        }
        let Some(regex_keywords) = self.lexical_rules.regex_after else { return offset + 1 };
        let before = find_last_token(self.slice_code_before(offset));
        let is_division = match before.last() {
            Some(&byte) if is_identifier_byte(byte) => !regex_keywords.iter().any(|word| word.as_bytes() == before),
            Some(byte) => b")]}\"'`<".contains(byte),
            None => false,
        };
        if is_division {
            offset + 1
        } else {
            literal::find_regex_end(self.text, offset).unwrap_or_else(|| self.record_scan_error(offset))
        }
    }

    fn scan_string(&mut self, offset: usize) -> usize {
        let (before, rest) = self.text.split_at(offset);
        let is_opening_quote =
            |quote: &&Quote| rest.starts_with(quote.open.as_bytes()) && before.ends_with(quote.prefix.as_bytes());
        let Some(quote) = self.lexical_rules.quotes.iter().find(is_opening_quote) else { return offset + 1 };
        let (error_count, end) = (self.error_count, self.scan_string_tail(offset + quote.open.len(), quote));
        if quote.is_plain_text && error_count == self.error_count {
            let prefix = before.iter().rev().take_while(|byte| byte.is_ascii_alphabetic());
            let line_prefix = before.iter().rev().skip(prefix.clone().count()).find(|byte| !b" \t".contains(byte));
            let is_in_brackets = self.scopes.last().is_some_and(|it| !matches!(it.kind, ScopeKind::Indented { .. }));
            // Any other string may be an annotation, whose names are references.
            let is_statement = line_prefix.is_none_or(|&byte| byte == b'\n') && !is_in_brackets;
            if prefix.clone().all(|byte| b"rRuUbB".contains(byte)) && (is_statement || self.options.fold_docstrings) {
                let should_fold = self.options.fold_docstrings;
                self.fold_comment_or_docstring(
                    Span::from(offset - prefix.count()..end),
                    should_fold,
                    quote.open,
                    quote.close,
                );
            }
        }
        end
    }

    fn scan_string_tail(&mut self, content_start: usize, quote: &'static Quote) -> usize {
        match literal::find_string_end(self.text, content_start, quote) {
            StringEnd::Closed(end) => end,
            StringEnd::Interpolation(code_start) => {
                self.push_scope(code_start, ScopeKind::Interpolation(quote), false, None);
                code_start
            }
            StringEnd::Unknown => {
                if quote.multiline {
                    self.error_count += MAX_SCAN_ERRORS;
                }
                self.record_scan_error(content_start - 1)
            }
        }
    }

    fn push_scope(&mut self, start: usize, kind: ScopeKind, foldable: bool, members: Option<MemberList>) {
        self.consume_candidates(start, true);
        let may_be_function = foldable && self.is_folding_functions_only() && members.is_none();
        let foldable = foldable
            && (!self.is_folding_functions_only() || (may_be_function && self.is_likely_function(start, kind)));
        // A nested body with an unrecognized header is usually a method, and a top-level one a class.
        let is_indivisible = may_be_function && (foldable || !self.scopes.is_empty());
        let members = if self.members_mut().is_some() { members } else { None };
        self.scopes.push(Scope { start, kind, foldable, is_indivisible, members, blocker_count: self.blocker_count });
        if self.options.may_truncate
            && foldable
            && self.scopes.len() == 1
            && !matches!(kind, ScopeKind::Indented { header_indent: 1.. })
        {
            self.try_truncate_file(start, kind);
        }
    }

    /// Folds from `start` to the end of the file if `start` opens the first top-level body after the last candidate.
    fn try_truncate_file(&mut self, start: usize, kind: ScopeKind) {
        let Some(candidates) = self.options.candidates else { return };
        let span = Span::from(start..self.text.trim_ascii_end().len());
        if self.remaining_candidates.is_empty() && self.error_count == 0 && span.len() > 2 && self.is_foldable(span) {
            self.folds.push(create_body_fold(kind, span));
            self.truncated_after = Some(self.last_candidate.max(candidates.anywhere.last().copied()).unwrap_or(0));
        }
    }

    fn close_scope(&mut self, scope: &Scope, end: usize) {
        if scope.is_indivisible {
            self.consume_candidates(end, true);
            if self.last_candidate.is_some_and(|offset| offset as usize >= scope.start) {
                self.folds.truncate(self.folds.partition_point(|nested| (nested.span.start as usize) < scope.start));
            }
        }
        if !scope.foldable {
            return;
        }
        self.consume_candidates(end, true);
        let span = Span::from(scope.start..end);
        if self.options.list_all_bodies {
            self.folds.push(create_body_fold(scope.kind, span));
        } else if self.blocker_count == scope.blocker_count && span.len() > 2 && self.is_foldable(span) {
            self.replace_nested_folds(create_body_fold(scope.kind, span));
        }
    }

    /// Replaces the folds nested in `fold` with `fold`, and returns the replaced folds.
    fn replace_nested_folds(&mut self, fold: Fold) -> Vec<Fold> {
        let [first, end_index] = [fold.span.start, fold.span.end]
            .map(|offset| self.folds.partition_point(|earlier| earlier.span.start < offset));
        self.folds.splice(first..end_index, [fold]).collect()
    }

    /// Returns the member list of the innermost scope, or `None` if its members cannot be dropped.
    fn members_mut(&mut self) -> Option<&mut MemberList> {
        if !self.options.may_drop {
            return None;
        }
        self.scopes.last_mut().map_or(Some(&mut self.top_level), |scope| scope.members.as_mut())
    }

    /// Drops the text from the end of the previous member to `end`, unless it contains a candidate offset.
    fn end_member(&mut self, end: usize) {
        self.consume_candidates(end, true);
        let blocker_count = self.blocker_count;
        let Some((start, previous_blocker_count)) =
            self.members_mut().and_then(|members| members.last_end.replace((end, blocker_count)))
        else {
            return;
        };
        let span = Span::from(start..end);
        if blocker_count == previous_blocker_count && self.is_foldable(span) {
            let mut code_start = span.start;
            for inner in self.replace_nested_folds(Fold { span, open: "", close: "" }) {
                self.dropped.push(Span::new(std::mem::replace(&mut code_start, inner.span.end), inner.span.start));
            }
            self.dropped.push(Span::new(code_start, span.end));
        }
    }

    fn is_folding_functions_only(&self) -> bool {
        self.options.candidates.is_some_and(|candidates| candidates.folds_functions_only)
    }

    /// Returns false for a macro or an assigned value. A false positive causes a reparse.
    fn is_likely_function(&self, start: usize, kind: ScopeKind) -> bool {
        match kind {
            ScopeKind::Indented { .. } => true,
            ScopeKind::Bracket { is_macro: false, .. } => items::is_function_header(self.slice_code_before(start)),
            _ => false,
        }
    }

    fn is_tracking_bodies(&self) -> bool {
        self.options.candidates.is_some() || self.options.list_all_bodies
    }
}

fn create_body_fold(kind: ScopeKind, span: Span) -> Fold {
    let (open, close) = if matches!(kind, ScopeKind::Indented { .. }) { ("(", ")") } else { ("{", "}") };
    Fold { span, open, close }
}
