//! Compiles the YAML document of one rule, and the global utility rules.

use std::panic::{AssertUnwindSafe, catch_unwind};

use ast_find_query::Plan;
use ast_find_source::Diagnostic;
use ast_grep_config::{
    DeserializeEnv, GlobalRules, RuleConfig, SerializableGlobalRule, SerializableRule, SerializableRuleConfig,
};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::complexity::{GlobalUtils, check_complexity};
use crate::language::RuleLanguage;
use crate::locate::{YamlNode, build_key_error, format_root_cause, locate_compile_error};
use crate::prefilter::derive_condition;
use crate::rule::{GlobConfig, PathGlobs, QueryRule, Rule, RuleKind};
use crate::severity::RuleSeverity;
use crate::yaml::YamlDocument;

pub(crate) type CompiledRule = RuleConfig<RuleLanguage>;

/// The rules in `utilDirs`.
#[derive(Default)]
pub(crate) struct Globals {
    compiled: GlobalRules,
    utils: GlobalUtils,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct QueryRuleConfig {
    #[serde(default)]
    id: String,
    language: Option<String>,
    query: String,
    #[serde(default)]
    severity: RuleSeverity,
    #[serde(default)]
    message: String,
    note: Option<String>,
    url: Option<String>,
    metadata: Option<Value>,
    files: Option<Vec<GlobConfig>>,
    ignores: Option<Vec<GlobConfig>>,
    fix: Option<String>,
    #[serde(default)]
    imports: Vec<String>,
}

impl Globals {
    pub fn compile(documents: &[YamlDocument]) -> Result<Globals, Diagnostic> {
        let (mut configs, mut utils) = (Vec::new(), GlobalUtils::default());
        for document in documents {
            let config: SerializableGlobalRule<RuleLanguage> = parse_with_rules(document)?;
            config.language.check_supported().map_err(|cause| build_key_error(document, "language", &cause))?;
            if utils.insert(config.id.clone(), json!(config)).is_some() {
                return Err(build_key_error(document, "id", &format!("duplicate utility ID `{}`", config.id)));
            }
            configs.push(config);
        }
        for (document, config) in documents.iter().zip(&configs) {
            check_complexity(&utils[&config.id], &utils).map_err(|cause| build_key_error(document, "rule", &cause))?;
        }
        let error = match DeserializeEnv::parse_global_utils(configs.clone()) {
            Ok(compiled) => return Ok(Globals { compiled, utils }),
            Err(error) => error,
        };
        // The error does not name its utility, so look for one that fails in the same way without the others.
        let cause = format_root_cause(&error);
        let has_same_error = |config: &SerializableGlobalRule<RuleLanguage>| {
            DeserializeEnv::parse_global_utils(vec![config.clone()]).is_err_and(|it| format_root_cause(&it) == cause)
        };
        let index = configs.iter().position(has_same_error).unwrap_or(0);
        Err(locate_compile_error(&documents[index], configs[index].language, &GlobalRules::default(), &error))
    }
}

/// Parses a document that contains rules. The parser reports an error inside a rule at the end of the document.
fn parse_with_rules<T: DeserializeOwned>(document: &YamlDocument) -> Result<T, Diagnostic> {
    document.parse().map_err(|error| {
        let Ok(root) = document.parse::<YamlNode>() else { return error };
        let check_rule = |rule| serde_json::from_value::<SerializableRule>(rule).err().map(|error| error.to_string());
        if let Some((line, cause)) = root.find_invalid_rule(&check_rule) {
            return document.build_error(line, &cause);
        }
        let cause = error.message.split_once(": ").map_or("", |(_, cause)| cause);
        match cause.split('`').collect::<Vec<_>>()[..] {
            ["unknown field ", key, ..] => build_key_error(document, key, cause),
            ["unknown language ", ..] => build_key_error(document, "language", cause),
            ["missing field ", ..] => build_key_error(document, "", cause),
            _ => error,
        }
    })
}

/// Validates the rule in `document`. Also returns its matcher, unless it is a query or its language is not supported.
pub(crate) fn compile_rule(
    document: &YamlDocument,
    globals: &Globals,
) -> Result<(Rule, Option<CompiledRule>), Diagnostic> {
    let config: SerializableRuleConfig<RuleLanguage> = match parse_with_rules(document) {
        Ok(config) => config,
        Err(error) => {
            let root = document.parse::<YamlNode>().map_err(|_| error.clone())?;
            return match (root.find_entry("query"), root.find_entry("rule")) {
                (Some(entry), Some(_)) => {
                    Err(document.build_error(entry.line, "a rule has `rule` or `query`, not both"))
                }
                (Some(_), None) => Ok((compile_query_rule(document)?, None)),
                (None, _) => Err(error),
            };
        }
    };
    let convert_globs = |key, globs: Value| {
        compile_globs(document, key, serde_json::from_value(globs).expect("`GlobConfig` has ast-grep's format"))
    };
    let mut rule = Rule {
        id: config.id.clone(),
        severity: (&config.severity).into(),
        message: config.message.clone(),
        note: config.note.clone(),
        url: config.url.clone(),
        metadata: config.metadata.as_ref().and_then(|metadata| serde_json::to_string(metadata).ok()),
        kind: RuleKind::Syntax(config.language),
        files: convert_globs("files", json!(config.files))?,
        ignores: convert_globs("ignores", json!(config.ignores))?,
        ..Rule::default()
    };
    let (language, core) = (config.language, json!(config.core));
    if language.find_language().is_none() {
        return Ok((rule, None));
    }
    let rewriters = config.rewriters.iter().flatten().map(|rewriter| json!(rewriter.core));
    (check_complexity(&core, &globals.utils))
        .and_then(|()| rewriters.into_iter().try_for_each(|core| check_complexity(&core, &globals.utils)))
        .map_err(|cause| build_key_error(document, "rule", &cause))?;
    let compiled = catch_unwind(AssertUnwindSafe(|| RuleConfig::try_from(config, &globals.compiled)))
        .map_err(|_| build_key_error(document, "rule", "ast-grep's library panicked while compiling the rule"))?
        .map_err(|error| locate_compile_error(document, language, &globals.compiled, &error))?;
    rule.condition = derive_condition(&core, language, &globals.utils);
    Ok((rule, Some(compiled)))
}

/// Compiles the matcher of a rule that [`compile_rule`] has accepted.
pub(crate) fn compile_matcher(document: &YamlDocument, globals: &Globals) -> CompiledRule {
    let compiled = document.parse().ok().and_then(|config| RuleConfig::try_from(config, &globals.compiled).ok());
    compiled.expect("the rule has been validated")
}

fn compile_query_rule(document: &YamlDocument) -> Result<Rule, Diagnostic> {
    let QueryRuleConfig { id, language, query, severity, message, note, url, metadata, files, ignores, fix, imports } =
        document.parse()?;
    Plan::parse(&query)
        .map_err(|error| Diagnostic { help: error.help, ..build_key_error(document, "query", &error.message) })?;
    if fix.is_none() && !imports.is_empty() {
        return Err(build_key_error(document, "imports", "`imports` requires `fix`"));
    }
    Ok(Rule {
        id,
        severity,
        message,
        note,
        url,
        metadata: metadata.map(|metadata| metadata.to_string()),
        kind: RuleKind::Query(QueryRule { query, language, fix, imports }),
        files: compile_globs(document, "files", files)?,
        ignores: compile_globs(document, "ignores", ignores)?,
        ..Rule::default()
    })
}

fn compile_globs(
    document: &YamlDocument,
    key: &str,
    globs: Option<Vec<GlobConfig>>,
) -> Result<Option<PathGlobs>, Diagnostic> {
    globs.map(PathGlobs::new).transpose().map_err(|error| build_key_error(document, key, &error.to_string()))
}
