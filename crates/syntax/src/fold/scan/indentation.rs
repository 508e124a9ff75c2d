//! Scans indentation-delimited bodies.

use ast_find_grammars::BodyStyle;

use super::{MemberList, Scanner, Scope, ScopeKind};

impl Scanner<'_> {
    pub(super) fn start_line(&mut self, line_start: usize) {
        let BodyStyle::Indented { headers } = self.lexical_rules.bodies else { return };
        if !self.is_tracking_bodies()
            || self.scopes.last().is_some_and(|scope| !matches!(scope.kind, ScopeKind::Indented { .. }))
        {
            return;
        }
        let indent = self.text[line_start..].iter().take_while(|byte| b" \t".contains(byte)).count();
        let code = &self.text[line_start + indent..];
        if code.first().is_none_or(|byte| b"\n\x0c".contains(byte))
            || code.starts_with(self.lexical_rules.line_comment.as_bytes())
        {
            return;
        }
        self.close_indented_bodies(indent, line_start);
        if let Some((header_indent, is_class)) = self.pending_header.take().filter(|(header, _)| *header < indent) {
            let members = is_class.then_some(MemberList { indent, last_end: None });
            self.push_scope(line_start + indent, ScopeKind::Indented { header_indent }, true, members);
        }
        if headers.iter().any(|header| code.starts_with(header.as_bytes())) {
            self.pending_header = Some((indent, code.starts_with(b"class")));
        }
    }

    /// Closes each body whose header is indented by at least `indent`, the indentation of the line at `line_start`.
    pub(super) fn close_indented_bodies(&mut self, indent: usize, line_start: usize) {
        let is_dedented =
            |scope: &mut Scope| matches!(scope.kind, ScopeKind::Indented { header_indent } if indent <= header_indent);
        while let Some(scope) = self.scopes.pop_if(is_dedented) {
            let end = self.slice_code_before(line_start).len().max(scope.start);
            self.close_scope(&scope, end);
            // Keep the last member, because it determines the end offset of its class.
            let has_next_sibling =
                matches!(scope.kind, ScopeKind::Indented { header_indent } if header_indent == indent);
            if has_next_sibling && self.members_mut().is_some_and(|members| members.indent == indent) {
                self.end_member(end);
            }
        }
    }
}
