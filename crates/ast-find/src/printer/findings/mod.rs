//! Renders the findings of a scan in each output format.

mod ast_grep;
mod github;
mod record;
mod sarif;
mod text;

use std::borrow::Cow;
use std::ops::ControlFlow;
use std::path::Path;

use ast_find_engine::Diagnostic;
use ast_find_engine::rules::RuleSet;
use ast_find_engine::scan::FileFindings;
pub use ast_grep::JsonStyle;
pub use record::FindingLayout;
pub use text::ReportStyle;

use super::safe;

/// The approximate size of the chunks in which a file's output is emitted.
const CHUNK_BYTES: usize = 96 << 10;

pub enum FindingFormat {
    Records(FindingLayout),
    Text { style: ReportStyle, color: bool },
    AstGrep { style: JsonStyle, includes_metadata: bool },
    Github,
    Sarif,
    Nothing,
}

impl FindingFormat {
    /// Returns the bytes before the first finding.
    pub fn render_header(&self, rules: &RuleSet) -> Vec<u8> {
        match self {
            FindingFormat::AstGrep { style: JsonStyle::Pretty | JsonStyle::Compact, .. } => b"[".to_vec(),
            FindingFormat::Sarif => sarif::render_header(rules),
            _ => Vec::new(),
        }
    }

    /// Returns the separator that starts each finding, and that the caller omits for the first.
    pub fn get_separator(&self) -> &'static [u8] {
        match self {
            FindingFormat::AstGrep { style: JsonStyle::Pretty | JsonStyle::Compact, .. } | FindingFormat::Sarif => b",",
            FindingFormat::Text { style: ReportStyle::Rich | ReportStyle::Medium, .. } => b"\n",
            _ => b"",
        }
    }

    /// Returns the bytes after the last finding. `errors` are those that make the scan incomplete.
    pub fn render_footer(&self, has_findings: bool, errors: &[Diagnostic]) -> Vec<u8> {
        match self {
            FindingFormat::AstGrep { style: JsonStyle::Pretty, .. } if has_findings => b"\n]\n".to_vec(),
            FindingFormat::AstGrep { style: JsonStyle::Pretty | JsonStyle::Compact, .. } => b"]\n".to_vec(),
            FindingFormat::Sarif => sarif::render_footer(errors),
            _ => Vec::new(),
        }
    }

    /// Renders the findings in `file`, calling `emit` with each chunk and its size in bytes.
    pub fn render_file(&self, file: &FileFindings<'_>, emit: &mut dyn FnMut(Vec<u8>, usize) -> ControlFlow<()>) {
        let mut chunk = Vec::new();
        for index in 0..file.findings.len() {
            chunk.extend_from_slice(self.get_separator());
            match self {
                FindingFormat::Records(layout) => layout.write_record(file, index, &mut chunk),
                FindingFormat::Text { style, color } => text::write_finding(file, index, *style, *color, &mut chunk),
                FindingFormat::AstGrep { style, includes_metadata } => {
                    ast_grep::write_finding(file, index, *style, *includes_metadata, &mut chunk);
                }
                FindingFormat::Github => github::write_annotation(file, index, &mut chunk),
                FindingFormat::Sarif => sarif::write_result(file, index, &mut chunk),
                FindingFormat::Nothing => {}
            }
            let size = chunk.len();
            if (size >= CHUNK_BYTES || index + 1 == file.findings.len())
                && emit(std::mem::take(&mut chunk), size).is_break()
            {
                return;
            }
        }
    }
}

/// Returns `path` without a leading `./`, as other tools expect it.
fn format_bare_path(path: &Path) -> Cow<'_, str> {
    safe::decode_path(path.strip_prefix(".").unwrap_or(path))
}

fn format_hex(bytes: [u8; 16]) -> String {
    format!("{:032x}", u128::from_be_bytes(bytes))
}

fn write_json(value: &impl serde::Serialize, out: &mut Vec<u8>) {
    serde_json::to_writer(out, value).expect("writing to memory cannot fail");
}
