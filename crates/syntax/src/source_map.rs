//! Concatenated source ranges, with a source map to the original byte offsets.

use ast_find_source::Span;

#[derive(Default)]
pub(crate) struct MappedText {
    pub text: Vec<u8>,
    /// Start offset of each segment in `text` and in the original file.
    segments: Vec<(u32, u32)>,
}

impl MappedText {
    /// Appends `text`, mapped to the same number of bytes at `original_offset` in the file.
    pub fn push_text(&mut self, text: &[u8], original_offset: u32) {
        if !text.is_empty() {
            self.segments.push((self.text.len() as u32, original_offset));
            self.text.extend_from_slice(text);
        }
    }

    pub fn copy_span(&mut self, file: &[u8], span: Span) {
        self.push_text(span.slice(file), span.start);
    }

    /// Appends `open` and `close` as a placeholder, mapped to the start and end of `span`.
    pub fn push_placeholder(&mut self, span: Span, open: &[u8], close: &[u8]) {
        self.push_text(open, span.start);
        self.push_text(close, span.end - close.len() as u32);
    }

    pub fn source_map(&self) -> SourceMap<'_> {
        SourceMap { segments: &self.segments, segment_index: 0 }
    }
}

/// Maps offsets in a [`MappedText`] to file offsets. Lookups are fastest when consecutive offsets are close.
#[derive(Default)]
pub(crate) struct SourceMap<'a> {
    segments: &'a [(u32, u32)],
    segment_index: usize,
}

impl SourceMap<'_> {
    pub fn map_start(&mut self, offset: u32) -> u32 {
        if self.segments.is_empty() {
            return offset;
        }
        while self.segments.get(self.segment_index + 1).is_some_and(|next| next.0 <= offset) {
            self.segment_index += 1;
        }
        while self.segments[self.segment_index].0 > offset {
            self.segment_index -= 1;
        }
        let (segment_start, original_offset) = self.segments[self.segment_index];
        original_offset + (offset - segment_start)
    }

    pub fn map_end(&mut self, offset: u32) -> u32 {
        offset.checked_sub(1).map_or(0, |last| self.map_start(last) + 1)
    }
}
