//! Renders results as bytes, for both the command line and the agent tools. Performs no I/O.

pub mod change;
pub mod context;
pub mod deps;
pub mod findings;
pub mod outline;
pub mod record;
pub mod rule_tests;
pub mod safe;
pub mod text;
pub mod value_counts;

use anstyle::{AnsiColor, Style};

pub const PATH_STYLE: Style = AnsiColor::Magenta.on_default();
pub const LINE_NUMBER_STYLE: Style = AnsiColor::Green.on_default();
pub const MATCH_STYLE: Style = AnsiColor::Red.on_default().bold();

/// Appends `text` to `out`, applying `style` if `color` is set. `text` must already be escaped.
pub fn write_styled(out: &mut Vec<u8>, color: bool, style: Style, text: &str) {
    use std::io::Write;
    let style = if color && !text.is_empty() { style } else { Style::new() };
    let _ = write!(out, "{style}{text}{style:#}");
}

/// Formats lines as `3` or `3-5`, after the number of their notebook cell if there is one.
pub fn format_line_range(cell: Option<u32>, start_line: u32, end_line: u32) -> String {
    let cell = cell.map(|cell| format!("cell {cell}:")).unwrap_or_default();
    if start_line == end_line { format!("{cell}{start_line}") } else { format!("{cell}{start_line}-{end_line}") }
}

/// Formats `count` with `noun`, pluralized as needed: `1 file`, `4 matches`.
pub fn format_count(count: usize, noun: &str) -> String {
    let suffix = match count {
        1 => "",
        _ if noun.ends_with("ch") => "es",
        _ => "s",
    };
    format!("{count} {noun}{suffix}")
}
