//! Finds the unique match for a block. Returns an error if there is no match or several equally strict matches.
//!
//! An exact match is tried first. If that fails, the file and SEARCH are normalized to remove all tolerated drift, and
//! each match of the normalized texts is classified by the strictest pass that accepts it. All passes therefore share
//! one scan, and no pass accepts different words.

mod candidate;
mod closest;
mod escapes;
mod indent;
mod merge;
mod normalize;
mod tokens;

use std::cell::OnceCell;
use std::ops::Range;

use self::candidate::{Candidate, find_line_start};
use self::normalize::NormalizedText;
use ast_find_source::{Code, Diagnostic, Source, Span};
use bstr::ByteSlice;
use encoding_rs::WINDOWS_1252;
use memchr::memmem::Finder;

use crate::splice::is_legacy_encoding;
use crate::{Block, Edit};

/// The limit on candidate bytes compared per block. Only a SEARCH with a very large number of matches reaches it.
const MAX_COMPARED_BYTES: usize = 1 << 27;
const MAX_LISTED_LINES: usize = 20;

/// The kind of drift that a match required, ordered from strict to tolerant. Each pass also tolerates the drift of the
/// preceding passes. All passes ignore the line ending style.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pass {
    Exact,
    /// Trailing whitespace differs.
    TrimmedLines,
    Indentation,
    /// The amount of whitespace within a line differs.
    Whitespace,
    BlankLines,
    /// Typographic quotes, dashes or spaces differ, or U+FFFD represents an invalid UTF-8 byte.
    Typography,
    /// The block has one extra level of backslash escaping.
    Escapes,
    /// The file contains SEARCH encoded as Windows-1252.
    Encoding,
}

impl Pass {
    /// Returns the stable name used in output records.
    pub fn name(self) -> &'static str {
        match self {
            Pass::Exact => "exact",
            Pass::TrimmedLines => "trimmed_lines",
            Pass::Indentation => "indentation",
            Pass::Whitespace => "whitespace",
            Pass::BlankLines => "blank_lines",
            Pass::Typography => "typography",
            Pass::Escapes => "escapes",
            Pass::Encoding => "encoding",
        }
    }
}

pub(crate) struct BlockMatch {
    pub edit: Edit,
    pub pass: Pass,
}

pub(crate) struct Matcher<'a> {
    source: &'a Source,
    text: &'a [u8],
    normalized: OnceCell<NormalizedText>,
}

impl<'a> Matcher<'a> {
    pub fn new(source: &'a Source) -> Matcher<'a> {
        Matcher { source, text: source.text(), normalized: OnceCell::new() }
    }

    /// Returns exactly one match, or at least one if `block.replace_all` is set.
    pub fn find_matches(&self, block: &Block) -> Result<Vec<BlockMatch>, Diagnostic> {
        if block.search.is_empty() {
            return self.match_empty_file(block);
        }
        let matched = self.match_block(block)?;
        if !matched.is_empty() {
            return Ok(matched);
        }
        let unescaped = escapes::generate_unescaped_variants(block).into_iter().map(|variant| (variant, Pass::Escapes));
        for (variant, pass) in unescaped.chain(self.encode_as_windows_1252(block).map(|block| (block, Pass::Encoding)))
        {
            let matched = self.match_block(&variant)?;
            if !matched.is_empty() {
                return Ok(matched.into_iter().map(|matched| BlockMatch { pass, ..matched }).collect());
            }
        }
        Err(closest::build_no_match_error(self.source, block))
    }

    fn match_empty_file(&self, block: &Block) -> Result<Vec<BlockMatch>, Diagnostic> {
        if !self.text.is_empty() {
            let message = "an empty SEARCH creates a file, but this one exists; put the lines to replace into SEARCH";
            return Err(Diagnostic::error(Code::FileExists, message));
        }
        Ok(vec![BlockMatch { edit: Edit { span: Span::default(), text: block.replace.clone() }, pass: Pass::Exact }])
    }

    /// Re-encodes `block` for a non-UTF-8 file. A match of the non-ASCII SEARCH confirms the encoding for REPLACE.
    fn encode_as_windows_1252(&self, block: &Block) -> Option<Block> {
        if block.search.is_ascii() || !is_legacy_encoding(self.text) {
            return None;
        }
        let encode = |text: &[u8]| {
            let (bytes, _, unmappable) = WINDOWS_1252.encode(text.to_str().ok()?);
            (!unmappable).then(|| bytes.into_owned())
        };
        // An unencodable REPLACE is left as UTF-8, so that `splice_edits` reports the unsupported character.
        let replace = encode(&block.replace).unwrap_or_else(|| block.replace.clone());
        Some(Block { search: encode(&block.search)?, replace, ..block.clone() })
    }

    fn match_block(&self, block: &Block) -> Result<Vec<BlockMatch>, Diagnostic> {
        let exact_ranges = self.find_exact_matches(block)?;
        if exact_ranges.is_empty() {
            return self.find_tolerant_matches(block);
        }
        if exact_ranges.len() > 1 && !block.replace_all {
            return Err(self.build_ambiguity_error(exact_ranges.iter().map(|range| range.start), Pass::Exact));
        }
        let to_match = |range: Range<usize>| {
            let reindented = find_line_start(self.text, range.start)
                .filter(|&start| start < range.start)
                .filter(|_| block.search.trim_ascii_end().find_byte(b'\n').is_none())
                .and_then(|_| Candidate::align_lines(self.text, normalize::trim_range(self.text, range.clone()), block))
                .filter(|candidate| indent::needs_reindent(block, candidate.find_first_indent()));
            match reindented {
                Some(candidate) => {
                    BlockMatch { edit: merge::build_edit(self.text, &candidate, block), pass: Pass::Indentation }
                }
                None => {
                    BlockMatch { edit: Edit { span: range.into(), text: block.replace.clone() }, pass: Pass::Exact }
                }
            }
        };
        Ok(exact_ranges.into_iter().map(to_match).collect())
    }

    /// Returns the literal occurrences of `block.search`; only whole-line occurrences if `block.by_lines` is set.
    fn find_exact_matches(&self, block: &Block) -> Result<Vec<Range<usize>>, Diagnostic> {
        let text = self.text;
        if !block.by_lines {
            return self.find_occurrences(text, &block.search, block, |range| {
                (!tokens::splits_token(text, &range)).then_some(range)
            });
        }
        let needle = block.search.strip_suffix(b"\n").filter(|rest| !rest.is_empty()).unwrap_or(&block.search);
        let is_unindented = !needle[0].is_ascii_whitespace();
        let starts_line = |offset: usize| offset == 0 || text[offset - 1] == b'\n';
        let lines = self.find_occurrences(text, needle, block, |Range { start, end }| {
            let end = if needle.len() == block.search.len() { end } else { (end + 1).min(text.len()) };
            let ends_line = start + needle.len() == text.len() || text[end - 1] == b'\n';
            // Patches often omit indentation, so an indented occurrence is an equally likely candidate.
            let is_at_line_start = starts_line(start) || is_unindented && find_line_start(text, start).is_some();
            (ends_line && is_at_line_start && end - start >= block.search.len().min(text.len() - start))
                .then_some(start..end)
        })?;
        Ok(if lines.iter().any(|range| starts_line(range.start)) { lines } else { Vec::new() })
    }

    fn find_tolerant_matches(&self, block: &Block) -> Result<Vec<BlockMatch>, Diagnostic> {
        let needle = NormalizedText::new(&block.search).text;
        let is_absent = |word: &&[u8]| self.text.find(word).is_none();
        if needle.is_empty() || tokens::find_longest_words(&block.search, 8).iter().any(is_absent) {
            return Ok(Vec::new());
        }
        let normalized = self.normalized.get_or_init(|| NormalizedText::new(self.text));
        let mut candidates = self.find_occurrences(&normalized.text, &needle, block, |range| {
            let trimmed_span = normalized.to_original_range(range);
            (!tokens::splits_token(self.text, &trimmed_span))
                .then(|| Candidate::align_lines(self.text, trimmed_span, block))?
        })?;
        if block.by_lines {
            let strictest_line_pass =
                candidates.iter().filter(|candidate| candidate.is_whole_lines).map(|candidate| candidate.pass).min();
            let is_one_line = !needle.contains(&b'\n');
            let is_alternative = |candidate: &Candidate| match strictest_line_pass {
                Some(line_pass) => candidate.pass == Pass::Exact && line_pass > Pass::Indentation,
                None => candidate.pass == Pass::Exact || is_one_line,
            };
            candidates.retain(|candidate| candidate.is_whole_lines || is_alternative(candidate));
            if let Some(pass) =
                strictest_line_pass.filter(|_| candidates.iter().any(|candidate| !candidate.is_whole_lines))
            {
                return Err(
                    self.build_ambiguity_error(candidates.iter().map(|candidate| candidate.trimmed_span.start), pass)
                );
            }
        }
        let Some(pass) = candidates.iter().map(|candidate| candidate.pass).min() else { return Ok(Vec::new()) };
        candidates.retain(|candidate| block.replace_all || candidate.pass == pass);
        if candidates.len() > 1 && !block.replace_all {
            return Err(
                self.build_ambiguity_error(candidates.iter().map(|candidate| candidate.trimmed_span.start), pass)
            );
        }
        Ok(candidates
            .iter()
            .map(|candidate| BlockMatch { edit: merge::build_edit(self.text, candidate, block), pass: candidate.pass })
            .collect())
    }

    /// Returns the occurrences of `needle` for which `accept` returns `Some`. They may overlap unless
    /// `block.replace_all` is set.
    fn find_occurrences<T>(
        &self,
        haystack: &[u8],
        needle: &[u8],
        block: &Block,
        accept: impl Fn(Range<usize>) -> Option<T>,
    ) -> Result<Vec<T>, Diagnostic> {
        let finder = Finder::new(needle);
        let (mut accepted, mut search_start, mut compared_bytes) = (Vec::new(), 0, 0);
        while let Some(start) = finder.find(&haystack[search_start..]).map(|offset| search_start + offset) {
            compared_bytes += needle.len();
            if compared_bytes > MAX_COMPARED_BYTES + haystack.len() {
                let message = "SEARCH has too many matches; add context lines unique to the intended location";
                return Err(Diagnostic::error(Code::AmbiguousMatch, message));
            }
            let candidate = accept(start..start + needle.len());
            search_start = start + if candidate.is_some() && block.replace_all { needle.len() } else { 1 };
            accepted.extend(candidate);
        }
        Ok(accepted)
    }

    fn build_ambiguity_error(&self, starts: impl ExactSizeIterator<Item = usize>, pass: Pass) -> Diagnostic {
        let count = starts.len();
        let lines: Vec<_> =
            starts.take(MAX_LISTED_LINES).map(|offset| self.source.lines().find_line(offset as u32)).collect();
        let mut line_numbers: Vec<_> = lines.iter().map(u32::to_string).collect();
        let last = if count > MAX_LISTED_LINES { "more".to_owned() } else { line_numbers.pop().unwrap_or_default() };
        let message = format!(
            "SEARCH matches {count} locations ({} pass), at lines {} and {last}; add context lines to SEARCH and \
             REPLACE until the match is unique, or set replaceAll in a JSON patch to replace every match",
            pass.name(),
            line_numbers.join(", "),
        );
        Diagnostic::error(Code::AmbiguousMatch, message).with_lines(lines)
    }
}
