//! Parses a file to the extent that a [`Demand`] requires, and parses again if folding omitted required code.

use std::cell::LazyCell;

use ast_find_grammars::Language;
use ast_find_source::{Span, is_identifier_byte, is_word_byte};
use ast_find_syntax::{CandidateOffsets, Grammar, ParseError, ParseMode, Parser, Tree};
use rustc_hash::FxHashSet;

use crate::facts::{ExtractOptions, Facts};

/// The part of a file for which [`analyze`] must return the same tree and facts as a full parse.
#[derive(Clone, Copy)]
pub enum Demand<'a> {
    /// The entire file.
    Everything { mode: ParseMode, options: ExtractOptions },
    /// The definitions and imports outside function bodies.
    Outline,
    /// The code that surrounds the offsets that `anchors` reports.
    Candidates { mode: ParseMode, options: ExtractOptions, anchors: &'a dyn Anchors },
}

/// Locates the literals of which every match of a search contains at least one.
pub trait Anchors {
    /// Returns the offsets in `code` of the anchors and of the words in `aliases`.
    fn find_candidate_offsets(&self, code: &[u8], aliases: &[String]) -> CandidateOffsets;

    /// Returns the local names under which the imports in `facts` bind an anchor.
    fn collect_aliases(&self, facts: &Facts) -> Vec<String>;

    /// Estimates [`Anchors::collect_aliases`] without a parse. A missed alias costs a second parse.
    fn guess_aliases(&self, code: &[u8]) -> Vec<String>;
}

/// The result of [`analyze`]. Code outside the [`Demand`] may be absent.
pub struct Analysis {
    pub tree: Tree,
    pub facts: Facts,
}

impl Demand<'_> {
    /// The complete, query-independent facts.
    pub const ALL_FACTS: Demand<'static> = Demand::Everything {
        mode: ParseMode::Facts,
        options: ExtractOptions { calls: true, refs: false, imports: true },
    };

    /// The facts of [`Demand::ALL_FACTS`] and a tree of all code, as stored in the cache.
    pub const ALL_CODE: Demand<'static> = Demand::Everything {
        mode: ParseMode::Code,
        options: ExtractOptions { calls: true, refs: false, imports: true },
    };

    /// Returns whether the tree and the facts of [`Demand::ALL_CODE`] have all the detail that this demand requires.
    pub fn accepts_cached_tree(&self) -> bool {
        match *self {
            Demand::Everything { mode, options } | Demand::Candidates { mode, options, .. } => {
                mode <= ParseMode::Code && !options.refs
            }
            Demand::Outline => true,
        }
    }

    /// Returns whether `facts`, extracted for [`Demand::ALL_FACTS`], can substitute for the facts of this demand.
    /// References are not considered: they are never cached.
    pub fn accepts_complete_facts(&self, facts: &Facts) -> bool {
        matches!(self, Demand::Everything { .. }) || !facts.has_unbalanced_bodies
    }
}

/// Parses `code` and extracts its facts, omitting as much as `demand` allows.
pub fn analyze(
    parser: &mut Parser,
    grammar: &'static Grammar,
    code: &[u8],
    demand: &Demand<'_>,
) -> Result<Analysis, ParseError> {
    let mut analyzer = Analyzer { parser, grammar, code };
    match *demand {
        Demand::Everything { mode, options } => analyzer.parse_and_extract(mode, options, None),
        Demand::Outline => analyzer.fold_functions(ParseMode::Facts, ExtractOptions::default(), Vec::new()),
        Demand::Candidates { mode, options, anchors } => analyzer.analyze_candidates(mode, options, anchors),
    }
}

/// Parses everything outside functions, and the whole of each function that contains one of the sorted `anchors`. Also
/// returns the spans of the functions that lack their body.
pub fn analyze_declarations(
    parser: &mut Parser,
    grammar: &'static Grammar,
    code: &[u8],
    anchors: Vec<u32>,
    options: ExtractOptions,
) -> Result<(Analysis, Vec<Span>), ParseError> {
    let analysis = Analyzer { parser, grammar, code }.fold_functions(ParseMode::Code, options, anchors)?;
    let mut functions: Vec<Span> = analysis.facts.find_outermost_functions(&analysis.tree.folded).flatten().collect();
    functions.dedup();
    Ok((analysis, functions))
}

/// Facts from a parse for another purpose, which may spare [`analyze`] its own.
pub struct SharedFacts {
    facts: Facts,
    options: ExtractOptions,
    grammar: &'static Grammar,
    folded_bodies: Vec<Span>,
}

impl SharedFacts {
    /// `facts` were extracted from `tree` with `options`. The tree must have no dropped members and no truncation.
    pub fn new(tree: &Tree, facts: Facts, options: ExtractOptions) -> SharedFacts {
        SharedFacts { facts, options, grammar: tree.grammar(), folded_bodies: tree.folded.clone() }
    }

    pub fn language(&self) -> &'static Language {
        self.grammar.language
    }

    /// Returns the facts if they satisfy `demand`. `code` is the text from which they were extracted.
    pub fn into_facts(self, parser: &mut Parser, code: &[u8], demand: &Demand<'_>) -> Option<Facts> {
        let (analyzer, facts) = (Analyzer { parser, grammar: self.grammar, code }, self.facts);
        let is_satisfied = match *demand {
            Demand::Everything { options, .. } => options == self.options && self.folded_bodies.is_empty(),
            Demand::Candidates { options, anchors, .. } if options == self.options => {
                let aliases = [anchors.collect_aliases(&facts), facts.loader_aliases.clone()].concat();
                let mut candidates = anchors.find_candidate_offsets(code, &aliases);
                analyzer.retain_declarations(&mut candidates, &analyzer.find_missed_roots(&facts));
                !self.folded_bodies.iter().any(|&body| candidates.has_offset_in(body))
            }
            _ => false,
        };
        (is_satisfied && demand.accepts_complete_facts(&facts)).then_some(facts)
    }
}

struct Analyzer<'a> {
    parser: &'a mut Parser,
    grammar: &'static Grammar,
    code: &'a [u8],
}

impl Analyzer<'_> {
    fn parse_and_extract(
        &mut self,
        mode: ParseMode,
        options: ExtractOptions,
        candidates: Option<&CandidateOffsets>,
    ) -> Result<Analysis, ParseError> {
        let tree = self.parser.parse(self.grammar, self.code, mode, candidates)?;
        let facts = Facts::extract(&tree, self.code, options);
        Ok(Analysis { tree, facts })
    }

    /// Repeats the parse until no import declares a new alias and no dropped member affects name resolution.
    fn analyze_candidates(
        &mut self,
        mode: ParseMode,
        options: ExtractOptions,
        anchors: &dyn Anchors,
    ) -> Result<Analysis, ParseError> {
        let mut aliases = anchors.guess_aliases(self.code);
        let mut may_drop_members = true;
        let mut root_declarations = Vec::new();
        let may_resolve_origins = options.calls || options.refs || options.imports;
        loop {
            let mut candidates = anchors.find_candidate_offsets(self.code, &aliases);
            candidates.allows_dropping_members = may_drop_members;
            if may_resolve_origins {
                self.retain_declarations(&mut candidates, &root_declarations);
            }
            let analysis = self.parse_and_extract(mode, options, Some(&candidates))?;
            let mut missed_aliases = anchors.collect_aliases(&analysis.facts);
            missed_aliases.extend_from_slice(&analysis.facts.loader_aliases);
            missed_aliases.retain(|alias| !aliases.contains(alias));
            let is_complete = analysis.facts.is_resolution_complete(&analysis.tree, self.code, &candidates);
            let mut missed_roots =
                if may_resolve_origins { self.find_missed_roots(&analysis.facts) } else { Vec::new() };
            missed_roots.retain(|offset| root_declarations.binary_search(offset).is_err());
            if missed_aliases.is_empty() && missed_roots.is_empty() && is_complete {
                return Ok(analysis);
            }
            aliases.extend(missed_aliases);
            root_declarations.extend(missed_roots);
            root_declarations.sort_unstable();
            may_drop_members &= is_complete;
        }
    }

    /// Adds `offsets` and the offsets of the language's `declaration_keywords` to `candidates`.
    fn retain_declarations(&self, candidates: &mut CandidateOffsets, offsets: &[u32]) {
        let keywords = self.grammar.language.prefilter.declaration_keywords;
        candidates
            .in_code
            .extend(keywords.iter().flat_map(|keyword| self.find_word(keyword)).map(|start| start as u32));
        candidates.in_code.extend(offsets);
        candidates.in_code.sort();
    }

    /// Returns the offset of each `root_keywords` declaration that `facts` lack and whose name starts one of their paths.
    fn find_missed_roots(&self, facts: &Facts) -> Vec<u32> {
        let language = self.grammar.language;
        let def_name_ends =
            LazyCell::new(|| facts.defs.iter().map(|def| def.name.end as usize).collect::<FxHashSet<_>>());
        let roots = LazyCell::new(|| {
            let modules = facts.imports.iter().filter_map(|import| import.module.as_deref());
            let first_segments =
                modules.filter_map(|module| module.split(language.names.separator).find(|it| !it.is_empty()));
            let spans = facts.calls.iter().map(|call| call.root.span).chain(facts.refs.iter().map(|it| it.root.span));
            first_segments.map(str::as_bytes).chain(spans.map(|span| span.slice(self.code))).collect::<FxHashSet<_>>()
        });
        let is_missed = |keyword_end: usize| {
            let rest = &self.code[keyword_end..];
            let rest = rest.strip_prefix(b"!").unwrap_or(rest).trim_ascii_start();
            let name = &rest[..rest.iter().take_while(|&&byte| is_identifier_byte(byte) || byte == b'#').count()];
            !name.is_empty()
                && roots.contains(name)
                && !def_name_ends.contains(&(self.code.len() - rest.len() + name.len()))
        };
        let mut offsets = Vec::new();
        for keyword in language.prefilter.root_keywords {
            offsets.extend(
                self.find_word(keyword).filter(|start| is_missed(start + keyword.len())).map(|start| start as u32),
            );
        }
        offsets
    }

    fn find_word(&self, word: &str) -> impl Iterator<Item = usize> {
        let is_boundary = |offset: usize| self.code.get(offset).is_none_or(|&byte| !is_word_byte(byte));
        memchr::memmem::find_iter(self.code, word)
            .filter(move |&start| is_boundary(start.wrapping_sub(1)) && is_boundary(start + word.len()))
    }

    /// Folds each body that appears to be a function's. Then unfolds those that are outside functions, or inside a
    /// function that contains one of `anchors`.
    fn fold_functions(
        &mut self,
        mode: ParseMode,
        options: ExtractOptions,
        anchors: Vec<u32>,
    ) -> Result<Analysis, ParseError> {
        let anchors = CandidateOffsets { in_code: anchors, ..CandidateOffsets::default() };
        let in_code = anchors.in_code.clone();
        let mut candidates = CandidateOffsets { in_code, folds_functions_only: true, ..CandidateOffsets::default() };
        for _ in 0..2 {
            let (analysis, offset_count) =
                (self.parse_and_extract(mode, options, Some(&candidates))?, candidates.anywhere.len());
            let bodies = &analysis.tree.folded;
            for (body, function) in bodies.iter().zip(analysis.facts.find_outermost_functions(bodies)) {
                // An anchor inside the folded body itself is in a comment.
                let has_anchor = |function: Span| {
                    anchors.has_offset_in(Span::new(function.start, body.start))
                        || anchors.has_offset_in(Span::new(body.end, function.end))
                };
                if function.is_none_or(has_anchor) {
                    let line_ends =
                        memchr::memchr_iter(b'\n', body.slice(self.code)).map(|offset| body.start + offset as u32);
                    candidates.anywhere.extend(std::iter::once(body.start).chain(line_ends));
                }
            }
            if candidates.anywhere.len() == offset_count {
                return Ok(analysis);
            }
            candidates.anywhere.sort_unstable();
        }
        self.parse_and_extract(mode, options, None)
    }
}
