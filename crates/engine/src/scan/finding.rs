//! The findings in one file.

use ast_find_grammars::Language;
use ast_find_project::Document;
use ast_find_query::Kind;
use ast_find_rules::{Identity, Rule, RuleMatch};
use ast_find_source::Span;
use rustc_hash::FxHashMap;
use serde_json::Value;

/// A match of a rule that no comment suppresses.
pub struct Finding<'s> {
    /// The rule.
    pub rule: &'s Rule,
    /// The span, the message, the metavariables and the fix. A match of a `query:` has no fix.
    pub matched: RuleMatch,
    /// The language of the matched code.
    pub language: &'static Language,
    /// [`Kind::Node`] unless the rule is a `query:`.
    pub kind: Kind,
    /// The captures of a `query:`, as in a search.
    pub captures: Vec<(String, Value)>,
    pub(super) chunk_id: Option<[u8; 16]>,
}

/// The findings in one file, in source order.
pub struct FileFindings<'s> {
    /// The file.
    pub document: Document,
    /// The findings to report.
    pub findings: Vec<Finding<'s>>,
    /// Each finding's identity, and the number of earlier findings with its rule and key.
    pub(super) identities: Vec<(Identity, u32)>,
}

impl<'s> Finding<'s> {
    pub(super) fn new(rule: &'s Rule, matched: RuleMatch, language: &'static Language) -> Finding<'s> {
        Finding { rule, matched, language, kind: Kind::Node, captures: Vec::new(), chunk_id: None }
    }
}

impl<'s> FileFindings<'s> {
    pub(super) fn new(document: Document, mut findings: Vec<Finding<'s>>) -> FileFindings<'s> {
        findings
            .sort_by_key(|finding| (finding.matched.span, finding.matched.depth, &finding.rule.id, finding.rule.hash));
        let mut counts = FxHashMap::default();
        let identify = |finding: &Finding<'s>| {
            let identity = Identity::new(document.source().text(), finding.matched.span);
            let count = counts.entry((&finding.rule.id, identity.key())).or_insert(0);
            (identity, std::mem::replace(count, *count + 1))
        };
        let identities = findings.iter().map(identify).collect();
        FileFindings { document, findings, identities }
    }

    /// Removes each finding whose element of `is_removed` is set. The others keep their fingerprints.
    pub(super) fn remove_findings(&mut self, is_removed: &[bool]) {
        let (mut flags, mut identity_flags) = (is_removed.iter(), is_removed.iter());
        self.findings.retain(|_| flags.next() == Some(&false));
        self.identities.retain(|_| identity_flags.next() == Some(&false));
    }

    /// Returns an ID of the finding at `index` that is unique in the file, and that does not depend on its path, on the
    /// formatting or on edits behind the head of a long match.
    pub fn compute_fingerprint(&self, index: usize) -> [u8; 16] {
        let (identity, ordinal) = &self.identities[index];
        identity.compute_fingerprint(&self.findings[index].rule.id, *ordinal)
    }

    /// Returns an ID of the finding at `index` that includes its path. For a `query:`, it is that of a search.
    pub fn compute_chunk_id(&self, index: usize) -> [u8; 16] {
        self.findings[index].chunk_id.unwrap_or_else(|| {
            let (path, duplicate_index) = (self.document.project_path(), self.document.duplicate_index().to_le_bytes());
            blake3::hash(&[path, &duplicate_index, &self.compute_fingerprint(index)].concat()).as_bytes().as_chunks().0
                [0]
        })
    }

    /// Like [`crate::Match::compute_excerpt`], for the text at `span`.
    pub fn compute_excerpt(&self, span: Span, context_lines: u32, max_bytes: u32) -> (Span, bool) {
        let lines = [span.start, span.end].map(|offset| self.document.source().lines().find_line(offset));
        crate::excerpt::compute_excerpt(&self.document, span.start, lines, context_lines, max_bytes)
    }
}
