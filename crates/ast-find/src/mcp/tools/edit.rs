//! The `edit` tool. Forwards its arguments to the engine's JSON patch parser, which accepts the lenient input forms.

use std::path::{Path, PathBuf};

use ast_find_engine::{ChangeSet, Code, Diagnostic, FileChange, Pass, Patch, PatchFormat, Placement};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Request, ToolCall, ToolResult};
use crate::mcp::change;
use crate::mcp::page::{Page, format_count, format_path, format_summary};

const MAX_LISTED_LOCATIONS: usize = 20;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Arguments {
    #[serde(alias = "file_path", alias = "filePath")]
    path: String,
    #[schemars(schema_with = "build_edits_schema")]
    edits: Value,
    /// Instead, for several files, blocks of: path⏎<<<<<<< SEARCH⏎old⏎=======⏎new⏎>>>>>>> REPLACE
    patch: String,
    #[serde(alias = "dryRun")]
    dry_run: bool,
    #[serde(alias = "allowSyntaxErrors")]
    allow_syntax_errors: bool,
    #[serde(rename = "oldText", alias = "old_string")]
    #[schemars(skip)]
    old_text: Value,
    #[serde(rename = "newText", alias = "new_string")]
    #[schemars(skip)]
    new_text: Value,
    #[serde(rename = "replaceAll", alias = "replace_all")]
    #[schemars(skip)]
    replace_all: Value,
}

fn build_edits_schema(_: &mut SchemaGenerator) -> Schema {
    let fields =
        json!({"oldText": {"type": "string"}, "newText": {"type": "string"}, "replaceAll": {"type": "boolean"}});
    json_schema!({"type": "array", "items": {"type": "object", "properties": fields, "required": ["oldText", "newText"]}})
}

impl Request for Arguments {
    const NAME: &str = "edit";
    const DESCRIPTION: &str = "Replace text: give path and edits, or patch. Each old text must occur once in the \
        original file; whitespace may differ. An empty one creates the file. All edits apply or none, and new syntax \
        errors are rejected.";
    const WRITES: bool = true;

    fn run(self, call: &mut ToolCall<'_>) -> Result<ToolResult, Diagnostic> {
        let changes = match self.apply_edits(call) {
            Ok(changes) => changes,
            Err(errors) => return Ok(change::render_errors(call, &errors)),
        };
        let (files, mut page) = (changes.files(), Page::new_single_page());
        for file in files {
            page.add_lines(&format!(
                "{}: {}",
                format_path(call.workspace.shorten_path(&file.path)),
                format_locations(file)
            ));
            // Also show the diff after an inexact match, because the written text differs from the model's input.
            if self.dry_run || file.placements.iter().any(|placement| placement.pass != Pass::Exact) {
                page.add_lines(&change::render_diff(call, file));
            }
        }
        let summary = format_summary(files.iter().map(|file| file.replacements).sum(), "replacement", files.len());
        let state = if self.dry_run { "a preview: nothing was written" } else { "written" };
        Ok(Ok(page.into_text(&format!("{summary} ({state})"), "lines")))
    }
}

impl Arguments {
    fn apply_edits(&self, call: &mut ToolCall<'_>) -> Result<ChangeSet, Vec<Diagnostic>> {
        let workspace = call.workspace;
        let path = match workspace.is_hosted() && self.patch.is_empty() && !self.path.is_empty() {
            true => workspace.root().path().join(&self.path),
            false => PathBuf::from(&self.path),
        };
        let to_json_if_nonempty = |text: &str| (!text.is_empty()).then(|| json!(text));
        let json = json!({
            "path": to_json_if_nonempty(&path.to_string_lossy()), "edits": self.edits, "patch": to_json_if_nonempty(&self.patch),
            "oldText": self.old_text, "newText": self.new_text, "replaceAll": self.replace_all,
        });
        let mut patch = Patch::parse(json.to_string().as_bytes(), PatchFormat::Json).map_err(|error| [error])?;
        // A host's permission checks see only `path`, so paths inside a patch are confined to the workspace root.
        let is_path_visible_to_host = self.patch.is_empty() && patch.iter_unique_paths().all(|other| other == path);
        let root = if is_path_visible_to_host { workspace.find_root(&path) } else { Ok(workspace.root().clone()) };
        let root = root.map_err(|diagnostic| [diagnostic])?;
        call.files.extend(patch.iter_unique_paths().filter_map(|path| root.resolve_path(path).ok()));
        let get_expected_hash =
            |path: &Path| Some((path.to_owned(), workspace.get_known_hash(path).filter(|_| path.exists())?));
        patch.expected_hashes = patch.iter_unique_paths().filter_map(get_expected_hash).collect();
        patch.allow_syntax_errors = self.allow_syntax_errors;
        let changes = patch.apply(&root).map_err(|mut errors| {
            // An MCP server is not notified of the client's own file reads, so `outline` must refresh the hash.
            for stale in errors.iter_mut().filter(|error| error.code == Code::Stale && !workspace.is_hosted()) {
                *stale = stale.clone().with_help("call outline on the file to acknowledge its new content, then retry");
            }
            errors
        })?;
        if self.dry_run { changes.check_writable() } else { change::write_changes(call, &changes) }
            .map_err(|error| [error])?;
        Ok(changes)
    }
}

/// Formats the locations of the replacements in `file`, using the line numbers of the original content.
fn format_locations(file: &FileChange) -> String {
    let format_location = |Placement { start_line, end_line, pass, .. }: &Placement| {
        let lines = if start_line == end_line { start_line.to_string() } else { format!("{start_line}-{end_line}") };
        if *pass == Pass::Exact { lines } else { format!("{lines} (matched in the pass `{}`)", pass.name()) }
    };
    match &file.placements[..] {
        _ if file.is_new() => "created".to_owned(),
        placements if placements.len() > MAX_LISTED_LOCATIONS => format_count(placements.len(), "replacement"),
        placements => format!("at line {}", placements.iter().map(format_location).collect::<Vec<_>>().join(", ")),
    }
}
