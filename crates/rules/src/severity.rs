//! Severities, and the options that select rules and override their severities.

use regex::Regex;
use serde::{Deserialize, Serialize};

/// The severity of a rule, in ascending order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs)]
pub enum RuleSeverity {
    Off,
    #[default]
    Hint,
    Info,
    Warning,
    Error,
}

impl RuleSeverity {
    /// Returns the name in rule files and in the output.
    pub fn name(self) -> &'static str {
        ["off", "hint", "info", "warning", "error"][self as usize]
    }
}

impl From<&ast_grep_config::Severity> for RuleSeverity {
    fn from(severity: &ast_grep_config::Severity) -> RuleSeverity {
        match severity {
            ast_grep_config::Severity::Off => RuleSeverity::Off,
            ast_grep_config::Severity::Hint => RuleSeverity::Hint,
            ast_grep_config::Severity::Info => RuleSeverity::Info,
            ast_grep_config::Severity::Warning => RuleSeverity::Warning,
            ast_grep_config::Severity::Error => RuleSeverity::Error,
        }
    }
}

/// Selects the rules to run.
#[derive(Clone, Default)]
pub struct RuleSelection {
    /// A regex that the ID of a rule must match.
    pub filter: Option<String>,
    /// Each severity with the ID of its rule, or with `None` for all rules. An ID takes precedence, then a later entry.
    pub overrides: Vec<(RuleSeverity, Option<String>)>,
    /// Rules below this severity are turned off.
    pub min_severity: Option<RuleSeverity>,
}

impl RuleSelection {
    pub(crate) fn compile_filter(&self) -> Result<Option<Regex>, regex::Error> {
        self.filter.as_deref().map(Regex::new).transpose()
    }

    /// Returns the severity of the rule `id`, whose own is `declared`. Disregards the filter.
    pub(crate) fn resolve_severity(&self, id: &str, declared: RuleSeverity) -> RuleSeverity {
        let find_override = |target| self.overrides.iter().rfind(|(_, id)| id.as_deref() == target);
        let severity = find_override(Some(id)).or(find_override(None)).map_or(declared, |(severity, _)| *severity);
        if Some(severity) < self.min_severity { RuleSeverity::Off } else { severity }
    }

    /// Returns whether no rule is deselected.
    pub(crate) fn includes_all_rules(&self) -> bool {
        self.filter.is_none()
            && self.min_severity <= Some(RuleSeverity::Off)
            && self.overrides.iter().all(|(severity, _)| *severity != RuleSeverity::Off)
    }
}
