//! Rule tests and their snapshots, in ast-grep's format.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ast_find_source::{Code, Diagnostic};
use serde::{Deserialize, Serialize};

use crate::config::ProjectConfig;
use crate::rule_match::{LabelStyle, RuleMatch};
use crate::yaml::{list_yaml_files, read_documents};

const DEFAULT_SNAPSHOT_DIRECTORY: &str = "__snapshots__";

/// The tests and the snapshots of a project.
#[derive(Default)]
pub struct TestFiles {
    /// The tests, in the order of their files.
    pub tests: Vec<RuleTest>,
    /// The snapshots of each rule, by its ID.
    pub snapshots: BTreeMap<String, SnapshotFile>,
}

/// The code samples for one rule.
#[derive(Deserialize)]
pub struct RuleTest {
    /// The ID of the rule.
    pub id: String,
    /// The language of the samples, for a `query:` rule.
    pub language: Option<String>,
    /// Samples that the rule must not match.
    #[serde(default)]
    pub valid: Vec<String>,
    /// Samples that the rule must match.
    #[serde(default)]
    pub invalid: Vec<String>,
    /// The file that contains the test.
    #[serde(skip)]
    pub path: PathBuf,
    #[serde(skip)]
    snapshot_directory: PathBuf,
}

/// The expected results of one rule.
#[derive(Serialize, Deserialize)]
pub struct SnapshotFile {
    id: String,
    /// The snapshot of each invalid sample.
    pub snapshots: BTreeMap<String, Snapshot>,
    /// The location of the file.
    #[serde(skip)]
    pub path: PathBuf,
}

/// The result for one invalid sample.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    /// The sample after the fix.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fixed: Option<String>,
    /// The labels of the first match.
    pub labels: Vec<SnapshotLabel>,
}

/// A label in a [`Snapshot`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SnapshotLabel {
    source: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
    style: LabelStyle,
    start: u32,
    end: u32,
}

impl TestFiles {
    /// Reads the tests in `test_directory`, or else in the `testConfigs` of `config`. `snapshot_directory` is relative
    /// to `test_directory`.
    pub fn read(
        config: &ProjectConfig,
        test_directory: Option<&Path>,
        snapshot_directory: Option<&Path>,
    ) -> Result<TestFiles, Diagnostic> {
        let mut files = TestFiles::default();
        match (test_directory, &config.directory) {
            (Some(directory), _) => files.read_directory(directory, snapshot_directory)?,
            (None, Some(base)) => {
                for test_config in &config.test_configs {
                    files.read_directory(&base.join(&test_config.test_dir), test_config.snapshot_dir.as_deref())?;
                }
            }
            (None, None) => {}
        }
        Ok(files)
    }

    fn read_directory(&mut self, directory: &Path, snapshot_directory: Option<&Path>) -> Result<(), Diagnostic> {
        let snapshot_directory = directory.join(snapshot_directory.unwrap_or(Path::new(DEFAULT_SNAPSHOT_DIRECTORY)));
        let mut paths = list_yaml_files(directory, true)?;
        paths.retain(|path| !path.starts_with(&snapshot_directory));
        for path in paths {
            for document in read_documents(&path, Code::BadRule)? {
                self.tests.push(RuleTest {
                    path: path.clone(),
                    snapshot_directory: snapshot_directory.clone(),
                    ..document.parse()?
                });
            }
        }
        if snapshot_directory.is_dir() {
            for path in list_yaml_files(&snapshot_directory, false)? {
                for document in read_documents(&path, Code::BadRule)? {
                    let file = SnapshotFile { path: path.clone(), ..document.parse()? };
                    self.snapshots.insert(file.id.clone(), file);
                }
            }
        }
        Ok(())
    }
}

impl SnapshotFile {
    /// Creates an empty file for `test`. Fails if the rule's ID would lead out of the snapshot directory.
    pub fn from_test(test: &RuleTest) -> Result<SnapshotFile, Diagnostic> {
        let name = PathBuf::from(format!("{}-snapshot.yml", test.id));
        if !name.components().all(|part| matches!(part, std::path::Component::Normal(_))) {
            let message = format!("the rule ID `{}` cannot be the name of a snapshot file", test.id);
            return Err(Diagnostic::error(Code::BadRule, message).with_path(&test.path));
        }
        Ok(SnapshotFile { id: test.id.clone(), snapshots: BTreeMap::new(), path: test.snapshot_directory.join(name) })
    }

    /// Returns the contents of the file.
    pub fn format_yaml(&self) -> String {
        serde_saphyr::to_string(self).expect("strings and numbers can be serialized")
    }
}

impl Snapshot {
    /// Describes `matched`, the first match in `code`.
    pub fn new(code: &str, matched: &RuleMatch) -> Snapshot {
        let labels = matched.labels.iter().map(|label| SnapshotLabel {
            source: code.get(label.span.range()).unwrap_or_default().to_owned(),
            message: label.message.clone(),
            style: label.style,
            start: label.span.start,
            end: label.span.end,
        });
        let fixed = matched
            .fix
            .as_ref()
            .map(|fix| [&code[..fix.span.start as usize], &fix.text, &code[fix.span.end as usize..]].concat());
        Snapshot { fixed, labels: labels.collect() }
    }

    /// Returns whether the snapshots differ at most in the order of their labels, which for `labels:` is arbitrary in
    /// ast-grep.
    pub fn is_equivalent(&self, other: &Snapshot) -> bool {
        let [mut labels, mut other_labels] = [self, other].map(|snapshot| Vec::from_iter(&snapshot.labels));
        labels.sort();
        other_labels.sort();
        self.fixed == other.fixed && labels == other_labels
    }

    /// Returns the snapshot as YAML.
    pub fn format_yaml(&self) -> String {
        serde_saphyr::to_string(self).expect("strings and numbers can be serialized")
    }
}
