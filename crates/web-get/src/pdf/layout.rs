//! Groups positioned glyphs into words, lines and paragraphs, in content stream order.

use pdf_extract::{ColorSpace, MediaBox, OutputDev, OutputError, Path, Transform};

use crate::markdown;

// Distances are fractions of the font size.
const WORD_GAP: f64 = 0.12;
const SAME_LINE: f64 = 0.6;
const PARAGRAPH_GAP: f64 = 1.55;
/// Minimum ratio of a heading's font size to the body font size.
const HEADING_SCALE: f64 = 1.18;

struct Line {
    text: String,
    page: usize,
    size: f64,
    /// Start coordinate along the writing direction.
    start: f64,
    end: f64,
    /// Coordinate perpendicular to the writing direction, increasing toward the top of the page.
    baseline: f64,
}

#[derive(Default)]
pub struct Layout {
    lines: Vec<Line>,
    page: usize,
}

impl Layout {
    pub fn page_count(&self) -> usize {
        self.page
    }

    pub fn into_markdown(mut self) -> String {
        self.lines.retain(|line| !line.text.trim().is_empty());
        let body_size = self.compute_body_font_size();
        let paragraphs = self.lines.chunk_by(continues_paragraph).map(|lines| {
            let text = join_lines(lines);
            let is_heading =
                lines.len() <= 3 && lines[0].size > body_size * HEADING_SCALE && text.contains(char::is_alphabetic);
            if is_heading { format!("## {}", text.replace("  \n", " ")) } else { text }
        });
        paragraphs.filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n\n")
    }

    /// Returns the median font size, weighted by text length.
    fn compute_body_font_size(&self) -> f64 {
        let mut sizes: Vec<(f64, usize)> = self.lines.iter().map(|line| (line.size, line.text.len())).collect();
        sizes.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut remaining_bytes = sizes.iter().map(|(_, bytes)| bytes).sum::<usize>() / 2;
        let median = sizes
            .iter()
            .find(|(_, bytes)| remaining_bytes.checked_sub(*bytes).map(|rest| remaining_bytes = rest).is_none());
        median.map_or(0.0, |(size, _)| *size)
    }
}

fn continues_paragraph(previous: &Line, line: &Line) -> bool {
    previous.page == line.page
        && (0.0..line.size * PARAGRAPH_GAP).contains(&(previous.baseline - line.baseline))
        && (previous.size - line.size).abs() < line.size * 0.1
}

/// Joins soft-wrapped `lines`, and keeps a line break after each line that ends before the right margin.
fn join_lines(lines: &[Line]) -> String {
    let margin = lines.iter().map(|line| line.end).fold(f64::MIN, f64::max);
    let was_wrapped = |previous: &Line, line: &Line| {
        let is_wide = previous.end - previous.start > previous.size * 12.0;
        is_wide && margin - previous.end < previous.size * 4.0 && !line.text.starts_with(['•', '◦', '▪'])
    };
    let runs = lines.chunk_by(was_wrapped).map(|run| {
        let mut text = String::new();
        for line in run {
            let ends_mid_word =
                text.strip_suffix(['-', '\u{ad}']).is_some_and(|stem| stem.ends_with(char::is_alphabetic));
            if !ends_mid_word {
                text.push(' ');
            } else if line.text.starts_with(char::is_lowercase) {
                text.pop();
            }
            text.push_str(line.text.trim());
        }
        markdown::render_paragraph(&text)
    });
    runs.collect::<Vec<_>>().join("  \n")
}

fn expand_ligature(glyph: &str) -> &str {
    match glyph {
        "ﬀ" => "ff",
        "ﬁ" => "fi",
        "ﬂ" => "fl",
        "ﬃ" => "ffi",
        "ﬄ" => "ffl",
        "ﬅ" | "ﬆ" => "st",
        _ => glyph,
    }
}

impl OutputDev for Layout {
    fn begin_page(&mut self, _: u32, _: &MediaBox, _: Option<(f64, f64, f64, f64)>) -> Result<(), OutputError> {
        Ok(())
    }

    /// The only strokes left by `simplify` are its page start markers.
    fn stroke(&mut self, _: &Transform, _: &ColorSpace, _: &[f64], _: &Path) -> Result<(), OutputError> {
        self.page += 1;
        Ok(())
    }

    fn output_character(
        &mut self,
        transform: &Transform,
        width: f64,
        _: f64,
        font_size: f64,
        glyph: &str,
    ) -> Result<(), OutputError> {
        // Project onto the writing direction, so that rotated pages need no special case.
        let scale = transform.m11.hypot(transform.m12);
        let (cos, sin) = (transform.m11 / scale, transform.m12 / scale);
        let (start, baseline) = (transform.m31 * cos + transform.m32 * sin, transform.m32 * cos - transform.m31 * sin);
        let (size, end) = (font_size.abs() * transform.m21.hypot(transform.m22), start + width * font_size * scale);
        let glyph = expand_ligature(glyph);
        match self.lines.last_mut() {
            Some(line)
                if line.page == self.page && (line.baseline - baseline).abs() <= line.size.max(size) * SAME_LINE =>
            {
                if start - line.end > size * WORD_GAP || line.end - start > size * 2.0 {
                    line.text.push(' ');
                }
                // A line may start with a footnote marker or a bullet, so use the font size of the later glyphs.
                if line.text.len() <= 4 {
                    (line.size, line.baseline) = (size, baseline);
                }
                line.text.push_str(glyph);
                line.end = end;
            }
            _ => self.lines.push(Line { text: glyph.to_owned(), page: self.page, size, start, end, baseline }),
        }
        Ok(())
    }

    fn end_page(&mut self) -> Result<(), OutputError> {
        Ok(())
    }

    fn begin_word(&mut self) -> Result<(), OutputError> {
        Ok(())
    }

    fn end_word(&mut self) -> Result<(), OutputError> {
        Ok(())
    }

    fn end_line(&mut self) -> Result<(), OutputError> {
        Ok(())
    }
}
