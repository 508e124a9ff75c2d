//! Derives the condition of a rule from its JSON form. The condition may hold without a match, never the reverse.

use std::rc::Rc;

use ast_grep_core::Pattern;
use ast_grep_core::matcher::PatternNode;
use ast_grep_core::meta_var::MetaVariable;
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::condition::{Condition, Literal, is_ascii_identifier};
use super::keywords::find_implied_keyword;
use super::regex::derive_regex_condition;
use crate::complexity::{GlobalUtils, RELATION_KEYS, collect_util_ids};
use crate::language::RuleLanguage;

/// After this many rule objects, the others require nothing.
const MAX_VISITED_RULES: usize = 5000;

/// The document that contains a rule: the rule's own, or that of a global utility.
#[derive(Clone, Copy)]
struct Scope<'a> {
    core: &'a Value,
    language: RuleLanguage,
    /// Unset inside a constraint, whose own metavariables are not constrained.
    applies_constraints: bool,
}

struct Deriver<'a> {
    language: RuleLanguage,
    globals: &'a GlobalUtils,
    patterns: FxHashMap<*const Value, Option<Rc<Pattern>>>,
    open_rules: Vec<*const Value>,
    visited_count: usize,
}

/// Returns the condition of the valid rule whose keys `rule`, `constraints` and `utils` are in `core`.
pub(crate) fn derive_condition(core: &Value, language: RuleLanguage, globals: &GlobalUtils) -> Condition<Literal> {
    let mut deriver =
        Deriver { language, globals, patterns: FxHashMap::default(), open_rules: Vec::new(), visited_count: 0 };
    deriver.derive_rule(&core["rule"], Scope { core, language, applies_constraints: true })
}

impl<'a> Deriver<'a> {
    fn derive_rule(&mut self, rule: &'a Value, scope: Scope<'a>) -> Condition<Literal> {
        if !rule.is_object()
            || self.visited_count > MAX_VISITED_RULES
            || self.open_rules.contains(&std::ptr::from_ref(rule))
        {
            return Condition::Always;
        }
        self.visited_count += 1;
        self.open_rules.push(rule);
        let has_exact_tokens = self.language.has_exact_keywords();
        let mut parts =
            Vec::from_iter(rule["regex"].as_str().map(|regex| derive_regex_condition(regex, has_exact_tokens)));
        if has_exact_tokens && scope.language == self.language {
            parts.extend(
                rule["kind"].as_str().and_then(find_implied_keyword).map(|it| build_token_condition(it, false)),
            );
        }
        if let Some(pattern) = self.compile_pattern(&rule["pattern"], scope.language) {
            let strictness = rule["pattern"]["strictness"].as_str().unwrap_or("smart");
            self.add_pattern_conditions(&pattern.node, strictness, scope, &mut parts);
        }
        for key in RELATION_KEYS {
            let condition = self.derive_rule(&rule[key], scope);
            parts.push(if key == "has" { condition } else { condition.widen_to_file() });
        }
        for part in rule["all"].as_array().into_iter().flatten() {
            parts.push(self.derive_rule(part, scope));
        }
        if let Some(alternatives) = rule["any"].as_array() {
            parts.push(Condition::from_any(alternatives.iter().map(|part| self.derive_rule(part, scope))));
        }
        for id in collect_util_ids(&rule["matches"]) {
            parts.push(self.derive_util(id, rule["matches"].is_object(), scope));
        }
        self.open_rules.pop();
        Condition::from_all(parts)
    }

    /// A call with arguments always refers to a global utility.
    fn derive_util(&mut self, id: &str, has_arguments: bool, scope: Scope<'a>) -> Condition<Literal> {
        let is_parameter = scope.core["arguments"].as_array().is_some_and(|names| names.iter().any(|name| name == id));
        match (scope.core["utils"].get(id), self.globals.get(id)) {
            _ if is_parameter => Condition::Always,
            (Some(util), _) if !has_arguments => self.derive_rule(util, scope),
            (_, Some(core)) => {
                let language = core["language"].as_str().and_then(RuleLanguage::from_name).unwrap_or(scope.language);
                self.derive_rule(&core["rule"], Scope { core, language, applies_constraints: true })
            }
            _ => Condition::Always,
        }
    }

    fn compile_pattern(&mut self, config: &'a Value, language: RuleLanguage) -> Option<Rc<Pattern>> {
        let code = config.as_str().or(config["context"].as_str())?;
        let compile = || match config["selector"].as_str() {
            Some(selector) => Pattern::contextual(code, selector, language),
            None => Pattern::try_new(code, language),
        };
        self.patterns.entry(config).or_insert_with(|| compile().ok().map(Rc::new)).clone()
    }

    /// The matcher never skips a named token or a named metavariable of a pattern.
    fn add_pattern_conditions(
        &mut self,
        node: &PatternNode,
        strictness: &str,
        scope: Scope<'a>,
        parts: &mut Vec<Condition<Literal>>,
    ) {
        // A utility in another language has the node kinds of another grammar.
        let compares_kinds = scope.language == self.language && strictness != "template";
        match node {
            PatternNode::Terminal { text, kind_id, is_named: true } if strictness != "signature" => {
                let grammar = ast_grep_core::tree_sitter::LanguageExt::get_ts_language(&scope.language);
                let is_identifier = grammar.node_kind_for_id(*kind_id).is_some_and(|kind| kind.ends_with("identifier"));
                parts.push(build_token_condition(
                    text,
                    compares_kinds && is_identifier && scope.language.has_exact_keywords(),
                ));
            }
            PatternNode::MetaVar { meta_var: MetaVariable::Capture(name, true) } if scope.applies_constraints => {
                let constraint = &scope.core["constraints"][name];
                let condition = self.derive_rule(constraint, Scope { applies_constraints: false, ..scope });
                let is_in_node = condition == Condition::Always || !may_bind_outside_node(scope.core, name);
                parts.push(if is_in_node { condition } else { condition.widen_to_file() });
            }
            PatternNode::Internal { children, .. } => {
                children.iter().for_each(|child| self.add_pattern_conditions(child, strictness, scope, parts));
                if compares_kinds && ["smart", "cst"].contains(&strictness) && scope.language.has_exact_keywords() {
                    parts.extend(iter_required_keywords(children).map(|text| build_token_condition(text, false)));
                }
            }
            _ => {}
        }
    }
}

fn build_token_condition(text: &str, is_identifier: bool) -> Condition<Literal> {
    let is_word = is_identifier && is_ascii_identifier(text.as_bytes());
    Condition::from_literal(Literal { text: text.into(), ignores_case: false, is_word })
}

/// Iterates over the keywords in `children` that a match must contain. The matcher skips the anonymous tokens that
/// follow `$$$`. Error recovery can insert the last token of a node without any text.
fn iter_required_keywords(children: &[PatternNode]) -> impl Iterator<Item = &str> {
    let is_ellipsis = |node: &PatternNode| {
        matches!(node, PatternNode::MetaVar { meta_var: MetaVariable::Multiple | MetaVariable::MultiCapture(_) })
    };
    let candidates = children.iter().take(children.len().saturating_sub(1)).take_while(move |node| !is_ellipsis(node));
    candidates.filter_map(|node| match node {
        PatternNode::Terminal { text, is_named: false, .. } if text.bytes().all(|it| it.is_ascii_lowercase()) => {
            Some(&text[..])
        }
        _ => None,
    })
}

/// Returns whether the metavariable `name` may be bound outside the node of a rule that binds it too. A constraint
/// applies to the last binding, whose text can differ from the others in whitespace.
fn may_bind_outside_node(core: &Value, name: &str) -> bool {
    let text = [&core["rule"], &core["utils"]].map(Value::to_string).concat();
    let has_outer_relation =
        ["\"inside\":", "\"follows\":", "\"precedes\":", "\"has\":"].iter().any(|key| text.contains(key));
    has_outer_relation && (text.matches(&format!("${name}")).count() > 1 || !core["utils"].is_null())
}
