//! Shared tool arguments and their deserialization. A field's doc comment is its JSON Schema description.

use std::path::PathBuf;

use ast_find_engine::source::parse_encoding;
use ast_find_engine::{Cache, Code, Diagnostic, Field, Files, Plan, parse_languages};
use rmcp::model::JsonObject;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::call::ToolCall;

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct QueryParams {
    query: String,
    /// Instead of query: code, with $A for one node and $$$ or $$$A for any number
    pattern: String,
}

impl QueryParams {
    pub fn build_plan(&self) -> Result<Plan, Diagnostic> {
        match (&self.query[..], &self.pattern[..]) {
            ("", "") => Err(Diagnostic::error(
                Code::BadUsage,
                "give `query`, as in call(callee=\"get\"), or `pattern`, as in get($A)",
            )),
            (query, "") => Ok(Plan::parse(query)?),
            ("", code) => Ok(Plan::from_patterns(&[code])),
            _ => Err(Diagnostic::error(Code::BadUsage, "`query` and `pattern` are mutually exclusive")
                .with_help("combine them with and(pattern(\"CODE\"), QUERY)")),
        }
    }
}

/// Fails if an exact `definition` value in `plan` names a file outside the root.
pub fn check_definition_paths(plan: &Plan, call: &ToolCall<'_>) -> Result<(), Diagnostic> {
    let predicates = plan.lookups.iter().map(|lookup| &lookup.predicate).filter(|it| it.field == Field::Definition);
    let mut paths = predicates.filter_map(|predicate| Some(predicate.value.as_exact()?.rsplit_once(':')?.0));
    paths.try_for_each(|path| call.workspace.resolve_path(path.as_ref()).map(drop))
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct FileSelection {
    /// Files or directories; default: all
    #[serde(alias = "path", alias = "within", deserialize_with = "deserialize_string_list")]
    pub paths: Vec<String>,
    /// E.g. "ts,py"
    #[serde(alias = "language", deserialize_with = "deserialize_string_list")]
    #[schemars(with = "String")]
    lang: Vec<String>,
    /// ! excludes
    #[serde(alias = "glob", deserialize_with = "deserialize_string_list")]
    globs: Vec<String>,
    no_ignore: bool,
    #[schemars(with = "String")]
    encoding: Option<String>,
}

impl FileSelection {
    pub fn build_files(&self, call: &ToolCall<'_>) -> Result<Files, Diagnostic> {
        let resolve_path = |path: &String| {
            call.workspace
                .resolve_path(path.as_ref())
                .map(|canonical_path| call.workspace.shorten_path(&canonical_path).into())
        };
        let paths: Vec<PathBuf> = self.paths.iter().map(resolve_path).collect::<Result<_, _>>()?;
        Ok(Files {
            paths: if paths.is_empty() { vec![".".into()] } else { paths },
            languages: parse_languages(&self.lang)?,
            globs: self.globs.clone(),
            use_ignore_files: !self.no_ignore,
            encoding: self.encoding.as_deref().filter(|label| !label.is_empty()).map(parse_encoding).transpose()?,
            cache: Cache::from_environment(),
            resident_tree: Some(call.workspace.resident_tree().clone()),
            cancellation: call.cancellation.clone(),
            ..Files::default()
        })
    }
}

/// Deserializes a list of strings or a single string, and drops empty strings. Models often send both forms.
pub fn deserialize_string_list<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a string or a list of strings")]
    enum OneOrMany {
        One(String),
        Many(Vec<String>),
    }
    let mut values = match OneOrMany::deserialize(deserializer)? {
        OneOrMany::One(value) => vec![value],
        OneOrMany::Many(values) => values,
    };
    values.retain(|value| !value.is_empty());
    Ok(values)
}

/// Deserializes `arguments` as `T`, treating null values as absent.
pub fn parse_arguments<T: DeserializeOwned + JsonSchema>(mut arguments: JsonObject) -> Result<T, Diagnostic> {
    arguments.retain(|_, value| !value.is_null());
    serde_path_to_error::deserialize(Value::Object(arguments)).map_err(|error| {
        let schema = generate_schema::<T>();
        let names = schema.get("properties").and_then(Value::as_object).into_iter().flat_map(JsonObject::keys);
        let names: Vec<&str> = names.map(String::as_str).collect();
        Diagnostic::error(Code::BadUsage, error.to_string())
            .with_help(format!("the arguments are {}", names.join(", ")))
    })
}

/// Generates the JSON Schema of `T` with subschemas inlined, omitting keywords that only add tokens for a model.
pub fn generate_schema<T: JsonSchema>() -> JsonObject {
    let remove_keywords = |schema: &mut Schema| {
        for keyword in ["title", "format", "default", "additionalProperties"] {
            schema.remove(keyword);
        }
    };
    let settings =
        SchemaSettings::draft2020_12().with_transform(RecursiveTransform(remove_keywords)).with(|settings| {
            settings.inline_subschemas = true;
            settings.meta_schema = None;
        });
    std::mem::take(settings.into_generator().into_root_schema_for::<T>().ensure_object())
}
