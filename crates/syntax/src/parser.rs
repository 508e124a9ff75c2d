//! Parses source text into a [`Tree`]: folds, parses, repairs the text, verifies the folds and corrects the tree.

use ast_find_grammars::LexicalRules;
use ast_find_source::CancellationToken;

use crate::adapter::{FragmentParser, get_adapter};
use crate::correction::correct_tree;
use crate::fold::{self, CandidateOffsets, FoldOptions};
use crate::repair::RepairedText;
use crate::source_map::SourceMap;
use crate::text_parser::{MAX_REPAIR_ROUNDS, TextParser};
use crate::{Grammar, ParseError, ParseMode, Tree, UnrepairedTree};

const MAX_FOLD_ROUNDS: usize = 5;
const MIN_SAVINGS_DIVISOR: usize = 3;

/// A per-thread parser for all languages.
pub struct Parser {
    text_parser: TextParser,
}

impl Default for Parser {
    fn default() -> Parser {
        Parser::new(CancellationToken::default())
    }
}

impl Parser {
    /// Creates a parser. Cancelling `cancellation` aborts a parse in progress.
    pub fn new(cancellation: CancellationToken) -> Parser {
        Parser { text_parser: TextParser::new(cancellation) }
    }

    /// Sets the estimated memory use, in bytes, above which a parse fails.
    pub fn set_memory_limit(&mut self, bytes: u64) {
        self.text_parser.memory_limit = bytes;
    }

    /// Returns the estimated memory use, in bytes, of the largest parse since the previous call.
    pub fn take_peak_memory(&mut self) -> u64 {
        std::mem::take(&mut self.text_parser.peak_memory)
    }

    /// Disables the repairs of syntax errors. Their regexes take milliseconds to compile on first use.
    pub fn without_repairs(mut self) -> Parser {
        self.text_parser.applies_repairs = false;
        self
    }

    /// Parses `file`. If `candidates` is given, bodies that contain no candidate offset may be empty in the tree.
    pub fn parse(
        &mut self,
        grammar: &'static Grammar,
        file: &[u8],
        mode: ParseMode,
        candidates: Option<&CandidateOffsets>,
    ) -> Result<Tree, ParseError> {
        let adapter = get_adapter(grammar.language);
        self.text_parser.start_file(file.len(), adapter.preprocess_source);
        let lexical_rules =
            if mode == ParseMode::Full { None } else { grammar.language.parsing.lexical_rules.as_ref() };
        let folded = lexical_rules
            .map(|lexical_rules| self.parse_folded(grammar, lexical_rules, file, mode, candidates))
            .transpose()?
            .flatten();
        let mut tree = match folded {
            Some(tree) => tree,
            None => self.parse_unfolded(grammar, lexical_rules, file)?,
        };
        let mut fragments = FragmentParser { parser: &mut self.text_parser, tree: &mut tree, file };
        (adapter.complete_tree)(
            &mut fragments,
            mode,
            candidates.filter(|candidates| !candidates.folds_functions_only),
        )?;
        let mut text = RepairedText::new(file);
        let mut misparsed = correct_tree(&mut tree, file);
        for _ in 0..MAX_REPAIR_ROUNDS {
            if misparsed.is_empty()
                || !self.text_parser.applies_repairs
                || !text.apply_near_errors(&misparsed, grammar.get_repairs())
            {
                break;
            }
            tree = Tree::new(grammar);
            tree.append_subtree(
                self.text_parser.parse_with_repairs(grammar, text.clone())?.root_node(),
                file,
                SourceMap::default(),
            );
            misparsed = correct_tree(&mut tree, file);
        }
        Ok(tree)
    }

    /// Parses `file`, or only `range` of it, with the grammar of rules and the usual limits.
    pub fn parse_unrepaired(
        &mut self,
        grammar: &'static Grammar,
        file: &[u8],
        range: Option<tree_sitter::Range>,
    ) -> Result<UnrepairedTree, ParseError> {
        let code_len = range.map_or(file.len(), |range| range.end_byte - range.start_byte);
        self.text_parser.start_file(code_len, |_| {});
        let rule_language = grammar.language.parsing.rule_grammar.map(tree_sitter::Language::new);
        let language = rule_language.as_ref().unwrap_or_else(|| grammar.select_language(code_len));
        let tree = self.text_parser.parse_ranges(language, &RepairedText::new(file), range.as_slice())?;
        Ok(UnrepairedTree { grammar, tree })
    }

    fn parse_unfolded(
        &mut self,
        grammar: &'static Grammar,
        lexical_rules: Option<&'static LexicalRules>,
        file: &[u8],
    ) -> Result<Tree, ParseError> {
        let (mut tree, mut text) = (Tree::new(grammar), RepairedText::new(file));
        let mut parsed = self.text_parser.parse_with_repairs(grammar, text.clone())?;
        if parsed.root_node().has_error() {
            tree.conflicts = text.blank_conflict_markers();
        }
        if !tree.conflicts.is_empty() {
            parsed = self.text_parser.parse_with_repairs(grammar, text)?;
        }
        tree.append_subtree(parsed.root_node(), file, SourceMap::default());
        if let Some(lexical_rules) = lexical_rules
            && tree.has_errors()
        {
            tree.foldable_bodies =
                if tree.conflicts.is_empty() { fold::find_intact_bodies(&tree, file, lexical_rules) } else { None };
        }
        Ok(tree)
    }

    /// Returns `None` if a full parse is required: nothing can be folded, or the folded text has syntax errors.
    fn parse_folded(
        &mut self,
        grammar: &'static Grammar,
        lexical_rules: &'static LexicalRules,
        file: &[u8],
        mode: ParseMode,
        candidates: Option<&CandidateOffsets>,
    ) -> Result<Option<Tree>, ParseError> {
        let (mut rejected, mut may_truncate) =
            (Vec::new(), candidates.is_some_and(|candidates| candidates.allows_truncation));
        let mut may_drop = candidates.is_some_and(|candidates| candidates.allows_dropping_members);
        for _ in 0..MAX_FOLD_ROUNDS {
            let fold_docstrings = mode == ParseMode::Facts;
            let options = FoldOptions {
                candidates,
                fold_docstrings,
                may_truncate,
                may_drop,
                rejected: &rejected,
                list_all_bodies: false,
            };
            let folds = fold::scan_folds(file, lexical_rules, &options);
            if folds.folds.is_empty() {
                break;
            }
            let folded_source = folds.build_folded_text(file);
            // Dropping members may require a second parse, so skip it when `saved_bytes` is small.
            let saved_bytes: usize = folds.dropped.iter().map(|span| span.len()).sum();
            if saved_bytes > 0 && saved_bytes * MIN_SAVINGS_DIVISOR < folded_source.text.len() {
                may_drop = false;
                continue;
            }
            let parsed = self.text_parser.parse_with_repairs(grammar, RepairedText::new(&folded_source.text))?;
            if parsed.root_node().has_error() {
                // Truncation may have split a statement, or a dropped member may have contained part of an `#if`.
                if folds.truncated_after.is_none() && folds.dropped.is_empty() {
                    break;
                }
                (may_truncate, may_drop) = (false, may_drop && may_truncate);
                continue;
            }
            let mut tree = Tree::new(grammar);
            tree.append_subtree(parsed.root_node(), file, folded_source.source_map());
            let newly_rejected = folds.find_rejected_folds(&tree);
            if newly_rejected.is_empty() {
                (tree.folded, tree.dropped) = (folds.collect_body_spans(), folds.dropped);
                return Ok(Some(tree));
            }
            rejected.extend(newly_rejected);
            rejected.sort_unstable();
        }
        Ok(None)
    }
}
