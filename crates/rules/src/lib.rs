//! Rule projects in ast-grep's format: the configuration, rules, suppressions, tests and baselines.
//!
//! The `ast-grep-config` and `ast-grep-core` crates decide what a `rule:` matches. This crate decides where they need
//! to look. It reads rule files, but no source file, and does not evaluate a `query:`.
#![deny(missing_docs)]

mod baseline;
mod compile;
mod complexity;
mod config;
mod document;
mod identity;
mod injection;
mod language;
mod locate;
mod matcher;
mod prefilter;
mod rule;
mod rule_files;
mod rule_match;
mod rule_set;
mod severity;
mod suppression;
mod test_files;
mod yaml;

pub use baseline::{Baseline, BaselineEntry};
pub use config::{IgnoreSource, ProjectConfig};
pub use document::RuleText;
pub use identity::Identity;
pub use language::RuleLanguage;
pub use matcher::{FileResults, ScopeAssigner};
pub use prefilter::Candidates;
pub use rule::{QueryRule, Rule, RuleKind};
pub use rule_files::{RuleFiles, RuleOrigin};
pub use rule_match::{Fix, Label, LabelStyle, RuleMatch, Variable};
pub use rule_set::RuleSet;
pub use severity::{RuleSelection, RuleSeverity};
pub use suppression::{NO_SUPPRESS_ALL_ID, Suppression, SuppressionTable, UNUSED_SUPPRESSION_ID};
pub use test_files::{RuleTest, Snapshot, SnapshotFile, SnapshotLabel, TestFiles};
