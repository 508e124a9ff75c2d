//! `sgconfig.yml`: the directories of a rule project, and the language of each file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ast_find_source::{Code, Diagnostic};
use globset::{GlobBuilder, GlobSet};
use serde::Deserialize;
use serde::de::IgnoredAny;
use xxhash_rust::xxh3::xxh3_64;

use crate::injection::{InjectionConfig, Injections};
use crate::language::RuleLanguage;
use crate::locate::build_key_error;
use crate::yaml::read_documents;

const FILE_NAMES: [&str; 2] = ["sgconfig.yml", "sgconfig.yaml"];

/// The configuration of a rule project.
#[derive(Default)]
pub struct ProjectConfig {
    /// The directory of the configuration file, or `None` if there is no such file. Relative if it is in the working
    /// directory.
    pub directory: Option<PathBuf>,
    /// The ignore rules that the project disables.
    pub disabled_ignore_sources: Vec<IgnoreSource>,
    pub(crate) rule_directories: Vec<PathBuf>,
    pub(crate) util_directories: Vec<PathBuf>,
    pub(crate) test_configs: Vec<TestConfig>,
    pub(crate) injections: Injections,
    language_globs: Vec<(RuleLanguage, GlobSet)>,
    pub(crate) hash: u64,
}

/// A value of `noIgnore`.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum IgnoreSource {
    /// The convention that hidden directories are skipped.
    Hidden,
    /// `.ignore` files.
    Dot,
    /// `.git/info/exclude`.
    Exclude,
    /// Git's global ignore file.
    Global,
    /// The ignore files above a search path.
    Parent,
    /// All of Git's ignore files.
    Vcs,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct TestConfig {
    pub test_dir: PathBuf,
    pub snapshot_dir: Option<PathBuf>,
}

/// As in ast-grep, other keys are ignored.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct ConfigFile {
    rule_dirs: Option<Vec<PathBuf>>,
    util_dirs: Option<Vec<PathBuf>>,
    test_configs: Option<Vec<TestConfig>>,
    custom_languages: Option<BTreeMap<String, IgnoredAny>>,
    language_globs: Option<BTreeMap<String, Vec<String>>>,
    language_injections: Option<Vec<InjectionConfig>>,
    no_ignore: Option<Vec<IgnoreSource>>,
}

impl ProjectConfig {
    /// Reads the file at `path`, or else the nearest `sgconfig.yml` in the working directory or above it, if any.
    pub fn load(path: Option<&Path>) -> Result<ProjectConfig, Diagnostic> {
        let working_directory = Path::new(".").canonicalize().unwrap_or_default();
        let mut candidates = working_directory.ancestors().flat_map(|it| FILE_NAMES.map(|name| it.join(name)));
        let Some(path) = path.map(Path::to_owned).or_else(|| candidates.find(|path| path.exists())) else {
            return Ok(ProjectConfig::default());
        };
        let path = path.canonicalize().unwrap_or(path);
        let path = path.strip_prefix(&working_directory).unwrap_or(&path);
        let directory = path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let config = ProjectConfig { directory: Some(directory.to_owned()), ..ProjectConfig::default() };
        let document = match &read_documents(path, Code::BadConfig)?[..] {
            [] => return Ok(config),
            [document] => document.clone(),
            [_, second, ..] => return Err(second.build_error(1, "expected one YAML document")),
        };
        let file: ConfigFile = document.parse()?;
        if let Some(name) = file.custom_languages.iter().flat_map(BTreeMap::keys).next() {
            let cause = format!("`customLanguages` is not supported, so the language `{name}` cannot be loaded");
            return Err(build_key_error(&document, "customLanguages", &cause));
        }
        let language_globs =
            file.language_globs.iter().flatten().map(|(name, globs)| compile_language_globs(name, globs));
        let resolve_paths = |paths: Option<Vec<PathBuf>>| paths.iter().flatten().map(|it| directory.join(it)).collect();
        Ok(ProjectConfig {
            language_globs: (language_globs.collect::<Result<_, _>>())
                .map_err(|cause| build_key_error(&document, "languageGlobs", &cause))?,
            injections: Injections::compile(file.language_injections.unwrap_or_default())
                .map_err(|cause| build_key_error(&document, "languageInjections", &cause))?,
            rule_directories: resolve_paths(file.rule_dirs),
            util_directories: resolve_paths(file.util_dirs),
            test_configs: file.test_configs.unwrap_or_default(),
            disabled_ignore_sources: file.no_ignore.unwrap_or_default(),
            hash: xxh3_64(document.text.as_bytes()),
            ..config
        })
    }

    /// Returns the language of the file at `path`, or `None` if it is unknown or this build lacks its grammar.
    pub fn detect_language(&self, path: &Path) -> Option<RuleLanguage> {
        let name = path.file_name()?;
        let configured = self.language_globs.iter().find(|(_, globs)| globs.is_match(name));
        let language = configured.map(|(it, _)| *it).or_else(|| RuleLanguage::from_extension(path.extension()?))?;
        language.find_language().map(|_| language)
    }
}

fn compile_language_globs(name: &str, globs: &[String]) -> Result<(RuleLanguage, GlobSet), String> {
    let language = RuleLanguage::from_name(name).ok_or_else(|| format!("unknown language `{name}`"))?;
    let globs: Result<Vec<_>, _> =
        globs.iter().map(|it| GlobBuilder::new(it).literal_separator(true).build()).collect();
    Ok((language, globs.and_then(GlobSet::new).map_err(|error| error.to_string())?))
}
