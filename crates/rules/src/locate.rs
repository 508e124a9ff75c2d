//! Finds the line that causes an error in a rule. ast-grep's errors have no position.

use std::fmt;

use ast_find_source::Diagnostic;
use ast_grep_config::{DeserializeEnv, GlobalRules, SerializableRule};
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};
use serde_saphyr::Spanned;

use crate::language::RuleLanguage;
use crate::yaml::YamlDocument;

/// The keys whose values are rules or contain rules.
const CONTAINER_KEYS: [&str; 16] = [
    "rule",
    "utils",
    "constraints",
    "rewriters",
    "all",
    "any",
    "not",
    "has",
    "inside",
    "follows",
    "precedes",
    "stopBy",
    "nthChild",
    "ofRule",
    "expandStart",
    "expandEnd",
];

/// A YAML value with the line of each key.
pub(crate) enum YamlNode {
    Scalar(Value),
    List(Vec<YamlNode>),
    Map(Vec<YamlEntry>),
}

pub(crate) struct YamlEntry {
    pub key: String,
    pub line: u32,
    pub value: YamlNode,
}

impl YamlNode {
    pub fn find_entry(&self, key: &str) -> Option<&YamlEntry> {
        self.entries().iter().find(|entry| entry.key == key)
    }

    pub fn entries(&self) -> &[YamlEntry] {
        if let YamlNode::Map(entries) = self { entries } else { &[] }
    }

    pub fn to_json(&self) -> Value {
        match self {
            YamlNode::Scalar(value) => value.clone(),
            YamlNode::List(items) => items.iter().map(YamlNode::to_json).collect(),
            YamlNode::Map(entries) => entries.iter().map(|entry| (entry.key.clone(), entry.value.to_json())).collect(),
        }
    }

    /// Returns the first result of `inspect` for an entry at any depth, inner entries first.
    fn find_innermost<T>(&self, inspect: &impl Fn(&YamlEntry) -> Option<T>) -> Option<T> {
        match self {
            YamlNode::Scalar(_) => None,
            YamlNode::List(items) => items.iter().find_map(|item| item.find_innermost(inspect)),
            YamlNode::Map(entries) => {
                entries.iter().find_map(|entry| entry.value.find_innermost(inspect).or_else(|| inspect(entry)))
            }
        }
    }

    /// Returns the line and the error of the innermost key that is invalid as a rule by itself. `self` is a rule.
    pub fn find_invalid_key(&self, check_rule: &impl Fn(Value) -> Option<String>) -> Option<(u32, String)> {
        self.entries().iter().find_map(|entry| {
            let is_option = ["stopBy", "field"].contains(&&*entry.key);
            let check_entry = || {
                let option_rule = || json!({"has": {"regex": "", &entry.key: entry.value.to_json()}});
                let rule = if is_option { option_rule() } else { json!({&entry.key: entry.value.to_json()}) };
                Some((entry.line, format!("`{}`: {}", entry.key, check_rule(rule)?)))
            };
            let inner_rules = match (&*entry.key, &entry.value) {
                ("nthChild", value) => value.find_entry("ofRule").map_or(&[][..], |it| std::slice::from_ref(&it.value)),
                ("all" | "any", YamlNode::List(items)) => items,
                (key, value) if CONTAINER_KEYS.contains(&key) => std::slice::from_ref(value),
                _ => &[],
            };
            inner_rules.iter().find_map(|rule| rule.find_invalid_key(check_rule)).or_else(check_entry)
        })
    }

    /// Like [`YamlNode::find_invalid_key`] for each rule of a document or a rewriter.
    pub fn find_invalid_rule(&self, check_rule: &impl Fn(Value) -> Option<String>) -> Option<(u32, String)> {
        self.entries().iter().find_map(|entry| match (&*entry.key, &entry.value) {
            ("rule", rule) => rule.find_invalid_key(check_rule),
            ("utils" | "constraints", rules) => {
                rules.entries().iter().find_map(|it| it.value.find_invalid_key(check_rule))
            }
            ("rewriters", YamlNode::List(items)) => items.iter().find_map(|item| item.find_invalid_rule(check_rule)),
            _ => None,
        })
    }
}

/// Returns the innermost cause of `error`, which is the specific one.
pub(crate) fn format_root_cause(error: &dyn std::error::Error) -> String {
    std::iter::successors(Some(error), |error| error.source()).last().unwrap_or(error).to_string()
}

/// Returns the error with `cause` at the top-level `key` of `document`, or else at its first key.
pub(crate) fn build_key_error(document: &YamlDocument, key: &str, cause: &str) -> Diagnostic {
    let root = document.parse::<YamlNode>().ok();
    let entry = root.as_ref().and_then(|root| root.find_entry(key).or(root.entries().first()));
    document.build_error(entry.map_or(1, |entry| entry.line), cause)
}

/// Returns the diagnostic for `error`, which compiling `document` caused.
pub(crate) fn locate_compile_error(
    document: &YamlDocument,
    language: RuleLanguage,
    globals: &GlobalRules,
    error: &dyn std::error::Error,
) -> Diagnostic {
    let cause = format_root_cause(error);
    let Ok(root) = document.parse::<YamlNode>() else { return document.build_error(1, &cause) };
    let check_rule = |rule: Value| {
        let rule: SerializableRule = serde_json::from_value(rule).ok()?;
        let error = DeserializeEnv::new(language).with_globals(globals).deserialize_rule(rule).err()?;
        Some(format_root_cause(&error)).filter(|key_cause| *key_cause == cause)
    };
    if let Some((line, cause)) = root.find_invalid_rule(&check_rule) {
        return document.build_error(line, &cause);
    }
    // The other errors quote a utility or the key of their section.
    let chain: String = std::iter::successors(Some(error), |error| error.source()).map(|it| it.to_string()).collect();
    let is_quoted = |name: &str| chain.contains(&format!("`{name}`"));
    let reference_line = root.find_innermost(&|entry| {
        (entry.key == "matches" && entry.value.to_json().as_str().is_some_and(is_quoted)).then_some(entry.line)
    });
    let quoted_section = root.entries().iter().rfind(|entry| entry.key != "rule" && is_quoted(&entry.key));
    match reference_line.or(quoted_section.map(|entry| entry.line)) {
        Some(line) => document.build_error(line, &cause),
        None => build_key_error(document, if chain.contains("Label") { "labels" } else { "rule" }, &cause),
    }
}

impl<'de> Deserialize<'de> for YamlNode {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<YamlNode, D::Error> {
        deserializer.deserialize_any(NodeVisitor)
    }
}

struct NodeVisitor;

macro_rules! visit_scalars {
    ($($method:ident: $scalar:ty),*) => {
        $(fn $method<E: de::Error>(self, value: $scalar) -> Result<YamlNode, E> {
            Ok(YamlNode::Scalar(value.into()))
        })*
    };
}

impl<'de> Visitor<'de> for NodeVisitor {
    type Value = YamlNode;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a YAML value")
    }

    visit_scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);

    fn visit_unit<E: de::Error>(self) -> Result<YamlNode, E> {
        Ok(YamlNode::Scalar(Value::Null))
    }

    fn visit_none<E: de::Error>(self) -> Result<YamlNode, E> {
        self.visit_unit()
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<YamlNode, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).collect::<Result<_, _>>().map(YamlNode::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<YamlNode, A::Error> {
        let mut entries = Vec::new();
        while let Some((key, value)) = map.next_entry::<Spanned<String>, YamlNode>()? {
            entries.push(YamlEntry { line: key.referenced.line() as u32, key: key.value, value });
        }
        Ok(YamlNode::Map(entries))
    }
}
