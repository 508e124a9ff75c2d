//! Renders file changes as NDJSON records or human-readable diffs.

use anstyle::{AnsiColor, Style};
use ast_find_engine::{FileChange, Root};
use bstr::ByteSlice;
use serde_json::{Value, json};

use super::{safe, write_styled};

/// Builds the `edit` record for `file`. `root` determines the paths in the diff.
pub fn build_edit_record(file: &FileChange, root: &Root, written: bool) -> Value {
    let mut record = json!({
        "type": "edit",
        "path": safe::decode_path(&file.path),
        "replacements": file.replacements,
        "written": written,
    });
    let diff = file.format_diff(root);
    record["diff"] = json!(diff.to_str_lossy());
    if !diff.is_utf8() {
        record["lossy"] = json!(true);
    }
    if file.is_new() {
        record["created"] = json!(true);
    }
    if let Some(least_strict_pass) = file.placements.iter().map(|placement| placement.pass).max() {
        let blocks = file.placements.iter().map(
            |placement| json!({"block": placement.block, "pass": placement.pass.name(), "start_line": placement.start_line, "end_line": placement.end_line}),
        );
        record["pass"] = json!(least_strict_pass.name());
        record["blocks"] = blocks.collect();
    }
    if written {
        record["file_hash"] = json!(file.compute_new_hash().to_hex().as_str());
    }
    record
}

pub fn highlight_diff(diff: &[u8], color: bool) -> Vec<u8> {
    let mut out = Vec::with_capacity(diff.len() * 2);
    let header_line_count = diff.lines().take_while(|line| !line.starts_with(b"@@")).count();
    for (index, line) in diff.lines().enumerate() {
        let style = match line.first() {
            _ if index < header_line_count => Style::new().bold(),
            Some(b'@') => AnsiColor::Cyan.on_default(),
            Some(b'-') => AnsiColor::Red.on_default(),
            Some(b'+') => AnsiColor::Green.on_default(),
            _ => Style::new(),
        };
        write_styled(&mut out, color, style, &safe::escape_line(&line.to_str_lossy()));
        out.push(b'\n');
    }
    out
}
