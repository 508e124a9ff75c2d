//! Runs tree-sitter on one text, with repairs, cancellation, and limits on time and memory.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use ast_find_grammars::{has_scanner_overflowed, take_scanner_overflow};
use ast_find_source::CancellationToken;
use cpu_time::ThreadTime;

use crate::arena::ArenaTree;
use crate::repair::{ErrorSummary, RepairedText};
use crate::source_map::MappedText;
use crate::{Grammar, ParseError};

/// Base timeout per file; each MiB adds one second. Valid code parses in about 0.2 seconds per MiB.
const BASE_TIME_LIMIT: Duration = Duration::from_secs(10);
/// The default of [`crate::Parser::set_memory_limit`].
pub const DEFAULT_MAX_PARSE_MEMORY: u64 = 1 << 30;
/// The measured memory per progress callback, which tree-sitter makes every 100 parser operations. Unlike the
/// allocator's statistics, this estimate is per thread and deterministic. Peak RSS was 0.7 to 1.4 times the estimate
/// for ten files in seven languages.
const BYTES_PER_PROGRESS_CALLBACK: u64 = 6 << 10;
pub(crate) const MAX_REPAIR_ROUNDS: usize = 4;

/// Overwrites code that the grammar would misparse and that a regex cannot match. Preserves all offsets.
pub(crate) type Preprocessor = fn(&mut RepairedText<'_>);

/// The state that all parses of one file share.
pub(crate) struct TextParser {
    preprocess_source: Preprocessor,
    cancellation: CancellationToken,
    /// Wall-clock time and thread CPU time at the start of the parse. `time_limit` applies to CPU time, so that system
    /// load does not affect results. The wall clock is checked first: it is cheaper and an upper bound on CPU time.
    start_times: (Instant, Duration),
    time_limit: Duration,
    pub memory_limit: u64,
    pub peak_memory: u64,
    pub applies_repairs: bool,
}

fn read_clocks() -> (Instant, Duration) {
    (Instant::now(), ThreadTime::now().as_duration())
}

impl TextParser {
    pub fn new(cancellation: CancellationToken) -> TextParser {
        TextParser {
            preprocess_source: |_| {},
            cancellation,
            start_times: read_clocks(),
            time_limit: BASE_TIME_LIMIT,
            memory_limit: DEFAULT_MAX_PARSE_MEMORY,
            peak_memory: 0,
            applies_repairs: true,
        }
    }

    /// Restarts the time limit for a file of `file_len` bytes.
    pub fn start_file(&mut self, file_len: usize, preprocess_source: Preprocessor) {
        self.start_times = read_clocks();
        self.time_limit = BASE_TIME_LIMIT + Duration::from_secs(file_len as u64 >> 20);
        self.preprocess_source = preprocess_source;
    }

    /// Parses `text`, repairs it near syntax errors, and returns the tree with the lowest error cost.
    pub fn parse_with_repairs(
        &mut self,
        grammar: &Grammar,
        mut text: RepairedText<'_>,
    ) -> Result<ArenaTree, ParseError> {
        (self.preprocess_source)(&mut text);
        text.apply_repairs(grammar.get_preparse_rewrites(), |_| true);
        let mut best = self.parse_raw(grammar, &text)?;
        if !best.root_node().has_error() || !self.applies_repairs || grammar.language.parsing.repairs.is_empty() {
            return Ok(best);
        }
        let mut errors = ErrorSummary::from_root(best.root_node());
        let mut min_cost = errors.cost;
        for _ in 0..MAX_REPAIR_ROUNDS {
            if !text.apply_near_errors(&errors.spans, grammar.get_repairs()) {
                break;
            }
            let tree = self.parse_raw(grammar, &text)?;
            errors = ErrorSummary::from_root(tree.root_node());
            if errors.cost < min_cost {
                (best, min_cost) = (tree, errors.cost);
            }
        }
        Ok(best)
    }

    /// Parses `fragment` within the current file's time limit. Returns `None` if it has syntax errors.
    pub fn parse_fragment(
        &mut self,
        grammar: &Grammar,
        fragment: &MappedText,
    ) -> Result<Option<ArenaTree>, ParseError> {
        let mut text = RepairedText::new(&fragment.text);
        text.apply_repairs(grammar.get_preparse_rewrites(), |_| true);
        Ok(Some(self.parse_raw(grammar, &text)?).filter(|tree| !tree.root_node().has_error()))
    }

    fn parse_raw(&mut self, grammar: &Grammar, text: &RepairedText<'_>) -> Result<ArenaTree, ParseError> {
        self.parse_ranges(grammar.select_language(text.text.len()), text, &[])
    }

    /// Parses the ordered `ranges` of `text`, or all of it if there is none.
    pub fn parse_ranges(
        &mut self,
        language: &tree_sitter::Language,
        text: &RepairedText<'_>,
        ranges: &[tree_sitter::Range],
    ) -> Result<ArenaTree, ParseError> {
        let memory = Cell::new(0);
        let check_abort = || {
            if has_scanner_overflowed() {
                Some(ParseError::TooDeep)
            } else if self.cancellation.is_cancelled() {
                Some(ParseError::Cancelled)
            } else if memory.get() > self.memory_limit {
                Some(ParseError::MemoryLimit(self.memory_limit))
            } else {
                (self.start_times.0.elapsed() > self.time_limit
                    && read_clocks().1 - self.start_times.1 > self.time_limit)
                    .then_some(ParseError::TimeLimit(self.time_limit))
            }
        };
        let mut progress = |_: &tree_sitter::ParseState| {
            memory.set(memory.get() + BYTES_PER_PROGRESS_CALLBACK);
            check_abort().map_or(ControlFlow::Continue(()), |_| ControlFlow::Break(()))
        };
        let options = tree_sitter::ParseOptions::new().progress_callback(&mut progress);
        let parsed = ArenaTree::parse(|parser| {
            parser.set_language(language).expect("grammar ABI version is supported by tree-sitter");
            parser.set_included_ranges(ranges).expect("the ranges are ordered");
            text.parse_with(|text| {
                let mut read_chunk = |offset: usize, _| text.get(offset..).unwrap_or_default();
                parser.parse_with_options(&mut read_chunk, None, Some(options))
            })
        });
        let parsed = parsed.ok_or_else(|| check_abort().unwrap_or(ParseError::Cancelled));
        self.peak_memory = self.peak_memory.max(memory.get());
        if take_scanner_overflow() { Err(ParseError::TooDeep) } else { parsed }
    }
}
