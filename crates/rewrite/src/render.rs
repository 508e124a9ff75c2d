//! Renders a file's new text from the steps of its replacements, handling nested matches, indentation and the requested
//! parentheses.
//!
//! Uses an explicit stack instead of recursion, so matches may nest to any depth.

use std::cell::OnceCell;

use ast_find_source::Span;
use ast_find_syntax::ParseError;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::original::OriginalFile;
use crate::roles::Position;
use crate::steps::{Capture, Step};
use crate::template_tree::SyntaxProperties;
use crate::{Change, Reason, RewriteError, SiteError, indent};

/// The maximum ratio of the output size to the combined size of the file and its templates.
const MAX_GROWTH_FACTOR: usize = 16;

pub(crate) struct Replacement<'a> {
    /// An index into [`crate::File::sites`].
    pub site: usize,
    pub span: Span,
    pub steps: Vec<Step<'a>>,
    /// Whether the template terminates its statement, which makes a semicolon directly after the match redundant.
    pub ends_statement: bool,
    pub properties: SyntaxProperties,
    /// The position of the match.
    pub position: Position,
    /// One level of the template's indentation.
    pub indent_unit: &'a str,
}

/// Identifies a fragment: the capture at index `step` of a replacement, or the whole replacement if `step` is `None`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FragmentId {
    pub replacement: usize,
    pub step: Option<usize>,
}

/// A range of code that must parse as one syntactic unit.
#[derive(Clone, Copy)]
pub(crate) struct Fragment {
    pub id: FragmentId,
    pub old: Span,
    /// The span in the output, including any added parentheses.
    pub new: Span,
    /// Whether `new` includes added parentheses.
    pub is_grouped: bool,
    /// For a replacement inside another match, the part of that match that contains it.
    pub bounds: Option<Span>,
    pub parent: Option<usize>,
}

/// The punctuation that is added to make fragments parse as intended.
#[derive(Default)]
pub(crate) struct Repairs {
    /// The opening and closing delimiter of each grouped fragment.
    pub groups: FxHashMap<FragmentId, (&'static str, &'static str)>,
    /// The indexes of the replacements that are preceded by a semicolon.
    pub semicolons: FxHashSet<usize>,
}

#[derive(Default)]
pub(crate) struct RenderOutput {
    pub text: Vec<u8>,
    /// The fragments in pre-order: each parent precedes its children.
    pub fragments: Vec<Fragment>,
    /// The output span of each `Step::Literal`, paired with the index of its replacement.
    pub literals: Vec<(Span, usize)>,
    /// One change per outermost match, paired with the index of its replacement.
    pub changes: Vec<(Change, usize)>,
    /// The output offsets at which template text was written. Bodies that contain these offsets are not folded.
    pub focus_offsets: Vec<u32>,
    /// For each replacement, whether it was written to `text`.
    pub written: Vec<bool>,
}

/// Reindents lines from the indentation `old`, a span of the source, to `new`, a span of the output.
#[derive(Clone, Copy, Default)]
struct IndentShift {
    old: Span,
    new: Span,
}

enum Task {
    /// Copies the source span `rest`, applying the replacements from index `first` on. `shift` is `None` for string
    /// contents.
    Copy {
        rest: Span,
        /// The span of the whole copy, unless it is the whole file.
        bounds: Option<Span>,
        first: usize,
        shift: Option<IndentShift>,
    },
    /// Executes a replacement's steps from index `next`. `shift` is `None` from a template line break until the next
    /// source text.
    Steps {
        replacement: usize,
        next: usize,
        base: Span,
        shift: Option<IndentShift>,
    },
    Close {
        fragment: usize,
        replaced_span: Span,
    },
}

struct Renderer<'a> {
    original: &'a OriginalFile<'a>,
    replacements: &'a [Replacement<'a>],
    repairs: &'a Repairs,
    output: RenderOutput,
    tasks: Vec<Task>,
    current_fragment: Option<usize>,
    line_start: u32,
    file_indent_unit: OnceCell<Option<&'a [u8]>>,
}

/// Renders the file with `replacements` applied. `replacements` must be sorted by span.
pub(crate) fn render_file(
    original: &OriginalFile<'_>,
    replacements: &[Replacement<'_>],
    repairs: &Repairs,
) -> Result<RenderOutput, RewriteError> {
    let text = original.source.text();
    let estimate_step_bytes = |step: &Step<'_>| match step {
        Step::Text(text) | Step::LineBreak(text) => text.len() + 16,
        _ => 16,
    };
    let template_bytes: usize =
        replacements.iter().flat_map(|replacement| &replacement.steps).map(estimate_step_bytes).sum();
    let max_output_bytes = (MAX_GROWTH_FACTOR * (text.len() + template_bytes) + (1 << 16)).min(u32::MAX as usize / 2);
    let output = RenderOutput {
        text: Vec::with_capacity(text.len() + template_bytes),
        written: vec![false; replacements.len()],
        ..RenderOutput::default()
    };
    let tasks = vec![Task::Copy {
        rest: Span::from(0..text.len()),
        bounds: None,
        first: 0,
        shift: Some(IndentShift::default()),
    }];
    let mut renderer = Renderer {
        original,
        replacements,
        repairs,
        output,
        tasks,
        current_fragment: None,
        line_start: 0,
        file_indent_unit: OnceCell::new(),
    };
    while let Some(task) = renderer.tasks.pop() {
        match task {
            Task::Copy { rest, bounds, first, shift } => renderer.copy_to_next_match(rest, bounds, first, shift)?,
            Task::Steps { replacement, next, base, shift } => renderer.execute_steps(replacement, next, base, shift)?,
            Task::Close { fragment, replaced_span } => renderer.close_fragment(fragment, replaced_span),
        }
        if let Some(fragment) = renderer.current_fragment.filter(|_| renderer.output.text.len() > max_output_bytes) {
            let site = replacements[renderer.output.fragments[fragment].id.replacement].site;
            return Err(RewriteError::Rejected(vec![SiteError { site, reason: Reason::TooLarge }]));
        }
    }
    Ok(renderer.output)
}

impl Renderer<'_> {
    fn output_len(&self) -> u32 {
        self.output.text.len() as u32
    }

    fn push_text(&mut self, text: &[u8]) {
        if let Some(offset) = memchr::memrchr(b'\n', text) {
            self.line_start = self.output_len() + offset as u32 + 1;
        }
        self.output.text.extend_from_slice(text);
    }

    fn push_template_text(&mut self, text: &[u8]) {
        self.output.focus_offsets.push(self.output_len());
        self.push_text(text);
    }

    /// Returns the shift from the indentation of the source line at `offset` to that of the last output line.
    fn compute_indent_shift(&self, offset: u32) -> IndentShift {
        IndentShift {
            old: self.original.find_line_indent(offset),
            new: indent::find_indent_span(&self.output.text, self.line_start),
        }
    }

    fn copy_source(&mut self, span: Span, shift: Option<IndentShift>) -> Result<(), ParseError> {
        let text = self.original.source.text();
        let mut offset = span.start;
        if let Some(IndentShift { old, new }) =
            shift.filter(|shift| shift.old.slice(text) != shift.new.slice(&self.output.text))
        {
            for line_feed in memchr::memchr_iter(b'\n', span.slice(text)).map(|len| span.start + len as u32) {
                let line_indent = indent::find_indent_span(&text[..span.end as usize], line_feed + 1);
                let is_blank = text.get(line_indent.end as usize).is_none_or(|&next| next == b'\n');
                if !is_blank && self.original.load_literals()?.find_containing(line_feed).is_none() {
                    self.push_text(Span::new(offset, line_indent.start).slice(text));
                    self.push_text(&indent::shift_indent(
                        line_indent.slice(text),
                        old.slice(text),
                        new.slice(&self.output.text),
                    ));
                    offset = line_indent.end;
                }
            }
        }
        self.push_text(Span::new(offset, span.end).slice(text));
        Ok(())
    }

    fn copy_to_next_match(
        &mut self,
        rest: Span,
        bounds: Option<Span>,
        first: usize,
        shift: Option<IndentShift>,
    ) -> Result<(), ParseError> {
        if self.replacements.get(first).is_none_or(|replacement| replacement.span.start >= rest.end) {
            return self.copy_source(rest, shift);
        }
        let mut next = first + self.replacements[first..].partition_point(|replacement| replacement.span < rest);
        while self
            .replacements
            .get(next)
            .is_some_and(|replacement| replacement.span.start < rest.end && !rest.contains(replacement.span))
        {
            next += 1;
        }
        let Some(replacement) = self.replacements.get(next).filter(|replacement| replacement.span.start < rest.end)
        else {
            return self.copy_source(rest, shift);
        };
        self.copy_source(Span::new(rest.start, replacement.span.start), shift)?;
        let has_semicolon = Span::new(replacement.span.end, rest.end).slice(self.original.code).starts_with(b";");
        let end = replacement.span.end + u32::from(replacement.ends_statement && has_semicolon);
        self.output.written[next] = true;
        self.tasks.push(Task::Copy { rest: Span::new(end, rest.end), bounds, first: next + 1, shift });
        self.push_text(if self.repairs.semicolons.contains(&next) { b";" } else { b"" });
        self.open_fragment(
            FragmentId { replacement: next, step: None },
            replacement.span,
            bounds,
            Span::new(replacement.span.start, end),
        );
        let current_shift = self.compute_indent_shift(replacement.span.start);
        self.tasks.push(Task::Steps {
            replacement: next,
            next: 0,
            base: current_shift.new,
            shift: Some(current_shift),
        });
        Ok(())
    }

    fn open_fragment(&mut self, id: FragmentId, old: Span, bounds: Option<Span>, replaced_span: Span) {
        let (fragment, new) = (self.output.fragments.len(), Span::new(self.output_len(), self.output_len()));
        let (group, parent) = (self.repairs.groups.get(&id), self.current_fragment.replace(fragment));
        self.output.fragments.push(Fragment { id, old, new, is_grouped: group.is_some(), bounds, parent });
        self.tasks.push(Task::Close { fragment, replaced_span });
        self.push_template_text(group.map_or(b"", |(open, _)| open.as_bytes()));
    }

    fn close_fragment(&mut self, index: usize, replaced_span: Span) {
        let Fragment { id, parent, new, .. } = self.output.fragments[index];
        if let Some((_, close)) = self.repairs.groups.get(&id) {
            let semicolon = self.output.text.pop_if(|last| *last == b';');
            self.push_text(close.as_bytes());
            self.output.fragments[index].new.end = self.output_len();
            self.output.text.extend(semicolon);
        } else {
            self.output.fragments[index].new.end = self.output_len();
        }
        self.output.focus_offsets.push(self.output_len().saturating_sub(1));
        self.current_fragment = parent;
        if parent.is_none() {
            let start = new.start - u32::from(self.repairs.semicolons.contains(&id.replacement));
            self.output
                .changes
                .push((Change { old: replaced_span, new: Span::new(start, self.output_len()) }, id.replacement));
        }
    }

    /// Executes steps until one copies source text, then pushes tasks for that copy and for the remaining steps.
    fn execute_steps(
        &mut self,
        index: usize,
        next: usize,
        base: Span,
        mut shift: Option<IndentShift>,
    ) -> Result<(), ParseError> {
        let (replacement, text) = (&self.replacements[index], self.original.source.text());
        for (step_index, step) in replacement.steps.iter().enumerate().skip(next) {
            match *step {
                Step::Text(template_text) => self.push_template_text(template_text.as_bytes()),
                Step::Literal(ref contents) if contents.is_empty() => {}
                Step::Literal(ref contents) => {
                    let start = self.output_len();
                    self.push_template_text(contents);
                    self.output.literals.push((Span::new(start, self.output_len()), index));
                }
                Step::Semicolon if self.output.text.ends_with(b";") => {}
                Step::Semicolon => self.push_template_text(b";"),
                Step::LineBreak(template_text) => {
                    let local_unit =
                        indent::detect_local_indent_unit(text, self.original.find_line_indent(replacement.span.start));
                    let unit =
                        local_unit.or_else(|| *self.file_indent_unit.get_or_init(|| indent::detect_indent_unit(text)));
                    let template_text = indent::convert_indent(
                        template_text.as_bytes(),
                        replacement.indent_unit.as_bytes(),
                        unit.unwrap_or(replacement.indent_unit.as_bytes()),
                    );
                    self.push_template_text(&[b"\n", base.slice(&self.output.text), &template_text].concat());
                    shift = None;
                }
                Step::Source(span) => {
                    let current_shift = *shift.get_or_insert_with(|| self.compute_indent_shift(span.start));
                    self.output.focus_offsets.push(self.output_len());
                    // Code that the pattern does not name can contain nested matches.
                    self.tasks.push(Task::Steps { replacement: index, next: step_index + 1, base, shift });
                    self.tasks.push(Task::Copy {
                        rest: span,
                        bounds: Some(span),
                        first: index + 1,
                        shift: Some(current_shift),
                    });
                    break;
                }
                Step::Capture(Capture { span, has_moved, is_text, is_enclosed, .. }) => {
                    let current_shift =
                        shift.filter(|_| !has_moved).unwrap_or_else(|| self.compute_indent_shift(span.start));
                    self.tasks.push(Task::Steps {
                        replacement: index,
                        next: step_index + 1,
                        base,
                        shift: shift.or(Some(current_shift)),
                    });
                    if !is_text && !is_enclosed {
                        self.open_fragment(FragmentId { replacement: index, step: Some(step_index) }, span, None, span);
                    }
                    self.tasks.push(Task::Copy {
                        rest: span,
                        bounds: Some(span),
                        first: index + 1,
                        shift: Some(current_shift).filter(|_| !is_text),
                    });
                    break;
                }
            }
        }
        Ok(())
    }
}
