//! The query files of a language, compiled into rules that are indexed by node kind.
//!
//! The files are ordinary tree-sitter queries, but tree-sitter does not run them: its query compiler takes as long as
//! an entire warm search, and its cursor is quadratic on deep trees. `parser` parses the query text, and `roles` defines
//! the capture names. `crate::rule_matching` matches the rules against a tree.

mod forms;
mod marks;
mod parser;
mod roles;

use std::sync::OnceLock;

use ast_find_grammars::Language;
pub use forms::{CallForm, DefForm, ImportBase, ImportForm};
pub use marks::{Edge, Escapes, Mark, MarkSettings, StringSyntax};
use regex::bytes::Regex;
pub use roles::{CaptureName, CaptureRole, ImportBinding, KindFlag, RuleGroup, Visibility};

use crate::kinds::KindTable;

pub struct Rules {
    pub(crate) rules: Vec<Rule>,
    /// Indexes into `rules`, by node kind and then by `RuleGroup`.
    rules_by_kind: Vec<[Vec<u16>; RuleGroup::COUNT]>,
    /// Bit mask for each node kind: one bit per `KindFlag`, and one per `RuleGroup` that has rules for the kind.
    flags_by_kind: Vec<u32>,
    /// Bit mask for each node kind: one bit per `Mark` that has rules rooted at the kind.
    marks_by_kind: Vec<u64>,
}

pub struct Rule {
    /// Index in definition order. The rule with the lower rank takes precedence.
    pub rank: u16,
    pub role: CaptureRole,
    pub settings: RuleSettings,
    pub(crate) pattern: QueryPattern,
    pub(crate) predicates: Vec<Predicate>,
}

/// The values of a rule's `#set!` directives.
#[derive(Clone, Copy, Default)]
pub struct RuleSettings {
    pub binds: ImportBinding,
    pub base: ImportBase,
    pub import_form: Option<ImportForm>,
    /// The member name that refers to the module itself, such as `default`.
    pub default_export: Option<&'static str>,
    /// Names in different namespaces do not shadow each other. The empty string matches every namespace.
    pub namespace: &'static str,
    /// The import's alias is visible in the entire function, not only in its block.
    pub hoisted: bool,
    /// If the callee is also a curried call, both are merged into one call with all the arguments.
    pub curried: bool,
    /// The node is a call only if its name is unbound in the file.
    pub undeclared: bool,
    /// Adjacent definitions with the same name are clauses of one definition. For a namespace, the next declaration
    /// continues the name.
    pub clause: bool,
    /// The rule applies only outside functions. Inside a function, the name is a local variable.
    pub outside_functions: bool,
    /// The import declares aliases for name resolution but is not reported as an import.
    pub alias_only: bool,
    /// `<` and `>` around the module name are stripped as quotes.
    pub angle_quotes: bool,
    /// The definition's decorators follow its name.
    pub decorators_follow: bool,
    /// Another import may declare the same name, as an alternative.
    pub conditional: bool,
    /// Every match of the rule at a node is a call, not only the first.
    pub repeated: bool,
    /// A definition whose name is in upper case has the form `const`.
    pub upper_case_const: bool,
    /// The subject is the text of a regex, and declares the names of its groups.
    pub named_groups: bool,
    pub mark: MarkSettings,
}

pub(crate) struct QueryPattern {
    pub(crate) matcher: NodeMatcher,
    pub(crate) field_id: u16,
    /// Bit mask of the `CaptureName`s that capture the matched node.
    pub(crate) capture_mask: u32,
    pub(crate) optional: bool,
    /// No named node may occur between the node matched by the previous pattern and this pattern's node.
    pub(crate) anchored: bool,
}

pub(crate) enum NodeMatcher {
    Any,
    Node { kind: Option<u16>, children: Vec<QueryPattern>, absent_fields: Vec<u16>, anchored_end: bool },
    Alternatives(Vec<QueryPattern>),
}

pub(crate) struct Predicate {
    pub(crate) capture_name: CaptureName,
    pub(crate) negated: bool,
    pub(crate) matcher: TextMatcher,
}

pub(crate) enum TextMatcher {
    OneOf(Vec<String>),
    Regex(String, OnceLock<Regex>),
    UpperCase,
}

impl Rules {
    pub(crate) fn compile(
        language: &Language,
        ts_language: &tree_sitter::Language,
        kinds: &KindTable,
    ) -> Result<Rules, String> {
        let kind_count = kinds.kind_count();
        let mut compiled = Rules {
            rules: Vec::new(),
            rules_by_kind: vec![Default::default(); kind_count],
            flags_by_kind: vec![0; kind_count],
            marks_by_kind: vec![0; kind_count],
        };
        for kind in 0..kind_count as u16 {
            if kinds.is_named(kind) && kinds.get_name(kind).ends_with("comment") {
                compiled.flags_by_kind[kind as usize] |= KindFlag::Comment.bit();
            }
        }
        for directory in language.list_query_directories() {
            for file in ast_find_queries::FILES.iter().filter(|file| file.directory == *directory) {
                let prefix_with_path = |error| format!("{directory}/{}: {error}", file.name);
                for rule in parser::parse_rules(file.text, ts_language, kinds).map_err(prefix_with_path)? {
                    compiled.add_rule(rule).map_err(prefix_with_path)?;
                }
            }
        }
        Ok(compiled)
    }

    fn add_rule(&mut self, mut rule: Rule) -> Result<(), String> {
        rule.rank = self.rules.len() as u16;
        for kind in rule.pattern.collect_root_kinds().ok_or("the root node of a rule must specify a node kind")? {
            if let CaptureRole::Mark(mark) = rule.role {
                self.marks_by_kind[kind as usize] |= mark.bit();
            }
            if let CaptureRole::KindFlag(flag) = rule.role {
                self.flags_by_kind[kind as usize] |= flag.bit();
            } else {
                self.flags_by_kind[kind as usize] |= rule.role.group().bit();
                self.rules_by_kind[kind as usize][rule.role.group() as usize].push(rule.rank);
            }
        }
        self.rules.push(rule);
        Ok(())
    }

    /// Returns the bit mask of the `KindFlag`s of `kind` and of the `RuleGroup`s that have rules for `kind`.
    #[inline]
    pub fn get_flags(&self, kind: u16) -> u32 {
        self.flags_by_kind.get(kind as usize).copied().unwrap_or(0)
    }

    #[inline]
    pub fn has_flag(&self, kind: u16, flag: KindFlag) -> bool {
        self.get_flags(kind) & flag.bit() != 0
    }

    /// Returns whether a rule that assigns `mark` is rooted at `kind`.
    #[inline]
    pub(crate) fn has_mark_rules(&self, kind: u16, mark: Mark) -> bool {
        self.marks_by_kind.get(kind as usize).is_some_and(|marks| marks & mark.bit() != 0)
    }

    pub fn has_any_flag(&self, flag_mask: u32) -> bool {
        self.flags_by_kind.iter().any(|flags| flags & flag_mask != 0)
    }

    #[inline]
    pub(crate) fn iter_group_rules(&self, kind: u16, group: RuleGroup) -> impl Iterator<Item = &Rule> {
        let ranks = self.rules_by_kind.get(kind as usize).map_or(&[][..], |groups| &groups[group as usize]);
        ranks.iter().map(|&rank| &self.rules[rank as usize])
    }
}

impl QueryPattern {
    fn collect_root_kinds(&self) -> Option<Vec<u16>> {
        match &self.matcher {
            NodeMatcher::Any => None,
            NodeMatcher::Node { kind, .. } => Some(vec![(*kind)?]),
            NodeMatcher::Alternatives(patterns) => {
                Some(patterns.iter().map(QueryPattern::collect_root_kinds).collect::<Option<Vec<_>>>()?.concat())
            }
        }
    }
}
