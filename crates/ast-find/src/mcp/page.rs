//! A size-limited tool result: a summary, one page of items, the offset of the next page, and diagnostics.

use std::fmt::Write;
use std::ops::Range;
use std::path::Path;

use ast_find_engine::{Code, Diagnostic, RequestOption, Severity};

pub use crate::printer::format_count;
use crate::printer::safe;

/// Keeps a result, including diagnostics, below the 20 KB at which some clients truncate it.
pub const MAX_PAGE_BYTES: usize = 15_000;
const MAX_DIAGNOSTICS: usize = 5;
const MAX_DIAGNOSTIC_BYTES: usize = 600;

#[derive(Default)]
pub struct Page {
    offset: usize,
    limit: usize,
    body: String,
    shown_count: usize,
    is_full: bool,
    is_single_page: bool,
    /// The number of items across all pages.
    pub total_count: usize,
    errors: Vec<String>,
    warnings: Vec<String>,
    diagnostic_count: usize,
}

impl Page {
    /// Creates a page that skips `offset` items. If `limit` is 0, only `MAX_PAGE_BYTES` limits the item count.
    pub fn new(offset: usize, limit: usize) -> Page {
        Page { offset, limit: if limit == 0 { usize::MAX } else { limit }, ..Page::default() }
    }

    /// Creates a page without a next-page offset, for requests that must not be repeated, such as writes.
    pub fn new_single_page() -> Page {
        Page { is_single_page: true, ..Page::new(0, 0) }
    }

    pub fn is_full(&self) -> bool {
        self.is_full
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.is_empty()
    }

    /// Adds the next `count` items; `render` formats a range of them as complete lines. Returns whether any is shown.
    pub fn add_items(&mut self, count: usize, render: impl Fn(Range<usize>) -> String) -> bool {
        let first_index = self.offset.saturating_sub(self.total_count);
        self.total_count += count;
        if self.is_full || first_index >= count {
            return false;
        }
        let remaining_bytes = MAX_PAGE_BYTES.saturating_sub(self.body.len());
        let requested_count = (count - first_index).min(self.limit - self.shown_count).min(remaining_bytes);
        let (mut added_count, mut text) = (requested_count, render(first_index..first_index + requested_count));
        if text.len() > remaining_bytes {
            let lengths: Vec<usize> = (1..requested_count).collect();
            // Include at least one item per page, truncated if necessary, so that pagination always advances.
            let min_count = usize::from(self.shown_count == 0);
            added_count = lengths
                .partition_point(|length| render(first_index..first_index + length).len() <= remaining_bytes)
                .max(min_count);
            text = render(first_index..first_index + added_count);
        }
        if added_count > 0 {
            self.body += truncate_end(&text, remaining_bytes).trim_end_matches('\n');
            self.body.push('\n');
        }
        self.shown_count += added_count;
        self.is_full = first_index + added_count < count || self.shown_count == self.limit;
        added_count > 0
    }

    /// Adds each line of `text` as an item.
    pub fn add_lines(&mut self, text: &str) {
        let lines: Vec<&str> = text.split_inclusive('\n').collect();
        self.add_items(lines.len(), |range| lines[range].concat());
    }

    pub fn add_diagnostic(&mut self, diagnostic: &Diagnostic) {
        self.diagnostic_count += 1;
        let messages = if diagnostic.is_error() { &mut self.errors } else { &mut self.warnings };
        if messages.len() < MAX_DIAGNOSTICS {
            messages.push(truncate_end(&format_diagnostic(diagnostic), MAX_DIAGNOSTIC_BYTES));
        }
    }

    pub fn add_diagnostics(&mut self, diagnostics: &[Diagnostic]) {
        diagnostics.iter().for_each(|diagnostic| self.add_diagnostic(diagnostic));
    }

    /// Renders the page. `item_label` is the plural noun for the items in the pagination footer, such as `matches`.
    pub fn into_text(self, summary: &str, item_label: &str) -> String {
        let Page { offset, shown_count, total_count, diagnostic_count, .. } = self;
        let mut text = format!("{summary}\n{}", self.body);
        let end = offset + shown_count;
        let _ = match shown_count {
            _ if shown_count == total_count => Ok(()),
            0 => writeln!(text, "[offset={offset} is past the last of the {total_count} {item_label}]"),
            _ if end == total_count || self.is_single_page => {
                writeln!(text, "[{item_label} {}-{end} of {total_count}]", offset + 1)
            }
            _ => writeln!(
                text,
                "[{item_label} {}-{end} of {total_count}; repeat with offset={end} for more]",
                offset + 1
            ),
        };
        for diagnostic in self.errors.iter().chain(&self.warnings).take(MAX_DIAGNOSTICS) {
            let _ = writeln!(text, "{diagnostic}");
        }
        if diagnostic_count > MAX_DIAGNOSTICS {
            let _ = writeln!(
                text,
                "[{} not shown; narrow `paths` to see them]",
                format_count(diagnostic_count - MAX_DIAGNOSTICS, "more diagnostic")
            );
        }
        text.pop();
        text
    }
}

pub fn truncate_end(text: &str, max_bytes: usize) -> String {
    if text.len() <= max_bytes {
        text.to_owned()
    } else {
        format!("{}…", &text[..text.floor_char_boundary(max_bytes)])
    }
}

pub fn format_path(path: &Path) -> String {
    safe::escape_path(path.strip_prefix(".").ok().filter(|rest| !rest.as_os_str().is_empty()).unwrap_or(path))
}

pub fn format_diagnostic(diagnostic: &Diagnostic) -> String {
    let label = match diagnostic.severity {
        Severity::Error => "error",
        Severity::Warning if diagnostic.code == Code::Hint => "hint",
        Severity::Warning => "warning",
    };
    let path = diagnostic.path.as_deref().map(|path| format_path(path) + ": ").unwrap_or_default();
    format!("{label}: {path}{}", safe::escape_lines(&diagnostic.format_with_help(get_argument_name)))
}

/// Returns the tool argument for `option`, or `None` if the tools lack the option.
fn get_argument_name(option: RequestOption) -> Option<&'static str> {
    match option {
        RequestOption::Languages => Some("`lang`"),
        RequestOption::NoIgnore => Some("`no_ignore`"),
        RequestOption::Encoding => Some("`encoding`"),
        RequestOption::AllowDuplicateEvaluation => Some("`allow_duplicate_evaluation`"),
        RequestOption::Unresolved => Some("`unresolved`"),
        RequestOption::AllowSyntaxErrors => Some("`allow_syntax_errors`"),
        _ => None,
    }
}

/// Formats a summary line such as `4 matches • 3 files`.
pub fn format_summary(count: usize, noun: &str, file_count: usize) -> String {
    format!("{} • {}", format_count(count, noun), format_count(file_count, "file"))
}
