//! Renders lists, with the item numbers that a browser displays.

use super::Renderer;
use crate::html::NodeIndex;

/// CommonMark allows at most nine digits in a list marker.
const MAX_ITEM_NUMBER: i64 = 999_999_999;

impl Renderer<'_, '_> {
    pub(super) fn render_list(&mut self, id: NodeIndex) {
        let (tree, omitted) = (self.tree, self.omitted);
        let children = || tree.children(id).filter(|&child| !omitted[child]);
        let parse_number = |id: NodeIndex, name| tree[id].attr(name)?.trim().parse::<i32>().ok().map(i64::from);
        let is_reversed = tree[id].attr("reversed").is_some();
        let default_start = if is_reversed { children().filter(|&child| tree[child].tag == "li").count() } else { 1 };
        let mut number = parse_number(id, "start").unwrap_or(default_start as i64);
        // The number and marker width of the last item written.
        let mut previous: Option<(i64, usize)> = None;
        let mut delimiter = '.';
        for child in children() {
            match (tree[child].tag, previous) {
                ("li", _) => {
                    number = parse_number(child, "value").unwrap_or(number);
                    // Only a list that starts at 1 may interrupt a paragraph.
                    if previous.is_some() || (tree[tree[id].parent].tag == "li" && number == 1) {
                        self.out.tighten_list();
                    }
                    // Markdown numbers items consecutively, but a different delimiter starts a new list.
                    let item_delimiter = match previous {
                        Some((last, _)) if number != last + 1 && delimiter == '.' => ')',
                        Some((last, _)) if number != last + 1 => '.',
                        _ => delimiter,
                    };
                    let (marker, label) = match tree[id].tag {
                        "ol" if (0..=MAX_ITEM_NUMBER).contains(&number) => (format!("{number}{item_delimiter} "), None),
                        "ol" => ("- ".to_owned(), Some(format!("{number}. "))),
                        _ => ("- ".to_owned(), None),
                    };
                    if self.render_item(child, &marker, label) {
                        (previous, delimiter) = (Some((number, marker.len())), item_delimiter);
                    }
                    number += if is_reversed { -1 } else { 1 };
                }
                // Invalid but common: a list that is a direct child of a list belongs to the preceding item.
                ("ul" | "ol", Some((_, marker_width))) => {
                    self.out.tighten_list();
                    self.render_item(child, &" ".repeat(marker_width), None);
                }
                _ => self.render_node(child),
            }
        }
    }

    /// Renders a list item, with `label` as its first text. Returns whether it had any content.
    pub(super) fn render_item(&mut self, id: NodeIndex, marker: &str, label: Option<String>) -> bool {
        self.out.open_item(marker);
        self.out.write_text(&label.unwrap_or_default());
        if self.tree[id].tag == "li" {
            self.render_children(id);
        } else {
            self.render_list(id);
        }
        self.out.close_container()
    }
}
