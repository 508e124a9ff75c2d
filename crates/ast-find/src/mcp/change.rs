//! Code shared by the tools that change files: writing files, rendering diffs and reporting errors.

use ast_find_engine::{ChangeSet, Code, Diagnostic, FileChange};
use bstr::ByteSlice;

use super::call::{ToolCall, ToolResult};
use super::page::{Page, format_count, format_diagnostic, format_path, format_summary, truncate_end};
use crate::printer::safe;

const MAX_DIFF_LINE_BYTES: usize = 2000;
/// The limits of the short diff that reports a write, for one file and for all files.
const MAX_SHORT_DIFF_LINES: usize = 12;
const MAX_SHORT_DIFF_BYTES: usize = 4000;
const MAX_SHORT_LINE_BYTES: usize = 200;

/// Writes `changes` and records the new file hashes, so that the agent's own writes do not make a file stale.
pub fn write_changes(call: &ToolCall<'_>, changes: &ChangeSet) -> Result<(), Diagnostic> {
    if call.cancellation.is_cancelled() {
        return Err(Diagnostic::error(Code::Interrupted, "the request was cancelled"));
    }
    changes.files().iter().try_for_each(|file| call.workspace.check_write_allowed(file))?;
    changes.write()?;
    changes.files().iter().for_each(|file| call.workspace.record_hash(&file.path, file.compute_new_hash()));
    Ok(())
}

/// Reports `changes` after the diagnostics in `page`, and writes them if `write` is set. `noun` names one replacement.
pub fn preview_or_write(
    call: &mut ToolCall<'_>,
    mut page: Page,
    changes: Result<ChangeSet, Vec<Diagnostic>>,
    noun: &str,
    write: bool,
) -> ToolResult {
    let changes = match changes {
        Ok(changes) => changes,
        Err(errors) => return render_errors(call, &errors),
    };
    let files = changes.files();
    call.files.extend(files.iter().filter_map(|file| call.workspace.resolve_path(&file.path).ok()));
    let summary = format_summary(files.iter().map(|file| file.replacements).sum(), noun, files.len());
    if !write {
        for file in files {
            page.add_lines(&render_diff(call, file));
            // Record hashes for files beyond this page too, because a preview is what clears a `stale` error.
            file.compute_old_hash().into_iter().for_each(|hash| call.workspace.record_hash(&file.path, hash));
        }
        return Ok(page.into_text(&format!("{summary} (a preview: nothing was written)"), "lines"));
    }
    let is_stale = |file: &&FileChange| {
        call.workspace.get_known_hash(&file.path).is_some_and(|hash| Some(hash) != file.compute_old_hash())
    };
    let build_stale_error = |file: &FileChange| {
        Diagnostic::error(Code::Stale, "the file has changed since it was shown")
            .with_path(&file.path)
            .with_help("preview the change again")
    };
    let errors: Vec<_> = files.iter().filter(is_stale).map(build_stale_error).collect();
    if !errors.is_empty() {
        return render_errors(call, &errors);
    }
    if let Err(error) = write_changes(call, &changes) {
        return render_errors(call, &[error]);
    }
    add_written_files(call, &mut page, files);
    let state = if files.is_empty() { "nothing to change" } else { "written" };
    Ok(page.into_text(&format!("{summary} ({state})"), "lines"))
}

pub fn render_diff(call: &ToolCall<'_>, file: &FileChange) -> String {
    let line = |line: &[u8]| truncate_end(&safe::escape_line(&line.to_str_lossy()), MAX_DIFF_LINE_BYTES) + "\n";
    file.format_relative_diff(call.workspace.root()).lines().map(line).collect()
}

/// Lists `files` after a write, each with its first changed lines until the size limit is reached.
pub fn add_written_files(call: &ToolCall<'_>, page: &mut Page, files: &[FileChange]) {
    let mut diff_bytes = 0;
    for file in files {
        page.add_lines(&format!("{}: {}", format_path(&file.path), format_count(file.replacements, "replacement")));
        if diff_bytes >= MAX_SHORT_DIFF_BYTES {
            continue;
        }
        let diff = render_diff(call, file);
        let hunk_lines = diff.lines().skip_while(|line| !line.starts_with("@@"));
        let changed_lines: Vec<&str> = hunk_lines.filter(|line| line.starts_with(['+', '-'])).collect();
        for line in changed_lines.iter().take(MAX_SHORT_DIFF_LINES) {
            diff_bytes += line.len().min(MAX_SHORT_LINE_BYTES);
            page.add_lines(&truncate_end(line, MAX_SHORT_LINE_BYTES));
        }
        if changed_lines.len() > MAX_SHORT_DIFF_LINES {
            page.add_lines(&format!(
                "[{}]",
                format_count(changed_lines.len() - MAX_SHORT_DIFF_LINES, "more changed line")
            ));
        }
    }
}

pub fn render_errors(call: &ToolCall<'_>, errors: &[Diagnostic]) -> ToolResult {
    let mut page = Page::new_single_page();
    for error in errors {
        let path = error.path.as_deref().map(|path| call.workspace.shorten_path(path).to_owned());
        page.add_items(1, |_| format_diagnostic(&Diagnostic { path: path.clone(), ..error.clone() }));
    }
    let is_partially_written = errors.iter().any(|error| error.code == Code::PartlyWritten);
    Err(page
        .into_text(if is_partially_written { "Some files were changed." } else { "Nothing was changed." }, "errors"))
}
