//! Joins the code regions of markup into one program, by overwriting the markup between them with filler.
//!
//! Consecutive regions become the elements of an array, and a scope becomes an arrow function, so that its variables
//! shadow imports: `<p v-for="x in xs" @click="f(x);">` becomes `[(x)=>[xs,()=>{f(x);}]]`.

use std::borrow::Cow;

use ast_find_source::Span;

use super::LanguageSource;
use super::entities::decode_entities;
use super::layout::{Layout, Region, RegionKind};
use super::lexer::{CodeBytes, iter_top_level_offsets};
use super::markup::{Dialect, Markup, Piece};

/// The filler that starts the body of a scope, and the filler that ends it.
type Delimiters = (&'static str, &'static str);

const ARROW_BODY: Delimiters = (")=>[", "]");
/// For a gap of two bytes: the body is the default value of the last parameter.
const DEFAULT_VALUE_BODY: Delimiters = ("=[", "])=>0");
const FUNCTION_BODY: Delimiters = ("{[", "]}");
const HANDLER_START: &str = "()=>{";

#[derive(Default)]
struct Assembler<'a> {
    file: &'a [u8],
    text: Vec<u8>,
    layout: Layout,
    /// The filler to write after the last region.
    filler: String,
    is_array_open: bool,
    /// The filler that closes each open scope.
    scope_closers: Vec<&'static str>,
    /// The closers of the scopes that have ended, innermost first. They wait for a gap that is long enough, which
    /// extends their scopes but loses no code.
    deferred_closers: String,
    /// Closers that were still deferred when a scope opened, each with the number of scopes that were open before it.
    outer_closers: Vec<(usize, String)>,
    /// If the last region opened a scope, the possible forms of its body, preferred form first.
    body_forms: &'static [Delimiters],
}

/// Returns `None` if `markup` has no code.
pub(super) fn assemble_script(markup: Markup<'_>) -> Option<LanguageSource<'static>> {
    let Markup { file, mut pieces, mut unsearched, implied_names, dialect, .. } = markup;
    if unsearched.is_empty() && pieces.is_empty() {
        return None;
    }
    let Assembler { text, mut layout, .. } = Assembler::assemble(file, &pieces).or_else(|| {
        // The filler for the unclosed scopes does not fit, so only the scripts are parsed.
        pieces.retain(|piece| match piece {
            Piece::Code(region) if region.kind == RegionKind::Script => true,
            Piece::Code(region) => {
                unsearched.push(region.span);
                false
            }
            Piece::CloseScopes(_) => false,
        });
        Assembler::assemble(file, &pieces)
    })?;
    layout.unsearched.extend(unsearched);
    layout.unsearched.sort_unstable();
    layout.implied_names = implied_names;
    let extension = match dialect {
        Dialect::Js => ".js",
        Dialect::Ts => ".ts",
        Dialect::Tsx => ".tsx",
    };
    let language = ast_find_grammars::detect_by_file_name(extension.as_bytes())?;
    Some(LanguageSource { language, text: Cow::Owned(text), layout })
}

impl<'a> Assembler<'a> {
    fn assemble(file: &'a [u8], pieces: &[Piece]) -> Option<Assembler<'a>> {
        let text = file.iter().map(|&byte| if byte == b'\n' { byte } else { b' ' }).collect();
        let mut assembler = Assembler { file, text, ..Assembler::default() };
        for piece in pieces {
            match *piece {
                Piece::Code(region) if region.kind == RegionKind::Script => assembler.push_script(region)?,
                Piece::Code(region) => assembler.push_markup_code(region),
                Piece::CloseScopes(open_count) => {
                    assembler.close_scopes(open_count);
                    assembler.scope_closers.truncate(open_count);
                }
            }
        }
        if assembler.is_array_open {
            assembler.close_array();
        } else {
            // A line feed suffices after the last script. More filler would extend the program's span.
            assembler.filler.truncate(usize::from(assembler.measure_gap(file.len() as u32) > 0));
        }
        assembler.write_filler(file.len() as u32)?;
        Some(assembler)
    }

    fn find_gap_start(&self) -> u32 {
        self.layout.regions.last().map_or(0, |region| region.span.end)
    }

    fn measure_gap(&self, gap_end: u32) -> usize {
        gap_end.saturating_sub(self.find_gap_start()) as usize
    }

    /// Writes the pending filler after the last region. Returns `None` if it would extend past `gap_end`.
    fn write_filler(&mut self, gap_end: u32) -> Option<()> {
        let gap_start = self.find_gap_start() as usize;
        let gap = self.text.get_mut(gap_start..gap_end as usize)?;
        gap.get_mut(..self.filler.len())?.copy_from_slice(self.filler.as_bytes());
        self.filler.clear();
        Some(())
    }

    /// Takes the closers of all but the first `open_count` scopes.
    fn close_scopes(&mut self, open_count: usize) {
        for index in (open_count..self.scope_closers.len()).rev() {
            let closer = std::mem::take(&mut self.scope_closers[index]);
            // The closer of a scope with no body completes its header, so it cannot be deferred.
            if !closer.is_empty() && !std::mem::take(&mut self.body_forms).is_empty() {
                self.filler.push_str(closer);
            } else {
                self.deferred_closers.push_str(closer);
            }
            let outer_closers = self.outer_closers.pop_if(|(scope_index, _)| *scope_index == index);
            self.deferred_closers.extend(outer_closers.map(|(_, closers)| closers));
        }
    }

    /// Closes the array and every scope in it. The scopes remain in `scope_closers`, with no closer.
    fn close_array(&mut self) {
        self.close_scopes(0);
        self.filler += &std::mem::take(&mut self.deferred_closers);
        self.filler.push(']');
        self.is_array_open = false;
    }

    fn push_script(&mut self, region: Region) -> Option<()> {
        if self.is_array_open {
            self.close_array();
            self.filler.push(';');
        }
        self.write_filler(region.span.start)?;
        self.text[region.span.range()].copy_from_slice(region.span.slice(self.file));
        self.layout.regions.push(region);
        // Ends a line comment and the last statement. A semicolon alone would extend that statement's span.
        self.filler.push_str("\n{};");
        Some(())
    }

    fn push_markup_code(&mut self, mut region: Region) {
        let mut code = region.span.slice(self.file).to_vec();
        let has_entities = region.decodes_entities && code.contains(&b'&');
        let padded_literals = if has_entities { decode_entities(&mut code) } else { Vec::new() };
        let is_gap_short = self.measure_gap(region.span.start)
            < self.filler.len() + self.body_forms.last().map_or(1, |(start, _)| start.len()) + HANDLER_START.len();
        if region.kind == RegionKind::Handler && is_gap_short && !code.contains(&b';') {
            region.kind = RegionKind::Expression;
        }
        let opens_scope = matches!(region.kind, RegionKind::Parameters | RegionKind::Signature);
        let mut lexer = CodeBytes::new(&code);
        // Unbalanced code would change the parse of the regions after it.
        if !lexer.check_balanced() || self.write_opener(region).is_none() {
            self.scope_closers.extend(opens_scope.then_some(""));
            return self.layout.unsearched.push(region.span);
        }
        self.text[region.span.range()].copy_from_slice(&code);
        self.layout.regions.push(region);
        let start = region.span.start;
        self.layout
            .unsearched
            .extend(padded_literals.iter().map(|span| Span::new(start + span.start, start + span.end)));
        self.filler.extend(lexer.ends_in_line_comment.then_some('\n'));
        if opens_scope && !self.deferred_closers.is_empty() {
            self.outer_closers.push((self.scope_closers.len(), std::mem::take(&mut self.deferred_closers)));
        }
        match region.kind {
            RegionKind::Statements | RegionKind::Handler => self.filler.push('}'),
            RegionKind::Parameters => {
                let has_default = iter_top_level_offsets(&code).any(|offset| code[offset] == b'=');
                self.body_forms = if has_default { &[ARROW_BODY] } else { &[ARROW_BODY, DEFAULT_VALUE_BODY] };
                self.scope_closers.push(")=>0");
            }
            RegionKind::Signature => {
                self.body_forms = &[FUNCTION_BODY];
                self.scope_closers.push("{}");
            }
            _ => {}
        }
    }

    /// Writes the filler before `region`. Returns `None`, and changes nothing, if the filler does not fit.
    fn write_opener(&mut self, region: Region) -> Option<()> {
        let opener = match region.kind {
            RegionKind::Statements | RegionKind::Handler => HANDLER_START,
            RegionKind::Parameters => "(",
            RegionKind::Signature => "function ",
            _ => "",
        };
        let available_len = self.measure_gap(region.span.start).checked_sub(self.filler.len() + opener.len())?;
        if self.body_forms.is_empty() {
            if self.deferred_closers.len() <= available_len.checked_sub(1)? {
                self.filler += &std::mem::take(&mut self.deferred_closers);
            }
            self.filler.push(if self.is_array_open { ',' } else { '[' });
        } else {
            let (body_start, body_end) = self.body_forms.iter().find(|(start, _)| start.len() <= available_len)?;
            *self.scope_closers.iter_mut().rfind(|closer| !closer.is_empty())? = body_end;
            self.filler.push_str(body_start);
        }
        self.filler.push_str(opener);
        (self.is_array_open, self.body_forms) = (true, &[]);
        self.write_filler(region.span.start)
    }
}
