//! Loads the facts and the tree of a file's code from its cache entry, or fills that entry.

use ast_find_grammars::Language;
use ast_find_semantic::{Analysis, Demand, ExtractOptions, Facts};
use ast_find_syntax::{Grammar, ParseError};

use super::{LoadStage, LoadedCode, Loader};
use crate::cache::{CacheSlot, CodeData};

/// The memory that a parse may use to fill the cache, unless the request's own parse needs over half as much.
const MIN_FILL_BUDGET: u64 = 48 << 20;
/// Code of this size is unlikely to exceed `MIN_FILL_BUDGET`, so the request's own parse is not measured first.
const SMALL_CODE_BYTES: usize = 128 << 10;
/// No fill is attempted unless the budget is at least this multiple of the code's size.
const MIN_BUDGET_PER_BYTE: u64 = 16;

impl Loader<'_> {
    /// Returns code that satisfies `demand`, from the cache if possible. Otherwise fills a writable cache, unless that
    /// needs much more memory than `demand` does.
    pub(super) fn load_through_cache(
        &mut self,
        language: &'static Language,
        code: &[u8],
        demand: &Demand<'_>,
        slot: &mut CacheSlot<'_>,
    ) -> Result<LoadedCode, ParseError> {
        let complete = if let Some(cached) = self.read_cache(language, code, demand, slot) {
            self.stage = LoadStage::Cached;
            Some(cached)
        } else if !slot.can_write {
            None
        } else if matches!(demand, Demand::Everything { .. }) {
            match self.fill_cache(language, code, slot) {
                // The facts alone need no parse of macro arguments that contain no call.
                Err(ParseError::MemoryLimit(_)) if !self.plan.needs_tree() => {
                    let facts = self.analyze_code(language, code, &Demand::ALL_FACTS)?.facts;
                    slot.new_data = Some(encode_data(language, &facts, Vec::new()));
                    Some((facts, None))
                }
                filled => Some(filled?),
            }
        } else if code.len() <= SMALL_CODE_BYTES {
            self.fill_cache_within(MIN_FILL_BUDGET, language, code, slot)
        } else {
            self.parser.take_peak_memory();
            let loaded = self.parse_code(language, code, demand)?;
            let budget = MIN_FILL_BUDGET.max(2 * self.parser.take_peak_memory());
            self.fill_cache_within(budget, language, code, slot);
            return Ok(loaded);
        };
        match complete {
            Some(complete) if demand.accepts_complete_facts(&complete.0) => Ok(complete),
            _ => self.parse_code(language, code, demand),
        }
    }

    fn read_cache(
        &self,
        language: &'static Language,
        code: &[u8],
        demand: &Demand<'_>,
        slot: &CacheSlot<'_>,
    ) -> Option<LoadedCode> {
        let options = match *demand {
            Demand::Everything { options, .. } | Demand::Candidates { options, .. } => options,
            Demand::Outline => ExtractOptions::default(),
        };
        let mut facts = Facts::decode(&slot.read_cached_facts(language.find_index() as u8)?, code.len(), options)?;
        if !self.plan.needs_tree() {
            return Some((facts, None));
        }
        let (grammar, filter) = (Grammar::from_language(language)?, self.plan.create_subtree_filter(language, code));
        let tree = facts.decode_tree(grammar, &slot.read_cached_tree()?, code.len(), filter.as_deref())?;
        Some((facts, Some(tree)))
    }

    /// Parses all of `code`, and stores its facts and its tree in `slot`.
    fn fill_cache(
        &mut self,
        language: &'static Language,
        code: &[u8],
        slot: &mut CacheSlot<'_>,
    ) -> Result<LoadedCode, ParseError> {
        let Analysis { tree, facts } = self.analyze_code(language, code, &Demand::ALL_CODE)?;
        slot.new_data = Some(encode_data(language, &facts, facts.encode_tree(&tree).unwrap_or_default()));
        Ok((facts, self.plan.needs_tree().then_some(tree)))
    }

    /// Calls `fill_cache` with a memory limit of `budget` bytes. A failure is recorded in `slot` so that it is not
    /// repeated, and is not reported, because the request does not need the complete facts.
    fn fill_cache_within(
        &mut self,
        budget: u64,
        language: &'static Language,
        code: &[u8],
        slot: &mut CacheSlot<'_>,
    ) -> Option<LoadedCode> {
        let budget = budget.min(self.files.max_parse_memory);
        let budget_mib = (budget >> 20) as u32;
        if budget_mib <= slot.exceeded_budget_mib || budget < code.len() as u64 * MIN_BUDGET_PER_BYTE {
            return None;
        }
        self.parser.set_memory_limit(budget);
        let filled = self.fill_cache(language, code, slot);
        self.parser.set_memory_limit(self.files.max_parse_memory);
        if filled.as_ref().is_err_and(|error| *error != ParseError::Cancelled) {
            slot.exceeded_budget_mib = budget_mib;
        }
        filled.ok()
    }
}

fn encode_data(language: &'static Language, facts: &Facts, tree: Vec<u8>) -> CodeData {
    CodeData { language: Some(language.find_index() as u8), facts: facts.encode(), tree }
}
