//! Tests the public API, from a patch or a list of edits to output bytes and diffs.

mod matching;
mod patches;
mod properties;

use ast_find_edit::{AppliedBlocks, apply_blocks, read_json_patch, read_patch};
use ast_find_source::Diagnostic;

fn build_aider_patch(search: &str, replace: &str) -> String {
    let lines = |text: &str| if text.is_empty() { String::new() } else { format!("{text}\n") };
    format!("f\n<<<<<<< SEARCH\n{}=======\n{}>>>>>>> REPLACE\n", lines(search), lines(replace))
}

fn build_json_patch(search: &str, replace: &str) -> String {
    serde_json::json!({"path": "f", "edits": [{"oldText": search, "newText": replace}]}).to_string()
}

fn apply_patch(file: impl AsRef<[u8]>, patch: &str) -> Result<AppliedBlocks, Diagnostic> {
    let read = if patch.starts_with('{') { read_json_patch } else { read_patch };
    apply_blocks(Some(file.as_ref()), &read(patch.as_bytes())?).map_err(|mut errors| errors.remove(0))
}

/// Applies `patch` to `file` and returns `PASS: NEW TEXT`, or the error's code and lines.
fn describe_outcome(file: &str, patch: &str) -> String {
    match apply_patch(file, patch) {
        Ok(AppliedBlocks { spliced, placements }) => {
            format!("{}: {}", placements[0].pass.name(), String::from_utf8_lossy(spliced.bytes()))
        }
        Err(error) => match error.details.unwrap_or_default().lines {
            lines if lines.is_empty() => error.code.name().to_owned(),
            lines => format!("{} {lines:?}", error.code.name()),
        },
    }
}
