//! What a scan must know about a rule before the rule is compiled. The cache stores it.

use std::path::Path;
use std::sync::OnceLock;

use globset::{Glob, GlobBuilder, GlobSet};
use serde::{Deserialize, Serialize};

use crate::language::RuleLanguage;
use crate::prefilter::{Condition, Literal};
use crate::severity::RuleSeverity;

/// A validated rule.
#[derive(Default, Serialize, Deserialize)]
pub struct Rule {
    /// The ID, which defaults to the name of the rule's file.
    pub id: String,
    /// The severity, after any override.
    pub severity: RuleSeverity,
    /// The message, in which metavariables are not yet replaced.
    pub message: String,
    /// The explanation.
    pub note: Option<String>,
    /// The address of the rule's documentation.
    pub url: Option<String>,
    /// The `metadata`, as JSON.
    pub metadata: Option<String>,
    /// What the rule matches.
    pub kind: RuleKind,
    /// Identifies the definition of the rule and of the utilities that it can use.
    pub hash: u64,
    pub(crate) files: Option<PathGlobs>,
    pub(crate) ignores: Option<PathGlobs>,
    pub(crate) condition: Condition<Literal>,
}

/// What a [`Rule`] matches.
#[derive(Default, Serialize, Deserialize)]
pub enum RuleKind {
    /// The suppression comments that the ID describes.
    #[default]
    BuiltIn,
    /// The nodes that its `rule:` matches. An active rule's language is supported.
    Syntax(RuleLanguage),
    /// The matches of its `query:`.
    Query(QueryRule),
}

/// The keys of a rule with `query:`.
#[derive(Serialize, Deserialize)]
pub struct QueryRule {
    /// The text of the query, which is valid.
    pub query: String,
    /// The names of the languages, separated by commas.
    pub language: Option<String>,
    /// The rewrite template.
    pub fix: Option<String>,
    /// The import statements that the fix requires.
    pub imports: Vec<String>,
}

/// An element of `files` or `ignores`.
#[derive(Deserialize)]
#[serde(untagged)]
pub(crate) enum GlobConfig {
    Text(String),
    #[serde(rename_all = "camelCase")]
    Object {
        glob: String,
        #[serde(default)]
        case_insensitive: bool,
    },
}

#[derive(Serialize, Deserialize)]
pub(crate) struct PathGlobs {
    /// Each glob, and whether it ignores letter case.
    globs: Vec<(String, bool)>,
    #[serde(skip)]
    compiled: OnceLock<GlobSet>,
}

impl PathGlobs {
    pub fn new(configs: Vec<GlobConfig>) -> Result<PathGlobs, globset::Error> {
        let globs = configs.into_iter().map(|config| match config {
            GlobConfig::Text(glob) => (glob, false),
            GlobConfig::Object { glob, case_insensitive } => (glob, case_insensitive),
        });
        let globs = PathGlobs { globs: globs.collect(), compiled: OnceLock::new() };
        globs.parse_globs().map(|_| globs)
    }

    fn parse_globs(&self) -> Result<Vec<Glob>, globset::Error> {
        let globs = self.globs.iter();
        globs.map(|(glob, ignores_case)| GlobBuilder::new(glob).case_insensitive(*ignores_case).build()).collect()
    }

    fn is_match(&self, path: &Path) -> bool {
        let compile = || self.parse_globs().and_then(GlobSet::new).expect("`new` has parsed the globs");
        self.compiled.get_or_init(compile).is_match(path)
    }
}

impl Rule {
    /// Returns whether `files` and `ignores` select `path`, which is relative to the project.
    pub fn applies_to(&self, path: &Path) -> bool {
        self.files.as_ref().is_none_or(|globs| globs.is_match(path))
            && !self.ignores.as_ref().is_some_and(|globs| globs.is_match(path))
    }

    /// Returns whether the rule runs.
    pub fn is_active(&self) -> bool {
        self.severity != RuleSeverity::Off
    }

    pub(crate) fn find_syntax_language(&self) -> Option<RuleLanguage> {
        if let RuleKind::Syntax(language) = self.kind { Some(language) } else { None }
    }
}
