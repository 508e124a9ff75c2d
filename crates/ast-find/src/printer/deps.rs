//! Renders a dependency audit, a module graph and its cycles.

use std::io::Write;
use std::path::Path;

use anstyle::{AnsiColor, Style};
use ast_find_engine::deps::{Cycle, Dependency, Graph, Status};
use ast_find_engine::{Code, Diagnostic, find_closest_match};
use json_escape_simd::escape_into;

use super::{PATH_STYLE, safe, write_styled};

/// `reason` and `component_size` are printed only on request.
pub const DEPENDENCY_FIELDS: [&str; 7] = ["type", "manifest", "package", "status", "file_count", "first_use", "reason"];
pub const EDGE_FIELDS: [&str; 4] = ["type", "from", "to", "type_only"];
pub const CYCLE_FIELDS: [&str; 3] = ["type", "paths", "component_size"];
/// A longer package name does not widen its column.
const MAX_PACKAGE_WIDTH: usize = 48;

/// The fields that the user selected. Empty selects the default fields of each kind of record.
pub struct FieldSelection(Vec<&'static str>);

impl FieldSelection {
    /// Fails if one of `names` is not in `available`.
    pub fn new(names: &[String], available: &[&'static str]) -> Result<FieldSelection, Diagnostic> {
        let mut fields = Vec::new();
        for name in names.iter().map(|name| name.trim().trim_start_matches('.')) {
            let Some(field) = available.iter().find(|field| **field == name) else {
                let help = match find_closest_match(name, available.iter().copied()) {
                    Some(field) => format!("did you mean `{field}`?"),
                    None => format!("the fields are {}", available.join(", ")),
                };
                return Err(Diagnostic::error(Code::BadUsage, format!("unknown record field `{name}`")).with_help(help));
            };
            fields.extend((!fields.contains(field)).then_some(field));
        }
        Ok(FieldSelection(fields))
    }

    /// Writes one record with those of the selected fields that are `available`. `write_value` writes one as JSON.
    fn write_record(
        &self,
        (available, default_count): (&[&'static str], usize),
        out: &mut Vec<u8>,
        write_value: impl Fn(&str, &mut Vec<u8>),
    ) {
        let selected = || self.0.iter().filter(|field| available.contains(field));
        let defaults = available.iter().take(if selected().next().is_none() { default_count } else { 0 });
        for (index, field) in selected().chain(defaults).enumerate() {
            out.extend_from_slice(if index == 0 { b"{\"" } else { b",\"" });
            out.extend_from_slice(field.as_bytes());
            out.extend_from_slice(b"\":");
            write_value(field, out);
        }
        out.extend_from_slice(b"}\n");
    }

    pub fn render_dependencies(&self, dependencies: &[Dependency]) -> Vec<u8> {
        let (mut out, decode) = (Vec::new(), |path: &Path| safe::decode_path(path).into_owned());
        for dependency in dependencies {
            let write_optional = |text: Option<String>, out: &mut Vec<u8>| match text {
                Some(text) => escape_into(text, out),
                None => out.extend_from_slice(b"null"),
            };
            self.write_record((&DEPENDENCY_FIELDS, 6), &mut out, |field, out| match field {
                "type" => escape_into("dependency", out),
                "manifest" => escape_into(safe::decode_path(&dependency.manifest), out),
                "package" => escape_into(&dependency.package, out),
                "status" => escape_into(dependency.status.name(), out),
                "file_count" => _ = write!(out, "{}", dependency.file_count),
                "first_use" => write_optional(format_first_use(dependency, &decode), out),
                _ => write_optional(format_reason(dependency, &decode), out),
            });
        }
        out
    }

    pub fn render_edges(&self, graph: &Graph) -> Vec<u8> {
        let (mut out, names) = (Vec::new(), encode_nodes(graph));
        for edge in &graph.edges {
            self.write_record((&EDGE_FIELDS, 4), &mut out, |field, out| {
                out.extend_from_slice(match field {
                    "type" => b"\"edge\"",
                    "from" => &names[edge.from],
                    "to" => &names[edge.to],
                    _ if edge.is_type_only => b"true",
                    _ => b"false",
                })
            });
        }
        out
    }

    pub fn render_cycles(&self, graph: &Graph, cycles: &[Cycle]) -> Vec<u8> {
        let (mut out, names) = (Vec::new(), encode_nodes(graph));
        for cycle in cycles {
            let paths: Vec<&[u8]> = cycle.nodes.iter().map(|&node| &names[node][..]).collect();
            self.write_record((&CYCLE_FIELDS, 2), &mut out, |field, out| match field {
                "type" => escape_into("cycle", out),
                "paths" => out.extend([&b"["[..], &paths.join(&b","[..]), b"]"].concat()),
                _ => _ = write!(out, "{}", cycle.component_size),
            });
        }
        out
    }
}

/// Returns each node's path as a JSON string.
fn encode_nodes(graph: &Graph) -> Vec<Vec<u8>> {
    graph.nodes.iter().map(|path| json_escape_simd::escape(&safe::decode_path(path)).into_bytes()).collect()
}

fn format_first_use(dependency: &Dependency, format_path: &dyn Fn(&Path) -> String) -> Option<String> {
    dependency.first_use.as_ref().map(|(path, line)| format!("{}:{line}", format_path(path)))
}

fn format_reason(dependency: &Dependency, format_path: &dyn Fn(&Path) -> String) -> Option<String> {
    let (text, path) = dependency.reason.as_ref()?;
    Some(path.as_ref().map_or_else(|| text.clone(), |path| format!("{text} {}", format_path(path))))
}

/// Returns `path` without a leading `./`, escaped for a terminal.
fn format_short_path(path: &Path) -> String {
    safe::escape_path(path.strip_prefix(".").ok().filter(|rest| !rest.as_os_str().is_empty()).unwrap_or(path))
}

/// Returns the number of `dependencies` with each status, as in `1 unused, 4 used`.
pub fn format_status_counts(dependencies: &[Dependency]) -> String {
    let statuses = [Status::Undeclared, Status::Misplaced, Status::Unused, Status::Referenced, Status::Used];
    let counts = statuses.map(|status| (dependencies.iter().filter(|it| it.status == status).count(), status.name()));
    let parts: Vec<_> =
        counts.iter().filter(|(count, _)| *count > 0).map(|(count, name)| format!("{count} {name}")).collect();
    if parts.is_empty() { "no dependencies".to_owned() } else { parts.join(", ") }
}

/// Renders a table for each manifest: its problems, then the other packages if `shows_all` is set.
pub fn render_tables(dependencies: &[Dependency], shows_all: bool, color: bool) -> Vec<u8> {
    let mut out = Vec::new();
    for table in dependencies.chunk_by(|first, second| first.manifest == second.manifest) {
        write_styled(&mut out, color, PATH_STYLE, &format_short_path(&table[0].manifest));
        let _ = writeln!(out, ": {}", format_status_counts(table));
        let mut rows: Vec<&Dependency> = table.iter().filter(|row| shows_all || row.status.is_problem()).collect();
        rows.sort_by_key(|row| row.status);
        let width = rows.iter().map(|row| row.package.chars().count()).max().unwrap_or(0).min(MAX_PACKAGE_WIDTH);
        for row in rows {
            let style = match row.status {
                Status::Undeclared | Status::Misplaced => AnsiColor::Red.on_default().bold(),
                Status::Unused => AnsiColor::Yellow.on_default().bold(),
                Status::Referenced | Status::Used => Style::new(),
            };
            write_styled(&mut out, color, style, &format!("  {:<10}", row.status.name()));
            let evidence = format_first_use(row, &format_short_path).or_else(|| format_reason(row, &format_short_path));
            let count = if row.file_count > 1 { format!(" ({} files)", row.file_count) } else { String::new() };
            let line = format!("  {:<width$}  {}{count}", row.package, evidence.unwrap_or_default());
            let _ = writeln!(out, "{}", safe::escape_line(line.trim_end()));
        }
    }
    out
}

/// Renders each importer, followed by the nodes that it imports.
pub fn render_edge_lists(graph: &Graph, color: bool) -> Vec<u8> {
    let mut out = Vec::new();
    for edges in graph.edges.chunk_by(|first, second| first.from == second.from) {
        write_styled(&mut out, color, PATH_STYLE, &format_short_path(&graph.nodes[edges[0].from]));
        out.push(b'\n');
        for edge in edges {
            let suffix = if edge.is_type_only { " (types)" } else { "" };
            let _ = writeln!(out, "  -> {}{suffix}", format_short_path(&graph.nodes[edge.to]));
        }
    }
    out
}

pub fn render_cycle_lines(graph: &Graph, cycles: &[Cycle]) -> Vec<u8> {
    let mut out = Vec::new();
    for Cycle { nodes, component_size } in cycles {
        let paths: Vec<_> =
            nodes.iter().chain(nodes.first()).map(|&node| format_short_path(&graph.nodes[node])).collect();
        let suffix =
            if *component_size > nodes.len() { format!(" ({component_size} in the component)") } else { String::new() };
        let _ = writeln!(out, "{}{suffix}", paths.join(" -> "));
    }
    out
}

/// An edge of a diagram: the indexes of its nodes, and whether it is type-only.
pub type DiagramEdge = (usize, usize, bool);

pub fn render_dot(graph: &Graph, edges: &[DiagramEdge]) -> Vec<u8> {
    let quote = |node: usize| format_short_path(&graph.nodes[node]).replace('\\', "\\\\").replace('"', "\\\"");
    let mut out = b"digraph deps {\n  rankdir=LR;\n  node [shape=box];\n".to_vec();
    for &(from, to, is_type_only) in edges {
        let style = if is_type_only { " [style=dashed]" } else { "" };
        let _ = writeln!(out, "  \"{}\" -> \"{}\"{style};", quote(from), quote(to));
    }
    out.extend_from_slice(b"}\n");
    out
}

pub fn render_mermaid(graph: &Graph, edges: &[DiagramEdge]) -> Vec<u8> {
    let mut out = b"flowchart LR\n".to_vec();
    let nodes: std::collections::BTreeSet<usize> = edges.iter().flat_map(|&(from, to, _)| [from, to]).collect();
    for node in nodes {
        // A label is HTML and Markdown, in which `#34;` is a character reference.
        let escape = |c: char| if "\"#<>&`*\\$%;:".contains(c) { format!("#{};", u32::from(c)) } else { c.to_string() };
        let label: String = format_short_path(&graph.nodes[node]).chars().map(escape).collect();
        let _ = writeln!(out, "  n{node}[\"{}\"]", label.replace("__", "#95;#95;"));
    }
    for &(from, to, is_type_only) in edges {
        let _ = writeln!(out, "  n{from} {} n{to}", if is_type_only { "-.->" } else { "-->" });
    }
    out
}
