//! The unparsed text of a project's rules, whose hash decides whether a cached index is current.

use std::path::{Path, PathBuf};

use ast_find_source::{Code, Diagnostic};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::config::ProjectConfig;
use crate::yaml::{YamlDocument, list_yaml_files, read_documents, split_documents};

/// The path of [`RuleOrigin::Inline`] in diagnostics.
const INLINE_PATH: &str = "<inline rules>";

/// The source of the rules of a scan.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum RuleOrigin {
    /// The `ruleDirs` of the project.
    #[default]
    Project,
    /// One rule file.
    File(PathBuf),
    /// YAML text.
    Inline(String),
}

/// The YAML documents of the rules and of the project's utilities.
pub struct RuleFiles {
    pub(crate) config: ProjectConfig,
    /// Each rule with its default ID.
    pub(crate) rules: Vec<(YamlDocument, String)>,
    pub(crate) utils: Vec<YamlDocument>,
    pub(crate) is_whole_project: bool,
    /// The canonical directory to which the globs of the rules are relative.
    pub base_directory: PathBuf,
}

impl RuleFiles {
    /// Reads the rules of `origin`, and the utilities of `config`.
    pub fn read(config: ProjectConfig, origin: &RuleOrigin) -> Result<RuleFiles, Diagnostic> {
        let (files, base_directory) = match (origin, &config.directory) {
            (RuleOrigin::Project, Some(directory)) => (read_directories(&config.rule_directories)?, Some(&**directory)),
            (RuleOrigin::Project, None) => {
                let message = "no sgconfig.yml in the working directory or above it";
                return Err(Diagnostic::error(Code::BadConfig, message).with_help(
                    "create it with the line `ruleDirs: [rules]`, or specify a configuration or a rule file",
                ));
            }
            (RuleOrigin::File(path), _) => (vec![read_documents(path, Code::BadRule)?], path.parent()),
            (RuleOrigin::Inline(text), _) => (vec![split_documents(Path::new(INLINE_PATH), text, Code::BadRule)], None),
        };
        let base_directory = base_directory.and_then(|directory| directory.canonicalize().ok());
        let mut rules = Vec::new();
        for documents in files {
            let has_many = documents.len() > 1;
            rules.extend(documents.into_iter().enumerate().map(|(index, document)| {
                let stem = document.path.file_stem().unwrap_or_default().to_string_lossy();
                let id = match origin {
                    RuleOrigin::Inline(_) => String::new(),
                    _ if has_many => format!("{stem}-{index}"),
                    _ => stem.into_owned(),
                };
                (document, id)
            }));
        }
        Ok(RuleFiles {
            rules,
            utils: read_directories(&config.util_directories)?.concat(),
            is_whole_project: *origin == RuleOrigin::Project,
            base_directory: base_directory.or_else(|| Path::new(".").canonicalize().ok()).unwrap_or_default(),
            config,
        })
    }

    /// Returns a hash of everything that [`crate::RuleSet::encode_index`] depends on.
    pub fn compute_hash(&self) -> u64 {
        let texts = self.rules.iter().flat_map(|(document, id)| [&document.text, id]);
        texts.fold(self.compute_utils_hash() ^ u64::from(self.is_whole_project), |hash, text| extend_hash(hash, text))
    }

    pub(crate) fn compute_utils_hash(&self) -> u64 {
        self.utils.iter().fold(0, |hash, document| extend_hash(hash, &document.text))
    }
}

pub(crate) fn extend_hash(hash: u64, text: &str) -> u64 {
    xxh3_64_with_seed(text.as_bytes(), hash)
}

/// Returns the documents of each YAML file in `directories`.
fn read_directories(directories: &[PathBuf]) -> Result<Vec<Vec<YamlDocument>>, Diagnostic> {
    let mut files = Vec::new();
    for directory in directories {
        for path in list_yaml_files(directory, false)? {
            files.push(read_documents(&path, Code::BadRule)?);
        }
    }
    Ok(files)
}
