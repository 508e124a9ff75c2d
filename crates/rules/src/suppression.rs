//! `ast-grep-ignore` and `ast-find-ignore` comments, with the meaning that they have in ast-grep.

use ast_find_source::Span;
use memchr::memmem;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::document::RuleNode;
use crate::language::RuleLanguage;
use crate::prefilter::MARKERS;
use crate::rule::Rule;
use crate::rule_match::{Fix, Label, LabelStyle, RuleMatch};
use crate::severity::RuleSeverity;

/// The ID of the built-in rule that reports a comment that suppresses nothing.
pub const UNUSED_SUPPRESSION_ID: &str = "unused-suppression";
/// The ID of the built-in rule that reports a comment that names no rule.
pub const NO_SUPPRESS_ALL_ID: &str = "no-suppress-all";

/// A suppression comment.
#[derive(Clone, Serialize, Deserialize)]
pub struct Suppression {
    /// The language of the comment.
    pub language: RuleLanguage,
    unit: u32,
    span: Span,
    marker_index: usize,
    /// The line, from 1, on which a suppressed match starts. `None` is the whole file.
    line: Option<u32>,
    /// `None` is all rules.
    rule_ids: Option<Vec<String>>,
}

/// The suppressions of one file, and whether each has been used.
pub struct SuppressionTable<'a> {
    suppressions: &'a [Suppression],
    /// The comment in effect for each target line, by unit. A later comment replaces an earlier one.
    indexes_by_line: FxHashMap<Option<u32>, Vec<usize>>,
    is_used: Vec<bool>,
}

pub(crate) fn build_suppression_rules(reports_unused: bool) -> [Rule; 2] {
    [
        Rule {
            id: UNUSED_SUPPRESSION_ID.to_owned(),
            severity: if reports_unused { RuleSeverity::Hint } else { RuleSeverity::Off },
            message: format!("Unused '{}' directive.", MARKERS[0]),
            ..Rule::default()
        },
        Rule {
            id: NO_SUPPRESS_ALL_ID.to_owned(),
            severity: RuleSeverity::Off,
            message: format!("{} must specify rule IDs.", MARKERS[0]),
            note: Some(format!("Use '{}: rule-id' to suppress specific rules.", MARKERS[0])),
            ..Rule::default()
        },
    ]
}

impl Suppression {
    /// Returns whether `text` may contain a suppression comment.
    pub fn has_marker(text: &[u8]) -> bool {
        MARKERS.iter().any(|marker| memmem::find(text, marker.as_bytes()).is_some())
    }

    /// Returns `None` unless `node` is a comment whose first word is a marker.
    pub(crate) fn from_node(node: &RuleNode<'_>, unit: u32) -> Option<Suppression> {
        if !node.kind().contains("comment") {
            return None;
        }
        let text = node.text();
        let directive = text.trim_start_matches(|c: char| !c.is_alphabetic()).trim_end();
        let marker_index = MARKERS.iter().position(|marker| directive.starts_with(marker))?;
        // Text after the space that ends an ID is a reason, or the end of the comment.
        let parse_id = |item: &str| item.trim_start().split(' ').next().unwrap_or_default().to_owned();
        let rule_ids = directive.split_once(':').map(|(_, list)| list.split(',').map(parse_id).collect());
        let row = node.start_pos().line();
        let target_row = match node.prev().filter(|previous| previous.end_pos().line() == row) {
            Some(code) => Some(code.start_pos().line()),
            None if row == 0 && node.next().is_none_or(|next| next.start_pos().line() > 1) => None,
            None => Some(row + 1),
        };
        let line = target_row.map(|row| row as u32 + 1);
        Some(Suppression { language: *node.lang(), unit, span: node.range().into(), marker_index, line, rule_ids })
    }

    /// Returns the finding of the built-in `rule` at this comment.
    pub fn build_match(&self, rule: &Rule) -> RuleMatch {
        RuleMatch {
            unit: self.unit,
            span: self.span,
            message: rule.message.replace(MARKERS[0], MARKERS[self.marker_index]),
            labels: vec![Label { span: self.span, style: LabelStyle::Primary, message: None }],
            fix: (rule.id == UNUSED_SUPPRESSION_ID).then(|| Fix { span: self.span, text: String::new() }),
            ..RuleMatch::default()
        }
    }

    fn disables_unit(&self) -> bool {
        self.line.is_none() && self.rule_ids.is_none()
    }
}

impl<'a> SuppressionTable<'a> {
    /// `suppressions` must be in source order within each unit.
    pub fn new(suppressions: &'a [Suppression]) -> SuppressionTable<'a> {
        let mut table = SuppressionTable {
            suppressions,
            indexes_by_line: FxHashMap::default(),
            is_used: vec![false; suppressions.len()],
        };
        for (index, suppression) in suppressions.iter().enumerate() {
            if !table.is_unit_disabled(suppression.unit) {
                let indexes = table.indexes_by_line.entry(suppression.line).or_default();
                indexes.retain(|&earlier| suppressions[earlier].unit != suppression.unit);
                indexes.push(index);
            }
        }
        table
    }

    fn is_unit_disabled(&self, unit: u32) -> bool {
        let mut file_comments = self.indexes_by_line.get(&None).into_iter().flatten().map(|&it| &self.suppressions[it]);
        file_comments.any(|suppression| suppression.unit == unit && suppression.disables_unit())
    }

    /// Returns whether a comment in `unit`, or in any unit, suppresses a match of `rule_id` that starts on `line`.
    /// Marks that comment as used.
    pub fn suppress_match(&mut self, rule_id: &str, unit: Option<u32>, line: u32) -> bool {
        let mut indexes = [None, Some(line)].into_iter().filter_map(|line| self.indexes_by_line.get(&line)).flatten();
        let index = indexes.find(|&&index| {
            let suppression = &self.suppressions[index];
            unit.is_none_or(|unit| unit == suppression.unit)
                && suppression.rule_ids.as_ref().is_none_or(|ids| ids.iter().any(|id| id == rule_id))
        });
        index.inspect(|&&index| self.is_used[index] = true).is_some()
    }

    /// Returns the comments that the built-in rule `rule_id` reports. Must follow all calls of `suppress_match`.
    pub fn collect_violations(&self, rule_id: &str) -> Vec<&'a Suppression> {
        if rule_id == NO_SUPPRESS_ALL_ID {
            let in_effect = self.indexes_by_line.values().flatten().map(|&index| &self.suppressions[index]);
            return in_effect.filter(|suppression| suppression.rule_ids.is_none()).collect();
        }
        let unused = self.suppressions.iter().zip(&self.is_used).filter(|(_, is_used)| !**is_used);
        unused.map(|(suppression, _)| suppression).filter(|it| !self.is_unit_disabled(it.unit)).collect()
    }
}
