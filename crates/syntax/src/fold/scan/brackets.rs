//! Scans brace-delimited bodies and macro arguments.

use ast_find_grammars::BodyStyle;
use ast_find_source::{Span, is_identifier_byte};

use super::{MemberList, Scanner, Scope, ScopeKind};
use crate::fold::literal::find_last_token;
use crate::fold::{Fold, items};

impl Scanner<'_> {
    pub(super) fn open_bracket(&mut self, offset: usize, closing_byte: u8) {
        let is_macro = self.lexical_rules.lifetimes_and_macros && {
            let before = self.slice_code_before(offset);
            let before_name = before[..before.len() - find_last_token(before).len()].trim_ascii_end();
            (before.ends_with(b"!")
                && find_last_token(before_name).iter().any(|&byte| is_identifier_byte(byte))
                && !matches!(find_last_token(before_name), b"if" | b"while" | b"return"))
                || before_name.ends_with(b"macro_rules!")
        };
        let foldable =
            closing_byte == b'}' && self.macro_depth == 0 && self.is_tracking_bodies() && self.is_body_start(offset);
        self.macro_depth += usize::from(is_macro);
        let has_members = foldable && !is_macro && items::is_member_list_header(&self.text[..offset]);
        self.push_scope(
            offset,
            ScopeKind::Bracket { closing_byte, is_macro },
            foldable,
            has_members.then(MemberList::default),
        );
    }

    fn is_body_start(&self, offset: usize) -> bool {
        let BodyStyle::Braced { not_after: excluded_tokens } = self.lexical_rules.bodies else { return false };
        let inside = &self.text[offset + 1..];
        if !inside.starts_with(b"\n") && !inside.starts_with(b" //") {
            return false;
        }
        let mut before = find_last_token(self.slice_code_before(offset));
        if before == b")" {
            let keyword = find_last_token(self.text[..self.last_parenthesis].trim_ascii_end());
            before = if keyword.iter().all(|&byte| is_identifier_byte(byte)) { keyword } else { before };
        }
        !excluded_tokens.iter().any(|word| word.as_bytes() == before)
    }

    pub(super) fn close_bracket(&mut self, offset: usize) -> usize {
        let byte = self.text[offset];
        let is_matching_scope = |scope: &mut Scope| match scope.kind {
            ScopeKind::Bracket { closing_byte, .. } => closing_byte == byte,
            ScopeKind::Interpolation(_) => byte == b'}',
            ScopeKind::Indented { .. } => false,
        };
        let Some(mut scope) = self.scopes.pop_if(is_matching_scope) else { return self.record_scan_error(offset) };
        match scope.kind {
            ScopeKind::Interpolation(quote) => return self.scan_string_tail(offset + 1, quote),
            ScopeKind::Bracket { is_macro: true, .. } => self.close_macro(Span::from(scope.start..offset + 1)),
            _ => {}
        }
        if byte == b')' {
            self.last_parenthesis = scope.start;
        }
        if scope.foldable && self.lexical_rules.braces_initialize && !self.options.list_all_bodies {
            let is_function = items::is_function_header(self.slice_code_before(scope.start));
            scope.foldable = !(is_function && self.text[offset + 1..].trim_ascii_start().starts_with(b";"));
        }
        self.close_scope(&scope, offset + 1);
        if scope.foldable
            && self.members_mut().is_some()
            && let Some(end) = items::find_statement_end(self.text, offset + 1, self.lexical_rules)
        {
            self.end_member(end);
        }
        offset + 1
    }

    /// Folds macro arguments that contain a call. They are parsed as code later, so parsing them as tokens is
    /// redundant.
    fn close_macro(&mut self, span: Span) {
        self.macro_depth -= 1;
        let (before, group) = (&self.text[..span.start as usize], span.slice(self.text));
        let is_outermost_invocation =
            self.macro_depth == 0 && self.error_count == 0 && before.ends_with(b"!") && group[0] != b'{';
        if is_outermost_invocation
            && !self.options.list_all_bodies
            && !self.is_folding_functions_only()
            && group[1..].contains(&b'(')
            && self.options.rejected.binary_search(&span.start).is_err()
        {
            let (open, close) = if group[0] == b'(' { ("(", ")") } else { ("[", "]") };
            self.replace_nested_folds(Fold { span, open, close });
        }
    }
}
