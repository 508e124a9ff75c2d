//! Renders data tables as GFM tables, and layout tables as a sequence of blocks.

use super::Renderer;
use super::writer::Writer;
use crate::html::NodeIndex;

/// The HTML standard's limit for `colspan`.
const MAX_SPAN: usize = 1000;
/// A table without a header is a layout table if a cell has more text than this.
const MAX_DATA_CELL_BYTES: usize = 1000;

struct Row {
    /// The `<thead>`, `<tbody>` or `<tfoot>`.
    group: NodeIndex,
    cells: Vec<NodeIndex>,
}

impl<'a> Renderer<'_, 'a> {
    pub(super) fn render_table(&mut self, table: NodeIndex) {
        let rows = self.collect_rows(table);
        if !self.out.allows_blocks() || !self.is_data_table(table, &rows) {
            return self.render_children(table);
        }
        for caption in self.tree.children(table).filter(|&child| self.tree[child].tag == "caption") {
            self.render_node(caption);
        }
        let has_header = self.is_header(&rows[0].cells);
        let mut grid = self.build_grid(&rows);
        let has_header = has_header && grid[0].iter().any(|cell| !cell.is_empty());
        grid.retain(|row| row.iter().any(|cell| !cell.is_empty()));
        let width =
            grid.iter().filter_map(|row| row.iter().rposition(|cell| !cell.is_empty())).max().map(|last| last + 1);
        let Some(width) = width else { return };
        self.allocated_bytes += width.saturating_mul(grid.len()).saturating_mul(3);
        if self.exceeds_output_limit() {
            return;
        }
        // GFM requires a header row, and promoting the first data row would change its meaning.
        if !has_header {
            grid.insert(0, Vec::new());
        }
        grid.insert(1, vec!["---".to_owned(); width]);
        let lines: Vec<String> = grid.iter().map(|row| format_row(row, width)).collect();
        self.out.write_block(lines.iter().map(String::as_str));
    }

    /// Returns the rows in display order, starting at the first that has cells. An empty row counts toward a `rowspan`.
    fn collect_rows(&self, table: NodeIndex) -> Vec<Row> {
        let tree = self.tree;
        let nodes = tree.walk(table, |id| self.omitted[id] || matches!(tree[id].tag, "td" | "th" | "caption"));
        let build_row = |id: NodeIndex| Row {
            group: tree[id].parent,
            cells: tree.children(id).filter(|&cell| matches!(tree[cell].tag, "td" | "th")).collect(),
        };
        let mut rows: Vec<Row> = nodes.filter(|&id| tree[id].tag == "tr").map(build_row).collect();
        rows.sort_by_key(|row| tree[row.group].tag == "tfoot");
        rows.into_iter().skip_while(|row| row.cells.is_empty()).collect()
    }

    fn is_header(&self, cells: &[NodeIndex]) -> bool {
        let section = self.tree.ancestors(cells[0]).nth(1);
        let is_corner = |index: usize, cell: NodeIndex| index == 0 && self.collect_text(cell).is_empty();
        section.is_some_and(|section| self.tree[section].tag == "thead")
            || cells.iter().enumerate().all(|(index, &cell)| self.tree[cell].tag == "th" || is_corner(index, cell))
    }

    fn is_data_table(&self, table: NodeIndex, rows: &[Row]) -> bool {
        let Some(Row { cells: first, .. }) = rows.first() else { return false };
        let has_header = self.is_header(first);
        let has_layout_content = |&cell: &NodeIndex| {
            let mut bytes = 0;
            self.tree.walk(cell, |id| self.omitted[id]).any(|id| {
                let node = &self.tree[id];
                bytes += node.text.trim().len();
                // A cell cannot contain a fenced code block, and code must keep its indentation.
                let is_code_block = node.tag == "pre"
                    && (!has_header
                        || first.len() == 1
                        || self.tree.subtree(id).any(|inner| self.tree[inner].text.contains("\n ")));
                is_code_block
                    || (!has_header && (matches!(node.tag, "table" | "h1" | "h2") || bytes > MAX_DATA_CELL_BYTES))
            })
        };
        !self.tree[table].has_attr_token("role", "presentation")
            && (has_header || rows.iter().any(|row| row.cells.len() > 1))
            && !rows.iter().flat_map(|row| &row.cells).any(has_layout_content)
    }

    /// Renders each cell into the first slot that it spans. Its other slots are empty.
    fn build_grid(&mut self, rows: &[Row]) -> Vec<Vec<String>> {
        // For each column, the index of the first row not covered by a `rowspan`.
        let mut next_free_row: Vec<usize> = Vec::new();
        let mut grid = Vec::new();
        for (row, Row { group, cells }) in rows.iter().enumerate() {
            // A `rowspan` ends with its row group.
            if row > 0 && rows[row - 1].group != *group {
                next_free_row.clear();
            }
            let mut slots = Vec::new();
            for &cell in cells {
                if self.exceeds_output_limit() {
                    break;
                }
                let first = (slots.len()..).find(|&column| next_free_row.get(column).is_none_or(|&free| free <= row));
                let first = first.unwrap_or_default();
                let span = |name| self.tree[cell].attr(name).and_then(|value| value.trim().parse::<usize>().ok());
                let end = first + span("colspan").unwrap_or(1).clamp(1, MAX_SPAN);
                let height = span("rowspan").map_or(1, |height| if height == 0 { rows.len() } else { height });
                next_free_row.resize(next_free_row.len().max(end), 0);
                next_free_row[first..end].fill(row.saturating_add(height));
                self.allocated_bytes += (end - slots.len()) * size_of::<String>();
                slots.resize(end, String::new());
                slots[first] = self.render_cell(cell);
            }
            grid.push(slots);
        }
        grid
    }

    fn render_cell(&mut self, cell: NodeIndex) -> String {
        let outer = std::mem::replace(&mut self.out, Writer::for_cell());
        self.render_node(cell);
        // For a cell with only an icon, such as a check mark, use the icon's accessible name.
        if self.out.len() == 0
            && let Some(label) = self.find_icon_label(cell)
        {
            self.out.write_text(label);
        }
        let text = std::mem::replace(&mut self.out, outer).finish();
        self.allocated_bytes += text.len();
        text.replace('|', "\\|")
    }

    fn find_icon_label(&self, cell: NodeIndex) -> Option<&'a str> {
        let tree = self.tree;
        if let Some(checkbox) = tree.subtree(cell).find(|&id| tree[id].has_attr_token("type", "checkbox")) {
            return Some(if tree[checkbox].attr("checked").is_some() { "☑" } else { "☐" });
        }
        let mut icons = tree.walk(cell, |id| matches!(tree[id].tag, "a" | "button" | "input")).skip(1);
        icons.find_map(|id| match tree[id].tag {
            "title" => tree.children(id).next().map(|text| tree[text].text),
            _ => tree[id].attr("aria-label").or_else(|| tree[id].attr("title")),
        })
    }
}

fn format_row(cells: &[String], width: usize) -> String {
    let padded = cells.iter().map(String::as_str).chain(std::iter::repeat("")).take(width);
    padded.flat_map(|cell| ["| ", cell, if cell.is_empty() { "" } else { " " }]).chain(["|"]).collect()
}
