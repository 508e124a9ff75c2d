//! Reports a use of a variable that markup spells differently, such as `<my-button>` for `MyButton`. It is not a `ref`,
//! so a rename would leave it unchanged.

use ast_find_query::Kind;
use ast_find_source::{Code, Diagnostic, Span};

use super::searched_file::EvalContext;

impl EvalContext<'_, '_> {
    /// Returns a warning for the first implied name that a `ref` query with a literal name could match.
    pub(super) fn find_implied_name_warning(&self) -> Option<Diagnostic> {
        let names = &self.parsed_source.layout.implied_names;
        if names.is_empty() || !self.file.compiled.plan().query.collect_kinds().contains(&Kind::Ref) {
            return None;
        }
        let text: String = names.iter().flat_map(|(_, name)| [name, " "]).collect();
        let candidates = self.language_plan().find_candidate_offsets(text.as_bytes(), &self.parsed_source.facts)?;
        let mut offset = 0;
        let (span, name) = names.iter().find(|(_, name)| {
            offset += name.len() + 1;
            candidates.has_offset_in(Span::from(offset - name.len() - 1..offset))
        })?;
        let (source, path) = (self.file.source(), self.file.document.path());
        let (line, spelling) = (source.lines().find_line(span.start), source.slice_lossy(*span));
        let message = format!("line {line}: `{spelling}` uses `{name}` under another spelling, so it is not matched");
        Some(Diagnostic::warning(Code::SyntaxError, message).with_path(path).with_span(*span))
    }
}
