//! Renders the enclosing definitions of grep hits as text or NDJSON, within a character limit.

use std::fmt::Write;
use std::ops::Range;

use anstyle::Style;
use ast_find_engine::context::{Caller, Container, ContextResult, Evidence};
use ast_find_engine::{Code, DefForm, Diagnostic};
use serde_json::json;

use super::{LINE_NUMBER_STYLE, PATH_STYLE, safe, write_styled};

pub const DEFAULT_MAX_CHARS: usize = 12_000;
/// The maximum numbers of callers, unresolved uses and hits listed per definition in text output.
const MAX_CALLERS: usize = 5;
const MAX_UNRESOLVED_USES: usize = 3;
const MAX_HITS: usize = 20;

/// The output format and the character limit.
#[derive(Clone, Copy)]
pub struct ContextLayout {
    pub is_ndjson: bool,
    /// 0 is unlimited.
    pub max_chars: usize,
}

impl ContextLayout {
    /// Returns the range of `containers` that can fit within `max_chars`, and therefore need their callers.
    pub fn select_containers(self, containers: &[Container]) -> Range<usize> {
        0..self.count_fitting_entries(&self.render_entries(containers), containers.len()).max(1)
    }

    /// Returns the output for `context`, and a warning if the output cannot state that containers were omitted.
    pub fn render(self, context: ContextResult) -> (String, Option<Diagnostic>) {
        let ContextResult { mut containers, total_count, .. } = context;
        let mut entries = self.render_entries(&containers);
        if let (0, Some(first)) = (self.count_fitting_entries(&entries, total_count), containers.first_mut()) {
            (first.head, first.tail) = (first.head[..1].to_vec(), Vec::new());
            entries[0] = self.render_entries(&containers[..1]).concat();
        }
        let shown_count = self.count_fitting_entries(&entries, total_count);
        let (header, footer) = self.format_header_and_footer(shown_count, total_count);
        let is_footer_too_long = footer.chars().count() > self.max_chars;
        let warning = (shown_count < total_count && (self.is_ndjson || is_footer_too_long))
            .then(|| Diagnostic::warning(Code::MaxChars, format_omitted_count(total_count - shown_count)));
        let text = match shown_count {
            0 if is_footer_too_long => String::new(),
            0 => footer,
            _ => header + &entries[..shown_count].concat() + &footer,
        };
        (text, warning)
    }

    fn render_entries(self, containers: &[Container]) -> Vec<String> {
        containers.iter().map(if self.is_ndjson { render_record } else { render_text }).collect()
    }

    fn format_header_and_footer(self, shown_count: usize, total_count: usize) -> (String, String) {
        if self.is_ndjson {
            return Default::default();
        }
        (format_header(shown_count), format_footer(total_count - shown_count))
    }

    fn count_fitting_entries(self, entries: &[String], total_count: usize) -> usize {
        let mut char_count = 0;
        let is_within_limit = |(index, entry): &(usize, &String)| {
            char_count += entry.chars().count();
            let (header, footer) = self.format_header_and_footer(index + 1, total_count);
            self.max_chars == 0 || char_count + header.chars().count() + footer.chars().count() <= self.max_chars
        };
        entries.iter().enumerate().take_while(is_within_limit).count()
    }
}

fn format_header(shown_count: usize) -> String {
    format!("── AST context ({shown_count} containers, deduplicated) {}\n\n", "─".repeat(28))
}

fn format_omitted_count(count: usize) -> String {
    format!("{count} more containers left out to stay within --max-chars")
}

fn format_footer(count: usize) -> String {
    if count == 0 { String::new() } else { format!("… {}\n", format_omitted_count(count)) }
}

pub fn render_text(container: &Container) -> String {
    let Container { start_line, end_line, hits, callers, .. } = container;
    let tag = if container.form == DefForm::Function { "fn" } else { container.form.name() };
    let mut lines: Vec<String> = hits.iter().take(MAX_HITS).map(u32::to_string).collect();
    lines.extend((hits.len() > MAX_HITS).then(|| format!("and {} more", hits.len() - MAX_HITS)));
    let (path, name) = (safe::escape_path(&container.path), safe::escape_line(&container.name));
    let mut out = format!("▶ {path}:{start_line}-{end_line} [{tag} {name}] (grep hits: [{}])\n", lines.join(", "));
    let (unresolved_uses, callers): (Vec<_>, Vec<_>) =
        callers.iter().partition(|caller| caller.evidence == Evidence::Unresolved);
    write_callers(&mut out, "Called from:", &callers, MAX_CALLERS);
    if callers.iter().take(MAX_CALLERS).any(|caller| caller.is_by_name()) {
        out += "  │   (callers marked ? are matched by name, whatever their receiver)\n";
    }
    write_callers(&mut out, "Unresolved uses of the name:", &unresolved_uses, MAX_UNRESOLVED_USES);
    if !container.callers.is_empty() {
        out += "  │\n";
    }
    for line in iter_body_lines(container, "        ...") {
        let _ = writeln!(out, "    {}", safe::escape_line(line));
    }
    out + "\n"
}

fn write_callers(out: &mut String, heading: &str, callers: &[&Caller], max_count: usize) {
    if !callers.is_empty() {
        let _ = writeln!(out, "  │\n  │ {heading}");
    }
    for caller in callers.iter().take(max_count) {
        let name = caller.scope.rsplit('.').next().filter(|name| !name.is_empty()).unwrap_or("module level");
        let (name, path) = (safe::escape_line(name), safe::escape_path(&caller.path));
        let _ = write!(out, "  │   ← {name} ({path}:{})", caller.line);
        if caller.is_reference {
            *out += " reference";
        }
        let _ = match &caller.evidence {
            Evidence::Resolved => writeln!(out),
            Evidence::Overridden(symbol) => writeln!(out, " via {}", safe::escape_line(symbol)),
            Evidence::Unresolved | Evidence::NameOnly => writeln!(out, " ?"),
        };
    }
    if callers.len() > max_count {
        let _ = writeln!(out, "  │   … and {} more", callers.len() - max_count);
    }
}

/// Colorizes the non-code lines of `text`, the output of [`ContextLayout::render`]. Code lines are indented by four spaces.
pub fn highlight_text(text: &str) -> Vec<u8> {
    let mut out = Vec::new();
    for line in text.lines() {
        let style = match line.chars().next() {
            Some('▶') => PATH_STYLE.bold(),
            _ if line.starts_with("  │") => LINE_NUMBER_STYLE,
            Some('─' | '…') => Style::new().dimmed(),
            _ => Style::new(),
        };
        write_styled(&mut out, true, style, line);
        out.push(b'\n');
    }
    out
}

fn iter_body_lines<'a>(container: &'a Container, ellipsis: &'a str) -> impl Iterator<Item = &'a str> {
    let is_truncated = container.head.len() as u32 <= container.end_line - container.start_line;
    let lines = |lines: &'a [String]| lines.iter().map(String::as_str);
    lines(&container.head).chain(is_truncated.then_some(ellipsis)).chain(lines(&container.tail))
}

fn convert_caller_to_json(caller: &Caller) -> serde_json::Value {
    let mut record = json!({
        "path": safe::decode_path(&caller.path),
        "line": caller.line,
        "scope": caller.scope,
        "test": caller.is_test,
        "by_name": caller.is_by_name(),
    });
    if caller.is_reference {
        record["reference"] = true.into();
    }
    if let Evidence::Overridden(symbol) = &caller.evidence {
        record["via"] = symbol.as_str().into();
    }
    record
}

fn render_record(container: &Container) -> String {
    let callers = container.callers.iter().map(convert_caller_to_json);
    let record = json!({
        "type": "context",
        "lang": container.language.name,
        "path": safe::decode_path(&container.path),
        "start_line": container.start_line,
        "end_line": container.end_line,
        "scope": container.scope,
        "form": container.form.name(),
        "name": container.name,
        "hits": container.hits,
        "callers": callers.collect::<Vec<_>>(),
        "body": iter_body_lines(container, "...").collect::<Vec<_>>().join("\n"),
    });
    format!("{record}\n")
}
