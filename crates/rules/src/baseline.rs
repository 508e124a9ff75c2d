//! A list of known findings. Each entry hides one finding, so a new copy is reported.

use ast_find_source::{Code, Diagnostic, Source};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::identity::Identity;

const VERSION: u32 = 1;

/// The description of one finding.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct BaselineEntry {
    /// The path relative to the project, with `/` separators.
    pub path: String,
    rule_id: String,
    scope: String,
    content: String,
    head: String,
    context: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    long: bool,
}

/// The known findings, by path.
#[derive(Default)]
pub struct Baseline {
    entries_by_path: FxHashMap<String, Vec<BaselineEntry>>,
}

#[derive(Deserialize)]
struct Header {
    version: u32,
}

#[derive(Deserialize)]
struct BaselineFile {
    findings: Vec<BaselineEntry>,
}

/// The values that must be equal, besides the rule, or `None` if the entry cannot be paired in this pass.
type PairingKey = for<'e> fn(&'e BaselineEntry) -> Option<[&'e str; 4]>;

/// The key of a known entry and that of a finding, in each pass. The stricter passes come first, so that of several
/// copies the new one remains.
const PASSES: [[PairingKey; 2]; 6] = [
    [|it| Some([&it.content, &it.scope, &it.context, it.path.rsplit('/').next()?]); 2],
    [|it| Some([&it.content, &it.scope, &it.context, ""]); 2],
    [|it| Some([&it.content, &it.scope, "", ""]); 2],
    [|it| Some([&it.content, "", "", ""]); 2],
    [get_long_head_key, get_head_key],
    [get_head_key, get_long_head_key],
];

fn get_head_key(entry: &BaselineEntry) -> Option<[&str; 4]> {
    Some([&entry.head, &entry.scope, "", ""])
}

fn get_long_head_key(entry: &BaselineEntry) -> Option<[&str; 4]> {
    if entry.long { get_head_key(entry) } else { None }
}

impl BaselineEntry {
    /// Describes a finding of `rule_id` in the definitions `scope` of the file at `path`.
    pub fn new(path: &str, rule_id: &str, scope: &str, identity: &Identity) -> BaselineEntry {
        BaselineEntry {
            path: path.to_owned(),
            rule_id: rule_id.to_owned(),
            scope: scope.to_owned(),
            content: format!("{:016x}", identity.content),
            head: format!("{:08x}", identity.head as u32),
            context: format!("{:08x}", identity.context as u32),
            long: identity.allows_edits(),
        }
    }
}

impl Baseline {
    /// Parses the contents of a baseline file.
    pub fn parse(bytes: Vec<u8>) -> Result<Baseline, Diagnostic> {
        let source = Source::decode(bytes);
        let build_error =
            |message: String| Diagnostic::error(Code::BadBaseline, message).with_help("write the baseline again");
        let convert_error = |error: serde_json::Error| build_error(format!("invalid baseline: {error}"));
        let Header { version } = serde_json::from_slice(source.text()).map_err(convert_error)?;
        if version != VERSION {
            return Err(build_error(format!("the baseline has version {version}; expected {VERSION}")));
        }
        let mut baseline = Baseline::default();
        for entry in serde_json::from_slice::<BaselineFile>(source.text()).map_err(convert_error)?.findings {
            baseline.entries_by_path.entry(entry.path.clone()).or_default().push(entry);
        }
        Ok(baseline)
    }

    /// Returns the contents of a baseline file: JSON with one sorted entry on each line.
    pub fn format_entries(mut entries: Vec<BaselineEntry>) -> String {
        entries.sort();
        let lines: Vec<_> = entries.iter().map(|entry| format!("\n{}", serde_json::json!(entry))).collect();
        format!("{{\"version\":{VERSION},\"findings\":[{}\n]}}\n", lines.join(","))
    }

    /// Iterates over the paths that have entries.
    pub fn iter_paths(&self) -> impl Iterator<Item = &str> {
        self.entries_by_path.keys().map(String::as_str)
    }

    /// Pairs `findings` with the entries of `paths`, and returns for each finding whether it is known.
    pub fn classify_findings(&self, paths: &[&str], findings: &[BaselineEntry]) -> Vec<bool> {
        let entries: Vec<_> = paths.iter().filter_map(|path| self.entries_by_path.get(*path)).flatten().collect();
        let (mut is_used, mut is_known) = (vec![false; entries.len()], vec![false; findings.len()]);
        for [get_entry_key, get_finding_key] in PASSES {
            let mut unused_indexes: FxHashMap<_, Vec<usize>> = FxHashMap::default();
            for (index, entry) in entries.iter().enumerate().filter(|(index, _)| !is_used[*index]) {
                if let Some(key) = get_entry_key(entry) {
                    unused_indexes.entry((&entry.rule_id, key)).or_default().push(index);
                }
            }
            for (finding, is_known) in findings.iter().zip(&mut is_known).filter(|(_, is_known)| !**is_known) {
                let indexes = get_finding_key(finding).and_then(|key| unused_indexes.get_mut(&(&finding.rule_id, key)));
                if let Some(index) = indexes.and_then(Vec::pop) {
                    (is_used[index], *is_known) = (true, true);
                }
            }
        }
        is_known
    }
}
